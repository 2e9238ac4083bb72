//! What a release stored must open in every later one. These samples are never regenerated.

use crate::{Desk, START};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy_sample("v1");
    desk
}

#[test]
fn a_version_1_model_gives_the_value_that_it_always_gave() {
    let analysis =
        &desk().json_lines("analyse v1/model.safetensors:sims=0 --positions -", START)[0];
    let expected: serde_json::Value =
        serde_json::from_str(include_str!("../data/v1/model-analysis.json")).unwrap();
    assert_eq!(analysis["move"], expected["move"]);
    assert!(
        (analysis["value"].as_f64().unwrap() - expected["value"].as_f64().unwrap()).abs() < 1e-5
    );
}

#[test]
fn a_version_1_run_resumes_with_its_config_and_metrics() {
    let desk = desk();
    let stored = desk.metrics("v1/run");
    let (_, notes) =
        desk.expect(0, "train v1/run/config.toml --out v1/run --set train.iterations=2", "");
    assert!(notes.contains("Resuming after iteration 1") && !notes.contains("warning"), "{notes}");
    assert_eq!(desk.metrics("v1/run")[..1], stored);
}

#[test]
fn version_1_tables_answer() {
    let positions = "1..../...../1..../...../T...T c\nT1.../...../1..../...../....T t";
    let probed = desk().json_lines("probe --tables v1/tables --positions -", positions);
    assert_eq!([&probed[0]["value"], &probed[1]["value"]], ["draw", "tigers"]);
}

#[test]
fn version_1_games_replay() {
    let games = desk().json_lines("replay v1/games.jsonl", "");
    assert_eq!((games.len(), games[0]["outcome"].as_str()), (2, Some("tigers")));
}

#[test]
fn a_version_1_study_is_assembled_from_its_stored_units() {
    let desk = desk();
    let stored = desk.text("v1/study/results.csv");
    desk.ok("balance v1/study.toml --out v1/study --assemble");
    assert_eq!(desk.text("v1/study/results.csv"), stored);
}
