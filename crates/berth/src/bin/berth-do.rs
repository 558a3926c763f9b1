fn main() -> std::process::ExitCode {
    berth::programs::shell()
}
