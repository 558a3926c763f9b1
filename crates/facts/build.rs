//! Generates the types of `proto/berth/facts`, and for each cause of a refusal the code that it declares.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;

use prost_reflect::{DescriptorPool, MessageDescriptor};

const ROOT: &str = "../../proto";

fn main() -> Result<(), Box<dyn Error>> {
    let folder = format!("{ROOT}/berth/facts");
    println!("cargo::rerun-if-changed={folder}");
    let mut files =
        std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    let mut compiler = protox::Compiler::new([ROOT])?;
    compiler.include_imports(true).include_source_info(true).open_files(&files)?;
    prost_build::Config::new().compile_fds(compiler.file_descriptor_set())?;

    let pool = compiler.descriptor_pool();
    let cause = pool.get_message_by_name("berth.facts.Cause").ok_or("there is no message Cause")?;
    let mut code = String::new();
    for group in cause.fields().filter_map(|field| field.kind().as_message().cloned()) {
        code += &coded(&pool, &group)?;
    }
    Ok(std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("codes.rs"), code)?)
}

/// Writes `impl Coded` for one group of causes.
fn coded(pool: &DescriptorPool, group: &MessageDescriptor) -> Result<String, Box<dyn Error>> {
    let option = pool.get_extension_by_name("berth.facts.code").ok_or("there is no option code")?;
    let codes = pool.get_enum_by_name("berth.facts.ErrorCode").ok_or("there is no enum ErrorCode")?;
    let mut arms = String::new();
    for field in group.fields() {
        let options = field.options();
        let number =
            options.get_extension(&option).as_enum_number().filter(|_| options.has_extension(&option));
        let code = number.and_then(|it| codes.get_value(it));
        let code = code.ok_or_else(|| format!("{} declares no (code)", field.full_name()))?;
        let code = in_camel_case(code.name().trim_start_matches("ERROR_CODE_"));
        writeln!(arms, "Self::{}(_) => ErrorCode::{code},", in_camel_case(field.name()))?;
    }
    Ok(format!(
        "impl Coded for {} {{ fn code(&self) -> ErrorCode {{ match self {{ {arms} }} }} }}\n",
        group.name()
    ))
}

fn in_camel_case(name: &str) -> String {
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at(1);
        first.to_uppercase() + &rest.to_lowercase()
    };
    name.split('_').map(capitalised).collect()
}
