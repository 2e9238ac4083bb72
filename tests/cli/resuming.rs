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
fn a_changed_setting_is_refused_by_name_and_changes_nothing() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    let config = desk.text("run/config.toml");
    desk.fails(
        2,
        "train smoke --out run --set learner.batch_size=64",
        "learner.batch_size was 256 and is now 64",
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
    state[8] = 6;
    desk.write("run/checkpoints/000004.state", state);
    desk.fails(2, "train smoke --out run", "install a newer laohu");
}

#[test]
fn a_run_starts_from_a_model_under_other_rules() {
    let desk = Desk::new();
    desk.ok("train smoke --out first");
    let frozen = "--set learner.learning_rate=1e-9 --set train.iterations=1";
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
fn finetuning_keeps_its_parents_rules_unless_others_are_named() {
    let desk = Desk::new();
    desk.ok("train smoke --out parent --rules two-tigers-home,must_capture=true");
    let resolved = |flags: &str| {
        let config = desk.json(&format!("config finetune --set train.start_from=parent {flags}"));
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
    for key in ["evaluation.opponent", "opponents.players"] {
        desk.write("rival.safetensors", desk.read("v1/model.safetensors"));
        let notes = |iterations: u32| {
            let line = format!(
                "train smoke --out {key} --set {key}=rival.safetensors:sims=0 --set opponents.share=0.1 \
                 --set train.iterations={iterations}"
            );
            desk.expect(0, &line, "").1
        };
        assert!(!(notes(1) + &notes(2)).contains("has changed"));
        desk.write("rival.safetensors", desk.read(&format!("{key}/latest.safetensors")));
        assert!(notes(3).contains("`rival.safetensors` has changed"), "{key}");
    }
}

#[test]
fn a_run_in_minutes_ends_finished_and_records_the_length_that_repeats_it() {
    let desk = Desk::new();
    let timed = desk.json("train smoke --out timed --minutes 0.01");
    assert_eq!(timed["finished"], true);
    assert_eq!(
        desk.json("train smoke --out timed --minutes 0.01")["iterations"],
        timed["iterations"]
    );
    desk.ok("train timed/config.toml --out again --threads 3");
    assert!(desk.read("timed/latest.safetensors") == desk.read("again/latest.safetensors"));

    let more = format!("--minutes {}", timed["seconds"].as_f64().unwrap() / 20.0);
    let longer = desk.json(&format!("train timed/config.toml --out timed {more}"));
    assert!(
        longer["iterations"].as_u64() > timed["iterations"].as_u64() && longer["finished"] == true
    );
    desk.ok(&format!("train smoke --out counted --set train.iterations={}", longer["iterations"]));
    assert!(desk.read("timed/latest.safetensors") == desk.read("counted/latest.safetensors"));
}

#[test]
fn the_seconds_that_a_run_has_had_count_against_its_minutes() {
    let desk = Desk::new();
    let seconds = desk.json("train smoke --out run")["seconds"].as_f64().unwrap();
    assert_eq!(
        desk.json(&format!("train smoke --out run --minutes {}", seconds / 60.0))["iterations"],
        4
    );
}

#[test]
fn a_match_that_would_overrun_the_time_is_cut_short() {
    let endless =
        "--set evaluation.opponent=heuristic:depth=16 --set evaluation.final_games=100000";
    let run = Desk::new().json(&format!("train smoke --out run --minutes 0.01 {endless}"));
    assert!(run["finished"] == true && run["balanced"].is_null(), "{run}");
}

#[test]
fn an_extended_run_is_the_longer_run_and_its_old_states_are_pruned() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    ["run", "long"]
        .iter()
        .for_each(|out| _ = desk.ok(&format!("train smoke --out {out} --set train.iterations=6")));
    assert!(desk.read("run/latest.safetensors") == desk.read("long/latest.safetensors"));
    let states = desk.list("run/checkpoints").into_iter().filter(|name| name.ends_with("state"));
    assert_eq!(Vec::from_iter(states), ["000005.state", "000006.state"]);
}

#[test]
fn a_run_has_the_shape_and_the_rules_of_its_parent_and_resumes_without_it() {
    let desk = Desk::new();
    desk.ok("train smoke --out first --rules three-tigers --set search.discount=0.98");
    let train = "train smoke --out second --set train.start_from=first --set network.width=64 --set rules.children=20";
    let (_, notes) = desk.expect(0, train, "");
    assert!(notes.contains("network.width is left unused"), "{notes}");
    let config = desk.text("second/config.toml");
    for setting in
        ["width = 32", "tigers = 3", "children = 20", "discount = 0.98", "learning_rate = 0.0005"]
    {
        assert!(config.contains(setting), "{config}");
    }
    assert!(desk.ok("info second").contains("parent    first"));
    std::fs::remove_dir_all(desk.path("first")).unwrap();
    assert_eq!(desk.json(&format!("{train} --set train.iterations=5"))["iterations"], 5);
}

#[test]
fn a_model_that_was_kept_stays() {
    let desk = Desk::new();
    let kept = |more: &str| {
        desk.ok(&format!(
            "train smoke --out run --set train.keep_models=3 --set evaluation.games=0 {more}"
        ));
        let names = desk.list("run/checkpoints");
        Vec::<u32>::from_iter(
            names.iter().filter_map(|name| name.strip_suffix(".safetensors")?.parse().ok()),
        )
    };
    assert_eq!(kept("--set train.iterations=12"), [4, 8, 12]);
    assert_eq!(kept("--set train.iterations=17"), [4, 8, 12, 17]);
    assert_eq!(
        kept("--set train.iterations=19 --set train.save_every=5 --set train.keep_models=1"),
        [4, 8, 12, 17, 19]
    );
}

#[test]
fn the_best_model_is_chosen_by_matches_that_are_alike() {
    let desk = Desk::new();
    desk.ok("train smoke --out run --set evaluation.final_games=30");
    let points = |line: &serde_json::Value| {
        let count = |side: &str, key: &str| line["routine"][side][key].as_i64().unwrap();
        assert_eq!(count("as_tigers", "games"), 4);
        ["as_tigers", "as_children"]
            .map(|side| count(side, "wins") - count(side, "losses"))
            .iter()
            .sum::<i64>()
    };
    let best = desk.metrics("run").into_iter().max_by_key(points).unwrap();
    assert_eq!(desk.json("info run/best.safetensors")["training"]["iterations"], best["iteration"]);
}

#[test]
fn a_model_is_searched_with_the_discount_that_it_was_trained_with() {
    let desk = Desk::new();
    desk.ok("train smoke --out run --set search.discount=0.9");
    let value = |options: &str| {
        desk.json_lines(&format!("analyse run:{options} --positions -"), crate::START)[0]["value"]
            .take()
    };
    assert_eq!(value("sims=16"), value("sims=16,discount=0.9"));
    assert_ne!(value("sims=16"), value("sims=16,discount=0.995"));
}

#[test]
fn a_layout_sets_the_number_of_children_under_named_rules() {
    let layout = "--set rules.layout=...../...../...../11111/33333";
    let desk = Desk::new();
    assert_eq!(
        desk.json(&format!("config smoke --rules three-tigers {layout}"))["rules"]["children"],
        20
    );
    desk.fails(
        2,
        &format!("config smoke --rules three-tigers,children=21 {layout}"),
        "rules.children is 21",
    );
}

#[test]
fn a_short_run_keeps_the_chances_of_its_parent() {
    let desk = Desk::new();
    desk.ok("train smoke --out run --set train.start_from=trained --set train.iterations=1");
    let [parent, child] = ["trained", "run"].map(|model| desk.json(&format!("info {model}")));
    assert_eq!(child["calibration"], parent["calibration"]);
}

#[test]
fn the_config_file_and_the_checkpoint_always_agree() {
    let desk = Desk::new();
    let games = "--set evaluation.final_games=30";
    for (iterations, more) in [(2, ""), (2, games), (3, ""), (3, games)] {
        let line = format!("train smoke --out run --set train.iterations={iterations} {more}");
        let (_, notes) = desk.expect(0, &line, "");
        assert!(!notes.contains("edited"), "{notes}");
        let stored = desk.json("config run/config.toml");
        assert_eq!(stored["train"]["iterations"], iterations);
        assert_eq!(stored["evaluation"]["final_games"], if more.is_empty() { 8 } else { 30 });
    }
}

#[test]
fn a_stopped_run_that_is_given_the_length_that_it_has_plays_its_closing_matches() {
    let desk = Desk::new();
    let config = laohu::Config::load("smoke", &["train.iterations=12"]).unwrap();
    let mut trainer = laohu::Trainer::open(config, desk.path("run")).unwrap();
    (0..2).for_each(|_| _ = trainer.step(&laohu::Stop::default()).unwrap());
    drop(trainer);
    let report = desk.text("run/report.html");
    assert!(report.contains("was stopped") && !report.contains("refresh"));
    let run = desk.json("train smoke --out run --set train.iterations=2");
    assert_eq!(run["iterations"], 2);
    for closing in ["evaluation", "balanced"] {
        assert_eq!(run[closing]["as_tigers"]["games"], 8, "{run}");
    }
}

#[test]
fn closing_matches_that_ran_out_of_time_are_named_and_the_same_command_plays_them() {
    let (desk, line) = (Desk::new(), "train smoke --out run --minutes 0.0001");
    assert!(desk.expect(0, line, "").1.contains("ran out of time"));
    let run = desk.json(line);
    assert!(run["iterations"] == 1 && run["balanced"]["as_tigers"]["games"] == 8, "{run}");
}

#[cfg(unix)]
#[test]
fn time_spent_suspended_is_not_counted() {
    let (desk, began) = (Desk::new(), Instant::now());
    let line = "train smoke --out run --set train.iterations=12 --json";
    let child = desk.command(line).spawn().unwrap();
    while !desk.path("run/latest.safetensors").exists() {
        sleep(std::time::Duration::from_millis(5));
    }
    let pause = format!("kill -STOP {0}; sleep 3; kill -CONT {0}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &pause]).status().unwrap().success());
    let run: serde_json::Value =
        serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert!(run["seconds"].as_f64().unwrap() < began.elapsed().as_secs_f64() - 2.5, "{run}");
}

#[test]
fn a_run_with_a_placement_extends_without_its_three_tiger_parent() {
    let desk = Desk::new();
    desk.ok("train smoke --out parent --rules three-tigers --set train.iterations=1");
    let line =
        "train smoke --out run --set train.start_from=parent --set 'rules.placement=a3 c4 e3'";
    desk.ok(&format!("{line} --set train.iterations=1"));
    fs::remove_dir_all(desk.path("parent")).unwrap();
    assert_eq!(desk.json(&format!("{line} --set train.iterations=2"))["iterations"], 2);
}

#[test]
fn a_run_counts_its_searched_samples_and_takes_hidden_layers() {
    let desk = Desk::new();
    let run = desk.json("train smoke --out deep --set 'network.layers=[16, 8]'");
    let [searched, all] = ["searched_samples", "samples"].map(|key| run[key].as_u64().unwrap());
    assert!(searched > all / 8 && desk.metrics("deep")[3]["searched_samples"] == searched, "{run}");
    let info = desk.json("info deep");
    let widths = [0, 1].map(|layer| info["network"]["trunk_layers"][layer]["width"].as_u64());
    assert!(widths == [Some(16), Some(8)] && info["parent"].is_null(), "{info}");
    assert_eq!(desk.json("train smoke --out plain --set search.share=0")["searched_samples"], 0);
}
