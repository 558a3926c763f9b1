//! Execute Script and Execute Async Script, with elements among the arguments and in the result.

use std::collections::HashMap;
use std::time::Duration;

use berth_browser::{Document, Element, Error, Evaluated, Result, by_handle, by_value};
use berth_cdp::protocol::runtime;
use berth_cdp::{Ignored, with};
use berth_facts::{ActRefusal, DriverRefusal, ErrorCode};
use berth_policy::Permission;
use berth_types::driving::{ELEMENT_KEY, FRAME_KEY, SHADOW_KEY, WINDOW_KEY};
use berth_types::steps::Move;
use futures_util::future::try_join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use super::reading::{change_references, element_json, number_in, of_shadow_root, shadow_root_json};
use super::{Driving, script};
use crate::evaluate::{MAX_JSON, Running, check_page, sent};
use crate::hold::authorize_script;
use crate::scan::{Cleared, Reach, documents_within};
use crate::taint::begin_script;

/// A script that has not noticed its own timeout this much later is stopped.
const OVERTIME: Duration = Duration::from_millis(500);
/// The most nodes that are asked about at once.
const BATCH: usize = 500;
const REFERENCE_KEYS: [&str; 4] = [ELEMENT_KEY, SHADOW_KEY, WINDOW_KEY, FRAME_KEY];

pub struct Script<'a> {
    pub body: &'a str,
    pub arguments: Vec<Value>,
    pub is_async: bool,
    pub timeout: Duration,
    /// Gives the client's name for a window or a frame, by Chrome's id for it.
    pub name_of: &'a (dyn Fn(&str) -> String + Sync),
}

/// What a reference among a script's arguments stands for.
enum Referent {
    Element(Element),
    ShadowRootOf(Element),
    /// The window of the current frame, or of one around it.
    WindowOf(Document),
}

/// The first item of what `js/main/drive_script.js` returns.
#[derive(Deserialize)]
struct Report {
    ending: Ending,
    passwords: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Ending {
    Returned(Value),
    Thrown(String),
    Late,
    TooLong,
    Stale,
    Detached,
}

impl Driving<'_> {
    /// Gives the script's result as WebDriver writes it. That is null if the script opens a dialog.
    pub async fn execute(&self, script: Script<'_>) -> Result<Value> {
        let Self { context, tab, frame, call, .. } = self;
        call.require(Permission::Script)?;
        let (mut given, mut referents) = (Value::from(script.arguments.clone()), Vec::new());
        change_references(&mut given, &mut |key, name| {
            referents.extend(self.referent(key, name, script.name_of)?);
            Ok(REFERENCE_KEYS.contains(&key).then(|| json!({ key: referents.len() - 1 })))
        })?;
        let checking = Box::pin(check_page(context, tab, call, frame.owner().map(|_| frame)));
        let (Cleared { origin, mut field_secrets }, objects) =
            tokio::try_join!(checking, try_join_all(referents.iter().map(|it| self.handle_on(it))))?;
        if call.permit().is_judged() {
            let source =
                format!("{}\n\n// In {origin}, with the arguments {}", script.body, json!(script.arguments));
            authorize_script(context, tab, call, &source, frame.owner().cloned()).await?;
        }
        begin_script(context, tab, &origin);
        field_secrets.iter().for_each(|secret| context.recorder().conceal(secret));
        let sending = self.send_script(&script, given, &objects).await;
        objects
            .iter()
            .zip(&referents)
            .filter(|(_, it)| !matches!(it, Referent::WindowOf(_)))
            .for_each(|it| frame.release(it.0));
        let Some(reply) = sending? else { return Ok(Value::Null) };

        let replaced = || Error::from(ActRefusal::BuiltInsReplaced(()));
        let (report, objects) = reply.split_first().ok_or_else(replaced)?;
        let report = berth_cdp::read_json(report["value"].as_str().unwrap_or_default());
        let Report { ending, passwords } = report.map_err(|_| replaced())?;
        field_secrets.extend(passwords);
        let filter = self.filter(field_secrets);
        let mut value = match ending {
            Ending::Returned(value) => filter.json(value),
            Ending::Thrown(thrown) => return Err(ActRefusal::ScriptThrew(filter.text(thrown)).into()),
            Ending::Late => return Err(ActRefusal::ScriptLate(script.timeout.as_millis() as u64).into()),
            Ending::TooLong => return Err(ActRefusal::ScriptResultTooLong(MAX_JSON as u64).into()),
            Ending::Stale => return Err(Error::stale()),
            Ending::Detached => return Err(DriverRefusal::ShadowRootDetached(()).into()),
        };
        call.trail().add(if referents.is_empty() && !script.is_async && frame.owner().is_none() {
            let source =
                format!("() => (function () {{ {}\n}})(...{})", script.body, json!(script.arguments));
            Move::Script { source, on: None }
        } else {
            Move::Unrepeatable("a WebDriver script".into())
        });
        let names = Box::pin(self.names_of(objects, script.name_of)).await?;
        change_references(&mut value, &mut |key, placeholder| {
            let index = number_in(placeholder).filter(|_| REFERENCE_KEYS.contains(&key));
            Ok(index.and_then(|it| names.get(it as usize)).map(|name| match name {
                Named::Node(host) if key == SHADOW_KEY => shadow_root_json(host),
                Named::Node(element) => element_json(element),
                Named::Window(name) => Ok(json!({ key: name })),
            }))
            .and_then(Option::transpose)
        })?;
        Ok(value)
    }

    /// Says whether the element has a property of this name in the page's own world.
    pub async fn has_property(&self, element: &Element, name: &str) -> Result<bool> {
        let handle = element.in_page_world(&self.call).await?;
        let params = with!(
            runtime::CallFunctionOnParams::new("function (name) { return name in this; }"),
            object_id = handle.clone(),
            arguments = by_value(json!([name]))
        );
        let answer = self.frame.send::<Evaluated>(&self.call, params).await;
        self.frame.release(&handle);
        Ok(answer?.returned()?.value == true)
    }

    fn referent(
        &self,
        key: &str,
        name: &Value,
        name_of: &dyn Fn(&str) -> String,
    ) -> Result<Option<Referent>> {
        let name = name.as_str().unwrap_or_default();
        let mut around =
            std::iter::successors(Some(&self.frame), |it| it.owner().map(|frame| &frame.document));
        let mut window = || around.find(|it| name_of(it.frame_id()) == name).cloned().map(Referent::WindowOf);
        Ok(Some(match key {
            ELEMENT_KEY => Referent::Element(self.element(name)?),
            SHADOW_KEY => Referent::ShadowRootOf(self.host_of(name)?),
            WINDOW_KEY => window().ok_or(DriverRefusal::NoWindow(()))?,
            FRAME_KEY => window().ok_or(DriverRefusal::NoFrame(()))?,
            _ => return Ok(None),
        }))
    }

    /// Gives a handle in the page's own world.
    async fn handle_on(&self, referent: &Referent) -> Result<String> {
        let Self { frame, call, .. } = self;
        match referent {
            Referent::Element(element) => element.in_page_world(call).await,
            Referent::ShadowRootOf(host) => {
                frame.resolve(call, script::shadow_root_of(host.id)).await.map_err(of_shadow_root)
            }
            Referent::WindowOf(document) => {
                let around = std::iter::successors(Some(frame), |it| it.owner().map(|frame| &frame.document));
                let path = ".parent".repeat(around.take_while(|it| *it != document).count());
                let params = with!(
                    runtime::CallFunctionOnParams::new(format!("() => window{path}")),
                    object_id = frame.in_page_world(call).await?.clone()
                );
                Ok(frame.send::<Evaluated>(call, params).await?.returned()?.object_id)
            }
        }
    }

    /// Gives the items of the wrapper's answer, each as Chrome serializes it, unless a dialog has stopped the script.
    async fn send_script(
        &self,
        script: &Script<'_>,
        given: Value,
        objects: &[String],
    ) -> Result<Option<Vec<Value>>> {
        let Self { tab, frame, call, .. } = self;
        let keys =
            json!({ "element": ELEMENT_KEY, "shadow": SHADOW_KEY, "window": WINDOW_KEY, "frame": FRAME_KEY });
        let request = json!([{
            "body": script.body, "given": given, "isAsync": script.is_async, "waitMs": script.timeout.as_millis(),
            "most": MAX_JSON, "keys": keys,
        }]);
        let deep = runtime::SerializationOptions::new(runtime::SerializationOptionsSerialization::Deep);
        let params = with!(
            runtime::CallFunctionOnParams::new(format!(
                "(script, ...objects) => ({})(script, objects)",
                berth_scripts::DRIVE_SCRIPT
            )),
            object_id = frame.in_page_world(call).await?.clone(),
            arguments = by_value(request)
                .into_iter()
                .chain(objects.iter().map(|it| by_handle(it)))
                .collect::<Vec<_>>(),
            await_promise = true,
            user_gesture = true,
            serialization_options = with!(deep, max_depth = 1)
        );
        let mut running = Running(Some(tab));
        let reply = frame.send::<Value>(&call.stage(script.timeout + OVERTIME), params).await;
        running.0.take_if(|_| !reply.as_ref().is_err_and(Error::is_timeout));
        let mut reply = match reply {
            Ok(reply) => reply,
            Err(error) if error.code() == ErrorCode::DialogOpen || tab.is_closed() => return Ok(None),
            Err(error) if error.is_stale() => return Err(ActRefusal::ScriptLeftBehind(()).into()),
            Err(error) if error.is_timeout() => {
                // Only a script that still runs may be stopped, or the page's next one would be.
                let probing =
                    frame.send::<Ignored>(&call.stage(OVERTIME), runtime::EvaluateParams::new("0")).await;
                running.0.take_if(|_| probing.is_ok());
                return Err(ActRefusal::ScriptLate(script.timeout.as_millis() as u64).into());
            }
            Err(error) => return Err(sent(error)),
        };
        reply["result"]["objectId"].as_str().inspect(|it| frame.release(it));
        Ok(Some(
            serde_json::from_value(reply["result"]["deepSerializedValue"]["value"].take())
                .unwrap_or_default(),
        ))
    }

    /// Names what a script has returned. `objects` has each, followed by its window.
    async fn names_of(
        &self,
        objects: &[Value],
        name_of: &(dyn Fn(&str) -> String + Sync),
    ) -> Result<Vec<Named>> {
        // Chrome describes an object only the first time that it comes.
        let mark = |it: &Value| it["weakLocalObjectReference"].as_i64();
        let described: HashMap<_, _> = objects
            .iter()
            .filter(|it| !it["value"].is_null())
            .filter_map(|it| Some((mark(it)?, it)))
            .collect();
        let value_of = |it: &'_ Value| {
            mark(it).and_then(|it| described.get(&it).copied()).unwrap_or(it)["value"].clone()
        };
        let pairs: Vec<_> = objects
            .chunks_exact(2)
            .map(|pair| {
                (
                    value_of(&pair[0])["backendNodeId"].as_i64(),
                    value_of(&pair[1])["context"].as_str().unwrap_or_default().to_owned(),
                )
            })
            .collect();

        let mut documents = vec![self.frame.clone()];
        if pairs.iter().any(|(node, frame)| node.is_some() && frame != self.frame.frame_id()) {
            documents =
                documents_within(&self.tab.document(&self.call).await?, &self.call, Reach::EveryFrame)
                    .await?;
        }
        let mut names = Vec::new();
        let is_alike = |a: &(Option<i64>, String), b: &(Option<i64>, String)| {
            a.0.is_some() == b.0.is_some() && a.1 == b.1
        };
        for batch in pairs.chunk_by(is_alike).flat_map(|run| run.chunks(BATCH)) {
            let (nodes, frame): (Vec<_>, _) = (batch.iter().filter_map(|it| it.0).collect(), &batch[0].1);
            if nodes.is_empty() {
                names.extend(batch.iter().map(|_| Named::Window(name_of(frame))));
                continue;
            }
            let document = documents.iter().find(|it| it.frame_id() == frame).ok_or_else(Error::stale)?;
            let handles =
                try_join_all(nodes.iter().map(|node| document.adopt_node(&self.call, *node))).await?;
            let ids = document
                .call(&self.call, script::ids_of().with_objects(handles.iter().map(|it| by_handle(it))))
                .await?;
            handles.iter().for_each(|it| document.release(it));
            names.extend(ids.into_iter().map(|id| Named::Node(document.element(id))));
        }
        Ok(names)
    }
}

/// A node or a window of a script's result. A shadow root is its host.
enum Named {
    Node(Element),
    Window(String),
}
