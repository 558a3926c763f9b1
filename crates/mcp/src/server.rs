//! The MCP methods.

use std::collections::HashSet;
use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use berth_proto::tools::{self, Declaration};
use berth_proto::v1::{CallReply, call_reply};
use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, RequestId, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::time::{Instant, sleep};

use crate::catalog::Catalog;
use crate::daemons::Daemons;
use crate::error::CallError;
use crate::render;

const INSTRUCTIONS: &str = include_str!("instructions.txt");
/// Clients may restart their own timeout at each progress notification.
const PROGRESS_EVERY: Duration = Duration::from_secs(3);

pub(crate) struct Server {
    catalog: Catalog,
    daemons: Arc<Daemons>,
    /// Tells this process's request ids from those of every other client.
    nonce: u64,
    /// The warnings that a result has already carried.
    told: Mutex<HashSet<String>>,
    /// The tools that were left out when the client last listed them.
    unlisted: Mutex<Option<Vec<String>>>,
}

impl Server {
    pub(crate) fn new(catalog: Catalog, daemons: Arc<Daemons>) -> anyhow::Result<Self> {
        let nonce = getrandom::u64()
            .map_err(|error| anyhow::anyhow!("The system gives no random numbers: {error}"))?;
        Ok(Self { catalog, daemons, nonce, told: Mutex::default(), unlisted: Mutex::default() })
    }

    async fn answer(&self, request: CallToolRequestParams, id: &RequestId) -> CallToolResult {
        let (tool, CallReply { result, notes }) = match self.forward(request, id).await {
            Ok(answered) => answered,
            Err(error) => return render::failure(&error.into(), &self.with_warnings(Vec::new())),
        };
        let notes = self.with_warnings(notes);
        match result {
            Some(call_reply::Result::Outcome(outcome)) => render::outcome(tool, outcome, &notes),
            Some(call_reply::Result::Failure(failure)) => render::failure(&failure, &notes),
            None => {
                let cause = "their reply is of a kind that this version cannot read".to_owned();
                render::failure(&CallError::Lost { tool, cause }.into(), &notes)
            }
        }
    }

    async fn forward(
        &self,
        request: CallToolRequestParams,
        id: &RequestId,
    ) -> Result<(&'static Declaration, CallReply), CallError> {
        let tool = self.catalog.find(&request.name)?;
        let arguments = request.arguments.unwrap_or_default();
        // With the call's content, since a careless client may use one id for different requests.
        let mut content = DefaultHasher::new();
        (id, &tool.name, &arguments).hash(&mut content);
        let call_id = format!("{:016x}{:016x}", self.nonce, content.finish());
        Ok((tool, self.daemons.call(tool, tools::parse(tool, arguments)?, call_id).await?))
    }

    /// Adds each warning about this client's settings to one result.
    fn with_warnings(&self, mut notes: Vec<String>) -> Vec<String> {
        let warnings = [self.catalog.warning.clone(), self.daemons.mismatch()];
        notes.extend(
            warnings.into_iter().flatten().filter(|warning| self.told.lock().insert(warning.clone())),
        );
        notes
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build())
            .with_server_info(Implementation::new("berth", berth_proto::VERSION).with_title("Berth"))
            .with_instructions(INSTRUCTIONS.trim_end())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.daemons.ask_what_is_withheld().await;
        Ok(ListToolsResult::with_all_items(
            self.catalog.list(self.unlisted.lock().insert(self.daemons.withheld())),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        tokio::select! {
            biased;
            // A cancelled request gets no response, so this one goes no further.
            () = context.ct.cancelled() => Ok(CallToolResult::error(Vec::new()).into()),
            result = self.answer(request, &context.id) => {
                let is_stale = self.unlisted.lock().take_if(|it| *it != self.daemons.withheld()).is_some();
                if is_stale {
                    let _ = context.peer.notify_tool_list_changed().await;
                }
                Ok(result.into())
            }
            never = report_progress(&context) => match never {},
        }
    }
}

/// Says how many seconds a call has run, if the client asked to hear.
async fn report_progress(context: &RequestContext<RoleServer>) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let start = Instant::now();
    loop {
        sleep(PROGRESS_EVERY).await;
        let seconds = start.elapsed().as_secs();
        let progress = ProgressNotificationParam::new(token.clone(), seconds as f64);
        let _ = context
            .peer
            .notify_progress(progress.with_message(format!("Still at it after {seconds} s")))
            .await;
    }
}
