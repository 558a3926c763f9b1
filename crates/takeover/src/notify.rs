//! Runs the operator's command for each action that begins to wait for a person.

use std::collections::HashSet;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use berth_proto::v1::monitor_client::MonitorClient;
use berth_proto::v1::{Approval, ListApprovalsRequest};
use tokio::process::Command;
use tokio::sync::Semaphore;

use crate::Server;

const RECONNECT_EVERY: Duration = Duration::from_millis(500);
const DEADLINE: Duration = Duration::from_secs(30);
const AT_ONCE: usize = 4;

/// Runs the notify command for each new approval, and never returns.
pub(crate) async fn follow(server: Arc<Server>, served: std::net::SocketAddr) {
    let (mut told, running) = (HashSet::new(), Arc::new(Semaphore::new(AT_ONCE)));
    loop {
        let watching = async {
            let mut client = MonitorClient::new(server.listener().await.ok()?);
            Some(client.watch_held(ListApprovalsRequest {}).await.ok()?.into_inner())
        };
        let mut lists = watching.await;
        while let Some(stream) = &mut lists
            && let Ok(Some(list)) = stream.message().await
        {
            let settings = server.settings.current();
            let console = format!("{}/", settings.takeover.base(served));
            for approval in list.approvals.iter().filter(|it| !told.contains(&it.id)) {
                let words: Vec<_> =
                    settings.approvals.notify.iter().map(|word| filled(word, approval, &console)).collect();
                if let Ok(slot) = running.clone().acquire_owned().await {
                    tokio::spawn(async move { (run(words).await, slot) });
                }
            }
            told = list.approvals.into_iter().map(|it| it.id).collect();
        }
        tokio::time::sleep(RECONNECT_EVERY).await;
    }
}

/// Fills the placeholders in one word of the command. Of a page's words only its origin is passed on, as
/// notifications travel through other people's servers.
fn filled(word: &str, approval: &Approval, console: &str) -> String {
    let Approval { id, principal, origin, reason, why, .. } = approval;
    let message =
        format!("Berth holds an action of {principal} on {origin}, because {why}. Answer at {console}");
    let values = [
        ("id", id.as_str()),
        ("principal", principal),
        ("origin", origin),
        ("reason", reason),
        ("url", console),
        ("message", &message),
    ];
    let part = |part: &str| {
        let known = values
            .iter()
            .find_map(|(name, value)| Some(format!("{}{value}", part.strip_suffix(&format!("{{{name}}}"))?)));
        known.unwrap_or_else(|| part.to_owned())
    };
    word.split_inclusive('}').map(part).collect()
}

async fn run(words: Vec<String>) {
    let Some((program, arguments)) = words.split_first() else { return };
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).kill_on_drop(true);
    let problem = match tokio::time::timeout(DEADLINE, command.status()).await {
        Ok(Ok(status)) if status.success() => return,
        Ok(Ok(status)) => format!("ended with {status}"),
        Ok(Err(error)) => format!("could not be run: {error}"),
        Err(_) => format!("was stopped after {} s", DEADLINE.as_secs()),
    };
    tracing::warn!(
        "nobody was told of an approval: {program:?} {problem}. Check `notify` under [approvals]."
    );
}
