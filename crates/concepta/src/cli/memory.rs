//! How much memory a lattice may take before the system would kill the process, and taking less.

use std::sync::Once;

use crate::{Miner, Progress};
use mimalloc::sys::mi_option_purge_delay;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Half of what the process can get. The rest is for the allocator's slack, for sorting and
/// writing the lattice, and for other programs.
pub fn budget() -> u64 {
    let [available, cgroup] = match System::new() {
        Ok(mut system) => [available(&mut system), cgroup_room(&mut system)],
        Err(_) => [None, None],
    };
    [available, cgroup, resource_limit()].into_iter().flatten().min().unwrap_or(u64::MAX) / 2
}

/// Runs a build. Once it is large, freed memory goes back to the system at once: the search's
/// chunks are freed as the lattice fills, which takes a fifth off the peak for a tenth more time.
pub fn frugally<R>(miner: &Miner, build: impl FnOnce(&Miner) -> R) -> R {
    const LARGE: u64 = 100_000;
    let (delay, once) = (mimalloc::option_get(mi_option_purge_delay), Once::new());
    let hook = |progress: Progress| {
        if progress.concepts > LARGE && progress.objects.is_none() {
            once.call_once(|| mimalloc::option_set(mi_option_purge_delay, 0));
        }
        crate::cli::progress::found(progress)
    };
    let result = build(&miner.on_progress(&hook));
    mimalloc::option_set(mi_option_purge_delay, delay);
    result
}

fn available(system: &mut System) -> Option<u64> {
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // Zero means that the platform does not say.
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

fn cgroup_room(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    let limits = system.process(pid)?.cgroup_limits().or_else(|| system.cgroup_limits())?;
    // `free_memory` counts the page cache as used, though the kernel gives it up on demand.
    Some(limits.total_memory.saturating_sub(limits.rss))
}

#[cfg(unix)]
fn resource_limit() -> Option<u64> {
    use rlimit::Resource;
    // These limits also count code, stacks and what the allocator has mapped ahead of need.
    const MAPPED: u64 = 80 << 20;
    let limits = [Resource::AS, Resource::DATA].map(|resource| resource.get_soft().ok());
    let limit = limits.into_iter().flatten().min()?;
    Some(limit - MAPPED.min(limit / 8 * 7))
}

#[cfg(not(unix))]
fn resource_limit() -> Option<u64> {
    None
}
