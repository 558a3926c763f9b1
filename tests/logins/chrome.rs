//! `berth logins import --from-chrome`.

use super::*;
use crate::sessions::chrome::debuggable_chrome;

fn ask(address: &str, method: &'static str, params: Value) -> Value {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let attached = berth_cdp::attach(&address.parse().unwrap(), Default::default()).await.unwrap();
        attached.connection.root().send(berth_cdp::AnyCommand::untyped(method, params)).await.unwrap()
    })
}

/// The id and address of each page that is on a site, hidden ones too.
fn pages(address: &str) -> Vec<(Value, Value)> {
    let listed = ask(address, "Target.getTargets", json!({"filter": [{"type": "tab", "exclude": true}, {}]}));
    let targets = listed["targetInfos"].as_array().unwrap().iter();
    let on_the_web = targets.filter(|it| it["url"].as_str().unwrap().starts_with("http"));
    on_the_web.map(|it| (it["targetId"].clone(), it["url"].clone())).collect()
}

#[test]
fn only_the_chosen_sites_are_copied_and_that_chrome_is_left_as_it_was() {
    let (site, host) = (app(), Berth::new());
    let profile = host.dir().join("profile");
    // The tab ends on the other site, so only the cookie tells of the first one's port.
    let onward = format!(
        "<script>signIn('ada').then(() => location = '{}')</script>",
        site.cross_site_url("/?as=bob")
    );
    let (mut chrome, port, _) = debuggable_chrome(&host);
    let address = format!("http://127.0.0.1:{port}");
    ask(&address, "Target.createTarget", json!({"url": site.page("/start", format!("{APP}{onward}"))}));
    site.wait_for("/signed-in");
    let before = pages(&address);
    assert_eq!(before.len(), 1);

    let berth = Berth::new().allowing(&site);
    let copy = |from: &str, sites: &str, name: &str| {
        unheard(&site, || {
            berth.run(&["logins", "import", "--from-chrome", from, "--site", sites, "--name", name])
        })
    };
    let one = copy(&address, "127.0.0.1", "one");
    assert_eq!(one.stderr, "");
    assert_contains(one.stdout, "1 cookie and the storage of 1 origin");
    // That Chrome has no idle connection to this one, which would hide its wish for a new one.
    let unvisited = Site::new();
    let both =
        copy(profile.to_str().unwrap(), &format!("{},LOCALHOST,absent.test", unvisited.url("")), "both");
    assert_eq!(unvisited.connections(), 0);
    assert_contains(both.stdout, "2 cookies and the storage of 2 origins");
    assert_contains(both.stderr, "no storage of absent.test");
    assert_contains(copy(&address, "absent.test", "none").stderr, "Nothing was saved");
    wait_until("only its own tab is left", || pages(&address) == before);
    chrome.kill().and_then(|()| chrome.wait()).unwrap();

    let client = berth.client();
    for (state, other) in [("one", signed_out()), ("both", signed_in("bob"))] {
        let session = client.session_with(json!({"state": state, "url": site.url("/")}));
        assert_eq!(session.eval("who()"), signed_in("ada"));
        session.goto(site.cross_site_url("/"));
        assert_eq!(session.eval("who()"), other);
    }
    let wrong =
        berth.run(&["logins", "import", "--from-chrome", &site.url(""), "--site", "a.test", "--name", "x"]);
    assert_contains(wrong.stderr, "not a debugging port");
}
