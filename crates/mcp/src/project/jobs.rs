//! Does what the listener asks of a project's files, a piece at a time.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::time::{Duration, Instant};

use berth_project::{Draft, Error, Place, Problem, Project};
use berth_proto::socket::PROJECT_PIECE_BYTES;
use berth_proto::v1::project_request::Job;
use berth_proto::v1::{ErrorCode, ProjectAnswer, ProjectRequest};
use parking_lot::Mutex;

/// The listener does not say when it gives a transfer up.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

pub(super) struct Jobs {
    project: Project,
    /// The files between two pieces, by the number of their transfer.
    open: Mutex<HashMap<u64, (Open, Instant)>>,
}

enum Open {
    Reading(File),
    Writing(Draft),
}

impl Jobs {
    pub(super) fn new(project: Project) -> Self {
        Self { project, open: Mutex::default() }
    }

    /// This waits for the disk.
    pub(super) fn answer(&self, request: &ProjectRequest) -> ProjectAnswer {
        let answer = self.work(request).unwrap_or_else(|error| {
            let code = match error.problem {
                Problem::Missing => ErrorCode::NotFound,
                Problem::NotAFile => ErrorCode::InvalidArguments,
                Problem::Unusable(_) => ErrorCode::BrowserUnavailable,
                Problem::Outside
                | Problem::Hidden
                | Problem::BerthsOwn
                | Problem::NotPlain
                | Problem::Taken => ErrorCode::Forbidden,
            };
            ProjectAnswer { problem: error.to_string(), code: Some(code.into()), ..Default::default() }
        });
        ProjectAnswer { transfer: request.transfer, ..answer }
    }

    fn work(&self, request: &ProjectRequest) -> Result<ProjectAnswer, Error> {
        let ProjectRequest { transfer, root, path, overwrite, first, .. } = request;
        let (mut place, failed) =
            (self.project.place(root, path)?, |cause: std::io::Error| Error::new(path, cause.into()));
        let earlier = {
            let mut open = self.open.lock();
            open.retain(|_, (_, since)| since.elapsed() < ABANDONED_AFTER);
            open.remove(transfer).map(|(it, _)| it)
        };
        let open = match (request.job(), earlier) {
            (Job::Check, _) => return place.check(*overwrite).map(|()| ProjectAnswer::default()),
            (Job::Locate, _) => {
                if place.open().is_err_and(|it| matches!(it.problem, Problem::NotAFile)) {
                    place =
                        self.project.place(root, &format!("{}/index.html", path.trim_end_matches('/')))?;
                }
                return place.open().map(|_| found(&place));
            }
            (_, Some(open)) => open,
            (Job::Read, None) if *first => Open::Reading(place.open()?),
            (Job::Write, None) if *first => Open::Writing(place.draft()?),
            (_, None) => return Err(failed(std::io::ErrorKind::TimedOut.into())),
        };
        let mut answer = found(&place);
        let unfinished = match open {
            Open::Reading(file) => {
                let read = (&file).take(PROJECT_PIECE_BYTES).read_to_end(&mut answer.data).map_err(failed)?;
                answer.last = (read as u64) < PROJECT_PIECE_BYTES;
                (!answer.last).then_some(Open::Reading(file))
            }
            Open::Writing(mut draft) => {
                draft.append(&request.data).map_err(failed)?;
                if request.last {
                    place.keep(draft, *overwrite).map(|()| None)?
                } else {
                    Some(Open::Writing(draft))
                }
            }
        };
        self.open.lock().extend(unfinished.map(|it| (*transfer, (it, Instant::now()))));
        Ok(answer)
    }
}

fn found(place: &Place<'_>) -> ProjectAnswer {
    ProjectAnswer { root: place.root_id().into(), path: place.path(), ..Default::default() }
}
