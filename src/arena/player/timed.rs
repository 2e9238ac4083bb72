//! Thinking until told to stop, with a report now and then.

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

impl Session {
    /// The efforts at which to report, for a player whose own effort may be the most that it uses.
    pub fn efforts(&self, budget: Budget, own: Effort, own_is_most: bool) -> Vec<u32> {
        let (own, asked, limit, growing): (_, _, _, Vec<u32>) = match own {
            Effort::Fixed => return vec![0],
            Effort::Depth(own) => (own, budget.depth, MAX_DEPTH, (1..MAX_DEPTH).collect()),
            Effort::Simulations(own) => {
                // A network's graph is pruned, and a tree of playouts grows for as long as it runs.
                let limit =
                    if self.agent().keeps_its_search() { u32::MAX } else { MAX_SIMULATIONS };
                (own, budget.simulations, limit, (4..32).map(|power| 1 << power).collect())
            }
        };
        let most = if own_is_most { own } else { limit };
        let last = match asked {
            Some(asked) => asked.max(1).min(most.min(MAX_SIMULATIONS).into()) as u32,
            None if budget.until_stopped => most,
            None => own,
        };
        let earlier = growing.into_iter().filter(|&effort| budget.until_stopped && effort < last);
        earlier.chain([last]).collect()
    }

    /// Thinks up to each effort in turn, reports each result, and returns the best when the last is
    /// reached or `stop` is requested. A network goes on with one search, and others begin anew.
    pub fn deepen(
        &mut self,
        game: &Game,
        efforts: &[u32],
        seed: u64,
        stop: &Stop,
        mut report: impl FnMut(&Choice) -> Result<()>,
    ) -> Result<Option<Choice>> {
        let (mut best, goes_on) = (None::<Choice>, self.agent().keeps_its_search());
        self.turn_to(game);
        if let [_, .., whole] = *efforts
            && goes_on
        {
            // How much of the last move's graph is kept follows from the whole effort, and not from its
            // first step. So the search begins as one of that size, and is stopped at once.
            let at_once = Stop::default();
            at_once.request();
            self.set_effort(whole);
            self.think_on(game, seed, &at_once)?;
        }
        for &effort in efforts {
            let spent = best.as_ref().filter(|_| goes_on).map_or(0, |best| best.effort);
            self.set_effort(effort - spent as u32);
            let Some(mut choice) = self.think_on(game, seed, stop)? else { break };
            choice.effort += spent;
            // A search that ends early by itself has a certain result.
            let is_last = stop.is_requested() || goes_on && choice.effort < effort.into();
            // One that began anew and was cut short may have got less far than the one before.
            if !stop.is_requested() || best.as_ref().is_none_or(|best| choice.effort >= best.effort)
            {
                report(&choice)?;
                best = Some(choice);
            }
            if is_last {
                break;
            }
        }
        Ok(best)
    }
}
