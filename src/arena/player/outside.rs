//! Another program as a player, over the Universal Game Interface. It is not trusted: one that
//! hangs, dies or moves illegally forfeits the game.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use itertools::Itertools;
use rand::RngExt;

use super::process::Process;
use crate::engine::agent::{Connection, Decision, OutsideEngine};
use crate::engine::error::require;
use crate::engine::game::{Game, Move, Position, Rules};
use crate::engine::options::{AnyText, Flag, section};
use crate::engine::random::Random;
use crate::engine::search::Choice;
use crate::storage::clock::Stopwatch;
use crate::{Result, Stop};

/// After this many time-outs, the engine's other games are forfeited without the wait.
const MOST_HANGS: u32 = 3;
const MOST_OPTIONS: usize = 1000;

section! {
    /// How an outside engine is asked for moves.
    UgiSettings in "ugi" {
        /// What follows `go`.
        go: String = "movetime 100".into(), AnyText;
        /// The longest wait for any answer, in seconds.
        timeout: u64 = 10, 1..=Self::MAX_TIMEOUT;
        /// An engine that cannot be told the rules plays by them all the same. Units of work are named
        /// after these settings, so it is written only when it is set.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        knows_rules: bool = false, Flag;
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
struct Running {
    program: Program,
    /// With the rules that it was started for. It is started when it is first needed, and again after a
    /// fault or for other rules.
    process: Option<(Process, Rules)>,
}

impl OutsideEngine for Program {
    fn connect(&self) -> Box<dyn Connection> {
        Box::new(Running { program: self.clone(), process: None })
    }
}

impl Connection for Running {
    fn decide(&mut self, game: &Game, random: &Random, stop: &Stop) -> Result<Decision> {
        let (program, rules) = (&self.program, *game.rules());
        // The seed is from a copy, so that the other player draws what it would against anyone.
        let seed = random.clone().random_range(0..=UgiSettings::MAX_SEED);
        let running = match self.process.take() {
            _ if program.hangs.load(Ordering::Relaxed) >= MOST_HANGS => {
                Err(format!("hung {MOST_HANGS} times, and is not asked again"))
            }
            Some((process, known)) if known == rules => Ok(process),
            _ => program.start(&rules, seed, stop)?,
        };
        let answer = running.and_then(|process| Ok((program.ask(&process, game, stop)?, process)));
        stop.check()?;
        Ok(match answer {
            Ok((chosen, process)) => {
                self.process = Some((process, rules));
                Decision::Play(Choice::bare(chosen))
            }
            Err(fault) => Decision::Forfeit(format!("ugi:{} {fault}", program.command)),
        })
    }
}

impl UgiSettings {
    pub const MAX_TIMEOUT: u64 = 86_400;
    /// The largest value of an engine's `Seed`, which any engine's integers can hold.
    pub const MAX_SEED: u64 = i32::MAX as u64;
}

impl Program {
    pub fn new(command: &str, settings: &UgiSettings) -> Self {
        Self { command: command.to_owned(), settings: settings.clone(), hangs: Arc::default() }
    }

    /// A process that is ready for a game. The outer error is the user's, and the inner the engine's.
    fn start(&self, rules: &Rules, seed: u64, stop: &Stop) -> Result<Result<Process, Fault>> {
        let process = Process::start(&self.command)?;
        let options = match self.options(&process, stop) {
            Ok(options) => options,
            Err(fault) => return Ok(Err(fault)),
        };
        let spelt = |name: &str| options.iter().find(|option| option.eq_ignore_ascii_case(name));
        require!(
            spelt("rules").is_some() || self.settings.knows_rules || *rules == Rules::default(),
            "ugi:{} has no Rules option, so it cannot be told that the rules are {rules}; if it plays by \
             them anyway, add --ugi-knows-rules (in a config, ugi.knows_rules = true)",
            self.command
        );
        for (name, value) in [("rules", rules.to_string()), ("seed", seed.to_string())] {
            if let Some(name) = spelt(name) {
                process.send(format!("setoption name {name} value {value}"));
            }
        }
        process.send("isready".into());
        Ok(self.await_word(&process, "readyok", stop, |_| {}).map(|_| {
            process.send("uginewgame".into());
            process
        }))
    }

    /// The names of the options that it offers.
    fn options(&self, process: &Process, stop: &Stop) -> Result<Vec<String>, Fault> {
        let mut names = Vec::new();
        process.send("ugi".into());
        self.await_word(process, "ugiok", stop, |line| {
            if let ["option", "name", name, ..] = line.split_whitespace().collect::<Vec<_>>()[..]
                && names.len() < MOST_OPTIONS
            {
                names.push(name.to_owned());
            }
        })?;
        Ok(names)
    }

    fn ask(&self, process: &Process, game: &Game, stop: &Stop) -> Result<Move, Fault> {
        let first = game.positions()[0];
        let is_real = first == Position::start(game.rules());
        let mut line =
            if is_real { "position startpos".into() } else { format!("position fen {first}") };
        if !game.moves().is_empty() {
            line += &format!(" moves {}", game.moves().iter().join(" "));
        }
        process.send(line);
        // Engines split one line at plain spaces.
        process.send(format!("go {}", self.settings.go.split_whitespace().join(" ")));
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
        let (mut waited, timeout) =
            (Stopwatch::start(), Duration::from_secs(self.settings.timeout));
        while waited.read() < timeout && stop.check().is_ok() {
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
