//! A checkpoint or a restore that fails destroys nothing.

use super::*;
use crate::running::state_dir::SmallDisk;

#[test]
fn a_damaged_checkpoint_is_reported_and_left_alone() {
    let scene = Scene::new(PAGE);
    log_in(&scene, "ada");
    hibernate(&scene);
    let files: Vec<_> = checkpoint_files(&scene.berth).into_iter().map(|(path, _)| path).collect();
    let good: Vec<_> = files.iter().map(|path| fs::read(path).unwrap()).collect();
    files.iter().for_each(|path| fs::write(path, "rubbish").unwrap());

    let before = checkpoint_files(&scene.berth);
    scene.call("list_pages", json!({})).has_code("browser_unavailable").says("was left as it is");
    assert_eq!(checkpoint_files(&scene.berth), before);

    files.iter().zip(good).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    assert_logged_in(&scene, "ada");
}

#[test]
fn storage_that_could_not_be_put_back_is_not_saved_over() {
    let scene = Scene::new(PAGE);
    log_in(&scene, "ada");
    let local = hibernated_local_storage(&scene);
    let good = fs::read(&local).unwrap();
    fs::write(&local, "rubbish").unwrap();

    let reply = scene.ok("evaluate", json!({"expression": "localStorage.token = 'anonymous'"}));
    reply.says("could not be put back");
    hibernate(&scene);
    fs::write(&local, good).unwrap();
    assert_logged_in(&scene, "ada");
}

#[test]
fn a_site_that_is_down_at_waking_costs_neither_the_tab_nor_the_login() {
    let scene = Scene::new(PAGE);
    log_in(&scene, "ada");
    hibernate(&scene);
    let barred = scene.berth.without_env("BERTH_ALLOW_PRIVATE").client().attach(&scene.id);
    barred.call("take_snapshot", json!({})).has_code("forbidden");
    hibernate(&scene);
    assert_logged_in(&scene, "ada");
}

#[test]
fn a_full_disk_is_warned_of_and_the_checkpoint_catches_up() {
    let site = Site::new();
    let berth = Berth::new().allowing(&site);
    let disk = SmallDisk::under(berth.clone(), "rw");
    let session = disk.client.session_at(site.page("/", PAGE));
    let is_behind = || session.ok("get_status", json!({})).text.contains("are behind");
    log_in(&session, "ada");

    disk.fill();
    session.eval("localStorage.token = 'bob'");
    wait_until("it is warned of", is_behind);
    wait_until("the agent is told", || session.ok("list_pages", json!({})).text.contains("are not saved"));
    disk.free();
    wait_until("it has caught up", || !is_behind());
    berth.processes().iter().filter(|it| !it.program.starts_with("berth")).for_each(Process::kill);
    assert_eq!(session.eval("atLoad[1]"), "bob");
}

#[test]
fn a_stop_is_refused_while_a_full_disk_keeps_a_login_unsaved() {
    let site = Site::new();
    let berth = Berth::new().allowing(&site);
    let disk = SmallDisk::under(berth.clone(), "rw");
    let session = disk.client.session_at(site.page("/", PAGE));
    let run = |args: &[&str]| {
        let mut command = berth.env("STATE_DIR", berth.dir().join("disk/state")).command("nsenter");
        if !nix::unistd::geteuid().is_root() {
            command.args(["--user", "--preserve-credentials"]);
        }
        command.args(["--mount", "--target", &disk.client.pid().to_string()]);
        Output::of(command.arg(binary("berth")).args(args))
    };
    disk.fill();
    log_in(&session, "ada");
    for command in ["restart", "down"] {
        let refused = run(&[command]);
        assert_eq!(refused.code, Some(1));
        for part in [&session.id, "is full", &format!("`berth {command} --force`")] {
            assert_contains(&refused.stderr, part);
        }
    }
    disk.free();
    assert_eq!(run(&["restart"]).code, Some(0));
    assert_logged_in(&session, "ada");

    disk.fill();
    log_in(&session, "bob");
    assert_contains(run(&["down", "--force"]).stdout, "has stopped");
}
