//! Other programs' exports.

use std::collections::HashSet;
use std::time::{Duration, SystemTime};

use berth_logins::credentials::{self, Totp};
use berth_logins::{import, web_origin};
use serde::de::IgnoredAny;

use crate::{Target, texts};

pub const TARGETS: &[Target] = &[
    Target {
        name: "cookies",
        check: cookies,
        seeds: &[
            b"# Netscape HTTP Cookie File\n#HttpOnly_.a.example\tTRUE\t/\tTRUE\t1900000000\tsid\t1\n::1 FALSE / FALSE n v\n",
            b".\\.example\tTRUE\t/\tTRUE\t1900000000\tsid\t1\n",
            br#"[{"name":"__Host-a","value":"1","domain":"https://a.example:8","expirationDate":"2031-01-01 00:00:00","sameSite":"no_restriction","hostOnly":false,"partitionKey":{"topLevelSite":"https://b.example"}}]"#,
            br#"{"cookies":[],"origins":[{"origin":"https://a.example","localStorage":[{"name":"k","value":"\ud800"}],"indexedDB":[{"name":"d","version":1,"stores":[{"name":"s","keyPath":"id","indexes":[{"name":"i","unique":true}],"records":[{"key":[1,{"a":2}],"valueEncoded":{"o":[{"k":"a","v":{"a":[{"ref":1},{"v":"NaN"},{"d":"2020-01-01T00:00:00Z"},{"ta":{"b":"AA==","k":"ui8"}}],"id":2}}],"id":1}}]}]}]}]}"#,
        ],
    },
    Target {
        name: "passwords",
        check: passwords,
        seeds: &[
            b"sep=;\nname;url;username;password;totp\nShop;shop.example;ada;\"a;b\";JBSWY3DPEHPK3PXP\nShop;android://x@com.app;b;c\n",
            br#"{"items":[{"name":"A","login":{"uris":[{"uri":"https://a.example","match":0}],"username":"u","password":"p"}}]}"#,
            b"<KeePassFile><RecycleBinUUID>b</RecycleBinUUID><Group><UUID>a</UUID><Entry><String><Key>URL</Key><Value>a.example</Value></String>\
              <String><Key>TimeOtp-Secret-Base32</Key><Value>JBSWY3DPEHPK3PXP</Value></String></Entry></Group></KeePassFile>",
            br#"{"items":[{"type":1,"name":"A","login":{"fido2Credentials":[{"credentialId":"b64.AAAA","rpId":"a.example","userHandle":"AA","counter":"7","keyValue":"MC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}]}}]}"#,
            br#"{"accounts":[{"items":[{"title":"A","scope":{"urls":["https://a.example"]},"credentials":[{"type":"basic-auth","password":{"value":"p"}},{"type":"totp","secret":"JBSWY3DPEHPK3PXP","period":30},{"type":"passkey","credentialId":"AAAA","rpId":"a.example","userHandle":"AA","key":"MC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}]}]}]}"#,
            br#"{"relyingParty":"a.example","credentialId":"AA+/","userHandle":"AA==","username":"u","privateKey":"-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n-----END PRIVATE KEY-----"}"#,
        ],
    },
    Target {
        name: "totp",
        check: totp,
        seeds: &[
            b"jbsw y3dp ehpk 3pxp",
            b"otpauth://totp/a?secret=JBSWY3DPEHPK3PXP&digits=8&period=60&algorithm=sha256",
            b"key=JBSWY3DPEHPK3PXP&size=9&otpHashMode=Sha512",
        ],
    },
];

/// What is imported is fit for Chrome, and comes through a second export unchanged.
fn cookies(input: &[u8]) {
    let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000);
    let Ok(imported) = import::read(input, now) else { return };
    for (piece, json) in &imported.login.storage {
        assert_eq!(web_origin(&piece.key.origin).as_ref(), Some(&piece.key.origin));
        serde_json::from_str::<Vec<IgnoredAny>>(json).unwrap();
    }
    let cookies = imported.login.cookies;
    for cookie in &cookies {
        assert!(
            !format!("{}{}", cookie.name, cookie.value)
                .contains(|it: char| it.is_ascii_control() || it == ';')
        );
        assert!(
            cookie.path.starts_with('/') && (cookie.secure || cookie.same_site.as_deref() != Some("None"))
        );
    }
    if !cookies.is_empty() {
        assert_eq!(import::read(&serde_json::to_vec(&cookies).unwrap(), now).unwrap().login.cookies, cookies);
    }
}

/// The listener, which stores all of an import or none, would take every entry.
fn passwords(input: &[u8]) {
    let Ok(found) = credentials::import::read(input, &|_| true) else { return };
    let mut names = HashSet::new();
    for credential in found.credentials {
        credential.check().unwrap();
        assert!(names.insert(credential.name));
    }
    found.passkeys.iter().for_each(|passkey| passkey.check().unwrap());
}

/// A code is digits, and holds for exactly as long as is said.
fn totp(input: &[u8]) {
    let [text] = texts(input);
    let Ok(totp) = text.parse::<Totp>() else { return };
    let (code, seconds) = totp.at(1_800_000_007);
    assert!((6..=9).contains(&code.len()) && code.bytes().all(|it| it.is_ascii_digit()));
    assert_eq!(totp.at(1_800_000_007 + seconds - 1), (code, 1));
}
