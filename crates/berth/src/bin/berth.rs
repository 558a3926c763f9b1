fn main() -> std::process::ExitCode {
    berth::entry::single(async { anyhow::bail!("the commands are not wired yet") })
}
