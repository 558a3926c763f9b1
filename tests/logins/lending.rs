//! A login that is lent cannot be copied, and ends with the loan.

use super::*;
use crate::afar::Port;
use crate::people::Link;

/// An owner who has the login and the credential `shop`, and a client of the principal `default`.
struct Loan {
    site: Site,
    berth: Berth,
    borrower: Client,
    _port: Port,
}

impl Loan {
    fn new() -> Self {
        let (site, token) = (app(), "the borrower's own token");
        let berth = Berth::new().env("MCP_HTTP_TOKEN", token);
        let port = Port::of(&berth);
        let loan = Self { borrower: port.client(token), site, berth, _port: port };
        loan.lend("['shop']");
        let session = loan.berth.client().session_at(loan.site.url("/"));
        session.eval("signIn('ada')");
        session.ok("save_browser_state", json!({"name": "shop"}));
        let add = ["credential", "add", "shop", "--origin", &loan.site.url(""), "--password-stdin"];
        assert_eq!(loan.berth.piping(&add, "the shop's password").code, Some(0));
        loan
    }

    fn lend(&self, names: &str) {
        let host = self.site.host();
        self.berth.write_config(format!(
            "[egress]\nallow_private = ['{host}']\n[principals.default]\nlogins = {names}"
        ));
    }

    /// Gives a session for each way in which a loan gets into one.
    fn sessions(&self) -> [Session; 3] {
        let (me, form) = (self.site.url("/me"), self.site.page("/form", "<input type=password>"));
        let opened = self.borrower.session_with(json!({"name": "opened", "state": "shop", "url": me}));
        let [loaded, typed] = [me, form].map(|url| self.borrower.session_at(url));
        loaded.ok("load_browser_state", json!({"name": "shop"}));
        typed.ok("type", json!({"selector": "input", "credential": "shop.password"}));
        [opened, loaded, typed]
    }
}

#[test]
fn a_borrower_cannot_copy_a_login_and_loses_it_when_it_is_withdrawn() {
    let loan = Loan::new();
    let (sessions, own, me) = (loan.sessions(), loan.borrower.session(), loan.site.url("/me"));
    sessions[0].goto(&me).says("cookie-ada");
    let refused_copies = || {
        for session in &sessions {
            session
                .call("save_browser_state", json!({"name": "copy"}))
                .has_code("forbidden")
                .says("only lent");
        }
    };
    refused_copies();
    sessions[0]
        .call("run_steps", json!({"steps": [{"tool": "save_browser_state", "args": {"name": "shop"}}]}))
        .says("only lent");
    sessions[0].call("evaluate", json!({"expression": "localStorage.token"})).has_code("forbidden");
    loan.berth.ok(&["restart"]);
    refused_copies();
    own.ok("save_browser_state", json!({"name": "mine"}));

    let heard = loan.site.requests_to("/me").len();
    loan.lend("[]");
    for session in &sessions {
        session.call("navigate", json!({"url": me})).has_code("forbidden").says("no longer lent");
        session.call("save_browser_state", json!({"name": "copy"})).has_code("forbidden");
    }
    loan.borrower.call("open_browser_session", json!({"name": "opened", "url": me})).has_code("forbidden");
    assert_eq!(loan.site.requests_to("/me").len(), heard);
    assert_eq!(
        loan.borrower.ok("list_browser_states", json!({})).data["states"].as_array().unwrap().len(),
        1
    );
    assert_lacks(own.goto(&me).text, "cookie-ada");

    loan.lend("['shop']");
    sessions[0].goto(&me).says("cookie-ada");
    loan.berth.ok(&["logins", "delete", "shop"]);
    sessions[0].call("take_snapshot", json!({})).has_code("no_such_session");
    own.snapshot();
}

#[test]
fn a_withdrawal_cuts_off_open_pages_and_a_link_saves_no_copy() {
    let loan = Loan::new();
    let polling = "<script>setInterval(() => fetch('/me').catch(() => history.replaceState(null, '', '/cut-off')), 50)</script>";
    let session =
        loan.borrower.session_with(json!({"state": "shop", "url": loan.site.page("/poll", polling)}));
    let link = Link::to(&session);
    let (claim, done) = (link.claim(), |name| json!({"saveAs": name, "withoutWaiting": true}));
    assert_contains(link.post_json("done", &claim, &done("copy")), "only lent");
    assert_contains(link.post_json("done", &claim, &done("")), "HTTP/1.1 200");
    assert_lacks(loan.borrower.ok("list_browser_states", json!({})).text, "copy");

    loan.site.wait_for("/me");
    loan.lend("[]");
    wait_until("the page has no network", || loan.berth.ok(&["sessions", "--json"]).contains("/cut-off"));

    loan.berth.ok(&["credential", "remove", "shop"]);
    session.call("take_snapshot", json!({})).has_code("no_such_session");
}

#[test]
fn a_password_that_a_lent_login_holds_is_hidden_from_borrowers_and_site_tools() {
    let loan = Loan::new();
    let form = loan.site.page("/keep", "<input type=password oninput='localStorage.kept = value'>");
    let echo = loan.site.page(
        "/echo",
        "<h1></h1><script>document.querySelector('h1').append('Was ' + localStorage.kept)</script>",
    );
    let owner = loan.berth.client();
    let session = owner.session_at(form);
    session.ok("type", json!({"selector": "input", "credential": "shop.password"}));
    session.ok("save_browser_state", json!({"name": "shop"}));
    session.close();
    let tool = format!(
        "description = 'Echo'\nlogin = 'shop'\nallow = ['127.0.0.1']\nsteps = [{{ tool = 'navigate', url = '{echo}' }}]\nfields.said = 'h1'"
    );
    crate::afar::site_tools::write_tool(&loan.berth, "echo", &tool);
    loan.berth.write_config(format!(
        "[egress]\nallow_private = ['{}']\n[principals.default]\nlogins = ['shop']\ntools = ['core', 'echo']",
        loan.site.host()
    ));
    loan.berth.ok(&["restart"]);

    loan.borrower.ok("echo", json!({})).says("Was [redacted]");
    loan.borrower.session_with(json!({"state": "shop"})).goto(&echo).says("Was [redacted]");
}
