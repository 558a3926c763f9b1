//! Where the state, the sockets and the settings file are.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::environment::KEY;
use crate::{ConfigError, Environment, private_dir, system};

/// A socket's path has 108 bytes on Linux and 104 on macOS. This leaves 24 for its name.
const MAX_RUN_DIR_BYTES: usize = 78;
/// Half of `PATH_MAX`, which leaves room for the deepest file in Chrome's profile.
const MAX_STATE_DIR_BYTES: usize = 2048;

const DB: &str = "db";
const RUN: &str = "run";
const CHROME: &str = "chrome-scratch";
const ARTIFACTS: &str = "artifacts";
const UPLOADS: &str = "uploads";
const LOGS: &str = "logs";
const AUDIT: &str = "audit";
const CHECKPOINTS: &str = "checkpoints";
const REQUESTS: &str = "requests";
const NODE: &str = "node";
const RESTORING: &str = "restoring";
const REPLACED: &str = "replaced-";
const LOG: &str = "berth.log";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paths {
    state: PathBuf,
    run: PathBuf,
    config: PathBuf,
    key: PathBuf,
    is_system: bool,
}

impl Paths {
    pub fn from_env() -> Result<Self, ConfigError> {
        Self::resolve(&Environment::of_process())
    }

    pub fn resolve(environment: &Environment) -> Result<Self, ConfigError> {
        let is_system = environment.uses_system_install();
        let state = match environment.path("STATE_DIR")? {
            _ if is_system => system::STATE.into(),
            Some(path) => path,
            None => environment.xdg("XDG_STATE_HOME", ".local/state")?,
        };
        let config = match environment.path("BERTH_CONFIG")? {
            Some(path) => path,
            None => environment.config_dir()?.join("berth.toml"),
        };
        let key = environment.key_file(&config)?;
        if is_system {
            return Ok(Self {
                state: without_links(&state),
                run: system::RUN.into(),
                config,
                key,
                is_system,
            });
        }
        Ok(Self::new(&state, &config)?.with_key_file(key))
    }

    /// Makes the paths from two absolute ones. The key is beside the settings file.
    pub fn new(state_dir: &Path, config_file: &Path) -> Result<Self, ConfigError> {
        let length = state_dir.as_os_str().len();
        if length > MAX_STATE_DIR_BYTES {
            let problem = format!("the path is too long ({length} bytes; {MAX_STATE_DIR_BYTES} at most)");
            return Err(ConfigError::Variable { name: "STATE_DIR", problem });
        }
        let state = without_links(state_dir);
        let run = match state.join(RUN) {
            run if run.as_os_str().len() <= MAX_RUN_DIR_BYTES => run,
            _ => short_run_dir(&state)?,
        };
        let key = config_file.with_file_name(KEY);
        Ok(Self { state, run, config: config_file.to_owned(), key, is_system: false })
    }

    pub fn with_key_file(self, key: PathBuf) -> Self {
        Self { key, ..self }
    }

    /// Whether the daemons have accounts of their own, and systemd starts them.
    pub fn is_system(&self) -> bool {
        self.is_system
    }

    /// Makes the directories, private to this account. In a system install systemd has made them.
    pub fn create(&self) -> Result<(), ConfigError> {
        if self.is_system {
            return Ok(());
        }
        self.check_vault()?;
        private_dir::make(&self.state)?;
        let is_ours = self.holds_only_our_files();
        if is_ours {
            private_dir::tighten(&self.state)?;
        }
        if let Some(shared) = self.run.parent().filter(|parent| *parent != self.state) {
            private_dir::make(shared)?;
            private_dir::check(shared)?;
        }
        for directory in [self.run_dir(), self.db(), self.chrome_dir()] {
            private_dir::make(&directory)?;
            if is_ours {
                private_dir::tighten(&directory)?;
            }
            private_dir::check(&directory)?;
        }
        Ok(())
    }

    /// Whether the state directory is plainly Berth's, and not, say, someone's home or `/tmp`.
    pub fn holds_only_our_files(&self) -> bool {
        let is_sticky = fs::metadata(&self.state).is_ok_and(|metadata| metadata.mode() & 0o1000 != 0);
        let is_ours = |name: &str| {
            [
                DB,
                RUN,
                CHROME,
                ARTIFACTS,
                UPLOADS,
                LOGS,
                AUDIT,
                CHECKPOINTS,
                REQUESTS,
                NODE,
                RESTORING,
                "berth.toml",
            ]
            .contains(&name)
                || name.starts_with(LOG)
                || name.starts_with(REPLACED)
        };
        !is_sticky
            && fs::read_dir(&self.state).is_ok_and(|entries| {
                entries.flatten().all(|entry| entry.file_name().to_str().is_some_and(is_ours))
            })
    }

    pub fn state_dir(&self) -> PathBuf {
        self.state.clone()
    }

    pub fn db(&self) -> PathBuf {
        self.state.join(DB)
    }

    /// Whether the state directory has a single machine's store in it.
    pub fn holds_store(&self) -> bool {
        std::fs::read_dir(self.db()).is_ok_and(|mut entries| entries.next().is_some())
    }

    /// The sealed site data of sessions and saved logins.
    pub fn checkpoints_dir(&self) -> PathBuf {
        self.state.join(CHECKPOINTS)
    }

    /// Holds a mark for each action whose answer was not delivered.
    pub fn requests_dir(&self) -> PathBuf {
        self.state.join(REQUESTS)
    }

    /// Returns the directories that a backup holds and a restore replaces.
    pub fn data_dirs(&self) -> [PathBuf; 4] {
        [self.db(), self.checkpoints_dir(), self.artifacts_dir(), self.uploads_dir()]
    }

    /// Where a backup is unpacked.
    pub fn restoring_dir(&self) -> PathBuf {
        self.state.join(RESTORING)
    }

    /// Where the restore at that time put what it replaced.
    pub fn replaced_dir(&self, at_ms: u64) -> PathBuf {
        self.state.join(format!("{REPLACED}{at_ms}"))
    }

    pub fn key_file(&self) -> PathBuf {
        self.key.clone()
    }

    /// Whatever links lead to either.
    pub fn key_is_in(&self, directory: &Path) -> bool {
        without_links(&self.key).starts_with(without_links(directory))
    }

    /// Scratch space for Chrome's profile.
    pub fn chrome_dir(&self) -> PathBuf {
        self.state.join(CHROME)
    }

    /// Holds a directory for each session.
    pub fn artifacts_dir(&self) -> PathBuf {
        self.state.join(ARTIFACTS)
    }

    /// Holds a directory of console and network records for each session.
    pub fn logs_dir(&self) -> PathBuf {
        self.state.join(LOGS)
    }

    /// Where a node of a cluster keeps its working copies of artifacts, uploads and logs.
    pub fn node_dir(&self) -> PathBuf {
        self.state.join(NODE)
    }

    /// The file that says that a cluster has taken this store's place.
    pub fn moved_file(&self) -> PathBuf {
        self.state.join("moved-to-cluster")
    }

    pub fn audit_dir(&self) -> PathBuf {
        self.state.join(AUDIT)
    }

    /// Holds a directory for each principal.
    pub fn uploads_dir(&self) -> PathBuf {
        self.state.join(UPLOADS)
    }

    /// What the daemons print under `berth up --detach`.
    pub fn log_file(&self) -> PathBuf {
        self.state.join(LOG)
    }

    pub fn site_tools_dir(&self) -> PathBuf {
        self.config_file().with_file_name("tools")
    }

    /// Holds the certificate authorities that `berth trust --ca` has added.
    pub fn authorities_dir(&self) -> PathBuf {
        self.config_file().with_file_name("authorities")
    }

    pub fn config_file(&self) -> PathBuf {
        self.config.clone()
    }

    /// Returns the directory of the sockets and locks.
    pub fn run_dir(&self) -> PathBuf {
        self.run.clone()
    }

    pub fn agent_socket(&self) -> PathBuf {
        self.sockets_of("agent").join("agent.sock")
    }

    pub fn operator_socket(&self) -> PathBuf {
        self.sockets_of("operator").join("operator.sock")
    }

    /// Names the settings file while the listener's rules are from it.
    pub(crate) fn settings_marker(&self) -> PathBuf {
        self.sockets_of("operator").join("settings-in-force")
    }

    /// Returns the socket of the takeover daemon, which faces the network and so gets less than the operator.
    pub fn people_socket(&self) -> PathBuf {
        self.sockets_of("people").join("people.sock")
    }

    pub fn egress_socket(&self) -> PathBuf {
        self.sockets_of("egress").join("egress.sock")
    }

    pub fn egress_ports_socket(&self) -> PathBuf {
        self.sockets_of("egress").join("egress-ports.sock")
    }

    /// Returns the directory of one kind of socket. In a system install each kind has its own, whose group says who
    /// may connect.
    fn sockets_of(&self, kind: &str) -> PathBuf {
        if self.is_system { self.run.join(kind) } else { self.run_dir() }
    }

    /// Where [`crate::OwnPort`] keeps its files.
    pub fn ports_dir(&self) -> PathBuf {
        self.run.join("ports")
    }

    /// Fails when a system install keeps this account from `socket`.
    pub fn check_access(&self, socket: &Path) -> Result<(), ConfigError> {
        if self.is_system() && socket.metadata().is_err_and(|it| it.kind() == ErrorKind::PermissionDenied) {
            return Err(ConfigError::NotInGroup(if socket == self.agent_socket() {
                "berth"
            } else {
                "berth-admin"
            }));
        }
        Ok(())
    }

    /// Whether a system install keeps this account from the settings.
    pub fn hides_settings(&self) -> bool {
        self.is_system()
            && self.config_file().metadata().is_err_and(|it| it.kind() == ErrorKind::PermissionDenied)
    }
}

/// One spelling for each directory, whether or not it exists yet.
pub fn without_links(path: &Path) -> PathBuf {
    let resolved = path
        .ancestors()
        .find_map(|ancestor| Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?)));
    resolved.as_deref().unwrap_or(path).components().collect()
}

/// Returns a run directory with a path short enough for sockets. It is in `/tmp` whatever `TMPDIR` or
/// `XDG_RUNTIME_DIR` say: MCP clients pass on only a part of their environment, and every process must find the same
/// sockets.
fn short_run_dir(state: &Path) -> Result<PathBuf, ConfigError> {
    let shared = PathBuf::from(format!("/tmp/berth-{}", nix::unistd::geteuid()));
    // Claimed before any socket in it is trusted, as every account can write to `/tmp`.
    if !shared.exists() {
        private_dir::make(&shared)?;
    }
    private_dir::check(&shared)?;
    Ok(shared.join(format!("{:016x}", fnv1a(state.as_os_str().as_bytes()))))
}

/// Unlike the standard library's hasher, this one gives the same value in every build.
fn fnv1a(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}
