//! Each principal's gate, from the settings and from what has happened since they were read.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use berth_config::LiveSettings;
use berth_facts as facts;
use berth_facts::SessionRefusal;
use berth_policy::judge::{HeldAddresses, Reason};
use berth_policy::network::Destination;
use berth_policy::{Gate, Permission, Principal, PrincipalRules, Rate, Window};
use berth_proto::tools::Declaration;
use berth_proto::v1::Granted;
use berth_proto::{tools, v1};
use berth_reply::Failure;
use berth_sitetool::SiteTool;
use berth_store::{Mirrored, Record, Store};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::tokens::Access;

/// A person's "always" to a site.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct SiteGrant {
    pub principal: Principal,
    pub origin: String,
    /// Whether it holds in the person's own browser, and only there. Version 1 lacks it.
    #[serde(default)]
    pub is_for_own_browser: bool,
}

impl Record for SiteGrant {
    const KIND: &'static str = "grants";
    const VERSION: u32 = 2;
    const IS_MIRRORED: bool = true;
}

impl SiteGrant {
    fn key(&self) -> String {
        format!("{} {}{}", self.principal, self.origin, if self.is_for_own_browser { " own" } else { "" })
    }
}

/// The maker of each principal's gate, with what that depends on: granted sites, recent calls and held addresses.
pub struct Gates {
    store: Store,
    settings: Arc<LiveSettings>,
    access: Arc<Access>,
    grants: Arc<Mutex<Vec<SiteGrant>>>,
    calls: Mutex<HashMap<Principal, Window>>,
    held: Mirrored<HashMap<Principal, HeldAddresses>>,
}

/// Returns the permission that the tool's declaration asks for.
pub fn permission_for(tool: &Declaration) -> Permission {
    match tool.needs {
        v1::Permission::Read => Permission::Read,
        v1::Permission::Act => Permission::Act,
        v1::Permission::Script => Permission::Script,
    }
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

/// Returns the names of the tools that a principal with these site tools is not offered.
pub fn withheld_tools(gate: &Gate, site_tools: &[Arc<SiteTool>]) -> Vec<String> {
    let rules = &gate.rules;
    let may_be_held =
        browses(rules) || (rules.approvals.holds(Reason::Tool) && site_tools.iter().any(|it| it.writes));
    let is_offered =
        |tool: &Declaration| may_be_held && has_tool(rules, tool) && gate.check(permission_for(tool)).is_ok();
    tools::all().iter().filter(|tool| !is_offered(tool)).map(|tool| tool.name.clone()).collect()
}

impl Gates {
    pub async fn load(
        store: Store,
        settings: Arc<LiveSettings>,
        access: Arc<Access>,
    ) -> Result<Self, berth_store::Error> {
        let grants = Arc::new(Mutex::new(store.load().await?.records));
        let mirror = grants.clone();
        store.follow(move |stored| *mirror.lock() = stored);
        Ok(Self {
            grants,
            calls: Mutex::default(),
            held: Mirrored::new(&store, "held addresses"),
            store,
            settings,
            access,
        })
    }

    pub fn grants(&self) -> Vec<SiteGrant> {
        self.grants.lock().clone()
    }

    pub async fn hold_address(
        &self,
        principal: &Principal,
        address: &str,
        reason: Reason,
    ) -> Result<(), Failure> {
        self.held.change(|held| held.entry(principal.clone()).or_default().add(address, reason)).await?;
        Ok(self.store.spread().await?)
    }

    pub async fn calls_made(&self, principal: &Principal, rate: Rate) -> Result<u32, Failure> {
        Ok(match self.store.cluster() {
            Some(cluster) => Box::pin(cluster.calls_made(principal, rate.period)).await?,
            None => {
                self.calls.lock().get_mut(principal).map_or(0, |window| window.used(rate, Instant::now()))
            }
        })
    }

    /// Counts a call towards the principal's rate, and fails if that is used up.
    pub async fn count_call(&self, principal: &Principal) -> Result<(), Failure> {
        let Some(rate) = self.settings.current().rules_of(principal).rate else { return Ok(()) };
        let counted = match self.store.cluster() {
            Some(cluster) => Box::pin(cluster.count_call(principal, rate.calls, rate.period)).await?,
            None => self.calls.lock().entry(principal.clone()).or_default().take(rate, Instant::now()),
        };
        counted.map_err(|wait| {
            let (seconds, section) = (wait.as_millis().div_ceil(1000) as u64, principal.section());
            SessionRefusal::RateLimit(facts::RateLimit { rate: rate.to_string(), seconds, section }).into()
        })
    }

    /// Fails if the principal may not call the tool.
    pub fn check_tool(&self, principal: &Principal, tool: &Declaration) -> Result<(), Failure> {
        let gate = self.gate(principal);
        gate.check(permission_for(tool))?;
        if !tool.stands_for.is_empty() {
            let mut tools = tool.stands_for.iter().filter_map(|name| tools::find(name));
            return tools.try_for_each(|it| self.check_tool(principal, it));
        }
        if has_tool(&gate.rules, tool) {
            return Ok(());
        }
        let (principal, tool, section) = (principal.to_string(), tool.name.clone(), principal.section());
        Err(SessionRefusal::ToolWithheld(facts::ToolWithheld { principal, tool, section }).into())
    }

    /// Returns the principal's gate, by the rules as they are now.
    pub fn gate(&self, principal: &Principal) -> Gate {
        let settings = self.settings.current();
        let rules = settings.rules_of(principal);
        let rules = if self.access.has_grant(&principal.to_string()) { rules.under_oauth() } else { rules };
        let may_act = rules.tools.is_none()
            || tools::all().iter().any(|it| permission_for(it) != Permission::Read && has_tool(&rules, it));
        let granted = |is_own: bool| {
            (self
                .grants
                .lock()
                .iter()
                .filter(|it| it.principal == *principal && it.is_for_own_browser == is_own))
            .filter_map(|it| Destination::of(&it.origin))
            .collect()
        };
        let held = self.held.read().get(principal).cloned().unwrap_or_default();
        Gate::new(principal.clone(), rules, may_act, settings.sites(), granted(false))
            .granting_in_own_browser(granted(true))
            .remembering(held)
    }

    pub async fn grant(&self, grant: SiteGrant) -> Result<(), Failure> {
        self.store.put(&grant.key(), &grant).await?;
        {
            let mut grants = self.grants.lock();
            grants.retain(|it| *it != grant);
            grants.push(grant);
        }
        Ok(self.store.spread().await?)
    }

    /// Removes the grants that `forget` picks, and returns whether there were any.
    pub async fn forget_grants(&self, forget: impl Fn(&SiteGrant) -> bool) -> Result<bool, Failure> {
        let keys: Vec<_> = self.grants().iter().filter(|it| forget(it)).map(SiteGrant::key).collect();
        let found = !keys.is_empty();
        self.store.remove::<SiteGrant>(keys).await?;
        self.grants.lock().retain(|it| !forget(it));
        self.store.spread().await?;

        Ok(found)
    }
}
