//! The game: its rules as plain data, positions on bitboards, moves and whole games.
//!
//! ```
//! use laohu::game::{Game, Rules, Side};
//!
//! let mut game = Game::new(Rules::preset("two-tigers-fixed")?);
//! game.try_play("c1c2")?;
//! assert_eq!(game.position().to_string(), "...../.T.T./...../..1../33233 t");
//! assert_eq!(game.position().to_move(), Side::Tigers);
//! # Ok::<(), laohu::Error>(())
//! ```

mod bitboard;
pub(crate) mod board;
mod ending;
mod history;
mod legality;
mod moves;
mod notation;
mod objection;
mod perft;
mod position;
mod rules;
mod rules_section;
pub(crate) mod scatter;
mod side;
#[cfg(test)]
pub(crate) mod tests;
mod transitions;
mod view;

pub(crate) use bitboard::Bitboard;
pub use history::{Game, Outcome};
pub use moves::Move;
pub(crate) use moves::{ACTIONS, MAX_MOVES, MoveList};
pub use objection::{IllegalMove, Objection};
pub(crate) use perft::perft;
pub use position::Position;
pub use rules::Rules;
pub(crate) use rules::{MAX_CHILDREN, Placement, Retreat};
pub use side::Side;
pub(crate) use side::Value;
