//! `take_snapshot`, `read_page` and `take_screenshot`.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_facts::ToolRefusal;
use berth_proto::v1;
use berth_proto::v1::take_snapshot::Scope;
use berth_proto::v1::{Image, Outcome, take_screenshot};
use berth_reply::Failure;
use berth_see as see;
use berth_see::{Format, PictureFor, SnapshotOptions, Subject};
use berth_wording as wording;

use crate::arguments::{given, target};
use crate::project_file::ProjectFile;
use crate::tool_call::ToolCall;

const TIMEOUT: Duration = Duration::from_secs(20);
/// A PDF may have to be fetched first.
const READING_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) const FILE_CHARS: usize = 50_000_000;
const PICTURE_ENDINGS: [(&str, Format); 4] =
    [("png", Format::Png), ("jpg", Format::Jpeg), ("jpeg", Format::Jpeg), ("webp", Format::Webp)];

/// Returns the file that is to get a text, if any, and how long that text may be.
async fn output(
    cx: &ToolCall,
    output: Option<v1::Output>,
    cursor: &Option<String>,
    max_chars: u32,
) -> Result<(Option<ProjectFile>, usize), Failure> {
    match ProjectFile::of(cx, output).await? {
        None => Ok((None, cx.text_room.min(max_chars as usize))),
        Some(_) if given(cursor.clone()).is_some() => Err(ToolRefusal::PathAndCursor(()).into()),
        file => Ok((file, FILE_CHARS)),
    }
}

async fn deliver(file: Option<ProjectFile>, text: String) -> Result<Outcome, Failure> {
    let text = match file {
        Some(file) => file.write_text(text + "\n").await?.text,
        None => text,
    };
    Ok(Outcome { text, ..Outcome::default() })
}

pub async fn take_snapshot(cx: &ToolCall, args: v1::TakeSnapshot) -> Result<Outcome, Failure> {
    let tab = cx.context.active_tab()?;
    let (file, max_chars) = output(cx, args.output.clone(), &args.cursor, args.max_chars()).await?;
    let text = if let Some(cursor) = given(args.cursor.clone()) {
        see::more_text(&tab, &cx.permit, &cursor, max_chars)?
    } else {
        let options = SnapshotOptions {
            in_view: args.scope() == Scope::Viewport,
            controls_only: args.controls_only(),
            find: given(args.find),
            region: target(args.target)?,
            max_chars,
        };
        see::snapshot(&tab, &cx.call(TIMEOUT), options).await?
    };
    deliver(file, text).await
}

pub async fn read_page(cx: &ToolCall, args: v1::ReadPage) -> Result<Outcome, Failure> {
    let tab = cx.context.active_tab()?;
    let (file, max_chars) = output(cx, args.output.clone(), &args.cursor, args.max_chars()).await?;
    let text = match given(args.cursor) {
        Some(cursor) => see::more_text(&tab, &cx.permit, &cursor, max_chars)?,
        None => see::read_page(&tab, &cx.call(READING_TIMEOUT), target(args.target)?, max_chars).await?,
    };
    deliver(file, text).await
}

pub async fn take_screenshot(cx: &ToolCall, args: v1::TakeScreenshot) -> Result<Outcome, Failure> {
    let (tab, call) = (cx.context.active_tab()?, cx.call(TIMEOUT));
    let format = match args.format() {
        take_screenshot::Format::Png => Format::Png,
        take_screenshot::Format::Jpeg => Format::Jpeg,
        take_screenshot::Format::Webp => Format::Webp,
    };
    let file = ProjectFile::of(cx, args.output.clone()).await?;
    let fitting: Vec<_> =
        PICTURE_ENDINGS.into_iter().filter(|(_, it)| args.format.is_none() || *it == format).collect();
    let file_format = file.as_ref().map(|it| it.format(&fitting)).transpose()?;
    let format = file_format.map_or((format, PictureFor::Model), |it| (it, PictureFor::File));
    let marks = args.marks();
    let subject = match (args.full_page(), target(args.target)?) {
        (true, Some(_)) => return Err(Failure::new(ToolRefusal::PageAndElement(()))),
        (_, Some(target)) => Subject::Element(target),
        (true, None) => Subject::Page,
        (false, None) => Subject::Viewport,
    };
    let picture = match given(args.cursor) {
        Some(cursor) => see::more_screenshot(&tab, &call, &cursor, file_format).await?,
        None => see::screenshot(&tab, &call, subject, format, marks).await?,
    };
    if let Some(file) = file {
        let written =
            file.write(&BASE64_STANDARD.decode(picture.base64).map_err(Failure::unavailable)?).await?;
        return Ok(Outcome {
            text: format!("{} {}", written.text, wording::caption(&picture.caption)),
            ..Outcome::default()
        });
    }
    let image = Image { mime_type: picture.mime_type.into(), base64: picture.base64 };
    Ok(Outcome { text: wording::caption(&picture.caption), image: Some(image), ..Outcome::default() })
}
