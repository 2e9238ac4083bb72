//! What the crates in `bindings/` and the fuzzer call. None of it is part of the public API.

#[cfg(feature = "train")]
mod environments;
#[cfg(any(all(test, feature = "train"), feature = "fuzzing"))]
pub mod fuzzing;
#[cfg(feature = "train")]
pub mod python;
pub mod web;
