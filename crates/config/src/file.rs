//! The shape of `berth.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;

use serde::Deserialize;

use crate::source::{Entry, Source};
use crate::{
    ChromeSettings, ConfigError, EgressSettings, Environment, Settings, cluster, principals, values,
};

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
