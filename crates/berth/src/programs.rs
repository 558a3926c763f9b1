//! The five daemons' programs and `berth-do`: their arguments, and what each runs.

use std::process::ExitCode;

use berth_config::{Environment, HttpSettings};
use berth_sys::Directory;
use clap::{Command, CommandFactory, Parser};

use crate::packaged::leave_the_cache;
use crate::systemd::notify::{Probe, reporting};
use crate::{entry, supervisor};

/// Carries and checks all traffic from pages. `berth up` starts it.
#[derive(Parser)]
#[command(name = "berth-egress", version)]
struct Egress {}

/// Owns Chrome and the store, and runs every action. `berth up` starts it.
#[derive(Parser)]
#[command(name = "berth-listener", version)]
struct Listener {
    /// How the listener starts itself to read a PDF.
    #[arg(long = berth_pdf::FLAG, hide = true)]
    pdf_to_text: bool,
}

/// Serves Berth's tools over MCP, starting the daemons if none answer, except in a system install. Without an option, on standard input and output.
#[derive(Parser)]
#[command(name = "berth-mcp", version)]
struct Mcp {
    /// Serve /mcp on this address instead, to those with a token [env: MCP_HTTP_BIND]
    #[arg(long, value_name = "ADDRESS:PORT")]
    http: Option<String>,
    /// The address at which web clients reach that port; it turns OAuth on [env: BERTH_PUBLIC_URL]
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Carry standard input and output to the Berth there, with the token in BERTH_TOKEN [env: BERTH_CONNECT]
    #[arg(long, value_name = "URL", conflicts_with_all = ["http", "public_url"])]
    connect: Option<String>,
}

/// Freezes, hibernates and expires idle sessions, and prunes old files. `berth up` starts it.
#[derive(Parser)]
#[command(name = "berth-reaper", version)]
struct Reaper {
    /// Look at the sessions once and exit, as from a timer
    #[arg(long)]
    once: bool,
}

/// Serves Berth's pages for people over HTTP. `berth up` starts it.
#[derive(Parser)]
#[command(name = "berth-takeover", version)]
struct Takeover {}

/// Runs one of Berth's browser tools, in the working directory's session. `berth-do help` lists them.
#[derive(Parser)]
#[command(name = "berth-do", version, disable_help_flag = true, disable_version_flag = true)]
struct Shell {
    /// A tool, its target and values, then --ARGUMENT VALUE, --session NAME or --json
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "WORD")]
    words: Vec<String>,
}

pub(crate) fn all() -> [Command; 6] {
    [
        Shell::command(),
        Egress::command(),
        Listener::command(),
        Mcp::command(),
        Reaper::command(),
        Takeover::command(),
    ]
}

pub fn shell() -> ExitCode {
    leave_the_cache();
    let (words, mut has_succeeded) = (std::env::args_os().skip(1).map(|it| it.into_string()), false);
    let code = entry::single(async {
        let words = words
            .collect::<Result<_, _>>()
            .map_err(|word| anyhow::anyhow!("{word:?} is not UTF-8. Give text in that encoding."))?;
        has_succeeded = berth_mcp::shell::run(words).await;
        Ok(())
    });
    if has_succeeded { code } else { ExitCode::FAILURE }
}

pub fn egress() -> ExitCode {
    Egress::parse();
    entry::parallel(async |paths| reporting(Probe::Egress, berth_egress::run(paths)).await)
}

pub fn listener() -> ExitCode {
    if Listener::parse().pdf_to_text {
        return berth_pdf::work();
    }
    entry::parallel(async |paths| {
        paths.create()?;
        // In a system install, the first listener has yet to make the store's directory.
        let store = Directory::open(paths.db()).or_else(|_| Directory::open(paths.state_dir()));
        let lost = async {
            match &store {
                Ok(store) => store.lost().await,
                Err(_) => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            // By now its paths may lead to the sockets, the store and the profile of another Berth.
            () = lost => entry::exit_at_once("The state directory was deleted or moved."),
            outcome = reporting(Probe::Listener, berth_listener::run(paths)) => outcome,
        }
    })
}

pub fn mcp() -> ExitCode {
    leave_the_cache();
    let (Mcp { http, public_url, connect }, mut environment) = (Mcp::parse(), Environment::of_process());
    let connect = connect.or(http.as_ref().map(|_| String::new()));
    for (name, flag) in
        [("MCP_HTTP_BIND", http), ("BERTH_PUBLIC_URL", public_url), ("BERTH_CONNECT", connect)]
    {
        flag.into_iter().for_each(|value| environment.set(name, value));
    }
    entry::allow_many_files();
    let serving = berth_mcp::run(&environment);
    // On stdio, any unit around it is its client's.
    if HttpSettings::resolve(&environment).is_ok_and(|it| it.is_some()) {
        entry::until_stopped(reporting(Probe::Port, serving))
    } else {
        entry::until_stopped(serving)
    }
}

pub fn reaper() -> ExitCode {
    if supervisor::is_detached() {
        leave_the_cache();
        entry::single(supervisor::supervise_detached())
    } else if Reaper::parse().once {
        entry::stateless(berth_reaper::once)
    } else {
        entry::stateless(berth_reaper::run)
    }
}

pub fn takeover() -> ExitCode {
    Takeover::parse();
    entry::stateless(async |paths| reporting(Probe::Port, berth_takeover::run(paths)).await)
}
