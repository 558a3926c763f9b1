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
                .map(|it| (&*it.name, it.origins.join(" "), &*it.username, it.password.expose()))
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
    assert!(found.warnings.len() == 5 && said.contains("Line 4") && !said.contains("HU"), "{said}");
    for (bytes, error) in [
        (&b"\x03\xd9\xa2\x9a\x67"[..], Error::Database),
        (br#"{"encrypted": true}"#, Error::Encrypted),
        (b"{\"items\": [\n", Error::Malformed(2)),
        (b"PK\x03\x04\0\0", Error::NotText(berth_text::NotText { line: 1 })),
        (b" \n", Error::Empty),
        (b"a,b\n1,2", Error::Unknown),
        (b"Logins\nname,password\na,b", Error::MissingColumn { line: 2, column: "url" }),
        (b"Logins\nurl,password\na.example,\"x\ny\"\nb.example,\"cut sh", Error::Malformed(5)),
        (b"url,password\na.example,caf\xe9", Error::NotText(berth_text::NotText { line: 2 })),
    ] {
        assert_eq!(read(bytes).err(), Some(error));
    }
}

fn passwords(text: &str) -> Vec<String> {
    read(text.as_bytes()).unwrap().credentials.into_iter().map(|it| it.password.expose().to_owned()).collect()
}

#[test]
fn spaces_are_padding_only_where_the_heading_or_the_whole_row_has_them() {
    let rows = "a.example,ada, one ,\nb.example, bo, two, \"a, b\"\nc.example,cy, \" three\" ,";
    assert_eq!(passwords(&format!("url,username,password,note\n{rows}")), [" one ", "two", " three"]);
    assert_eq!(passwords(&format!("url, username, password, note\n{rows}")), ["one", "two", " three"]);
}

#[test]
fn a_row_is_passed_over_without_a_word_only_if_it_has_nothing_to_lose() {
    let table = "type,name,url,password\nnote,A,,\nAnmeldung,Cafe\u{301},cafe.example,x\n,Total: 2,,\n```";
    let Found { credentials, warnings, .. } = read(table.as_bytes()).unwrap();
    assert_eq!((credentials.iter().map(|it| &*it.name).collect(), warnings), (vec!["cafe.example"], vec![]));
}

#[test]
fn keepass_keeps_the_settings_of_one_time_codes_in_several_ways() {
    const KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
    let read_with = |fields: &[(&str, &str)]| {
        let fields = [&[("URL", "a.example"), ("Password", "x")], fields].concat().into_iter();
        let strings =
            fields.map(|(key, value)| format!("<String><Key>{key}</Key><Value>{value}</Value></String>"));
        read(format!("<KeePassFile><Entry>{}</Entry></KeePassFile>", strings.collect::<String>()).as_bytes())
            .unwrap()
    };
    // RFC 6238 gives 94287082 for the second period.
    for (fields, second, code) in [
        (&[("TOTP Seed", KEY), ("TOTP Settings", "60;8"), ("otp", "stale")][..], 119, "94287082"),
        (&[("TOTP Seed", KEY)], 59, "287082"),
        (
            &[("TimeOtp-Secret-Base32", KEY), ("TimeOtp-Length", "8"), ("TimeOtp-Period", "60")],
            119,
            "94287082",
        ),
        (&[("TimeOtp-Secret", "12345678901234567890"), ("TimeOtp-Algorithm", "HMAC-SHA-1")], 59, "287082"),
        (&[("TimeOtp-Secret-Hex", "3132333435363738393031323334353637383930")], 59, "287082"),
        (&[("TimeOtp-Secret-Base64", "MTIzNDU2Nzg5MDEyMzQ1Njc4OTA=")], 59, "287082"),
    ] {
        let totp: Totp = read_with(fields).credentials[0].totp.expose().parse().unwrap();
        assert_eq!(totp.at(second), (code.into(), 1), "{fields:?}");
    }
    let steam = read_with(&[("TOTP Seed", KEY), ("TOTP Settings", "30;S")]);
    assert!(steam.credentials[0].totp.is_empty() && steam.warnings[0].contains("Steam"));
}

#[test]
fn each_of_bitwardens_match_rules_has_its_patterns() {
    for (rule, uri, patterns) in [
        ("null", "shop.example", "https://*.shop.example"),
        ("0", "http://accounts.shop.co.uk:81/in", "http(s)://*.shop.co.uk"),
        ("0", "https://10.0.0.1:8443/in", "https://10.0.0.1:8443"),
        ("1", "http://www.shop.example/in", "http://www.shop.example https://www.shop.example"),
        ("2", "https://shop.example/in?key=1", "https://shop.example/in*"),
        ("3", "https://shop.example/in", "https://shop.example/in"),
        ("4", "shop.example", ""),
        ("5", "shop.example", ""),
        ("5.0", "shop.example", ""),
        ("\"1\"", "shop.example", "https://shop.example"),
        ("9", "shop.example", ""),
    ] {
        let uris = format!(r#"[{{"match": {rule}, "uri": "{uri}"}}]"#);
        let found =
            read(format!(r#"{{"items": [{{"login": {{"password": "x", "uris": {uris}}}}}]}}"#).as_bytes())
                .unwrap();
        let scope: Vec<_> =
            found.credentials.iter().flat_map(Credential::scope).map(|it| it.to_string()).collect();
        assert_eq!((scope.join(" "), found.warnings.is_empty()), (patterns.into(), !patterns.is_empty()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_password_reads_the_same_below_any_title_and_with_any_separator(
        password in "[ -~é]{1,12}",
        title in "(Logins, 2026\n|\"Our; passwords\",,\n|sep=;\n|\n){0,3}",
        separator in " ?[,;\t|] {0,2}",
        is_last: bool,
    ) {
        prop_assume!(!password.to_uppercase().contains("{REF:"));
        let is_plain = password.trim() == password && !password.contains(['"', ',', ';', '|']);
        let cell = if is_plain { password.clone() } else { format!("\"{}\"", password.replace('"', "\"\"")) };
        let rows = [["URL", "User name", "Password", "Notes"], ["a.example", "ada", &cell, "\"two\nlines\""]];
        let rows = rows.map(|row| row[..4 - usize::from(is_last)].join(&separator));
        prop_assert_eq!(passwords(&(title + &rows.join("\n"))), [password]);
    }

    #[test]
    fn a_damaged_export_gives_only_sound_entries(export in prop::sample::select(&EXPORTS[..]), at: prop::sample::Index, byte: u8, is_cut: bool) {
        let (mut bytes, at) = (export.as_bytes().to_vec(), at.index(export.len()));
        if is_cut { bytes.truncate(at) } else { bytes[at] = byte }
        prop_assert!(read(&bytes).unwrap_or_default().credentials.iter().all(|it| it.check().is_ok()));
    }
}
