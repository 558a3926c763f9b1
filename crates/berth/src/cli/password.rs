//! `berth password`.

use berth_config::{Paths, Settings, own_port_named};
use berth_policy::Principal;

use super::output::say;
use super::{input, lifecycle};
use crate::operator::Operator;

pub(super) async fn set(paths: &Paths, principal: Option<Principal>, from_stdin: bool) -> anyhow::Result<()> {
    let principal = principal.map(|it| it.to_string()).unwrap_or_default();
    let whose =
        if principal.is_empty() { "the console".into() } else { format!("the person of {principal}") };
    let password = input::password(from_stdin, &format!("New password for {whose}: "), true)?;
    lifecycle::connect_or_start(paths).await?;
    Operator::connect(paths).await?.set_password(principal, password).await?;
    let base = own_port_named(paths, "takeover")
        .zip(Settings::load(paths).ok())
        .map(|(served, it)| it.takeover.base(served));
    say(&format!(
        "The password is set.{}",
        base.map(|base| format!(" The console is at {base}/")).unwrap_or_default()
    ))
}
