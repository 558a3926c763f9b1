//! An artifact's text. The module has the name to which that parser is visible.

#[allow(unused)]
#[path = "../../../crates/listener/src/tools/files/content.rs"]
mod content;

use self::content::Content;
use crate::Target;

pub const TARGETS: &[Target] = &[Target {
    name: "artifact",
    check: artifact,
    seeds: &[
        "Märta 😀 has a berth\nand shore power 😀😀😀😀".as_bytes(),
        b"\xff\xfea\0b\0c\0\x3d\xd8\x00\xded\0",
        b"caf\xe9;1",
        b"%PDF-1",
    ],
}];

/// Read in parts, a well-formed text is the same as read whole. Any other is at least read to its end.
fn artifact(input: &[u8]) {
    let Content::Text(encoding) = Content::of(input) else { return };
    let (mut text, mut rest) = (String::new(), input);
    while !rest.is_empty() {
        let (part, taken) = Content::decode(encoding, rest, 8);
        assert!((1..=8).contains(&taken));
        text += &part;
        rest = &rest[taken..];
    }
    let (whole, is_malformed) = encoding.unwrap_or(encoding_rs::UTF_8).decode_with_bom_removal(input);
    if !is_malformed {
        assert_eq!(text.replace('\u{feff}', ""), whole.replace('\u{feff}', ""));
    }
}
