//! Names of keys and chords, as the events of a US keyboard.

use berth_browser::{Error, Result};
use berth_cdp::protocol::input::DispatchKeyEventType::{KeyDown, KeyUp, RawKeyDown};
use berth_cdp::protocol::input::{DispatchKeyEventParams, DispatchKeyEventType};
use berth_cdp::with;
use berth_facts::ActRefusal;
use berth_sys::{IS_MAC, IS_PORTABLE};

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

/// Each modifier's bit, virtual key code and names; the first name is the DOM's.
const MODIFIERS: [(u8, u32, &[&str]); 4] = [
    (CONTROL, 17, &["Control", "Ctrl"]),
    (ALT, 18, &["Alt", "Option"]),
    (SHIFT, 16, &["Shift"]),
    (META, 91, &["Meta", "Cmd", "Command", "Super", "Win"]),
];

/// The names of the modifier that shortcuts have on this system.
const SHORTCUT: [&str; 2] = ["ControlOrMeta", "Mod"];

/// Keys that make no character, by virtual key code.
const NAMED: [(u32, &[&str]); 18] = [
    (8, &["Backspace"]),
    (9, &["Tab", "\t"]),
    (13, &["Enter", "Return", "NumpadEnter", "\n", "\r"]),
    (19, &["Pause"]),
    (20, &["CapsLock"]),
    (27, &["Escape", "Esc"]),
    (33, &["PageUp", "PgUp"]),
    (34, &["PageDown", "PgDn"]),
    (35, &["End"]),
    (36, &["Home"]),
    (37, &["ArrowLeft", "Left"]),
    (38, &["ArrowUp", "Up"]),
    (39, &["ArrowRight", "Right"]),
    (40, &["ArrowDown", "Down"]),
    (44, &["PrintScreen"]),
    (45, &["Insert"]),
    (46, &["Delete", "Del"]),
    (93, &["ContextMenu"]),
];

/// A key's character alone and with Shift, its code and its virtual key code.
const PUNCTUATION: [(char, char, &str, u32); 12] = [
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: [char; 10] = [')', '!', '@', '#', '$', '%', '^', '&', '*', '('];

/// The modifier keys that are held.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Modifiers(u8);

/// One key with its modifiers.
#[derive(Clone)]
pub struct Chord {
    pub(crate) modifiers: Modifiers,
    pub(crate) key: Key,
}

#[derive(Clone, Default)]
pub(crate) struct Key {
    pub(crate) name: String,
    pub(crate) code: String,
    pub(crate) virtual_code: u32,
    pub(crate) text: String,
    /// Whether its character needs Shift.
    pub(crate) shifted: bool,
}

impl Modifiers {
    pub(crate) const NONE: Self = Self(0);

    pub fn parse<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let bit = |name: &str| {
            let found = MODIFIERS.iter().find(|(.., names)| is_among(on_this_system(name.trim()), names));
            found.map(|(bit, ..)| *bit).ok_or_else(|| Error::from(ActRefusal::UnknownModifier(name.into())))
        };
        names.into_iter().try_fold(0, |bits, name| Ok(bits | bit(name)?)).map(Self)
    }

    pub(crate) fn has_shift(self) -> bool {
        self.0 & SHIFT != 0
    }

    pub fn bits(self) -> u8 {
        self.0
    }

    /// The events that press these keys, and those that let them go.
    pub(crate) fn events(self) -> (Vec<DispatchKeyEventParams>, Vec<DispatchKeyEventParams>) {
        let (mut downs, mut ups, mut held) = (Vec::new(), Vec::new(), 0);
        for (bit, virtual_code, names) in MODIFIERS.iter().filter(|(bit, ..)| self.0 & bit != 0) {
            let key = Key::modifier(*virtual_code, names[0]);
            ups.insert(0, key.event(KeyUp, held));
            held |= bit;
            downs.push(key.event(RawKeyDown, held));
        }
        (downs, ups)
    }
}

/// Writes each modifier with a `+` after it.
impl std::fmt::Display for Modifiers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        MODIFIERS
            .iter()
            .filter(|(bit, ..)| self.0 & bit != 0)
            .try_for_each(|(.., names)| write!(f, "{}+", names[0]))
    }
}

impl std::fmt::Display for Chord {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.modifiers, if self.key.name == " " { "Space" } else { &self.key.name })
    }
}

impl Chord {
    /// Reads `Enter`, `a`, `Control+A` or `Control++`, in any letter case.
    pub fn parse(text: &str) -> Result<Self> {
        let text = if text.trim().is_empty() { text } else { text.trim() };
        let last = text.char_indices().rev().skip(1).find(|(_, it)| *it == '+').map_or(0, |(at, _)| at + 1);
        let (held, name) = text.split_at(last);
        let modifiers = Modifiers::parse(held.split_terminator('+'))?;
        let name = if name.trim().is_empty() { name } else { name.trim() };
        let key = Key::named(name, modifiers).ok_or_else(|| ActRefusal::UnknownKey(name.into()))?;
        Ok(Self { modifiers, key })
    }

    /// The key that types `character`, if one can.
    pub fn typing(character: char) -> Option<Self> {
        let keyed = !character.is_control() && character.len_utf16() == 1;
        keyed.then(|| Self { modifiers: Modifiers::default(), key: Key::character(character) })
    }

    /// The key's name, whether Alt is held, and whether Control or Meta is.
    pub(crate) fn for_script(&self) -> (&str, bool, bool) {
        let held = |bits: u8| self.modifiers.0 & bits != 0;
        (&self.key.name, held(ALT), held(CONTROL | META))
    }

    pub(crate) fn pastes(&self) -> bool {
        let held = |bit| self.modifiers.0 & bit != 0;
        (held(if IS_PORTABLE { CONTROL | META } else { CONTROL }) && self.key.code == "KeyV")
            || (held(SHIFT) && self.key.code == "Insert")
    }

    /// Names what the chord does in a text. On macOS that is the system's business and not Chrome's, so a key event does
    /// it only if it brings the command along. Control works as it does elsewhere, and Meta as on a Mac.
    fn editing_command(&self) -> Option<String> {
        let (held, is_shifted) = (self.modifiers.0 & !SHIFT, self.modifiers.0 & SHIFT != 0);
        let edit = |name: &str| Some(name.to_owned());
        let motion = match (held, self.key.code.as_str(), is_shifted) {
            (CONTROL | META, "KeyA", false) => return edit("selectAll"),
            (CONTROL | META, "KeyC", false) => return edit("copy"),
            (CONTROL | META, "KeyX", false) => return edit("cut"),
            (CONTROL | META, "KeyV", false) => return edit("paste"),
            (CONTROL | META, "KeyV", true) => return edit("pasteAndMatchStyle"),
            (CONTROL | META, "KeyZ", false) => return edit("undo"),
            (CONTROL | META, "KeyZ", true) | (CONTROL, "KeyY", false) => return edit("redo"),
            (CONTROL, "Backspace", false) => return edit("deleteWordBackward"),
            (CONTROL, "Delete", false) => return edit("deleteWordForward"),
            (CONTROL | META, "Home", _) | (META, "ArrowUp", _) => "moveToBeginningOfDocument",
            (CONTROL | META, "End", _) | (META, "ArrowDown", _) => "moveToEndOfDocument",
            (META, "ArrowLeft", _) => "moveToLeftEndOfLine",
            (META, "ArrowRight", _) => "moveToRightEndOfLine",
            (CONTROL, "ArrowLeft", _) => "moveWordLeft",
            (CONTROL, "ArrowRight", _) => "moveWordRight",
            _ => return None,
        };
        Some(format!("{motion}{}", if is_shifted { "AndModifySelection" } else { "" }))
    }

    /// Every `Input.dispatchKeyEvent` of one stroke. They end with no key held.
    pub fn events(&self) -> Vec<DispatchKeyEventParams> {
        let (mut events, ups) = self.modifiers.events();
        events.extend([self.down(), self.up()]);
        events.extend(ups);
        events
    }

    fn bits(&self) -> u8 {
        self.modifiers.0 | if self.key.shifted { SHIFT } else { 0 }
    }

    /// Makes the event that presses the key, with its modifiers down already.
    pub(crate) fn down(&self) -> DispatchKeyEventParams {
        let bits = self.bits();
        let mut down = self.key.event(RawKeyDown, bits);
        if !self.key.text.is_empty() && bits & !SHIFT == 0 {
            (down.r#type, down.text) = (KeyDown, Some(self.key.text.clone()));
        }
        down.commands = self.editing_command().filter(|_| IS_PORTABLE).map(|it| vec![it]);
        down
    }

    pub(crate) fn up(&self) -> DispatchKeyEventParams {
        self.key.event(KeyUp, self.bits())
    }
}

impl Key {
    pub(crate) fn named(name: &str, held: Modifiers) -> Option<Self> {
        let plain = |virtual_code, name: &str| Self {
            name: name.into(),
            code: name.into(),
            virtual_code,
            text: if name == "Enter" { "\r" } else { "" }.into(),
            shifted: false,
        };
        if let Some((virtual_code, names)) = NAMED.iter().find(|(_, names)| is_among(name, names)) {
            return Some(plain(*virtual_code, names[0]));
        }
        if let Some((_, virtual_code, names)) =
            MODIFIERS.iter().find(|(.., names)| is_among(on_this_system(name), names))
        {
            return Some(Self::modifier(*virtual_code, names[0]));
        }
        if let Some(number @ 1..=24) = name.strip_prefix(['F', 'f']).and_then(|it| it.parse::<u32>().ok()) {
            return Some(plain(111 + number, &format!("F{number}")));
        }
        let by_code = PUNCTUATION.iter().find(|(_, _, code, _)| code.eq_ignore_ascii_case(name));
        let coded = name.strip_prefix("Key").or(name.strip_prefix("Digit")).map(str::to_lowercase);
        let mut characters = coded.as_deref().unwrap_or(name).chars();
        let character =
            by_code.map(|it| it.0).or(characters.next().filter(|_| characters.next().is_none()))?;
        // In Control+A the capital is how the key is labelled, and does not mean Shift.
        let character = match held.0 {
            0 => character,
            bits if bits & SHIFT != 0 => with_shift(character),
            _ => character.to_ascii_lowercase(),
        };
        (!character.is_control()).then(|| Self::character(character))
    }

    fn modifier(virtual_code: u32, name: &str) -> Self {
        Self { name: name.into(), code: format!("{name}Left"), virtual_code, ..Self::default() }
    }

    pub(crate) fn character(character: char) -> Self {
        let digit =
            SHIFTED_DIGITS.iter().zip('0'..='9').find(|(it, digit)| [**it, *digit].contains(&character));
        let mark = PUNCTUATION.iter().find(|(plain, shifted, ..)| [*plain, *shifted].contains(&character));
        let capital = character.to_ascii_uppercase();
        let (code, virtual_code, shifted) = match (digit, mark) {
            (Some((_, digit)), _) => (format!("Digit{digit}"), digit.into(), digit != character),
            (_, Some((plain, _, code, virtual_code))) => ((*code).into(), *virtual_code, *plain != character),
            _ if character.is_ascii_alphabetic() => {
                (format!("Key{capital}"), capital.into(), capital == character)
            }
            _ => (String::new(), 0, false),
        };
        Self { name: character.into(), code, virtual_code, text: character.into(), shifted }
    }

    fn event(&self, kind: DispatchKeyEventType, modifiers: u8) -> DispatchKeyEventParams {
        with!(
            DispatchKeyEventParams::new(kind),
            key = &self.name,
            code = &self.code,
            windows_virtual_key_code = self.virtual_code,
            modifiers = modifiers
        )
    }
}

fn on_this_system(name: &str) -> &str {
    match is_among(name, &SHORTCUT) {
        true if IS_MAC => "Meta",
        true => "Control",
        false => name,
    }
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub(crate) fn with_shift(character: char) -> char {
    let digit = character.to_digit(10).and_then(|digit| SHIFTED_DIGITS.get(digit as usize).copied());
    let mark = PUNCTUATION.iter().find(|(plain, ..)| *plain == character).map(|(_, shifted, ..)| *shifted);
    digit.or(mark).unwrap_or(character.to_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Writes each event of a chord as `type key modifiers text`.
    fn strokes(chord: &str) -> Vec<String> {
        let line = |event: &DispatchKeyEventParams| {
            let it = serde_json::json!(event);
            let text = |field: &str| it[field].as_str().unwrap_or_default().to_owned();
            format!("{} {} {}{}", text("type"), text("key"), it["modifiers"], text("text"))
        };
        Chord::parse(chord).unwrap().events().iter().map(line).collect()
    }

    #[test]
    fn chords_become_the_events_of_a_keyboard() {
        assert_eq!(strokes("A"), ["keyDown A 8A", "keyUp A 8"]);
        assert_eq!(strokes("+"), ["keyDown + 8+", "keyUp + 8"]);
        assert_eq!(strokes(" "), strokes("space"));
        assert_eq!(strokes(" return "), ["keyDown Enter 0\r", "keyUp Enter 0"]);
        assert_eq!(
            strokes("ctrl + A"),
            ["rawKeyDown Control 2", "rawKeyDown a 2", "keyUp a 2", "keyUp Control 0"]
        );
        assert_eq!(strokes("Shift+Digit1")[1], "keyDown ! 8!");
        assert_eq!(strokes("Control++")[1], "rawKeyDown + 10");
        for wrong in ["hello", "Hyper+a", "F25", "Control+", "\u{7}"] {
            assert!(Chord::parse(wrong).is_err(), "{wrong}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn whatever_parses_lets_go_of_every_key(text in "((Control|shift|ALT|Meta|é)? ?\\+){0,4}(\\PC|Enter|F[0-9]{1,2})?") {
            let events = Chord::parse(&text).map(|chord| chord.events()).unwrap_or_default();
            let ups = events.iter().filter(|event| event.r#type == KeyUp).count();
            prop_assert_eq!(ups * 2, events.len());
        }
    }
}
