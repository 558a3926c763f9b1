//! A context that is made before any session asks for it, since a window and its renderer take long to start.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use berth_cdp::protocol::{browser, runtime, target};
use berth_cdp::{Ignored, Session, with};
use parking_lot::Mutex;

use crate::attach::{ContextOptions, Device};
use crate::browser::Browser;
use crate::context::Context;
use crate::error::Result;
use crate::targets::{Attached, create_window, within_deadline};

/// How long a blank page may take to answer. After that, a new one is quicker.
const PATIENCE: Duration = Duration::from_secs(1);

/// The spare contexts by id, each with its tab once Chrome has announced that.
pub(crate) type Spares = Mutex<HashMap<String, Option<Attached>>>;

/// A context made ahead of need. Its one tab is blank, and held where a new tab waits to be set up. Dropping it
/// disposes of it.
pub struct Spare {
    browser: Browser,
    id: String,
    has_crashed: Arc<AtomicBool>,
}

impl Spare {
    /// Do not cancel it: a context that is half made belongs to nothing.
    pub async fn make(browser: &Browser, proxy: &str) -> Result<Self> {
        let id = browser.create_context(proxy, false).await?;
        browser.spares.lock().insert(id.clone(), None);
        let spare = Self { browser: browser.clone(), id, has_crashed: Arc::default() };
        // Chrome keeps every pixel of a window, which for a whole one is 8 MB.
        create_window(
            &browser.connection.root(),
            &spare.id,
            with!(browser::Bounds::default(), width = 500, height = 100),
        )
        .await?;

        let (tab, has_crashed) = (spare.tab()?, spare.has_crashed.clone());
        tab.listen(move |event| {
            has_crashed.fetch_or(event.method == "Inspector.targetCrashed", Ordering::Relaxed);
        });
        within_deadline(ask(&tab)).await?;
        Ok(spare)
    }

    /// Whether a session with this device can have it. Any other needs its window on a screen of its own.
    pub fn suits(device: &Device) -> bool {
        device.has_usual_screen()
    }

    /// Makes it a session's, unless its tab has died.
    pub async fn occupy(self, options: ContextOptions) -> Option<Context> {
        let tab = self.tab().ok().filter(|_| !self.has_crashed.load(Ordering::Relaxed))?;
        tokio::time::timeout(PATIENCE, ask(&tab)).await.ok()?.ok()?;

        let context = self.browser.register(&self.id, options);
        let Attached { target_info, .. } = self.browser.spares.lock().remove(&self.id)??;
        context.adopt(tab, &target_info);
        context.own_tab(&target_info.target_id).ok()?;
        context.setup().fit_window(&target_info.target_id).await;
        Some(context)
    }

    fn tab(&self) -> Result<Session> {
        let spares = self.browser.spares.lock();
        let attached = spares.get(&self.id).and_then(Option::as_ref).ok_or(berth_cdp::Error::Detached)?;
        Ok(self.browser.connection.root().attached(&attached.session_id))
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        if self.browser.spares.lock().remove(&self.id).is_some() {
            let params = target::DisposeBrowserContextParams::new(self.id.clone());
            self.browser.connection.root().post_repeatable(params);
        }
    }
}

/// Sends a question that only the renderer can answer.
fn ask(tab: &Session) -> berth_cdp::Reply<Ignored> {
    tab.send(runtime::EvaluateParams::new("0"))
}
