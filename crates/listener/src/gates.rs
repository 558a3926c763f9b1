//! Each principal's gate, from the settings and from what has happened since they were read.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use berth_policy::judge::{HeldAddresses, Reason};
use berth_policy::network::Destination;
use berth_policy::{Gate, Principal, PrincipalRules, Rate, Window};
use berth_proto::tools::{self, Declaration};
use berth_proto::v1::{ErrorCode, Granted, Permission};
use berth_sitetool::SiteTool;
use berth_store::{Record, Store};
use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::caller::needs;
use crate::failure::Failure;
use crate::listener::Listener;

const LOOK_AT_SETTINGS_EVERY: Duration = Duration::from_secs(1);

/// A person's "always" to a site.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub(crate) struct Grant {
    pub(crate) principal: String,
    pub(crate) origin: String,
}

impl Record for Grant {
    const KIND: &'static str = "grants";
    const VERSION: u32 = 1;
}

impl Grant {
    fn key(&self) -> String {
        format!("{} {}", self.principal, self.origin)
    }
}

pub(crate) struct Gates {
    grants: Mutex<Vec<Grant>>,
    calls: Mutex<HashMap<Principal, Window>>,
    held: Mutex<HashMap<Principal, HeldAddresses>>,
}

fn is_listed(rules: &PrincipalRules, tool: &Declaration) -> bool {
    rules.tools.as_ref().is_none_or(|entries| entries.iter().any(|entry| tool.is_selected_by(entry)))
}

/// Whether it has any tool of Berth's own, and not only site tools.
fn browses(rules: &PrincipalRules) -> bool {
    tools::all().iter().any(|tool| is_listed(rules, tool))
}

pub(crate) fn has_tool(rules: &PrincipalRules, tool: &Declaration) -> bool {
    is_listed(rules, tool)
        || match tool.granted {
            Granted::IfListed | Granted::IfNamed => false,
            Granted::WithAny => browses(rules),
            Granted::Always => true,
        }
}

/// The names of the tools that a principal with these site tools is not offered.
pub(crate) fn withheld_tools(gate: &Gate, site_tools: &[Arc<SiteTool>]) -> Vec<String> {
    let rules = &gate.rules;
    let may_be_held =
        browses(rules) || (rules.approvals.holds(Reason::Tool) && site_tools.iter().any(|it| it.writes));
    let is_offered =
        |tool: &Declaration| may_be_held && has_tool(rules, tool) && gate.check(needs(tool)).is_ok();
    tools::all().iter().filter(|tool| !is_offered(tool)).map(|tool| tool.name.clone()).collect()
}

impl Gates {
    pub(crate) async fn load(store: &Store) -> Result<Self, berth_store::Error> {
        Ok(Self {
            grants: Mutex::new(store.load().await?.records),
            calls: Mutex::default(),
            held: Mutex::default(),
        })
    }

    pub(crate) fn grants(&self) -> Vec<Grant> {
        self.grants.lock().clone()
    }

    pub(crate) fn hold_address(&self, principal: &Principal, address: &str, reason: Reason) {
        self.held.lock().entry(principal.clone()).or_default().add(address, reason);
    }

    pub(crate) fn calls_made(&self, principal: &Principal, rate: Rate) -> u32 {
        self.calls.lock().get_mut(principal).map_or(0, |window| window.used(rate, Instant::now()))
    }

    pub(crate) fn count_call(&self, principal: &Principal, rate: Rate) -> Result<(), Failure> {
        self.calls.lock().entry(principal.clone()).or_default().take(rate, Instant::now()).map_err(|wait| {
            let (seconds, section) = (wait.as_millis().div_ceil(1000), principal.section());
            let message = format!(
                "Your calls are limited to {rate}, so this one did not run. Try again in {seconds} s, or ask the user to \
                 raise `rate` under {section} in berth.toml."
            );
            Failure::new(ErrorCode::LimitReached, message)
        })
    }
}

impl Listener {
    pub(crate) fn gate(&self, principal: &Principal) -> Gate {
        let (settings, name) = (self.settings.current(), principal.to_string());
        let rules = settings.rules_of(principal);
        let rules = if self.access.has_grant(&name) { rules.under_oauth() } else { rules };
        let may_act = rules.tools.is_none()
            || tools::all().iter().any(|it| it.needs != Permission::Read && has_tool(&rules, it));
        let granted = (self.gates.grants.lock().iter().filter(|it| it.principal == name))
            .filter_map(|it| Destination::of(&it.origin))
            .collect();
        let held = self.gates.held.lock().get(principal).cloned().unwrap_or_default();
        Gate::new(principal.clone(), rules, may_act, settings.sites(), granted).remembering(held)
    }

    pub(crate) async fn grant(&self, grant: Grant) -> Result<(), Failure> {
        self.store.put(&grant.key(), &grant).await?;
        let mut grants = self.gates.grants.lock();
        grants.retain(|it| *it != grant);
        grants.push(grant);
        Ok(())
    }

    /// False if there was none to `forget`.
    pub(crate) async fn forget_grants(&self, forget: impl Fn(&Grant) -> bool) -> Result<bool, Failure> {
        let keys: Vec<_> = self.gates.grants().iter().filter(|it| forget(it)).map(Grant::key).collect();
        let found = !keys.is_empty();
        self.store.remove::<Grant>(keys).await?;
        self.gates.grants.lock().retain(|it| !forget(it));
        self.renew_rules().await;
        Ok(found)
    }

    /// Puts the present rules in force for every session's pages and connections.
    pub(crate) async fn renew_rules(&self) {
        join_all(self.sessions.all().iter().map(|session| session.renew_rules(self))).await;
    }
}

/// Runs for ever, so that an edit also reaches the pages of sessions that get no call.
pub(crate) async fn follow_settings(listener: Arc<Listener>) {
    let (mut known, mut wakes) = (listener.settings.current(), listener.wakes.subscribe());
    while wakes.changed().await.is_ok() {
        while listener.chrome.running().is_some() {
            let now = listener.settings.current();
            if !Arc::ptr_eq(&std::mem::replace(&mut known, now), &known) {
                listener.renew_rules().await;
            }
            tokio::time::sleep(LOOK_AT_SETTINGS_EVERY).await;
        }
    }
}
