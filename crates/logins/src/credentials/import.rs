//! Reads the exports of password managers: Bitwarden's JSON, KeePass's XML, and any CSV whose heading
//! names its columns, as those of Bitwarden, Chrome, KeePass and KeePassXC do.

use std::collections::HashSet;

use serde_json::Value;

use super::{Credential, Totp, origin_of};

/// Each reads on from "Cannot import FILE: ".
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("it is a KeePass database. Export it as CSV or XML.")]
    Database,
    #[error("{0}. Save it as UTF-8 (in Excel, \"CSV UTF-8\"), or if it is an archive, unpack it.")]
    NotText(#[from] berth_text::NotText),
    #[error("it is an encrypted export. Export it again without encryption.")]
    Encrypted,
    #[error("it is cut short or malformed at line {0}. Export it again.")]
    Malformed(usize),
    #[error(
        "it is no export of Bitwarden, Chrome or KeePass, and no CSV with columns named url and password."
    )]
    Unknown,
}

#[derive(Default)]
pub struct Found {
    pub credentials: Vec<Credential>,
    /// A sentence for each entry that was left out or lost a part.
    pub warnings: Vec<String>,
}

struct Reader<'a> {
    found: Found,
    is_wanted: &'a dyn Fn(&[String]) -> bool,
    names: HashSet<String>,
}

/// Takes the entries whose origins are wanted. Notes, cards and deleted entries are passed over.
pub fn read(bytes: &[u8], is_wanted: &dyn Fn(&[String]) -> bool) -> Result<Found, Error> {
    if bytes.starts_with(&[0x03, 0xd9, 0xa2, 0x9a]) {
        return Err(Error::Database);
    }
    let text = berth_text::decode(bytes)?;
    let mut reader = Reader { found: Found::default(), is_wanted, names: HashSet::new() };
    match text.trim_start().chars().next() {
        Some('{') => reader.bitwarden(&text),
        Some('<') => reader.keepass(text.trim_start()),
        _ => reader.table(&text),
    }?;
    Ok(reader.found)
}

impl Reader<'_> {
    fn add(&mut self, title: &str, addresses: &[&str], [username, password, totp]: [&str; 3]) {
        let mut origins: Vec<_> = addresses.iter().filter_map(|it| origin_of(it)).collect();
        origins.sort();
        origins.dedup();
        if !(self.is_wanted)(&origins) {
            return;
        }
        let host = origins.first().and_then(|it| Some(it.split_once("://")?.1.trim_start_matches("www.")));
        // An app's address ends in its name.
        let app = || slug(addresses.first()?.rsplit_once('@')?.1);
        let stem = slug(title).or_else(|| slug(host?)).or_else(app).unwrap_or_else(|| "entry".into());
        if [username, password].iter().any(|it| it.to_uppercase().contains("{REF:")) {
            let why = "it refers to another KeePass entry. Add it with `berth credential add`";
            return self.found.warnings.push(format!("{stem} was left out: {why}."));
        }
        let (username, totp) = (username.trim().into(), totp.trim().into());
        let mut credential =
            Credential { name: stem.clone(), origins, username, password: password.into(), totp };
        if let Some(Err(problem)) = (!credential.totp.is_empty()).then(|| credential.totp.parse::<Totp>()) {
            self.found.warnings.push(format!("{stem} has {problem}, which was left out."));
            credential.totp.clear();
        }
        if let Err(problem) = credential.check() {
            return self.found.warnings.push(format!("{stem} was left out: it {problem}."));
        }
        let mut numbers = 2..;
        while !self.names.insert(credential.name.clone()) {
            credential.name = format!("{stem}-{}", numbers.next().unwrap_or(self.found.credentials.len()));
        }
        self.found.credentials.push(credential);
    }

    fn bitwarden(&mut self, text: &str) -> Result<(), Error> {
        let export: Value = serde_json::from_str(text).map_err(|error| Error::Malformed(error.line()))?;
        if export["encrypted"] == true {
            return Err(Error::Encrypted);
        }
        let items = export["items"].as_array().ok_or(Error::Unknown)?;
        for item in items.iter().filter(|it| it["login"].is_object() && it["deletedDate"].is_null()) {
            let uris = item["login"]["uris"].as_array().into_iter().flatten();
            // Match 4 is a regular expression, and 5 is "never".
            let uris =
                uris.filter(|it| it["match"] != 4 && it["match"] != 5).filter_map(|it| it["uri"].as_str());
            let values =
                ["username", "password", "totp"].map(|key| item["login"][key].as_str().unwrap_or_default());
            self.add(item["name"].as_str().unwrap_or_default(), &uris.collect::<Vec<_>>(), values);
        }
        Ok(())
    }

    fn keepass(&mut self, text: &str) -> Result<(), Error> {
        use roxmltree::Node;
        fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
            node.children().find(|it| it.has_tag_name(name))?.text()
        }
        let document =
            roxmltree::Document::parse(text).map_err(|error| Error::Malformed(error.pos().row as usize))?;
        if !document.root_element().has_tag_name("KeePassFile") {
            return Err(Error::Unknown);
        }
        let bin =
            document.descendants().find(|it| it.has_tag_name("RecycleBinUUID")).and_then(|it| it.text());
        let is_past =
            |it: Node<'_, '_>| it.has_tag_name("History") || (bin.is_some() && child(it, "UUID") == bin);
        for entry in
            document.descendants().filter(|it| it.has_tag_name("Entry") && !it.ancestors().any(is_past))
        {
            if entry.descendants().any(|it| it.attribute("Protected") == Some("True")) {
                return Err(Error::Encrypted);
            }
            let value = |key: &str| {
                entry.children().find(|it| child(*it, "Key") == Some(key)).and_then(|it| child(it, "Value"))
            };
            let native = value("TimeOtp-Secret-Base32").map(|key| {
                let or = |name, usual| value(name).unwrap_or(usual);
                let hash = or("TimeOtp-Algorithm", "SHA1").replace("HMAC", "").replace('-', "");
                format!(
                    "key={key}&size={}&step={}&algorithm={hash}",
                    or("TimeOtp-Length", "6"),
                    or("TimeOtp-Period", "30")
                )
            });
            let totp = value("otp").or(value("TOTP Seed")).or(native.as_deref());
            let [title, url, rest @ ..] =
                [value("Title"), value("URL"), value("UserName"), value("Password"), totp]
                    .map(Option::unwrap_or_default);
            self.add(title, &[url], rest);
        }
        Ok(())
    }

    fn table(&mut self, text: &str) -> Result<(), Error> {
        let heading =
            text.lines().find(|line| line.contains(char::is_alphabetic) && !line.starts_with("sep="));
        let heading = heading.ok_or(Error::Unknown)?;
        let (skipped, text) = text.split_at(text.find(heading).unwrap_or_default());
        // A spreadsheet saves with the separator of its language.
        let delimiter = [b'\t', b';', b',']
            .into_iter()
            .max_by_key(|it| heading.bytes().filter(|byte| byte == it).count());
        // KeePass 1 escapes a quote, where the others double it.
        let escape = heading.contains("\"Login Name\"").then_some(b'\\');
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter.unwrap_or(b','))
            .escape(escape)
            .flexible(true)
            .from_reader(text.as_bytes());
        let names: Vec<_> = reader
            .headers()
            .map_err(|_| Error::Unknown)?
            .iter()
            .map(|it| it.trim().trim_matches('"').to_lowercase())
            .collect();
        let [title, url, username, password, totp, kind, group] = [
            &["name", "title", "account"][..],
            &["url", "login_uri", "web site", "website"],
            &["username", "login_username", "login name", "user name"],
            &["password", "login_password"],
            &["totp", "login_totp", "otpauth"],
            &["type"],
            &["group"],
        ]
        .map(|spellings| names.iter().position(|name| spellings.contains(&name.as_str())));
        url.and(password).ok_or(Error::Unknown)?;
        for row in reader.records().flatten() {
            let cell = |column: Option<usize>| column.and_then(|it| row.get(it)).unwrap_or_default();
            let is_other = !matches!(cell(kind).trim(), "" | "login") || cell(group).contains("Recycle Bin");
            if is_other || row.iter().all(|it| it.trim().is_empty()) {
                continue;
            }
            // With a separator in an unquoted password, no cell after it is what its column says.
            if row.iter().skip(names.len()).any(|it| !it.trim().is_empty()) {
                let line = row.position().map_or(0, |it| it.line() as usize) + skipped.lines().count();
                self.found
                    .warnings
                    .push(format!("Line {line} was left out: it has more cells than the heading."));
                continue;
            }
            let addresses: Vec<_> = cell(url)
                .split([',', '\n'])
                .take(if names.contains(&"login_uri".into()) { usize::MAX } else { 1 })
                .collect();
            self.add(cell(title), &addresses, [cell(username), cell(password), cell(totp)]);
        }
        Ok(())
    }
}

fn slug(title: &str) -> Option<String> {
    let words: Vec<_> = title
        .split(|it: char| !it.is_ascii_alphanumeric() && it != '.')
        .filter(|it| !it.is_empty())
        .collect();
    let slug: String = words.join("-").to_lowercase().trim_matches(['.', '-']).chars().take(60).collect();
    (!slug.is_empty() && title.chars().all(|it| it.is_ascii() || !it.is_alphabetic())).then_some(slug)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(bytes: &[u8]) -> Result<Found, Error> {
        super::read(bytes, &|_| true)
    }

    const PASSWORD: &str = " p,\"é;<\\ ";
    const EXPORTS: [&str; 6] = [
        "name,url,username,password,note\nShop,https://shop.example/login?a=1,ada,\" p,\"\"é;<\\ \",\"two\nlines\"\napp,android://x==@com.a/,b,c,\n",
        "sep=;\n Name ; URL ;Username;PASSWORD\n;;;\nShop;SHOP.example; ada ;\" p,\"\"é;<\\ \"\n",
        "folder,favorite,type,name,notes,fields,reprompt,login_uri,login_username,login_password,login_totp\n,,note,A,x,,0,,,,\n,1,login,Shop,,,0,\"androidapp://a,https://shop.example\",ada,\" p,\"\"é;<\\ \",\n",
        "\"Account\",\"Login Name\",\"Password\",\"Web Site\",\"Comments\"\n\"Shop\",\"ada\",\" p,\\\"é;<\\\\ \",\"https://shop.example/\",\"\"\n",
        r#"{"encrypted": false, "items": [{"type": 2, "name": "Note"}, {"name": "Shop", "deletedDate": null, "login":
            {"uris": [{"match": null, "uri": "shop.example"}, {"match": 5, "uri": "x.example"}], "username": "ada", "password": " p,\"é;<\\ ", "totp": null}}]}"#,
        "<?xml version='1.0'?><KeePassFile><Meta><RecycleBinUUID>B</RecycleBinUUID></Meta><Root><Group><UUID>A</UUID><Entry>
            <String><Key>Title</Key><Value>Shop</Value></String><String><Key>URL</Key><Value>https://shop.example</Value></String>
            <String><Key>UserName</Key><Value>ada</Value></String><String><Key>Password</Key><Value ProtectInMemory='True'> p,\"é;&lt;\\ </Value></String>
            <History><Entry><String><Key>URL</Key><Value>a.example</Value></String><String><Key>Password</Key><Value>old</Value></String></Entry></History></Entry>
            <Group><UUID>B</UUID><Entry><String><Key>URL</Key><Value>b.example</Value></String><String><Key>Password</Key><Value>gone</Value></String></Entry></Group></Group></Root></KeePassFile>",
    ];

    #[test]
    fn every_export_reads_the_same_however_it_was_saved() {
        for export in EXPORTS {
            let windows = format!("\u{feff}\r\n{}\r\n\r\n", export.replace('\n', "\r\n"));
            let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
            for bytes in [export.as_bytes().to_vec(), windows.into_bytes(), wide] {
                let found = read(&bytes).unwrap().credentials;
                let read: Vec<_> = found
                    .iter()
                    .map(|it| (&*it.name, it.origins.join(" "), &*it.username, &*it.password))
                    .collect();
                assert_eq!(read, [("shop", "https://shop.example".into(), "ada", PASSWORD)], "{export}");
            }
        }
    }

    #[test]
    fn what_is_left_out_is_named_without_its_values() {
        let found = read(b"Group,Title,Username,Password,URL,TOTP\nRoot,A,u,HUSH,a.example,HUSH\nRoot,A,v,HUSH,a.example,\nRoot,B,u,HU,SH,b.example,HUSH\nRoot,C,u,HUSH,,\nRoot,E,u,{REF:P@I:HUSH},e.example,\nRoot/Recycle Bin,D,u,HUSH,d.example,").unwrap();
        assert_eq!(found.credentials.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["a", "a-2"]);
        let said = found.warnings.join(" ");
        assert!(found.warnings.len() == 4 && said.contains("Line 4") && !said.contains("HU"), "{said}");
        for (bytes, error) in [
            (&b"\x03\xd9\xa2\x9a\x67"[..], Error::Database),
            (br#"{"encrypted": true}"#, Error::Encrypted),
            (b"{\"items\": [\n", Error::Malformed(2)),
            (b"PK\x03\x04\0\0", Error::NotText(berth_text::NotText { line: 1 })),
            (b"", Error::Unknown),
        ] {
            assert_eq!(read(bytes).err(), Some(error));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_damaged_export_gives_only_sound_entries(export in prop::sample::select(&EXPORTS[..]), at: prop::sample::Index, byte: u8, is_cut: bool) {
            let (mut bytes, at) = (export.as_bytes().to_vec(), at.index(export.len()));
            if is_cut { bytes.truncate(at) } else { bytes[at] = byte }
            prop_assert!(read(&bytes).unwrap_or_default().credentials.iter().all(|it| it.check().is_ok()));
        }
    }
}
