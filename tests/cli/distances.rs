//! Distances, and all that is built on them, in a game of five children that solves at once.

use serde_json::{Value, json};

use crate::Desk;

const RULES: &str = "two-tigers,children=5,resign_below=4";
const POSITION: &str = "1...1/...../...../..1../T.1.T c";

fn solved() -> (Desk, Value) {
    let desk = Desk::new();
    let found = desk.json(&format!("solve --rules {RULES} --out tables --distances"));
    (desk, found["distances"][1]["longest_tigers_win"].clone())
}

fn probe(desk: &Desk, position: &Value) -> Value {
    desk.json_lines("probe --tables tables --positions -", position.as_str().unwrap()).remove(0)
}

#[test]
fn distances_are_added_to_a_solved_folder_and_mended_there() {
    let desk = Desk::new();
    desk.ok(&format!("solve --rules {RULES} --out tables"));
    assert!(probe(&desk, &json!(POSITION)).get("plies").is_none());
    desk.fails(2, "eval perfect:tables=tables", "solve --distances");
    desk.fails(2, "eval perfect", "perfect:tables=DIR");
    desk.fails(2, "solve --rules three-tigers --distances --out three", "three tigers");

    let (_, notes) = desk.expect(0, "solve --out tables --distances --up-to 4", "");
    assert!(notes.contains("of memory") && notes.contains("of disk"), "{notes}");
    desk.fails(2, "eval perfect:tables=tables", "no distances for 5 children");
    desk.ok("solve --out tables --distances");
    let whole = desk.read("tables/children-05.distances");
    desk.write("tables/children-05.distances", &whole[..whole.len() - 1]);
    desk.fails(2, "eval perfect:tables=tables", "children-05.distances is cut off");
    desk.ok("solve --out tables");
    assert!(desk.read("tables/children-05.distances") == whole);
}

#[test]
fn perfect_play_takes_the_plies_that_probe_gives_and_wastes_none() {
    let (desk, longest) = solved();
    let probed = probe(&desk, &longest["position"]);
    assert_eq!([&probed["plies"], &probed["value"]], [&longest["plies"], &json!("tigers")]);
    assert!(longest["plies"].as_u64() > Some(5) && !probed["best"].as_array().unwrap().is_empty());

    desk.write("starts.txt", longest["position"].as_str().unwrap());
    let against = "--against perfect:tables=tables --starts starts.txt --games 8 --tables tables";
    let perfect = desk.json(&format!("eval perfect:tables=tables {against}"));
    assert_eq!(perfect["as_tigers"]["mean_plies"].as_f64(), longest["plies"].as_f64());
    let needed = 8 * longest["plies"].as_u64().unwrap();
    for waste in [
        &perfect["wasted_plies"]["as_tigers"]["wins"],
        &perfect["wasted_plies"]["as_children"]["losses"],
    ] {
        assert_eq!(*waste, json!({"games": 8, "needed": needed, "wasted": 0}));
    }

    // A held player brings every win home, and is free to lose sooner than it must.
    let held = desk.json(&format!("eval random:tables=tables {against}"));
    assert_eq!(held["as_tigers"]["mean_plies"], perfect["as_tigers"]["mean_plies"]);
    let wasted = held["wasted_plies"]["as_children"]["losses"]["wasted"].as_f64().unwrap();
    assert!(
        wasted > 0.0
            && 8.0 * held["as_children"]["mean_plies"].as_f64().unwrap() == needed as f64 - wasted
    );
}

#[test]
fn perfect_plays_in_ladders_studies_and_over_ugi() {
    let (desk, longest) = solved();
    assert_eq!(
        desk.json("ladder perfect:tables=tables random --games 2 --out ladder")["ratings"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    desk.write("study.toml", "[study]\nplayers = ['perfect:tables=tables']\ngames = 2");
    let study =
        desk.json(&format!("balance study.toml --rules {RULES} --tables tables --out study"));
    assert_eq!(study["distances"][0]["lengths"][1]["longest_tigers_win"], longest);
    assert!(desk.text("study/report.html").contains("The longest win in the game"));

    let commands =
        format!("ugi\nposition fen {}\ngo nodes 1\n", longest["position"].as_str().unwrap());
    let (answers, _) = desk.expect(0, "ugi perfect:tables=tables", &commands);
    let chosen = json!(answers.split("bestmove ").nth(1).unwrap().trim());
    assert!(probe(&desk, &longest["position"])["best"].as_array().unwrap().contains(&chosen));
}

#[test]
fn a_puzzle_has_one_move_that_keeps_the_result() {
    let (desk, _) = solved();
    assert_eq!(
        desk.json("puzzles --tables tables --count 12 --out puzzles.jsonl"),
        json!({"puzzles": 12})
    );
    let text = desk.text("puzzles.jsonl");
    let puzzles: Vec<Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for puzzle in &puzzles {
        assert_eq!(probe(&desk, &puzzle["position"])["moves"], json!([puzzle["solution"]]));
    }
    let difficulties: Vec<_> =
        puzzles.iter().map(|puzzle| puzzle["difficulty"].as_u64().unwrap()).collect();
    assert!(
        difficulties.is_sorted() && difficulties[0] == 1 && (2..=5).contains(&difficulties[11])
    );
    assert!(text.contains(" t\"") && text.contains(" c\""));
    assert_eq!(desk.ok("puzzles --tables tables --count 12 --out - --threads 1"), text);

    desk.write("notes.txt", "mine");
    desk.fails(2, "puzzles --tables tables --out notes.txt", "is left as it is");
}

#[test]
fn a_review_with_tables_marks_exactly_the_moves_that_changed_the_result() {
    let (desk, _) = solved();
    desk.ok(&format!("eval random --against random --rules {RULES} --games 3 --save games.jsonl"));
    let mut marks = 0;
    for game in desk.json_lines("review games.jsonl --tables tables --by trained:sims=8", "") {
        for judged in game["moves"].as_array().unwrap() {
            let has_changed = judged["solved"][0] != judged["solved"][1];
            let lets_a_win_go =
                judged["solved"][0] == judged["side"] && judged["reason"]["kind"] == "repetition";
            assert!(
                judged["turning_point"] == has_changed
                    || judged["turning_point"] == lets_a_win_go && !has_changed,
                "{judged}"
            );
            marks += usize::from(has_changed);
        }
        // A draw is decided by the last win that was let go, and a win by the loser's last slip.
        let is_won = ["tigers", "children"].iter().any(|side| game["outcome"] == *side);
        let decides = |judged: &&Value| {
            judged["turning_point"] == true && (is_won || judged["solved"][0] == judged["side"])
        };
        let last = game["moves"].as_array().unwrap().iter().rfind(decides);
        assert_eq!(game["decisive"], last.map(|judged| judged["ply"].clone()).unwrap_or_default());
    }
    assert!(marks > 3);
}

#[test]
fn a_win_that_is_let_go_by_repetition_is_a_turning_point() {
    let (desk, _) = solved();
    let rules = desk.json(&format!("config smoke --rules {RULES}"))["rules"].take();
    let start = "...../..1../.1T1./...../T...1 t";
    let moves = ["a1a2", "e1e2", "a2a1", "e2e1"].repeat(2);
    let game = json!({
        "version": 1, "tigers": "a", "children": "b", "rules": rules, "start": start, "moves": moves,
        "outcome": "repetition", "opening_plies": 0, "forfeit": null,
    });
    desk.write("games.jsonl", game.to_string());
    let review = desk.json("review games.jsonl --tables tables --by trained:sims=8");
    let decisive = &review["moves"][6];
    assert_eq!(
        [&review["decisive"], &decisive["reason"]["kind"]],
        [&json!(7), &json!("repetition")]
    );
    assert_eq!(decisive["solved"], json!(["tigers", "tigers"]));
}

#[test]
fn a_win_that_the_move_limit_cuts_off_is_a_draw() {
    let (desk, longest) = solved();
    let (position, plies) =
        (longest["position"].as_str().unwrap(), longest["plies"].as_u64().unwrap());
    for (limit, result) in [(plies, "tigers"), (plies - 1, "draw")] {
        let short = format!("--tables tables --positions - --rules {RULES},max_plies={limit}");
        assert_eq!(desk.json_lines(&format!("probe {short}"), position)[0]["value"], result);
        assert_eq!(
            desk.json_lines(&format!("analyse random {short}"), position)[0]["solved"],
            result
        );
    }
    let puzzles =
        desk.ok(&format!("puzzles --tables tables --count 12 --out - --rules {RULES},max_plies=3"));
    let plies = puzzles
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).unwrap()["plies"].as_u64());
    assert!(plies.max().is_some_and(|longest| longest <= 3), "{puzzles}");
}
