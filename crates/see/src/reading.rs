//! A page's content as Markdown, and the text of documents that are not pages.

use berth_browser::{Call, Result, Tab, Target};
use berth_facts::{Hint, SeeRefusal};

use crate::capture::capture_region;
use crate::pdf::pdf_lines;
use crate::script::Request;
use crate::{framed, paging};

/// The main content, or all of `region`. What does not fit is kept for [`super::more_text`].
pub async fn read_page(tab: &Tab, call: &Call, region: Option<Target>, max_chars: usize) -> Result<String> {
    let request = Request { markdown: true, thorough: true, ..Request::default() };
    let outline = capture_region(tab, call, region.as_ref(), request).await?;
    let mut lines = if outline.is_pdf && outline.document.owner().is_none() {
        if tab.state().requests.shows_answer_to_post() {
            return Err(SeeRefusal::PdfAnswersForm(()).into());
        }
        pdf_lines(&outline.document, call).await?.iter().map(|line| outline.own_line(line)).collect()
    } else {
        outline.lines.clone()
    };
    if lines.is_empty() {
        lines.push(outline.hint(tab, Hint::NoText));
    }
    Ok(paging::first_page(tab, framed(tab, &outline, lines, false), max_chars))
}
