//! The search's formulas beside mctx's, whose figures `tests/python/record_mctx.py` recorded.

use serde::Deserialize;

use super::*;
use crate::engine::game::tests::position;
use crate::engine::search::halving::{Halving, Visit};

#[derive(Deserialize)]
struct Recorded {
    nodes: Vec<RecordedNode>,
    schedules: Vec<Schedule>,
}

/// The tried moves come first, and then the others with the likeliest leading.
#[derive(Deserialize)]
struct RecordedNode {
    value: f32,
    priors: Vec<f32>,
    visits: Vec<u32>,
    q: Vec<f32>,
    improved_policy: Vec<f32>,
    selected: usize,
}

#[derive(Deserialize)]
struct Schedule {
    considered: usize,
    /// For each simulation, the visits that its move has had before.
    earlier_visits: Vec<u32>,
}

fn recorded() -> Recorded {
    serde_json::from_str(include_str!("../../../../tests/data/mctx.json")).unwrap()
}

/// The recorded node is the tree's first.
fn tree_of(recorded: &RecordedNode) -> Tree {
    let at = position("...../.T.T./...../...../33333 c");
    let leaf = |value| Node::leaf(at, Ticket::default(), Value(value), None);
    let tried = recorded.visits.iter().zip(&recorded.q).filter(|&(&visits, _)| visits > 0);
    let successors: Vec<Node> = tried.map(|(&visits, &q)| Node { visits, ..leaf(q) }).collect();
    let node = Node {
        visits: 1 + recorded.visits.iter().sum::<u32>(),
        edge_count: recorded.priors.len() as u8,
        tried: successors.len() as u8,
        ..leaf(recorded.value)
    };
    let legal = at.moves(&Rules::TWO_TIGERS)[0];
    let edges =
        recorded.priors.iter().zip(1..).map(|(&prior, successor)| Edge { prior, successor, legal });
    Tree { nodes: [vec![node], successors].concat(), edges: edges.collect(), ..Tree::default() }
}

#[test]
fn the_improved_policy_and_the_move_to_visit_are_mctxs() {
    // mctx has no floor under the range of values.
    let settings = SearchSettings {
        discount: 1.0,
        capture_cost: 0.0,
        min_value_range: 1e-8,
        ..SearchSettings::default()
    };
    for recorded in recorded().nodes {
        let mut tree = tree_of(&recorded);
        let (node, tried) = (tree.node(0), usize::from(tree.node(0).tried));
        let untried = recorded.priors.get(tried).copied();
        let completed = CompletedQ::new(
            Side::Children,
            node.estimate,
            tree.successors(node),
            untried,
            &settings,
        );
        let weight = |(place, prior): (usize, &f32)| {
            prior
                * completed.boost(if place < tried {
                    recorded.q[place]
                } else {
                    completed.untried_q
                })
        };
        let weights: Vec<f32> = recorded.priors.iter().enumerate().map(weight).collect();
        for (weight, expected) in weights.iter().zip(&recorded.improved_policy) {
            assert!((weight / weights.iter().sum::<f32>() - expected).abs() < 1e-4, "{weights:?}");
        }
        assert_eq!(tree.select(0, &settings), recorded.selected);
    }
}

#[test]
fn sequential_halving_keeps_mctxs_schedule() {
    for Schedule { considered, earlier_visits } in recorded().schedules {
        let mut halving = Halving::new(earlier_visits.len() as u32, considered);
        let mut visits = vec![0; considered];
        for expected in earlier_visits {
            let place = if let Visit::Next(place) = halving.next() { place } else { 0 };
            assert_eq!(visits[place], expected, "{considered} moves");
            visits[place] += 1;
        }
    }
}
