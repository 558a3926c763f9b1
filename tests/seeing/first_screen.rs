//! What is shown of a page on arrival.

use crate::support::*;

#[test]
fn a_short_rest_of_the_page_is_included() {
    let scene = Scene::shared("");
    let page = |height| format!("<p style='height:{height}px'>Form</p><button>Save</button>");
    let short = scene.show(&page(1000)).says("button \"Save\"").text.clone();
    assert!(!short.contains("viewport only"), "{short}");
    let long = scene.show(&page(2000)).says("viewport only").text.clone();
    assert!(!long.contains("Save"), "{long}");
}

#[test]
fn an_application_that_shows_only_its_shell_is_waited_for() {
    let scene = Scene::shared("");
    let _rest = scene.site.hold("/rest");
    let shell = "Loading<script>fetch('/rest')</script>";
    scene.show(shell).says("Loading").says("still fetching its content");
    let start = "<script>setTimeout(() => document.body.innerHTML = '<button>Start</button>', 900)</script>";
    scene.show(&format!("{shell}{start}")).says("button \"Start\"");
}

#[test]
fn an_application_that_is_fed_by_a_websocket_is_waited_for() {
    let scene = Scene::shared("");
    let socket = format!("<script>window.socket = new WebSocket('{}')</script>", scene.site.ws_url("/slow"));
    let start = "<script>socket.onopen = () => socket.send('Arrived'); socket.onmessage = (e) => document.body.append(e.data)</script>";
    scene.show(&format!("<button>Menu</button>{socket}{start}")).says("Arrived");
    scene.show(&socket).says("still fetching its content");
    assert_lacks(&scene.show(&format!("Done{socket}")).text, "still fetching");
}

#[test]
fn the_address_that_a_click_led_to_is_said_once() {
    let scene = Scene::shared("");
    let next = scene.site.page("/next", "Arrived");
    for observe in [true, false] {
        scene.show("<a href=/next>On</a>");
        let said = scene.ok("click", json!({"selector": "a", "observe": observe})).text;
        assert_eq!(said.matches(&next).count(), 1, "{said}");
    }
}
