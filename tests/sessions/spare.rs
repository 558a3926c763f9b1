//! The context that is kept ready for the next session.

use super::chrome::{chrome_processes, launched_chrome};
use crate::running::status_of;
use crate::support::*;

const SEEN: &str =
    "[innerWidth, innerHeight, outerWidth, outerHeight, screen.width, history.length, document.cookie]";

fn has_spare(berth: &Berth) -> bool {
    status_of(berth, "chrome")["spare"] == true
}

pub fn await_spare(berth: &Berth) {
    wait_until("a spare is ready", || has_spare(berth));
}

fn renderers(berth: &Berth) -> Vec<Process> {
    chrome_processes(berth).into_iter().filter(|it| it.command_line.contains("--type=renderer")).collect()
}

#[test]
fn a_session_in_the_spare_context_is_like_any_other() {
    let scene = Scene::new("<script>console.log('first')</script><button>Go</button>");
    let args = json!({"url": scene.site.url("/"), "viewport": {"width": 700, "height": 500}});
    scene.berth.write_config("[chrome]\nspare = false\n");
    let fresh = scene.client.session_with(args.clone());
    let (fresh, cookie) = (scene.client.session_with(args.clone()), fresh.eval("document.cookie = 'a=1'"));
    assert_eq!(cookie, "a=1");

    scene.berth.write_config("# The defaults");
    scene.client.session();
    await_spare(&scene.berth);
    let ready = scene.client.session_with(args);
    assert_eq!(ready.eval(SEEN), fresh.eval(SEEN));
    assert_eq!(ready.ok("list_pages", json!({})).data, fresh.ok("list_pages", json!({})).data);
    ready.ok("list_console_messages", json!({})).says("first");
    ready.ok("click", json!({"selector": "button"})).says("Clicked");

    // Its port takes the rules of whoever gets it, not those of the session before.
    await_spare(&scene.berth);
    let barred = scene.berth.without_env("BERTH_ALLOW_PRIVATE").client().session();
    barred.call("navigate", json!({"url": scene.site.url("/secret")})).has_code("forbidden");
    assert!(scene.site.requests_to("/secret").is_empty());
}

#[test]
fn a_spare_that_died_is_passed_over() {
    let scene = Scene::new("<title>Home</title>");
    let open = || scene.client.session_at(scene.site.url("/")).eval("document.title");
    await_spare(&scene.berth);
    renderers(&scene.berth).iter().for_each(Process::kill);
    assert_eq!(open(), "Home");

    await_spare(&scene.berth);
    launched_chrome(&scene.berth).kill();
    assert_eq!(open(), "Home");
}

#[test]
fn the_spare_can_be_turned_off_and_does_not_keep_chrome_running() {
    let scene = Scene::new("<h1>Home</h1>");
    await_spare(&scene.berth);
    scene.berth.write_config("[chrome]\nspare = false\n");
    let phone = scene.client.session_with(json!({"useMobileUA": true}));
    wait_until("it is given up", || !has_spare(&scene.berth));

    scene.berth.write_config("# The defaults");
    scene.client.session().close();
    await_spare(&scene.berth);
    phone.close();
    scene.close();
    wait_until("Chrome is gone", || chrome_processes(&scene.berth).is_empty() && !has_spare(&scene.berth));
}
