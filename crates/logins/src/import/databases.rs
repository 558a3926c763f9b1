//! Turns an IndexedDB database from Playwright's form into Berth's, which docs/logins.md describes.

use std::collections::HashMap;

use super::cookie::{date_in_ms, flag};
use super::node::{Node, Object};

/// Keeps a file from overflowing the stack.
const MAX_DEPTH: usize = 100;

const VIEWS: [(&str, &str); 11] = [
    ("i8", "Int8Array"),
    ("ui8", "Uint8Array"),
    ("ui8c", "Uint8ClampedArray"),
    ("i16", "Int16Array"),
    ("ui16", "Uint16Array"),
    ("i32", "Int32Array"),
    ("ui32", "Uint32Array"),
    ("f32", "Float32Array"),
    ("f64", "Float64Array"),
    ("bi64", "BigInt64Array"),
    ("bui64", "BigUint64Array"),
];

pub(super) fn convert(database: Node<'_>) -> Option<String> {
    let it = database.object()?;
    let version = it.text(&["version"]).parse::<u64>().ok().filter(|version| *version > 0)?;
    let stores = joined(it.list("stores"), store)?;
    Some(format!(r#"{{"name":{},"version":{version},"stores":[{stores}]}}"#, it.get(&["name"])?.as_string()))
}

fn store(store: Node<'_>) -> Option<String> {
    let it = store.object()?;
    let indexes = joined(it.list("indexes"), |index| {
        let it = index.object()?;
        let (unique, multi) = (flag(&it.text(&["unique"]))?, flag(&it.text(&["multientry"]))?);
        Some(format!(r#"{{{},"unique":{unique},"multiEntry":{multi}}}"#, name_and_key_path(&it)?))
    })?;
    let (head, counts) = (name_and_key_path(&it)?, flag(&it.text(&["autoincrement"]))?);
    let records = joined(it.list("records"), record)?;
    Some(format!(r#"{{{head},"autoIncrement":{counts},"indexes":[{indexes}],"records":[{records}]}}"#))
}

fn name_and_key_path(it: &Object<'_>) -> Option<String> {
    let key_path = it.get(&["keypatharray", "keypath"]).map_or("null", Node::json);
    Some(format!(r#""name":{},"keyPath":{key_path}"#, it.get(&["name"])?.as_string()))
}

fn record(record: Node<'_>) -> Option<String> {
    let it = record.object()?;
    // The pair itself is the record's first object.
    let mut writer = Writer { objects: 1, places: HashMap::new() };
    let pair = joined([("key", "keyencoded"), ("value", "valueencoded")], |(plain, tagged)| {
        match (it.get(&[tagged]), it.get(&[plain])) {
            (Some(node), _) => writer.tagged(node, 0),
            (None, Some(node)) => writer.plain(node, 0),
            (None, None) => Some("null".into()),
        }
    })?;
    Some(format!(r#"["Array",[{pair}]]"#))
}

/// Writes the values of one record. Berth refers back to an object by how many came before it.
struct Writer {
    objects: usize,
    /// The position of each object that was written, by Playwright's id for it.
    places: HashMap<String, usize>,
}

impl Writer {
    /// A value that JSON can hold, which Playwright leaves as it is.
    fn plain(&mut self, node: Node<'_>, depth: usize) -> Option<String> {
        if !node.json().starts_with(['[', '{']) {
            return Some(node.json().into());
        }
        let depth = deeper(depth)?;
        self.objects += 1;
        if let Some(items) = node.items() {
            return Some(format!(r#"["Array",[{}]]"#, joined(items, |item| self.plain(item, depth))?));
        }
        let member =
            |(key, value): (Node<'_>, _)| Some(format!("{},{}", key.json(), self.plain(value, depth)?));
        Some(format!(r#"["Object",[{}]]"#, joined(node.object()?.0, member)?))
    }

    /// A value in which Playwright wrote each object as `{tag: details}`.
    fn tagged(&mut self, node: Node<'_>, depth: usize) -> Option<String> {
        let Some(it) = node.object() else { return self.plain(node, depth) };
        let depth = deeper(depth)?;
        let (tag, details) = it.0.iter().find(|(key, _)| key.json() != r#""id""#)?;
        let part = |name| Some(details.object()?.get(&[name])?.as_string());
        let tag = tag.text()?;
        match (tag.as_str(), details.text().as_deref()) {
            ("ref", id) => return Some(format!(r#"["seen",{}]"#, self.places.get(id?)?)),
            ("v", Some("null")) => return Some("null".into()),
            ("v", Some("undefined")) => return Some(r#"["undefined"]"#.into()),
            ("v", _) => return Some(format!(r#"["number",{}]"#, details.as_string())),
            ("bi", _) => return Some(format!(r#"["bigint",{}]"#, details.as_string())),
            _ => {}
        }
        self.places.insert(it.text(&["id"]), self.objects);
        self.objects += 1;
        Some(match tag.as_str() {
            "a" | "s" => {
                let items = joined(details.items()?, |item| self.tagged(item, depth))?;
                format!(r#"["{}",[{items}]]"#, if tag == "a" { "Array" } else { "Set" })
            }
            "o" | "m" => {
                let members = joined(details.items()?, |member| {
                    let member = member.object()?;
                    joined(["k", "v"], |side| self.tagged(member.get(&[side])?, depth))
                })?;
                format!(r#"["{}",[{members}]]"#, if tag == "o" { "Object" } else { "Map" })
            }
            "d" => match details.text() {
                Some(date) => format!(r#"["Date","{}"]"#, date_in_ms(&date)?),
                None => r#"["Date","NaN"]"#.into(),
            },
            "r" => format!(r#"["RegExp",{},{}]"#, part("p")?, part("f")?),
            "e" => format!(r#"["Error",{},{}]"#, part("n")?, part("m")?),
            "ab" => format!(r#"["ArrayBuffer",{}]"#, part("b")?),
            "ta" => {
                let kind = details.object()?.text(&["k"]);
                let (_, view) = VIEWS.iter().find(|(short, _)| *short == kind)?;
                // Its buffer is an object too.
                self.objects += 1;
                format!(r#"["{view}",["ArrayBuffer",{}],0]"#, part("b")?)
            }
            _ => return None,
        })
    }
}

fn deeper(depth: usize) -> Option<usize> {
    (depth < MAX_DEPTH).then_some(depth + 1)
}

fn joined<T>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> Option<String>) -> Option<String> {
    Some(items.into_iter().map(each).collect::<Option<Vec<_>>>()?.join(","))
}
