//! Text with `{name}` in it, into which a value goes as data and as nothing else.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What the text is, which decides where a value may stand and how it is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TextKind {
    Text,
    Address,
    Selector,
    /// No parameter's value may stand in this text.
    Fixed,
}

/// `{{` and `}}` stand for braces. `value_of` gives None for a name that is no parameter.
pub(crate) fn fill(
    text: &str,
    kind: TextKind,
    value_of: &dyn Fn(&str) -> Option<String>,
) -> Result<String, String> {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('{') {
        filled += &before.replace("}}", "}");
        if let Some(after) = after.strip_prefix('{') {
            filled.push('{');
            rest = after;
            continue;
        }
        let (name, after) =
            after.split_once('}').ok_or("a { is not closed; write {{ for the brace itself")?;
        let name = name.trim();
        let value = value_of(name).ok_or_else(|| format!("{{{name}}} is not among the parameters"))?;
        filled += &written(&value, kind, &filled).map_err(|why| format!("{{{name}}} {why}"))?;
        rest = after;
    }
    Ok(filled + &rest.replace("}}", "}"))
}

fn written(value: &str, kind: TextKind, before: &str) -> Result<String, &'static str> {
    match kind {
        TextKind::Text => Ok(value.into()),
        TextKind::Fixed => Err("cannot stand here, where its value would not be data"),
        TextKind::Address
            if !before.split_once("://").is_some_and(|(_, rest)| rest.contains(['/', '?', '#'])) =>
        {
            Err("may stand only after the address's host")
        }
        // No encoding keeps these from climbing the path.
        TextKind::Address if !before.contains('?') && value.chars().all(|it| it == '.') => {
            Err("is part of an address's path, so it must be more than dots")
        }
        TextKind::Address => Ok(utf8_percent_encode(value, ENCODED).to_string()),
        TextKind::Selector if !is_quoted(before) => {
            Err("may stand in a selector only within quotes, as in [data-id='{id}']")
        }
        TextKind::Selector => {
            let escaped = |it: char| {
                if it.is_alphanumeric() { it.to_string() } else { format!("\\{:x} ", u32::from(it)) }
            };
            Ok(value.chars().map(escaped).collect())
        }
    }
}

/// Whether CSS that starts so is within a string.
fn is_quoted(css: &str) -> bool {
    let (mut quote, mut is_escaped) = (None, false);
    for letter in css.chars() {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' | '\'' if quote.is_none() => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            _ => {}
        }
    }
    quote.is_some() && !is_escaped
}
