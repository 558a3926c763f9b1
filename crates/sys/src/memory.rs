//! Memory as the kernel counts it, and as the C library keeps it.

pub use crate::os::memory::{available_megabytes, megabytes_of_group, own_megabytes, total_megabytes};

/// The memory that a process may use, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    pub total: u64,
    pub available: u64,
}

/// Makes all threads share one heap, unless the environment asks for a number of them.
///
/// glibc would keep up to eight for each core, and can give back the free end of the first only.
pub fn use_one_heap() {
    #[cfg(target_env = "gnu")]
    if std::env::var_os("MALLOC_ARENA_MAX").is_none() {
        #[allow(unsafe_code, reason = "mallopt takes no pointer, and is called before any thread starts")]
        unsafe {
            nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1);
        }
    }
}

/// Gives freed memory back to the system. glibc would keep the most that the listener ever held.
pub fn release_free_memory() {
    #[cfg(target_env = "gnu")]
    #[allow(unsafe_code, reason = "malloc_trim takes no pointer and is safe on any thread")]
    unsafe {
        nix::libc::malloc_trim(0);
    }
}
