use std::fs;

use rayon::prelude::*;
use tempfile::TempDir;

use super::layer_file::LayerFile;
use super::*;
use crate::arena::{Match, Mistakes, Schedule};
use crate::engine::game::board::Point;

use crate::engine::game::scatter::scattered;
use crate::engine::game::tests::{random_games, table_rows};
use crate::engine::game::{Game, Position, Rules, Side};
use crate::engine::random::{Purpose, stream};
use crate::{Player, Stop};

fn with_distances(rules: Rules, up_to: u8) -> (TempDir, Tables) {
    let (folder, _) = solved(rules, up_to);
    let solver = Solver::new(rules, Some(up_to), true, folder.path()).unwrap();
    solver
        .layers
        .clone()
        .for_each(|children| solver.distances(children, &Stop::default(), &drop).unwrap());
    let tables = Tables::open(folder.path(), &rules).unwrap();
    (folder, tables)
}

fn solved(rules: Rules, up_to: u8) -> (TempDir, Vec<Counts>) {
    let folder = tempfile::tempdir().unwrap();
    let solver = Solver::new(rules, Some(up_to), false, folder.path()).unwrap();
    let counts =
        solver.layers.clone().map(|children| solver.layer(children, &Stop::default()).unwrap());
    (folder, counts.collect())
}

#[test]
fn the_small_layers_match_the_reference() {
    for name in ["two-tigers", "two-tigers-home", "two-tigers,resign_below=1"] {
        let rules: Rules = name.parse().unwrap();
        let (folder, layers) = solved(rules, 7);
        let reference = table_rows(include_str!("../../tests/data/solved-counts.tsv"));
        let reference: Vec<_> = reference
            .filter(|row| row[0] == name)
            .take(layers.len())
            .map(|row| row[1..].join(","))
            .collect();
        let row = |counts| {
            serde_json::json!(counts)
                .as_object()
                .unwrap()
                .values()
                .map(|v| v.to_string())
                .collect::<Vec<_>>()
                .join(",")
        };
        assert_eq!(layers.iter().map(row).collect::<Vec<_>>(), reference, "{name}");
        let tables = Tables::open(folder.path(), &rules).unwrap();
        agrees_with_the_rules_one_move_deep(&tables, rules);
        if name == "two-tigers" {
            agrees_with_the_solved_positions(&tables);
        }
    }
}

fn agrees_with_the_solved_positions(tables: &Tables) {
    let mut checked = 0;
    for row in table_rows(include_str!("../arena/solved-two-tigers.tsv")) {
        let position = Position::parse(row[0], &Rules::TWO_TIGERS).unwrap();
        if position.child_count() <= 7 {
            assert_eq!(serde_json::json!(tables.result(&position).unwrap()), row[1], "{position}");
            assert_eq!(
                crate::engine::game::Move::names(&tables.keeping_moves(&position).unwrap())
                    .join(" "),
                row[2]
            );
            checked += 1;
        }
    }
    assert_eq!(checked, 996);
}

fn agrees_with_the_rules_one_move_deep(tables: &Tables, rules: Rules) {
    let positions = random_games(rules, 100).flat_map(|game| game.positions().to_vec());
    let open = |at: &Position| {
        at.child_count() <= 7 && at.to_move() == Side::Children && at.winner(&rules).is_none()
    };
    let positions: Vec<_> = positions.filter(open).collect();
    assert!(positions.len() > 200);
    for position in positions {
        let best = tables.after_each_move(&position).map(|after| after.unwrap().1).max();
        assert_eq!(Some(tables.result(&position).unwrap()), best, "{position}");
    }
}

/// Every position with up to `most` children, with the result and the plies that the rules alone
/// give it.
fn plain_solution(rules: &Rules, most: u8) -> Vec<(Position, (SolvedResult, Option<u32>))> {
    let mut arrangements = vec![Position::empty(Side::Tigers)];
    let mut all = Vec::new();
    for _ in 0..most {
        let one_more = |from: Position| {
            let last = from.children().points().last().map_or(0, |point| point.0);
            (last..25).map(Point).filter_map(move |point| {
                let (mut more, room) =
                    (from, if point.is_home() { rules.home_capacity() } else { 1 });
                more.add_child(point);
                (from.children_at(point) < room).then_some(more)
            })
        };
        arrangements = arrangements.into_iter().flat_map(one_more).collect();
        for children in &arrangements {
            let pairs = children.vacant().subsets(2).into_iter();
            all.extend(pairs.flat_map(|tigers| {
                Side::BOTH.map(|side| children.with_tigers(tigers).with_to_move(side))
            }));
        }
    }
    let index: std::collections::HashMap<Position, usize, foldhash::fast::FixedState> =
        all.iter().copied().zip(0..).collect();
    let successors = |at: &Position| {
        at.moves(rules).iter().map(|&m| index.get(&at.after(m, rules)).copied()).collect()
    };
    let successors: Vec<Vec<Option<usize>>> = all.iter().map(successors).collect();
    let ended = |at: &Position| at.winner(rules).map(|winner| (winner, 0));
    let mut wins: Vec<Option<(Side, u32)>> = all.iter().map(ended).collect();
    for plies in 1.. {
        let decided = |number: usize| {
            // A successor that is not listed has no children left.
            let after = successors[number]
                .iter()
                .map(|next| next.map_or(Some((Side::Tigers, 0)), |next| wins[next]));
            let (mover, mut winners) =
                (all[number].to_move(), after.map(|win| win.map(|(winner, _)| winner)));
            if winners.clone().any(|winner| winner == Some(mover)) {
                return Some((number, mover));
            }
            winners.all(|winner| winner.is_some()).then_some((number, mover.opponent()))
        };
        let open = (0..all.len()).filter(|&number| wins[number].is_none());
        let found: Vec<_> = open.filter_map(decided).collect();
        if found.is_empty() {
            break;
        }
        found.into_iter().for_each(|(number, winner)| wins[number] = Some((winner, plies)));
    }
    let result = |win: Option<(Side, u32)>| {
        win.map_or((SolvedResult::Draw, None), |(winner, plies)| {
            (SolvedResult::win_for(winner), Some(plies))
        })
    };
    all.into_iter().zip(wins.into_iter().map(result)).collect()
}

#[test]
fn a_plain_solver_agrees_under_every_option() {
    for (most, options) in [
        (3, "resign_below=2,jump_stacks=false"),
        (2, "resign_below=1"),
        (3, "resign_below=1,must_capture=true"),
        (3, "resign_below=2,retreat=never"),
        (3, "resign_below=2,retreat=not-home,must_capture=true,jump_stacks=false"),
        (2, "resign_below=1,retreat=never,home_win=true,must_capture=true"),
        (3, "resign_below=3,children=5,home_capacity=5"),
        (2, "resign_below=2,layout=...../...../1...1/...../1.1.1"),
        (2, "resign_below=1,home_win=true,children=8"),
        (2, "resign_below=2,children=5,first=tigers,placement=a3 e5"),
        (2, "resign_below=2,home_win=true,jump_stacks=false,children=10,max_plies=9"),
    ] {
        let rules: Rules = format!("two-tigers,{options}").parse().unwrap();
        let (_folder, tables) = with_distances(rules, most);
        let solution = plain_solution(&rules, most);
        for &(position, expected) in &solution {
            let found = (tables.result(&position).unwrap(), tables.plies(&position).unwrap());
            assert_eq!(found, expected, "{rules}: {position}");
        }
        let in_the_last = solution.iter().filter(|(at, (result, _))| {
            at.child_count() == most && *result == SolvedResult::Tigers
        });
        let longest = tables.longest_win(most, Side::Tigers).unwrap().map(|longest| longest.plies);
        assert_eq!(longest, in_the_last.filter_map(|(_, (_, plies))| *plies).max(), "{rules}");
    }
}

/// Whether the children can force a win within so many plies.
fn children_win_within(position: &Position, rules: &Rules, plies: u32) -> bool {
    if position.winner(rules).is_some() || plies == 0 {
        return position.winner(rules) == Some(Side::Children);
    }
    let mut moves = position.moves(rules).into_iter();
    let wins = |legal| children_win_within(&position.after(legal, rules), rules, plies - 1);
    if position.to_move() == Side::Children { moves.any(wins) } else { moves.all(wins) }
}

/// Traps need more children than the plain solver can list, so a plain search checks these.
#[test]
fn the_childrens_distances_are_those_of_a_plain_search() {
    let rules: Rules = "two-tigers,children=8,resign_below=8,retreat=not-home".parse().unwrap();
    let (folder, tables) = with_distances(rules, 8);
    let LongestWin { plies, position } = tables.longest_win(8, Side::Children).unwrap().unwrap();
    assert!(plies >= 7, "{plies}");
    let perfect =
        Player::load(&format!("perfect:tables={}", folder.path().display()), &rules).unwrap();
    let mut game = Game::starting_at(rules, position);
    while let Some(chosen) = perfect.choose(&game, 1).unwrap() {
        for legal in game.legal_moves() {
            let after = game.position().after(legal, &rules);
            let searched = (0..=7).find(|&plies| children_win_within(&after, &rules, plies));
            let stored = tables.plies_to_win(&after, Side::Children).unwrap();
            assert_eq!(stored.filter(|&plies| plies <= 7), searched, "{after}");
        }
        game.play(chosen).unwrap();
    }
    assert_eq!(
        (game.moves().len(), game.position().winner(&rules)),
        (plies as usize, Some(Side::Children))
    );
}

#[test]
fn endless_children_trap_two_tigers_and_never_three() {
    for (rules, formations, holding) in [
        ("two-tigers", 190, 0),
        ("three-tigers", 1134, 1134),
        ("three-tigers,ban_fixed_triangle=false,must_capture=true", 1140, 0),
        ("three-tigers,ban_fixed_triangle=false", 1140, 1140),
    ] {
        let proof = endless::prove(&rules.parse().unwrap(), None, &Stop::default()).unwrap();
        assert_eq!((proof.formations, proof.holding), (formations, holding), "{rules}");
        assert_eq!(proof.start(), (holding > 0).then_some(SolvedResult::Draw));
    }
}

#[test]
fn a_still_tiger_holds_out_on_the_points_where_it_is_known_to() {
    let rules = "three-tigers,ban_fixed_triangle=false".parse().unwrap();
    let expected = [
        ("b5", 101),
        ("c5", 169),
        ("a4", 166),
        ("b4", 120),
        ("a3", 162),
        ("a5", 0),
        ("c4", 0),
        ("b3", 0),
        ("c3", 0),
    ];
    for (point, holding) in expected {
        let proof = endless::prove(&rules, Point::parse(point), &Stop::default()).unwrap();
        assert_eq!((proof.formations, proof.holding), (171, holding), "{point}");
    }
}

/// Layers this large hold traps, which the plain solver's cannot.
#[test]
fn tables_under_house_rules_agree_with_the_rules_one_move_deep() {
    for options in ["must_capture=true", "retreat=not-home", "home_capacity=5"] {
        let rules = Rules::TWO_TIGERS.with(&["children=7", options]).unwrap();
        let (folder, _) = solved(rules, 7);
        agrees_with_the_rules_one_move_deep(&Tables::open(folder.path(), &rules).unwrap(), rules);
    }
}

#[test]
fn the_known_results_are_those_that_the_solver_finds() {
    let rules: Rules = "two-tigers,children=7".parse().unwrap();
    let (folder, _) = solved(rules, 7);
    assert_eq!(
        Tables::open(folder.path(), &rules).unwrap().result(&Position::start(&rules)).ok(),
        known_result(&rules)
    );
    let recorded = known_lengths()
        .into_iter()
        .map(|each| (each.children, each.start.map(|start| start.value)));
    let known =
        (6..=15).map(|children| (children, known_result(&Rules { children, ..Rules::TWO_TIGERS })));
    assert_eq!(Vec::from_iter(recorded), Vec::from_iter(known));
    assert_eq!(known_result(&rules.with(&["must_capture=true"]).unwrap()), None);
}

#[test]
fn a_player_held_to_the_tables_makes_no_mistakes() {
    let rules: Rules = "two-tigers,children=6".parse().unwrap();
    let (folder, _) = solved(rules, 6);
    let (tables, stop) = (Tables::open(folder.path(), &rules).unwrap(), Stop::default());
    let mistakes = |spelling: &str| {
        let [player, random] =
            [spelling, "random"].map(|spelling| Player::load(spelling, &rules).unwrap());
        let mut meeting = Match::new(
            &player,
            &random,
            Schedule::new(rules, crate::arena::Openings::Random, 20, 1),
        );
        meeting.tables = Some(&tables);
        let Mistakes { as_tigers, as_children } =
            meeting.play(&stop, |_| Ok(())).unwrap().mistakes.unwrap();
        assert!(as_tigers.positions > 0 && as_children.positions > 0);
        [as_tigers.mistakes, as_children.mistakes]
    };
    assert_eq!(mistakes(&format!("random:tables={}", folder.path().display())), [0, 0]);

    let held = Player::load(&format!("random:tables={}", folder.path().display()), &rules).unwrap();
    let error = held.choose(&Game::new(Rules::THREE_TIGERS), 1).unwrap_err().to_string();
    assert!(error.contains("says nothing about three-tigers"), "{error}");
    assert!(mistakes("random").iter().all(|&count| count > 0));
}

#[test]
fn tables_resume_and_refuse_other_rules_missing_layers_and_damage() {
    let rules: Rules = "two-tigers,resign_below=2".parse().unwrap();
    let (folder, first) = solved(rules, 2);
    let (path, stopped) = (folder.path(), Stop::default());
    stopped.request();
    let solver = Solver::new(rules, Some(3), false, path).unwrap();
    assert_eq!(solver.layer(2, &stopped), Ok(first[0]));
    assert_eq!(solver.layer(3, &stopped), Err(crate::Error::Interrupted));

    let refusal = |rules: &Rules, text: &str| {
        let position = Position::parse(text, rules).unwrap();
        Tables::open(path, rules)
            .and_then(|tables| tables.result(&position))
            .unwrap_err()
            .to_string()
    };
    let two = "1..../...../1..../...../T...T c";
    assert!(refusal(&rules.with(&["home_win=true"]).unwrap(), two).contains("was solved for"));
    assert!(refusal(&rules, "111../...../...../...../T...T c").contains("no table for 3 children"));
    let bytes = fs::read(LayerFile::path(path, 2)).unwrap();
    let altered = |place: usize| [&bytes[..place], &[!bytes[place]], &bytes[place + 1..]].concat();
    for damaged in
        [bytes[..bytes.len() - 1].to_vec(), altered(40), altered(bytes.len() - 9), Vec::new()]
    {
        fs::write(LayerFile::path(path, 2), damaged).unwrap();
        assert!(refusal(&rules, two).contains("children-02.table is cut off, altered"));
    }
}

#[test]
fn rules_that_are_too_large_are_refused_with_their_size() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("tables");
    let error = Solver::new("two-tigers,children=20".parse().unwrap(), None, false, &out)
        .err()
        .unwrap()
        .to_string();
    assert!(error.contains("billion positions") && !out.exists(), "{error}");
}

#[test]
#[ignore = "needs the whole game's distances, in the folder that LAOHU_TABLES names"]
fn the_whole_games_distances_follow_from_their_successors_and_are_played_out() {
    let (folder, rules) = (std::env::var("LAOHU_TABLES").unwrap(), Rules::TWO_TIGERS);
    let (tables, mut random) =
        (Tables::open(folder.as_ref(), &rules).unwrap(), stream(1, Purpose::Analysis, 0));
    let open = std::iter::repeat_with(|| scattered(&rules, &mut random))
        .flatten()
        .filter(|at| at.winner(&rules).is_none());
    // Only the children's side is stored, so the tigers' would pass by construction.
    let stored = open.filter(|at| at.to_move() == Side::Children);
    let decided: Vec<_> =
        stored.filter_map(|at| Some((at, tables.plies(&at).unwrap()?))).take(100_000).collect();
    decided.par_iter().for_each(|(position, plies)| {
        let winner = tables.result(position).unwrap().winner().unwrap();
        let after = position
            .moves(&rules)
            .into_iter()
            .map(|legal| tables.plies_to_win(&position.after(legal, &rules), winner).unwrap());
        let best = if winner == Side::Children {
            after.flatten().min()
        } else {
            after.map(Option::unwrap).max()
        };
        assert_eq!(best, Some(plies - 1), "{position}");
    });
    let perfect = Player::load(&format!("perfect:tables={folder}"), &rules).unwrap();
    decided[..1000].par_iter().for_each(|&(position, plies)| {
        let mut game = Game::starting_at(rules, position);
        while let Some(chosen) = perfect.choose(&game, 1).unwrap() {
            game.play(chosen).unwrap();
        }
        let winner = tables.result(&position).unwrap().winner();
        assert_eq!(
            (game.moves().len(), game.position().winner(&rules)),
            (plies as usize, winner),
            "{position}"
        );
    });
}
