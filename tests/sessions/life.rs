//! A session's life: opening, naming, closing, expiring, and the limits on all that.

use crate::running::status_of;
use crate::support::*;

fn listed(client: &Client) -> Vec<Value> {
    client.ok("list_browser_sessions", json!({})).data["sessions"].as_array().unwrap().clone()
}

#[test]
fn a_session_outlives_its_client() {
    let scene = Scene::new("<h1>Home</h1>");
    scene.eval("window.draft = 'unsent'");
    scene.client.kill();

    let client = scene.berth.client();
    let expected =
        json!({"sessionId": scene.id, "pageCount": 1, "activeUrl": scene.site.url("/"), "status": "awake"});
    assert_eq!(listed(&client), [expected]);
    assert_eq!(client.attach(&scene.id).eval("draft"), "unsent");
    assert_eq!(scene.site.requests_to("/").len(), 1);
}

#[test]
fn a_name_is_one_session_even_when_asked_for_at_once() {
    let client = Berth::new().client();
    let args = json!({"name": "shop", "viewport": {"width": 500, "height": 400}});
    let opening: Vec<_> = (0..4).map(|_| client.start("open_browser_session", args.clone())).collect();
    let ids: Vec<_> = opening.iter().map(|pending| pending.wait().ok().data["sessionId"].take()).collect();
    assert!(ids.iter().all(|id| *id == ids[0]), "{ids:?}");

    let session = client.attach(ids[0].as_str().unwrap());
    assert_eq!(session.eval("[innerWidth, innerHeight]"), json!([500, 400]));
    let again = client.ok("open_browser_session", json!({"name": " shop ", "useMobileUA": true}));
    assert_eq!(again.says("Reopened").says("keeps the viewport").data["sessionId"], ids[0]);

    session.close();
    assert_ne!(client.session_with(args).id, session.id);
}

#[test]
fn an_unknown_or_closed_session_is_named_and_closing_can_be_repeated() {
    let client = Berth::new().client();
    for tool in ["list_pages", "get_status", "close_browser_session"] {
        client.attach("nope").call(tool, json!({})).has_code("no_such_session").says("list_browser_sessions");
    }
    let session = client.session();
    session.close();
    session.close();
    session.call("list_pages", json!({})).has_code("no_such_session").says("was closed");
    assert!(listed(&client).is_empty());
}

#[test]
fn an_opening_that_fails_leaves_no_session() {
    let (site, client) = (Site::new(), Berth::new().client());
    let refused = client.call("open_browser_session", json!({"url": site.url("/")}));
    refused.has_code("forbidden").says("berth allow").says("No session was opened");
    client.call("open_browser_session", json!({"url": "two words"})).has_code("invalid_arguments");
    assert!(listed(&client).is_empty() && site.requests().is_empty());
}

#[test]
fn an_idle_session_expires_and_says_so_after_a_restart_but_a_named_one_stays() {
    let berth = Berth::new();
    let client = berth.client();
    let (named, idle) = (client.session_with(json!({"name": "keep"})), client.session());
    berth.ok(&["down"]);
    berth.write_config("[reaper]\nmax_idle = \"1s\"\n");
    wait_until("it has expired", || listed(&client).len() == 1);

    for _ in 0..2 {
        idle.call("list_pages", json!({})).has_code("session_expired").says("open_browser_session");
        berth.ok(&["down"]);
    }
    idle.close();
    named.ok("list_pages", json!({}));
}

#[test]
fn a_limit_names_its_key_and_can_be_raised_at_once() {
    let berth = Berth::new();
    berth.write_config("[limits]\nsessions = 1\ntabs = 2\n");
    let client = berth.client();
    let session = client.session();
    client
        .call("open_browser_session", json!({}))
        .has_code("limit_reached")
        .says("`sessions` under [limits]");
    session.ok("new_page", json!({}));
    session.call("new_page", json!({})).has_code("limit_reached").says("[limits]");

    let status = session.ok("get_status", json!({})).data;
    assert_eq!(status["principal"], "owner");
    let limits =
        json!([{"name": "sessions", "limit": 1, "used": 1}, {"name": "tabs", "limit": 2, "used": 2}]);
    assert_eq!(status["limits"], limits);

    berth.write_config("[limits]\nsessions = 2\n");
    client.session();
}

#[test]
fn a_long_result_is_cut_and_says_so() {
    let session = Berth::new().client().session();
    for script in ["'😀'.repeat(300000)", "Array(50000).fill({a: '\"'})", "throw Error('x'.repeat(1e6))"] {
        let reply = session.call("evaluate", json!({"expression": script}));
        let (text, data) = (reply.text.chars().count(), reply.data.to_string().chars().count());
        assert!(text <= 20_000 && data <= 20_000, "{script}: {text} and {data} characters");
        assert!(reply.text.contains('…') || reply.text.contains("artifact"), "{script}");
    }
}

#[test]
fn another_accounts_session_does_not_exist() {
    let berth = Berth::new();
    let client = berth.client();
    let own = client.session_with(json!({"name": "mail"}));
    berth.ok(&["down"]);
    let foreign = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let store = berth_store::Store::open(&berth.paths().db()).await.unwrap();
        let mut record = store.load::<berth_store::SessionRecord>().await.unwrap().records.remove(0);
        (record.id, record.principal) = (berth_store::SessionId::generate().unwrap(), "user:ada".into());
        store.put(record.id.as_str(), &record).await.unwrap();
        client.attach(record.id.as_str())
    });

    for tool in ["list_pages", "get_status", "close_browser_session"] {
        let unknown = client.attach("nope").err(tool, json!({})).text;
        assert_eq!(foreign.err(tool, json!({})).text, unknown.replace("nope", &foreign.id));
    }
    assert_eq!(listed(&client).len(), 1);
    assert_eq!(berth.json(&["sessions"]).as_array().unwrap().len(), 2);
    own.close();
    assert_ne!(client.session_with(json!({"name": "mail"})).id, foreign.id);
}

#[test]
fn many_sessions_leave_nothing_behind() {
    let scene = Scene::new("<h1>Home</h1>");
    let churn = |count| {
        for _ in 0..count {
            scene.client.session_with(json!({"url": scene.site.url("/"), "observe": false})).close();
        }
    };
    // Ports are among the open files.
    let held = || {
        let files = |name| scene.berth.processes_named(name)[0].open_files() as u64;
        let count = |name, field: &str| status_of(&scene.berth, name)[field].as_u64().unwrap();
        [
            count("chrome", "contexts"),
            count("listener", "tasks"),
            files("berth-listener"),
            files("berth-egress"),
        ]
    };
    super::spare::await_spare(&scene.berth);
    let before = held();
    std::thread::scope(|scope| [20, 20].map(|count| drop(scope.spawn(move || churn(count)))));
    wait_until(&format!("contexts, tasks and files are back at {before:?} from {:?}", held()), || {
        held().iter().zip(before).all(|(now, before)| *now <= before)
    });
    assert_eq!(listed(&scene.client).len(), 1);
}
