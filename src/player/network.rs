//! A network as a player, with search or without.

use super::Decision;
use crate::game::{Game, MoveList};
use crate::net::{Engine, Evaluation, Evaluator};
use crate::search::{Root, Search, SearchSettings};
use crate::{Result, Stop};

pub struct Thinker {
    evaluator: Box<dyn Evaluator>,
    search: Search,
}

impl Thinker {
    pub fn new(engine: &Engine) -> Self {
        Self { evaluator: engine.evaluator(), search: Search::default() }
    }

    pub fn decide<'a>(
        &mut self,
        turns: impl Iterator<Item = (&'a Game, MoveList)>,
        simulations: u32,
        stop: &Stop,
    ) -> Result<Vec<Decision>> {
        let mut roots: Vec<Root<'_>> =
            turns.map(|(game, moves)| Root { game, moves, noise: None }).collect();
        if simulations == 0 {
            let positions: Vec<_> = roots.iter().map(|root| root.game.position()).collect();
            return Ok(roots
                .iter()
                .zip(self.evaluator.evaluate(&positions))
                .map(likeliest)
                .collect());
        }
        let settings = SearchSettings::for_play(simulations);
        let findings = self.search.run(&mut roots, self.evaluator.as_mut(), &settings, stop)?;
        Ok(findings
            .iter()
            .map(|found| Decision::Play { chosen: found.chosen, value: Some(found.value) })
            .collect())
    }
}

fn likeliest((root, evaluation): (&Root<'_>, &Evaluation)) -> Decision {
    Decision::Play { chosen: evaluation.likeliest(&root.moves), value: Some(evaluation.value()) }
}
