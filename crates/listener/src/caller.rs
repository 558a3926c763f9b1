//! Who sent a call, and the gate that each of their operations passes.

use std::time::Instant;

use berth_page::TabKey;
use berth_policy::{Opening, Permission, Permit, Principal, Yes};
use berth_proto::v1::ErrorCode;
use berth_proto::{tools, v1};
use nix::unistd::{Uid, User, geteuid};

use crate::access::Pass;
use crate::failure::Failure;
use crate::gates::has_tool;
use crate::listener::Listener;
use crate::sessions::Session;

/// Waiting and tidying up cost a site nothing, and the steps of `run_steps` count by themselves.
const NOT_RATED: [&str; 5] =
    ["get_status", "await_approval", "await_human_takeover", "close_browser_session", "run_steps"];

#[derive(Clone)]
pub(crate) struct Caller {
    pub(crate) principal: Principal,
    /// The entries of the client's BERTH_ALLOW_PRIVATE, as sent.
    allow_private: Vec<String>,
    pub(crate) pass: Pass,
    /// When the call came. An approved action keeps the time of the call that was held.
    pub(crate) asked_at: Instant,
}

/// An operation that its caller may ask for.
pub(crate) struct Admitted {
    pub(crate) kind: v1::operation::Kind,
    pub(crate) declaration: &'static tools::Declaration,
    /// Set when it runs because a person has approved it.
    pub(crate) yes: Option<Yes>,
    /// Then also the tab that was active when it was held.
    pub(crate) tab: Option<TabKey>,
    /// A note for its result, should it be held and approved.
    pub(crate) afterword: Option<String>,
}

pub(crate) fn needs(tool: &tools::Declaration) -> Permission {
    match tool.needs {
        v1::Permission::Read => Permission::Read,
        v1::Permission::Act => Permission::Act,
        v1::Permission::Script => Permission::Script,
    }
}

impl Caller {
    /// `uid` is the socket's peer.
    pub(crate) async fn identify(uid: u32, allow_private: Vec<String>) -> Self {
        let principal = if uid == geteuid().as_raw() {
            Principal::Owner
        } else {
            // The lookup may ask a directory service.
            let user = tokio::task::spawn_blocking(move || User::from_uid(Uid::from_raw(uid))).await;
            Principal::User(if let Ok(Ok(Some(user))) = user { user.name } else { uid.to_string() })
        };
        Self::remote(principal, Pass::default(), allow_private)
    }

    /// The bearer of a token.
    pub(crate) fn remote(principal: Principal, pass: Pass, allow_private: Vec<String>) -> Self {
        Self { principal, allow_private, pass, asked_at: Instant::now() }
    }

    /// Who takes a site tool's steps.
    pub(crate) fn of_site_tools() -> Self {
        Self::remote(Principal::SiteTools, Pass::default(), Vec::new())
    }

    /// For a whole call, or for a step inside one.
    pub(crate) fn admit(&self, listener: &Listener, operation: v1::Operation) -> Result<Admitted, Failure> {
        let unknown = || Failure::invalid(tools::ArgumentError::NewerTool);
        let (declaration, gate) =
            (tools::declaration(&operation).ok_or_else(unknown)?, listener.gate(&self.principal));
        gate.check(needs(declaration))?;
        if !has_tool(&gate.rules, declaration) {
            let (Self { principal, .. }, name) = (self, &declaration.name);
            let section = principal.section();
            let message = format!(
                "{principal} may not call {name}. Use another tool, or ask the user to add it to `tools` under \
                 {section} in berth.toml."
            );
            return Err(Failure::new(ErrorCode::Forbidden, message));
        }
        tools::check_bounds(&operation).map_err(Failure::invalid)?;
        Ok(Admitted {
            kind: operation.kind.ok_or_else(unknown)?,
            declaration,
            yes: None,
            tab: None,
            afterword: None,
        })
    }

    pub(crate) fn count(&self, listener: &Listener, tool: &str) -> Result<(), Failure> {
        let rate = listener.settings.current().rules_of(&self.principal).rate;
        let rate = rate.filter(|_| !NOT_RATED.contains(&tool));
        rate.map_or(Ok(()), |rate| listener.gates.count_call(&self.principal, rate))
    }

    /// The one way to a permit. It is made when the operation has its turn, by the rules as they are then.
    pub(crate) async fn permit(
        &self,
        listener: &Listener,
        session: &Session,
        tool: &tools::Declaration,
        yes: Option<Yes>,
    ) -> Result<Permit, Failure> {
        session.check_loans(listener)?;
        if needs(tool) != Permission::Read && yes.is_none() {
            session.count_action(listener).await?;
        }
        Ok(listener.gate(&self.principal).admit(needs(tool), &session.terms(), yes)?)
    }

    /// The private addresses that this client opens to its sessions.
    pub(crate) fn openings(&self) -> Result<Vec<Opening>, Failure> {
        if self.principal != Principal::Owner {
            return Ok(Vec::new());
        }
        let entries = self.allow_private.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty());
        entries.map(str::parse).collect::<Result<_, _>>().map_err(|problem| {
            Failure::invalid(format!(
                "BERTH_ALLOW_PRIVATE is not usable: {problem}. Ask the user to correct it in the MCP \
                 client's settings."
            ))
        })
    }

    /// Why the client's BERTH_ALLOW_PRIVATE has no effect, if it has none.
    pub(crate) fn warning(&self) -> Option<String> {
        if self.principal != Principal::Owner && !self.allow_private.is_empty() {
            let principal = &self.principal;
            return Some(format!(
                "BERTH_ALLOW_PRIVATE is ignored for {principal}; only `berth allow` counts."
            ));
        }
        self.openings().err().map(|failure| failure.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_the_listeners_own_account_opens_private_addresses() {
        let entries = || vec!["localhost:3000".to_owned()];
        let owner = Caller::identify(geteuid().as_raw(), entries()).await;
        assert_eq!((owner.openings().unwrap().len(), owner.warning()), (1, None));

        let other = Caller::identify(3_999_999, entries()).await;
        assert_eq!(other.principal.to_string(), "user:3999999");
        assert_eq!(other.openings().unwrap(), []);
        assert!(other.warning().unwrap().contains("ignored"));
    }
}
