//! `berth tools`, for writing site tools.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{bail, ensure};
use berth_config::Paths;
use berth_proto::v1::agent_client::AgentClient;
use berth_proto::v1::call_reply::Result as Answer;
use berth_proto::v1::logins_client::LoginsClient;
use berth_proto::v1::site_tool_call::Argument;
use berth_proto::v1::{self, CallReply};
use berth_sitetool::{Entry, Folder};
use clap::Subcommand;
use serde_json::{Value, json};

use super::output::{self, say, warn};
use super::{Format, lifecycle};
use crate::account::need_root;
use crate::operator::{answer, answer_within, connect};
use crate::text::printable;

/// The deadline for a whole site tool. Each of its steps also has one of its own.
const DEADLINE: Duration = Duration::from_secs(30 * 60);
/// A wait for an approval ends this much sooner, so that its own answer arrives.
const LAST_WORD: Duration = Duration::from_secs(5);

#[derive(Subcommand)]
pub(super) enum Command {
    /// Read the tools' files, and exit with 1 if one has a fault
    #[command(alias = "list")]
    Check {
        /// [default: all in the folder `tools` beside berth.toml]
        files: Vec<PathBuf>,
        #[command(flatten)]
        format: Format,
    },
    /// Run a tool, and print its result
    Run {
        name: String,
        #[arg(value_name = "PARAMETER=VALUE", value_parser = argument)]
        arguments: Vec<Argument>,
    },
}

fn argument(text: &str) -> Result<Argument, &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as query=lamp")?;
    Ok(Argument { name: name.trim().into(), json: json!(value).to_string() })
}

pub(super) async fn run(paths: &Paths, command: Command) -> anyhow::Result<()> {
    match command {
        Command::Check { files, format } if files.is_empty() => {
            need_root(paths, "read the site tools")?;
            check(paths, Folder::at(paths.site_tools_dir()).current(), format).await
        }
        Command::Check { files, format } => {
            check(paths, files.iter().map(|it| Entry::read(it)).collect(), format).await
        }
        Command::Run { name, arguments } => {
            call(paths, name.trim().trim_end_matches(".toml").to_lowercase(), arguments).await
        }
    }
}

async fn check(paths: &Paths, entries: Vec<Entry>, format: Format) -> anyhow::Result<()> {
    let line = |Entry { name, tool }: &Entry| match tool {
        Ok(tool) => format!("{name}: ok, and {}", if tool.writes { "it writes" } else { "it only reads" }),
        Err(problem) => printable(&format!("{name}: {problem}")),
    };
    let row = |Entry { name, tool }: &Entry| match tool.as_ref().map(|it| it.listing()) {
        Ok(it) => json!({
            "name": name, "description": it.description, "writes": it.writes,
            "inputSchema": parsed(&it.input_schema), "outputSchema": parsed(&it.output_schema),
        }),
        Err(problem) => json!({ "name": name, "problem": problem }),
    };
    if format.json {
        output::json(&entries.iter().map(row).collect::<Vec<_>>())?;
    } else if entries.is_empty() {
        say(&format!(
            "No site tools. Each is a file such as {}.",
            paths.site_tools_dir().join("search_orders.toml").display()
        ))?;
    } else {
        entries.iter().try_for_each(|it| say(&line(it)))?;
    }

    if let Ok(channel) = connect(paths, &paths.agent_socket()).await {
        let saved = answer(LoginsClient::new(channel).list_logins(v1::ListLoginsRequest {})).await?.logins;
        for tool in entries.iter().filter_map(|it| it.tool.as_ref().ok()) {
            if let Some(login) = tool.login.as_ref().filter(|name| !saved.iter().any(|it| it.name == **name))
            {
                warn(&format!(
                    "{} needs the saved login {login}, which `berth logins` does not list.",
                    tool.name
                ));
            }
        }
    }
    let faulty = entries.iter().filter(|it| it.tool.is_err()).count() as u32;
    ensure!(faulty == 0, "{} cannot be used.", output::count(faulty, "tool"));
    Ok(())
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

async fn call(paths: &Paths, name: String, arguments: Vec<Argument>) -> anyhow::Result<()> {
    let known = Folder::at(paths.site_tools_dir());
    match known.current().into_iter().find(|it| it.name == name) {
        Some(Entry { tool: Err(problem), .. }) => bail!("{}", printable(&problem)),
        None if paths
            .site_tools_dir()
            .read_dir()
            .err()
            .is_none_or(|it| it.kind() == std::io::ErrorKind::NotFound) =>
        {
            bail!(
                "There is no {name}.toml in {}. `berth tools check` lists the tools.",
                paths.site_tools_dir().display()
            )
        }
        _ => {}
    }
    let mut agent = AgentClient::new(lifecycle::connect_or_start(paths, &paths.agent_socket()).await?);
    let request =
        v1::CallRequest { site_tool: Some(v1::SiteToolCall { name, arguments }), ..Default::default() };
    let mut reply = answer_within(DEADLINE, agent.call(request)).await?;
    if let Some(Answer::Failure(v1::Failure { refusal: Some(refusal), .. })) = &reply.result
        && let Some(asked) = refusal.asked()
    {
        let (id, why, wait) = (&asked.id, &asked.why, &asked.wait);
        warn(&format!(
            "This waits for approval, because {why}. Answer within {wait} in the console, or run `berth approvals approve {id}`."
        ));
        let waiting = v1::AwaitApproval {
            approval_id: id.clone(),
            timeout: Some((DEADLINE - LAST_WORD).as_millis() as u32),
        };
        let operation = Some(v1::Operation { kind: Some(v1::operation::Kind::AwaitApproval(waiting)) });
        reply =
            answer_within(DEADLINE, agent.call(v1::CallRequest { operation, ..Default::default() })).await?;
    }
    let CallReply { result, notes, .. } = reply;
    notes.iter().for_each(|note| warn(note));
    match result {
        Some(Answer::Outcome(outcome)) => say(&serde_json::to_string_pretty(&parsed(&outcome.text))?),
        Some(Answer::Failure(failure)) => bail!("{}", printable(&failure.message)),
        None => bail!("The running daemons are of another version. Run `berth restart`."),
    }
}
