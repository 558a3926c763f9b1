//! The browser as a whole: makes contexts, and hands each new tab to the one it belongs to.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use berth_cdp::protocol::{browser, target};
use berth_cdp::{Connection, Event, Ignored, Session, with};
use berth_facts::BrowserRefusal;
use parking_lot::{Mutex, MutexGuard};
use serde::Deserialize;

use crate::attach::{Build, ContextOptions, Identity};
use crate::context;
use crate::context::Context;
use crate::error::Result;
use crate::routing::DownloadRouter;
use crate::spare::Spares;
use crate::tab::Observer;
use crate::targets::{Attached, Detached, TargetInfo, list_targets, only_targets, within_deadline};

/// The targets that belong to a context itself. Frames and other workers belong to a tab.
const ADOPTED: [&str; 3] = ["page", "service_worker", "shared_worker"];

type Contexts = Mutex<HashMap<String, Weak<context::Shared>>>;

#[derive(Clone)]
pub struct Browser {
    pub connection: Connection,
    product: Arc<str>,
    identity: Arc<Identity>,
    observer: &'static dyn Observer,
    pub(crate) contexts: Arc<Contexts>,
    pub(crate) spares: Arc<Spares>,
}

impl Browser {
    pub async fn new(connection: Connection, build: Build, observer: &'static dyn Observer) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            user_agent: String,
            product: String,
        }

        let root = connection.root();
        let (contexts, spares) = (Arc::<Contexts>::default(), Arc::<Spares>::default());
        root.listen({
            let (root, contexts, spares) = (root.clone(), contexts.clone(), spares.clone());
            let downloads = DownloadRouter::default();
            move |event| route(&root, &contexts, &spares, &downloads, event)
        });
        let version = root.send::<Version>(browser::GetVersionParams::default());
        // A new tab or worker waits until it is set up, so that nothing it does is missed.
        let attach = with!(
            target::SetAutoAttachParams::new(true, true),
            flatten = true,
            filter = only_targets(&ADOPTED)
        );
        within_deadline(root.send::<Ignored>(attach)).await?;
        let Version { product, user_agent } = within_deadline(version).await?;
        let identity = Arc::new(Identity::new(build, &product, user_agent));
        Ok(Self { connection, product: product.into(), identity, observer, contexts, spares })
    }

    /// Returns Chrome's name and version, such as `Chrome/156.0.8078.159`.
    pub fn product(&self) -> &str {
        &self.product
    }

    pub async fn closed(&self) {
        self.connection.closed().await;
    }

    /// Resolves once Chrome's storage process has answered, or at once if there is no tab to ask through. It
    /// has no deadline, and needs no answer from a page.
    pub async fn ping_storage(&self) {
        let contexts: Vec<_> = self.contexts.lock().values().filter_map(Context::upgrade).collect();
        let Some(tab) = contexts.iter().find_map(|context| context.active_tab().ok()) else { return };
        drop(contexts);
        tab.ping_storage().await;
    }

    /// Asks Chrome how many contexts it has, so that a leak shows. A spare one is not counted.
    pub async fn context_count(&self) -> Result<usize> {
        Ok(self.context_ids().await?.iter().filter(|id| !self.spares.lock().contains_key(*id)).count())
    }

    /// Lists Chrome's contexts. In a Chrome that Berth attached to, those of other programs are among them.
    pub async fn context_ids(&self) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listed {
            browser_context_ids: Vec<String>,
        }
        let listed = self.connection.root().send::<Listed>(target::GetBrowserContextsParams::default());
        Ok(within_deadline(listed).await?.browser_context_ids)
    }

    pub(crate) async fn targets(&self) -> Result<Vec<TargetInfo>> {
        list_targets(&self.connection.root(), &ADOPTED).await
    }

    /// Takes back a lasting context, with its tabs and its proxy, if Chrome still has it.
    pub async fn reclaim(&self, id: &str, options: ContextOptions) -> Result<Option<Context>> {
        if !self.context_ids().await?.iter().any(|known| known == id) {
            return Ok(None);
        }
        let targets = self.targets().await?;
        let context = self.register(id, options);
        let is_adopted = |it: &&TargetInfo| {
            ADOPTED.contains(&it.kind.as_str()) && it.browser_context_id.as_deref() == Some(id)
        };
        for target in targets.iter().filter(is_adopted) {
            // One that has closed meanwhile is simply not there.
            let params = with!(target::AttachToTargetParams::new(target.target_id.clone()), flatten = true);
            let _ = within_deadline(self.connection.root().send::<Ignored>(params)).await;
        }
        Ok(Some(context))
    }

    /// Disposes of a lasting context that nothing will take back. One that is gone already is no error.
    pub async fn dispose(&self, id: &str) -> Result<()> {
        if self.context_ids().await?.iter().any(|known| known == id) {
            let params = target::DisposeBrowserContextParams::new(id.to_owned());
            within_deadline(self.connection.root().send::<Ignored>(params)).await?;
        }
        Ok(())
    }

    pub(crate) fn register(&self, id: &str, options: ContextOptions) -> Context {
        let context = Context::new(self.connection.root(), id, options, self.identity.clone(), self.observer);
        let mut contexts = self.contexts.lock();
        contexts.retain(|_, context| context.strong_count() > 0);
        contexts.insert(id.into(), context.downgrade());
        context
    }

    /// A context with one blank tab. It is disposed of when closed or dropped.
    /// One that is `lasting` stays in Chrome when the connection ends, to be had again by [`Self::reclaim`].
    pub async fn new_context(
        &self,
        options: ContextOptions,
        proxy: String,
        lasting: bool,
    ) -> Result<Context> {
        let browser = self.clone();
        // In a task of its own: a caller that gave up halfway would leave a context that nothing owns.
        let created = tokio::spawn(async move {
            let id = browser.create_context(&proxy, lasting).await?;
            let context = browser.register(&id, options);
            context.create_tab().await?;
            Ok(context)
        });
        created.await.unwrap_or_else(|_| Err(berth_cdp::Error::Closed.into()))
    }

    /// Gives Chrome's id for it.
    pub(crate) async fn create_context(&self, proxy: &str, lasting: bool) -> Result<String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            browser_context_id: String,
        }

        // Chrome takes an empty proxy to mean a direct connection.
        if proxy.is_empty() {
            return Err(BrowserRefusal::NoProxy(()).into());
        }
        let params = with!(
            target::CreateBrowserContextParams::default(),
            dispose_on_detach = !lasting,
            proxy_server = proxy,
            proxy_bypass_list = "<-loopback>"
        );
        let created: Created = within_deadline(self.connection.root().send(params)).await?;
        Ok(created.browser_context_id)
    }
}

fn route(
    root: &Session,
    contexts: &Contexts,
    spares: &Spares,
    downloads: &DownloadRouter,
    event: &Event<'_>,
) {
    let all = || contexts.lock().values().filter_map(Context::upgrade).collect::<Vec<_>>();
    match event.method {
        "Target.attachedToTarget" => {
            let Some(attached) = event.read::<Attached>() else { return };
            let info = &attached.target_info;
            // Chrome announces a hidden page too, when whoever opened it attaches.
            if !ADOPTED.contains(&info.kind.as_str()) {
                return;
            }
            let id = info.browser_context_id.as_ref().filter(|_| info.subtype.is_none());
            let context = id.and_then(|id| contexts.lock().get(id).and_then(Context::upgrade));
            match context {
                Some(context) if context.setup().second_sessions.lock().contains(&info.target_id) => {}
                Some(context) if info.kind == "page" => {
                    context.adopt(root.attached(&attached.session_id), info)
                }
                Some(context) => context.adopt_worker(root.attached(&attached.session_id), info),
                None => {
                    match id.and_then(|id| MutexGuard::try_map(spares.lock(), |it| it.get_mut(id)).ok()) {
                        Some(mut tab) => *tab = Some(attached),
                        None => attached.release(root),
                    }
                }
            }
        }
        "Target.detachedFromTarget" => {
            let Some(Detached { session_id }) = event.read() else { return };
            all().iter().find_map(|context| context.lose_tab(&session_id));
        }
        "Browser.downloadWillBegin" | "Browser.downloadProgress" => drop(downloads.hear(&all(), event)),
        _ => {}
    }
}
