//! Finds elements and frames, and reads their state without the values of secret fields.

use berth_browser::{Call, Document, Element, Error, Result, by_handle};
use berth_cdp::protocol::{accessibility, dom};
use berth_cdp::with;
use berth_facts::{DriverRefusal, ErrorCode};
use berth_types::driving::{ELEMENT_KEY, SHADOW_KEY};
use serde::Serialize;
use serde_json::{Value, json};

use super::Driving;
use super::script::{self, Found, State};
use crate::filter::ResultFilter;
use crate::scan::AgentsText;

/// A shadow root is named by this and its host's ref.
const SHADOW_PREFIX: &str = "shadow-of-";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Search<'a> {
    /// A key of `STRATEGIES` in `js/drive/find.js`.
    pub strategy: &'a str,
    pub value: &'a str,
    pub wants_all: bool,
}

/// Where to search, by the names that the client was given.
pub enum Within<'a> {
    Document,
    Element(&'a str),
    ShadowRoot(&'a str),
}

pub struct Question<'a> {
    /// A key of `READERS` in `js/drive/state.js`, or `rect`.
    pub what: &'a str,
    pub element: Option<&'a Element>,
    /// The name of the attribute, property or style.
    pub name: &'a str,
}

pub struct Reading {
    pub value: Value,
    /// Whether the page's own world may have a property that Berth's does not.
    pub may_be_own: bool,
}

/// Returns once the document has loaded, or if `is_eager`, once its markup has.
pub async fn await_loaded(document: &Document, call: &Call, is_eager: bool) -> Result<()> {
    document.call(call, script::loaded(is_eager)).await.map(drop)
}

pub(super) fn element_json(element: &Element) -> Result<Value> {
    Ok(json!({ ELEMENT_KEY: element.reference()? }))
}

pub(super) fn shadow_root_json(host: &Element) -> Result<Value> {
    Ok(json!({ SHADOW_KEY: format!("{SHADOW_PREFIX}{}", host.reference()?) }))
}

/// Turns an error about a host into the one about its shadow root.
pub(super) fn of_shadow_root(error: Error) -> Error {
    match error.code() {
        ErrorCode::StaleElement => DriverRefusal::ShadowRootDetached(()).into(),
        ErrorCode::NoSuchElement => DriverRefusal::NoShadowRoot(()).into(),
        _ => error,
    }
}

/// Replaces each object in `value` for one of whose members, by its key and value, `change` gives something.
pub(super) fn change_references(
    value: &mut Value,
    change: &mut impl FnMut(&str, &Value) -> Result<Option<Value>>,
) -> Result<()> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|it| change_references(it, change)),
        Value::Object(members) => {
            let changed =
                members.iter().find_map(|(key, member)| change(key, member).transpose()).transpose()?;
            match changed {
                Some(changed) => *value = changed,
                None => members.values_mut().try_for_each(|it| change_references(it, change))?,
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Reads the number in what a page script writes for a reference, such as `n12`.
pub(super) fn number_in(placeholder: &Value) -> Option<u32> {
    placeholder.as_str()?.strip_prefix('n')?.parse().ok()
}

impl Driving<'_> {
    /// Finds the element of the current frame that the client knows by `name`. It may have left the page since.
    pub fn element(&self, name: &str) -> Result<Element> {
        let unknown = || Error::from(DriverRefusal::UnknownElement(name.into()));
        let element =
            self.tab.refs().element(name).map_err(|it| if it.is_stale() { it } else { unknown() })?;
        if element.document == self.frame { Ok(element) } else { Err(unknown()) }
    }

    pub(super) fn host_of(&self, shadow_root: &str) -> Result<Element> {
        self.element(shadow_root.strip_prefix(SHADOW_PREFIX).unwrap_or_default()).map_err(of_shadow_root)
    }

    /// Looks once, and gives each match as WebDriver writes it.
    pub async fn find(&self, search: &Search<'_>, within: &Within<'_>) -> Result<Vec<Value>> {
        let (root, is_in_shadow) = match within {
            Within::Document => (None, false),
            Within::Element(name) => (Some(self.element(name)?.id), false),
            Within::ShadowRoot(name) => (Some(self.host_of(name)?.id), true),
        };
        let (scrubber, mut asked) = (self.context.recorder().scrubber(), json!(search));
        asked["wantsText"] = (!scrubber.is_empty() && !matches!(search.strategy, "css" | "tag_name")).into();
        let found = self.frame.call(&self.call, script::find_elements(asked, root, is_in_shadow)).await;
        let Found { ids, problem, secrets, text } =
            found.map_err(|it| if is_in_shadow { of_shadow_root(it) } else { it })?;
        if !self.foreign(secrets).is_empty() || scrubber.finds(&text) {
            return Err(DriverRefusal::TestsSecret(()).into());
        } else if let Some(problem) = problem {
            return Err(DriverRefusal::BadSelector(problem).into());
        }
        ids.into_iter().map(|id| element_json(&self.frame.element(id))).collect()
    }

    /// Leaves out the secrets that the client has typed itself.
    pub(super) fn foreign(&self, mut secrets: Vec<String>) -> Vec<String> {
        secrets.retain(|it| !AgentsText::of(&self.tab).makes_up(it));
        secrets
    }

    pub(super) fn filter(&self, secrets: Vec<String>) -> ResultFilter {
        ResultFilter::new(self.context.recorder().scrubber(), self.foreign(secrets))
    }

    pub async fn read(&self, Question { what, element, name }: Question<'_>) -> Result<Reading> {
        let reading = script::read_state(what, element.map(|it| it.id), name);
        let State { value, secrets, may_be_own } = self.frame.call(&self.call, reading).await?;
        let mut value = self.filter(secrets).json(value);
        change_references(&mut value, &mut |key, placeholder| {
            let id = number_in(placeholder).filter(|_| key == ELEMENT_KEY);
            id.map(|id| element_json(&self.frame.element(id))).transpose()
        })?;
        Ok(Reading { value, may_be_own })
    }

    /// Gives the `role` or the `name` that Chrome has for the element in its accessibility tree.
    pub async fn accessible(&self, element: &Element, property: &str) -> Result<String> {
        let State { secrets, .. } =
            self.frame.call(&self.call, script::read_state("label", Some(element.id), "")).await?;
        let node = dom::BackendNodeId::new(element.backend_node_id(&self.call).await?);
        let asking = with!(
            accessibility::GetPartialAxTreeParams::default(),
            backend_node_id = node,
            fetch_relatives = false
        );
        let tree: Value = self.frame.send(&self.call, asking).await?;
        let text = tree["nodes"][0][property]["value"].as_str().unwrap_or_default().to_owned();
        Ok(if property == "name" { self.filter(secrets).text(text) } else { text })
    }

    /// Gives the element's shadow root, open or closed, as WebDriver writes it.
    pub async fn shadow_root(&self, host: &Element) -> Result<Value> {
        let is_known =
            self.read(Question { what: "shadow_root", element: Some(host), name: "" }).await?.value == true;
        if !is_known {
            let node = dom::BackendNodeId::new(host.backend_node_id(&self.call).await?);
            let described: Value = self
                .frame
                .send(&self.call, with!(dom::DescribeNodeParams::default(), backend_node_id = node))
                .await?;
            let root = &described["node"]["shadowRoots"][0];
            let root = root["backendNodeId"].as_i64().filter(|_| root["shadowRootType"] == "closed");
            let handle =
                self.frame.adopt_node(&self.call, root.ok_or(DriverRefusal::NoShadowRoot(()))?).await?;
            self.frame.add_closed_roots(&self.call, vec![by_handle(&handle)]).await?;
            self.frame.release(&handle);
        }
        shadow_root_json(host)
    }

    pub async fn frame_at(&self, index: u32) -> Result<Element> {
        let id = self.frame.call(&self.call, script::frame_at(index)).await?;
        Ok(self.frame.element(id.ok_or(DriverRefusal::NoFrame(()))?))
    }

    pub async fn frame_named(&self, name: &str) -> Result<Element> {
        let element = self.element(name)?;
        let is_frame = self.frame.call(&self.call, script::is_frame(element.id)).await?;
        if is_frame { Ok(element) } else { Err(DriverRefusal::NoFrame(()).into()) }
    }
}
