//! The calls on sockets that Linux and macOS each spell in their own way. `mac.rs` has the same names.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpStream};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;

use nix::libc;
use nix::sys::socket::{MsgFlags, getsockopt, setsockopt, sockopt};

pub(crate) const RECEIVING: MsgFlags = MsgFlags::MSG_CMSG_CLOEXEC;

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

/// A line of the kernel's table of TCP sockets.
pub(crate) struct Row {
    pub(crate) local: SocketAddr,
    pub(crate) is_listening: bool,
    #[cfg(not(feature = "portable"))]
    pub(crate) uid: u32,
    /// The far end, while the connection is established.
    #[cfg(feature = "portable")]
    remote: Option<SocketAddr>,
    #[cfg(feature = "portable")]
    inode: String,
}

/// Lists the TCP sockets of this network namespace.
pub(crate) fn table() -> Vec<Row> {
    let row = |line: &str| {
        let fields: Vec<_> = line.split_whitespace().collect();
        Some(Row {
            local: address(fields.get(1)?)?,
            is_listening: *fields.get(3)? == "0A",
            #[cfg(not(feature = "portable"))]
            uid: fields.get(7)?.parse().ok()?,
            #[cfg(feature = "portable")]
            remote: address(fields[2]).filter(|_| fields[3] == "01"),
            #[cfg(feature = "portable")]
            inode: format!("socket:[{}]", fields.get(9)?),
        })
    };
    let tables =
        ["/proc/net/tcp", "/proc/net/tcp6"].map(|path| std::fs::read_to_string(path).unwrap_or_default());
    tables.iter().flat_map(|table| table.lines()).filter_map(row).collect()
}

/// Each 32 bits of an address are written as a number in the machine's byte order.
fn address(text: &str) -> Option<SocketAddr> {
    let (host, port) = text.split_once(':')?;
    let word = |at: usize| Some(u32::from_str_radix(host.get(at * 8..at * 8 + 8)?, 16).ok()?.to_ne_bytes());
    let bytes: Vec<u8> = (0..4).map_while(word).flatten().collect();
    let ip = <[u8; 16]>::try_from(&bytes[..]).map(IpAddr::from).ok().or_else(|| word(0).map(IpAddr::from))?;
    Some(SocketAddr::new(ip.to_canonical(), u16::from_str_radix(port, 16).ok()?))
}

/// Lists this account's processes.
#[cfg(feature = "portable")]
pub(crate) fn own_processes() -> Vec<u32> {
    use std::os::unix::fs::MetadataExt;

    let me = nix::unistd::geteuid().as_raw();
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let own = entries.filter(|it| it.metadata().is_ok_and(|it| it.uid() == me));
    own.filter_map(|it| it.file_name().to_str()?.parse().ok()).collect()
}

/// Lists the TCP sockets that a process of this account holds, and that listen or are connected.
#[cfg(feature = "portable")]
pub(crate) fn sockets_of(pid: u32) -> Vec<crate::os::owners::Held> {
    let files = std::fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    let links =
        files.filter_map(|it| std::fs::read_link(it.path()).ok()?.into_os_string().into_string().ok());
    let links: Vec<_> = links.filter(|it| it.starts_with("socket:")).collect();
    let rows = if links.is_empty() { Vec::new() } else { table() };
    let held =
        rows.into_iter().filter(|it| links.contains(&it.inode) && (it.is_listening || it.remote.is_some()));
    held.map(|Row { local, remote, .. }| crate::os::owners::Held { local, remote }).collect()
}
