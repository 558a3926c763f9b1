//! What is not as safe or as whole as it should be.

use std::sync::Arc;

use berth_config::Settings;
use berth_proto::tools;
use berth_sessions::Awake;

use super::Reporter;

impl Reporter {
    /// Returns the warnings for the operator, which include those that no agent is told.
    pub(crate) fn all_warnings(&self) -> Vec<String> {
        [self.warnings(&self.settings.current()), self.idle_rules()].concat()
    }

    /// Entries that are well formed, yet mean nothing. They name principals, so no agent is told.
    pub(super) fn idle_rules(&self) -> Vec<String> {
        let (settings, site_tools, access) =
            (self.settings.current(), self.site_tools.current(), self.access.list());
        let mut warnings: Vec<_> = site_tools.iter().filter_map(|it| it.tool.clone().err()).collect();
        for (principal, rules) in &settings.principals {
            let section = principal.section();
            let is_idle = |entry: &&String| {
                !tools::all().iter().any(|tool| tool.is_selected_by(entry))
                    && *entry != tools::SITE_GROUP
                    && !site_tools.iter().any(|tool| tool.name == **entry)
            };
            for entry in rules.tools.iter().flatten().filter(is_idle) {
                warnings.push(format!(
                "{entry:?} in `tools` under {section} is no tool and no group. docs/tools.md has the names."
            ));
            }
            if let berth_policy::Principal::Named(name) = principal
                && name != "default"
                && !access.iter().any(|it| it.principal == *name)
            {
                warnings.push(format!("Nobody calls as {name}, so {section} has no effect yet: `berth token add {name}` makes its token. A local account is [principals.\"user:{name}\"]."));
            }
        }
        warnings
    }

    pub(super) fn warnings(&self, settings: &Settings) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut warn_if =
            |condition: bool, warning: &str| warnings.extend(condition.then(|| warning.to_owned()));
        let is_attached = settings.chrome.browser_url.is_some();
        warn_if(
            is_attached,
            "With BROWSER_URL, the guards that need Berth's launch flags are off: WebRTC's UDP, Chrome's own DNS \
         lookups and its own traffic bypass berth-egress, and whoever reaches the debugging port can read \
         every session.",
        );
        warn_if(
            is_attached && settings.chrome.allow_remote,
            "Sessions' proxy ports are on this machine's loopback, so pages in a browser elsewhere have no network.",
        );
        warn_if(
            !is_attached && nix::unistd::geteuid().is_root(),
            "Chrome runs without its sandbox, because Berth runs as root. Run Berth as an ordinary user.",
        );
        warn_if(
            !self.egress.connected(),
            "berth-egress is not running, so pages have no network. If that lasts, run `berth restart`.",
        );
        warnings.extend(
            self.settings.problem().map(|problem| format!("The earlier settings stay in force. {problem}")),
        );
        warnings.extend(self.chrome.last_failure());
        warnings.extend(self.store.key_warning());
        warnings.extend(self.data_warnings());
        warnings
    }

    pub(super) fn data_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        // Their causes may name sites, so those go to each session's own notes.
        let is_behind = |awake: &Arc<Awake>| awake.checkpointer().is_some_and(|it| it.is_behind());
        if let behind @ 1.. = self.sessions.all().iter().filter_map(|it| it.awake()).filter(is_behind).count()
        {
            warnings.push(format!(
                "The checkpoints of {behind} sessions are behind. Berth keeps trying; its log says why."
            ));
        }
        if let damaged @ 1.. = self.sessions.damaged {
            warnings.push(format!("{damaged} stored records cannot be read, and were left as they are."));
        }
        warnings.extend(self.audit.problem());
        warnings.extend(self.store.check_room().err().map(|error| error.to_string()));
        warnings
    }
}
