//! Addresses that may lead into the project, and who may go to one.

use std::time::Duration;

use berth_browser::{Call, Destination, Tab};
use berth_facts::{Equipment, ErrorCode, SessionRefusal};
use berth_policy::{Address, Permission, SiteRefusal};
use berth_reply::Failure;
use berth_types::project;

use crate::tool_call::ToolCall;

const HOLD_TIMEOUT: Duration = Duration::from_secs(10);

/// Reads a web address, or finds the address of a file of the project.
pub(crate) async fn address(cx: &ToolCall, given: &str) -> Result<Address, Failure> {
    if project::is_path(given) {
        return Ok(Address::parse(cx.project()?.address_of(given).await?.as_str())?);
    }
    let address = Address::parse(given)?;
    match project::split(address.as_str()) {
        Some((root, _)) if !cx.project()?.has_root(root).await => {
            Err(SessionRefusal::ProjectSilent(()).into())
        }
        _ => Ok(address),
    }
}

/// Returns only if `tab` may go there now. The agent can write a local page or a `data:` one, so opening either counts
/// as running a script.
pub(crate) async fn authorize(
    cx: &ToolCall,
    tab: &Tab,
    call: &Call,
    to: &Destination,
) -> Result<(), Failure> {
    let url = match to {
        Destination::Address(address) => address.to_string(),
        Destination::Reload { .. } => tab.url(),
        Destination::Back | Destination::Forward => String::new(),
    };
    if url.starts_with("data:") {
        let (call, rows) =
            (cx.call_with(Permission::Script, HOLD_TIMEOUT).await?, vec![("Address".into(), url)]);
        return Ok(berth_act::authorize_equipment(&cx.context, &call, Equipment::DataPage, rows).await?);
    } else if project::split(&url).is_none() {
        return Ok(Box::pin(berth_act::authorize_navigation(&cx.context, tab, call, to)).await?);
    }
    if let Err(mut why) = cx.permit.sites().judge_url(&url) {
        if let SiteRefusal::Unlisted { askable, .. } = &mut why {
            *askable = false;
        }
        return Err(Failure::stated(
            ErrorCode::Forbidden,
            format!("The project's host, project.localhost, {why}"),
        ));
    }
    let call = cx.call_with(Permission::Script, HOLD_TIMEOUT).await?;
    cx.session.expect_local_pages().await?;
    Ok(berth_act::authorize_equipment(
        &cx.context,
        &call,
        Equipment::LocalPage,
        vec![("Address".into(), url)],
    )
    .await?)
}
