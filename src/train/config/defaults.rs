//! What a config may leave out: it follows from the run's length, or from the model that it starts from.

use itertools::Itertools;

use super::sections::*;
use super::{Config, inheriting};
use crate::Result;
use crate::engine::net::{Calibration, Shape, ValueScale, Weights};
use crate::engine::random::{Purpose, stream};
use crate::engine::search::SearchSettings;

/// About what two cores do. Work that must not depend on the machine counts its minutes so.
const ITERATIONS_A_MINUTE: f32 = 40.0;

impl Config {
    /// The seconds of a run that goes by the clock.
    pub(crate) fn seconds(&self) -> Option<f64> {
        self.train.minutes.map(|minutes| 60.0 * f64::from(minutes))
    }

    /// The run's length, at a pace that is the same for every machine.
    pub(crate) fn nominal_iterations(&self) -> u32 {
        let minutes = self.train.minutes.unwrap_or(MINUTES);
        self.train.iterations.unwrap_or((minutes * ITERATIONS_A_MINUTE).round().max(1.0) as u32)
    }

    /// Gives the run a length in place of any time.
    pub(crate) const fn set_iterations(&mut self, iterations: u32) {
        (self.train.minutes, self.train.iterations) = (None, Some(iterations));
    }

    /// Fills in what was left out, and returns the weights that the run begins with. `notes` gets
    /// what the user should know.
    pub(crate) fn resolve(&mut self, notes: &mut Vec<String>) -> Result<Weights> {
        let parent = self.parent().map(|parent| parent.model(&self.rules));
        let mut weights = match parent.transpose().map_err(|error| error.at("train.start_from"))? {
            Some(parent) => inheriting::weights_of(&parent),
            None => Weights::random(
                &self.shape(),
                self.network.initial_weights,
                self.network.initial_win_logit,
                &mut stream(self.train.seed, Purpose::Weights, 0),
            ),
        };
        notes.extend(self.adopt_shape(&weights.shape));
        self.resolve_schedule();
        self.search.discount.get_or_insert(weights.scale.discount);
        // Models before version 4 had no such cost, and gain from one.
        let inherited = Some(weights.scale.capture_cost).filter(|&cost| cost > 0.0);
        self.search.capture_cost.get_or_insert(inherited.unwrap_or(ValueScale::USUAL.capture_cost));
        // A parent's chances hold for as long as its values mean the same.
        if (ValueScale { calibration: Calibration::UNMEASURED, ..weights.scale })
            != self.value_scale()
        {
            weights.scale = self.value_scale();
        }
        Ok(weights)
    }

    /// Returns a note if another shape was asked for.
    pub(crate) fn adopt_shape(&mut self, shape: &Shape) -> Option<String> {
        let layers = Vec::from_iter(shape.trunk_layers.iter().map(|layer| layer.width));
        let width = self.network.width.replace(shape.width).filter(|&asked| asked != shape.width);
        let layers = self.network.layers.replace(layers.clone()).filter(|asked| *asked != layers);
        let keys = [width.and(Some("width")), layers.and(Some("layers"))]
            .iter()
            .flatten()
            .join(" and network.");
        (!keys.is_empty()).then(|| {
            format!("the network has the shape of train.start_from ({shape}), so network.{keys} is left unused")
        })
    }

    pub(super) fn resolve_schedule(&mut self) {
        self.learner.learning_rate = Some(self.learning_rate());
        self.learner.learning_rate_positions = Some(self.learning_rate_positions());
        self.selfplay.early_decay = Some(self.early_decay());
    }

    fn for_new_or_trained<T: Copy>(&self, pair: [T; 2]) -> T {
        pair[usize::from(self.parent().is_some())]
    }

    pub(crate) fn learning_rate(&self) -> f32 {
        self.learner.learning_rate.unwrap_or_else(|| self.for_new_or_trained(LEARNING_RATES))
    }

    pub(crate) fn learning_rate_positions(&self) -> u64 {
        let usual = || self.for_new_or_trained(LEARNING_RATE_POSITIONS);
        self.learner.learning_rate_positions.unwrap_or_else(usual)
    }

    pub(crate) fn early_decay(&self) -> f32 {
        self.selfplay.early_decay.unwrap_or_else(|| self.for_new_or_trained(EARLY_DECAYS))
    }

    pub(crate) fn replay_buffer_size(&self) -> usize {
        self.learner.window.unwrap_or(0).max(self.selfplay.positions)
    }

    pub(crate) fn value_scale(&self) -> ValueScale {
        let usual = ValueScale::USUAL;
        ValueScale {
            discount: self.search.discount.unwrap_or(usual.discount),
            capture_cost: self.search.capture_cost.unwrap_or(usual.capture_cost),
            ..usual
        }
    }

    /// Those of self-play. The network sees no history, so the repetition penalty changes only which
    /// move is played, and no target.
    pub(crate) fn search_settings(&self, scale: ValueScale) -> SearchSettings {
        let search = &self.search;
        SearchSettings {
            simulations: search.simulations,
            c_puct: search.c_puct,
            lookahead: search.lookahead,
            prior_temperature: search.prior_temperature,
            min_value_range: search.min_value_range,
            estimate_weight: search.estimate_weight,
            fpu_reduction: search.fpu_reduction,
            q_epsilon: search.q_epsilon,
            kept_nodes: search.kept_nodes,
            sees_repetition: search.sees_repetition,
            discount: scale.discount,
            capture_cost: scale.capture_cost,
            repetition_penalty: 0.0,
            contempt: 0.0,
        }
    }

    /// That of a new network.
    pub(super) fn shape(&self) -> Shape {
        let is_long = self.nominal_iterations() as f32 >= MINUTES_FOR_WIDE * ITERATIONS_A_MINUTE;
        let width = self.network.width.unwrap_or(WIDTHS[usize::from(is_long)]);
        Shape::new(width, self.network.layers.as_deref().unwrap_or_default())
    }
}
