use std::collections::HashSet;

use rand::RngExt;

use super::interval::wilson;
use super::sequential::Conclusion;
use super::*;
use crate::game::Rules;
use crate::random::{Purpose, stream};
use crate::{Player, Stop};

const RULES: Rules = Rules::TWO_TIGERS;

fn player(spelling: &str) -> Player {
    Player::load(spelling, &RULES).unwrap()
}

fn games(tigers: &str, children: &str, schedule: &Schedule) -> Vec<Played> {
    play(&player(tigers), &player(children), schedule, &Stop::default()).unwrap()
}

#[test]
fn intervals_match_published_values() {
    // Newcombe (1998), "Two-sided confidence intervals for the single proportion", the score method.
    for (count, trials, expected) in [
        (81, 263, [0.2553, 0.3662]),
        (15, 148, [0.0624, 0.1605]),
        (0, 20, [0.0, 0.1611]),
        (1, 29, [0.0061, 0.1718]),
    ] {
        let found = wilson(f64::from(count) / trials as f64, trials);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
    }
    assert_eq!(wilson(0.0, 0), [0.0, 1.0]);
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let mut random = stream(1, Purpose::Match, 0);
    for (truth, trials) in [(0.5, 100), (0.1, 40), (0.95, 100), (0.3, 400)] {
        let covers = |_: &u32| {
            let count = (0..trials).filter(|_| random.random_bool(truth)).count();
            let [low, high] = wilson(count as f64 / trials as f64, trials);
            (low..=high).contains(&truth)
        };
        let covered = (0..4000).filter(covers).count();
        assert!((3720..=3900).contains(&covered), "{truth}: {covered}");
    }
}

#[test]
fn a_game_played_many_times_counts_as_one_in_the_interval() {
    let one = games("heuristic:depth=2", "random", &Schedule::new(RULES, 1, 1));
    let tally = Tally::of(&vec![one[0].clone(); 50]);
    assert_eq!((tally.games, tally.tigers, tally.distinct_games), (50, 50, 1));
    assert_eq!(tally.interval(50), wilson(1.0, 1));
}

#[test]
fn openings_vary_and_hold_an_odd_move_for_each_side() {
    let placements = RULES.placements();
    let lines = |openings: Openings, count| -> HashSet<_> {
        (0..count)
            .map(|index| openings.game(RULES, &placements, 1, index).moves().to_vec())
            .collect()
    };
    assert!(lines(Openings::Random, 100).len() > 95);
    assert!(lines(Openings::Random, 100).iter().all(|line| line.len() == 4));
    assert_eq!(lines(Openings::Placements, 105).len(), 105);
    assert_eq!(lines(Openings::None, 5), HashSet::from([Vec::new()]));
}

#[test]
fn all_draws_prove_nothing_and_divide_by_nothing() {
    let short = RULES.with(&["max_plies=6"]).unwrap();
    let result = evaluate(&player("random"), &player("random"), &short, 10, 1).unwrap();
    assert_eq!(
        (result.as_tigers.move_limits, result.as_tigers.repetitions, result.as_tigers.points()),
        (10, 0, 0.5)
    );
    assert!(result.verdict().starts_with("Every game was drawn"));
    assert!(
        !evaluate(&player("random"), &player("random"), &short, 0, 1)
            .unwrap()
            .to_string()
            .contains("NaN")
    );
}

#[test]
fn the_sides_are_reported_apart() {
    // Random children are eaten even by random tigers, which a pooled 50% would hide.
    let result = evaluate(&player("random"), &player("random"), &RULES, 20, 1).unwrap();
    assert!(
        result.as_tigers.wins >= 15
            && result.as_tigers.losses == 0
            && result.as_children.losses >= 15,
        "{result}"
    );
    assert!(result.verdict().contains("too close to call"));
}

#[test]
fn a_match_is_the_same_however_it_is_cut_up() {
    let schedule = Schedule::new(RULES, 11, 5);
    let moves = |played: Vec<Played>| played.into_iter().map(|played| played.game.moves().to_vec());
    let in_rounds =
        schedule.rounds(3).flat_map(|round| moves(games("rollouts:sims=4", "random", &round)));
    assert!(in_rounds.eq(moves(games("rollouts:sims=4", "random", &schedule))));
}

#[test]
fn solved_positions_are_refused_under_other_rules() {
    assert!(SolvedPositions::shipped(&"two-tigers-fixed,max_plies=50".parse().unwrap()).is_ok());
    let error = SolvedPositions::shipped(&"two-tigers-home".parse().unwrap()).err().unwrap();
    assert!(error.to_string().contains("solved for two-tigers,"));
}

#[test]
fn the_sequential_test_keeps_its_error_rates() {
    let mut random = stream(2, Purpose::Match, 0);
    let mut called_stronger = |elo: f64| {
        let score = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
        let trial = |_: &u32| {
            let mut test = Sprt::new(50.0);
            while test.conclusion == Conclusion::Undecided {
                test.add((0..4).filter(|_| random.random_bool(score)).count());
            }
            test.conclusion == Conclusion::Stronger
        };
        (0..1000).filter(trial).count()
    };
    assert!(called_stronger(0.0) <= 65);
    assert!(called_stronger(50.0) >= 935);
}

#[test]
fn the_sequential_test_tells_a_stronger_player_from_an_equal() {
    let conclude = |a, b| {
        let mut test = Sprt::new(60.0);
        let games = test
            .run(&player(a), &player(b), &Schedule::new(RULES, 2000, 1), &Stop::default())
            .unwrap();
        assert!(games[0].len() < 200 && games[0].len() == games[1].len());
        test.conclusion
    };
    assert_eq!(conclude("heuristic:depth=2", "random"), Conclusion::Stronger);
    assert_eq!(conclude("random", "random"), Conclusion::NotStronger);
}

fn tally(tigers: usize, children: usize) -> Tally {
    let repetitions = 100 - tigers - children;
    Tally { games: 100, distinct_games: 100, tigers, children, repetitions, ..Tally::default() }
}

#[test]
fn ratings_recover_the_odds_of_each_side() {
    // As tigers the second player has three times the first one's odds; as children they are equal.
    let ratings = rate(&[vec![tally(50, 50); 2], vec![tally(75, 25); 2]]);
    let elo = |player: usize, side: usize| ratings[player][side].elo.unwrap();
    assert!((elo(1, 0) - elo(0, 0) - 400.0 * 3_f64.log10()).abs() < 2.0);
    assert!((elo(1, 1) - elo(0, 1)).abs() < 1.0);
    assert!((45.0..52.0).contains(&(ratings[0][0].high.unwrap() - elo(0, 0))));
}

#[test]
fn clean_sweeps_give_bounds_and_all_draws_give_intervals() {
    let [as_tigers, as_children] = rate(&[vec![tally(100, 0)]])[0];
    assert!(as_tigers.to_string().starts_with("at least") && as_tigers.low.unwrap().is_finite());
    assert!(
        as_children.to_string().starts_with("at most") && as_children.high.unwrap().is_finite()
    );
    assert_eq!(rate(&[vec![tally(0, 0)]])[0][0].to_string(), "0 (-68 to 68)");
}

#[test]
fn a_side_that_could_make_no_mistake_gets_no_rate() {
    let blunder = (crate::game::tests::position("...../.T.T./...../...../33333 c"), true);
    let table = Mistakes::count([blunder]).to_string();
    assert!(table.contains("tigers    none possible") && table.contains("children  100.0%"));
}
