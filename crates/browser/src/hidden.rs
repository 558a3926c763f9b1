//! A page of a session's context that is no tab: no agent sees it, and no site's code runs in it.

use std::sync::Arc;

use berth_cdp::protocol::{network, target};
use berth_cdp::{Command, Session, with};
use berth_policy::network::Destination;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::sync::mpsc;

use crate::attach::{Login, Setup, ask_before_refusing};
use crate::error::Result;
use crate::paused::{Paused, answer_challenge};
use crate::targets::within_deadline;

/// Every request stops twice at most, and only one is under way.
const MAX_PAUSED: usize = 64;

/// This stands in place of an id for the context that a person's own tabs are in.
pub const OWN_CONTEXT: &str = "";

/// Closes when dropped.
pub struct HiddenPage {
    root: Session,
    target_id: String,
    session: Option<Session>,
    paused: mpsc::Receiver<Paused>,
}

impl HiddenPage {
    pub async fn open(root: &Session, context_id: &str) -> Result<Self> {
        Self::open_with(root, context_id, None).await
    }

    /// Opens one for a request of the agent's to `url`, which gets the context's logins and its trust in certificates.
    pub async fn open_for_request(setup: &Arc<Setup>, url: &str) -> Result<Self> {
        let page = Self::open_with(&setup.root, &setup.context_id, Some(setup.clone())).await?;
        // For any other host, Chrome's own refusal names the cause.
        if Destination::of(url).is_some_and(|it| setup.trusts(&it)) {
            ask_before_refusing(page.session());
        }
        Ok(page)
    }

    async fn open_with(root: &Session, context_id: &str, setup: Option<Arc<Setup>>) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            target_id: String,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Attached {
            session_id: String,
        }

        let root = root.clone();
        let mut params =
            with!(target::CreateTargetParams::new("about:blank"), hidden = true, background = true);
        params.browser_context_id = (context_id != OWN_CONTEXT).then(|| context_id.to_owned().into());
        // In a task of its own: a caller that gave up halfway would leave a page that nothing closes.
        let opened = tokio::spawn(async move {
            let Created { target_id } = within_deadline(root.send(params)).await?;
            let attached =
                root.send(with!(target::AttachToTargetParams::new(target_id.to_owned()), flatten = true));
            let (sender, paused) = mpsc::channel(MAX_PAUSED);
            let mut page = Self { root, target_id, session: None, paused };
            let Attached { session_id } = within_deadline(attached).await?;
            let session = page.session.insert(page.root.attached(&session_id));
            let answering = session.clone();
            session.listen(move |event| match event.method {
                "Fetch.requestPaused" => drop(event.read().map(|paused| sender.try_send(paused).is_ok())),
                "Fetch.authRequired" => {
                    let Some(Paused { request_id, request, .. }) = event.read() else { return };
                    let login = setup.as_ref().map(|it| it.login_for(&request.url, &request_id));
                    let given = if let Some(Login::Known(it)) = &login {
                        Some((&*it.username, it.password.expose()))
                    } else {
                        None
                    };
                    answering.post_repeatable(answer_challenge(request_id, given));
                }
                "Security.certificateError" => {
                    setup.iter().for_each(|it| drop(it.judge_certificate(&answering, event)))
                }
                _ => setup.iter().for_each(|it| it.unsafe_requests.hear(event)),
            });
            session.post_repeatable(with!(network::EnableParams::default(), max_total_buffer_size = 0));
            session.post_repeatable(network::SetBypassServiceWorkerParams::new(true));
            Ok(page)
        });
        opened.await.unwrap_or_else(|_| Err(berth_cdp::Error::Closed.into()))
    }

    pub fn session(&self) -> &Session {
        self.session.as_ref().unwrap_or(&self.root)
    }

    pub async fn send<R: DeserializeOwned>(&self, command: impl Command) -> Result<R> {
        Ok(self.session().send(command).await?)
    }

    /// The next request that `Fetch.enable` has stopped.
    pub async fn next_paused(&mut self) -> Result<Paused> {
        Ok(self.paused.recv().await.ok_or(berth_cdp::Error::Detached)?)
    }
}

impl Drop for HiddenPage {
    fn drop(&mut self) {
        self.root.post_repeatable(target::CloseTargetParams::new(self.target_id.clone()));
    }
}
