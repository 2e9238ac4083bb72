//! All that someone who has never read our source needs, to make an exported model play.

use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::graph::OPSET;
use crate::arena::player::Player;
use crate::arena::{Mistakes, SolvedMistakes};
use crate::engine::game::{ACTIONS, Game, Position, Rules, Side};
use crate::engine::net::{Inference, Model, Prediction};
use crate::engine::random::{Purpose, stream};
use crate::storage::files::sha256;
use crate::{Result, Stop};

const VERSION: u32 = 1;

pub fn describe(model: &Model, files: &[(&str, Vec<u8>)], examples: usize) -> Result<Value> {
    let rules = &model.rules;
    let file = |(name, bytes): &(&str, Vec<u8>)| {
        ((*name).to_owned(), json!({"bytes": bytes.len(), "sha256": sha256(bytes)}))
    };
    let positions = example_positions(rules, examples);
    let mut evaluator = Inference::BURN.network(&model.weights).evaluator();
    let examples = positions
        .iter()
        .zip(evaluator.evaluate(&positions, &model.rules))
        .map(|(at, prediction)| example(at, prediction, rules));
    Ok(json!({
        "version": VERSION,
        "game": "Tigers Eat Children (老虎吃小孩)",
        "rules_name": rules.to_string(),
        "rules": rules,
        "trained_for": model.trained_for.to_string(),
        "start": Position::start(rules),
        "home_capacity": rules.home_capacity(),
        "how_to_play": {
            "board": "5 x 5 points, joined along ranks and files. Files are a to e and ranks 1 to 5; the points of rank 1 are the children's homes.",
            "notation": "Ranks 5 to 1 between slashes: . is empty, T a tiger, a digit that many children. Then t or c for the side to move. A move is b4b3, or T@b4 for a placement.",
            "set_up": "While there are fewer than rules.tigers, the tigers place one on an empty point of ranks 3 to 5. Then rules.first moves, and the sides alternate.",
            "children": "A child steps to an empty neighbouring point, or to a neighbouring home that has no tiger and fewer than home_capacity children.",
            "tigers": "A tiger steps to an empty neighbouring point, or jumps in a line over a neighbouring child to an empty point, and eats one child. Two or more children can be jumped only if rules.jump_stacks.",
            "ban": "If rules.ban_fixed_triangle, no move may leave one tiger on b4 and two among a4, a5 and b5, or one on d4 and two among e4, e5 and d5.",
            "house_rules": "Each is off unless rules has its key. With must_capture, tigers who have a legal jump have no other moves. With retreat not-home no child steps from rank 2 to rank 1, and with never no child steps towards rank 1. A layout is already part of start, and a capacity of home_capacity.",
            "end": "Checked in this order: the tigers win when fewer than rules.resign_below children are left, or if rules.home_win when all of them stand on homes; a side with no legal move loses; a position standing for the third time, or rules.max_plies moves, is a draw.",
            "choosing": "Play the legal move with the highest policy logit. The network has no memory, so a side that is ahead should pass over moves into positions that the game has already seen.",
        },
        "strength": strength(model)?,
        "inputs": [
            {"name": "board", "type": "float32", "shape": ["N", 25],
             "meaning": "Index 5 * (rank - 1) + file, with a1 first and file a as 0. -1 is a tiger, 0 empty, k that many children."},
            {"name": "tigers_to_move", "type": "float32", "shape": ["N", 1], "meaning": "1 if the tigers are to move, else 0."},
        ],
        "outputs": [
            {"name": "policy", "type": "float32", "shape": ["N", ACTIONS],
             "meaning": "Logits. Index 4 * origin + direction, with 0 towards file e, 1 towards file a, 2 towards rank 5 and 3 towards rank 1; a step or a jump as the board decides. 100 + point is a placement. Logits of illegal moves mean nothing."},
            {"name": "value", "type": "float32", "shape": ["N", 1],
             "meaning": "From -1, the tigers win, to +1, the children win, whoever is to move. A distant win is nearer 0."},
        ],
        "onnx_opset": OPSET,
        "network": model.weights.shape,
        "discount": model.weights.scale.discount,
        "capture_cost": model.weights.scale.capture_cost,
        "training": model.training,
        "files": files.iter().map(file).collect::<Value>(),
        "tolerance": 1e-4,
        "examples": examples.collect::<Value>(),
    }))
}

/// What the graph alone can do, with its mistakes counted where there are solved positions.
fn strength(model: &Model) -> Result<Value> {
    let mut strength = json!({
        "bare_policy": "model.onnx is the network alone: no rules, no search, no levels and no memory. Any mistake rates here are its own, measured on solved positions; nothing else about its strength was measured.",
        "whole_agent": "`laohu export MODEL --out DIR --web` writes the rules, the search and the levels as WebAssembly, with a page. The Python package and the Rust crate have them too, and take this folder as a player.",
    });
    if SolvedMistakes::can_be_counted(&model.rules) {
        let bare = Player::from_model(model, 0)?;
        let found = SolvedMistakes::count(&bare, &model.rules, None, 1, &Stop::default())?;
        let sets =
            [("mistake_rate", Some(found.mistakes)), ("hard_mistake_rate", found.hard_mistakes)];
        for (name, Mistakes { as_tigers, as_children }) in
            sets.into_iter().filter_map(|(name, set)| Some((name, set?)))
        {
            strength[name] =
                json!({"as_tigers": as_tigers.rate(), "as_children": as_children.rate()});
        }
    }
    Ok(strength)
}

fn example(position: &Position, prediction: &Prediction, rules: &Rules) -> Value {
    let moves = position.moves(rules);
    json!({
        "position": position,
        "board": position.cells(),
        "tigers_to_move": u8::from(position.to_move() == Side::Tigers),
        "legal_moves": moves.iter().map(|legal| (legal.to_string(), json!(legal.action()))).collect::<Value>(),
        "move": prediction.likeliest(&moves),
        "value": prediction.value(),
        "policy": prediction.logits[..],
    })
}

/// Every seventh position of seeded random games, so that both sides get to move.
fn example_positions(rules: &Rules, count: usize) -> Vec<Position> {
    let (mut random, mut game) = (stream(0, Purpose::Analysis, 0), Game::new(*rules));
    let next = || {
        let position = game.position();
        game.play_unchecked(*game.legal_moves().choose(&mut random)?);
        if game.outcome().is_some() {
            game = Game::new(*rules);
        }
        Some(position)
    };
    std::iter::from_fn(next).step_by(7).take(count).collect()
}
