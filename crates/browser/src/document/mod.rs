//! A frame's document, reached through Berth's script in an isolated world.

mod element;
mod refs;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use berth_cdp::protocol::{dom, page, runtime};
use berth_cdp::{Command, Session, with};
use berth_facts as facts;
use berth_facts::BrowserRefusal;
use futures_util::future::OptionFuture;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::fence::refused_page;
use crate::invocation::{AGENT_LOADER, AGENT_SCRIPT, Evaluated, Invocation, Object, Remote, WORLD};
use crate::slots::Slots;
use crate::tab::{Fate, Tab};
use crate::{script, tab};

pub use self::element::Element;
pub(crate) use self::refs::Refs;

#[derive(Clone)]
pub struct Document(Arc<Shared>);

pub(crate) struct Shared {
    serial: u64,
    tab: Weak<tab::Shared>,
    session: Session,
    frame_id: String,
    owner: Option<Element>,
    world: i64,
    /// Chrome's handle on the script's `api` object.
    api: String,
    /// A handle on the document in the page's own world.
    page_world: OnceCell<String>,
    page_window: OnceCell<String>,
    whereabouts: OnceCell<[String; 2]>,
    data: Slots,
    gone: AtomicBool,
}

/// What `DOM.describeNode` says of a node.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Node {
    pub backend_node_id: i64,
    frame_id: Option<String>,
}

#[derive(Deserialize)]
struct Resolved {
    object: Remote,
}

impl Document {
    pub async fn load(
        tab: &Tab,
        call: &Call,
        session: Session,
        frame: &str,
        owner: Option<Element>,
    ) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct World {
            execution_context_id: i64,
        }
        static SERIALS: AtomicU64 = AtomicU64::new(0);

        tab.ready()?;
        let world =
            session.send(with!(page::CreateIsolatedWorldParams::new(frame.to_owned()), world_name = WORLD));
        let World { execution_context_id: world } =
            tab.wait(call, world).await?.map_err(|it| lost(tab, it))?;
        let run = async |function: &str| {
            let params = with!(
                runtime::CallFunctionOnParams::new(function),
                execution_context_id = runtime::ExecutionContextId::new(world)
            );
            let ran = tab.wait(call, session.send::<Evaluated>(params)).await?;
            Ok::<_, Error>(ran.map_err(|it| lost(tab, it))?.returned()?.object_id)
        };
        // Sent first, so that it is of the same document if the script's context is still there.
        let page_world =
            owner.is_none().then(|| session.send::<Evaluated>(runtime::EvaluateParams::new("document")));
        let mut api =
            run(&format!("() => Object.hasOwn(globalThis, '{AGENT_LOADER}') && {AGENT_LOADER}()")).await?;
        if api.is_empty() {
            api = run(AGENT_SCRIPT).await?;
        }
        let page_world = tab.wait(call, OptionFuture::from(page_world)).await?;
        let page_world = page_world.and_then(|found| Some(found.ok()?.returned().ok()?.object_id));
        Ok(Self(Arc::new(Shared {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            tab: tab.downgrade(),
            session,
            frame_id: frame.into(),
            owner,
            world,
            api,
            page_world: OnceCell::new_with(page_world),
            page_window: OnceCell::new(),
            whereabouts: OnceCell::new(),
            data: Slots::default(),
            gone: AtomicBool::new(false),
        })))
    }

    pub(crate) fn downgrade(&self) -> Weak<Shared> {
        Arc::downgrade(&self.0)
    }

    pub(crate) fn upgrade(weak: &Weak<Shared>) -> Option<Self> {
        weak.upgrade().map(Self).filter(|document| !document.is_gone())
    }

    /// Differs for every document of this process.
    pub fn serial(&self) -> u64 {
        self.0.serial
    }

    pub fn tab(&self) -> Result<Tab> {
        Ok(Tab::upgrade(&self.0.tab).ok_or(berth_cdp::Error::Detached)?)
    }

    pub fn session(&self) -> &Session {
        &self.0.session
    }

    /// Holds what other crates know of the document. It ends with the document.
    pub fn data(&self) -> &Slots {
        &self.0.data
    }

    pub fn frame_id(&self) -> &str {
        &self.0.frame_id
    }

    /// The isolated world's execution context id.
    pub fn world(&self) -> i64 {
        self.0.world
    }

    /// The frame element that shows this document; the main one has none.
    pub fn owner(&self) -> Option<&Element> {
        self.0.owner.as_ref()
    }

    pub fn is_gone(&self) -> bool {
        self.0.gone.load(Ordering::Relaxed)
    }

    pub(crate) fn mark_gone(&self) {
        self.0.gone.store(true, Ordering::Relaxed);
    }

    pub fn element(&self, id: u32) -> Element {
        Element { document: self.clone(), id }
    }

    /// Sends a command to the session that holds this document. If the document has gone, the
    /// error is `StaleElement`.
    pub async fn send<R: DeserializeOwned>(&self, call: &Call, command: impl Command) -> Result<R> {
        let tab = self.tab()?;
        tab.ready()?;
        if self.is_gone() {
            return Err(Error::stale());
        }
        // Boxed: nearly every future of this crate holds several of these, and would outgrow the stack.
        let reply = Box::pin(tab.wait(call, self.0.session.send(command))).await?;
        reply.map_err(|error| lost(&tab, error)).inspect_err(|error| {
            if error.is_stale() {
                self.mark_gone();
            }
        })
    }

    /// Runs an entry point of Berth's script, and awaits what it returns.
    pub async fn call<R: DeserializeOwned>(&self, call: &Call, invocation: Invocation<R>) -> Result<R> {
        let function = invocation.function();
        let returned = self.send::<Evaluated>(call, invocation.on(&self.0.api, true)).await?.returned()?;
        serde_json::from_value(returned.value).map_err(|error| {
            BrowserRefusal::OddAnswer(facts::NamedProblem {
                name: function.into(),
                problem: error.to_string(),
            })
            .into()
        })
    }

    /// Gives Chrome's handle on the object that an entry point returns. Pass it to [`Self::release`].
    pub async fn handle(&self, call: &Call, invocation: Invocation<Object>) -> Result<String> {
        let params = invocation.on(&self.0.api, false);
        Ok(self.send::<Evaluated>(call, params).await?.returned()?.object_id)
    }

    pub fn release(&self, handle: &str) {
        self.tell(runtime::ReleaseObjectParams::new(handle.to_owned()));
    }

    /// Sends a repeatable command without waiting, unless the document has gone.
    pub fn tell(&self, command: impl Command) {
        if !self.is_gone() {
            self.0.session.post_repeatable(command);
        }
    }

    /// Runs an entry point without waiting, as a clean-up must. Chrome runs it before whatever is sent later.
    pub fn post<R>(&self, invocation: Invocation<R>) {
        self.tell(invocation.on(&self.0.api, true));
    }

    /// A handle by which a function runs in the page's own world, which Chrome names no other way
    /// until `Runtime.enable`, and pages can detect that.
    pub async fn in_page_world(&self, call: &Call) -> Result<&String> {
        self.0.page_world.get_or_try_init(|| self.resolve(call, script::document())).await
    }

    /// Gives a handle in the page's own world on the node that an entry point returns.
    pub async fn resolve(&self, call: &Call, invocation: Invocation<Object>) -> Result<String> {
        let node = dom::BackendNodeId::new(self.node(call, invocation).await?.backend_node_id);
        let resolved: Resolved =
            self.send(call, with!(dom::ResolveNodeParams::default(), backend_node_id = node)).await?;
        Ok(resolved.object.object_id)
    }

    /// Gives a handle in the script's world on a node of this document, by Chrome's id for it.
    pub async fn adopt_node(&self, call: &Call, node: i64) -> Result<String> {
        let params = with!(
            dom::ResolveNodeParams::default(),
            backend_node_id = dom::BackendNodeId::new(node),
            execution_context_id = runtime::ExecutionContextId::new(self.world())
        );
        Ok(self.send::<Resolved>(call, params).await?.object.object_id)
    }

    /// A handle on the window in the page's own world.
    pub async fn page_window(&self, call: &Call) -> Result<&String> {
        let resolve = async || {
            let params = with!(
                runtime::CallFunctionOnParams::new("() => window"),
                object_id = self.in_page_world(call).await?.clone()
            );
            Ok(self.send::<Evaluated>(call, params).await?.returned()?.object_id)
        };
        self.0.page_window.get_or_try_init(resolve).await
    }

    /// Returns the document's first address and its origin, neither of which a page can forge in Berth's world.
    pub async fn whereabouts(&self, call: &Call) -> Result<&[String; 2]> {
        self.0.whereabouts.get_or_try_init(|| self.call(call, script::whereabouts())).await
    }

    /// Reads its present address and its origin. A script can change the address while the document stays.
    pub async fn present_address(&self, call: &Call) -> Result<[String; 2]> {
        self.call(call, script::whereabouts()).await
    }

    /// Describes the node that an entry point returns.
    pub(crate) async fn node(&self, call: &Call, invocation: Invocation<Object>) -> Result<Node> {
        #[derive(Deserialize)]
        struct Described {
            node: Node,
        }
        let handle = self.handle(call, invocation).await?;
        let described = self
            .send::<Described>(call, with!(dom::DescribeNodeParams::default(), object_id = handle.to_owned()))
            .await;
        self.release(&handle);
        Ok(described?.node)
    }

    /// Gives the ids of the elements that can hold another document.
    pub async fn every_frame(&self, call: &Call) -> Result<Vec<u32>> {
        self.call(call, script::every_frame()).await
    }

    /// Shows closed shadow roots to Berth's script, and returns whether it had missed one.
    pub async fn add_closed_roots(&self, call: &Call, roots: Vec<runtime::CallArgument>) -> Result<bool> {
        self.call(call, script::add_closed_roots().with_objects(roots)).await
    }

    /// Refuses a document whose site, or that of a frame around it, the rules do not allow.
    pub(crate) async fn admit(&self, call: &Call) -> Result<()> {
        let sites = call.permit().sites();
        let mut next = Some(self).filter(|_| !sites.is_empty());
        while let Some(document) = next {
            for url in Box::pin(document.whereabouts(call)).await? {
                sites.judge_url(url).map_err(|why| refused_page(url, why))?;
            }
            next = document.owner().map(|frame| &frame.document);
        }
        Ok(())
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Tells a document that went away from a tab that did, and from any other failure.
pub fn lost(tab: &Tab, error: berth_cdp::Error) -> Error {
    use berth_cdp::Error::{Crashed, Detached, Refused};
    const SIGNS: [&str; 5] = ["context", "navigated or closed", "No frame", "Target crashed", "Not attached"];

    let state = tab.state();
    match &error {
        _ if state.fate != Fate::Alive => state.obstacle().unwrap_or_else(|| error.into()),
        Crashed | Detached => Error::stale(),
        Refused { message, .. } if SIGNS.iter().any(|sign| message.contains(sign)) => Error::stale(),
        _ => error.into(),
    }
}
