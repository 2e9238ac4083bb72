//! What this machine can hold.

use sysinfo::System;

use crate::Result;
use crate::error::require;

/// Refuses work that needs more memory than the machine, or its container, has.
pub fn require_memory(needed: u64, advice: &str) -> Result<()> {
    // Where the platform does not say, the work is tried.
    let Some(total) = total_memory() else { return Ok(()) };
    require!(
        needed <= total,
        "this needs about {} of memory, and the machine has {}; {advice}",
        size_text(needed),
        size_text(total)
    );
    Ok(())
}

fn total_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    (total > 0).then_some(total)
}

pub fn size_text(bytes: u64) -> String {
    match bytes as f64 {
        size if size >= 1e12 => format!("{:.1} TB", size / 1e12),
        size if size >= 1e9 => format!("{:.1} GB", size / 1e9),
        size if size >= 1e6 => format!("{:.1} MB", size / 1e6),
        size => format!("{:.0} kB", size / 1e3),
    }
}
