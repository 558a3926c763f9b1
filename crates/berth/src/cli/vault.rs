//! `berth vault`: keeps the state directory in gocryptfs.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{self, Stdio};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use berth_config::Paths;
use berth_sys::IS_MAC;
use berth_sys::file::make_private_dir;
use berth_types::Secret;
use clap::{Args, Subcommand};

use super::output::say;
use super::{input, lifecycle};
use crate::supervisor::CommandLock;

const SHORTEST_PASSWORD: usize = 8;
/// The exit status with which gocryptfs refuses a password.
const WRONG_PASSWORD: i32 = 12;
/// Chrome's last helpers may take a moment to let go of their files.
const UNMOUNT_TRIES: u32 = 25;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Stop Berth, move its state into a new vault, and open that
    Create(Password),
    /// Open the vault, so that Berth can start
    Open(Password),
    /// Stop Berth, and close the vault
    Close,
}

#[derive(Args)]
pub(super) struct Password {
    /// Read the vault's password from standard input instead of asking
    #[arg(long)]
    stdin: bool,
}

pub(super) async fn run(paths: &Paths, command: Command) -> anyhow::Result<()> {
    ensure!(
        !paths.is_system(),
        "A system install has no vault, as it starts with nobody there to open one. Mount an encrypted file system at {}.",
        paths.state_dir().display()
    );
    let (state, vault) = (paths.state_dir(), paths.vault_dir());
    match command {
        Command::Create(_) if paths.has_vault() => {
            bail!("{} exists already. Use `berth vault open`.", vault.display())
        }
        Command::Create(Password { stdin }) => {
            ensure!(
                !paths.is_mounted(),
                "{} is a file system of its own. Set STATE_DIR to a directory in it.",
                state.display()
            );
            run_program("gocryptfs", &["-version".as_ref()], "")?;
            let password = input::password(stdin, "New password for the vault: ", true)?;
            ensure!(
                password.expose().chars().count() >= SHORTEST_PASSWORD,
                "A password needs at least {SHORTEST_PASSWORD} characters. Choose another."
            );
            create(paths, &password).await?;
            say(&format!(
                "Berth's state is now in the vault {}, which is open. Nothing can recover it without the password.\n\
                 After a reboot, run `berth vault open`.",
                vault.display()
            ))
        }
        _ if !paths.has_vault() => bail!("{} has no vault. `berth vault create` makes one.", state.display()),
        Command::Open(_) if paths.is_mounted() => say("The vault is open already."),
        Command::Open(Password { stdin }) => {
            mount(&vault, &state, &input::password(stdin, "The vault's password: ", false)?)?;
            say("The vault is open. Berth starts with the next agent, or with `berth up --detach`.")
        }
        Command::Close if !paths.is_mounted() => say("The vault is closed already."),
        Command::Close => {
            paths.create()?;
            lifecycle::save_sessions(paths, "berth down").await?;
            lifecycle::stop(paths, &CommandLock::take(paths).await?).await?;
            unmount(&state).await?;
            say("Berth has stopped, and the vault is closed.")
        }
    }
}

/// The state stays as it is until the vault holds all of it.
async fn create(paths: &Paths, password: &Secret) -> anyhow::Result<()> {
    paths.create()?;
    let (state, vault) = (paths.state_dir(), paths.vault_dir());
    ensure!(
        paths.holds_only_our_files(),
        "{} also holds files that are not Berth's. Move those away first.",
        state.display()
    );
    lifecycle::save_sessions(paths, "berth down").await?;
    let command_lock = CommandLock::take(paths).await?;
    lifecycle::stop(paths, &command_lock).await?;

    let beside =
        || tempfile::Builder::new().prefix(".berth-vault-").tempdir_in(state.parent().unwrap_or(&state));
    let unwritable = || format!("Cannot write beside {}", state.display());
    let (draft, clear) = (beside().with_context(unwritable)?, beside().with_context(unwritable)?);
    run_program("gocryptfs", &["-init".as_ref(), "-q".as_ref(), draft.path().as_ref()], password.expose())?;
    mount(draft.path(), clear.path(), password)?;
    let copied = copy(&state, clear.path(), &[&paths.run_dir(), &paths.chrome_dir()]);
    unmount(clear.path()).await?;
    copied.context("Cannot copy the state into the vault, so it stays where it was")?;
    nix::unistd::sync();
    fs::rename(draft.keep(), &vault).with_context(unwritable)?;
    // The vault must have its name on disk before the only other copy goes.
    nix::unistd::sync();

    drop(command_lock);
    fs::remove_dir_all(&state)
        .with_context(|| format!("The vault is made. Empty {} by hand, then open it", state.display()))?;
    mount(&vault, &state, password)
}

fn copy(from: &Path, to: &Path, skipped: &[&Path]) -> io::Result<()> {
    fs::set_permissions(to, fs::metadata(from)?.permissions())?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, target, kind) = (entry.path(), to.join(entry.file_name()), entry.file_type()?);
        if kind.is_dir() && !skipped.contains(&source.as_path()) {
            fs::create_dir(&target).and_then(|()| copy(&source, &target, skipped))?;
        } else if kind.is_file() {
            fs::copy(&source, &target)?;
            // Files are pruned by their age.
            fs::File::open(&target)?.set_modified(entry.metadata()?.modified()?)?;
        } else if kind.is_symlink() {
            std::os::unix::fs::symlink(fs::read_link(&source)?, &target)?;
        }
    }
    Ok(())
}

fn mount(vault: &Path, at: &Path, password: &Secret) -> anyhow::Result<()> {
    // A gocryptfs that was killed leaves a mount that answers nothing.
    if fs::metadata(at).is_err_and(|error| error.kind() == io::ErrorKind::NotConnected) {
        let (program, flag) = if IS_MAC { ("umount", "-f") } else { ("fusermount3", "-uz") };
        run_program(program, &[flag.as_ref(), at.as_ref()], "")?;
    }
    make_private_dir(at).with_context(|| format!("Cannot make {}", at.display()))?;
    ensure!(
        fs::read_dir(at)?.next().is_none(),
        "{} holds files in the clear, which the vault would hide. Move them away first.",
        at.display()
    );
    ensure!(!password.is_empty(), "The password is empty. Give the vault's password.");
    run_program("gocryptfs", &["-q".as_ref(), vault.as_ref(), at.as_ref()], password.expose())
}

async fn unmount(at: &Path) -> anyhow::Result<()> {
    let (program, flag) = if IS_MAC { ("umount", "--") } else { ("fusermount3", "-u") };
    let attempt = || run_program(program, &[flag.as_ref(), at.as_ref()], "");
    for _ in 1..UNMOUNT_TRIES {
        if attempt().is_ok() {
            return Ok(());
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    attempt().with_context(|| {
        format!("The vault is still open. Leave {} in every shell and program, then try again", at.display())
    })
}

fn run_program(name: &str, arguments: &[&OsStr], input: &str) -> anyhow::Result<()> {
    // A file, as a pipe would stay open in the process that serves the mount.
    let mut said = tempfile::tempfile()?;
    let mut command = process::Command::new(name);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(said.try_clone()?);
    let missing = |cause| anyhow!("Cannot run {name}: {cause}. On Debian: sudo apt install gocryptfs fuse3");
    let mut child = command.spawn().map_err(missing)?;
    let _ = child.stdin.take().map(|mut stdin| writeln!(stdin, "{input}"));
    match child.wait()? {
        status if status.success() => Ok(()),
        status if status.code() == Some(WRONG_PASSWORD) => {
            bail!("That is not the vault's password. Try again.")
        }
        status => {
            let mut words = String::new();
            let _ = said.rewind().and_then(|()| said.take(1000).read_to_string(&mut words));
            bail!("{name} ended with {status}: {}", crate::text::printable(words.trim()))
        }
    }
}
