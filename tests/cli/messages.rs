//! A refusal says what is wrong, and comes at once.

use crate::Desk;

#[test]
fn a_studys_faults_are_named() {
    let desk = Desk::new();
    let players: Vec<String> = (1..=32).map(|sims| format!("trained:sims={sims}")).collect();
    let huge = format!(
        "[study]\nplayers = {players:?}\n[[rule_sets]]\nchildren = '6..25'\nmax_plies = '101..600'"
    );
    for (study, words) in [
        ("[[rule_sets]]\nchildren = '15..9'", "runs backwards"),
        ("[study]\nplayers = []", "is an empty list"),
        (&huge, "500000"),
    ] {
        desk.write("study.toml", study);
        desk.fails(2, "balance study.toml --out study --list-units", words);
        assert!(!desk.path("study").exists());
    }
}

#[test]
fn a_refusal_echoes_what_was_typed_and_advises_only_what_helps() {
    let desk = Desk::new();
    desk.write("positions.txt", "TT.../...../...../...../3333X c");
    desk.fails(2, "moves --positions positions.txt", "`TT.../...../...../...../3333X c`");
    desk.fails(2, "train smoke --set network.kind=x --out run", "the keys there are width");
    desk.write("positions.txt", "TTT../...../...../...../33333 c");
    desk.ok("solve --rules three-tigers,children=5,resign_below=5 --out proof");
    desk.fails(2, "probe --tables proof --positions positions.txt", "too many for tables");
}

#[test]
fn a_ladder_takes_a_single_checkpoint() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    let shown = desk.ok("ladder run:sims=0 random --checkpoints 1 --games 2 --out ladder");
    let ratings = shown.split("\n\n").next().unwrap();
    assert_eq!(ratings.matches("checkpoints").count(), 1, "{shown}");
}

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_the_gpu_says_how_to_get_it() {
    let desk = Desk::new();
    desk.fails(2, "train smoke --out run --set learner.device=gpu", "--features gpu");
    assert!(desk.list(".").is_empty());
}

#[test]
fn a_layout_is_refused_for_its_own_fault() {
    let desk = Desk::new();
    for (ranks, words) in [
        ("11111/11111/1111.", "leaves 1 empty"),
        (".1111/11111/1111./11111/11111", "ends the game"),
    ] {
        let layout = format!("{ranks}/...../.....");
        desk.fails(
            2,
            &format!("perft 1 --set rules.first=tigers --set rules.layout={}", &layout[..29]),
            words,
        );
    }
}

#[test]
fn the_list_of_configs_keeps_its_columns_apart() {
    let desk = Desk::new();
    let names = desk.json("config")["configs"].take();
    for (line, name) in desk.ok("config").lines().zip(names.as_array().unwrap()) {
        assert_eq!(line.split("  ").next(), name.as_str());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_address_space_gets_the_usual_refusal() {
    let desk = Desk::new();
    let script =
        "ulimit -v 1000000; exec \"$0\" train smoke --out run --set learner.window=50000000";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_laohu")]).current_dir(desk.path("."));
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("of memory"));
}

#[test]
#[cfg(not(feature = "onnx"))]
fn a_build_without_onnx_says_how_to_get_it() {
    let desk = Desk::new();
    desk.ok("export trained --out exported");
    desk.fails(2, "eval exported/model.onnx:sims=32", "--features onnx");
}

#[test]
fn counts_read_as_plain_sentences() {
    let desk = Desk::new();
    let said = [
        "train smoke --out run --set train.iterations=1",
        "eval random --against random --games 1",
        "sweep smoke --vary network.width=8,16 --seeds 1 --out sweep",
        "solve --rules three-tigers,must_capture=true --out proof",
    ];
    let [run, pair, sweep, proof] = said.map(|line| desk.ok(line));
    assert!(
        run.contains("It played 8192 positions in") && pair.contains("of 1 distinct pair of"),
        "{run}{pair}"
    );
    assert!(sweep.contains("1 seed") && !sweep.contains("1 seeds"), "{sweep}");
    assert!(proof.contains("hold out from none") && !proof.contains(" 0 of"), "{proof}");

    let players = "players = ['trained:level=1', 'trained:level=2', 'trained:level=3']";
    desk.write("study.toml", format!("[study]\n{players}\ngames = 20"));
    let study = desk.ok("balance study.toml --out study");
    assert!(study.contains("level=2") && !study.contains("level of level"), "{study}");
}

#[test]
fn a_server_says_that_its_model_is_for_other_rules() {
    use std::io::{BufRead, BufReader};

    let desk = Desk::new();
    desk.copy_sample("v3/model.safetensors");
    let line = "serve --port 0 --model v3/model.safetensors --set rules.must_capture=true";
    let mut server = desk.command(line).spawn().unwrap();
    let note = BufReader::new(server.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(note.contains("is used under other rules"), "{note}");
}

#[test]
fn a_solved_file_may_have_further_columns_but_must_have_rows() {
    let (desk, line) = (Desk::new(), "eval random --solved solved.tsv");
    let row = "...1./111.T/.11.1/.11../T..11 c\tchildren\te1e2";
    desk.write("solved.tsv", format!("{row} e3d3\tfrom my game"));
    assert_eq!(desk.json(line)["mistakes"]["as_children"]["positions"], 1);
    desk.write("solved.tsv", format!("{row},e3d3"));
    desk.fails(2, line, "solved.tsv:1: the fourth column holds a move too");
    desk.write("solved.tsv", "position\tvalue\tmoves\n");
    desk.fails(2, line, "it holds no positions");
}

#[test]
fn a_null_is_not_taken_for_text() {
    let desk = Desk::new();
    desk.write("run.json", r#"{"train": {"start_from": null}}"#);
    desk.fails(2, "config run.json", "run.json:1: start_from has a null");
}

#[test]
fn a_misspelt_option_or_key_is_named_as_the_cause() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    desk.fails(2, "eval run:movetim=100", "did you mean movetime?");
    desk.fails(2, "config smoke --set network.layer=[32]", "did you mean network.layers?");
}
