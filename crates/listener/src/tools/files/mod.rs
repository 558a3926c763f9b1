//! `artifacts`, `upload_file` and `save_page`.

mod content;
mod earlier;
mod evidence;
mod reading;
mod uploading;

use std::time::Duration;

use berth_files::{FileName, Folders, Stored, on_disk};
use berth_page::see::{self, SavedAs, SavedPage};
use berth_policy::Principal;
use berth_proto::v1::artifacts::Action;
use berth_proto::v1::{self, ErrorCode, Outcome, save_page};
use berth_text::Charset;

pub(super) use self::content::{Content, Excerpt};
pub(crate) use self::earlier::Earlier;
use self::evidence::save_evidence;
use self::reading::Reader;
pub(crate) use self::uploading::upload_file;
use super::{Failure, ToolCall, given};
use crate::audit::Journalled;
use crate::listener::Listener;
use crate::records;

const SAVE_TIMEOUT: Duration = Duration::from_secs(60);
/// Leaves room for notes in a result.
const LIST_CHARS: usize = 15_000;

pub(crate) async fn artifacts(cx: &ToolCall, args: v1::Artifacts) -> Result<Outcome, Failure> {
    let reader = Reader { scrubber: cx.context.recorder().scrubber(), chrome: Ok(cx) };
    serve(&reader, cx.context.folders(), Some(&cx.earlier), args).await
}

/// Runs `artifacts` for a session that was closed or has expired, which needs no Chrome.
pub(crate) async fn artifacts_of_ended(
    listener: &Listener,
    principal: &Principal,
    id: &str,
    args: v1::Artifacts,
) -> Result<Outcome, Failure> {
    let artifacts = listener
        .sessions
        .ended
        .folder(principal, id)
        .ok_or_else(|| listener.sessions.explain(principal, id))?;
    let reader = Reader { scrubber: listener.credentials.scrubber(principal), chrome: Err(id) };
    let folders = Folders { artifacts, uploads: listener.sessions.files.uploads(&principal.to_string()) };
    serve(&reader, &folders, None, args).await
}

async fn serve(
    reader: &Reader<'_>,
    folders: &Folders,
    earlier: Option<&Earlier>,
    args: v1::Artifacts,
) -> Result<Outcome, Failure> {
    let (name, cursor) = (given(args.name.clone()), given(args.cursor.clone()));
    let position = cursor.as_deref().map(position_of).transpose()?.unwrap_or(0);
    let unstated = if name.is_some() { Action::Read } else { Action::List };
    let name = || {
        let name = name
            .as_deref()
            .ok_or_else(|| Failure::invalid("name is missing. List the artifacts to see theirs."))?;
        let own = || (folders.artifacts.clone(), name.trim().trim_start_matches("artifacts/"));
        let (folder, name) = earlier.and_then(|it| it.locate(name.trim())).unwrap_or_else(own);
        Ok::<_, Failure>((folder, FileName::parse(name)?))
    };
    let done = match args.action.map_or(unstated, |_| args.action()) {
        Action::List => list(folders, earlier, position as usize).await.map(said),
        Action::Read => reading::read(reader, name()?, position, given(args.charset.clone())).await,
        Action::Delete => {
            let (folder, name) = name()?;
            let text = format!("Deleted {name}.");
            on_disk(move || folder.delete(&name)).await.map(|()| said(text)).map_err(Failure::from)
        }
    };
    done.map_err(|failure| match failure.code {
        ErrorCode::NotFound => failure.before(" List the artifacts to see their names."),
        _ => failure,
    })
}

pub(crate) async fn save_page(
    cx: &ToolCall,
    entry: &Journalled<'_>,
    args: v1::SavePage,
) -> Result<Outcome, Failure> {
    let (format, extension) = match args.format() {
        save_page::Format::Pdf => (SavedAs::Pdf, "pdf"),
        save_page::Format::Png => (SavedAs::Png, "png"),
        save_page::Format::Mhtml => (SavedAs::Mhtml, "mhtml"),
        save_page::Format::Har => return records::save_har(&cx.session, &cx.context, args.visit).await,
        save_page::Format::Evidence => return save_evidence(cx, entry).await,
    };
    cx.on_page(v1::PageUse::Reads, v1::Effects::None, Box::pin(save_copy(cx, format, extension))).await
}

async fn save_copy(cx: &ToolCall, format: SavedAs, extension: &str) -> Result<Outcome, Failure> {
    let tab = cx.context.active_tab()?;
    let SavedPage { mut title, mut bytes, remarks } =
        see::save_page(&tab, &cx.call(SAVE_TIMEOUT), format).await?;
    let scrubber = cx.context.recorder().scrubber();
    scrubber.text(&mut title);
    scrubber.bytes(&mut bytes);
    let stem = if title.contains(char::is_alphanumeric) { title.trim() } else { "page" };
    let stored = keep(cx, &format!("{stem}.{extension}"), bytes, None).await?;
    let sentences: Vec<_> =
        [format!("Saved the page as the artifact {stored}.")].into_iter().chain(remarks).collect();
    Ok(said(sentences.join(" ")))
}

/// Makes an artifact with a name like `suggestion`.
pub(super) async fn keep(
    cx: &ToolCall,
    suggestion: &str,
    bytes: Vec<u8>,
    charset: Option<Charset>,
) -> Result<Stored, Failure> {
    let (folder, name) = (cx.context.folders().artifacts.clone(), FileName::like(suggestion));
    Ok(on_disk(move || folder.save(&name, &bytes).inspect(|it| folder.set_charset(&it.name, charset)))
        .await?)
}

/// With the uploads, whose names an agent has no other way to learn.
async fn list(folders: &Folders, earlier: Option<&Earlier>, skipped: usize) -> Result<String, Failure> {
    let Folders { artifacts, uploads } = folders.clone();
    let (artifacts, uploads) =
        on_disk(move || Ok((artifacts.list()?, uploads.list().unwrap_or_default()))).await?;
    let heading =
        if artifacts.is_empty() { "The session has no artifacts." } else { "Artifacts, oldest first:" };
    let mut lines = vec![heading.to_owned()];
    lines.extend(artifacts.iter().map(Stored::to_string));
    if let Some(earlier) = earlier {
        lines.extend(earlier.lines().await?);
    }
    lines.extend(uploads.first().map(|_| "Uploads, for upload_file only:".to_owned()));
    lines.extend(uploads.iter().map(Stored::to_string));

    let (mut text, mut end) = (String::new(), skipped);
    for line in lines.get(skipped..).ok_or_else(bad_cursor)? {
        if text.len() + line.len() > LIST_CHARS {
            break;
        }
        text.extend([line, "\n"]);
        end += 1;
    }
    Ok(text.trim_end().to_owned() + &more(end as u64, lines.len() as u64))
}

/// The line that leads on from `position`, unless that is the end. A cursor is only that number, so
/// it stays good for as long as its file.
fn more(position: u64, total: u64) -> String {
    if position >= total {
        return String::new();
    }
    format!("\n[more: cursor=a{position} · {}% shown]", position * 100 / total)
}

fn position_of(cursor: &str) -> Result<u64, Failure> {
    cursor.trim().strip_prefix(['a', 'A']).and_then(|number| number.parse().ok()).ok_or_else(bad_cursor)
}

fn bad_cursor() -> Failure {
    Failure::invalid(
        "The cursor does not continue this. Give the name that it came with, or start without one.",
    )
}

fn said(text: String) -> Outcome {
    Outcome { text, ..Outcome::default() }
}
