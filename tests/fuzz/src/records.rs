//! Redacting, and the files of records.

#[allow(unused)]
#[path = "../../../crates/record/src/remote.rs"]
mod remote;
#[allow(unused)]
#[path = "../../../crates/record/src/ring.rs"]
mod ring;

use std::ops::ControlFlow;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use berth_record::{Logs, Query};
use serde_json::{Value, json};

use crate::redact::{Redactor, Scrubber};
use crate::{Target, files, texts};

const SECRET: &str = "Zq7wXk93Lmv";

pub const TARGETS: &[Target] = &[
    Target {
        name: "redact",
        check: redact,
        seeds: &[
            b"https://me:pw@a.example/reset/0123456789abcdef?next=%2Fa%3Ftoken%3Dx&q=a+b%e9#\x1f",
            b"a=b; c=\x1f",
            b"\x1f =b",
            b"{\"user\":{\"name\":\"pin\",\"value\":1234},\"card\":4111111111111111,\"u\":\"a=\x1f\"}",
            b"<input name=csrf value='a'><pw>b</pw> token: Bearer abcdefgh12\x1f--b\r\nname=\"pass\"\r\n\r\nx\r\n--",
        ],
    },
    Target { name: "scrubber", check: scrubber, seeds: &[b"a b+/\x1fx", b"a\n\r\x08\x0cb", "é\"\\😀\x1f".as_bytes()] },
    Target {
        name: "console",
        check: console,
        seeds: &[br#"[{"value":"%s %c%o%%"},{"type":"undefined"},{"value":""},{"preview":{"subtype":"map","entries":[{"key":{"type":"string"},"value":{"type":"object","properties":[{"name":"0"}]}}]}}]"#],
    },
    Target {
        name: "logs",
        check: logs,
        seeds: &[br#"{"version":1,"upto":{"visits":1,"entries":2},"entry":{"n":2,"visit":1,"t":5,"type":"log","text":"a"}}
{"version":1,"upto":{"visits":2,"entries":9},"entry":{"n":1,"visit":2,"t":9,"type":"error","text":"b"}}

{"version":1,"up"#],
    },
];

/// A secret that was typed survives nowhere, nor one under a telling name, and JSON stays JSON.
fn redact(input: &[u8]) {
    let [before, after] = texts(input);
    let (text, mut redactor) = (format!("{before}{SECRET}{after}"), Redactor::default());
    if let Ok(json @ Value::Object(_)) = serde_json::from_str(&format!("{before}{after}"))
        && !json.to_string().contains(SECRET)
    {
        let redacted = redactor.body(&json!({ "other": json, "password": SECRET }).to_string());
        assert!(!redacted.contains(SECRET) && serde_json::from_str::<Value>(&redacted).is_ok());
    }
    redactor.conceal(SECRET);
    let headers = ["referer", "x-note", "cookie", "set-cookie", "authorization"]
        .map(|name| redactor.header(name, &text));
    for redacted in [redactor.body(&text), redactor.script(&text)].iter().chain(&headers) {
        assert!(!redacted.contains(SECRET), "{redacted}");
    }
}

/// A credential is found in each form that a page may send it in.
fn scrubber(input: &[u8]) {
    let [secret, before] = texts(input);
    // A long one only takes longer to compile.
    if !(4..=12).contains(&secret.chars().count()) {
        return;
    }
    let (scrubber, whole) = (Scrubber::default(), format!("{before}{secret}."));
    scrubber.learn(&secret, true);
    let in_url = url::form_urlencoded::byte_serialize(whole.as_bytes()).collect();
    for form in [
        json!(whole).to_string(),
        in_url,
        BASE64_STANDARD.encode(&whole),
        BASE64_URL_SAFE_NO_PAD.encode(&whole),
        whole,
    ] {
        let mut bytes = form.clone().into_bytes();
        assert!(scrubber.bytes(&mut bytes) && bytes.len() == form.len(), "{form}");
    }
}

/// What is logged after a telling name is hidden, whatever came before.
fn console(input: &[u8]) {
    let Ok(mut given) = serde_json::from_slice::<Vec<Value>>(input) else { return };
    let formatted =
        |given: &[Value]| Some(remote::formatted(&serde_json::from_value::<Vec<_>>(given.into()).ok()?));
    let Some(plain) = formatted(&given) else { return };
    let takes_more = given.first().is_some_and(|format| format.to_string().contains('%'));
    given.extend([json!({ "value": "{}" }), json!({ "value": "password" }), json!({ "value": SECRET })]);
    assert!(takes_more || plain.contains(SECRET) || !formatted(&given).unwrap().contains(SECRET));
}

/// Lines come back whole across the chunks in which a file is read, and a cursor never gives an entry twice.
fn logs(input: &[u8]) {
    let long = [&[b'x'; 100][..], input, &vec![b'x'; (64 << 10) - input.len() / 2]].concat();
    let file = files::holding("console.000001.jsonl", &long);
    let directory = file.parent().unwrap();
    let mut lines = Vec::new();
    let keep = |line: &[u8]| {
        lines.push(line.to_vec());
        ControlFlow::Continue(())
    };
    ring::Ring { directory, name: "console" }.backwards(keep).unwrap();
    let expected = [b"x", input, b"x"].concat();
    let expected: Vec<_> = expected.rsplit(|it| *it == b'\n').filter(|it| !it.is_empty()).collect();
    assert_eq!(lines.len(), expected.len());
    assert!(lines.iter().zip(&expected).skip(1).rev().skip(1).all(|(line, expected)| line == expected));

    std::fs::write(&file, input).unwrap();
    let (logs, mut before) = (Logs::at(directory.into()), None);
    loop {
        let found = logs.messages(Query { visit: None, before, limit: 2 }, |_| true).unwrap();
        let numbers: Vec<_> = found.entries.iter().map(|it| it.n).chain(before).collect();
        assert!(found.entries.len() <= 2 && numbers.is_sorted_by(|a, b| a < b));
        if !found.more {
            return;
        }
        before = Some(found.entries[0].n);
    }
}
