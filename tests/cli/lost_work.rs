//! Nothing that a user made is overwritten or dropped.

use std::fs;

use crate::Desk;

const MATCH: &str = "eval random --against random --games 2";

#[test]
fn a_run_without_its_checkpoints_keeps_its_models() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    let model = desk.read("run/latest.safetensors");
    fs::remove_dir_all(desk.path("run/checkpoints")).unwrap();
    desk.fails(2, "train smoke --out run --seed 2", "cannot resume");
    assert!(desk.read("run/latest.safetensors") == model);
}

#[test]
fn a_run_opens_without_its_lock_and_an_edit_to_its_config_is_kept() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    fs::remove_file(desk.path("run/laohu-run.lock")).unwrap();
    let edited = desk.text("run/config.toml").replace("iterations = 4", "iterations = 9");
    desk.write("run/config.toml", &edited);
    let (_, notes) = desk.expect(0, "train smoke --out run", "");
    assert!(notes.contains("was edited") && notes.contains("To extend it"), "{notes}");
    assert_eq!(desk.text("run/config.toml"), edited);
}

#[test]
fn a_path_through_a_missing_folder_does_not_pass_the_guard() {
    let desk = Desk::new();
    desk.write("config.toml", "precious");
    desk.fails(2, "train smoke --out runs/..", "left as it is");
    assert_eq!((desk.list(".").len(), desk.text("config.toml")), (1, "precious".into()));
}

#[test]
fn a_run_from_a_model_with_an_apostrophe_in_its_path_resumes() {
    let desk = Desk::new();
    desk.ok("train smoke --out \"bob's\"");
    let train = "train smoke --out run --set \"train.start_from=bob's\"";
    desk.ok(train);
    assert_eq!(desk.json(&format!("{train} --set train.iterations=5"))["iterations"], 5);
}

#[test]
fn matches_that_save_to_one_file_at_once_keep_all_their_games() {
    let desk = Desk::new();
    let line = "eval random --against random --games 300 --save games.jsonl";
    for mut child in [(); 3].map(|()| desk.command(line).spawn().unwrap()) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(desk.json_lines("replay games.jsonl", "").len(), 1800);
}

#[cfg(unix)]
#[test]
fn saving_appends_through_a_link_and_keeps_the_files_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::new();
    desk.write("private.jsonl", "");
    fs::set_permissions(desk.path("private.jsonl"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private.jsonl", desk.path("link")).unwrap();
    desk.ok(&format!("{MATCH} --save link"));
    assert!(desk.path("link").is_symlink());
    assert_eq!(desk.path("private.jsonl").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(desk.text("private.jsonl").lines().count(), 4);
    for stream in ["-", "/dev/stdout"] {
        assert_eq!(desk.ok(&format!("{MATCH} --save {stream}")).matches("\"moves\"").count(), 4);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_match_is_refused_before_it_is_played_or_else_prints_its_result() {
    let desk = Desk::new();
    desk.copy_sample("v1/tables");
    desk.write("file", "");
    let endless = "eval trained --games 100000";
    desk.fails(2, &format!("{endless} --save file/games.jsonl"), "cannot write");
    desk.fails(
        2,
        &format!("{endless} --rules two-tigers,resign_below=2 --tables v1/tables"),
        "v1/tables",
    );
    let (shown, complaint) = desk.expect(1, &format!("{MATCH} --save /dev/full"), "");
    assert!(shown.contains("pairs of games") && complaint.contains("the disk is full"));
}

#[test]
fn a_cut_off_game_costs_no_other() {
    let desk = Desk::new();
    desk.ok(&format!("{MATCH} --save games.jsonl"));
    let games = desk.read("games.jsonl");
    desk.write("games.jsonl", &games[..games.len() - 30]);
    desk.ok(&format!("{MATCH} --save games.jsonl"));
    let (shown, notes) = desk.expect(0, "replay games.jsonl --json", "");
    assert!(shown.lines().count() == 7 && notes.contains("games.jsonl:4"), "{notes}");
}

#[test]
fn a_line_that_is_not_text_does_not_end_a_game() {
    use std::io::Write;
    let desk = Desk::new();
    let mut child = desk.command("play random --rules two-tigers-fixed").spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"a\xff\nc1c2\nquit\n").unwrap();
    let shown = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(shown.contains("had 2 plies"), "{shown}");
}

#[test]
fn an_export_that_stops_halfway_leaves_no_manifest_of_other_files() {
    let desk = Desk::new();
    desk.ok("export trained --out exported");
    fs::remove_file(desk.path("exported/model.safetensors")).unwrap();
    desk.write("exported/model.safetensors/in-the-way", "");
    assert!(
        !desk.run_with("export trained --rules three-tigers --out exported", "").status.success()
    );
    assert!(!desk.path("exported/manifest.json").exists());
}

#[test]
fn a_report_that_cannot_be_replaced_is_only_a_warning() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    fs::remove_file(desk.path("run/report.html")).unwrap();
    desk.write("run/report.html/in-the-way", "");
    let (_, notes) = desk.expect(0, "train smoke --out run --set train.iterations=5", "");
    assert!(notes.contains("warning") && notes.contains("report.html"), "{notes}");
    assert_eq!(desk.metrics("run").len(), 5);
}

#[test]
fn a_study_and_a_sweep_keep_out_of_each_others_folders() {
    let desk = Desk::new();
    desk.write("study.toml", "[study]\nplayers = ['random']\ngames = 2");
    let commands = ["balance study.toml", "sweep smoke --seeds 1"];
    for (index, first) in commands.into_iter().enumerate() {
        desk.ok(&format!("{first} --out {index}"));
        let results = desk.read(&format!("{index}/results.csv"));
        desk.fails(2, &format!("{} --out {index}", commands[1 - index]), "left as it is");
        assert_eq!(desk.read(&format!("{index}/results.csv")), results);
        desk.ok(&format!("{first} --out {index}"));
    }
}

#[test]
fn an_export_keeps_edited_files_unless_it_is_forced() {
    let desk = Desk::new();
    desk.copy_sample("v1/model.safetensors");
    let export = "export v1/model.safetensors --out out";
    desk.ok(export);
    desk.write("out/index.html", "my own page");
    desk.fails(2, &format!("{export} --web"), "index.html");
    desk.ok(&format!("{export} --web --force"));
    desk.ok(&format!("{export} --web"));
    for (file, flags) in [("style.css", "--web"), ("style.css", ""), ("manifest.json", "--web")] {
        let path = format!("out/{file}");
        let edited = desk.text(&path).replacen('{', r#"{"mine": 1,"#, 1);
        desk.write(&path, &edited);
        desk.fails(2, &format!("{export} {flags}"), file);
        assert_eq!(desk.text(&path), edited);
        desk.ok(&format!("{export} --web --force"));
    }
    desk.write("out/notes.txt", "mine");
    desk.ok(export);
    assert_eq!(
        desk.list("out"),
        ["laohu-export.lock", "manifest.json", "model.onnx", "model.safetensors", "notes.txt"]
    );
}

#[cfg(unix)]
#[test]
fn samples_go_through_a_link_keep_the_files_mode_and_can_be_piped() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    symlink("private.npz", desk.path("link")).unwrap();
    desk.ok("samples run --out link");
    fs::set_permissions(desk.path("private.npz"), fs::Permissions::from_mode(0o600)).unwrap();
    desk.ok("samples run --out link");
    assert!(desk.path("link").is_symlink());
    assert_eq!(desk.path("private.npz").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(desk.run_with("samples run --out -", "").stdout == desk.read("private.npz"));
    assert!(!desk.path("-").exists());
}

#[test]
fn a_model_that_cannot_be_replaced_is_only_a_warning() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    fs::remove_file(desk.path("run/latest.safetensors")).unwrap();
    desk.write("run/latest.safetensors/in-the-way", "");
    let (_, notes) = desk.expect(0, "train smoke --out run --set train.iterations=5", "");
    assert!(notes.contains("warning") && notes.contains("latest.safetensors"), "{notes}");
}

#[test]
fn games_are_read_with_any_line_ends_and_only_the_wanted_one_is_replayed() {
    let desk = Desk::new();
    desk.ok(&format!("{MATCH} --save games.jsonl"));
    let (games, listed) = (desk.text("games.jsonl"), desk.ok("replay games.jsonl"));
    for end in ["\r", "\r\n"] {
        desk.write("other.jsonl", games.replace('\n', end));
        assert_eq!(desk.ok("replay other.jsonl"), listed);
    }
    desk.write("other.jsonl", games.replacen("T@", "T@z", 1));
    desk.fails(2, "replay other.jsonl --game 1", "other.jsonl:1");
    assert_eq!(desk.ok("replay other.jsonl --game 4"), desk.ok("replay games.jsonl --game 4"));
}

#[test]
fn work_goes_on_past_files_that_cannot_be_replaced() {
    let desk = Desk::new();
    for (line, file) in [
        ("ladder random --games 1 --out ladder", "ladder/report.html"),
        ("solve --rules three-tigers,children=5,resign_below=5 --out proof", "proof/proof.txt"),
    ] {
        desk.ok(line);
        std::fs::remove_file(desk.path(file)).unwrap();
        desk.write(&format!("{file}/in-the-way"), "");
        let (result, notes) = desk.expect(0, line, "");
        assert!(!result.is_empty() && notes.contains("close it if it is open"), "{notes}");
    }

    // A study's inputs are already right when it resumes, and so are not replaced at all.
    desk.write("study.toml", "[study]\nplayers = ['trained:sims=0']\ngames = 1");
    desk.ok("balance study.toml --out study");
    let input =
        desk.list("study/units").into_iter().find(|name| name.starts_with("model-")).unwrap();
    desk.write(&format!("study/units/{input}.partial/in-the-way"), "");
    desk.ok("balance study.toml --out study");
}
