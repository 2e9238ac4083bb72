//! A change to the features, the search or the file format must not silently break a model.

use laohu::Agent;
use laohu::game::{Game, Move, Outcome, Rules, Side};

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
        let brief =
            "--set train.iterations=3 --set evaluation.games=0 --set evaluation.final_games=0";
        desk.ok(&format!("train finetune --out {run} {brief} {settings}"));
        let games = "--against trained:sims=32 --starts wins-two-tigers.txt --games 100";
        desk.json(&format!("eval {run}:sims=32 {games}"))["verdict"].take()
    };
    assert_ne!(verdict("gentle", ""), "weaker");
    assert_eq!(verdict("rough", "--set learner.learning_rate=0.01"), "weaker");
}

#[test]
fn three_tigers_do_not_settle_for_a_repetition_against_random_play() {
    for player in ["trained", "trained:level=4"] {
        let line =
            format!("eval {player} --against random --rules three-tigers --games 30 --seed 3");
        assert_eq!(Desk::new().json(&line)["as_tigers"]["repetitions"], 0, "{player}");
    }
}

/// The games of one level as tigers against another as children.
fn games_between(levels: [u32; 2], rules: &str, games: u64) -> Vec<Game> {
    let rules: Rules = rules.parse().unwrap();
    let [tigers, children] =
        levels.map(|level| Agent::new(&format!("trained:level={level}"), &rules).unwrap());
    let play = |seed| {
        let mut game = Game::new(rules);
        while let Some(choice) = match game.position().to_move() {
            Side::Tigers => tigers.choose(&game, seed),
            Side::Children => children.choose(&game, seed),
        } {
            game.play(choice.chosen).unwrap();
        }
        game
    };
    (0..games).map(play).collect()
}

#[test]
fn low_levels_do_not_shuffle_and_end_their_games() {
    for rules in ["two-tigers", "two-tigers,children=14", "two-tigers,must_capture=true"] {
        for levels in [[2, 3], [3, 2], [3, 4], [4, 3], [4, 5], [5, 4]] {
            let games = games_between(levels, rules, 42);
            let is_undone = Vec::from_iter(games.iter().flat_map(|game| {
                // Two placements come first, and then the children move.
                let own = Vec::from_iter(game.moves()[2..].iter().step_by(2).map(Move::to_string));
                Vec::from_iter(
                    own.windows(2).map(|pair| pair[0] == [&pair[1][2..], &pair[1][..2]].concat()),
                )
            }));
            let undone = is_undone.iter().filter(|&&is_undone| is_undone).count();
            assert!(100 * undone < 8 * is_undone.len(), "{rules} {levels:?}: {undone} undone");
            let long = games.iter().filter(|game| game.moves().len() > 300).count();
            assert!(long <= games.len() / 7, "{rules} {levels:?}: {long} long games");
        }
    }
}

#[test]
fn each_level_wins_more_than_the_one_below_and_none_by_a_leap() {
    let tigers_wins = |levels| {
        let games = games_between(levels, "two-tigers", 100);
        games.iter().filter(|game| game.outcome() == Some(Outcome::Win(Side::Tigers))).count()
    };
    let as_tigers = [1, 2, 3, 4, 5].map(|level| tigers_wins([level, 3]));
    let as_children = [5, 4, 3, 2].map(|level| tigers_wins([5, level]));
    assert!(as_tigers.is_sorted_by(|a, b| a < b && b - a < 40), "{as_tigers:?}");
    assert!(as_children.is_sorted_by(|a, b| a < b && b - a < 70), "{as_children:?}");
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
fn a_sure_draw_is_as_trustworthy_as_a_sure_win_and_half_of_the_results_are_sure() {
    for file in [
        include_str!("../../src/arena/hard-two-tigers.tsv"),
        include_str!("../../src/arena/solved-two-tigers.tsv"),
    ] {
        let found = Desk::new().json_lines("analyse trained --positions -", file);
        let solved = file.lines().skip(1).map(|row| row.split('\t').nth(1).unwrap());
        // For each position, the likeliest result, its chance, and whether it is the solved one.
        let claims = Vec::from_iter(found.iter().zip(solved).map(|(found, solved)| {
            let chances = ["tigers", "draw", "children"]
                .map(|result| (result, found["chances"][result].as_f64().unwrap()));
            assert!((chances.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-5);
            let (result, chance) = chances.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            (result, chance, result == solved)
        }));
        assert!(claims.iter().filter(|(.., is_right)| *is_right).count() >= 1900);
        let sure = Vec::from_iter(claims.iter().filter(|(_, chance, _)| *chance >= 0.95));
        assert!(2 * sure.len() >= claims.len(), "{} are sure", sure.len());
        for of_draws in [true, false] {
            let made =
                Vec::from_iter(sure.iter().filter(|(result, ..)| (*result == "draw") == of_draws));
            let right = made.iter().filter(|(.., is_right)| *is_right).count();
            assert!(
                made.len() > 200 && 100 * right >= 95 * made.len(),
                "{right} of {}",
                made.len()
            );
        }
    }
}

#[test]
fn a_distant_win_is_not_taken_for_a_sure_draw() {
    let wins = "...../.1.../.T.../..T../32222 c\n1..../.T1../...../..T11/313.1 c\n....1/...../....T/11T11/1213. c";
    for found in Desk::new().json_lines("analyse trained --positions -", wins) {
        assert!(found["chances"]["draw"].as_f64().unwrap() < 0.75, "{found}");
    }
}
