//! Plain MCTS: UCT with random playouts, and no knowledge of the game beyond its rules.

use rand::seq::{IndexedRandom, SliceRandom};

use crate::Stop;
use crate::engine::game::{Game, Move, MoveList, Position, Value};
use crate::engine::random::Random;
use crate::engine::search::{Choice, Turn};

const EXPLORATION: f32 = 1.0;
/// A playout this long is a draw, whatever the move limit.
const LONGEST_PLAYOUT: usize = 600;

struct Node {
    position: Position,
    untried: MoveList,
    successors: Vec<(Move, usize)>,
    visits: f32,
    total: Value,
}

pub fn choose(turn: &Turn<'_>, simulations: u32, random: &mut Random, stop: &Stop) -> Choice {
    let (game, rules, moves) = (turn.game, turn.game.rules(), turn.moves());
    let mut nodes = vec![Node::new(game.position(), moves.clone(), random)];
    let mut path = Vec::new();
    for _ in (0..simulations).take_while(|&done| done == 0 || !stop.is_requested()) {
        path.clear();
        let mut index = 0;
        while let Some(successor) = select(&nodes, index) {
            path.push(index);
            index = successor;
        }
        if let Some(legal) = nodes[index].untried.pop() {
            let (position, successor) = (nodes[index].position.after(legal, rules), nodes.len());
            let over = is_drawn(&position, path.len() + 1, game);
            let replies = if over { MoveList::new() } else { position.moves(rules) };
            nodes.push(Node::new(position, replies, random));
            nodes[index].successors.push((legal, successor));
            path.push(index);
            index = successor;
        }
        let result = playout(nodes[index].position, path.len(), game, random);
        for &visited in path.iter().chain([&index]) {
            nodes[visited].visits += 1.0;
            nodes[visited].total.0 += result.0;
        }
    }
    let mover = game.position().to_move();
    let merit = |node: &Node| node.visits + 0.4 * node.mean().for_side(mover);
    let tried = nodes[0].successors.iter().map(|&(legal, successor)| (legal, &nodes[successor]));
    let best = tried.max_by(|a, b| merit(a.1).total_cmp(&merit(b.1)));
    // Visits cannot tell a win in one from a move that won its few playouts.
    let wins = |&legal: &Move| game.position().after(legal, rules).winner(rules) == Some(mover);
    let (chosen, value) = match (moves.iter().copied().find(wins), best) {
        (Some(winning), _) => (winning, Some(Value::win_for(mover).0)),
        (None, Some((legal, node))) => (legal, Some(node.mean().0)),
        (None, None) => (moves[0], None),
    };
    Choice { value, effort: nodes[0].visits as u64, ..Choice::bare(chosen) }
}

impl Node {
    fn new(position: Position, mut untried: MoveList, random: &mut Random) -> Self {
        untried.shuffle(random);
        Self { position, untried, successors: Vec::new(), visits: 0.0, total: Value::DRAW }
    }

    fn mean(&self) -> Value {
        Value(self.total.0 / self.visits)
    }
}

/// The successor with the highest upper confidence bound, once every move has been tried.
fn select(nodes: &[Node], index: usize) -> Option<usize> {
    let node = Some(&nodes[index]).filter(|node| node.untried.is_empty())?;
    let spread = libm::logf(node.visits);
    let bound = |successor: &Node| {
        successor.mean().for_side(node.position.to_move())
            + EXPLORATION * (spread / successor.visits).sqrt()
    };
    let bounds =
        node.successors.iter().map(|&(_, successor)| (successor, bound(&nodes[successor])));
    bounds.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(successor, _)| successor)
}

fn is_drawn(position: &Position, depth: usize, game: &Game) -> bool {
    depth >= game.plies_left() || game.times_seen(position) >= 2
}

fn playout(mut position: Position, depth: usize, game: &Game, random: &mut Random) -> Value {
    let rules = game.rules();
    let plies = if is_drawn(&position, depth, game) { 0 } else { game.plies_left() - depth };
    for _ in 0..plies.min(LONGEST_PLAYOUT) {
        let Some(&legal) = position.moves(rules).choose(random) else { break };
        position = position.after(legal, rules);
    }
    position.winner(rules).map_or(Value::DRAW, Value::win_for)
}
