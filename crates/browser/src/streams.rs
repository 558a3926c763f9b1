//! Reads what Chrome hands over as a stream.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_cdp::protocol::io;
use berth_cdp::{Session, with};
use serde::Deserialize;

use crate::error::Result;

/// Reads a stream until it ends or has given more than `most` bytes, and closes it. This has no deadline of its own.
pub async fn read_stream(session: &Session, handle: String, most: usize) -> Result<Vec<u8>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Chunk {
        #[serde(default)]
        base64_encoded: bool,
        data: String,
        eof: bool,
    }
    let (mut bytes, mut has_ended) = (Vec::new(), false);
    while !has_ended && bytes.len() <= most {
        let chunk: Chunk = session.send(with!(io::ReadParams::new(handle.clone()), size = 1 << 20)).await?;
        bytes.extend(if chunk.base64_encoded {
            BASE64_STANDARD.decode(chunk.data).unwrap_or_default()
        } else {
            chunk.data.into_bytes()
        });
        has_ended = chunk.eof;
    }
    session.post_repeatable(io::CloseParams::new(handle));
    Ok(bytes)
}
