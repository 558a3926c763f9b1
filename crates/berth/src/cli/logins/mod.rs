//! `berth logins`. Files and browsers are read here, with the caller's own rights.

mod chrome;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{anyhow, ensure};
use berth_config::Paths;
use berth_logins::{Imported, Login, LoginName, MAX_LOGIN_MIB, Part, Site, import};
use berth_proto::v1::logins_client::LoginsClient;
use berth_proto::v1::put_login_request::{Last, Part as Sent, Storage};
use berth_proto::v1::{self, StoredLogin};
use clap::{ArgGroup, Args, Subcommand};
use serde_json::{Value, json};
use tonic::transport::Channel;

use super::output::{self, count, say, warn};
use super::{Format, input, lifecycle};
use crate::operator::answer;

#[derive(Subcommand)]
pub(super) enum Command {
    /// List your saved logins (the default)
    List,
    /// Save a login from a file, or from a running Chrome that you are signed in to
    Import(Import),
    /// Delete a saved login
    Delete { name: LoginName },
}

#[derive(Args)]
#[command(group = ArgGroup::new("source").required(true))]
pub(super) struct Import {
    /// Playwright's storageState, a browser-session-mcp state, a cookies.txt or a cookie editor's
    /// JSON; - for standard input
    #[arg(group = "source")]
    file: Option<PathBuf>,
    /// That Chrome's debugging port, such as http://127.0.0.1:9222, or its user data directory
    #[arg(long, group = "source", requires = "sites", value_name = "URL|DIR")]
    from_chrome: Option<String>,
    /// Take only this site and its subdomains; repeat it, or separate several with commas
    #[arg(long = "site", value_name = "SITE", value_delimiter = ',')]
    sites: Vec<Site>,
    /// What agents will ask for. It replaces a login of that name
    #[arg(long)]
    name: LoginName,
}

pub(super) async fn run(paths: &Paths, command: Option<Command>, format: Format) -> anyhow::Result<()> {
    match command.unwrap_or(Command::List) {
        Command::List => {
            list(answer(client(paths).await?.list_logins(v1::ListLoginsRequest {})).await?.logins, format)
        }
        Command::Import(arguments) => import(paths, arguments, format).await,
        Command::Delete { name } => {
            answer(client(paths).await?.delete_login(v1::DeleteLoginRequest { name: name.to_string() }))
                .await?;
            if format.json {
                return output::json(&[json!({ "name": name.to_string(), "removed": true })]);
            }
            say(&format!(
                "Deleted {name}. Your sessions that have loaded it stay signed in; any that borrowed it are closed."
            ))
        }
    }
}

async fn client(paths: &Paths) -> anyhow::Result<LoginsClient<Channel>> {
    Ok(LoginsClient::new(lifecycle::connect_or_start(paths, &paths.agent_socket()).await?))
}

fn row(login: &StoredLogin) -> Value {
    let StoredLogin { name, saved_at, cookie_count, origin_count } = login;
    json!({ "name": name, "savedAt": saved_at, "cookieCount": cookie_count, "originCount": origin_count })
}

fn list(logins: Vec<StoredLogin>, format: Format) -> anyhow::Result<()> {
    if format.json {
        return output::json(&logins.iter().map(row).collect::<Vec<_>>());
    } else if logins.is_empty() {
        return say("No saved logins.");
    }
    let cells =
        |it: StoredLogin| [it.name, it.cookie_count.to_string(), it.origin_count.to_string(), it.saved_at];
    output::table(["NAME", "COOKIES", "ORIGINS", "SAVED"], logins.into_iter().map(cells))
}

async fn import(paths: &Paths, arguments: Import, format: Format) -> anyhow::Result<()> {
    let Import { file, from_chrome, sites, name } = arguments;
    let Imported { mut login, skipped_cookies, warnings } = match file {
        Some(file) => read(&file)?,
        None => chrome::copy(&from_chrome.unwrap_or_default(), &sites).await?,
    };
    warnings.iter().for_each(|warning| warn(warning));
    if !sites.is_empty() {
        login.narrow_to(&sites);
    }
    let absent: Vec<_> = sites.iter().filter(|site| !site.is_in(&login)).map(Site::to_string).collect();
    let nothing = format!("There are no cookies and no storage of {}.", absent.join(", "));
    ensure!(
        !login.is_empty(),
        "{nothing} Check the spelling and that you are signed in there. Nothing was saved."
    );
    if !absent.is_empty() {
        warn(&nothing);
    }

    let parts = tokio_stream::iter(parts(&name, login));
    let v1::PutLoginReply { login, replaced } = answer(client(paths).await?.put_login(parts)).await?;
    let login = login.unwrap_or_default();
    if format.json {
        let mut row = row(&login);
        (row["skippedCookies"], row["replaced"]) = (skipped_cookies.into(), replaced.into());
        return output::json(&[row]);
    }
    let mut what = count(login.cookie_count, "cookie");
    what.extend((skipped_cookies > 0).then(|| format!(" ({skipped_cookies} skipped)")));
    what.extend(
        (login.origin_count > 0)
            .then(|| format!(" and the storage of {}", count(login.origin_count, "origin"))),
    );
    let verb = if replaced { "Replaced" } else { "Saved" };
    say(&format!("{verb} {name}: {what}. An agent uses it with open_browser_session({{state: \"{name}\"}})."))
}

fn read(path: &Path) -> anyhow::Result<Imported> {
    let bytes = input::file(path, MAX_LOGIN_MIB)?;
    import::read(&bytes, SystemTime::now())
        .map_err(|error| anyhow!("Cannot import {}: {error}", path.display()))
}

fn parts(name: &LoginName, login: Login) -> Vec<v1::PutLoginRequest> {
    let last = Sent::Last(Last { name: name.to_string(), cookies_json: json!(login.cookies).to_string() });
    let storage = login.storage.into_iter().map(|(piece, json)| {
        let storage = Storage { origin: piece.key.stored(), json };
        match piece.part {
            Part::Local => Sent::Local(storage),
            Part::Databases => Sent::Databases(storage),
            Part::Caches => Sent::Caches(storage),
            Part::Files => Sent::Files(storage),
            Part::Session => Sent::Session(storage),
        }
    });
    storage.chain([last]).map(|part| v1::PutLoginRequest { part: Some(part) }).collect()
}
