//! The egress daemon and its ports: who may use them, and what happens when either ends.

use std::io::ErrorKind;
use std::process::Command;

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;

use super::*;

fn wait_for_egress(berth: &Berth) {
    wait_until("egress is back", || status_of(berth, "listener")["egressConnected"] == true);
}

#[test]
fn pages_have_no_network_until_a_dead_daemon_is_back() {
    let scene = Scene::on(welcoming_site());
    let port = proxy_port(&scene.berth, &scene);
    assert_eq!(echo_over_websocket(&scene, &scene.site.ws_url("/ws")), "echo");
    let (supervisor, egress) = (process_of(&scene.berth, "supervisor"), process_of(&scene.berth, "egress"));

    supervisor.signal(Signal::SIGSTOP);
    egress.kill();
    assert_eq!(scene.eval("ended"), "ended");
    let opened_meanwhile = scene.client.session();
    for session in [&scene.session, &opened_meanwhile] {
        fails(session, scene.site.url("/meanwhile"), "navigation_failed").says("berth-egress is not running");
    }
    assert_eq!(scene.site.requests_to("/meanwhile").len(), 0);

    // The daemon must come back even while the settings file is broken.
    scene.berth.write_config("[egress");
    supervisor.signal(Signal::SIGCONT);
    wait_for_egress(&scene.berth);
    for session in [&scene.session, &opened_meanwhile] {
        is_welcomed(session, scene.site.url("/"));
    }
    assert_eq!(proxy_port(&scene.berth, &scene), port);
    fails(&scene, welcoming_site().url("/"), "forbidden");

    // A restart between two calls is a note.
    is_welcomed(&scene, scene.site.url("/"));
    process_of(&scene.berth, "egress").kill();
    wait_until("egress is back again", || {
        scene.berth.log().matches("connected to berth-egress").count() == 3
    });
    wait_for_egress(&scene.berth);
    scene.ok("evaluate", json!({"expression": "1"})).says("The network is back");
}

#[test]
fn a_load_that_the_daemons_death_cuts_short_says_why() {
    let scene = Scene::on(welcoming_site());
    let _held = scene.site.hold("/slow");
    let loading = scene.start("navigate", json!({"url": scene.site.url("/slow")}));
    scene.site.wait_for("/slow");
    let (supervisor, egress) = (process_of(&scene.berth, "supervisor"), process_of(&scene.berth, "egress"));
    supervisor.signal(Signal::SIGSTOP);
    egress.kill();
    loading.wait().has_code("navigation_failed").says("berth-egress");
    supervisor.signal(Signal::SIGCONT);
}

#[test]
fn a_post_that_the_daemons_death_cuts_short_is_not_sent_again() {
    let scene = Scene::on(welcoming_site());
    let _held = scene.site.hold("/pay");
    // It goes over the connection that loaded the page, and on such a one Chrome tries again by itself.
    let paying = scene.start("fetch", json!({"url": "/pay", "body": "once", "timeout": 10_000}));
    scene.site.wait_for("/pay");
    process_of(&scene.berth, "egress").kill();
    let reply = paying.wait();
    assert_eq!(scene.site.requests_to("/pay").len(), 1);
    reply.has_code("result_uncertain").says("berth-egress").says("may have got the request");
    is_welcomed(&scene, scene.site.url("/"));
}

#[test]
fn a_daemon_that_hangs_counts_as_dead() {
    let scene = Scene::on(welcoming_site());
    let egress = process_of(&scene.berth, "egress");
    egress.signal(Signal::SIGSTOP);
    // Another host, for which Chrome has no connection yet.
    fails(&scene, scene.site.cross_site_url("/"), "navigation_failed").says("berth-egress");

    egress.signal(Signal::SIGCONT);
    wait_for_egress(&scene.berth);
    is_welcomed(&scene, scene.site.cross_site_url("/"));
}

#[test]
fn another_account_cannot_use_a_sessions_port() {
    let scene = Scene::on(welcoming_site());
    let [high, low] = scene.site.port().to_be_bytes();
    let request_by = |prefix: &str, path: &str| {
        let script = format!(
            r"exec 3<>/dev/tcp/127.0.0.1/{} && echo connected
            printf '\5\1\0\5\1\0\1\177\0\0\1\x{high:02x}\x{low:02x}GET {path} HTTP/1.0\r\n\r\n' >&3
            tr -cd '[:print:]' <&3",
            proxy_port(&scene.berth, &scene)
        );
        Output::of(Command::new("env").args(prefix.split_whitespace()).args(["bash", "-c", &script]))
    };
    let as_another = match nix::unistd::geteuid().is_root() {
        true => "setpriv --reuid 1",
        false => "unshare --map-auto --map-root-user setpriv --reuid 1",
    };

    let stranger = request_by(as_another, "/stranger");
    assert_eq!(stranger.stdout, "connected\n", "{stranger:?}");
    wait_until("the refusal is logged", || scene.berth.log().contains("other_account"));
    assert_contains(request_by("", "/").stdout, "Welcome");
    assert_eq!(scene.site.requests_to("/stranger").len(), 0);
}

#[test]
fn a_port_bounds_its_connections_and_leaves_nothing_behind() {
    let (_, hard) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, hard.min(65_536), hard).unwrap();
    let site = welcoming_site();
    let berth = Berth::new().allowing(&site);
    let neighbour = berth.client().session();
    let egress = process_of(&berth, "egress");
    let files_before = egress.open_files();

    let session = neighbour.client.session();
    let port = proxy_port(&berth, &session);
    let mut tunnels: Vec<_> = (0..1024).map(|_| socks(port, "127.0.0.1", site.port()).unwrap()).collect();
    fails(&session, site.url("/"), "navigation_failed").says("Too many connections");
    is_welcomed(&neighbour, site.url("/"));

    session.close();
    neighbour.close();
    assert!(
        tunnels.iter_mut().all(|tunnel| tunnel
            .read(&mut [0])
            .is_err_and(|error| error.kind() == ErrorKind::ConnectionReset))
    );
    wait_until("egress has closed both ports and their connections", || egress.open_files() < files_before);
}
