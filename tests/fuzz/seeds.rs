//! The seeds include each input with which the fuzzer has found a fault.

use std::process::Command;

#[test]
fn every_fuzz_target_passes_on_its_seeds() {
    let scratch = tempfile::tempdir().unwrap();
    let fuzz = |target| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_berth-fuzz"));
        let output = command.env("FUZZ_TARGET", target).env("TMPDIR", scratch.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let targets = fuzz("");
    assert!(targets.lines().count() > 1);
    for target in targets.lines() {
        fuzz(target);
    }
}
