//! Who may call from afar: the holders of named tokens, and OAuth clients with a grant.

mod clients;
mod consent;
mod documents;
mod exchange;
mod grant;
mod mirror;
mod refusal;
mod token;

use std::sync::Arc;
use std::time::Duration;

use berth_config::LiveSettings;
use berth_egress_link::EgressLink;
use berth_policy::Principal;
use berth_proto::v1::{self, ErrorCode};
use berth_reply::{Failure, shorten};
use berth_store::{Store, Timestamp};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use self::clients::Client;
use self::consent::Ticket;
use self::exchange::Code;
use self::grant::Grant;
pub use self::refusal::Refusal;
use self::token::Token;
use crate::audit::Audit;
use crate::passwords::Passwords;
use crate::secret;

/// How far the stored time of last use may lag.
const LAST_USE_LAG: Duration = Duration::from_secs(60);
const STORE_AGAIN_AFTER: Duration = Duration::from_secs(1);
/// The journal has the first two for Berth's people and for itself. The last has scripts and no approvals.
const RESERVED: [&str; 3] = ["operator", "berth", "default"];

/// The named tokens and OAuth grants that are in force, and the steps by which a client gets one.
pub struct Access {
    store: Store,
    settings: Arc<LiveSettings>,
    audit: Arc<Audit>,
    passwords: Arc<Passwords>,
    egress: EgressLink,
    table: Arc<Mutex<Table>>,
    writing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Table {
    tokens: Vec<Live<Token>>,
    grants: Vec<Live<Grant>>,
    /// The clients are oldest first, as are the tickets and the codes.
    clients: Vec<Client>,
    tickets: Vec<Ticket>,
    codes: Vec<Code>,
}

/// A record that is in force.
struct Live<R> {
    record: R,
    revoked: CancellationToken,
    used_at: Option<Timestamp>,
}

/// What a bearer token has let in.
#[derive(Clone, Default)]
pub struct Pass {
    revoked: CancellationToken,
    /// When a named token expires. A call outlives the access token with which it began.
    expires_at: Option<Timestamp>,
}

impl<R> From<R> for Live<R> {
    fn from(record: R) -> Self {
        Self { record, revoked: CancellationToken::new(), used_at: None }
    }
}

impl Pass {
    pub fn has_ended(&self) -> bool {
        self.revoked.is_cancelled() || self.expires_at.is_some_and(|at| at <= Timestamp::now())
    }

    /// Resolves when it is revoked or has expired, which a local caller's never is.
    pub async fn ended(&self) {
        match self.expires_at {
            _ if self.has_ended() => {}
            Some(at) => {
                drop(tokio::time::timeout(at.since(Timestamp::now()), self.revoked.cancelled()).await)
            }
            None => self.revoked.cancelled().await,
        }
    }
}

impl Access {
    pub async fn load(
        store: Store,
        settings: Arc<LiveSettings>,
        audit: Arc<Audit>,
        passwords: Arc<Passwords>,
        egress: EgressLink,
    ) -> Result<Self, berth_store::Error> {
        let mut table = Table {
            tokens: store.load::<Token>().await?.records.into_iter().map(Into::into).collect(),
            grants: store.load::<Grant>().await?.records.into_iter().map(Into::into).collect(),
            clients: store.load::<Client>().await?.records,
            ..Table::default()
        };
        table.clients.sort_by_key(|client| client.registered_at);
        let table = Arc::new(Mutex::new(table));
        mirror::follow(&store, &table);
        Ok(Self { store, settings, audit, passwords, egress, table, writing: Default::default() })
    }

    /// Finds the principal of a bearer token. `resource` is the address at which the token was shown. The error is
    /// for its bearer.
    pub fn admit(&self, token: &str, resource: &str) -> Result<(Principal, Pass), &'static str> {
        let (digest, now, mut table) = (secret::digest(token), Timestamp::now(), self.table.lock());
        let is_stale = |stored: &mut Option<Timestamp>| {
            stored.is_none_or(|it| now.since(it) >= LAST_USE_LAG).then(|| *stored = Some(now)).is_some()
        };
        let store = self.store.clone();
        if let Some(Live { record, revoked, used_at }) =
            table.tokens.iter_mut().find(|it| it.record.digest == digest)
        {
            if record.expires_at.is_some_and(|at| at <= now) {
                return Err("The token has expired. Ask Berth's operator for a new one.");
            }
            *used_at = Some(now);
            if is_stale(&mut record.last_used_at) {
                let keys = vec![record.id.clone()];
                tokio::spawn(async move {
                    store.update(keys, move |it: &mut Token| it.last_used_at = Some(now)).await
                });
            }
            return Ok((
                record.name.as_str().into(),
                Pass { revoked: revoked.clone(), expires_at: record.expires_at },
            ));
        }
        let found = table.grants.iter_mut().find(|it| it.record.issued(&digest));
        let Live { record, revoked, used_at } =
            found.ok_or("Berth knows no such token; it may have been revoked. Ask its operator for one.")?;
        record.admit(&digest, resource, now)?;
        *used_at = Some(now);
        if is_stale(&mut record.last_used_at) {
            let keys = vec![record.id.clone()];
            tokio::spawn(async move {
                store.update(keys, move |it: &mut Grant| it.last_used_at = Some(now)).await
            });
        }
        Ok((record.principal.as_str().into(), Pass { revoked: revoked.clone(), expires_at: None }))
    }

    pub(crate) fn has_grant(&self, principal: &str) -> bool {
        self.table.lock().grants.iter().any(|it| it.record.principal == principal)
    }

    /// Lists the tokens and grants by principal, and then oldest first.
    pub fn list(&self) -> Vec<v1::Access> {
        let table = self.table.lock();
        let used = |entry: v1::Access, at: Option<Timestamp>| v1::Access {
            last_used_at_ms: at.map(|it| it.0).or(entry.last_used_at_ms),
            ..entry
        };
        let tokens = table.tokens.iter().map(|it| used(it.record.entry(), it.used_at));
        let mut all: Vec<_> =
            tokens.chain(table.grants.iter().map(|it| used(it.record.entry(), it.used_at))).collect();
        all.sort_by_cached_key(|it| (it.principal.clone(), it.created_at_ms));
        all
    }

    /// Removes tokens and grants. They stop working before the store is asked, so a full disk delays nothing.
    async fn remove(&self, ids: Vec<String>) -> Result<(), Failure> {
        {
            let Table { tokens, grants, .. } = &mut *self.table.lock();
            tokens.extract_if(.., |it| ids.contains(&it.record.id)).for_each(|it| it.revoked.cancel());
            grants.extract_if(.., |it| ids.contains(&it.record.id)).for_each(|it| it.revoked.cancel());
        }
        let store = self.store.clone();
        let Err(error) = remove_stored(&store, &ids).await else { return Ok(store.spread().await?) };
        // Nothing lists them any more, so nobody could revoke them again.
        tokio::spawn(async move {
            while remove_stored(&store, &ids).await.is_err() {
                tokio::time::sleep(STORE_AGAIN_AFTER).await;
            }
        });
        let failure = Failure::from(error);
        let consequence = "It is revoked, but that is not stored yet. Berth keeps trying; a restart before then would bring it back.";
        Err(Failure::stated(failure.code(), format!("{consequence} {}", failure.message())))
    }
}

async fn remove_stored(store: &Store, ids: &[String]) -> Result<(), berth_store::Error> {
    tokio::try_join!(store.remove::<Token>(ids.to_vec()), store.remove::<Grant>(ids.to_vec())).map(drop)
}

impl Access {
    /// Revokes the token or grant with the id `name`, or all of the principal `name`, whose links are ended too.
    /// This must not be cancelled.
    pub async fn revoke<F: Future<Output = Result<(), Failure>>>(
        &self,
        name: &str,
        end_links_of: impl Fn(Principal) -> F,
    ) -> Result<Vec<v1::Access>, Failure> {
        let (name, _writing) = (name.trim().to_lowercase(), self.writing().await?);
        let mut found = self.list();
        found.retain(|it| it.id == name || it.principal == name);
        if found.is_empty() {
            let message = format!(
                "There is no token or grant {:?}. `berth token list` shows them.",
                shorten(&name, 64)
            );
            return Err(Failure::stated(ErrorCode::NotFound, message));
        }
        self.table.lock().codes.retain(|code| code.principal != name);
        let mut removed = self.remove(found.iter().map(|it| it.id.clone()).collect()).await;
        for it in &found {
            removed = removed.and(end_links_of(it.principal.as_str().into()).await);
            self.audit.add_action(
                "operator",
                "revoke",
                "",
                format!("access={} principal={}", it.id, it.principal),
            );
        }
        // `berth restore` goes by this line when the store is damaged or empty. A journal that fails is warned of.
        let _ = self.audit.sync().await;
        removed.map(|()| found)
    }
}

/// Checks that `name` is a principal that a token or a grant may stand for.
fn remote_principal(name: &str) -> Result<String, Failure> {
    match name.parse() {
        Ok(Principal::Named(name)) if !RESERVED.contains(&name.as_str()) => Ok(name),
        Ok(other) => Err(Failure::invalid(format!(
            "No token or app can call as {other}. Choose another name, such as laptop."
        ))),
        Err(_) => Err(Failure::invalid(
            "A name needs 1 to 64 letters, digits, '.', '_' or '-'. Choose one such as laptop.",
        )),
    }
}

/// Makes the id of a token or a grant. No principal's name has a `:` after a single letter, so `revoke` can tell
/// the two apart.
fn new_id(kind: char) -> Result<String, Failure> {
    Ok(format!("{kind}:{:.10}", secret::generate()?))
}

/// Makes a secret of 256 bits, after a word by which a scanner for leaked secrets can know it.
fn new_secret(kind: &str) -> Result<String, Failure> {
    Ok(format!("berth_{kind}{}{}", secret::generate()?, secret::generate()?))
}
