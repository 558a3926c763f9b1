//! `berth password`.

use std::io::{self, IsTerminal, Read};

use anyhow::{Context, ensure};
use berth_config::{Paths, Settings, own_port_named};

use super::output::say;
use crate::operator::Operator;

/// Well above the longest that the listener takes.
const MOST_BYTES: u64 = 16 << 10;

pub(super) async fn set(paths: &Paths, from_stdin: bool) -> anyhow::Result<()> {
    let mut operator = Operator::connect(paths).await?;
    operator.set_password(if from_stdin { read()? } else { ask()? }).await?;
    let base = own_port_named(paths, "takeover")
        .zip(Settings::load(paths).ok())
        .map(|(served, it)| it.takeover.base(served));
    say(&format!(
        "The password is set.{}",
        base.map(|base| format!(" The console is at {base}/")).unwrap_or_default()
    ))
}

fn read() -> anyhow::Result<String> {
    let mut text = String::new();
    io::stdin().take(MOST_BYTES).read_to_string(&mut text).context("Cannot read the password as UTF-8")?;
    let password = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
    ensure!(!password.contains('\n'), "The input has several lines. Give the password alone.");
    Ok(password.into())
}

fn ask() -> anyhow::Result<String> {
    ensure!(
        io::stdin().is_terminal(),
        "There is no terminal to ask on. Pipe the password to `berth password --stdin`."
    );
    let password = rpassword::prompt_password("New password for the console: ")?;
    ensure!(
        password == rpassword::prompt_password("Once more: ")?,
        "The two differ, so nothing was changed. Try again."
    );
    Ok(password)
}
