//! Principals and their rules, approvals, credentials, the journal and the vault.

mod answering;
mod audit;
pub mod credentials;
mod holding;
mod outcomes;
mod principals;
pub mod scripts;
mod sites;
mod vault;

use crate::support::*;

pub const CHECKOUT: &str = "<title>Checkout</title><h1>Checkout</h1><p id=total>Total: $25.00</p>
    <form method=post action=/paid><p><label>To <input name=to value=Ada></label>
    <p><label>Card number <input name=card autocomplete=cc-number value=4242424242424242></label>
    <input type=hidden name=amount value=25><p><button id=pay>Continue</button></form>";

/// A scene whose principal has these lines in its section.
#[track_caller]
pub fn ruled(rules: &str, html: &str) -> Scene {
    let (site, berth) = (Site::new(), Berth::new());
    site.page("/", html);
    site.page("/paid", "<h1>Thank you</h1>");
    let berth = berth.allowing(&site);
    set_rules(&berth, rules);
    Scene { session: berth.client().session_at(site.url("/")), berth, site }
}

pub fn set_rules(berth: &Berth, rules: &str) {
    berth.write_config(format!("[principals.owner]\n{rules}"));
}

/// An action that waits for a person.
pub struct Held<'a> {
    scene: &'a Scene,
    pub id: String,
    said: String,
}

#[track_caller]
pub fn hold<'a>(scene: &'a Scene, tool: &str, args: Value) -> Held<'a> {
    Held::of(scene, scene.call(tool, args))
}

impl<'a> Held<'a> {
    #[track_caller]
    fn of(scene: &'a Scene, reply: Reply) -> Self {
        let said = reply.has_code("approval_required").text;
        let id = said.split_once("approvalId=").unwrap().1.split_whitespace().next().unwrap().into();
        Self { scene, id, said }
    }

    #[track_caller]
    fn because(self, words: &str) -> Self {
        assert_contains(&self.said, words);
        self
    }

    /// As `berth approvals` lists it.
    #[track_caller]
    fn shown(&self) -> Value {
        let all = self.scene.berth.json(&["approvals", "list"]);
        all.as_array().unwrap().iter().find(|it| it["id"] == self.id).unwrap().clone()
    }

    #[track_caller]
    pub fn result(&self) -> Reply {
        self.scene.client.call("await_approval", json!({"approvalId": self.id}))
    }

    #[track_caller]
    fn approve(&self) -> Reply {
        self.scene.berth.run(&["approvals", "approve", &self.id]);
        self.result()
    }

    #[track_caller]
    fn deny(&self) {
        self.scene.berth.ok(&["approvals", "deny", &self.id]);
    }
}

fn at(selector: &str) -> Value {
    json!({"selector": selector})
}
