//! Whether the daemons run, and are the programs that are installed.

use std::time::Duration;

use berth_config::Package;
use berth_proto::VERSION;
use berth_proto::v1::ExamineReply;
use tokio::process::Command;

use super::Report;
use crate::cli::processes;
use crate::programs;
use crate::supervisor::{Daemon, sibling};

const DEADLINE: Duration = Duration::from_secs(20);

pub(super) async fn check(report: &mut Report<'_>, examined: &anyhow::Result<ExamineReply>) {
    let (paths, restart) = (report.paths, report.as_owner("berth restart"));
    let mut replaced = Vec::new();
    if let Err(error) = examined {
        report.fault("daemons", format!("{error:#}"), &restart);
    }
    // Without a supervisor, nothing says which were meant to run.
    let is_supervised = paths.is_system() || processes::supervisor(paths).await.running;
    for daemon in Daemon::ALL.into_iter().filter(|_| is_supervised) {
        let state = processes::daemon(paths, daemon).await;
        if !state.running {
            report.fault(
                "daemons",
                format!("{daemon} is not running. {}", state.detail).trim_end(),
                &restart,
            );
        }
        if state.pid.is_some_and(berth_sys::process::program_was_replaced) {
            replaced.push(daemon);
        }
    }
    report.pass("daemons", if is_supervised { "All four run." } else { "They were started by hand." });

    for name in programs::all().iter().map(|it| it.get_name()) {
        let problem = match installed_version(name).await {
            Some(version) if version == VERSION => continue,
            Some(version) => format!("{name} is version {version}, and berth is {VERSION}."),
            None => format!("{name} is not beside berth, or does not run."),
        };
        let mend = if paths.is_system() {
            "sudo apt install --reinstall ./berth_*.deb"
        } else if Package::own().is_some() {
            "berth down && rm -r \"${XDG_DATA_HOME:-$HOME/.local/share}/berth/programs\""
        } else {
            "cargo install --force --locked --path crates/berth"
        };
        report.fault("versions", problem, mend);
    }
    let running = examined
        .iter()
        .flat_map(|it| [(Daemon::Listener, &it.version), (Daemon::Egress, &it.egress_version)]);
    for (daemon, version) in running.filter(|(_, it)| !it.is_empty() && *it != VERSION) {
        replaced.retain(|it| *it != daemon);
        report.fault(
            "versions",
            format!("{daemon} runs version {version}, and berth is {VERSION}."),
            &restart,
        );
    }
    for daemon in replaced {
        report.note("versions", format!("The program of {daemon} was replaced after it started."), &restart);
    }
    let package = Package::own().map(|it| &it.version);
    let theirs =
        crate::supervisor::pid(paths).and_then(berth_sys::process::program).and_then(|it| Package::of(&it));
    if let Some((own, theirs)) = package.zip(theirs).filter(|(own, theirs)| **own != theirs.version) {
        report.note(
            "versions",
            format!("The daemons are of the package {}, and berth of {own}.", theirs.version),
            &restart,
        );
    }
    report.pass("versions", format!("All are {}.", package.map_or(VERSION, String::as_str)));
}

async fn installed_version(program: &str) -> Option<String> {
    let asking = Command::new(sibling(program).ok()?).arg("--version").kill_on_drop(true).output();
    let said = tokio::time::timeout(DEADLINE, asking).await.ok()?.ok()?.stdout;
    String::from_utf8_lossy(&said).split_whitespace().nth(1).map(str::to_owned)
}
