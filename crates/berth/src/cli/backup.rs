//! `berth backup` and `berth restore`.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, IsTerminal, Read, Seek, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use berth_config::{ClusterSettings, Paths};
use berth_proto::socket;
use berth_proto::v1::BackUpRequest;
use berth_proto::v1::back_up_reply::Done;
use berth_proto::v1::backups_client::BackupsClient;
use berth_store::Store;
use berth_store::backup::{self, Access, AccessReport, BackupError, Existing, MAGIC};
use berth_store::cluster::Imported;
use tempfile::NamedTempFile;
use tonic::Response;
use tonic::transport::Channel;

use super::cluster;
use super::output::{say, warn};
use crate::account::{AsListener, need_root};
use crate::operator::{Operator, answer, answer_within};
use crate::supervisor::{self, CommandLock};

/// How long to wait for a backup's next piece. The first waits for a checkpoint of every awake session.
const PIECE_TIMEOUT: Duration = Duration::from_secs(600);

pub(super) async fn back_up(paths: &Paths, path: &Path) -> anyhow::Result<()> {
    let unwritable = || format!("Cannot write {}", path.display());
    paths.check_vault()?;
    paths.check_access(&paths.operator_socket())?;
    let (file, draft) = destination(path).with_context(unwritable)?;
    let done = match socket::connect(&paths.operator_socket()).await {
        Ok(channel) => from_listener(channel, file).await?,
        Err(_) => from_disk(paths, file).await?,
    };
    done.warnings.iter().for_each(|warning| warn(warning));
    // Standard output may be the backup itself.
    let Some((draft, target)) = draft else { return Ok(()) };
    draft.as_file().sync_all().with_context(unwritable)?;
    draft.persist(&target).with_context(unwritable)?;
    File::open(target.parent().unwrap_or(&target)).and_then(|it| it.sync_all()).with_context(unwritable)?;
    // There the listener knows only the copy that systemd gave it.
    let key_file = if paths.is_system() {
        format!("the listener's key file (by default {})", paths.key_file().display())
    } else {
        done.key_file
    };
    say(&format!(
        "Saved {} in {}.\nIt opens only with the key in {key_file}, which it does not hold: keep a copy of that too.",
        done.contents,
        path.display(),
    ))
}

/// What to write to. For a plain file that is a draft, so that a failure leaves an earlier backup whole.
fn destination(path: &Path) -> anyhow::Result<(File, Option<(NamedTempFile, PathBuf)>)> {
    if path == Path::new("-") || path == Path::new("/dev/stdout") {
        ensure!(!io::stdout().is_terminal(), "it is a terminal. Name a file, or redirect the output.");
        return Ok((io::stdout().as_fd().try_clone_to_owned()?.into(), None));
    }
    if let Ok(found) = fs::metadata(path) {
        ensure!(!found.is_dir(), "it is a directory. Name a file in it.");
        if !found.is_file() {
            return Ok((File::options().write(true).open(path)?, None));
        }
        let mut start = Vec::new();
        File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
        ensure!(MAGIC.starts_with(&start), "it exists and is not a Berth backup. Name another file.");
    }
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let directory = target.parent().unwrap_or(&target);
    ensure!(directory.is_dir(), "there is no directory {}. Make it first.", directory.display());
    let draft = tempfile::Builder::new().prefix(".berth-backup-").tempfile_in(directory)?;
    Ok((draft.as_file().try_clone()?, Some((draft, target))))
}

async fn from_listener(channel: Channel, mut to: File) -> anyhow::Result<Done> {
    let mut pieces = answer(BackupsClient::new(channel).back_up(BackUpRequest {})).await?;
    loop {
        let piece = answer_within(PIECE_TIMEOUT, async { pieces.message().await.map(Response::new) }).await?;
        let piece = piece.context("The listener stopped before the backup was whole. Try again.")?;
        to.write_all(&piece.data).map_err(BackupError::Unwritable)?;
        if let Some(done) = piece.done {
            return Ok(done);
        }
    }
}

async fn from_disk(paths: &Paths, to: File) -> anyhow::Result<Done> {
    need_root(paths, "back up a Berth that is not running")?;
    if let Some(settings) = cluster::settings(paths)? {
        return Ok(cluster::as_member(&settings, paths, async |it| {
            from_store(&it.clone().into(), paths, to).await
        })
        .await?);
    }
    ensure!(
        paths.holds_store(),
        "There is no store in {} that this account can read. Set STATE_DIR to the directory that Berth uses.",
        paths.state_dir().display()
    );
    paths.create()?;
    // A client that would start the daemons waits for this turn to end.
    let command_lock = CommandLock::take(paths).await?;
    if let Ok(channel) = socket::connect(&paths.operator_socket()).await {
        drop(command_lock);
        return from_listener(channel, to).await;
    }
    berth_store::check_key(paths)?;
    let listener = AsListener::with_key(paths)?;
    Ok(from_store(&Store::open_sealed(&listener.paths).await?, paths, to).await?)
}

async fn from_store(store: &Store, paths: &Paths, to: File) -> Result<Done, berth_store::Error> {
    let contents = store.back_up(BufWriter::new(to)).await?;
    Ok(Done {
        contents: contents.to_string(),
        key_file: paths.key_file().display().to_string(),
        warnings: contents.warning().into_iter().chain(store.key_warning()).collect(),
    })
}

pub(super) async fn restore(paths: &Paths, path: &Path, replace: bool) -> anyhow::Result<()> {
    need_root(paths, "restore a backup")?;
    let failed = |error: berth_store::Error| anyhow!("Cannot restore {}. {error}", path.display());
    let mut file = source(path).with_context(|| format!("Cannot read {}", path.display()))?;
    backup::verify(BufReader::new(&file), paths).map_err(failed)?;
    file.rewind()?;

    paths.create()?;
    if let Some(settings) = cluster::settings(paths)? {
        ensure!(
            !replace,
            "A cluster's state cannot be moved aside. Restore into an empty database, without --replace."
        );
        return restore_to_cluster(&settings, paths, file)
            .await
            .with_context(|| format!("Cannot restore {}", path.display()));
    }
    let _turn = CommandLock::take(paths).await?;
    ensure!(
        supervisor::pid(paths).is_none() && Operator::connect(paths).await.is_err(),
        "Berth is running in {}. Nothing was changed. Stop it with `berth down`, then try again.",
        paths.state_dir().display()
    );
    let existing = if replace { Existing::MoveAside } else { Existing::Refuse };
    let listener = AsListener::with_key(paths)?;
    let restored = backup::restore(BufReader::new(file), &listener.paths, existing).map_err(failed)?;
    restored.contents.warning().iter().for_each(|warning| warn(warning));
    say(&format!("Restored {} to {}.", restored.contents, paths.state_dir().display()))?;
    tell_access(&restored.access)?;
    let Some(aside) = restored.moved_to else { return Ok(()) };
    say(&format!("What was there is now in {}. Delete that when you no longer need it.", aside.display()))
}

/// Unpacks the backup as a single machine's state, and moves that in.
async fn restore_to_cluster(settings: &ClusterSettings, paths: &Paths, file: File) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let unpacked = Paths::new(scratch.path(), &paths.config_file())?.with_key_file(paths.key_file());
    let restored = backup::restore(BufReader::new(file), &unpacked, Existing::Refuse)?;
    if let Imported::Before =
        cluster::as_member(settings, paths, async |it| it.import(&unpacked).await).await?
    {
        return say("The cluster has had this backup restored already. Nothing was changed.");
    }
    restored.contents.warning().iter().for_each(|warning| warn(warning));
    say(&format!("Restored {} to the cluster at {}.", restored.contents, settings.database.place))?;
    tell_access(&restored.access)
}

fn tell_access(AccessReport { brought_back, left_out, dropped }: &AccessReport) -> anyhow::Result<()> {
    let list = |rights: &[Access]| rights.iter().map(|right| format!("  {right}\n")).collect::<String>();
    if !brought_back.is_empty() {
        say(&format!(
            "These work again, even if you revoked them after the backup was made:\n{}\
             Take one away with `berth token revoke ID` or `berth approvals forget ORIGIN`.",
            list(brought_back)
        ))?;
    }
    if !left_out.is_empty() {
        say(&format!(
            "Left out, because they were revoked here or this Berth does not have them:\n{}\
             `berth token add` makes a new token. A restore into an empty directory brings back all of them.",
            list(left_out)
        ))?;
    }
    if !dropped.is_empty() {
        say(format!("These are newer than the backup, and no longer work:\n{}", list(dropped)).trim_end())?;
    }
    Ok(())
}

/// A backup is read twice, so one from a pipe is first copied to a file.
fn source(path: &Path) -> anyhow::Result<File> {
    ensure!(!path.is_dir(), "it is a directory. Name a file that `berth backup` wrote.");
    let mut file = if path == Path::new("-") {
        io::stdin().as_fd().try_clone_to_owned()?.into()
    } else {
        File::open(path)?
    };
    ensure!(!file.is_terminal(), "it is a terminal. Name a file, or redirect the input.");
    if file.metadata()?.is_file() {
        return Ok(file);
    }
    let mut start = Vec::new();
    (&file).take(MAGIC.len() as u64).read_to_end(&mut start)?;
    let mut copy = tempfile::tempfile()?;
    copy.write_all(&start)?;
    // Anything else is refused by its first bytes, and may never end.
    if start == MAGIC {
        io::copy(&mut file, &mut copy)?;
    }
    copy.rewind()?;
    Ok(copy)
}
