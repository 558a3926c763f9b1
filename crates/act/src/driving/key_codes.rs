//! WebDriver's names for keys, which are characters of Unicode's private area.

use berth_types::driving::DeviceAction;
use unicode_segmentation::UnicodeSegmentation;

use crate::keys::{Key, Modifiers, with_shift};

const RELEASE_ALL: &str = "\u{e000}";
const SHIFT: &str = "\u{e008}";
const ENTER: &str = "\u{e006}";

/// The keys from U+E003 on, by Berth's names.
const FIRST_ROW: [&str; 23] = [
    "Backspace",
    "Tab",
    "",
    "Enter",
    "Enter",
    "Shift",
    "Control",
    "Alt",
    "Pause",
    "Escape",
    "Space",
    "PageUp",
    "PageDown",
    "End",
    "Home",
    "ArrowLeft",
    "ArrowUp",
    "ArrowRight",
    "ArrowDown",
    "Insert",
    "Delete",
    ";",
    "=",
];
/// The signs of the number pad from U+E024 on. Their virtual key codes follow those of its digits.
const PAD_SIGNS: [(char, &str); 6] =
    [('*', "Multiply"), ('+', "Add"), (',', "Comma"), ('-', "Subtract"), ('.', "Decimal"), ('/', "Divide")];
/// The keys from U+E050 on, each with its place on the keyboard.
const SECOND_PLACES: [(&str, &str); 14] = [
    ("Shift", "ShiftRight"),
    ("Control", "ControlRight"),
    ("Alt", "AltRight"),
    ("Meta", "MetaRight"),
    ("PageUp", "Numpad9"),
    ("PageDown", "Numpad3"),
    ("End", "Numpad1"),
    ("Home", "Numpad7"),
    ("ArrowLeft", "Numpad4"),
    ("ArrowUp", "Numpad8"),
    ("ArrowRight", "Numpad6"),
    ("ArrowDown", "Numpad2"),
    ("Insert", "Numpad0"),
    ("Delete", "NumpadDecimal"),
];

/// Returns the key that makes `value`. Text that no one key makes, such as an emoji, has none.
pub(super) fn key_of(value: &str, held: Modifiers) -> Option<Key> {
    let mut characters = value.chars();
    let character = characters.next().filter(|it| characters.next().is_none() && it.len_utf16() == 1)?;
    let named = |name: &str| Key::named(name, Modifiers::NONE);
    let bare = |name: &str, code: &str, virtual_code| Key {
        name: name.into(),
        code: code.into(),
        virtual_code,
        ..Key::default()
    };
    let on_pad = |sign: char, place: &str, virtual_code| Key {
        text: sign.into(),
        ..bare(&sign.to_string(), &format!("Numpad{place}"), virtual_code)
    };
    match u32::from(character).wrapping_sub(0xe000) {
        0x00 => Some(bare("Unidentified", "", 0)),
        0x01 => Some(bare("Cancel", "", 3)),
        0x02 => Some(bare("Help", "Help", 47)),
        0x05 => Some(bare("Clear", "", 12)),
        0x07 => Some(Key { code: "NumpadEnter".into(), ..named("Enter")? }),
        at @ 0x03..=0x19 => named(FIRST_ROW.get(at as usize - 0x03)?),
        at @ 0x1a..=0x23 => char::from_digit(at - 0x1a, 10).map(|it| on_pad(it, &it.to_string(), at + 70)),
        at @ 0x24..=0x29 => {
            PAD_SIGNS.get(at as usize - 0x24).map(|(sign, place)| on_pad(*sign, place, at + 70))
        }
        at @ 0x31..=0x3c => named(&format!("F{}", at - 0x30)),
        0x3d => named("Meta"),
        0x40 => Some(bare("ZenkakuHankaku", "", 243)),
        at @ 0x50..=0x5d => {
            let (name, code) = SECOND_PLACES.get(at as usize - 0x50)?;
            Some(Key { code: (*code).into(), ..named(name)? })
        }
        _ if character == '\u{8}' => named("Backspace"),
        _ if character.is_control() => named(value).or_else(|| Some(bare("Unidentified", "", 0))),
        _ => Some(Key::character(if held.has_shift() { with_shift(character) } else { character })),
    }
}

/// Returns the name of the modifier that `value` stands for.
pub(super) fn modifier_of(value: &str) -> Option<String> {
    let name = key_of(value, Modifiers::NONE)?.name;
    matches!(name.as_str(), "Shift" | "Control" | "Alt" | "Meta").then_some(name)
}

/// Returns what a press of `value` writes into a field, unless it does something else.
pub(super) fn text_of(value: &str, held: Modifiers) -> Option<String> {
    let text = key_of(value, held).map_or_else(|| value.to_owned(), |key| key.text);
    let is_shortcut = held.bits() != 0 && !(held.has_shift() && held.bits().count_ones() == 1);
    Some(text).filter(|it| !it.is_empty() && it != "\r" && !is_shortcut)
}

/// Turns the text of Element Send Keys into presses. A modifier stays down until it comes again, or U+E000 does, or the
/// text ends.
pub(super) fn strokes_of(text: &str) -> Vec<DeviceAction> {
    let (mut strokes, mut sticky) = (Vec::new(), Vec::<&str>::new());
    let mut add = |value: &str, is_down| strokes.push(DeviceAction::Key { value: value.into(), is_down });
    for cluster in text.graphemes(true).chain([RELEASE_ALL]) {
        let value = match cluster {
            "\r" => continue,
            "\n" | "\r\n" | "\u{e007}" => ENTER,
            other => other,
        };
        if value == RELEASE_ALL {
            sticky.drain(..).rev().for_each(|it| add(it, false));
        } else if let Some(at) = sticky.iter().position(|it| *it == value) {
            add(sticky.remove(at), false);
        } else if modifier_of(value).is_some() {
            sticky.push(value);
            add(value, true);
        } else {
            let is_shifted = sticky.iter().any(|it| modifier_of(it).is_some_and(|name| name == "Shift"));
            let needs_shift = !is_shifted && key_of(value, Modifiers::NONE).is_some_and(|it| it.shifted);
            let around = needs_shift.then_some(SHIFT);
            around.into_iter().chain([value]).for_each(|it| add(it, true));
            [value].into_iter().chain(around).for_each(|it| add(it, false));
        }
    }
    strokes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn codes_name_the_keys_of_the_specification() {
        for (value, name, code, virtual_code) in [
            ("\u{e003}", "Backspace", "Backspace", 8),
            ("\u{e00d}", " ", "Space", 32),
            ("\u{e019}", "=", "Equal", 187),
            ("\u{e023}", "9", "Numpad9", 105),
            ("\u{e029}", "/", "NumpadDivide", 111),
            ("\u{e03c}", "F12", "F12", 123),
            ("\u{e05d}", "Delete", "NumpadDecimal", 46),
        ] {
            let key = key_of(value, Modifiers::NONE).unwrap();
            assert_eq!((&*key.name, &*key.code, key.virtual_code), (name, code, virtual_code));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_lets_go_of_each_key_that_it_presses(text in "[aA!é😀\r\n\u{e000}-\u{e05f}]{0,20}") {
            let mut down = Vec::new();
            for stroke in strokes_of(&text) {
                let DeviceAction::Key { value, is_down } = stroke else { panic!("no key") };
                let at = down.iter().position(|it| *it == value);
                prop_assert_eq!(at.is_none(), is_down);
                match at {
                    Some(at) => _ = down.remove(at),
                    None => down.push(value),
                }
            }
            prop_assert!(down.is_empty());
        }
    }
}
