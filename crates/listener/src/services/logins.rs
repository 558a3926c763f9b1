//! What `berth logins` calls.

use std::sync::Arc;
use std::time::Duration;

use berth_keyring::{Keyrings, logins};
use berth_logins::{Login, MAX_LOGIN_MIB};
use berth_policy::Permission;
use berth_proto::v1;
use berth_proto::v1::logins_server::Logins;
use berth_proto::v1::put_login_request::{Last, Part as Sent, Storage};
use berth_sitedata::{Part, Piece, StorageKey};
use tonic::{Request, Response, Status, Streaming};

use super::sender::{Callers, Sender};
use super::{Reply, status};

/// How long the next part of a login may take.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Service {
    pub(crate) keyrings: Arc<Keyrings>,
    pub(crate) callers: Arc<Callers>,
    pub(crate) audit: Arc<berth_access::Audit>,
}

#[tonic::async_trait]
impl Logins for Service {
    async fn list_logins(&self, request: Request<v1::ListLoginsRequest>) -> Reply<v1::ListLoginsReply> {
        let caller = self.callers.permitted(Sender::of(&request), Permission::Read).await?;
        Ok(Response::new(v1::ListLoginsReply {
            logins: self.keyrings.of(&caller.principal).list().await.map_err(status)?,
        }))
    }

    async fn put_login(&self, request: Request<Streaming<v1::PutLoginRequest>>) -> Reply<v1::PutLoginReply> {
        let caller = self.callers.permitted(Sender::of(&request), Permission::Act).await?;
        let (name, login) = receive(request.into_inner()).await?;
        let (name, missing) = (logins::name(&name).map_err(status)?, Default::default());
        let (login, replaced) =
            self.keyrings.of(&caller.principal).put(&name, &login, &missing).await.map_err(status)?;
        Ok(Response::new(v1::PutLoginReply { login: Some(login), replaced }))
    }

    async fn delete_login(&self, request: Request<v1::DeleteLoginRequest>) -> Reply<v1::DeleteLoginReply> {
        let caller = self.callers.permitted(Sender::of(&request), Permission::Act).await?;
        let (keyring, name) =
            (self.keyrings.of(&caller.principal), logins::name(&request.get_ref().name).map_err(status)?);
        if !keyring.remove(&name).await.map_err(status)? {
            return Err(status(keyring.unknown(&name).await));
        }
        self.audit.add_action(&caller.principal.to_string(), "delete login", "", format!("login={name}"));
        Ok(Response::new(v1::DeleteLoginReply {}))
    }
}

async fn receive(mut parts: Streaming<v1::PutLoginRequest>) -> Result<(String, Login), Status> {
    let malformed =
        |what| Status::invalid_argument(format!("{what}, and nothing was kept. Run `berth restart`."));
    let (mut login, mut bytes) = (Login::default(), 0);
    loop {
        let sent = tokio::time::timeout(PATIENCE, parts.message()).await.unwrap_or(Ok(None))?;
        let (part, Storage { origin, json }) = match sent.and_then(|sent| sent.part) {
            Some(Sent::Local(storage)) => (Part::Local, storage),
            Some(Sent::Databases(storage)) => (Part::Databases, storage),
            Some(Sent::Caches(storage)) => (Part::Caches, storage),
            Some(Sent::Files(storage)) => (Part::Files, storage),
            Some(Sent::Session(storage)) => (Part::Session, storage),
            Some(Sent::Last(Last { name, cookies_json })) => {
                login.cookies = serde_json::from_str(&cookies_json)
                    .map_err(|_| malformed("The cookies are malformed"))?;
                return Ok((name, login));
            }
            None => {
                return Err(Status::aborted("The login stopped short, and nothing was kept. Send it again."));
            }
        };
        let key = StorageKey::parse(&origin).ok_or_else(|| malformed("An origin is not http or https"))?;
        bytes += origin.len() + json.len();
        if bytes > MAX_LOGIN_MIB << 20 {
            let message =
                format!("The login is larger than {MAX_LOGIN_MIB} MiB. Choose fewer sites with --site.");
            return Err(Status::resource_exhausted(message));
        }
        login.storage.insert(Piece { key, part }, json);
    }
}
