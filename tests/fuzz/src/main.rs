//! One libFuzzer program for all of Berth's own parsers. `FUZZ_TARGET` says which; `scripts/fuzz` runs it.
//!
//! Without the feature `libfuzzer`, it only tries that target's seeds.

#![cfg_attr(feature = "libfuzzer", no_main)]

mod calls;
mod developing;
mod files;
mod logins;
mod network;
mod operator;
mod pages;
mod passkeys;
mod records;
mod shell;
mod stored;
mod tools;
mod webdriver;

// Parsers that their crates keep private are compiled in here, under the names that they have there.
#[allow(unused)]
#[path = "../../../crates/mcp/src/batches.rs"]
mod batches;
#[allow(unused)]
#[path = "../../../crates/egress/src/failure.rs"]
mod failure;
#[allow(unused)]
#[path = "../../../crates/mcp/src/message.rs"]
mod message;
#[allow(unused)]
#[path = "../../../crates/record/src/redact/mod.rs"]
mod redact;

#[allow(unused)]
#[path = "../../../crates/egress/src/upstream.rs"]
mod upstream;

/// The one error of `berth-mcp`'s that the parser of `berth-do` makes.
mod error {
    pub enum CallError {
        Usage(String),
    }
}

use std::sync::LazyLock;
use std::{env, process};

struct Target {
    name: &'static str,
    /// Panics if the input shows a fault.
    check: fn(&[u8]),
    seeds: &'static [&'static [u8]],
}

const TARGETS: [&[Target]; 12] = [
    network::TARGETS,
    operator::TARGETS,
    logins::TARGETS,
    passkeys::TARGETS,
    calls::TARGETS,
    shell::TARGETS,
    webdriver::TARGETS,
    developing::TARGETS,
    pages::TARGETS,
    tools::TARGETS,
    records::TARGETS,
    stored::TARGETS,
];

/// Between the parts of an input that has several.
const SEPARATOR: u8 = 0x1f;

static CHOSEN: LazyLock<&Target> = LazyLock::new(|| {
    let (wanted, all) = (env::var("FUZZ_TARGET").unwrap_or_default(), TARGETS.into_iter().flatten());
    all.clone().find(|target| target.name == wanted).unwrap_or_else(|| {
        all.for_each(|target| println!("{}", target.name));
        process::exit(if wanted.is_empty() { 0 } else { 2 })
    })
});

#[cfg(feature = "libfuzzer")]
libfuzzer_sys::fuzz_target!(
    init: for (number, seed) in CHOSEN.seeds.iter().enumerate() {
        if let Ok(corpus) = env::var("FUZZ_CORPUS") {
            std::fs::write(format!("{corpus}/seed-{number}"), seed).unwrap();
        }
    },
    |input: &[u8]| (CHOSEN.check)(input)
);

#[cfg(not(feature = "libfuzzer"))]
fn main() {
    CHOSEN.seeds.iter().copied().for_each(CHOSEN.check);
}

/// Those that the input lacks are empty.
fn texts<const N: usize>(input: &[u8]) -> [String; N] {
    let mut parts = input.splitn(N, |byte| *byte == SEPARATOR);
    std::array::from_fn(|_| String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned())
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<tokio::runtime::Runtime> =
        LazyLock::new(|| tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap());
    RUNTIME.block_on(future)
}
