//! Asks Chrome what no script can see: who listens for clicks, hovering or drops, and which shadow roots are closed.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use berth_browser::{Call, Document, Evaluated, Remote, Result, by_handle};
use berth_cdp::protocol::{dom, dom_debugger, page, runtime};
use berth_cdp::with;
use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use crate::script;

/// A node that listens for more kinds of event is a framework's root, which hears them for all.
const MOST_EVENTS_OF_A_CONTROL: usize = 24;
const MAX_LISTENING_NODES: usize = 10_000;
/// On a page with more listeners, only a snapshot asks for them: each takes Chrome a little time to list, and a new one
/// more to resolve.
const MOST_LISTENERS_IN_PASSING: usize = 3000;
/// Nodes that are handed to the script in one call.
const BATCH: usize = 500;
const SCRATCH_WORLD: &str = "berth-scratch";
/// Handles are made in this group, so that one command lets them all go.
const GROUP: &str = "berth-see";

/// Chrome's id of a node, and what it listens for, as the bits that `js/see/clickables.js` knows.
pub(crate) type Listening = (i64, u8);

fn bit_of(event: &str) -> u8 {
    match event {
        "click" | "contextmenu" | "dblclick" | "mousedown" | "mouseup" | "pointerdown" | "pointerup" => 1,
        "mouseenter" | "mouseover" | "pointerenter" | "pointerover" => 2,
        "drop" => 4,
        _ => 0,
    }
}

/// What is known of a document's listeners.
#[derive(Default)]
pub(crate) struct Listeners {
    /// The listening nodes that its script knows.
    told: Mutex<Option<Vec<Listening>>>,
    too_many: AtomicBool,
    were_listed: AtomicBool,
}

impl Listeners {
    pub(crate) fn told(&self, nodes: Option<Vec<Listening>>) {
        *self.told.lock() = nodes;
    }

    /// Returns true once, when the script can know none of the listeners.
    pub(crate) fn are_all_new(&self) -> bool {
        !self.were_listed.swap(true, Ordering::Relaxed)
    }

    pub(crate) fn were_told(&self) -> bool {
        self.told.lock().is_some()
    }

    pub(crate) fn are(&self, nodes: &[Listening]) -> bool {
        self.told.lock().as_deref() == Some(nodes)
    }
}

/// Lets the group's handles go, also when the call is cancelled.
struct Handles<'a>(&'a Document);

impl Drop for Handles<'_> {
    fn drop(&mut self) {
        self.0.session().post_repeatable(runtime::ReleaseObjectGroupParams::new(self.group()));
    }
}

impl Handles<'_> {
    /// Frames that share a session are probed at the same time, so each has a group of its own.
    fn group(&self) -> String {
        format!("{GROUP}-{}", self.0.serial())
    }

    /// The nodes as arguments for the script; null for one that has gone meanwhile.
    async fn on(&self, call: &Call, world: i64, nodes: &[i64]) -> Vec<runtime::CallArgument> {
        #[derive(Deserialize)]
        struct Resolved {
            object: Remote,
        }
        let group = self.group();
        let resolving = nodes.iter().map(|node| {
            let params = with!(
                dom::ResolveNodeParams::default(),
                backend_node_id = dom::BackendNodeId::new(*node),
                execution_context_id = runtime::ExecutionContextId::new(world),
                object_group = &group
            );
            self.0.send::<Resolved>(call, params)
        });
        let argument = |resolved: Result<Resolved>| match resolved {
            Ok(Resolved { object }) if !object.object_id.is_empty() => by_handle(&object.object_id),
            _ => with!(runtime::CallArgument::default(), value = Value::Null),
        };
        join_all(resolving).await.into_iter().map(argument).collect()
    }
}

/// The nodes that listen for the pointer, unless there are too many to ask about in passing.
pub(crate) async fn listening_nodes(
    document: &Document,
    call: &Call,
    even_if_many: bool,
) -> Result<Option<Vec<Listening>>> {
    #[derive(Deserialize)]
    struct Listed {
        listeners: Vec<Listener>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Listener {
        r#type: String,
        backend_node_id: Option<i64>,
    }

    let too_many = &document.data().get::<Listeners>().too_many;
    let gives_up = || !even_if_many && too_many.load(Ordering::Relaxed);
    if gives_up() {
        return Ok(None);
    }
    // Asked through a handle from the isolated world, Chrome 156 now and then crashes soon after.
    let params = with!(
        dom_debugger::GetEventListenersParams::new(document.in_page_world(call).await?.clone()),
        depth = -1,
        pierce = true
    );
    let Listed { listeners } = document.send(call, params).await?;
    too_many.store(listeners.len() > MOST_LISTENERS_IN_PASSING, Ordering::Relaxed);
    if gives_up() {
        return Ok(None);
    }

    let mut events: BTreeMap<i64, Vec<String>> = BTreeMap::new();
    for Listener { r#type, backend_node_id } in listeners {
        events.entry(backend_node_id.unwrap_or_default()).or_default().push(r#type);
    }
    events.retain(|_, events| events.len() <= MOST_EVENTS_OF_A_CONTROL);
    let bits_of = |events: Vec<String>| events.iter().fold(0, |bits, it| bits | bit_of(it));
    let nodes = events.into_iter().map(|(node, events)| (node, bits_of(events)));
    Ok(Some(nodes.filter(|(_, bits)| *bits != 0).take(MAX_LISTENING_NODES).collect()))
}

/// Tells the script which elements these nodes are. It remembers, so each is resolved once.
pub(crate) async fn introduce_listeners(document: &Document, call: &Call, nodes: Vec<i64>) -> Result<()> {
    let handles = Handles(document);
    let scratch = scratch_world(document, call).await?;
    for nodes in nodes.chunks(BATCH) {
        let (own, foreign) = match scratch {
            Some(world) => part_own_from_foreign(&handles, call, world, nodes).await?,
            None => (nodes.to_vec(), Vec::new()),
        };
        let elements = handles.on(call, document.world(), &own).await;
        document.post(script::add_listeners(&own, &foreign).with_objects(elements));
    }
    Ok(())
}

/// A world in which to look at nodes that may be another frame's, if the process has other frames.
///
/// Chrome lists the listeners of frames too, and a node keeps the prototypes of the first frame that
/// reaches it in a world: to its own frame's script it would no longer be an `Element`.
async fn scratch_world(document: &Document, call: &Call) -> Result<Option<i64>> {
    if document.tab()?.state().frameless {
        return Ok(None);
    }
    let tree: Value = document.send(call, page::GetFrameTreeParams::default()).await?;
    if tree["frameTree"]["childFrames"].as_array().is_none_or(Vec::is_empty) {
        return Ok(None);
    }
    let params = with!(
        page::CreateIsolatedWorldParams::new(document.frame_id().to_owned()),
        world_name = SCRATCH_WORLD
    );
    let world: Value = document.send(call, params).await?;
    Ok(world["executionContextId"].as_i64())
}

async fn part_own_from_foreign(
    handles: &Handles<'_>,
    call: &Call,
    world: i64,
    nodes: &[i64],
) -> Result<(Vec<i64>, Vec<i64>)> {
    let params = with!(
        runtime::CallFunctionOnParams::new(
            "(...nodes) => nodes.map((node) => (node?.ownerDocument ?? node) === document)"
        ),
        execution_context_id = runtime::ExecutionContextId::new(world),
        arguments = handles.on(call, world, nodes).await,
        return_by_value = true
    );
    let answers = handles.0.send::<Evaluated>(call, params).await?.returned()?.value;
    let mut answers = answers.as_array().into_iter().flatten();
    Ok(nodes.iter().partition(|_| answers.next().is_some_and(|is_own| is_own == true)))
}

/// Hands the script the closed roots of the elements that its last walk suspected, and says whether
/// there were any.
pub(crate) async fn reveal_closed_roots(document: &Document, call: &Call) -> Result<bool> {
    #[derive(Deserialize)]
    struct Serialized<T> {
        value: Option<T>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Node {
        backend_node_id: i64,
        mode: Option<String>,
        shadow_root: Option<Box<Serialized<Node>>>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Returned {
        deep_serialized_value: Serialized<Vec<Serialized<Node>>>,
    }
    #[derive(Deserialize)]
    struct Reply {
        result: Returned,
    }

    // Deep serialization describes many nodes in one command, each with its shadow root.
    let handles = Handles(document);
    let deep = runtime::SerializationOptions::new(runtime::SerializationOptionsSerialization::Deep);
    let params = with!(
        runtime::EvaluateParams::new(script::take_suspects().expression()),
        context_id = runtime::ExecutionContextId::new(document.world()),
        object_group = handles.group(),
        serialization_options = with!(deep, max_depth = 1)
    );
    let Reply { result } = document.send(call, params).await?;
    let roots: Vec<i64> = (result.deep_serialized_value.value.into_iter().flatten())
        .filter_map(|host| host.value?.shadow_root?.value)
        .filter(|root| root.mode.as_deref() == Some("closed"))
        .map(|root| root.backend_node_id)
        .collect();
    let mut revealed = false;
    for roots in roots.chunks(BATCH) {
        revealed |= document.add_closed_roots(call, handles.on(call, document.world(), roots).await).await?;
    }
    Ok(revealed)
}
