//! The shipped model's mistakes in the hard solved positions, under our search and under a plain
//! alpha-beta search, at equal times and on one core each.
//!
//!     cargo bench --no-default-features --bench search [MILLISECONDS…]

use std::thread;
use std::time::{Duration, Instant};

use laohu::bindings::benchmarks::Lookahead;
use laohu::game::{Game, Move, Position, Rules, Side};
use laohu::{Agent, Model, Result};

const HARD_POSITIONS: &str = include_str!("../src/arena/hard-two-tigers.tsv");
const MAX_DEPTH: u32 = 64;

/// Iterative deepening, with the moves in the order of the network's values.
struct AlphaBeta {
    lookahead: Lookahead,
    deadline: Instant,
}

impl AlphaBeta {
    fn choose(&mut self, position: &Position, movetime: Duration) -> Option<Move> {
        self.deadline = Instant::now() + movetime;
        let finished = (1..=MAX_DEPTH).map_while(|depth| self.search(position, depth, -2.0, 2.0));
        finished.last().map(|(best, _)| best)
    }

    /// The best move and its Q-value, unless the time runs out.
    fn search(
        &mut self,
        position: &Position,
        depth: u32,
        mut alpha: f32,
        beta: f32,
    ) -> Option<(Move, f32)> {
        if depth > 1 && Instant::now() > self.deadline {
            return None;
        }
        let mut successors = self.lookahead.successors(position);
        if depth > 1 {
            successors.sort_unstable_by(|a, b| b.value.total_cmp(&a.value));
        }
        let mut best = (successors[0].legal, f32::MIN);
        for next in successors {
            let for_opponent = |q: f32| (next.reward - q) / next.weight;
            let value = match next.position.filter(|_| depth > 1) {
                Some(after) => {
                    -self.search(&after, depth - 1, for_opponent(beta), for_opponent(alpha))?.1
                }
                None => next.value,
            };
            let q = next.reward + next.weight * value;
            if q > best.1 {
                (best, alpha) = ((next.legal, q), alpha.max(q));
            }
            if alpha >= beta {
                break;
            }
        }
        Some(best)
    }
}

/// The percentages of mistakes, as children and as tigers.
fn mistakes(rules: Rules, mut choose: impl FnMut(&Game) -> Option<Move>) -> Result<String> {
    let (mut positions, mut mistakes) = ([0.0; 2], [0.0; 2]);
    for row in HARD_POSITIONS.lines().skip(1) {
        let columns: Vec<&str> = row.split('\t').collect();
        let game = Game::from_position(rules, Position::parse(columns[0], &rules)?)?;
        let chosen = choose(&game).map(|chosen| chosen.to_string());
        let side = usize::from(game.position().to_move() == Side::Tigers);
        positions[side] += 1.0;
        mistakes[side] +=
            f64::from(columns[2].split(' ').all(|each| Some(each) != chosen.as_deref()));
    }
    let [children, tigers] = [0, 1].map(|side| 100.0 * mistakes[side] / positions[side]);
    Ok(format!("{children:.1} / {tigers:.1}"))
}

fn main() -> Result<()> {
    let rules = Rules::default();
    let model = Model::shipped(&rules)?;
    let given: Vec<u64> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    for milliseconds in if given.is_empty() { vec![1, 10, 100] } else { given } {
        let agent = Agent::with_model(&model, &format!("movetime={milliseconds}"))?;
        let mcts = || mistakes(rules, |game| Some(agent.choose(game, 1)?.chosen));
        let mut alpha_beta =
            AlphaBeta { lookahead: Lookahead::new(&model, rules), deadline: Instant::now() };
        let movetime = Duration::from_millis(milliseconds);
        let plain = move || mistakes(rules, |game| alpha_beta.choose(&game.position(), movetime));
        // Side by side, a machine whose speed drifts is the same for both.
        let (ours, plain) = thread::scope(|scope| {
            let plain = scope.spawn(plain);
            (mcts(), plain.join().expect("alpha-beta does not panic"))
        });
        println!("{milliseconds} ms: MCTS {}, alpha-beta {}", ours?, plain?);
    }
    Ok(())
}
