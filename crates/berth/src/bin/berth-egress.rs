use std::process::ExitCode;

use clap::Parser;

/// Carries and checks all traffic from pages. `berth up` starts it.
#[derive(Parser)]
#[command(name = "berth-egress", version)]
struct Arguments {}

fn main() -> ExitCode {
    Arguments::parse();
    berth::entry::parallel(berth_egress::run)
}
