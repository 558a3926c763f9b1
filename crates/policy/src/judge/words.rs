//! Finds the words of `words/` in a page's text.
//!
//! A line of a list is a language and its terms. A term is whole words; a `*` at either end lets it be
//! part of a word. In scripts that are written without spaces, and in Korean, every term is a part.

use std::sync::LazyLock;

macro_rules! lists {
    ($($name:ident = $file:literal),+ $(,)?) => {
        $(pub(super) static $name: LazyLock<List> =
            LazyLock::new(|| List::read(include_str!(concat!("words/", $file, ".txt"))));)+
    };
}

lists! {
    PAY = "pay", CHARGE = "charge", DELETE = "delete", FOREVER = "forever", TRIFLE = "trifle",
    SECRET = "secret", GRANT = "grant", ACCESS = "access", RETREAT = "retreat", HARMLESS = "harmless", SEND = "send",
}

const CURRENCY_SIGNS: &str = "$€£¥￥₩₽₺₴₹₿元円원";
const CURRENCY_WORDS: &str = "usd eur gbp chf cad aud jpy cny rmb krw pln czk sek nok dkk huf ron rub uah try brl \
    btc eth usdt usdc kr zł kč ft lei tl руб грн euro euros dollar dollars yen reais";

pub(super) struct List(Vec<String>);

/// Text that is ready for matching: in lower case, with one space for whatever is no letter or digit, and one at each
/// end.
pub(super) struct Text(String);

impl List {
    fn read(source: &str) -> Self {
        let lines =
            source.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':'));
        let term = |written: &str| {
            let Text(whole) = Text::new(written);
            let is_part = written.chars().any(|it| it >= '\u{2e80}');
            let open = if is_part || written.starts_with('*') { whole.trim_start() } else { &whole };
            if is_part || written.ends_with('*') { open.trim_end() } else { open }.to_owned()
        };
        Self(
            lines
                .flat_map(|(_, terms)| terms.split(','))
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(term)
                .collect(),
        )
    }
}

impl Text {
    pub(super) fn new(text: &str) -> Self {
        let mut plain = String::from(" ");
        // What has no width would split a word without showing it.
        let is_seen = |it: &char| !matches!(it, '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
        for character in text.chars().flat_map(char::to_lowercase).filter(is_seen) {
            match character {
                'ａ'..='ｚ' => plain.extend(char::from_u32(character as u32 - 0xfee0)),
                _ if character.is_alphanumeric() => plain.push(character),
                _ if plain.ends_with(' ') => {}
                _ => plain.push(' '),
            }
        }
        plain.extend((!plain.ends_with(' ')).then_some(' '));
        Self(plain)
    }

    /// Splits a name in code, such as `deleteAccount`, into its words.
    pub(super) fn of_code(name: &str) -> Self {
        let mut spaced = String::new();
        for character in name.chars() {
            spaced.extend((character.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
            spaced.push(character);
        }
        Self::new(&spaced)
    }

    pub(super) fn has(&self, list: &List) -> bool {
        list.0.iter().any(|term| self.0.contains(term))
    }

    pub(super) fn starts_with(&self, list: &List) -> bool {
        list.0.iter().any(|term| self.0.starts_with(term) || self.0.trim_start().starts_with(term))
    }

    /// Whether it is one term and nothing else.
    pub(super) fn is(&self, list: &List) -> bool {
        list.0.iter().any(|term| term.trim() == self.0.trim())
    }

    /// `words` are separated by spaces.
    pub(super) fn has_any_of(&self, words: &str) -> bool {
        self.0.split_whitespace().any(|word| words.split_whitespace().any(|it| it == word))
    }

    /// Returns whether the text is as short as a command, unlike a headline.
    pub(super) fn is_short(&self) -> bool {
        let wide = self.0.chars().filter(|it| *it >= '\u{2e80}').count();
        self.0.split_whitespace().count() <= 5 && wide <= 10
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.trim().is_empty()
    }
}

/// The sums of money in `text`, as they are written.
pub fn amounts(text: &str) -> Vec<&str> {
    let is_currency = |side: &mut dyn Iterator<Item = char>, backwards: bool| {
        let mut side = side.skip_while(|it| it.is_whitespace()).peekable();
        if side.peek().is_some_and(|it| CURRENCY_SIGNS.contains(*it)) {
            return true;
        }
        let mut word: Vec<_> =
            side.take_while(|it| it.is_alphabetic()).take(10).flat_map(char::to_lowercase).collect();
        if backwards {
            word.reverse();
        }
        CURRENCY_WORDS.split_whitespace().any(|it| it.chars().eq(word.iter().copied()))
    };
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(offset) = text.split_at(from).1.find(|it: char| it.is_ascii_digit()) {
        let (before, rest) = text.split_at(from + offset);
        let is_part =
            |it: char| it.is_ascii_digit() || matches!(it, '.' | ',' | '\'' | ' ' | '\u{a0}' | '\u{202f}');
        let run = rest.split(|it| !is_part(it)).next().unwrap_or(rest);
        let (number, after) = rest.split_at(run.trim_end_matches(|it: char| !it.is_ascii_digit()).len());
        if is_currency(&mut before.chars().rev(), true) || is_currency(&mut after.chars(), false) {
            found.push(number);
        }
        from = before.len() + number.len();
    }
    found
}
