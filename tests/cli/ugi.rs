use std::io::{BufRead, BufReader, Write};

use crate::{Desk, START};

fn answers(player: &str, script: &str) -> Vec<String> {
    let (said, _) = Desk::new().expect(0, &format!("ugi {player}"), script);
    said.lines().map(str::to_owned).collect()
}

fn starting_with<'a>(lines: &'a [String], word: &str) -> Vec<&'a str> {
    lines.iter().filter_map(|line| line.strip_prefix(word)).collect()
}

#[test]
fn the_engine_greets_and_answers_queries() {
    let script = "ugi\r\nsetoption name hash value 512\nnonsense\nisready\nuginewgame\n\
        position startpos moves T@b4\nquery p1turn\nquery result\n\
        position fen TT11./11.../1..../.1.../..... c moves b2b3\nquery gameover\nquery result\ngo\n\
        setoption name Rules value two-tigers-fixed\nquery p1turn\n\
        position startpos moves a1a2 b4b5 a2a1 b5b4 a1a2 b4b5 a2a1 b5b4\nquery result\n\
        position startpos moves a1a5\ngo\nquit\n";
    let lines = answers("random", script);
    assert!(lines[0].starts_with("id name laohu") && lines[4..6] == ["ugiok", "readyok"]);
    assert_eq!(
        starting_with(&lines, "response "),
        ["true", "none", "true", "p2win", "false", "draw"]
    );
    assert_eq!(starting_with(&lines, "bestmove "), ["0000", "0000"]);
    assert!(starting_with(&lines, "info string ")[0].contains("a1a5"));
}

#[test]
fn every_kind_of_go_gives_one_legal_move() {
    let limits = [
        "",
        "nodes 37",
        "depth 3",
        "movetime 20",
        "movetime 0",
        "p1time 5 p2time 600 p1inc 0 p2inc 10",
    ];
    let script: String = limits.map(|limit| format!("position fen {START}\ngo {limit}\n")).concat();
    for (player, effort) in
        [("trained", "nodes 37 "), ("heuristic", "depth 3 "), ("random", "time ")]
    {
        let lines = answers(player, &script);
        let moves = starting_with(&lines, "bestmove ");
        assert!(
            moves.len() == limits.len() && moves.iter().all(|text| text.ends_with('2')),
            "{lines:?}"
        );
        assert!(
            starting_with(&lines, "info ").iter().any(|info| info.starts_with(effort)),
            "{lines:?}"
        );
    }
}

#[test]
fn an_infinite_search_answers_isready_and_waits_for_stop() {
    let desk = Desk::new();
    for player in ["heuristic", "random"] {
        let mut engine = desk.command(&format!("ugi {player}")).spawn().unwrap();
        let (mut input, output) = (engine.stdin.take().unwrap(), engine.stdout.take().unwrap());
        let mut lines = BufReader::new(output).lines().map(Result::unwrap);
        writeln!(input, "position fen {START}\ngo infinite").unwrap();
        assert!(lines.next().unwrap().starts_with("info"));
        let mut answers = lines.filter(|line| !line.starts_with("info"));
        writeln!(input, "isready").unwrap();
        assert_eq!(answers.next().unwrap(), "readyok");
        writeln!(input, "stop").unwrap();
        assert!(answers.next().unwrap().starts_with("bestmove"));
        writeln!(input, "quit").unwrap();
        assert!(engine.wait().unwrap().success());
    }
}

#[test]
fn our_own_engine_plays_through_ugi_as_it_does_directly() {
    let desk = Desk::new();
    let result = |player: &str| {
        desk.json(&format!(
            "eval {player} --against random --games 2 --rules three-tigers --ugi-go 'nodes 8'"
        ))
    };
    let player = "trained:variety=0";
    let through_ugi = result(&format!("\"ugi:'{}' ugi {player}\"", env!("CARGO_BIN_EXE_laohu")));
    assert_eq!(through_ugi, result(&format!("{player},sims=8")));
}

#[cfg(unix)]
#[test]
fn an_engine_that_misbehaves_forfeits_with_a_message() {
    let desk = Desk::new();
    for (on_go, message) in [
        (":", "sent no bestmove within 1s"),
        ("while :; do echo info chatter; done", "sent no bestmove within 1s"),
        ("exit 3", "ended before it sent bestmove"),
        ("echo bestmove a1e5", "made an illegal move"),
        ("echo bestmove", "made an illegal move"),
    ] {
        let script = format!(
            "while read word rest; do case $word in ugi) echo ugiok;; isready) echo readyok;; go) {on_go};; esac; done"
        );
        desk.write("engine.sh", script);
        let (out, notes) = desk.expect(
            0,
            "eval 'ugi:sh engine.sh' --against random --games 1 --ugi-timeout 1 --json",
            "",
        );
        let result: serde_json::Value = serde_json::from_str(&out).unwrap();
        for side in ["as_tigers", "as_children"] {
            assert_eq!([&result[side]["forfeits"], &result[side]["losses"]], [1, 0]);
        }
        assert!(notes.contains(&format!("forfeit: ugi:sh engine.sh {message}")), "{notes}");
    }
    desk.fails(2, "eval ugi:./no-such-engine --games 1", "cannot be started");
}

#[cfg(unix)]
#[test]
fn an_engine_does_not_forfeit_for_the_time_that_we_were_suspended() {
    let desk = Desk::new();
    let pause = "kill -STOP $PPID; sleep 3; kill -CONT $PPID; sleep 0.2";
    desk.write(
        "engine.sh",
        format!(
            "while read word rest; do case $word in ugi) echo ugiok;; isready) echo readyok;; \
             go) {pause}; echo bestmove b2b3;; esac; done"
        ),
    );
    desk.write("starts.txt", "TT11./11.../1..../.1.../.1111 c");
    let line =
        "eval 'ugi:sh engine.sh' --against heuristic --starts starts.txt --games 1 --ugi-timeout 2";
    let result = desk.json(line);
    assert_eq!([&result["as_children"]["wins"], &result["as_children"]["forfeits"]], [1, 0]);
}

#[test]
fn a_refused_position_is_a_game_that_is_over() {
    let lines = answers("random", "position startpos moves a1a5\nquery gameover\nquery result\n");
    assert_eq!(starting_with(&lines, "response "), ["true", "none"]);
}

#[test]
fn each_new_game_has_a_new_seed() {
    let lines = answers("random", &"uginewgame\nposition startpos\ngo\n".repeat(8));
    let moves = starting_with(&lines, "bestmove ");
    assert!(moves.iter().any(|&chosen| chosen != moves[0]), "{moves:?}");
}

#[test]
fn a_stopped_search_plays_the_best_move_so_far() {
    let desk = Desk::new();
    let mut engine = desk.command("ugi trained").spawn().unwrap();
    let (mut input, output) = (engine.stdin.take().unwrap(), engine.stdout.take().unwrap());
    writeln!(input, "position fen ...../....1/1..1./..T1./.1T11 t\nisready").unwrap();
    let mut lines = BufReader::new(output).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "readyok");
    writeln!(input, "go nodes 1000000").unwrap();
    std::thread::sleep(std::time::Duration::from_millis(500));
    writeln!(input, "stop\nquit").unwrap();
    assert_eq!(lines.last().unwrap(), "bestmove c2e2");
    assert!(engine.wait().unwrap().success());
}

#[test]
fn a_timed_search_plays_the_move_that_it_has_proved() {
    let position = "position fen 1T.T1/.1111/.111./..1.1/.21.. t";
    let [timed, whole] = ["movetime 300", "nodes 100000"].map(|limit| {
        let lines = answers("trained", &format!("{position}\ngo {limit}\n"));
        starting_with(&lines, "bestmove ")[0].to_owned()
    });
    assert_eq!(timed, whole);
}

#[test]
fn no_move_is_made_until_mistyped_rules_are_put_right() {
    let game = "uginewgame\nposition startpos\ngo nodes 4\n";
    let set = |rules: &str| format!("setoption name Rules value {rules}\n{game}");
    let lines = answers(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/v3/model.safetensors"),
        &(set("three-tiger") + &set("two-tigers,must_capture=true")),
    );
    let moves = starting_with(&lines, "bestmove ");
    assert!(moves[0] == "0000" && moves[1].starts_with("T@"), "{lines:?}");
    assert!(lines.iter().any(|line| line.contains("is used under other rules")), "{lines:?}");
    let lines = answers("random", &format!("setoption name Rules three-tigers\n{game}"));
    assert_eq!(starting_with(&lines, "bestmove "), ["0000"]);
}

#[cfg(unix)]
#[test]
fn an_engine_that_cannot_be_told_the_rules_plays_only_the_usual_ones() {
    let desk = Desk::new();
    let laohu = env!("CARGO_BIN_EXE_laohu");
    desk.write("mute.sh", format!("'{laohu}' ugi random --rules $1 | while read line; do case $line in option*) ;; *) echo $line;; esac; done"));
    let line = |rules: &str| {
        format!("eval 'ugi:sh mute.sh {rules}' --against random --games 1 --rules {rules}")
    };
    assert_eq!(desk.json(&line("two-tigers"))["as_tigers"]["forfeits"], 0);
    desk.fails(2, &line("three-tigers"), "add --ugi-knows-rules");
    let allowed = desk.json(&format!("{} --ugi-knows-rules", line("three-tigers")));
    assert_eq!(allowed["as_tigers"]["forfeits"], 0);
}

#[test]
fn an_engine_is_told_the_rules_of_each_game_that_training_varies() {
    let desk = Desk::new();
    // It would make illegal moves under the wrong rules, which ends a run.
    let engine = format!("ugi:'{}' ugi random", env!("CARGO_BIN_EXE_laohu"));
    desk.write(
        "run.json",
        serde_json::json!({
            "train": {"iterations": 1, "vary": ["must_capture", "retreat"]}, "selfplay": {"positions": 256},
            "opponents": {"share": 1, "players": [engine]}, "evaluation": {"games": 0, "final_games": 0},
        })
        .to_string(),
    );
    assert_eq!(desk.json("train run.json --out run")["finished"], true);
}

#[test]
fn games_between_two_of_our_engines_differ() {
    let desk = Desk::new();
    let engine = format!("\"ugi:'{}' ugi trained\"", env!("CARGO_BIN_EXE_laohu"));
    let flags = "--games 4 --openings none --ugi-go 'nodes 8' --set rules.max_plies=40";
    let result = desk.json(&format!("eval {engine} --against {engine} {flags}"));
    assert_eq!(result["as_tigers"]["distinct_games"], 4);
}

#[test]
fn a_network_varies_its_games_unless_told_not_to() {
    let openings = |player| {
        let lines = answers(player, &"uginewgame\nposition startpos\ngo nodes 8\n".repeat(12));
        std::collections::BTreeSet::from_iter(starting_with(&lines, "bestmove ")).len()
    };
    assert!(openings("trained") > 1 && openings("trained:variety=0") == 1);
}

#[cfg(unix)]
#[test]
fn an_engines_limits_reach_it_as_one_plain_line() {
    let desk = Desk::new();
    desk.write("spy.sh", format!("tee -a heard | '{}' ugi random", env!("CARGO_BIN_EXE_laohu")));
    desk.ok("eval 'ugi:sh spy.sh' --against random --games 1 --ugi-go 'nodes\u{a0}7\ndepth 2'");
    assert!(desk.text("heard").contains("\ngo nodes 7 depth 2\n"));
}

#[test]
fn a_search_that_reports_on_its_way_keeps_as_much_of_its_graph_as_one_that_does_not() {
    let opening = ["T@b4", "T@d4", "c1c2", "d4d3", "b1b2", "b4c4", "d1d2", "c4c3", "a1a2", "d3e3"];
    let last_lines = |go: &str| {
        let ask = |plies| format!("position startpos moves {}\n{go}\n", opening[..plies].join(" "));
        let lines = answers("trained", &String::from_iter((2..=opening.len()).map(ask)));
        let whole = starting_with(&lines, "info nodes 3000 ");
        Vec::from_iter(whole.iter().map(|line| line.split_once(" pv ").unwrap().1.to_owned()))
    };
    let unbroken = last_lines("go nodes 3000");
    assert!(unbroken.len() == 9 && unbroken == last_lines("go nodes 3000 movetime 600000"));
}
