//! Finds the debugging port of the person's running browser.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::bail;
use berth_sys::{process, socket};

const SWITCH_ON: &str = "In it, open chrome://inspect/#remote-debugging (edge://inspect in Edge) and allow remote \
    debugging, which takes version 144 or newer. Then run `berth attach` again.";

pub(super) struct Endpoint {
    pub(super) profile: PathBuf,
    pub(super) port: u16,
    /// The path of the browser's WebSocket. It is empty for a port that was named by a flag.
    pub(super) path: String,
}

pub(super) fn endpoint(given: Option<&Path>) -> anyhow::Result<Endpoint> {
    let Some(given) = given else { return everyday() };
    if !given.is_dir() {
        bail!("{} is no folder. Name the browser's profile, which chrome://version shows.", given.display());
    }
    // chrome://version names a folder such as `Default`, which is inside the one that is meant.
    let given = given.canonicalize()?;
    let is_whole = |it: &&Path| it.join("Local State").exists() || it.join("DevToolsActivePort").exists();
    let profile = given.ancestors().take(2).find(is_whole).unwrap_or(&given);
    match (of_profile(profile), holder(profile)) {
        (Some(endpoint), _) => Ok(endpoint),
        (None, Some(_)) => {
            bail!("The browser with the profile {} has no debugging port. {SWITCH_ON}", profile.display())
        }
        (None, None) => {
            bail!("No browser is running with the profile {}. Start it. {SWITCH_ON}", profile.display())
        }
    }
}

/// Looks among the usual profiles, and then among those that this account's browsers were started with.
fn everyday() -> anyhow::Result<Endpoint> {
    let usual = berth_sys::desktop::browser_profiles(&std::env::home_dir().unwrap_or_default());
    let mut found: Vec<_> = usual.iter().filter_map(|it| of_profile(it)).collect();
    if found.is_empty() {
        if let Some(running) = usual.iter().find(|it| holder(it).is_some()) {
            bail!("The browser with the profile {} has no debugging port. {SWITCH_ON}", running.display());
        }
        let is_seen = |line: &String| !line.contains("--type=") && !line.contains("--headless");
        let named =
            process::all().map(command_line).filter(is_seen).filter_map(|it| flag(&it, "--user-data-dir="));
        let named: BTreeSet<_> = named.map(PathBuf::from).filter(|it| it.is_absolute()).collect();
        let is_ours = |it: &Endpoint| {
            socket::listening_on(it.port).iter().all(|it| it.uid == Some(nix::unistd::geteuid().as_raw()))
        };
        found = named.iter().filter_map(|it| of_profile(it)).filter(is_ours).collect();
    }
    if found.len() > 1 {
        let commands: Vec<_> = found.iter().map(|it| format!("\n  berth attach {:?}", it.profile)).collect();
        bail!("Several browsers have a debugging port. Choose one:{}", commands.concat());
    }
    match found.pop() {
        Some(endpoint) => Ok(endpoint),
        None => bail!(
            "No running Chrome, Chromium, Edge or Brave with a debugging port was found. Start yours. {SWITCH_ON}"
        ),
    }
}

fn of_profile(profile: &Path) -> Option<Endpoint> {
    // Chrome writes no file for a port that a flag names, and leaves an earlier one in place.
    let by_flag = holder(profile).and_then(|pid| flag(&command_line(pid), "--remote-debugging-port="));
    let by_flag = by_flag.and_then(|it| Some((it.split(' ').next()?.parse().ok()?, String::new())));
    let written = fs::read_to_string(profile.join("DevToolsActivePort")).unwrap_or_default();
    let mut lines = written.lines().map(str::trim);
    let by_file = lines.next().and_then(|port| Some((port.parse().ok()?, lines.next()?.to_owned())));
    let listens = |(port, _): &(u16, String)| *port != 0 && !socket::listening_on(*port).is_empty();
    let (port, path) = by_flag.into_iter().chain(by_file).find(listens)?;
    Some(Endpoint { profile: profile.into(), port, path })
}

/// Returns the process that has the profile open. Its lock is a link to `HOST-PID`.
fn holder(profile: &Path) -> Option<u32> {
    let lock = fs::read_link(profile.join("SingletonLock")).ok()?;
    lock.to_str()?.rsplit('-').next()?.parse().ok().filter(|pid| process::Process::of(*pid).is_some())
}

fn command_line(pid: u32) -> String {
    String::from_utf8_lossy(&process::command_line(pid)).into()
}

/// Reads a flag's value. Chrome joins its arguments with spaces, so the value ends where another argument seems to begin.
fn flag(command_line: &str, name: &str) -> Option<String> {
    let value = command_line.rsplit_once(name)?.1.split('\0').next()?;
    let ends = [" --", " http:", " https:", " about:", " file:", " chrome:"]
        .into_iter()
        .filter_map(|it| value.find(it));
    Some(value.get(..ends.min().unwrap_or(value.len()))?.trim_end().into())
}

#[cfg(test)]
mod tests {
    use super::flag;

    #[test]
    fn a_flag_is_read_whether_or_not_chrome_has_joined_its_arguments() {
        for line in [
            "chrome\0--dir=/a b\0--x\0",
            "chrome --dir=/a b --x",
            "chrome --dir=/c --dir=/a b https://x.example",
        ] {
            assert_eq!(flag(line, "--dir=").as_deref(), Some("/a b"), "{line:?}");
        }
        assert_eq!(flag("chrome --x", "--dir="), None);
    }
}
