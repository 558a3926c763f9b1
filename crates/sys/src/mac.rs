//! The calls that only a Mac can run. `linux/kernel.rs` has the same names.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpStream};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;

use libproc::bsd_info::BSDInfo;
use libproc::file_info::{ListFDs, ProcFDType, pidfdinfo};
use libproc::net_info::{InSIAddr, SocketFDInfo, SocketInfoKind, TcpSIState};
use libproc::proc_pid::{listpidinfo, pidinfo};
use libproc::processes::{ProcFilter, pids_by_type};
use nix::errno::Errno;
use nix::libc::{self, c_int, socklen_t};
use nix::sys::socket::{MsgFlags, getsockopt, sockopt};

use crate::os::owners::Held;

pub(crate) const RECEIVING: MsgFlags = MsgFlags::empty();

/// From `netinet/tcp.h`: the seconds after which a connection that is still retransmitting is dropped.
const TCP_RXT_CONNDROPTIME: c_int = 0x80;
/// From `sys/proc_info.h`: the flag of a socket whose addresses are IPv4.
const INI_IPV4: u8 = 1;
const INT_BYTES: socklen_t = size_of::<c_int>() as socklen_t;

/// Returns the id of the process at the other end.
pub fn peer_pid(stream: &UnixStream) -> Option<u32> {
    getsockopt(stream, sockopt::LocalPeerPid).ok()?.try_into().ok()
}

/// Has the kernel end a TCP connection whose peer leaves data unacknowledged for this many milliseconds.
#[allow(unsafe_code, reason = "nix has no wrapper for this option")]
pub fn set_unacknowledged_timeout(socket: &impl AsFd, milliseconds: u32) -> io::Result<()> {
    let (fd, seconds) = (socket.as_fd().as_raw_fd(), milliseconds.div_ceil(1000).cast_signed());
    // SAFETY: the descriptor is open, and the pointer is to one `int`.
    let result = unsafe {
        libc::setsockopt(fd, libc::IPPROTO_TCP, TCP_RXT_CONNDROPTIME, (&raw const seconds).cast(), INT_BYTES)
    };
    Ok(Errno::result(result).map(drop)?)
}

/// Counts the bytes that were written to `socket`, and that its peer has not acknowledged.
#[allow(unsafe_code, reason = "nix has no wrapper for SO_NWRITE")]
pub fn unacknowledged_bytes(socket: &TcpStream) -> io::Result<u64> {
    let (fd, mut bytes, mut length): (_, c_int, _) = (socket.as_raw_fd(), 0, INT_BYTES);
    // SAFETY: the descriptor is open, and the call writes at most `length` bytes through the pointer.
    Errno::result(unsafe {
        libc::getsockopt(fd, libc::SOL_SOCKET, libc::SO_NWRITE, (&raw mut bytes).cast(), &raw mut length)
    })?;
    Ok(bytes.unsigned_abs().into())
}

/// Lists this account's processes.
pub(crate) fn own_processes() -> Vec<u32> {
    pids_by_type(ProcFilter::ByUID { uid: nix::unistd::geteuid().as_raw() }).unwrap_or_default()
}

/// Lists the TCP sockets that a process of this account holds, and that listen or are connected.
pub(crate) fn sockets_of(pid: u32) -> Vec<Held> {
    let pid = pid.cast_signed();
    let files = pidinfo::<BSDInfo>(pid, 0).and_then(|it| listpidinfo::<ListFDs>(pid, it.pbi_nfiles as usize));
    let sockets =
        files.into_iter().flatten().filter(|it| matches!(it.proc_fdtype.into(), ProcFDType::Socket));
    sockets.filter_map(|it| held(&pidfdinfo(pid, it.proc_fd).ok()?)).collect()
}

#[allow(unsafe_code, reason = "the kernel's answer has unions")]
fn held(socket: &SocketFDInfo) -> Option<Held> {
    // SAFETY: these unions hold only integers, so each member can be read whichever was written.
    let tcp = matches!(socket.psi.soi_kind.into(), SocketInfoKind::Tcp)
        .then_some(unsafe { socket.psi.soi_proto.pri_tcp })?;
    let ends = tcp.tcpsi_ini;
    let address = |host: InSIAddr, port: c_int| {
        // SAFETY: as above.
        let (v4, v6) = unsafe { (host.ina_46.i46a_addr4.s_addr.to_ne_bytes(), host.ina_6.s6_addr) };
        let ip = if ends.insi_vflag & INI_IPV4 == 0 { IpAddr::from(v6) } else { IpAddr::from(v4) };
        SocketAddr::new(ip.to_canonical(), u16::from_be(port as u16))
    };
    let remote = match tcp.tcpsi_state.into() {
        TcpSIState::Listen => None,
        TcpSIState::Established => Some(address(ends.insi_faddr, ends.insi_fport)),
        _ => return None,
    };
    Some(Held { local: address(ends.insi_laddr, ends.insi_lport), remote })
}
