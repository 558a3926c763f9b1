//! Generates the gRPC code from `proto/`, with no need for protoc.

use std::error::Error;
use std::path::PathBuf;

const ROOT: &str = "../../proto";
const TEST_ROOT: &str = "src/tools/tests/proto";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={ROOT}");
    println!("cargo::rerun-if-changed={TEST_ROOT}");
    let mut files = Vec::new();
    for entry in std::fs::read_dir(format!("{ROOT}/berth/v1"))? {
        files.push(entry?.path());
    }
    files.sort();

    let mut compiler = protox::Compiler::new([ROOT])?;
    compiler.include_imports(true).open_files(&files)?;
    // Only the encoded form keeps the options that declare the tools.
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;

    // The unit tests also read the comments, for docs/tools.md, and a tool of their own.
    let mut compiler = protox::Compiler::new([ROOT, TEST_ROOT])?;
    compiler.include_imports(true).include_source_info(true).open_files(&files)?.open_file("kinds.proto")?;
    std::fs::write(out.join("test_descriptors.bin"), compiler.encode_file_descriptor_set())?;

    let mut compiler = protox::Compiler::new([ROOT])?;
    compiler.include_imports(true).include_source_info(true).open_files(&files)?;
    tonic_prost_build::configure()
        .extern_path(".berth.facts", "::berth_facts::wire")
        .compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}
