//! What an agent has set up for a session's requests and pages. It may hold secrets, so it is stored only sealed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Secret;

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Kit {
    /// The extra headers of each origin.
    pub headers: BTreeMap<String, BTreeMap<String, String>>,
    /// The answer to each origin's request for HTTP authentication.
    pub logins: BTreeMap<String, HttpAuth>,
    pub init_script: Option<String>,
    /// The mocks, oldest first. The newest that matches answers.
    pub mocks: Vec<Mock>,
    /// Whether code was removed for a person's sake, and the agent has not been told yet.
    pub lost_code: bool,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct HttpAuth {
    pub username: String,
    #[serde(serialize_with = "Secret::serialize_exposed")]
    pub password: Secret,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Mock {
    /// The glob, as the agent gave it.
    pub url: String,
    /// The method in upper case, or `None` for any.
    pub method: Option<String>,
    pub delay_ms: u32,
    pub answer: MockAnswer,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub enum MockAnswer {
    /// The request goes on to its site after the delay.
    Real,
    Abort,
    /// The names of the headers are in lower case.
    Given {
        status: u32,
        headers: BTreeMap<String, String>,
        body: String,
    },
}

impl Kit {
    /// Says whether it can put code of the agent's into a page, or send a request somewhere else.
    pub fn has_code(&self) -> bool {
        self.init_script.is_some()
            || self.mocks.iter().any(|it| matches!(it.answer, MockAnswer::Given { .. }))
    }
}

impl Mock {
    /// Returns the glob as a regular expression for whole addresses, which Rust and JavaScript read alike.
    ///
    /// `*` stays within a part of the path, `**` does not, and `{a,b}` is either. A glob without a scheme may begin at any
    /// `/`, and one without a query matches any query.
    pub fn pattern(&self) -> String {
        let glob = self.url.trim();
        let (start, rest) = match glob {
            _ if glob.starts_with('*') => (".*", glob.trim_start_matches('*')),
            _ if glob.starts_with('/') => ("[a-z]+://[^/]+", glob),
            _ if glob.contains("://") => ("", glob),
            _ => ("[^?]*/", glob),
        };
        let (mut pattern, mut letters, mut depth) = (format!("^{start}"), rest.chars().peekable(), 0);
        while let Some(letter) = letters.next() {
            match letter {
                '*' if letters.next_if_eq(&'*').is_none() => pattern += "[^/]*",
                '*' if pattern.ends_with('/') && letters.next_if_eq(&'/').is_some() => pattern += "(?:.*/)?",
                '*' => pattern += ".*",
                '{' => (depth, pattern) = (depth + 1, pattern + "(?:"),
                '}' if depth > 0 => (depth, pattern) = (depth - 1, pattern + ")"),
                ',' if depth > 0 => pattern.push('|'),
                _ if r"\.+?()|[]}^$".contains(letter) => pattern.extend(['\\', letter]),
                // An address has these encoded.
                _ if !letter.is_ascii_graphic() => {
                    pattern.extend(letter.to_string().bytes().map(|byte| format!("%{byte:02X}")))
                }
                _ => pattern.push(letter),
            }
        }
        pattern + r"/?(?:\?.*)?$"
    }
}
