use std::process::ExitCode;

use clap::Parser;

/// Owns Chrome and the store, and runs every action. `berth up` starts it.
#[derive(Parser)]
#[command(name = "berth-listener", version)]
struct Arguments {}

fn main() -> ExitCode {
    Arguments::parse();
    berth::entry::parallel(berth_listener::run)
}
