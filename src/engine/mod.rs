//! The game, the network's description and inference, the search and the built-in agents. It needs
//! no file, thread or burn, and builds for WebAssembly.

pub mod agent;
pub mod clock;
pub mod error;
pub mod game;
pub mod judge;
pub mod net;
pub mod options;
mod order;
pub mod query;
pub mod random;
pub mod search;
pub mod stop;
pub mod text;
