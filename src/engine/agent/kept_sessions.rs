//! Sessions that wait between one request and the next, for frontends that ask a move at a time.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Agent, Session};
use crate::engine::game::Game;
use crate::engine::search::Choice;
use crate::{Result, Stop};

/// Enough for both sides of a game, and for hints.
const MOST_KEPT: usize = 4;

/// Each session with its agent's name, the longest unused first.
#[derive(Default)]
pub struct KeptSessions(Mutex<VecDeque<(String, Session)>>);

impl KeptSessions {
    /// The choice of the agent with this name, which `load` makes if it has no session waiting.
    pub(crate) fn choose(
        &self,
        name: &str,
        load: impl FnOnce() -> Result<Agent>,
        game: &Game,
        seed: u64,
        stop: &Stop,
    ) -> Result<Option<Choice>> {
        self.ask(name, load, game, |session| {
            let choice = session.choose(game, seed, stop)?;
            stop.check().map(|()| choice)
        })
    }

    /// Puts a question about this game to that session, which is kept unless the question fails.
    pub(crate) fn ask<T>(
        &self,
        name: &str,
        load: impl FnOnce() -> Result<Agent>,
        game: &Game,
        question: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        // One agent may play both sides, and in a match each side has a graph of its own.
        let name = format!("{name} as {} under {}", game.position().to_move(), game.rules());
        let mut session = match self.take(&name) {
            Some(session) => session,
            None => Session::new(&load()?),
        };
        let answer = question(&mut session)?;
        let mut kept = self.kept();
        kept.push_back((name, session));
        if kept.len() > MOST_KEPT {
            kept.pop_front();
        }
        Ok(answer)
    }

    /// A session leaves while it thinks, so that other requests need not wait.
    fn take(&self, name: &str) -> Option<Session> {
        let mut kept = self.kept();
        let place = kept.iter().position(|(known, _)| known == name)?;
        kept.remove(place).map(|(_, session)| session)
    }

    fn kept(&self) -> MutexGuard<'_, VecDeque<(String, Session)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
