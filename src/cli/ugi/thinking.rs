//! One `go`, on a thread of its own.
//!
//! Sequential halving must know its budget in advance, so a search by the clock is a series of
//! ever larger ones, and the last to finish gives the move.

use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::cli::output;
use crate::game::{Game, Side};
use crate::player::{Choice, Effort, Player};
use crate::{Error, Result, Stop};

/// A side expects to make this many more moves with the time on its clock.
const MOVES_TO_GO: u64 = 30;

#[derive(Debug, Default, Clone, Copy)]
pub struct Limit {
    nodes: Option<u64>,
    depth: Option<u64>,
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
        Self {
            nodes: number("nodes"),
            depth: number("depth"),
            time,
            infinite: words.contains(&"infinite"),
        }
    }

    /// The efforts to try in turn. The first is tiny, so that there is always a move.
    fn efforts(self, own: Effort, own_is_most: bool) -> Vec<u32> {
        let (own, asked, growing): (u32, _, Vec<u32>) = match own {
            Effort::Fixed => return vec![0],
            Effort::Depth(own) => (own, self.depth, (1..=Effort::MAX_DEPTH).collect()),
            Effort::Simulations(own) => {
                (own, self.nodes, (1..=18).map(|doublings| 1 << doublings).collect())
            }
        };
        let is_timed = self.time.is_some() || self.infinite;
        let most = if own_is_most { own } else { growing[growing.len() - 1] };
        let last = asked.map_or(if is_timed { most } else { own }, |asked| {
            asked.max(1).min(most.into()) as u32
        });
        let earlier = growing.into_iter().filter(|&effort| effort < last).take(if is_timed {
            usize::MAX
        } else {
            1
        });
        earlier.chain([last]).collect()
    }
}

pub struct Thinking {
    /// Dropping this ends the search.
    keep_going: Sender<()>,
    infinite: bool,
    thread: JoinHandle<Result<()>>,
}

impl Thinking {
    pub fn start(player: Player, own_is_most: bool, game: Game, limit: Limit, seed: u64) -> Self {
        let (keep_going, told_to_stop) = mpsc::channel::<()>();
        let stop = Stop::default();
        let alarm = stop.clone();
        let timer = thread::spawn(move || {
            let _ = told_to_stop
                .recv_timeout(limit.time.filter(|_| !limit.infinite).unwrap_or(Duration::MAX));
            alarm.request();
        });
        let thread = thread::spawn(move || {
            let found =
                deepen(&player, &limit.efforts(player.effort(), own_is_most), &game, seed, &stop);
            if limit.infinite {
                let _ = timer.join();
            }
            match found {
                Ok(Some((chosen, _))) => output::line(format_args!("bestmove {chosen}")),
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

fn deepen(
    player: &Player,
    efforts: &[u32],
    game: &Game,
    seed: u64,
    stop: &Stop,
) -> Result<Option<Choice>> {
    let (began, never, mut best) = (Instant::now(), Stop::default(), None);
    for &effort in efforts {
        let player = player.with_effort(effort);
        best = match player.choice(game, seed, if best.is_some() { stop } else { &never }) {
            Err(Error::Interrupted) => break,
            found => found?,
        };
        let Some((chosen, value)) = best else { break };
        let spent = match player.effort() {
            Effort::Fixed => String::new(),
            Effort::Depth(depth) => format!(" depth {depth}"),
            Effort::Simulations(nodes) => format!(" nodes {nodes}"),
        };
        let gain =
            value.map(|value| (100.0 * value.for_side(game.position().to_move())).round() as i32);
        let score = gain.map(|gain| format!(" score cp {gain}")).unwrap_or_default();
        output::line(format_args!(
            "info{spent}{score} time {} pv {chosen}",
            began.elapsed().as_millis()
        ))?;
    }
    Ok(best)
}
