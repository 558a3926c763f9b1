//! The operator's site tools: who has which, and the way of a call to one.

mod lists;
mod running;
mod session;

use std::sync::Arc;

use berth_access::{Requested, secret};
use berth_browser::Proposal;
use berth_facts as facts;
use berth_facts::{DatumName, DatumValue, Proposed, SiteToolRefusal};
use berth_people::Asker;
use berth_policy::judge::Reason;
use berth_policy::{Denied, Principal, PrincipalRules};
use berth_proto::tools::SITE_GROUP;
use berth_proto::v1::{Outcome, SiteToolCall};
use berth_reply::{Failure, shorten};
use berth_sitetool::{Browser, Entry, SiteTool};
use serde_json::json;

use super::{Call, Executor};

/// Whether the principal has a site tool. These work with the owner's logins, so anyone else has only those that
/// their rules name.
fn is_granted(principal: &Principal, rules: &PrincipalRules, name: &str) -> bool {
    let is_owner = *principal == Principal::Owner;
    let means_it = |entry: &String| entry == name || entry == SITE_GROUP || (is_owner && entry == "all");
    rules.tools.as_ref().map_or(is_owner, |entries| entries.iter().any(means_it))
}

/// Returns the site tools that the principal has.
pub(crate) fn granted_site_tools(
    folder: &berth_sitetool::Folder,
    principal: &Principal,
    rules: &PrincipalRules,
) -> Vec<Arc<SiteTool>> {
    let granted = folder.current().into_iter().filter(|it| is_granted(principal, rules, &it.name));
    granted.filter_map(|it| it.tool.ok()).collect()
}

/// Says in which session a call of the tool would run: the one with this name, or a new one. It gives nothing if the call
/// needs no other node, as it will be refused or runs in the person's own browser.
pub(crate) async fn site_tool_session(
    executor: &Executor,
    principal: &Principal,
    name: &str,
) -> Result<Option<Option<String>>, Failure> {
    let found = find(&executor.site_tools, principal, &executor.gates.gate(principal).rules, name);
    Ok(match found.ok().filter(|tool| tool.browser != Browser::Own) {
        // One that writes may be held, and then needs the session that lasts.
        Some(tool) if tool.fresh && !tool.writes => Some(None),
        Some(tool) => session::name_of(&executor.keyrings, &tool).await?.map(Some),
        None => None,
    })
}

/// Runs a site tool. With a `yes`, it runs only if it is the call that a person was shown.
pub(crate) async fn answer(
    call: Call<'_>,
    asked: SiteToolCall,
    yes: Option<String>,
) -> Result<Outcome, Failure> {
    let Call { executor, caller, entry, .. } = call;
    let rules = executor.gates.gate(&caller.principal).rules;
    let tool = find(&executor.site_tools, &caller.principal, &rules, &asked.name)?;
    let is_in_own_browser = tool.browser == Browser::Own;
    if is_in_own_browser && !rules.own_browser {
        return Err(Denied::OwnBrowser(caller.principal.clone()).into());
    }
    if yes.is_none() {
        executor.gates.count_call(&caller.principal).await?;
    }
    let read = |it: &berth_proto::v1::site_tool_call::Argument| {
        (it.name.clone(), serde_json::from_str(&it.json).unwrap_or_default())
    };
    let (values, steps) = (tool.bind(&asked.arguments.iter().map(read).collect()))
        .map_err(|problem| SiteToolRefusal::BadArguments(problem.to_string()))?;
    let may_be_held = yes.is_none() && tool.writes;
    let is_held = may_be_held && (rules.approvals.holds(Reason::Tool) || is_in_own_browser);
    // A request for approval needs a session that lasts until it is answered.
    let tool_session = if tool.fresh && !is_held {
        session::fresh(&executor.sessions, &tool).await?
    } else {
        session::find(&executor.sessions, &executor.keyrings, &tool).await?
    };
    let is_held = is_held || (may_be_held && tool_session.session.terms().is_guarded);
    let address =
        steps.first().and_then(|step| Requested::tool(step.operation.clone()).key_arguments().address);
    call.journal_at(&tool_session.session, address.as_deref());

    let fingerprint =
        secret::digest(&json!([caller.principal.to_string(), tool.name, tool.source, values]).to_string());
    if yes.as_ref().is_some_and(|yes| *yes != fingerprint) {
        return Err(SiteToolRefusal::ChangedSinceYes(()).into());
    }
    if is_held {
        let datum =
            |(name, value)| facts::Datum { name: DatumName::Given(name), value: DatumValue::text(value) };
        let proposal = Proposal {
            reason: Reason::Tool,
            origin: entry.origin(),
            action: Proposed::SiteTool { name: tool.name.clone() },
            data: values.into_iter().map(datum).collect(),
            picture: None,
            fingerprint,
            address: None,
            rerun: None,
        };
        let asker =
            Asker { caller, session: &tool_session.session, entry, tab: None, note_if_approved: None };
        return Err(executor
            .approvals
            .ask(asker, Requested::SiteTool(asked), String::new(), &proposal)
            .await);
    }
    running::run(call, &tool, steps, tool_session).await
}

/// Finds a site tool. One that is not the principal's reads as one that does not exist.
fn find(
    folder: &berth_sitetool::Folder,
    principal: &Principal,
    rules: &PrincipalRules,
    name: &str,
) -> Result<Arc<SiteTool>, Failure> {
    let found = folder.current().into_iter().find(|it| it.name == name && is_granted(principal, rules, name));
    match found {
        Some(Entry { tool: Ok(tool), .. }) => Ok(tool),
        Some(_) => Err(SiteToolRefusal::FaultyFile(name.into()).into()),
        None => Err(SiteToolRefusal::Unknown(shorten(name, 64)).into()),
    }
}
