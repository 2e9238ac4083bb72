use super::*;
use crate::engine::game::Rules;
use crate::engine::game::tests::game_at;

fn reason(position: &str, played: &str, better: &str) -> Option<String> {
    let game = game_at(position);
    let [played, better] =
        [played, better].map(|text| game.position().parse_move(text, game.rules()).unwrap());
    Reason::find(&game, played, better, true).map(|reason| reason.to_string())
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

fn reviewed(rules: &str, moves: &str) -> Vec<JudgedMove> {
    let mut game = Game::new(rules.parse().unwrap());
    moves.split(' ').for_each(|text| game.try_play(text).unwrap());
    review(&game, &Agent::new("trained", game.rules()).unwrap(), 1, &Stop::default()).unwrap()
}

#[test]
fn the_move_that_lost_the_game_is_named_with_its_reason() {
    let moves =
        reviewed("two-tigers,resign_below=15", "T@b4 T@e5 c1c2 e5d5 a1a2 d5e5 b1b2 e5d5 b2b3 b4b2");
    let decisive: Vec<_> = moves.iter().filter(|each| each.decisive).collect();
    assert_eq!(decisive.iter().map(|each| each.ply).collect::<Vec<_>>(), [9]);
    assert_eq!(decisive[0].reason.unwrap().to_string(), "the child on b3 can be eaten");
    assert!(moves.iter().all(|each| !(each.turning_point && each.inaccuracy)));
}

#[test]
fn a_judge_without_values_is_refused() {
    let (game, judge) = (Game::new(Rules::default()), Agent::heuristic(2));
    assert!(
        review(&game, &judge, 1, &Stop::default())
            .unwrap_err()
            .to_string()
            .contains("gives no values")
    );
}

#[test]
fn a_long_win_that_is_thrown_away_is_a_turning_point_however_little_value_goes() {
    let mut game = game_at(".111./.11../11T.T/1..11/..11. c");
    game.try_play("d2c2").unwrap();
    let judged =
        review(&game, &Agent::new("trained", game.rules()).unwrap(), 1, &Stop::default()).unwrap();
    assert!(judged[0].turning_point, "{judged:?}");
    // A judge with a steeper discount has far smaller values for such a win.
    assert!(outlook::has_turned(0.1, 0.02, 0.08) && !outlook::has_turned(0.6, 0.3, 0.3));
}
