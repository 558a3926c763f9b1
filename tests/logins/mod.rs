//! Saved logins: the tools, the importers, and copying from a running Chrome.

mod chrome;
mod importing;
mod lending;
mod managers;
pub mod principals;
mod saving;

use crate::support::*;

/// Signs in as a site does: with cookies, localStorage and IndexedDB. It keeps its database open.
const APP: &str = r#"<link rel=icon href="data:,"><script>
  const done = (it) => new Promise((resolve, reject) => { it.onsuccess = () => resolve(it.result); it.onerror = () => reject(it.error); });
  const opening = indexedDB.open('auth', 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore('users', {keyPath: 'id'}).createIndex('who', 'who');
  const users = done(opening).then((db) => (mode) => db.transaction('users', mode).objectStore('users'));
  async function signIn(who) {
    await fetch('/login?who=' + who);
    localStorage.token = 'local-' + who;
    const store = (await users)('readwrite');
    store.put({id: 1, who: 'db-' + who, since: new Date(5000), key: new Uint8Array([1, 255])});
    await new Promise((resolve) => store.transaction.oncomplete = resolve);
  }
  async function who() {
    const [user] = await done((await users)().index('who').getAll());
    return [await (await fetch('/me')).text(), localStorage.token ?? null, user ? [user.who, user.since.getTime(), ...user.key] : null];
  }
  const name = new URLSearchParams(location.search).get('as');
  if (name) signIn(name).then(() => fetch('/signed-in'));
</script>"#;

fn app() -> Site {
    let site = Site::new();
    site.page("/", APP);
    site.route("/login", |request| {
        Response::text("")
            .header("set-cookie", &format!("sid=cookie-{}; HttpOnly", request.field("who").unwrap()))
    });
    site.route("/me", |request| Response::text(request.header("cookie").unwrap_or_default()));
    site
}

/// What `who()` gives.
fn signed_in(who: &str) -> Value {
    json!([format!("sid=cookie-{who}"), format!("local-{who}"), [format!("db-{who}"), 5000, 1, 255]])
}

fn signed_out() -> Value {
    json!(["", null, null])
}

/// Asserts that `work` makes no connection to `site`, and sends no request on one that is open.
#[track_caller]
fn unheard<T>(site: &Site, work: impl FnOnce() -> T) -> T {
    let heard = || (site.connections(), site.requests().into_iter().map(|it| it.path).collect::<Vec<_>>());
    let before = heard();
    let result = work();
    assert_eq!(heard(), before);
    result
}
