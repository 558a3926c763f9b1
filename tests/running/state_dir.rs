//! State directories that are awkward, unwritable or full.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::{fs, io};

use super::fails;
use crate::support::*;

#[test]
fn the_default_directory_is_in_the_home_and_private() {
    let berth = Berth::new().without_env("STATE_DIR").without_env("BERTH_CONFIG");
    let home = berth.dir().join("home");
    berth.ok(&["up", "--detach"]);
    berth.ok(&["allow", "localhost:3000"]);
    assert_eq!(fs::metadata(home.join(".local/state/berth")).unwrap().permissions().mode() & 0o777, 0o700);
    assert_contains(fs::read_to_string(home.join(".config/berth/berth.toml")).unwrap(), "localhost:3000");
}

#[test]
fn a_path_too_long_for_a_socket_works_by_any_of_its_names() {
    let berth = Berth::new();
    let long =
        berth.dir().join("Märta's files, $HOME; ".repeat(8)).join("x".repeat(250)).join("y".repeat(250));
    let berth = berth.env("STATE_DIR", &long);
    let session = berth.client().session();
    assert_eq!(session.eval("1 + 1"), 2);

    let link = berth.dir().join("link");
    std::os::unix::fs::symlink(&long, &link).unwrap();
    let by_link = berth.env("STATE_DIR", link);
    assert_contains(by_link.ok(&["sessions"]), &session.id);
    drop(session);
    by_link.ok(&["down"]);
    assert_eq!(berth.processes(), []);
}

#[test]
fn a_path_that_cannot_be_used_is_explained_and_the_next_call_works() {
    let berth = Berth::new();
    for too_long in ["x".repeat(300), "x/".repeat(3000)] {
        fails(
            &berth.env("STATE_DIR", berth.dir().join(too_long)),
            &["up", "--detach"],
            &["too long", "STATE_DIR"],
        );
    }

    fs::write(berth.state_dir(), "precious").unwrap();
    let client = berth.client();
    client.err("open_browser_session", json!({})).says("A file is in the way").says("STATE_DIR");
    assert_eq!(fs::read_to_string(berth.state_dir()).unwrap(), "precious");
    fs::remove_file(berth.state_dir()).unwrap();
    client.session();
}

/// A read-only mount stops root too, which permissions would not.
#[test]
fn an_unwritable_directory_is_explained() {
    let disk = SmallDisk::mount("ro");
    disk.client.err("open_browser_session", json!({})).says("Read-only file system").says("set STATE_DIR");
}

#[test]
fn a_disk_that_is_full_at_the_start_is_explained_and_the_next_call_works() {
    let disk = SmallDisk::mount("rw");
    disk.fill();
    disk.client.err("open_browser_session", json!({})).says("is full");
    disk.free();
    assert_eq!(disk.client.session().eval("1 + 1"), 2);
}

#[test]
fn a_disk_that_fills_up_is_explained_and_costs_no_session() {
    let disk = SmallDisk::mount("rw");
    let session = disk.client.session();
    session.eval("window.kept = 7");

    disk.fill();
    // The store may still have room in a block that it already holds.
    let mut replies =
        (0..60).map(|n| disk.client.call("open_browser_session", json!({"name": format!("{n:0100}")})));
    replies.find(|reply| reply.is_error).expect("the store never ran out of room").says("is full");
    assert_eq!(session.eval("kept"), 7);

    disk.free();
    assert_eq!(disk.client.session().eval("1 + 1"), 2);
    assert_eq!(session.eval("kept"), 7);
}

/// A client whose state directory is a tmpfs in a mount namespace of its own.
pub struct SmallDisk {
    pub client: Client,
    filler: PathBuf,
}

impl SmallDisk {
    fn mount(access: &str) -> Self {
        Self::under(Berth::new(), access)
    }

    pub fn under(berth: Berth, access: &str) -> Self {
        let disk = berth.dir().join("disk");
        fs::create_dir(&disk).unwrap();
        let berth = berth.env("STATE_DIR", disk.join("state"));

        let mut command = berth.command("unshare");
        if !nix::unistd::geteuid().is_root() {
            command.arg("--map-root-user");
        }
        command.args(["--mount", "sh", "-c", r#"mount -t tmpfs -o "size=64m,$0" tmpfs "$1" && exec "$2""#]);
        command.arg(access).arg(&disk).arg(binary("berth-mcp"));
        let client = Client::spawn_command(&berth, command);
        client.initialize("2025-11-25");
        let filler = format!("/proc/{}/root{}/filler", client.pid(), disk.display()).into();
        Self { client, filler }
    }

    pub fn fill(&self) {
        // Bounded, in case this were ever a real disk.
        let mut zeros = io::Read::take(io::repeat(0), 128 << 20);
        let error = io::copy(&mut zeros, &mut fs::File::create(&self.filler).unwrap()).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
    }

    pub fn free(&self) {
        fs::remove_file(&self.filler).unwrap();
    }
}
