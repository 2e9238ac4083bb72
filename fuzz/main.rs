//! libFuzzer's entry point. `fuzz/run` builds it, and names the target in `LAOHU_FUZZ`.

#![no_main]

use std::sync::LazyLock;

use laohu::bindings::fuzzing::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("LAOHU_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|(name, _)| *name == wanted).expect("LAOHU_FUZZ names a target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
