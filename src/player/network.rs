//! A network as a player, with search or without.

use super::Decision;
use crate::game::{Game, MoveList};
use crate::net::{Engine, Evaluation, Evaluator};
use crate::search::{Finding, Root, Search, SearchSettings};
use crate::{Result, Stop};

pub enum Thinker {
    Policy(Box<dyn Evaluator>),
    Search(Box<Search>, SearchSettings),
}

impl Thinker {
    pub fn new(engine: &Engine, simulations: u32) -> Self {
        match simulations {
            0 => Self::Policy(engine.evaluator()),
            _ => Self::Search(
                Box::new(Search::new(engine.evaluator())),
                SearchSettings::for_play(simulations),
            ),
        }
    }

    pub fn decide<'a>(
        &mut self,
        turns: impl Iterator<Item = (&'a Game, MoveList)>,
        stop: &Stop,
    ) -> Result<Vec<Decision>> {
        let mut roots: Vec<Root<'_>> =
            turns.map(|(game, moves)| Root { game, moves, noise: None }).collect();
        Ok(match self {
            Self::Policy(evaluator) => {
                let positions: Vec<_> = roots.iter().map(|root| root.game.position()).collect();
                roots.iter().zip(evaluator.evaluate(&positions)).map(likeliest).collect()
            }
            Self::Search(search, settings) => {
                let play = |found: Finding| Decision::Play {
                    chosen: found.chosen,
                    value: Some(found.value),
                };
                search.run(&mut roots, settings, stop)?.into_iter().map(play).collect()
            }
        })
    }
}

fn likeliest((root, evaluation): (&Root<'_>, &Evaluation)) -> Decision {
    Decision::Play { chosen: evaluation.likeliest(&root.moves), value: Some(evaluation.value()) }
}
