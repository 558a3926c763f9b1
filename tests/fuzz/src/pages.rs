//! What a page or Chrome sends.

#[allow(unused)]
#[path = "../../../crates/see/src/outline.rs"]
mod outline;

use berth_files::FileName;
use berth_policy::judge;
use berth_profile::Profile;
use berth_types::text::{address, defused, quoted};
use serde_json::value::RawValue;

use crate::{Target, texts};

pub const TARGETS: &[Target] = &[
    Target {
        name: "page_text",
        check: page_text,
        seeds: &[b"a\n note: b\rerror[x]\xe2\x80\xa8[more: c", b"[\x011\x02] button [a](\x012\x02)", br#"\ud83d\ude00 \ud83d \\ud83d\u0041"#],
    },
    Target {
        name: "judge",
        check: judged,
        seeds: &["Pay 1 200,50 € now".as_bytes(), b"Delete forever? USD 3", "アカウントを削除".as_bytes(), b"https://a.example/repo/7/delete?op=buy"],
    },
    Target { name: "file_name", check: file_name, seeds: &[b"../-. a\\b\xe2\x80\xae.tar.gz. ", b"report (1).pdf"] },
    Target {
        name: "profile",
        check: profile,
        seeds: &[br#"{"startTime":0,"endTime":90000,"samples":[2,1,2],"timeDeltas":[1,70000,-5],"nodes":[
{"id":1,"children":[2],"callFrame":{"functionName":"(root)","url":"","lineNumber":-1,"columnNumber":-1,"scriptId":"0"}},
{"id":2,"children":[2],"callFrame":{"functionName":"f","url":"a.js","lineNumber":1,"columnNumber":1,"scriptId":"1"}}]}"#],
    },
];

/// It forges no line of Berth's, loses no byte to the marks of refs, and is read whatever halves of pairs it has.
fn page_text(input: &[u8]) {
    let [text] = texts(input);
    let is_break = |it| matches!(it, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    assert!(!quoted(&text, 100).contains(is_break) && !address(&text).contains(char::is_whitespace));
    for line in defused(&text).split(is_break) {
        assert!(!["note:", "error[", "[more:"].iter().any(|mark| line.trim_start().starts_with(mark)));
    }

    assert_eq!(outline::pieces(&text).map(|(_, bytes)| bytes).sum::<usize>(), text.len());
    assert!(!outline::without_refs(&text).contains(outline::ID_OPEN));

    let json = format!("\"{text}\"");
    if serde_json::from_str::<&RawValue>(&json).is_ok() {
        berth_cdp::read_json::<String>(&json).unwrap();
    }
}

/// Capitals change no verdict, and a sum is digits from end to end.
fn judged(input: &[u8]) {
    let [text] = texts(input);
    assert_eq!(judge::answering(&text.to_ascii_uppercase()), judge::answering(&text));
    let is_digit = |it: char| it.is_ascii_digit();
    assert!(judge::amounts(&text).iter().all(|it| it.starts_with(is_digit) && it.ends_with(is_digit)));
    if let Ok(url) = url::Url::parse(&text) {
        let mut held = judge::HeldAddresses::default();
        held.add(&text, judge::visiting(&url).unwrap_or(judge::Reason::Payment));
        assert!(held.reason_for(&url).is_some());
    }
}

/// Whatever a site suggests becomes one plain name, by which an agent then finds the file.
fn file_name(input: &[u8]) {
    let [text] = texts(input);
    let name = FileName::like(&text);
    assert_eq!(FileName::parse(name.as_str()).unwrap(), name);
    for name in [name].into_iter().chain(FileName::parse(&text)) {
        assert_eq!(std::path::Path::new(name.as_str()).file_name().unwrap(), name.as_str());
    }
}

/// No time is counted twice.
fn profile(input: &[u8]) {
    let Ok(profile) = serde_json::from_slice::<Profile>(input) else { return };
    let summary = profile.summary(5);
    for tally in summary.long_tasks.iter().map(|task| &task.tally).chain([&summary.whole]) {
        let most = tally.busy_ms * 1.000_001;
        assert!(tally.own.iter().map(|it| it.ms).sum::<f64>() + tally.native_ms + tally.gc_ms <= most);
        assert!(tally.total.iter().all(|it| (0.0..=most).contains(&it.ms) && !it.of.location().is_empty()));
    }
}
