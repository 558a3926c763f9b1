//! What the kernel tells about sockets beyond what the standard library asks.

use std::io;
use std::net::{IpAddr, TcpStream};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;

use nix::libc;
use nix::sys::socket::{getsockopt, setsockopt, sockopt};

/// Returns the id of the process at the other end, unless it is in a namespace that this one cannot see.
pub fn peer_pid(stream: &UnixStream) -> Option<u32> {
    getsockopt(stream, sockopt::PeerCredentials).ok()?.pid().try_into().ok().filter(|pid| *pid > 0)
}

/// Has the kernel end a TCP connection whose peer leaves data unacknowledged for this many milliseconds.
pub fn set_unacknowledged_timeout(socket: &impl AsFd, milliseconds: u32) -> io::Result<()> {
    Ok(setsockopt(socket, sockopt::TcpUserTimeout, &milliseconds)?)
}

/// Counts the bytes that were written to `socket`, and that its peer has not acknowledged.
#[allow(unsafe_code, reason = "nix has no wrapper for SIOCOUTQ")]
pub fn unacknowledged_bytes(socket: &TcpStream) -> io::Result<u64> {
    let mut bytes: libc::c_int = 0;
    // SAFETY: the descriptor is open, and this request writes one `int` through the pointer.
    nix::errno::Errno::result(unsafe { libc::ioctl(socket.as_raw_fd(), libc::TIOCOUTQ, &raw mut bytes) })?;
    Ok(bytes.unsigned_abs().into())
}

pub struct Listening {
    pub is_on_loopback: bool,
    pub uid: u32,
}

/// Lists the TCP sockets that listen on `port` in this network namespace.
pub fn listening_on(port: u16) -> Vec<Listening> {
    const LISTEN: &str = "0A";
    let socket = |line: &str| {
        let [_, local, _, LISTEN, _, _, _, uid, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let (address, _) =
            local.split_once(':').filter(|(_, found)| u16::from_str_radix(found, 16) == Ok(port))?;
        // Each 32 bits of the address are written as a number in the machine's byte order.
        let word =
            |at: usize| Some(u32::from_str_radix(address.get(at * 8..at * 8 + 8)?, 16).ok()?.to_ne_bytes());
        let bytes: Vec<u8> = (0..4).map_while(word).flatten().collect();
        let address =
            <[u8; 16]>::try_from(&bytes[..]).map(IpAddr::from).ok().or_else(|| word(0).map(IpAddr::from))?;
        Some(Listening { is_on_loopback: address.to_canonical().is_loopback(), uid: uid.parse().ok()? })
    };
    let tables =
        ["/proc/net/tcp", "/proc/net/tcp6"].map(|path| std::fs::read_to_string(path).unwrap_or_default());
    tables.iter().flat_map(|table| table.lines()).filter_map(socket).collect()
}
