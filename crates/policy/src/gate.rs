//! The one check that every operation passes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::judge::{Approvals, HeldAddresses, Reason};
use crate::network::Destination;
use crate::{AllowList, HostRule, OWN_BROWSER, Principal, PrincipalRules, SiteRules};

/// What an operation needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// Open sessions and tabs, navigate, scroll and see.
    Read,
    /// Send input that can change something.
    Act,
    /// Run the caller's own code with the page's authority.
    Script,
    /// Berth's own work on a session, such as a checkpoint. It sends no input and runs no script.
    Upkeep,
}

/// Decides for one principal, and alone makes a [`Permit`] for its calls.
#[derive(Clone, Debug)]
pub struct Gate {
    pub principal: Principal,
    pub rules: PrincipalRules,
    /// Whether it has any tool that acts.
    may_act: bool,
    /// The site rules for everyone, together with the principal's own.
    sites: SiteRules,
    held: HeldAddresses,
    /// The sites that the person has let it go to for good in their own browser.
    granted_in_own_browser: Vec<Destination>,
}

/// What one session adds to its principal's rules.
#[derive(Clone, Default)]
pub struct SessionTerms {
    pub allow: Option<Vec<HostRule>>,
    /// The sites that a person has let it go to.
    pub granted: Vec<Destination>,
    /// Whether a person has let it run scripts.
    pub scripts: bool,
    /// Whether a person who signed in there wants to be asked before what is critical.
    pub is_guarded: bool,
    pub is_in_own_browser: bool,
}

/// Proof that the gate let an operation through, and on what terms. Code that touches a page takes one.
#[derive(Clone, Debug)]
pub struct Permit {
    permission: Permission,
    sites: Arc<SiteRules>,
    approvals: Approvals,
    held: HeldAddresses,
    scripts_are_free: bool,
    /// What the gate would have said to acting, and to a script.
    may_act: Result<(), Denied>,
    may_script: Result<(), Denied>,
    yes: Option<Arc<Yes>>,
}

/// A person's yes to one action.
#[derive(Debug)]
pub struct Yes {
    /// The fingerprint of the document, element, action and data that the person was shown.
    pub fingerprint: String,
    is_used: AtomicBool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Denied {
    #[error(
        "{0} may read pages but not act on them. Ask the user to take this step, or to add this tool to `tools` under \
         {section} in berth.toml.", section = .0.section()
    )]
    Acting(Principal),
    #[error(
        "{0} may not run scripts or send requests of its own. Use the other tools, or ask the user to set \
         `scripts` under {section} in berth.toml.", section = .0.section()
    )]
    Scripts(Principal),
    #[error(
        "{0} may not use the user's own browser. Open an isolated session, or ask the user to set \
         `own_browser` under {section} in berth.toml.",
        section = .0.section()
    )]
    OwnBrowser(Principal),
    #[error(
        "No agent runs scripts or sends requests of its own in the user's own browser. Use the other tools, \
         or an isolated session."
    )]
    ScriptsInOwnBrowser,
}

impl Gate {
    /// `sites` are the rules for everyone, and `granted` what a person has let it go to for good.
    pub fn new(
        principal: Principal,
        rules: PrincipalRules,
        may_act: bool,
        mut sites: SiteRules,
        granted: Vec<Destination>,
    ) -> Self {
        let section = principal.section();
        sites.deny.extend(rules.deny.iter().map(|rule| (rule.clone(), section.clone())));
        let PrincipalRules { asks, public_assets, .. } = rules;
        if let Some(hosts) = rules.allow.clone().or_else(|| asks.then(Vec::new)) {
            let granted = if asks { granted } else { Vec::new() };
            sites.lists.push(AllowList { section, hosts, asks, granted, public_assets });
        }
        Self {
            principal,
            rules,
            may_act,
            sites,
            held: HeldAddresses::default(),
            granted_in_own_browser: Vec::new(),
        }
    }

    /// Makes the permit of a person, whom a link or a password has let in.
    pub fn of_person() -> Self {
        let rules = PrincipalRules::default_of(&Principal::Owner);
        Self::new(Principal::Owner, rules, true, SiteRules::default(), Vec::new())
    }

    /// Returns this gate, made to hold a visit to any of these addresses as well.
    pub fn remembering(self, held: HeldAddresses) -> Self {
        Self { held, ..self }
    }

    /// Returns this gate with the sites that are allowed for good in the person's own browser.
    pub fn granting_in_own_browser(self, granted_in_own_browser: Vec<Destination>) -> Self {
        Self { granted_in_own_browser, ..self }
    }

    pub fn sites_in(&self, session: &SessionTerms) -> SiteRules {
        let mut sites = self.sites.clone();
        if session.is_in_own_browser {
            // The operator has named a site tool's sites in its file.
            let is_tool = self.principal == Principal::SiteTools;
            let hosts = session.allow.clone().filter(|_| is_tool).unwrap_or_default();
            let section = OWN_BROWSER.into();
            sites.lists.push(AllowList {
                section,
                hosts,
                asks: !is_tool,
                granted: Vec::new(),
                public_assets: true,
            });
            for list in sites.lists.iter_mut().filter(|list| list.asks) {
                list.granted.extend_from_slice(&self.granted_in_own_browser);
            }
        }
        for list in sites.lists.iter_mut().filter(|list| list.asks) {
            list.granted.extend_from_slice(&session.granted);
        }
        let public_assets = self.rules.public_assets;
        let own = |hosts| AllowList { hosts, public_assets, ..AllowList::default() };
        sites.lists.extend(session.allow.clone().map(own));
        sites
    }

    pub fn approvals_in(&self, session: &SessionTerms) -> Approvals {
        // A call to a site tool is approved as a whole, under its caller's rules.
        let is_raised =
            (session.is_guarded || session.is_in_own_browser) && self.principal != Principal::SiteTools;
        if is_raised { self.rules.approvals.max(Approvals::Critical) } else { self.rules.approvals }
    }

    pub fn check(&self, needed: Permission) -> Result<(), Denied> {
        match needed {
            Permission::Act | Permission::Script if !self.may_act => {
                Err(Denied::Acting(self.principal.clone()))
            }
            Permission::Script if !self.rules.scripts => Err(Denied::Scripts(self.principal.clone())),
            Permission::Read | Permission::Act | Permission::Script | Permission::Upkeep => Ok(()),
        }
    }

    /// Checks as [`Self::check`] does, and adds what holds in the person's own browser.
    pub fn check_in(&self, needed: Permission, session: &SessionTerms) -> Result<(), Denied> {
        match (session.is_in_own_browser, needed) {
            (true, _) if !self.rules.own_browser => Err(Denied::OwnBrowser(self.principal.clone())),
            (true, Permission::Script) => Err(Denied::ScriptsInOwnBrowser),
            _ => self.check(needed),
        }
    }

    /// Checks an operation and returns its permit. With a `yes`, the permit is for that one action and no other.
    pub fn admit(
        &self,
        needed: Permission,
        session: &SessionTerms,
        yes: Option<Yes>,
    ) -> Result<Permit, Denied> {
        self.check_in(needed, session).map(|()| Permit {
            permission: needed,
            sites: Arc::new(self.sites_in(session)),
            approvals: self.approvals_in(session),
            held: self.held.clone(),
            scripts_are_free: session.scripts,
            may_act: self.check(Permission::Act),
            may_script: self.check_in(Permission::Script, session),
            yes: yes.map(Arc::new),
        })
    }
}

impl Permit {
    /// Makes the permit for what Berth does by itself. No principal asked for that, so no rule of one applies.
    pub fn for_upkeep() -> Self {
        Self {
            permission: Permission::Upkeep,
            sites: Arc::default(),
            approvals: Approvals::Off,
            held: HeldAddresses::default(),
            scripts_are_free: false,
            may_act: Err(Denied::Acting(Principal::Owner)),
            may_script: Err(Denied::Scripts(Principal::Owner)),
            yes: None,
        }
    }

    /// Returns this permit with a further permission, for an argument that needs more than its tool does. It fails where
    /// the gate would have.
    pub fn raised_to(&self, permission: Permission) -> Result<Self, Denied> {
        match permission {
            Permission::Act => self.may_act.clone()?,
            Permission::Script => self.may_script.clone()?,
            Permission::Read | Permission::Upkeep => {}
        }
        Ok(Self { permission, ..self.clone() })
    }

    /// Returns this permit without its yes, for what follows the approved action in the same call. If the yes was to
    /// typing, it `covers_keys` short of the critical ones.
    pub fn after_yes(&self, covers_keys: bool) -> Self {
        let approvals = if covers_keys { self.approvals.min(Approvals::Critical) } else { self.approvals };
        Self { yes: None, approvals, ..self.clone() }
    }

    pub fn permission(&self) -> Permission {
        self.permission
    }

    pub fn sites(&self) -> &SiteRules {
        &self.sites
    }

    pub fn held_addresses(&self) -> &HeldAddresses {
        &self.held
    }

    /// Whether an action must be looked at before it is sent.
    pub fn is_judged(&self) -> bool {
        self.approvals != Approvals::Off || self.yes.is_some()
    }

    pub fn yes(&self) -> Option<&Yes> {
        self.yes.as_deref()
    }

    /// While there is one, no other action may be sent.
    pub fn unused_yes(&self) -> Option<&Yes> {
        self.yes.as_deref().filter(|yes| !yes.is_used.load(Ordering::SeqCst))
    }

    /// A yes to filling in a form covers the steps that it takes, short of the critical ones.
    pub fn holds(&self, reason: Reason) -> bool {
        let is_covered = self.yes.is_some() && self.unused_yes().is_none();
        match reason {
            Reason::Script | Reason::Request if self.scripts_are_free => false,
            _ if is_covered => self.approvals.min(Approvals::Critical).holds(reason),
            _ => self.approvals.holds(reason),
        }
    }
}

impl Yes {
    pub fn to(fingerprint: String) -> Self {
        Self { fingerprint, is_used: AtomicBool::new(false) }
    }

    pub fn spend(&self) {
        self.is_used.store(true, Ordering::SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use super::Permission::*;
    use super::*;

    fn gate(may_act: bool, change: impl FnOnce(&mut PrincipalRules)) -> Gate {
        let mut rules = PrincipalRules::default_of(&Principal::Owner);
        change(&mut rules);
        Gate::new(Principal::Owner, rules, may_act, SiteRules::default(), Vec::new())
    }

    #[test]
    fn a_permit_is_made_only_for_what_is_granted() {
        let cases: [(bool, bool, &[Permission]); 4] = [
            (true, true, &[Read, Act, Script]),
            (true, false, &[Read, Act]),
            (false, true, &[Read]),
            (false, false, &[Read]),
        ];
        for (act, scripts, expected) in cases {
            let gate = gate(act, |rules| rules.scripts = scripts);
            let admit = |needed| gate.admit(needed, &SessionTerms::default(), None).ok();
            let permits = [Read, Act, Script].into_iter().filter_map(admit);
            assert_eq!(permits.map(|permit| permit.permission()).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn a_spent_yes_covers_nothing_critical() {
        let gate = gate(true, |rules| rules.approvals = Approvals::Strict);
        let permit = gate.admit(Act, &SessionTerms::default(), Some(Yes::to("x".into()))).unwrap();
        assert!(permit.holds(Reason::Change));
        permit.unused_yes().unwrap().spend();
        assert!(!permit.holds(Reason::Submission) && permit.holds(Reason::Payment));
    }
}
