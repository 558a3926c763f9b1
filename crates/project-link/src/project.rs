//! Finds, reads and writes the files under one root.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use berth_browser::{LocalFile, ProjectReader};
use berth_facts::{ErrorCode, SessionRefusal};
use berth_files::{FileError, Size};
use berth_proto::socket::PROJECT_PIECE_BYTES;
use berth_proto::v1::project_request::Job;
use berth_proto::v1::{ProjectAnswer, ProjectRequest};
use berth_reply::Failure;
use berth_types::Principal;
use berth_types::project::origin_of;
use percent_encoding::percent_decode_str;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use url::Url;

use crate::{ANSWER_PATIENCE, Projects, Server};

/// How long a tool waits for a client that serves the root. A page waits longer, for `berth-do`'s next command.
const TOOL_PATIENCE: Duration = Duration::from_secs(10);
const PAGE_PATIENCE: Duration = Duration::from_secs(120);
/// A page's file is held in memory.
const LARGEST_FOR_A_PAGE: Size = Size::megabytes(64);

#[derive(Clone)]
pub struct Project {
    projects: Projects,
    principal: Principal,
    root: String,
    patience: Duration,
}

/// The exchange about one file.
struct Transfer<'a> {
    server: &'a Server,
    request: ProjectRequest,
}

impl Projects {
    pub fn of(&self, principal: &Principal, root: &str) -> Project {
        Project {
            projects: self.clone(),
            principal: principal.clone(),
            root: root.into(),
            patience: TOOL_PATIENCE,
        }
    }

    /// Makes what answers the requests of a principal's local pages.
    pub fn reader_for(&self, principal: Principal) -> ProjectReader {
        let projects = self.clone();
        Arc::new(move |root, rest| {
            let project = Project { patience: PAGE_PATIENCE, ..projects.of(&principal, &root) };
            Box::pin(async move {
                let path =
                    percent_decode_str(rest.split(['?', '#']).next().unwrap_or_default()).decode_utf8_lossy();
                let index = if path.is_empty() || path.ends_with('/') { "index.html" } else { "" };
                let mut bytes = Vec::new();
                match project.read(&format!("./{path}{index}"), LARGEST_FOR_A_PAGE, &mut bytes).await {
                    Ok(_) => Ok(LocalFile { path: format!("{path}{index}"), bytes }),
                    Err(failure) => Err((*failure.refusal.clone(), failure.message())),
                }
            })
        })
    }
}

impl Project {
    /// Gives the address at which a page is shown that an agent has named by a path or a `file:` address.
    pub async fn address_of(&self, given: &str) -> Result<Url, Failure> {
        let (path, rest) = given.trim().split_at(given.trim().find(['?', '#']).unwrap_or(given.trim().len()));
        let found =
            self.transfer(Job::Locate, path, false, async |mut it| it.ask(Vec::new(), true).await).await?;
        let mut url = Url::parse(&format!("{}/{rest}", origin_of(&found.root))).map_err(Failure::invalid)?;
        url.path_segments_mut().iter_mut().for_each(|parts| _ = parts.clear().extend(found.path.split('/')));
        Ok(url)
    }

    /// Says whether the root with this id is one of the project's.
    pub async fn has_root(&self, root: &str) -> bool {
        self.server().await.is_some_and(|it| it.roots.iter().any(|own| own == root))
    }

    /// Copies a file into `sink`, and gives its path from its root.
    pub async fn read(
        &self,
        path: &str,
        most: Size,
        sink: &mut (impl AsyncWrite + Send + Unpin),
    ) -> Result<String, Failure> {
        let reading = async |mut transfer: Transfer<'_>| {
            let mut size = Size(0);
            loop {
                let ProjectAnswer { data, last, path, .. } = transfer.ask(Vec::new(), false).await?;
                size.0 += data.len() as u64;
                if size > most {
                    return Err(Failure::stated(
                        ErrorCode::LimitReached,
                        format!("{path:?} has over {most}. Give a smaller file."),
                    ));
                }
                sink.write_all(&data).await.map_err(FileError::from)?;
                if last {
                    return Ok(sink.flush().await.map(|()| path).map_err(FileError::from)?);
                }
            }
        };
        self.transfer(Job::Read, path, false, reading).await
    }

    /// Fails if writing to `path` would.
    pub async fn check(&self, path: &str, overwrite: bool) -> Result<(), Failure> {
        self.transfer(Job::Check, path, overwrite, async |mut it| it.ask(Vec::new(), true).await)
            .await
            .map(drop)
    }

    /// Writes a file, and gives its size. `mend` may change the bytes that are not sent yet, which include the last `margin`
    /// of the piece before.
    pub async fn write(
        &self,
        (path, overwrite): (&str, bool),
        mut source: impl AsyncRead + Send + Unpin,
        (margin, mend): (usize, impl Fn(&mut Vec<u8>) + Send + Sync),
    ) -> Result<Size, Failure> {
        let writing = async |mut transfer: Transfer<'_>| {
            let (mut unsent, mut size) = (Vec::new(), Size(0));
            loop {
                let read = (&mut source)
                    .take(PROJECT_PIECE_BYTES)
                    .read_to_end(&mut unsent)
                    .await
                    .map_err(FileError::from)?;
                let last = (read as u64) < PROJECT_PIECE_BYTES;
                mend(&mut unsent);
                let kept = unsent.split_off(unsent.len().saturating_sub(if last { 0 } else { margin }));
                size.0 += unsent.len() as u64;
                transfer.ask(std::mem::replace(&mut unsent, kept), last).await?;
                if last {
                    return Ok(size);
                }
            }
        };
        self.transfer(Job::Write, path, overwrite, writing).await
    }

    async fn transfer<T>(
        &self,
        job: Job,
        path: &str,
        overwrite: bool,
        work: impl AsyncFnOnce(Transfer<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let server = self.server().await.ok_or_else(silent)?;
        let _slot = timeout(ANSWER_PATIENCE, server.transfers.acquire()).await.map_err(|_| silent())?;
        let transfer = server.last_transfer.fetch_add(1, Ordering::Relaxed);
        let (job, root, path) = (job.into(), self.root.clone(), path.to_owned());
        let request =
            ProjectRequest { transfer, job, root, path, overwrite, first: true, ..Default::default() };
        work(Transfer { server: &server, request }).await
    }

    pub(crate) async fn server(&self) -> Option<Arc<Server>> {
        let has_it = |it: &&Arc<Server>| it.principal == self.principal && it.roots.contains(&self.root);
        let mut servers = self.projects.servers.subscribe();
        let all = timeout(self.patience, servers.wait_for(|all| all.iter().any(|it| has_it(&it))))
            .await
            .ok()?
            .ok()?;
        all.iter().rfind(has_it).cloned()
    }
}

impl Transfer<'_> {
    async fn ask(&mut self, data: Vec<u8>, last: bool) -> Result<ProjectAnswer, Failure> {
        let request = ProjectRequest { data, last, ..self.request.clone() };
        self.request.first = false;
        let answer = self.server.ask(request).await.ok_or_else(silent)?;
        if answer.problem.is_empty() {
            Ok(answer)
        } else {
            Err(Failure::stated(answer.code(), answer.problem))
        }
    }
}

fn silent() -> Failure {
    Failure::new(SessionRefusal::ProjectSilent(()))
}
