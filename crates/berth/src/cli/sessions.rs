//! `berth sessions`.

use std::io::{self, IsTerminal};
use std::time::SystemTime;

use anyhow::ensure;
use berth_config::Paths;
use berth_proto::v1::list_sessions_reply::Session;
use clap::Subcommand;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use serde::Serialize;

use super::Format;
use super::output::{self, say, warn};
use crate::operator::Operator;

/// The table cuts an address here; JSON has all of it.
const URL_CHARS: usize = 80;

#[derive(Subcommand)]
pub(super) enum Command {
    /// List every principal's sessions, oldest first (the default)
    List,
    /// Tell what was done in a session, step by step, also after it has ended
    Log {
        /// Its id or name
        id: String,
    },
    /// Print a one-time link on which a person takes a session over
    Link {
        /// Its id or name
        id: String,
        /// Also print it as a QR code, for a phone
        #[arg(long)]
        qr: bool,
        /// How long it works, from 1 to 60
        #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=60))]
        minutes: u32,
    },
    /// Give a session that is paused, or that a person has left, back to its agent
    Resume {
        /// Its id or name
        id: String,
    },
    /// Close a session, and discard its tabs and cookies
    Close {
        /// Its id or name
        id: String,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    session_id: String,
    name: Option<String>,
    principal: String,
    status: String,
    control: String,
    left_by_person: bool,
    page_count: u32,
    active_url: String,
    title: String,
    created_at_ms: u64,
    last_used_at_ms: u64,
    in_call: bool,
    proxy_port: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    browser: Option<String>,
}

impl From<Session> for Row {
    fn from(session: Session) -> Self {
        let summary = session.summary.unwrap_or_default();
        Self {
            status: summary.status().as_str_name().trim_start_matches("SESSION_STATUS_").to_lowercase(),
            session_id: summary.session_id,
            name: summary.name,
            browser: summary.browser,
            principal: session.principal,
            control: session.control,
            left_by_person: session.left_by_person,
            page_count: summary.page_count,
            active_url: summary.active_url,
            title: session.title,
            created_at_ms: session.created_at_ms,
            last_used_at_ms: session.last_used_at_ms,
            in_call: session.in_call,
            proxy_port: session.proxy_port,
        }
    }
}

impl Row {
    fn cells(self) -> [String; 7] {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let idle = match now.saturating_sub(self.last_used_at_ms / 1000) {
            _ if self.left_by_person => "left by a person".to_owned(),
            _ if self.control == "human" => "with a person".to_owned(),
            _ if self.control == "paused" => self.control,
            _ if self.in_call => "in a call".to_owned(),
            seconds @ ..120 => format!("{seconds}s"),
            seconds @ ..7200 => format!("{}m", seconds / 60),
            seconds => format!("{}h", seconds / 3600),
        };
        let mut url: String = self.active_url.chars().take(URL_CHARS).collect();
        if url.len() < self.active_url.len() {
            url.push('…');
        }
        let name = self.name.unwrap_or_else(|| "-".into());
        let status = if self.browser.is_some() { "in your browser".into() } else { self.status };
        [self.session_id, name, self.principal, status, self.page_count.to_string(), idle, url]
    }
}

pub(super) async fn run(paths: &Paths, command: Option<Command>, format: Format) -> anyhow::Result<()> {
    match command.unwrap_or(Command::List) {
        Command::List => list(paths, format).await,
        Command::Log { id } => super::story::print(paths, id.trim(), format).await,
        Command::Link { id, qr, minutes } => link(paths, id.trim(), minutes, qr, format).await,
        Command::Resume { id } => resume(paths, id.trim()).await,
        Command::Close { id } => close(paths, id.trim()).await,
    }
}

async fn list(paths: &Paths, format: Format) -> anyhow::Result<()> {
    let rows: Vec<Row> =
        Operator::connect(paths).await?.sessions().await?.into_iter().map(Row::from).collect();
    if format.json {
        output::json(&rows)
    } else if rows.is_empty() {
        say("No sessions.")
    } else {
        output::table(
            ["ID", "NAME", "PRINCIPAL", "STATUS", "TABS", "IDLE", "URL"],
            rows.into_iter().map(Row::cells),
        )
    }
}

async fn close(paths: &Paths, id: &str) -> anyhow::Result<()> {
    let existed = Operator::connect(paths).await?.close_session(id).await?;
    ensure!(existed, "There is no session {id:?}. `berth sessions` lists their ids.");
    say(&format!("Closed {id}."))
}

async fn resume(paths: &Paths, id: &str) -> anyhow::Result<()> {
    let was_paused = Operator::connect(paths).await?.resume_session(id).await?;
    say(&if was_paused { format!("Resumed {id}.") } else { format!("{id} was not paused.") })
}

async fn link(paths: &Paths, id: &str, minutes: u32, as_qr_code: bool, format: Format) -> anyhow::Result<()> {
    let url = Operator::connect(paths).await?.make_link(id, minutes).await?;
    if format.json {
        return output::json(&[serde_json::json!({ "url": url })]);
    }
    if as_qr_code {
        let code = QrCode::new(&url)?.render::<Dense1x2>().build();
        // A scanner needs dark on light, whatever the terminal's own colours.
        let (start, end) = if io::stdout().is_terminal() { ("\x1b[30;107m", "\x1b[0m") } else { ("", "") };
        code.lines().try_for_each(|line| say(&format!("{start}{line}{end}")))?;
        if url.starts_with("http://127.") || url.starts_with("http://[::1]") {
            warn("A phone cannot reach this address. Set TAKEOVER_BASE_URL to one that it can.");
        }
    }
    say(&url)
}
