//! What this machine can hold.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Result;
use crate::engine::error::require;
use crate::engine::net::Inference;

/// Refuses work that needs more memory than the machine, or this process's share of it, has.
pub fn require_memory(needed: u64, advice: &str) -> Result<()> {
    // Where the platform does not say, the work is tried.
    let Some(total) = total_memory() else { return Ok(()) };
    let (wanted, had) = (size_text(needed), size_text(total));
    require!(
        needed <= total,
        "this needs about {wanted} of memory, and the machine has {had}; {advice}"
    );
    Ok(())
}

/// The least of the machine's memory and the limits that a container, systemd, Slurm or `ulimit` has set.
pub fn total_memory() -> Option<u64> {
    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let own = ProcessesToUpdate::Some(&[id]);
    system.refresh_processes_specifics(own, false, ProcessRefreshKind::nothing());
    let limits = [system.cgroup_limits(), system.process(id).and_then(|own| own.cgroup_limits())];
    let limits = limits.iter().flatten().map(|limit| limit.total_memory);
    let total = limits.chain(address_space()).fold(system.total_memory(), u64::min);
    (total > 0).then_some(total)
}

/// What `ulimit -v` and `ulimit -d` leave for work.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    /// The program itself, its stacks and its allocator's spare room count against those limits.
    const OVERHEAD: u64 = 150_000_000;
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|limit| limit.get_soft().ok());
    Some(limits.into_iter().flatten().min()?.saturating_sub(OVERHEAD).max(1))
}

#[cfg(not(unix))]
const fn address_space() -> Option<u64> {
    None
}

/// The version, and a digest of the sources that this was built from.
pub const BUILD: &str = env!("LAOHU_BUILD");

/// The processor's make and model.
pub fn processor() -> String {
    let brand = System::new().ok().and_then(|mut system| {
        system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
        Some(system.cpus().first()?.brand().trim().to_owned())
    });
    let (brand, instructions) = (brand.unwrap_or_default(), Inference::fastest().name());
    format!("{} {brand}, {instructions}", std::env::consts::ARCH)
}

pub fn size_text(bytes: u64) -> String {
    match bytes as f64 {
        size if size >= 1e12 => format!("{:.1} TB", size / 1e12),
        size if size >= 1e9 => format!("{:.1} GB", size / 1e9),
        size if size >= 1e6 => format!("{:.1} MB", size / 1e6),
        size => format!("{:.0} kB", size / 1e3),
    }
}
