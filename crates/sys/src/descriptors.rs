//! Passes an open socket to another process (`SCM_RIGHTS`), together with a number that names it.

use std::io::{self, IoSlice, IoSliceMut};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, recvmsg, sendmsg};
use tokio::io::Interest;
use tokio::net::UnixStream;

pub async fn send(stream: &UnixStream, number: u64, socket: BorrowedFd<'_>) -> io::Result<()> {
    let (bytes, sockets) = (number.to_be_bytes(), [socket.as_raw_fd()]);
    let attempt = || {
        let rights = [ControlMessage::ScmRights(&sockets)];
        Ok(sendmsg::<()>(stream.as_raw_fd(), &[IoSlice::new(&bytes)], &rights, MsgFlags::empty(), None)?)
    };
    let sent = stream.async_io(Interest::WRITABLE, attempt).await?;
    if sent == bytes.len() { Ok(()) } else { Err(io::ErrorKind::WriteZero.into()) }
}

/// Receives a number and its socket. The socket is missing when this process has no room for another open file.
pub async fn receive(stream: &UnixStream) -> io::Result<(u64, Option<OwnedFd>)> {
    stream.async_io(Interest::READABLE, || try_receive(stream)).await
}

fn try_receive(stream: &UnixStream) -> io::Result<(u64, Option<OwnedFd>)> {
    let mut bytes = [0; 8];
    let mut parts = [IoSliceMut::new(&mut bytes)];
    let mut control = nix::cmsg_space!(RawFd);
    let message =
        recvmsg::<()>(stream.as_raw_fd(), &mut parts, Some(&mut control), crate::kernel::RECEIVING)?;
    let mut sockets = Vec::new();
    for control in message.cmsgs().into_iter().flatten() {
        if let ControlMessageOwned::ScmRights(received) = control {
            #[allow(
                unsafe_code,
                reason = "the kernel has just made these descriptors, and nothing else owns them"
            )]
            sockets.extend(received.into_iter().map(|socket| unsafe { OwnedFd::from_raw_fd(socket) }));
        }
    }
    // macOS has no flag that sets this as they arrive.
    sockets.iter().try_for_each(|it| fcntl(it, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).map(drop))?;
    if message.bytes != size_of::<u64>() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok((u64::from_be_bytes(bytes), sockets.pop()))
}
