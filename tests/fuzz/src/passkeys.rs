//! What a page asks of a passkey.

use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use berth_passkeys::{Asker, Kind, Passkey, Request, Wish};
use serde_json::Value;
use url::Url;

use crate::{Target, texts};

pub const TARGETS: &[Target] = &[Target {
    name: "webauthn",
    check: webauthn,
    seeds: &[
        b"https://login.shop.example:8443\x1f{\"site\":\"shop.example\",\"challenge\":\"YWJj\",\"ids\":\"\"}",
        b"https://evilshop.example\x1f{\"site\":\"shop.example\",\"challenge\":\"YWJj\"}",
        b"http://a.localhost\x1f{\"kind\":\"create\",\"challenge\":\"\",\"algorithms\":\"-8,-7\",\"userHandle\":\"AA\",\"userName\":\"ada\",\"wantsProperties\":true}",
    ],
}];

const SITE: &str = "shop.example";

fn request(origin: &str, wish: Wish) -> Option<Request> {
    let asker = Asker { origin: origin.into(), ancestors: Vec::new(), may_get: true, may_create: true };
    Request::new(wish, asker).ok()
}

/// Only a secure page of a passkey's site gets its signature, what is signed names that page, and a new passkey is usable.
fn webauthn(input: &[u8]) {
    static STORED: LazyLock<Passkey> = LazyLock::new(|| {
        let wish = Wish { kind: Kind::Create, ..Wish::default() };
        request(&format!("https://{SITE}"), wish).unwrap().enrol().unwrap().0
    });
    let [origin, wish] = texts(input);
    let Some(request) = serde_json::from_str(&wish).ok().and_then(|wish| request(&origin, wish)) else {
        return;
    };
    let url = Url::parse(&origin).unwrap();
    let is_under = |site: &str| format!(".{}", url.domain().unwrap()).ends_with(&format!(".{site}"));

    let signed = request.sign(&STORED).ok().inspect(|_| assert!(url.scheme() == "https" && is_under(SITE)));
    let made = request.enrol().ok().map(|(passkey, answer)| {
        assert!(passkey.check().is_ok() && is_under(&passkey.site));
        answer
    });
    for answer in signed.into_iter().chain(made) {
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(answer["response"]["clientDataJSON"].as_str().unwrap());
        let client: Value = serde_json::from_slice(&bytes.unwrap()).unwrap();
        assert!(client["origin"] == origin && client["challenge"] == request.wish().challenge);
    }
}
