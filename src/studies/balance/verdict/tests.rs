use super::agents::decide;
use super::*;
use crate::arena::Tally;
use crate::engine::game::Side;
use crate::engine::judge::Outlook;

const DRAWN: [usize; 2] = [0, 0];
const WON: [usize; 2] = [0, 19];

/// From each cell's wins for the tigers and for the children, of 20 games.
fn decided(
    wins: [[[usize; 2]; 3]; 3],
    distinct_games: usize,
    expected: Outlook,
) -> Option<SolvedResult> {
    let tally = |[tigers, children]: [usize; 2]| Tally {
        games: 20,
        distinct_games,
        tigers,
        children,
        repetitions: 20 - tigers - children,
        ..Tally::default()
    };
    decide(&wins.map(|row| row.map(tally)), expected).result
}

#[test]
fn agents_give_a_result_only_if_it_stands_against_every_one_of_them() {
    let children = Outlook::Win(Side::Children);
    assert_eq!(decided([[DRAWN; 3]; 3], 20, Outlook::Draw), Some(SolvedResult::Draw));
    // The children's challenger breaks a draw, and the tigers' stops a win.
    assert_eq!(decided([[DRAWN, DRAWN, WON]; 3], 20, children), Some(SolvedResult::Children));
    assert_eq!(decided([[DRAWN, DRAWN, WON]; 3], 20, Outlook::Draw), None);
    assert_eq!(decided([[WON; 3], [WON; 3], [DRAWN; 3]], 20, children), None);
    assert_eq!(decided([[[0, 8]; 3]; 3], 20, children), None);
    assert_eq!(decided([[DRAWN; 3]; 3], 20, Outlook::NotSure), None);
    assert_eq!(decided([[WON; 3]; 3], 1, children), None);
}

#[test]
fn the_best_source_that_fits_is_taken_and_honours_the_move_limit() {
    let route = |rules: &str, minutes| {
        let rules = rules.parse().unwrap();
        let question = Question {
            rule_sets: vec![rules],
            minutes,
            seed: 1,
            tables: Vec::new(),
            agents_only: false,
        };
        Route::choose(&rules, &question).unwrap()
    };
    for (rules, result, source) in [
        ("two-tigers", SolvedResult::Children, Source::Solved),
        ("two-tigers,children=11", SolvedResult::Draw, Source::Solved),
        ("two-tigers,children=12,max_plies=195", SolvedResult::Children, Source::Solved),
        ("two-tigers,children=12,max_plies=194", SolvedResult::Draw, Source::Solved),
        ("three-tigers", SolvedResult::Draw, Source::Proved),
    ] {
        let Route::Known(found) = route(rules, 4.0) else { panic!("{rules}") };
        assert_eq!((found.result, found.source), (Some(result), source), "{rules}");
    }
    assert_eq!(route("two-tigers-home,children=7", 4.0), Route::Solve { with_distances: false });
    assert_eq!(
        route("two-tigers-home,children=7,max_plies=50", 4.0),
        Route::Solve { with_distances: true }
    );
    assert_eq!(route("three-tigers,children=20", 4.0), Route::Prove);
    for rules in ["two-tigers,children=25", "three-tigers,must_capture=true"] {
        assert_eq!(route(rules, 4.0), Route::Agents, "{rules}");
    }
    assert_eq!(route("two-tigers-home,max_plies=50", 0.01), Route::Agents);
}
