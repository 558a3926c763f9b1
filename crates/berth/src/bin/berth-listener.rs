use std::process::ExitCode;

use clap::Parser;

/// Owns Chrome and the store, and runs every action. `berth up` starts it.
#[derive(Parser)]
#[command(name = "berth-listener", version)]
struct Arguments {}

fn main() -> ExitCode {
    Arguments::parse();
    berth::entry::parallel(async |_paths| anyhow::bail!("berth_listener::run is not wired yet"))
}
