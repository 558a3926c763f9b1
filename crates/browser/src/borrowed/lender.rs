//! The one connection to the person's browser: lists its tabs for them, and hands popups to the sessions that opened them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use berth_cdp::protocol::browser;
use berth_cdp::{Connection, Event, Session};
use parking_lot::Mutex;
use serde::Deserialize;

use crate::attach::{Build, ContextOptions, Identity, Setup};
use crate::context::{self, Context};
use crate::error::Result;
use crate::loan::{Loan, LoanTerms, Watch};
use crate::tab::Observer;
use crate::targets::{Attached, Detached, list_targets, within_deadline};

type Contexts = Mutex<Vec<Weak<context::Shared>>>;

pub struct Lender {
    pub connection: Connection,
    /// The browser's name and version.
    pub product: String,
    identity: Arc<Identity>,
    contexts: Arc<Contexts>,
    watchers: Arc<Mutex<usize>>,
}

/// A tab of the person's browser, whoever has it.
#[derive(Clone)]
pub struct OpenTab {
    /// Chrome's id for it, which is never for a client.
    pub target_id: String,
    pub url: String,
    pub title: String,
}

/// Nothing is kept of what sites store in the person's browser.
struct NoKeeper;

impl Observer for NoKeeper {}

impl Lender {
    pub async fn new(connection: Connection) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            product: String,
        }
        let (root, contexts) = (connection.root(), Arc::<Contexts>::default());
        root.listen({
            let (root, contexts) = (root.clone(), contexts.clone());
            move |event| route(&root, &contexts, event)
        });
        let Version { product } = within_deadline(root.send(browser::GetVersionParams::default())).await?;
        let identity = Arc::new(Identity::new(Build::Attached, &product, String::new()));
        Ok(Self { connection, product, identity, contexts, watchers: Arc::default() })
    }

    /// Lists all tabs. This is for the person alone.
    pub async fn tabs(&self) -> Result<Vec<OpenTab>> {
        let targets = list_targets(&self.connection.root(), &["page"]).await?.into_iter();
        let tabs = targets.filter(|it| it.subtype.is_none());
        Ok(tabs.map(|it| OpenTab { target_id: it.target_id, url: it.url, title: it.title }).collect())
    }

    /// Makes a context with no tabs.
    pub fn borrow(&self, options: ContextOptions, terms: LoanTerms) -> Context {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let (root, id) =
            (self.connection.root(), format!("borrowed-{}", SERIALS.fetch_add(1, Ordering::Relaxed)));
        let loan = Loan::new(terms, Watch::begin(&root, &self.watchers));
        let context =
            Context::over(Setup::new(&root, &id, options, self.identity.clone(), Some(loan)), &NoKeeper);
        context.setup().data.get::<OnceLock<Weak<context::Shared>>>().get_or_init(|| context.downgrade());
        let mut contexts = self.contexts.lock();
        contexts.retain(|it| it.strong_count() > 0);
        contexts.push(context.downgrade());
        context
    }
}

fn route(root: &Session, contexts: &Contexts, event: &Event<'_>) {
    let all = || contexts.lock().iter().filter_map(Context::upgrade).collect::<Vec<_>>();
    match event.method {
        "Target.attachedToTarget" => {
            let Some(attached) = event.read::<Attached>() else { return };
            let (all, info) = (all(), &attached.target_info);
            let is_asked_for = |it: &Context| it.setup().second_sessions.lock().contains(&info.target_id);
            let opener =
                info.opener_id.as_deref().filter(|_| attached.waiting_for_debugger && info.subtype.is_none());
            match all.iter().find(|it| opener.is_some_and(|opener| it.has_tab(opener)) && !it.is_yielded()) {
                Some(context) => {
                    context.adopt(root.attached(&attached.session_id), info);
                    context.keep_behind();
                }
                // Whoever opened a hidden page has attached to it.
                None if info.kind != "page" => {}
                None if !attached.waiting_for_debugger && all.iter().any(is_asked_for) => {}
                None => attached.release(root),
            }
        }
        "Target.detachedFromTarget" => {
            let Some(Detached { session_id }) = event.read() else { return };
            all().iter().find_map(|context| context.lose_tab(&session_id));
        }
        _ => {}
    }
}
