//! `berth allow`.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::Context;
use berth_config::{ConfigError, Edit, Paths, allow_private, check_not_emptied, own_ports};
use berth_policy::Opening;
use berth_policy::network::Host;

use super::output::{say, warn};
use crate::account::need_root;
use crate::operator::{Operator, running_settings};

pub(super) async fn add(paths: &Paths, opening: &Opening) -> anyhow::Result<()> {
    let (edit, file) = change_rules(paths, |file| allow_private(file, opening)).await?;
    let is_named = |own: &SocketAddr| opening.opens(&Host::Address(own.ip()), own.ip(), own.port());
    if let Some(own) = own_ports(paths).into_iter().find(is_named) {
        warn(&format!("{own} is Berth's own port, and stays closed to pages."));
    }
    if let excess @ [_, ..] = opening.excess().as_slice() {
        let places = excess.join("; ");
        warn(&format!(
            "{opening} lets any page reach: {places}. Allow only the host and port that you need."
        ));
    }
    say(&match edit {
        Edit::Added => format!("Pages may now reach {opening}. To undo this, edit {}", file.display()),
        Edit::AlreadyThere => format!("{opening} is already allowed in {}", file.display()),
    })
}

/// Changes the settings file that is in use, and puts that in force. Gives the file too.
pub(super) async fn change_rules(
    paths: &Paths,
    change: impl FnOnce(&Path) -> Result<Edit, ConfigError>,
) -> anyhow::Result<(Edit, PathBuf)> {
    let file = rules_file(paths).await?;
    // A new file with only this entry would take the place of all other rules.
    check_not_emptied(paths, &file)?;
    let edit = change(&file)?;
    if let Ok(mut listener) = Operator::connect(paths).await {
        listener.reload_settings().await.context("The entry is saved, but is not yet in force")?;
    }
    Ok((edit, file))
}

/// Finds the settings file that is in use, and fails if this account may not change it.
pub(super) async fn rules_file(paths: &Paths) -> anyhow::Result<PathBuf> {
    need_root(paths, "change the rules")?;
    // An MCP client may have started the daemons with a BERTH_CONFIG that this shell does not have.
    let in_use = running_settings(paths).await.and_then(|mut settings| settings.remove("BERTH_CONFIG"));
    let is_chosen = std::env::var("BERTH_CONFIG").is_ok_and(|path| !path.trim().is_empty());
    Ok(match in_use.map(PathBuf::from) {
        Some(in_use) if !is_chosen => in_use,
        Some(in_use) if in_use != paths.config_file() => {
            warn(&format!(
                "The running daemons read {}. Run `berth restart` to change over.",
                in_use.display()
            ));
            paths.config_file()
        }
        _ => paths.config_file(),
    })
}
