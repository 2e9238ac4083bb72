use serde_json::{Value, json};

use crate::{Desk, START};

fn assert_has(value: &Value, keys: &[&str]) {
    keys.iter().for_each(|key| assert!(value.get(key).is_some(), "{key} is not in {value}"));
}

#[test]
fn moves_and_perft_follow_the_rules_that_are_asked_for() {
    let desk = Desk::new();
    let trapped = "TT11./11.../11.../...../..... t";
    assert_eq!(
        desk.json_lines("moves --positions -", &format!("{START}\n{trapped}\n")),
        [
            json!({"position": START, "winner": null, "moves": ["a1a2", "b1b2", "c1c2", "d1d2", "e1e2"]}),
            json!({"position": trapped, "winner": "children", "moves": []})
        ]
    );
    assert_eq!(desk.json("perft 3 --rules three-tigers"), json!({"counts": [15, 210, 2694]}));
    desk.write("mine.json", r#"{"rules": {"placement": ["b4", "d4"]}, "train": {"seed": 3}}"#);
    assert_eq!(
        desk.json("perft 1 --rules mine.json --set rules.first=tigers"),
        json!({"counts": [8]})
    );
}

#[test]
fn position_files_read_the_same_however_they_are_saved() {
    let desk = Desk::new();
    let expected = desk.json_lines("moves --positions -", START);
    let utf16: Vec<u8> =
        format!("\u{feff}{START}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in [
        utf16,
        format!("\u{feff}# notes\r\n\r\n  {}  \r\n", START.to_uppercase()).into(),
        "．．．．．／。Ｔ。ｔ。／．．．．．／．．．．．／３３３３３　ｃ".into(),
        format!("position,note\n\"{START}\",first").into(),
        START.replace(' ', "\t").into(),
    ] {
        desk.write("局面 一.txt", contents);
        assert_eq!(desk.json_lines("moves --positions '局面 一.txt'", ""), expected);
    }
    desk.write("bad.txt", format!("{START}\n\nnonsense"));
    desk.fails(2, "moves --positions bad.txt", "bad.txt:3: position `nonsense`: write five ranks");
}

#[test]
fn a_run_can_be_inspected_evaluated_and_rated() {
    let desk = Desk::new();
    let summary = desk.json("train smoke --out '我的 run' --rules two-tigers-home");
    assert_has(&summary, &["iterations", "samples", "simulations", "seconds"]);
    assert_eq!((summary["iterations"].as_u64(), desk.metrics("我的 run").len()), (Some(4), 4));
    let report = desk.text("我的 run/report.html");
    assert!(report.matches("<svg").count() == 5 && report.contains("Left out"));
    assert_eq!(desk.json("info '我的 run/best.safetensors'")["rules"]["home_win"], true);

    let result = desk.json("eval '我的 run:sims=4' --against random --games 3");
    for side in ["as_tigers", "as_children"] {
        let count = |key: &str| result[side][key].as_u64().unwrap();
        assert_eq!(
            ["wins", "losses", "repetitions", "move_limits"].map(count).iter().sum::<u64>(),
            3
        );
    }
    let analysis = &desk.json_lines("analyse '我的 run:sims=0' --positions -", START)[0];
    assert!(analysis["move"].is_string() && analysis["value"].as_f64().unwrap().abs() <= 1.0);
    assert!(desk.json_lines("analyse heuristic --positions -", START)[0]["value"].is_null());

    let ladder =
        desk.json("ladder '我的 run:sims=2' random --checkpoints 2 --games 2 --out ladder");
    assert_eq!(ladder["ratings"].as_array().unwrap().len(), 3);
    assert!(
        ladder["ratings"][1]["player"].as_str().unwrap().ends_with("000004.safetensors:sims=2")
    );
    assert!(desk.text("ladder/report.html").contains("as children"));
}

#[test]
fn a_model_under_other_rules_says_so_once_and_two_such_models_need_rules() {
    let desk = Desk::new();
    desk.ok("train smoke --out a --set train.iterations=1");
    desk.ok("train smoke --out b --set train.iterations=1 --rules three-tigers");
    desk.fails(2, "eval a --against b", "choose with --rules");
    let (_, notes) =
        desk.expect(0, "eval a:sims=0 --against a:sims=2 --games 1 --set rules.children=16", "");
    assert_eq!(notes.matches("was trained for two-tigers").count(), 1);
    desk.fails(2, "eval b --solved", "solved for two-tigers");
}

#[test]
fn a_printed_config_trains_as_the_built_in_one_does() {
    let desk = Desk::new();
    desk.write("copy.toml", desk.ok("config smoke"));
    desk.write("copy.json", desk.ok("config smoke --json"));
    for (config, out) in
        [("smoke", "a"), ("copy.toml", "b"), ("copy.json", "c"), ("a/config.toml", "d")]
    {
        desk.ok(&format!("train {config} --out {out} --set train.iterations=1"));
        desk.assert_same_run("a", out);
    }
    assert_eq!(desk.ok("config copy.json --set train.iterations=1"), desk.text("a/config.toml"));
    desk.ok("train smoke --out other --set train.iterations=1 --seed 2");
    assert_ne!(desk.metrics("a"), desk.metrics("other"));
}

#[test]
fn saved_games_replay_and_altered_ones_are_refused() {
    let desk = Desk::new();
    let result = desk.json("eval heuristic:depth=2 --against random --sprt 100 --save games.jsonl");
    assert_eq!(result["sprt"]["conclusion"], "stronger");
    assert_eq!(
        desk.json_lines("replay games.jsonl", "").len() as u64,
        2 * result["as_tigers"]["games"].as_u64().unwrap()
    );
    assert!(desk.ok("replay games.jsonl --game 1").contains("1  3 3 3 3 3"));
    desk.write(
        "altered.jsonl",
        desk.text("games.jsonl").replace(r#""outcome":"tigers""#, r#""outcome":"children""#),
    );
    desk.fails(2, "replay altered.jsonl", "altered.jsonl:1: its moves do not end");
    desk.fails(2, "eval random --games 1 --save altered.jsonl", "left as it is");
}

#[test]
fn tables_are_solved_probed_and_used_in_analysis() {
    let desk = Desk::new();
    let solved = desk.json("solve --out tables --set rules.children=5 --set rules.resign_below=5");
    assert_eq!(solved["placements"].as_array().unwrap().len(), 105);
    assert!(solved["start"].is_string() && solved["layers"][0]["children"] == 5);
    assert!(desk.json("solve --out part --set rules.resign_below=1 --up-to 2")["start"].is_null());

    let doomed = "T1.../...../....T/...../1.111 t";
    let probed = &desk.json_lines("probe --tables tables --positions -", doomed)[0];
    assert!(
        probed["value"] == "tigers" && probed["moves"].as_array().unwrap().contains(&json!("a5c5"))
    );
    assert_eq!(
        desk.json_lines("analyse random --tables tables --positions -", doomed)[0]["solved_moves"]
            ["a5c5"],
        "tigers"
    );
    let held = desk.json("eval random:tables=tables --against random --games 4 --tables tables");
    assert_eq!(held["mistakes"]["as_children"]["mistakes"], 0);
    desk.fails(2, "eval random:tables=tables --rules two-tigers-home", "was solved for");
}

#[test]
fn bench_reports_every_figure() {
    // This model has policy layers, and the other has residual ones.
    for rules in ["two-tigers", "three-tigers"] {
        let figures = Desk::new()
            .json(&format!("bench --rules {rules} --seconds 0 --set selfplay.positions=512"));
        let rates =
            ["perft_nodes", "network_positions", "selfplay_simulations", "training_samples"];
        assert!(
            rates.iter().all(|rate| figures[format!("{rate}_per_second")].as_f64().unwrap() > 0.0)
        );
        assert!(
            figures["network_flops_per_position"].as_u64()
                > figures["network"]["width"].as_u64().map(|width| 2 * 1423 * width)
        );
    }
}
