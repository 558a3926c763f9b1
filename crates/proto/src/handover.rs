//! Passes sockets from the listener to the egress daemon (`SCM_RIGHTS`).
//!
//! A message is an eight-byte handle with one socket attached, and its answer is one byte: whether the
//! socket was taken. The first carries the socket by which peers are identified, each later one a port.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};

use berth_sys::descriptors;
use tokio::net::UnixStream;

/// Names one port from its handover until it is closed. Never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(pub u64);

pub async fn send(stream: &UnixStream, handle: Handle, socket: BorrowedFd<'_>) -> io::Result<()> {
    descriptors::send(stream, handle.0, socket).await
}

/// Receives a handle and its socket. The socket is missing when this process has no room for another open file.
pub async fn receive(stream: &UnixStream) -> io::Result<(Handle, Option<OwnedFd>)> {
    descriptors::receive(stream).await.map(|(number, socket)| (Handle(number), socket))
}
