use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn request(kind: Kind, origin: &str, site: &str) -> Result<Request, Refusal> {
    let asker = Asker { origin: origin.into(), ancestors: Vec::new(), may_get: true, may_create: true };
    Request::new(Wish { kind, site: site.into(), challenge: encode("abc"), ..Wish::default() }, asker)
}

#[test]
fn a_page_speaks_only_for_its_own_host_and_the_domains_above_it() {
    for (origin, site, may) in [
        ("https://shop.example", "", true),
        ("https://login.shop.example:8443", "shop.example", true),
        ("http://localhost:3000", "localhost", true),
        ("https://shop.example", "login.shop.example", false),
        ("https://evilshop.example", "shop.example", false),
        ("https://shop.example.evil.example", "shop.example", false),
        ("https://shop.co.uk", "co.uk", false),
        ("https://ada.github.io", "github.io", false),
        ("https://bucket.s3.amazonaws.com", "amazonaws.com", false),
        ("http://app.localhost", "localhost", false),
        ("http://shop.example", "shop.example", false),
        ("https://127.0.0.1", "", false),
        ("null", "shop.example", false),
    ] {
        assert_eq!(request(Kind::Get, origin, site).is_ok(), may, "{origin} for {site}");
    }
}

#[test]
fn a_passkey_signs_only_for_its_own_site() {
    let (passkey, _) = request(Kind::Create, "https://shop.example", "").unwrap().enrol().unwrap();
    assert!(request(Kind::Get, "https://www.shop.example", "shop.example").unwrap().sign(&passkey).is_ok());
    for (kind, origin) in [(Kind::Get, "https://other.example"), (Kind::Create, "https://shop.example")] {
        assert_eq!(request(kind, origin, "").unwrap().sign(&passkey), Err(Refusal::NotAllowed));
    }
    assert!(request(Kind::Get, "https://shop.example", "").unwrap().enrol().is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_host_speaks_for_a_site_that_it_is_not_under(host in "[a-c.-]{1,8}", site in "[a-c.-]{1,5}") {
        let (host, site) = (format!("{host}.example"), format!("{site}.example"));
        if request(Kind::Get, &format!("https://{host}"), &site).is_ok() {
            let under = format!(".{site}");
            prop_assert!(host == site || host.ends_with(&under));
        }
    }

    #[test]
    fn no_bytes_pass_for_a_key(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        prop_assert!(key::Key::read(&encode(bytes).into()).is_none());
    }
}
