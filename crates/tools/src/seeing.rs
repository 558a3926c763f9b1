//! `take_snapshot`, `read_page` and `take_screenshot`.

use std::time::Duration;

use berth_facts::ToolRefusal;
use berth_proto::v1;
use berth_proto::v1::take_snapshot::Scope;
use berth_proto::v1::{Image, Outcome, take_screenshot};
use berth_reply::Failure;
use berth_see as see;
use berth_see::{Format, SnapshotOptions, Subject};
use berth_wording as wording;

use crate::arguments::{given, target};
use crate::tool_call::ToolCall;

const TIMEOUT: Duration = Duration::from_secs(20);
/// A PDF may have to be fetched first.
const READING_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn take_snapshot(cx: &ToolCall, args: v1::TakeSnapshot) -> Result<Outcome, Failure> {
    let tab = cx.context.active_tab()?;
    let max_chars = cx.text_room.min(args.max_chars() as usize);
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
    Ok(Outcome { text, ..Outcome::default() })
}

pub async fn read_page(cx: &ToolCall, args: v1::ReadPage) -> Result<Outcome, Failure> {
    let tab = cx.context.active_tab()?;
    let max_chars = cx.text_room.min(args.max_chars() as usize);
    let text = match given(args.cursor) {
        Some(cursor) => see::more_text(&tab, &cx.permit, &cursor, max_chars)?,
        None => see::read_page(&tab, &cx.call(READING_TIMEOUT), target(args.target)?, max_chars).await?,
    };
    Ok(Outcome { text, ..Outcome::default() })
}

pub async fn take_screenshot(cx: &ToolCall, args: v1::TakeScreenshot) -> Result<Outcome, Failure> {
    let (tab, call) = (cx.context.active_tab()?, cx.call(TIMEOUT));
    let format = match args.format() {
        take_screenshot::Format::Png => Format::Png,
        take_screenshot::Format::Jpeg => Format::Jpeg,
        take_screenshot::Format::Webp => Format::Webp,
    };
    let marks = args.marks();
    let subject = match (args.full_page(), target(args.target)?) {
        (true, Some(_)) => return Err(Failure::new(ToolRefusal::PageAndElement(()))),
        (_, Some(target)) => Subject::Element(target),
        (true, None) => Subject::Page,
        (false, None) => Subject::Viewport,
    };
    let picture = match given(args.cursor) {
        Some(cursor) => see::more_screenshot(&tab, &call, &cursor).await?,
        None => see::screenshot(&tab, &call, subject, format, marks).await?,
    };
    let image = Image { mime_type: picture.mime_type.into(), base64: picture.base64 };
    Ok(Outcome { text: wording::caption(&picture.caption), image: Some(image), ..Outcome::default() })
}
