//! What a config may leave out: it follows from the run's length, or from the model that it starts from.

use super::{Config, inheriting};
use crate::Result;
use crate::engine::net::{Calibration, Meaning, Shape, Weights};
use crate::engine::random::{Purpose, stream};
use crate::engine::search::SearchSettings;

/// About what two cores do. Work that must not depend on the machine counts its minutes so.
const ITERATIONS_A_MINUTE: f32 = 100.0;
const LEARNING_RATE: f32 = 0.007;
/// Above about this, a trained network first forgets what it knew.
const GENTLE_LEARNING_RATE: f32 = 0.001;
/// Makes the improved policy follow small differences of value, as long wins need.
const VALUE_SCALE: f32 = 0.5;

impl Config {
    /// The run's length, at a pace that is the same for every machine.
    pub(crate) fn nominal_iterations(&self) -> u32 {
        let by_time = || (self.train.minutes * ITERATIONS_A_MINUTE).round().max(1.0) as u32;
        self.train.iterations.unwrap_or_else(by_time)
    }

    /// A wider network learns more in the end, and more slowly.
    fn fitted_width(&self) -> usize {
        match self.nominal_iterations() as f32 / ITERATIONS_A_MINUTE {
            ..5.0 => 128,
            _ => 256,
        }
    }

    /// Fills in what was left out, and returns the weights that the run begins with. `notes` gets
    /// what the user should know.
    pub(crate) fn fit(&mut self, notes: &mut Vec<String>) -> Result<Weights> {
        let parent = self.parent().map(|parent| parent.model(&self.rules));
        let parent = parent.transpose().map_err(|error| error.at("train.start_from"))?;
        let rate = if parent.is_some() { GENTLE_LEARNING_RATE } else { LEARNING_RATE };
        self.learner.learning_rate.get_or_insert(rate);
        let mut weights = match parent {
            Some(parent) => inheriting::weights_of(&parent),
            None => Weights::random(
                &Shape::of_width(self.width()),
                &mut stream(self.train.seed, Purpose::Weights, 0),
            ),
        };
        let shape = &weights.shape;
        if self.network.width.replace(shape.width).is_some_and(|asked| asked != shape.width) {
            notes.push(format!(
                "the network has the shape of train.start_from ({shape}), so network.width is left unused"
            ));
        }
        self.search.discount.get_or_insert(weights.meaning.discount);
        // A parent's chances hold for as long as its values mean the same.
        if (Meaning { calibration: Calibration::UNMEASURED, ..weights.meaning }) != self.meaning() {
            weights.meaning = self.meaning();
        }
        Ok(weights)
    }

    pub(crate) fn learning_rate(&self) -> f32 {
        self.learner.learning_rate.unwrap_or(LEARNING_RATE)
    }

    pub(crate) fn meaning(&self) -> Meaning {
        let discount = self.search.discount.unwrap_or(Meaning::USUAL.discount);
        Meaning { discount, ..Meaning::USUAL }
    }

    /// Those of self-play.
    pub(crate) fn search_settings(&self, meaning: Meaning) -> SearchSettings {
        let (simulations, value_scale) = (self.search.simulations, VALUE_SCALE);
        SearchSettings { simulations, value_scale, ..SearchSettings::default() }
            .with_meaning(meaning)
    }

    pub(super) fn width(&self) -> usize {
        self.network.width.unwrap_or(self.fitted_width())
    }
}
