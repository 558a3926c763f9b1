//! What only Linux tells about a connection.

use std::io;
use std::net::TcpStream;
use std::os::fd::AsRawFd;

use nix::libc;

/// Counts the bytes that were written to `socket`, and that its peer has not acknowledged.
#[allow(unsafe_code, reason = "nix has no wrapper for SIOCOUTQ")]
pub(super) fn unacknowledged_bytes(socket: &TcpStream) -> io::Result<u64> {
    let mut bytes: libc::c_int = 0;
    // SAFETY: the descriptor is open, and this request writes one `int` through the pointer.
    nix::errno::Errno::result(unsafe { libc::ioctl(socket.as_raw_fd(), libc::TIOCOUTQ, &raw mut bytes) })?;
    Ok(bytes.unsigned_abs().into())
}
