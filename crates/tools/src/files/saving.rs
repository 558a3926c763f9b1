//! `save_page`.

use std::time::Duration;

use berth_access::JournalEntry;
use berth_files::on_disk;
use berth_proto::v1;
use berth_proto::v1::Outcome;
use berth_proto::v1::save_page::Format;
use berth_reply::Failure;
use berth_see as see;
use berth_see::{SavedAs, SavedPage};
use berth_wording as wording;

use super::evidence::save_evidence;
use super::{keep, said};
use crate::project_file::ProjectFile;
use crate::saved::Saved;
use crate::seeing::FILE_CHARS;
use crate::tool_call::ToolCall;
use crate::{film, records};

pub(super) const SAVE_TIMEOUT: Duration = Duration::from_secs(60);
const ENDINGS: [(&str, Format); 11] = [
    ("pdf", Format::Pdf),
    ("png", Format::Png),
    ("mhtml", Format::Mhtml),
    ("mht", Format::Mhtml),
    ("har", Format::Har),
    ("json", Format::Har),
    ("md", Format::Markdown),
    ("html", Format::Html),
    ("html", Format::Evidence),
    ("mp4", Format::Video),
    ("webm", Format::Video),
];

enum PageCopy {
    Whole(SavedAs),
    Markup,
    Text,
}

pub async fn save_page(
    cx: &ToolCall,
    entry: &JournalEntry<'_>,
    args: v1::SavePage,
) -> Result<Outcome, Failure> {
    let file = ProjectFile::of(cx, args.output.clone()).await?;
    // Evidence is no copy of the page, so an ending alone does not ask for it.
    let fits =
        |(_, it): &(&str, Format)| args.format.map_or(*it != Format::Evidence, |_| *it == args.format());
    let format = file
        .as_ref()
        .map_or(Ok(args.format()), |it| it.format(&ENDINGS.into_iter().filter(fits).collect::<Vec<_>>()))?;
    let (kind, extension) = match format {
        Format::Pdf => (PageCopy::Whole(SavedAs::Pdf), "pdf"),
        Format::Png => (PageCopy::Whole(SavedAs::Png), "png"),
        Format::Mhtml => (PageCopy::Whole(SavedAs::Mhtml), "mhtml"),
        Format::Html => (PageCopy::Markup, "html"),
        Format::Markdown => (PageCopy::Text, "md"),
        Format::Har => {
            return deliver(cx, file, records::save_har(&cx.session, &cx.context, args.visit).await?).await;
        }
        Format::Evidence => return deliver(cx, file, save_evidence(cx, entry).await?).await,
        Format::Video => {
            let is_webm = file.as_ref().is_some_and(|it| it.ending() == "webm");
            return deliver(cx, file, film::save_video(cx, is_webm).await?).await;
        }
    };
    let saving = async { deliver(cx, file, save_copy(cx, kind, extension).await?).await };
    cx.on_page(v1::PageUse::Reads, v1::Effects::None, false, Box::pin(saving)).await
}

/// Moves the artifact to `file`, if there is one.
async fn deliver(
    cx: &ToolCall,
    file: Option<ProjectFile>,
    Saved { what, stored, remarks }: Saved,
) -> Result<Outcome, Failure> {
    let lead = match file {
        None => format!("Saved {what} as the artifact {stored}."),
        Some(file) => {
            let folder = cx.context.folders().artifacts.clone();
            let (source, _) = on_disk(move || {
                folder.open(&stored.name).and_then(|it| folder.delete(&stored.name).map(|()| it))
            })
            .await?;
            format!("Saved {what}. {}", file.copy(source).await?.text)
        }
    };
    Ok(said([vec![lead], remarks].concat().join(" ")))
}

async fn save_copy(cx: &ToolCall, kind: PageCopy, extension: &str) -> Result<Saved, Failure> {
    let tab = cx.context.active_tab()?;
    let call = cx.call(SAVE_TIMEOUT);
    let SavedPage { mut title, mut bytes, omissions } = match kind {
        PageCopy::Whole(format) => see::save_page(&tab, &call, format).await?,
        PageCopy::Markup => see::save_markup(&tab, &call).await?,
        PageCopy::Text => {
            let mut text = see::read_page(&tab, &call, None, FILE_CHARS).await? + "\n";
            cx.context.recorder().scrubber().text(&mut text);
            SavedPage { title: tab.state().title.clone(), bytes: text.into(), omissions: Vec::new() }
        }
    };
    let scrubber = cx.context.recorder().scrubber();
    scrubber.text(&mut title);
    scrubber.bytes(&mut bytes);
    let stem = if title.contains(char::is_alphanumeric) { title.trim() } else { "page" };
    let stored = keep(cx, &format!("{stem}.{extension}"), bytes, None).await?;
    Ok(Saved { what: "the page".into(), stored, remarks: omissions.iter().map(wording::omission).collect() })
}
