//! Replaces the daemons of an older npm or PyPI package with this one's.
//!
//! Daemons that were built from source, or that run in a terminal or under a service manager, are their owner's to restart.

use std::process::Stdio;

use berth_config::{Package, Paths, Settings};
use berth_proto::v1::approvals_client::ApprovalsClient;
use berth_proto::v1::{ListApprovalsRequest, ListOwnTabsRequest};
use berth_sys::process;
use tokio::process::Command;

use super::{lifecycle, own_browser};
use crate::operator::{Operator, answer, connect};
use crate::supervisor::{self, CommandLock, sibling};

/// Returns the supervisor, if it is an older package's.
fn outdated(paths: &Paths) -> Option<u32> {
    let (own, pid) = (Package::own()?, supervisor::pid(paths)?);
    let theirs = Package::of(&process::program(pid)?)?;
    (supervisor::was_detached(pid) && own.is_newer_than(&theirs.version)).then_some(pid)
}

/// Has [`replace_daemons`] run with the old supervisor's environment, which may hold settings that this client lacks.
/// If that fails, the old daemons go on or the caller starts new ones, so its error is only shown.
pub(super) async fn offer(paths: &Paths) -> anyhow::Result<()> {
    let environment = outdated(paths).map(process::environment).unwrap_or_default();
    if !environment.is_empty() {
        let mut upgrade = Command::new(sibling("berth")?);
        upgrade.arg("upgrade").env_clear().envs(environment).stdin(Stdio::null()).status().await?;
    }
    Ok(())
}

pub(super) async fn replace_daemons(paths: &Paths) -> anyhow::Result<()> {
    let command_lock = CommandLock::take(paths).await?;
    if outdated(paths).is_none() || is_busy(paths).await? {
        return Ok(());
    }
    Settings::load(paths)?;
    berth_store::check_key(paths)?;
    lifecycle::save_sessions(paths, "berth restart").await?;
    lifecycle::stop(paths, &command_lock).await?;
    supervisor::up(paths, &command_lock).await.map(drop)
}

/// Whether a restart would cut something short, or lose what no checkpoint holds.
async fn is_busy(paths: &Paths) -> anyhow::Result<bool> {
    let mut approvals = ApprovalsClient::new(connect(paths, &paths.operator_socket()).await?);
    let is_asking = !answer(approvals.list_approvals(ListApprovalsRequest {})).await?.approvals.is_empty();
    let mut operator = Operator::connect(paths).await?;
    let is_typing = operator.prepare_to_stop().await?.has_unsent_typing;
    // The person would have to attach their browser again.
    let is_attached =
        answer(own_browser::client(paths).await?.list_tabs(ListOwnTabsRequest {})).await.is_ok();
    let sessions = operator.sessions().await?;
    Ok(is_asking
        || is_typing
        || is_attached
        || sessions
            .iter()
            .any(|it| it.held.is_some() || it.cannot_hibernate.is_some() || it.stays_when_idle.is_some()))
}
