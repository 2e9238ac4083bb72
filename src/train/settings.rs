//! The sections of a config that several stages of training read.

use serde::{Deserialize, Serialize};

use super::phases::{AnyPhase, Phase};
use crate::arena::{Openings, Schedule};
use crate::engine::game::{MAX_CHILDREN, Side};
use crate::engine::options::{AnyText, Flag, ListOf, MAX_SEED, OneOf, OrEmpty, section};
use crate::engine::search::MAX_SIMULATIONS;

section! {
    TrainSettings in "train" {
        iterations: u32 = 64, 1..=1_000_000;
        /// A time limit for each start of the trainer; 0 is none.
        minutes: f32 = 0.0, 0.0..=1e6;
        seed: u64 = 1, 0..=MAX_SEED;
        /// A model whose weights the run begins with; empty for random ones.
        start_from: String = String::new(), AnyText;
        /// Whether the rules are that model's unless others are named, and there is practice only
        /// if it has a practical value.
        follows_parent: bool = false, Flag;
        /// About how many checkpoints' models stay on disk; 0 keeps all.
        keep_models: u32 = 0, 0..=1_000_000;
        /// The iterations from one checkpoint to the next.
        save_every: u32 = 1, 1..=1_000_000;
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Followed {
    Start,
    Balanced,
}

impl From<Followed> for Openings {
    fn from(followed: Followed) -> Self {
        match followed {
            Followed::Start => Self::Random,
            Followed::Balanced => Self::Balanced,
        }
    }
}

section! {
    /// The matches that measure checkpoints.
    EvaluationSettings in "evaluation" {
        every: u32 = 8, 1..=1_000_000;
        opponent: String = "heuristic".into(), AnyText;
        games: usize = 8, 0..=Schedule::MAX_GAMES;
        simulations: u32 = 32, 0..=MAX_SIMULATIONS;
        /// The last checkpoint plays a longer match, for the figure that the run ends with.
        final_games: usize = 100, 0..=Schedule::MAX_GAMES;
        final_simulations: u32 = 200, 0..=MAX_SIMULATIONS;
        /// The most games a side in a match from balanced openings.
        balanced_games: usize = 40, 1..=Schedule::MAX_GAMES;
        /// The matches that the report's curve and the best checkpoint follow.
        openings: Followed = Followed::Start, OneOf(&[("start", Followed::Start), ("balanced", Followed::Balanced)]);
    }
}

section! {
    SelfPlaySettings in "selfplay" {
        /// The games in flight. One that ends is replaced at once.
        games: usize = 1024, 1..=1_000_000;
        /// The moves that each of them makes in an iteration.
        moves: usize = 64, 1..=100_000;
        /// The games that share each call to the network.
        batch: usize = 64, 1..=65_536;
        /// The share of moves that are random, so that the network also meets the positions
        /// that mistakes lead to.
        random_moves: f32 = 0.02, 0.0..=1.0;
    }
}

section! {
    /// The games that look only one ply ahead, and teach the value in bulk.
    OnePlySettings in "one_ply" {
        /// About how many positions they give in an iteration; 0 is none.
        positions: usize = 0, 0..=100_000_000;
        /// TD(λ)'s weight on what followed a move, beside the value that the move was chosen by.
        lambda: f32 = 0.7, 0.0..=1.0;
        /// By about this share, chance changes the odds of each move.
        noise: f32 = 0.05, 0.0..=1.0;
        /// The share of its odds that a move loses if the children would bring back a recent position.
        shunning: f32 = 0.26, 0.0..=1.0;
        /// Whether tigers who hope to win shun too, and are credited with the move that they played.
        tigers_move_on: bool = false, Flag;
        /// In these phases a game is soon cut off if the children cannot hope to win.
        gives_up: Vec<Phase> = Vec::new(), OrEmpty(ListOf(AnyPhase));
        /// In these phases such children make some moves without foresight.
        careless: Vec<Phase> = Vec::new(), OrEmpty(ListOf(AnyPhase));
        /// The share of the positions that teach the policy too, through the replay window.
        policy_share: f32 = 0.0, 0.0..=1.0;
        /// Their policy target is each move's odds to this power.
        sharpness: f32 = 4.0, 0.1..=1000.0;
        /// A position joins the archive if its target is this far from the network's value.
        surprise: f32 = 0.05, 0.0..=2.0;
    }
}

/// The side that the learner takes against other opponents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LearnersSide {
    Both,
    Tigers,
    Children,
}

impl LearnersSide {
    const NAMES: [(&str, Self); 3] =
        [("both", Self::Both), ("tigers", Self::Tigers), ("children", Self::Children)];

    pub const fn choices(self) -> &'static [Side] {
        match self {
            Self::Both => &Side::BOTH,
            Self::Tigers => &[Side::Tigers],
            Self::Children => &[Side::Children],
        }
    }
}

section! {
    /// The games in which the network does not meet itself.
    OpponentSettings in "opponents" {
        /// The share of games against one of `players`.
        share: f32 = 0.0, 0.0..=1.0;
        players: Vec<String> = vec!["heuristic:depth=2".into()], ListOf(AnyText);
        /// The share of games against one of the run's own earlier networks.
        earlier: f32 = 0.0, 0.0..=1.0;
        side: LearnersSide = LearnersSide::Both, OneOf(&LearnersSide::NAMES);
        /// A game that starts with more children than this meets none of those opponents.
        most_children: u8 = MAX_CHILDREN, 0..=MAX_CHILDREN;
        /// The share of games that the tigers play whole, to learn the practical value.
        practice: f32 = 0.0, 0.0..=1.0;
        /// The children in those games.
        practice_against: String = "heuristic:depth=5".into(), AnyText;
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OptimiserKind {
    AdamW,
    /// Muon for the blocks' weights, and AdamW for the rest.
    Muon,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceKind {
    Cpu,
    Gpu,
}

section! {
    LearnerSettings in "learner" {
        batch: usize = 1024, 1..=65_536;
        /// How often each position is trained on, on average.
        reuse: f32 = 1.5, 0.001..=1000.0;
        window: usize = 200_000, 1..=1_000_000_000;
        mirror: bool = true, Flag;
        optimiser: OptimiserKind = OptimiserKind::Muon, OneOf(&[("adamw", OptimiserKind::AdamW), ("muon", OptimiserKind::Muon)]);
        /// The steps between two of Muon's updates to a matrix.
        muon_every: u32 = 4, 1..=64;
        learning_rate: f32 = 0.006, 1e-9..=1e9;
        final_learning_rate: f32 = 0.0001, 0.0..=1e9;
        warmup_steps: u64 = 100, 0..=1_000_000_000;
        weight_decay: f32 = 0.05, 0.0..=10.0;
        /// The value loss's weight beside the policy's.
        value_weight: f32 = 4.0, 0.0..=1000.0;
        device: DeviceKind = DeviceKind::Cpu, OneOf(&[("cpu", DeviceKind::Cpu), ("gpu", DeviceKind::Gpu)]);
    }
}

impl LearnerSettings {
    /// On the CPU a batch is split into shards of one size, whatever the number of threads, and their
    /// gradients are added in order. So the sum has the same bits on any machine of one kind.
    pub const fn shard_size(&self) -> usize {
        match self.device {
            DeviceKind::Cpu => 512,
            DeviceKind::Gpu => 65_536,
        }
    }

    /// A straight line down to the final rate at step `planned`, scaled down while warming up.
    pub fn learning_rate_at(&self, step: u64, planned: u64) -> f64 {
        let progress = (step as f64 / planned.max(1) as f64).min(1.0);
        let (first, last) = (f64::from(self.learning_rate), f64::from(self.final_learning_rate));
        let warmup = ((step + 1) as f64 / self.warmup_steps.max(1) as f64).min(1.0);
        warmup * (first + progress * (last - first))
    }
}
