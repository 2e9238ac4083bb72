//! A position with its targets: what self-play makes, and the learner learns from.

use serde::{Deserialize, Serialize};

use super::variants::Variant;
use crate::engine::game::{MAX_MOVES, Move, Position, Rules, Value};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub position: Position,
    pub value: Value,
    /// Most one-ply moves give none, since a policy costs more to learn than a value.
    pub policy: Option<Policy>,
    /// None under the run's own rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<Variant>,
}

impl Sample {
    /// Each legal move with its target probability; none without a policy. `own` are the run's rules.
    pub fn policy_target(&self, own: &Rules) -> impl Iterator<Item = (Move, f32)> {
        let weights = self.policy.as_ref().map_or(&[][..], |policy| policy.0.as_flattened());
        let total = weights.iter().map(|&weight| u32::from(weight)).sum::<u32>().max(1) as f32;
        let moves = self.position.moves(&own.in_variant(self.variant)).into_iter();
        moves.zip(weights).map(move |(legal, &weight)| (legal, f32::from(weight) / total))
    }
}

/// A byte for each legal move in turn, the likeliest being 255. It comes in two halves because serde
/// stops at arrays of 32.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Policy([[u8; MAX_MOVES / 2]; 2]);

impl Policy {
    pub fn new(shares: &[f32]) -> Self {
        let scale = 255.0 / shares.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let mut bytes = [[0; _]; 2];
        for (byte, share) in bytes.as_flattened_mut().iter_mut().zip(shares) {
            *byte = (share * scale + 0.5) as u8;
        }
        Self(bytes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().all(|&weight| weight == 0)
    }
}
