//! How long each decided position lasts, when the winner hurries and the loser delays.
//!
//! What is stored is the number of moves that the children still make, in a byte for each position
//! in which they are to move. That number is the position's depth, as in chess's depth to mate.

mod file;
mod jump_depths;
mod places;
mod retrograde;

pub use file::{BLOCK_PLACES, DistanceFile, LongestWin};
pub use places::Places;
pub use retrograde::measure;

use crate::engine::game::Side;

/// The depth of a position that the side in question does not win.
pub const NEVER: u8 = u8::MAX;

/// The plies to the end from a position of this depth.
pub const fn plies(depth: u8, winner: Side, to_move: Side) -> u32 {
    let last_is_a_tigers = matches!(winner, Side::Tigers) as u32;
    let first_is_a_tigers = matches!(to_move, Side::Tigers) as u32;
    (2 * depth as u32 + last_is_a_tigers + first_is_a_tigers).saturating_sub(1)
}
