//! What only Linux's C library needs.

/// Makes all threads share one heap, unless the environment asks for a number of them.
///
/// glibc would keep up to eight for each core, and can give back the free end of the first only.
pub(crate) fn use_one_heap() {
    #[cfg(target_env = "gnu")]
    if std::env::var_os("MALLOC_ARENA_MAX").is_none() {
        #[allow(unsafe_code, reason = "mallopt takes no pointer, and is called before any thread starts")]
        unsafe {
            nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1);
        }
    }
}
