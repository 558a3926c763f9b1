//! Who sent a request on the agents' socket: the kernel says, or a token.

use berth_policy::Principal;
use berth_proto::access::Bearer;
use berth_proto::socket;
use tonic::{Request, Status};

use crate::caller::Caller;
use crate::listener::Listener;

/// That of berth-mcp.service.
const HTTP_ACCOUNT: &str = "berth-mcp";

pub(super) struct Sender {
    uid: Option<u32>,
    bearer: Bearer,
}

impl Sender {
    pub(super) fn of<T>(request: &Request<T>) -> Self {
        Self { uid: socket::peer_uid(request), bearer: Bearer::of(request) }
    }

    pub(super) async fn identify(
        self,
        listener: &Listener,
        allow_private: Vec<String>,
    ) -> Result<Caller, Status> {
        let uid =
            self.uid.ok_or_else(|| Status::unauthenticated("the kernel does not say who is calling"))?;
        match self.bearer {
            Bearer::None => Ok(Caller::identify(uid, allow_private).await),
            Bearer::Token { token, resource } => {
                let (principal, pass) =
                    listener.access.admit(token.expose(), &resource).map_err(Status::unauthenticated)?;
                Ok(Caller::remote(principal, pass, allow_private))
            }
            // It has more than another account would have by itself.
            Bearer::Default if !serves_http(listener, uid).await => Err(Status::unauthenticated(
                "MCP_HTTP_TOKEN counts only where berth-mcp runs under the listener's account, or as berth-mcp.service. \
                 Use one from `berth token add`.",
            )),
            Bearer::Default => Ok(Caller::remote("default".into(), Default::default(), allow_private)),
        }
    }
}

async fn serves_http(listener: &Listener, uid: u32) -> bool {
    match Caller::identify(uid, Vec::new()).await.principal {
        Principal::User(name) => listener.paths.is_system() && name == HTTP_ACCOUNT,
        principal => principal == Principal::Owner,
    }
}
