//! Thinking until told to stop.
//!
//! Sequential halving must know its budget in advance, so a search with no end is a series of ever
//! larger ones. Each goes on from the last one's tree.

use crate::engine::agent::{Effort, MAX_DEPTH, Session};
use crate::engine::game::Game;
use crate::engine::search::{Choice, MAX_SIMULATIONS};
use crate::{Result, Stop};

/// How much a player is asked to think about one move.
#[derive(Debug, Default, Clone, Copy)]
pub struct Budget {
    pub simulations: Option<u64>,
    pub depth: Option<u64>,
    /// It is to think for as long as it is allowed, and not only as hard as it usually does.
    pub until_stopped: bool,
}

impl Budget {
    /// The efforts to spend in turn, for a player whose own effort may be the most that it uses.
    pub fn efforts(self, own: Effort, own_is_most: bool) -> Vec<u32> {
        let (own, asked, limit, growing): (_, _, _, Vec<u32>) = match own {
            Effort::Fixed => return vec![0],
            Effort::Depth(own) => (own, self.depth, MAX_DEPTH, (1..MAX_DEPTH).collect()),
            Effort::Simulations(own) => {
                (own, self.simulations, MAX_SIMULATIONS, (4..20).map(|power| 1 << power).collect())
            }
        };
        let most = if own_is_most { own } else { limit };
        let last = match asked {
            Some(asked) => asked.max(1).min(most.into()) as u32,
            None if self.until_stopped => most,
            None => own,
        };
        let earlier = growing.into_iter().filter(|&effort| self.until_stopped && effort < last);
        earlier.chain([last]).collect()
    }
}

impl Session {
    /// Spends each effort in turn, reports each result, and returns the best when the last is
    /// spent or `stop` is requested.
    pub fn deepen(
        &mut self,
        game: &Game,
        efforts: &[u32],
        seed: u64,
        stop: &Stop,
        mut report: impl FnMut(&Choice) -> Result<()>,
    ) -> Result<Option<Choice>> {
        let mut best: Option<Choice> = None;
        self.turn_to(game);
        for &effort in efforts {
            self.set_effort(effort);
            let Some(choice) = self.think_on(game, seed, stop)? else { break };
            // A search that was cut short may have got less far than the one before it. One that
            // ended by itself, or in a proof, knows more however little it spent.
            let is_complete = choice.proven_winner.is_some() || !stop.is_requested();
            if is_complete || best.as_ref().is_none_or(|best| choice.effort >= best.effort) {
                report(&choice)?;
                best = Some(choice);
            }
            if stop.is_requested() {
                break;
            }
        }
        Ok(best)
    }
}
