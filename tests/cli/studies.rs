use std::thread::sleep;
use std::time::Instant;

use serde_json::Value;

use crate::Desk;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("study.toml", include_str!("../data/small-study.toml"));
    desk
}

#[test]
fn a_killed_study_resumes_to_the_same_results_on_any_number_of_threads() {
    let (desk, began) = (desk(), Instant::now());
    let cells = desk.json("balance study.toml --out calm --threads 1")["cells"].take();
    let whole_study = began.elapsed();
    assert_eq!(cells.as_array().unwrap().len(), 18);
    let count = |key: &str| cells[8][key].as_u64().unwrap();
    assert_eq!(
        (
            count("games"),
            ["tigers", "children", "repetitions", "move_limits"].map(count).iter().sum()
        ),
        (12, 12)
    );

    for threads in [1, 3, 2, 1, 4] {
        let mut child = desk
            .command(&format!("balance study.toml --out rough --threads {threads}"))
            .spawn()
            .unwrap();
        sleep(whole_study / 8);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    desk.ok("balance study.toml --out rough --threads 3");
    for file in ["results.csv", "results.json", "report.html"] {
        assert!(
            desk.read(&format!("calm/{file}")) == desk.read(&format!("rough/{file}")),
            "{file}"
        );
    }
}

#[test]
fn adding_a_rule_set_plays_only_the_new_cells() {
    let desk = desk();
    desk.ok("balance study.toml --out study");
    desk.write("study.toml", desk.text("study.toml") + "\n[[rule_sets]]\nchildren = 9\n");
    assert!(
        desk.expect(0, "balance study.toml --out study", "")
            .1
            .contains("20 of 60 units of work remain")
    );
}

#[test]
fn units_run_one_by_one_elsewhere_assemble_to_the_local_results() {
    let desk = desk();
    desk.ok("balance study.toml --out local");
    let units = desk.json_lines("balance study.toml --out spread --list-units", "");
    desk.fails(2, "balance study.toml --out spread --assemble", "is not finished");
    let names = |list: &Value| {
        list.as_array()
            .unwrap()
            .iter()
            .map(|name| name.as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert!(units.iter().any(|unit| names(&unit["needs"]) == [units[0]["id"].as_str().unwrap()]));
    for unit in units {
        let worker = Desk::new();
        names(&unit["inputs"])
            .iter()
            .for_each(|name| worker.write(name, desk.read(&format!("spread/units/{name}"))));
        worker.expect(0, "unit - --dir .", &unit.to_string());
        names(&unit["outputs"])
            .iter()
            .for_each(|name| desk.write(&format!("spread/units/{name}"), worker.read(name)));
    }
    desk.ok("balance study.toml --out spread --assemble");
    assert_eq!(desk.text("local/results.csv"), desk.text("spread/results.csv"));
}

#[test]
fn the_solved_result_stands_beside_the_measured_one() {
    let desk = Desk::new();
    desk.write(
        "few.toml",
        "[rules]\nchildren = 5\nresign_below = 5\n[study]\nplayers = ['random']",
    );
    let start = desk.json("solve --rules few.toml --out tables")["start"].take();
    assert_eq!(
        desk.json("balance few.toml --out study --tables tables")["cells"][0]["solved"],
        start
    );
    assert!(desk.text("study/report.html").contains("With perfect play"));
    desk.fails(2, "balance balance --out other --tables tables", "serves none");
}

#[test]
fn a_recommended_game_is_fair_on_a_fresh_seed() {
    let desk = Desk::new();
    desk.write(
        "fair.toml",
        "[study]\nplayers = ['heuristic:depth=2']\ngames = 500\n\
         [fair]\nmost_changes = 2\nlevers = ['children=14..18', 'resign_below=7..12']",
    );
    let pick = desk.json("balance fair.toml --out fair")["recommended"][0].take();
    let [player, rules] = ["player", "rules"].map(|key| pick[key].as_str().unwrap());
    let result = desk
        .json(&format!("eval {player} --against {player} --rules '{rules}' --games 200 --seed 77"));
    let [won, lost] = ["wins", "losses"].map(|key| result["as_tigers"][key].as_f64().unwrap());
    assert!(won + lost >= 100.0 && (0.35..=0.65).contains(&(won / (won + lost))), "{result}");
}

#[test]
fn a_unit_that_another_build_listed_is_refused() {
    let desk = Desk::new();
    desk.write("study.toml", "[study]\nplayers = ['random']\ngames = 1");
    let line = desk.ok("balance study.toml --out study --list-units");
    let build = desk.ok("--version").trim().replace("laohu ", "");
    assert!(build.contains("(build ") && line.contains(&build), "{line}");
    desk.expect(0, "unit - --dir study/units", &line);
    let other = line.replace(&build, concat!(env!("CARGO_PKG_VERSION"), " (build 0)"));
    assert!(
        desk.expect(2, "unit - --dir study/units", &other).1.contains("install the same build")
    );
}
