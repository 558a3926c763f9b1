//! The environment variables that Berth reads.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::{ConfigError, system, values};

/// The key file's name beside the settings file.
pub(crate) const KEY: &str = "key";
/// The key's name as a systemd credential.
const KEY_CREDENTIAL: &str = "berth-key";

/// The variables that belong to one `berth-mcp`, and mean nothing to a daemon.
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

    pub(crate) fn raw(&self, name: &str) -> Option<&OsString> {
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

    pub fn home(&self) -> Option<PathBuf> {
        self.absolute("HOME").or_else(|| Some(nix::unistd::User::from_uid(nix::unistd::geteuid()).ok()??.dir))
    }

    fn absolute(&self, name: &str) -> Option<PathBuf> {
        self.raw(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }
}

impl<N: Into<OsString>, V: Into<OsString>> FromIterator<(N, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(variables: I) -> Self {
        let variables = variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self { variables, has_system_install: false }
    }
}
