//! Traffic through the operator's own proxy.

use super::proxies::{PASSWORD_IN_URL, Proxy, USER};
use super::world::{PUBLIC, World};
use super::*;

fn goes_through_a_proxy_of(scheme: &str, world: &World) {
    let (berth, site) = (Berth::new().env("RUST_LOG", "debug,h2=info"), welcoming_site());
    let proxy = Proxy::start(scheme, &site);
    let configure = |password: &str, port: u16, more: &str| {
        berth.write_config(format!(
            "[egress]\nupstream = '{scheme}://{USER}:{password}@localhost:{port}'\n{more}"
        ));
    };
    world.dns.set("shop.example", &[PUBLIC[0]]);
    configure(PASSWORD_IN_URL, proxy.port, &format!("allow_private = ['{}']", site.host()));
    let session = berth.client().session();

    // The proxy gets the address that was judged, and nothing that is not public.
    is_welcomed(&session, "http://shop.example/");
    assert!(proxy.was_asked_for("45.1.2.4:80"));
    fails(&session, "http://nas.lan/", "forbidden");
    is_welcomed(&session, site.url("/"));
    assert!(!proxy.was_asked_for("10.0.0.4:80") && !proxy.was_asked_for(&site.host()));
    fails(&session, "http://unknown.example/", "navigation_failed").says("upstream_resolves");

    configure(PASSWORD_IN_URL, proxy.port, "upstream_resolves = true\ndeny = ['ads.example']");
    is_welcomed(&session, "http://theirs.example/");
    assert!(proxy.was_asked_for("theirs.example:80"));
    assert!(!world.dns.asked().contains(&"theirs.example".into()));
    let own_port = format!("theirs.example:{}", proxy_port(&berth, &session));
    for host in ["ads.example", "10.0.0.4", "app.localhost", &own_port] {
        fails(&session, format!("http://{host}/"), "forbidden");
    }

    // With the proxy unusable, nothing goes direct, though it could.
    world.publish(&site);
    configure("hunter2-wrong", proxy.port, "");
    let rejected =
        fails(&session, "http://shop.example/direct", "navigation_failed").says("user name and password");
    configure(PASSWORD_IN_URL, 1, "");
    let absent =
        fails(&session, "http://shop.example/direct", "navigation_failed").says("proxy localhost:1 failed");
    assert_eq!(site.requests_to("/direct").len(), 0);

    let status = session.ok("get_status", json!({}));
    berth.ok(&["down"]);
    for text in [rejected.text, absent.text, status.text, berth.log()] {
        assert_lacks(text, "hunter2");
    }
}

#[test]
fn public_traffic_goes_through_an_http_proxy() {
    World::run(|world| goes_through_a_proxy_of("http", world));
}

#[test]
fn public_traffic_goes_through_a_socks5_proxy() {
    World::run(|world| goes_through_a_proxy_of("socks5", world));
}
