//! Finds the values of credentials in whatever form a page shows or sends them.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use parking_lot::RwLock;
use regex::bytes::{Captures, Match, NoExpand, Regex, RegexBuilder};

use super::MARK;

/// Anything shorter turns up in ordinary text, and what stands around the mark would give it away.
const SHORTEST: usize = 4;
/// One-time codes come without end, so only the latest are kept.
const MOST_PASSING: u64 = 8;
/// A number with fewer digits is in many pages by chance.
const SHORTEST_TELLING_NUMBER: usize = 6;
/// MHTML breaks its lines anywhere, in a body and in a header.
const SOFT_BREAK: &str = r"(?:=\r?\n|\?=\r?\n =\?utf-8\?Q\?)?";

/// Finds known secrets in text, and takes them out. Its clones share what it knows.
#[derive(Clone, Default)]
pub struct Scrubber(Arc<RwLock<Vec<Known>>>);

/// The list of these is sorted longest first, or a secret that begins with another would keep its end.
struct Known {
    secret: String,
    forms: Regex,
    /// A one-time code has a number, in the order of learning.
    passing: Option<u64>,
}

impl Known {
    /// Whether it could be a word, which a page may contain by chance.
    fn is_wordlike(&self) -> bool {
        let mut letters = self.secret.chars();
        letters.next().is_some_and(char::is_alphabetic)
            && self.secret.len() <= 12
            && letters.all(char::is_lowercase)
    }

    fn is_found_beyond_chance(&self, text: &[u8]) -> bool {
        if !self.secret.bytes().all(|it| it.is_ascii_digit()) {
            return !self.is_wordlike() && self.forms.is_match(text);
        }
        // Markup is full of numbers, so one counts only if it is long and stands alone.
        let goes_on =
            |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(u8::is_ascii_alphanumeric);
        let stands_alone = |it: Match<'_>| !goes_on(it.start().checked_sub(1)) && !goes_on(Some(it.end()));
        self.secret.len() >= SHORTEST_TELLING_NUMBER && self.forms.find_iter(text).any(stands_alone)
    }
}

impl Scrubber {
    /// A text that is scrubbed in pieces needs this many bytes of overlap, which is more than any form of a secret.
    pub const OVERLAP: usize = 64 << 10;

    /// Learns a secret. Of those that do not last, only the latest few are kept.
    pub fn learn(&self, secret: &str, lasts: bool) {
        if secret.chars().count() < SHORTEST {
            return;
        }
        if let Some(same) = self.0.write().iter_mut().find(|it| it.secret == secret) {
            same.passing.take_if(|_| lasts);
            return;
        }
        let Ok(forms) = RegexBuilder::new(&pattern_of(secret)).unicode(false).size_limit(1 << 27).build()
        else {
            return;
        };
        let mut known = self.0.write();
        let number = known.iter().filter_map(|it| it.passing).max().unwrap_or(0) + 1;
        let place = known.partition_point(|it| it.secret.len() >= secret.len());
        known.insert(place, Known { secret: secret.into(), forms, passing: (!lasts).then_some(number) });
        known.retain(|it| it.passing.is_none_or(|its| its + MOST_PASSING > number - u64::from(lasts)));
    }

    /// Makes `secrets` the only lasting ones.
    pub fn set_lasting(&self, secrets: &BTreeSet<&str>) {
        secrets.iter().for_each(|secret| self.learn(secret, true));
        self.0.write().retain(|it| it.passing.is_some() || secrets.contains(it.secret.as_str()));
    }

    /// Whether `value` is exactly one of its secrets.
    pub fn knows(&self, value: &str) -> bool {
        self.0.read().iter().any(|it| it.secret == value)
    }

    /// Does what [`Self::finds`] does, but passes over a weak secret that any page might contain.
    pub fn finds_beyond_chance(&self, text: &str) -> bool {
        self.0.read().iter().any(|known| known.is_found_beyond_chance(text.as_bytes()))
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
    // A snapshot drops what cannot be seen, and makes any white space a space, or a run of it one.
    let is_unseen = |it: char| {
        matches!(it, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
            || (it.is_control() && !it.is_whitespace())
    };
    let shown = secret.replace(is_unseen, "").split_whitespace().collect::<Vec<_>>().join(" ");
    if shown != secret && shown.chars().count() >= SHORTEST {
        forms.push(spelled(
            shown.chars().map(|it| if it == ' ' { character(it) + "+" } else { character(it) }),
        ));
    }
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

    #[test]
    fn a_secret_that_begins_with_another_leaves_nothing_behind() {
        let (scrubber, mut text) = (Scrubber::default(), "hunter2-and-more".to_owned());
        scrubber.set_lasting(&["hunter2", "hunter2-and-more"].into());
        scrubber.text(&mut text);
        assert_eq!(text, MARK);
        scrubber.set_lasting(&[].into());
        assert!(scrubber.is_empty());
    }

    #[test]
    fn a_secret_is_found_with_its_white_space_collapsed_and_its_signs_escaped() {
        let scrubber = Scrubber::default();
        scrubber.learn(" Kx7\"a[e1]  il\u{200b}9\tzz ", true);
        let mut text = r#"button "Kx7\"a\[e1\] il9 zz"."#.to_owned();
        scrubber.text(&mut text);
        assert_eq!(text, format!("button \"{MARK}\"."));
    }

    #[test]
    fn a_weak_secret_is_not_found_by_chance() {
        let scrubber = Scrubber::default();
        scrubber.set_lasting(&["password", "2026", "482913", "hunter2"].into());
        assert!(!scrubber.finds_beyond_chance("<input type=password> 2026 id=94829137"));
        assert!(["code=482913", "a hunter2"].iter().all(|text| scrubber.finds_beyond_chance(text)));
    }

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
