//! Which sites a session may be on. The lists intersect, and a deny wins.

use std::fmt;

use url::Url;

use crate::HostRule;
use crate::network::{Destination, Host};

/// Stands in place of a section for the list of sites that the person has allowed in their own browser.
pub const OWN_BROWSER: &str = "the user's own browser";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SiteRules {
    /// The denied hosts, each with the section of `berth.toml` that it stands in.
    pub deny: Vec<(HostRule, String)>,
    pub lists: Vec<AllowList>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AllowList {
    /// The section of `berth.toml` that has the list. It is empty for the list that a session was opened with.
    pub section: String,
    pub hosts: Vec<HostRule>,
    /// Whether a person may add to it.
    pub asks: bool,
    /// What a person has added.
    pub granted: Vec<Destination>,
    /// Whether it leaves public hosts open to what pages load.
    pub public_assets: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SiteRefusal {
    Denied {
        rule: HostRule,
        section: String,
    },
    /// `askable` when a person's yes would be all that it takes.
    Unlisted {
        section: String,
        askable: bool,
    },
}

impl AllowList {
    fn has(&self, site: &Destination) -> bool {
        self.hosts.iter().any(|rule| rule.covers(site)) || self.granted.contains(site)
    }
}

impl SiteRules {
    pub fn is_empty(&self) -> bool {
        self.deny.is_empty() && self.lists.is_empty()
    }

    /// Judges the site of a document, or of whatever is not known to be a page's asset on a public host.
    pub fn judge(&self, site: &Destination) -> Result<(), SiteRefusal> {
        self.judge_by(site, |_| true)
    }

    pub fn judge_public_asset(&self, site: &Destination) -> Result<(), SiteRefusal> {
        self.judge_by(site, |list| !list.public_assets)
    }

    /// An address with no site of its own passes, and one whose host cannot be read passes no list.
    pub fn judge_url(&self, url: &str) -> Result<(), SiteRefusal> {
        let inner = url.trim_start_matches("blob:").trim_start_matches("filesystem:");
        match (Destination::of(inner), self.lists.first()) {
            (Some(site), _) => self.judge(&site),
            (None, Some(list)) if inner.starts_with("http") => {
                Err(SiteRefusal::Unlisted { section: list.section.clone(), askable: false })
            }
            // The browser's own pages and those of extensions hold the person's settings and passwords.
            (None, _) if !is_siteless(inner) && self.lists.iter().any(|it| it.section == OWN_BROWSER) => {
                Err(SiteRefusal::Unlisted { section: OWN_BROWSER.into(), askable: false })
            }
            (None, _) => Ok(()),
        }
    }

    pub(crate) fn check_deny(&self, host: &Host) -> Result<(), SiteRefusal> {
        let denied = self.deny.iter().find(|(rule, _)| rule.matches(host)).cloned();
        denied.map_or(Ok(()), |(rule, section)| Err(SiteRefusal::Denied { rule, section }))
    }

    fn judge_by(&self, site: &Destination, counts: impl Fn(&AllowList) -> bool) -> Result<(), SiteRefusal> {
        self.check_deny(&site.host)?;
        let lacking = self.lists.iter().filter(|list| counts(list) && !list.has(site));
        lacking.min_by_key(|list| list.asks).map_or(Ok(()), |list| {
            Err(SiteRefusal::Unlisted { section: list.section.clone(), askable: list.asks })
        })
    }
}

/// Whether an address or an origin is that of a document which a page made, or of Chrome's error page.
fn is_siteless(url: &str) -> bool {
    !url.contains(':') || ["about:", "data:", "chrome-error:"].iter().any(|scheme| url.starts_with(scheme))
}

impl Destination {
    /// Returns the destination of an `http` or `https` address.
    pub fn of(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        Some(Self { host: url.host_str()?.parse().ok()?, port: url.port_or_known_default()? })
    }
}

/// A refusal is shown in words that follow the site's name.
impl fmt::Display for SiteRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Denied { rule, section } => write!(
                f,
                "is blocked by the entry \"{rule}\" of `deny` under {section} in berth.toml. Use another site, \
                 or ask the user to remove that entry."
            ),
            Self::Unlisted { section, .. } if section.is_empty() => f.write_str(
                "is not in the `allow` list that this session was opened with. Use another site or session.",
            ),
            Self::Unlisted { section, askable } if section == OWN_BROWSER => f.write_str(if *askable {
                "is not yet allowed in the user's own browser. To ask the user about it, navigate to it."
            } else {
                "is closed to agents in the user's own browser. Use another address."
            }),
            Self::Unlisted { section, askable: true } => write!(
                f,
                "is not in `allow` under {section} in berth.toml. To ask the user about it, navigate to it."
            ),
            Self::Unlisted { section, askable: false } => write!(
                f,
                "is not in `allow` under {section} in berth.toml. Use another site, or ask the user to add it."
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NAME: &str = r"([ab]\.){0,2}[ab]\.org";

    fn rules() -> impl Strategy<Value = Vec<HostRule>> {
        let rule = (r"(\*\.)?", NAME).prop_map(|(wild, name)| format!("{wild}{name}").parse().unwrap());
        prop::collection::vec(rule, 0..4)
    }

    fn list() -> impl Strategy<Value = AllowList> {
        (rules(), any::<bool>(), any::<bool>()).prop_map(|(hosts, asks, public_assets)| AllowList {
            hosts,
            asks,
            public_assets,
            ..Default::default()
        })
    }

    fn site(name: &str) -> Destination {
        Destination::of(&format!("https://{name}/")).unwrap()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn lists_intersect_and_a_deny_wins(lists in prop::collection::vec(list(), 0..3), deny in rules(), name in NAME) {
            let site = site(&name);
            let names = |rules: &[HostRule]| rules.iter().any(|rule| rule.matches(&site.host));
            let passes = !names(&deny) && lists.iter().all(|list| names(&list.hosts));
            let rules = SiteRules { deny: deny.iter().map(|it| (it.clone(), String::new())).collect(), lists };
            prop_assert_eq!(rules.judge(&site).is_ok(), passes);
            prop_assert!(!passes || rules.judge_public_asset(&site).is_ok());
            prop_assert!(!names(&deny) || rules.judge_public_asset(&site).is_err());
            for spelling in [format!("blob:https://{name}/1"), format!("https://x.org@{}./", name.to_uppercase())] {
                prop_assert_eq!(rules.judge_url(&spelling).is_ok(), passes);
            }
        }

        #[test]
        fn a_person_is_asked_only_when_their_yes_is_enough_and_it_opens_one_origin(
            lists in prop::collection::vec(list(), 1..3),
            name in NAME,
        ) {
            let mut rules = SiteRules { deny: Vec::new(), lists };
            let neighbours = [site(&format!("{name}:8443")), site(&format!("c.{name}"))];
            let (before, others) = (rules.judge(&site(&name)), neighbours.clone().map(|it| rules.judge(&it)));
            rules.lists.iter_mut().filter(|list| list.asks).for_each(|list| list.granted.push(site(&name)));
            let was_askable = matches!(before, Ok(()) | Err(SiteRefusal::Unlisted { askable: true, .. }));
            prop_assert_eq!(rules.judge(&site(&name)).is_ok(), was_askable);
            prop_assert_eq!(neighbours.map(|it| rules.judge(&it)), others);
        }
    }
}
