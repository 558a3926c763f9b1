//! Starting and confining the worker.

use nix::sys::resource::{Resource, getrlimit, setrlimit};

/// Still this program after an upgrade has replaced its file.
pub(crate) const OWN_PROGRAM: &str = "/proc/self/exe";

const MEMORY_BYTES: u64 = 1 << 30;
/// Ends a worker whose parent was killed.
const PROCESSOR_SECONDS: u64 = 60;

pub(crate) fn limit_this_process() -> nix::Result<()> {
    let limits = [
        (Resource::RLIMIT_AS, MEMORY_BYTES),
        (Resource::RLIMIT_CPU, PROCESSOR_SECONDS),
        (Resource::RLIMIT_CORE, 0),
    ];
    limits.into_iter().try_for_each(|(resource, most)| {
        let most = most.min(getrlimit(resource)?.1);
        setrlimit(resource, most, most)
    })
}
