//! Takes out the spaces that people type around a CSV's separators, which `csv` would read as data.

use regex::Regex;

/// How a CSV is punctuated.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub(super) separator: u8,
    /// KeePass 1 puts a backslash before a quote, where the others double it.
    pub(super) backslashes: bool,
}

/// Returns `table`, which begins with its heading, with the same lines and without padding. An error is
/// the index of a line on which a quote opens and does not close its cell.
///
/// If the heading is padded, every row is. Otherwise a row is padded only if all its cells are, since
/// Chrome does not quote a password that begins or ends with a space.
pub(super) fn remove(table: &str, Dialect { separator, backslashes }: Dialect) -> Result<String, usize> {
    let quoted = if backslashes { r#""(?:[^"\\]|\\[^\n]|"")*""# } else { r#""(?:[^"]|"")*""# };
    let ends = format!(r"\x{separator:02x}\n");
    let cells =
        Regex::new(&format!(r"( *)(?:({quoted})|([^{ends}]*?))( *)([{ends}]|\z)")).map_err(|_| 0usize)?;

    let (mut output, mut row, mut is_all_padded) = (String::new(), Row::default(), None);
    for cell in cells.captures_iter(table) {
        let part = |index| cell.get(index).map_or("", |it| it.as_str());
        let (before, quoted, plain, after, end) = (part(1), part(2), part(3), part(4), part(5));
        if plain.starts_with('"') {
            return Err(output.matches('\n').count() + row.bare.matches('\n').count());
        }
        if !row.bare.is_empty() && quoted.len() + plain.len() > 0 {
            row.later_cells += 1;
            row.indented_cells += usize::from(!before.is_empty());
        }
        row.has_padding |= before.len() + after.len() > 0;
        row.bare.extend([quoted, plain, end]);
        // Spaces outside quotes are never part of the value.
        row.literal.extend(if quoted.is_empty() {
            [before, plain, after, end]
        } else {
            [quoted, end, "", ""]
        });
        if matches!(end, "\n" | "") {
            let row = std::mem::take(&mut row);
            let is_padded = *is_all_padded.get_or_insert(row.has_padding)
                || (row.later_cells > 1 && row.indented_cells == row.later_cells);
            output += if is_padded { &row.bare } else { &row.literal };
        }
    }
    Ok(output + if is_all_padded == Some(true) { &row.bare } else { &row.literal })
}

/// A row in both readings, and what decides between them.
#[derive(Default)]
struct Row {
    bare: String,
    literal: String,
    has_padding: bool,
    /// Counts the cells after the first that are not empty.
    later_cells: usize,
    /// Counts those of them that follow a space.
    indented_cells: usize,
}
