use std::thread::sleep;
use std::time::Instant;

use serde_json::Value;

use crate::Desk;

#[test]
fn settings_that_differ_only_by_chance_name_no_winner() {
    // The games take another course, and the networks learn just as much.
    let found = Desk::new().json("sweep smoke --vary starts.plies=63,64 --seeds 3 --out sweep");
    assert_eq!(found["best"], Value::Null);
    assert!(found["findings"][0].as_str().unwrap().contains("cannot tell"), "{found}");
}

#[test]
fn a_useless_learning_rate_is_found_worse() {
    let found = Desk::new().json(
        "sweep smoke --vary learner.learning_rate=1e-9,0.006 --seeds 4 --out sweep \
         --set train.iterations=24",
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
fn a_setting_that_diverges_is_named_and_the_rest_are_judged() {
    let desk = Desk::new();
    let sweep = "sweep smoke --seeds 2 --vary learner.learning_rate=1e9,0.006,0.003 --out sweep";
    let found = desk.json(sweep);
    let failed = &found["settings"][2];
    assert!(
        failed["name"] == "learner.learning_rate=1e9" && failed["failure"].is_string(),
        "{found}"
    );
    assert!(found["cross_table"][0][1].is_object());
    assert!(desk.text("sweep/report.html").contains("learner.learning_rate=1e9 failed"));
    assert_eq!(desk.json(&format!("{sweep} --assemble")), found);
}

#[test]
fn a_sweep_that_would_compare_a_setting_with_itself_is_refused() {
    let desk = Desk::new();
    for (flags, words) in [
        ("--vary learner.learning_rate=0.02,2e-2", "the same run"),
        ("--vary train.save_every=1,2", "the same run"),
        ("--vary one_ply.lambda=0.5,0.6", "set selfplay.lambda"),
        ("--vary opponents.side=tigers,both", "has no effect"),
        ("--vary network.width=16,64 --set train.start_from=trained", "the same run"),
    ] {
        desk.fails(2, &format!("sweep smoke {flags} --out sweep"), words);
        assert!(!desk.path("sweep").exists());
    }
}

#[test]
fn every_model_that_a_run_meets_is_part_of_its_name() {
    let desk = Desk::new();
    ["v1", "v2"]
        .iter()
        .for_each(|version| desk.copy_sample(&format!("{version}/model.safetensors")));
    for key in ["evaluation.opponent", "opponents.players"] {
        let [first, second] = ["v1", "v2"].map(|version| {
            desk.write("rival", desk.read(&format!("{version}/model.safetensors")));
            let flags = format!("--set {key}=rival:sims=0 --set opponents.share=0.1");
            desk.json_lines(&format!("sweep smoke {flags} --out sweep --list-units"), "")[0]["id"]
                .take()
        });
        assert_ne!(first, second);
    }
}

#[cfg(unix)]
#[test]
fn a_sweeps_forfeits_are_shown_and_played_again() {
    let desk = Desk::new();
    let sweep = "sweep smoke --seeds 1 --set evaluation.opponent=ugi:false --out sweep";
    for _ in 0..2 {
        let (shown, notes) = desk.expect(0, sweep, "");
        assert!(
            notes.contains("1 of 1 units of work remain") && notes.contains("forfeit:"),
            "{notes}"
        );
        assert!(shown.contains("nothing is concluded"), "{shown}");
    }
}

#[test]
fn a_sweep_counts_minutes_in_iterations_so_that_no_machine_changes_it() {
    let desk = Desk::new();
    let units = desk.json_lines(
        "sweep quick --vary train.minutes=0.5,3 --seeds 1 --out sweep --list-units",
        "",
    );
    for (unit, length) in units.iter().zip([20, 120]) {
        assert!(
            unit["task"]["config"].as_str().unwrap().contains(&format!("iterations = {length}\n"))
        );
    }
    assert!(!desk.ok("sweep smoke --seeds 1 --out small").contains("older release"));
    let report = desk.text("small/report.html");
    assert!(report.contains("<code>smoke</code>") && !report.contains(">0</td>"));
}
