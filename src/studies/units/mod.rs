//! Units of work, of which studies and sweeps are made: train one agent, or play one cell.

mod earlier;
mod inputs;
mod report;
mod result;
mod running;
mod unit;
mod work;

pub use earlier::EarlierResults;
pub use inputs::Inputs;
pub use report::{Report, Row};
pub use result::{Provenance, UnitResult};
pub use unit::{Entrant, Unit};
pub use work::{MAX_UNITS, Work};
