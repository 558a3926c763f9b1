//! What `berth files` calls.

use std::sync::Arc;
use std::time::Duration;

use berth_access::{Caller, Gates, Pass};
use berth_cluster::{Need, Router, Subject};
use berth_config::LiveSettings;
use berth_files::{FileError, FileName, Folder, IfTaken, Stored, on_disk};
use berth_policy::{Permission, Principal};
use berth_proto::v1::files_client::FilesClient;
use berth_proto::v1::files_server::Files;
use berth_proto::v1::{self, ErrorCode};
use berth_reply::Failure;
use berth_sessions::{Sessions, quota};
use berth_store::cluster::{FileSet, Lock};
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use tokio_util::io::ReaderStream;
use tonic::{Request, Response, Status, Streaming};

use super::Reply;
use super::routing::here_or_forward;
use super::sender::{Callers, Sender};

/// The newest so many files of ended sessions fit in one message.
const MAX_LISTED: usize = 10_000;
const CHUNK_BYTES: usize = 256 << 10;
/// How long the next piece of a file may take.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Service {
    pub(crate) router: Router,
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) gates: Arc<Gates>,
    pub(crate) callers: Arc<Callers>,
}

/// A folder, and what a cluster needs to keep its copy of it.
struct Opened {
    folder: Folder,
    set: FileSet,
    /// No node changes the uploads while this is held.
    _lock: Option<Lock>,
}

impl Service {
    async fn caller(&self, sender: Sender, needs: Permission) -> Result<Caller, Status> {
        let caller = self.callers.identify(sender, Vec::new()).await?;
        self.gates.gate(&caller.principal).check(needs).map_err(|_| {
            let (principal, section) = (&caller.principal, caller.principal.section());
            Status::permission_denied(format!(
                "{principal} has no tool that could use an upload. Add upload_file to `tools` under {section} in berth.toml."
            ))
        })?;
        Ok(caller)
    }

    /// Finds the artifacts of one of the caller's sessions, or else the caller's uploads.
    async fn open(&self, Caller { principal, .. }: &Caller, session: Option<&str>) -> Result<Opened, Status> {
        let Some(id) = session else { return self.uploads(principal).await.map_err(status) };
        let (sessions, id) = (&self.sessions, id.trim());
        let of_open = sessions.find(principal, id).ok().or_else(|| sessions.named(id, Some(principal)));
        let of_open = of_open.map(|session| (session.id.clone(), session.folders.artifacts.clone()));
        let of_ended = || Some((id.to_owned().into(), sessions.ended.folder(principal, id)?));
        let (id, folder) = of_open.or_else(of_ended).ok_or_else(|| {
            Status::not_found(
                "You have no such session, or it has ended and has no files left. `berth sessions` lists the open \
                 ones. An ended one goes by its id only, and `berth files list --ended` lists those with their files.",
            )
        })?;
        Ok(Opened { folder, set: FileSet::Session(id), _lock: None })
    }

    async fn uploads(&self, principal: &Principal) -> Result<Opened, Failure> {
        let (folder, mut _lock) = (self.sessions.files.uploads(principal), None);
        folder.set_quota(quota(&self.settings.current()));
        let set = FileSet::Uploads(berth_files::Files::name_of_uploads(principal));
        if let Some(cluster) = self.sessions.cluster() {
            _lock = Some(cluster.lock(&set.key()).await?);
            cluster.pull_files(&set).await?;
        }
        Ok(Opened { folder, set, _lock })
    }

    /// Makes a change to the folder durable in a cluster.
    async fn store(&self, opened: Opened) -> Result<(), Status> {
        let Some(cluster) = self.sessions.cluster() else { return Ok(()) };
        cluster.push_files(&opened.set).await.map_err(status)
    }

    /// Lists the artifacts of all of the caller's ended sessions, each named `SESSION/NAME`.
    async fn list_ended(&self, principal: &Principal) -> Result<Vec<v1::StoredFile>, Status> {
        let named = |(id, file): (_, Stored)| v1::StoredFile {
            name: format!("{id}/{}", file.name.as_str()),
            ..entry(file)
        };
        let files = self.sessions.ended.files_of(principal, MAX_LISTED).await.map_err(status)?;
        let mut files: Vec<_> = files.into_iter().rev().map(named).collect();
        files.sort_by_key(|file| file.modified_at_ms);
        Ok(files)
    }
}

#[tonic::async_trait]
impl Files for Service {
    type GetFileStream = BoxStream<'static, Result<v1::GetFileReply, Status>>;

    async fn put_file(&self, request: Request<Streaming<v1::PutFileRequest>>) -> Reply<v1::PutFileReply> {
        let caller = self.caller(Sender::of(&request), Permission::Act).await?;
        let Opened { folder, .. } = self.open(&caller, None).await?;
        let mut pieces = request.into_inner();
        let mut piece = next(&mut pieces, &caller.pass).await?;
        let name = FileName::parse(&piece.name).map_err(status)?;
        let mut draft = on_disk(move || folder.draft()).await.map_err(status)?;
        loop {
            draft = on_disk(move || draft.append(&piece.data).map(|()| draft)).await.map_err(status)?;
            if piece.last {
                break;
            }
            piece = next(&mut pieces, &caller.pass).await?;
        }
        let opened = self.open(&caller, None).await?;
        let stored = on_disk(move || draft.keep(&name, IfTaken::Replace)).await.map_err(status)?;
        self.store(opened).await?;
        Ok(Response::new(v1::PutFileReply { file: Some(entry(stored)) }))
    }

    async fn get_file(&self, request: Request<v1::GetFileRequest>) -> Reply<Self::GetFileStream> {
        let caller = self.caller(Sender::of(&request), Permission::Read).await?;
        let _here = here_or_forward!(
            self.router,
            about(&caller, &request.get_ref().session_id),
            FilesClient::get_file(request),
            StreamExt::boxed
        );
        let request = request.into_inner();
        let Opened { folder, _lock, .. } = self.open(&caller, request.session_id.as_deref()).await?;
        let (file, _) =
            on_disk(move || folder.open(&FileName::parse(&request.name)?)).await.map_err(status)?;
        let pieces =
            ReaderStream::with_capacity(tokio::fs::File::from_std(file), CHUNK_BYTES).map(move |piece| {
                check(&caller.pass)?;
                Ok(v1::GetFileReply { data: piece.map_err(|error| status(FileError::from(error)))?.into() })
            });
        Ok(Response::new(pieces.boxed()))
    }

    async fn list_files(&self, request: Request<v1::ListFilesRequest>) -> Reply<v1::ListFilesReply> {
        if request.get_ref().session_id() == "ended" {
            let caller = self.callers.permitted(Sender::of(&request), Permission::Read).await?;
            return Ok(Response::new(v1::ListFilesReply {
                files: self.list_ended(&caller.principal).await?,
            }));
        }
        let caller = self.caller(Sender::of(&request), Permission::Read).await?;
        let _here = here_or_forward!(
            self.router,
            about(&caller, &request.get_ref().session_id),
            FilesClient::list_files(request)
        );
        let Opened { folder, _lock, .. } =
            self.open(&caller, request.get_ref().session_id.as_deref()).await?;
        let files = on_disk(move || folder.list()).await.map_err(status)?;
        Ok(Response::new(v1::ListFilesReply { files: files.into_iter().map(entry).collect() }))
    }

    async fn delete_file(&self, request: Request<v1::DeleteFileRequest>) -> Reply<v1::DeleteFileReply> {
        let needs = if request.get_ref().session_id.is_some() { Permission::Read } else { Permission::Act };
        let caller = self.caller(Sender::of(&request), needs).await?;
        let _here = here_or_forward!(
            self.router,
            about(&caller, &request.get_ref().session_id),
            FilesClient::delete_file(request)
        );
        let request = request.into_inner();
        let opened = self.open(&caller, request.session_id.as_deref()).await?;
        let folder = opened.folder.clone();
        on_disk(move || folder.delete(&FileName::parse(&request.name)?)).await.map_err(status)?;
        self.store(opened).await?;
        Ok(Response::new(v1::DeleteFileReply {}))
    }
}

fn about<'a>(caller: &'a Caller, session: &'a Option<String>) -> (Subject<'a>, Option<&'a Principal>, Need) {
    (session.as_deref().map_or(Subject::Nothing, Subject::IdOrName), Some(&caller.principal), Need::Records)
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
    match failure.code() {
        ErrorCode::NotFound => Status::not_found(failure.message() + " `berth files list` shows the names."),
        _ => super::status(failure),
    }
}
