//! A game as a page shows it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::board::{POINTS, Point};

use super::ending::Ending;
use super::{Bitboard, Game, Move, Objection, Outcome, Position, Rules, Side};

#[derive(Serialize)]
pub struct View {
    rules_name: String,
    options: Rules,
    home_capacity: u8,
    /// Where the game began.
    start: Position,
    position: Position,
    cells: [i8; POINTS],
    to_move: Side,
    placing: bool,
    children: u8,
    resign_below: u8,
    moves: Vec<Move>,
    movers: Vec<Side>,
    legal: Vec<Move>,
    /// Why each move that a person might try is not allowed, but for the obvious reasons.
    objections: BTreeMap<String, Objection>,
    ending: Option<Ending>,
    outcome: Option<Outcome>,
    /// Where the last move ate a child.
    eaten: Option<String>,
    /// The legal moves that would draw the game by repetition.
    repeating: Vec<Move>,
    /// The others after which a reply would.
    allowing_repetition: Vec<Move>,
    /// The children that a tiger could eat, if the tigers were to move.
    threatened: Vec<String>,
}

impl Game {
    pub(crate) fn view(&self) -> View {
        let (position, rules, legal) = (self.position(), self.rules(), self.legal_moves());
        let placing = position.is_setting_up(rules);
        let origins = if placing { vec![None] } else { Point::all().map(Some).collect() };
        let tries = origins.into_iter().flat_map(|from| Point::all().map(move |to| (from, to)));
        let refused =
            tries.filter(|&tried| legal.iter().all(|each| (each.from(), each.to()) != tried));
        let objections = refused.map(|(from, to)| {
            let origin = from.map_or("T@".into(), |from| from.to_string());
            (format!("{origin}{to}"), position.objection(from, to, rules))
        });
        let obvious = [Objection::NotYourPiece, Objection::TooFar];
        let (repeating, allowing_repetition) = legal
            .iter()
            .filter(|&&each| self.risks_repetition(each))
            .partition(|&&each| self.repeats(each));
        let jumps = position.with_to_move(Side::Tigers).moves(rules);
        View {
            rules_name: rules.to_string(),
            options: *rules,
            home_capacity: rules.home_capacity(),
            start: self.positions()[0],
            position,
            cells: position.cells(),
            to_move: position.to_move(),
            placing,
            children: position.child_count(),
            resign_below: rules.resign_below,
            moves: self.moves().to_vec(),
            movers: self.positions()[..self.moves().len()].iter().map(Position::to_move).collect(),
            objections: objections.filter(|(_, objection)| !obvious.contains(objection)).collect(),
            ending: self.ending(),
            outcome: self.outcome(),
            eaten: self.moves().last().and_then(|last| last.eaten()).map(|point| point.to_string()),
            repeating,
            allowing_repetition,
            threatened: jumps
                .iter()
                .map(|jump| Bitboard::from(jump.eaten()))
                .collect::<Bitboard>()
                .names(),
            legal,
        }
    }
}
