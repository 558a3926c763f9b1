//! What is on disk: sealing, the key, backups, and the formats of earlier versions.

mod backups;
mod formats;
mod keys;
mod power_cuts;
mod sealing;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::running::fails;
use crate::support::*;

/// Each kind of value that a site can keep, and what [`log_in`] stores there.
pub const SECRETS: [(&str, &str); 6] = [
    ("httpOnly", "http-only-7f3a9c1e5b"),
    ("cookie", "cookie-2d8e4b6a90"),
    ("local", "local-c51f07e3ad"),
    ("database", "database-94b2e8d0c7"),
    ("binary", "binary-6a0d3f81be"),
    ("session", "session-e7c4195b2f"),
];

/// No secret is in its source, so none can reach the disk by way of it.
const PAGE: &str = r#"<title>Shop</title><script>
const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = reject;
});
async function records(mode) {
  const opening = indexedDB.open("shop");
  opening.onupgradeneeded = () => opening.result.createObjectStore("records");
  return (await done(opening)).transaction("records", mode).objectStore("records");
}
async function store(it) {
  await fetch("/login");
  document.cookie = `cookie=${it.cookie}`;
  localStorage.local = it.local;
  sessionStorage.session = it.session;
  const all = await records("readwrite");
  all.put({ database: it.database, binary: new TextEncoder().encode(it.binary) }, 1);
  await done(all.transaction);
}
async function stored() {
  const { database, binary } = (await done((await records("readonly")).get(1))) ?? {};
  const cookies = Object.fromEntries((await (await fetch("/cookies")).text()).split("; ").map((it) => it.split("=")));
  return { ...cookies, ...localStorage, ...sessionStorage, database, binary: new TextDecoder().decode(binary) };
}
</script>"#;

pub fn shop() -> Site {
    let site = Site::new();
    site.page("/", PAGE);
    site.serve(
        "/login",
        Response::text("").header("set-cookie", &format!("httpOnly={}; HttpOnly", SECRETS[0].1)),
    );
    site.route("/cookies", |request| Response::text(request.header("cookie").unwrap_or_default()));
    site
}

/// Opens the session `shop` at `url`, with every secret.
pub fn log_in(berth: &Berth, url: &str) -> Session {
    let session = berth.client().session_with(json!({"name": "shop", "url": url}));
    session.eval(&format!("store({})", json!(BTreeMap::from(SECRETS))));
    session
}

#[track_caller]
pub fn is_logged_in(session: &Session) {
    assert_eq!(session.eval("stored()"), json!(BTreeMap::from(SECRETS)));
}

#[track_caller]
pub fn can_log_in_with(client: &Client, state: &str, url: &str) {
    login_holds(client, state, url, &SECRETS);
}

#[track_caller]
fn login_holds(client: &Client, state: &str, url: &str, secrets: &[(&str, &str)]) {
    let session = client.session_with(json!({"state": state, "url": url}));
    assert_eq!(session.eval("stored()"), json!(BTreeMap::from_iter(secrets.to_vec())));
}

fn data_of(berth: &Berth) -> [BTreeMap<PathBuf, Vec<u8>>; 4] {
    berth.paths().data_dirs().map(|directory| files_in(&directory))
}

/// The path of one of the test's own files, as an argument.
pub fn file(berth: &Berth, name: &str) -> String {
    berth.dir().join(name).to_str().unwrap().into()
}

pub fn upload(berth: &Berth, name: &str, bytes: &[u8]) {
    fs::write(file(berth, name), bytes).unwrap();
    berth.ok(&["files", "put", &file(berth, name)]);
}
