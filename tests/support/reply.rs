//! What a tool call answered.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Reply {
    /// Every text block, joined by newlines. That of an error starts with `error[code]: `.
    pub text: String,
    /// `structuredContent`, or null.
    pub data: Value,
    pub images: Vec<Image>,
    pub is_error: bool,
    call: String,
}

#[derive(Clone, Debug)]
pub struct Image {
    pub mime_type: String,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn new(call: String, result: Value) -> Self {
        let blocks = result["content"].as_array().expect("a tool's result has content");
        let image = |block: &Value| Image {
            mime_type: block["mimeType"].as_str().unwrap().to_owned(),
            bytes: BASE64_STANDARD.decode(block["data"].as_str().unwrap()).unwrap(),
        };
        Self {
            text: blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n"),
            images: blocks.iter().filter(|block| block["type"] == "image").map(image).collect(),
            data: result["structuredContent"].clone(),
            is_error: result["isError"] == true,
            call,
        }
    }

    /// Asserts that the call succeeded.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert!(!self.is_error, "{} failed: {}", self.call, self.text);
        self
    }

    /// Asserts that the call failed.
    #[track_caller]
    pub fn err(self) -> Self {
        assert!(self.is_error, "{} should have failed, but said: {}", self.call, self.text);
        self
    }

    /// The code of an error, such as `timeout`; empty for a result.
    pub fn code(&self) -> &str {
        let coded = self.text.strip_prefix("error[").and_then(|rest| rest.split_once("]: "));
        coded.filter(|_| self.is_error).map_or("", |(code, _)| code)
    }

    /// Asserts that the call failed with `code`.
    #[track_caller]
    pub fn has_code(self, code: &str) -> Self {
        assert_eq!(self.code(), code, "{} said: {}", self.call, self.text);
        self
    }

    /// Asserts that the text contains `part`.
    #[track_caller]
    pub fn says(self, part: impl AsRef<str>) -> Self {
        super::assert_contains(&self.text, part);
        self
    }

    /// The `note:` lines, without that prefix.
    pub fn notes(&self) -> Vec<&str> {
        self.text.lines().filter_map(|line| line.strip_prefix("note: ")).collect()
    }

    /// The only image.
    #[track_caller]
    pub fn image(&self) -> &Image {
        assert_eq!(self.images.len(), 1, "{} said: {}", self.call, self.text);
        &self.images[0]
    }

    /// The ref of the first control or link in the text that is named exactly `name`.
    #[track_caller]
    pub fn ref_of(&self, name: &str) -> String {
        let Some(found) = self.refs_of(name).into_iter().next() else {
            panic!("nothing is named {name:?} in:\n{}", self.text)
        };
        found
    }

    /// The refs of every `[ref] role "name"` and `[name](ref)`, in order.
    pub fn refs_of(&self, name: &str) -> Vec<String> {
        let (quoted, linked) = (format!("\"{name}\""), format!("{name}]("));
        let reference = |after_bracket: &str| {
            if let Some(rest) = after_bracket.strip_prefix(&linked) {
                return Some(rest.split_once(')')?.0.to_owned());
            }
            let (reference, rest) = after_bracket.split_once("] ")?;
            rest.split_once(' ')?.1.starts_with(&quoted).then(|| reference.to_owned())
        };
        self.text.match_indices('[').filter_map(|(at, _)| reference(self.text.get(at + 1..)?)).collect()
    }
}
