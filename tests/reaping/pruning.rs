use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::reap_once;
use crate::support::*;

fn write_aged(path: &Path, bytes: usize, days: u64) {
    fs::write(path, vec![b'x'; bytes]).unwrap();
    File::open(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
}

#[test]
fn old_files_go_and_then_the_oldest_until_the_rest_fit() {
    let berth = Berth::new();
    let client = berth.client();
    let (one, other) = (client.session(), client.session());
    let artifact = |session: &Session, name| berth.paths().artifacts_dir().join(&session.id).join(name);
    let (old_log, upload) = (berth.state_dir().join("berth.log.1"), berth.dir().join("upload.txt"));
    fs::write(&upload, "mine").unwrap();
    berth.ok(&["files", "put", upload.to_str().unwrap()]);
    let files = [
        (berth.paths().uploads_dir().join("owner/upload.txt"), 10, 20),
        (old_log, 10, 9),
        (artifact(&one, "ancient.txt"), 10, 8),
        (artifact(&other, "older.bin"), 600_000, 3),
        (artifact(&one, "newer.bin"), 600_000, 2),
        (artifact(&other, "new.txt"), 10, 0),
    ];
    files.iter().for_each(|(path, bytes, days)| write_aged(path, *bytes, *days));
    let left = || files.iter().map(|(path, ..)| if path.exists() { 'y' } else { '-' }).collect::<String>();

    reap_once(&berth, "");
    assert_eq!(left(), "yyyyyy");
    reap_once(&berth, "prune_after = \"7d\"");
    assert_eq!(left(), "y--yyy");
    one.ok("list_pages", json!({})).says("\"ancient.txt\" was removed").says("prune_after");
    reap_once(&berth, "max_artifacts_mb = 1");
    assert_eq!(left(), "y---yy");
    other.ok("list_pages", json!({})).says("\"older.bin\" was removed").says("max_artifacts_mb");
}

#[test]
fn the_daemon_prunes_too() {
    let berth = Berth::new();
    berth.write_config("[reaper]\ninterval = \"250ms\"\n");
    let session = berth.client().session();
    let path = berth.paths().artifacts_dir().join(&session.id).join("report.csv");
    write_aged(&path, 10, 31);
    wait_until("it is gone", || !path.exists());
}
