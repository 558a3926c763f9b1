//! Says why an element looks as it does: each value with the declaration that won the cascade, and that one's file.

use std::collections::HashMap;
use std::sync::Arc;

use berth_browser::{Call, Element, Result, SecondSession, Tab};
use berth_cdp::protocol::{css, dom};
use berth_cdp::{Ignored, Session, with};
use parking_lot::Mutex;
use serde_json::Value;

use crate::findings::Looks;
use crate::script;
use crate::source_maps::SourceMap;

/// The most properties that are shown unasked.
const MOST_PROPERTIES: usize = 40;
/// Of an element with more than this, only the properties of its layout are shown unasked.
const FEW_PROPERTIES: usize = 10;
/// Those properties, by how their names start.
const LAYOUT: [&str; 23] = [
    "display",
    "position",
    "inset",
    "top",
    "right",
    "bottom",
    "left",
    "width",
    "height",
    "min-",
    "max-",
    "margin",
    "padding",
    "flex",
    "grid",
    "gap",
    "float",
    "overflow",
    "z-index",
    "transform",
    "opacity",
    "visibility",
    "white-space",
];
const MAX_SHEETS: usize = 5000;
/// The properties that an element takes from its parent, by how their names start.
const INHERITED: [&str; 19] = [
    "--",
    "color",
    "font",
    "line-height",
    "letter-spacing",
    "word-",
    "text-align",
    "text-indent",
    "text-transform",
    "text-wrap",
    "white-space",
    "overflow-wrap",
    "visibility",
    "cursor",
    "direction",
    "list-style",
    "pointer-events",
    "fill",
    "stroke",
];
/// The physical names of logical properties, in text that runs from left to right.
const PHYSICAL: [(&str, &str); 7] = [
    ("inline-start", "left"),
    ("inline-end", "right"),
    ("block-start", "top"),
    ("block-end", "bottom"),
    ("inline-size", "width"),
    ("block-size", "height"),
    ("inset-", ""),
];

pub struct Inspection {
    pub looks: Looks,
    /// Each property with its computed value, and what set it. A shorthand may have several of those.
    pub styles: Vec<(String, String, Vec<Declaration>)>,
    /// The properties that the page's rules set too, and that were left out.
    pub others: Vec<String>,
    /// The first element that clips or covers it.
    pub culprit: Option<Element>,
}

#[derive(Clone, PartialEq)]
pub struct Declaration {
    /// The rule's selector behind the conditions around it, or `None` for the element's own `style`.
    pub rule: Option<String>,
    /// The declaration as it is written, such as `margin: 0 auto`.
    pub text: String,
    /// The selector alone.
    pub selector: String,
    /// It is `None` for Chrome's own rules and for `style`.
    pub place: Option<Place>,
    pub is_inherited: bool,
}

/// Where a declaration stands.
#[derive(Clone, PartialEq)]
pub enum Place {
    /// An address, and a line from 1.
    Line(String, u32),
    /// A development server has built its style sheet from this file and those that it imports, with no source map.
    BuiltFrom(String),
    MadeByScript,
}

/// A declaration that applies to the element or to an ancestor.
struct Candidate<'a> {
    rule: &'a Value,
    property: &'a Value,
    /// How many levels above the element it applies.
    depth: usize,
}

pub async fn inspect(tab: &Tab, call: &Call, element: &Element, asked: &[String]) -> Result<Inspection> {
    let node = dom::BackendNodeId::new(element.backend_node_id(call).await?);
    // With these domains on, Chrome reports every change of the page, so they get a session that ends with the call.
    let second = SecondSession::open(tab.setup(), &tab.target_of(element.document.session())).await?;
    let (session, sheets) = (&second.session, Arc::new(Mutex::new(HashMap::new())));
    let heard = sheets.clone();
    session.listen(move |event| {
        let added = (event.method == "CSS.styleSheetAdded").then(|| event.read::<Value>()).flatten();
        if let Some(mut added) = added.filter(|_| heard.lock().len() < MAX_SHEETS) {
            heard.lock().insert(text(&added["header"]["styleSheetId"]).to_owned(), added["header"].take());
        }
    });
    let matching = async {
        session.send::<Ignored>(dom::EnableParams::default()).await?;
        session.send::<Ignored>(with!(dom::GetDocumentParams::default(), depth = 0)).await?;
        session.send::<Ignored>(css::EnableParams::default()).await?;
        let pushed: Value = session.send(dom::PushNodesByBackendIdsToFrontendParams::new(vec![node])).await?;
        let id = dom::NodeId::new(pushed["nodeIds"][0].as_i64().unwrap_or_default());
        session.send::<Value>(css::GetMatchedStylesForNodeParams::new(id)).await
    };
    let matched = tab.wait(call, matching).await??;
    let candidates = candidates(&matched);

    let mut names: Vec<_> = asked.iter().map(|it| css_name(it)).collect();
    let mut others = Vec::new();
    if names.is_empty() {
        let is_own = |it: &&Candidate<'_>| it.depth == 0 && it.rule["origin"] != "user-agent";
        for name in ["display"]
            .into_iter()
            .chain(candidates.iter().rev().filter(is_own).map(|it| text(&it.property["name"])))
        {
            let list = if LAYOUT.iter().any(|it| name.starts_with(it)) { &mut names } else { &mut others };
            if list.len() < MOST_PROPERTIES && !name.starts_with('-') && !list.iter().any(|it| it == name) {
                list.push(name.into());
            }
        }
        if names.len() + others.len() <= FEW_PROPERTIES {
            names.append(&mut others);
        }
    }
    let mut declared: Vec<_> =
        candidates.iter().map(|it| text(&it.property["name"])).filter(|it| !it.starts_with("--")).collect();
    declared.sort_unstable();
    declared.dedup();
    let mut looks = element.document.call(call, script::inspect(element.id, &names, &declared)).await?;
    let mut places =
        Places { tab, call, session, sheets: std::mem::take(&mut *sheets.lock()), maps: HashMap::new() };
    let mut styles = Vec::new();
    for (name, value) in std::mem::take(&mut looks.values) {
        let mut declarations = Vec::new();
        let longhands = looks.longhands.get(&name).into_iter().flatten();
        let mut winners: Vec<_> =
            longhands.filter_map(|longhand| winner(&candidates, longhand, &looks.longhands)).collect();
        let is_pages = |it: &&Candidate<'_>| it.rule["origin"] != "user-agent";
        if winners.iter().any(is_pages) {
            winners.retain(is_pages);
        }
        for winner in winners {
            let declaration = winner.declaration(Box::pin(places.of(winner)).await);
            if !declarations.contains(&declaration) {
                declarations.push(declaration);
            }
        }
        styles.push((name, value, declarations));
    }
    let culprit = looks.culprit.map(|id| element.document.element(id));
    Ok(Inspection { looks, styles, others, culprit })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Takes `zIndex` for `z-index`.
fn css_name(given: &str) -> String {
    let name = given.trim();
    if name.starts_with("--") {
        return name.into();
    }
    name.chars()
        .flat_map(|it| it.is_ascii_uppercase().then_some('-').into_iter().chain([it.to_ascii_lowercase()]))
        .collect()
}

/// Lists the declarations of each level. Chrome gives rules in the order of the cascade, the weakest first.
fn candidates(matched: &Value) -> Vec<Candidate<'_>> {
    let mut all = Vec::new();
    for (depth, level) in [matched].into_iter().chain(items(&matched["inherited"])).enumerate() {
        let rules = items(&level["matchedCSSRules"]).map(|it| (&it["rule"], &it["rule"]["style"]));
        for (rule, style) in rules.chain([(&Value::Null, &level["inlineStyle"])]) {
            // After a rule's own declarations, Chrome lists their longhands again, with no place in the source.
            let has_source = items(&style["cssProperties"]).any(|it| it["range"].is_object());
            let counts = |it: &&Value| {
                it["disabled"] != true && it["parsedOk"] != false && it["range"].is_object() == has_source
            };
            all.extend(items(&style["cssProperties"]).filter(counts).map(|property| Candidate {
                rule,
                property,
                depth,
            }));
        }
    }
    all
}

fn winner<'a>(
    candidates: &'a [Candidate<'a>],
    longhand: &str,
    longhands: &HashMap<String, Vec<String>>,
) -> Option<&'a Candidate<'a>> {
    let physical =
        |name: &str| PHYSICAL.iter().fold(name.to_owned(), |name, (logical, own)| name.replace(logical, own));
    let (wanted, inherits) = (physical(longhand), INHERITED.iter().any(|it| longhand.starts_with(it)));
    let sets_it = |it: &&Candidate<'_>| {
        let name = text(&it.property["name"]);
        (it.depth == 0 || inherits)
            && (name == longhand
                || longhands.get(name).into_iter().flatten().any(|each| physical(each) == wanted))
    };
    // Among important declarations, an earlier layer beats a later one, and any layer beats none.
    let layer_of =
        |it: &Candidate<'_>| candidates.iter().position(|other| other.rule["layers"] == it.rule["layers"]);
    let strength = |it: &&Candidate<'_>| {
        let is_important = it.property["important"] == true;
        let layer = (is_important && !it.rule.is_null()).then(|| layer_of(it)).flatten();
        (
            std::cmp::Reverse(it.depth),
            is_important,
            is_important && it.rule.is_null(),
            std::cmp::Reverse(layer),
        )
    };
    candidates.iter().filter(sets_it).max_by_key(strength)
}

impl Candidate<'_> {
    fn declaration(&self, place: Option<Place>) -> Declaration {
        let Self { rule, property, depth } = self;
        let conditions = [
            ("media", "@media"),
            ("containerQueries", "@container"),
            ("supports", "@supports"),
            ("layers", "@layer"),
        ];
        let around = conditions.into_iter().flat_map(|(key, word)| {
            items(&rule[key]).map(move |it| format!("{word} {} ", text(&it["text"])))
        });
        let selector = around.chain([text(&rule["selectorList"]["text"]).into()]).collect();
        Declaration {
            rule: (!rule.is_null()).then_some(selector),
            text: format!("{}: {}", text(&property["name"]), text(&property["value"])),
            selector: text(&rule["selectorList"]["text"]).into(),
            place,
            is_inherited: *depth > 0,
        }
    }
}

/// Finds the file and the line of declarations.
struct Places<'a> {
    tab: &'a Tab,
    call: &'a Call,
    session: &'a Session,
    /// The header of each style sheet, by its id.
    sheets: HashMap<String, Value>,
    maps: HashMap<String, Option<SourceMap>>,
}

impl Places<'_> {
    async fn of(&mut self, Candidate { rule, property, .. }: &Candidate<'_>) -> Option<Place> {
        let id = rule["styleSheetId"].as_str()?;
        let (sheet, number) =
            (self.sheets.get(id)?, |value: &Value| value.as_f64().unwrap_or_default() as u32);
        let (line, column) =
            (number(&property["range"]["startLine"]), number(&property["range"]["startColumn"]));
        let (own, map_url) = (text(&sheet["sourceURL"]), text(&sheet["sourceMapURL"]));
        if !map_url.is_empty() && !self.maps.contains_key(id) && !self.tab.is_stealthy() {
            let owner = if own.is_empty() { self.tab.url() } else { own.into() };
            self.maps.insert(id.into(), SourceMap::load(self.tab, self.call, &owner, map_url).await);
        }
        if let Some((source, line, _)) = self.maps.get(id).and_then(|map| map.as_ref()?.find(line, column)) {
            return Some(Place::Line(source, line.saturating_add(1)));
        }
        let line = line.saturating_add(number(&sheet["startLine"])).saturating_add(1);
        if !own.is_empty() {
            return Some(Place::Line(own.into(), line));
        }
        Some(self.file_behind(sheet).await.map_or(Place::MadeByScript, Place::BuiltFrom))
    }

    /// A development server puts each file's text into a `<style>`, with the file's name in an attribute.
    async fn file_behind(&self, sheet: &Value) -> Option<String> {
        let owner = with!(
            dom::DescribeNodeParams::default(),
            backend_node_id = dom::BackendNodeId::new(sheet["ownerNode"].as_i64()?)
        );
        let described: Value = self.tab.wait(self.call, self.session.send(owner)).await.ok()?.ok()?;
        let values = items(&described["node"]["attributes"]).map(text).collect::<Vec<_>>();
        values.chunks_exact(2).map(|it| it[1]).find(|it| it.contains('/') && it.contains('.')).map(Into::into)
    }
}
