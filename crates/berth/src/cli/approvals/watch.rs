//! `berth approvals watch`: puts each request to the person as it comes.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::process::Stdio;
use std::time::Duration;

use berth_config::Paths;
use berth_proto::v1::decision::Answer;
use berth_proto::v1::{self, Approval};
use tempfile::TempPath;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;
use tokio::sync::watch;

use super::{Client, Format, client, decide, describe, passing_picture, row};
use crate::cli::output::{say, warn};
use crate::operator::answer;

const RECONNECT_EVERY: Duration = Duration::from_secs(1);
const SHOW_PICTURE: &str = "Show picture";
/// A dialog that outgrows the screen hides its buttons.
const DIALOG_CHARS: usize = 2000;
const DIALOG_LINES: usize = 30;

#[derive(Clone, Copy, PartialEq)]
enum Notifier {
    Json,
    Desktop,
    Terminal,
    /// Nobody is there to ask.
    Print,
}

pub(super) async fn run(paths: &Paths, format: Format) -> anyhow::Result<()> {
    let without_desktop = if io::stdin().is_terminal() { Notifier::Terminal } else { Notifier::Print };
    let mut notifier = if format.json {
        Notifier::Json
    } else if berth_sys::desktop::has_display() {
        Notifier::Desktop
    } else {
        without_desktop
    };
    if notifier != Notifier::Json {
        say("Waiting for actions that need approval. Ctrl+C stops.")?;
    }
    let (sender, mut pending) = watch::channel(Vec::new());
    tokio::spawn(follow(paths.clone(), sender));
    let mut asked = HashSet::new();
    loop {
        let is_new = |it: &&Approval| !asked.contains(&it.id);
        let all = pending.wait_for(|all| all.iter().any(|it| is_new(&it))).await?.clone();
        let Some(approval) = all.iter().find(is_new) else { continue };
        say(&if notifier == Notifier::Json {
            row(approval).to_string()
        } else {
            format!("\n{}", describe(approval))
        })?;
        let asking = async {
            match notifier {
                Notifier::Desktop => in_dialog(paths, approval).await,
                Notifier::Terminal => in_terminal(paths, approval).await,
                Notifier::Json | Notifier::Print => Ok(None),
            }
        };
        let choice = tokio::select! {
            biased;
            choice = asking => choice,
            _ = pending.wait_for(|all| all.iter().all(|it| it.id != approval.id)) => say("It no longer waits.").map(|()| None),
        };
        match choice {
            Ok(Some(choice)) => {
                match async { decide(&mut client(paths).await?, &approval.id, choice).await }.await {
                    Ok(said) => say(&said)?,
                    Err(error) => warn(&format!("{error:#}")),
                }
            }
            Ok(None) => {}
            Err(error) if notifier == Notifier::Desktop => {
                warn(&format!("No dialog could be shown ({error:#}). For one, install zenity."));
                notifier = without_desktop;
                continue;
            }
            Err(error) => return Err(error),
        }
        asked.retain(|id| all.iter().any(|it| it.id == *id));
        asked.insert(approval.id.clone());
    }
}

/// Keeps `pending` up to date with the approvals that wait, also across restarts of the daemons.
async fn follow(paths: Paths, pending: watch::Sender<Vec<Approval>>) {
    loop {
        if let Ok(mut client) = client(&paths).await
            && let Ok(mut lists) = answer(client.watch_approvals(v1::ListApprovalsRequest {})).await
        {
            while let Ok(Some(list)) = lists.message().await {
                pending.send_replace(list.approvals);
            }
        }
        pending.send_replace(Vec::new());
        tokio::time::sleep(RECONNECT_EVERY).await;
    }
}

/// The plain yes comes first.
fn choices(approval: &Approval) -> Vec<(&'static str, Answer)> {
    let yeses = match approval.reason.as_str() {
        "site" => vec![("Allow in this session", Answer::Session), ("Always allow", Answer::Always)],
        "script" => vec![("Approve", Answer::Once), ("Allow scripts in this session", Answer::Session)],
        _ => vec![("Approve", Answer::Once)],
    };
    yeses.into_iter().chain([("Deny", Answer::Deny)]).collect()
}

async fn picture(paths: &Paths, approval: &Approval) -> anyhow::Result<TempPath> {
    let mut client: Client = client(paths).await?;
    passing_picture(&answer(client.show_approval(v1::ShowApprovalRequest { id: approval.id.clone() })).await?)
}

async fn in_dialog(paths: &Paths, approval: &Approval) -> anyhow::Result<Option<Answer>> {
    let (whole, choices) = (describe(approval), choices(approval));
    let mut text: String =
        whole.split_inclusive('\n').take(DIALOG_LINES).flat_map(str::chars).take(DIALOG_CHARS).collect();
    if text != whole {
        text += &format!("\n\nThere is more: `berth approvals show {}` has all of it.", approval.id);
    }
    let mut saved = None;
    loop {
        // Each answer is a button of its own, so that neither Enter nor closing the window is one.
        let mut zenity = Command::new("zenity");
        zenity
            .args(["--question", "--switch", "--no-markup", "--title=Berth", "--width=560"])
            .arg(format!("--text={text}"));
        let labels = ["Later"].into_iter().chain(approval.has_picture.then_some(SHOW_PICTURE));
        zenity.args(
            labels
                .chain(choices.iter().rev().map(|(label, _)| *label))
                .map(|label| format!("--extra-button={label}")),
        );
        let output = zenity.stdin(Stdio::null()).kill_on_drop(true).output().await?;
        anyhow::ensure!(
            !String::from_utf8_lossy(&output.stderr).contains("open display"),
            "the display cannot be opened"
        );
        let pressed = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        if pressed != SHOW_PICTURE {
            return Ok(choices.iter().find(|(label, _)| *label == pressed).map(|(_, answer)| *answer));
        }
        if saved.is_none() {
            let Ok(path) = picture(paths, approval).await else { return Ok(None) };
            text += &format!("\n\nIts picture is {}", path.display());
            saved = Some(path);
        }
        if Command::new("xdg-open").args(&saved).stdin(Stdio::null()).spawn().is_err() {
            warn("There is no xdg-open to show the picture with.");
        }
    }
}

async fn in_terminal(paths: &Paths, approval: &Approval) -> anyhow::Result<Option<Answer>> {
    let saved = if approval.has_picture { picture(paths, approval).await.ok() } else { None };
    if let Some(path) = &saved {
        say(&format!("Its picture is {}", path.display()))?;
    }
    let choices = choices(approval);
    let listed: Vec<_> =
        (1..).zip(&choices).map(|(number, (label, _))| format!("{number} {label}")).collect();
    let terminal = tokio::net::unix::pipe::OpenOptions::new().unchecked(true).open_receiver("/dev/tty")?;
    let mut lines = BufReader::new(terminal).lines();
    // What was typed for an earlier question must not answer this one.
    let _ = nix::sys::termios::tcflush(io::stdin(), nix::sys::termios::FlushArg::TCIFLUSH);
    loop {
        write!(io::stdout(), "Type a number ({}), or Enter for later: ", listed.join(", "))?;
        io::stdout().flush()?;
        let line = lines.next_line().await?.unwrap_or_default();
        let chosen = line.trim().parse::<usize>().ok().and_then(|number| choices.get(number.checked_sub(1)?));
        if let Some((_, answer)) = chosen {
            return Ok(Some(*answer));
        } else if line.trim().is_empty() {
            return say("It still waits: `berth approvals` lists it.").map(|()| None);
        }
    }
}
