//! The network as the search runs it, so that a benchmark can put another search on it.

use arrayvec::ArrayVec;

use crate::engine::game::{MAX_MOVES, Move, Position, Rules, Value};
use crate::engine::net::{Evaluator, Inference, Model, ValueScale};

pub struct Lookahead {
    evaluator: Box<dyn Evaluator>,
    scale: ValueScale,
    rules: Rules,
}

pub struct Successor {
    pub legal: Move,
    /// None if the move ends the game.
    pub position: Option<Position>,
    /// Its value for the side that moved.
    pub value: f32,
    /// The move's Q-value is `reward + weight × value`.
    pub reward: f32,
    pub weight: f32,
}

impl Lookahead {
    pub fn new(model: &Model, rules: Rules) -> Self {
        let network = Inference::fastest().network(&model.weights);
        Self { evaluator: network.evaluator(), scale: network.value_scale(), rules }
    }

    pub fn successors(&mut self, position: &Position) -> ArrayVec<Successor, MAX_MOVES> {
        let (rules, mover) = (&self.rules, position.to_move());
        let moves = position.moves(rules);
        let positions = position.successors(&moves, rules);
        let values = &mut [Value::DRAW; MAX_MOVES][..moves.len()];
        self.evaluator.values_after(position, &positions, rules, values);
        let successor = |((&legal, after), &mut value): ((&Move, Position), &mut Value)| {
            let cost = if legal.eaten().is_some() { self.scale.capture_cost } else { 0.0 };
            let q = |value| Value::seen_by(mover, value).before_move(self.scale.discount, cost);
            let [reward, of_a_win] = [0.0, 1.0].map(|value| q(value).for_side(mover));
            let winner = after.winner(rules);
            Successor {
                legal,
                position: winner.is_none().then_some(after),
                value: winner.map_or(value, Value::win_for).for_side(mover),
                reward,
                weight: of_a_win - reward,
            }
        };
        moves.iter().zip(positions).zip(values).map(successor).collect()
    }
}
