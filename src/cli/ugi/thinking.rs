//! One `go`, on a thread of its own.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::arena::player::{Budget, Player};
use crate::cli::output;
use crate::engine::agent::{Effort, Session, Spec};
use crate::engine::game::Value;
use crate::engine::game::{Game, Side};
use crate::engine::search::{Choice, MAX_SIMULATIONS};
use crate::{Result, Stop};

/// A side expects to make this many more moves with the time on its clock.
const MOVES_TO_GO: u64 = 30;

#[derive(Debug, Default, Clone, Copy)]
pub struct Limit {
    budget: Budget,
    time: Option<Duration>,
    infinite: bool,
}

impl Limit {
    pub fn read(words: &[&str], mover: Side) -> Self {
        let number = |name: &str| {
            let text = words.iter().skip_while(|&&word| word != name).nth(1)?;
            // A clock that has run out may be negative.
            text.parse::<i64>().ok().map(|number| number.max(0).unsigned_abs())
        };
        let [clock, increment] =
            if mover == Side::Tigers { ["p1time", "p1inc"] } else { ["p2time", "p2inc"] }
                .map(number);
        let share =
            clock.map(|clock| (clock / MOVES_TO_GO + increment.unwrap_or(0) / 2).min(clock / 2));
        let time =
            number("movetime").map(|time| time - time / 20).or(share).map(Duration::from_millis);
        let infinite = words.contains(&"infinite");
        let until_stopped = infinite || time.is_some();
        let budget = Budget { simulations: number("nodes"), depth: number("depth"), until_stopped };
        Self { budget, time, infinite }
    }
}

/// A player that keeps its search from one `go` to the next.
#[derive(Clone)]
pub struct Thinker {
    session: Arc<Mutex<Session>>,
    effort: Effort,
    /// Its spelling states an effort, which no `go` exceeds.
    own_is_most: bool,
    /// So is this, if it states a time.
    movetime: Option<Duration>,
}

impl Thinker {
    pub fn new(player: &Player, spec: &Spec) -> Self {
        let session =
            Arc::new(Mutex::new(Session::new(&player.agent().clone().without_movetime())));
        let movetime = player.agent().movetime();
        Self { session, effort: player.effort(), own_is_most: spec.states_effort, movetime }
    }

    /// From now on it plays as in a match, where a network picks among nearly equal moves by chance.
    pub fn begin_game(&self) {
        self.session.lock().unwrap_or_else(PoisonError::into_inner).begin_match_game();
    }
}

pub struct Thinking {
    /// Dropping this ends the search.
    keep_going: Sender<()>,
    infinite: bool,
    thread: JoinHandle<Result<()>>,
}

impl Thinking {
    pub fn start(thinker: Thinker, game: Game, limit: Limit, seed: u64) -> Self {
        let (keep_going, told_to_stop) = mpsc::channel::<()>();
        let stop = Stop::default();
        let alarm = stop.clone();
        let time = limit.time.into_iter().chain(thinker.movetime).min().filter(|_| !limit.infinite);
        let timer = thread::spawn(move || {
            let _ = told_to_stop.recv_timeout(time.unwrap_or(Duration::MAX));
            alarm.request();
        });
        let thread = thread::spawn(move || {
            let found = think(&thinker, limit.budget, &game, seed, &stop);
            if limit.infinite {
                let _ = timer.join();
            }
            match found {
                Ok(Some(Choice { chosen, .. })) => output::line(format_args!("bestmove {chosen}")),
                Ok(None) => output::line("bestmove 0000"),
                Err(error) => output::line(format_args!("info string {error}\nbestmove 0000")),
            }
        });
        Self { keep_going, infinite: limit.infinite, thread }
    }

    /// Ends the search now, and waits for its `bestmove`.
    pub fn stop(self) -> Result<()> {
        Self { infinite: true, ..self }.finish()
    }

    /// Waits for `bestmove`, stopping only a search that would never end.
    pub fn finish(self) -> Result<()> {
        let _still_going = (!self.infinite).then_some(self.keep_going);
        self.thread.join().unwrap_or_else(|fault| std::panic::resume_unwind(fault))
    }
}

/// Prints an `info` line each time that the search has doubled.
fn think(
    thinker: &Thinker,
    budget: Budget,
    game: &Game,
    seed: u64,
    stop: &Stop,
) -> Result<Option<Choice>> {
    if budget.simulations.is_some_and(|asked| asked > MAX_SIMULATIONS.into()) {
        output::line(format_args!("info string nodes are limited to {MAX_SIMULATIONS}"))?;
    }
    let began = Instant::now();
    let report = |Choice { value, line, effort, .. }: &Choice| {
        let spent = match thinker.effort {
            Effort::Fixed => String::new(),
            Effort::Depth(_) => format!(" depth {effort}"),
            Effort::Simulations(_) => format!(" nodes {effort}"),
        };
        let q = value.map(|value| Value(value).for_side(game.position().to_move()));
        let score =
            q.map(|q| format!(" score cp {}", (100.0 * q).round() as i32)).unwrap_or_default();
        let line: String = line.iter().map(|expected| format!(" {expected}")).collect();
        let time = began.elapsed().as_millis();
        output::line(format_args!("info{spent}{score} time {time} pv{line}"))
    };
    let mut session = thinker.session.lock().unwrap_or_else(PoisonError::into_inner);
    let efforts = session.efforts(budget, thinker.effort, thinker.own_is_most);
    session.deepen(game, &efforts, seed, stop, report)
}
