//! A power cut, simulated by copying the image of a loop-mounted file system as soon as a command has returned.
//!
//! The image has only what the file system has written to its device, so the copy lacks all that was not synced.
//! Mounting needs root, which these tests get through `sudo` if they must.

use std::process::Command;

use berth_store::{Owner, Record, Store};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::*;
use crate::afar::oauth;
use crate::people::passkeys;

const INSIDE: &str = "BERTH_TEST_IN_NAMESPACE";

/// A mounted image, and the copies that were taken of it.
struct Disk<'a> {
    images: TempDir,
    mount_point: PathBuf,
    cuts: Vec<(&'static str, Check<'a>)>,
}

type Check<'a> = Box<dyn FnOnce() + 'a>;

#[track_caller]
fn run(program: &str, args: &[&dyn AsRef<std::ffi::OsStr>]) -> String {
    let output = Output::of(Command::new(program).args(args));
    assert_eq!(output.code, Some(0), "{program}: {}", output.stderr);
    output.stdout
}

impl<'a> Disk<'a> {
    fn mount(file_system: &str, mount_point: PathBuf) -> Self {
        let disk = Self { images: TempDir::new().unwrap(), mount_point, cuts: Vec::new() };
        let image = disk.images.path().join("live");
        // XFS takes no smaller one.
        fs::File::create(&image).unwrap().set_len(320 << 20).unwrap();
        run(&format!("mkfs.{file_system}"), &[&"-q", &image]);
        fs::create_dir(&disk.mount_point).unwrap();
        run("mount", &[&"-o", &"loop", &image, &disk.mount_point]);
        disk
    }

    /// Copies the image now. `check` runs at the end, with that copy mounted in the original's place.
    fn cut(&mut self, after: &'static str, check: impl FnOnce() + 'a) {
        let device = run("findmnt", &[&"-no", &"SOURCE", &self.mount_point]);
        let activity =
            || fs::read_to_string(format!("/sys/block/{}/stat", device.trim().trim_start_matches("/dev/")));
        let (live, copy) = (self.images.path().join("live"), self.images.path().join(after));
        // A copy that was taken during a write is of no one moment.
        wait_until("the disk rests for one copy", || {
            let before = activity().unwrap();
            run("cp", &[&"--sparse=always", &live, &copy]);
            activity().unwrap() == before
        });
        self.cuts.push((after, Box::new(check)));
    }

    fn check_cuts(self) {
        for (after, check) in self.cuts {
            eprintln!("after {after}");
            wait_until("it is unmounted", || {
                Output::of(Command::new("umount").arg(&self.mount_point)).code == Some(0)
            });
            run("mount", &[&"-o", &"loop", &self.images.path().join(after), &self.mount_point]);
            check();
        }
        run("umount", &[&"--lazy", &self.mount_point]);
    }
}

/// Runs the calling test again as root in a mount namespace of its own, with which its mounts end.
fn in_own_mounts(test: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        return test();
    }
    let mut again = Command::new(if nix::unistd::geteuid().is_root() { "env" } else { "sudo" });
    if !nix::unistd::geteuid().is_root() {
        again.args(["--non-interactive", "--preserve-env", "env"]);
    }
    again.arg(format!("PATH={}:/usr/sbin:/sbin", std::env::var("PATH").unwrap())).arg(format!("{INSIDE}=1"));
    again.args(["unshare", "--mount"]).arg(std::env::current_exe().unwrap());
    let output = again.args(["--exact", std::thread::current().name().unwrap()]).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains("1 passed"), "{said}");
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}

/// Gives the records in the tree `$kind` of a Berth that is not running, as JSON.
macro_rules! records {
    ($berth:expr, $kind:literal) => {{
        #[derive(Deserialize, Serialize)]
        struct Any(Value);
        impl Record for Any {
            const KIND: &'static str = $kind;
            const VERSION: u32 = u32::MAX;
        }
        let loaded =
            block_on(async { Store::open(&$berth.paths().db()).await?.load::<Any>().await }).unwrap();
        assert_eq!(loaded.damaged, [""; 0]);
        json!(loaded.records)
    }};
}

/// Gives all that a bundle holds, as text.
fn bundle(berth: &Berth, owner: Owner) -> String {
    let paths = berth.paths().with_key_file(berth.key_file());
    let read = block_on(async { Store::open_sealed(&paths).await?.read_blobs(&owner, |_| true).await });
    read.unwrap().unwrap().1.values().map(|bytes| String::from_utf8_lossy(bytes)).collect()
}

#[derive(Deserialize, Serialize)]
struct Text {
    text: String,
}

impl Record for Text {
    const KIND: &'static str = "texts";
    const VERSION: u32 = 1;
}

/// Nothing else writes here, whose syncs could make up for one that the store leaves out.
fn cut_the_store(file_system: &str) {
    let berth = Berth::new();
    let berth = &berth.env("STATE_DIR", berth.dir().join("disk/new/state"));
    let mut disk = Disk::mount(file_system, berth.dir().join("disk"));
    let store = block_on(Store::open(&berth.paths().db())).unwrap();
    let put = |key: &str, bytes: usize| block_on(store.put(key, &Text { text: "x".repeat(bytes) })).unwrap();
    let has = |expected: Vec<usize>| {
        move || {
            let texts = records!(berth, "texts");
            let lengths = texts.as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap().len());
            assert_eq!(lengths.collect::<Vec<_>>(), expected);
        }
    };
    put("a", 10);
    disk.cut("a first record", has(vec![10]));
    put("b", 300_000);
    disk.cut("a record that sled keeps in a file of its own", has(vec![10, 300_000]));
    block_on(store.remove::<Text>(vec!["a".into()])).unwrap();
    // These make sled write the large record anew, and go on to new segments of its log.
    std::thread::scope(|scope| {
        for key in ["c", "d", "e", "f"] {
            scope.spawn(move || (0..8).for_each(|round| put(key, 40_000 + round)));
        }
    });
    disk.cut("writers side by side", has(vec![300_000, 40_007, 40_007, 40_007, 40_007]));
    drop(store);
    disk.check_cuts();
}

fn cut_berth(file_system: &str) {
    let (site, berth) = (shop(), Berth::new());
    let on_disk = |name: &str| berth.dir().join("disk").join(name);
    let berth = &berth
        .env("STATE_DIR", on_disk("var/state"))
        .env("BERTH_KEY_FILE", on_disk("keys/key"))
        .env("BERTH_CONFIG", on_disk("etc/berth.toml"));
    let (url, site) = (&site.url("/"), &site);
    let mut disk = Disk::mount(file_system, on_disk(""));

    berth.ok(&["allow", &site.host()]);
    disk.cut("berth allow", || {
        assert_contains(fs::read_to_string(berth.config_file()).unwrap(), site.host())
    });
    let add = ["credential", "add", "shop", "--origin", url, "--password-stdin"];
    assert_eq!(berth.piping(&add, "the shop's password").code, Some(0));
    disk.cut("a credential", || assert_contains(bundle(berth, Owner::Credentials), "the shop's password"));
    upload(berth, "a.txt", b"alpha");
    disk.cut("an upload", || {
        assert_eq!(fs::read(berth.paths().uploads_dir().join("owner/a.txt")).unwrap(), b"alpha")
    });

    oauth::store_some(berth);
    disk.cut("a password, a client, a grant and a token", || {
        let found =
            [records!(berth, "passwords"), records!(berth, "oauth-clients"), records!(berth, "oauth-grants")];
        assert_eq!(
            [&found[0][0]["of"], &found[1][0]["name"], &found[2][0]["principal"]],
            ["operator", "Web", "web"]
        );
        assert_eq!(records!(berth, "tokens")[0]["name"], "laptop");
    });
    berth.ok(&["token", "revoke", "laptop"]);
    disk.cut("a revocation", || {
        assert_eq!(records!(berth, "tokens"), json!([]));
        assert_contains(berth.ok(&["audit", "list"]), "(revoke)");
        berth.ok(&["audit", "verify"]);
    });

    let session = log_in(berth, url);
    session.ok("save_browser_state", json!({"name": "ada"}));
    disk.cut("a saved login", || {
        assert_contains(
            bundle(berth, Owner::Login { principal: "owner".into(), name: "ada".into() }),
            SECRETS[0].1,
        );
    });
    session.ok("save_page", json!({"format": "png"}));
    let artifacts = files_in(&berth.paths().artifacts_dir());
    disk.cut("an artifact", move || {
        assert!(artifacts.len() == 1 && files_in(&berth.paths().artifacts_dir()) == artifacts)
    });

    let (keys, stored_passkeys) = (site.cross_site_url("/keys"), || bundle(berth, Owner::Credentials));
    site.page("/keys", passkeys::ASKING_PAGE);
    berth.ok(&["allow", &site.cross_site_host()]);
    passkeys::import_one(berth);
    disk.cut("a passkey", move || assert_contains(stored_passkeys(), r#""counter":7"#));
    let signer = session.client.session_at(keys);
    signer.ok("click", json!({"selector": "#use", "passkey": "ada"}));
    assert_eq!(site.wait_for("/signed").query, "counter=8");
    disk.cut("a signature", move || assert_contains(stored_passkeys(), r#""counter":8"#));
    signer.ok("mock_requests", json!({"url": "/mocked", "body": "A stand-in"}));
    let id = signer.id.clone();
    disk.cut("a mock", move || {
        berth.client().attach(&id).goto(site.url("/mocked")).says("A stand-in");
        berth.ok(&["down"]);
    });
    signer.close();

    let config = fs::read_to_string(berth.config_file()).unwrap();
    berth.write_config(format!("{config}\n[principals.owner]\nallow = ['127.0.0.1']\nunlisted = 'ask'"));
    fs::File::open(berth.config_file()).unwrap().sync_all().unwrap();
    let other = session.client.session();
    other.call("navigate", json!({"url": site.cross_site_url("/")})).has_code("approval_required");
    let held = berth.json(&["approvals", "list"])[0]["id"].as_str().unwrap().to_owned();
    berth.run(&["approvals", "approve", &held, "--for", "always"]);
    disk.cut("an approval", || {
        assert_eq!(records!(berth, "approvals").as_array().unwrap().len(), 1);
        assert_eq!(records!(berth, "grants")[0]["origin"], site.cross_site_url(""));
        assert_contains(berth.ok(&["audit", "list"]), "(decision)");
    });
    berth.env("MAX_IDLE_HOURS", "0.0000003").ok(&["reaper", "--once"]);
    let id = other.id.clone();
    disk.cut("an expiry", move || {
        assert_eq!(records!(berth, "expired")[0]["id"], id);
        assert_eq!(records!(berth, "sessions").as_array().unwrap().len(), 1);
    });
    session.ok("request_human_takeover", json!({}));
    let id = session.id.clone();
    disk.cut("a link", move || {
        assert_eq!(records!(berth, "tickets")[0]["session"], id);
        let session = berth.client().attach(&id);
        session.snapshot();
        let stored = session.eval("stored()");
        SECRETS.iter().for_each(|(kind, secret)| assert_eq!(stored[kind], *secret));
        assert_contains(berth.ok(&["credential", "list"]), url.trim_end_matches('/'));
        berth.ok(&["down"]);
    });

    let closed = session.client.session_at(url);
    closed.ok("save_page", json!({"format": "mhtml"}));
    closed.close();
    let id = closed.id.clone();
    disk.cut("a closing", move || assert_eq!(records!(berth, "ended")[0]["id"], id));

    let backup = on_disk("backup").to_str().unwrap().to_owned();
    berth.ok(&["backup", &backup]);
    let whole = fs::read(&backup).unwrap();
    disk.cut("a backup", move || assert!(fs::read(on_disk("backup")).unwrap() == whole));
    berth.ok(&["down"]);
    let restored = berth.env("STATE_DIR", on_disk("restored/state"));
    restored.ok(&["restore", &backup]);
    disk.cut("a restore", move || {
        assert_contains(bundle(&restored, Owner::Credentials), "the shop's password");
        assert_eq!(fs::read(restored.paths().uploads_dir().join("owner/a.txt")).unwrap(), b"alpha");
    });
    drop((session, signer, other, closed));
    disk.check_cuts();
}

/// Only an attached Chrome's contexts have records.
fn cut_a_context(file_system: &str) {
    let (host, berth) = (Berth::new(), Berth::new());
    let (mut chrome, port, _) = crate::sessions::chrome::debuggable_chrome(&host);
    let berth = &berth
        .env("STATE_DIR", berth.dir().join("disk/state"))
        .env("BROWSER_URL", format!("http://127.0.0.1:{port}"));
    let mut disk = Disk::mount(file_system, berth.dir().join("disk"));
    let id = berth.client().session().id.clone();
    disk.cut("a context", move || assert_eq!(records!(berth, "contexts")[0]["session"], id));
    berth.ok(&["down"]);
    chrome.kill().and_then(|()| chrome.wait()).unwrap();
    disk.check_cuts();
}

/// The mark of an action must be there while the action runs.
fn cut_a_mark(file_system: &str) {
    use berth_store::requests::{Mark, Marks, Outlasts, RequestKey};
    let directory = TempDir::new().unwrap();
    let mut disk = Disk::mount(file_system, directory.path().join("disk"));
    let marks = Marks::at(&disk.mount_point.join("requests"));
    let [first, second] = [b"a", b"b"].map(|name| Mark::new(RequestKey::of(&[name])).unwrap());
    marks.add(&first, Outlasts::Restart).unwrap();
    marks.add(&second, Outlasts::PowerCut).unwrap();
    disk.cut("a mark", move || assert!(marks.list().iter().any(|(mark, _)| *mark == second)));
    disk.check_cuts();
}

/// The client's own process writes a project's file, and nothing else syncs that disk.
fn cut_a_project(file_system: &str) {
    let directory = TempDir::new().unwrap();
    let root = &directory.path().join("disk");
    let mut disk = Disk::mount(file_system, root.clone());
    let project = berth_project::Project::new(std::slice::from_ref(root), None, &[]).unwrap();
    for (after, text) in [("a new file in new folders", "one"), ("a file that replaces it", "two")] {
        let place = project.place(&project.root_ids()[0], "out/deep/notes.txt").unwrap();
        let mut draft = place.draft().unwrap();
        draft.append(text.as_bytes()).unwrap();
        place.keep(draft, false).unwrap();
        disk.cut(after, move || {
            let files = files_in(&root.join("out")).into_values().collect::<Vec<_>>();
            assert_eq!(fs::read_to_string(root.join("out/deep/notes.txt")).unwrap(), text);
            assert_eq!(files.len(), 1);
        });
    }
    drop(project);
    disk.check_cuts();
}

fn cut_all(file_system: &str) {
    in_own_mounts(|| {
        cut_the_store(file_system);
        cut_a_mark(file_system);
        cut_a_project(file_system);
        cut_a_context(file_system);
        cut_berth(file_system);
    });
}

#[test]
fn what_was_acknowledged_outlasts_a_power_cut_on_ext4() {
    cut_all("ext4");
}

#[test]
fn what_was_acknowledged_outlasts_a_power_cut_on_xfs() {
    cut_all("xfs");
}

#[test]
fn what_was_acknowledged_outlasts_a_power_cut_on_btrfs() {
    cut_all("btrfs");
}
