//! `berth status`: a row for each process.

use anyhow::{bail, ensure};
use berth_config::{Paths, differences, own_port};
use berth_proto::VERSION;
use berth_proto::v1::StatusReply;
use serde::Serialize;

use super::Format;
use super::output::{self, count, say, warn};
use super::processes::{self, State};
use crate::operator::{Operator, running_settings};
use crate::supervisor::roster::{self, Entry};
use crate::supervisor::{self, Daemon};

#[derive(Default, Serialize)]
struct Row {
    name: &'static str,
    running: bool,
    pid: Option<u32>,
    restarts: u32,
    /// A description for people, whose wording may change.
    detail: String,
    #[serde(flatten)]
    facts: Option<Facts>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Facts {
    Listener { version: String, sessions: u32, tasks: u32, egress_connected: bool, warnings: Vec<String> },
    Takeover { url: String },
    Chrome { product: String, contexts: u32, spare: bool },
}

pub(super) async fn show(paths: &Paths, format: Format) -> anyhow::Result<()> {
    paths.check_access(&paths.operator_socket())?;
    let reply = async { Operator::connect(paths).await?.status().await }.await;
    let mut rows = vec![Row::new("supervisor", processes::supervisor(paths).await)];
    for daemon in Daemon::ALL {
        rows.push(daemon_row(paths, daemon, reply.as_ref().ok()).await);
    }
    rows.push(chrome_row(reply.as_ref().ok()));

    if format.json {
        output::json(&rows)?;
    } else if rows.iter().any(|row| row.running) {
        output::table(["PROCESS", "STATE", "PID", "RESTARTS", "DETAIL"], rows.into_iter().map(Row::cells))?;
        say(&format!("\nState     {}", paths.state_dir().display()))?;
        if reply.is_ok()
            && let Some(file) = running_settings(paths).await.and_then(|mut all| all.remove("BERTH_CONFIG"))
        {
            say(&format!("Settings  {file}"))?;
        }
    }

    let is_waiting = |entry: &Entry| entry.daemon == Daemon::Listener && entry.process.is_none();
    if supervisor::pid(paths).is_some() && reply.is_err() && roster::read(paths).iter().any(is_waiting) {
        bail!("The listener is down. Once the cause is mended, `berth up --detach` starts it at once.");
    }
    let reply = reply?;
    reply.warnings.iter().for_each(|warning| warn(warning));
    crate::systemd::http_trouble(paths).await.iter().for_each(|trouble| warn(trouble));
    if reply.version != VERSION {
        warn(&format!(
            "The daemons are version {}, and this is {VERSION}. Run `berth restart`.",
            reply.version
        ));
    }
    warn_of_other_settings(paths).await;
    ensure!(reply.egress_connected, "Agents cannot browse until the egress daemon is back.");
    ensure!(!reply.lacks_lease, "Agents cannot browse on this node until it reaches the cluster's database.");
    Ok(())
}

pub(super) async fn warn_of_other_settings(paths: &Paths) {
    for difference in running_settings(paths).await.map(differences).unwrap_or_default() {
        warn(&format!(
            "{}. `berth restart` applies this shell's settings.",
            difference.trim_end_matches('.')
        ));
    }
}

async fn daemon_row(paths: &Paths, daemon: Daemon, reply: Option<&StatusReply>) -> Row {
    let mut row = Row::new(daemon.name(), processes::daemon(paths, daemon).await);
    // The listener's word also covers daemons that were started without a supervisor.
    match (daemon, reply) {
        (Daemon::Listener, Some(reply)) => {
            (row.running, row.pid) = (true, Some(reply.pid));
            row.detail = format!("version {}, {}", reply.version, count(reply.sessions, "session"));
            row.facts = Some(Facts::Listener {
                version: reply.version.clone(),
                sessions: reply.sessions,
                tasks: reply.tasks,
                egress_connected: reply.egress_connected,
                warnings: reply.warnings.clone(),
            });
        }
        (Daemon::Listener, None) if row.running => row.detail = "not answering".into(),
        (Daemon::Egress, Some(reply)) => row.running |= reply.egress_connected,
        (Daemon::Takeover, _) => {
            if let Some(address) = row.pid.and_then(|pid| own_port(paths, pid)) {
                row.detail = format!("http://{address}/");
                row.facts = Some(Facts::Takeover { url: row.detail.clone() });
            }
        }
        _ => {}
    }
    row
}

fn chrome_row(reply: Option<&StatusReply>) -> Row {
    let Some(browser) = reply.and_then(|reply| reply.browser.as_ref()) else {
        return Row { name: "chrome", detail: "starts with the first session".into(), ..Row::default() };
    };
    let attached = if browser.pid.is_none() { ", attached" } else { "" };
    let spare = if browser.spare { " and a spare" } else { "" };
    Row {
        name: "chrome",
        running: true,
        pid: browser.pid,
        restarts: 0,
        detail: format!("{}, {}{spare}{attached}", browser.product, count(browser.contexts, "context")),
        facts: Some(Facts::Chrome {
            product: browser.product.clone(),
            contexts: browser.contexts,
            spare: browser.spare,
        }),
    }
}

impl Row {
    fn new(name: &'static str, State { running, pid, restarts, detail }: State) -> Self {
        Self { name, running, pid, restarts, detail, facts: None }
    }

    fn cells(self) -> [String; 5] {
        let state = if self.running { "running" } else { "stopped" };
        let pid = self.pid.map_or_else(|| "-".into(), |pid| pid.to_string());
        [self.name.into(), state.into(), pid, self.restarts.to_string(), self.detail]
    }
}
