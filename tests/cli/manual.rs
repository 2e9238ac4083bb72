//! The manual's own command lines.

use std::fs;
use std::path::Path;

use crate::Desk;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

/// What follows `laohu` in each line of an example, without any comment, pipe or redirection.
fn command_lines_of(page: &str) -> Vec<String> {
    let arguments = |line: &str| {
        let rest =
            line.strip_prefix("    laohu ").or(line.strip_prefix("    cargo run --release -- "))?;
        Some(rest.split(['#', '|', '>', '<']).next()?.to_owned())
    };
    page.replace("\\\n", " ").lines().filter_map(arguments).collect()
}

fn command_lines() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = ["", "docs", "models"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let pages = pages
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    pages.flat_map(|page| command_lines_of(&fs::read_to_string(page).unwrap())).collect()
}

/// It holds the config file that the tutorial has its reader save.
fn readers_desk() -> Desk {
    let (desk, config) = (Desk::new(), TUTORIAL.split("```").nth(1).unwrap());
    desk.write("house.toml", config.strip_prefix("toml").unwrap());
    desk
}

#[test]
fn the_tutorial_runs_as_it_stands() {
    let desk = readers_desk();
    let shown = String::from_iter(command_lines_of(TUTORIAL).iter().map(|line| desk.ok(line)));
    assert!(shown.contains("With best play the children win."), "{shown}");
    for folder in ["runs", "ladders", "studies"] {
        assert!(desk.path(&format!("{folder}/tutorial/report.html")).exists(), "{folder}");
    }
    assert_eq!(desk.json("info exported")["rules"]["retreat"], "never");
    assert!(desk.path("exported/play.html").exists());
}

#[test]
fn every_example_has_only_flags_and_keys_that_exist() {
    let (desk, lines) = (Desk::new(), command_lines());
    assert!(lines.len() > 40);
    for line in lines {
        // Flags are read in order, so one that is unknown or has a wrong value is refused before this.
        desk.ok(&format!("{line} --help"));
        let words = shlex::split(&line).unwrap();
        let settings =
            words.windows(2).filter(|pair| pair[0] == "--set" && !pair[1].starts_with("study."));
        let flags = String::from_iter(settings.map(|pair| format!(" --set '{}'", pair[1])));
        if !flags.is_empty() {
            let notes = desk.run_with(&format!("config smoke{flags}"), "").stderr;
            // A model that it names is not there, and nothing else may be wrong.
            let notes = String::from_utf8(notes).unwrap();
            assert!(notes.is_empty() || notes.contains("is no file, folder"), "{line}: {notes}");
        }
    }
}

#[test]
fn the_examples_of_training_run_as_they_stand_but_for_their_time() {
    let desk = readers_desk();
    let is_training = |line: &String| line.starts_with("train ") && !line.contains("gpu");
    let mut lines = Vec::from_iter(command_lines().into_iter().filter(is_training));
    // Those that go on from another's run come last.
    lines.sort_by_key(|line| line.contains("start_from"));
    for line in lines {
        let line = line.split(" --minutes").next().unwrap();
        let brief = "--set train.iterations=1 --set selfplay.positions=256 --set evaluation.games=0 --set evaluation.final_games=0";
        assert_eq!(desk.json(&format!("{line} {brief}"))["finished"], true, "{line}");
    }
}
