//! Keeps one context ready, with its proxy port, for the next session that opens or wakes.

use std::sync::Arc;
use std::time::Duration;

use berth_browser::{Context, ContextOptions, Spare};
use berth_egress_link::{ProxyPort, Rules};
use berth_reply::Failure;
use futures_util::future::OptionFuture;
use parking_lot::Mutex;
use tokio::time::timeout;

use crate::chrome::Running;
use crate::resources::Resources;

/// Making a spare keeps a core busy for a moment, so it waits until the session that has just woken has had its
/// first calls, and until a rush of sessions is over.
const LULL: Duration = Duration::from_millis(700);

#[derive(Clone, Default)]
pub(crate) struct SpareContext(Arc<Mutex<Option<(Spare, ProxyPort)>>>);

impl SpareContext {
    /// Takes the spare context for a session. `options` are those for a context with the given port. Nothing that
    /// is taken ever comes back.
    pub(crate) async fn take(
        &self,
        rules: &Rules,
        options: impl FnOnce(&ProxyPort) -> ContextOptions,
    ) -> Option<(Context, ProxyPort)> {
        let (spare, port) = self.0.lock().take()?;
        port.set_rules(rules.clone()).await;
        let context = spare.occupy(options(&port)).await?;
        Some((context, port))
    }

    pub(crate) fn is_filled(&self) -> bool {
        self.0.lock().is_some()
    }
}

/// Runs for ever. The spare holds no lease, so it goes with Chrome after the last session.
pub(crate) async fn keep_ready(resources: Arc<Resources>) {
    let mut wakes = resources.wakes.subscribe();
    let mut home: Option<Running> = None;
    loop {
        tokio::select! {
            biased;
            Some(()) = OptionFuture::from(home.as_ref().map(|home| home.connection.closed())) => {
                (home, *resources.spare.0.lock()) = (None, None);
                continue;
            }
            _ = wakes.changed() => {}
        }
        while timeout(LULL, wakes.changed()).await.is_ok() {}
        let is_wanted =
            resources.settings.current().chrome.spare && !resources.settings.current().chrome.headed;
        // There, and in somebody else's Chrome, it would be a window that nobody asked for.
        let running = resources.chrome.running().filter(|running| is_wanted && !running.is_attached());
        let is_current = home.as_ref().is_some_and(|home| !home.connection.is_closed());
        if running.is_none() || !is_current || !resources.spare.is_filled() {
            let made = if let Some(running) = &running { make(&resources, running).await } else { None };
            (home, *resources.spare.0.lock()) = (running, made);
        }
    }
}

async fn make(resources: &Resources, running: &Running) -> Option<(Spare, ProxyPort)> {
    let made = async {
        let port = resources.egress.open_port(Rules::closed()).await.map_err(Failure::unavailable)?;
        Ok::<_, Failure>((Spare::make(&running.browser, &port.proxy_url()).await?, port))
    };
    made.await.inspect_err(|it| tracing::debug!("no spare context was made: {}", it.message())).ok()
}
