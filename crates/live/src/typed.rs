//! The secrets that a person has typed, kept so that they can be taken out of addresses and results.
//!
//! A secret is what its field holds, however many goes it took to type. Its page may send it and
//! leave on the last key, so the page's script works out the field's value before each key is sent.

use std::collections::BTreeSet;

use crate::script::Content;

const MOST_BYTES: usize = 1000;
const MOST_SECRETS: usize = 40;
/// Anything shorter turns up within other values by chance.
const SHORTEST_PART: usize = 4;
/// Anything shorter is the whole of another value by chance.
const SHORTEST_WHOLE: usize = 3;
/// A shorter secret without a letter, such as a PIN, would be given away by the text around its redaction.
const SHORTEST_NUMBER: usize = 6;

/// A secret field or a row of boxes, by its document's serial and its first element's id.
pub(crate) type FieldKey = (u64, u32);

struct Secret {
    field: Option<FieldKey>,
    value: String,
    query: Option<String>,
    /// Whether the person is still typing it. Once they have done anything else, the site may have it.
    is_open: bool,
}

#[derive(Default)]
pub(crate) struct Typed {
    /// The text since the last input of another kind.
    run: String,
    /// Whether any of that went into a secret field, or may have.
    pub(crate) is_secret: bool,
    /// Oldest first.
    secrets: Vec<Secret>,
}

impl Typed {
    pub(crate) fn add(&mut self, text: &str) {
        if self.run.len() + text.len() <= MOST_BYTES {
            self.run.push_str(text);
        }
    }

    pub(crate) fn erase(&mut self) {
        self.run.pop();
    }

    /// Notes what a secret field of the document with that serial holds.
    pub(crate) fn hold(&mut self, document: u64, Content { id, value, query, was_empty }: Content) {
        // A page may empty the field as it sends the value on.
        if value.is_empty() {
            return;
        }
        let field = Some((document, id));
        let is_superseded = |old: &Secret| {
            let is_fragment = old.value.chars().count() < SHORTEST_NUMBER || old.value.parse::<u64>().is_ok();
            (old.is_open && !was_empty)
                || old.value == value
                || (is_fragment && value.starts_with(&old.value))
        };
        self.secrets.retain(|old| old.field != field || !is_superseded(old));
        self.push(Secret { field, value, query, is_open: true });
    }

    /// Notes a secret that went into no field, such as the password for HTTP authentication.
    pub(crate) fn add_secret(&mut self, value: &str) {
        if !value.is_empty() && self.secrets.iter().all(|it| it.value != value) {
            self.push(Secret { field: None, value: value.into(), query: None, is_open: false });
        }
    }

    fn push(&mut self, secret: Secret) {
        if secret.value.len() <= MOST_BYTES {
            self.secrets.push(secret);
        }
        if self.secrets.len() > MOST_SECRETS {
            self.secrets.remove(0);
        }
    }

    /// The field that the person was typing a secret into, if they have done nothing else since.
    pub(crate) fn open_field(&self) -> Option<FieldKey> {
        self.secrets.last().filter(|it| it.is_open)?.field
    }

    /// Ends the run of text, and returns it.
    pub(crate) fn end(&mut self) -> String {
        let run = std::mem::take(&mut self.run);
        // A page that masks a field by script keeps the keys, and leaves only dots in the field.
        if std::mem::take(&mut self.is_secret) && !self.secrets.iter().any(|it| it.value.contains(&run)) {
            self.add_secret(&run);
        }
        self.secrets.iter_mut().for_each(|it| it.is_open = false);
        run
    }

    /// Lists each secret as its field shows it, and without the spaces and dashes that a mask adds to a number.
    fn values(&self) -> impl Iterator<Item = String> {
        let forms = |it: &Secret| {
            let digits = Some(it.value.replace([' ', '-'], "")).filter(|it| it.parse::<u128>().is_ok());
            digits.into_iter().chain([it.value.clone()])
        };
        self.secrets.iter().flat_map(forms).filter(|it| !it.chars().all(|it| "•●*".contains(it)))
    }

    /// The secrets that can be redacted wherever they appear.
    pub(crate) fn redactable(&self) -> BTreeSet<String> {
        let is_telling = |value: &String| {
            let shortest = if value.contains(char::is_alphabetic) { SHORTEST_PART } else { SHORTEST_NUMBER };
            value.chars().count() >= shortest
        };
        self.values()
            .filter(is_telling)
            .chain(self.secrets.iter().filter_map(|it| it.query.clone()))
            .collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    /// Whether the value of a field or a parameter is one of the secrets, or has one in it.
    pub(crate) fn is_in(&self, value: &str) -> bool {
        self.values().any(|secret| match secret.chars().count() {
            SHORTEST_PART.. => value.contains(&secret),
            length => length >= SHORTEST_WHOLE && value == secret,
        })
    }

    /// `url` without the parameters that hold a secret, alone or side by side, and without a fragment that does.
    pub(crate) fn cleared(&self, url: &str) -> String {
        let (address, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
        let decoded = |text: &str| -> Vec<(String, String)> {
            url::form_urlencoded::parse(text.as_bytes()).into_owned().collect()
        };
        let is_harmless =
            |text: &str| decoded(text).iter().all(|(name, it)| !self.is_in(name) && !self.is_in(it));
        let fragment = if is_harmless(fragment) { fragment } else { "" };
        let Some((path, query)) = address.split_once('?') else { return format!("{address}{fragment}") };

        let pairs: Vec<_> = query.split('&').collect();
        let values: Vec<_> = pairs.iter().map(|it| decoded(it).pop().unwrap_or_default().1).collect();
        let mut dropped: BTreeSet<_> =
            (0..).zip(&pairs).filter(|(_, it)| self.has_pair(it)).map(|it| it.0).collect();
        for secret in self.values().filter(|it| it.chars().count() >= SHORTEST_WHOLE) {
            for first in 0..values.len() {
                let mut rest = Some(secret.as_str());
                let last = values.iter().skip(first).position(|value| {
                    rest =
                        rest.and_then(|rest| rest.strip_prefix(value.as_str())).filter(|_| !value.is_empty());
                    rest.is_none_or(str::is_empty)
                });
                dropped.extend(
                    last.filter(|_| rest.is_some()).into_iter().flat_map(|last| first..=first + last),
                );
            }
        }
        let kept: Vec<_> = (0..).zip(pairs).filter(|(at, _)| !dropped.contains(at)).map(|it| it.1).collect();
        format!("{path}{}{}{fragment}", if kept.is_empty() { "" } else { "?" }, kept.join("&"))
    }

    /// Whether the encoded parameter `pair` has a secret in its value, or is one that stands alone.
    fn has_pair(&self, pair: &str) -> bool {
        let value = pair.split_once('=').map_or(pair, |(_, value)| value);
        url::form_urlencoded::parse(format!("v={value}").as_bytes()).any(|(_, value)| self.is_in(&value))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Types `secret` into one field, and does something else after `pause` characters.
    fn typed_in_two_goes(secret: &str, pause: usize) -> Typed {
        let (mut typed, mut value) = (Typed::default(), String::new());
        for (at, letter) in secret.chars().enumerate() {
            value.push(letter);
            typed.hold(1, Content { id: 1, value: value.clone(), query: None, was_empty: at == 0 });
            typed.is_secret = true;
            typed.add(&letter.to_string());
            if at + 1 == pause {
                typed.end();
            }
        }
        typed.end();
        typed
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_secret_leaves_an_address_however_it_was_typed_and_sent(secret in "[0-9]{6,8}|[A-Z&=é+#]{6,12}", pause in 0..6_usize) {
            let typed = typed_in_two_goes(&secret, pause);
            prop_assert_eq!(typed.redactable(), BTreeSet::from([secret.clone()]));
            let encoded = |text: &str| url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
            let boxes: Vec<_> = secret.chars().map(|it| format!("d={}", encoded(&it.to_string()))).collect();
            for sent in [format!("code={}", encoded(&secret)), boxes.join("&"), encoded(&secret)] {
                prop_assert_eq!(typed.cleared(&format!("/in?a=1&e=&{sent}&z=x#top")), "/in?a=1&e=&z=x#top");
            }
            prop_assert_eq!(typed.cleared(&format!("/in#/{}", encoded(&secret))), "/in");
        }
    }
}
