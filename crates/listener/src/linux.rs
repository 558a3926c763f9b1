//! What only Linux's C library needs.

/// Gives freed memory back to the system. glibc would keep the most that the listener ever held.
pub(crate) fn release_free_memory() {
    #[cfg(target_env = "gnu")]
    #[allow(unsafe_code, reason = "malloc_trim takes no pointer and is safe on any thread")]
    unsafe {
        nix::libc::malloc_trim(0);
    }
}
