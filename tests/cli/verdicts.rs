//! No figure and no verdict says more than the games do.

use crate::{Desk, START};

#[test]
fn a_match_is_judged_by_its_pairs() {
    let desk = Desk::new();
    let verdict = |players: &str| desk.json(&format!("eval {players}"))["verdict"].take();
    assert_eq!(verdict("heuristic:depth=2 --against random --games 12"), "stronger");
    assert_eq!(verdict("random --against heuristic:depth=2 --games 12"), "weaker");
    assert_eq!(verdict("heuristic:depth=2 --against random --games 4"), "undecided");
}

#[test]
fn games_begin_from_a_files_positions_in_turn() {
    let (desk, other) = (Desk::new(), "T...T/...../...../...../33333 t");
    desk.write("starts.txt", format!("{START}\n{other}\n"));
    desk.ok("eval random --against random --games 3 --starts starts.txt --save games.jsonl");
    let games = desk.json_lines("replay games.jsonl", "");
    let count = |start: &str| games.iter().filter(|game| game["start"] == start).count();
    assert_eq!([count(START), count(other)], [4, 2]);
}

#[test]
fn a_sequential_test_of_one_pair_stops_and_names_the_cause() {
    let fixed = "trained:sims=0,variety=0";
    let line = format!(
        "eval {fixed} --against {fixed} --rules two-tigers-fixed --openings none --sprt 50"
    );
    let shown = Desk::new().ok(&line);
    assert!(
        shown.contains("only repeat the same games") && !shown.contains("allow more"),
        "{shown}"
    );
}

#[cfg(unix)]
#[test]
fn forfeits_are_counted_apart_prove_nothing_and_are_played_again() {
    let desk = Desk::new();
    desk.write("study.toml", "[study]\nplayers = ['random', 'ugi:false']\ngames = 20");
    let cells = desk.json("balance study.toml --out study")["cells"].take();
    assert_eq!([&cells[1]["forfeits"], &cells[1]["tigers"]], [20, 0]);
    let (shown, notes) = desk.expect(0, "balance study.toml --out study", "");
    assert!(
        notes.contains("3 of 4 units of work remain") && shown.contains("nothing is concluded")
    );

    let run = desk.json("train smoke --out run --set evaluation.opponent=ugi:false");
    let result = &run["evaluation"];
    assert_eq!([&result["as_tigers"]["wins"], &result["as_tigers"]["forfeits"]], [0, 8]);
    assert_eq!(result["verdict"], "undecided");
}

#[cfg(unix)]
#[test]
fn an_outside_engine_is_told_the_rules_and_the_limits_in_studies_and_runs() {
    let desk = Desk::new();
    desk.write(
        "engine.sh",
        "while read line; do echo \"$line\" >> heard; case $line in \
         ugi) echo option name rules type string; echo ugiok;; isready) echo readyok;; go*) exit;; esac; done",
    );
    desk.write("study.toml", "[study]\nplayers = ['ugi:sh engine.sh']\ngames = 1");
    desk.ok("balance study.toml --out study --ugi-go 'nodes 7'");
    desk.ok(
        "train smoke --out run --set 'evaluation.opponent=ugi:sh engine.sh' --ugi-go 'nodes 9'",
    );
    let heard = desk.text("heard");
    for words in ["go nodes 7", "go nodes 9", "setoption name rules value two-tigers"] {
        assert!(heard.contains(words), "{words}\n{heard}");
    }
}

#[test]
fn a_study_says_that_an_outside_engines_games_are_old_and_replays_them_if_asked() {
    let desk = Desk::new();
    let engine = format!("\"ugi:'{}' ugi random\"", env!("CARGO_BIN_EXE_laohu"));
    desk.write("study.toml", format!("[study]\nplayers = [{engine}]\ngames = 1"));
    let notes =
        |flags: &str| desk.expect(0, &format!("balance study.toml --out study {flags}"), "").1;
    notes("");
    assert!(notes("").contains("--replay-engines"));
    assert!(notes("--replay-engines").contains("1 of 1 units of work remain"));
}

#[test]
fn a_position_that_comes_again_is_counted_once() {
    let desk = Desk::new();
    let rules = "--rules two-tigers,children=6";
    desk.ok(&format!("solve {rules} --out tables"));
    let fixed = "trained:sims=0,variety=0";
    desk.write("starts.txt", "...../...../.T.T./.1.1./1.21. c");
    let line =
        format!("eval {fixed} --against {fixed} {rules} --starts starts.txt --tables tables");
    let [once, often] =
        [1, 5].map(|games| desk.json(&format!("{line} --games {games}"))["mistakes"].take());
    assert!(["as_tigers", "as_children"].iter().any(|side| once[side]["positions"] != 0), "{once}");
    assert_eq!(once, often);
}

#[test]
fn an_exported_model_keeps_the_rules_that_it_was_trained_for() {
    let desk = Desk::new();
    desk.ok("export trained --set rules.children=25 --out exported");
    let info = desk.json("info exported/model.safetensors");
    assert_eq!([&info["trained_for"]["children"], &info["rules"]["children"]], [15, 25]);
}

#[test]
fn solving_again_names_a_damaged_table_and_mends_it() {
    let (desk, table) = (Desk::new(), "tables/children-03.table");
    let solve = "solve --up-to 3 --set rules.resign_below=2 --out tables";
    desk.ok(solve);
    let sound = desk.read(table);
    let mut damaged = sound.clone();
    damaged[sound.len() - 10] ^= 1;
    desk.write(table, damaged);
    assert!(desk.expect(0, solve, "").1.contains("children-03.table"));
    assert!(desk.read(table) == sound);
}

#[test]
fn an_agents_unit_records_the_processor_that_trained_it() {
    let desk = Desk::new();
    desk.ok("sweep smoke --seeds 1 --out sweep");
    let receipt = desk.list("sweep/units").into_iter().find(|name| name.ends_with(".json"));
    assert!(desk.text(&format!("sweep/units/{}", receipt.unwrap())).contains("\"trained_on\""));
}

#[test]
fn a_sequential_test_gives_the_only_verdict() {
    let (desk, line) = (Desk::new(), "eval random --against heuristic:depth=2 --sprt 50");
    let shown = desk.ok(line);
    assert!(shown.contains("Sequential test") && !shown.contains("confidence"), "{shown}");
    assert_eq!(desk.json(line)["verdict"], "undecided");
}

#[cfg(unix)]
#[test]
fn no_fair_game_is_found_from_forfeits() {
    let desk = Desk::new();
    desk.write(
        "fair.toml",
        "[study]\nplayers = ['ugi:false']\ngames = 4\n[fair]\nlevers = ['children=14']",
    );
    assert_eq!(desk.json("balance fair.toml --out fair")["recommended"], serde_json::json!([]));
    assert!(!desk.ok("balance fair.toml --out fair").contains(", play "));
}

#[test]
fn a_manifest_claims_no_strength_that_was_not_measured() {
    let desk = Desk::new();
    desk.copy_sample("v1/model.safetensors");
    let strength = desk.json("export v1/model.safetensors --out out")["strength"].take();
    assert!(strength["mistake_rate"].is_object() && !strength.to_string().contains("beats"));
}

#[test]
fn a_runs_curve_leaves_its_longer_final_match_out() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    let report = desk.text("run/report.html");
    // Iteration 4 has a routine match of 4 games a side, beside the final one of 8.
    let has_row =
        |games| report.contains(&format!(r#">4</td><td data-heading="games a side">{games}<"#));
    assert!(has_row(4) && !has_row(8));
    assert!(report.contains("From balanced openings, at 16 simulations"));
}
