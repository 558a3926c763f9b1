//! Runs a package's programs from a folder of Berth's own.
//!
//! npx and uvx unpack a package into a cache, which may be cleaned at any time. The daemons outlive that, and need their
//! files to restart one another. So a program that finds itself in a package first keeps all seven elsewhere, and goes on
//! from there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use berth_config::Package;
use berth_sys::file::make_private_dir;

/// A folder that no program has been started from for this long is removed, unless one still runs.
const KEEP_UNUSED: Duration = Duration::from_secs(7 * 24 * 3600);

/// Returns only in a program that is where it is to run.
pub(crate) fn leave_the_cache() {
    let Some(package) = Package::own() else { return };
    if let Err(error) = settle(package) {
        let _ = writeln!(
            io::stderr(),
            "warning: Berth cannot keep its programs ({error:#}), so cleaning the package's cache will break its daemons. \
             Set XDG_DATA_HOME to a directory from which programs may run."
        );
    }
}

fn settle(package: &Package) -> anyhow::Result<()> {
    let (program, name) = (std::env::current_exe()?.canonicalize()?, package.folder_name());
    let folder = program.parent().unwrap_or(&program);
    if folder.ends_with(&name) {
        static IN_USE: OnceLock<File> = OnceLock::new();
        let mark = File::open(folder.join(Package::FILE))?;
        let _ = mark.try_lock_shared();
        IN_USE.get_or_init(|| mark);
        return Ok(());
    }
    let (home, kept) = Package::home().map(|home| (home.clone(), home.join(name)))?;
    if !kept.join(Package::FILE).exists() {
        keep(folder, &home, &kept)?;
        prune(&home);
    }
    let _ = File::open(&kept).and_then(|it| it.set_modified(SystemTime::now()));
    let again = kept.join(program.file_name().unwrap_or_default());
    Err(Command::new(again).args(std::env::args_os().skip(1)).exec().into())
}

/// The folder appears whole or not at all. Several programs may be making it at once.
fn keep(package: &Path, home: &Path, kept: &Path) -> io::Result<()> {
    make_private_dir(home)?;
    let draft = tempfile::tempdir_in(home)?;
    for entry in fs::read_dir(package)? {
        let name = entry?.file_name();
        let (from, to) = (package.join(&name), draft.path().join(&name));
        fs::hard_link(&from, &to)
            .or_else(|_| fs::copy(&from, &to).and_then(|_| File::open(&to)?.sync_all()))?;
    }
    fs::rename(draft.path(), kept)
        .or_else(|error| kept.join(Package::FILE).exists().then_some(()).ok_or(error))
}

fn prune(home: &Path) {
    for folder in fs::read_dir(home).into_iter().flatten().flatten().map(|it| it.path()) {
        let age = folder.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
        let is_in_use = || File::open(folder.join(Package::FILE)).is_ok_and(|it| it.try_lock().is_err());
        if age.is_some_and(|it| it > KEEP_UNUSED) && !is_in_use() {
            let _ = fs::remove_dir_all(folder);
        }
    }
}
