//! Another program as a player, over the Universal Game Interface. It is not trusted: one that
//! hangs, dies or moves illegally forfeits the game.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::process::Process;
use crate::engine::agent::{Connection, Decision, OutsideEngine};
use crate::engine::game::{Game, Move, Position};
use crate::engine::options::{AnyText, section};
use crate::engine::search::Choice;
use crate::{Result, Stop};

/// After this many time-outs, the engine's other games are forfeited without the wait.
const MOST_HANGS: u32 = 3;

section! {
    /// How an outside engine is asked for moves.
    UgiSettings in "ugi" {
        /// What follows `go`.
        go: String = "movetime 100".into(), AnyText;
        /// The longest wait for any answer, in seconds.
        timeout: u64 = 10, 1..=86_400;
    }
}

#[derive(Clone)]
pub struct Program {
    command: String,
    settings: UgiSettings,
    hangs: Arc<AtomicU32>,
}

/// What the engine did wrong, completing "the engine …".
type Fault = String;

/// A program, and the process that plays one session's games.
struct Running(Program, Option<Process>);

impl OutsideEngine for Program {
    fn connect(&self) -> Box<dyn Connection> {
        Box::new(Running(self.clone(), None))
    }
}

impl Connection for Running {
    fn decide(&mut self, game: &Game, stop: &Stop) -> Result<Decision> {
        self.0.decide(&mut self.1, game, stop)
    }
}

impl Program {
    pub fn new(command: &str, settings: &UgiSettings) -> Self {
        Self { command: command.to_owned(), settings: settings.clone(), hangs: Arc::default() }
    }

    /// `process` is started when it is first needed, and again after a fault.
    fn decide(&self, process: &mut Option<Process>, game: &Game, stop: &Stop) -> Result<Decision> {
        let answer = if self.hangs.load(Ordering::Relaxed) >= MOST_HANGS {
            Err(format!("hung {MOST_HANGS} times, and is not asked again"))
        } else if let Some(running) = process {
            self.ask(running, game, stop)
        } else {
            let started = process.insert(Process::start(&self.command)?);
            self.greet(started, game, stop).and_then(|()| self.ask(started, game, stop))
        };
        stop.check()?;
        Ok(answer.map_or_else(
            |fault| {
                *process = None;
                Decision::Forfeit(format!("ugi:{} {fault}", self.command))
            },
            |chosen| Decision::Play(Choice::bare(chosen)),
        ))
    }

    fn greet(&self, process: &Process, game: &Game, stop: &Stop) -> Result<(), Fault> {
        let mut rules_option = None;
        process.send("ugi".into());
        self.await_word(process, "ugiok", stop, |line| {
            if let ["option", "name", name, ..] = line.split_whitespace().collect::<Vec<_>>()[..]
                && name.eq_ignore_ascii_case("rules")
            {
                rules_option = Some(name.to_owned());
            }
        })?;
        if let Some(name) = rules_option {
            process.send(format!("setoption name {name} value {}", game.rules()));
        }
        process.send("isready".into());
        self.await_word(process, "readyok", stop, |_| {})?;
        process.send("uginewgame".into());
        Ok(())
    }

    fn ask(&self, process: &Process, game: &Game, stop: &Stop) -> Result<Move, Fault> {
        let first = game.positions()[0];
        let mut line = if first == Position::start(game.rules()) {
            "position startpos".into()
        } else {
            format!("position fen {first}")
        };
        if !game.moves().is_empty() {
            line += " moves";
        }
        line.extend(game.moves().iter().map(|played| format!(" {played}")));
        process.send(line);
        process.send(format!("go {}", self.settings.go));
        let text = self.await_word(process, "bestmove", stop, |_| {})?;
        game.position()
            .parse_move(&text, game.rules())
            .map_err(|error| format!("made an illegal move: {error}"))
    }

    /// Waits for a line that starts with `word`, and returns the word after it.
    fn await_word(
        &self,
        process: &Process,
        word: &str,
        stop: &Stop,
        mut other: impl FnMut(&str),
    ) -> Result<String, Fault> {
        let deadline = Instant::now() + Duration::from_secs(self.settings.timeout);
        while Instant::now() < deadline && stop.check().is_ok() {
            match process.answers.recv_timeout(Duration::from_millis(50)) {
                Ok(line) if line.split_whitespace().next() == Some(word) => {
                    return Ok(line.split_whitespace().nth(1).unwrap_or_default().to_owned());
                }
                Ok(line) => other(&line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(format!("ended before it sent {word}"));
                }
            }
        }
        self.hangs.fetch_add(1, Ordering::Relaxed);
        Err(format!("sent no {word} within {}s", self.settings.timeout))
    }
}
