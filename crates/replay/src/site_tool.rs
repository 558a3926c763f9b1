//! Writes steps as the file of a site tool.

use std::collections::BTreeSet;

use berth_types::steps::{Awaited, By, Extraction, Locator, MOST_STEPS, Move, Spot, Text};
use serde_json::{Map, Value, json};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};
use url::Url;

use crate::parameters::Piece;
use crate::{Exported, Recording, Remarks, identifier};

struct Writer<'a> {
    recording: &'a Recording,
    /// Each step of the tool, with the number of the session's step that it comes from.
    steps: Vec<(u64, Value)>,
    remarks: Remarks,
    /// The host of the page that the step is on, for naming a credential.
    host: String,
    origin: String,
    login: Option<String>,
    extraction: Option<Extraction>,
    writes: bool,
}

impl Recording {
    /// `loaded` has the addresses that the session's pages have asked for, whose hosts the tool needs too.
    pub fn site_tool(&self, description: &str, loaded: &[String]) -> Result<Exported, String> {
        let mut writer = Writer {
            recording: self,
            steps: Vec::new(),
            remarks: Remarks::default(),
            host: String::new(),
            origin: String::new(),
            login: None,
            extraction: None,
            writes: false,
        };
        self.setup.iter().for_each(|made| _ = writer.write(made));
        self.start().into_iter().for_each(|url| _ = writer.write(&Move::Visit(Text::Plain(url.into()))));
        let mut tab = self.steps.first().map_or(0, |it| it.tab);
        let first_tab = tab;
        for step in &self.steps {
            writer.remarks.step = step.number;
            writer.origin = berth_types::web_origin(&step.url).unwrap_or_default();
            writer.host =
                Url::parse(&step.url).ok().and_then(|it| it.host_str().map(identifier)).unwrap_or_default();
            if !step.url.is_empty() && std::mem::replace(&mut tab, step.tab) != step.tab {
                writer.add("switch_tab", json!({ "tabIndex": step.tab.saturating_sub(first_tab) }));
            }
            // A list field turns the pages by itself.
            let count = if matches!(step.moves[..], [Move::Extract(_), ..]) { 1 } else { usize::MAX };
            step.moves.iter().take(count).for_each(|made| _ = writer.write(made));
            // The tool stays in its one tab where the agent opened another.
            if step.moves.iter().any(|it| matches!(it, Move::NewTab)) {
                tab = step.tab_after;
            }
        }
        let visited =
            self.steps.iter().flat_map(|it| [&it.url, &it.url_after]).filter(|it| {
                self.start().is_some() || Some(*it) != self.steps.first().map(|first| &first.url)
            });
        let allow: BTreeSet<_> = visited
            .chain(loaded)
            .filter_map(|it| host_rule(it))
            .chain(writer.addresses().filter_map(host_rule))
            .collect();
        if writer.addresses().any(|it| berth_types::project::split(it).is_some()) {
            return Err("A site tool cannot open a project's files. Serve them, or give a later from.".into());
        } else if writer.steps.first().is_none_or(|(_, it)| it["tool"] != "navigate") {
            return Err(
                "A site tool begins by going to an address, and these steps do not. Give another from."
                    .into(),
            );
        } else if writer.steps.len() > MOST_STEPS {
            return Err(format!(
                "A site tool may have {MOST_STEPS} steps, and this would have {}. Give a later from.",
                writer.steps.len()
            ));
        }
        let text = writer.file(description, allow);
        self.finish(text, writer.remarks.sentences())
    }
}

/// Gives an address's host, with its port unless that is the usual one.
fn host_rule(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|it| matches!(it.scheme(), "http" | "https" | "ws" | "wss"))?;
    Some(format!("{}{}", url.host_str()?, url.port().map(|port| format!(":{port}")).unwrap_or_default()))
}

fn without_parameters(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn template(pieces: &[Piece<'_>]) -> String {
    let written = |piece: &Piece<'_>| match piece {
        Piece::Fixed(text) => without_parameters(text),
        Piece::Given(name) => format!("{{{name}}}"),
    };
    pieces.iter().map(written).collect()
}

impl Writer<'_> {
    fn addresses(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter(|(_, it)| it["tool"] == "navigate").filter_map(|(_, it)| it["url"].as_str())
    }

    fn add(&mut self, tool: &str, arguments: Value) {
        let mut step = Map::from_iter([("tool".to_owned(), json!(tool))]);
        step.extend(
            arguments
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(_, it)| !it.is_null())
                .map(|(name, it)| (name.clone(), it.clone())),
        );
        self.steps.push((self.remarks.step, step.into()));
    }

    fn text(&self, text: &str) -> String {
        template(&self.recording.parameters.split(text))
    }

    /// Writes a locator's selector, with the parameters that stand in its names.
    fn selector(&mut self, locator: &Locator) -> Option<String> {
        let mut selector = without_parameters(&locator.selector);
        let quoted = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
        for part in locator.parts.iter().filter(|it| !matches!(it.by, By::Css | By::TestId)) {
            let name = quoted(&part.text);
            let filled = template(&self.recording.parameters.split_by(&name, 0, |it| vec![quoted(it)]));
            selector =
                selector.replace(&format!("\"{}\"", without_parameters(&name)), &format!("\"{filled}\""));
        }
        self.remarks.check(locator).then_some(selector)
    }

    fn spot(&mut self, Spot { element, point }: &Spot) -> Option<Value> {
        let mut spot = point.map_or(json!({}), |(x, y)| json!({ "x": x, "y": y }));
        if let Some(element) = element {
            spot["selector"] = self.selector(element)?.into();
        }
        Some(spot)
    }

    fn write(&mut self, made: &Move) -> Option<()> {
        let with = |mut base: Value, more: Value| {
            base.as_object_mut()
                .into_iter()
                .for_each(|it| it.extend(more.as_object().cloned().unwrap_or_default()));
            base
        };
        let (tool, arguments) = match made {
            Move::Visit(Text::Plain(url)) if url.starts_with("http") => {
                ("navigate", json!({ "url": template(&self.recording.parameters.split_address(url)) }))
            }
            Move::Click { at, button, count, modifiers, hold_ms } => {
                let how = json!({
                    "button": (button != "left").then_some(button), "count": (*count > 1).then_some(count),
                    "modifiers": (!modifiers.is_empty()).then_some(modifiers), "hold": (*hold_ms > 0).then_some(hold_ms),
                });
                ("click", with(self.spot(at)?, how))
            }
            Move::Hover(at) => ("move_mouse", self.spot(at)?),
            Move::Wheel { at, by } => {
                ("scroll", with(self.spot(at)?, json!({ "deltaX": by.0, "deltaY": by.1 })))
            }
            Move::Reveal(element) => ("scroll", json!({ "selector": self.selector(element)? })),
            Move::Drag { from, to, hold_ms } => (
                "drag",
                json!({ "from": self.spot(from)?, "to": self.spot(to)?, "hold": (*hold_ms > 0).then_some(hold_ms) }),
            ),
            Move::Type { field, text, clears } => {
                let selector = field.as_ref().map_or(Some(None), |it| self.selector(it).map(Some))?;
                ("type", with(json!({ "selector": selector }), self.typed(text, *clears, field.as_ref())))
            }
            Move::Press { on, key } => (
                "press_key",
                json!({ "selector": on.as_ref().map_or(Some(None), |it| self.selector(it).map(Some))?, "key": without_parameters(key) }),
            ),
            Move::Select { list, labels } => (
                "select_option",
                json!({ "selector": self.selector(list)?, "values": labels.iter().map(|it| self.text(it)).collect::<Vec<_>>() }),
            ),
            Move::Dialog { accept, text } => (
                "handle_dialog",
                json!({ "accept": accept, "text": text.as_deref().map(|it| self.text(it)) }),
            ),
            Move::Wait(Awaited::Element(element)) => {
                ("wait_for", json!({ "selector": self.selector(element)? }))
            }
            Move::Wait(Awaited::Text(text)) => ("wait_for", json!({ "text": self.text(text) })),
            Move::Wait(Awaited::TextGone(text)) => ("wait_for", json!({ "textGone": self.text(text) })),
            Move::Wait(Awaited::Url(pattern)) => {
                let pieces = self.recording.parameters.split(pattern);
                let loose: String =
                    pieces.iter().map(|it| if let Piece::Fixed(text) = it { text } else { "*" }).collect();
                ("wait_for", json!({ "url": without_parameters(&loose) }))
            }
            Move::Wait(Awaited::NetworkIdle) => ("wait_for", json!({ "networkIdle": true })),
            Move::Login(name) => return self.login.replace(name.clone()).and(None),
            Move::Extract(extraction) => return self.extraction.replace(extraction.clone()).and(None),
            Move::Visit(Text::Plain(_))
            | Move::NewTab
            | Move::CloseTab(_)
            | Move::FileInput(_)
            | Move::DropZone(_)
            | Move::Unmock(_)
            | Move::InitScript(None) => return None,
            Move::Visit(_) => return self.left_out("an address with a secret in it"),
            Move::Back | Move::Forward | Move::Reload => {
                return self.left_out("going back, going forward and reloading");
            }
            Move::Upload(_) | Move::Wait(Awaited::Download) => return self.left_out("uploads and downloads"),
            Move::Script { .. } => return self.left_out("scripts"),
            Move::Device { .. }
            | Move::Mock(_)
            | Move::InitScript(_)
            | Move::Headers { .. }
            | Move::HttpAuth { .. }
            | Move::SetData { .. }
            | Move::ClearData { .. } => {
                return self.left_out("the session's settings, mocks and site data");
            }
            Move::Request(sent) if sent.method == "GET" => return None,
            Move::Request(_) => return self.left_out("a request that fetch sent"),
            Move::PageTool(_) => return self.left_out("a call of the page's own tool"),
            Move::Passkey(_) => return self.left_out("a passkey"),
            Move::Unrepeatable(what) => return self.left_out(what),
        };
        self.writes |= !matches!(tool, "navigate" | "wait_for" | "scroll" | "move_mouse");
        self.add(tool, arguments);
        Some(())
    }

    fn left_out(&mut self, what: &str) -> Option<()> {
        self.remarks.left_out(what);
        None
    }

    fn typed(&mut self, text: &Text, clears: bool, field: Option<&Locator>) -> Value {
        match text {
            Text::Plain(text) => json!({ "text": self.text(text), "clear": clears.then_some(true) }),
            Text::Credential(name) => json!({ "credential": without_parameters(name) }),
            Text::Secret(_) => {
                let origin =
                    field.map(|it| &it.origin).filter(|it| it.starts_with("http")).unwrap_or(&self.origin);
                self.remarks.add(format!("A secret that was typed is now the credential {0}.password, which the user adds with `berth credential add {0} --origin '{1}'`", self.host, origin));
                json!({ "credential": format!("{}.password", self.host) })
            }
        }
    }

    fn file(&mut self, description: &str, allow: BTreeSet<String>) -> String {
        let mut document = DocumentMut::new();
        let head = json!({ "description": description, "allow": allow, "login": self.login, "fresh": self.login.is_none().then_some(true), "writes": self.writes });
        document.extend(table(&head));
        let section = |members: Vec<(String, Value)>| {
            let mut section =
                Table::from_iter(members.iter().map(|(name, it)| (name.as_str(), Item::Table(table(it)))));
            section.set_implicit(true);
            Item::Table(section)
        };
        let parameter = |it: &crate::parameters::Parameter| {
            let length = (it.text.chars().count() > 400).then_some(4000);
            (
                it.name.clone(),
                json!({ "type": "string", "multiline": it.text.contains('\n').then_some(true), "max_length": length }),
            )
        };
        document["parameters"] = section(self.recording.parameters.all().iter().map(parameter).collect());
        let mut steps = ArrayOfTables::new();
        for (number, step) in &self.steps {
            let mut step = table(step);
            step.decor_mut().set_prefix(if *number > 0 { format!("\n# {number}\n") } else { "\n".into() });
            steps.push(step);
        }
        document["steps"] = Item::ArrayOfTables(steps);
        let rows = self.extraction.take().map(|Extraction { selector, is_table, fields, next, limit }| {
            let (key, fields) = (if is_table { "selector" } else { "each" }, self.as_fields(fields));
            ("rows".to_owned(), json!({ key: selector, "table": is_table.then_some(true), "fields": fields, "next": next, "limit": limit.min(1000) }))
        });
        document["fields"] =
            section(rows.into_iter().chain([("address".to_owned(), json!({ "address": true }))]).collect());
        document.to_string()
    }

    /// A row of `extract` may lack a field, and name it freely.
    fn as_fields(&self, fields: Value) -> Value {
        let Value::Object(fields) = fields else { return Value::Null };
        let field = |(index, (name, field)): (usize, (String, Value))| {
            let mut field = if field.is_string() { json!({ "selector": field }) } else { field };
            field.as_object_mut().into_iter().for_each(|it| drop(it.insert("optional".into(), true.into())));
            let name = identifier(&name);
            (
                if name.starts_with(|it: char| it.is_ascii_alphabetic()) {
                    name
                } else {
                    format!("field{index}")
                },
                field,
            )
        };
        fields.into_iter().enumerate().map(field).collect()
    }
}

fn table(members: &Value) -> Table {
    members
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(name, it)| Some((name.as_str(), Item::Value(toml_of(it)?))))
        .collect()
}

fn toml_of(value: &Value) -> Option<toml_edit::Value> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => {
            number.as_i64().map(Into::into).or_else(|| number.as_f64().map(Into::into))?
        }
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().filter_map(toml_of).collect(),
        Value::Object(_) => table(value).into_inline_table().into(),
    })
}
