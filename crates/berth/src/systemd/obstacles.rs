//! What would keep the listener's unit from starting, though root can read everything and a running listener has no need to.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use berth_config::Paths;
use nix::unistd::{Group, User, geteuid};
use tokio::process::Command;

use super::run;
use crate::text::shell_word;

const UNIT: &str = "berth-listener";
const SETTINGS_GROUP: &str = "berth-daemon";

pub(crate) struct Obstacle {
    /// The name of the `berth doctor` check that reports the obstacle.
    pub(crate) check: &'static str,
    pub(crate) detail: String,
    /// A shell command that removes the obstacle.
    pub(crate) mend: String,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} Run `{}`.", self.detail, self.mend)
    }
}

/// Finds what keeps the units from starting. Only root, in a system install, finds anything.
pub(crate) async fn find(paths: &Paths) -> Vec<Obstacle> {
    if !paths.is_system() || !geteuid().is_root() {
        return Vec::new();
    }
    let name = run("systemctl", &["show", "--value", "--property=User", UNIT]).await.unwrap_or_default();
    let Ok(Some(user)) = User::from_name(name.trim()) else { return Vec::new() };
    [closed_settings(paths, &user).await, foreign_state(paths, &user), bad_key(paths).await]
        .into_iter()
        .flatten()
        .collect()
}

async fn closed_settings(paths: &Paths, user: &User) -> Option<Obstacle> {
    let (file, group) = (paths.config_file(), Group::from_name(SETTINGS_GROUP).ok()??);
    for (path, test, rights) in [(file.parent()?, "-x", "rx"), (file.as_path(), "-r", "r")] {
        // The kernel is asked, since a mode does not tell of access lists.
        let mut is_open = !path.exists();
        for gid in [group.gid, user.gid] {
            let mut asking = Command::new("/bin/sh");
            asking.args(["-c", r#"test "$@""#, "sh", test]).arg(path).current_dir("/");
            is_open |= asking.uid(user.uid.as_raw()).gid(gid.as_raw()).status().await.ok()?.success();
        }
        if !is_open {
            let word = shell_word(path);
            return Some(Obstacle {
                check: "permissions",
                detail: format!("The account {} cannot read {}.", user.name, path.display()),
                mend: format!("sudo chgrp {SETTINGS_GROUP} {word} && sudo chmod g+{rights} {word}"),
            });
        }
    }
    None
}

fn foreign_state(paths: &Paths, user: &User) -> Option<Obstacle> {
    let store = fs::read_dir(paths.db()).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut all = [paths.state_dir()].into_iter().chain(paths.data_dirs()).chain(store);
    let foreign = all.find(|path| fs::metadata(path).is_ok_and(|it| it.uid() != user.uid.as_raw()))?;
    Some(Obstacle {
        check: "permissions",
        detail: format!("{} does not belong to the account {}.", foreign.display(), user.name),
        mend: format!("sudo chown -R {}: {}", user.name, shell_word(&paths.state_dir())),
    })
}

async fn bad_key(paths: &Paths) -> Option<Obstacle> {
    let file = key_file(&run("systemctl", &["cat", UNIT]).await.ok()?)?;
    let problem = berth_store::check_key(&paths.clone().with_key_file(file.clone())).err()?;
    let mend = format!("sudo install -m 600 YOUR_COPY {}", shell_word(&file));
    Some(Obstacle { check: "key", detail: problem.to_string(), mend })
}

/// None if a drop-in has the unit take its key from something else than a plain file.
fn key_file(unit: &str) -> Option<PathBuf> {
    let last = unit.lines().rfind(|line| !line.starts_with('#') && line.contains("=berth-key:"))?;
    let path = Path::new(last.trim().strip_prefix("LoadCredential=berth-key:")?);
    path.is_absolute().then(|| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_on_the_key_counts() {
        let unit = include_str!("../../../../systemd/system/berth-listener.service");
        let with = |line: &str| key_file(&format!("{unit}\n{line}\n"));
        assert_eq!(with("# LoadCredential=berth-key:/old"), Some("/etc/berth/key".into()));
        assert_eq!(with("LoadCredential=berth-key:/run/secrets/key"), Some("/run/secrets/key".into()));
        assert_eq!(with("LoadCredentialEncrypted=berth-key:/etc/key.cred"), None);
    }
}
