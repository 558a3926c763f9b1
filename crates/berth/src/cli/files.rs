//! `berth files`. Everything goes through the listener, whose directories are not the caller's to open.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use berth_mcp::RemoteFile as File;
use berth_store::Timestamp;
use clap::Subcommand;
use futures_util::TryStreamExt;

use super::Format;
use super::file_client::FileClient;
use super::output::{self, say};
use crate::text::printable;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Add a file to your uploads, where upload_file finds it by its name
    Put {
        file: PathBuf,
        /// The name to give it [default: its own]
        #[arg(long)]
        name: Option<String>,
    },
    /// Copy one of a session's artifacts: to standard output, or at a terminal to a new file NAME
    Get {
        session: String,
        name: String,
        /// Write to this file instead
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// List your uploads, or a session's artifacts
    List {
        session: Option<String>,
        /// List the artifacts of all closed and expired sessions instead, as SESSION/NAME
        #[arg(long, conflicts_with = "session")]
        ended: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Delete one of your uploads
    Delete {
        name: String,
        /// Delete an artifact of this session instead
        #[arg(long)]
        session: Option<String>,
    },
}

pub(super) async fn run(command: Command, connect: Option<String>) -> anyhow::Result<()> {
    let file_client = FileClient::find(connect).await?;
    match command {
        Command::Put { file, name } => put(&file_client, &file, name).await,
        Command::Get { session, name, output } => get(&file_client, &session, &name, output).await,
        Command::List { session, ended, format } => {
            list(file_client.list(session.or(ended.then(|| "ended".into()))).await?, format)
        }
        Command::Delete { name, session } => {
            file_client.delete(session, &name).await?;
            say(&format!("Deleted {}.", printable(&name)))
        }
    }
}

async fn put(file_client: &FileClient, path: &Path, name: Option<String>) -> anyhow::Result<()> {
    if path.is_dir() {
        bail!("{} is a directory. Put its files one by one, or an archive of it.", path.display());
    }
    let file =
        tokio::fs::File::open(path).await.with_context(|| format!("Cannot read {}", path.display()))?;
    let own = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.unwrap_or_else(|| own.trim_start_matches('.').into());
    let File { name, bytes, .. } = file_client.put(name, file).await?;
    say(&format!("Added {} ({bytes} bytes). upload_file takes it by that name.", printable(&name)))
}

async fn get(
    file_client: &FileClient,
    session: &str,
    name: &str,
    output: Option<PathBuf>,
) -> anyhow::Result<()> {
    let mut pieces = file_client.get(session, name).await?;
    let mut copy = async |to: &mut dyn Write| {
        while let Some(piece) = pieces.try_next().await? {
            match to.write_all(&piece) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
                written => written.context("Cannot write the file")?,
            }
        }
        to.flush().context("Cannot write the file")
    };
    let path = match &output {
        Some(path) if path.as_os_str() == "-" => return copy(&mut io::stdout()).await,
        None if !io::stdout().is_terminal() => return copy(&mut io::stdout()).await,
        Some(path) if !path.is_dir() => path.clone(),
        directory => directory.clone().unwrap_or_default().join(name.trim()),
    };
    let unwritable = || format!("Cannot write {}", path.display());
    // A site chose the name, so only a file that the caller spelled out is replaced.
    if output.as_ref() != Some(&path) && path.symlink_metadata().is_ok() {
        bail!("{} exists. Name the file to write with --output.", path.display());
    }
    if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
        return copy(&mut std::fs::File::create(&path).with_context(unwritable)?).await;
    }
    // A copy that is cut short must not pass for the file, nor destroy an earlier one.
    let mut draft =
        tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path)).with_context(unwritable)?;
    copy(&mut draft).await?;
    // The caller may delete the artifact next.
    draft.as_file().sync_all().with_context(unwritable)?;
    draft.persist(&path).with_context(unwritable)?.sync_all().with_context(unwritable)?;
    say(&format!("Saved {}.", path.display()))
}

fn list(files: Vec<File>, format: Format) -> anyhow::Result<()> {
    if format.json {
        return output::json(&files);
    } else if files.is_empty() {
        return say("No files.");
    }
    let cells = |File { name, bytes, modified_at_ms }| {
        [name, bytes.to_string(), Timestamp(modified_at_ms).min(Timestamp::now()).to_the_second()]
    };
    output::table(["NAME", "BYTES", "MODIFIED"], files.into_iter().map(cells))
}
