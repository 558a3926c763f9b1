//! The shape of `berth.toml`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::NonZeroU32;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::text::Text;
use crate::{
    ChromeSettings, ConfigError, EgressSettings, Environment, Settings, cluster, principals, values,
};

/// A string that knows where it stood, so that an error can name its line.
pub(crate) type Entry = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    chrome: Chrome,
    egress: Egress,
    takeover: Takeover,
    reaper: Reaper,
    limits: Limits,
    approvals: Approvals,
    cluster: Option<cluster::Section>,
    principals: BTreeMap<Entry, principals::Section>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an [approvals] section")]
struct Approvals {
    notify: Vec<String>,
    wait: Option<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [chrome] section")]
struct Chrome {
    path: Option<Entry>,
    browser_url: Option<Entry>,
    allow_remote: bool,
    allow_other_account: bool,
    spare: Option<bool>,
    headed: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an [egress] section")]
struct Egress {
    allow_private: Vec<Entry>,
    allow: Option<Vec<Entry>>,
    assets: Option<Entry>,
    deny: Vec<Entry>,
    trust: Vec<Entry>,
    upstream: Option<Entry>,
    upstream_resolves: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [takeover] section")]
struct Takeover {
    bind: Option<Entry>,
    base_url: Option<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [reaper] section")]
struct Reaper {
    freeze_after: Option<Entry>,
    hibernate_after: Option<Entry>,
    max_idle: Option<Entry>,
    max_awake: Option<NonZeroU32>,
    min_free_mb: Option<u32>,
    prune_after: Option<Entry>,
    max_artifacts_mb: Option<NonZeroU32>,
    max_logs_mb: Option<NonZeroU32>,
    orphan_tabs: bool,
    interval: Option<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [limits] section")]
struct Limits {
    sessions: Option<NonZeroU32>,
    tabs: Option<NonZeroU32>,
    files: Option<NonZeroU32>,
    file_mb: Option<NonZeroU32>,
    folder_mb: Option<NonZeroU32>,
    log_mb: Option<NonZeroU32>,
    actions: Option<NonZeroU32>,
    audit_mb: Option<NonZeroU32>,
}

/// The defaults, with what `content` sets.
pub(crate) fn parse(path: &Path, content: &str, environment: &Environment) -> Result<Settings, ConfigError> {
    let (source, home) = (Source { path, content }, environment.home());
    let home = home.as_deref();
    let File { chrome, egress, takeover, reaper, limits, approvals, cluster, principals } =
        source.parse(&[])?;

    let defaults = Settings::default();
    let duration =
        |entry, default| source.optional(entry, values::duration).map(|set| set.unwrap_or(default));
    Ok(Settings {
        chrome: ChromeSettings {
            path: source.optional(&chrome.path, |text| values::program(text, home))?,
            browser_url: source.optional(&chrome.browser_url, values::browser_url)?,
            allow_remote: chrome.allow_remote,
            allow_other_account: chrome.allow_other_account,
            spare: chrome.spare.unwrap_or(defaults.chrome.spare),
            headed: chrome.headed,
        },
        egress: EgressSettings {
            allow_private: source.list(&egress.allow_private, str::parse)?,
            allow: egress
                .allow
                .map(|allow| source.list(&allow, berth_policy::HostRule::allowing))
                .transpose()?,
            public_assets: source.optional(&egress.assets, values::assets)?.unwrap_or_default(),
            deny: source.list(&egress.deny, str::parse)?,
            trust: source.list(&egress.trust, values::trusted_host)?,
            upstream: source.optional(&egress.upstream, values::upstream)?,
            upstream_resolves: egress.upstream_resolves,
        },
        takeover: crate::TakeoverSettings {
            bind: source.optional(&takeover.bind, values::bind)?.unwrap_or(defaults.takeover.bind),
            base_url: source.optional(&takeover.base_url, values::base_url)?,
        },
        reaper: crate::ReaperSettings {
            freeze_after: duration(&reaper.freeze_after, defaults.reaper.freeze_after)?,
            hibernate_after: duration(&reaper.hibernate_after, defaults.reaper.hibernate_after)?,
            max_idle: duration(&reaper.max_idle, defaults.reaper.max_idle)?,
            max_awake: reaper.max_awake.map_or(defaults.reaper.max_awake, NonZeroU32::get),
            min_free_mb: reaper.min_free_mb,
            prune_after: duration(&reaper.prune_after, defaults.reaper.prune_after)?,
            max_artifacts_mb: reaper
                .max_artifacts_mb
                .map_or(defaults.reaper.max_artifacts_mb, NonZeroU32::get),
            max_logs_mb: reaper.max_logs_mb.map_or(defaults.reaper.max_logs_mb, NonZeroU32::get),
            orphan_tabs: reaper.orphan_tabs,
            interval: duration(&reaper.interval, defaults.reaper.interval)?,
        },
        limits: crate::Limits {
            sessions: limits.sessions.map_or(defaults.limits.sessions, NonZeroU32::get),
            tabs: limits.tabs.map_or(defaults.limits.tabs, NonZeroU32::get),
            files: limits.files.map_or(defaults.limits.files, NonZeroU32::get),
            file_mb: limits.file_mb.map_or(defaults.limits.file_mb, NonZeroU32::get),
            folder_mb: limits.folder_mb.map_or(defaults.limits.folder_mb, NonZeroU32::get),
            log_mb: limits.log_mb.map_or(defaults.limits.log_mb, NonZeroU32::get),
            actions: limits.actions.map(NonZeroU32::get),
            audit_mb: limits.audit_mb.map_or(defaults.limits.audit_mb, NonZeroU32::get),
        },
        approvals: crate::ApprovalSettings {
            notify: approvals.notify,
            wait: duration(&approvals.wait, defaults.approvals.wait)?,
        },
        cluster: cluster::read(&source, cluster, environment)?,
        principals: principals::read(&source, principals)?,
        ..defaults
    })
}

/// Any other file of the operator's, read as `berth.toml` is. Also gives its text.
/// `repeated` are the sections of which it may have several.
pub fn read_toml<T: DeserializeOwned>(path: &Path, repeated: &[&str]) -> Result<(T, String), String> {
    let unreadable = |problem| format!("Cannot read {}: {problem}. Mend the file.", path.display());
    let content = match Text::read(path) {
        _ if !path.is_file() => return Err(format!("{} is not a file. Check its name.", path.display())),
        Ok(text) => text.content,
        Err(ConfigError::Unreadable { problem, .. }) => return Err(unreadable(problem)),
        Err(error) => return Err(error.to_string()),
    };
    let value = Source { path, content: &content }.parse(repeated).map_err(|error| error.to_string())?;
    Ok((value, content))
}

pub(crate) struct Source<'a> {
    path: &'a Path,
    content: &'a str,
}

impl Source<'_> {
    fn parse<T: DeserializeOwned>(&self, repeated: &[&str]) -> Result<T, ConfigError> {
        toml::from_str(self.content).map_err(|error| {
            let (span, message) = (error.span().unwrap_or_default(), error.message());
            let is_duplicate = message == "duplicate key";
            let may_be_a_list = is_duplicate || message.ends_with("expected a sequence");
            if let Some((offset, name)) = self.single_heading(repeated).filter(|_| may_be_a_list) {
                return self.error(offset, &format!("[{name}] needs double brackets, as in [[{name}]]"));
            }
            let problem = match self.content.get(span.clone()).filter(|_| is_duplicate) {
                Some(key) => format!("duplicate key `{key:.80}`, which an earlier line has too"),
                None => plain(message),
            };
            self.error(span.start, &problem)
        })
    }

    /// The first `[name]` of one of `names`, and where it is.
    fn single_heading<'n>(&self, names: &[&'n str]) -> Option<(usize, &'n str)> {
        let mut end = 0;
        self.content.split_inclusive('\n').find_map(|line| {
            end += line.len();
            let (written, _) = line.trim_start().strip_prefix('[')?.split_once(']')?;
            Some((end - line.len(), *names.iter().find(|name| **name == written.trim())?))
        })
    }

    pub(crate) fn one<T, E: Display>(
        &self,
        entry: &Entry,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<T, ConfigError> {
        parse(entry.get_ref().trim()).map_err(|problem| self.error(entry.span().start, &problem.to_string()))
    }

    pub(crate) fn optional<T>(
        &self,
        entry: &Option<Entry>,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, ConfigError> {
        entry.as_ref().map(|entry| self.one(entry, parse)).transpose()
    }

    pub(crate) fn list<T, E: Display>(
        &self,
        entries: &[Entry],
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, ConfigError> {
        entries.iter().map(|entry| self.one(entry, &parse)).collect()
    }

    /// Makes an error that names the line at `offset`. It never quotes the line, which may hold a password.
    pub(crate) fn error(&self, offset: usize, problem: &str) -> ConfigError {
        let line = 1 + self.content.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        let mut problem = without_password(problem.trim_end_matches('.'));
        let text = self.content.lines().nth(line - 1).unwrap_or_default();
        if text.contains(['“', '”', '‘', '’']) {
            problem.push_str(" (the line has curly quotes; TOML needs straight ones)");
        } else if text.contains(['\u{a0}', '\u{200b}', '\u{feff}']) {
            problem.push_str(" (the line has an invisible or no-break space; type it again)");
        }
        ConfigError::Line { path: self.path.to_owned(), line, problem }
    }
}

/// Puts serde's words into those of someone who edits the file.
fn plain(message: &str) -> String {
    message
        .replace("unknown field", "unknown key")
        .replace("missing field", "missing key")
        .replace("expected a sequence", "expected a list such as [\"a\", \"b\"]")
        .replace("expected a string", "expected text in quotes")
        .replace("expected a boolean", "expected true or false")
        .replace("expected a nonzero u32", "expected a whole number from 1 up")
        .replace("expected u32", "expected a whole number from 0 up")
}

/// A message may quote a proxy's address that was put under the wrong key.
fn without_password(message: &str) -> String {
    let Some((before, after)) = message.rsplit_once('@') else { return message.to_owned() };
    let kept = before.split_once(['"', '`', '\'']).map_or("", |(kept, _)| kept);
    let quote = before.chars().find(|c| matches!(c, '"' | '`' | '\'')).map(String::from).unwrap_or_default();
    format!("{kept}{quote}…@{after}")
}
