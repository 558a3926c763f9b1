//! A page's content as Markdown, and the text of documents that are not pages.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_browser::{Call, Document, Error, Result, Tab, Target};
use berth_facts::{Hint, SeeRefusal};

use crate::capture::capture_region;
use crate::script::{File, Request};
use crate::{framed, paging, script};

/// The main content, or all of `region`. What does not fit is kept for [`super::more_text`].
pub async fn read_page(tab: &Tab, call: &Call, region: Option<Target>, max_chars: usize) -> Result<String> {
    let request = Request { markdown: true, thorough: true, ..Request::default() };
    let outline = capture_region(tab, call, region.as_ref(), request).await?;
    let mut lines = if outline.is_pdf && outline.document.owner().is_none() {
        pdf_lines(tab, &outline.document, call).await?.iter().map(|line| outline.own_line(line)).collect()
    } else {
        outline.lines.clone()
    };
    if lines.is_empty() {
        lines.push(outline.hint(tab, Hint::NoText));
    }
    Ok(paging::first_page(tab, framed(tab, &outline, lines, false), max_chars))
}

async fn pdf_lines(tab: &Tab, document: &Document, call: &Call) -> Result<Vec<String>> {
    if tab.state().requests.shows_answer_to_post() {
        return Err(SeeRefusal::PdfAnswersForm(()).into());
    }
    let patience = call.deadline().duration_since(tokio::time::Instant::now()) / 2;
    let reading = script::own_file(berth_pdf::MAX_BYTES, patience.as_millis());
    let pdf = match document.call(call, reading).await? {
        File::Bytes(base64) => BASE64_STANDARD.decode(base64).unwrap_or_default(),
        File::TooLarge => return Err(pdf_error(berth_pdf::Error::TooLarge)),
        File::Refused(status) => return Err(SeeRefusal::PdfRefused(status).into()),
        File::Replaced => return Err(SeeRefusal::PdfReplaced(()).into()),
        File::NotFetched => return Err(SeeRefusal::PdfNotFetched(()).into()),
    };
    let text = berth_pdf::text_of(&pdf, call.deadline()).await.map_err(pdf_error)?;
    document.call(&call.attempt(), script::defused_lines(&text)).await
}

fn pdf_error(error: berth_pdf::Error) -> Error {
    use berth_pdf::Error::{Late, Locked, Start, TooLarge, Unreadable};
    let cause = match error {
        TooLarge | Start(_) => SeeRefusal::PdfOverLimit,
        Late => SeeRefusal::PdfLate,
        Locked | Unreadable => SeeRefusal::PdfUnreadable,
    };
    cause(error.to_string()).into()
}
