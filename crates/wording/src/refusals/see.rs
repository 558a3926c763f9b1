//! Words why a page could not be read.

use berth_facts::{self as facts, SeeRefusal};
use berth_types::text::quoted;

use crate::parts::{self, held};

pub(super) fn word(fact: &SeeRefusal) -> String {
    match fact {
        SeeRefusal::Unmet(facts::Unmet { lack, ms }) => format!(
            "After {ms} ms, {}. Take a snapshot to see the page, or wait again.",
            held(&lack.kind, parts::lack)
        ),
        SeeRefusal::UnknownCursor(given) => {
            format!("The cursor {} is unknown or too old. Start again without a cursor.", quoted(given, 40))
        }
        SeeRefusal::CursorOfText(()) => {
            "This cursor continues another kind of result. Give it to take_snapshot or read_page.".into()
        }
        SeeRefusal::CursorOfPicture(()) => {
            "This cursor continues another kind of result. Give it to take_screenshot.".into()
        }
        SeeRefusal::CursorOfOtherPage(()) => {
            "The cursor is for a page that the active tab no longer shows. Start again without a cursor."
                .into()
        }
        SeeRefusal::TooManyFrames(()) => "The page has too many frames.".into(),
        SeeRefusal::ShowsCredential(()) => {
            "The page shows the value of a credential, so no picture of it is made. Use take_snapshot.".into()
        }
        SeeRefusal::NothingToPicture(()) => {
            "The element is hidden or has no size, so there is nothing to picture. Use take_snapshot to \
             see what is shown."
                .into()
        }
        SeeRefusal::PictureTooLarge(()) => {
            "The picture is too large to send. Take one of an element instead.".into()
        }
        SeeRefusal::MasksLost(()) => {
            "The page keeps replacing a secret field, so it could not be masked and nothing was saved. \
             Try again later."
                .into()
        }
        SeeRefusal::CopyUnreadable(()) => {
            "Chrome's copy of the page could not be read. Try another format.".into()
        }
        SeeRefusal::PdfAnswersForm(()) => {
            "This PDF is the answer to a form. Chrome keeps no copy, and sending the form again could \
             repeat what it did. take_screenshot shows it."
                .into()
        }
        SeeRefusal::PdfRefused(status) => not_fetched(&format!("the server now answers {status}")),
        SeeRefusal::PdfReplaced(()) => not_fetched("the server now answers with something else"),
        SeeRefusal::PdfNotFetched(()) => not_fetched("the request failed or took too long"),
        SeeRefusal::PdfOverLimit(problem) => not_read(problem),
        SeeRefusal::PdfLate(problem) => not_read(problem),
        SeeRefusal::PdfUnreadable(problem) => not_read(problem),
        SeeRefusal::ProfiledAlready(()) => {
            "This tab is being profiled already. Call stop_profiling first.".into()
        }
        SeeRefusal::TooBusyToProfile(()) => {
            "The page does not answer, and a profile cannot start while its script runs. Navigate to a \
             page of the same site, call start_profiling, and then repeat what made it hang."
                .into()
        }
        SeeRefusal::NotATable(()) => {
            "The element is no table or grid, and does not hold exactly one. Name the table, or give each and fields.".into()
        }
        SeeRefusal::TracingTaken(()) => "Chrome makes one trace at a time, and one is under way. Try again shortly.".into(),
        SeeRefusal::NotProfiled(()) => "This tab is not being profiled. Call start_profiling first.".into(),
    }
}

fn not_fetched(why: &str) -> String {
    format!("The PDF had to be fetched again to be read, but {why}. take_screenshot shows it.")
}

fn not_read(problem: &str) -> String {
    format!("{problem}. take_screenshot shows what Chrome makes of it.")
}
