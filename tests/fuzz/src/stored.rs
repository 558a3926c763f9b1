//! What Berth wrote earlier, after damage or forgery: backups, bundles, keys and the journal.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use berth_config::Paths;
use berth_seal::Key;
use berth_store::audit::{self, Event, Journal};
use berth_store::{Error, Owner, Store, backup};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{SEPARATOR, Target, block_on, files, texts};

pub const TARGETS: &[Target] = &[
    Target {
        name: "backup",
        check: backup,
        seeds: &[b"{\"kind\":\"record\",\"tree\":\"sessions\",\"key\":\"61\"}\x1f{\"version\":1}\x1f\
            {\"kind\":\"file\",\"path\":\"uploads/owner/a\",\"modified_at\":1}\x1fbytes\x1f\x1f\
            {\"kind\":\"end\",\"sessions\":1,\"logins\":0,\"files\":1,\"unreadable\":0}"],
    },
    Target { name: "bundle", check: bundle, seeds: &[b"", b"\0\0\0\0\0\0\0\0\0\0\0\0\x01", &[0; 80]] },
    Target {
        name: "key",
        check: key,
        seeds: &[b"\xef\xbb\xbf000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f\r\n", b"AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="],
    },
    Target {
        name: "journal",
        check: journal,
        seeds: &[b"{\"version\":1,\"first\":1,\"last\":0,\"hash\":\"\"}\x1f\
            {\"version\":1,\"seq\":1,\"t\":1,\"principal\":\"a\",\"tool\":\"b\",\"outcome\":\"ok\"\n\
            {\"version\":1,\"seq\":2,\"t\":2,\"principal\":\"a\",\"tool\":\"b\",\"outcome\":\"ok\"\x1f{\"torn",
            b"{\"version\":1,\"first\":1,\"last\":5,\"hash\":\"\"}\x1f\
            {\"version\":1,\"seq\":1,\"t\":1,\"principal\":\"a\",\"tool\":\"b\",\"outcome\":\"ok\""],
    },
];

fn home(name: &str) -> Paths {
    let directory = files::directory(name);
    let paths = Paths::new(&directory.join("state"), &directory.join("berth.toml")).unwrap();
    paths.create().unwrap();
    berth_store::make_key(&paths).unwrap();
    paths
}

/// Even with the key, a backup writes nowhere but in the data directories. Without it, none is accepted.
fn backup(input: &[u8]) {
    static PATHS: LazyLock<Paths> = LazyLock::new(|| home("backup"));
    let key = Key::parse(&fs::read(PATHS.key_file()).unwrap()).unwrap();
    let header = [&backup::MAGIC[..], &[1], &key.id(), &[0; 16]].concat();
    assert!(backup::verify(&[&header, input].concat()[..], &PATHS).is_err());

    let (mut frames, mut sealed) = (input.split(|it| *it == SEPARATOR), header.clone());
    for (number, frame) in (0_u64..).zip(frames.clone()) {
        let frame = key.seal(&[&header, &number.to_be_bytes()], frame.into()).unwrap();
        sealed.extend((frame.len() as u32).to_be_bytes().iter().chain(&frame));
    }
    if backup::verify(&sealed[..], &PATHS).is_err() {
        return;
    }
    assert!(backup::verify(&sealed[..sealed.len() - 1], &PATHS).is_err());
    while let Some(Ok(entry)) = frames.next().map(serde_json::from_slice::<Value>) {
        let Some(path) = entry["path"].as_str().map(Path::new).filter(|_| entry["kind"] == "file") else {
            frames.next();
            continue;
        };
        assert!(["uploads", "artifacts", "checkpoints"].iter().any(|it| path.starts_with(it)));
        assert!(path.components().all(|it| matches!(it, Component::Normal(_))));
        frames.find(|it| it.is_empty());
    }
}

/// The input flips bits of a blob's file, or lengthens it. Whatever changed reads as damaged.
fn bundle(input: &[u8]) {
    static STORED: LazyLock<(Store, PathBuf, Vec<u8>)> = LazyLock::new(|| {
        let paths = home("bundle");
        let store = block_on(Store::open_sealed(&paths)).unwrap();
        block_on(store.replace_blobs(&Owner::Credentials, [("a".into(), b"secret".into())].into(), json!(0)))
            .unwrap();
        let file = fs::read_dir(paths.checkpoints_dir()).unwrap().next().unwrap().unwrap().path();
        (store, file.clone(), fs::read(file).unwrap())
    });
    let (store, file, original) = &*STORED;
    let mut changed = original.clone();
    changed.resize(original.len().max(input.len()), 0);
    changed.iter_mut().zip(input).for_each(|(byte, flips)| *byte ^= flips);
    fs::write(file, &changed).unwrap();
    match block_on(store.read_blob(&Owner::Credentials, "a")) {
        Ok(blob) => assert!(blob == b"secret" && changed == *original),
        Err(error) => assert!(matches!(error, Error::Damaged(_)) && changed != *original),
    }
}

/// A key in text is the same key after an editor has saved it again.
fn key(input: &[u8]) {
    // A file of 32 bytes is the key itself, even if they all happen to be ASCII.
    let Some(key) = Key::parse(input).filter(|_| input.is_ascii() && input.len() != 32) else { return };
    let wide: Vec<_> = [0xff, 0xfe]
        .into_iter()
        .chain([input, b"\r\n"].concat().into_iter().flat_map(|it| [it, 0]))
        .collect();
    assert_eq!(Key::parse(&wide).unwrap().id(), key.id());
}

/// The input is a head, entries that get their hashes here, and a torn end. Writing goes on after any of it.
fn journal(input: &[u8]) {
    let [head, entries, torn] = texts(input);
    let (mut text, mut hash) = (String::new(), String::new());
    for entry in entries.lines() {
        let hashed = format!("{entry},\"prev\":\"{hash}\"");
        hash = hex::encode(Sha256::digest(&hashed));
        text += &format!("{hashed},\"hash\":\"{hash}\"}}\n");
    }
    let file = files::holding("000000000001.jsonl", (text + &torn).as_bytes());
    let directory = file.parent().unwrap();
    fs::write(directory.join("head.json"), head).unwrap();

    let before = audit::verify(directory);
    let (mut journal, event) =
        (Journal::open(directory).unwrap(), Event { tool: "next".into(), ..Event::default() });
    if journal.append(event.clone(), 1 << 20).is_ok() {
        assert_eq!(audit::newest(directory, 1, |_| true).unwrap()[0].event, event);
        if let Ok(entries @ 1..) = before.map(|it| it.entries) {
            assert_eq!(audit::verify(directory).unwrap().entries, entries + 1);
        }
    }
}
