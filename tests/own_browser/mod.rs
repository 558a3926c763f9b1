//! Sessions in a person's own browser: a Chromium with a window, under Xvfb, in which a second tab holds a secret.

mod attaching;
mod person;
mod routes;
mod sharing;
mod working;

use self::person::Person;
use crate::support::*;

const SECRET: &str = "the-diary-says-4711";
const COOKIE: &str = "login=cookie-of-ada-0815";

/// Berth, attached to the browser of a person who is signed in to `site`.
struct Desk {
    person: Person,
    berth: Berth,
    site: Site,
    client: Client,
}

impl Desk {
    fn new() -> Self {
        let site = Site::new();
        let berth = Berth::new().allowing(&site);
        let person = Person::with_a_port(&berth, &site);
        berth.ok(&["attach", person.profile.to_str().unwrap()]);
        Self { person, client: berth.client(), berth, site }
    }

    /// Opens a session at a page, and has the person allow its site.
    #[track_caller]
    fn session_at(&self, url: &str) -> Session {
        let session = self.client.session_with(json!({"browser": "own"}));
        self.approve(session.call("navigate", json!({"url": url}))).ok();
        session
    }

    /// Says yes to a held call, and gives its result.
    #[track_caller]
    fn approve(&self, held: Reply) -> Reply {
        let said = held.has_code("approval_required").says("in the user's own browser").text;
        let id = said.split_once("approvalId=").unwrap().1.split_whitespace().next().unwrap();
        self.berth.run(&["approvals", "approve", id]);
        self.client.call("await_approval", json!({"approvalId": id}))
    }

    fn tabs(&self) -> Vec<Value> {
        self.berth.json(&["tabs", "list"]).as_array().unwrap().clone()
    }

    #[track_caller]
    fn tab(&self, title: &str) -> String {
        eventually(title, || Some(self.tabs().iter().find(|it| it["title"] == title)?["id"].as_str()?.into()))
    }

    /// Has the person open a page and lend it, and gives the session that took it.
    #[track_caller]
    fn lend(&self, title: &str, html: &str) -> Session {
        self.person.open_tab(&self.site.page("/lent", format!("<title>{title}</title>{html}")), title);
        let id = self.tab(title);
        self.berth.ok(&["tabs", "lend", &id]);
        self.client.session_with(json!({"browser": "own", "tab": id}))
    }

    /// Checks that the person's own tab has heard nothing, and that Berth has kept nothing of it or of their login.
    #[track_caller]
    fn assert_untouched(&self) {
        self.tab("Diary");
        assert_eq!(self.person.window(), self.person.first_window);
        assert_eq!(self.site.requests_to("/diary").len(), 1);
        assert_eq!(
            self.site.requests_to("/disturbed").iter().map(|it| &it.query).collect::<Vec<_>>(),
            [""; 0]
        );
        for (path, bytes) in files_in(&self.berth.state_dir()) {
            let text = String::from_utf8_lossy(&bytes);
            assert!(!text.contains(SECRET) && !text.contains("cookie-of-ada"), "{}", path.display());
        }
    }
}
