//! Gives Chrome a copy of its list of revoked certificates, the CRLSet.
//!
//! A desktop Chrome downloads that list from Google, but Berth's Chrome has no network of its own. It reads
//! a copy that is put into its profile, provided that its component updater is on.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::Deserialize;
use serde_json::json;

/// Chrome's name for the list's file, and Berth's for a copy beside `berth.toml`.
const FILE: &str = "crl-set";
/// The folder of a Chrome profile that has a folder for each version of the list.
const COMPONENT: &str = "CertificateRevocation";
/// The browsers' folders among an account's settings, and where those are under its home.
const BROWSERS: ([&str; 2], &str) = if berth_sys::IS_MAC {
    (["Chromium", "Google/Chrome"], "Library/Application Support")
} else {
    (["chromium", "google-chrome"], ".config")
};
/// A real list has about 1 MB.
const MAX_BYTES: u64 = 32 << 20;

pub struct RevocationList {
    pub path: PathBuf,
    /// Grows with each list that Google publishes.
    pub sequence: u32,
    bytes: Vec<u8>,
}

impl RevocationList {
    /// Finds the newest list among the one in `settings_dir` and those that this account's own browsers have.
    pub fn find(settings_dir: &Path) -> Option<Self> {
        let named = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let config = named("XDG_CONFIG_HOME")
            .filter(|_| !berth_sys::IS_MAC)
            .or_else(|| Some(named("HOME")?.join(BROWSERS.1)));
        let components = config.iter().flat_map(|it| BROWSERS.0.map(|name| it.join(name).join(COMPONENT)));
        let versions = components.flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let paths = versions.chain([settings_dir.to_owned()]).map(|folder| folder.join(FILE));
        let read = |path: PathBuf| match Self::read(&path) {
            Err(error) if path.exists() => {
                tracing::warn!(
                    "{} is passed over as a list of revoked certificates: {error}",
                    path.display()
                );
                None
            }
            list => list.ok(),
        };
        paths.filter_map(read).max_by_key(|list| list.sequence)
    }

    fn read(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        let bytes =
            if metadata.is_file() && metadata.len() <= MAX_BYTES { fs::read(path)? } else { Vec::new() };
        let sequence = sequence_of(&bytes).ok_or_else(|| io::Error::other("it is not a CRLSet"))?;
        Ok(Self { path: path.to_owned(), sequence, bytes })
    }

    /// Writes it into a profile as the component updater would have.
    pub(super) fn install(&self, profile: &Path) -> io::Result<()> {
        let version = self.sequence.to_string();
        let folder = profile.join(COMPONENT).join(&version);
        fs::create_dir_all(&folder)?;
        fs::write(
            folder.join("manifest.json"),
            json!({ "manifest_version": 2, "version": version }).to_string(),
        )?;
        fs::write(folder.join(FILE), &self.bytes)
    }
}

/// Reads the header, which is JSON after its length in two bytes.
fn sequence_of(bytes: &[u8]) -> Option<u32> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Header {
        content_type: String,
        sequence: u32,
    }

    let (length, rest) = bytes.split_first_chunk()?;
    let header: Header = serde_json::from_slice(rest.get(..u16::from_le_bytes(*length).into())?).ok()?;
    (header.content_type == "CRLSet").then_some(header.sequence)
}
