//! Everything that the egress daemon needs to know about one session.

use berth_config::Settings;
use berth_policy::{AllowList, Opening, SiteRules};
use berth_proto::v1;

/// The daemon reads no settings of its own, so it can restart while `berth.toml` is broken.
/// Not `Debug`: the upstream proxy's password is in here.
#[derive(Clone, PartialEq)]
pub struct Rules(pub(super) v1::PortRules);

impl Rules {
    /// Gathers a session's rules. `client_openings` are those of `BERTH_ALLOW_PRIVATE` that the gate honours.
    pub fn new(settings: &Settings, client_openings: &[Opening], sites: &SiteRules) -> Self {
        let egress = &settings.egress;
        let browser = settings.chrome.browser_url.as_ref().and_then(|url| {
            Some(v1::HostPort { host: url.host_str()?.to_owned(), port: url.port_or_known_default()?.into() })
        });
        Self(v1::PortRules {
            allow_private: egress
                .allow_private
                .iter()
                .chain(client_openings)
                .map(Opening::to_string)
                .collect(),
            deny: egress.deny.iter().map(ToString::to_string).collect(),
            upstream: egress.upstream.as_ref().map(|url| url.expose().to_owned()),
            upstream_resolves: egress.upstream_resolves,
            browser,
            site_lists: sites.deny.iter().map(denying).chain(sites.lists.iter().map(allowing)).collect(),
        })
    }

    /// Returns rules that let nothing pass, for a port that is no session's yet.
    pub fn closed() -> Self {
        let nothing = v1::SiteList { limits: true, ..Default::default() };
        Self(v1::PortRules { site_lists: vec![nothing], ..Default::default() })
    }
}

fn denying((rule, section): &(berth_policy::HostRule, String)) -> v1::SiteList {
    v1::SiteList { section: section.clone(), deny: vec![rule.to_string()], ..Default::default() }
}

fn allowing(list: &AllowList) -> v1::SiteList {
    let AllowList { section, hosts, asks, granted, public_assets } = list.clone();
    let granted =
        granted.iter().map(|it| v1::HostPort { host: it.host.to_string(), port: it.port.into() }).collect();
    let allow = hosts.iter().map(ToString::to_string).collect();
    v1::SiteList { section, deny: Vec::new(), limits: true, allow, granted, asks, public_assets }
}
