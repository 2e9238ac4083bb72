use std::thread::sleep;
use std::time::Instant;
use std::{env, fs};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::Desk;

/// `LAOHU_TEST_KILLS=200` makes it longer.
#[test]
fn a_run_killed_at_random_moments_ends_as_an_undisturbed_one() {
    let mut kills_left: u32 =
        env::var("LAOHU_TEST_KILLS").map_or(20, |kills| kills.parse().unwrap());
    let (desk, began) = (Desk::new(), Instant::now());
    desk.ok("train smoke --out calm");
    let (whole_run, mut random) = (began.elapsed(), Xoshiro256PlusPlus::seed_from_u64(1));
    while kills_left > 0 {
        let mut child = desk.command("train smoke --out rough").spawn().unwrap();
        sleep(whole_run.mul_f64(random.random_range(0.0..0.7)));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        let complaints = String::from_utf8_lossy(&output.stderr);
        assert!(!complaints.contains("error") && !complaints.contains("warning"), "{complaints}");
        kills_left -= u32::from(!output.status.success());
        if output.status.success() || kills_left == 0 {
            desk.ok("train smoke --out rough");
            desk.assert_same_run("calm", "rough");
            fs::remove_dir_all(desk.path("rough")).unwrap();
        }
    }
}

#[test]
fn a_time_limit_stops_a_run_ready_to_resume() {
    let desk = Desk::new();
    desk.ok("train smoke --out calm");
    let stopped = desk.json("train smoke --out limited --set train.minutes=1e-6");
    assert!(stopped["iterations"] == 1 && stopped["finished"] == false);
    assert_eq!(desk.json("train smoke --out limited --threads 3")["iterations"], 4);
    desk.assert_same_run("calm", "limited");
}

#[test]
fn a_finished_run_is_extended_with_its_schedules_held_and_old_state_pruned() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    let before = desk.metrics("run");
    desk.ok("train smoke --out run --set train.iterations=6");
    let after = desk.metrics("run");
    assert_eq!((&after[..4], after.len()), (&before[..], 6));
    assert!(after[5]["learning_rate"] == before[3]["learning_rate"] && after[4]["prior"] == 0.0);
    assert_eq!(after[5]["steps"].as_u64().unwrap(), 6 * before[0]["steps"].as_u64().unwrap());
    let (states, models): (Vec<_>, Vec<_>) =
        desk.list("run/checkpoints").into_iter().partition(|name| name.ends_with("state"));
    assert_eq!((states, models.len()), (vec!["000005.state".into(), "000006.state".into()], 6));
}

#[test]
fn a_changed_setting_is_refused_by_name_and_changes_nothing() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    let config = desk.text("run/config.toml");
    desk.fails(
        2,
        "train smoke --out run --set learner.batch=64",
        "learner.batch was 128 and is now 64",
    );
    desk.fails(2, "train smoke --out run --rules two-tigers-fixed", "rules.placement was");
    desk.fails(2, "train smoke --out run --seed 9", "train.seed was 1");
    assert_eq!(desk.text("run/config.toml"), config);
}

#[test]
fn a_damaged_checkpoint_falls_back_to_the_one_before() {
    let desk = Desk::new();
    desk.ok("train smoke --out calm");
    desk.ok("train smoke --out run");
    let mut state = desk.read("run/checkpoints/000004.state");
    state[5000] ^= 1;
    desk.write("run/checkpoints/000004.state", state);
    let (_, notes) = desk.expect(0, "train smoke --out run", "");
    assert!(
        notes.contains("warning")
            && notes.contains("000004.state")
            && notes.contains("after iteration 3")
    );
    desk.assert_same_run("calm", "run");

    ["3", "4"].iter().for_each(|n| desk.write(&format!("run/checkpoints/00000{n}.state"), ""));
    desk.fails(2, "train smoke --out run", "no sound .state file");
    desk.assert_same_run("calm", "run");
}

#[test]
fn a_newer_checkpoint_is_refused_and_not_passed_over() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    let mut state = desk.read("run/checkpoints/000004.state");
    state[8] = 4;
    desk.write("run/checkpoints/000004.state", state);
    desk.fails(2, "train smoke --out run", "install a newer laohu");
}

#[test]
fn a_run_starts_from_a_model_under_other_rules() {
    let desk = Desk::new();
    desk.ok("train smoke --out first");
    let frozen = "--set learner.learning_rate=1e-9 --set learner.final_learning_rate=0 --set train.iterations=1";
    desk.ok(&format!(
        "train smoke --out second --rules three-tigers --set train.start_from=first {frozen}"
    ));
    let value = |run: &str| {
        let line = format!("analyse {run}:sims=0 --rules two-tigers --positions -");
        desk.json_lines(&line, crate::START)[0]["value"].as_f64().unwrap()
    };
    assert!((value("first") - value("second")).abs() < 1e-4);
}

#[test]
fn a_run_has_the_shape_of_its_parent_and_resumes_without_it() {
    let desk = Desk::new();
    desk.ok("train smoke --out first --set network.features=pairs");
    let train = "train smoke --out second --set train.start_from=first --set network.width=64";
    let (_, notes) = desk.expect(0, train, "");
    assert!(notes.contains("[network] is left unused") && notes.contains("finetune"), "{notes}");
    let (config, info) = (desk.text("second/config.toml"), desk.ok("info second"));
    assert!(config.contains("width = 32") && config.contains("\"pairs\""), "{config}");
    assert!(info.contains("pairs features") && info.contains("parent    first"), "{info}");
    std::fs::remove_dir_all(desk.path("first")).unwrap();
    assert_eq!(desk.json(&format!("{train} --set train.iterations=5"))["iterations"], 5);
}

#[test]
fn stages_give_what_their_runs_give_one_by_one() {
    let desk = Desk::new();
    let train = "train smoke smoke --out both --rules three-tigers";
    let stopped = desk.json(&format!("{train} --set train.minutes=1e-6"));
    assert_eq!(stopped["finished"], false);
    assert!(!desk.path("both/stage-2").exists());
    assert_eq!(desk.json(train)["finished"], true);

    desk.ok("train smoke --out apart --rules three-tigers --set train.start_from=both/stage-1");
    let model = |run: &str| std::fs::read(desk.path(&format!("{run}/latest.safetensors"))).unwrap();
    assert!(model("both/stage-2") == model("apart"));
    assert!(model("both/stage-2") != model("both/stage-1"));
}

#[test]
fn a_fault_in_a_later_stage_is_refused_before_the_first_begins() {
    let desk = Desk::new();
    desk.write("later.toml", "[learner]\nbatch = 0");
    desk.fails(2, "train smoke later.toml --out both", "learner.batch");
    assert!(!desk.path("both").exists());
}

#[test]
fn finetuning_keeps_its_parents_rules_unless_others_are_named() {
    let desk = Desk::new();
    desk.ok("train smoke --out parent --rules two-tigers-home,must_capture=true");
    let resolved = |flags: &str| {
        let config = desk.json(&format!("config finetune --set train.start_from=parent {flags}"));
        assert_eq!(config["opponents"]["practice"], 0.0);
        ["home_win", "must_capture", "children"]
            .map(|key| config["rules"][key].to_string())
            .join(" ")
    };
    assert_eq!(resolved(""), "true true 15");
    assert_eq!(resolved("--set rules.children=12"), "true true 12");
    assert_eq!(resolved("--rules two-tigers"), "false null 15");
}

#[test]
fn a_run_says_that_its_opponents_model_was_replaced() {
    let desk = Desk::new();
    desk.copy_sample("v1/model.safetensors");
    for key in ["evaluation.opponent", "opponents.players", "opponents.practice_against"] {
        desk.write("rival.safetensors", desk.read("v1/model.safetensors"));
        let notes = |iterations: u32| {
            let line = format!(
                "train smoke --out {key} --set {key}=rival.safetensors:sims=0 --set opponents.share=0.1 \
                 --set opponents.practice=0.01 --set train.iterations={iterations}"
            );
            desk.expect(0, &line, "").1
        };
        assert!(!(notes(1) + &notes(2)).contains("has changed"));
        desk.write("rival.safetensors", desk.read(&format!("{key}/latest.safetensors")));
        assert!(notes(3).contains("`rival.safetensors` has changed"), "{key}");
    }
}

#[test]
fn another_save_every_deletes_no_kept_model() {
    let desk = Desk::new();
    let train = "train smoke --out run --set train.keep_models=4 --set evaluation.games=0";
    desk.ok(&format!("{train} --set train.iterations=16"));
    desk.ok(&format!("{train} --set train.iterations=17 --set train.save_every=5"));
    let names = desk.list("run/checkpoints");
    let models = names.iter().filter_map(|name| name.strip_suffix(".safetensors")?.parse().ok());
    assert_eq!(models.collect::<Vec<u32>>(), [4, 8, 12, 16, 17]);
}
