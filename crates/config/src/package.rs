//! The npm or PyPI package that Berth's programs came in. `scripts/package` describes it in a file beside them.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use semver::Version;
use serde::Deserialize;

use crate::{ConfigError, Environment};

/// Returns the version of the running program's package, or else that of its source.
pub fn version() -> &'static str {
    Package::own().map_or(env!("CARGO_PKG_VERSION"), |it| &it.version)
}

#[derive(Debug, Deserialize)]
pub struct Package {
    pub version: String,
    /// A digest of the programs.
    build: String,
}

impl Package {
    /// The file's name.
    pub const FILE: &str = "berth-package.toml";

    /// Returns the package of the running program, if it is from one.
    pub fn own() -> Option<&'static Self> {
        static OWN: OnceLock<Option<Package>> = OnceLock::new();
        OWN.get_or_init(|| Self::of(&std::env::current_exe().ok()?)).as_ref()
    }

    pub fn of(program: &Path) -> Option<Self> {
        toml::from_str(&std::fs::read_to_string(program.with_file_name(Self::FILE)).ok()?).ok()
    }

    pub fn is_newer_than(&self, version: &str) -> bool {
        matches!((ordered(&self.version), ordered(version)), (Ok(own), Ok(other)) if own > other)
    }

    /// The name of the folder in which its programs are kept.
    pub fn folder_name(&self) -> String {
        format!("{}-{}", self.version, self.build)
    }

    /// Returns the directory that has a folder for each package's programs.
    pub fn home() -> Result<PathBuf, ConfigError> {
        Ok(Environment::of_process().xdg("XDG_DATA_HOME", ".local/share")?.join("programs"))
    }
}

/// Reads a version with each number of its suffix set apart, so that `rc10` comes after `rc9`.
fn ordered(version: &str) -> Result<Version, semver::Error> {
    let parts: Vec<_> =
        version.as_bytes().chunk_by(|a, b| !(a.is_ascii_alphabetic() && b.is_ascii_digit())).collect();
    Version::parse(&String::from_utf8_lossy(&parts.join(&b'.')))
}

#[cfg(test)]
mod tests {
    use super::ordered;

    #[test]
    fn versions_are_ordered_by_their_numbers() {
        let versions =
            ["0.1.0-a2", "0.1.0-rc9", "0.1.0-rc10", "0.1.0", "0.1.0+git5", "0.1.0+git10", "0.10.0"];
        assert!(versions.map(|it| ordered(it).unwrap()).is_sorted_by(|older, newer| older < newer));
    }
}
