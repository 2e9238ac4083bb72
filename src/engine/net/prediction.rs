//! What the network says about a position.

use bytemuck::{Pod, Zeroable};

use super::features::phase;
use super::math::{finite, tanh};
use super::{Heads, OUTPUTS, PRACTICAL, WIN_LOGITS};
use crate::engine::game::{ACTIONS, Move, Position, Value};

/// A logit for each action, the value, the practical value, and 1 if there is one. It is as large
/// as the outputs, so that a pass can write them here and [`Self::finish`] them in place.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Prediction(pub [f32; OUTPUTS]);

impl Prediction {
    /// There must be a logit for each action.
    pub fn new(logits: &[f32], value: f32) -> Self {
        let mut prediction = Self::zeroed();
        prediction.0[..ACTIONS].copy_from_slice(logits);
        prediction.0[ACTIONS] = finite(value).clamp(-1.0, 1.0);
        prediction
    }

    pub fn from_outputs(outputs: &[f32], heads: Heads) -> Self {
        let mut prediction = Self::zeroed();
        prediction.0.copy_from_slice(outputs);
        prediction.finish(heads);
        prediction
    }

    /// Takes the value's logits from the position's own head, among a value layer's outputs.
    pub fn from_both_layers(
        outputs: &[f32],
        of_heads: &[f32],
        at: &Position,
        heads: Heads,
    ) -> Self {
        let (mut outputs, logits) = (outputs.to_vec(), of_heads.as_chunks::<2>().0);
        if !logits.is_empty() {
            [outputs[WIN_LOGITS[0]], outputs[WIN_LOGITS[1]]] = logits[phase(at) % logits.len()];
        }
        Self::from_outputs(&outputs, heads)
    }

    /// Replaces the value head's outputs with the values.
    #[inline]
    pub fn finish(&mut self, heads: Heads) {
        self.0[ACTIONS] = heads.value.value([0, 1, 2].map(|n| self.0[ACTIONS + n]));
        let practical = heads.has_practical.then(|| Value(tanh(self.0[PRACTICAL])));
        self.set_practical(practical);
    }

    #[inline]
    pub fn set_practical(&mut self, practical: Option<Value>) {
        self.0[PRACTICAL] = practical.unwrap_or_default().0;
        self.0[PRACTICAL + 1] = f32::from(practical.is_some());
    }

    /// Always finite, whatever the network gave.
    #[inline]
    pub fn logit(&self, legal: Move) -> f32 {
        finite(self.0[legal.action()])
    }

    /// The first of the moves with the highest logit. There must be one.
    pub fn likeliest(&self, moves: &[Move]) -> Move {
        moves
            .iter()
            .copied()
            .fold(moves[0], |a, b| if self.logit(b) > self.logit(a) { b } else { a })
    }

    #[inline]
    pub const fn value(&self) -> Value {
        Value(self.0[ACTIONS])
    }

    /// Only a network that has learned it has one.
    #[inline]
    pub fn practical(&self) -> Option<Value> {
        (self.0[PRACTICAL + 1] > 0.0).then_some(Value(self.0[PRACTICAL]))
    }
}
