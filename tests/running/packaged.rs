//! Programs that came in an npm or PyPI package, and the launchd job. `tests/packages` tries the real packages.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempDir;

use super::{DAEMONS, only, status_of};
use crate::support::*;

/// A package manager's cache, on the disk of the built programs so that they need not be copied.
struct Cache(TempDir);

impl Cache {
    fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    fn kept(&self) -> PathBuf {
        self.0.path().join("data/berth/programs")
    }

    fn berth(&self) -> Berth {
        Berth::new().env("XDG_DATA_HOME", self.0.path().join("data"))
    }

    fn unpack(&self, version: &str) -> PathBuf {
        let folder = self.0.path().join(version);
        fs::create_dir(&folder).unwrap();
        for name in DAEMONS.into_iter().chain(["berth", "berth-do", "berth-mcp"]) {
            fs::hard_link(binary(name), folder.join(name)).unwrap();
        }
        let description = format!("version = '{version}'\nbuild = 'ab'");
        fs::write(folder.join("berth-package.toml"), description).unwrap();
        folder
    }
}

fn client(berth: &Berth, package: &Path) -> Client {
    let client = Client::spawn_command(
        berth,
        berth.env("BERTH_COMMAND", "npx berth").command(package.join("berth-mcp")),
    );
    assert_contains(client.initialize("2025-11-25")["instructions"].as_str().unwrap(), "as `npx berth`");
    client
}

fn running_package(berth: &Berth) -> String {
    let program = berth_sys::process::program(only(berth, "berth-listener").pid.cast_unsigned()).unwrap();
    program.parent().unwrap().file_name().unwrap().display().to_string()
}

#[test]
fn a_newer_client_replaces_idle_daemons_and_keeps_their_settings_and_logins() {
    let (cache, site) = (Cache::new(), Site::new());
    site.serve("/", Response::html("<input>").header("set-cookie", "login=ada; HttpOnly"));
    let [old, new] = ["1.9.0", "1.10.0"].map(|it| cache.unpack(it));
    let berth = cache.berth().allowing(&site);
    let first = client(&berth.env("MAX_IDLE_HOURS", "77"), &old);
    let session = first.session_at(site.url("/"));
    fs::remove_dir_all(old).unwrap();

    let hold = site.hold("/slow");
    let loading = session.start("navigate", json!({"url": site.url("/slow")}));
    site.wait_for("/slow");
    client(&berth, &new).ok("list_browser_sessions", json!({}));
    assert_eq!(running_package(&berth), "1.9.0-ab", "a call was under way");
    hold.release();
    loading.wait();
    session.goto(site.url("/"));
    session.ok("type", json!({"selector": "input", "text": "draft"}));
    client(&berth, &new).ok("list_browser_sessions", json!({}));
    assert_eq!(running_package(&berth), "1.9.0-ab", "a field held a draft");
    session.goto(site.page("/sent", "Sent"));

    let second = client(&berth.env("MAX_IDLE_HOURS", "5"), &new);
    second
        .ok("navigate", json!({"sessionId": session.id, "url": site.page("/new", "New")}))
        .says("the daemons run with 77");
    assert_eq!(running_package(&berth), "1.10.0-ab");
    session.goto(site.page("/old", "Old"));
    for path in ["/new", "/old"] {
        assert_eq!(site.wait_for(path).header("cookie"), Some("login=ada"));
    }
    assert_eq!(running_package(&berth), "1.10.0-ab", "an older client went back");
}

#[test]
fn programs_that_nothing_has_used_for_a_week_are_removed() {
    let cache = Cache::new();
    let berth = cache.berth();
    let run = |version, args: &[&str]| {
        let output = Output::of(berth.command(cache.unpack(version).join("berth")).args(args));
        assert_eq!((output.code, &*output.stderr), (Some(0), ""));
    };
    run("1.0.0", &["--version"]);
    run("2.0.0", &["up", "--detach"]);
    for name in ["1.0.0-ab", "2.0.0-ab"] {
        File::open(cache.kept().join(name)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    run("3.0.0", &["--version"]);
    assert_eq!(
        ["1.0.0-ab", "2.0.0-ab", "3.0.0-ab"].map(|it| cache.kept().join(it).exists()),
        [false, true, true]
    );
}

#[test]
fn restart_goes_through_launchd_when_that_runs_the_supervisor() {
    let berth = Berth::new();
    berth.ok(&["up", "--detach"]);
    let (pid, launchctl) = (status_of(&berth, "supervisor")["pid"].clone(), berth.dir().join("launchctl"));
    let script = format!(
        "#!/bin/sh\necho \"$@\" >>\"$0.log\"\ncase $1 in list) printf '{{\\n\\t\"PID\" = {pid};\\n}};\\n';; start) '{}' up --detach;; esac\n",
        binary("berth").display()
    );
    fs::write(&launchctl, script).unwrap();
    fs::set_permissions(&launchctl, fs::Permissions::from_mode(0o755)).unwrap();
    assert_contains(berth.env("PATH", berth.dir()).ok(&["restart"]), "brew services");
    let asked = fs::read_to_string(launchctl.with_extension("log")).unwrap();
    assert_eq!(asked, "list homebrew.mxcl.berth\nstart homebrew.mxcl.berth\n");
    assert_ne!(status_of(&berth, "supervisor")["pid"], pid);
}
