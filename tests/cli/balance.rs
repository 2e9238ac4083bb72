//! The verdict on a user's own rules.

use crate::Desk;

/// Small enough to be solved at once, and short enough for every level to finish.
const FEW: &str = "--rules two-tigers,children=6,max_plies=24";

#[test]
fn a_verdict_leads_with_its_three_answers_and_resumes() {
    let desk = Desk::new();
    let line = format!("balance {FEW} --set rules.home_win=true --out verdict");
    let (out, notes) = desk.expect(0, &line, "");
    let top = Vec::from_iter(out.lines().take(4).map(str::trim));
    assert!(
        top[1].starts_with("With best play")
            && top[2].starts_with("At ")
            && top[3].contains("fair"),
        "{out}"
    );
    assert!(notes.contains("Solving") && notes.contains(" left"), "{notes}");
    let (units, verdict) = (desk.list("verdict/units"), desk.json(&line));
    assert_eq!(desk.list("verdict/units"), units);
    let solved =
        desk.json(&format!("solve {FEW} --set rules.home_win=true --out tables"))["start"].take();
    assert_eq!([&verdict["best_play"]["result"], &verdict["cells"][7]["solved"]], [&solved; 2]);
    assert_eq!(verdict["best_play"]["source"], "solved");
    assert!(desk.text("verdict/report.html").contains(top[2]));
    let nearest = &verdict["verdicts"][0]["fair"];
    assert!(nearest["confirmed"] == false && nearest["results"]["games"].as_u64() >= Some(512));
}

#[test]
fn two_rule_sets_stand_side_by_side() {
    let desk = Desk::new();
    let both = desk.json(&format!("balance {FEW} --compare resign_below=1 --out both"));
    assert_eq!(both["verdicts"][1]["rules"], "two-tigers,children=6,resign_below=1,max_plies=24");
    let comparison = both["comparison"].as_str().unwrap();
    assert!(
        comparison.starts_with("If the tigers must eat every child: ")
            && comparison.contains("helps the children"),
        "{comparison}"
    );
    let report = desk.text("both/report.html");
    assert!(report.contains(comparison) && report.contains("如果老虎要把小孩吃光才算赢"));
    desk.fails(2, "balance --compare first=children --out same", "both rule sets are two-tigers");
    desk.fails(2, "balance --compare childern=9 --out wrong", "did you mean");
    desk.fails(2, "balance --minutes 0.01 --out wrong", "must be a number from");
    assert!(!desk.path("same").exists() && !desk.path("wrong").exists());
}

#[test]
fn agents_try_every_placement() {
    let rules = "two-tigers,layout=...1./....1/....1/...1./.1.1.";
    let line = format!("balance --rules {rules} --agents-only --minutes 0.05 --seed 2 --out v");
    let best_play = Desk::new().json(&line)["best_play"].take();
    assert_eq!([&best_play["result"], &best_play["source"]], ["tigers", "agents"]);
}

#[test]
fn a_verdict_replaces_neither_a_study_nor_a_verdict_on_other_rules() {
    let desk = Desk::new();
    desk.write("study.toml", "[study]\nplayers = ['random']\ngames = 1");
    desk.ok("balance study.toml --out study");
    desk.ok("balance --minutes 0.05 --out verdict");
    let results = || ["study", "verdict"].map(|out| desk.read(&format!("{out}/results.json")));
    let before = results();
    for line in ["--out study", "study.toml --out verdict", "--set rules.children=13 --out verdict"]
    {
        desk.fails(2, &format!("balance {line}"), "is left as it is");
    }
    assert!(results() == before);
}

#[test]
fn where_nothing_exact_can_be_had_agents_are_trained_for_each_side_in_units() {
    let line = "balance --rules three-tigers,must_capture=true --out study";
    let desk = Desk::new();
    let units = desk.json_lines(&format!("{line} --list-units"), "");
    let configs = Vec::from_iter(units.iter().filter_map(|unit| unit["task"]["config"].as_str()));
    assert!(
        configs.len() == 3 && configs.iter().all(|config| config.contains("must_capture = true"))
    );
    assert!(
        configs[1].contains(r#"side = "tigers""#) && configs[2].contains(r#"side = "children""#)
    );
    desk.fails(2, &format!("{line} --assemble"), "is not finished");
}

#[test]
fn a_model_is_fine_tuned_for_the_rules_of_a_study_that_it_never_met() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    desk.write(
        "study.toml",
        "[study]\nplayers = ['run:sims=4']\n[[rule_sets]]\nmust_capture = [false, true]",
    );
    let units = desk.json_lines("balance study.toml --out study --list-units", "");
    assert_eq!(units.len(), 3);
    assert_eq!(
        [&units[1]["needs"][0], &units[2]["needs"][0]],
        [&serde_json::Value::Null, &units[0]["id"]]
    );
}

#[test]
fn fair_games_are_sought_for_three_tigers_too() {
    let few = "--set study.players=heuristic:depth=1 --set study.names=[] --set study.games=40 --set fair.most_changes=1";
    let found = Desk::new().json(&format!("balance fair --rules three-tigers {few} --out fair"));
    assert!(found["recommended"][0]["rules"].as_str().unwrap().starts_with("three-tigers"));
}
