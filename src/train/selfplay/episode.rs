//! One game of self-play: which move is played, and when the game is over.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::priorities::Start;
use super::returns::Ply;
use super::starts::StartKind;
use crate::engine::game::{Game, Move, Side, Value};
use crate::engine::random::Random;
use crate::engine::search::{SearchResult, value_range};
use crate::train::Config;
use crate::train::sample::Policy;
use crate::train::variants::Variant;

pub struct Episode {
    pub game: Game,
    pub variant: Option<Variant>,
    pub plies: Vec<Ply>,
    pub is_searched: bool,
    /// Its place among the games that are played side by side.
    pub slot: usize,
    /// The side that one of the opponents plays, and which of them does.
    pub opponent: Option<(Side, usize)>,
    pub opponents_move: Option<Move>,
    pub random: Random,
    is_from_the_real_start: bool,
    most_plies: usize,
}

impl Episode {
    pub fn new(
        Config { rules, starts, search, opponents, .. }: &Config,
        (Start(position, variant), kind): (Start, StartKind),
        slot: usize,
        random: &mut Random,
    ) -> Self {
        let meets_one = random.random::<f32>() < opponents.share;
        let side = opponents.side.choices().choose(random).filter(|_| meets_one);
        let is_from_the_real_start = kind == StartKind::Real;
        let most_plies =
            if is_from_the_real_start { rules.max_plies as usize } else { starts.plies };
        let mut game_rules = rules.in_variant(variant);
        // The network is not told how many plies are left, so its targets must not depend on that. But an
        // opponent may be another program, which needs the true rules.
        if side.is_none() {
            game_rules.max_plies = u32::MAX;
        }
        Self {
            game: Game::starting_at(game_rules, position),
            variant,
            plies: Vec::with_capacity(32),
            is_searched: random.random::<f32>() < search.share,
            slot,
            opponent: side
                .map(|side| (side.opponent(), random.random_range(0..opponents.players.len()))),
            opponents_move: None,
            random: Random::from_rng(random),
            is_from_the_real_start,
            most_plies,
        }
    }

    /// Plays the best move, after noise and the repetition penalty.
    ///
    /// The best of many noisy values is too high, and among moves that go round in circles such an
    /// overestimate would feed itself for ever. So the side that must make progress avoids earlier
    /// positions, and its target starts from the move that it played. That side is the children, or
    /// tigers who are ahead. Tigers who defend are never blamed for their noise.
    pub fn play(&mut self, result: &SearchResult<'_>, Config { selfplay, search, .. }: &Config) {
        let (position, mover, best) = (self.game.position(), result.mover(), result.best().1);
        let must_make_progress = mover == Side::Children || best > 0.0;
        let penalty = if must_make_progress { selfplay.repetition_penalty } else { 0.0 };
        let range = value_range(best, selfplay.min_value_range);
        let (chosen, played, base, lambda) = match self.opponents_move.take() {
            // Only what follows says how that opponent plays.
            Some(chosen) => (chosen, result.q_of(chosen), result.q_of(chosen), 1.0),
            None => {
                let (chosen, q) = result.best_adjusted(|q, repeats| {
                    let noise = selfplay.noise * (2.0 * self.random.random::<f32>() - 1.0);
                    q + range * (noise - if repeats { penalty } else { 0.0 })
                });
                let base = if selfplay.bootstrap && !must_make_progress { best } else { q };
                (chosen, q, base, selfplay.lambda)
            }
        };
        let teaches_policy =
            self.is_searched || self.random.random::<f32>() < selfplay.policy_share;
        let policy = teaches_policy.then(|| Policy::new(&result.policy(search.policy_temperature)));
        let [base, played] = [base, played].map(|q| Value::seen_by(mover, q));
        self.plies.push(Ply { position, policy, base, played, lambda });
        self.game.play_unchecked(chosen);
    }

    /// A game whose value has come near to zero has little more to teach, and is soon adjudicated. The
    /// value expects good play, so it says little of a game against someone else.
    pub fn is_over(&mut self, Config { selfplay, .. }: &Config) -> bool {
        let seems_drawn = !self.is_from_the_real_start
            && self.opponent.is_none()
            && self.plies.len() >= selfplay.adjudication_plies
            && self.plies.last().is_some_and(|ply| ply.base.0.abs() < selfplay.adjudication_value);
        seems_drawn && self.random.random::<f32>() < selfplay.adjudication_chance
            || self.plies.len() >= self.most_plies
            || self.game.outcome().is_some()
    }

    /// A win, or else a draw.
    pub fn result(&self) -> Value {
        self.game.outcome().and_then(|outcome| outcome.winner()).map_or(Value::DRAW, Value::win_for)
    }
}
