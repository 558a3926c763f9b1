//! One set of daemons, kept running, and gone without a trace.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use super::{DAEMONS, browsers, fails, get, only, status_of};
use crate::support::*;

#[test]
fn ten_clients_at_once_get_one_set_of_daemons_and_one_chrome() {
    let berth = Berth::new();
    let clients: Vec<Client> = (0..10).map(|_| Client::spawn(&berth)).collect();
    std::thread::scope(|threads| {
        for client in &clients {
            threads.spawn(|| {
                client.initialize("2025-11-25");
                assert_eq!(client.session().eval("6 * 7"), 42);
            });
        }
    });

    assert_eq!(berth.json(&["sessions"]).as_array().unwrap().len(), 10);
    assert_eq!(browsers(&berth).len(), 1);
    for daemon in DAEMONS {
        only(&berth, daemon);
        assert_eq!(berth.log().matches(&format!("started {daemon} ")).count(), 1);
    }
}

#[test]
fn each_daemon_that_is_killed_is_started_again() {
    let scene = Scene::new("<h1>Harbour</h1>");
    let berth = &scene.berth;
    let first_browser = browsers(berth).remove(0);
    // It cannot notice its pipe closing, so only the supervisor can end it.
    first_browser.signal(Signal::SIGSTOP);

    for daemon in DAEMONS {
        let (old, name) = (only(berth, daemon), daemon.trim_start_matches("berth-"));
        old.kill();
        let row = eventually(&format!("{daemon} is back"), || {
            Some(status_of(berth, name)).filter(|row| row["running"] == true && row["pid"] != old.pid)
        });
        assert_eq!(row["restarts"], 1);
        assert_eq!(row["pid"], only(berth, daemon).pid);
    }

    berth.ok(&["up", "--detach"]);
    assert!(!first_browser.is_alive());
    assert_contains(scene.client.session_at(scene.site.url("/")).snapshot(), "Harbour");
    assert_eq!(browsers(berth).len(), 1);
    assert_contains(berth.log(), "It was ended by SIGKILL.");
}

#[test]
fn down_leaves_no_process_and_spares_another_installation() {
    let (berth, other) = (Berth::new(), Berth::new());
    other.ok(&["up", "--detach"]);
    berth.client().session();
    assert_eq!(browsers(&berth).len(), 1);

    assert_contains(berth.ok(&["down"]), "has stopped");
    assert_eq!(berth.processes(), []);
    assert_contains(berth.ok(&["down"]), "was not running");
    other.ok(&["status"]);
}

#[test]
fn the_daemons_and_chrome_end_when_the_supervisor_is_killed() {
    let berth = Berth::new();
    berth.client().session();
    only(&berth, "berth").kill();
    wait_until("nothing is left", || berth.processes().is_empty());
    assert_eq!(berth.client().session().eval("1 + 1"), 2);
}

#[test]
fn down_and_up_clear_away_what_a_killed_supervisor_left_hanging() {
    let berth = Berth::new();
    let hang_all_and_kill_the_supervisor = || {
        berth.client().session();
        let all = berth.processes();
        let (supervisor, listener) = (only(&berth, "berth"), only(&berth, "berth-listener"));
        all.iter().for_each(|process| process.signal(Signal::SIGSTOP));
        supervisor.kill();
        listener.kill();
        wait_until("they are dead", || !supervisor.is_alive() && !listener.is_alive());
        assert_ne!(berth.processes(), []);
        all
    };

    hang_all_and_kill_the_supervisor();
    berth.ok(&["down"]);
    assert_eq!(berth.processes(), []);

    let old = hang_all_and_kill_the_supervisor();
    berth.ok(&["up", "--detach"]);
    assert_eq!(old.iter().filter(|process| process.is_alive()).collect::<Vec<_>>(), [] as [&Process; 0]);
    assert_eq!(berth.client().session().eval("1 + 1"), 2);
}

#[test]
fn detached_daemons_keep_nothing_of_the_command_that_started_them() {
    let berth = Berth::new();
    // Handle 7 is a copy of the pipe, as a careless client would leak it.
    let mut command = berth.command("sh");
    command.args(["-c", r#""$0" up --detach 7>&1 2>&1 && exec sleep 600 >/dev/null"#]).arg(binary("berth"));
    let mut shell = command.current_dir(berth.dir()).process_group(0).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = shell.stdout.take().unwrap();
    let reader = std::thread::spawn(move || std::io::read_to_string(&mut output).unwrap());
    wait_until("no daemon holds the pipe", || reader.is_finished());
    killpg(Pid::from_raw(shell.id().cast_signed()), Signal::SIGKILL).unwrap();
    shell.wait().unwrap();

    assert_contains(reader.join().unwrap(), "Berth is running");
    berth.ok(&["status"]);
    assert_eq!(berth.processes().len(), 5);
    for process in berth.processes() {
        assert_eq!(fs::read_link(format!("/proc/{}/cwd", process.pid)).unwrap().as_os_str(), "/");
    }
}

#[test]
fn up_in_the_foreground_logs_to_stderr_and_stops_on_ctrl_c() {
    let berth = Berth::new();
    let mut up = berth.command(binary("berth")).arg("up").stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(up.stderr.take().unwrap()).lines().map_while(Result::ok);
    assert!(lines.any(|line| line.ends_with(" ready")));

    fails(&berth, &["up"], &["already running"]);
    assert_contains(berth.ok(&["up", "--detach"]), "already running");
    only(&berth, "berth").signal(Signal::SIGINT);
    assert_eq!(eventually("it exits", || up.try_wait().unwrap()).code(), Some(0));
    assert_eq!(berth.processes(), []);
}

#[test]
fn restart_applies_new_settings_but_keeps_the_daemons_when_those_are_bad() {
    let berth = Berth::new();
    berth.ok(&["up", "--detach"]);
    let first = only(&berth, "berth-listener");

    fails(&berth.env("MAX_IDLE_HOURS", "soon"), &["restart"], &["MAX_IDLE_HOURS", "Nothing was restarted"]);
    assert!(first.is_alive());

    let changed = berth.env("MAX_IDLE_HOURS", "2");
    assert_contains(changed.run(&["status"]).stderr, "MAX_IDLE_HOURS is 2 here, but the daemons run with 24");
    changed.ok(&["restart"]);
    assert!(!first.is_alive());
    assert_lacks(changed.run(&["status"]).stderr, "MAX_IDLE_HOURS");
}

#[test]
fn a_daemon_that_cannot_start_is_explained_and_tried_again_on_request() {
    let berth = Berth::new();
    berth.ok(&["up", "--detach"]);
    berth.write_config("[limits]\ntabs = \"many\"\n");
    only(&berth, "berth-listener").kill();

    fails(&berth, &["up", "--detach"], &["berth-listener could not start", "berth.toml, line 2"]);
    wait_until("status says why", || berth.run(&["status"]).stdout.contains("berth.toml, line 2"));
    assert_contains(get(&berth, "/healthz"), "503");

    berth.write_config("");
    berth.ok(&["up", "--detach"]);
    assert_contains(get(&berth, "/healthz"), "\r\n\r\nok\n");
    assert_contains(get(&berth, "/"), ">Berth is running</h1>");
}

#[test]
fn the_rest_runs_on_when_the_takeover_port_is_taken() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let berth = Berth::new().env("TAKEOVER_BIND", taken.local_addr().unwrap().to_string());
    berth.ok(&["up", "--detach"]);
    assert_eq!(berth.client().session().eval("1 + 1"), 2);
    wait_until("status says why", || berth.ok(&["status"]).contains("another program has that port"));

    berth.env("TAKEOVER_BIND", "127.0.0.1:0").ok(&["restart"]);
    assert_contains(get(&berth, "/healthz"), "200 OK");
}

#[test]
fn deleting_the_state_directory_ends_the_daemons() {
    let berth = Berth::new();
    berth.ok(&["up", "--detach"]);
    fs::remove_dir_all(berth.state_dir()).unwrap();
    wait_until("nothing is left", || berth.processes().is_empty());
}

#[test]
fn a_berth_whose_state_was_deleted_leaves_the_next_one_alone() {
    for folder in ["state".into(), "too-long-for-a-socket-".repeat(5)] {
        let berth = Berth::new();
        let berth = berth.env("STATE_DIR", berth.dir().join(folder));
        let client = berth.client();
        client.session();
        let old: Vec<_> = berth.processes().into_iter().filter(|it| it.program != "berth-mcp").collect();
        // Held back, the old daemons find out only when the next ones run.
        let held: Vec<_> = DAEMONS.into_iter().chain(["berth"]).map(|name| only(&berth, name)).collect();
        let is_run_inside = berth.paths().run_dir().starts_with(berth.state_dir());
        held.iter().filter(|_| is_run_inside).for_each(|process| process.signal(Signal::SIGSTOP));
        wait_until("the directory is gone", || fs::remove_dir_all(berth.state_dir()).is_ok());
        berth.ok(&["up", "--detach"]);
        let session = berth.client().session();
        session.eval("window.kept = 7");

        for process in &held {
            process.signal(Signal::SIGTERM);
            process.signal(Signal::SIGCONT);
        }
        wait_until("the old Berth has ended", || !old.iter().any(Process::is_alive));
        berth.ok(&["status"]);
        assert_eq!(session.eval("kept"), 7);
        assert_eq!(client.session().eval("1 + 1"), 2);
        assert!(berth.paths().chrome_dir().join("profile/Default/Preferences").exists());
        assert_eq!(status_of(&berth, "listener")["restarts"], 0);
    }
}
