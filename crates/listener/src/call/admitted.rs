//! An operation that has passed the checks of its caller and its arguments.

use berth_access::{Gates, Requested, ToolRequest};
use berth_browser::{Proposal, Rerun, TabKey};
use berth_facts::CallNote;
use berth_policy::Principal;
use berth_proto::tools::KeyArguments;
use berth_proto::v1::operation::Kind;
use berth_proto::{tools, v1};
use berth_reply::Failure;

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
    pub(crate) note_if_approved: Option<CallNote>,
}

impl Admitted {
    /// Fails if the principal may not call the tool, or an argument is out of bounds.
    pub(crate) fn new(gates: &Gates, principal: &Principal, request: ToolRequest) -> Result<Self, Failure> {
        let ToolRequest { operation, declaration, arguments } = request;
        let unknown = || Failure::invalid(tools::ArgumentError::NewerTool);
        let declaration = declaration.ok_or_else(unknown)?;
        gates.check_tool(principal, declaration)?;
        tools::check_bounds(&operation).map_err(Failure::invalid)?;
        let kind = operation.kind.ok_or_else(unknown)?;
        Ok(Self { kind, declaration, arguments, yes: None, tab: None, note_if_approved: None })
    }

    /// Returns what a yes to `proposal` is to run: of a tool that sends several inputs, only the one that was held.
    pub(crate) fn rerun_of(&self, proposal: &Proposal) -> Requested {
        let target = |name| Some(v1::Target { r#ref: Some(name), selector: None });
        let kind = match proposal.rerun.clone().filter(|_| !self.declaration.reruns_whole) {
            Some(Rerun::Click(name)) => Kind::Click(v1::Click { target: target(name), ..Default::default() }),
            Some(Rerun::Enter(name)) => Kind::PressKey(v1::PressKey {
                key: "Enter".into(),
                target: target(name),
                ..Default::default()
            }),
            Some(Rerun::Select(name, values)) => {
                Kind::SelectOption(v1::SelectOption { target: target(name), values, ..Default::default() })
            }
            Some(Rerun::Visit(url)) => Kind::Navigate(v1::Navigate { url: Some(url), ..Default::default() }),
            None => self.kind.clone(),
        };
        Requested::tool(v1::Operation { kind: Some(kind) })
    }
}
