use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;

fn add(directory: &Path, count: u64, most_bytes: u64) {
    let mut journal = Journal::open(directory).unwrap();
    for n in 0..count {
        let event = Event { tool: format!("tool \"{n}\"\n{HASH_KEY}"), ..Event::default() };
        journal.append(event, most_bytes).unwrap();
    }
    journal.syncing()().unwrap();
}

fn written(count: u64, most_bytes: u64) -> TempDir {
    let directory = TempDir::new().unwrap();
    add(directory.path(), count, most_bytes);
    directory
}

#[test]
fn rotation_keeps_the_bound_and_the_chain_but_a_removed_file_shows() {
    let directory = written(100, 8000);
    let files = segments(directory.path()).unwrap();
    assert!(files.iter().map(|(_, path)| fs::metadata(path).unwrap().len()).sum::<u64>() < 8500);
    let verified = verify(directory.path()).unwrap();
    assert!(verified.last == 100 && verified.entries < 50);
    let listed = newest(directory.path(), 7, |it| it.seq % 2 == 0).unwrap();
    assert_eq!(listed.iter().map(|it| it.seq).collect::<Vec<_>>(), [88, 90, 92, 94, 96, 98, 100]);

    fs::remove_file(&files[0].1).unwrap();
    assert!(matches!(verify(directory.path()), Err(Broken::Start(_))));
}

#[test]
fn a_line_torn_by_a_crash_is_no_break() {
    let directory = written(3, 1 << 20);
    let path = segments(directory.path()).unwrap().remove(0).1;
    fs::write(&path, [&fs::read(&path).unwrap()[..], b"{\"version\":1,\"se"].concat()).unwrap();
    assert_eq!(verify(directory.path()).unwrap().entries, 3);
    add(directory.path(), 1, 1 << 20);
    assert_eq!(verify(directory.path()).unwrap().entries, 4);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_change_shows_also_after_more_was_written(at: prop::sample::Index, flip in 1..=255u8, kind in 0..3) {
        let directory = written(4, 1 << 20);
        let path = segments(directory.path()).unwrap().remove(0).1;
        let mut bytes = fs::read(&path).unwrap();
        let (byte, line) = (at.index(bytes.len()), at.index(4));
        match kind {
            0 => bytes[byte] ^= flip,
            1 => bytes.truncate(byte),
            _ => {
                let mut lines: Vec<_> = bytes.split_inclusive(|it| *it == b'\n').collect();
                lines.remove(line);
                bytes = lines.concat();
            }
        }
        fs::write(&path, bytes).unwrap();
        prop_assert!(verify(directory.path()).is_err());
        add(directory.path(), 1, 1 << 20);
        prop_assert!(verify(directory.path()).is_err());
    }
}
