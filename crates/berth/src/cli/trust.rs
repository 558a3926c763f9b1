//! `berth trust`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_config::{Edit, Paths};
use berth_policy::Opening;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use sha2::{Digest, Sha256};

use super::allow::{change_rules, rules_file};
use super::input;
use super::output::{count, say};

pub(super) async fn host(paths: &Paths, host: &Opening) -> anyhow::Result<()> {
    let (edit, file) = change_rules(paths, |file| berth_config::trust(file, host)).await?;
    say(&match edit {
        Edit::Added => format!(
            "Pages now accept any certificate from {host}. To undo this, edit {}\nIf it is a private address, it also needs `berth allow {host}`.",
            file.display()
        ),
        Edit::AlreadyThere => format!("{host} is already trusted in {}", file.display()),
    })
}

/// Copies the certificates in `source`, and not a key that lies beside them.
pub(super) async fn authority(paths: &Paths, source: &Path) -> anyhow::Result<()> {
    let folder = Paths::new(&paths.state_dir(), &rules_file(paths).await?)?.authorities_dir();
    let certificates = certificates_in(&input::file(source, 1)?);
    ensure!(
        !certificates.is_empty(),
        "{} has no certificate. Give the authority's own, as PEM or DER, such as rootCA.pem.",
        source.display()
    );
    let as_pem = |der: &Vec<u8>| {
        let lines: Vec<_> = der.chunks(48).map(|it| BASE64_STANDARD.encode(it)).collect();
        format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", lines.join("\n"))
    };
    let text: String = certificates.iter().map(as_pem).collect();
    let file = folder.join(format!("{:.12x}.pem", Sha256::digest(&text)));
    // In a system install, the listener reads it under another account.
    let readable = |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode));
    let writing = || {
        fs::create_dir_all(&folder).and_then(|()| readable(&folder, 0o755))?;
        fs::write(&file, text).and_then(|()| readable(&file, 0o644))
    };
    writing().with_context(|| format!("Cannot write {}", file.display()))?;
    say(&format!(
        "Added {}, for every host. Run `berth restart` to put that in force. To undo this, delete {}",
        count(certificates.len() as u32, "certificate"),
        file.display()
    ))
}

fn certificates_in(bytes: &[u8]) -> Vec<Vec<u8>> {
    // A certificate is a sequence that starts with another, and a key's starts with a number.
    if matches!(bytes, [0x30, 0x82, _, _, 0x30, ..]) {
        return vec![bytes.to_vec()];
    }
    CertificateDer::pem_reader_iter(std::io::BufReader::new(berth_text::reader(bytes, None)))
        .map_while(Result::ok)
        .map(|it| it.to_vec())
        .collect()
}
