//! A game: the positions so far, and how it ended.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{IllegalMove, Move, Objection, Position, Rules, Side};
use crate::Result;
use crate::engine::error::bad_input;

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// A draw: the same position stood for the third time.
    Repetition,
    /// A draw: `max_plies` moves were played.
    MoveLimit,
    /// One side won.
    #[serde(untagged)]
    Win(Side),
}

impl Outcome {
    pub(crate) const ALL: [Self; 4] =
        [Self::Win(Side::Tigers), Self::Win(Side::Children), Self::Repetition, Self::MoveLimit];

    /// The side that won, unless the game was drawn.
    pub const fn winner(self) -> Option<Side> {
        match self {
            Self::Win(side) => Some(side),
            Self::Repetition | Self::MoveLimit => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win(side) => write!(f, "the {side} win"),
            Self::Repetition => f.write_str("a draw by repetition"),
            Self::MoveLimit => f.write_str("a draw by the move limit"),
        }
    }
}

/// A game under one rule set, with its history.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "StoredGame", try_from = "StoredGame")]
pub struct Game {
    rules: Rules,
    /// Never empty: the first position, then the one after each move.
    positions: Vec<Position>,
    moves: Vec<Move>,
    /// A Bloom filter of the positions since the last capture, since searches ask about
    /// repetition at every node and the answer is nearly always no.
    maybe_seen: [u64; 32],
}

impl Game {
    /// A game at its start.
    pub fn new(rules: Rules) -> Self {
        Self::starting_at(rules, Position::start(&rules))
    }

    /// A game that begins in another position.
    ///
    /// # Errors
    /// If the rules do not allow the position.
    pub fn from_position(rules: Rules, position: Position) -> Result<Self> {
        Ok(Self::starting_at(rules, position.checked(&rules)?))
    }

    /// A game that begins in a position that the rules are known to allow.
    pub(crate) fn starting_at(rules: Rules, position: Position) -> Self {
        let mut game =
            Self { rules, positions: Vec::new(), moves: Vec::new(), maybe_seen: [0; 32] };
        game.record(position);
        game
    }

    /// The rules that it is played under.
    pub const fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The current position.
    pub fn position(&self) -> Position {
        self.positions[self.moves.len()]
    }

    /// The first position, then the one after each move.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The moves that can be played now; none once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        match self.outcome() {
            Some(_) => Vec::new(),
            None => self.position().moves(&self.rules).to_vec(),
        }
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = self.position();
        if let Some(side) = position.winner(&self.rules) {
            Some(Outcome::Win(side))
        } else if self.times_seen(&position) >= 3 {
            Some(Outcome::Repetition)
        } else {
            (self.plies_left() == 0).then_some(Outcome::MoveLimit)
        }
    }

    /// This game as it was after so many of its moves.
    pub(crate) fn up_to(&self, plies: usize) -> Self {
        let mut game = Self::starting_at(self.rules, self.positions[0]);
        self.moves.iter().take(plies).for_each(|&played| game.play_unchecked(played));
        game
    }

    /// This game with one more move, which must be legal.
    pub(crate) fn after(&self, legal: Move) -> Self {
        let mut game = self.clone();
        game.play_unchecked(legal);
        game
    }

    /// Plays a move, written as `b4b3`, `b3b1` or `T@b4`, or given as a [`Move`].
    ///
    /// # Errors
    /// If the game is over or the move is not legal. The game is then unchanged.
    pub fn try_play(&mut self, chosen: impl fmt::Display) -> Result<()> {
        if let Some(outcome) = self.outcome() {
            return Err(bad_input!("`{chosen}` cannot be played: the game is over ({outcome})"));
        }
        self.play_unchecked(self.position().parse_move(&chosen.to_string(), &self.rules)?);
        Ok(())
    }

    /// Plays a move.
    ///
    /// # Errors
    /// If the game is over or the move is not legal. The game is then unchanged.
    pub fn play(&mut self, chosen: Move) -> Result<(), IllegalMove> {
        let position = self.position();
        let objection = if self.outcome().is_some() {
            Objection::GameOver
        } else if position.moves(&self.rules).contains(&chosen) {
            self.play_unchecked(chosen);
            return Ok(());
        } else {
            position.objection(chosen.from(), chosen.to(), &self.rules)
        };
        Err(IllegalMove::Refused { chosen, position, objection })
    }

    /// Plays the legal move with this [number](Move::action), and returns it.
    ///
    /// # Errors
    /// If no legal move has the number. The game is then unchanged.
    pub fn play_action(&mut self, action: usize) -> Result<Move, IllegalMove> {
        let position = self.position();
        let chosen = position.moves(&self.rules).into_iter().find(|legal| legal.action() == action);
        let chosen = chosen.filter(|_| self.outcome().is_none());
        let chosen = chosen.ok_or(IllegalMove::NoSuchAction { action, position })?;
        self.play_unchecked(chosen);
        Ok(chosen)
    }

    /// Takes the last move back, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.positions.pop();
        // A capture emptied the filter, so the positions before it are entered again.
        if undone.eaten().is_some() {
            for (word, bit) in self.positions.iter().map(filter_slot) {
                self.maybe_seen[word] |= bit;
            }
        }
        Some(undone)
    }

    /// Goes back to the first position, and keeps its memory for the next game.
    pub(crate) fn restart(&mut self) {
        let first = self.positions[0];
        self.positions.clear();
        self.moves.clear();
        self.maybe_seen.fill(0);
        self.record(first);
    }

    /// Goes back to before a side's last move, if it has made one.
    pub(crate) fn undo_last_move_of(&mut self, side: Side) {
        let earlier = &self.positions[..self.moves.len()];
        let kept = earlier.iter().rposition(|position| position.to_move() == side);
        while kept.is_some_and(|kept| self.moves.len() > kept) {
            self.undo();
        }
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn play_unchecked(&mut self, chosen: Move) {
        if chosen.eaten().is_some() {
            self.maybe_seen.fill(0);
        }
        self.record(self.position().after(chosen, &self.rules));
        self.moves.push(chosen);
    }

    pub(crate) fn plies_left(&self) -> usize {
        (self.rules.max_plies as usize).saturating_sub(self.moves.len())
    }

    /// How often the current position, or one that could follow it, has stood in this game.
    #[inline]
    pub(crate) fn times_seen(&self, position: &Position) -> usize {
        let (word, bit) = filter_slot(position);
        if self.maybe_seen[word] & bit == 0 {
            return 0;
        }
        // Once the tigers are placed, the sides take turns.
        let is_others_turn = position.to_move() != self.position().to_move();
        let recent = self.positions.iter().rev().skip(is_others_turn.into()).step_by(2);
        let recent = recent.take_while(|seen| seen.child_count() == position.child_count());
        recent.filter(|seen| *seen == position).count()
    }

    /// How often the game has had the position that a legal move leads to.
    pub(crate) fn times_seen_after(&self, legal: Move) -> usize {
        self.times_seen(&self.position().after(legal, &self.rules))
    }

    /// Whether a legal move draws the game by repetition.
    pub(crate) fn repeats(&self, legal: Move) -> bool {
        self.times_seen_after(legal) >= 2
    }

    /// Whether a legal move does that, or allows a reply that does.
    pub(crate) fn risks_repetition(&self, legal: Move) -> bool {
        let after = self.position().after(legal, &self.rules);
        let is_third = |reply: &Move| self.times_seen(&after.after(*reply, &self.rules)) >= 2;
        self.repeats(legal) || after.moves(&self.rules).iter().any(is_third)
    }

    fn record(&mut self, position: Position) {
        let (word, bit) = filter_slot(&position);
        self.maybe_seen[word] |= bit;
        self.positions.push(position);
    }
}

/// A game as it is stored. Reading one replays it, so it holds legal moves only.
#[derive(Serialize, Deserialize)]
struct StoredGame {
    rules: Rules,
    start: Position,
    moves: Vec<String>,
}

impl From<Game> for StoredGame {
    fn from(game: Game) -> Self {
        let moves = game.moves.iter().map(Move::to_string).collect();
        Self { rules: game.rules, start: game.positions[0], moves }
    }
}

impl TryFrom<StoredGame> for Game {
    type Error = crate::Error;

    fn try_from(StoredGame { rules, start, moves }: StoredGame) -> Result<Self> {
        let mut game = Self::from_position(rules, start)?;
        moves.iter().try_for_each(|text| game.try_play(text))?;
        Ok(game)
    }
}

#[inline]
const fn filter_slot(position: &Position) -> (usize, u64) {
    let hash = position.mixed_key();
    ((hash >> 59) as usize, 1 << (hash >> 53 & 63))
}
