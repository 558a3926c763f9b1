//! The links of `berth watch`, which show a session and allow nothing else.
//!
//! A link's token is on a browser's command line, where other accounts can read it. So the first browser to present it
//! adds a secret of its own, and only that pair counts from then on.

use std::collections::VecDeque;
use std::time::Duration;

use berth_access::{Decider, secret};
use berth_proto::v1::viewer_message::Watch;
use berth_reply::Failure;
use berth_store::{Mirrored, SessionId, Store, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Issued, Takeovers};

const LIFE: Duration = Duration::from_secs(12 * 3600);
const MAX_LINKS: usize = 50;

/// The links, oldest first. On a single machine they end with the listener.
pub(super) struct Watchers(Mirrored<VecDeque<Watcher>>);

#[derive(Clone, Deserialize, Serialize)]
struct Watcher {
    /// The digests of the token, and of that with its browser's secret.
    token: String,
    claim: Option<String>,
    session: Option<SessionId>,
    expires_at: Timestamp,
}

impl Watchers {
    pub(super) fn new(store: &Store) -> Self {
        Self(Mirrored::new(store, "watchers"))
    }

    /// Gives a link that nobody has presented yet to the browser that presents `TOKEN.SECRET`.
    pub(super) async fn claim(&self, presented: &str) -> Result<(), Failure> {
        let token = presented.split_once('.').map(|(token, _)| secret::digest(token));
        let is_open = |it: &Watcher| Some(&it.token) == token.as_ref() && it.claim.is_none();
        if self.0.read().iter().any(is_open) {
            let claim = |it: &mut Watcher| it.claim = Some(secret::digest(presented));
            self.0.change(|all| all.iter_mut().filter(|it| is_open(it)).for_each(claim)).await?;
        }
        Ok(())
    }

    /// Says what `TOKEN.SECRET` may see, if anything: the session with this id, or else whichever was used last.
    pub(super) fn subject(&self, presented: &str) -> Option<Option<String>> {
        let (claim, all) = (Some(secret::digest(presented)), self.0.read());
        let found = all.iter().find(|it| it.claim == claim && it.expires_at > Timestamp::now())?;
        Some(found.session.as_ref().map(ToString::to_string))
    }
}

impl Takeovers {
    /// Says what a viewer may watch, if anything: the session with this id, or else whichever was used last.
    pub async fn watched(&self, asked: &Watch) -> Result<Option<Option<String>>, Failure> {
        self.tickets.store.catch_up().await?;
        self.watchers.claim(&asked.console_token).await?;
        Ok(self.subject_of(asked))
    }

    pub(super) fn subject_of(&self, Watch { console_token, session_id }: &Watch) -> Option<Option<String>> {
        let is_operator = self.passwords.admits(console_token) == Some(Decider::Operator);
        is_operator.then(|| Some(session_id.clone())).or_else(|| self.watchers.subject(console_token))
    }

    pub async fn issue_watch_link(&self, session: Option<SessionId>) -> Result<Issued, Failure> {
        let (base, token) = (self.base()?, secret::generate()?);
        let expires_at = Timestamp(Timestamp::now().0 + LIFE.as_millis() as u64);
        self.audit.add_action(
            "operator",
            "watch",
            session.as_ref().map_or("", SessionId::as_str),
            String::new(),
        );
        let adding = self.watchers.0.change(|all| {
            all.push_back(Watcher { token: secret::digest(&token), claim: None, session, expires_at });
            all.drain(..all.len().saturating_sub(MAX_LINKS));
        });
        adding.await?;
        Ok(Issued { url: format!("{base}/watch#{token}"), token, expires_at })
    }
}
