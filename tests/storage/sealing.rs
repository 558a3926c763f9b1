use std::os::unix::fs::PermissionsExt;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use super::*;

/// As it is, in UTF-16, in hex, as a JSON array, and in base64 at each alignment.
fn spellings(secret: &str) -> Vec<Vec<u8>> {
    let plain = [secret.as_bytes().to_vec(), secret.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    let mut all = plain.to_vec();
    all.push(secret.bytes().flat_map(|byte| format!("{byte:02x}").into_bytes()).collect());
    all.push(json!(secret.as_bytes()).to_string().trim_matches(['[', ']']).into());
    for (bytes, skip) in plain.iter().flat_map(|bytes| (0..3).map(move |skip| (bytes, skip))) {
        all.push(BASE64_STANDARD_NO_PAD.encode(bytes[skip..].as_chunks::<3>().0.concat()).into());
    }
    all
}

#[track_caller]
fn holds_no_secret(root: &Path, key: &str) {
    let secrets = SECRETS.iter().map(|(_, secret)| *secret).chain([key]);
    // One character for each byte, so that the standard library's search can be used.
    let text = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect::<String>();
    let spellings: Vec<_> = secrets.flat_map(spellings).map(|bytes| text(&bytes)).collect();
    for (path, bytes) in files_in(root) {
        let content = text(&bytes);
        let found = spellings.iter().find(|spelling| content.contains(*spelling));
        assert_eq!(found, None, "in {}", path.display());
    }
}

#[test]
fn no_value_is_in_the_clear_in_the_state_directory_or_a_backup() {
    let site = shop();
    let berth = Berth::new().allowing(&site).env("RUST_LOG", "debug,h2=info");
    let session = log_in(&berth, &site.url("/"));
    session.ok("save_browser_state", json!({"name": "ada"}));
    berth.ok(&["backup", &file(&berth, "state/backup")]);
    let key = fs::read_to_string(berth.key_file()).unwrap();
    assert!(!files_in(&berth.paths().chrome_dir()).is_empty());
    holds_no_secret(&berth.state_dir(), key.trim());

    // What was sealed is what was searched for, and bringing it back leaves no trace either.
    berth.ok(&["restart"]);
    is_logged_in(&session);
    can_log_in_with(&session.client, "ada", &site.url("/"));
    holds_no_secret(&berth.state_dir(), key.trim());
    berth.ok(&["down"]);
    holds_no_secret(&berth.state_dir(), key.trim());

    let [records, blobs, ..] = data_of(&berth);
    assert!(
        records.values().chain(blobs.values()).all(|it| !String::from_utf8_lossy(it).contains(&site.host()))
    );
    for path in [berth.key_file(), berth.state_dir().join("backup"), berth.paths().checkpoints_dir()] {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
    }
}
