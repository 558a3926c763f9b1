//! What `berth.toml` says of one principal.

use crate::judge::Approvals;
use crate::{HostRule, Principal, Rate};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrincipalRules {
    pub approvals: Approvals,
    /// Whether the file says so.
    pub sets_approvals: bool,
    /// `None` lists nothing and limits nothing.
    pub allow: Option<Vec<HostRule>>,
    pub deny: Vec<HostRule>,
    /// Whether the person is asked about a site that `allow` lacks.
    pub asks: bool,
    /// Whether allowed pages may load their parts from any public host.
    pub public_assets: bool,
    /// Groups and names. `None` is every tool.
    pub tools: Option<Vec<String>>,
    pub scripts: bool,
    /// Whether it may work in the person's own browser.
    pub own_browser: bool,
    /// The owner's saved logins and credentials that it may use too.
    pub logins: Vec<String>,
    pub rate: Option<Rate>,
    pub sessions: Option<u32>,
    /// The most tabs in one session.
    pub tabs: Option<u32>,
    /// The most actions in one session.
    pub actions: Option<u32>,
    /// Whether, under approvals, its takeover links ask for a password.
    pub takeover_password: bool,
}

impl PrincipalRules {
    /// Returns the rules of a principal of which the file says nothing.
    pub fn default_of(principal: &Principal) -> Self {
        let (approvals, scripts) = match principal {
            Principal::Owner => (Approvals::Off, true),
            Principal::Named(name) if name == "default" => (Approvals::Off, true),
            // A call to a site tool is approved as a whole.
            Principal::SiteTools => (Approvals::Off, false),
            Principal::User(_) => (Approvals::Critical, true),
            Principal::Named(_) => (Approvals::Critical, false),
        };
        Self {
            approvals,
            sets_approvals: false,
            allow: None,
            deny: Vec::new(),
            asks: false,
            public_assets: false,
            tools: None,
            scripts,
            // A site tool's caller needs this too.
            own_browser: matches!(principal, Principal::Owner | Principal::SiteTools),
            logins: Vec::new(),
            rate: None,
            sessions: None,
            tabs: None,
            actions: None,
            takeover_password: true,
        }
    }

    /// Returns these rules as they apply when an OAuth client calls as the principal.
    pub fn under_oauth(self) -> Self {
        Self { approvals: if self.sets_approvals { self.approvals } else { Approvals::Balanced }, ..self }
    }

    /// An agent that could open its own link would act as the person, past every approval.
    pub fn links_need_password(&self) -> bool {
        self.approvals != Approvals::Off && self.takeover_password
    }
}
