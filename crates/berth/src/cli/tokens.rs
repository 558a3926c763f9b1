//! `berth token`.

use std::time::Duration;

use berth_config::Paths;
use berth_proto::v1::tokens_client::TokensClient;
use berth_proto::v1::{self, Access};
use berth_store::Timestamp;
use clap::Subcommand;
use serde_json::json;

use super::output::{self, say};
use super::{Format, lifecycle};
use crate::operator::answer;
use crate::text::printable;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Make a token, and print it this once
    Add {
        /// The principal that its holder calls as
        name: String,
        /// How long it works, such as 12h or 90d [default: until it is revoked]
        #[arg(long, value_name = "TIME", value_parser = life)]
        expires: Option<Duration>,
    },
    /// List the tokens, and the apps that you have let in (the default)
    List,
    /// End one at once, or all that a principal has
    Revoke {
        /// A principal, or an id from the list
        name: String,
    },
}

fn life(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .ok()
        .filter(|it| !it.is_zero())
        .ok_or("give a length of time such as 12h or 90d")
}

pub(super) async fn run(paths: &Paths, command: Option<Command>, format: Format) -> anyhow::Result<()> {
    let mut tokens = TokensClient::new(lifecycle::connect_or_start(paths, &paths.operator_socket()).await?);
    match command.unwrap_or(Command::List) {
        Command::Add { name, expires } => {
            let life_ms = expires.map(|it| it.as_millis().try_into().unwrap_or(u64::MAX));
            say(&answer(tokens.add_token(v1::AddTokenRequest { name, life_ms })).await?.token)
        }
        Command::List => list(answer(tokens.list_access(v1::ListAccessRequest {})).await?.entries, format),
        Command::Revoke { name } => {
            let revoked = answer(tokens.revoke_access(v1::RevokeAccessRequest { name })).await?.entries;
            let line = |it: &Access| {
                let what = it
                    .client
                    .as_ref()
                    .map_or("the token".into(), |client| format!("the grant to {}", printable(client)));
                say(&format!("Revoked {what} of {}.", it.principal))
            };
            revoked.iter().try_for_each(line)
        }
    }
}

fn list(entries: Vec<Access>, format: Format) -> anyhow::Result<()> {
    if format.json {
        let row = |it: &Access| {
            json!({
                "id": it.id, "name": it.principal, "kind": if it.client.is_some() { "oauth" } else { "token" }, "client": it.client,
                "createdAtMs": it.created_at_ms, "expiresAtMs": it.expires_at_ms, "lastUsedAtMs": it.last_used_at_ms,
            })
        };
        return output::json(&entries.iter().map(row).collect::<Vec<_>>());
    } else if entries.is_empty() {
        return say("No tokens. `berth token add NAME` makes one.");
    }
    let time = |ms: Option<u64>| ms.map_or("never".into(), |ms| Timestamp(ms).to_the_second());
    let cells = |it: Access| {
        let has_expired = it.expires_at_ms.is_some_and(|ms| Timestamp(ms) < Timestamp::now());
        let expires = if has_expired { "expired".into() } else { time(it.expires_at_ms) };
        [
            it.principal,
            it.id,
            time(it.last_used_at_ms),
            expires,
            it.client.unwrap_or_else(|| "(a token)".into()),
        ]
    };
    output::table(["NAME", "ID", "LAST USED", "EXPIRES", "APP"], entries.into_iter().map(cells))
}
