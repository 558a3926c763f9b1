use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

/// In each case, what stands between « and » must go, and nothing else.
fn check(redact: impl Fn(&Redactor, &str) -> String, cases: &[&str]) {
    for case in cases {
        let parts = || case.split(['«', '»']).enumerate();
        let expected: String = parts().map(|(n, part)| if n % 2 == 0 { part } else { MARK }).collect();
        assert_eq!(redact(&Redactor::default(), &case.replace(['«', '»'], "")), expected);
    }
}

#[test]
fn addresses() {
    check(
        Redactor::url,
        &[
            "https://a.test/list?q=red+lamp%21&page=2&code=US&key=name&token_type=bearer#top",
            "https://a.test/cb?code=«4/0Ab3x9zQ»&state=s#access_token=«abc»&expires_in=60",
            "https://«ada:hunter2»@a.test/x;jsessionid=«1F»?X-Amz-Signature=«00ff»&apiKey=«k»",
            "https://a.test/login?next=%2Fhome%3Ftoken%3D«abc»",
            "https://a.test/password-reset/«0123456789abcdef0»/form",
            "https://a.test/orders/0123456789abcdef0/«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOjF9.c2ln»",
            "https://a.test/pay?n=«4242+4242+4242+4242»&t=1798209213163&order=4242424242424241",
        ],
    );
}

#[test]
fn bodies() {
    check(
        Redactor::body,
        &[
            "user=ada&pass=«a%26b»&remember=on&user%5Bpassword%5D=«x»&otp=«123456»&author=me",
            r#"{"user":"ada","auth":{"newPassword":"«a\"b»"},"code":404,"max_tokens":9,"hasPassword":true}"#,
            r#"{ "spacing": "is kept", "error": { "code": "NOT_FOUND" } }"#,
            r#"[{"name":"password","value":"«x»"},{"name":"city","value":"Oslo"}]"#,
            r#"{"credentials":{"a":"«x»"},"query":"login(password: \"«x»\")","n":"«378282246310005»"}"#,
            r#"{"cut":1,"refresh_token":"«abc def»"#,
            r#"{"inner":"{\"pin\":\"«1234»\"}","#,
            "--b\r\nContent-Disposition: form-data; name=\"passwd\"\r\n\r\n«two words»\r\n--b\r\n\
             Content-Disposition: form-data; name=\"city\"\r\n\r\nOslo\r\n--b--",
            r#"<meta name="csrf-token" content="«abc»"><input value='«x»' type=password><input name=q value=lamp>"#,
            r#"{"errorCode":"E1001_TIMEOUT","zipCode":"560001","key":"checkout.step2.title","r":0.4242424242424242}"#,
            r#"{"card":{"number":"«6205500000000000004»"},"backupCodes":["«a»"],"db":"postgres://«u:x»@db/x"}"#,
            r#"{"query":"mutation ($password: String!) { login(password: $password) }"}"#,
            "<a><password><![CDATA[«x»]]></password></a>",
            "<login><user>ada</user><Password>«x y»</Password></login>",
        ],
    );
}

#[test]
fn messages() {
    check(
        Redactor::text,
        &[
            r#"sending {user: "ada", password: "«a b»", cvv: «123»}"#,
            "Authorization: Bearer «abcdefgh12» failed at https://a.test/?sid=«9»",
            "SyntaxError: Unexpected token: else",
            "key «sk-abcdefghijklmnopqrstuvwx», card «5555-5555-5555-4444».",
        ],
    );
}

#[test]
fn scripts() {
    check(Redactor::script, &[r#"const token = await get({credentials: "include", apiKey: "«k»"})"#]);
}

#[test]
fn a_typed_secret_goes_in_the_encoding_of_an_old_page() {
    let mut redactor = Redactor::default();
    redactor.conceal("pä ssword");
    assert_eq!(redactor.body("u=%E4&p=p%E4+ssword"), "u=%E4&p=[redacted]");
}

#[test]
fn headers() {
    check(
        |redactor, line| {
            let (name, value) = line.split_once(": ").unwrap();
            format!("{name}: {}", redactor.header(name, value))
        },
        &[
            "Cookie: a=«1»; theme=«dark»",
            "set-cookie: sid=«x=y»; Path=/; HttpOnly",
            "Authorization: Basic «YTpi»",
            "Authorization: «bare»",
            "X-CSRFToken: «abc»",
            "Referer: https://a.test/?token=«abc»",
            "Access-Control-Allow-Credentials: true",
            "Content-Type: text/html; charset=utf-8",
        ],
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_secret_goes_however_it_is_wrapped(
        edges in prop::array::uniform2("[ -~é😀]{0,6}"),
        wrappings in prop::collection::vec(0..3, 1..4),
        is_typed: bool,
    ) {
        const CORE: &str = "Zq7Zq7";
        let mut text = format!("{}{CORE}{}", edges[0], edges[1]);
        let mut redactor = Redactor::default();
        let mut name = "password";
        if is_typed {
            redactor.conceal(&text);
            name = "p";
        }
        for wrapping in wrappings {
            let form = url::form_urlencoded::Serializer::new(String::new()).append_pair(name, &text).finish();
            text = match wrapping {
                0 => json!({ "a": [{ name: text }] }).to_string(),
                1 => format!("a=1&{form}"),
                _ => format!("https://a.test/?{form}"),
            };
            name = "data";
        }
        let redacted = redactor.body(&text);
        prop_assert!(!redacted.contains(CORE), "{text} became {redacted}");
    }

    #[test]
    fn no_text_panics(pieces in prop::collection::vec(prop::sample::select(vec![
        "token", "=", ":", "\"", "\\", "é", "%", "%C3", "<input ", "value", "http://", "/", "@", "?", "&", "{", " ", "\r\n",
    ]), 0..24)) {
        let (redactor, text) = (Redactor::default(), pieces.concat());
        for redacted in [redactor.body(&text), redactor.url(&text), redactor.header("set-cookie", &text)] {
            prop_assert!(redacted == text || redacted.contains(MARK));
        }
    }
}
