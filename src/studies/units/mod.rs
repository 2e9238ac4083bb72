//! Units of work, of which studies and sweeps are made: train one agent, or play one cell.

mod earlier;
mod inputs;
mod receipt;
mod report;
mod running;
mod unit;
mod work;

pub use earlier::EarlierResults;
pub use inputs::Inputs;
pub use receipt::{Provenance, Receipt};
pub use report::{Report, Row};
pub use unit::{Entrant, Unit};
pub use work::{MAX_UNITS, Work};
