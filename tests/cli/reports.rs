//! What is made to be read and sent: the reports and results of ladders, sweeps, studies and runs.

use crate::Desk;

#[test]
fn nothing_that_is_made_to_be_sent_holds_a_local_path() {
    let desk = Desk::new();
    let private = desk.path("private, b=2");
    let private = private.to_str().unwrap();
    desk.ok(&format!("train smoke --out '{private}/run'"));
    desk.write(
        "private, b=2/study.toml",
        format!("[study]\nplayers = ['{private}/run:sims=2', 'random']\ngames = 2"),
    );
    desk.write("private, b=2/sweep.toml", desk.ok("config smoke"));
    let (parent, rival) = (format!("'train.start_from={private}/run'"), "evaluation.opponent");
    for (line, out) in [
        (format!("ladder '{private}/run:sims=2' random --games 1"), "ladder"),
        (format!("balance '{private}/study.toml'"), "study"),
        (format!("sweep '{private}/sweep.toml' --seeds 1 --set {parent}"), "sweep"),
        (format!("train smoke --set {parent} --set '{rival}={private}/run:sims=2'"), "child"),
    ] {
        let mut sent = vec![desk.ok(&format!("{line} --out {out} --json"))];
        let is_sent = |name: &String| name.starts_with("report") || name.starts_with("results");
        let files = desk.list(out).into_iter().filter(is_sent);
        sent.extend(files.map(|name| desk.text(&format!("{out}/{name}"))));
        assert!(sent.len() > 1 && sent.iter().all(|text| !text.contains("private")), "{line}");
        assert!(sent.iter().all(|text| !text.contains("b=2")), "{line}");
    }
}

#[test]
fn a_ladder_takes_balanced_openings_and_gives_a_table_a_headline_and_a_curve() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    let line = "ladder run:sims=2 random --checkpoints 3 --games 4";
    let balanced = desk.json(&format!("{line} --openings balanced --out ladder"));
    assert_ne!(balanced["cross_table"], desk.json(line)["cross_table"]);
    let table = desk.text("ladder/results.csv");
    assert!(table.starts_with("player,positions,elo_as_tigers,") && table.lines().count() == 5);
    let report = desk.text("ladder/report.html");
    assert!(report.contains("is rated highest") && report.contains("Rating against training: run"));
}

#[test]
fn each_figure_of_a_sweep_names_its_match_and_its_opponent() {
    let desk = Desk::new();
    desk.ok("sweep smoke --seeds 1 --set evaluation.opponent=heuristic:depth=2 --out sweep");
    let report = desk.text("sweep/report.html");
    assert!(report.contains("Routine matches against heuristic:depth=2"));
    assert!(report.contains("closing match, real start") && !report.contains("the baseline"));
}

#[test]
fn a_run_ends_with_one_verdict_and_its_report_says_whether_it_has_levelled_off() {
    let desk = Desk::new();
    let shown = desk.ok("train smoke --out run");
    assert_eq!(shown.matches("Elo difference").count(), 1, "{shown}");
    let report = desk.text("run/report.html");
    assert!(report.contains("levelled off") && report.contains("the one from halfway"));
}

#[test]
fn rules_and_lists_are_read_as_they_are_meant() {
    let desk = Desk::new();
    for placement in ["b4+d4", "[b4,d4]", "[b4, d4]", "b4,d4", "b4 d4", "［b4，d4］"] {
        let line = format!("config smoke --rules 'two-tigers，placement={placement},children=14'");
        let rules = desk.json(&line)["rules"].take();
        assert!(rules["placement"][1] == "d4" && rules["children"] == 14, "{placement}: {rules}");
        let line =
            format!("balance --compare 'children=14，placement={placement}' --list-units --out v");
        assert!(desk.ok(&line).contains("d4"), "{placement}");
    }
    let varied =
        desk.json("config smoke --set train.vary=children,retreat")["train"]["vary"].take();
    assert_eq!(varied, serde_json::json!(["children", "retreat"]));
}
