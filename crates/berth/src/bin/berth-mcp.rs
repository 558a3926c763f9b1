use std::process::ExitCode;

use clap::Parser;

/// Serves Berth's tools over MCP on standard input and output, starting the daemons if none answer.
#[derive(Parser)]
#[command(name = "berth-mcp", version)]
struct Arguments {}

fn main() -> ExitCode {
    Arguments::parse();
    berth::entry::single(berth_mcp::run())
}
