//! Starts in which the result is in doubt.
//!
//! A referee plays each candidate out with `heuristic`. Some starts give the children only just
//! enough to win, since that is where even strong players differ. The others are short wins for one
//! side or the other, which keep either from being far ahead over the set at any level of skill.

use crate::Stop;
use crate::engine::agent::{Agent, Session};
use crate::engine::game::scatter::{near_trap, scattered};
use crate::engine::game::{Game, Outcome, Position, Rules, Side};
use crate::engine::random::Random;

/// A capture must also work at this depth, or good children would nearly always get away.
const DEEP_DEPTH: u32 = 6;
const KEEN_DEPTH: u32 = 3;
const DULL_DEPTH: u32 = 1;
/// The referee's games are cut off after so many plies.
const SHORT_CAPTURE: u32 = 14;
const SHORT_TRAP: u32 = 32;
const LONG_TRAP: u32 = 120;
/// Of so many starts for a long trap, that with the fewest children is taken.
const CHOICES: usize = 4;
/// Under odd rules no start may be in doubt, and any open one is then taken.
const ATTEMPTS: usize = 1000;

enum Kind {
    LongTrap,
    ShortTrap,
    Capture,
}

/// The kind of each start, in turn. Weak children do badly in long traps and strong ones well, and
/// this mix holds both to between a quarter and three quarters of the points.
const KINDS: [Kind; 8] = {
    use Kind::{Capture, LongTrap, ShortTrap};
    [LongTrap, Capture, ShortTrap, LongTrap, ShortTrap, Capture, LongTrap, ShortTrap]
};

/// Start `index` of a match.
pub fn balanced_start(rules: &Rules, index: usize, random: &mut Random) -> Position {
    let kind = &KINDS[index % KINDS.len()];
    // One capture decides the game only where the children have none to spare.
    let fewest = Rules {
        children: rules.resign_below,
        home_capacity: Some(rules.home_capacity()),
        ..*rules
    };
    let drawn = (0..ATTEMPTS).filter_map(|_| match kind {
        Kind::LongTrap => scattered(rules, random),
        Kind::ShortTrap => near_trap(rules, random),
        Kind::Capture => scattered(&fewest, random),
    });
    let quiet: Vec<Position> = drawn.filter(|at| is_quiet(at, rules)).collect();
    let mut candidates = quiet.iter().copied();
    let found = match kind {
        Kind::Capture => candidates.find(|&start| {
            needs_skill(start, rules, Side::Tigers, SHORT_CAPTURE)
                && play_out(start, rules, [DEEP_DEPTH; 2], SHORT_CAPTURE)
                    == Some(Outcome::Win(Side::Tigers))
        }),
        Kind::ShortTrap => {
            candidates.find(|&start| needs_skill(start, rules, Side::Children, SHORT_TRAP))
        }
        Kind::LongTrap => candidates
            .filter(|&start| needs_dull_tigers(start, rules))
            .take(CHOICES)
            .min_by_key(Position::child_count),
    };
    found.or(quiet.first().copied()).unwrap_or(Position::start(rules))
}

/// The game is not over, and no child hangs.
fn is_quiet(position: &Position, rules: &Rules) -> bool {
    position.winner(rules).is_none() && position.prey(rules).is_empty()
}

/// A side soon wins, but only if it looks ahead.
fn needs_skill(start: Position, rules: &Rules, side: Side, plies: u32) -> bool {
    let wins = |depth| {
        let depths = Side::BOTH.map(|each| if each == side { depth } else { KEEN_DEPTH });
        play_out(start, rules, depths, plies) == Some(Outcome::Win(side))
    };
    wins(KEEN_DEPTH) && !wins(DULL_DEPTH)
}

/// The children win, but only if the tigers do not look ahead.
fn needs_dull_tigers(start: Position, rules: &Rules) -> bool {
    let wins = |depth| {
        play_out(start, rules, [depth, KEEN_DEPTH], LONG_TRAP) == Some(Outcome::Win(Side::Children))
    };
    wins(DULL_DEPTH) && !wins(KEEN_DEPTH)
}

/// `depths` are the tigers' and the children's.
fn play_out(start: Position, rules: &Rules, depths: [u32; 2], plies: u32) -> Option<Outcome> {
    let short = Rules { max_plies: rules.max_plies.min(plies), ..*rules };
    let (mut game, stop) = (Game::starting_at(short, start), Stop::default());
    let mut sessions = depths.map(|depth| Session::new(&Agent::heuristic(depth)));
    loop {
        let session = &mut sessions[game.position().to_move() as usize];
        match session.choose_each(std::slice::from_ref(&game), 1, &stop).as_deref() {
            Ok([Some(choice)]) => game.play_unchecked(choice.chosen),
            _ => return game.outcome(),
        }
    }
}
