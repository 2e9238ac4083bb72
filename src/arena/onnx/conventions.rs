//! What a graph's outputs mean, where makers differ. Its metadata says so, or else positions show it.

use super::worker::Worker;
use crate::engine::game::scatter::{near_trap, scattered};
use crate::engine::game::{Position, Rules, Side};
use crate::engine::net::Prediction;
use crate::engine::random::{Purpose, stream};

/// For each side to move, so many positions that favour the children, and as many that favour the tigers.
const PROBES: usize = 16;
/// Values of the two kinds that differ by less than this on average show nothing.
const CLEAR_DIFFERENCE: f32 = 0.1;

/// The side for which a value of +1 is a win.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Perspective {
    Children,
    Tigers,
    Mover,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    Logits,
    Probabilities,
}

#[derive(Clone, Copy)]
pub struct Conventions {
    pub value: Perspective,
    pub policy: Policy,
}

impl Conventions {
    /// Those of our own export.
    pub const OURS: Self = Self { value: Perspective::Children, policy: Policy::Logits };

    /// Tries a network, whose outputs are taken as they come, on positions in which it is plain who is ahead.
    pub fn probe(rules: &Rules, worker: &mut Worker) -> Self {
        let (mut gains, mut are_probabilities) = ([0.0; 2], true);
        for mover in Side::BOTH {
            for (favoured, sign) in [(Side::Children, 1.0), (Side::Tigers, -1.0)] {
                // A network need not know such positions, and is then taken to be like ours.
                let Ok(predictions) = worker.predict(&favouring(favoured, mover, rules)) else {
                    return Self::OURS;
                };
                for prediction in &predictions {
                    gains[mover as usize] += sign * prediction.value().0 / predictions.len() as f32;
                    are_probabilities &= is_distribution(&prediction.logits);
                }
            }
        }
        let is_reversed = |mover: Side| gains[mover as usize] < -CLEAR_DIFFERENCE;
        let value = match Side::BOTH.map(is_reversed) {
            [true, true] => Perspective::Tigers,
            [true, false] => Perspective::Mover,
            [false, _] => Perspective::Children,
        };
        let policy = if are_probabilities { Policy::Probabilities } else { Policy::Logits };
        Self { value, policy }
    }

    /// A graph's outputs for a position, as ours would be.
    pub fn read(self, raw: &Prediction, position: &Position) -> Prediction {
        let owner = match self.value {
            Perspective::Children => Side::Children,
            Perspective::Tigers => Side::Tigers,
            Perspective::Mover => position.to_move(),
        };
        let logits = match self.policy {
            Policy::Logits => raw.logits,
            Policy::Probabilities => raw.logits.map(f32::ln),
        };
        Prediction::new(&logits, raw.value().for_side(owner))
    }
}

/// For the children, all of them stand near a trap. For the tigers, one more capture wins, and is on offer.
fn favouring(side: Side, mover: Side, rules: &Rules) -> Vec<Position> {
    let random = &mut stream(0, Purpose::Match, 0);
    let draw = |_| match side {
        Side::Children => near_trap(&rules.with_just(rules.children), 2, random),
        Side::Tigers => scattered(&rules.with_just(rules.resign_below), random)
            .filter(|position| position.prey(rules).count() > 1),
    };
    let drawn = (0..100 * PROBES).filter_map(draw);
    let suits =
        |position: &Position| position.to_move() == mover && position.winner(rules).is_none();
    drawn.filter(suits).take(PROBES).collect()
}

fn is_distribution(numbers: &[f32]) -> bool {
    numbers.iter().all(|&each| each >= 0.0) && (numbers.iter().sum::<f32>() - 1.0).abs() < 0.01
}
