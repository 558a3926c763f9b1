//! The `berth` command.

mod allow;
mod approvals;
mod audit;
mod backup;
mod cluster;
mod credentials;
mod doctor;
mod file_client;
mod files;
mod input;
mod isolation;
mod lifecycle;
mod logins;
mod manual;
pub(crate) mod output;
mod own_browser;
mod passkeys;
mod password;
mod processes;
mod sessions;
mod site_tools;
mod status;
mod story;
mod tokens;
mod trust;
mod upgrade;
mod vault;
mod watch;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::anyhow;
use berth_config::Paths;
use berth_policy::{Opening, Principal};
use clap::{Args, Parser, Subcommand};

use crate::{entry, self_test, supervisor};

/// A self-hosted browser for AI agents.
#[derive(Parser)]
#[command(
    name = "berth",
    version,
    after_help = "To give an agent the browser: claude mcp add berth -- berth-mcp\n\n\
        Settings are in berth.toml: in ~/.config/berth, or in /etc/berth for a system install. With STATE_DIR set, \
        an account runs a Berth of its own. The package's manual is in /usr/share/doc/berth."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start the daemons, and restart any that dies
    Up {
        /// Run in the background, and return once the daemons answer
        #[arg(short, long)]
        detach: bool,
    },
    /// Stop the daemons and Chrome
    Down(Force),
    /// Stop the daemons, and start them again: through systemd or launchd if that runs them, else with this shell's settings
    Restart(Force),
    /// Replace the daemons of an older package, if they are idle. `berth up --detach` runs this
    #[command(hide = true)]
    Upgrade,
    /// Show what runs; exit with 1 unless agents can browse
    Status(Format),
    /// Check Chrome, the daemons, permissions and what is exposed; exit with 1 for a fault
    Doctor(Format),
    /// Try each route from this account to Berth's secrets and controls; exit with 1 unless all are closed
    Isolation(Format),
    /// List, take over, resume or close browser sessions, or tell what was done in one
    Sessions {
        #[command(subcommand)]
        command: Option<sessions::Command>,
        #[command(flatten)]
        format: Format,
    },
    /// List, approve or deny the actions that wait for a person
    Approvals {
        #[command(subcommand)]
        command: Option<approvals::Command>,
        #[command(flatten)]
        format: Format,
    },
    /// Store passwords that agents can fill in without seeing them
    #[command(alias = "credentials")]
    Credential {
        #[command(subcommand)]
        command: Option<credentials::Command>,
        /// Whose credential it is
        #[arg(long, global = true, value_name = "NAME", default_value = "owner")]
        principal: Principal,
        #[command(flatten)]
        format: Format,
    },
    /// List or remove the passkeys with which agents and people can sign in
    Passkeys {
        #[command(subcommand)]
        command: Option<passkeys::Command>,
        #[command(flatten)]
        format: Format,
    },
    /// List or verify the journal of calls and decisions
    Audit {
        #[command(subcommand)]
        command: Option<audit::Command>,
        #[command(flatten)]
        filter: audit::Filter,
        #[command(flatten)]
        format: Format,
    },
    /// Keep all of Berth's state encrypted, with gocryptfs
    #[command(subcommand)]
    Vault(vault::Command),
    /// Set the password for the console and for takeover links
    Password {
        /// Set that of this principal's own person, who may answer its approvals and use its links
        #[arg(long, value_name = "NAME")]
        principal: Option<Principal>,
        /// Read it from standard input instead of asking
        #[arg(long)]
        stdin: bool,
    },
    /// Add files for agents to upload, or get what they downloaded
    Files {
        #[command(subcommand)]
        command: files::Command,
        /// Use the Berth there, with the token in BERTH_TOKEN [env: BERTH_CONNECT]
        #[arg(long, global = true, value_name = "URL")]
        connect: Option<String>,
    },
    /// Add, list or revoke the tokens and grants with which others call over HTTP
    #[command(alias = "tokens")]
    Token {
        #[command(subcommand)]
        command: Option<tokens::Command>,
        #[command(flatten)]
        format: Format,
    },
    /// Check or run your site tools
    #[command(subcommand)]
    Tools(site_tools::Command),
    /// List, import or delete the saved logins that agents can start a session with
    Logins {
        #[command(subcommand)]
        command: Option<logins::Command>,
        #[command(flatten)]
        format: Format,
    },
    /// Let pages reach a private address, such as localhost:3000 or 10.1.0.0/16
    Allow {
        #[arg(value_name = "HOST[:PORT]|CIDR")]
        opening: Opening,
    },
    /// Accept the certificate of a host on your network, or all that your own authority has signed
    #[command(group = clap::ArgGroup::new("what").required(true))]
    Trust {
        /// Any certificate of this host is accepted
        #[arg(group = "what", value_name = "HOST[:PORT]", value_parser = berth_config::trusted_host)]
        host: Option<Opening>,
        /// The authority's certificate, as PEM or DER
        #[arg(long, group = "what", value_name = "FILE")]
        ca: Option<PathBuf>,
    },
    /// Open a live view of a session in your browser
    Watch {
        /// Its id or name [default: whichever an agent used last]
        session: Option<String>,
    },
    /// Let agents work in your own running Chrome, Chromium, Edge or Brave
    Attach {
        /// The browser's profile [default: that of the one with a debugging port]
        #[arg(value_name = "PROFILE_DIR")]
        profile: Option<PathBuf>,
        /// End the connection; the tabs stay open
        #[arg(long, conflicts_with = "profile")]
        stop: bool,
    },
    /// List the tabs of your own browser, lend one to an agent, or take one back
    Tabs {
        #[command(subcommand)]
        command: Option<own_browser::Command>,
        #[command(flatten)]
        format: Format,
    },
    /// Write every session, saved login and file to one sealed file, whether or not Berth is running
    Backup {
        /// Or - for standard output
        file: PathBuf,
    },
    /// Bring a backup back, with the key that sealed it
    Restore {
        /// Or - for standard input
        file: PathBuf,
        /// Move aside the sessions, logins and files that are here now
        #[arg(long)]
        replace: bool,
    },
    /// Show the nodes of a cluster, drain this one, or move this machine's state in
    Cluster {
        #[command(subcommand)]
        command: Option<cluster::Command>,
        #[command(flatten)]
        format: Format,
    },
    /// Fill in a form through MCP, on daemons of its own, to show that Berth works here
    SelfTest {
        /// Where to save the screenshot [default: a new file in the temporary directory]
        #[arg(long, value_name = "FILE")]
        screenshot: Option<PathBuf>,
        /// Only serve its site, for the example site tools, until Ctrl-C [default port: 9230]
        #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "9230", conflicts_with = "screenshot")]
        serve: Option<u16>,
    },
    /// Print the script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
    /// Run berth-mcp
    Mcp(Rest),
    /// Run berth-listener
    Listener(Rest),
    /// Run berth-egress
    Egress(Rest),
    /// Run berth-reaper
    Reaper(Rest),
    /// Run berth-takeover
    Takeover(Rest),
    /// Write the man pages, for a package
    #[command(hide = true)]
    Manual { directory: PathBuf },
    /// Make the key, for berth-key.service
    #[command(hide = true)]
    MakeKey,
}

#[derive(Args, Clone, Copy)]
struct Force {
    /// Stop even if a session's latest changes cannot be saved, as on a full disk
    #[arg(long)]
    force: bool,
}

#[derive(Args, Clone, Copy)]
struct Format {
    /// Print a JSON array
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Args)]
#[command(disable_help_flag = true)]
struct Rest {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

/// Exits with 0, with 1 for a failure, or with 2 for wrong usage.
pub fn main() -> ExitCode {
    crate::packaged::leave_the_cache();
    entry::single(run(Arguments::parse().command))
}

async fn run(command: Command) -> anyhow::Result<()> {
    let paths = Paths::from_env;
    match command {
        Command::Up { detach } => lifecycle::up(&paths()?, detach).await,
        Command::Down(Force { force }) => lifecycle::down(&paths()?, force).await,
        Command::Restart(Force { force }) => lifecycle::restart(&paths()?, force).await,
        Command::Upgrade => upgrade::replace_daemons(&paths()?).await,
        Command::Status(format) => status::show(&paths()?, format).await,
        Command::Doctor(format) => doctor::run(&paths()?, format).await,
        Command::Isolation(format) => isolation::run(&paths()?, format),
        Command::Completions { shell } => manual::print_completions(shell),
        Command::Manual { directory } => manual::write_pages(&directory),
        Command::MakeKey => Ok(berth_store::make_key(&paths()?)?),
        Command::Sessions { command, format } => sessions::run(&paths()?, command, format).await,
        Command::Approvals { command, format } => approvals::run(&paths()?, command, format).await,
        Command::Credential { command, principal, format } => {
            credentials::run(&paths()?, command, principal, format).await
        }
        Command::Passkeys { command, format } => passkeys::run(&paths()?, command, format).await,
        Command::Audit { command, filter, format } => audit::run(&paths()?, command, filter, format).await,
        Command::Cluster { command, format } => cluster::run(&paths()?, command, format).await,
        Command::Vault(command) => vault::run(&paths()?, command).await,
        Command::Password { principal, stdin } => password::set(&paths()?, principal, stdin).await,
        Command::Files { command, connect } => files::run(command, connect).await,
        Command::Token { command, format } => tokens::run(&paths()?, command, format).await,
        Command::Tools(command) => site_tools::run(&paths()?, command).await,
        Command::Logins { command, format } => logins::run(&paths()?, command, format).await,
        Command::Allow { opening } => allow::add(&paths()?, &opening).await,
        Command::Trust { host: Some(host), .. } => trust::host(&paths()?, &host).await,
        Command::Trust { ca, .. } => trust::authority(&paths()?, &ca.unwrap_or_default()).await,
        Command::Watch { session } => watch::run(&paths()?, session).await,
        Command::Attach { stop: true, .. } => own_browser::detach(&paths()?).await,
        Command::Attach { profile, .. } => own_browser::attach(&paths()?, profile.as_deref()).await,
        Command::Tabs { command, format } => own_browser::tabs(&paths()?, command, format).await,
        Command::Backup { file } => backup::back_up(&paths()?, &file).await,
        Command::Restore { file, replace } => backup::restore(&paths()?, &file, replace).await,
        Command::SelfTest { serve: Some(port), .. } => self_test::serve(port).await,
        Command::SelfTest { screenshot, .. } => self_test::run(screenshot).await,
        Command::Mcp(rest) => exec("berth-mcp", rest),
        Command::Listener(rest) => exec("berth-listener", rest),
        Command::Egress(rest) => exec("berth-egress", rest),
        Command::Reaper(rest) => exec("berth-reaper", rest),
        Command::Takeover(rest) => exec("berth-takeover", rest),
    }
}

fn exec(program: &str, rest: Rest) -> anyhow::Result<()> {
    let path = supervisor::sibling(program)?;
    let cause = std::process::Command::new(&path).args(rest.arguments).exec();
    Err(anyhow!("Cannot run {}: {cause}. Install Berth again.", path.display()))
}
