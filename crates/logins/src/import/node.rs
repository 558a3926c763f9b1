//! JSON that is parsed a level at a time and otherwise left as written.
//!
//! Sites compress what they store into strings with halves of surrogate pairs, which no Rust string
//! can hold. Left as written they pass through whole, and every node knows its line.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Clone, Copy)]
pub(super) struct Node<'a>(&'a RawValue);

/// An object's members, in order.
pub(super) struct Object<'a>(pub(super) Vec<(Node<'a>, Node<'a>)>);

impl<'a> Node<'a> {
    pub(super) fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(Self)
    }

    pub(super) fn json(self) -> &'a str {
        self.0.get()
    }

    /// Returns the node's line in the `file` that it was parsed from.
    pub(super) fn line(self, file: &str) -> usize {
        let offset = self.json().as_ptr().addr().saturating_sub(file.as_ptr().addr());
        1 + file.bytes().take(offset).filter(|byte| *byte == b'\n').count()
    }

    /// Returns the text of a string, a number or a boolean.
    pub(super) fn text(self) -> Option<String> {
        match self.json().bytes().next()? {
            b'"' => serde_json::from_str(self.json()).ok(),
            b'[' | b'{' | b'n' => None,
            _ => Some(self.json().into()),
        }
    }

    /// The JSON of a string: itself if it is one, else one that holds its JSON.
    pub(super) fn as_string(self) -> String {
        if self.json().starts_with('"') {
            self.json().into()
        } else {
            serde_json::Value::from(self.json()).to_string()
        }
    }

    pub(super) fn items(self) -> Option<Vec<Self>> {
        Some(serde_json::from_str::<Vec<&RawValue>>(self.json()).ok()?.into_iter().map(Self).collect())
    }

    /// PowerShell writes a list of one as that one.
    pub(super) fn one_or_many(self) -> Vec<Self> {
        self.items().unwrap_or_else(|| vec![self])
    }

    pub(super) fn object(self) -> Option<Object<'a>> {
        serde_json::Deserializer::from_str(self.json()).deserialize_map(Members).ok()
    }
}

impl<'a> Object<'a> {
    /// The member that is not null and has the first of `names`, given in lower case. Letter case,
    /// spaces, `_` and `-` in the file's keys do not count.
    pub(super) fn get(&self, names: &[&str]) -> Option<Node<'a>> {
        names.iter().find_map(|name| {
            let is_named = |key: Node<'_>| {
                let letters = key.json().bytes().filter(|byte| !b"\" _-".contains(byte));
                letters.map(|byte| byte.to_ascii_lowercase()).eq(name.bytes())
            };
            self.0
                .iter()
                .rfind(|(key, value)| is_named(*key) && value.json() != "null")
                .map(|member| member.1)
        })
    }

    /// Returns the text of the member with one of these names, or nothing if there is none.
    pub(super) fn text(&self, names: &[&str]) -> String {
        self.get(names).and_then(Node::text).unwrap_or_default()
    }

    /// Returns the items of the list with this name, or none if there is no such list.
    pub(super) fn list(&self, name: &str) -> Vec<Node<'a>> {
        self.get(&[name]).map(Node::one_or_many).unwrap_or_default()
    }
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Object<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Object<'a>, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry()? {
            members.push((Node(key), Node(value)));
        }
        Ok(Object(members))
    }
}
