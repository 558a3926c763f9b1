//! Finds secrets in text of no known form.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::MARK;
use super::names::is_secret;

const PLAIN_VALUES: [&str; 4] = ["Bearer", "include", "same-origin", "omit"];

/// Declares a pattern. None can fail to compile unseen: the tests use them all.
macro_rules! pattern {
    ($name:ident, $($part:literal),+) => {
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new(concat!($($part),+)).unwrap());
    };
}

pattern!(
    TOKEN,
    r"(?-u:\b)(?:eyJ[-_A-Za-z0-9]{8,}\.[-_.A-Za-z0-9]{8,}",
    r"|(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|ya29\.)[-_A-Za-z0-9]{20,}|A[KS]IA[A-Z0-9]{16})",
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*"
);
pattern!(BEARER, r"((?-u:\b)[Bb]earer )[-._~+/=A-Za-z0-9]{8,}");
pattern!(CARD, r"([0-9]\.)?(?-u:\b)[2-6][0-9]{3}(?:[ +-]?[0-9]){9,12}(?-u:\b)");
pattern!(ADDRESS, r#"[a-z][a-z+]{1,20}://[^ \t\r\n"'<>\\)]+"#);
pattern!(NAME, r#"([-_.A-Za-z0-9\[\]]{2,80})\\?["']? ?(?:=>|[:=]) ?"#);
pattern!(
    VALUE,
    r#"^(?:\\"((?:[^\\]|\\[^"])*)|"((?:[^"\\]|\\.)*)|'((?:[^'\\]|\\.)*)"#,
    r#"|(?:(?:Bearer|Basic|Token) )?([^ \t\r\n,;&{}\[\]()<>"'=][^ \t\r\n,;&}\])<"']*))"#
);
pattern!(FORM_PART, r#"name="([^"\r\n]*)"(?:[^\r\n]*\r\n)+?\r\n((?s:.*?))(?:\r\n--|$)"#);
pattern!(ELEMENT, r"<([-_:A-Za-z0-9]{2,80})(?: [^<>]*)?>(?:<!\[CDATA\[)?([^<]+?)(?:\]\]>)?(?:</|$)");
pattern!(FIELD_TAG, r"<(?:input|meta|INPUT|META)[^<>]*");
pattern!(ATTRIBUTE, r#"([-A-Za-z]+) ?= ?(?:"([^"]*)|'([^']*)|([^ \t\r\n"']+))"#);

/// Tokens and card numbers, which can be told with no name.
pub(super) fn by_form(text: &str) -> String {
    let text = TOKEN.replace_all(text, MARK);
    let text = BEARER.replace_all(&text, format!("${{1}}{MARK}"));
    let unless_other = |found: &Captures<'_>| {
        if found.get(1).is_none() && passes_luhn(&found[0]) { MARK.into() } else { found[0].to_owned() }
    };
    CARD.replace_all(&text, unless_other).into_owned()
}

fn passes_luhn(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|it| it.to_digit(10));
    let weighted =
        |(place, digit): (usize, u32)| if place % 2 == 0 { digit } else { digit * 2 % 10 + digit / 5 };
    digits.enumerate().map(weighted).sum::<u32>() % 10 == 0
}

pub(super) fn with_addresses<'a>(text: &'a str, redact: impl Fn(&str) -> String) -> Cow<'a, str> {
    ADDRESS.replace_all(text, |found: &Captures<'_>| redact(&found[0]))
}

/// Values that stand by a telling name: in code, in cut JSON, in the parts of a form and in markup.
/// In a script, what is not in quotes is code.
pub(super) fn by_name(text: &str, is_script: bool) -> String {
    let named = |found: Captures<'_>| {
        Some(found.get(2).filter(|it| is_secret(&found[1], it.as_str().trim()))?.range())
    };
    let mut secrets: Vec<_> =
        FORM_PART.captures_iter(text).chain(ELEMENT.captures_iter(text)).filter_map(named).collect();
    for tag in FIELD_TAG.find_iter(text) {
        let attributes: Vec<_> = ATTRIBUTE.captures_iter(tag.as_str()).collect();
        let values_of = |names: &'static [&str]| {
            let is_named = |it: &&Captures<'_>| names.iter().any(|name| it[1].eq_ignore_ascii_case(name));
            attributes.iter().filter(is_named).filter_map(|it| it.iter().skip(2).flatten().next())
        };
        for value in values_of(&["value", "content"]) {
            if values_of(&["name", "id", "type", "autocomplete"])
                .any(|it| is_secret(it.as_str(), value.as_str()))
            {
                secrets.push(tag.start() + value.start()..tag.start() + value.end());
            }
        }
    }
    let mut done = 0;
    for found in NAME.captures_iter(text) {
        let start = found.get_match().end();
        // A value that looks random rules out no name, so this is a quick way past most of them.
        if start < done || !is_secret(&found[1], "aA1aA1aA1") {
            continue;
        }
        let value = text.get(start..).and_then(|rest| VALUE.captures(rest)?.iter().skip(1).flatten().next());
        let Some(value) = value else { continue };
        done = start + value.end();
        // As in "Unexpected token: else".
        let is_prose = &found[0] == "token: " && value.start() == 0 && value.len() < 8;
        // GraphQL declares a variable as `$password: String`, and uses it as `password: $password`.
        let is_declared = text.get(..found.get_match().start()).is_some_and(|before| before.ends_with('$'));
        let is_variable = is_declared || value.as_str().strip_prefix('$') == Some(&found[1]);
        let is_code = value.start() == 0 && (is_script || is_variable);
        if is_secret(&found[1], value.as_str())
            && !is_prose
            && !is_code
            && !PLAIN_VALUES.contains(&value.as_str())
        {
            secrets.push(start + value.start()..done);
        }
    }

    secrets.sort_by_key(|range| range.start);
    let (mut redacted, mut copied) = (String::with_capacity(text.len()), 0);
    for range in secrets {
        redacted.extend(text.get(copied..range.start).into_iter().flat_map(|before| [before, MARK]));
        copied = copied.max(range.end);
    }
    redacted + text.get(copied..).unwrap_or_default()
}
