//! Processes that hang without ending are replaced, and healthy ones are not. Each test waits out one
//! patience, with everything that it stops stopped at once.

use nix::sys::signal::Signal;

use super::{DAEMONS, only, status_of};
use crate::sessions::chrome::launched_chrome;
use crate::support::*;

const SIGNED_IN: &str = "<script>document.title = localStorage.user ?? 'nobody'</script><h1>Harbour</h1>";

fn signed_in() -> Scene {
    let scene = Scene::new(SIGNED_IN);
    scene.eval("localStorage.user = 'ada'");
    // Saving a login takes a checkpoint first.
    scene.ok("save_browser_state", json!({"name": "login"}));
    scene
}

fn stop_all(berth: &Berth, kind: &str) -> Vec<Process> {
    let mut found = berth.processes();
    found.retain(|process| process.command_line.contains(kind));
    assert_ne!(found, []);
    found.iter().for_each(|process| process.signal(Signal::SIGSTOP));
    found
}

#[test]
fn hung_daemons_are_replaced_and_those_of_a_suspended_machine_are_not() {
    let (scene, suspended) = (signed_in(), Scene::new(""));
    suspended.eval("window.kept = 7");
    let sleepers = suspended.berth.processes();
    sleepers.iter().for_each(|process| process.signal(Signal::SIGSTOP));

    let hung = DAEMONS.map(|daemon| only(&scene.berth, daemon));
    hung.iter().for_each(|process| process.signal(Signal::SIGSTOP));
    let waiting = scene.start("evaluate", json!({"expression": "localStorage.user"}));
    wait_until("each has ended", || !hung.iter().any(Process::is_alive));
    // Those who watch wake first, and find the others still stopped.
    let (watchers, others): (Vec<_>, Vec<_>) =
        sleepers.iter().partition(|process| ["berth", "berth-listener"].contains(&process.program.as_str()));
    watchers.iter().for_each(|process| process.signal(Signal::SIGCONT));
    for daemon in DAEMONS {
        wait_until("it is back", || scene.berth.log().matches(&format!("started {daemon} ")).count() == 2);
    }
    others.iter().for_each(|process| process.signal(Signal::SIGCONT));

    assert_eq!(waiting.wait().ok().data["result"], "ada");
    assert_contains(scene.berth.log(), "It did not answer for 20 s");
    assert_eq!(suspended.eval("kept"), 7);
    assert_lacks(suspended.berth.log(), "hangs");
}

#[test]
fn a_stopped_supervisor_is_woken_by_the_client_that_needs_it() {
    let berth = Berth::new();
    berth.ok(&["up", "--detach"]);
    let listener = only(&berth, "berth-listener");
    only(&berth, "berth").signal(Signal::SIGSTOP);
    listener.kill();
    assert_eq!(berth.client().session().eval("1 + 1"), 2);
    assert_eq!(status_of(&berth, "listener")["restarts"], 1);
}

#[test]
fn a_hung_renderer_or_storage_process_is_replaced_and_the_site_is_not_blamed() {
    let (drawing, storing) = (signed_in(), signed_in());
    let chrome = launched_chrome(&drawing.berth);
    let storage = stop_all(&storing.berth, "storage.mojom.StorageService");
    stop_all(&drawing.berth, "--type=renderer");

    // On another site, the page has to ask the storage process.
    let elsewhere = json!({"url": storing.site.cross_site_url("/"), "timeout": 1000});
    let stuck = storing.start("navigate", elsewhere);
    let patient = drawing.start("navigate", json!({"url": drawing.site.url("/"), "timeout": 60_000}));
    stuck.wait().has_code("browser_unavailable").says("storage process");
    assert_eq!(patient.wait().ok().data["title"], "ada");
    assert!(chrome.is_alive());

    wait_until("it has ended, with no call to prompt that", || !storage.iter().any(Process::is_alive));
    assert_eq!(storing.goto(storing.site.url("/")).data["title"], "ada");
}

#[test]
fn a_navigation_too_hurried_to_outwait_a_hung_renderer_names_it() {
    let scene = Scene::new("");
    stop_all(&scene.berth, "--type=renderer");
    let reply = scene.call("navigate", json!({"url": scene.site.url("/"), "timeout": 1000}));
    assert_lacks(reply.has_code("browser_unavailable").says("hangs").text, "did not answer in");
}
