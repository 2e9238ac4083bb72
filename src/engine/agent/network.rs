//! A network's choice of move, with search or without.

use rand::RngExt;

use super::NetworkOptions;
use super::levels;
use crate::Stop;
use crate::engine::clock::Clock;
use crate::engine::game::{Game, Move, Position, Value};
use crate::engine::net::{Network, Prediction, ValueScale, softmax};
use crate::engine::order::sort_few;
use crate::engine::random::{Random, sample_softmax};
use crate::engine::search::{
    BatchSearch, Candidate, Choice, SearchResult, SearchSettings, Turn, value_range,
};

/// The variety in a match and at a level, unless it is spelt out. The bare policy has no search to
/// outweigh the noise, and so takes less.
const VARIETY: f32 = 1.0;
const BARE_VARIETY: f32 = 0.25;
/// At a variety of 1, noise changes each Q-value by up to this share of the value range.
const NOISE_PER_VARIETY: f32 = 0.01;
/// At a temperature of 1, a move is e times less likely for each such share by which it is worse.
const RANGE_PER_TEMPERATURE: f32 = 0.1;

pub struct NetworkChooser {
    search: BatchSearch,
    scale: ValueScale,
    clock: Clock,
}

impl NetworkChooser {
    pub fn new(network: &dyn Network, clock: Clock) -> Self {
        let search = BatchSearch::new(network.evaluator(), SearchSettings::default());
        Self { search, scale: network.value_scale(), clock }
    }

    pub fn choose(
        &mut self,
        turns: &[Turn<'_>],
        randoms: &mut [&mut Random],
        options: &NetworkOptions,
        is_match: bool,
        stop: &Stop,
    ) -> Vec<Choice> {
        let variety = options.variety.unwrap_or(match is_match || options.level.is_some() {
            true if options.is_bare() => BARE_VARIETY,
            true => VARIETY,
            false => 0.0,
        });
        let choices = match options.is_bare() {
            true => self.by_policy(turns, randoms, options, variety),
            false => self.by_search(turns, randoms, options, variety, stop),
        };
        let finish = |((choice, turn), random): ((Choice, &Turn<'_>), &mut &mut Random)| {
            let mut choice = choice.with_chances(&self.scale, turn.game);
            if let Some((level, value)) = options.level.zip(choice.value)
                && levels::skill(level).is_careless(
                    turn.game.position().to_move(),
                    Value(value),
                    random,
                )
            {
                choice.replace_move(levels::careless_move(turn, random));
            }
            choice
        };
        choices.into_iter().zip(turns).zip(randoms).map(finish).collect()
    }

    fn by_policy(
        &mut self,
        turns: &[Turn<'_>],
        randoms: &mut [&mut Random],
        options: &NetworkOptions,
        variety: f32,
    ) -> Vec<Choice> {
        let Some(first) = turns.first() else { return Vec::new() };
        let positions: Vec<Position> = turns.iter().map(|turn| turn.game.position()).collect();
        let predictions = self.search.evaluator().evaluate(&positions, first.game.rules());
        let choose =
            |((turn, prediction), random): ((&Turn<'_>, &Prediction), &mut &mut Random)| {
                let moves = turn.moves();
                let logits = moves.iter().map(|&legal| prediction.logit(legal));
                let chosen =
                    moves[sample_softmax(logits, variety.max(options.temperature), random)];
                let candidates = by_probability(&moves, prediction);
                Choice { value: Some(prediction.value().0), candidates, ..Choice::bare(chosen) }
            };
        turns.iter().zip(predictions).zip(randoms).map(choose).collect()
    }

    fn by_search(
        &mut self,
        turns: &[Turn<'_>],
        randoms: &mut [&mut Random],
        options: &NetworkOptions,
        variety: f32,
        stop: &Stop,
    ) -> Vec<Choice> {
        let deadline = options.movetime.map(|time| (self.clock)() + time);
        self.search.settings.clone_from(&options.search);
        self.search.begin(turns);
        self.search.run(turns, |simulations| {
            simulations < options.search.simulations.into()
                && !stop.is_requested()
                && deadline.is_none_or(|deadline| (self.clock)() < deadline)
        });
        let choose = |(turn, random): (&Turn<'_>, &mut &mut Random)| {
            let result = self.search.result(turn.slot);
            let choice = result.choice(pick(&result, turn, options, variety, random));
            let other = way_round_repetition(&choice, turn.game, &options.search);
            other.map_or(choice, |other| result.choice(other))
        };
        turns.iter().zip(randoms).map(choose).collect()
    }
}

fn pick(
    result: &SearchResult<'_>,
    turn: &Turn<'_>,
    options: &NetworkOptions,
    variety: f32,
    random: &mut Random,
) -> Move {
    if options.temperature > 0.0 {
        let policy = result.policy(options.temperature * RANGE_PER_TEMPERATURE);
        return turn.moves()[sample_softmax(policy.into_iter().map(libm::logf), 1.0, random)];
    }
    // Both players of a match draw from one stream, so a player without chance leaves it alone.
    if variety == 0.0 {
        return result.best().0;
    }
    let range = value_range(result.best().1, options.search.min_value_range);
    let noise = variety * NOISE_PER_VARIETY * range;
    result.best_adjusted(|q, _| q + noise * (2.0 * random.random::<f32>() - 1.0)).0
}

/// The best other move, if the chosen one allows a repetition and that one is better than the draw. A short
/// search may not have tried the reply that repeats, and so overrate the chosen move.
fn way_round_repetition(choice: &Choice, game: &Game, settings: &SearchSettings) -> Option<Move> {
    if !settings.sees_repetition || !game.risks_repetition(choice.chosen) {
        return None;
    }
    let beats_the_draw =
        |value| Value(value).for_side(game.position().to_move()) > -settings.contempt;
    let better = choice.candidates.iter().filter(|other| other.value.is_some_and(beats_the_draw));
    better.map(|other| other.legal).find(|&other| !game.risks_repetition(other))
}

fn by_probability(moves: &[Move], prediction: &Prediction) -> Vec<Candidate> {
    let priors = softmax(moves.iter().map(|&legal| prediction.logit(legal)));
    let candidate = |(&legal, prior)| Candidate {
        legal,
        visits: 0,
        prior,
        value: None,
        chances: None,
        proof: None,
    };
    let mut candidates: Vec<_> = moves.iter().zip(priors).map(candidate).collect();
    sort_few(&mut candidates, |a, b| a.prior > b.prior);
    candidates
}
