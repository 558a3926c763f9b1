//! Reads a CSV by the names of its columns.

use std::collections::BTreeMap;

use super::bitwarden::{self, Match};
use super::padding::{self, Dialect};
use super::{Entry, Error, Reader};

/// The heading is among the first lines, below any title that a spreadsheet has.
const MOST_TITLE_LINES: usize = 100;

/// What KeePassXC calls its recycle bin, in each of its languages. Its CSV has no other sign of one.
#[rustfmt::skip]
const RECYCLE_BINS: [&str; 38] = [
    "Recycle Bin", "Cestino", "Corbeille", "Coș de gunoi", "Keranjang Sampah", "Kosh Hedhurinash", "Kosz", "Koš",
    "Koš za smeće", "Kuka", "Kôš", "Lixeira", "Papelera", "Paperera", "Papierkorb", "Papirkurv", "Papperskorg",
    "Prullenbak", "Prügikast", "Reciclagem", "Roskakori", "Çöp kutusu", "Šiukšlinė", "Κάδος Ανακύκλωσης",
    "Корзина", "Корпа за отпатке", "Кошче", "Смітник", "ถังขยะ", "အမှိုက်ပုံး", "ធុងសំរាម", "ゴミ箱", "回收桶", "回收站", "휴지통",
    "ප්\u{200d}රතිචක්\u{200d}රීකරණ බඳුන",
    "סל־מחזור",
    "سلة المهملات",
];

const TITLE: &[&str] = &["name", "title", "account"];
const URL: &[&str] = &["url", "loginuri", "website"];
const USERNAME: &[&str] = &["username", "loginusername", "loginname"];
const PASSWORD: &[&str] = &["password", "loginpassword"];
const TOTP: &[&str] = &["totp", "logintotp", "otpauth"];

struct Heading {
    /// The number of lines above it.
    index: usize,
    separator: u8,
    /// Each column's name, as [`plain`] spells it.
    names: Vec<String>,
}

pub(super) fn read(text: &str, reader: &mut Reader<'_>) -> Result<(), Error> {
    let heading = Heading::find(text)?;
    let table: String = text.split_inclusive('\n').skip(heading.index).collect();
    let backslashes = table.lines().next().is_some_and(|line| line.contains("\"Login Name\""));
    let table = padding::remove(&table, Dialect { separator: heading.separator, backslashes });
    let table = table.map_err(|index| Error::Malformed(heading.index + index + 1))?;
    let mut rows = csv::ReaderBuilder::new()
        .delimiter(heading.separator)
        .escape(backslashes.then_some(b'\\'))
        .flexible(true)
        .from_reader(table.as_bytes());

    let mut deleted = BTreeMap::<_, usize>::new();
    for row in rows.records().flatten() {
        let cell = |names| heading.column(names).and_then(|it| row.get(it)).unwrap_or_default();
        let is_login = ["", "login"].contains(&plain(cell(&["type"])).as_str()) || !cell(PASSWORD).is_empty();
        let is_heading = row.iter().map(plain).eq(heading.names.iter().cloned());
        if !is_login || is_heading || row.iter().all(|it| it.trim().is_empty()) {
            continue;
        }
        // With a separator in an unquoted password, no cell after it is what its column says.
        if row.iter().skip(heading.names.len()).any(|it| !it.trim().is_empty()) {
            let line = row.position().map_or(0, |it| it.line() as usize) + heading.index;
            reader.warn(format!("Line {line} was left out: it has more cells than the heading."));
            continue;
        }
        let [title, username, password, totp] = [TITLE, USERNAME, PASSWORD, TOTP].map(cell);
        let mut entry = Entry { title, username, password, totp, ..Entry::default() };
        let mut addresses = cell(URL).split([',', '\n']);
        if heading.column(&["loginuri"]).is_some() {
            // Bitwarden's CSV has no match rules, so its default is taken.
            addresses.for_each(|it| bitwarden::add_address(&mut entry, it, Match::BaseDomain));
        } else {
            entry.addresses.extend(addresses.next());
        }
        match cell(&["group"]).split('/').find_map(|name| RECYCLE_BINS.iter().find(|it| **it == name.trim()))
        {
            Some(bin) if (reader.is_wanted)(&entry.to_credential()) => *deleted.entry(bin).or_default() += 1,
            Some(_) => {}
            None => reader.add(entry),
        }
    }
    // A group of the user's own could have such a name.
    for (bin, count) in deleted {
        reader.warn(format!(
            "The group \"{bin}\" was taken for the recycle bin, and its entries ({count}) were left out. If it \
             is another group, export the database as XML."
        ));
    }
    Ok(())
}

impl Heading {
    /// Finds the first line that names both an address and a password, with any separator that a
    /// spreadsheet uses.
    fn find(text: &str) -> Result<Self, Error> {
        let mut nearest = None;
        for (index, line) in text.lines().take(MOST_TITLE_LINES).enumerate() {
            for separator in *b",;\t|" {
                let mut cells = csv::ReaderBuilder::new().delimiter(separator).from_reader(line.as_bytes());
                let names = cells.headers().map(|it| it.iter().map(plain).collect()).unwrap_or_default();
                let heading = Self { index, separator, names };
                let column = match [URL, PASSWORD].map(|it| heading.column(it).is_some()) {
                    [true, true] => return Ok(heading),
                    [true, false] => "password",
                    [false, true] => "url",
                    [false, false] => continue,
                };
                nearest.get_or_insert(Error::MissingColumn { line: index + 1, column });
            }
        }
        Err(nearest.unwrap_or(Error::Unknown))
    }

    fn column(&self, spellings: &[&str]) -> Option<usize> {
        self.names.iter().position(|name| spellings.contains(&name.as_str()))
    }
}

/// Reduces a name such as `"Login Name"` or `login_name` to its letters and digits, in lower case.
fn plain(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
