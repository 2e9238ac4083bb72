use std::cell::Cell;

use super::*;
use crate::engine::game::tests::{position, random_games};
use crate::engine::game::{MoveList, Position, Rules, Side, Value};
use crate::engine::random::{Purpose, stream};
use crate::engine::search::Turn;

const RULES: Rules = Rules::TWO_TIGERS;

#[test]
fn spellings_are_read_as_documented() {
    for (spelling, kind, tables) in [
        ("random", Kind::Random, None),
        (" Heuristic：Depth＝４ ", Kind::Heuristic { depth: 4 }, None),
        ("rollouts:sims=1e3", Kind::Rollouts { simulations: 1000 }, None),
        (r"heuristic:tables=D:\a,b,depth=2", Kind::Heuristic { depth: 2 }, Some(r"D:\a,b")),
    ] {
        let spec: Spec = spelling.parse().unwrap();
        assert_eq!((spec.kind, spec.tables), (kind, tables.map(Into::into)), "{spelling}");
    }
    for (spelling, path, simulations) in [
        ("trained:sims=0", "trained", 0),
        ("./random", "./random", 200),
        (r"C:\runs\a:sims=50", r"C:\runs\a", 50),
    ] {
        let Kind::Network { source, options } = spelling.parse::<Spec>().unwrap().kind else {
            panic!("{spelling}")
        };
        assert_eq!((source, options.search.simulations), (ModelSource::new(path), simulations));
    }
}

#[test]
fn bad_spellings_say_what_is_wrong() {
    for (spelling, advice) in [
        ("heuristic:dept=4", "did you mean depth?"),
        ("heuristic:depth=99", "from 1 to 16"),
        ("heuristic:4", "key=value"),
        ("random:sims=4", "no option sims"),
        ("rollouts:sims=4,sims=5", "given twice"),
        ("trained:level=9", "from 1 to 8"),
        ("trained:c_puc=4", "did you mean c_puct?"),
        ("trained:considered=4", "the search no longer has it"),
        ("runs/a:movetime=0", "from 1 to"),
        ("random:blunder=2", "from 0 to 1"),
        ("runs/a", "not built in"),
        ("", "name is missing"),
    ] {
        let error = Agent::new(spelling, &RULES).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn the_baseline_scores_as_defined() {
    // Three children, advanced by 1 + 3; the tigers share b5 among three empty neighbours.
    assert_eq!(
        heuristic::score(&position("T.T../..1../...../1..../....1 c"), &RULES),
        300 - 8 * 3 + 2 * 4
    );
    let (at_home, home_win) =
        (position("....T/...../...../...../T..33 c"), RULES.with(&["home_win=true"]).unwrap());
    assert_eq!(heuristic::score(&at_home, &RULES) - heuristic::score(&at_home, &home_win), 30);
}

/// The baseline's definition, with no pruning and no tables.
fn minimax(position: Position, depth: i32, game: &Game) -> i32 {
    let (rules, moves) = (game.rules(), position.moves(game.rules()));
    let scores = moves.iter().map(|&legal| minimax(position.after(legal, rules), depth - 1, game));
    match position.winner(rules) {
        Some(Side::Children) => 10_000 + depth.max(0),
        Some(Side::Tigers) => -10_000 - depth.max(0),
        None if game.times_seen(&position) >= 2 => [1000, 1700][usize::from(rules.tigers) - 2],
        None if depth <= 0 && moves.iter().all(|legal| legal.eaten().is_none()) => {
            heuristic::score(&position, rules)
        }
        None if position.to_move() == Side::Tigers => scores.min().unwrap(),
        None => scores.max().unwrap(),
    }
}

#[test]
fn the_baseline_finds_what_plain_minimax_finds() {
    for whole in Rules::PRESETS.into_iter().flat_map(|(_, rules)| random_games(rules, 2)) {
        let (rules, mut game) = (whole.rules(), Game::new(*whole.rules()));
        for (ply, &played) in whole.moves().iter().enumerate() {
            let (position, depth) = (game.position(), 3 + ply as i32 % 3);
            if ply % 7 == 3 {
                let sign = if position.to_move() == Side::Tigers { -1 } else { 1 };
                let moves = position.moves(rules);
                let scores: Vec<_> = moves
                    .iter()
                    .map(|&m| sign * minimax(position.after(m, rules), depth - 1, &game))
                    .collect();
                let best = moves
                    .iter()
                    .zip(&scores)
                    .filter(|(_, score)| Some(*score) == scores.iter().max());
                let found = heuristic::best_moves(&game, &moves, depth as u32, &Stop::default()).0;
                assert_eq!(
                    found,
                    best.map(|(&legal, _)| legal).collect::<MoveList>(),
                    "{position}"
                );
            }
            game.play_unchecked(played);
        }
    }
}

#[test]
fn any_key_of_the_search_goes_in_a_spelling_and_over_a_level() {
    let spec: Spec = "runs/a:c_puct=16,estimate-weight=10,level=7,sims=5".parse().unwrap();
    let Kind::Network { options, .. } = spec.kind else { unreachable!() };
    let search = options.search;
    assert_eq!(
        (search.c_puct, search.estimate_weight, search.simulations, options.level),
        (16.0, 10.0, 5, Some(7))
    );
}

#[test]
fn careless_children_step_up_to_a_tiger_and_careless_tigers_miss_the_capture() {
    let careless = |text: &str, seed| {
        let game = Game::starting_at(RULES, position(text));
        levels::careless_move(&Turn::new(&game, 0), &mut session::random_for(&game, seed))
    };
    for seed in 0..20 {
        assert!(careless("...../.T.T./...../.1.../23333 c", seed).to().index() >= 5);
        assert!(careless("T1..T/...../...../...../23333 t", seed).eaten().is_none());
    }
}

/// A clock that moves on by a millisecond whenever its thread reads it.
fn ticking_clock() -> Duration {
    thread_local!(static TICKS: Cell<u64> = const { Cell::new(0) });
    Duration::from_millis(TICKS.replace(TICKS.get() + 1))
}

#[test]
fn a_search_in_slices_ends_where_an_unbroken_one_does() {
    let (game, stop) = (Game::new(Rules::preset("two-tigers-fixed").unwrap()), Stop::default());
    let in_slices = |spelling: &str| {
        let agent = Agent::new(spelling, game.rules()).unwrap().with_clock(ticking_clock);
        let (mut session, slice) = (Session::new(&agent), Duration::from_millis(40));
        let mut ask = |slices: u32| {
            let choice = session.choose_in_slices(&game, 1, slice, &stop).unwrap().unwrap();
            (!session.is_paused()).then_some((slices, choice.chosen, choice.candidates))
        };
        (1..100).find_map(&mut ask).unwrap()
    };
    for (spelling, slices) in
        [("trained:sims=300", 8), ("trained:level=7", 6), ("trained:sims=0", 1), ("heuristic", 1)]
    {
        let whole = Agent::new(spelling, game.rules()).unwrap().choose(&game, 1).unwrap();
        assert_eq!(in_slices(spelling), (slices, whole.chosen, whole.candidates), "{spelling}");
    }
    assert_eq!(in_slices("trained:movetime=200").0, 5);
}

#[test]
fn children_who_see_no_win_take_more_risks_and_the_top_levels_take_none() {
    let is_careless = |level, side, value| {
        let mut random = stream(1, Purpose::Analysis, 0);
        (0..1000)
            .filter(|_| levels::skill(level).is_careless(side, Value(value), &mut random))
            .count()
    };
    assert!(is_careless(4, Side::Children, 0.0) > 2 * is_careless(4, Side::Children, 0.5));
    assert_eq!(is_careless(4, Side::Tigers, 0.0), is_careless(4, Side::Tigers, 0.5));
    assert_eq!(is_careless(7, Side::Children, 0.0), 0);
}
