//! Whatever is killed or stopped, the next call just works.

use super::*;

#[test]
fn the_call_straight_after_chrome_is_killed_finds_the_login() {
    let scene = Scene::new(PAGE);
    let old_ref = scene.ref_of("Pay");
    log_in(&scene, "ada");
    wait_for_checkpoints(&scene.berth);

    launched_chrome(&scene.berth).kill();
    let reply = scene.call("click", json!({"ref": old_ref})).has_code("page_reloaded");
    assert_contains(reply.notes().join("\n"), "Pages are reloaded");
    assert_logged_in(&scene, "ada");
    assert_eq!(scene.ok("list_pages", json!({})).notes(), [""; 0]);
}

#[test]
fn what_a_page_stores_by_itself_outlives_every_process() {
    let scene = Scene::new(PAGE);
    let hold = scene.site.hold("/token");
    scene.site.serve("/token", Response::text("late").header("Set-Cookie", "token=late"));
    scene.eval(
        "void fetch('/token').then((reply) => reply.text()).then(async (token) => {
            localStorage.token = sessionStorage.token = token;
            await idb('app', 'auth', (store) => store.put(token, 'token'));
            fetch('/stored');
        })",
    );
    hold.release();
    scene.site.wait_for("/stored");
    wait_for_checkpoints(&scene.berth);

    let all = scene.berth.processes();
    all.iter().for_each(Process::kill);
    wait_until("all are dead", || !all.iter().any(Process::is_alive));
    assert_logged_in(&scene.berth.client().attach(&scene.id), "late");
}

#[test]
fn the_same_client_goes_on_after_any_daemon_is_killed() {
    let scene = Scene::new(PAGE);
    log_in(&scene, "ada");
    wait_for_checkpoints(&scene.berth);
    for program in ["berth-listener", "berth-egress", "berth-reaper", "berth-takeover", "berth"] {
        wait_until("it runs", || !scene.berth.processes_named(program).is_empty());
        kill(&scene.berth, program);
        if program == "berth" {
            // A call that they were still there to begin would be uncertain.
            wait_until("the daemons have followed", || {
                scene.berth.processes_named("berth-listener").is_empty()
            });
        }
        scene.goto(scene.site.url("/"));
        assert_logged_in(&scene, "ada");
    }
}

#[test]
fn a_clean_stop_loses_nothing_and_a_logout_stays_one() {
    let scene = Scene::new(PAGE);
    log_in(&scene, "ada");
    scene.berth.ok(&["down"]);
    assert_logged_in(&scene, "ada");

    scene.eval(
        "document.cookie = 'token=; max-age=0'; localStorage.clear(); sessionStorage.clear();
         done(indexedDB.deleteDatabase('app'))",
    );
    scene.berth.ok(&["down"]);
    let found = scene.eval("indexedDB.databases().then((it) => [...atLoad, it])");
    assert_eq!(found, json!(["", null, null, []]));
}

#[test]
fn a_running_call_is_uncertain_when_the_listener_dies_and_is_not_repeated() {
    let scene = Scene::new(PAGE);
    wait_for_checkpoints(&scene.berth);
    let _hold = scene.site.hold("/pay");
    let paying = scene.start("evaluate", json!({"expression": "fetch('/pay')", "timeout": 600_000}));
    scene.site.wait_for("/pay");
    kill(&scene.berth, "berth-listener");
    paying.wait().has_code("result_uncertain");
    assert_eq!(scene.eval("document.title"), "Home");
    assert_eq!(scene.site.requests_to("/pay").len(), 1);
}

#[test]
fn tabs_of_the_last_moment_outlive_chrome() {
    let scene = Scene::new(PAGE);
    let url = scene.site.page("/second", "<title>Second</title>");
    scene.ok("new_page", json!({"url": url}));
    launched_chrome(&scene.berth).kill();
    assert_eq!(scene.eval("document.title"), "Second");
}
