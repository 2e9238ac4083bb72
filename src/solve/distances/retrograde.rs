//! Finds one winner's depths in one layer, by going backwards from the end a move at a time.
//!
//! As in the plain solve, the sets hold the positions that are good for the children: those that
//! they win within the present depth, or those that they do not lose within it. A position's depth
//! is the one at which it enters the first kind of set, or leaves the second. Unlike there, every
//! row must finish one depth before any begins the next.

use rayon::prelude::*;

use super::file::{DistanceFile, LongestWin, PackedDepths};
use super::jump_depths::{Below, jump_depths};
use super::places::{Places, RowPlaces};
use super::{NEVER, plies};
use crate::engine::error::require;
use crate::engine::game::{Rules, Side};
use crate::solve::Question;
use crate::solve::arrangements::{Layout, Location};
use crate::solve::child_moves::{ChildMoves, Scratch};
use crate::solve::jumps::without_a_good_jump;
use crate::solve::layer_file::LayerFile;
use crate::solve::pairs::TigerPairs;
use crate::solve::stale::Numbers;
use crate::{Result, Stop};

/// `below` has the distances with one child fewer, unless the children have lost there. `progress`
/// hears how many more positions with the children to move have their depth.
pub fn measure(
    winner: Side,
    results: &LayerFile,
    below: Option<&DistanceFile>,
    stop: &Stop,
    progress: &dyn Fn(u64),
) -> Result<PackedDepths> {
    let (rules, counts) = (&results.header.rules, results.header.counts);
    let layout = &Layout::new(counts.children, rules.home_capacity());
    let places = &Places::new(layout);
    if counts.won_by(winner) == [0, 0] {
        return Ok(PackedDepths::none(places.count()));
    }
    let read_below = |file: &DistanceFile| {
        let layout = Layout::new(counts.children - 1, rules.home_capacity());
        let places = Places::new(&layout);
        Result::<_>::Ok(Below { depths: file.depths(winner, places.count())?, layout, places })
    };
    let below = below.map(read_below).transpose()?;
    let jumps = jump_depths(winner, layout, places, below.as_ref(), rules, stop)?;
    drop(below);
    let child_moves = ChildMoves::new(layout, rules);
    let retrograde = Retrograde { winner, rules, layout, places, jumps, child_moves, stop };
    let mut state = retrograde.first_state(results.rows(Question::about(winner), layout)?);

    let mut longest = None;
    for depth in 0..NEVER {
        let by_children = retrograde.children_move(&mut state, depth)?;
        let by_tigers = retrograde.tigers_move(&mut state, depth)?;
        progress(by_children.positions);
        for (found, to_move) in [(by_children, Side::Children), (by_tigers, Side::Tigers)] {
            if let Some(location) = found.example {
                let position = layout.position(location, to_move);
                longest = Some(LongestWin { plies: plies(depth, winner, to_move), position });
            }
        }
        if by_tigers.example.is_none() && state.rows.par_iter().all(|row| row.due == NEVER) {
            break;
        }
    }
    require!(
        state.rows.par_iter().all(|row| row.missing == 0),
        "with {} children some wins take more than {} moves, which is more than distances can hold",
        counts.children,
        NEVER - 1
    );
    // The sets make room for the compressed depths.
    drop((retrograde, state.children_to_move, state.tigers_to_move));
    PackedDepths::new(&state.depths, longest)
}

struct Retrograde<'a> {
    winner: Side,
    rules: &'a Rules,
    layout: &'a Layout,
    places: &'a Places,
    jumps: Vec<u8>,
    child_moves: ChildMoves<'a>,
    stop: &'a Stop,
}

struct State {
    children_to_move: Vec<TigerPairs>,
    tigers_to_move: Vec<TigerPairs>,
    /// For each group, the rows of `tigers_to_move` that the last depth changed.
    changed: Vec<Vec<u16>>,
    rows: Vec<RowState>,
    depths: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct RowState {
    /// The won positions, with the children to move, that have no depth yet.
    missing: u16,
    /// The next depth at which a position with the tigers to move may change.
    due: u8,
}

/// The positions that got their depth in one step.
#[derive(Clone, Copy, Default)]
struct Found {
    positions: u64,
    example: Option<Location>,
}

impl Found {
    fn and(self, other: Self) -> Self {
        Self {
            positions: self.positions + other.positions,
            example: self.example.or(other.example),
        }
    }

    fn note_example(&mut self, group: usize, number: usize, pairs: TigerPairs) {
        if self.example.is_none() {
            self.example = pairs.any().map(|tigers| Location { group, number, tigers });
        }
    }
}

impl Retrograde<'_> {
    /// `solved` is where the children reach their goal in the end. Its memory is used again.
    fn first_state(&self, mut solved: Vec<TigerPairs>) -> State {
        let mut rows = vec![RowState::default(); self.layout.rows()];
        let groups =
            (self.layout.split(&mut solved), self.layout.split(&mut rows), &self.layout.groups);
        groups.into_par_iter().for_each(|(solved, rows, group)| {
            for (number, (solved, row)) in solved.iter_mut().zip(rows).enumerate() {
                let all = TigerPairs::within(self.layout.vacant(group, number));
                let first = if self.winner == Side::Children { TigerPairs::NONE } else { all };
                row.missing = (*solved & all ^ first).count() as u16;
                *solved = first;
            }
        });
        State {
            tigers_to_move: solved
                .par_iter()
                .map(|&row| row & self.child_moves.undecided)
                .collect(),
            children_to_move: solved,
            changed: vec![Vec::new(); self.layout.groups.len()],
            rows,
            depths: vec![NEVER; self.places.count()],
        }
    }

    fn children_move(&self, state: &mut State, depth: u8) -> Result<Found> {
        let Self { layout, places, .. } = *self;
        let goal = |index: usize| &state.tigers_to_move[layout.groups[index].rows.clone()];
        let groups = (
            layout.split(&mut state.children_to_move),
            layout.split(&mut state.rows),
            places.split(&mut state.depths),
        );
        let found = groups.into_par_iter().enumerate().map_init(
            Scratch::default,
            |scratch, (index, (good, rows, depths))| {
                let (group, mut found) = (&layout.groups[index], Found::default());
                if rows.iter().all(|row| row.missing == 0) {
                    return Ok(found);
                }
                // One move is enough to win, but a loss takes every move.
                let (numbers, updated) = if self.winner == Side::Children {
                    self.child_moves.reaching_changed(
                        &state.tigers_to_move,
                        &state.changed,
                        group,
                        scratch,
                    )
                } else {
                    let numbers: Numbers = (0..rows.len() as u16)
                        .filter(|&number| rows[usize::from(number)].missing > 0)
                        .collect();
                    let updated = self.child_moves.reaching(goal, group, &numbers, scratch);
                    (numbers, updated)
                };
                for (&reached, number) in
                    updated.iter().zip(numbers.iter().copied().map(usize::from))
                {
                    if rows[number].missing == 0 {
                        continue;
                    }
                    let now = if self.winner == Side::Children {
                        good[number] | reached
                    } else {
                        reached
                    };
                    let changed = now ^ std::mem::replace(&mut good[number], now);
                    if changed == TigerPairs::NONE {
                        continue;
                    }
                    let (row, depths) =
                        (&mut rows[number], &mut depths[places.of_row(group, number)]);
                    let (in_row, missing) =
                        (RowPlaces::new(layout.vacant(group, number)), row.missing);
                    changed.filter(|one, other| {
                        depths[in_row.of(one, other)] = depth;
                        row.missing = row.missing.saturating_sub(1);
                        true
                    });
                    row.due = depth;
                    found.positions += u64::from(missing - row.missing);
                    found.note_example(index, number, changed);
                }
                found.positions *= if group.is_symmetric() { 1 } else { 2 };
                self.stop.check().map(|()| found)
            },
        );
        found.try_reduce(Found::default, |one, other| Ok(one.and(other)))
    }

    fn tigers_move(&self, state: &mut State, depth: u8) -> Result<Found> {
        let Self { layout, places, .. } = *self;
        let groups = (
            layout.split(&mut state.tigers_to_move),
            layout.split(&mut state.rows),
            &mut state.changed,
        );
        let found = groups.into_par_iter().enumerate().map(|(index, (good, rows, changed))| {
            let (group, mut found) = (&layout.groups[index], Found::default());
            changed.clear();
            if rows.iter().all(|row| row.due > depth) {
                return Ok(found);
            }
            // Tigers who must capture may step only where they have no jump.
            let mut may_step =
                vec![!TigerPairs::NONE; if self.rules.must_capture { rows.len() } else { 0 }];
            if self.rules.must_capture {
                without_a_good_jump(layout, group, None, self.rules, &mut may_step);
            }
            let after_a_step = &state.children_to_move[group.rows.clone()];
            let jumps = &self.jumps[places.of_group(index)];
            for (number, row) in rows.iter_mut().enumerate().filter(|(_, row)| row.due <= depth) {
                let vacant = layout.vacant(group, number);
                let all = TigerPairs::within(vacant);
                let escapes = (all & !after_a_step[number]).before_a_step();
                let escapes = may_step.get(number).map_or(escapes, |&may_step| escapes & may_step);
                let (held, before) = (all & self.child_moves.undecided & !escapes, good[number]);
                // No step helps the tigers from these, so all depends on their jumps.
                let waiting = held & if self.winner == Side::Children { !before } else { before };
                let (jumps, in_row) =
                    (&jumps[places.of_row(group, number)], RowPlaces::new(vacant));
                row.due = NEVER;
                let settled = waiting.filter(|one, other| {
                    let jump = jumps[in_row.of(one, other)];
                    row.due = row.due.min(if jump > depth { jump } else { NEVER });
                    jump <= depth
                });
                good[number] = if self.winner == Side::Children {
                    before | settled
                } else {
                    waiting & !settled
                };
                if good[number] != before {
                    changed.push(number as u16);
                    found.note_example(index, number, good[number] ^ before);
                }
            }
            self.stop.check().map(|()| found)
        });
        found.try_reduce(Found::default, |one, other| Ok(one.and(other)))
    }
}
