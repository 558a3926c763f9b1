//! `upload_file`: from names to the copies that the page gets.

use std::fs::File;
use std::io::Seek;

use berth_act::{Acted, Actor};
use berth_facts::{Circumstance, ToolRefusal};
use berth_files::{FileError, FileName, Folders, Size, Stored, on_disk};
use berth_proto::v1;
use berth_proto::v1::{ErrorCode, Outcome};
use berth_reply::Failure;
use berth_types::steps::Move;
use berth_types::{Timestamp, project};

use crate::arguments::{millis, target};
use crate::ended_artifacts::EndedArtifacts;
use crate::tool_call::ToolCall;

pub async fn upload_file(cx: &ToolCall, args: v1::UploadFile) -> Result<Outcome, Failure> {
    let (timeout, observe, target) = (millis(args.timeout()), args.observe(), target(args.target)?);
    let (mut files, mut names) = (Vec::new(), Vec::new());
    for name in args.files {
        let (file, stored, name) = Box::pin(find(cx, name.trim())).await?;
        files.push((file, stored));
        names.push(name);
    }
    if files.is_empty() {
        return Err(Failure::new(ToolRefusal::NoFiles(())));
    }
    let folder = cx.context.folders().artifacts.clone();
    let copies = on_disk(move || folder.stage(files)).await?;

    let call = cx.call(timeout);
    let Acted { action, page, .. } =
        Actor::new(&cx.context, &call, observe)?.upload(target.as_ref(), &copies).await?;
    cx.trail.add(Move::Upload(names));
    Ok(crate::acting::worded(action, page))
}

/// Opens an upload, an artifact or a file of the project. Also gives its path in the project, or else its name.
async fn find(cx: &ToolCall, text: &str) -> Result<(File, Stored, String), Failure> {
    if project::is_path(text) || text.starts_with('/') {
        return from_project(cx, text).await;
    }
    let (folders, ended_artifacts, name) =
        (cx.context.folders().clone(), cx.ended_artifacts.clone(), text.to_owned());
    let finding = on_disk(move || {
        let is_upload = FileName::parse(&name).is_ok_and(|it| folders.uploads.open(&it).is_ok());
        Ok((open(&folders, ended_artifacts, &name), is_upload))
    });
    let (kept, is_upload) = finding.await?;
    let named = |(file, stored): (File, Stored)| (file, stored.clone(), stored.name.as_str().to_owned());
    if cx.project.is_none() || is_upload || (kept.is_ok() && text.contains('/')) {
        return kept.map(named);
    }
    match (kept, from_project(cx, text).await) {
        // A site could name a download after a file of the project.
        (Ok(_), Ok(_)) => Err(ToolRefusal::ArtifactAndProjectFile(text.into()).into()),
        (Ok(kept), Err(_)) => Ok(named(kept)),
        (Err(failure), _) if failure.code() == ErrorCode::Forbidden => Err(failure),
        (Err(_), Err(failure)) if failure.code() == ErrorCode::NotFound => {
            Err(failure.amid(Circumstance::AmongUploads(())))
        }
        (Err(_), own) => own,
    }
}

async fn from_project(cx: &ToolCall, path: &str) -> Result<(File, Stored, String), Failure> {
    let (project, folder) = (cx.project()?, cx.context.folders().artifacts.clone());
    let most = folder.quota().file;
    let mut copy =
        tokio::fs::File::from_std(on_disk(move || Ok(tempfile::tempfile_in(folder.incoming())?)).await?);
    let path = project.read(path, most, &mut copy).await?;
    let (mut copy, name) = (copy.into_std().await, path.rsplit('/').next().unwrap_or_default());
    let size =
        copy.stream_position().and_then(|end| copy.rewind().map(|()| Size(end))).map_err(FileError::from)?;
    let name = FileName::parse(name).unwrap_or_else(|_| FileName::like(name));
    Ok((copy, Stored { name, size, modified_at: Timestamp::now() }, path))
}

/// Opens an upload or an artifact by its name. A site chooses the names of its downloads, so neither folder may
/// shadow the other.
fn open(
    Folders { artifacts, uploads }: &Folders,
    ended_artifacts: EndedArtifacts,
    text: &str,
) -> Result<(File, Stored), Failure> {
    let of_ended = ended_artifacts.locate(text);
    let (folders, name) = match text.split_once('/') {
        Some(("uploads", name)) => (vec![uploads], name),
        Some(("artifacts", name)) => (vec![artifacts], name),
        _ if let Some((folder, name)) = &of_ended => (vec![folder], *name),
        _ => (vec![uploads, artifacts], text),
    };
    let unknown = |error| Failure::from(error).amid(Circumstance::AmongUploads(()));
    let name = FileName::parse(name).map_err(unknown)?;
    let opened = folders.into_iter().map(|folder| folder.open(&name));
    let mut found = opened.filter(|opened| !matches!(opened, Err(FileError::Missing(_))));
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only?),
        (None, _) => Err(unknown(FileError::Missing(name.clone()))),
        _ => Err(ToolRefusal::TwoFiles(name.as_str().into()).into()),
    }
}
