use std::process::ExitCode;

use clap::Parser;

/// Owns Chrome and the store, and runs every action. `berth up` starts it.
#[derive(Parser)]
#[command(name = "berth-listener", version)]
struct Arguments {
    /// How the listener starts itself to read a PDF.
    #[arg(long = berth_pdf::FLAG, hide = true)]
    pdf_to_text: bool,
}

fn main() -> ExitCode {
    if Arguments::parse().pdf_to_text {
        return berth_pdf::work();
    }
    berth::entry::parallel(berth_listener::run)
}
