//! Reads a number as pages write it. Where it could be another, it reads none.

use serde_json::Value;

const DASHES: [char; 6] = ['-', '−', '‐', '‑', '–', '—'];
/// After a number, each of these changes its size or its sign.
const FACTORS: [&str; 11] =
    ["bn", "mn", "mio", "mrd", "tsd", "thousand", "million", "billion", "trillion", "cr", "dr"];

/// The one number in `text`, such as in `-$1,200.50` or `3 items`.
pub(crate) fn number(text: &str, decimal_comma: bool) -> Option<Value> {
    let point = if decimal_comma { ',' } else { '.' };
    let (before, rest) = text.split_at(text.find(|it: char| it.is_ascii_digit())?);
    let (digits, after) = rest.split_at(rest.trim_end_matches(|it: char| !it.is_ascii_digit()).len());
    let starts_with_point = before.strip_suffix(point).is_some_and(|it| !it.ends_with(char::is_alphabetic));
    let (whole, fraction) =
        if starts_with_point { ("0", digits) } else { digits.split_once(point).unwrap_or((digits, "0")) };
    let plain = format!("{}.{fraction}", ungrouped(whole)?);
    let size: f64 = plain.parse().ok().filter(|it| *it < 9e15 && !plain.contains(char::is_alphabetic))?;

    // Accounts put a loss in brackets, and a list its count.
    let is_bracketed_amount = before.contains('(') && (digits.contains(point) || !before.ends_with('('));
    let word =
        after.trim_start().split(|it: char| !it.is_alphabetic()).next().unwrap_or_default().to_lowercase();
    let is_scaled = FACTORS.contains(&&*word)
        || (["k", "m", "b"].contains(&&*word) && !after.starts_with(char::is_whitespace));
    if is_bracketed_amount
        || is_scaled
        || after.trim_end().ends_with(DASHES)
        || after.contains(char::is_numeric)
    {
        return None;
    }
    let number = if is_negative(before)? { -size } else { size };
    Some(if number.fract() == 0.0 { (number as i64).into() } else { number.into() })
}

fn ungrouped(whole: &str) -> Option<String> {
    let groups: Vec<_> =
        whole.split(|it: char| matches!(it, '.' | ',' | '\'' | '’') || it.is_whitespace()).collect();
    let (first, rest) = groups.split_first()?;
    let is_grouped = first.len() <= 3 && !first.starts_with('0') && rest.iter().all(|it| it.len() == 3);
    (rest.is_empty() || is_grouped).then(|| groups.concat())
}

/// Tells from what stands before a number's digits whether it is negative. A dash that may be a sign, or may only
/// part it from a label, gives `None`.
fn is_negative(before: &str) -> Option<bool> {
    let Some((label, gap)) = before.rsplit_once(DASHES) else { return Some(false) };
    match label.trim() {
        "" => Some(true),
        // As in `SKU-12`.
        _ if label.ends_with(char::is_alphanumeric) && !gap.contains(|it: char| !it.is_alphanumeric()) => {
            Some(false)
        }
        _ if !label.ends_with(char::is_alphanumeric) && !gap.starts_with(char::is_whitespace) => Some(true),
        _ => None,
    }
}
