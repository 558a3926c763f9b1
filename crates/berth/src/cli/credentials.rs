//! `berth credential`. Files are read here, with the caller's own rights.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};
use berth_config::Paths;
use berth_logins::credentials::{Credential, import, origin_of};
use berth_logins::{LoginName, Site};
use berth_policy::Principal;
use berth_proto::socket::MAX_MESSAGE_BYTES;
use berth_proto::v1::credentials_client::CredentialsClient;
use berth_proto::v1::{self, CredentialSummary};
use clap::{Args, Subcommand};
use serde_json::{Value, json};
use tonic::transport::Channel;

use super::output::{self, count, say, warn};
use super::{Format, input, lifecycle};
use crate::operator::answer;

const LARGEST_EXPORT_MIB: usize = 32;
const MOST_WARNINGS: usize = 20;

#[derive(Subcommand)]
pub(super) enum Command {
    /// List the names, origins and fields, never a value (the default)
    List,
    /// Store a name and password, replacing any credential of that name
    Add(Add),
    /// Store the logins and passkeys of a Bitwarden, Chrome or KeePass export
    Import {
        /// CSV, Bitwarden's JSON, KeePass's XML or FIDO's exchange format; - for standard input
        file: PathBuf,
        /// Take only those for this site and its subdomains; repeat it, or separate several with commas
        #[arg(long = "site", value_name = "SITE", value_delimiter = ',')]
        sites: Vec<Site>,
    },
    /// Remove a credential
    Remove { name: String },
}

#[derive(Args)]
pub(super) struct Add {
    /// Agents fill it in as NAME.username, NAME.password and NAME.totp
    name: LoginName,
    /// Where its sign-in form is, such as https://accounts.example.com; repeat it for several
    #[arg(long = "origin", value_name = "URL", required = true)]
    origins: Vec<String>,
    #[arg(long, default_value = "", hide_default_value = true)]
    username: String,
    /// Read the password from the first line of standard input instead of asking
    #[arg(long)]
    password_stdin: bool,
    /// Also store a key for one-time codes, in base 32 or as an otpauth:// address. It is asked for, or with
    /// --password-stdin is the second line
    #[arg(long)]
    totp: bool,
}

pub(super) async fn run(
    paths: &Paths,
    command: Option<Command>,
    principal: Principal,
    format: Format,
) -> anyhow::Result<()> {
    let (new, by_name) = match command.unwrap_or(Command::List) {
        Command::List => {
            return list(
                answer(client(paths).await?.list_stored_credentials(v1::ListStoredCredentialsRequest {}))
                    .await?,
                format,
            );
        }
        Command::Remove { name } => {
            let request =
                v1::RemoveCredentialRequest { principal: principal.to_string(), name: name.trim().into() };
            answer(client(paths).await?.remove_credential(request)).await?;
            return if format.json {
                output::json(&[json!({ "name": name, "removed": true })])
            } else {
                say(&format!("Removed {name}."))
            };
        }
        Command::Add(arguments) => {
            (import::Found { credentials: vec![ask(arguments)?], ..Default::default() }, true)
        }
        Command::Import { file, sites } => (read(&file, &sites)?, false),
    };
    let request = v1::PutCredentialsRequest {
        principal: principal.to_string(),
        credentials_json: json!(new.credentials).to_string(),
        passkeys_json: if new.passkeys.is_empty() { String::new() } else { json!(new.passkeys).to_string() },
        by_name,
    };
    let v1::PutCredentialsReply { mut stored, replaced, passkeys } =
        answer(client(paths).await?.put_credentials(request)).await?;
    match stored.as_slice() {
        _ if format.json => {
            stored.extend(passkeys.into_iter().zip(new.passkeys).map(|(name, passkey)| CredentialSummary {
                name,
                origins: vec![format!("https://{}", passkey.site)],
                fields: vec!["passkey".into()],
                user: None,
                scope: None,
            }));
            output::json(&stored.iter().map(|it| row(&principal.to_string(), it)).collect::<Vec<_>>())
        }
        [CredentialSummary { name, origins, .. }] if by_name => {
            let verb = if replaced > 0 { "Replaced" } else { "Stored" };
            say(&format!(
                "{verb} {name} for {}. An agent fills it in with type({{credential: \"{name}.password\"}}).",
                origins.join(", ")
            ))
        }
        _ if !passkeys.is_empty() => say(&format!(
            "Stored {} and {}. `berth passkeys list` and `berth credential list` show their names.\n\
             The export holds the keys and passwords in the clear: delete it.",
            count(passkeys.len() as u32, "passkey"),
            count(stored.len() as u32, "credential")
        )),
        _ => say(&format!(
            "Stored {}, {replaced} of them in place of earlier ones. `berth credential list` shows their names.\n\
             The export holds the passwords in the clear: delete it.",
            count(stored.len() as u32, "credential")
        )),
    }
}

pub(super) async fn client(paths: &Paths) -> anyhow::Result<CredentialsClient<Channel>> {
    Ok(CredentialsClient::new(lifecycle::connect_or_start(paths, &paths.operator_socket()).await?)
        .max_decoding_message_size(MAX_MESSAGE_BYTES))
}

fn row(principal: &str, CredentialSummary { name, origins, fields, scope, .. }: &CredentialSummary) -> Value {
    let mut row = json!({ "name": name, "principal": principal, "origins": origins, "fields": fields });
    if let Some(scope) = scope {
        row["scope"] = json!(scope);
    }
    row
}

fn list(reply: v1::ListStoredCredentialsReply, format: Format) -> anyhow::Result<()> {
    let all: Vec<_> =
        reply.credentials.into_iter().map(|it| (it.principal, it.summary.unwrap_or_default())).collect();
    if format.json {
        return output::json(&all.iter().map(|(principal, it)| row(principal, it)).collect::<Vec<_>>());
    } else if all.is_empty() {
        return say("No credentials. `berth credential add --help` says how to store one.");
    }
    let cells = all.into_iter().map(|(principal, it)| {
        [it.name, principal, it.fields.join(", "), it.scope.unwrap_or_else(|| it.origins.join(" "))]
    });
    output::table(["NAME", "PRINCIPAL", "FIELDS", "ORIGINS"], cells)
}

fn ask(Add { name, origins, username, password_stdin, totp }: Add) -> anyhow::Result<Credential> {
    let origin = |text: &String| {
        origin_of(text)
            .ok_or_else(|| anyhow!("An --origin is no web address. Write it like https://example.com."))
    };
    let origins = origins.iter().map(origin).collect::<Result<_, _>>()?;
    let mut values = if password_stdin {
        input::lines()?
    } else {
        ensure!(
            io::stdin().is_terminal(),
            "There is no terminal to ask on. Pipe the password in, with --password-stdin."
        );
        let prompts = ["Password: "].into_iter().chain(totp.then_some("Key for one-time codes: "));
        prompts.map(input::ask).collect::<Result<_, _>>()?
    };
    match (values.len(), totp) {
        (1, false) | (2, true) => {}
        (_, false) => {
            bail!("The input must be one line, the password. For a key on a second line, add --totp.")
        }
        (_, true) => bail!("With --totp the input must be two lines: the password, then the key."),
    }
    let (password, totp) = (values.remove(0), values.pop().unwrap_or_default().expose().trim().into());
    let credential = Credential {
        name: name.to_string(),
        origins,
        username: username.trim().into(),
        password,
        totp,
        ..Credential::default()
    };
    credential.check().map_err(|why| anyhow!("{name} {why}, so nothing was stored."))?;
    Ok(credential)
}

fn read(path: &Path, sites: &[Site]) -> anyhow::Result<import::Found> {
    let bytes = input::file(path, LARGEST_EXPORT_MIB)?;
    let is_wanted = |it: &Credential| sites.is_empty() || sites.iter().any(|site| site.takes(it));
    let found = import::read(&bytes, &is_wanted);
    let found = found.map_err(|error| anyhow!("Cannot import {}: {error}", path.display()))?;
    found.warnings.iter().take(MOST_WARNINGS).for_each(|warning| warn(warning));
    if let more @ 1.. = found.warnings.len().saturating_sub(MOST_WARNINGS) {
        warn(&format!("And {more} more like these."));
    }
    let of = if sites.is_empty() { "" } else { " for those sites" };
    ensure!(
        !found.credentials.is_empty() || !found.passkeys.is_empty(),
        "{} has no login{of} with an address and a password, and no usable passkey. Nothing was stored.",
        path.display()
    );
    Ok(found)
}
