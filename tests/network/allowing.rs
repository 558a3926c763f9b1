//! Refusals as the agent sees them, and the ways to lift them.

use super::*;

#[test]
fn a_refusal_names_the_command_that_lifts_it() {
    let (berth, site, other) = (Berth::new(), welcoming_site(), welcoming_site());
    let session = berth.client().session();
    let command = format!("`berth allow {}`", site.cross_site_host());
    fails(&session, site.cross_site_url("/"), "forbidden").says("loopback").says(&command);
    session.err("new_page", json!({"url": site.cross_site_url("/")})).has_code("forbidden").says(&command);
    assert_eq!(site.requests().len(), 0);
    wait_until("the refusal is logged", || {
        berth.log().contains(&format!("refused {}", site.cross_site_host()))
    });

    berth.ok(&["allow", &site.cross_site_host()]);
    is_welcomed(&session, site.cross_site_url("/"));
    fails(&session, other.cross_site_url("/"), "forbidden");
}

#[test]
fn the_variable_opens_for_its_own_client_only() {
    let (berth, site) = (Berth::new(), welcoming_site());
    // The first client starts the daemons, which must not inherit its openings.
    let trusted = berth.env("BERTH_ALLOW_PRIVATE", " 127.0.0.0/8 , nas.lan,").client().session();
    is_welcomed(&trusted, site.url("/"));
    fails(&berth.client().session(), site.url("/"), "forbidden");
    is_welcomed(&trusted, site.cross_site_url("/"));
}

#[test]
fn edits_to_the_file_apply_at_the_next_call_and_close_what_they_forbid() {
    let (berth, site, kept) = (Berth::new(), welcoming_site(), welcoming_site());
    let session = berth.client().session();
    berth.write_config(format!("[egress]\nallow_private = ['{}', '{}']", site.host(), kept.host()));
    is_welcomed(&session, site.url("/"));
    assert_eq!(echo_over_websocket(&session, &kept.ws_url("/ws")), "echo");
    session.eval("void (window.kept = socket)");
    assert_eq!(echo_over_websocket(&session, &site.ws_url("/ws")), "echo");

    berth.write_config(format!("[egress]\nallow_private = ['{}']", kept.host()));
    assert_eq!(session.eval("ended"), "ended");
    let still_echoes =
        "new Promise(resolve => { kept.onmessage = m => resolve(m.data); kept.send('still') })";
    assert_eq!(session.eval(still_echoes), "still");
    fails(&session, site.url("/later"), "forbidden");

    berth.write_config("[egress]\nallow_private = ['localhost']\ndeny = ['*.localhost']");
    is_welcomed(&session, site.cross_site_url("/"));
    fails(&session, format!("http://ads.localhost:{}/later", site.port()), "forbidden").says("`deny`");
    assert_eq!(site.requests_to("/later").len(), 0);
}

#[test]
fn no_kind_of_request_reaches_a_refused_address() {
    let (scene, closed) = (Scene::new("Start"), welcoming_site());
    let (url, command) = (closed.url("/"), format!("`berth allow {}`", closed.host()));

    let redirect = scene.site.serve("/away", Response::redirect(&url));
    fails(&scene, &redirect, "forbidden").says(&command);

    let loaded = scene.show(&format!(
        "<img src={url}><script src={url}></script><link rel=stylesheet href={url}><iframe src={url}></iframe>"
    ));
    assert_eq!(loaded.notes().iter().filter(|note| note.contains(&command)).count(), 1, "{}", loaded.text);

    let attempt = format!("fetch('{url}', {{mode: 'no-cors'}}).then(() => 'reached', () => 'failed')");
    assert_eq!(scene.ok("evaluate", json!({"expression": attempt})).says(&command).data["result"], "failed");
    scene.site.serve("/worker.js", Response::new("text/javascript", format!("{attempt}.then(postMessage)")));
    let in_worker = "new Promise(resolve => new Worker('/worker.js').onmessage = m => resolve(m.data))";
    assert_eq!(scene.eval(in_worker), "failed");
    assert_eq!(echo_over_websocket(&scene, &closed.ws_url("/")), "failed");

    scene.show(&format!("<a href={url}>Leave</a>"));
    scene.call("click", json!({"selector": "a"})).says(&command);
    assert_eq!(closed.requests().len(), 0);
}

#[test]
fn berths_own_ports_stay_closed_whatever_is_allowed() {
    let (berth, site) =
        (Berth::new().env("BERTH_ALLOW_PRIVATE", "127.0.0.0/8,::1,localhost"), welcoming_site());
    let client = berth.client();
    let (session, neighbour) = (client.session(), client.session());
    let takeover = eventually("the takeover daemon listens", || {
        url::Url::parse(status_of(&berth, "takeover")["url"].as_str()?).ok()?.port()
    });

    for port in [takeover, proxy_port(&berth, &session), proxy_port(&berth, &neighbour)] {
        for host in ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"] {
            let refusal = fails(&session, format!("http://{host}:{port}/"), "forbidden").says("Berth itself");
            assert_lacks(refusal.text, "berth allow");
        }
    }
    is_welcomed(&session, site.url("/"));
}
