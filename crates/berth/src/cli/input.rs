//! What commands read: files, and secrets from standard input or the terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use berth_types::Secret;

/// The most that is read from standard input, which is well above the longest secret that the listener takes.
const MOST_BYTES: u64 = 16 << 10;

/// `-` is standard input.
pub(super) fn file(path: &Path, most_mib: usize) -> anyhow::Result<Vec<u8>> {
    let unreadable = || format!("Cannot read {}", path.display());
    let source: Box<dyn Read> = if path.as_os_str() == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(unreadable)?)
    };
    let (mut bytes, most) = (Vec::new(), most_mib << 20);
    source.take(most as u64 + 1).read_to_end(&mut bytes).with_context(unreadable)?;
    ensure!(bytes.len() <= most, "{} is larger than {most_mib} MiB. Export fewer sites.", path.display());
    Ok(bytes)
}

/// Reads the lines of standard input that are not empty.
pub(super) fn lines() -> anyhow::Result<Vec<Secret>> {
    let mut bytes = Vec::new();
    io::stdin().take(MOST_BYTES).read_to_end(&mut bytes).context("Cannot read standard input")?;
    let text = berth_text::decode(&bytes).context("Cannot read the password")?;
    Ok(text.split(['\r', '\n']).filter(|line| !line.is_empty()).map(Into::into).collect())
}

/// Asks for a secret on the terminal, without showing what is typed.
pub(super) fn ask(prompt: &str) -> io::Result<Secret> {
    rpassword::prompt_password(prompt).map(Secret::from)
}

/// Reads a password from standard input or the terminal. On the terminal, a new one is asked for twice.
pub(super) fn password(from_stdin: bool, prompt: &str, is_new: bool) -> anyhow::Result<Secret> {
    if from_stdin {
        let mut lines = lines()?;
        ensure!(lines.len() <= 1, "The input has several lines. Give the password alone.");
        return Ok(lines.pop().unwrap_or_default());
    }
    ensure!(io::stdin().is_terminal(), "There is no terminal to ask on. Pipe the password in, with --stdin.");
    let password = ask(prompt)?;
    ensure!(!is_new || password == ask("Once more: ")?, "The two differ, so nothing was changed. Try again.");
    Ok(password)
}
