//! The process that parses a PDF.

use std::error::Error;
use std::io::{Read, Write, stdin, stdout};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use pdf_extract::{Document, PlainTextOutput, output_doc_page};

use crate::{END, FAILED, LOCKED};

const MEMORY_BYTES: u64 = 1 << 30;
/// This limit ends a worker whose parent was killed.
const PROCESSOR_SECONDS: u64 = 60;

/// Reads a PDF from standard input, and writes its pages to standard output as it gets them.
pub fn work() -> ExitCode {
    convert().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn convert() -> Result<(), Box<dyn Error>> {
    berth_sys::child::limit_this_process(MEMORY_BYTES, PROCESSOR_SECONDS)?;
    let mut pdf = Vec::new();
    stdin().read_to_end(&mut pdf)?;
    let mut document = Document::load_mem(&pdf)?;
    // Many a PDF is encrypted only to forbid printing, and opens with the empty password.
    if document.is_encrypted() && document.decrypt("").is_err() {
        return Ok(send(LOCKED)?);
    }
    let pages = document.get_pages();
    send(&pages.len().to_string())?;
    for &number in pages.keys() {
        send(page_text(&document, number).as_deref().unwrap_or(FAILED))?;
    }
    Ok(())
}

fn send(part: &str) -> std::io::Result<()> {
    write!(stdout(), "{part}{END}")?;
    stdout().flush()
}

/// The extractor panics on what it does not know, which must cost no more than that page.
fn page_text(document: &Document, number: u32) -> Option<String> {
    let mut text = String::new();
    let extract = || output_doc_page(document, &mut PlainTextOutput::new(&mut text), number);
    catch_unwind(AssertUnwindSafe(extract)).ok()?.ok()?;
    text.retain(|character| character == '\n' || !character.is_control());
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    Some(lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"))
}
