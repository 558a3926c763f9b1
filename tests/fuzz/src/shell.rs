//! The command lines of `berth-do`.

#[allow(unused)]
#[path = "../../../crates/mcp/src/shell/command.rs"]
mod command;

use berth_proto::tools;
use serde_json::{Value, json};

use self::command::Wish;
use crate::error::CallError;
use crate::{SEPARATOR, Target};

pub const TARGETS: &[Target] = &[Target {
    name: "shell",
    check: shell,
    seeds: &[
        b"type\x1fe1\x1f--submit\x1f--session=a\x1f--\x1f--json",
        b"select\x1f#size\x1fS\x1f[\"M\"]\x1f--no-observe\x1f--timeout\x1f5",
        b"mock\x1f/api/**\x1f--body\x1f{\"a\":1}\x1f--headers={\"x\":\"y\"}\x1f--session-id=s",
        b"find_order\x1f--id\x1f7",
        b"help\x1fclick",
        &LONG_WORD,
    ],
}];

/// It asks for help with a command of a thousand letters.
const LONG_WORD: [u8; 1005] = {
    let mut line = [b'x'; 1005];
    line.split_at_mut(5).0.copy_from_slice(b"help\x1f");
    line
};

/// Gives the call that the words stand for, or null if they ask for none.
fn read(words: Vec<String>) -> Value {
    match Wish::read(words) {
        Ok(Wish::Call(it)) => {
            if let Some(Ok(call)) = it.tool.map(|tool| tools::parse(tool, it.arguments.clone())) {
                tools::check_bounds(&call.operation).unwrap();
            }
            json!([it.name, it.arguments, it.session])
        }
        Ok(Wish::Help(_) | Wish::Version) => Value::Null,
        Err(CallError::Usage(words)) => {
            assert!(words.len() < 1000);
            Value::Null
        }
    }
}

/// A refusal is short, the listener accepts what is sent, and asking for JSON changes no call.
fn shell(input: &[u8]) {
    let words: Vec<String> =
        input.split(|byte| *byte == SEPARATOR).map(|it| String::from_utf8_lossy(it).into()).collect();
    assert_eq!(read([&["--json".into()], &words[..]].concat()), read(words));
}
