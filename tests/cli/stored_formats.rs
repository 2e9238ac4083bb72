//! What a release stored must open in every later one. These samples are never regenerated.

use crate::{Desk, START};

fn desk() -> Desk {
    let desk = Desk::new();
    ["v1", "v2", "v3", "v4", "v5"].iter().for_each(|version| desk.copy_sample(version));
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

/// These were recorded when each version was current, for each kind of value head that there has been.
#[test]
fn a_model_of_each_kind_gives_the_values_and_the_bare_moves_that_it_gave() {
    let desk = desk();
    let versions = ["v1", "v2", "v3", "v4", "v5"]
        .map(|version| [format!("{version}/model"), format!("{version}/bare")]);
    let kinds = ["practical", "tanh-after-policy-layers"]
        .map(|name| [(); 2].map(|()| format!("v3/networks/{name}")));
    for [model, recorded] in versions.into_iter().chain(kinds) {
        let found = desk.json_lines(
            &format!("analyse {model}.safetensors:sims=0 --positions {recorded}.tsv"),
            "",
        );
        let recorded = desk.text(&format!("{recorded}.tsv"));
        assert_eq!(found.len(), recorded.lines().count());
        for (found, row) in found.iter().zip(recorded.lines()) {
            let [_, chosen, value] = row.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{row}")
            };
            let error = found["value"].as_f64().unwrap() - value.parse::<f64>().unwrap();
            assert!(found["move"] == chosen && error.abs() < 1e-5, "{model}: {row} {found}");
        }
    }
}

#[test]
fn a_run_of_each_version_resumes_under_the_new_recipe_with_one_note() {
    for config in
        ["RUN/config.toml", "quick --set evaluation.games=0 --set evaluation.final_games=0"]
    {
        let desk = desk();
        for run in ["v1/run", "v2/run", "v3/run"] {
            let (stored, settings) = (desk.metrics(run), desk.text(&format!("{run}/config.toml")));
            let line = format!(
                "train {} --out {run} --set selfplay.positions=256",
                config.replace("RUN", run)
            );
            let (_, notes) = desk.expect(0, &format!("{line} --set train.iterations=2"), "");
            assert!(
                notes.contains("Resuming after iteration 1") && !notes.contains("warning"),
                "{notes}"
            );
            assert!(
                notes.matches("note:").count() == 1 && notes.contains("targets.prior"),
                "{notes}"
            );
            let resumed = desk.metrics(run);
            assert_eq!(resumed[..1], stored);
            assert_eq!(resumed[1]["samples"], stored[0]["samples"].as_u64().unwrap() + 8 * 256);
            assert_eq!(desk.text(&format!("{run}/config-0.1.toml")), settings);
            assert!(
                !desk
                    .expect(0, &format!("{line} --set train.iterations=3"), "")
                    .1
                    .contains("note:")
            );
        }
    }
}

#[test]
fn a_run_of_version_4_or_5_resumes() {
    let desk = desk();
    for run in ["v4/run", "v5/run"] {
        let stored = desk.metrics(run);
        let line = format!("train {run}/config.toml --out {run} --set train.iterations=2");
        let (_, notes) = desk.expect(0, &line, "");
        assert!(
            notes.starts_with("Resuming after iteration 1") && !notes.contains("warning"),
            "{notes}"
        );
        assert_eq!((&desk.metrics(run)[..1], desk.metrics(run).len()), (&stored[..], 2));
    }
}

#[test]
fn opening_a_finished_run_of_an_earlier_release_keeps_its_best_model() {
    let desk = desk();
    desk.write("v3/run/best.safetensors", "an earlier checkpoint");
    assert_eq!(desk.json("train v3/run/config.toml --out v3/run")["finished"], true);
    assert_eq!(desk.text("v3/run/best.safetensors"), "an earlier checkpoint");
}

#[test]
fn a_sweep_of_an_earlier_recipe_shows_its_results_and_trains_nothing() {
    let (desk, sweep) = (desk(), "sweep v3/sweep.toml --out v3/sweep");
    let (results, units) = (desk.text("v3/sweep/results.csv"), desk.list("v3/sweep/units"));
    let builtin = "sweep recipe --out v3/sweep";
    for line in [sweep, &format!("{sweep} --seeds 2"), builtin] {
        let (shown, notes) = desk.expect(0, line, "");
        assert!(notes.contains("older release") && shown.contains(results.lines().last().unwrap()));
    }
    assert_eq!((desk.text("v3/sweep/results.csv"), desk.list("v3/sweep/units")), (results, units));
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
