//! What `berth files` calls.

use std::sync::Arc;
use std::time::Duration;

use berth_access::{Gates, Pass};
use berth_config::LiveSettings;
use berth_files::{FileError, FileName, Folder, IfTaken, Stored, on_disk};
use berth_policy::Permission;
use berth_proto::v1::files_server::Files;
use berth_proto::v1::{self, ErrorCode};
use berth_reply::Failure;
use berth_sessions::{Sessions, quota};
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use tokio_util::io::ReaderStream;
use tonic::{Request, Response, Status, Streaming};

use super::Reply;
use super::sender::{Callers, Sender};

/// The newest so many files of ended sessions fit in one message.
const MAX_LISTED: usize = 10_000;
const CHUNK_BYTES: usize = 256 << 10;
/// How long the next piece of a file may take.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Service {
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) gates: Arc<Gates>,
    pub(crate) callers: Arc<Callers>,
}

impl Service {
    /// Finds the artifacts of one of the caller's sessions, or else the caller's uploads.
    async fn folder(
        &self,
        sender: Sender,
        session: Option<&str>,
        needs: Permission,
    ) -> Result<(Folder, Pass), Status> {
        let caller = self.callers.identify(sender, Vec::new()).await?;
        self.gates.gate(&caller.principal).check(needs).map_err(|_| {
            let (principal, section) = (&caller.principal, caller.principal.section());
            Status::permission_denied(format!(
                "{principal} has no tool that could use an upload. Add upload_file to `tools` under {section} in berth.toml."
            ))
        })?;
        let Some(id) = session else {
            let uploads = self.sessions.files.uploads(&caller.principal);
            uploads.set_quota(quota(&self.settings.current()));
            return Ok((uploads, caller.pass));
        };
        let (sessions, id) = (&self.sessions, id.trim());
        let of_open = sessions
            .find(&caller.principal, id)
            .ok()
            .or_else(|| sessions.named(id, Some(&caller.principal)))
            .map(|session| session.folders.artifacts.clone());
        let folder = of_open.or_else(|| sessions.ended.folder(&caller.principal, id)).ok_or_else(|| {
            Status::not_found(
                "You have no such session, or it has ended and has no files left. `berth sessions` lists the open \
                 ones, and `berth files list --ended` the files of the others.",
            )
        })?;
        Ok((folder, caller.pass))
    }

    /// Lists the artifacts of all of the caller's ended sessions, each named `SESSION/NAME`.
    async fn list_ended(&self, sender: Sender) -> Result<Vec<v1::StoredFile>, Status> {
        let caller = self.callers.permitted(sender, Permission::Read).await?;
        let ended = self.sessions.ended.of(&caller.principal);
        let listing = on_disk(move || {
            let mut files = Vec::new();
            for (id, folder) in ended {
                let named =
                    |file: v1::StoredFile| v1::StoredFile { name: format!("{id}/{}", file.name), ..file };
                files.extend(folder.list().into_iter().flatten().map(entry).map(named));
            }
            files.sort_by_key(|file| file.modified_at_ms);
            Ok(files.split_off(files.len().saturating_sub(MAX_LISTED)))
        });
        listing.await.map_err(status)
    }
}

#[tonic::async_trait]
impl Files for Service {
    type GetFileStream = BoxStream<'static, Result<v1::GetFileReply, Status>>;

    async fn put_file(&self, request: Request<Streaming<v1::PutFileRequest>>) -> Reply<v1::PutFileReply> {
        let (folder, pass) = self.folder(Sender::of(&request), None, Permission::Act).await?;
        let mut pieces = request.into_inner();
        let mut piece = next(&mut pieces, &pass).await?;
        let name = FileName::parse(&piece.name).map_err(status)?;
        let mut draft = on_disk(move || folder.draft()).await.map_err(status)?;
        loop {
            draft = on_disk(move || draft.append(&piece.data).map(|()| draft)).await.map_err(status)?;
            if piece.last {
                break;
            }
            piece = next(&mut pieces, &pass).await?;
        }
        let stored = on_disk(move || draft.keep(&name, IfTaken::Replace)).await.map_err(status)?;
        Ok(Response::new(v1::PutFileReply { file: Some(entry(stored)) }))
    }

    async fn get_file(&self, request: Request<v1::GetFileRequest>) -> Reply<Self::GetFileStream> {
        let (sender, request) = (Sender::of(&request), request.into_inner());
        let (folder, pass) = self.folder(sender, request.session_id.as_deref(), Permission::Read).await?;
        let (file, _) =
            on_disk(move || folder.open(&FileName::parse(&request.name)?)).await.map_err(status)?;
        let pieces =
            ReaderStream::with_capacity(tokio::fs::File::from_std(file), CHUNK_BYTES).map(move |piece| {
                check(&pass)?;
                Ok(v1::GetFileReply { data: piece.map_err(|error| status(FileError::from(error)))?.into() })
            });
        Ok(Response::new(pieces.boxed()))
    }

    async fn list_files(&self, request: Request<v1::ListFilesRequest>) -> Reply<v1::ListFilesReply> {
        let (sender, request) = (Sender::of(&request), request.into_inner());
        if request.session_id.as_deref() == Some("ended") {
            return Ok(Response::new(v1::ListFilesReply { files: self.list_ended(sender).await? }));
        }
        let (folder, _) = self.folder(sender, request.session_id.as_deref(), Permission::Read).await?;
        let files = on_disk(move || folder.list()).await.map_err(status)?;
        Ok(Response::new(v1::ListFilesReply { files: files.into_iter().map(entry).collect() }))
    }

    async fn delete_file(&self, request: Request<v1::DeleteFileRequest>) -> Reply<v1::DeleteFileReply> {
        let (sender, request) = (Sender::of(&request), request.into_inner());
        let needs = if request.session_id.is_some() { Permission::Read } else { Permission::Act };
        let (folder, _) = self.folder(sender, request.session_id.as_deref(), needs).await?;
        on_disk(move || folder.delete(&FileName::parse(&request.name)?)).await.map_err(status)?;
        Ok(Response::new(v1::DeleteFileReply {}))
    }
}

fn check(pass: &Pass) -> Result<(), Status> {
    if pass.has_ended() {
        Err(Status::unauthenticated("The token was revoked or has expired."))
    } else {
        Ok(())
    }
}

async fn next(pieces: &mut Streaming<v1::PutFileRequest>, pass: &Pass) -> Result<v1::PutFileRequest, Status> {
    let piece = tokio::time::timeout(PATIENCE, pieces.message()).await.unwrap_or(Ok(None))?;
    check(pass)?;
    piece.ok_or_else(|| Status::aborted("The file stopped short, and nothing was kept. Send it again."))
}

fn entry(Stored { name, size, modified_at }: Stored) -> v1::StoredFile {
    v1::StoredFile { name: name.as_str().into(), bytes: size.0, modified_at_ms: modified_at.0 }
}

fn status(failure: impl Into<Failure>) -> Status {
    let failure = failure.into();
    let hint =
        if failure.code() == ErrorCode::NotFound { " `berth files list` shows the names." } else { "" };
    super::status(Failure::stated(failure.code(), failure.message() + hint))
}
