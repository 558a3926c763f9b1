//! The JSON formats. Playwright and browser-session-mcp write `{cookies, origins}`, and cookie
//! editors a list. They differ little beyond the names of a cookie's fields.

use berth_types::{MAX_DATABASE_MIB, Part, Partition, PartitionKey, Piece, StorageKey};

use super::cookie::{Fields, flag};
use super::node::{Node, Object};
use super::{Error, Found, databases, is_blank};
use crate::web_origin;

// The names that end in "raw" are Cookie Quick Manager's.
const NAME: &[&str] = &["name", "nameraw", "key"];
const VALUE: &[&str] = &["value", "contentraw"];
const DOMAIN: &[&str] = &["domain", "hostraw", "host", "url"];
const EXPIRES: &[&str] = &["expiresraw", "expirationdate", "expires", "expiry", "expiration"];

/// The JSON is at `start` in `file`.
pub(super) fn read(file: &str, start: usize, found: &mut Found) -> Result<(), Error> {
    let (before, json) = file.split_at(start);
    let root = Node::parse(json.trim_end_matches(is_blank)).map_err(|error| {
        let line = before.matches('\n').count() + error.line();
        if error.is_eof() { Error::CutShort(line) } else { Error::Syntax { line, column: error.column() } }
    })?;
    let (cookies, origins) = match root.object() {
        None => (root.one_or_many(), Vec::new()),
        Some(state) if state.get(&["cookies", "origins"]).is_some() => {
            (state.list("cookies"), state.list("origins"))
        }
        Some(one) if one.get(VALUE).is_some() => (vec![root], Vec::new()),
        Some(other) if other.get(&["data"]).is_some() && other.get(&["version"]).is_some() => {
            return Err(Error::Encrypted);
        }
        Some(_) => return Err(Error::Unknown),
    };
    for (number, entry) in (1..).zip(cookies) {
        found.cookie(cookie(entry), || format!("cookie {number} (line {})", entry.line(file)));
    }
    for (number, entry) in (1..).zip(origins) {
        origin(entry, found, |what, node| format!("{what}origin {number} (line {})", node.line(file)));
    }
    Ok(())
}

fn cookie(entry: Node<'_>) -> Result<Fields, &'static str> {
    let it = entry.object().ok_or("it is not an object")?;
    let is = |names: &[&str], wanted| it.get(names).and_then(|node| flag(&node.text()?)) == Some(wanted);
    if is(&["partitionkeyopaque"], true) {
        return Err("it belongs to a sandboxed frame that is gone");
    }
    Ok(Fields {
        name: it.get(NAME).and_then(Node::text).ok_or("it has no name")?,
        value: it.get(VALUE).and_then(Node::text).ok_or("its value is missing or is not text")?,
        domain: DOMAIN.iter().map(|name| it.text(&[name])).find(|it| !it.is_empty()).unwrap_or_default(),
        subdomains: is(&["hostonly", "thisdomainonlyraw"], false),
        path: it.text(&["path", "pathraw"]),
        expires: if is(&["session"], true) { String::new() } else { it.text(EXPIRES) },
        secure: it.text(&["secure", "sendforraw", "issecure"]),
        http_only: it.text(&["httponly", "httponlyraw", "ishttponly"]),
        same_site: it.text(&["samesite", "samesiteraw"]),
        priority: it.text(&["priority"]),
        partition: partition(&it),
    })
}

/// An object in CDP and extensions. In Playwright a string, with its flag beside it.
fn partition(cookie: &Object<'_>) -> Option<PartitionKey> {
    let key = cookie.get(&["partitionkey"])?;
    let (site, ancestor) = match key.object() {
        Some(key) => (key.text(&["toplevelsite"]), key.get(&["hascrosssiteancestor"])),
        None => (key.text()?, cookie.get(&["crhascrosssiteancestor"])),
    };
    let top_level_site = web_origin(&site)?;
    let has_cross_site_ancestor = ancestor.and_then(|it| flag(&it.text()?)).unwrap_or_else(|| {
        let top = top_level_site.split_once("://").map_or("", |(_, host)| host);
        !format!(".{}", cookie.text(DOMAIN)).ends_with(&format!(".{top}"))
    });
    Some(PartitionKey { top_level_site, has_cross_site_ancestor })
}

fn origin(entry: Node<'_>, found: &mut Found, place: impl Fn(&str, Node<'_>) -> String) {
    let Some((origin, it)) = entry.object().and_then(|it| Some((web_origin(&it.text(&["origin"]))?, it)))
    else {
        return found.skip(|| place("", entry), "it names no http or https origin");
    };
    let pair = |key: Node<'_>, value: Node<'_>| format!("[{},{}]", key.as_string(), value.as_string());
    let mut local = Vec::new();
    // What `JSON.stringify(localStorage)` gives, in place of a list.
    if let Some(plain) = it.get(&["localstorage"]).and_then(Node::object) {
        local.extend(plain.0.into_iter().map(|(key, value)| pair(key, value)));
    } else {
        for item in it.list("localstorage") {
            match item.object().and_then(|item| Some(pair(item.get(NAME)?, item.get(VALUE)?))) {
                Some(pair) => local.push(pair),
                None => found.skip(|| place("a localStorage item of ", item), "it lacks a name or a value"),
            }
        }
    }
    let mut converted = Vec::new();
    for database in it.list("indexeddb") {
        match databases::convert(database) {
            Some(json) => converted.push(json),
            None => found
                .skip(|| place("an IndexedDB database of ", database), "it is not as Playwright writes one"),
        }
    }
    for (name, what) in [("sessionstorage", "the sessionStorage of "), ("opfs", "the files of ")] {
        if let Some(first) = it.list(name).first() {
            found.skip(|| place(what, *first), "a saved login holds cookies, localStorage and IndexedDB");
        }
    }
    for (part, items) in [(Part::Local, local), (Part::Databases, converted)] {
        if items.iter().map(String::len).sum::<usize>() > MAX_DATABASE_MIB << 20 {
            let what = if part == Part::Local { "the localStorage of " } else { "the IndexedDB of " };
            found.skip(|| place(what, entry), "it is larger than Berth keeps of one site");
        } else if !items.is_empty() {
            // An origin may be listed twice.
            let key = StorageKey { origin: origin.clone(), partition: Partition::FirstParty };
            let list = found.imported.login.storage.entry(Piece { key, part }).or_default();
            let opening = if list.pop().is_some() { ',' } else { '[' };
            *list += &format!("{opening}{}]", items.join(","));
        }
    }
}
