//! The environment variables that Berth reads.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::{ConfigError, Settings, system, values};

/// The key file's name beside the settings file.
pub(crate) const KEY: &str = "key";
/// Its name as a systemd credential.
const KEY_CREDENTIAL: &str = "berth-key";

/// Those that are one `berth-mcp`'s own, and mean nothing to a daemon.
pub const CLIENT_VARIABLES: [&str; 9] = [
    "BERTH_ALLOW_PRIVATE",
    "BERTH_CONNECT",
    "BERTH_PUBLIC_URL",
    "BERTH_TOKEN",
    "BERTH_TOOLS",
    "MCP_HTTP_ALLOWED_HOSTS",
    "MCP_HTTP_BIND",
    "MCP_HTTP_TOKEN",
    "MCP_HTTP_TRUSTED_PROXIES",
];

/// A set of environment variables. One that is empty or blank counts as unset.
#[derive(Clone, Default)]
pub struct Environment {
    variables: BTreeMap<OsString, OsString>,
    has_system_install: bool,
}

impl Environment {
    pub fn of_process() -> Self {
        Self { has_system_install: system::is_installed(), ..std::env::vars_os().collect() }
    }

    /// Whether there is a system install, and `STATE_DIR` names no other directory.
    pub(crate) fn uses_system_install(&self) -> bool {
        self.has_system_install
            && self.path("STATE_DIR").is_ok_and(|it| it.is_none_or(|path| system::is_state_dir(&path)))
    }

    /// Lets a flag take the place of a variable.
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.insert(name.into(), value.into());
    }

    fn raw(&self, name: &str) -> Option<&OsString> {
        self.variables.get(&OsString::from(name)).filter(|value| !value.to_string_lossy().trim().is_empty())
    }

    pub(crate) fn parsed<T>(
        &self,
        name: &'static str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, ConfigError> {
        let Some(value) = self.raw(name) else { return Ok(None) };
        let text = value.to_str().ok_or_else(|| "it is not UTF-8".to_owned());
        text.and_then(|text| parse(text.trim()))
            .map(Some)
            .map_err(|problem| ConfigError::Variable { name, problem })
    }

    /// The path in `name`. It must be absolute, since clients and daemons start in different directories.
    pub(crate) fn path(&self, name: &'static str) -> Result<Option<PathBuf>, ConfigError> {
        self.parsed(name, |text| values::absolute_path(text, self.home().as_deref()))
    }

    pub(crate) fn config_dir(&self) -> Result<PathBuf, ConfigError> {
        if self.uses_system_install() {
            return Ok(system::CONFIG.into());
        }
        self.xdg("XDG_CONFIG_HOME", ".config")
    }

    /// Berth's folder in an XDG base directory. The specification has relative values ignored.
    pub(crate) fn xdg(&self, name: &str, under_home: &str) -> Result<PathBuf, ConfigError> {
        let base = self.absolute(name).or_else(|| Some(self.home()?.join(under_home)));
        Ok(base.ok_or(ConfigError::NoHome)?.join("berth"))
    }

    /// It stays put when `BERTH_CONFIG` changes, unless the account has no home.
    pub(crate) fn key_file(&self, config_file: &Path) -> Result<PathBuf, ConfigError> {
        let credential = || Some(self.absolute("CREDENTIALS_DIRECTORY")?.join(KEY_CREDENTIAL));
        let chosen = self.path("BERTH_KEY_FILE")?.or_else(|| credential().filter(|path| path.exists()));
        let usual = || Some(self.config_dir().ok()?.join(KEY));
        Ok(chosen.or_else(usual).unwrap_or_else(|| config_file.with_file_name(KEY)))
    }

    pub(crate) fn home(&self) -> Option<PathBuf> {
        self.absolute("HOME").or_else(|| Some(nix::unistd::User::from_uid(nix::unistd::geteuid()).ok()??.dir))
    }

    fn absolute(&self, name: &str) -> Option<PathBuf> {
        self.raw(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }

    /// Puts the daemons' variables into `settings`.
    pub(crate) fn apply(&self, settings: &mut Settings) -> Result<(), ConfigError> {
        if let Some(file) = self.path("BERTH_CONFIG")? {
            settings.file = file;
        }
        settings.key_file = self.key_file(&settings.file)?;
        let home = self.home();
        if let Some(path) = self.parsed("BERTH_CHROME", |text| values::program(text, home.as_deref()))? {
            // Asking for a browser to launch also beats a `browser_url` in the file.
            settings.chrome.path = Some(path);
            settings.chrome.browser_url = None;
        }
        if let Some(url) = self.parsed("BROWSER_URL", values::browser_url)? {
            settings.chrome.browser_url = Some(url);
        }
        if let Some(url) = self.parsed("BERTH_UPSTREAM", values::upstream)? {
            settings.egress.upstream = Some(url);
        }
        if let Some(bind) = self.parsed("TAKEOVER_BIND", values::bind)? {
            settings.takeover.bind = bind;
        }
        if let Some(url) = self.parsed("TAKEOVER_BASE_URL", values::base_url)? {
            settings.takeover.base_url = Some(url);
        }
        if let Some(max_idle) = self.parsed("MAX_IDLE_HOURS", values::hours)? {
            settings.reaper.max_idle = max_idle;
        }
        if let Some(orphan_tabs) = self.parsed("REAP_ORPHAN_TABS", values::switch)? {
            settings.reaper.orphan_tabs = orphan_tabs;
        }
        if let Some(log) = self.parsed("RUST_LOG", |text| Ok(text.to_owned()))? {
            settings.log = log;
        }
        Ok(())
    }

    /// A sentence for each daemon variable that is set here, and otherwise in `running`.
    pub fn differences(&self, running: impl IntoIterator<Item = (String, String)>) -> Vec<String> {
        let running: BTreeMap<_, _> = running.into_iter().collect();
        let mut asked = Settings::default();
        if let Err(error) = self.apply(&mut asked) {
            return vec![error.to_string()];
        }
        let differing = asked
            .variables()
            .into_iter()
            // There it can only be meant for this process.
            .filter(|(name, _)| name != "RUST_LOG" || !self.uses_system_install())
            .filter(|(name, value)| self.raw(name).is_some() && running.get(name) != Some(value));
        differing
            .map(|(name, value)| match running.get(&name) {
                Some(theirs) => format!("{name} is {value} here, but the daemons run with {theirs}"),
                None => format!("{name} is {value} here, but the daemons run without it"),
            })
            .collect()
    }
}

impl<N: Into<OsString>, V: Into<OsString>> FromIterator<(N, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(variables: I) -> Self {
        let variables = variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self { variables, has_system_install: false }
    }
}

/// The daemon variables that this process's environment sets otherwise than `running`, in words.
pub fn differences(running: impl IntoIterator<Item = (String, String)>) -> Vec<String> {
    Environment::of_process().differences(running)
}
