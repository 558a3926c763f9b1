//! Keeps the end of what Chrome prints, to quote when it fails.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio_util::task::AbortOnDropHandle;

const KEPT_BYTES: usize = 16 << 10;
const QUOTED_LINES: usize = 4;
const QUOTED_LINE_CHARS: usize = 400;
const DRAIN_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) struct StderrTail {
    bytes: Arc<Mutex<Vec<u8>>>,
    reading: AbortOnDropHandle<()>,
}

impl StderrTail {
    pub(super) fn follow(mut source: impl AsyncRead + Unpin + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let kept = bytes.clone();
        let reading = tokio::spawn(async move {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = source.read(&mut chunk).await {
                let mut kept = kept.lock();
                kept.extend_from_slice(&chunk[..length]);
                let excess = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
            }
        });
        Self { bytes, reading: AbortOnDropHandle::new(reading) }
    }

    /// The last few lines of a process that has ended.
    pub(super) async fn last_words(self) -> String {
        let _ = tokio::time::timeout(DRAIN_TIMEOUT, self.reading).await;
        last_lines(&String::from_utf8_lossy(&self.bytes.lock()))
    }
}

/// Ends at a fatal error if there is one, since only a stack trace follows it.
fn last_lines(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let end = lines.iter().position(|line| line.contains(":FATAL:")).map_or(lines.len(), |index| index + 1);
    let quoted = lines[end.saturating_sub(QUOTED_LINES)..end].iter();
    quoted
        .map(|line| line.chars().take(QUOTED_LINE_CHARS).collect::<String>())
        .collect::<Vec<_>>()
        .join(" | ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_quote_is_short_and_ends_at_the_fatal_line() {
        let printed = "noise\n".repeat(100_000) + "[1:FATAL:x.cc] No usable sandbox!\n#0 0x1\n#1 0x2\n";
        let quote = StderrTail::follow(std::io::Cursor::new(printed)).last_words().await;
        assert_eq!(quote, "noise | noise | noise | [1:FATAL:x.cc] No usable sandbox!");
    }
}
