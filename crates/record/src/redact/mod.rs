//! Takes secrets out of addresses, headers, bodies and messages.
//!
//! A secret is known by its name (`names`), by its form (`patterns`), or by having been typed into a
//! secret field.

mod names;
mod patterns;
mod scrubber;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde_json::Value;

pub(crate) use self::names::is_secret;
pub use self::scrubber::Scrubber;

/// The text that takes the place of a secret.
pub const MARK: &str = "[redacted]";
/// A shorter secret would be found in ordinary text, and given away by what stands around it.
const SHORTEST_KNOWN: usize = 6;
const MAX_KNOWN: usize = 64;
/// The most levels of nesting, as of an address in a parameter of an address in JSON. What lies deeper is taken out
/// whole.
const DEEPEST: u8 = 8;
/// A random part of a path is a secret after a part with one of these.
const SECRET_PATHS: [&str; 9] =
    ["token", "reset", "verif", "confirm", "magic", "invit", "activat", "takeover", "webhook"];

#[derive(Clone, Default)]
pub struct Redactor {
    known: Arc<Vec<String>>,
    pub(crate) scrubber: Scrubber,
    depth: u8,
}

impl Redactor {
    pub(crate) fn conceal(&mut self, secret: &str) {
        let known = Arc::make_mut(&mut self.known);
        let in_json = Value::from(secret).to_string();
        for form in [secret, in_json.get(1..in_json.len() - 1).unwrap_or(secret)] {
            if form.chars().count() >= SHORTEST_KNOWN && !known.iter().any(|it| it == form) {
                known.insert(0, form.to_owned());
            }
        }
        known.truncate(MAX_KNOWN);
    }

    fn deeper(&self) -> Option<Self> {
        (self.depth < DEEPEST).then(|| Self { depth: self.depth + 1, ..self.clone() })
    }

    fn without_known(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.scrubber.text(&mut text);
        self.known.iter().fold(text, |text, secret| text.replace(secret, MARK))
    }

    fn unnamed(&self, text: &str) -> String {
        patterns::by_form(&self.without_known(text))
    }

    pub fn text(&self, text: &str) -> String {
        patterns::by_name(&patterns::with_addresses(&self.unnamed(text), |url| self.url(url)), false)
    }

    pub(crate) fn script(&self, source: &str) -> String {
        patterns::by_name(&self.unnamed(source), true)
    }

    pub fn url(&self, url: &str) -> String {
        let url = self.without_known(url);
        let (place, parameters) = url.split_at(url.find(['?', '#', ';']).unwrap_or(url.len()));
        let mut parts: Vec<_> =
            place.split('/').map(|part| self.encoded(part, |it| self.unnamed(it))).collect();
        // What stands before an `@` is a password, or a token in the place of a name.
        if let Some(authority) = parts.get_mut(2)
            && let Some((_, host)) = authority.rsplit_once('@')
        {
            *authority = format!("{MARK}@{host}");
        }
        let mut is_secret_path = false;
        for part in parts.iter_mut().skip(3) {
            if is_secret_path
                && part.len() >= 16
                && !part.contains('.')
                && part.contains(|it: char| it.is_ascii_digit())
            {
                *part = MARK.into();
            }
            is_secret_path |= SECRET_PATHS.iter().any(|word| part.to_lowercase().contains(word));
        }
        parts.join("/") + &self.parameters(parameters, &['&', '?', '#', ';'])
    }

    /// `name=value` pairs, which keep their spelling unless they hold a secret.
    fn parameters(&self, text: &str, separators: &[char]) -> String {
        let mut redacted = String::with_capacity(text.len());
        for piece in text.split_inclusive(separators) {
            let (pair, separator) = piece.split_at(piece.strip_suffix(separators).unwrap_or(piece).len());
            let (name, value) = pair.split_at(pair.find('=').map_or(0, |at| at + 1));
            let value = self.encoded(value, |value| match self.deeper() {
                Some(deeper) if !is_secret(&decoded(name), value) => deeper.value(value),
                _ => MARK.into(),
            });
            redacted.extend([&self.encoded(name, |it| self.unnamed(it)), &value, separator]);
        }
        redacted
    }

    /// Redacts what percent-encoded `text` stands for, with `+` as a space and as itself, in UTF-8 and Latin-1.
    fn encoded(&self, text: &str, redact: impl Fn(&str) -> String) -> String {
        let literal = percent_decode_str(text).decode_utf8_lossy().into_owned();
        let latin = literal
            .contains('\u{fffd}')
            .then(|| percent_decode_str(&text.replace('+', " ")).map(char::from).collect());
        let readings = text.contains('+').then(|| decoded(text)).into_iter().chain([literal]).chain(latin);
        let changed =
            readings.map(|plain| (redact(&plain), plain)).find(|(redacted, plain)| redacted != plain);
        let Some((redacted, _)) = changed else { return text.to_owned() };
        let encode = |part: &str| url::form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>();
        redacted.split(MARK).map(encode).collect::<Vec<_>>().join(MARK)
    }

    /// The value of a form's field or a header, by its name too.
    pub fn field(&self, name: &str, value: &str) -> String {
        if is_secret(name, value) { MARK.into() } else { self.body(value) }
    }

    /// The value of a parameter, which may be anything.
    fn value(&self, value: &str) -> String {
        if value.starts_with('/') { self.url(value) } else { self.body(value) }
    }

    /// Goes by what the body looks like, since pages often declare another type.
    pub fn body(&self, body: &str) -> String {
        let body = &self.without_known(body);
        if body.trim_start().starts_with(['{', '['])
            && let Ok(mut json) = serde_json::from_str::<Value>(body)
        {
            let before = json.clone();
            self.json("", &mut json, false);
            return if json == before { patterns::by_form(body) } else { json.to_string() };
        }
        let is_name =
            |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.%[]$+*".contains(&it));
        let is_form =
            body.split_once('=').is_some_and(|(name, _)| is_name(name)) && !body.contains(['\n', ' ']);
        if is_form { self.parameters(body, &['&']) } else { self.text(body) }
    }

    fn json(&self, name: &str, value: &mut Value, within_secret: bool) {
        let is_hidden = |text: &str| within_secret || is_secret(name, text);
        match value {
            Value::String(text) => {
                *text = self.deeper().filter(|_| !is_hidden(text)).map_or(MARK.into(), |it| it.value(text));
            }
            Value::Number(number) => {
                let text = number.to_string();
                if is_hidden(&text) || self.unnamed(&text) != text {
                    *value = MARK.into();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(name, item, within_secret)),
            Value::Object(members) => {
                // A form's fields are often sent as `{"name": "password", "value": …}`.
                let label = ["name", "key", "id", "type"].map(|it| members.get(it).and_then(Value::as_str));
                let label = label.into_iter().flatten().find(|it| is_secret(it, "x")).map(str::to_owned);
                let within_secret = is_hidden("x");
                let of_number = format!("{name} number");
                let label_of = |name: &str| match name {
                    "value" => label.as_deref(),
                    "number" => Some(of_number.as_str()),
                    _ => None,
                };
                for (name, member) in members {
                    self.json(label_of(name).unwrap_or(name), member, within_secret);
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    /// Cookies keep their names and attributes, and authorization its scheme.
    pub(crate) fn header(&self, name: &str, value: &str) -> String {
        let cookie = |pair: &str| {
            pair.split_once('=').map_or(MARK.into(), |(name, _)| format!("{}={MARK}", name.trim()))
        };
        match name.to_ascii_lowercase().as_str() {
            "cookie" => self.without_known(value).split(';').map(cookie).collect::<Vec<_>>().join("; "),
            "set-cookie" => {
                let value = self.without_known(value);
                let (pair, attributes) = value.split_at(value.find(';').unwrap_or(value.len()));
                cookie(pair) + attributes
            }
            "authorization" | "proxy-authorization" => match self.without_known(value).split_once(' ') {
                Some((scheme, _)) if scheme.len() <= 20 => format!("{scheme} {MARK}"),
                _ => MARK.into(),
            },
            ":path" | "location" | "referer" => self.url(value),
            name if !name.starts_with("access-control-") && is_secret(name, value) => MARK.into(),
            _ => self.text(value),
        }
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
}
