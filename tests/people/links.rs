//! A link's life, and who may use it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use berth_proto::v1::SessionStatus;
use berth_store::{Record, Store};
use serde::{Deserialize, Serialize};

use super::*;
use crate::keeping::{kill, rest};
use crate::mcp::clients::node;

/// An installation whose links keep their port over a restart.
fn steady(html: &str) -> Scene {
    let scene = Scene::new(html);
    let url = url::Url::parse(&Link::to(&scene).url).unwrap();
    scene.berth.write_config(format!("[takeover]\nbind = '{}'", url.authority()));
    let berth = scene.berth.without_env("TAKEOVER_BIND");
    berth.ok(&["allow", "127.0.0.1"]);
    berth.ok(&["restart"]);
    Scene { session: berth.client().attach(&scene.id), berth, site: scene.site }
}

#[test]
fn one_browser_claims_it_and_may_reload_or_come_back_after_a_restart() {
    let scene = steady(&format!("{ROWS}<title>Home</title><p><button onclick='fetch(`/pressed`)'></button>"));
    let hostile = "<img src=x onerror=alert(1)> & \"more\"";
    let link = scene.ok("request_human_takeover", json!({"reason": hostile, "ttlMinutes": 5})).data;
    let link =
        Link { url: link["url"].as_str().unwrap().into(), token: link["token"].as_str().unwrap().into() };
    assert!(link.token.len() == 32 && link.url.ends_with(&format!("/takeover/{}", link.token)));
    let preview = http("GET", &link.url, &[], "");
    assert_lacks(&preview, "onerror");
    assert_status(preview, 200);
    assert_status(http("GET", &link.url.replace(&link.token, &"0".repeat(32)), &[], ""), 404);
    scene.snapshot();

    let human = Human::at_a_desk();
    let stranger = human.stranger();
    [&human, &stranger].iter().for_each(|it| drop(it.open(&link.url)));
    human.sees(hostile);
    human.press("Take control");
    human.is_at("Home");
    stranger.press("Take control");
    stranger.sees("Another browser has this session");
    assert_eq!(stranger.open(&link.url), 409);
    assert_status(link.post("done", "berth_claim=guess"), 409);

    let works = |human: &Human, count| {
        human.is_at("Home");
        human.press_row(0);
        scene.site.wait_for_count("/pressed", count);
    };
    assert_eq!(human.open(&link.url), 200);
    works(&human, 1);
    let tab = human.other_tab();
    tab.open(&link.url);
    human.sees("Open in another tab");
    works(&tab, 2);

    let loads = scene.site.requests_to("/").len();
    kill(&scene.berth, "berth-listener");
    scene.site.wait_for_count("/", loads + 1);
    scene.call("take_snapshot", json!({})).has_code("human_in_control");
    scene.berth.ok(&["down"]);
    let database = std::fs::read(scene.berth.paths().db().join("db")).unwrap();
    assert_lacks(String::from_utf8_lossy(&database).into_owned() + &scene.berth.log(), &link.token);
    scene.berth.ok(&["up", "--detach"]);
    tab.open(&link.url);
    works(&tab, 3);
    tab.finish();
    assert_eq!(link.wait(&scene.client, 0).data["completed"], true);
}

/// Makes every link expire, as if its time had passed while Berth was stopped.
fn let_links_expire(berth: &Berth) {
    #[derive(Deserialize, Serialize)]
    struct Ticket {
        digest: String,
        session: String,
        reason: String,
        expires_at: u64,
        for_operator: bool,
        claim: Option<String>,
        done: bool,
    }
    impl Record for Ticket {
        const KIND: &'static str = "tickets";
        const VERSION: u32 = 3;
    }
    berth.ok(&["down"]);
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let store = Store::open(&berth.paths().db()).await.unwrap();
        let keys = store.load::<Ticket>().await.unwrap().records.into_iter().map(|it| it.digest).collect();
        store
            .update(keys, |ticket: &mut Ticket| ticket.expires_at = berth_store::Timestamp::now().0)
            .await
            .unwrap();
    });
    berth.ok(&["up", "--detach"]);
}

#[test]
fn a_session_whose_claimed_link_expired_stays_paused_until_it_is_handed_back_or_resumed() {
    let scene = steady("<h1>Home</h1>");
    let unused = Link::to(&scene);
    scene.snapshot();
    assert_eq!(rest(&scene.berth, &scene, SessionStatus::Hibernated), SessionStatus::Awake);
    let_links_expire(&scene.berth);
    assert_eq!(unused.wait(&scene.client, 600_000).says("expired unused").data["completed"], false);
    assert_status(unused.post("claim", ""), 410);

    for is_by_operator in [false, true] {
        let first = Link::to(&scene);
        let cookie = first.claim();
        assert_contains(scene.berth.ok(&["sessions"]), "with a person");
        let_links_expire(&scene.berth);
        assert_status(first.post("done", &cookie), 410);
        assert_eq!(first.wait(&scene.client, 600_000).says("stays paused").data["expired"], true);
        scene.call("take_snapshot", json!({})).has_code("human_in_control");
        assert_eq!(scene.berth.json(&["sessions"])[0]["control"], "human");
        assert_contains(scene.berth.ok(&["sessions"]), "left by a person");
        if is_by_operator {
            assert_contains(scene.berth.ok(&["sessions", "resume", &scene.id]), "Resumed");
        } else {
            let second = Link::to(&scene);
            assert_status(second.post("done", &second.claim()), 200);
        }
        assert_eq!(
            first.wait(&scene.client, 0).says("# Home").says("handed it back").data["completed"],
            true
        );
    }
    assert_contains(scene.berth.ok(&["sessions", "resume", &scene.id]), "was not paused");
    scene.client.call("await_human_takeover", json!({"token": "guess"})).has_code("not_found");
}

#[test]
fn the_operators_link_comes_as_a_qr_code_and_ends_that_of_whoever_has_the_session() {
    let (scene, human) = (Scene::new("<title>Home</title>"), Human::with_a_phone());
    human.take_over(&scene);
    let printed = scene.berth.ok(&["sessions", "link", &scene.id, "--qr"]);
    let (code, url) = printed.trim_end().rsplit_once('\n').unwrap();
    let expected = qrcode::QrCode::new(url).unwrap().render::<qrcode::render::unicode::Dense1x2>().build();
    assert_eq!(code.trim(), expected.trim());
    human.sees("This link has expired");
    scene.call("take_snapshot", json!({})).has_code("human_in_control");

    human.open(url);
    human.press("Take control");
    human.is_at("Home");
    scene.close();
    human.sees("This session has ended");
}

#[test]
fn another_site_or_name_is_refused_also_on_the_websocket() {
    let scene = Scene::new("");
    let link = Link::to(&scene);
    let (claim, live) = (format!("{}/claim", link.url), format!("{}/live", link.url));
    assert_status(http("GET", &link.url, &[("Host", "rebound.example")], ""), 403);
    assert_status(http("POST", &claim, &[], ""), 403);
    assert_status(http("POST", &claim, &[("Origin", &scene.site.url(""))], ""), 403);
    assert_contains(
        http("GET", &link.url, &[], ""),
        "content-security-policy: default-src 'none'; script-src 'self';",
    );
    // The agent's own browser cannot claim it.
    scene.call("navigate", json!({"url": link.url})).has_code("forbidden");

    let (cookie, own) = (link.claim(), url::Url::parse(&link.url).unwrap().origin().ascii_serialization());
    let socket = |origin: &str, cookie: &str| {
        let upgrade = [
            ("Connection", "upgrade"),
            ("Upgrade", "websocket"),
            ("Sec-WebSocket-Version", "13"),
            ("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="),
        ];
        http("GET", &live, &[&upgrade[..], &[("Origin", origin), ("Cookie", cookie)]].concat(), "")
    };
    assert_status(socket(&scene.site.url(""), &cookie), 403);
    assert_status(socket(&own, ""), 409);
    assert_status(socket(&own, &cookie), 101);
}

#[test]
fn a_link_works_behind_a_tls_proxy_under_a_path() {
    let scene = Scene::new(&format!("{ROWS}<p><button onclick='fetch(`/pressed`)'></button>"));
    let direct = url::Url::parse(&Link::to(&scene).url).unwrap();
    let [key, certificate] = ["proxy.key", "proxy.crt"].map(|name| scene.berth.dir().join(name));
    let mut openssl = Command::new("openssl");
    openssl.args("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=proxy".split(' '));
    assert_eq!(Output::of(openssl.arg("-keyout").arg(&key).arg("-out").arg(&certificate)).code, Some(0));
    let mut proxy = node(&scene.berth, "proxy.mjs");
    proxy
        .arg(direct.port().unwrap().to_string())
        .args([key, certificate])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut proxy = proxy.spawn().unwrap();
    let port = BufReader::new(proxy.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    scene.berth.write_config(format!("[takeover]\nbase_url = 'https://127.0.0.1:{port}/berth/'"));

    let human = Human::with_a_phone();
    human.send("Security.setIgnoreCertificateErrors", json!({"ignore": true}));
    let link = human.take_over(&scene);
    assert_eq!(link.url, format!("https://127.0.0.1:{port}/berth/takeover/{}", link.token));
    let cookie = &human.send("Network.getCookies", json!({}))["cookies"][0];
    assert_eq!((&cookie["secure"], &cookie["httpOnly"]), (&json!(true), &json!(true)));
    human.press_row(0);
    scene.site.wait_for("/pressed");
    human.finish();
    proxy.wait().unwrap();
}

#[test]
fn a_taken_port_is_named_and_no_link_is_made() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let berth = Berth::new().env("TAKEOVER_BIND", taken.local_addr().unwrap().to_string());
    berth
        .client()
        .session()
        .call("request_human_takeover", json!({}))
        .has_code("browser_unavailable")
        .says("TAKEOVER_BIND");
}

#[test]
fn when_the_default_port_is_taken_links_lead_to_another() {
    crate::network::world::World::run(|_| {
        let _taken = std::net::TcpListener::bind("127.0.0.1:9223").unwrap();
        let berth = Berth::new().without_env("TAKEOVER_BIND");
        let link = Link::to(&berth.client().session());
        assert_lacks(&link.url, ":9223/");
        assert_status(http("GET", &link.url, &[], ""), 200);
    });
}
