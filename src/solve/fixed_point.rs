//! Answers one question for one layer.
//!
//! With the children to move, they reach their goal if some move does. With the tigers to move,
//! if every move does. Starting from "nowhere" and growing finds where they can force a win;
//! starting from "everywhere" and shrinking finds where they can avoid losing. Either way the end
//! is unique, so threads may visit groups in any order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

use rayon::prelude::*;

use super::Question;
use super::arrangements::{Group, Layout};
use super::child_moves::{ChildMoves, Scratch};
use super::jumps::{Solved, without_a_good_jump};
use super::pairs::TigerPairs;
use super::stale::{Numbers, StaleRows};
use crate::engine::game::Rules;
use crate::{Result, Stop};

/// Where the children reach their goal.
pub struct Answer {
    /// With the children to move.
    pub rows: Vec<TigerPairs>,
    /// Mirror images are counted separately in these three.
    pub positions: u64,
    pub with_tigers_to_move: u64,
    pub with_children_to_move: u64,
}

/// `below` is the layer with one child fewer, unless the children have lost there.
pub fn answer(
    question: Question,
    layout: &Layout,
    below: Option<Solved<'_>>,
    rules: &Rules,
    stop: &Stop,
) -> Result<Answer> {
    let child_moves = ChildMoves::new(layout, rules);
    // The pairs whose result depends on the tigers' steps. The others are settled by their jumps.
    let mut open = vec![TigerPairs::NONE; layout.rows()];
    layout.split(&mut open).into_par_iter().zip(&layout.groups).try_for_each(|(rows, group)| {
        without_a_good_jump(layout, group, below.as_ref(), rules, rows);
        rows.iter_mut().for_each(|row| *row = *row & child_moves.undecided);
        stop.check()
    })?;
    drop(below);
    let mut reached = match question {
        Question::CanWin => vec![TigerPairs::NONE; layout.rows()],
        Question::CanSurvive => open.clone(),
    };
    if rules.must_capture {
        settle_forced_jumps(layout, rules, &mut open, &mut reached);
    }
    let groups = layout.split(&mut reached).into_iter().map(RwLock::new).collect();
    let iteration =
        Iteration { question, layout, child_moves, groups, stale: StaleRows::all(layout) };
    iteration.converge(&open, stop)?;
    Ok(iteration.finish(open))
}

/// Tigers who must capture have no steps where they have a jump. If no jump helps them there, the
/// children have reached their goal for good.
fn settle_forced_jumps(
    layout: &Layout,
    rules: &Rules,
    open: &mut [TigerPairs],
    reached: &mut [TigerPairs],
) {
    let groups = layout.split(open).into_par_iter().zip(layout.split(reached)).zip(&layout.groups);
    groups.for_each(|((open, reached), group)| {
        // With no layer below every jump is good, which leaves the pairs that have none.
        let mut without_a_jump = vec![TigerPairs::NONE; open.len()];
        without_a_good_jump(layout, group, None, rules, &mut without_a_jump);
        for ((open, reached), free) in open.iter_mut().zip(reached).zip(without_a_jump) {
            (*reached, *open) = (*reached | *open & !free, *open & free);
        }
    });
}

struct Iteration<'a> {
    question: Question,
    layout: &'a Layout,
    child_moves: ChildMoves<'a>,
    /// Where the goal is reached with the tigers to move, as far as is known.
    groups: Vec<RwLock<&'a mut [TigerPairs]>>,
    stale: StaleRows<'a>,
}

impl Iteration<'_> {
    fn converge(&self, open: &[TigerPairs], stop: &Stop) -> Result<()> {
        let (count, changed) = (self.groups.len(), AtomicBool::new(true));
        let mut upwards = false;
        while changed.swap(false, Ordering::Relaxed) {
            // Going each way in turn lets news travel far in a single sweep.
            upwards = !upwards;
            (0..count).into_par_iter().try_for_each_init(Scratch::default, |scratch, step| {
                if self.visit(if upwards { step } else { count - 1 - step }, open, scratch) {
                    changed.store(true, Ordering::Relaxed);
                }
                stop.check()
            })?;
        }
        Ok(())
    }

    /// Brings a group's stale rows up to date. Returns whether any changed.
    fn visit(&self, index: usize, open: &[TigerPairs], scratch: &mut Scratch) -> bool {
        if !self.stale.has_any(index) {
            return false;
        }
        let group = &self.layout.groups[index];
        let open = &open[group.rows.clone()];
        let numbers = self.take_stale(index, open);
        if numbers.is_empty() {
            return false;
        }
        let updated = self.with_children_to_move(group, &numbers, scratch);
        let (in_the_field, fillings) =
            (TigerPairs::within(!group.field), &self.layout.fillings(group).all);
        for (row, number) in updated.iter_mut().zip(numbers.iter().copied().map(usize::from)) {
            let denied = in_the_field & fillings[number].pairs & !*row;
            *row = open[number] & !denied.before_a_step();
        }
        let mut changed = Numbers::new();
        let mut rows = self.groups[index].write().unwrap_or_else(PoisonError::into_inner);
        for (&number, &row) in numbers.iter().zip(&*updated) {
            let old = &mut rows[usize::from(number)];
            let new = *old & !open[usize::from(number)] | row;
            if *old != new {
                *old = new;
                changed.push(number);
            }
        }
        drop(rows);
        if !changed.is_empty() {
            self.stale.mark_neighbours(group, &changed);
        }
        !changed.is_empty()
    }

    /// A group's stale rows, but for those that have gone as far as they can.
    fn take_stale(&self, index: usize, open: &[TigerPairs]) -> Numbers {
        let rows = self.groups[index].read().unwrap_or_else(PoisonError::into_inner);
        let limit = |number: usize| {
            if self.question == Question::CanWin { open[number] } else { TigerPairs::NONE }
        };
        self.stale.take(index, |number| rows[number] & open[number] != limit(number))
    }

    /// For some rows of a group, where a child's move reaches the goal.
    fn with_children_to_move<'s>(
        &self,
        group: &Group,
        numbers: &[u16],
        found: &'s mut Scratch,
    ) -> &'s mut [TigerPairs] {
        let goal = |index: usize| self.groups[index].read().unwrap_or_else(PoisonError::into_inner);
        self.child_moves.reaching(goal, group, numbers, found)
    }

    /// Counts, and overwrites `rows` with the answer for the children to move.
    fn finish(&self, mut rows: Vec<TigerPairs>) -> Answer {
        let groups =
            self.layout.split(&mut rows).into_par_iter().zip(&self.layout.groups).zip(&self.groups);
        let counts =
            groups.map_init(Scratch::default, |scratch, ((rows, group), tigers_to_move)| {
                let all: Numbers = (0..rows.len() as u16).collect();
                rows.copy_from_slice(self.with_children_to_move(group, &all, scratch));
                let tigers_to_move = tigers_to_move.read().unwrap_or_else(PoisonError::into_inner);
                let vacant = self
                    .layout
                    .fillings(group)
                    .all
                    .iter()
                    .map(|f| (!group.field & !f.occupied).count());
                let positions =
                    vacant.map(|vacant| u64::from(vacant * vacant.saturating_sub(1) / 2)).sum();
                let count = |rows: &[TigerPairs]| rows.iter().map(TigerPairs::count).sum::<u64>();
                [positions, count(&tigers_to_move), count(rows)]
                    .map(|count| count * if group.is_symmetric() { 1 } else { 2 })
            });
        let [positions, with_tigers_to_move, with_children_to_move] =
            counts.reduce(|| [0; 3], |a, b| [a[0] + b[0], a[1] + b[1], a[2] + b[2]]);
        Answer { rows, positions, with_tigers_to_move, with_children_to_move }
    }
}
