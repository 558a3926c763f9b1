//! What the crates below the listener must not know.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// The crates that word results, run tools, read or write their files or talk to a client or a person.
const KNOWS_TOOLS: [&str; 9] =
    ["berth", "listener", "mcp", "proto", "replay", "sitetool", "takeover", "tools", "wording"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_source =
        |path: &PathBuf| !path.to_string_lossy().rsplit("/crates/").next().unwrap().contains("test");
    paths.filter(is_source).flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn no_text_below_the_listener_names_a_tool() {
    // A name of one word, such as `click`, is also plain English.
    let names: Vec<_> =
        berth_proto::tools::all().iter().map(|it| &*it.name).filter(|it| it.contains('_')).collect();
    let in_text = Regex::new(&format!("[\"'`][^\"'`]*(?-u:\\b)({})[ .,;:)\"'`]", names.join("|"))).unwrap();
    let (mut read, mut found) = (0, Vec::new());
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crates")).unwrap() {
        let folder = entry.unwrap().path();
        if KNOWS_TOOLS.iter().any(|it| folder.ends_with(it)) {
            continue;
        }
        for path in [sources(&folder.join("src")), sources(&folder.join("js"))].concat() {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().map(str::trim).take_while(|line| *line != "mod tests {");
            let code = lines.filter(|line| !line.starts_with(['/', '*']) && !line.contains("include_str!"));
            found.extend(
                code.filter(|line| in_text.is_match(line)).map(|line| format!("{}: {line}", path.display())),
            );
            read += 1;
        }
    }
    assert!(read > 200 && found.is_empty(), "{read} files were read: {found:#?}");
}
