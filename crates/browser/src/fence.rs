//! The sites that a context's pages may be at, and the errors for any other.

use berth_facts as facts;
use berth_facts::{BrowserRefusal, DatumName, DatumValue, Proposed};
use berth_policy::judge::Reason;
use berth_policy::{SiteRefusal, SiteRules};
use berth_types::text::address;
use berth_types::web_origin;

use crate::error::{Error, Proposal, Rerun};

/// What a context's pages may not do by themselves.
#[derive(Clone)]
pub struct Fence {
    pub sites: SiteRules,
    /// The hosts, beyond this machine, whose certificate need not be valid.
    pub trusted: Vec<berth_policy::Opening>,
    pub max_tabs: usize,
    /// The section of `berth.toml` that sets the tab limit, for error messages.
    pub section: String,
}

/// The error for a site that the rules refuse, which is a question where a person may allow it.
pub fn fenced(url: &str, why: &SiteRefusal, rerun: Option<Rerun>) -> Error {
    let origin = web_origin(url).unwrap_or_else(|| address(url));
    if !matches!(why, SiteRefusal::Unlisted { askable: true, .. }) {
        return BrowserRefusal::SiteRefused(facts::Ruling { url: origin, rule: why.to_string() }).into();
    }
    Error::held(Proposal {
        reason: Reason::Site,
        action: Proposed::Site { origin: origin.clone() },
        data: vec![facts::Datum { name: DatumName::Address, value: DatumValue::text(address(url)) }],
        picture: None,
        fingerprint: origin.clone(),
        origin,
        address: None,
        rerun,
    })
}

/// Makes the error for a page that is shown although the rules refuse its site.
pub(crate) fn refused_page(url: &str, why: SiteRefusal) -> Error {
    let origin = web_origin(url.trim_start_matches("blob:")).unwrap_or_else(|| address(url));
    BrowserRefusal::PageRefused(facts::Ruling { url: origin, rule: why.to_string() }).into()
}
