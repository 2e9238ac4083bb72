use std::io::{BufRead, BufReader};
use std::process::Child;

use crate::{Desk, START};

const ENDLESS: &str = "train smoke --out run --set train.iterations=100000";

/// Starts a long run, and waits for its first iteration.
fn running(desk: &Desk) -> Child {
    let mut child = desk.command(ENDLESS).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("1 ")));
    child
}

#[test]
fn mistakes_end_with_status_2_before_any_folder_is_made() {
    let desk = Desk::new();
    for (arguments, words) in [
        ("quik", "did you mean quick?"),
        ("smoke --set train.iteration=3", "did you mean train.iterations?"),
        ("smoke --set rules.children=4", "from 5 to 25"),
        ("smoke --set search.simulations=1e9", "from 1 to 1000000"),
        ("smoke --set learner.window=1e9 --set selfplay.positions=1e8", "lower learner.window"),
        ("--minutes soon", "--minutes: train.minutes is `soon`"),
        ("smoke --set train.minutes=0", "train.minutes is `0`"),
        ("smoke --set opponents.players=random", "no effect where opponents.share is 0"),
        ("smoke --set opponents.side=tigers", "no effect where opponents.share is 0"),
        ("smoke --set learner.window=10", "below selfplay.positions"),
        ("smoke --set network.blocks=4", "set network.layers"),
        ("smoke --set selfplay.shunning=0", "set selfplay.repetition_penalty"),
        ("smoke smoke", "unexpected argument"),
        ("smoke --set evaluation.opponent=nobody", "evaluation.opponent"),
        ("smoke --set train.start_from=missing", "train.start_from"),
        ("smoke --rules tigers", "no rules called"),
        ("smoke --threads 100000", "from 1 to 1024"),
    ] {
        desk.fails(2, &format!("train {arguments} --out run"), words);
        assert!(!desk.path("run").exists());
    }
}

#[test]
fn minutes_beside_iterations_in_a_file_are_refused() {
    let desk = Desk::new();
    desk.write("mine.toml", "version = 3\n[train]\niterations = 4\nminutes = 5");
    desk.fails(2, "config mine.toml", "mine.toml:4: train.minutes has no effect beside");
}

#[test]
fn a_folder_that_holds_something_else_is_left_alone() {
    let desk = Desk::new();
    desk.write("mine/config.toml", "precious");
    for command in ["train smoke", "solve --up-to 6", "ladder random"] {
        desk.fails(2, &format!("{command} --out mine"), "left as it is");
    }
    desk.fails(2, "train smoke --out mine/config.toml", "is a file");
    assert_eq!((desk.list("mine").len(), desk.text("mine/config.toml")), (1, "precious".into()));
}

#[test]
fn a_second_trainer_is_turned_away() {
    let desk = Desk::new();
    let mut first = running(&desk);
    desk.fails(1, ENDLESS, "another laohu is working in run");
    first.kill().unwrap();
    first.wait().unwrap();
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_with_status_130_and_the_run_resumes() {
    let desk = Desk::new();
    let child = running(&desk);
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    let done = desk.json("info run")["training"]["iterations"].as_u64().unwrap();
    let resumed = desk.json(&format!("train smoke --out run --set train.iterations={}", done + 2));
    assert_eq!(resumed["iterations"], done + 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named_and_the_last_checkpoint_survives() {
    let desk = Desk::new();
    desk.ok("train smoke --out calm");
    desk.ok("train smoke --out run --set train.iterations=1 --set evaluation.final_games=0");
    std::os::unix::fs::symlink("/dev/full", desk.path("run/checkpoints/000003.state.partial"))
        .unwrap();
    desk.fails(1, "train smoke --out run", "the disk is full");
    assert_eq!(desk.metrics("run").len(), 2);
    desk.ok("train smoke --out run");
    desk.assert_same_run("calm", "run");
}

#[test]
fn a_nan_loss_stops_the_run_and_keeps_the_last_good_checkpoint() {
    let desk = Desk::new();
    // A round of one position takes one step, so the rate is still warming up in the first iteration.
    let reckless =
        "--set learner.learning_rate=30 --set selfplay.positions=1 --set evaluation.games=0";
    desk.fails(1, &format!("{ENDLESS} {reckless}"), "enormous or NaN");
    let good = desk.metrics("run").len();
    assert!(good > 0);
    assert_eq!(desk.json("info run")["training"]["iterations"], good);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let desk = Desk::new();
    desk.write("many.txt", format!("{START}\n").repeat(20_000));
    for line in ["moves --positions many.txt", "train smoke --out run"] {
        let mut child = desk.command(line).spawn().unwrap();
        drop((child.stdout.take(), child.stderr.take()));
        assert!(child.wait().unwrap().success(), "{line}");
    }
    assert_eq!(desk.metrics("run").len(), 4);
}

#[test]
fn an_unusable_model_is_refused_by_name() {
    let desk = Desk::new();
    desk.copy_sample("v1/model.safetensors");
    desk.write("short.safetensors", &desk.read("v1/model.safetensors")[..3000]);
    desk.write("notes.txt", "these are not weights");
    desk.fails(2, "info short.safetensors", "short.safetensors: this model file is cut off");
    desk.fails(2, "eval notes.txt", "notes.txt: this is not a laohu model");
    desk.fails(2, "eval v1", "holds no latest.safetensors");
}

#[test]
fn an_unknown_kind_of_inference_is_refused_with_those_that_there_are() {
    let output =
        Desk::new().command("info trained").env("LAOHU_INFERENCE", "gpu").output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(complaint.contains("LAOHU_INFERENCE is `gpu`") && complaint.contains("burn"));
}
