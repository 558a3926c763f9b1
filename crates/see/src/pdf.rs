//! The text of a PDF that a tab or a frame shows.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_browser::{Call, Document, Error, Result};
use berth_facts::SeeRefusal;

use crate::script::{self, File};

pub(crate) async fn pdf_lines(document: &Document, call: &Call) -> Result<Vec<String>> {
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
