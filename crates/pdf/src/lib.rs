//! The text of a PDF.
//!
//! A PDF can make its parser panic, loop, overflow the stack or inflate gigabytes. So the running
//! program starts itself again with `--pdf-to-text`, and that process, which can be killed, reads it.

mod worker;

use std::fmt::Write;
use std::process::Stdio;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

pub use self::worker::work;

/// A program that calls [`text_of`] must answer this flag by calling [`work`].
pub const FLAG: &str = "pdf-to-text";
pub const MAX_BYTES: usize = 50 << 20;
const MAX_TEXT_BYTES: u64 = 8 << 20;

/// The worker writes the number of pages, then each page's text, and this after each.
const END: char = '\u{c}';
/// What the worker writes in place of the number of pages when the PDF needs a password.
const LOCKED: &str = "locked";
/// What the worker writes in place of a page's text when it cannot read that page.
const FAILED: &str = "\0";

static WORKERS: Semaphore = Semaphore::const_new(2);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The PDF is over {} MiB, too large to read", MAX_BYTES >> 20)]
    TooLarge,
    #[error("The PDF needs a password")]
    Locked,
    #[error("The PDF is damaged, or takes too much memory to read")]
    Unreadable,
    #[error("The PDF took too long to read")]
    Late,
    #[error("The process that reads PDFs did not start: {0}")]
    Start(#[from] std::io::Error),
}

/// Each page's text under a line such as `--- page 2 of 9 ---`. If only the first pages can be read
/// by the deadline, a last line says so.
pub async fn text_of(pdf: &[u8], deadline: Instant) -> Result<String, Error> {
    if pdf.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let _turn = timeout_at(deadline, WORKERS.acquire()).await.map_err(|_| Error::Late)?;
    let mut worker = (Command::new(berth_sys::process::own_program()?).arg(format!("--{FLAG}")))
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;
    let (mut input, output) = worker.stdin.take().zip(worker.stdout.take()).ok_or(Error::Unreadable)?;

    let mut written = Vec::new();
    let exchange = async {
        input.write_all(pdf).await?;
        drop(input);
        output.take(MAX_TEXT_BYTES).read_to_end(&mut written).await
    };
    let late = timeout_at(deadline, exchange).await.is_err();
    paged(&String::from_utf8_lossy(&written)).map_err(|error| if late { Error::Late } else { error })
}

fn paged(written: &str) -> Result<String, Error> {
    let mut parts = written.split_inclusive(END).filter_map(|part| part.strip_suffix(END));
    let count: usize = match parts.next() {
        Some(LOCKED) => return Err(Error::Locked),
        count => count.and_then(|count| count.parse().ok()).ok_or(Error::Unreadable)?,
    };
    let (mut text, mut read) = (String::new(), 0);
    for page in parts {
        read += 1;
        let page = match page {
            FAILED => "(this page could not be read)",
            "" => "(no text: the page is blank or a picture)",
            page => page,
        };
        let _ = writeln!(text, "--- page {read} of {count} ---\n{page}");
    }
    if read == 0 {
        return Err(Error::Unreadable);
    }
    if read < count {
        let _ = writeln!(text, "(from page {} on, the PDF is too large, slow or damaged to read)", read + 1);
    }
    text.pop();
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_that_stopped_early_still_gives_its_whole_pages() {
        assert_eq!(
            paged("4\u{c}One\u{c}\0\u{c}Thr").unwrap(),
            "--- page 1 of 4 ---\nOne\n--- page 2 of 4 ---\n(this page could not be read)\n\
             (from page 3 on, the PDF is too large, slow or damaged to read)"
        );
        assert!(matches!(paged("locked\u{c}"), Err(Error::Locked)));
        assert!(matches!(paged("4\u{c}On"), Err(Error::Unreadable)));
    }
}
