//! Finds out whether an answer has reached the other end of its connection.
//!
//! A write succeeds as soon as the kernel has the bytes, also when the client's network is gone. So an answer counts as
//! delivered once the other machine has acknowledged it. What a proxy then does with it cannot be known.

use std::io::{self, IoSlice};
use std::os::fd::AsFd;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use berth_sys::socket::unacknowledged_bytes;
use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::Instant;

use crate::receipts::Receipt;

/// A peer may put off an acknowledgement for so long, and HAProxy resets a connection that it has read to the end.
const DELAYED_ACK: Duration = Duration::from_millis(500);
const ACK_DEADLINE: Duration = Duration::from_secs(60);

/// The receipts of the answers that a connection has been handed, and has not yet written.
#[derive(Clone, Default)]
pub(super) struct Outbox(Arc<Mutex<Vec<Receipt>>>);

/// A connection that confirms the receipts in its outbox.
pub(super) struct Delivering {
    stream: TcpStream,
    outbox: Outbox,
    is_loopback: bool,
    written: Arc<AtomicU64>,
}

impl Outbox {
    /// To be called as the answer is handed over, with nothing awaited in between.
    pub(super) fn add(&self, receipt: Option<Receipt>) {
        self.0.lock().extend(receipt);
    }
}

impl Delivering {
    pub(super) fn new(stream: TcpStream, outbox: Outbox, is_loopback: bool) -> Self {
        Self { stream, outbox, is_loopback, written: Arc::default() }
    }

    fn count(&self, written: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        if let Poll::Ready(Ok(bytes)) = written {
            self.written.fetch_add(bytes as u64, Ordering::Relaxed);
        }
        written
    }

    fn confirm_once_received(&self, receipts: Vec<Receipt>) {
        // Loopback loses nothing.
        let socket = (!self.is_loopback).then(|| self.stream.as_fd().try_clone_to_owned().ok()).flatten();
        let (end, written) = (self.written.load(Ordering::Relaxed), self.written.clone());
        tokio::spawn(async move {
            if let Some(socket) = socket
                && !is_received(&socket.into(), end, &written).await
            {
                return;
            }
            join_all(receipts.into_iter().map(Receipt::confirm)).await;
        });
    }
}

/// Whether the peer gets the first `end` of the `written` bytes.
async fn is_received(socket: &std::net::TcpStream, end: u64, written: &AtomicU64) -> bool {
    let (start, mut pause) = (Instant::now(), Duration::from_millis(1));
    while start.elapsed() < ACK_DEADLINE {
        let Ok(unacknowledged) = unacknowledged_bytes(socket) else { break };
        if written.load(Ordering::Relaxed).saturating_sub(unacknowledged) >= end {
            return true;
        } else if socket.peer_addr().is_err() {
            return start.elapsed() < DELAYED_ACK;
        }
        tokio::time::sleep(pause).await;
        pause = (pause * 2).min(DELAYED_ACK / 10);
    }
    false
}

impl AsyncRead for Delivering {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Delivering {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write(cx, bytes);
        self.count(written)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write_vectored(cx, slices);
        self.count(written)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    /// hyper flushes when it has written all that it was handed.
    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        ready!(Pin::new(&mut self.stream).poll_flush(cx))?;
        let receipts = std::mem::take(&mut *self.outbox.0.lock());
        if !receipts.is_empty() {
            self.confirm_once_received(receipts);
        }
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
