//! What the crates in `bindings/` call. None of it is part of the public API.

#[cfg(feature = "train")]
pub mod python;
pub mod web;
