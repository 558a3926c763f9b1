//! `artifacts`, `upload_file` and `save_page`.

mod content;

mod evidence;
mod reading;
mod uploading;

use std::time::Duration;

use berth_access::JournalEntry;
use berth_facts::{Circumstance, ToolRefusal};
use berth_files::{FileName, Folders, Stored, on_disk};
use berth_policy::Principal;
use berth_proto::v1;
use berth_proto::v1::artifacts::Action;
use berth_proto::v1::{ErrorCode, Outcome, save_page};
use berth_reply::{Failure, Scrubbers};
use berth_see as see;
use berth_see::{SavedAs, SavedPage};
use berth_sessions::Sessions;
use berth_text::Charset;
use berth_wording as wording;

use self::evidence::save_evidence;
use self::reading::Reader;
use crate::arguments::given;
use crate::ended_artifacts::EndedArtifacts;
use crate::records;
use crate::tool_call::ToolCall;

pub use self::uploading::upload_file;

pub(crate) use self::content::{Content, Excerpt};

const SAVE_TIMEOUT: Duration = Duration::from_secs(60);
/// The most characters of a list, which leaves room for notes in a result.
const LIST_CHARS: usize = 15_000;

pub async fn artifacts(cx: &ToolCall, args: v1::Artifacts) -> Result<Outcome, Failure> {
    let reader = Reader { scrubber: cx.context.recorder().scrubber(), chrome: Ok(cx) };
    serve(&reader, cx.context.folders(), Some(&cx.ended_artifacts), args).await
}

/// Runs `artifacts` for a session that was closed or has expired, which needs no Chrome.
pub async fn artifacts_of_ended(
    sessions: &Sessions,
    scrubbers: &Scrubbers,
    principal: &Principal,
    id: &str,
    args: v1::Artifacts,
) -> Result<Outcome, Failure> {
    let artifacts = sessions.ended.folder(principal, id).ok_or_else(|| sessions.explain(principal, id))?;
    let reader = Reader { scrubber: scrubbers.of(principal), chrome: Err(id) };
    let folders = Folders { artifacts, uploads: sessions.files.uploads(principal) };
    serve(&reader, &folders, None, args).await
}

async fn serve(
    reader: &Reader<'_>,
    folders: &Folders,
    ended_artifacts: Option<&EndedArtifacts>,
    args: v1::Artifacts,
) -> Result<Outcome, Failure> {
    let (name, cursor) = (given(args.name.clone()), given(args.cursor.clone()));
    let position = cursor.as_deref().map(position_of).transpose()?.unwrap_or(0);
    let unstated = if name.is_some() { Action::Read } else { Action::List };
    let name = || {
        let name = name.as_deref().ok_or_else(|| Failure::new(ToolRefusal::NoArtifactName(())))?;
        let own = || (folders.artifacts.clone(), name.trim().trim_start_matches("artifacts/"));
        let (folder, name) = ended_artifacts.and_then(|it| it.locate(name.trim())).unwrap_or_else(own);
        Ok::<_, Failure>((folder, FileName::parse(name)?))
    };
    let done = match args.action.map_or(unstated, |_| args.action()) {
        Action::List => list(folders, ended_artifacts, position as usize).await.map(said),
        Action::Read => reading::read(reader, name()?, position, given(args.charset.clone())).await,
        Action::Delete => {
            let (folder, name) = name()?;
            let text = format!("Deleted {name}.");
            on_disk(move || folder.delete(&name)).await.map(|()| said(text)).map_err(Failure::from)
        }
    };
    done.map_err(|failure| match failure.code() {
        ErrorCode::NotFound => failure.amid(Circumstance::AmongArtifacts(())),
        _ => failure,
    })
}

pub async fn save_page(
    cx: &ToolCall,
    entry: &JournalEntry<'_>,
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
    let SavedPage { mut title, mut bytes, omissions } =
        see::save_page(&tab, &cx.call(SAVE_TIMEOUT), format).await?;
    let scrubber = cx.context.recorder().scrubber();
    scrubber.text(&mut title);
    scrubber.bytes(&mut bytes);
    let stem = if title.contains(char::is_alphanumeric) { title.trim() } else { "page" };
    let stored = keep(cx, &format!("{stem}.{extension}"), bytes, None).await?;
    let sentences: Vec<_> = [format!("Saved the page as the artifact {stored}.")]
        .into_iter()
        .chain(omissions.iter().map(wording::omission))
        .collect();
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

/// Lists the artifacts, and the uploads, whose names an agent has no other way to learn.
async fn list(
    folders: &Folders,
    ended_artifacts: Option<&EndedArtifacts>,
    skipped: usize,
) -> Result<String, Failure> {
    let Folders { artifacts, uploads } = folders.clone();
    let (artifacts, uploads) =
        on_disk(move || Ok((artifacts.list()?, uploads.list().unwrap_or_default()))).await?;
    let heading =
        if artifacts.is_empty() { "The session has no artifacts." } else { "Artifacts, oldest first:" };
    let mut lines = vec![heading.to_owned()];
    lines.extend(artifacts.iter().map(Stored::to_string));
    if let Some(ended_artifacts) = ended_artifacts {
        lines.extend(ended_artifacts.lines().await?);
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

/// Returns the line that leads on from `position`, unless that is the end. A cursor is only that number, so it
/// stays good for as long as its file.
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
    Failure::new(ToolRefusal::CursorOfOtherFile(()))
}

fn said(text: String) -> Outcome {
    Outcome { text, ..Outcome::default() }
}
