//! `berth password`.

use berth_config::{Paths, TakeoverSettings, own_port_named};
use berth_policy::Principal;

use super::output::say;
use super::{input, lifecycle};
use crate::operator::{Operator, running_settings};

pub(super) async fn set(paths: &Paths, principal: Option<Principal>, from_stdin: bool) -> anyhow::Result<()> {
    paths.check_access(&paths.operator_socket())?;
    let principal = principal.map(|it| it.to_string()).unwrap_or_default();
    let whose =
        if principal.is_empty() { "the console".into() } else { format!("the person of {principal}") };
    let password = input::password(from_stdin, &format!("New password for {whose}: "), true)?;
    lifecycle::connect_or_start(paths, &paths.operator_socket()).await?;
    Operator::connect(paths).await?.set_password(principal, &password).await?;
    let chosen = running_settings(paths).await.and_then(|mut all| all.remove("TAKEOVER_BASE_URL"));
    let base_url = chosen.and_then(|url| url.parse().ok());
    let base = own_port_named(paths, "takeover").map(|bind| TakeoverSettings { bind, base_url }.base(bind));
    say(&format!(
        "The password is set.{}",
        base.map(|base| format!(" The console is at {base}/")).unwrap_or_default()
    ))
}
