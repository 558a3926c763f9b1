//! What commands print.

use std::io::{self, Write};

use anyhow::Context;
use serde::Serialize;

use crate::text::printable;

/// Prints a line. A reader that has seen enough, such as `head`, is no failure.
pub(crate) fn say(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("Cannot write to standard output"),
    }
}

pub(crate) fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "warning: {}", printable(text));
}

pub(super) fn json(rows: &[impl Serialize]) -> anyhow::Result<()> {
    say(&serde_json::to_string_pretty(rows)?)
}

pub(super) fn table<const N: usize>(
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> anyhow::Result<()> {
    let mut lines = vec![heading.map(str::to_owned)];
    lines.extend(rows.map(|row| row.map(|cell| printable(&cell))));
    let widths: [usize; N] = std::array::from_fn(|column| {
        lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
    });
    for line in lines {
        let cells = line.iter().zip(widths).map(|(cell, width)| format!("{cell:<width$}  "));
        say(cells.collect::<String>().trim_end())?;
    }
    Ok(())
}

pub(super) fn count(number: u32, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
