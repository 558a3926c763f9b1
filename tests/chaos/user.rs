//! A client that logs in again and again, each time with a higher number, and knows what Berth owes it.

use fastrand::Rng;

use crate::support::*;

/// Keeps the number in an HttpOnly session cookie, localStorage and IndexedDB.
const PAGE: &str = r#"<script>
const result = (request) => new Promise((ok, fail) => {
  request.onsuccess = () => ok(request.result);
  request.onerror = () => fail(request.error);
});
async function withStore(mode, work) {
  const opening = indexedDB.open("auth");
  opening.onupgradeneeded = () => opening.result.createObjectStore("tokens");
  const database = await result(opening);
  const transaction = database.transaction("tokens", mode);
  const request = work(transaction.objectStore("tokens"));
  await new Promise((ok, fail) => { transaction.oncomplete = ok; transaction.onabort = fail; });
  database.close();
  return request.result;
}
async function logIn(token) {
  await fetch("/login", { method: "POST", body: token });
  localStorage.token = token;
  await withStore("readwrite", (store) => store.put(token, "token"));
}
const tokens = async () => [
  await (await fetch("/whoami")).text(), localStorage.token, await withStore("readonly", (store) => store.get("token")),
];
</script>"#;

/// How often a check may meet what a kill has left half dead.
const TRIES: usize = 20;

pub(super) fn site() -> Site {
    let site = Site::new();
    site.page("/", PAGE);
    site.route("/login", |request| {
        Response::text("").header("set-cookie", &format!("token={}; HttpOnly", request.body))
    });
    site.route("/whoami", |request| {
        Response::text(request.header("cookie").unwrap_or_default().replace("token=", ""))
    });
    site
}

pub(super) struct User {
    berth: Berth,
    client: Client,
    rng: Rng,
    url: String,
    /// Of its saved login.
    name: String,
    session: Value,
    /// Sessions whose closing was acknowledged since the last check.
    closed: Vec<Value>,
    /// The number of its latest login, and of the latest whose saving was acknowledged.
    tried: u64,
    saved: u64,
    saves: u64,
    last_error: String,
}

impl User {
    pub(super) fn new(berth: &Berth, site: &Site, index: usize, rng: Rng) -> Self {
        let (client, url) = (berth.client(), site.url("/"));
        let mut user = Self {
            session: json!(client.session_at(&url).id),
            berth: berth.clone(),
            name: format!("user{index}"),
            closed: Vec::new(),
            last_error: String::new(),
            tried: 0,
            saved: 0,
            saves: 0,
            client,
            rng,
            url,
        };
        user.persist(|user| user.log_in_and_save().filter(|()| user.saved > 0));
        user
    }

    pub(super) fn saves(&self) -> u64 {
        self.saves
    }

    /// `None` when a call failed.
    pub(super) fn work(&mut self) -> Option<()> {
        if self.rng.u8(..5) > 0 {
            return self.log_in_and_save();
        }
        let fresh = self.open_saved()?;
        let old = std::mem::replace(&mut self.session, fresh);
        self.close(old)
    }

    /// Its session and its saved login each hold the last acknowledged login, or a later one.
    pub(super) fn check(&mut self) {
        let session = self.session.clone();
        let held = self.persist(|user| {
            user.call("navigate", json!({"sessionId": session, "url": user.url, "observe": false}))?;
            user.numbers(&session)
        });
        let saved = self.persist(|user| {
            let fresh = user.open_saved()?;
            let numbers = user.numbers(&fresh)?;
            user.close(fresh).map(|()| numbers)
        });
        let owed = self.saved..=self.tried;
        for (place, numbers) in [("session", held), ("saved login", saved)] {
            assert!(
                numbers.iter().all(|number| owed.contains(number)),
                "the {place} of {} has {numbers:?} in its cookie, localStorage and IndexedDB, not {owed:?}",
                self.name
            );
        }
        let listed = self.persist(|user| user.call("list_browser_sessions", json!({}))).text;
        for id in self.closed.drain(..) {
            assert_lacks(&listed, id.as_str().unwrap());
        }
    }

    fn log_in_and_save(&mut self) -> Option<()> {
        self.tried += 1;
        let expression = format!("logIn('{}:{}')", self.name, self.tried);
        self.call("evaluate", json!({"sessionId": self.session, "expression": expression}))?;
        let reply = self.call("save_browser_state", json!({"sessionId": self.session, "name": self.name}))?;
        // A session that was restored in between may be from before this login.
        if !reply.text.contains("restored") {
            (self.saved, self.saves) = (self.tried, self.saves + 1);
        }
        Some(())
    }

    fn open_saved(&mut self) -> Option<Value> {
        let args = json!({"state": self.name, "url": self.url, "observe": false});
        Some(self.call("open_browser_session", args)?.data["sessionId"].take())
    }

    fn close(&mut self, session: Value) -> Option<()> {
        self.call("close_browser_session", json!({"sessionId": session}))?;
        self.closed.push(session);
        Some(())
    }

    /// Zero for a token that is missing or another user's.
    fn numbers(&mut self, session: &Value) -> Option<[u64; 3]> {
        let tokens = self.call("evaluate", json!({"sessionId": session, "expression": "tokens()"}))?.data;
        let number =
            |token: &Value| token.as_str()?.strip_prefix(&self.name)?.strip_prefix(':')?.parse().ok();
        Some([0, 1, 2].map(|index| number(&tokens["result"][index]).unwrap_or(0)))
    }

    fn call(&mut self, tool: &str, args: Value) -> Option<Reply> {
        if self.client.has_ended() {
            self.client = self.berth.client();
        }
        let reply = self.client.try_call(tool, args)?;
        let is_lost = ["no_such_session", "session_expired", "not_found"].contains(&reply.code());
        assert!(!is_lost, "{tool} of {}: {}", self.name, reply.text);
        if reply.is_error {
            self.last_error = format!("{tool} of {}: {}", self.name, reply.text);
            eprintln!("  {}", self.last_error);
        }
        (!reply.is_error).then_some(reply)
    }

    fn persist<T>(&mut self, attempt: impl Fn(&mut Self) -> Option<T>) -> T {
        let value = (0..TRIES).find_map(|_| attempt(self));
        value.unwrap_or_else(|| panic!("Berth did not recover: {}", self.last_error))
    }
}
