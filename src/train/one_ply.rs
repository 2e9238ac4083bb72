//! Games that look only one ply ahead, and teach the value by TD(λ).
//!
//! A win that is a hundred plies away needs very many backups to be seen, so they must be cheap.
//! But the best of many noisy values is too high, and among moves that go round in circles such a
//! false hope feeds itself for ever. So the children must move on, and are credited with the move
//! that they played. Then they run into the truth.

use arrayvec::ArrayVec;
use rand::RngExt;
use rand::seq::IteratorRandom;
use rayon::prelude::*;

use super::Config;
use super::phases::Phase;
use super::replay::{Sample, ValueSample};
use super::starts::Archive;
use crate::engine::game::{MAX_MOVES, Position, Side, Value};
use crate::engine::net::{Evaluator, Network, exp};
use crate::engine::random::{Purpose, Random, stream};
use crate::{Result, Stop};

/// The positions that one thread plays from one random stream.
const PIECE: usize = 2048;
/// The children shun the positions of this many plies.
const RECENT_PLIES: usize = 16;
/// Values nearer to 0 than about this are not told apart by their ratio.
const NEGLIGIBLE: f32 = 0.002;
/// Below this value the children cannot hope to win.
const HOPELESS: f32 = 0.02;
/// A game that is given up has at least so many plies, and then ends with this chance at each.
const FEWEST_PLIES: usize = 4;
const GIVING_UP: f32 = 0.25;
/// The share of careless children's moves that are made without foresight.
const CARELESSNESS: f32 = 0.3;

#[derive(Default)]
pub struct OnePlyOutput {
    pub samples: Vec<ValueSample>,
    /// The share of the positions that has a policy too.
    pub with_policy: Vec<Sample>,
    pub surprises: Vec<Position>,
}

/// What all games share during one iteration.
pub struct OnePlyGames<'a> {
    pub config: &'a Config,
    pub network: &'a dyn Network,
    pub archive: &'a Archive,
}

#[derive(Clone, Copy)]
pub(super) struct Ply {
    pub position: Position,
    /// The value of the move that the position is credited with.
    pub credited: f32,
    /// The value of the move that was played.
    pub played: f32,
    /// What followed a random move says nothing about the position.
    pub was_random: bool,
    pub policy: Option<Sample>,
}

impl OnePlyGames<'_> {
    /// An iteration's games. They are all played to their end, so no checkpoint holds any.
    pub fn run(&self, iteration: u32, stop: &Stop) -> Result<OnePlyOutput> {
        let wanted = self.config.one_ply.positions;
        let piece = |index: usize| {
            stop.check()?;
            let number = u64::from(iteration) << 32 | index as u64;
            let random = stream(self.config.train.seed, Purpose::OnePly, number);
            Ok(self.run_piece(PIECE.min(wanted - index * PIECE), random))
        };
        let pieces = (0..wanted.div_ceil(PIECE)).into_par_iter().with_max_len(1).map(piece);
        let mut all = OnePlyOutput::default();
        for OnePlyOutput { samples, with_policy, surprises } in
            pieces.collect::<Result<Vec<_>>>()?
        {
            all.samples.extend(samples);
            all.with_policy.extend(with_policy);
            all.surprises.extend(surprises);
        }
        Ok(all)
    }

    fn run_piece(&self, wanted: usize, mut random: Random) -> OnePlyOutput {
        let Config { one_ply: settings, search, learner, .. } = self.config;
        let (mut network, mut output) = (self.network.evaluator(), OnePlyOutput::default());
        while output.samples.len() + output.with_policy.len() < wanted {
            let plies = self.play(&mut *network, &mut random);
            for (index, target) in targets(&plies, settings.lambda, search.discount) {
                let position = plies[index].position;
                let estimate = index.checked_sub(1).map(|before| plies[before].played);
                if estimate.is_some_and(|estimate| (target - estimate).abs() > settings.surprise) {
                    output.surprises.push(position);
                }
                if let Some(mut sample) = plies[index].policy {
                    sample.value = Value(target);
                    output.with_policy.push(sample);
                    continue;
                }
                let position =
                    if learner.mirror && random.random() { position.mirrored() } else { position };
                output.samples.push(ValueSample { position, value: Value(target) });
            }
        }
        output
    }

    fn play(&self, network: &mut dyn Evaluator, random: &mut Random) -> Vec<Ply> {
        let Config { rules, starts, selfplay, one_ply: settings, .. } = self.config;
        let (mut position, cut_off) = starts.draw(rules, self.archive, random);
        let (mut plies, mut values) =
            (Vec::with_capacity(starts.plies.min(256)), [Value::DRAW; MAX_MOVES]);
        while plies.len() < cut_off && position.winner(rules).is_none() {
            let mut successors = ArrayVec::<Position, MAX_MOVES>::new();
            position.for_each_move(rules, |legal| successors.push(position.after(legal, rules)));
            let (values, mover) = (&mut values[..successors.len()], position.to_move());
            network.values_after(&position, &successors, values);
            for (successor, value) in successors.iter().zip(values.iter_mut()) {
                *value = successor.winner(rules).map_or(*value, Value::win_for);
            }
            let best = values.iter().map(|value| value.for_side(mover)).fold(-1.0, f32::max);
            let value = Value::seen_by(mover, best);
            let is_hopeless_in = |phases: &[Phase]| {
                value.0 < HOPELESS && phases.iter().any(|phase| phase.includes(&position))
            };
            if is_hopeless_in(&settings.gives_up)
                && plies.len() >= FEWEST_PLIES
                && random.random::<f32>() < GIVING_UP
            {
                break;
            }
            let mut chosen = self.choose(mover, &successors, values, &plies, random);
            // Between good players all draws are worth the same, so tigers would never learn to hunt.
            if mover == Side::Children
                && is_hopeless_in(&settings.careless)
                && random.random::<f32>() < CARELESSNESS
            {
                let looks_safe = |&place: &usize| successors[place].prey(rules).is_empty();
                chosen = (0..successors.len()).filter(looks_safe).choose(random).unwrap_or(chosen);
            }
            let credited = if self.must_move_on(mover, value) { values[chosen] } else { value }.0;
            let was_random = random.random::<f32>() < selfplay.random_moves;
            if was_random {
                chosen = random.random_range(0..successors.len());
            }
            let has_policy = random.random::<f32>() < settings.policy_share;
            let policy = has_policy.then(|| self.policy(position, values, best));
            plies.push(Ply { position, credited, played: values[chosen].0, was_random, policy });
            position = successors[chosen];
        }
        plies
    }

    /// Whether a side with this value shuns recent positions, and is credited with what it played.
    fn must_move_on(&self, mover: Side, value: Value) -> bool {
        mover == Side::Children || (self.config.one_ply.tigers_move_on && value.0 < 0.0)
    }

    /// A sample that has no value yet. `best` is the best move's Q.
    fn policy(&self, position: Position, values: &[Value], best: f32) -> Sample {
        let (mut policy, sharpness) = ([0.0; MAX_MOVES], self.config.one_ply.sharpness);
        for (share, value) in policy.iter_mut().zip(values) {
            *share =
                exp(sharpness * libm::logf(odds(value.for_side(position.to_move())) / odds(best)));
        }
        Sample::new(position, Value::DRAW, &policy)
    }

    /// The place of the move with the best odds, after noise and shunning.
    fn choose(
        &self,
        mover: Side,
        successors: &[Position],
        values: &[Value],
        plies: &[Ply],
        random: &mut Random,
    ) -> usize {
        let settings = &self.config.one_ply;
        let recent = &plies[plies.len().saturating_sub(RECENT_PLIES)..];
        let mut best = (0, f32::MIN);
        for (place, (successor, value)) in successors.iter().zip(values).enumerate() {
            let noise = settings.noise * (2.0 * random.random::<f32>() - 1.0);
            let mut appeal = odds(value.for_side(mover)) * (1.0 + noise);
            if appeal > best.1
                && self.must_move_on(mover, *value)
                && recent.iter().any(|ply| ply.position == *successor)
            {
                appeal *= 1.0 - settings.shunning;
            }
            if appeal > best.1 {
                best = (place, appeal);
            }
        }
        best.0
    }
}

/// A scale on which equal ratios matter equally, for a faint hope as for a sure win. A draw is 1.
fn odds(q: f32) -> f32 {
    let (for_it, against) = (1.0 + q.abs() / NEGLIGIBLE, 1.000_01 - q.abs());
    if q >= 0.0 { for_it / against } else { against / for_it }
}

/// Each ply's place and its target, from the last ply back. A target is the credited value, moved by
/// a share `lambda` of how much better the game went on than the played move had promised.
pub(super) fn targets(
    plies: &[Ply],
    lambda: f32,
    discount: f32,
) -> impl Iterator<Item = (usize, f32)> {
    let mut later = plies.last().map_or(0.0, |ply| ply.played);
    plies.iter().enumerate().rev().map(move |(index, ply)| {
        let correction = if ply.was_random { 0.0 } else { lambda * (later - ply.played) };
        later = (discount * (ply.credited + correction)).clamp(-1.0, 1.0);
        (index, later)
    })
}
