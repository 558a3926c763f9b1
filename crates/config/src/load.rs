//! Puts the settings together: the defaults, then `berth.toml`, then the environment.

use std::collections::BTreeMap;
use std::path::Path;

use crate::settings::is_loopback;
use crate::text::Text;
use crate::{ConfigError, Environment, Paths, Settings, file, values};

impl Settings {
    /// Reads `berth.toml`, if there is one, and then this process's environment.
    pub fn load(paths: &Paths) -> Result<Self, ConfigError> {
        Self::load_with(&paths.config_file(), &Environment::of_process())
    }

    pub fn load_with(path: &Path, environment: &Environment) -> Result<Self, ConfigError> {
        Self::parse(path, &Text::read(path)?.content, environment)
    }

    pub(crate) fn parse(path: &Path, content: &str, environment: &Environment) -> Result<Self, ConfigError> {
        let mut settings = file::parse(path, content, environment)?;
        environment.apply(&mut settings)?;
        settings.file = path.to_owned();
        match &settings.chrome.browser_url {
            Some(_) if settings.cluster.is_some() => Err(ConfigError::AttachedInCluster),
            Some(url) if !is_loopback(url) && !settings.chrome.allow_remote => {
                Err(ConfigError::RemoteBrowser { origin: values::origin(url), file: settings.file })
            }
            _ => Ok(settings),
        }
    }
}

impl Environment {
    /// Puts the daemons' variables into `settings`.
    fn apply(&self, settings: &mut Settings) -> Result<(), ConfigError> {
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

    /// Returns a sentence for each daemon variable that is set here, and otherwise in `running`.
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

/// Describes the daemon variables that this process's environment sets otherwise than `running`.
pub fn differences(running: impl IntoIterator<Item = (String, String)>) -> Vec<String> {
    Environment::of_process().differences(running)
}
