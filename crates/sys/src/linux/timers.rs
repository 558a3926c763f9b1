//! Keeps sled's idle threads asleep.

use nix::libc::c_ulong;
use nix::sys::prctl::{get_timerslack, set_timerslack};

/// An hour, or as much as a 32-bit machine can ask for.
const SLACK_NS: c_ulong = c_ulong::saturating_mul(1_000_000_000, 3600);

/// Runs `work`, and lets the threads that it starts have their timeouts served late.
///
/// sled starts seven that never end, and each polls once a second although work is signalled to it.
pub fn with_lazy_timers<T>(work: impl FnOnce() -> T) -> T {
    let usual = get_timerslack().unwrap_or_default();
    let _ = set_timerslack(SLACK_NS);
    let result = work();
    let _ = set_timerslack(usual as _);
    result
}
