//! Running Berth: the supervisor, the operator's commands, settings and the state directory.

mod checking;
mod commands;
mod expiry;
mod facts;
mod hangs;
mod packaged;
mod settings;
pub mod state_dir;
mod supervisor;
mod tracing;

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::support::{Berth, DEADLINE, Process, Value, assert_contains};

const DAEMONS: [&str; 4] = ["berth-egress", "berth-listener", "berth-reaper", "berth-takeover"];

/// One row of `berth status --json`, whatever its exit code.
#[track_caller]
pub fn status_of(berth: &Berth, name: &str) -> Value {
    let rows: Vec<Value> = serde_json::from_str(&berth.run(&["status", "--json"]).stdout).unwrap();
    rows.into_iter().find(|row| row["name"] == name).unwrap()
}

/// Finds the process that `berth status` names in one row, such as `egress`.
#[track_caller]
pub fn process_of(berth: &Berth, name: &str) -> Process {
    let pid = status_of(berth, name)["pid"].take();
    berth.processes().into_iter().find(|process| pid == process.pid).unwrap()
}

/// The one process that runs `program`.
#[track_caller]
fn only(berth: &Berth, program: &str) -> Process {
    let mut found = berth.processes_named(program);
    assert_eq!(found.len(), 1, "{program}: {found:#?}");
    found.remove(0)
}

/// Chrome's main processes, without their helpers.
fn browsers(berth: &Berth) -> Vec<Process> {
    let is_main = |line: &str| line.contains("--remote-debugging-pipe") && !line.contains("--type=");
    berth.processes().into_iter().filter(|process| is_main(&process.command_line)).collect()
}

/// Runs `berth ARGS`, which must exit with 1 and say each of `parts`.
#[track_caller]
pub fn fails(berth: &Berth, args: &[&str], parts: &[&str]) {
    let output = berth.run(args);
    assert_eq!(output.code, Some(1), "{output:#?}");
    for part in parts {
        assert_contains(&output.stderr, part);
    }
}

/// The whole HTTP response of `berth-takeover`.
fn get(berth: &Berth, path: &str) -> String {
    let url = url::Url::parse(status_of(berth, "takeover")["url"].as_str().unwrap()).unwrap();
    let mut stream = TcpStream::connect(url.authority()).unwrap();
    stream.set_read_timeout(Some(DEADLINE)).unwrap();
    write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}
