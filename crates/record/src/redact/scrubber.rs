//! Finds the values of credentials in whatever form a page shows or sends them.

use std::borrow::Cow;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use parking_lot::RwLock;
use regex::bytes::{Captures, NoExpand, Regex, RegexBuilder};

use super::MARK;

/// Anything shorter turns up in ordinary text, and what stands around the mark would give it away.
const SHORTEST: usize = 4;
/// One-time codes come without end, so only the latest are kept.
const MOST_PASSING: usize = 8;
/// MHTML breaks its lines anywhere, in a body and in a header.
const SOFT_BREAK: &str = r"(?:=\r?\n|\?=\r?\n =\?utf-8\?Q\?)?";

/// Its clones share what it knows.
#[derive(Clone, Default)]
pub struct Scrubber(Arc<RwLock<Vec<Known>>>);

struct Known {
    forms: Regex,
    lasts: bool,
}

impl Scrubber {
    pub fn learn(&self, secret: &str, lasts: bool) {
        let (pattern, mut known) = (pattern_of(secret), self.0.write());
        if secret.chars().count() < SHORTEST || known.iter().any(|it| it.forms.as_str() == pattern) {
            return;
        }
        if let Ok(forms) = RegexBuilder::new(&pattern).unicode(false).size_limit(1 << 27).build() {
            known.push(Known { forms, lasts });
        }
        if known.iter().filter(|it| !it.lasts).count() > MOST_PASSING {
            known.extract_if(.., |it| !it.lasts).next();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.read().is_empty()
    }

    pub fn finds(&self, text: &str) -> bool {
        self.0.read().iter().any(|known| known.forms.is_match(text.as_bytes()))
    }

    pub fn text(&self, text: &mut String) {
        for known in self.0.read().iter() {
            if let Cow::Owned(clean) = known.forms.replace_all(text.as_bytes(), NoExpand(MARK.as_bytes())) {
                *text = String::from_utf8_lossy(&clean).into_owned();
            }
        }
    }

    /// Keeps the length, on which a file's format may depend. True if there was anything to take out.
    pub fn bytes(&self, bytes: &mut Vec<u8>) -> bool {
        let mut found = false;
        for known in self.0.read().iter() {
            if let Cow::Owned(clean) =
                known.forms.replace_all(bytes, |it: &Captures<'_>| vec![b'x'; it[0].len()])
            {
                (*bytes, found) = (clean, true);
            }
        }
        found
    }
}

fn pattern_of(secret: &str) -> String {
    let in_json = serde_json::Value::from(secret).to_string();
    let in_json = in_json.get(1..in_json.len() - 1).unwrap_or(secret);
    let in_url: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
    let mut forms = vec![spelled(secret.chars().map(character))];
    for form in [secret, in_json, &in_url].into_iter().flat_map(in_base64) {
        forms.extend((!forms.contains(&form)).then_some(form));
    }
    forms.join("|")
}

fn spelled(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(SOFT_BREAK)
}

/// Itself, or as an address, JSON, Markdown, HTML or MHTML writes it.
fn character(it: char) -> String {
    let letters = |text: &str| spelled(text.chars().map(String::from));
    let bytes = |write: &dyn Fn(u8) -> String| spelled(it.to_string().bytes().map(write));
    let escape = format!(r"(?:\\{SOFT_BREAK})");
    let units = spelled(
        it.encode_utf16(&mut [0; 2])
            .iter()
            .map(|unit| format!("{escape}+{}", letters(&format!("u{unit:04x}")))),
    );
    let percent = bytes(&|byte| format!("(?:%(?:25)*|=){SOFT_BREAK}{}", letters(&format!("{byte:02x}"))));
    let other = match it {
        ' ' => r"\+".into(),
        '\t' => format!("{escape}+t"),
        '\n' => format!("{escape}+n"),
        '\r' => format!("{escape}+r"),
        '\u{8}' => format!("{escape}+b"),
        '\u{c}' => format!("{escape}+f"),
        '&' => letters("&amp;"),
        '<' => letters("&lt;"),
        '>' => letters("&gt;"),
        '"' => letters("&quot;"),
        '\'' => letters("&apos;"),
        _ => percent.clone(),
    };
    let escapes = if it.is_alphanumeric() { String::new() } else { format!("{escape}*") };
    let (plain, code) = (bytes(&|byte| format!(r"\x{byte:02x}")), it as u32);
    format!("(?:(?i:{percent}|{units}|&#0*{code};|&#x0*{code:x};|{other})|{escapes}{plain})")
}

/// How it is written depends on where in a group of three bytes it begins.
fn in_base64(secret: &str) -> Vec<String> {
    const ANY: &str = "[A-Za-z0-9+/_-]?";
    let at_offset = |offset: usize| {
        let whole = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..offset], secret.as_bytes()].concat());
        let (start, end) = ((offset * 4).div_ceil(3), (offset + secret.len()) * 4 / 3);
        let letter = |it| match it {
            '+' => format!("(?:{}|-| )", character('+')),
            '/' => format!("(?:{}|_)", character('/')),
            _ => it.to_string(),
        };
        let (before, after) = (if offset > 0 { ANY } else { "" }, if end < whole.len() { ANY } else { "" });
        format!("{before}{}{after}", spelled(whole.chars().take(end).skip(start).map(letter)))
    };
    (0..3).map(at_offset).collect()
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE};
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_encoding_of_a_secret_is_left(secret in "[ -~é中😀]{8,12}", before in "[a-z]{0,3}") {
            let scrubber = Scrubber::default();
            scrubber.learn(&secret, true);
            let in_url = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
            let in_json = |text: &str| serde_json::Value::from(text).to_string();
            let whole = format!("{before}{secret};");
            for mut form in [
                whole.clone(),
                in_url(&whole),
                in_url(&in_url(&whole)),
                url::form_urlencoded::byte_serialize(whole.as_bytes()).collect(),
                in_json(&in_json(&whole)),
                whole.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect(),
                whole.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&#39;"),
                BASE64_STANDARD.encode(&whole),
                in_url(&BASE64_STANDARD.encode(&whole)),
                BASE64_URL_SAFE.encode(in_json(&whole)),
            ] {
                let mut bytes = form.clone().into_bytes();
                prop_assert!(scrubber.bytes(&mut bytes) && bytes.len() == form.len(), "{form}");
                scrubber.text(&mut form);
                prop_assert!(form.contains(MARK) && !scrubber.finds(&form));
            }
            prop_assert!(!scrubber.finds("An ordinary sentence, with 1,200 words."));
        }
    }
}
