//! Every key of a training config. The defaults are the recipe.

use serde::{Deserialize, Serialize};

use crate::arena::Schedule;
use crate::engine::game::Side;
use crate::engine::net::{DISCOUNTS, MAX_WIDTH, MIN_WIDTH};
use crate::engine::options::{
    Allowed, AnyText, Given, ListOf, MAX_SEED, OneOf, OrEmpty, RawValue, section,
};
use crate::engine::search::MAX_SIMULATIONS;
use crate::engine::text::plain;
use crate::train::variants;

const MAX_ITERATIONS: u32 = 100_000_000;

section! {
    TrainSettings in "train" {
        /// The whole run's wall time.
        minutes: f32 = 2.0, 1e-6..=100_000.0;
        /// A length that takes the place of the time.
        iterations: Option<u32> = None, Given(1..=MAX_ITERATIONS);
        seed: u64 = 1, 0..=MAX_SEED;
        /// A model whose weights the run begins with; empty for random ones.
        start_from: String = String::new(), AnyText;
        /// The options of `[rules]` that are drawn afresh for each game.
        vary: Vec<String> = Vec::new(), OrEmpty(ListOf(VariedOption));
        /// How many checkpoints' models are kept; 0 keeps all.
        keep_models: u32 = 8, 0..=1_000_000;
        /// The iterations from one checkpoint to the next.
        save_every: u32 = 25, 1..=1_000_000;
    }
}

struct VariedOption;

impl Allowed<String> for VariedOption {
    fn read(&self, value: &RawValue) -> Option<String> {
        let name = plain(&AnyText.read(value)?).replace(['-', ' '], "_");
        variants::OPTIONS.iter().any(|(known, _)| *known == name).then_some(name)
    }

    fn describe(&self) -> String {
        format!("one of {}", variants::OPTIONS.map(|(name, _)| format!("\"{name}\"")).join(", "))
    }
}

section! {
    NetworkSettings in "network" {
        /// Left out, it is fitted to the run's length.
        width: Option<usize> = None, Given(MIN_WIDTH..=MAX_WIDTH);
    }
}

section! {
    /// The share of games for each kind of start. The rest begin as real games do.
    StartSettings in "starts" {
        near_trap: f32 = 0.25, 0.0..=1.0;
        scattered: f32 = 0.49, 0.0..=1.0;
        /// Where an earlier game surprised the network.
        archived: f32 = 0.25, 0.0..=1.0;
        /// Where games from those three kinds of start are cut off.
        plies: usize = 64, 1..=100_000;
    }
}

section! {
    SelfPlaySettings in "selfplay" {
        /// Those that are played, and learned from, in a round.
        positions: usize = 32_768, 1..=100_000_000;
        /// TD(λ)'s weight on what followed a move, beside the value that the move was chosen by.
        lambda: f32 = 0.88, 0.0..=1.0;
        /// By about this share, chance changes the odds of each move that is not searched.
        noise: f32 = 0.05, 0.0..=1.0;
        /// The share of its odds that such a move loses if it brings back an earlier position.
        shunning: f32 = 0.26, 0.0..=1.0;
        /// The share of those moves whose odds teach the policy too.
        policy_share: f32 = 0.2, 0.0..=1.0;
        /// How much steeper the discount is when a run begins.
        early_decay: f32 = 0.04, 0.0..=0.4;
    }
}

section! {
    SearchedPlies in "search" {
        /// The share of plies that are searched, and take their move and both targets from the search.
        share: f32 = 0.01, 0.0..=1.0;
        simulations: u32 = 16, 1..=MAX_SIMULATIONS;
        /// Left out, it is that of `train.start_from`, or the usual one.
        discount: Option<f32> = None, Given(DISCOUNTS);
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
        side: LearnersSide = LearnersSide::Both, OneOf(&LearnersSide::NAMES);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceKind {
    Cpu,
    Gpu,
}

section! {
    LearnerSettings in "learner" {
        /// At the start. Left out, it is lower for a network that has been trained already.
        learning_rate: Option<f32> = None, Given(1e-9..=1e9);
        batch_size: usize = 2048, 1..=1_000_000;
        /// The newest positions, which the learner draws from.
        window: usize = 32_768, 1..=1_000_000_000;
        /// The weights that play are an average over about this share of the run so far.
        averaging: f32 = 0.02, 0.0..=1.0;
        device: DeviceKind = DeviceKind::Cpu, OneOf(&[("cpu", DeviceKind::Cpu), ("gpu", DeviceKind::Gpu)]);
    }
}

section! {
    /// The matches that measure a run. Games are counted on each side.
    EvaluationSettings in "evaluation" {
        opponent: String = "heuristic".into(), AnyText;
        /// In each of the short matches along the way.
        games: usize = 8, 0..=Schedule::MAX_GAMES;
        simulations: u32 = 32, 0..=MAX_SIMULATIONS;
        /// In each of the two matches that the run ends with.
        final_games: usize = 60, 0..=Schedule::MAX_GAMES;
        final_simulations: u32 = 200, 0..=MAX_SIMULATIONS;
    }
}
