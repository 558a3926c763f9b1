//! Who sent a request on the agents' socket: the kernel says, a token, or the node that forwarded it.

use std::sync::Arc;

use berth_access::{Access, Caller, Gates};
use berth_cluster::{Forwarded, Router};
use berth_config::Paths;
use berth_facts::SessionRefusal;
use berth_policy::{Permission, Principal};
use berth_proto::access::Bearer;
use berth_proto::socket;
use tonic::{Request, Status};

/// The account under which berth-mcp.service runs.
const HTTP_ACCOUNT: &str = "berth-mcp";

pub(super) struct Sender {
    uid: Option<u32>,
    /// Whom another node has found the caller to be.
    vouched: Option<Principal>,
    bearer: Bearer,
}

impl Sender {
    pub(super) fn of<T>(request: &Request<T>) -> Self {
        let vouched = Forwarded::of(request).and_then(|it| it.principal);
        Self { uid: socket::peer_uid(request), vouched, bearer: Bearer::of(request) }
    }
}

/// What it takes to find out who has sent a request.
pub(crate) struct Callers {
    pub(crate) paths: Paths,
    pub(crate) access: Arc<Access>,
    pub(crate) gates: Arc<Gates>,
    pub(crate) router: Router,
}

impl Callers {
    /// Identifies the sender, and fails unless the gate gives it the permission that it `needs`.
    pub(super) async fn permitted(&self, sender: Sender, needs: Permission) -> Result<Caller, Status> {
        let caller = self.identify(sender, Vec::new()).await?;
        self.gates.gate(&caller.principal).check(needs).map_err(|denied| super::status(denied.into()))?;
        Ok(caller)
    }

    pub(super) async fn identify(
        &self,
        sender: Sender,
        allow_private: Vec<String>,
    ) -> Result<Caller, Status> {
        let uid =
            || sender.uid.ok_or_else(|| Status::unauthenticated("the kernel does not say who is calling"));
        match (sender.bearer, sender.vouched) {
            // Each node checks a token itself, so that its calls there end when it is revoked.
            (Bearer::Token { token, resource }, _) => {
                // The other nodes do not wait for one without a lease to hear of a revocation.
                if self.router.lacks_lease() {
                    return Err(super::status(SessionRefusal::TokenUnchecked(()).into()));
                }
                let (principal, pass) =
                    self.access.admit(token.expose(), &resource).map_err(Status::unauthenticated)?;
                Ok(Caller::remote(principal, pass, allow_private))
            }
            (_, Some(principal)) => Ok(Caller::remote(principal, Default::default(), allow_private)),
            (Bearer::None, _) => Ok(Caller::identify(uid()?, allow_private).await),
            // It has more than another account would have by itself.
            (Bearer::Default, _) if !serves_http(&self.paths, uid()?).await => Err(Status::unauthenticated(
                "MCP_HTTP_TOKEN counts only where berth-mcp runs under the listener's account, or as berth-mcp.service. \
                 Use one from `berth token add`.",
            )),
            (Bearer::Default, _) => Ok(Caller::remote("default".into(), Default::default(), allow_private)),
        }
    }
}

async fn serves_http(paths: &Paths, uid: u32) -> bool {
    match Caller::identify(uid, Vec::new()).await.principal {
        Principal::User(name) => paths.is_system() && name == HTTP_ACCOUNT,
        principal => principal == Principal::Owner,
    }
}
