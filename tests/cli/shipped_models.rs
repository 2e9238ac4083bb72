//! A change to the features, the search or the file format must not silently break a model.

use crate::Desk;

#[test]
fn each_shipped_model_beats_a_shallow_baseline() {
    let desk = Desk::new();
    for rules in ["two-tigers", "two-tigers-fixed", "two-tigers-home", "three-tigers"] {
        let (out, notes) = desk.expect(
            0,
            &format!(
                "eval trained:sims=64 --against heuristic:depth=2 --games 16 --rules {rules} --json"
            ),
            "",
        );
        let result: serde_json::Value = serde_json::from_str(&out).unwrap();
        assert!(
            result["as_children"]["wins"].as_u64().unwrap() >= 14
                && result["as_children"]["losses"] == 0,
            "{rules}: {result}"
        );
        assert_eq!(notes, "");
    }
}

#[test]
fn the_two_tiger_model_seldom_throws_the_result_away_on_either_inference_path() {
    let desk = Desk::new();
    for inference in ["", "burn"] {
        let output = desk
            .command("eval trained:sims=32 --solved --json")
            .env("LAOHU_INFERENCE", inference)
            .output()
            .unwrap();
        let found =
            serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["mistakes"].take();
        let [tigers, children] =
            ["as_tigers", "as_children"].map(|side| found[side]["mistakes"].as_u64().unwrap());
        assert!(tigers <= 45 && children <= 10, "{found}");
    }
}

#[test]
fn the_two_tiger_model_copes_with_fewer_children() {
    let result = Desk::new().json(
        "eval trained:sims=64 --against heuristic:depth=4 --games 16 --set rules.children=13",
    );
    assert!(result["as_children"]["wins"].as_u64().unwrap() >= 15, "{result}");
}
