use super::reasons::{Comparison, reach};
use super::*;
use crate::engine::game::tests::game_at;
use crate::engine::game::{Outcome, Position};

fn reason(position: &str, played: &str, better: &str) -> Option<String> {
    let game = game_at(position);
    let [played, better] =
        [played, better].map(|text| game.position().parse_move(text, game.rules()).unwrap());
    let explained = Comparison { game: &game, played, better, expected: &[] }.explain(true);
    explained.map(|found| found.reason.to_string())
}

#[test]
fn each_reason_is_one_that_the_rules_support() {
    for (position, played, better, expected) in [
        ("TT11./11.../1..../.1.../..... c", "b2c2", "b2b3", Some("a trap in 1 was missed")),
        ("...../.T..T/...../.1.../22222 c", "b2b3", "a1a2", Some("the child on b3 can be eaten")),
        (
            "...../.T..T/.1.../...../22222 t",
            "e4e5",
            "b4b2",
            Some("the child on b3 could have been eaten"),
        ),
        ("T.T11/111../111../...../..... t", "c5b5", "a5b5", None),
        ("...../.T.T./...../...../33333 c", "a1a2", "c1c2", None),
    ] {
        assert_eq!(reason(position, played, better).as_deref(), expected, "{position}");
    }
}

fn played(mut game: Game, moves: &str) -> Game {
    moves.split_whitespace().for_each(|text| game.try_play(text).unwrap());
    game
}

fn judged<T>(game: &Game, ask: impl FnOnce(&mut Judge<'_>) -> Result<T>) -> T {
    let agent = Agent::new("trained:sims=400", game.rules()).unwrap();
    ask(&mut Judge::new(&agent, None, 1, &Stop::default()).unwrap()).unwrap()
}

fn reviewed(game: &Game) -> Vec<JudgedMove> {
    judged(game, |judge| judge.review(game, 0))
}

/// Plays a judged move's line, and checks all that its reason names.
fn assert_shown(before: &Game, judged: &JudgedMove) {
    let mut game = before.clone();
    judged.line.iter().for_each(|&legal| game.play(legal).unwrap());
    let (first, last) = (judged.line[0], judged.line[judged.line.len() - 1]);
    let movers = &game.positions()[before.moves().len()..game.moves().len()];
    let count = |side| movers.iter().filter(|position| position.to_move() == side).count() as u32;
    let captures = Vec::from_iter(judged.line.iter().filter_map(|legal| legal.eaten()));
    let is_trapped = game.outcome() == Some(Outcome::Win(Side::Children));
    let is_true = match judged.reason {
        None | Some(Reason::MoveLimit) => first == judged.played,
        Some(Reason::Repetition) => game.outcome() == Some(Outcome::Repetition),
        Some(Reason::MissedTrap { moves } | Reason::AllowsTrap { moves }) => {
            is_trapped && count(Side::Children) == moves
        }
        Some(Reason::ChildCanBeEaten { point } | Reason::MissedCapture { point }) => {
            captures == [point] && count(Side::Tigers) == 1
        }
        Some(Reason::ChildIsLost { moves, point } | Reason::MissedAttack { moves, point }) => {
            captures == [point] && last.eaten().is_some() && count(Side::Tigers) == moves
        }
        Some(Reason::TigerGetsOut { point }) => {
            last.to() == point && game.position().tigers().contains(point)
        }
        Some(Reason::TigersLoseRoom { point }) => {
            game.position().children().contains(point)
                && reach(&game.position()).count() < reach(&before.position()).count()
        }
    };
    let is_reply = first == judged.played && judged.line[1..] == judged.reply;
    assert!(is_true && (is_reply || first == judged.best), "{}: {judged:?}", before.position());
}

#[test]
fn what_a_review_names_is_true_of_the_line_that_it_shows_and_it_blames_no_harmless_move() {
    let mut kinds = std::collections::HashSet::new();
    for (rules, seed) in ["two-tigers", "three-tigers", "two-tigers,must_capture=true,children=12"]
        .into_iter()
        .flat_map(|rules| (0..8).map(move |seed| (rules, seed)))
    {
        let mut game = Game::new(rules.parse().unwrap());
        let [player, judge] = ["level=2", "sims=8"]
            .map(|how| Agent::new(&format!("trained:{how}"), game.rules()).unwrap());
        while let Some(choice) = player.choose(&game, seed) {
            game.play(choice.chosen).unwrap();
        }
        let review =
            Judge::new(&judge, None, 1, &Stop::default()).unwrap().review(&game, 0).unwrap();
        for each in &review {
            assert_shown(&game.up_to(each.ply - 1), each);
            let cost = each.chances_before.score(each.side) - each.chances.score(each.side);
            assert!(!each.turning_point || cost >= 0.1, "{each:?}");
            kinds.extend(each.reason.as_ref().map(std::mem::discriminant));
        }
    }
    assert!(kinds.len() >= 5, "{kinds:?}");
}

#[test]
fn each_wrong_try_at_a_puzzle_is_shown_through_to_what_its_reason_names() {
    let (agent, stop) =
        (Agent::new("trained:sims=4", &Default::default()).unwrap(), Stop::default());
    let mut explained = 0;
    for line in include_str!("../../export/page/puzzles.jsonl").lines() {
        let puzzle: serde_json::Value = serde_json::from_str(line).unwrap();
        let game = game_at(puzzle["position"].as_str().unwrap());
        let solution = played(game.clone(), puzzle["solution"].as_str().unwrap()).moves()[0];
        let mut judge = Judge::new(&agent, None, 1, &stop).unwrap();
        for tried in game.legal_moves() {
            let judged = judge.compare(&game, tried, solution).unwrap();
            assert_shown(&game, &judged);
            explained += usize::from(judged.reason.is_some());
        }
    }
    assert!(explained > 500, "{explained}");
}

#[test]
fn of_two_children_who_hang_the_one_that_is_named_is_eaten() {
    let game = game_at(".111./1..../....T/.T111/11121 c");
    assert_shown(&game, &reviewed(&played(game.clone(), "d2d3"))[0]);
}

fn decisive(game: &Game) -> Vec<usize> {
    reviewed(game).iter().filter(|each| each.decisive).map(|each| each.ply).collect()
}

#[test]
fn the_move_that_lost_the_game_is_named_with_its_reason_and_its_reply() {
    for (rules, moves) in [
        ("two-tigers,resign_below=15", "T@b4 T@e5 c1c2 e5d5 a1a2 d5e5 b1b2 e5d5 b2b3 b4b2"),
        ("three-tigers,resign_below=25", "T@b4 T@e5 T@e4 b1b2 e5d5 b2b3 b4b2"),
    ] {
        let game = played(Game::new(rules.parse().unwrap()), moves);
        let (moves, blunder) = (reviewed(&game), game.moves().len() - 1);
        assert_eq!(decisive(&game), [blunder], "{rules}");
        assert_eq!(moves[blunder - 1].reason.unwrap().to_string(), "the child on b3 can be eaten");
        assert_eq!(moves[blunder - 1].reply, game.moves()[blunder..]);
        assert!(moves.iter().all(|each| !(each.turning_point && each.inaccuracy)));
        // Nothing has decided a game that goes on.
        assert!(decisive(&game.up_to(blunder)).is_empty());
        let last = judged(&game, |judge| judge.review(&game, blunder - 1));
        assert!(last.len() == 2 && last[0].turning_point);
    }
}

#[test]
fn a_win_that_a_repetition_lets_go_is_the_childrens_mistake_and_a_plain_draw_is_nobodys() {
    let shuffle = "a2b2 b4b5 b2a2 b5b4 a2b2 b4b5 b2a2 b5b4";
    let won = played(game_at("...../.T.T./...../1..../23333 c"), shuffle);
    assert_eq!(decisive(&won), [7]);
    assert_eq!(reviewed(&won)[6].reason, Some(Reason::Repetition));
    assert!(decisive(&played(game_at("...../.T.T./...../1..../12222 c"), shuffle)).is_empty());
}

#[test]
fn a_judge_without_values_is_refused() {
    let refusal = Judge::new(&Agent::heuristic(2), None, 1, &Stop::default()).err().unwrap();
    assert!(refusal.to_string().contains("gives no values"));
}

#[test]
fn a_long_win_is_one_in_a_hint_as_in_a_review_and_throwing_it_away_is_a_turning_point() {
    let game = game_at(".111./.11../11T.T/1..11/..11. c");
    let review = reviewed(&played(game.clone(), "d2c2"));
    assert!(review[0].turning_point, "{review:?}");
    assert_eq!(review[0].outlook_before, Outlook::Win(Side::Children));
    assert_eq!(judged(&game, |judge| judge.advise(&game))["outlook"], "children");
}

#[test]
fn the_best_moves_of_each_of_the_pages_puzzles_are_its_solution_alone() {
    for line in include_str!("../../export/page/puzzles.jsonl").lines() {
        let puzzle: serde_json::Value = serde_json::from_str(line).unwrap();
        let game = game_at(puzzle["position"].as_str().unwrap());
        let advice = judged(&game, |judge| judge.advise(&game));
        assert_eq!(advice["best_moves"], serde_json::json!([puzzle["solution"]]), "{line}");
        let top_level = Agent::new("trained:level=8", game.rules()).unwrap();
        assert_eq!(
            top_level.choose(&game, 1).unwrap().chosen.to_string(),
            puzzle["solution"],
            "{line}"
        );
    }
}

#[test]
fn a_hint_gives_no_child_away_where_a_safe_move_wins_too() {
    let rules = "two-tigers,children=18".parse().unwrap();
    for position in [
        "....1/11..1/11T1./111.T/.1331 c",
        "...../1T11./1.111/11T11/.241. c",
        // In these the search's own move is a sacrifice.
        "1..../...../1T..T/.111./12343 c",
        "...../...../1T..T/.1.11/23432 c",
        "1..../...../T...T/11.11/13432 c",
    ] {
        let game = Game::starting_at(rules, Position::parse(position, &rules).unwrap());
        let advice = judged(&game, |judge| judge.advise(&game));
        assert!(advice["outlook"] == "children" && advice["line"][0] == advice["move"], "{advice}");
        for best in advice["best_moves"].as_array().unwrap() {
            let replies = played(game.clone(), best.as_str().unwrap()).legal_moves();
            assert!(replies.iter().all(|reply| reply.eaten().is_none()), "{position}: {best}");
        }
    }
}

#[test]
fn the_only_move_that_holds_a_draw_is_the_only_best_move() {
    let game = game_at("T..../1..../1.1.T/..111/2121. t");
    assert_eq!(
        judged(&game, |judge| judge.advise(&game))["best_moves"],
        serde_json::json!(["e3e1"])
    );
}

#[test]
fn a_win_that_the_move_limit_cuts_off_is_a_draw_in_a_hint_and_in_a_review() {
    // The win takes over 80 plies.
    for (max_plies, outlook) in
        [(6, Outlook::Draw), (40, Outlook::Draw), (200, Outlook::Win(Side::Children))]
    {
        let game = Game::new(format!("two-tigers-fixed,max_plies={max_plies}").parse().unwrap());
        assert_eq!(judged(&game, |judge| judge.outlook(&game)), outlook, "{max_plies}");
        let review = reviewed(&played(game, "c1c2 b4b5"));
        assert!(review.iter().all(|each| each.outlook == outlook && !each.turning_point));
    }
}
