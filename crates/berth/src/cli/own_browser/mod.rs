//! `berth attach` and `berth tabs`.

mod find;

use std::path::Path;
use std::time::Duration;

use anyhow::ensure;
use berth_config::Paths;
use berth_policy::Principal;
use berth_proto::v1::own_browser_client::OwnBrowserClient;
use berth_proto::v1::own_tabs::Tab;
use berth_proto::v1::{AttachRequest, DetachRequest, ListOwnTabsRequest, OwnTabRequest};
use berth_types::text::clipped;
use clap::Subcommand;
use serde_json::{Value, json};
use tonic::transport::Channel;

use super::output::{self, say};
use super::{Format, lifecycle};
use crate::operator::{self, Operator, answer, answer_within};

/// Longer than the listener waits for the person's answer.
const ATTACH_DEADLINE: Duration = Duration::from_secs(150);
/// A browser that has not answered by then is asking its person.
const PROMPT_AFTER: Duration = Duration::from_millis(300);

#[derive(Subcommand)]
pub(super) enum Command {
    /// List your browser's tabs, and which of them an agent has (the default)
    List,
    /// Let an agent take a tab, as it is. For a tab that you interrupted an agent in, let that agent go on
    Lend {
        id: String,
        /// Whose agents may take it
        #[arg(long, value_name = "NAME", default_value = "owner")]
        principal: Principal,
    },
    /// Take a tab from its agent. It stays open
    TakeBack { id: String },
}

pub(super) async fn client(paths: &Paths) -> anyhow::Result<OwnBrowserClient<Channel>> {
    Ok(OwnBrowserClient::new(operator::connect(paths, &paths.operator_socket()).await?))
}

pub(super) async fn attach(paths: &Paths, profile: Option<&Path>) -> anyhow::Result<()> {
    ensure!(
        !paths.is_system(),
        "A system install runs as an account of its own, which must not reach your browser. Set STATE_DIR to run \
         a Berth of your own, and attach with that."
    );
    let find::Endpoint { profile, port, path } = find::endpoint(profile)?;
    if Operator::connect(paths).await.is_err() {
        lifecycle::up(paths, true).await?;
    }
    let mut client = client(paths).await?;
    let mut attaching =
        Box::pin(answer_within(ATTACH_DEADLINE, client.attach(AttachRequest { port: port.into(), path })));
    let reply = match tokio::time::timeout(PROMPT_AFTER, &mut attaching).await {
        Ok(reply) => reply,
        Err(_) => {
            say("If your browser asks whether to allow remote debugging, choose Allow.")?;
            attaching.await
        }
    };
    say(&format!(
        "Attached to {}, with the profile {}.\nAn agent gets a tab there with browser: \"own\", and you are asked about \
         each site. `berth tabs` shows which tabs agents have, and `berth attach --stop` ends this.",
        reply?.product,
        profile.display()
    ))
}

pub(super) async fn detach(paths: &Paths) -> anyhow::Result<()> {
    let product = match client(paths).await {
        Ok(mut client) => answer(client.detach(DetachRequest {})).await?.product,
        Err(error) if paths.is_system() => return Err(error),
        Err(_) => String::new(),
    };
    say(&if product.is_empty() {
        "Berth was not attached.".into()
    } else {
        format!("Detached from {product}. Its tabs stay open.")
    })
}

pub(super) async fn tabs(paths: &Paths, command: Option<Command>, format: Format) -> anyhow::Result<()> {
    let mut client = client(paths).await?;
    let (tab, said) = match command.unwrap_or(Command::List) {
        Command::List => return list(answer(client.list_tabs(ListOwnTabsRequest {})).await?.tabs, format),
        Command::Lend { id, principal } => {
            let tab = answer(client.lend_tab(OwnTabRequest { id, principal: principal.to_string() })).await?;
            let said = match &tab.session_id {
                Some(session) => format!("The session {session} has {}, and may go on.", tab.id),
                None => {
                    format!("Lent {0}. Tell your agent to open a browser session with the tab {0}.", tab.id)
                }
            };
            (tab, said)
        }
        Command::TakeBack { id } => {
            let tab = answer(client.take_back_tab(OwnTabRequest { id, principal: String::new() })).await?;
            let said = if tab.principal.is_some() {
                format!("{} is yours again.", tab.id)
            } else {
                format!("No agent had {}.", tab.id)
            };
            (Tab { principal: None, session_id: None, ..tab }, said)
        }
    };
    if format.json { output::json(&[row(&tab)]) } else { say(&said) }
}

fn list(tabs: Vec<Tab>, format: Format) -> anyhow::Result<()> {
    if format.json {
        return output::json(&tabs.iter().map(row).collect::<Vec<_>>());
    }
    let cells = |tab: Tab| {
        let with = tab
            .session_id
            .or(tab.principal.map(|it| format!("lent to {it}")))
            .unwrap_or_else(|| "you".into());
        [tab.id, with, clipped(&tab.title, 40), clipped(&tab.url, 60)]
    };
    output::table(["ID", "WITH", "TITLE", "URL"], tabs.into_iter().map(cells))
}

fn row(Tab { id, url, title, principal, session_id }: &Tab) -> Value {
    json!({ "id": id, "url": url, "title": title, "principal": principal, "sessionId": session_id })
}
