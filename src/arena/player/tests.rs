use super::*;
use crate::arena::{Mistakes, SolvedMistakes};
use crate::engine::game::tests::game_at;
use crate::engine::search::Choice;
use crate::evaluate;

const RULES: Rules = Rules::TWO_TIGERS;

fn player(spelling: &str) -> Player {
    Player::load(spelling, &RULES).unwrap()
}

fn usual_mistakes(spelling: &str) -> Mistakes {
    SolvedMistakes::count(&player(spelling), &RULES, None, 1, &Stop::default()).unwrap().mistakes
}

#[test]
fn the_baseline_seldom_throws_the_result_away() {
    let mistakes = usual_mistakes("heuristic");
    assert_eq!((mistakes.as_children.positions, mistakes.as_tigers.positions), (1000, 1000));
    assert!(
        mistakes.as_children.rate() <= 0.035 && mistakes.as_tigers.rate() <= 0.11,
        "{mistakes}"
    );
}

#[test]
fn rollouts_beat_random_play_and_take_a_win() {
    let result = evaluate(&player("rollouts:sims=100"), &player("random"), &RULES, 8, 1).unwrap();
    assert_eq!(result.as_tigers.wins, 8);
    let chosen = player("rollouts").choose(&game_at("TT11./11.../1..../.1.../..... c"), 1).unwrap();
    assert_eq!(chosen.unwrap().to_string(), "b2b3");
}

#[test]
fn nobody_moves_in_a_finished_game() {
    assert_eq!(player("random").choose(&game_at("TT11./11.../11.../...../..... t"), 1), Ok(None));
}

#[test]
fn a_misspelt_name_is_told_the_right_one() {
    assert!(
        Player::load("heuristik", &RULES)
            .unwrap_err()
            .to_string()
            .contains("did you mean heuristic?")
    );
}

#[test]
fn blunders_temperature_and_low_levels_each_cost_mistakes() {
    let mistakes = |spelling: &str| {
        let found = usual_mistakes(spelling);
        found.as_tigers.mistakes + found.as_children.mistakes
    };
    for worst_first in [
        &["random", "heuristic:depth=2,blunder=0.5", "heuristic:depth=2"][..],
        &["trained:sims=0,temperature=5", "trained:sims=0,temperature=1", "trained:sims=0"],
        &["trained:sims=16,temperature=10", "trained:sims=16"],
        &[
            "trained:level=1",
            "trained:level=2",
            "trained:level=3",
            "trained:level=5",
            "trained:level=7",
        ],
    ] {
        let counts: Vec<usize> = worst_first.iter().map(|spelling| mistakes(spelling)).collect();
        assert!(counts.is_sorted_by(|a, b| a > b), "{worst_first:?}: {counts:?}");
    }
}

#[test]
fn a_budget_is_spent_whole_and_never_exceeds_a_stated_effort() {
    let session = Session::new(player("trained").agent());
    let efforts = |budget, own, is_most| session.efforts(budget, Effort::Simulations(own), is_most);
    let nodes = Budget { simulations: Some(600_000), ..Budget::default() };
    assert_eq!([efforts(nodes, 200, false), efforts(nodes, 200, true)], [[600_000], [200]]);
    let timed = Budget { until_stopped: true, ..Budget::default() };
    assert_eq!(efforts(timed, 50, true), [16, 32, 50]);
}

#[test]
fn a_network_that_thinks_on_goes_on_with_one_search() {
    let (game, mut visits) = (game_at("...../.T.T./...../...../33333 c"), Vec::new());
    let report = |choice: &Choice| {
        visits.push(choice.candidates.iter().map(|each| each.visits).sum::<u32>());
        Ok(())
    };
    let mut session = Session::new(player("trained").agent());
    let last = session.deepen(&game, &[16, 32, 50], 1, &Stop::default(), report).unwrap().unwrap();
    assert_eq!(visits, [16, 32, 50]);
    assert_eq!(last, player("trained:sims=50").agent().choose(&game, 1).unwrap());
}
