//! `artifacts`, `upload_file` and `save_page`.

mod content;

mod evidence;
mod reading;
mod saving;
mod uploading;

use berth_facts::{Circumstance, ToolRefusal};
use berth_files::{FileName, Folders, Stored, on_disk};
use berth_policy::Principal;
use berth_project_link::Project;
use berth_proto::v1;
use berth_proto::v1::artifacts::Action;
use berth_proto::v1::{ErrorCode, Outcome};
use berth_reply::{Failure, Scrubbers};
use berth_sessions::Sessions;
use berth_text::Charset;

use self::reading::Reader;
use crate::arguments::given;
use crate::ended_artifacts::EndedArtifacts;
use crate::project_file::ProjectFile;
use crate::tool_call::ToolCall;

pub use self::saving::save_page;
pub use self::uploading::upload_file;

pub(crate) use self::content::{Content, Excerpt};

/// The most characters of a list, which leaves room for notes in a result.
const LIST_CHARS: usize = 15_000;

pub async fn artifacts(cx: &ToolCall, args: v1::Artifacts) -> Result<Outcome, Failure> {
    let reader = Reader { scrubber: cx.context.recorder().scrubber(), chrome: Ok(cx) };
    serve(&reader, cx.context.folders(), Some(&cx.ended_artifacts), cx.project.as_ref(), args).await
}

/// Runs `artifacts` for a session that was closed or has expired, which needs no Chrome.
pub async fn artifacts_of_ended(
    sessions: &Sessions,
    scrubbers: &Scrubbers,
    principal: &Principal,
    id: &str,
    project: Option<Project>,
    args: v1::Artifacts,
) -> Result<Outcome, Failure> {
    let artifacts = sessions.ended.folder(principal, id).ok_or_else(|| sessions.explain(principal, id))?;
    let reader = Reader { scrubber: scrubbers.of(principal), chrome: Err(id) };
    let folders = Folders { artifacts, uploads: sessions.files.uploads(principal) };
    serve(&reader, &folders, None, project.as_ref(), args).await
}

async fn serve(
    reader: &Reader<'_>,
    folders: &Folders,
    ended_artifacts: Option<&EndedArtifacts>,
    project: Option<&Project>,
    args: v1::Artifacts,
) -> Result<Outcome, Failure> {
    let (name, cursor) = (given(args.name.clone()), given(args.cursor.clone()));
    let position = cursor.as_deref().map(position_of).transpose()?.unwrap_or(0);
    let file = ProjectFile::in_project(project, reader.scrubber.clone(), args.output.clone()).await?;
    let unstated = if name.is_some() || file.is_some() { Action::Read } else { Action::List };
    let name = || {
        let name = name.as_deref().ok_or_else(|| Failure::new(ToolRefusal::NoArtifactName(())))?;
        let own = || (folders.artifacts.clone(), name.trim().trim_start_matches("artifacts/"));
        let (folder, name) = ended_artifacts.and_then(|it| it.locate(name.trim())).unwrap_or_else(own);
        Ok::<_, Failure>((folder, FileName::parse(name)?))
    };
    let done = match args.action.map_or(unstated, |_| args.action()) {
        Action::List | Action::Delete if file.is_some() => Err(ToolRefusal::PathWithoutRead(()).into()),
        Action::Read if file.is_some() && cursor.is_some() => Err(ToolRefusal::PathAndCursor(()).into()),
        Action::Read if let Some(file) = &file => {
            let (folder, name) = name()?;
            async { Ok(said(file.copy(on_disk(move || folder.open(&name)).await?.0).await?.text)) }.await
        }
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
