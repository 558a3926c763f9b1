use std::process::ExitCode;

use clap::Parser;

/// Freezes, hibernates and expires idle sessions, and prunes old files. `berth up` starts it.
#[derive(Parser)]
#[command(name = "berth-reaper", version)]
struct Arguments {
    /// Look at the sessions once and exit, as from a timer
    #[arg(long)]
    once: bool,
}

fn main() -> ExitCode {
    if Arguments::parse().once {
        berth::entry::stateless(berth_reaper::once)
    } else {
        berth::entry::stateless(berth_reaper::run)
    }
}
