//! The daemons' settings and their defaults.

use std::collections::BTreeMap;
use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use berth_policy::{AllowList, HostRule, Opening, Principal, PrincipalRules, SiteRules};
use berth_types::Secret;
use url::{Host, Url};

use crate::values;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub chrome: ChromeSettings,
    pub egress: EgressSettings,
    pub takeover: TakeoverSettings,
    pub reaper: ReaperSettings,
    pub limits: Limits,
    pub approvals: ApprovalSettings,
    /// The listener reads this only when it starts.
    pub cluster: Option<crate::ClusterSettings>,
    /// The rules of the principals that have a section in the file.
    pub principals: BTreeMap<Principal, PrincipalRules>,
    /// Where `berth.toml` is, or would be.
    pub file: PathBuf,
    /// Where the key is. Only the environment says so.
    pub key_file: PathBuf,
    /// The log filter, in the syntax of `RUST_LOG`.
    pub log: String,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct ChromeSettings {
    /// An absolute path, or a name to look for on `PATH`.
    pub path: Option<PathBuf>,
    /// The address of a running Chrome to use instead of `path`. It is on loopback unless `allow_remote` is set.
    pub browser_url: Option<Url>,
    pub allow_remote: bool,
    pub allow_other_account: bool,
    /// Whether a context is kept ready for the next session.
    pub spare: bool,
    /// Whether Chrome has real windows, where there is a display.
    pub headed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EgressSettings {
    pub allow_private: Vec<Opening>,
    pub allow: Option<Vec<HostRule>>,
    pub public_assets: bool,
    pub deny: Vec<HostRule>,
    /// The hosts whose certificate is accepted although it is not valid.
    pub trust: Vec<Opening>,
    /// The `http`, `socks5` or `socks5h` address of the operator's proxy, which may hold a password.
    pub upstream: Option<Secret>,
    pub upstream_resolves: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TakeoverSettings {
    pub bind: SocketAddr,
    /// Where people reach that port, if through a proxy.
    pub base_url: Option<Url>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReaperSettings {
    pub freeze_after: Duration,
    pub hibernate_after: Duration,
    pub max_idle: Duration,
    /// Frozen sessions count, as they hold as much memory.
    pub max_awake: u32,
    /// `None` leaves it to the size of the machine.
    pub min_free_mb: Option<u32>,
    /// The age at which artifacts and logs are deleted.
    pub prune_after: Duration,
    /// The most megabytes that the artifacts of all sessions may take together.
    pub max_artifacts_mb: u32,
    /// The most megabytes that the records and profiles of all sessions may take together.
    pub max_logs_mb: u32,
    pub orphan_tabs: bool,
    /// The longest pause between two looks at the sessions.
    pub interval: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    pub sessions: u32,
    /// The most tabs in one session.
    pub tabs: u32,
    /// The most files in one folder: a session's artifacts, or a principal's uploads.
    pub files: u32,
    pub file_mb: u32,
    pub folder_mb: u32,
    /// The most megabytes of one session's console and network records.
    pub log_mb: u32,
    /// The most actions in one session.
    pub actions: Option<u32>,
    pub audit_mb: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ApprovalSettings {
    /// A program and its arguments, or nothing.
    pub notify: Vec<String>,
    /// How long a request waits for a person.
    pub wait: Duration,
}

impl TakeoverSettings {
    pub const DEFAULT_BIND: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 9223);

    /// What a link starts with, when the daemon listens at `served`.
    pub fn base(&self, mut served: SocketAddr) -> String {
        if served.ip().is_unspecified() {
            served.set_ip(if served.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        self.base_url
            .as_ref()
            .map_or_else(|| format!("http://{served}"), |url| url.as_str().trim_end_matches('/').into())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            chrome: ChromeSettings { spare: true, ..ChromeSettings::default() },
            egress: EgressSettings::default(),
            takeover: TakeoverSettings { bind: TakeoverSettings::DEFAULT_BIND, base_url: None },
            reaper: ReaperSettings {
                freeze_after: Duration::from_secs(5 * 60),
                hibernate_after: Duration::from_secs(30 * 60),
                max_idle: Duration::from_secs(24 * 3600),
                max_awake: 20,
                min_free_mb: None,
                prune_after: Duration::from_secs(30 * 24 * 3600),
                max_artifacts_mb: 5000,
                max_logs_mb: 2000,
                orphan_tabs: false,
                interval: Duration::from_secs(60),
            },
            limits: Limits {
                sessions: 2000,
                tabs: 50,
                files: 500,
                file_mb: 250,
                folder_mb: 1000,
                log_mb: 32,
                actions: None,
                audit_mb: 200,
            },
            approvals: ApprovalSettings { notify: Vec::new(), wait: Duration::from_secs(10 * 60) },
            cluster: None,
            principals: BTreeMap::new(),
            file: PathBuf::new(),
            key_file: PathBuf::new(),
            log: "info".into(),
        }
    }
}

impl Settings {
    pub fn rules_of(&self, principal: &Principal) -> PrincipalRules {
        self.principals.get(principal).cloned().unwrap_or_else(|| PrincipalRules::default_of(principal))
    }

    /// The site rules that hold for every principal.
    pub fn sites(&self) -> SiteRules {
        let (EgressSettings { allow, deny, public_assets, .. }, section) = (self.egress.clone(), "[egress]");
        let list =
            |hosts| AllowList { section: section.into(), hosts, public_assets, ..AllowList::default() };
        SiteRules {
            deny: deny.into_iter().map(|rule| (rule, section.into())).collect(),
            lists: allow.map(list).into_iter().collect(),
        }
    }

    /// The settings in force that have a variable, by its name. They hold no secret.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let hours = self.reaper.max_idle.as_secs_f64() / 3600.0;
        [
            ("BERTH_CONFIG", Some(self.file.display().to_string())),
            ("BERTH_KEY_FILE", Some(self.key_file.display().to_string())),
            ("BERTH_CHROME", self.chrome.path.as_ref().map(|path| path.display().to_string())),
            ("BROWSER_URL", self.chrome.browser_url.as_ref().map(values::origin)),
            ("TAKEOVER_BIND", Some(self.takeover.bind.to_string())),
            ("TAKEOVER_BASE_URL", self.takeover.base_url.as_ref().map(Url::to_string)),
            ("MAX_IDLE_HOURS", Some(((hours * 1e7).round() / 1e7).to_string())),
            ("REAP_ORPHAN_TABS", Some(if self.reaper.orphan_tabs { "on" } else { "off" }.into())),
            ("RUST_LOG", Some(self.log.clone())),
        ]
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
        .collect()
    }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

impl fmt::Debug for ChromeSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChromeSettings")
            .field("path", &self.path)
            .field("browser_url", &self.browser_url.as_ref().map(values::origin))
            .field("allow_remote", &self.allow_remote)
            .field("allow_other_account", &self.allow_other_account)
            .field("spare", &self.spare)
            .field("headed", &self.headed)
            .finish()
    }
}
