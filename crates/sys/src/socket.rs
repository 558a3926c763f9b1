//! What the kernel tells about sockets beyond what the standard library asks.

pub use crate::kernel::{peer_pid, set_unacknowledged_timeout, unacknowledged_bytes};
pub use crate::os::owners::listening_on;

pub struct Listening {
    pub is_on_loopback: bool,
    /// Its owner, unless that is another account and the system does not say which.
    pub uid: Option<u32>,
}
