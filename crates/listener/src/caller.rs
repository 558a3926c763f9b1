//! Who sent a call, and the gate that each of their operations passes.

use std::time::Instant;

use berth_page::{Proposal, Step, TabKey};
use berth_policy::{Opening, Permission, Permit, Principal, Yes};
use berth_proto::tools::KeyArguments;
use berth_proto::v1::ErrorCode;
use berth_proto::v1::operation::Kind;
use berth_proto::{tools, v1};
use nix::unistd::{Uid, User, geteuid};

use crate::access::Pass;
use crate::bounds::shorten;
use crate::failure::Failure;
use crate::gates::has_tool;
use crate::listener::Listener;
use crate::sessions::Session;

#[derive(Clone)]
pub(crate) struct Caller {
    pub(crate) principal: Principal,
    /// The entries of the client's BERTH_ALLOW_PRIVATE, as sent.
    allow_private: Vec<String>,
    pub(crate) pass: Pass,
    /// When the call came. An approved action keeps the time of the call that was held.
    pub(crate) asked_at: Instant,
}

/// What a caller asks for.
#[derive(Clone)]
pub(crate) enum Request {
    Tool(Box<ToolRequest>),
    SiteTool(v1::SiteToolCall),
}

/// A request for one of Berth's own tools.
#[derive(Clone)]
pub(crate) struct ToolRequest {
    operation: v1::Operation,
    /// The declaration is missing if a newer client asks for a tool that this version lacks.
    declaration: Option<&'static tools::Declaration>,
    arguments: KeyArguments,
}

impl ToolRequest {
    pub(crate) fn new(operation: v1::Operation) -> Box<Self> {
        let declaration = tools::declaration(&operation);
        let arguments = declaration.map(|tool| KeyArguments::of(tool, &operation)).unwrap_or_default();
        Box::new(Self { operation, declaration, arguments })
    }
}

impl Request {
    pub(crate) fn tool(operation: v1::Operation) -> Self {
        Self::Tool(ToolRequest::new(operation))
    }

    /// Returns the tool's name as the journal has it.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Tool(request) => request.declaration.map_or("unknown", |tool| &tool.name).into(),
            Self::SiteTool(call) => shorten(&call.name, 64),
        }
    }

    pub(crate) fn key_arguments(&self) -> KeyArguments {
        match self {
            Self::Tool(request) => request.arguments.clone(),
            Self::SiteTool(_) => KeyArguments::default(),
        }
    }

    /// Whether running it twice could do something twice.
    pub(crate) fn acts(&self) -> bool {
        match self {
            Self::Tool(request) => request.declaration.is_some_and(|tool| !tool.read_only),
            Self::SiteTool(_) => true,
        }
    }
}

/// An operation that its caller may ask for.
pub(crate) struct Admitted {
    pub(crate) kind: Kind,
    pub(crate) declaration: &'static tools::Declaration,
    pub(crate) arguments: KeyArguments,
    /// The fingerprint of the action that a person has approved, if that is why the operation runs.
    pub(crate) yes: Option<String>,
    /// The tab that was active when an approved operation was held.
    pub(crate) tab: Option<TabKey>,
    /// A note for the operation's result, should it be held and approved.
    pub(crate) afterword: Option<String>,
}

impl Admitted {
    /// Returns what a yes to `proposal` is to run: of a tool that sends several inputs, only the one that was held.
    pub(crate) fn rerun_of(&self, proposal: &Proposal) -> Request {
        let target = |name| Some(v1::Target { r#ref: Some(name), selector: None });
        let kind = match proposal.step.clone().filter(|_| !self.declaration.reruns_whole) {
            Some(Step::Click(name)) => Kind::Click(v1::Click { target: target(name), ..Default::default() }),
            Some(Step::Enter(name)) => Kind::PressKey(v1::PressKey {
                key: "Enter".into(),
                target: target(name),
                ..Default::default()
            }),
            Some(Step::Select(name, values)) => {
                Kind::SelectOption(v1::SelectOption { target: target(name), values, ..Default::default() })
            }
            Some(Step::Visit(url)) => Kind::Navigate(v1::Navigate { url: Some(url), ..Default::default() }),
            None => self.kind.clone(),
        };
        Request::tool(v1::Operation { kind: Some(kind) })
    }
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
    pub(crate) fn admit(&self, listener: &Listener, request: Box<ToolRequest>) -> Result<Admitted, Failure> {
        let ToolRequest { operation, declaration, arguments } = *request;
        let unknown = || Failure::invalid(tools::ArgumentError::NewerTool);
        let (declaration, gate) = (declaration.ok_or_else(unknown)?, listener.gate(&self.principal));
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
            arguments,
            yes: None,
            tab: None,
            afterword: None,
        })
    }

    pub(crate) fn count(&self, listener: &Listener) -> Result<(), Failure> {
        let rate = listener.settings.current().rules_of(&self.principal).rate;

        rate.map_or(Ok(()), |rate| listener.gates.count_call(&self.principal, rate))
    }

    /// The one way to a permit. It is made when the operation has its turn, by the rules as they are then.
    pub(crate) async fn permit(
        &self,
        listener: &Listener,
        session: &Session,
        admitted: &Admitted,
    ) -> Result<Permit, Failure> {
        let (tool, yes) = (admitted.declaration, admitted.yes.clone().map(Yes::to));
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
