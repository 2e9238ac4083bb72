use std::thread::sleep;
use std::time::Instant;

use serde_json::Value;

use crate::Desk;

#[test]
fn settings_that_differ_only_by_chance_name_no_winner() {
    // The games take another course, and the networks learn just as much.
    let found =
        Desk::new().json("sweep smoke --vary starts.archive_size=499,500 --seeds 3 --out sweep");
    assert_eq!(found["best"], Value::Null);
    assert!(found["findings"][0].as_str().unwrap().contains("cannot tell"), "{found}");
}

#[test]
fn a_useless_learning_rate_is_found_worse() {
    let found = Desk::new().json(
        "sweep smoke --vary learner.learning_rate=1e-9,0.006 --seeds 4 --out sweep \
         --set learner.final_learning_rate=0 --set train.iterations=24 --set evaluation.every=24",
    );
    assert_eq!(found["best"], 1, "{found}");
    assert_eq!(found["settings"][1]["values"]["learner.learning_rate"], 0.006);
    assert_eq!(found["settings"][1]["runs"].as_array().unwrap().len(), 4);
}

#[test]
fn a_killed_sweep_resumes_and_a_new_value_trains_only_its_own_runs() {
    let (desk, began) = (Desk::new(), Instant::now());
    let sweep = "sweep smoke --seeds 2 --set sweep.games=4 --vary network.width=16,32";
    desk.ok(&format!("{sweep} --out calm"));
    let whole_sweep = began.elapsed();
    for _ in 0..4 {
        let mut child = desk.command(&format!("{sweep} --out rough")).spawn().unwrap();
        sleep(whole_sweep / 6);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    desk.ok(&format!("{sweep} --out rough"));
    assert_eq!(desk.text("calm/results.csv"), desk.text("rough/results.csv"));
    let units = desk.json_lines(&format!("{sweep},48 --out calm --list-units"), "");
    let to_train = |unit: &&Value| unit["task"]["kind"] == "agent" && unit["finished"] == false;
    assert_eq!(units.iter().filter(to_train).count(), 2);
}

#[test]
fn a_run_keeps_as_many_models_as_it_is_told_to() {
    let desk = Desk::new();
    desk.ok("train smoke --out run --set train.iterations=12 --set train.keep_models=3");
    let names = desk.list("run/checkpoints");
    let models: Vec<_> = names.iter().filter(|name| name.ends_with(".safetensors")).collect();
    assert!(
        (2..=4).contains(&models.len()) && models.contains(&&"000012.safetensors".into()),
        "{names:?}"
    );
}
