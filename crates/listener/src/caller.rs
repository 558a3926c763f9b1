//! Who sent a call, and the gate that each of their operations passes.

use berth_policy::{Gate, Grants, Opening, Permission, Permit, Principal};
use berth_proto::{tools, v1};
use nix::unistd::{Uid, User, geteuid};

use crate::failure::Failure;

pub(crate) struct Caller {
    pub(crate) principal: Principal,
    gate: Gate,
    /// The entries of the client's BERTH_ALLOW_PRIVATE, as sent.
    allow_private: Vec<String>,
}

/// An operation that has passed the gate.
pub(crate) struct Admitted {
    pub(crate) kind: v1::operation::Kind,
    pub(crate) declaration: &'static tools::Declaration,
    pub(crate) permit: Permit,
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
        Self::new(principal, allow_private)
    }

    fn new(principal: Principal, allow_private: Vec<String>) -> Self {
        Self { gate: Gate::new(principal.clone(), Grants::ALL), principal, allow_private }
    }

    /// The one way to a permit, for a whole call or for a step inside one.
    pub(crate) fn admit(&self, operation: v1::Operation) -> Result<Admitted, Failure> {
        let unknown = || Failure::invalid(tools::ArgumentError::NewerTool);
        let declaration = tools::declaration(&operation).ok_or_else(unknown)?;
        let permit = self.permit(match declaration.needs {
            v1::Permission::Read => Permission::Read,
            v1::Permission::Act => Permission::Act,
            v1::Permission::Script => Permission::Script,
        })?;
        tools::check_bounds(&operation).map_err(Failure::invalid)?;
        Ok(Admitted { kind: operation.kind.ok_or_else(unknown)?, declaration, permit })
    }

    /// For a request that is no tool's.
    pub(crate) fn permit(&self, needed: Permission) -> Result<Permit, Failure> {
        Ok(self.gate.admit(needed)?)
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

    #[test]
    fn the_gate_checks_bounds_whatever_the_client_did() {
        let click = v1::Click { count: Some(99), ..Default::default() };
        let caller = Caller::new(Principal::Owner, Vec::new());
        for kind in [Some(v1::operation::Kind::Click(click)), None] {
            let failure = caller.admit(v1::Operation { kind }).err().unwrap();
            assert_eq!(failure.code, v1::ErrorCode::InvalidArguments);
        }
    }
}
