//! `berth passkeys`.

use berth_config::Paths;
use berth_policy::Principal;
use berth_proto::v1::list_passkeys_reply::Entry;
use berth_proto::v1::{ListPasskeysRequest, RemoveCredentialRequest};
use clap::Subcommand;
use serde_json::json;

use super::Format;
use super::credentials::client;
use super::output::{self, say};
use crate::operator::answer;

#[derive(Subcommand)]
pub(super) enum Command {
    /// List the names, sites and users, never a key (the default)
    List,
    /// Remove a passkey. Its site still lists it, and may have no other way to sign in
    Remove {
        name: String,
        /// Whose passkey it is
        #[arg(long, value_name = "NAME", default_value = "owner")]
        principal: Principal,
    },
}

pub(super) async fn run(paths: &Paths, command: Option<Command>, format: Format) -> anyhow::Result<()> {
    let mut client = client(paths).await?;
    if let Some(Command::Remove { name, principal }) = command {
        let request = RemoveCredentialRequest { principal: principal.to_string(), name: name.trim().into() };
        answer(client.remove_passkey(request)).await?;
        return if format.json {
            output::json(&[json!({ "name": name, "removed": true })])
        } else {
            say(&format!("Removed {name}."))
        };
    }
    let all = answer(client.list_passkeys(ListPasskeysRequest {})).await?.passkeys;
    if format.json {
        let row = |it: &Entry| json!({ "name": it.name, "principal": it.principal, "site": it.site, "userName": it.user_name });
        output::json(&all.iter().map(row).collect::<Vec<_>>())
    } else if all.is_empty() {
        say("No passkeys. Make one in a takeover, or bring yours with `berth credential import`.")
    } else {
        let cells = all.into_iter().map(|it| [it.name, it.principal, it.site, it.user_name]);
        output::table(["NAME", "PRINCIPAL", "SITE", "USER"], cells)
    }
}
