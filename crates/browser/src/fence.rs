//! The sites that a context's pages may be at, and the errors for any other.

use std::sync::Arc;

use berth_policy::judge::Reason;
use berth_policy::{SiteRefusal, SiteRules};
use berth_types::web_origin;

use crate::error::{Error, Proposal, Step};
use crate::text::address;

/// What a context's pages may not do by themselves.
#[derive(Clone)]
pub struct Fence {
    pub sites: SiteRules,
    pub max_tabs: usize,
    /// The section of `berth.toml` that sets the tab limit, for error messages.
    pub section: String,
}

/// The error for a site that the rules refuse, which is a question where a person may allow it.
pub fn fenced(url: &str, why: &SiteRefusal, again: Option<Step>) -> Error {
    let origin = web_origin(url).unwrap_or_else(|| address(url));
    if !matches!(why, SiteRefusal::Unlisted { askable: true, .. }) {
        return Error::Forbidden(format!("{origin} {why}"));
    }
    let proposal = Proposal {
        reason: Reason::Site,
        action: format!("Go to {origin}"),
        data: vec![("Address".into(), address(url))],
        picture: None,
        fingerprint: origin.clone(),
        origin,
        address: None,
        step: again,
    };
    Error::Held(String::new(), Arc::new(proposal))
}

/// Makes the error for a page that is shown although the rules refuse its site.
pub(crate) fn refused_page(url: &str, why: SiteRefusal) -> Error {
    let origin = web_origin(url.trim_start_matches("blob:")).unwrap_or_else(|| address(url));
    Error::Forbidden(format!("The page may be neither read nor used: {origin} {why}"))
}
