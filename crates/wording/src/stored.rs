//! Words what a checkpoint or a saved login holds or lacks.

use berth_types::text::quoted;
use berth_types::{LeftOut, Part};

/// Names something that could not be saved, as a phrase with its origin. Checkpoints store these phrases.
pub fn left_out(fact: &LeftOut) -> String {
    let names = |part: &Part| match part {
        Part::Caches => ("Cache API storage", "part of the cache"),
        Part::Files => ("storage", "the private file"),
        _ => ("IndexedDB", "the IndexedDB database"),
    };
    match fact {
        LeftOut::Value { what, part, key } => format!("{what} in the {} of {key}", names(part).0),
        LeftOut::TooLarge { name, part, key, most_mib } => {
            let (item, name) = (names(part).1, quoted(name, 60));
            format!("{item} {name} of {key}, which passes the limit of {most_mib} MiB a site")
        }
        LeftOut::Origins { most } => format!("the storage of more than {most} origins"),
        LeftOut::OriginsOfTab { most } => {
            format!("the sessionStorage of more than {most} origins in one tab")
        }
    }
}

/// Joins the first three phrases, and counts the rest.
pub fn first_few(phrases: &[String]) -> String {
    match phrases.split_at_checked(3) {
        Some((first, rest)) if !rest.is_empty() => format!("{}; and {} more", first.join("; "), rest.len()),
        _ => phrases.join("; "),
    }
}

/// Joins the first twenty names, and counts the rest.
pub(crate) fn some_of(names: &[String]) -> String {
    match names.split_at_checked(20) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
