//! A network's choice of move, with search or without.

use rand::RngExt;

use super::NetworkOptions;
use super::levels::{self, Skill};
use super::prompt::Prompt;
use crate::Stop;
use crate::engine::game::Position;
use crate::engine::net::{Calibration, Evaluator, Network, Prediction, exp};
use crate::engine::order::sort_few;
use crate::engine::random::Random;
use crate::engine::search::{
    BatchSearch, Candidate, Choice, SearchRequest, SearchSettings, gumbel,
};

/// The scale of the Gumbel noise that varies play in a match and at a level, unless `variety` is spelt out. A
/// search outweighs it wherever values differ, and the bare policy has only its logits for that. One
/// game at a level needs no more than a choice among equal moves.
const SEARCH_VARIETY: f32 = 1.0;
const SLIGHT_VARIETY: f32 = 0.25;

pub struct NetworkChooser {
    evaluator: Box<dyn Evaluator>,
    search: BatchSearch,
    calibration: Calibration,
}

impl NetworkChooser {
    pub fn new(network: &dyn Network) -> Self {
        Self {
            evaluator: network.evaluator(),
            search: BatchSearch::new(network.evaluator()),
            calibration: network.meaning().calibration,
        }
    }

    pub fn choose(
        &mut self,
        prompts: &mut [Prompt<'_>],
        options: &NetworkOptions,
        is_match: bool,
        stop: &Stop,
    ) -> Vec<Choice> {
        let usual = if is_match && !options.is_bare() { SEARCH_VARIETY } else { SLIGHT_VARIETY };
        let variety = options.variety.unwrap_or(if is_match || options.level.is_some() {
            usual
        } else {
            0.0
        });
        let mut choices = if options.is_bare() {
            let boredom = if options.level.is_some() { levels::BOREDOM } else { 0.0 };
            self.by_policy(prompts, variety.max(options.temperature), boredom)
        } else {
            self.by_search(prompts, &options.search, variety, options.temperature, stop)
        };
        choices.iter_mut().for_each(|choice| choice.calibrate(&self.calibration));
        if let Some(level) = options.level {
            for (choice, prompt) in choices.iter_mut().zip(prompts) {
                let Skill { carelessness, .. } = levels::skill(level);
                let side = prompt.game.position().to_move();
                if prompt.random.random::<f32>() < carelessness[side as usize] {
                    choice.replace_move(levels::careless_move(prompt));
                }
            }
        }
        choices
    }

    fn by_policy(
        &mut self,
        prompts: &mut [Prompt<'_>],
        temperature: f32,
        boredom: f32,
    ) -> Vec<Choice> {
        let Some(rules) = prompts.first().map(|prompt| *prompt.game.rules()) else {
            return Vec::new();
        };
        let positions: Vec<Position> =
            prompts.iter().map(|prompt| prompt.game.position()).collect();
        let choose = |(prompt, prediction): (&mut Prompt<'_>, &Prediction)| {
            let logits: Vec<f32> =
                prompt.moves.iter().map(|&legal| prediction.logit(legal)).collect();
            let appeal = |(&legal, logit): (_, &f32)| {
                logit - boredom * prompt.times_seen_after(legal) as f32
            };
            let appeals: Vec<f32> = prompt.moves.iter().zip(&logits).map(appeal).collect();
            let chosen = prompt.moves[draw(&appeals, temperature, prompt.random)];
            let highest = prediction.logit(prediction.likeliest(&prompt.moves));
            let total: f32 = logits.iter().map(|logit| exp(logit - highest)).sum();
            let candidate = |(&legal, logit): (_, &f32)| Candidate {
                legal,
                visits: 0,
                prior: exp(logit - highest) / total,
                value: None,
                chances: None,
            };
            let mut candidates: Vec<_> = prompt.moves.iter().zip(&logits).map(candidate).collect();
            sort_few(&mut candidates, |a, b| a.prior > b.prior);
            Choice { value: Some(prediction.value().0), candidates, ..Choice::bare(chosen) }
        };
        prompts.iter_mut().zip(self.evaluator.evaluate(&positions, &rules)).map(choose).collect()
    }

    fn by_search(
        &mut self,
        prompts: &mut [Prompt<'_>],
        settings: &SearchSettings,
        variety: f32,
        temperature: f32,
        stop: &Stop,
    ) -> Vec<Choice> {
        let turns = prompts.iter_mut().map(|prompt| SearchRequest {
            game: prompt.game,
            slot: prompt.slot,
            moves: prompt.moves.clone(),
            noise: (variety > 0.0).then_some((&mut *prompt.random, variety)),
            sees_move_limit: true,
        });
        self.search.run(&mut turns.collect::<Vec<_>>(), settings, stop);
        let choose = |(index, prompt): (usize, &mut Prompt<'_>)| {
            let mut choice = self.search.choice(index);
            // A search that ran no simulation has found a win in one.
            if temperature > 0.0 && choice.effort > 0 {
                let improved = &self.search.result(index).policy[..prompt.moves.len()];
                let logits: Vec<f32> = improved.iter().map(|&share| libm::logf(share)).collect();
                choice.replace_move(prompt.moves[draw(&logits, temperature, prompt.random)]);
            }
            choice
        };
        prompts.iter_mut().enumerate().map(choose).collect()
    }
}

/// An index drawn from the softmax of the logits at a temperature. At 0 it is the first highest.
fn draw(logits: &[f32], temperature: f32, random: &mut Random) -> usize {
    let mut best = (0, f32::NEG_INFINITY);
    for (index, &logit) in logits.iter().enumerate() {
        let noise = if temperature > 0.0 { temperature * gumbel(random) } else { 0.0 };
        if logit + noise > best.1 {
            best = (index, logit + noise);
        }
    }
    best.0
}
