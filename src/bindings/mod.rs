//! What the crates in `bindings/`, the benchmarks and the fuzzer call. None of it is part of the public API.

pub mod benchmarks;
#[cfg(feature = "train")]
mod environments;
#[cfg(any(all(test, feature = "train"), feature = "fuzzing"))]
pub mod fuzzing;
#[cfg(feature = "train")]
pub mod python;
pub mod web;
