//! The opponents that the network meets beside itself: fixed players, and its own earlier selves.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::Config;
use super::settings::OpponentSettings;
use crate::Result;
use crate::arena::player::Player;
use crate::engine::game::{Position, Side};
use crate::engine::net::{Model, Training, Weights};
use crate::engine::random::Random;

/// The earlier networks that are kept, and the iterations between two of them.
const EARLIER_KEPT: usize = 4;
const EARLIER_EVERY: u32 = 8;

/// Who plays one side of a game in place of the network.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Opponent {
    pub side: Side,
    /// Its place in the line-up: `opponents.players`, then `opponents.practice_against` if there
    /// is any practice, then the earlier networks.
    pub index: usize,
}

impl OpponentSettings {
    /// The opponent of a new game, if it is to have one.
    pub fn draw(&self, start: &Position, random: &mut Random) -> Option<Opponent> {
        if self.total_share() == 0.0 {
            return None;
        }
        let index = match random.random::<f32>() {
            roll if roll < self.share => random.random_range(0..self.players.len()),
            roll if roll < self.share + self.earlier => {
                self.fixed().count() + random.random_range(0..EARLIER_KEPT)
            }
            roll if roll < self.total_share() => return self.practice_opponent(),
            _ => return None,
        };
        let side = self.side.choices().choose(random)?.opponent();
        (start.child_count() <= self.most_children).then_some(Opponent { side, index })
    }

    pub fn total_share(&self) -> f32 {
        self.share + self.earlier + self.practice
    }

    pub fn practice_opponent(&self) -> Option<Opponent> {
        let index = self.players.len();
        (self.practice > 0.0).then_some(Opponent { side: Side::Children, index })
    }

    /// The spellings of the opponents that are not the run's own networks, each with its key.
    fn fixed(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let practice =
            self.practice_opponent().map(|_| ("practice_against", &self.practice_against));
        self.players.iter().map(|text| ("players", text)).chain(practice)
    }
}

/// The run's own networks from some iterations ago, oldest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Earlier(pub(super) VecDeque<Weights>);

impl Earlier {
    /// To be told the weights with which each iteration begins, counted from 0.
    pub fn note(&mut self, iteration: u32, weights: &Weights, settings: &OpponentSettings) {
        if settings.earlier > 0.0 && iteration.is_multiple_of(EARLIER_EVERY) {
            self.0.push_back(weights.clone());
            self.0.drain(..self.0.len().saturating_sub(EARLIER_KEPT));
        }
    }

    pub fn is_sound(&self) -> bool {
        self.0.iter().all(Weights::is_sound)
    }

    /// `fixed`, then the earlier networks, which search as the present one does.
    pub fn line_up(&self, fixed: &[Player], config: &Config) -> Result<Vec<Player>> {
        let earlier = self.0.iter().cycle().take(EARLIER_KEPT).map(|weights| {
            let model = Model::new(config.rules, Training::default(), weights.clone());
            Player::from_model(&model, config.search.simulations)
        });
        fixed.iter().cloned().map(Ok).chain(earlier).collect()
    }
}

/// Loads the fixed opponents, if the run meets anyone but itself.
pub fn load(config: &Config) -> Result<Vec<Player>> {
    let load = |text: &str| Player::from_spec(&text.parse()?, &config.rules, &config.ugi);
    let wanted = config.opponents.fixed().filter(|_| config.opponents.total_share() > 0.0);
    wanted
        .map(|(key, text)| load(text).map_err(|error| error.at(format!("opponents.{key}"))))
        .collect()
}
