//! An ONNX file as a player. `tests/python` has the graphs of other makers, and the faulty ones.

use serde_json::{Value, json};

use crate::serving::Server;
use crate::{Desk, START};

/// With the shipped model's graph in `big`, and a small one's in `small`.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.ok("export trained --out big");
    desk.ok("train smoke --out run --set search.discount=0.9");
    desk.ok("export run --out small");
    desk
}

#[test]
fn the_shipped_graph_makes_the_models_bare_moves_in_the_hard_positions() {
    let (desk, hard) = (desk(), include_str!("../../src/arena/hard-two-tigers.tsv"));
    let [graph, model] = ["big/model.onnx", "big"]
        .map(|player| desk.json_lines(&format!("analyse {player}:sims=0 --positions -"), hard));
    let same = graph.iter().zip(&model).filter(|(a, b)| a["move"] == b["move"]).count();
    assert!(graph.len() == 2000 && same >= 1980, "{same}");
}

#[test]
fn the_shipped_graph_wins_a_match_with_search_on_any_number_of_threads() {
    let desk = desk();
    let line = "eval big/model.onnx:sims=8 --against heuristic:depth=1 --openings balanced --games 16 \
        --set rules.max_plies=100";
    let result = desk.json(&format!("{line} --threads 3"));
    assert_eq!(result["verdict"], "stronger");
    assert_eq!(result, desk.json(&format!("{line} --threads 1")));
}

#[test]
fn a_graph_brings_its_rules_and_what_its_values_mean() {
    let desk = desk();
    let [graph, model] = ["small/model.onnx", "small"].map(|player| {
        // Only the model would look ahead by itself.
        let line = format!("analyse {player}:sims=4,lookahead=false --positions -");
        desk.json_lines(&line, START).remove(0)
    });
    let near = |a: &Value, b: &Value| (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 2e-3;
    assert!(near(&graph["value"], &model["value"]), "{graph}\n{model}");
    assert!(near(&graph["chances"]["draw"], &model["chances"]["draw"]), "{graph}\n{model}");

    desk.ok("export trained --rules three-tigers --out three");
    let line = "eval three/model.onnx:sims=0 --against random --games 1";
    assert!(desk.ok(line).contains("under three-tigers"));
    let (_, notes) = desk.expect(0, &format!("{line} --set rules.must_capture=true"), "");
    assert!(notes.contains("is used under other rules"), "{notes}");
}

#[test]
fn a_graph_plays_wherever_a_model_does() {
    let (desk, player) = (desk(), "small/model.onnx:sims=2");
    let brief = "--set rules.max_plies=40";
    assert!(desk.json(&format!("eval {player} --solved"))["hard_mistakes"].is_object());
    let ladder = desk.json(&format!("ladder {player} random --games 2 {brief}"));
    assert_eq!(ladder["ratings"][0]["player"], "model.onnx:sims=2");

    desk.ok(&format!("eval random --against random --games 1 --save games {brief}"));
    let review = desk.json(&format!("review games --game 1 --by {player}"));
    assert_eq!(review["moves"].as_array().unwrap().len(), 40);

    let (said, _) = desk.expect(0, &format!("ugi {player}"), "position startpos\ngo nodes 2\n");
    assert!(said.contains("bestmove T@"), "{said}");

    let against = format!("--set opponents.share=0.2 --set opponents.players={player}");
    let run =
        desk.json(&format!("train smoke --out next {against} --set evaluation.opponent={player}"));
    assert_eq!(run["finished"], true);

    // Under other rules a model would be fine-tuned, and a graph plays as it is.
    desk.write("study.toml", format!("[study]\nplayers = ['random', '{player}']\ngames = 2"));
    let line = format!("balance study.toml --out study {brief} --set rules.must_capture=true");
    assert_eq!(desk.json(&line)["cells"].as_array().unwrap().len(), 4);
    assert!(desk.list("study/units").iter().any(|name| name.ends_with(".onnx")));

    let server = Server::start_at(desk, &format!("--model small/model.onnx {brief}"));
    let (status, choice) = server
        .post("move", &json!({"rules": "two-tigers", "moves": [], "player": "trained:sims=2"}));
    assert!(status == 200 && choice["value"].is_number(), "{choice}");
}

#[test]
fn what_needs_a_model_says_that_a_graph_is_none() {
    let desk = desk();
    for line in [
        "export small/model.onnx --out again",
        "info small/model.onnx",
        "train smoke --out again --set train.start_from=small/model.onnx",
    ] {
        desk.fails(2, line, "an ONNX graph can only play");
    }
    desk.write("cut.ONNX", &desk.read("small/model.onnx")[..5000]);
    desk.fails(2, "eval cut.ONNX", "cut.ONNX: this is no ONNX graph, or it is cut off");
    desk.fails(2, "eval missing.onnx", "`missing.onnx` is no file");
}
