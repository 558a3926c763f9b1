//! What is not as safe or as whole as it should be.

use std::sync::Arc;

use berth_config::Settings;
use berth_proto::tools;

use crate::listener::Listener;
use crate::sessions::Awake;

/// For the operator.
pub(crate) fn all_warnings(listener: &Listener) -> Vec<String> {
    [warnings(listener, &listener.settings.current()), idle_rules(listener)].concat()
}

/// Entries that are well formed, yet mean nothing. They name principals, so no agent is told.
pub(super) fn idle_rules(listener: &Listener) -> Vec<String> {
    let (settings, site_tools, access) =
        (listener.settings.current(), listener.site_tools.current(), listener.access.list());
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

pub(super) fn warnings(listener: &Listener, settings: &Settings) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut warn_if = |condition: bool, warning: &str| warnings.extend(condition.then(|| warning.to_owned()));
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
        !listener.egress.connected(),
        "berth-egress is not running, so pages have no network. If that lasts, run `berth restart`.",
    );
    warnings.extend(
        listener.settings.problem().map(|problem| format!("The earlier settings stay in force. {problem}")),
    );
    warnings.extend(listener.chrome.last_failure());
    warnings.extend(listener.store.key_warning());
    warnings.extend(data_warnings(listener));
    warnings
}

pub(super) fn data_warnings(listener: &Listener) -> Vec<String> {
    let mut warnings = Vec::new();
    // Their causes may name sites, so those go to each session's own notes.
    let is_behind = |awake: &Arc<Awake>| awake.checkpointer.is_behind();
    if let behind @ 1.. = listener.sessions.all().iter().filter_map(|it| it.awake()).filter(is_behind).count()
    {
        warnings.push(format!(
            "The checkpoints of {behind} sessions are behind. Berth keeps trying; its log says why."
        ));
    }
    if let damaged @ 1.. = listener.sessions.damaged {
        warnings.push(format!("{damaged} stored records cannot be read, and were left as they are."));
    }
    warnings.extend(listener.audit.problem());
    warnings.extend(listener.store.check_room().err().map(|error| error.to_string()));
    warnings
}
