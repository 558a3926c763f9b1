use std::time::{Duration, SystemTime};

use berth_types::Cookie;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;

const SECRET: &str = "s3cr3t";

fn import(file: impl AsRef<[u8]>) -> Result<Imported, Error> {
    read(file.as_ref(), SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000))
}

/// What was read, a line for each cookie, piece of storage and warning; or else the error.
fn shown(file: impl AsRef<[u8]>) -> String {
    let Imported { login, warnings, .. } = match import(file) {
        Ok(imported) => imported,
        Err(error) => return error.to_string(),
    };
    let cookies = login.cookies.iter().map(|it| {
        let mut words = vec![format!("{}{} {}={}", it.domain, it.path, it.name, it.value)];
        words.extend(it.expires.map(|at| at.to_string()));
        words.extend(it.secure.then(|| "secure".into()));
        words.extend(it.http_only.then(|| "httponly".into()));
        words.extend(it.same_site.clone());
        words.extend(
            it.partition_key
                .iter()
                .map(|key| format!("{} {}", key.top_level_site, key.has_cross_site_ancestor)),
        );
        words.join(" ")
    });
    let storage = login.storage.iter().map(|(piece, json)| format!("{} {json}", piece.key));
    cookies.chain(storage).chain(warnings).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_program_has_its_own_spelling() {
    let cases = [
        ("#HttpOnly_.a.test\tTRUE\t/\tTRUE\t1800000000\tk\tv", ".a.test/ k=v 1800000000 secure httponly"),
        ("a.test  true  /x  false  0  k  two words ", ".a.test/x k=two words"),
        ("a.test\tFALSE\t/\tFALSE\t\tk\t", "a.test/ k="),
        ("a.test\tFALSE\t/\tFALSE\t0\tk v", "a.test/ k=v"),
        ("\"a.test\"\t\"FALSE\"\t\"/\"\t\"FALSE\"\t0\t\"k\"\t\"\"\"v\"\"\"", "a.test/ k=\"v\""),
        ("```json\n[{\"name\":\"k\",\"value\":\"v\",\"domain\":\"a.test\"}]\n```\n", "a.test/ k=v"),
        ("a.test FALSE / FALSE 0 k", "a.test/ k="),
        ("a.test FALSE / FALSE k v", "a.test/ k=v"),
        ("a.test\t\tFALSE\t/\tFALSE\t0\tk\t\tv", "a.test/ k=v"),
        ("Localhost:8080\tFALSE\t/\tFALSE\t253402300799\tk\tv\t\t", "localhost/ k=v 253402300799"),
        ("[::1]\tTRUE\t/\tFALSE\t13444473600000000\tk\tv", "[::1]/ k=v 1800000000"),
        (".a.test\tTRUE\t/\tFALSE\t0\t__Host-k\tv", "a.test/ __Host-k=v secure"),
        ("a.test FALSE / FALSE 0 k old\na.test FALSE / FALSE 0 k new", "a.test/ k=new"),
        (
            r#"{"Name":"k","Value":7,"Domain":"bücher.test","HTTP_Only":"TRUE"}"#,
            "xn--bcher-kva.test/ k=7 httponly",
        ),
        (
            r#"[{"name":"k","value":"v","domain":"a.test","hostOnly":false,"sameSite":"no_restriction"}]"#,
            ".a.test/ k=v",
        ),
        (
            r#"[{"name":"k","value":"v","url":"https://a.test/x","expires":"2027-01-15T09:00:00+01:00"}]"#,
            "a.test/ k=v 1800000000",
        ),
        (
            r#"// exported
            [{"Host raw":"https://.a.test/","Name raw":"k","Content raw":"v","Expires":"15-01-2027","Expires raw":"1800000000","Send for raw":"true"}]"#,
            ".a.test/ k=v 1800000000 secure",
        ),
        (
            r#"{"cookies":[{"name":"k","value":"v","domain":"a.test","partitionKey":"https://b.test","_crHasCrossSiteAncestor":false}]}"#,
            "a.test/ k=v secure https://b.test false",
        ),
        (
            r#"[{"name":"k","value":"v","domain":"a.test","partitionKey":{"topLevelSite":"https://b.test"}}]"#,
            "a.test/ k=v secure https://b.test true",
        ),
        (
            r#"{"origins":[{"origin":"HTTPS://A.test:443/","localStorage":[{"name":"k","value":"\ud83d"}]},
                           {"origin":"https://a.test","localStorage":{"n":{"a":1}}}]}"#,
            r#"https://a.test [["k","\ud83d"],["n","{\"a\":1}"]]"#,
        ),
    ];
    for (file, expected) in cases {
        assert_eq!(shown(file), expected, "{file}");
    }
}

#[test]
fn what_is_wrong_is_named_by_its_line_and_never_quoted() {
    let cases = [
        (" \n", "it is empty"),
        ("# Netscape HTTP Cookie File\n", "it holds no cookies"),
        (r#"{"cookies":[],"origins":[]}"#, "it holds no cookies"),
        ("SQLite format 3\0", "--from-chrome"),
        ("PK\u{3}\u{4}\0\0", "unpack it"),
        ("sid=s3cr3t; theme=dark", "Cookie header"),
        ("name,value\nsid,s3cr3t", "none of the formats"),
        (r#"{"sid":"s3cr3t"}"#, "none of the formats"),
        (r#"{"url":"https://a.test","version":2,"data":"s3cr3t"}"#, "encrypted"),
        ("\n[\n{\"value\":\"s3cr3t", "ends too early, at line 3"),
        ("[\n{\"value\":s3cr3t}]", "line 2, column 10"),
        ("a.test FALSE / FALSE 5 k s3cr3t", "nothing in it is usable. Skipped line 1: it has expired."),
        ("a.test FALSE / FALSE 0 k v\n\ns3cr3t", "Skipped line 3: it is not domain,"),
        ("a.test\tFALSE\t/\tFALSE\ts3cr3t\tk\tv", "line 1: its expiry"),
        ("a.test FALSE / FALSE 0 k s3cr3t;x", "line 1: its name or value"),
        ("[\"s3cr3t\",\n{\"name\":\"k\",\"value\":\"s3cr3t\"}]", "cookie 2 (line 2): it has no valid domain"),
        (r#"{"origins":[{"origin":"file:///s3cr3t"}]}"#, "origin 1 (line 1): it names no http"),
        (
            r#"{"origins":[{"origin":"http://a.test","indexedDB":[{"name":"s3cr3t"}]}]}"#,
            "an IndexedDB database of origin 1",
        ),
    ];
    for (file, expected) in cases {
        let said = shown(file);
        assert!(said.contains(expected) && !said.contains(SECRET), "{file}: {said}");
    }
    let many = import(format!("a.test FALSE / FALSE 0 k v{}", "\nx".repeat(30))).unwrap();
    assert_eq!((many.skipped_cookies, many.warnings.last().unwrap().as_str()), (30, "10 more were skipped."));
    assert_eq!(import(b"\na.test FALSE / FALSE 0 k caf\xe9").err(), Some(NotText { line: 2 }.into()));
}

fn with_record(record: &str) -> String {
    let database = format!(r#"{{"name":"d","version":1,"stores":[{{"name":"s","records":[{record}]}}]}}"#);
    format!(r#"{{"origins":[{{"origin":"http://a.test","indexedDB":[{database}]}}]}}"#)
}

#[test]
fn playwrights_records_keep_their_types_and_references() {
    let record = json!({"key": [1], "valueEncoded": {"id": 1, "a": [
        {"ta": {"b": "AQI=", "k": "ui8"}}, {"d": "1969-12-31T23:59:59.000Z"}, {"v": "null"},
        {"o": [{"k": "n", "v": {"bi": "7"}}], "id": 2}, {"ref": 2},
    ]}});
    let expected = json!([
        "Array",
        [
            ["Array", [1]],
            [
                "Array",
                [
                    ["Uint8Array", ["ArrayBuffer", "AQI="], 0],
                    ["Date", "-1000"],
                    null,
                    ["Object", ["n", ["bigint", "7"]]],
                    ["seen", 6],
                ]
            ]
        ]
    ]);
    let storage = import(with_record(&record.to_string())).unwrap().login.storage;
    let databases: Value = serde_json::from_str(storage.values().next().unwrap()).unwrap();
    assert_eq!(databases[0]["stores"][0]["records"], json!([expected]));

    let deep = format!(r#"{{"value":{}{}}}"#, "[".repeat(5_000), "]".repeat(5_000));
    assert!(shown(with_record(&deep)).contains("Skipped an IndexedDB database"));
}

fn cookies() -> impl Strategy<Value = Vec<Cookie>> {
    let fields = (
        "\\.?[a-z]{1,8}\\.test",
        "/[a-z/]{0,6}",
        "([!-:<-~é]([ -:<-~é]{0,20}[!-:<-~])?)?",
        proptest::option::of(1_800_000_000u32..),
        any::<[bool; 2]>(),
    );
    proptest::collection::vec(fields, 1..6).prop_map(|all| {
        let cookie = |(number, (domain, path, value, expires, [secure, http_only])): (
            _,
            (_, _, _, Option<u32>, [bool; 2]),
        )| {
            let (name, expires) = (format!("c{number}"), expires.map(f64::from));
            Cookie { name, value, domain, path, expires, secure, http_only, ..Cookie::default() }
        };
        all.into_iter().enumerate().map(cookie).collect()
    })
}

/// Writes cookies in Netscape's format with tabs or spaces, in an editor's, or in CDP's.
fn written(cookies: &[Cookie], format: usize, per_second: f64) -> String {
    let time = |cookie: &Cookie| cookie.expires.map(|at| at * per_second);
    let row = |it: &Cookie| {
        let [wide, secure] =
            [it.domain.starts_with('.'), it.secure].map(|flag| flag.to_string().to_uppercase());
        let domain = format!("{}{}", if it.http_only { "#HttpOnly_" } else { "" }, it.domain);
        let expires = time(it).unwrap_or(0.0).to_string();
        [domain, wide, it.path.clone(), secure, expires, it.name.clone(), it.value.clone()]
            .join(if format == 0 { "\t" } else { "   " })
    };
    let object = |it: &Cookie| {
        let mut object = json!(Cookie { expires: None, ..it.clone() });
        object["session"] = json!(it.expires.is_none());
        if format == 2 {
            (object["expirationDate"], object["hostOnly"]) =
                (json!(time(it)), json!(!it.domain.starts_with('.')));
        } else {
            object["expires"] = json!(time(it).unwrap_or(-1.0));
        }
        object
    };
    let objects: Value = cookies.iter().map(object).collect();
    match format {
        0 | 1 => {
            format!("# Netscape HTTP Cookie File\n{}", cookies.iter().map(row).collect::<Vec<_>>().join("\n"))
        }
        2 => format!("{objects:#}"),
        _ => format!(
            "{:#}",
            json!({"name": "n", "savedAt": "2026-01-01T00:00:00Z", "cookies": objects, "origins": []})
        ),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_same_cookies_come_out_however_they_were_saved(
        cookies in cookies(),
        format in 0..4usize,
        per_second in proptest::sample::select(vec![1.0, 1000.0]),
        newline in proptest::sample::select(vec!["\n", "\r\n", "\r", " \t\n\t\t\n"]),
        bom in "\u{feff}?",
        encoding in 0..3,
    ) {
        let bom = if encoding == 0 { bom } else { "\u{feff}".into() };
        let text = bom + &written(&cookies, format, per_second).replace('\n', newline);
        let bytes: Vec<u8> = match encoding {
            0 => text.into_bytes(),
            1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        };
        let imported = import(bytes).unwrap();
        prop_assert_eq!((imported.login.cookies, imported.warnings), (cookies, Vec::new()));
    }

    #[test]
    fn a_damaged_file_neither_panics_nor_is_quoted(
        mut cookies in cookies(),
        format in 0..5usize,
        edits in proptest::collection::vec((any::<proptest::sample::Index>(), "[\t\n\"{}\\[\\],:é0 ]?"), 1..5),
    ) {
        cookies.iter_mut().for_each(|cookie| cookie.value = SECRET.into());
        let record = r#"{"key":"s3cr3t","valueEncoded":{"a":[{"d":"s3cr3t"},{"ref":1}],"id":1}}"#;
        let mut text = if format == 4 { with_record(record) } else { written(&cookies, format, 1.0) }.into_bytes();
        for (at, replacement) in edits {
            let at = at.index(text.len());
            text.splice(at..=at, replacement.bytes());
        }
        let said = match import(text) {
            Ok(imported) => {
                for json in imported.login.storage.values() {
                    prop_assert!(serde_json::from_str::<Value>(json).is_ok(), "{json}");
                }
                imported.warnings.concat()
            }
            Err(error) => error.to_string(),
        };
        prop_assert!(!said.contains(SECRET), "{said}");
    }
}
