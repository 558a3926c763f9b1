//! One installation of Berth, apart from every other on the machine.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock};

use berth_config::Paths;
use parking_lot::Mutex;
use serde_json::Value;
use tempfile::TempDir;

use super::{Client, Process, Session, Site, poll, processes};

/// All that is taken from the environment in which the tests run.
const INHERITED: [&str; 6] =
    ["PATH", "LANG", "BERTH_CHROME", "RUST_LOG", "RUST_BACKTRACE", "LD_LIBRARY_PATH"];

/// The path of one of Berth's seven programs.
pub fn binary(name: &str) -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_berth")).with_file_name(name)
}

/// A home, a state directory, a settings file and a key of its own. Nothing runs until a client or a
/// command starts it, and everything is stopped when the last clone or client is dropped.
#[derive(Clone)]
pub struct Berth {
    root: Arc<Root>,
    env: BTreeMap<String, OsString>,
    /// Set on the common installation.
    guest: Option<Arc<Guest>>,
}

/// A session in the common installation, which is closed when this is dropped.
struct Guest(Mutex<Command>);

impl Drop for Guest {
    fn drop(&mut self) {
        Output::within_deadline(self.0.get_mut());
    }
}

/// A static is never dropped, so a shell clears it away once this process has closed the shell's input.
static COMMON: LazyLock<(Berth, Child)> = LazyLock::new(|| {
    let berth = Berth::new();
    let mut janitor = berth.command("sh");
    janitor.args(["-c", r#"read -r _; "$0" down; rm -r "${HOME%/home}""#]).arg(binary("berth"));
    let janitor = janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    // Chrome would stop whenever it had no session.
    berth.client().session();
    (berth, janitor)
});

impl Berth {
    /// A session on `site` in the one installation that tests share, since starting Chrome is most of
    /// what a short test costs.
    #[track_caller]
    pub(super) fn in_common(site: &Site) -> (Self, Session) {
        let berth = COMMON.0.allowing(site);
        let session = berth.client().session_at(site.url("/"));
        let mut close = command(binary("berth").as_os_str(), &berth.env);
        close.args(["sessions", "close", &session.id]);
        (Self { guest: Some(Arc::new(Guest(Mutex::new(close)))), ..berth }, session)
    }

    pub fn new() -> Self {
        let directory = tempfile::Builder::new().prefix("berth-e2e-").tempdir_in("/tmp").unwrap();
        let path = directory.path().to_owned();
        fs::create_dir(path.join("home")).unwrap();
        let env = INHERITED.iter().filter_map(|name| Some((name.to_string(), std::env::var_os(name)?)));
        Self { root: Arc::new(Root { directory, used: Mutex::default() }), env: env.collect(), guest: None }
            .env("HOME", path.join("home"))
            .env("STATE_DIR", path.join("state"))
            .env("BERTH_CONFIG", path.join("berth.toml"))
            .env("BERTH_KEY_FILE", path.join("key"))
            .env("TAKEOVER_BIND", "127.0.0.1:0")
    }

    /// The same installation, with a variable set for what is started through the result.
    pub fn env(&self, name: &str, value: impl AsRef<OsStr>) -> Self {
        let mut changed = self.clone();
        changed.env.insert(name.to_owned(), value.as_ref().to_owned());
        changed
    }

    pub fn without_env(&self, name: &str) -> Self {
        let mut changed = self.clone();
        changed.env.remove(name);
        changed
    }

    /// The same installation, whose clients may also reach `site` under both its names.
    pub fn allowing(&self, site: &Site) -> Self {
        let mut entries = self.env.get("BERTH_ALLOW_PRIVATE").cloned().unwrap_or_default();
        if !entries.is_empty() {
            entries.push(",");
        }
        entries.push(format!("{},{}", site.host(), site.cross_site_host()));
        self.env("BERTH_ALLOW_PRIVATE", entries)
    }

    /// A directory for the test's own files, removed at the end.
    pub fn dir(&self) -> &Path {
        self.root.directory.path()
    }

    pub fn state_dir(&self) -> PathBuf {
        PathBuf::from(&self.env["STATE_DIR"])
    }

    pub fn config_file(&self) -> PathBuf {
        PathBuf::from(&self.env["BERTH_CONFIG"])
    }

    pub fn key_file(&self) -> PathBuf {
        PathBuf::from(&self.env["BERTH_KEY_FILE"])
    }

    pub fn paths(&self) -> Paths {
        Paths::new(&self.state_dir(), &self.config_file()).unwrap()
    }

    pub fn write_config(&self, toml: impl AsRef<[u8]>) {
        assert!(self.guest.is_none(), "other tests share this installation");
        fs::write(self.config_file(), toml).unwrap();
    }

    /// What the detached daemons have printed.
    pub fn log(&self) -> String {
        let log = Paths::new(&self.state_dir(), &self.config_file()).map(|paths| fs::read(paths.log_file()));
        String::from_utf8_lossy(&log.ok().and_then(Result::ok).unwrap_or_default()).into_owned()
    }

    /// Starts `berth-mcp` and shakes hands with it.
    pub fn client(&self) -> Client {
        Client::connect(self)
    }

    /// A command for any program, with this installation's environment and no other.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut used = self.root.used.lock();
        if !used.contains(&self.env) {
            used.push(self.env.clone());
        }
        command(program.as_ref(), &self.env)
    }

    /// Runs `berth ARGS` to its end.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Output {
        assert!(self.guest.is_none(), "other tests share this installation");
        Output::of(self.command(binary("berth")).args(args))
    }

    /// The same with `input` on its standard input.
    #[track_caller]
    pub fn piping(&self, args: &[&str], input: &str) -> Output {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
        Output::of(self.command(binary("berth")).args(args).stdin(file))
    }

    /// Runs `berth ARGS`, which must succeed, and gives its standard output.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.code, Some(0), "berth {args:?} failed: {output:#?}");
        output.stdout
    }

    /// Runs `berth ARGS --json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat())).unwrap()
    }

    /// The live processes of this installation: Berth's programs and Chrome's.
    pub fn processes(&self) -> Vec<Process> {
        processes::processes_in(self.dir())
    }

    /// Those of [`Self::processes`] that run the program `name`, such as `berth-listener`.
    pub fn processes_named(&self, name: &str) -> Vec<Process> {
        self.processes().into_iter().filter(|process| process.program == name).collect()
    }
}

fn command(program: &OsStr, env: &BTreeMap<String, OsString>) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(env).stdin(Stdio::null());
    command
}

struct Root {
    directory: TempDir,
    /// Each environment in which something was started: they may name several state directories.
    used: Mutex<Vec<BTreeMap<String, OsString>>>,
}

impl Drop for Root {
    fn drop(&mut self) {
        let mut used = std::mem::take(self.used.get_mut());
        // A test of bad settings may name any directory, and only its own are to be touched.
        used.retain(|env| {
            let place = ["STATE_DIR", "XDG_STATE_HOME", "HOME"].iter().find_map(|name| env.get(*name));
            place.is_some_and(|place| Path::new(place).starts_with(self.directory.path()))
        });
        used.dedup_by(|a, b| a.get("STATE_DIR") == b.get("STATE_DIR"));
        for env in &used {
            Output::within_deadline(command(binary("berth").as_os_str(), env).arg("down"));
        }
        // A `berth up` that was only just starting has not heard `berth down`.
        poll(|| {
            let left = processes::processes_in(self.directory.path());
            left.iter().for_each(Process::kill);
            left.is_empty().then_some(())
        });
        for env in &used {
            let (Some(state), Some(config)) = (env.get("STATE_DIR"), env.get("BERTH_CONFIG")) else {
                continue;
            };
            let Ok(paths) = Paths::new(state.as_ref(), config.as_ref()) else { continue };
            if let (true, Ok(log)) = (std::thread::panicking(), fs::read(paths.log_file())) {
                eprintln!("---- the daemons' log ----\n{}", String::from_utf8_lossy(&log));
            }
            // That of a long state path is outside the temporary directory.
            let _ = fs::remove_dir_all(paths.run_dir());
        }
    }
}

/// How a command ended.
#[derive(Debug)]
pub struct Output {
    /// `None` when a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Runs `command` to its end.
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let Some(output) = Self::within_deadline(command) else { panic!("{command:?} did not start or end") };
        output
    }

    fn within_deadline(command: &mut Command) -> Option<Self> {
        // Files, as a pipe would stay open in any daemon that the command leaves running.
        let (stdout, stderr) = (tempfile::tempfile().ok()?, tempfile::tempfile().ok()?);
        let mut child =
            command.stdout(stdout.try_clone().ok()?).stderr(stderr.try_clone().ok()?).spawn().ok()?;
        let status = poll(|| child.try_wait().ok()?);
        let _ = child.kill();
        let _ = child.wait();
        Some(Self { code: status?.code(), stdout: contents(stdout)?, stderr: contents(stderr)? })
    }
}

fn contents(mut file: fs::File) -> Option<String> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
