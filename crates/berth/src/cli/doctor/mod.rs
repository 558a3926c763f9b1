//! `berth doctor`: what is wrong with this install, and the command that mends it.

mod chrome;
mod cluster;
mod daemons;
mod files;
mod network;

use anyhow::ensure;
use berth_config::Paths;
use serde::Serialize;

use super::output::{self, count, say};
use super::{Format, lifecycle};
use crate::operator::Operator;
use crate::systemd::obstacles::{self, Obstacle};
use crate::text::{printable, shell_word};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Ok,
    /// The setup works and may be intended, but the operator should know of it.
    Note,
    Fault,
}

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    ok: bool,
    state: State,
    detail: String,
    /// A shell command that fixes what was found.
    mend: Option<String>,
}

struct Report<'a> {
    paths: &'a Paths,
    findings: Vec<Finding>,
}

impl Report<'_> {
    fn add(&mut self, state: State, check: &'static str, detail: String, mend: Option<String>) {
        self.findings.push(Finding { check, ok: state != State::Fault, state, detail, mend });
    }

    fn fault(&mut self, check: &'static str, detail: impl Into<String>, mend: impl Into<String>) {
        self.add(State::Fault, check, detail.into(), Some(mend.into()));
    }

    fn note(&mut self, check: &'static str, detail: impl Into<String>, mend: impl Into<String>) {
        self.add(State::Note, check, detail.into(), Some(mend.into()));
    }

    /// Ends a check, with `detail` unless it has found something.
    fn pass(&mut self, check: &'static str, detail: impl Into<String>) {
        if self.findings.iter().all(|it| it.check != check) {
            self.add(State::Ok, check, detail.into(), None);
        }
    }

    fn as_owner(&self, command: &str) -> String {
        format!("{}{command}", if self.paths.is_system() { "sudo " } else { "" })
    }

    fn edit_settings(&self) -> String {
        let editor = if self.paths.is_system() { "sudoedit" } else { "${EDITOR:-nano}" };
        format!("{editor} {}", shell_word(&self.paths.config_file()))
    }

    fn read_log(&self) -> String {
        if self.paths.is_system() {
            "sudo journalctl -e -u 'berth*'".into()
        } else {
            format!("tail -n 50 {}", shell_word(&self.paths.log_file()))
        }
    }

    fn print(&self) -> anyhow::Result<()> {
        for Finding { check, state, detail, mend, .. } in &self.findings {
            let state = match state {
                State::Ok => "ok",
                State::Note => "note",
                State::Fault => "FAULT",
            };
            say(&format!("{state:<5}  {check:<11}  {}", printable(detail)))?;
            mend.iter().try_for_each(|mend| say(&format!("{:20}$ {}", "", printable(mend))))?;
        }
        Ok(())
    }
}

pub(super) async fn run(paths: &Paths, format: Format) -> anyhow::Result<()> {
    paths.check_access(&paths.operator_socket())?;
    let mut report = Report { paths, findings: Vec::new() };
    for Obstacle { check, detail, mend } in obstacles::find(paths).await {
        report.fault(check, detail, mend);
    }
    // Before the daemons, whose start tightens some.
    files::permissions(&mut report);
    let examined = async {
        lifecycle::connect_or_start(paths, &paths.operator_socket()).await?;
        Operator::connect(paths).await?.examine().await
    }
    .await;
    files::settings(&mut report, examined.as_ref().ok());
    files::key(&mut report, examined.as_ref().ok());
    daemons::check(&mut report, &examined).await;
    network::check_http_unit(&mut report).await;
    if let Ok(examined) = &examined {
        chrome::check(&mut report, examined);
        network::check(&mut report, examined);
        cluster::check(&mut report).await;
        for warning in &examined.data_warnings {
            report.note("data", warning, report.read_log());
        }
        if paths.is_system() && examined.lacks_password {
            report.note("data", "No password is set, so agents get no takeover link.", "sudo berth password");
        }
        report.pass("data", "The listener has no warning.");
    }
    for guard in berth_sys::WEAKER_GUARDS {
        report.add(State::Note, "this system", (*guard).into(), None);
    }

    if format.json {
        output::json(&report.findings)?;
    } else {
        report.print()?;
    }
    let faults = report.findings.iter().filter(|it| !it.ok).count() as u32;
    let rest =
        if examined.is_ok() { "" } else { " Chrome and the network are checked once the listener runs." };
    ensure!(faults == 0, "Found {}.{rest}", count(faults, "fault"));
    Ok(())
}
