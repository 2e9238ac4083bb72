//! What a release stored must open in every later one. These samples are never regenerated.

use crate::{Desk, START};

fn desk() -> Desk {
    let desk = Desk::new();
    ["v1", "v2", "v3"].iter().for_each(|version| desk.copy_sample(version));
    desk
}

#[test]
fn a_model_of_each_version_gives_the_value_that_it_always_gave() {
    let desk = desk();
    for version in ["v1", "v2", "v3"] {
        let analyse = format!("analyse {version}/model.safetensors:sims=0 --positions -");
        let found = &desk.json_lines(&analyse, START)[0];
        let expected: serde_json::Value =
            serde_json::from_str(&desk.text(&format!("{version}/model-analysis.json"))).unwrap();
        assert_eq!(found["move"], expected["move"]);
        assert!(
            (found["value"].as_f64().unwrap() - expected["value"].as_f64().unwrap()).abs() < 1e-5
        );
    }
}

/// Each version's choices were recorded by the release that wrote it, or by the second for version 1.
#[test]
fn a_model_of_each_version_chooses_the_moves_that_it_chose() {
    let desk = desk();
    for version in ["v1", "v2", "v3"] {
        let analyse = format!(
            "analyse {version}/model.safetensors:sims=64 --positions {version}/choices.tsv"
        );
        let row = |found: &serde_json::Value| {
            format!("{}\t{}\n", found["position"], found["move"]).replace('"', "")
        };
        let found: String = desk.json_lines(&analyse, "").iter().map(row).collect();
        assert_eq!(found, desk.text(&format!("{version}/choices.tsv")));
    }
}

#[test]
fn a_run_of_each_version_resumes_with_its_config_and_metrics() {
    let desk = desk();
    for run in ["v1/run", "v2/run", "v3/run"] {
        let stored = desk.metrics(run);
        let (_, notes) = desk.expect(
            0,
            &format!("train {run}/config.toml --out {run} --set train.iterations=2"),
            "",
        );
        assert!(
            notes.contains("Resuming after iteration 1") && !notes.contains("warning"),
            "{notes}"
        );
        assert_eq!(desk.metrics(run)[..1], stored);
    }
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

#[test]
fn version_1_distances_and_puzzles_answer() {
    let desk = desk();
    for line in desk.text("v3/puzzles.jsonl").lines() {
        let puzzle: serde_json::Value = serde_json::from_str(line).unwrap();
        let position = puzzle["position"].as_str().unwrap();
        let probed = &desk.json_lines("probe --tables v3/tables --positions -", position)[0];
        assert_eq!([&probed["plies"], &probed["best"][0]], [&puzzle["plies"], &puzzle["solution"]]);
    }
    desk.ok("puzzles --tables v3/tables --count 2 --out v3/puzzles.jsonl");
}
