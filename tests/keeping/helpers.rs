//! One of Chrome's helper processes dies, and the browser itself lives on.

use nix::sys::signal::Signal;

use super::attached::attach;
use super::*;
use crate::sessions::chrome::debuggable_chrome;

const NETWORK: &str = "network.mojom.NetworkService";
const STORAGE: &str = "storage.mojom.StorageService";
const RENDERER: &str = "--type=renderer";

fn helpers(berth: &Berth, kind: &str) -> Vec<Process> {
    eventually(&format!("Chrome has a {kind}"), || {
        let found: Vec<_> =
            berth.processes().into_iter().filter(|it| it.command_line.contains(kind)).collect();
        (!found.is_empty()).then_some(found)
    })
}

fn kill_all(victims: &[Process]) {
    victims.iter().for_each(Process::kill);
    wait_until("they are dead", || !victims.iter().any(Process::is_alive));
}

fn logged_in() -> Scene {
    let scene = Scene::new(PAGE);
    log_in(&scene, "ada");
    checkpoint(&scene);
    scene
}

/// Saving a login takes a checkpoint first.
fn checkpoint(session: &Session) {
    session.ok("save_browser_state", json!({"name": "login"}));
}

/// The very next call has the login, the network, and a Chrome that can start pages.
#[track_caller]
fn assert_goes_on(session: &Session, site: &Site) {
    session.goto(site.url("/"));
    assert_logged_in(session, "ada");
    assert_eq!(site.requests_to("/").last().unwrap().header("cookie"), Some("token=ada"));
    session.client.session_at(site.url("/")).close();
}

/// Once with a call straight after the kill, and once with none until Berth has acted by itself.
fn counts_as_a_crash(pick: impl Fn(&Berth) -> Vec<Process>) {
    let scene = logged_in();
    kill_all(&pick(&scene.berth));
    assert_goes_on(&scene, &scene.site);

    let chrome = launched_chrome(&scene.berth);
    kill_all(&pick(&scene.berth));
    wait_until("Chrome is given up", || !chrome.is_alive());
    assert_goes_on(&scene, &scene.site);
}

#[test]
fn the_network_is_in_the_main_process_and_cannot_die_alone() {
    let scene = logged_in();
    assert!(!scene.berth.processes().iter().any(|it| it.command_line.contains(NETWORK)));
}

#[test]
fn a_login_outlives_the_storage_process() {
    counts_as_a_crash(|berth| helpers(berth, STORAGE));
}

#[test]
fn a_login_outlives_either_zygote() {
    for for_the_gpu in [false, true] {
        counts_as_a_crash(|berth| {
            let mut zygotes = helpers(berth, "--type=zygote");
            zygotes.retain(|it| it.command_line.contains("--no-zygote-sandbox") == for_the_gpu);
            zygotes
        });
    }
}

#[test]
fn the_gpu_process_takes_nothing_with_it() {
    let scene = logged_in();
    let chrome = launched_chrome(&scene.berth);
    scene.eval("window.draft = 'unsent'");
    kill_all(&helpers(&scene.berth, "--type=gpu-process"));
    assert_eq!(scene.eval("draft"), "unsent");
    scene.ok("take_screenshot", json!({}));
    assert_goes_on(&scene, &scene.site);
    assert!(chrome.is_alive());
}

#[test]
fn a_renderer_takes_only_its_page_with_it() {
    let scene = logged_in();
    let chrome = launched_chrome(&scene.berth);
    kill_all(&helpers(&scene.berth, RENDERER));
    scene.call("evaluate", json!({"expression": "0"})).has_code("tab_gone");
    checkpoint(&scene);
    assert_goes_on(&scene, &scene.site);
    assert!(chrome.is_alive());
    hibernate(&scene);
    assert_logged_in(&scene, "ada");
}

#[test]
fn a_script_whose_renderer_dies_is_said_to_have_been_sent() {
    let scene = Scene::new("");
    let _held = scene.site.hold("/pay");
    let paying = scene.start("evaluate", json!({"expression": "fetch('/pay', {method: 'POST'})"}));
    scene.site.wait_for("/pay");
    kill_all(&helpers(&scene.berth, RENDERER));
    paying.wait().says("may have had its effect").has_code("tab_gone");
}

#[test]
fn an_attached_chrome_that_lost_a_sessions_data_is_not_believed() {
    let (site, host) = (Site::new(), Berth::new());
    let (mut chrome, port, _) = debuggable_chrome(&host);
    let berth = attach(&site, &port);
    let session = berth.client().session_at(site.page("/", PAGE));
    log_in(&session, "ada");
    checkpoint(&session);
    let replace = |kind| {
        kill_all(&helpers(&host, kind));
        helpers(&host, kind);
    };

    for kind in [NETWORK, STORAGE] {
        replace(kind);
        assert_goes_on(&session, &site);

        // The last checkpoint of a stop is the first to meet the loss.
        replace(kind);
        berth.ok(&["down"]);
        assert_goes_on(&session, &site);

        berth.ok(&["down"]);
        replace(kind);
        assert_goes_on(&session, &site);
    }
    chrome.kill().and_then(|()| chrome.wait()).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn storage_is_put_back_although_the_renderer_dies_meanwhile() {
    let scene = Scene::new(PAGE);
    log_in(&scene, "ada");
    let local = hibernated_local_storage(&scene);
    // The saved localStorage is read once the page that is to take it is there.
    let lease = super::linux::Lease::on(&local);
    let waking = scene.start("evaluate", json!({"expression": "0"}));
    wait_until("the restore has its page", || lease.is_waited_for());
    kill_all(&helpers(&scene.berth, RENDERER));
    drop(lease);

    assert_lacks(waking.wait().text, "The saved storage");
    assert_goes_on(&scene, &scene.site);
    checkpoint(&scene);
}

#[test]
fn a_tab_whose_renderer_died_before_it_was_set_up_is_set_up_again() {
    let scene = Scene::new(PAGE);
    // A new tab takes the spare renderer, which cannot answer while it is stopped.
    let renderers = helpers(&scene.berth, RENDERER);
    renderers.iter().for_each(|it| it.signal(Signal::SIGSTOP));
    let opening = scene.start("new_page", json!({}));
    wait_until("the tab is there", || listed(&scene.berth, &scene).summary.unwrap().page_count == 2);
    kill_all(&helpers(&scene.berth, RENDERER));
    opening.wait();

    scene.goto(scene.site.url("/"));
    assert_eq!(scene.eval("[innerWidth, innerHeight]"), json!([1280, 800]));
    // Berth knows a tab's sessionStorage only from the events that it asked for.
    log_in(&scene, "ada");
    hibernate(&scene);
    assert_logged_in(&scene, "ada");
}
