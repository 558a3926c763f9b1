//! `upload_file`: from names to the copies that the page gets.

use std::fs::File;

use berth_act::{Acted, Actor};
use berth_facts::{Circumstance, ToolRefusal};
use berth_files::{FileError, FileName, Folders, Stored, on_disk};
use berth_proto::v1;
use berth_proto::v1::Outcome;
use berth_reply::Failure;

use crate::arguments::{millis, target};
use crate::ended_artifacts::EndedArtifacts;
use crate::tool_call::ToolCall;

pub async fn upload_file(cx: &ToolCall, args: v1::UploadFile) -> Result<Outcome, Failure> {
    let (timeout, observe, target) = (millis(args.timeout()), args.observe(), target(args.target)?);
    let mut files = Vec::new();
    for name in args.files {
        let (folders, ended_artifacts) = (cx.context.folders().clone(), cx.ended_artifacts.clone());
        files.push(on_disk(move || Ok(open(&folders, ended_artifacts, name.trim()))).await??);
    }
    if files.is_empty() {
        return Err(Failure::new(ToolRefusal::NoFiles(())));
    }
    let folder = cx.context.folders().artifacts.clone();
    let copies = on_disk(move || folder.stage(files)).await?;

    let call = cx.call(timeout);
    let Acted { action, page, .. } =
        Actor::new(&cx.context, &call, observe)?.upload(target.as_ref(), &copies).await?;
    Ok(crate::acting::worded(action, page))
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
