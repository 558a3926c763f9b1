//! `berth files`. Everything goes through the listener, whose directories are not the caller's to open.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, bail};
use berth_config::Paths;
use berth_proto::v1::files_client::FilesClient;
use berth_proto::v1::{self, StoredFile};
use clap::Subcommand;
use tokio::io::AsyncReadExt;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Response;
use tonic::transport::Channel;

use super::Format;
use super::output::{self, say};
use crate::operator::{answer, connect, explain};
use crate::text::printable;

const CHUNK_BYTES: u64 = 256 << 10;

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

type Client = FilesClient<Channel>;

pub(super) async fn run(paths: &Paths, command: Command) -> anyhow::Result<()> {
    let mut client = Client::new(connect(paths, &paths.agent_socket()).await?);
    match command {
        Command::Put { file, name } => put(client, &file, name).await,
        Command::Get { session, name, output } => get(client, session, name, output).await,
        Command::List { session, format } => {
            list(answer(client.list_files(v1::ListFilesRequest { session_id: session })).await?.files, format)
        }
        Command::Delete { name, session } => {
            answer(client.delete_file(v1::DeleteFileRequest { session_id: session, name: name.clone() }))
                .await?;
            say(&format!("Deleted {}.", printable(&name)))
        }
    }
}

async fn put(mut client: Client, path: &Path, name: Option<String>) -> anyhow::Result<()> {
    let unreadable = || format!("Cannot read {}", path.display());
    if path.is_dir() {
        bail!("{} is a directory. Put its files one by one, or an archive of it.", path.display());
    }
    let mut file = tokio::fs::File::open(path).await.with_context(unreadable)?;
    let own = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.unwrap_or_else(|| own.trim_start_matches('.').into());

    let (sender, pieces) = mpsc::channel(2);
    let reading = async move {
        loop {
            let mut data = Vec::new();
            let last =
                (&mut file).take(CHUNK_BYTES).read_to_end(&mut data).await.with_context(unreadable)? == 0;
            if sender.send(v1::PutFileRequest { name: name.clone(), data, last }).await.is_err() || last {
                return anyhow::Ok(());
            }
        }
    };
    let sending = async { client.put_file(ReceiverStream::new(pieces)).await.map_err(explain) };
    let StoredFile { name, bytes, .. } =
        tokio::try_join!(reading, sending)?.1.into_inner().file.unwrap_or_default();
    say(&format!("Added {name} ({bytes} bytes). upload_file takes it by that name."))
}

async fn get(
    mut client: Client,
    session: String,
    name: String,
    output: Option<PathBuf>,
) -> anyhow::Result<()> {
    let request = v1::GetFileRequest { session_id: Some(session), name: name.clone() };
    let mut pieces = answer(client.get_file(request)).await?;
    let mut copy = async |to: &mut dyn Write| {
        while let Some(piece) = answer(async { pieces.message().await.map(Response::new) }).await? {
            match to.write_all(&piece.data) {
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
    draft.persist(&path).with_context(unwritable)?;
    say(&format!("Saved {}.", path.display()))
}

fn list(files: Vec<StoredFile>, format: Format) -> anyhow::Result<()> {
    if format.json {
        let row = |it: &StoredFile| serde_json::json!({ "name": it.name, "bytes": it.bytes, "modifiedAtMs": it.modified_at_ms });
        return output::json(&files.iter().map(row).collect::<Vec<_>>());
    } else if files.is_empty() {
        return say("No files.");
    }
    let cells = |StoredFile { name, bytes, modified_at_ms }| {
        // humantime fails on a date after the year 9999.
        let modified =
            (SystemTime::UNIX_EPOCH + Duration::from_millis(modified_at_ms)).min(SystemTime::now());
        [name, bytes.to_string(), humantime::format_rfc3339_seconds(modified).to_string()]
    };
    output::table(["NAME", "BYTES", "MODIFIED"], files.into_iter().map(cells))
}
