use std::collections::HashSet;

use rand::RngExt;

use super::interval::{chance_of_lead, wilson};
use super::pairs::{Pairs, Verdict};
use super::sequential::{Conclusion, Obstacle};
use super::*;
use crate::engine::game::Rules;
use crate::engine::random::{Purpose, stream};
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
    let one = games("heuristic:depth=2", "random", &Schedule::new(RULES, Openings::Random, 1, 1));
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
    assert!(result.to_string().ends_with("better in 0, worse in 0 and the same in 10."));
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
    assert_eq!(result.verdict, Verdict::Undecided);
}

#[test]
fn a_match_is_the_same_however_it_is_cut_up() {
    let schedule = Schedule::new(RULES, Openings::Random, 11, 5);
    let moves = |played: Vec<Played>| played.into_iter().map(|played| played.game.moves().to_vec());
    let in_rounds =
        schedule.rounds(3).flat_map(|round| moves(games("rollouts:sims=4", "random", &round)));
    assert!(in_rounds.eq(moves(games("rollouts:sims=4", "random", &schedule))));
}

#[test]
fn solved_positions_are_refused_under_other_rules() {
    let count = |rules: &str| {
        SolvedMistakes::count(&player("random"), &rules.parse()?, None, 1, &Stop::default())
    };
    assert!(count("two-tigers-fixed,max_plies=50").is_ok());
    let error = count("two-tigers-home").err().unwrap();
    assert!(error.to_string().contains("solved for two-tigers,"));
}

#[test]
fn the_sequential_test_keeps_its_error_rates() {
    let mut random = stream(2, Purpose::Match, 0);
    let mut called_stronger = |elo: f64| {
        let score = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
        let trial = |_: &u32| {
            let (mut test, mut pairs) = (Sprt::new(50.0), Pairs::default());
            while !test.update(&pairs) {
                pairs.by_points[(0..4).filter(|_| random.random_bool(score)).count()] += 1;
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
    let conclude = |a, b, openings| {
        let (a, b) = (player(a), player(b));
        let mut meeting = Match::new(&a, &b, Schedule::new(RULES, openings, 2000, 1));
        meeting.sprt = Some(Sprt::new(60.0));
        let result = meeting.play(&Stop::default(), |_| Ok(())).unwrap();
        assert!(result.evaluation.as_tigers.games < 200);
        result.sprt.map(|test| (test.conclusion, test.obstacle, result.evaluation.verdict)).unwrap()
    };
    assert_eq!(
        conclude("heuristic:depth=2", "random", Openings::Random),
        (Conclusion::Stronger, None, Verdict::Stronger)
    );
    assert_eq!(
        conclude("random", "random", Openings::Random),
        (Conclusion::NotStronger, None, Verdict::Undecided)
    );
    assert_eq!(
        conclude("trained:sims=0,variety=0", "trained:sims=2,variety=0", Openings::None),
        (Conclusion::Undecided, Some(Obstacle::RepeatedGames), Verdict::Undecided)
    );
}

#[test]
fn the_paired_test_is_exact_for_small_counts() {
    assert!((chance_of_lead(4, 4, 0) - 0.125).abs() < 1e-12);
    // Of the 32 ways for three narrow and two wide results to fall, 4 lead by 5 or more.
    assert!((chance_of_lead(5, 3, 2) - 0.25).abs() < 1e-12);
    let verdict = |by_points, forfeited| Pairs { by_points, forfeited }.verdict();
    assert_eq!(verdict([0, 0, 96, 4, 0], 0), Verdict::Undecided);
    assert_eq!(verdict([0, 0, 84, 16, 0], 0), Verdict::Stronger);
    assert_eq!(verdict([6, 0, 0, 0, 0], 0), Verdict::Weaker);
    assert_eq!(verdict([0, 0, 70, 16, 0], 14), Verdict::Undecided);
}

#[test]
fn networks_vary_their_play_all_through_a_match() {
    let endings = |spelling: &str| {
        let schedule = Schedule::new(RULES, Openings::None, 16, 1);
        Tally::of(&games(spelling, spelling, &schedule)).distinct_games
    };
    assert_eq!(["trained:sims=8", "trained:sims=8,variety=0"].map(endings), [16, 1]);
}

#[test]
fn ladder_intervals_cover_the_truth() {
    // Each side's neighbours are 200 Elo apart, so only near rivals tell much about a player.
    let truth = |player: usize| 200.0 * (player as f64 - 2.5);
    let (mut random, mut covered) = (stream(3, Purpose::Match, 0), 0);
    for _ in 0..50 {
        let mut cell = |tigers, children| {
            let chance = 1.0 / (1.0 + 10_f64.powf((truth(children) - truth(tigers)) / 400.0));
            let wins = (0..100).filter(|_| random.random_bool(chance)).count();
            tally(wins, 100 - wins)
        };
        let table: Vec<Vec<Tally>> = (0..6).map(|t| (0..6).map(|c| cell(t, c)).collect()).collect();
        for (player, ratings) in rate(&table).iter().enumerate() {
            covered += ratings
                .iter()
                .filter(|r| (r.low.unwrap()..r.high.unwrap()).contains(&truth(player)))
                .count();
        }
    }
    assert!((555..=588).contains(&covered), "{covered} of 600");
}

fn tally(tigers: usize, children: usize) -> Tally {
    let repetitions = 100 - tigers - children;
    Tally { games: 100, distinct_games: 100, tigers, children, repetitions, ..Tally::default() }
}

#[test]
fn ratings_recover_the_odds_of_each_side() {
    // As tigers the second player has three times the first one's odds; as children they are equal.
    let ratings = rate(&[vec![tally(50, 50); 2], vec![tally(75, 25); 2]]);
    let elo = |player: usize, side: usize| ratings[player][side].elo;
    assert!((elo(1, 0) - elo(0, 0) - 400.0 * 3_f64.log10()).abs() < 2.0);
    assert!((elo(1, 1) - elo(0, 1)).abs() < 1.0);
    assert!((38.0..48.0).contains(&(ratings[0][0].high.unwrap() - elo(0, 0))));
}

#[test]
fn clean_sweeps_give_bounds_and_all_draws_give_intervals() {
    let [as_tigers, as_children] = rate(&[vec![tally(100, 0)]])[0];
    assert!(as_tigers.to_string().ends_with("or more)") && as_tigers.low.unwrap().is_finite());
    assert!(as_children.to_string().ends_with("or less)") && as_children.high.unwrap().is_finite());
    // The two ratings differ by ±68, and each is measured from their mean.
    assert_eq!(rate(&[vec![tally(0, 0)]])[0][0].to_string(), "0 (-34 to 34)");
}

#[test]
fn a_player_who_wins_every_game_is_rated_above_one_who_nearly_does() {
    let row = |wins| vec![tally(wins, 100 - wins); 3];
    let ratings = rate(&[row(50), row(97), row(100)]);
    let [even, nearly, always] = [0, 1, 2].map(|player| ratings[player][0]);
    assert!(always.elo > nearly.elo && always.low > even.high, "{always} and {nearly}");
}

#[test]
fn a_side_that_could_make_no_mistake_gets_no_rate() {
    let mut mistakes = Mistakes::default();
    mistakes.add(&crate::engine::game::tests::position("...../.T.T./...../...../33333 c"), true);
    let table = mistakes.to_string();
    assert!(table.contains("tigers    none possible") && table.contains("children  100.0%"));
}

#[test]
fn balanced_openings_are_varied_and_favour_neither_side() {
    for rules in
        ["two-tigers", "two-tigers,children=12", "three-tigers", "two-tigers,must_capture=true"]
    {
        let schedule = Schedule::new(rules.parse().unwrap(), Openings::Balanced, 40, 1);
        let played = games("heuristic:depth=4", "heuristic:depth=4", &schedule);
        let starts: HashSet<_> = played.iter().map(|each| each.game.positions()[0]).collect();
        let tally = Tally::of(&played);
        let childrens_half_points = 2 * tally.children + tally.draws();
        assert!(
            starts.len() == 40 && (20..=60).contains(&childrens_half_points),
            "{rules}: {tally:?}"
        );
    }
}

#[test]
fn the_elo_difference_follows_the_score_and_stays_finite() {
    let elo = |by_points| Pairs { by_points, forfeited: 0 }.elo();
    // Three points in four are odds of 3 to 1.
    let ahead = elo([0, 0, 0, 10_000, 0]);
    assert!((ahead.difference - 400.0 * 3_f64.log10()).abs() < 0.1);
    let (tied, sweep) = (elo([5, 0, 10, 0, 5]), elo([0, 0, 0, 0, 20]));
    assert!(tied.difference == 0.0 && tied.low < -50.0 && tied.high == -tied.low);
    assert!(sweep.low > 0.0 && sweep.high.is_finite());
}

#[test]
fn the_elo_interval_leaves_zero_out_just_when_the_exact_test_passes() {
    let mut random = stream(3, Purpose::Match, 0);
    for _ in 0..2000 {
        let by_points = [2, 4, 30, 12, 6].map(|most| random.random_range(0..most));
        let [much_worse, worse, _, better, much_better] = by_points;
        let (won, lost): (usize, usize) = (better + 2 * much_better, worse + 2 * much_worse);
        let passes =
            chance_of_lead(won.abs_diff(lost), better + worse, much_better + much_worse) < 0.05;
        let elo = Pairs { by_points, forfeited: 0 }.elo();
        assert_eq!((elo.low > 0.0, elo.high < 0.0), (passes && won > lost, passes && won < lost));
        assert!(elo.low < elo.difference && elo.difference < elo.high, "{by_points:?}: {elo}");
    }
}

#[test]
fn the_elo_interval_holds_the_true_difference() {
    let mut random = stream(4, Purpose::Match, 0);
    // How often a pair gives 0, ½, 1, 1½ and 2 points, in hundredths.
    let usual = [[20; 5], [0, 2, 90, 8, 0], [0, 1, 30, 65, 4], [2, 8, 20, 30, 40]];
    let mostly_tied = [1, 2, 3, 4, 5, 7, 10].map(|won| [0, 0, 100 - won, 0, won]);
    let routs = [[0, 0, 0, 5, 95], [3, 0, 0, 0, 97], [0, 0, 10, 0, 90]];
    for shares in [&usual[..], &mostly_tied, &routs].concat() {
        let draws = Vec::from_iter((0..5).flat_map(|points| vec![points; shares[points]]));
        let score = draws.iter().sum::<usize>() as f64 / 400.0;
        let truth = 400.0 * (score / (1.0 - score)).log10();
        for count in [10, 40, 200] {
            let holds = |_: &u32| {
                let mut pairs = Pairs::default();
                (0..count).for_each(|_| pairs.by_points[draws[random.random_range(0..100)]] += 1);
                (pairs.elo().low..=pairs.elo().high).contains(&truth)
            };
            let held = (0..1000).filter(holds).count();
            assert!(held >= 940, "{shares:?}, {count} pairs: {held} of 1,000");
        }
    }
}

#[test]
fn a_match_from_balanced_openings_shows_its_progress_from_the_first() {
    let (games, heard) = (100 * rayon::current_num_threads(), std::sync::Mutex::new(Vec::new()));
    let request = MatchRequest {
        games: Some(games),
        openings: Openings::Balanced,
        starts: None,
        sprt: None,
        tables: None,
        save: None,
        seed: 1,
    };
    let listen = |played, _| heard.lock().unwrap().push(played);
    request.play([&player("random"); 2], RULES, &Stop::default(), listen).unwrap();
    let heard = heard.into_inner().unwrap();
    assert!(heard.len() > 3 && heard[0] == 0 && heard.ends_with(&[games]), "{heard:?}");
}
