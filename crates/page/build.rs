//! Joins the scripts in `js/` into the two that run in Berth's isolated world.

use std::error::Error;
use std::path::PathBuf;
use std::{fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=js");
    // `hasOwn`, because a page can put an element of any name on the global object's prototype.
    let early = format!(
        "if (!Object.hasOwn(globalThis, 'early')) globalThis.early = (() => {{'use strict';\n{}return early;}})();\n",
        joined(&["early"])?
    );
    let agent = format!(
        "function () {{\n{early}if (!Object.hasOwn(globalThis, 'api')) globalThis.api = (() => {{'use strict';\n{}return api;}})();\nreturn api;}}",
        joined(&["core", "see", "act", "judge"])?
    );
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    fs::write(out.join("early.js"), early)?;
    fs::write(out.join("agent.js"), in_ascii(&agent))?;
    Ok(())
}

/// The folders in the order given, and each one's files by name.
fn joined(folders: &[&str]) -> io::Result<String> {
    let mut source = String::new();
    for folder in folders {
        let entries = fs::read_dir(format!("js/{folder}"))?;
        let mut files = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        files.sort();
        for file in files {
            source += &without_comments(&fs::read_to_string(file)?);
        }
    }
    Ok(source)
}

/// Drops indentation and comments that fill their lines, since every document parses the script.
fn without_comments(source: &str) -> String {
    let mut in_block = false;
    let is_code = |line: &&str| {
        let is_comment =
            in_block || (line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len()));
        in_block = is_comment && !line.ends_with("*/");
        !is_comment && !line.starts_with("//") && !line.is_empty()
    };
    source.lines().map(str::trim).filter(is_code).flat_map(|line| [line, "\n"]).collect()
}

/// One other character would make Chrome keep two bytes for each.
fn in_ascii(source: &str) -> String {
    let written = |unit| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    source.encode_utf16().map(written).collect()
}
