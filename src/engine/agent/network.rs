//! A network's choice of move, with search or without.

use rand::RngExt;

use super::NetworkOptions;
use super::levels::{self, Skill};
use super::prompt::Prompt;
use crate::Stop;
use crate::engine::game::Position;
use crate::engine::net::{Evaluator, Network, Prediction, exp};
use crate::engine::random::Random;
use crate::engine::search::{
    BatchSearch, Candidate, Choice, SearchRequest, SearchSettings, gumbel,
};

/// The scale of the Gumbel noise that varies play in a match, unless `variety` is spelt out. A
/// search outweighs it wherever values differ, and the bare policy has only its logits for that.
const SEARCH_VARIETY: f32 = 1.0;
const POLICY_VARIETY: f32 = 0.25;

pub struct NetworkChooser {
    evaluator: Box<dyn Evaluator>,
    search: BatchSearch,
}

impl NetworkChooser {
    pub fn new(network: &dyn Network) -> Self {
        Self { evaluator: network.evaluator(), search: BatchSearch::new(network.evaluator()) }
    }

    pub fn choose(
        &mut self,
        prompts: &mut [Prompt<'_>],
        options: &NetworkOptions,
        is_match: bool,
        stop: &Stop,
    ) -> Vec<Choice> {
        let usual = if options.is_bare() { POLICY_VARIETY } else { SEARCH_VARIETY };
        let variety = options.variety.unwrap_or(if is_match { usual } else { 0.0 });
        let mut choices = if options.is_bare() {
            self.by_policy(prompts, variety.max(options.temperature))
        } else {
            self.by_search(prompts, &options.search, variety, options.temperature, stop)
        };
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

    fn by_policy(&mut self, prompts: &mut [Prompt<'_>], temperature: f32) -> Vec<Choice> {
        let positions: Vec<Position> =
            prompts.iter().map(|prompt| prompt.game.position()).collect();
        let choose = |(prompt, prediction): (&mut Prompt<'_>, &Prediction)| {
            let logits: Vec<f32> =
                prompt.moves.iter().map(|&legal| prediction.logit(legal)).collect();
            let chosen = prompt.moves[draw(&logits, temperature, prompt.random)];
            let highest = prediction.logit(prediction.likeliest(&prompt.moves));
            let total: f32 = logits.iter().map(|logit| exp(logit - highest)).sum();
            let candidate = |(&legal, logit): (_, &f32)| Candidate {
                legal,
                visits: 0,
                prior: exp(logit - highest) / total,
                value: None,
            };
            let mut candidates: Vec<_> = prompt.moves.iter().zip(&logits).map(candidate).collect();
            candidates.sort_by(|a, b| b.prior.total_cmp(&a.prior));
            Choice { value: Some(prediction.value().0), candidates, ..Choice::bare(chosen) }
        };
        prompts.iter_mut().zip(self.evaluator.evaluate(&positions)).map(choose).collect()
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
