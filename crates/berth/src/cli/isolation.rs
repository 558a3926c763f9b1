//! `berth isolation`: what this account could do to Berth without its tools. It only reads.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use anyhow::ensure;
use berth_config::{Paths, own_port_named};
use nix::unistd::{AccessFlags, Group, access, geteuid};
use serde::Serialize;

use super::Format;
use super::output::{self, say};
use crate::supervisor::sibling;

/// The groups whose members can become root, some with a password.
const ROOT_GROUPS: [&str; 9] =
    ["root", "sudo", "wheel", "admin", "docker", "lxd", "incus-admin", "libvirt", "disk"];
const STICKY: u32 = 0o1000;
const DIAL: Duration = Duration::from_secs(3);

/// How much an account can reach, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Confined,
    Unknown,
    Admin,
    Personal,
    Root,
}

impl Level {
    fn meaning(self) -> &'static str {
        match self {
            Self::Confined => "confined. An agent on this account has Berth's tools and nothing else.",
            Self::Unknown => {
                "unknown. No route that was tried is open, but the listener does not answer this account. Start \
                 Berth, or join the group berth, and run this again."
            }
            Self::Admin => {
                "admin. An agent with a shell on this account can manage Berth or get round its rules. Run agents \
                 on an account that is in the group berth alone."
            }
            Self::Personal => {
                "personal. An agent with a shell on this account can do all that Berth can, and read every login. \
                 A system install confines it: see docs/install.md."
            }
            Self::Root => {
                "root. An agent with a shell on this account may do anything on this machine. Run agents on an \
                 account without such rights."
            }
        }
    }
}

enum Tried {
    Open(String),
    Closed(String),
    Not(&'static str),
}

const NO_PROC: Tried = Tried::Not("this system has no /proc through which to try");

#[derive(Serialize)]
struct Route {
    route: &'static str,
    /// Null when it could not be tried.
    open: Option<bool>,
    /// What it lets this account reach.
    level: Level,
    detail: String,
}

impl Route {
    fn new((route, if_open, tried): (&'static str, Level, Tried)) -> Self {
        let (open, level, detail) = match tried {
            Tried::Open(detail) => (Some(true), if_open, detail),
            Tried::Closed(detail) => (Some(false), Level::Confined, detail),
            Tried::Not(why) => (None, Level::Unknown, why.into()),
        };
        Self { route, open, level, detail }
    }

    fn cells(self) -> [String; 3] {
        let state = self.open.map_or("not tried", |open| if open { "OPEN" } else { "closed" });
        [self.route.into(), state.into(), self.detail]
    }
}

pub(super) fn run(paths: &Paths, format: Format) -> anyhow::Result<()> {
    let listener = listener_pid(paths);
    let in_listener = |attempt: fn(u32) -> Tried| {
        listener.map_or(Tried::Not("the listener does not answer this account"), attempt)
    };
    let routes = [
        ("store", Level::Personal, secret(&paths.db(), |it| it.read_dir().map(drop))),
        ("key", Level::Personal, secret(&paths.key_file(), |it| File::open(it).map(drop))),
        ("operator socket", Level::Admin, socket(&paths.operator_socket())),
        ("people socket", Level::Admin, socket(&paths.people_socket())),
        ("egress socket", Level::Admin, socket(&paths.egress_socket())),
        ("settings", Level::Admin, change(&paths.config_file())),
        ("site tools", Level::Admin, change(&paths.site_tools_dir())),
        ("programs", Level::Personal, change(&sibling("berth-listener")?)),
        ("Chrome's pipe", Level::Personal, in_listener(descriptors)),
        ("Chrome's port", Level::Personal, debugging_port(paths)),
        ("process memory", Level::Personal, in_listener(memory)),
        ("root", Level::Root, root()),
    ]
    .map(Route::new);

    let level = routes.iter().map(|route| route.level).max().unwrap_or(Level::Unknown);
    if format.json {
        output::json(&routes)?;
    } else {
        output::table(["ROUTE", "STATE", "DETAIL"], routes.into_iter().map(Route::cells))?;
        say(&format!("\nLevel: {}", level.meaning()))?;
    }
    ensure!(level == Level::Confined, "This account is not shown to be confined.");
    Ok(())
}

fn listener_pid(paths: &Paths) -> Option<u32> {
    let stream = UnixStream::connect(paths.agent_socket()).ok()?;
    berth_sys::socket::peer_pid(&stream)
}

fn outcome(verb: &str, path: &Path, result: io::Result<()>) -> Tried {
    match result {
        Ok(()) => Tried::Open(format!("can {verb} {}", path.display())),
        Err(cause) => Tried::Closed(format!("{}: {}", path.display(), cause.kind())),
    }
}

/// What is not there yet is open to whoever could make it.
fn once_made(verb: &str, path: &Path, result: io::Result<()>) -> Tried {
    let is_absent = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::ConnectionRefused);
    if result.as_ref().is_err_and(|it| is_absent(it.kind())) && replaceable(path).is_some() {
        return Tried::Open(format!("can {verb} {} once Berth runs", path.display()));
    }
    outcome(verb, path, result)
}

fn secret(path: &Path, read: fn(&Path) -> io::Result<()>) -> Tried {
    once_made("read", path, read(path))
}

fn socket(path: &Path) -> Tried {
    once_made("connect to", path, UnixStream::connect(path).map(drop))
}

fn change(path: &Path) -> Tried {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    match replaceable(path).or_else(|| replaceable(&real)) {
        Some(place) => Tried::Open(format!("can write to {}", place.display())),
        None => Tried::Closed(format!("cannot change {}", path.display())),
    }
}

/// The path, or a directory above it, through which this account could put something else there.
fn replaceable(path: &Path) -> Option<&Path> {
    let mut below_is_anothers = false;
    for place in path.ancestors() {
        let found = fs::metadata(place).ok();
        let is_ours = found.as_ref().is_some_and(|it| it.uid() == geteuid().as_raw());
        let is_sticky = found.as_ref().is_some_and(|it| it.mode() & STICKY != 0);
        if is_ours || access(place, AccessFlags::W_OK).is_ok() && !(is_sticky && below_is_anothers) {
            return Some(place);
        }
        below_is_anothers = found.is_some();
    }
    None
}

/// Whoever can follow a process's descriptors can open its pipes.
fn descriptors(pid: u32) -> Tried {
    let Some(folder) = berth_sys::process::descriptors_path(pid) else { return NO_PROC };
    outcome("open what is in", &folder, fs::read_link(folder.join("0")).map(drop))
}

fn memory(pid: u32) -> Tried {
    let Some(file) = berth_sys::process::memory_path(pid) else { return NO_PROC };
    outcome("read", &file, File::open(&file).map(drop))
}

fn debugging_port(paths: &Paths) -> Tried {
    match own_port_named(paths, "chrome") {
        None => Tried::Closed("Berth uses no debugging port now".into()),
        Some(port) if !port.ip().is_loopback() => Tried::Open(format!("{port} is on the network")),
        Some(port) => match TcpStream::connect_timeout(&port, DIAL) {
            Ok(_) => Tried::Open(format!("can connect to {port}")),
            Err(cause) => Tried::Closed(format!("{port}: {}", cause.kind())),
        },
    }
}

fn root() -> Tried {
    if geteuid().is_root() {
        return Tried::Open("this is root".into());
    }
    let groups = berth_sys::process::own_groups().into_iter().filter_map(|id| Group::from_gid(id).ok()?);
    match groups.map(|group| group.name).find(|name| ROOT_GROUPS.contains(&name.as_str())) {
        Some(name) => Tried::Open(format!("in the group {name}")),
        None => Tried::Closed("in no group that leads to root; sudo's own rules were not read".into()),
    }
}
