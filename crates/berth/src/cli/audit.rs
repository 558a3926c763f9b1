//! `berth audit`. It reads the files, or a cluster's database, itself, so it neither needs nor trusts the daemons.

use anyhow::{Context, anyhow, ensure};
use berth_config::Paths;
use berth_policy::Principal;
use berth_store::audit::{self, Entry, Event, Verified};
use berth_types::SessionId;
use clap::{Args, Subcommand};
use serde_json::json;

use super::output::{self, say};
use super::{Format, cluster};
use crate::account::need_root;

#[derive(Subcommand)]
pub(super) enum Command {
    /// List the newest calls and decisions, oldest first (the default)
    List,
    /// Check that no entry was changed, removed or added; exit with 1 if one was
    Verify,
}

#[derive(Args)]
pub(super) struct Filter {
    /// How many to list [default: 200]
    #[arg(long, global = true, value_name = "N")]
    limit: Option<usize>,
    /// List only those of this principal
    #[arg(long, global = true, value_name = "NAME")]
    principal: Option<Principal>,
    /// List only those of this session
    #[arg(long, global = true, value_name = "ID")]
    session: Option<String>,
}

pub(super) async fn run(
    paths: &Paths,
    command: Option<Command>,
    filter: Filter,
    format: Format,
) -> anyhow::Result<()> {
    paths.check_vault()?;
    need_root(paths, "read the journal's files")?;
    match command.unwrap_or(Command::List) {
        Command::List => list(paths, filter, format).await,
        Command::Verify => verify(paths, format),
    }
}

async fn list(
    paths: &Paths,
    Filter { limit, principal, session }: Filter,
    format: Format,
) -> anyhow::Result<()> {
    ensure!(
        session.as_ref().is_none_or(|it| SessionId::is_well_formed(it.trim())),
        "The journal knows a session by its id, which is s_ and 20 more characters, and not by its name. `berth sessions` lists both."
    );
    let (directory, principal) = (paths.audit_dir(), principal.map(|it| it.to_string()));
    let is_wanted = |Entry { event, .. }: &Entry| {
        principal.as_ref().is_none_or(|it| *it == event.principal)
            && session.as_ref().is_none_or(|it| it.trim() == event.session)
    };
    let limit = limit.unwrap_or(200);
    let entries = match cluster::settings(paths)? {
        Some(settings) => {
            cluster::as_member(&settings, paths, async |it| it.journal(limit, is_wanted).await).await?
        }
        None => audit::newest(&directory, limit, is_wanted)
            .with_context(|| format!("Cannot read {}", directory.display()))?,
    };
    if format.json {
        return output::json(&entries);
    } else if entries.is_empty() {
        return say("The journal has no such entries.");
    }
    let cells = |Entry { seq, t, event, .. }| {
        let Event { principal, tool, origin, outcome, detail, .. } = event;
        [seq.to_string(), t.to_the_second(), principal, tool, origin, outcome, detail]
    };
    output::table(
        ["NO.", "TIME", "PRINCIPAL", "TOOL", "ORIGIN", "OUTCOME", "DETAIL"],
        entries.into_iter().map(cells),
    )
}

fn verify(paths: &Paths, format: Format) -> anyhow::Result<()> {
    let directory = paths.audit_dir();
    let Verified { entries, last, hash } = audit::verify(&directory).map_err(|why| {
        anyhow!("The journal in {} is not whole: {why}. Keep a copy of it; Berth starts a new one if it is moved away.", directory.display())
    })?;
    match entries {
        _ if format.json => output::json(&[json!({ "entries": entries, "last": last, "hash": hash })]),
        0 => say("The journal is empty."),
        _ => say(&format!(
            "The journal is whole, from entry {} to {last}. The last has the hash {hash}",
            last + 1 - entries
        )),
    }
}
