//! The DevTools pipe: JSON messages, each ended by a zero byte.

use std::io;

use futures_util::{sink, stream};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

use super::MAX_MESSAGE_BYTES;
use crate::Connection;

pub(super) fn connect(pipe: UnixStream) -> Connection {
    let (reader, writer) = pipe.into_split();
    let incoming = stream::unfold(BufReader::with_capacity(64 << 10, reader), |mut reader| async {
        Some((next_message(&mut reader, MAX_MESSAGE_BYTES).await?, reader))
    });
    let outgoing = sink::unfold(writer, |mut writer, mut message: Vec<u8>| async move {
        message.push(0);
        writer.write_all(&message).await?;
        Ok::<_, io::Error>(writer)
    });
    Connection::over(incoming, outgoing)
}

/// Skips a message over `limit`, so that one page's excess does not end every session.
async fn next_message(reader: &mut (impl AsyncBufRead + Unpin), limit: usize) -> Option<Vec<u8>> {
    let mut skipping = false;
    loop {
        let mut message = Vec::new();
        (&mut *reader).take(limit as u64).read_until(0, &mut message).await.ok()?;
        let is_end = message.pop()? == 0;
        if is_end && !skipping {
            return Some(message);
        }
        skipping = !is_end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_message_that_is_too_long_or_unfinished_is_left_out() {
        let mut pipe: &[u8] = b"one\0far too long\0two\0thr";
        assert_eq!(next_message(&mut pipe, 4).await.unwrap(), b"one");
        assert_eq!(next_message(&mut pipe, 4).await.unwrap(), b"two");
        assert_eq!(next_message(&mut pipe, 4).await, None);
    }
}
