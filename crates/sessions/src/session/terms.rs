//! The rules that hold for one session: its principal's, and what it adds to them.

use berth_browser::Fence;
use berth_config::Settings;
use berth_egress_link::Rules;
use berth_facts as facts;
use berth_facts::{DataRefusal, SessionRefusal};
use berth_policy::network::Destination;
use berth_policy::{AllowList, HostRule, Principal, SessionTerms};
use berth_reply::Failure;
use berth_store::{SessionRecord, Terms};

use super::Session;

/// Returns the lower of the limit for everyone and a principal's own, with the section of `berth.toml` that sets
/// it.
pub(crate) fn lower_limit(
    for_all: Option<u32>,
    own: Option<u32>,
    principal: &Principal,
) -> Option<(u32, String)> {
    own.map(|most| (most, principal.section()))
        .into_iter()
        .chain(for_all.map(|most| (most, "[limits]".into())))
        .min()
}

impl Session {
    pub fn principal(&self) -> Principal {
        self.state.lock().record.principal.clone()
    }

    pub fn stored_terms(&self) -> Terms {
        self.state.lock().record.terms.clone()
    }

    pub fn is_in_own_browser(&self) -> bool {
        self.state.lock().record.terms.is_in_own_browser
    }

    pub fn terms(&self) -> SessionTerms {
        let Terms { allow, granted, scripts, guardians, is_in_own_browser, .. } = self.stored_terms();
        SessionTerms {
            allow: allow.map(|rules| rules.iter().filter_map(|rule| HostRule::allowing(rule).ok()).collect()),
            granted: granted.iter().filter_map(|origin| Destination::of(origin)).collect(),
            scripts,
            is_in_own_browser,
            is_guarded: !guardians.is_empty(),
        }
    }

    pub async fn change_terms(
        &self,
        change: impl Fn(&mut Terms) + Clone + Send + 'static,
    ) -> Result<(), Failure> {
        let stored = change.clone();
        self.resources
            .store
            .update(vec![self.id.to_string()], move |record: &mut SessionRecord| stored(&mut record.terms))
            .await?;
        change(&mut self.state.lock().record.terms);
        Ok(())
    }

    pub fn most_actions(&self, settings: &Settings) -> Option<(u32, String)> {
        let principal = self.principal();
        lower_limit(settings.limits.actions, settings.rules_of(&principal).actions, &principal)
    }

    pub async fn count_action(&self) -> Result<(), Failure> {
        let Some((most, section)) = self.most_actions(&self.resources.settings.current()) else {
            return Ok(());
        };
        if self.stored_terms().actions >= most {
            return Err(SessionRefusal::ActionLimit(facts::Limit {
                most: most.into(),
                section: section.to_string(),
            })
            .into());
        }
        self.change_terms(|terms| terms.actions += 1).await
    }

    pub fn fence(&self) -> Fence {
        let gate = self.resources.gates.gate(&self.principal());
        let tabs = lower_limit(
            Some(self.resources.settings.current().limits.tabs),
            gate.rules.tabs,
            &gate.principal,
        );
        let (max_tabs, section) = tabs.unwrap_or_default();
        let mut sites = gate.sites_in(&self.terms());
        if self.check_loans().is_err() {
            // Its open pages must not go on using the login either.
            sites.lists.push(AllowList { section: gate.principal.section(), ..AllowList::default() });
        }
        let trusted = self.resources.settings.current().egress.trust.clone();
        Fence { sites, trusted, max_tabs: max_tabs as usize, section }
    }

    /// Fails if it has a login or credential that is no longer lent to its principal.
    pub fn check_loans(&self) -> Result<(), Failure> {
        let borrowed = self.state.lock().record.terms.borrowed.clone();
        let is_lent = |name: &String| {
            self.resources.settings.current().rules_of(&self.principal()).logins.contains(name)
        };
        let Some(name) = borrowed.iter().find(|name| !is_lent(name)) else { return Ok(()) };
        Err(DataRefusal::LoanEnded(facts::LoanEnded {
            name: name.clone(),
            section: self.principal().section(),
        })
        .into())
    }

    pub(crate) fn egress_rules(&self, fence: &Fence) -> Rules {
        Rules::new(&self.resources.settings.current(), &self.openings(), &fence.sites)
    }

    /// Puts the present rules in force for its pages.
    pub async fn renew_rules(&self) {
        if let Some(awake) = self.awake() {
            let fence = self.fence();
            let rules = self.egress_rules(&fence);
            awake.context.set_fence(fence);
            awake.set_rules(rules).await;
        }
    }
}
