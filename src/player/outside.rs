//! Another program as a player, over the Universal Game Interface. It is not trusted: one that
//! hangs, dies or moves illegally forfeits the game.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::Decision;
use crate::error::mistake;
use crate::game::{Game, Move, Position};
use crate::{Result, Stop};

const LONGEST_LINE: u64 = 65_536;
/// After this many time-outs, the engine's other games are forfeited without the wait.
const MOST_HANGS: u32 = 3;

/// How an outside engine is asked for moves.
#[derive(Debug, Clone, PartialEq)]
pub struct Terms {
    /// What follows `go`.
    pub go: String,
    /// The longest wait for any answer.
    pub timeout: Duration,
}

impl Default for Terms {
    fn default() -> Self {
        Self { go: "movetime 100".into(), timeout: Duration::from_secs(10) }
    }
}

#[derive(Clone)]
pub struct Program {
    command: String,
    terms: Terms,
    hangs: Arc<AtomicU32>,
}

/// What the engine did wrong, completing "the engine …".
type Fault = String;

impl Program {
    pub fn new(command: &str, terms: &Terms) -> Self {
        Self { command: command.to_owned(), terms: terms.clone(), hangs: Arc::default() }
    }

    /// `process` is started when it is first needed, and again after a fault.
    pub fn decide(
        &self,
        process: &mut Option<Process>,
        game: &Game,
        stop: &Stop,
    ) -> Result<Decision> {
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
            |chosen| Decision::Play { chosen, value: None },
        ))
    }

    fn greet(&self, process: &Process, game: &Game, stop: &Stop) -> Result<(), Fault> {
        let mut takes_rules = false;
        process.send("ugi".into());
        self.await_word(process, "ugiok", stop, |line| {
            takes_rules |= line.starts_with("option name Rules ")
        })?;
        if takes_rules {
            process.send(format!("setoption name Rules value {}", game.rules()));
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
        line.extend((!game.moves().is_empty()).then_some(" moves"));
        line.extend(game.moves().iter().map(|played| format!(" {played}")));
        process.send(line);
        process.send(format!("go {}", self.terms.go));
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
        let deadline = Instant::now() + self.terms.timeout;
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
        Err(format!("sent no {word} within {:?}", self.terms.timeout))
    }
}

/// A running engine. Its pipes have threads of their own, so that it can never block ours.
pub struct Process {
    child: Child,
    requests: Sender<String>,
    answers: Receiver<String>,
}

impl Process {
    fn start(command: &str) -> Result<Self> {
        let escaped =
            if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
        let words = shlex::split(&escaped).filter(|words| !words.is_empty());
        let words = words
            .ok_or_else(|| mistake!("ugi:{command} needs a command, with its quotes closed"))?;
        let started = Command::new(&words[0])
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut child =
            started.map_err(|cause| mistake!("ugi:{command} cannot be started: {cause}"))?;
        let ((requests, outgoing), (incoming, answers)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(64));
        if let (Some(mut input), Some(output)) = (child.stdin.take(), child.stdout.take()) {
            thread::spawn(move || {
                outgoing.iter().try_for_each(|line| input.write_all((line + "\n").as_bytes()))
            });
            thread::spawn(move || {
                let (mut output, mut line) = (BufReader::new(output), Vec::new());
                while output
                    .by_ref()
                    .take(LONGEST_LINE)
                    .read_until(b'\n', &mut line)
                    .is_ok_and(|length| length > 0)
                    && incoming.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
                {
                    line.clear();
                }
            });
        }
        Ok(Self { child, requests, answers })
    }

    /// An engine that has gone shows it by not answering.
    fn send(&self, line: String) {
        let _ = self.requests.send(line);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit".into());
        let deadline = Instant::now() + Duration::from_millis(200);
        while Instant::now() < deadline && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(2));
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
