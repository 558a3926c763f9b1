//! Netscape's cookies.txt, as curl, Wget, Python and browser extensions write it.

use super::cookie::{Fields, flag};
use super::{Error, Found, is_blank};

const HTTP_ONLY: &str = "#HttpOnly_";
const NOT_A_ROW: &str = "it is not domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value";

pub(super) fn read(text: &str, found: &mut Found) -> Result<(), Error> {
    let mut has_rows = false;
    for (number, line) in (1..).zip(text.lines()) {
        let line = unquoted(line.trim_start_matches(is_blank));
        let line = line.as_str();
        let marked =
            line.split_at_checked(HTTP_ONLY.len()).filter(|(it, _)| it.eq_ignore_ascii_case(HTTP_ONLY));
        let line = marked.map_or(line, |(_, rest)| rest);
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let fields = row(line.split('\t').map(str::trim).collect()).or_else(|| row(words(line)));
        has_rows |= fields.is_some();
        let fields = fields.map(|fields| Fields { http_only: marked.is_some().to_string(), ..fields });
        found.cookie(fields.ok_or(NOT_A_ROW), || format!("line {number}"));
    }
    let is_header = |line: &str| line.split(';').all(|pair| pair.contains('=') || pair.trim().is_empty());
    if has_rows || text.to_lowercase().contains("http cookie file") || found.imported.skipped_cookies == 0 {
        Ok(())
    } else if text.trim().lines().count() == 1 && is_header(text) {
        Err(Error::Header)
    } else {
        Err(Error::Unknown)
    }
}

/// Undoes a spreadsheet's quotes around every cell. No domain starts with one, though a value may.
fn unquoted(line: &str) -> String {
    if !line.starts_with('"') {
        return line.into();
    }
    let cell = |cell: &str| match cell.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        Some(inside) => inside.replace("\"\"", "\""),
        None => cell.into(),
    };
    line.split('\t').map(cell).collect::<Vec<_>>().join("\t")
}

/// Splits a line whose tabs have become spaces. The value may have spaces of its own.
fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line.trim());
    while let Some((word, more)) = rest.split_once(char::is_whitespace).filter(|_| words.len() < 6) {
        words.push(word);
        rest = more.trim_start();
        // Python leaves a session cookie's expiry empty, and a name is seldom a number.
        if words.len() == 4
            && !rest.starts_with(|it: char| it.is_ascii_digit() || it == '-')
            && rest.split_whitespace().count() <= 2
        {
            words.push("");
        }
    }
    words.push(rest);
    words
}

fn row(columns: Vec<&str>) -> Option<Fields> {
    let [domain, subdomains, path, secure, expires, name, rest @ ..] = columns.as_slice() else {
        return None;
    };
    // An editor drops the tab before an empty value, and some programs add columns.
    let value = rest.iter().find(|it| !it.is_empty()).copied().unwrap_or_default();
    // Of the last, the tab before the value has become a space.
    if subdomains.is_empty() || secure.is_empty() || (rest.is_empty() && name.contains(' ')) {
        return None;
    }
    flag(secure)?;
    Some(Fields {
        name: (*name).into(),
        value: value.into(),
        domain: (*domain).into(),
        subdomains: flag(subdomains)?,
        path: (*path).into(),
        expires: (*expires).into(),
        secure: (*secure).into(),
        ..Fields::default()
    })
}
