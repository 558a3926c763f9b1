//! What `berth attach` and `berth tabs` call. The console lends and takes back in the same way.

use std::sync::Arc;

use berth_access::Audit;
use berth_people::Takeovers;
use berth_policy::Principal;
use berth_proto::v1::own_browser_server::OwnBrowser;
use berth_proto::v1::own_tabs::Tab;
use berth_proto::v1::{self, AttachReply, OwnTabRequest};
use berth_reply::Failure;
use berth_sessions::Sessions;
use berth_types::web_origin;
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status};

use super::{Reply, status, uncancellable};

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) stopping: CancellationToken,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) takeovers: Arc<Takeovers>,
    pub(crate) audit: Arc<Audit>,
}

#[tonic::async_trait]
impl OwnBrowser for Service {
    async fn attach(&self, request: Request<v1::AttachRequest>) -> Reply<AttachReply> {
        let v1::AttachRequest { port, path } = request.into_inner();
        let port = u16::try_from(port).map_err(|_| Status::invalid_argument("That is no port."))?;
        let attached =
            self.stopping.run_until_cancelled(self.sessions.own_browser().attach(port, &path)).await;
        let stopped = || Status::unavailable("Berth is stopping. Run `berth attach` again.");
        let product = attached.ok_or_else(stopped)?.map_err(status)?;
        self.audit.add_action("operator", "attach", "", format!("browser={product}"));
        Ok(Response::new(AttachReply { product }))
    }

    async fn detach(&self, _: Request<v1::DetachRequest>) -> Reply<AttachReply> {
        let product = self.sessions.own_browser().detach();
        product
            .iter()
            .for_each(|it| self.audit.add_action("operator", "detach", "", format!("browser={it}")));
        Ok(Response::new(AttachReply { product: product.unwrap_or_default() }))
    }

    async fn list_tabs(&self, _: Request<v1::ListOwnTabsRequest>) -> Reply<v1::OwnTabs> {
        self.sessions.own_tabs().await.map(Response::new).map_err(status)
    }

    async fn lend_tab(&self, request: Request<OwnTabRequest>) -> Reply<Tab> {
        let (Self { sessions, takeovers, audit, .. }, OwnTabRequest { id, principal }) =
            (self.clone(), request.into_inner());
        let to = principal.parse().map_err(|problem| Status::invalid_argument(format!("{problem}.")))?;
        uncancellable(async move { lend(&sessions, &takeovers, &audit, &id, to).await }).await
    }

    async fn take_back_tab(&self, request: Request<OwnTabRequest>) -> Reply<Tab> {
        let Self { sessions, audit, .. } = self.clone();
        uncancellable(async move { take_back(&sessions, &audit, &request.get_ref().id).await }).await
    }
}

pub(super) async fn lend(
    sessions: &Sessions,
    takeovers: &Takeovers,
    audit: &Audit,
    id: &str,
    to: Principal,
) -> Result<Tab, Failure> {
    let tab = sessions.lend_tab(id, to).await?;
    match sessions.get(tab.session_id()) {
        Some(session) => _ = takeovers.resume(&session).await?,
        None => journal(audit, "lend tab", &tab),
    }
    Ok(tab)
}

pub(super) async fn take_back(sessions: &Sessions, audit: &Audit, id: &str) -> Result<Tab, Failure> {
    let tab = sessions.take_back_tab(id).await?;
    if tab.principal.is_some() {
        journal(audit, "take back tab", &tab);
    }
    Ok(tab)
}

fn journal(audit: &Audit, action: &str, tab: &Tab) {
    let detail =
        format!("tab={} site={} for={}", tab.id, web_origin(&tab.url).unwrap_or_default(), tab.principal());
    audit.add_action("operator", action, tab.session_id(), detail);
}
