//! Many games in which a learner plays one side against a player, a step at a time.

use serde::{Deserialize, Serialize};

use crate::arena::player::Player;
use crate::engine::agent::Session;
use crate::engine::error::{bad_input, require};
use crate::engine::game::board::POINTS;
use crate::engine::game::{ACTIONS, Game, Outcome, Position, Rules, Side, Value};
use crate::engine::random::{Purpose, Random, stream};
use crate::engine::search::Turn;
use crate::{Result, Stop};

/// The board, and then 1 if the tigers are to move.
pub const OBSERVATION: usize = POINTS + 1;
const MAX_GAMES: usize = 1_000_000;
/// The opponent is asked about this many games at once, which keeps their data in the cache.
const BATCH: usize = 256;

/// Games that advance together.
pub struct Environments {
    rules: Rules,
    side: Side,
    opponent: Session,
    slots: Vec<Slot>,
}

#[derive(Serialize, Deserialize)]
struct Slot {
    game: Game,
    random: Random,
    outcome: Option<Outcome>,
    /// The learner has been told that the game is over, so the next step begins a new one.
    is_spent: bool,
}

/// A row for each game.
#[derive(Default)]
pub struct Transitions {
    /// See [`observe`].
    pub observations: Vec<f32>,
    /// 1 for each legal action.
    pub masks: Vec<i8>,
    /// The learner's: +1 for a win and −1 for a loss.
    pub rewards: Vec<f32>,
    /// The game ended by a win or a repetition.
    pub terminated: Vec<bool>,
    /// The move limit was reached.
    pub truncated: Vec<bool>,
    /// The action was not legal, which loses the game.
    pub illegal: Vec<bool>,
}

/// A position as a network takes it.
pub fn observe(position: &Position) -> [f32; OBSERVATION] {
    let mut observation = [f32::from(position.to_move() == Side::Tigers); OBSERVATION];
    observation[..POINTS].copy_from_slice(&position.cells().map(f32::from));
    observation
}

impl Environments {
    /// The learner plays `side`. Call [`reset`](Self::reset) before the first step.
    pub fn new(count: usize, rules: Rules, side: Side, opponent: &Player) -> Result<Self> {
        require!(
            (1..=MAX_GAMES).contains(&count),
            "the number of games must be from 1 to {MAX_GAMES}"
        );
        let slot = |index| Slot {
            game: Game::new(rules),
            random: stream(0, Purpose::Match, index),
            outcome: None,
            is_spent: true,
        };
        let slots = (0..count as u64).map(slot).collect();
        Ok(Self { rules, side, opponent: Session::for_match(opponent.agent()), slots })
    }

    /// One of the games, as it stands.
    pub fn game(&self, index: usize) -> Option<&Game> {
        self.slots.get(index).map(|slot| &slot.game)
    }

    /// Begins every game anew. Without a seed, the random streams go on as they were.
    pub fn reset(&mut self, seed: Option<u64>, stop: &Stop) -> Result<Transitions> {
        self.opponent.forget_earlier_games();
        for (slot, index) in self.slots.iter_mut().zip(0..) {
            slot.is_spent = true;
            if let Some(seed) = seed {
                slot.random = stream(seed, Purpose::Match, index);
            }
        }
        self.step(&vec![0; self.slots.len()], stop)
    }

    /// Begins anew each game that has a seed here, and leaves the others as they stand.
    pub fn reset_some(&mut self, seeds: &[Option<u64>], stop: &Stop) -> Result<Transitions> {
        self.opponent.forget_earlier_games();
        let mut all =
            Transitions { masks: vec![0; self.slots.len() * ACTIONS], ..Transitions::default() };
        for (slot, seed) in self.slots.iter_mut().zip(seeds) {
            if let Some(seed) = *seed {
                slot.game.restart();
                (slot.outcome, slot.random) = (None, stream(seed, Purpose::Match, 0));
            }
        }
        self.reply(0..self.slots.len(), stop)?;
        (0..self.slots.len()).for_each(|index| self.report(index, &mut all));
        Ok(all)
    }

    /// The games as text. The opponent's search graphs cannot go with them, so it drops them here too, and
    /// a copy plays on as the original does.
    pub fn save(&mut self) -> String {
        self.opponent.forget_earlier_games();
        serde_json::json!(self.slots).to_string()
    }

    /// Takes up games that [`save`](Self::save) gave.
    pub fn restore(&mut self, saved: &str) -> Result<()> {
        let slots: Vec<Slot> = serde_json::from_str(saved)
            .map_err(|cause| bad_input!("these are no saved games: {cause}"))?;
        require!(
            slots.len() == self.slots.len()
                && slots.iter().all(|slot| *slot.game.rules() == self.rules),
            "these games were saved by another environment"
        );
        self.slots = slots;
        Ok(())
    }

    /// Plays the learner's action in each game, and then the opponent's moves. A game that ended in
    /// the last step ignores its action, and begins anew.
    pub fn step(&mut self, actions: &[i64], stop: &Stop) -> Result<Transitions> {
        require!(
            actions.len() == self.slots.len(),
            "give {} actions, one for each game, and not {}",
            self.slots.len(),
            actions.len()
        );
        if let Some(stray) = actions.iter().find(|action| !(0..ACTIONS as i64).contains(action)) {
            return Err(bad_input!("an action is a number from 0 to 124, and not {stray}"));
        }
        let mut all = Transitions::default();
        all.observations.reserve(actions.len() * OBSERVATION);
        all.masks.resize(actions.len() * ACTIONS, 0);
        for first in (0..actions.len()).step_by(BATCH) {
            let batch = first..actions.len().min(first + BATCH);
            for (slot, &action) in self.slots[batch.clone()].iter_mut().zip(&actions[first..]) {
                all.illegal.push(!slot.act(action as usize, self.side));
            }
            self.reply(batch.clone(), stop)?;
            batch.for_each(|index| self.report(index, &mut all));
        }
        Ok(all)
    }

    /// The tigers' placements are several moves in a row.
    fn reply(&mut self, batch: std::ops::Range<usize>, stop: &Stop) -> Result<()> {
        loop {
            let slots = self.slots[batch.clone()].iter_mut().zip(batch.clone());
            let due = slots.filter(|(slot, _)| {
                slot.outcome.is_none() && slot.game.position().to_move() != self.side
            });
            let turns: Vec<_> = due
                .map(|(Slot { game, random, .. }, slot)| (Turn::new(game, slot), random))
                .collect();
            if turns.is_empty() {
                return Ok(());
            }
            let numbers: Vec<usize> = turns.iter().map(|(turn, _)| turn.slot).collect();
            for (number, decision) in numbers.into_iter().zip(self.opponent.decide(turns, stop)?) {
                let slot = &mut self.slots[number];
                slot.game.play_unchecked(decision.played()?.chosen);
                slot.outcome = slot.game.outcome();
            }
        }
    }

    fn report(&mut self, index: usize, all: &mut Transitions) {
        let slot = &mut self.slots[index];
        let position = slot.game.position();
        all.observations.extend(observe(&position));
        if slot.outcome.is_none() {
            position.for_each_move(&self.rules, |legal| {
                all.masks[index * ACTIONS + legal.action()] = 1
            });
        }
        all.rewards.push(match slot.outcome {
            Some(Outcome::Win(winner)) => Value::win_for(winner).for_side(self.side),
            _ => 0.0,
        });
        all.truncated.push(slot.outcome == Some(Outcome::MoveLimit));
        all.terminated.push(slot.outcome.is_some_and(|outcome| outcome != Outcome::MoveLimit));
        slot.is_spent = slot.outcome.is_some();
    }
}

impl Slot {
    /// Returns whether the action was legal, or was not needed.
    fn act(&mut self, action: usize, side: Side) -> bool {
        if self.is_spent {
            self.game.restart();
            self.outcome = None;
            return true;
        }
        let mut chosen = None;
        self.game.position().for_each_move(self.game.rules(), |legal| {
            if legal.action() == action {
                chosen = Some(legal);
            }
        });
        self.outcome = match chosen {
            Some(legal) => {
                self.game.play_unchecked(legal);
                self.game.outcome()
            }
            None => Some(Outcome::Win(side.opponent())),
        };
        chosen.is_some()
    }
}
