//! An artifact's text. The module has the name to which that parser is visible.

#[allow(unused)]
#[path = "../../../crates/tools/src/files/content.rs"]
mod content;

use self::content::{Content, Excerpt};
use crate::Target;

pub const TARGETS: &[Target] = &[Target {
    name: "artifact",
    check: artifact,
    seeds: &[
        "Märta 😀 has a berth\nand shore power 😀😀😀😀".as_bytes(),
        b"\xff\xfea\0b\0c\0\x3d\xd8\x00\xded\0",
        b"\xfe\xff\xe3P%-!",
        b"caf\xe9;1",
        b"%PDF-1",
    ],
}];

/// Read in parts, a text is the same as read whole.
fn artifact(input: &[u8]) {
    let Content::Text(charset) = Content::of(input, None) else { return };
    let read =
        |position: usize, most| Excerpt::read(input, charset, (position as u64, most), |_| ()).unwrap().text;
    let (whole, mut text) = (read(0, 4 * input.len() + 8), String::new());
    while text.len() < whole.len().min(256) {
        let part = read(text.len(), 8);
        // The mark for a broken last character may come in part, and is then made whole.
        assert!((1..=8).contains(&part.len()) || (part.len() <= 10 && part.ends_with('\u{fffd}')));
        text += &part;
    }
    assert!(whole.starts_with(&text));
}
