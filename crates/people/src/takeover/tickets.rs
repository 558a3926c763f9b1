//! The links that have been made, by the digest of their token.

use std::collections::HashMap;
use std::time::Duration;

use berth_access::secret;
use berth_reply::Failure;
use berth_store::{Record, SessionId, Store, Timestamp};
use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, MutexGuard, watch};

/// A link is kept this long after its expiry, since someone may ask what became of it.
const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);
const MOST_OF_A_SESSION: usize = 20;

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Ticket {
    /// The digest of the link's token, which is also the record's key.
    pub(super) digest: String,
    pub(super) session: SessionId,
    pub(super) reason: String,
    pub(super) expires_at: Timestamp,
    /// The digest of the secret of the browser that claimed it.
    pub(super) claim: Option<String>,
    /// Whether the session has been handed back since it was made.
    pub(super) done: bool,
    /// Whether it was made for the operator, and so no agent holds it.
    pub(super) for_operator: bool,
    /// Who claimed it, as the journal names them. Version 2 lacks this and `ending`.
    #[serde(default)]
    pub(super) holder: String,
    #[serde(default)]
    pub(super) ending: Ending,
}

/// What the person said or chose when they handed the session back.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct Ending {
    pub(super) saved_as: Option<String>,
    /// Their message for the agent, if they could not do it.
    pub(super) declined: Option<String>,
}

impl Record for Ticket {
    const KIND: &'static str = "tickets";
    const VERSION: u32 = 3;
    const IS_MIRRORED: bool = true;
}

pub(crate) struct Tickets {
    pub(super) store: Store,
    all: watch::Sender<HashMap<String, Ticket>>,
    changing: Mutex<()>,
}

impl Ticket {
    pub(super) fn left(&self) -> Duration {
        self.expires_at.since(Timestamp::now())
    }

    pub(super) fn is_live(&self) -> bool {
        !self.done && !self.left().is_zero()
    }
}

impl Tickets {
    pub(crate) async fn load(store: Store) -> Result<Self, berth_store::Error> {
        let stored = store.load::<Ticket>().await?.records;
        let by_digest = |stored: Vec<Ticket>| stored.into_iter().map(|it| (it.digest.clone(), it)).collect();
        let all = watch::Sender::new(by_digest(stored));
        let mirror = all.clone();
        store.follow(move |stored| drop(mirror.send_replace(by_digest(stored))));
        Ok(Self { store, all, changing: Mutex::default() })
    }

    pub(super) fn find(&self, token: &str) -> Option<Ticket> {
        self.all.borrow().get(&secret::digest(&token.trim().to_lowercase())).cloned()
    }

    pub(super) fn live(&self) -> Vec<Ticket> {
        self.all.borrow().values().filter(|ticket| ticket.is_live()).cloned().collect()
    }

    pub(super) fn of(&self, session: &SessionId) -> Vec<Ticket> {
        self.all.borrow().values().filter(|ticket| ticket.session == *session).cloned().collect()
    }

    /// Returns each session's latest link, if its agent asked for that and nobody has claimed it.
    pub(super) fn unanswered(&self) -> Vec<Ticket> {
        let all = self.all.borrow();
        let open = || all.values().filter(|it| !it.done);
        let is_overtaken = |ticket: &Ticket| {
            let mut others = open().filter(|it| it.session == ticket.session && it.digest != ticket.digest);
            others.any(|it| {
                (it.claim.is_some() && it.is_live())
                    || (!it.for_operator && it.expires_at > ticket.expires_at)
            })
        };
        let mut found: Vec<_> = open()
            .filter(|it| !it.for_operator && it.claim.is_none() && !is_overtaken(it))
            .cloned()
            .collect();
        found.sort_by_key(|it| it.expires_at);
        found
    }

    /// Whether the session has a link that can be used.
    pub(crate) fn any_live(&self, session: &SessionId) -> bool {
        self.all.borrow().values().any(|ticket| ticket.session == *session && ticket.is_live())
    }

    /// Whether a person's link to the session is claimed and can still be used.
    pub(crate) fn is_claimed(&self, session: &SessionId) -> bool {
        self.of(session).iter().any(|ticket| ticket.claim.is_some() && ticket.is_live())
    }

    /// Resolves when the link is done with or has expired.
    pub(super) async fn end_of(&self, ticket: &Ticket) {
        let mut all = self.all.subscribe();
        let ended = all.wait_for(|all| all.get(&ticket.digest).is_none_or(|it| !it.is_live()));
        let _ = tokio::time::timeout(ticket.left() + Duration::from_millis(1), ended).await;
    }

    /// Takes the lock that is held from looking at a session's links until they are changed.
    pub(super) async fn lock(&self) -> MutexGuard<'_, ()> {
        self.changing.lock().await
    }

    pub(super) async fn put(&self, ticket: Ticket) -> Result<(), Failure> {
        self.store.put(&ticket.digest, &ticket).await?;
        self.all.send_modify(|all| drop(all.insert(ticket.digest.clone(), ticket)));
        // A reading from before the change may be under way.
        Ok(self.store.catch_up().await?)
    }

    /// Returns the token, which is kept nowhere.
    pub(super) async fn issue(
        &self,
        session: &SessionId,
        (reason, for_operator): (String, bool),
        life: Duration,
    ) -> Result<(String, Timestamp), Failure> {
        let mut own = self.of(session);
        own.sort_by_key(|ticket| {
            std::cmp::Reverse((ticket.is_live() && ticket.claim.is_some(), ticket.expires_at))
        });
        let is_old = |ticket: &&Ticket| Timestamp::now().since(ticket.expires_at) > KEPT_FOR;
        let mut forgotten: Vec<_> =
            self.all.borrow().values().filter(is_old).map(|it| it.digest.clone()).collect();
        forgotten.extend(own.into_iter().skip(MOST_OF_A_SESSION - 1).map(|ticket| ticket.digest));
        if !forgotten.is_empty() {
            self.all.send_modify(|all| all.retain(|digest, _| !forgotten.contains(digest)));
            self.store.remove::<Ticket>(forgotten).await?;
        }

        let (token, expires_at) = (secret::generate()?, Timestamp::now().after(life));
        let digest = secret::digest(&token);
        self.put(Ticket {
            digest,
            session: session.clone(),
            reason,
            for_operator,
            expires_at,
            claim: None,
            done: false,
            holder: String::new(),
            ending: Ending::default(),
        })
        .await?;
        Ok((token, expires_at))
    }
}
