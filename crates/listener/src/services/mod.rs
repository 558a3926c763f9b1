//! The gRPC services, on the sockets of agents, of the operator and of the takeover daemon, and on a node's port.

pub(crate) mod access;
pub(crate) mod agent;
pub(crate) mod backup;
pub(crate) mod console;
pub(crate) mod files;
pub(crate) mod guards;
pub(crate) mod logins;
pub(crate) mod monitor;
pub(crate) mod nodes;
pub(crate) mod operator;
pub(crate) mod own_browser;
pub(crate) mod people;
pub(crate) mod projects;
mod routing;
pub(crate) mod sender;
pub(crate) mod upkeep;

use std::path::Path;

use anyhow::Context;
use berth_cluster::Port;
use berth_config::Paths;
use berth_proto::socket::{self, MAX_MESSAGE_BYTES};
use berth_proto::v1::ErrorCode;
use berth_proto::v1::agent_server::AgentServer;
use berth_proto::v1::approvals_server::ApprovalsServer;
use berth_proto::v1::authorization_server::AuthorizationServer;
use berth_proto::v1::backups_server::BackupsServer;
use berth_proto::v1::console_server::ConsoleServer;
use berth_proto::v1::credentials_server::CredentialsServer;
use berth_proto::v1::files_server::FilesServer;
use berth_proto::v1::logins_server::LoginsServer;
use berth_proto::v1::monitor_server::MonitorServer;
use berth_proto::v1::nodes_server::NodesServer;
use berth_proto::v1::operator_server::OperatorServer;
use berth_proto::v1::own_browser_server::OwnBrowserServer;
use berth_proto::v1::peer_server::PeerServer;
use berth_proto::v1::people_server::PeopleServer;
use berth_proto::v1::projects_server::ProjectsServer;
use berth_proto::v1::tokens_server::TokensServer;
use berth_proto::v1::upkeep_server::UpkeepServer;
use berth_reply::Failure;
use tokio_util::sync::CancellationToken;
use tonic::transport::Server;
use tonic::{Response, Status};

/// A client's calls share one connection; those on a busy session must not use up its streams.
const MOST_STREAMS: Option<u32> = Some(10_000);

type Reply<T> = Result<Response<T>, Status>;

/// Every service, each with only the parts that it uses.
pub(crate) struct Services {
    pub(crate) access: access::Service,
    pub(crate) agent: agent::Service,
    pub(crate) backup: backup::Service,
    pub(crate) console: console::Service,
    pub(crate) files: files::Service,
    pub(crate) guards: guards::Service,
    pub(crate) logins: logins::Service,
    pub(crate) monitor: monitor::Service,
    pub(crate) nodes: nodes::Service,
    pub(crate) operator: operator::Service,
    pub(crate) own_browser: own_browser::Service,
    pub(crate) people: people::Service,
    pub(crate) projects: projects::Service,
    pub(crate) upkeep: upkeep::Service,
}

impl Services {
    /// Serves until the listener is stopping and the calls under way have been answered.
    pub(crate) async fn serve(
        self,
        paths: &Paths,
        port: Option<Port>,
        stopping: &CancellationToken,
    ) -> anyhow::Result<()> {
        let Self {
            access,
            agent,
            backup,
            console,
            files,
            guards,
            logins,
            monitor,
            nodes,
            operator,
            own_browser,
            people,
            projects,
            upkeep,
        } = self;
        let listen = |path: &Path| {
            socket::listen(path).with_context(|| format!("Cannot listen at {}", path.display()))
        };
        let (operators, takeover) = (listen(&paths.operator_socket())?, listen(&paths.people_socket())?);
        // The agents' socket comes last, as clients take it for a sign that all is ready.
        let agents = listen(&paths.agent_socket())?;
        let people = PeopleServer::new(people).max_decoding_message_size(MAX_MESSAGE_BYTES);
        let console = ConsoleServer::new(console);
        let agent = AgentServer::new(agent).max_decoding_message_size(MAX_MESSAGE_BYTES);
        let logins = LoginsServer::new(logins).max_decoding_message_size(MAX_MESSAGE_BYTES);
        let files = FilesServer::new(files);
        let operator = OperatorServer::new(operator);
        let (projects, approvals) = (ProjectsServer::new(projects), ApprovalsServer::new(guards.clone()));
        let projects = projects.max_decoding_message_size(MAX_MESSAGE_BYTES);
        let server = || Server::builder().max_concurrent_streams(MOST_STREAMS);
        let of_nodes = nodes.router.0.as_ref().map(|node| node.server()).transpose()?.map(|server| {
            server
                .max_concurrent_streams(MOST_STREAMS)
                .add_service(PeerServer::new(nodes.clone()))
                .add_service(agent.clone())
                .add_service(files.clone())
                .add_service(projects.clone())
                .add_service(AuthorizationServer::new(access.clone()))
                .add_service(operator.clone())
                .add_service(people.clone())
                .add_service(console.clone())
                .add_service(approvals.clone())
        });
        let serving_nodes = async {
            let Some((server, port)) = of_nodes.zip(port) else { return Ok(()) };
            Box::pin(server.serve_with_incoming_shutdown(port, stopping.cancelled())).await
        };
        tokio::try_join!(
            serving_nodes,
            server()
                .add_service(agent)
                .add_service(files)
                .add_service(projects)
                .add_service(logins)
                .add_service(AuthorizationServer::new(access.clone()))
                .serve_with_incoming_shutdown(agents, stopping.cancelled()),
            server()
                .add_service(operator)
                .add_service(OwnBrowserServer::new(own_browser))
                .add_service(TokensServer::new(access.clone()))
                .add_service(UpkeepServer::new(upkeep))
                .add_service(people.clone())
                .add_service(console.clone())
                .add_service(approvals)
                .add_service(NodesServer::new(nodes))
                .add_service(
                    CredentialsServer::new(guards.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
                )
                .add_service(BackupsServer::new(backup))
                .serve_with_incoming_shutdown(operators, stopping.cancelled()),
            server()
                .add_service(people)
                .add_service(console)
                .add_service(MonitorServer::new(monitor))
                .serve_with_incoming_shutdown(takeover, stopping.cancelled()),
        )?;
        Ok(())
    }
}

/// Does `work` whether or not its caller stays to hear of it.
async fn uncancellable<T: Send + 'static>(
    work: impl Future<Output = Result<T, Failure>> + Send + 'static,
) -> Reply<T> {
    tokio::spawn(Box::pin(work))
        .await
        .map_err(Failure::unavailable)
        .flatten()
        .map(Response::new)
        .map_err(status)
}

fn status(failure: Failure) -> Status {
    let (code, message) = (failure.code(), failure.message());
    match code {
        // Unlike an internal error, which may name a path of this machine, these are passed on to callers from afar.
        _ if routing::is_of_cluster(&failure) => Status::failed_precondition(message),
        ErrorCode::NotFound => Status::not_found(message),
        ErrorCode::InvalidArguments => Status::invalid_argument(message),
        ErrorCode::Forbidden => Status::permission_denied(message),
        ErrorCode::LimitReached => Status::resource_exhausted(message),
        _ => Status::internal(message),
    }
}
