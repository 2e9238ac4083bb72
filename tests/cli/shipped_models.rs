//! A change to the features, the search or the file format must not silently break a model.

use laohu::Agent;
use laohu::game::{Game, Rules};

use crate::Desk;

#[test]
fn each_shipped_model_beats_a_shallow_baseline() {
    let desk = Desk::new();
    for rules in ["two-tigers", "two-tigers-fixed", "two-tigers-home", "three-tigers"] {
        let (out, notes) = desk.expect(
            0,
            &format!(
                "eval trained:sims=64 --against heuristic:depth=2 --games 16 --rules {rules} --json"
            ),
            "",
        );
        let result: serde_json::Value = serde_json::from_str(&out).unwrap();
        assert!(
            result["as_children"]["wins"].as_u64().unwrap() >= 14
                && result["as_children"]["losses"] == 0,
            "{rules}: {result}"
        );
        assert_eq!(notes, "");
    }
}

#[test]
fn the_two_tiger_model_seldom_throws_the_result_away_on_either_inference_path() {
    let desk = Desk::new();
    for inference in ["", "float32"] {
        let output = desk
            .command("eval trained:sims=32 --solved --json")
            .env("LAOHU_INFERENCE", inference)
            .output()
            .unwrap();
        let found =
            serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["mistakes"].take();
        let [tigers, children] =
            ["as_tigers", "as_children"].map(|side| found[side]["mistakes"].as_u64().unwrap());
        assert!(tigers <= 45 && children <= 10, "{found}");
    }
}

#[test]
fn the_two_tiger_model_copes_with_fewer_children() {
    let result = Desk::new().json(
        "eval trained:sims=64 --against heuristic:depth=4 --games 16 --set rules.children=13",
    );
    assert!(result["as_children"]["wins"].as_u64().unwrap() >= 15, "{result}");
}

const SIXTEEN: &str = "--set rules.children=16";

#[test]
fn more_children_are_no_worse() {
    let value = |children: usize| {
        let homes =
            [3, 1, 0, 2, 4].map(|rank| (children + 4 - rank) / 5).map(|count| count.to_string());
        let line = format!("analyse trained:level=8 --positions - --set rules.children={children}");
        let start = format!("...../.T.T./...../...../{} c", homes.concat());
        Desk::new().json_lines(&line, &start)[0]["value"].as_f64().unwrap()
    };
    let usual = value(15);
    for children in 16..=25 {
        assert!(value(children) > usual - 0.1, "{children}: {} against {usual}", value(children));
    }
}

#[test]
fn with_sixteen_children_the_tigers_take_a_free_one_and_none_is_given_away() {
    let positions = "...../...T./...../.1T../32433 t\nT..../...../.T1../...../33333 t\n...../.T.T./...../.1.../23433 c";
    let found = Desk::new()
        .json_lines(&format!("analyse trained:level=8 --positions - {SIXTEEN}"), positions);
    assert_eq!([&found[0]["move"], &found[1]["move"]], ["c2a2", "b3d3"]);
    assert_ne!(found[2]["move"], "b2b3");
}

#[test]
fn with_sixteen_children_the_tigers_beat_random_play() {
    let result = Desk::new().json(&format!("eval trained --against random --games 60 {SIXTEEN}"));
    // They know that they should lose, and so take a repetition where one is offered.
    let [wins, repetitions] =
        ["wins", "repetitions"].map(|key| result["as_tigers"][key].as_u64().unwrap());
    assert!(wins >= 48 && wins + repetitions == 60, "{result}");
}

#[test]
fn they_are_stronger_than_a_shallow_baseline_under_house_rules_and_need_no_note() {
    for rules in [
        "two-tigers,must_capture=true,children=12",
        "two-tigers,retreat=never,resign_below=12",
        "two-tigers,children=10,resign_below=3,jump_stacks=false",
        "three-tigers,must_capture=true,home_win=true",
        "three-tigers,jump_stacks=false,children=20",
    ] {
        let line = format!(
            "eval trained:sims=32 --against heuristic:depth=4 --openings balanced --games 40 --rules {rules} --json"
        );
        let (out, notes) = Desk::new().expect(0, &line, "");
        assert!(
            out.contains(r#""verdict":"stronger""#) && notes.is_empty(),
            "{rules}: {out}{notes}"
        );
    }
}

#[test]
fn three_tigers_hold_the_proved_draws_from_the_real_start() {
    for rules in ["three-tigers", "three-tigers,children=20,retreat=never,home_win=true"] {
        let result =
            Desk::new().json(&format!("eval trained --against trained --games 10 --rules {rules}"));
        // The two halves of the match are both games of the model against itself.
        let lost = [&result["as_tigers"]["losses"], &result["as_children"]["wins"]];
        assert!(lost.iter().all(|games| games.as_u64().unwrap() <= 1), "{rules}: {result}");
    }
}

#[test]
fn finetuning_does_not_lose_the_long_wins_as_a_high_learning_rate_does() {
    let desk = Desk::new();
    desk.copy_sample("wins-two-tigers.txt");
    let verdict = |run: &str, settings: &str| {
        let brief = "--set train.iterations=3 --set evaluation.games=0 --set evaluation.final_games=0";
        desk.ok(&format!("train finetune --out {run} {brief} {settings}"));
        let games = "--against trained:sims=32 --starts wins-two-tigers.txt --games 100";
        desk.json(&format!("eval {run}:sims=32 {games}"))["verdict"].take()
    };
    assert_ne!(verdict("gentle", ""), "weaker");
    assert_eq!(verdict("rough", "--set learner.learning_rate=0.01"), "weaker");
}

#[test]
fn low_levels_make_mistakes_and_do_not_shuffle() {
    for level in 1..=4 {
        let player = format!("trained:level={level}");
        let line = format!(
            "eval {player} --against {player} --games 40 --rules two-tigers,must_capture=true"
        );
        let result = Desk::new().json(&line)["as_tigers"].take();
        assert!(result["repetitions"].as_u64().unwrap() <= 2, "{level}: {result}");
        assert!(result["move_limits"].as_u64().unwrap() <= 12, "{level}: {result}");
    }
}

#[test]
fn a_seed_varies_the_game_at_every_level() {
    for level in 1..=8 {
        let opening = |seed| {
            let mut game = Game::new(Rules::default());
            let agent = Agent::new(&format!("trained:level={level}"), game.rules()).unwrap();
            for _ in 0..12 {
                game.play(agent.choose(&game, seed).unwrap().chosen).unwrap();
            }
            game.moves().to_vec()
        };
        assert!(opening(1) == opening(1) && opening(1) != opening(2), "{level}");
    }
}

#[test]
fn the_chances_name_the_solved_result_and_are_right_where_they_are_sure() {
    for file in [
        include_str!("../../src/arena/hard-two-tigers.tsv"),
        include_str!("../../src/arena/solved-two-tigers.tsv"),
    ] {
        let found = Desk::new().json_lines("analyse trained --positions -", file);
        let solved = file.lines().skip(1).map(|row| row.split('\t').nth(1).unwrap());
        // For each position, the likeliest result's chance, and whether it is the solved one.
        let claims = Vec::from_iter(found.iter().zip(solved).map(|(found, solved)| {
            let chances = ["tigers", "draw", "children"]
                .map(|result| found["chances"][result].as_f64().unwrap());
            assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-5);
            let highest = chances.into_iter().fold(0.0, f64::max);
            (highest, found["chances"][solved] == highest)
        }));
        for (least, share) in [(0.0, 0.85), (0.9, 0.9)] {
            let made = Vec::from_iter(claims.iter().filter(|(chance, _)| *chance >= least));
            let right = made.iter().filter(|(_, is_right)| *is_right).count();
            assert!(
                made.len() > 400 && right as f64 >= share * made.len() as f64,
                "{right} of {}",
                made.len()
            );
        }
    }
}
