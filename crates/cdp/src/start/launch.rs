//! Runs Chrome on a pipe, with no debugging port.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;
use std::{fs, io};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::{Pid, geteuid};
use tokio::net::UnixStream;
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::stderr::StderrTail;
use super::{RevocationList, StartError, flags, pipe, version};
use crate::Connection;
use crate::protocol::browser;

const START_TIMEOUT: Duration = Duration::from_secs(45);
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
/// Chrome puts a socket under `TMPDIR`, and aborts when the path to it exceeds 107 bytes.
const MAX_TMPDIR_BYTES: usize = 56;
/// On macOS it reads a variable of its own, and the socket's path may have 253 bytes.
const MAX_MAC_TMPDIR_BYTES: usize = 200;

const PROFILE: &str = "profile";
const TEMPORARY: &str = "tmp";

/// A launched Chrome. Dropping it kills it; [`Process::stop`] also removes its files.
pub struct Process {
    child: Child,
    group: Group,
    stderr: StderrTail,
    scratch: PathBuf,
    is_google_chrome: bool,
}

/// Chrome with its helpers, and any wrapper script.
struct Group(Pid);

impl Drop for Group {
    fn drop(&mut self) {
        // Nothing in the profile is kept, so a gentle stop would only be slower.
        let _ = killpg(self.0, Signal::SIGKILL);
    }
}

/// Starts `program` and waits until it answers. All that it writes goes into `scratch`, which is
/// emptied first. Call it from a thread that lasts: Chrome dies with that thread.
pub async fn launch(program: &Path, scratch: &Path) -> Result<(Connection, Process), StartError> {
    launch_with(program, scratch, &LaunchOptions::default()).await
}

/// What the operator has chosen for a launched Chrome.
#[derive(Default)]
pub struct LaunchOptions {
    pub revocations: Option<RevocationList>,
    /// The further certificate authorities that it trusts, each in base64.
    pub authorities: Vec<String>,
    /// Whether it has real windows.
    pub is_headed: bool,
    /// The variables of this process that it does not inherit.
    pub withheld_variables: Vec<OsString>,
}

/// Starts `program` as [`launch`] does, with the operator's choices.
pub async fn launch_with(
    program: &Path,
    scratch: &Path,
    options: &LaunchOptions,
) -> Result<(Connection, Process), StartError> {
    let version = version::of(program).await;
    version::check(program.display(), version.as_ref().filter(|it| it.is_chromes_number).map(|it| it.major))?;
    prepare(scratch, options).map_err(|cause| StartError::Profile { path: scratch.to_owned(), cause })?;
    let (pipe, mut process) = spawn(program, scratch, version, options)
        .map_err(|cause| StartError::Spawn { program: program.to_owned(), cause })?;
    let connection = pipe::connect(pipe);

    let root = connection.root();
    let answer = tokio::select! {
        answer = timeout(START_TIMEOUT, root.send::<version::Reported>(browser::GetVersionParams::default())) => Some(answer),
        _ = process.exited() => None,
    };
    let what = match answer {
        Some(Ok(Ok(reported))) => {
            if let Err(too_old) = version::check(program.display(), reported.major()) {
                connection.close();
                process.stop().await;
                return Err(too_old);
            }
            forbid_crash_dumps(scratch);
            return Ok((connection, process));
        }
        Some(Err(_)) => format!("did not answer within {} s of its start", START_TIMEOUT.as_secs()),
        Some(Ok(Err(_))) | None => match timeout(EXIT_TIMEOUT, process.exited()).await {
            Ok(Some(status)) => format!("ended as it started ({status})"),
            _ => "closed its DevTools pipe as it started".to_owned(),
        },
    };
    connection.close();
    Err(StartError::NoAnswer { program: program.to_owned(), what, stderr: process.stop().await })
}

impl Process {
    pub fn pid(&self) -> u32 {
        self.group.0.as_raw().unsigned_abs()
    }

    /// Returns whether the browser is Google Chrome rather than Chromium.
    pub fn is_google_chrome(&self) -> bool {
        self.is_google_chrome
    }

    pub async fn exited(&mut self) -> Option<ExitStatus> {
        self.child.wait().await.ok()
    }

    /// Returns the last lines that Chrome printed.
    pub async fn stop(self) -> String {
        let Self { mut child, group, stderr, scratch, .. } = self;
        drop(group);
        let _ = timeout(EXIT_TIMEOUT, child.wait()).await;
        // The helpers share this stream, so its end means that none can write another file.
        let last_words = stderr.last_words().await;
        if let Ok(Err(error)) = tokio::task::spawn_blocking(move || empty(&scratch)).await {
            tracing::warn!("cannot remove Chrome's profile: {error}");
        }
        last_words
    }
}

fn spawn(
    program: &Path,
    scratch: &Path,
    version: Option<version::Version>,
    options: &LaunchOptions,
) -> io::Result<(UnixStream, Process)> {
    let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
    ours.set_nonblocking(true)?;
    let (stderr, stderr_end) = io::pipe()?;
    let stderr = tokio::net::unix::pipe::Receiver::from_owned_fd(stderr.into())?;

    let mut profile = OsString::from("--user-data-dir=");
    profile.push(scratch.join(PROFILE));
    let temporary = match scratch.join(TEMPORARY) {
        path if path.as_os_str().len() <= MAX_TMPDIR_BYTES => path,
        _ => Path::new(berth_sys::process::WORKING_DIRECTORY).join(TEMPORARY),
    };
    let mac_temporary =
        Some(scratch.join(TEMPORARY)).filter(|it| it.as_os_str().len() <= MAX_MAC_TMPDIR_BYTES);
    let mut command = Command::new(program);
    for name in &options.withheld_variables {
        command.env_remove(name);
    }
    command
        .args(flags::flags(geteuid().is_root(), version.as_ref().map(|it| it.major), options))
        .arg(profile)
        .current_dir(scratch)
        .env("TMPDIR", temporary)
        .envs(mac_temporary.map(|it| ("MAC_CHROMIUM_TMPDIR", it)))
        // Without a UTF-8 locale Chrome calls a download "download" if its name is not ASCII.
        .env("LC_ALL", "C.UTF-8")
        .env("LANGUAGE", language())
        .env("BREAKPAD_DUMP_LOCATION", scratch.join(TEMPORARY))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(stderr_end)
        .process_group(0);
    berth_sys::child::bind_to_parent(command.as_std_mut(), theirs.into());

    let child = command.spawn()?;
    let pid =
        child.id().and_then(|id| id.try_into().ok()).ok_or_else(|| io::Error::other("it has no pid"))?;
    let group = Group(Pid::from_raw(pid));
    let is_google_chrome = version.is_some_and(|it| it.is_google_chrome);
    let process = Process {
        child,
        group,
        stderr: StderrTail::follow(stderr),
        scratch: scratch.to_owned(),
        is_google_chrome,
    };
    Ok((UnixStream::from_std(ours)?, process))
}

/// A dump holds a page's memory in the clear, and dumps pile up. No flag stops them without harm,
/// but the crash handler writes none once the folder in which it begins them has gone.
fn forbid_crash_dumps(scratch: &Path) {
    let _ = fs::remove_dir_all(scratch.join(TEMPORARY).join("new"));
}

fn prepare(scratch: &Path, options: &LaunchOptions) -> io::Result<()> {
    empty(scratch)?;
    let default = scratch.join(PROFILE).join("Default");
    fs::create_dir_all(scratch.join(TEMPORARY))?;
    fs::create_dir_all(&default)?;
    options.revocations.iter().try_for_each(|list| list.install(&scratch.join(PROFILE)))?;
    let mut preferences: serde_json::Value = serde_json::from_str(flags::PREFERENCES)?;
    // This is where Chrome's policy `CACertificates` ends up.
    preferences["certificates"] = serde_json::json!({ "ca_certificates": options.authorities });
    fs::write(default.join("Preferences"), preferences.to_string())
}

fn empty(scratch: &Path) -> io::Result<()> {
    [PROFILE, TEMPORARY].into_iter().try_for_each(|name| match fs::remove_dir_all(scratch.join(name)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    })
}

/// The language that Chrome would take from Berth's environment.
fn language() -> std::ffi::OsString {
    let mut values = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(std::env::var_os);
    values.find(|it| !it.is_empty()).unwrap_or_default()
}
