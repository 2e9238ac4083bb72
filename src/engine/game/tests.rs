use rand::seq::IndexedRandom;

use super::*;
use crate::Stop;
use crate::engine::random::{Purpose, stream};

pub fn position(text: &str) -> Position {
    Position::parse(text, &Rules::TWO_TIGERS).unwrap()
}

pub fn game_at(text: &str) -> Game {
    Game::starting_at(Rules::TWO_TIGERS, position(text))
}

/// Seeded games of random moves, played to their end.
pub fn random_games(rules: Rules, count: u64) -> impl Iterator<Item = Game> {
    (0..count).map(move |index| {
        let mut random = stream(7, Purpose::Match, index);
        let mut game = Game::new(rules);
        while let Some(&chosen) = game.legal_moves().choose(&mut random) {
            game.play_unchecked(chosen);
        }
        game
    })
}

pub fn table_rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().skip(1).map(|line| line.split('\t').collect())
}

fn varied_games() -> impl Iterator<Item = Game> {
    let odd = Rules::TWO_TIGERS.with(&["children=9", "jump_stacks=false", "first=tigers"]).unwrap();
    let house = "two-tigers,must_capture=true,retreat=never,home_capacity=4,layout=...../...../..1../1...1/4.2.2";
    let all =
        Rules::PRESETS.map(|(_, rules)| rules).into_iter().chain([odd, house.parse().unwrap()]);
    all.flat_map(|rules| random_games(rules, 40))
}

#[test]
fn every_reference_position_has_its_winner_and_moves() {
    let rows: Vec<_> = table_rows(include_str!("../../../tests/data/moves.tsv")).collect();
    assert_eq!(rows.len(), 1134);
    for row in rows {
        let rules = Rules::preset(row[0]).unwrap();
        let position = Position::parse(row[1], &rules).unwrap();
        let moves = Move::names(&position.moves(&rules));
        let winner = position.winner(&rules).map_or("-".into(), |side| side.to_string());
        assert_eq!(winner, row[2], "{row:?}");
        assert_eq!(moves.join(" "), row[3].trim_matches('-'), "{row:?}");
    }
}

#[test]
fn every_reference_perft_matches() {
    let rows: Vec<_> = table_rows(include_str!("../../../tests/data/perft.tsv")).collect();
    assert_eq!(rows.len(), 36);
    for row in rows {
        let rules = Rules::preset(row[0]).unwrap();
        let expected: Vec<u64> = row[2].split(' ').map(|count| count.parse().unwrap()).collect();
        let position = Position::parse(row[1], &rules).unwrap();
        assert_eq!(perft(position, &rules, expected.len(), &Stop::default()).unwrap(), expected);
    }
}

#[test]
fn notation_and_keys_round_trip() {
    for game in varied_games() {
        let rules = game.rules();
        for position in game.positions() {
            assert_eq!(Position::parse(&position.to_string(), rules).unwrap(), *position);
            assert_eq!(Position::from_key(position.key()), *position);
        }
        for (position, played) in game.positions().iter().zip(game.moves()) {
            assert_eq!(position.parse_move(&played.to_string(), rules).unwrap(), *played);
        }
    }
}

#[test]
fn the_mirror_commutes_with_play() {
    for game in varied_games() {
        let rules = game.rules();
        for position in game.positions() {
            let (mirror, moves) = (position.mirrored(), position.moves(rules));
            assert_eq!(mirror.mirrored(), *position);
            assert_eq!(mirror.winner(rules), position.winner(rules));
            assert_eq!(mirror.moves(rules).len(), moves.len());
            for legal in moves {
                assert!(mirror.moves(rules).contains(&legal.mirrored()));
                let after = position.after(legal, rules);
                assert_eq!(mirror.after(legal.mirrored(), rules), after.mirrored());
            }
        }
    }
}

#[test]
fn only_a_jump_changes_the_number_of_children() {
    for game in varied_games() {
        for (pair, played) in game.positions().windows(2).zip(game.moves()) {
            let on_board: i8 = pair[1].cells().iter().filter(|&&cell| cell > 0).sum();
            assert_eq!(on_board as u8, pair[1].child_count());
            let eaten = pair[0].child_count() - pair[1].child_count();
            assert_eq!(eaten, u8::from(played.eaten().is_some()));
            let placed = pair[1].tigers().count() - pair[0].tigers().count();
            assert_eq!(placed, u32::from(played.from().is_none()));
        }
    }
}

#[test]
fn the_two_kinds_of_draw_are_told_apart() {
    let fixed = Rules::preset("two-tigers-fixed").unwrap();
    let shuffle = ["a1a2", "b4b5", "a2a1", "b5b4"];
    let limited = fixed.with(&["max_plies=7"]).unwrap();
    for (rules, plies, outcome) in
        [(fixed, 8, Outcome::Repetition), (limited, 7, Outcome::MoveLimit)]
    {
        let mut game = Game::new(rules);
        shuffle.iter().cycle().take(plies).for_each(|text| game.try_play(text).unwrap());
        assert_eq!(game.outcome(), Some(outcome));
        assert!(game.try_play("b5b4").is_err());
    }
}

#[test]
fn options_change_the_start_and_the_jumps() {
    let with = |options: &[&str]| Rules::TWO_TIGERS.with(options).unwrap();
    let rules = with(&["children=13", "placement=[c5,a3]", "first=tigers"]);
    assert_eq!(Position::start(&rules).to_string(), "..T../...../T..../...../23332 t");
    let stack = position("....T/...../...../...../T2.33 t");
    assert!(stack.parse_move("a1c1", &with(&[])).is_ok());
    assert!(stack.parse_move("a1c1", &with(&["jump_stacks=false"])).is_err());
}

#[test]
fn unplayable_rules_are_refused_with_the_reason() {
    for (base, option, reason) in [
        (Rules::TWO_TIGERS, "children=5", "over at the start"),
        (Rules::TWO_TIGERS, "placement=b2 d4", "ranks 3 to 5"),
        (Rules::TWO_TIGERS, "placement=b4 b4", "different points"),
        (Rules::TWO_TIGERS, "home_capacity=2", "a home starts with 3"),
        (Rules::TWO_TIGERS, "layout=...../...../...../2..../22222", "stacks only on the last"),
        (
            Rules::TWO_TIGERS,
            "layout=11111/11111/1111./...../.....",
            "too few points for the tigers",
        ),
        (Rules::TWO_TIGERS, "layout=...../...../...../...../..55.", "raise it to 5"),
        (Rules::THREE_TIGERS, "placement=b4 d4", "3 points"),
        (Rules::THREE_TIGERS, "placement=b4 a4 a5", "fixed triangle"),
    ] {
        let error = base.with(&[option]).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn impossible_positions_are_refused_with_the_reason() {
    for (rules, text, reason) in [
        (Rules::TWO_TIGERS, "TTT../...../...../...../33333 c", "3 tigers"),
        (Rules::TWO_TIGERS, "TT.../...../...../1..../33333 c", "16 children"),
        (Rules::TWO_TIGERS, "TT.../...../...../...../43332 c", "3 at most"),
        (Rules::TWO_TIGERS, "TT.../...../...../2..../33331 c", "a2 is no home"),
        (Rules::TWO_TIGERS, "T..../...../...../...../33333 c", "must be t"),
        (Rules::TWO_TIGERS, "TT.../...../...../33333 c", "five ranks"),
        (Rules::THREE_TIGERS, "T..../TT.../...../...../55555 c", "fixed triangle"),
    ] {
        let error = Position::parse(text, &rules).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_game_cannot_begin_in_a_position_of_other_rules() {
    let crowded = Position::start(&Rules::THREE_TIGERS);
    assert!(Game::from_position(Rules::THREE_TIGERS, crowded).is_ok());
    let error = Game::from_position(Rules::TWO_TIGERS, crowded).unwrap_err().to_string();
    assert!(error.contains("25 children"), "{error}");
}

#[test]
fn every_reference_position_under_house_rules_has_its_winner_moves_and_counts() {
    let rows: Vec<_> = table_rows(include_str!("../../../tests/data/house-rules.tsv")).collect();
    assert_eq!(rows.len(), 360);
    for row in rows {
        let rules: Rules = row[0].parse().unwrap();
        let position = Position::parse(row[1], &rules).unwrap();
        let winner = position.winner(&rules).map_or("-".into(), |side| side.to_string());
        assert_eq!(winner, row[2], "{row:?}");
        assert_eq!(
            Move::names(&position.moves(&rules)).join(" "),
            row[3].trim_matches('-'),
            "{row:?}"
        );
        let counts: Vec<u64> = row[4].split(' ').map(|count| count.parse().unwrap()).collect();
        assert_eq!(
            perft(position, &rules, counts.len(), &Stop::default()).unwrap(),
            counts,
            "{row:?}"
        );
    }
}

#[test]
fn rules_read_back_from_their_name_and_their_json() {
    for game in varied_games().step_by(40) {
        let rules = *game.rules();
        assert_eq!(rules.to_string().parse(), Ok(rules));
        assert_eq!(serde_json::from_value::<Rules>(serde_json::json!(rules)).unwrap(), rules);
    }
    let spelt_out = ["home_capacity=3", "layout=...../...../...../...../33333"];
    assert_eq!(Rules::TWO_TIGERS.with(&spelt_out), Ok(Rules::TWO_TIGERS));
}

#[test]
fn a_layout_sets_the_children_and_keeps_tigers_off_them() {
    let rules = Rules::TWO_TIGERS.with(&["layout=...../...../..1../11111/22222"]).unwrap();
    assert_eq!((rules.children, rules.home_capacity(), rules.placements().len()), (16, 4, 91));
    assert!(
        Game::new(rules).try_play("T@c3").unwrap_err().to_string().ends_with("that point is taken")
    );
    assert!(rules.with(&["children=12"]).unwrap_err().to_string().contains("rules.layout has 16"));
}

#[test]
fn house_rules_say_why_a_move_is_refused() {
    let refusal = |option, at, text| {
        let rules = Rules::TWO_TIGERS.with(&[option]).unwrap();
        position(at).parse_move(text, &rules).unwrap_err().to_string()
    };
    assert!(
        refusal("must_capture=true", "T1..T/...../...../...../33... t", "e5e4")
            .ends_with("must eat")
    );
    assert!(
        refusal("retreat=not-home", "T...T/...../...../..1../33... c", "c2c1")
            .ends_with("back there")
    );
}

#[test]
fn moves_and_actions_are_played_and_undone_with_the_history_intact() {
    for whole in varied_games().step_by(7) {
        let mut game = Game::new(*whole.rules());
        for &played in whole.moves() {
            let seen = game.times_seen(&game.position());
            assert_eq!(game.play_action(played.action()), Ok(played));
            assert_eq!(game.undo(), Some(played));
            assert_eq!(game.times_seen(&game.position()), seen);
            game.play(played).unwrap();
        }
        assert_eq!(game.outcome(), whole.outcome());
        let refused = game.play(whole.moves()[0]);
        assert!(matches!(
            refused,
            Err(IllegalMove::Refused { objection: Objection::GameOver, .. })
        ));
        assert!(game.play_action(9999).is_err() && game.positions() == whole.positions());
    }
}

#[test]
fn only_a_capture_changes_the_parity() {
    for game in random_games(Rules::TWO_TIGERS, 20) {
        for (pair, played) in game.positions().windows(2).zip(game.moves()).skip(2) {
            assert!(pair[0].is_odd() == pair[1].is_odd() || played.eaten().is_some());
        }
    }
}
