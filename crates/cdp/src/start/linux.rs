//! The parts of launching and attaching that only Linux has.

use std::io;
use std::net::IpAddr;
use std::os::fd::{AsRawFd, OwnedFd};

use nix::libc;
use tokio::process::Command;

/// A short name for a process's working directory, however long its path.
pub(super) const WORKING_DIRECTORY: &str = "/proc/self/cwd";

/// Chrome reads commands from the first and answers on the second.
const PIPE_FDS: [libc::c_int; 2] = [3, 4];

/// Gives the child `pipe`, and has the kernel kill it when the thread that spawns it ends.
#[allow(unsafe_code, reason = "the standard library sets up neither")]
pub(super) fn bind_to_parent(command: &mut Command, pipe: OwnedFd) {
    let check = |result| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) };
    // SAFETY: between fork and exec the closure only makes system calls, on a descriptor that it owns.
    unsafe {
        command.pre_exec(move || {
            check(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL))?;
            // From a higher number, since `dup2` onto itself would leave close-on-exec set.
            let spare = check(libc::fcntl(pipe.as_raw_fd(), libc::F_DUPFD_CLOEXEC, 5))?;
            PIPE_FDS.into_iter().try_for_each(|fd| check(libc::dup2(spare, fd)).map(drop))
        });
    }
}

pub(super) struct Listening {
    pub(super) is_on_loopback: bool,
    pub(super) uid: u32,
}

/// The TCP sockets that listen on `port` in this network namespace.
pub(super) fn listening_on(port: u16) -> Vec<Listening> {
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
