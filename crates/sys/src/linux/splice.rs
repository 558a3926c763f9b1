//! Carries a stream of bytes from socket to socket inside the Linux kernel, without copying them.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, SpliceFFlags, fcntl, splice};
use nix::unistd::pipe2;
use tokio::io::Interest;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::timeout;

const PIPE_BYTES: usize = 1 << 20;
/// After this long without a byte, the pipe is of more use to another connection.
const LULL: Duration = Duration::from_millis(200);

/// An account may have 64 MiB in pipes, after which every new pipe of its programs is tiny.
static PIPES: Semaphore = Semaphore::const_new(8);

/// Returns, with all that it took from `from` written to `to`, when `from` pauses or ends, when the
/// bytes may no longer go unseen, or at once if no pipe is to be had.
pub async fn while_it_flows(
    from: &TcpStream,
    to: &TcpStream,
    may_go_unseen: impl Fn() -> bool,
) -> io::Result<()> {
    let (Ok(_permit), Ok((outlet, inlet))) = (PIPES.try_acquire(), large_pipe()) else { return Ok(()) };
    // The pipe is empty before each filling, so only a socket can be the reason to wait.
    let fill = || if may_go_unseen() { shift(from, &inlet, PIPE_BYTES) } else { Ok(0) };
    while let Ok(filled) = timeout(LULL, from.async_io(Interest::READABLE, &fill)).await {
        let mut held = filled?;
        if held == 0 {
            break;
        }
        while held > 0 {
            held -= to.async_io(Interest::WRITABLE, || shift(&outlet, to, held)).await?;
        }
    }
    Ok(())
}

fn large_pipe() -> nix::Result<(OwnedFd, OwnedFd)> {
    let (outlet, inlet) = pipe2(OFlag::O_CLOEXEC | OFlag::O_NONBLOCK)?;
    fcntl(&inlet, FcntlArg::F_SETPIPE_SZ(PIPE_BYTES as i32))?;
    Ok((outlet, inlet))
}

fn shift(from: impl AsFd, to: impl AsFd, most: usize) -> io::Result<usize> {
    Ok(splice(from, None, to, None, most, SpliceFFlags::SPLICE_F_NONBLOCK)?)
}
