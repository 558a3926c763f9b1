//! The links of `berth watch`, which show a session and allow nothing else.
//!
//! A link's token is on a browser's command line, where other accounts can read it. So the first browser to present it
//! adds a secret of its own, and only that pair counts from then on.

use std::collections::VecDeque;
use std::time::Duration;

use berth_access::secret;
use berth_reply::Failure;
use berth_store::{SessionId, Timestamp};
use parking_lot::Mutex;

use super::{Issued, Takeovers};

const LIFE: Duration = Duration::from_secs(12 * 3600);
const MAX_LINKS: usize = 50;

/// The links, oldest first. They end with the listener.
#[derive(Default)]
pub(super) struct Watchers(Mutex<VecDeque<Watcher>>);

struct Watcher {
    /// The digests of the token, and of that with its browser's secret.
    token: String,
    claim: Option<String>,
    session: Option<SessionId>,
    expires_at: Timestamp,
}

impl Watchers {
    /// Says what `TOKEN.SECRET` may see, if anything: the session with this id, or else whichever was used last.
    pub(super) fn subject(&self, presented: &str) -> Option<Option<String>> {
        let (token, claim, mut all) =
            (secret::digest(presented.split_once('.')?.0), secret::digest(presented), self.0.lock());
        let found = all.iter_mut().find(|it| it.token == token && it.expires_at > Timestamp::now())?;
        (*found.claim.get_or_insert(claim.clone()) == claim)
            .then(|| found.session.as_ref().map(ToString::to_string))
    }
}

impl Takeovers {
    pub fn issue_watch_link(&self, session: Option<SessionId>) -> Result<Issued, Failure> {
        let (base, token) = (self.base()?, secret::generate()?);
        let expires_at = Timestamp(Timestamp::now().0 + LIFE.as_millis() as u64);
        self.audit.add_action(
            "operator",
            "watch",
            session.as_ref().map_or("", SessionId::as_str),
            String::new(),
        );
        let mut all = self.watchers.0.lock();
        all.push_back(Watcher { token: secret::digest(&token), claim: None, session, expires_at });
        if all.len() > MAX_LINKS {
            all.pop_front();
        }
        Ok(Issued { url: format!("{base}/watch#{token}"), token, expires_at })
    }
}
