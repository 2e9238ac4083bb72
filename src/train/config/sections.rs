//! Every key of a training config. The defaults are the recipe, and no number that affects learning
//! stands anywhere else.

use serde::{Deserialize, Serialize};

use crate::arena::Schedule;
use crate::engine::game::Side;
use crate::engine::net::{CAPTURE_COSTS, DISCOUNTS, MAX_WIDTH, MIN_WIDTH};
use crate::engine::options::{
    Allowed, AnyText, Flag, Given, ListOf, MAX_SEED, OneOf, OrEmpty, RawValue, section,
};
use crate::engine::search::{MAX_NODES, MAX_SIMULATIONS};
use crate::engine::text::plain;
use crate::train::variants;

const MAX_ITERATIONS: u32 = 100_000_000;
const MAX_POSITIONS: u64 = 1_000_000_000_000;

// What the keys that may be left out come to. Each pair is for a new network, and for a trained one.
pub const MINUTES: f32 = 2.0;
/// A wider network learns more in the end, and more slowly. The second is for runs of so many minutes.
pub const WIDTHS: [usize; 2] = [128, 256];
pub const MINUTES_FOR_WIDE: f32 = 5.0;
/// Above about the second, a trained network first forgets what it knew.
pub const LEARNING_RATES: [f32; 2] = [0.01, 0.0005];
pub const LEARNING_RATE_POSITIONS: [u64; 2] = [2_600_000, 100_000_000];
pub const EARLY_DECAYS: [f32; 2] = [0.04, 0.0];

section! {
    TrainSettings in "train" {
        /// The whole run's wall time. Left out it is [`MINUTES`], unless `iterations` is given.
        minutes: Option<f32> = None, Given(1e-6..=100_000.0);
        /// A length that takes the place of the time.
        iterations: Option<u32> = None, Given(1..=MAX_ITERATIONS);
        seed: u64 = 1, 0..=MAX_SEED;
        /// A model whose weights the run begins with; empty for random ones.
        start_from: String = String::new(), AnyText;
        /// The options of `[rules]` that are drawn afresh for each game.
        vary: Vec<String> = Vec::new(), OrEmpty(ListOf(VariedOption));
        /// The share of games in which they are.
        vary_share: f32 = 0.5, 0.0..=1.0;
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
        /// Of the input layer. Left out, it is one of [`WIDTHS`].
        width: Option<usize> = None, Given(MIN_WIDTH..=MAX_WIDTH);
        /// The widths of the hidden layers that follow it.
        layers: Option<Vec<usize>> = None, Given(OrEmpty(ListOf(MIN_WIDTH..=MAX_WIDTH)));
        /// The size of the first weights.
        initial_weights: f32 = 0.2, 0.0..=10.0;
        /// The first logit of each side's win, beside a draw's 0.
        initial_win_logit: f32 = -3.0, -20.0..=20.0;
    }
}

section! {
    /// Where games begin. The first three are shares of the games, and the rest begin as real games do.
    StartSettings in "starts" {
        near_trap: f32 = 0.25, 0.0..=1.0;
        scattered: f32 = 0.498, 0.0..=1.0;
        /// From a restart state: a recent position that had a large TD error.
        archived: f32 = 0.25, 0.0..=1.0;
        /// Where games from those three kinds of start are cut off.
        plies: usize = 400, 1..=100_000;
        /// The most moves by which a start is before a trap.
        near_trap_plies: usize = 16, 1..=1000;
        archive_size: usize = 32_768, 1..=10_000_000;
        /// A TD error is a difference of values after each is squashed to v / (|v| + this).
        td_error_scale: f32 = 0.07, 0.001..=100.0;
        /// The least that counts as a large one.
        td_error_threshold: f32 = 0.3, 0.0..=2.0;
        /// The share of each stage's counts, of positions and of large errors, that outlasts a round.
        stage_decay: f32 = 0.99, 0.0..=1.0;
        /// Beside those counts, each stage has one error in so many positions.
        stage_prior: f32 = 10.0, 1.0..=1e9;
        /// Added to each stage's rate of errors, so that one which is known well is not forgotten.
        stage_floor: f32 = 0.002, 0.0..=1000.0;
    }
}

section! {
    SelfPlaySettings in "selfplay" {
        /// Those that are played, and learned from, in a round.
        positions: usize = 32_768, 1..=100_000_000;
        /// TD(λ)'s weight on how the game went on, beside the Q-value that the move was chosen by.
        lambda: f32 = 0.93, 0.0..=1.0;
        /// Whether targets trust Q-values that were not played out: the last of a game that is cut off, and
        /// the best of tigers who defend. If not, such a game is a draw, and each move counts as played.
        bootstrap: bool = true, Flag;
        /// Before a move is chosen, each Q-value is changed at random by up to this share of the value range.
        noise: f32 = 0.05, 0.0..=1.0;
        /// A move that brings back an earlier position loses this share of the value range.
        repetition_penalty: f32 = 0.26, 0.0..=1.0;
        /// The least value range for those two. It is small, so that the faintest lead is followed.
        min_value_range: f32 = 0.002, 0.0001..=2.0;
        /// The share of one-ply moves that teach the policy too. Every searched move does.
        policy_share: f32 = 0.05, 0.0..=1.0;
        /// How much steeper the discount is when a run begins. Left out, it is one of [`EARLY_DECAYS`].
        early_decay: Option<f32> = None, Given(0.0..=0.4);
        /// That falls by a factor of e in so many positions.
        early_decay_positions: u64 = 1_300_000, 1..=MAX_POSITIONS;
        /// A game seems drawn while its value is nearer to 0 than this.
        adjudication_value: f32 = 0.03, 0.0..=1.0;
        /// It is then cut off with this chance at each ply, once it has had so many plies.
        adjudication_chance: f32 = 0.15, 0.0..=1.0;
        adjudication_plies: usize = 4, 1..=100_000;
    }
}

section! {
    /// The search of self-play. [`SearchSettings`](crate::engine::search::SearchSettings) describes the
    /// keys that it shares with a player's.
    SelfPlaySearch in "search" {
        /// The share of games in which every move is searched, and takes both targets from the search.
        share: f32 = 0.25, 0.0..=1.0;
        simulations: u32 = 8, 1..=MAX_SIMULATIONS;
        c_puct: f32 = 1.0, 0.0..=100.0;
        lookahead: bool = true, Flag;
        prior_temperature: f32 = 0.3, 0.001..=1000.0;
        min_value_range: f32 = 0.03, 0.001..=2.0;
        estimate_weight: f32 = 0.5, 0.0..=1000.0;
        fpu_reduction: f32 = 0.1, 0.0..=100.0;
        q_epsilon: f32 = 0.02, 0.0..=100.0;
        kept_nodes: Option<usize> = None, Given(0..=MAX_NODES);
        sees_repetition: bool = true, Flag;
        /// The temperature of the softmax that turns the Q-values into the policy's target.
        policy_temperature: f32 = 0.1, 0.001..=1000.0;
        /// Left out, these two are those of `train.start_from`, or the usual ones.
        discount: Option<f32> = None, Given(DISCOUNTS);
        capture_cost: Option<f32> = None, Given(CAPTURE_COSTS);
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
        /// At the start. Left out, it is one of [`LEARNING_RATES`].
        learning_rate: Option<f32> = None, Given(1e-9..=1e9);
        /// After n positions the rate is divided by √(1 + n / this). Left out, it is one of
        /// [`LEARNING_RATE_POSITIONS`].
        learning_rate_positions: Option<u64> = None, Given(1..=MAX_POSITIONS);
        /// The rate rises from 0 over so many steps.
        warmup: u32 = 100, 1..=1_000_000;
        batch_size: usize = 4096, 1..=1_000_000;
        /// The size of the replay buffer. Left out, it holds one round.
        window: Option<usize> = None, Given(1..=1_000_000_000);
        /// The policy's weight in the loss, beside the value's 1. A move nearer to a distant win is worth
        /// only a few thousandths, so the value must be far more exact.
        policy_weight: f32 = 0.125, 0.0..=1000.0;
        /// AdamW's.
        beta1: f32 = 0.9, 0.0..=0.9999;
        beta2: f32 = 0.99, 0.0..=0.99999;
        epsilon: f32 = 5e-7, 1e-12..=1.0;
        weight_decay: f32 = 0.002, 0.0..=10.0;
        /// The moving average of the weights reaches back over this share of the rounds so far.
        averaging: f32 = 0.02, 0.0..=1.0;
        /// It counts so many rounds more, so that it smooths from the start.
        averaging_offset: u32 = 150, 0..=1_000_000;
        /// It reaches back no more rounds than this, or new values would take too long to reach the games.
        averaging_limit: u32 = 48, 1..=1_000_000;
        device: DeviceKind = DeviceKind::Cpu, OneOf(&[("cpu", DeviceKind::Cpu), ("gpu", DeviceKind::Gpu)]);
    }
}

section! {
    /// The games that turn a model's values into chances.
    CalibrationSettings in "calibration" {
        /// The positions of self-play for each such game.
        interval: u64 = 65_536, 1..=MAX_POSITIONS;
        simulations: u32 = 64, 1..=MAX_SIMULATIONS;
        /// A game is a draw once the side that is ahead has come no nearer to a win for so many plies.
        patience: usize = 80, 1..=100_000;
        /// The share of a game's weight that outlasts the next one.
        decay: f32 = 0.999, 0.0..=1.0;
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
        final_games: usize = 40, 0..=Schedule::MAX_GAMES;
        final_simulations: u32 = 200, 0..=MAX_SIMULATIONS;
    }
}
