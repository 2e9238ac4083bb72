//! Plain MCTS: UCT with random playouts, and no knowledge of the game beyond its rules.

use rand::seq::{IndexedRandom, SliceRandom};

use super::{Decision, Turn};
use crate::game::{Game, Move, MoveList, Position, Value};
use crate::random::Random;
use crate::{Result, Stop};

const EXPLORATION: f32 = 1.0;
/// A playout this long is a draw, whatever the move limit.
const LONGEST_PLAYOUT: usize = 600;

struct Node {
    position: Position,
    untried: MoveList,
    children: Vec<(Move, usize)>,
    visits: f32,
    total: Value,
}

pub fn decide(
    turn: &mut Turn<'_>,
    moves: MoveList,
    simulations: u32,
    stop: &Stop,
) -> Result<Decision> {
    let (game, rules) = (turn.game, turn.game.rules());
    let first = moves[0];
    let mut nodes = vec![Node::new(game.position(), moves, turn.random)];
    let mut path = Vec::new();
    for _ in 0..simulations {
        stop.check()?;
        path.clear();
        let mut index = 0;
        while let Some(child) = select(&nodes, index) {
            path.push(index);
            index = child;
        }
        if let Some(legal) = nodes[index].untried.pop() {
            let (position, child) = (nodes[index].position.after(legal, rules), nodes.len());
            let over = is_drawn(&position, path.len() + 1, game);
            let replies = if over { MoveList::new() } else { position.moves(rules) };
            nodes.push(Node::new(position, replies, turn.random));
            nodes[index].children.push((legal, child));
            path.push(index);
            index = child;
        }
        let result = playout(nodes[index].position, path.len(), game, turn.random);
        for &visited in path.iter().chain([&index]) {
            nodes[visited].visits += 1.0;
            nodes[visited].total.0 += result.0;
        }
    }
    let mover = game.position().to_move();
    let merit = |node: &Node| node.visits + 0.4 * node.mean().for_side(mover);
    let tried = nodes[0].children.iter().map(|&(legal, child)| (legal, &nodes[child]));
    let best = tried.max_by(|a, b| merit(a.1).total_cmp(&merit(b.1)));
    Ok(Decision::Play {
        chosen: best.map_or(first, |(legal, _)| legal),
        value: best.map(|(_, node)| node.mean()),
    })
}

impl Node {
    fn new(position: Position, mut untried: MoveList, random: &mut Random) -> Self {
        untried.shuffle(random);
        Self { position, untried, children: Vec::new(), visits: 0.0, total: Value::DRAW }
    }

    fn mean(&self) -> Value {
        Value(self.total.0 / self.visits)
    }
}

/// The child with the highest upper confidence bound, once every move has been tried.
fn select(nodes: &[Node], index: usize) -> Option<usize> {
    let node = Some(&nodes[index]).filter(|node| node.untried.is_empty())?;
    let spread = libm::logf(node.visits);
    let bound = |child: &Node| {
        child.mean().for_side(node.position.to_move())
            + EXPLORATION * (spread / child.visits).sqrt()
    };
    let bounds = node.children.iter().map(|&(_, child)| (child, bound(&nodes[child])));
    bounds.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(child, _)| child)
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
