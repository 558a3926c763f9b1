use std::process::ExitCode;

use clap::Parser;

/// Serves Berth's pages for people over HTTP. `berth up` starts it.
#[derive(Parser)]
#[command(name = "berth-takeover", version)]
struct Arguments {}

fn main() -> ExitCode {
    Arguments::parse();
    berth::entry::stateless(berth_takeover::run)
}
