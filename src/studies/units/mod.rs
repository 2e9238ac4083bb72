//! Units of work, of which studies and sweeps are made: train one agent, or play one cell.

mod inputs;
mod unit;
mod work;

pub use inputs::Inputs;
pub use unit::{Entrant, Receipt, Unit};
pub use work::{MAX_UNITS, Work};
