//! Serves the client's project to the listener, from the first call that may need a file of it.

mod jobs;

use std::path::PathBuf;
use std::sync::Arc;

use berth_config::{Environment, Paths};
use berth_project::{Project, own_files};
use berth_proto::socket::MAX_MESSAGE_BYTES;
use berth_proto::tools::{self, KeyArguments};
use berth_proto::v1::operation::Kind;
use berth_proto::v1::projects_client::ProjectsClient;
use berth_proto::v1::{CallRequest, Operation, ProjectAnswer};
use futures_util::{StreamExt, stream};
use tokio::sync::{Mutex, mpsc};
use tokio_util::task::AbortOnDropHandle;

use self::jobs::Jobs;
use crate::daemons::{Greeted, HELLO_DEADLINE};
use crate::questions::Questions;

const JOBS_AT_ONCE: usize = 8;

#[derive(Default)]
pub(crate) struct ProjectServer(Mutex<Option<Serving>>);

/// The project as the client last named it.
struct Serving {
    folders: Vec<PathBuf>,
    /// The id of the first root, and the task that answers the listener. Some folders are no project.
    stream: Option<(String, AbortOnDropHandle<()>)>,
}

impl ProjectServer {
    /// Makes sure that the project is served if `request` or an open page may need it, and gives the id of its first root.
    pub(crate) async fn root_for(
        &self,
        request: &CallRequest,
        listener: &Greeted,
        questions: &Questions,
    ) -> Option<String> {
        let names_file = request.operation.as_ref().is_some_and(has_path);
        if !names_file && !listener.hello.needs_project {
            return None;
        }
        let known = if names_file { None } else { self.0.lock().await.as_ref().map(|it| it.folders.clone()) };
        let mut folders = match known {
            Some(folders) => folders,
            None => questions.roots().await,
        };
        if folders.is_empty() {
            folders.extend(std::env::current_dir());
        }
        let mut serving = self.0.lock().await;
        let stands = |it: &Serving| {
            it.folders == folders && it.stream.as_ref().is_some_and(|(_, task)| !task.is_finished())
        };
        if !serving.as_ref().is_some_and(stands) {
            *serving = Some(Serving { stream: serve(&folders, listener).await, folders });
        }
        Some(serving.as_ref()?.stream.as_ref()?.0.clone())
    }

    /// Stops serving, since the client's roots have changed.
    pub(crate) async fn forget(&self) {
        self.0.lock().await.take();
    }
}

fn has_path(operation: &Operation) -> bool {
    match &operation.kind {
        Some(Kind::RunSteps(run)) => run.steps.iter().any(has_path),
        _ => tools::declaration(operation).is_some_and(|tool| KeyArguments::of(tool, operation).has_path),
    }
}

/// Lists what belongs to the Berth that this process would start, and to the one that is running.
fn berths_own(listener: &Greeted) -> Option<Vec<PathBuf>> {
    let here = Paths::from_env().ok()?;
    let setting = |name: &str| listener.hello.settings.get(name).map(PathBuf::from);
    let running = setting("BERTH_CONFIG").and_then(|file| Paths::new(&here.state_dir(), &file).ok());
    Some([here].iter().chain(&running).flat_map(own_files).chain(setting("BERTH_KEY_FILE")).collect())
}

async fn serve(folders: &[PathBuf], listener: &Greeted) -> Option<(String, AbortOnDropHandle<()>)> {
    let project = Project::new(folders, Environment::of_process().home().as_deref(), &berths_own(listener)?)?;
    let (roots, (answers, mut unsent)) = (project.root_ids(), mpsc::channel(JOBS_AT_ONCE));
    let first_root = roots.first()?.clone();
    let outgoing = stream::iter([ProjectAnswer { roots, ..Default::default() }])
        .chain(stream::poll_fn(move |cx| unsent.poll_recv(cx)));
    let mut client =
        ProjectsClient::new(listener.channel.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES);
    let requests =
        tokio::time::timeout(HELLO_DEADLINE, client.serve(outgoing)).await.ok()?.ok()?.into_inner();
    let jobs = Arc::new(Jobs::new(project));
    let answering = requests.scan(client, |_, request| std::future::ready(request.ok())).for_each_concurrent(
        JOBS_AT_ONCE,
        move |request| {
            let (jobs, answers) = (jobs.clone(), answers.clone());
            async move {
                if let Ok(answer) = tokio::task::spawn_blocking(move || jobs.answer(&request)).await {
                    let _ = answers.send(answer).await;
                }
            }
        },
    );
    Some((first_root, AbortOnDropHandle::new(tokio::spawn(answering))))
}
