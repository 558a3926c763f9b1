use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::Ipv4Net;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const PUBLIC: &str = "93.184.216.34";

/// IANA's special-purpose IPv4 blocks, written otherwise than the classifier writes them.
const NOT_PUBLIC: [&str; 16] = [
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "168.63.129.16/32",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/4",
    "240.0.0.0/4",
];

fn blocks() -> Vec<Ipv4Net> {
    NOT_PUBLIC.iter().map(|block| block.parse().unwrap()).collect()
}

fn list<T: std::str::FromStr<Err: std::fmt::Debug>>(words: &str) -> Vec<T> {
    words.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn judge(allow: &str, deny: &str, host: &str, port: u16, dns: &str) -> Result<Vec<(IpAddr, Reach)>, Refusal> {
    let rules = NetworkRules { openings: list(allow), deny: list(deny), ..NetworkRules::default() };
    let machine = Machine {
        addresses: list("45.1.2.3/32 2a01:4f8::5/128 192.168.1.5/32"),
        local_networks: list("2a01:4f8::/64"),
        own_ports: list("127.0.0.1:9223 0.0.0.0:8931"),
    };
    let host: Host = host.parse().unwrap();
    let addresses = match host {
        Host::Address(address) => vec![address],
        Host::Name(_) => list(dns),
    };
    rules.judge(&Destination { host, port }, &addresses, &machine)
}

/// The addresses to dial, or the reason's name.
fn verdict(allow: &str, deny: &str, host: &str, port: u16, dns: &str) -> String {
    match judge(allow, deny, host, port, dns) {
        Ok(passed) => passed.iter().map(|(address, _)| address.to_string()).collect::<Vec<_>>().join(" "),
        Err(refusal) => refusal.reason.name().into(),
    }
}

fn spellings(address: Ipv4Addr) -> Vec<String> {
    let (number, [a, b, c, d]) = (u32::from(address), address.octets());
    let (high, low) = (number >> 16, number & 0xffff);
    vec![
        format!("{address}"),
        format!("{address}."),
        format!("{number}"),
        format!("0X{number:X}"),
        format!("0{number:o}"),
        format!("0{a:o}.0x{b:x}.{c}.00{d:o}"),
        format!("{a}.{}", number & 0xff_ffff),
        format!("{a}。{b}。{low}"),
        format!("::ffff:{address}"),
        format!("[::FFFF:{high:x}:{low:x}]"),
        format!("64:ff9b::{address}"),
        format!("2002:{high:x}:{low:x}::1"),
        format!("2a00:1::5efe:{address}"),
    ]
}

/// Forms in which no public site lives.
fn obsolete_spellings(address: Ipv4Addr) -> [String; 4] {
    let number = u32::from(address);
    [
        format!("::{address}"),
        format!("::ffff:0:{address}"),
        format!("2001:0:5db8:d822::{}", Ipv4Addr::from(!number)),
        format!("2001:0:{:x}:{:x}::a247:27dd", number >> 16, number & 0xffff),
    ]
}

#[test]
fn each_kind_of_address_has_its_reason() {
    for (hosts, reason) in [
        ("127.0.0.1 127.9.9.9 0.0.0.0 0 ::1 :: ::127.0.0.1 2002:7f00:1::", "loopback"),
        ("10.0.0.1 172.31.255.255 192.168.0.1 fd00::1 fec0::1 64:ff9b:1::1 64:ff9b::10.0.0.1", "private"),
        ("2a01:4f8::6", "private"),
        ("169.254.169.254 fe80::1 2001:0:5db8:d822::5601:5601", "link_local"),
        ("100.64.0.0 100.127.255.255", "cgnat"),
        ("224.0.0.1 ff02::1", "multicast"),
        ("0.1.2.3 255.255.255.255 198.19.0.1 2001:db8::1 100::1 3fff::1 5f00::1", "reserved"),
        ("45.1.2.3 ::ffff:45.1.2.3 64:ff9b::45.1.2.3 2a01:4f8::5", "own_address"),
    ] {
        for host in hosts.split(' ') {
            assert_eq!(verdict("", "", host, 80, ""), reason, "{host}");
        }
    }
    for host in [PUBLIC, "45.1.2.4", "2606:4700::1111", "2001:4860::8888", "64:ff9b::5db8:d822"] {
        assert_eq!(verdict("", "", host, 80, ""), host);
    }
}

#[test]
fn the_edges_of_each_block_are_exact() {
    for block in blocks() {
        let (first, last) = (u32::from(block.network()), u32::from(block.broadcast()));
        for address in [first.wrapping_sub(1), first, last, last.wrapping_add(1)].map(Ipv4Addr::from) {
            let is_listed = blocks().iter().any(|block| block.contains(&address));
            assert_eq!(AddressClass::of(address.into()).is_some(), is_listed, "{address}");
        }
    }
}

#[test]
fn openings_open_what_they_name_and_no_more() {
    for (allow, host, port, dns, expected) in [
        ("localhost:3000", "LOCALHOST.", 3000, "127.0.0.1 ::1", "127.0.0.1 ::1"),
        ("localhost:3000", "app.localhost", 3000, "127.0.0.1", "127.0.0.1"),
        ("localhost:3000", "127.0.0.1", 3000, "", "127.0.0.1"),
        ("localhost:3000", "127.0.0.2", 3000, "", "loopback"),
        ("localhost:3000", "localhost", 3001, "127.0.0.1", "loopback"),
        ("localhost:3000", "rebound.example", 3000, "127.0.0.1", "loopback"),
        ("localhost:3000", "notlocalhost", 3000, "127.0.0.1", "loopback"),
        ("127.0.0.1", "localhost", 80, "::1 127.0.0.1", "127.0.0.1"),
        ("nas.lan", "nas.lan", 5000, "10.0.0.2", "10.0.0.2"),
        ("nas.lan", "x.nas.lan", 5000, "10.0.0.2", "private"),
        ("nas.lan", "10.0.0.2", 5000, "", "private"),
        ("*.corp.example:443", "a.b.corp.example", 443, "10.0.0.2", "10.0.0.2"),
        ("*.corp.example:443", "corp.example", 443, "10.0.0.2", "private"),
        ("10.0.0.0/8", "wiki.example", 80, "::ffff:10.1.1.1 192.168.0.1", "10.1.1.1"),
        ("10.0.0.0/8", "2002:a00:1::", 80, "", "private"),
        ("45.1.2.3:443", "me.example", 443, "45.1.2.3", "45.1.2.3"),
        ("", "mixed.example", 80, "10.0.0.1 93.184.216.34", PUBLIC),
    ] {
        assert_eq!(verdict(allow, "", host, port, dns), expected, "{allow}: {host}:{port}");
    }
}

#[test]
fn nothing_opens_an_own_port() {
    let everything = "0.0.0.0/0 ::/0 localhost me.example";
    for (port, hosts) in [
        (9223, "127.0.0.1 0.0.0.0 :: ::ffff:7f00:1 64:ff9b::7f00:1 localhost me.example"),
        (8931, "127.0.0.2 ::1 45.1.2.3 192.168.1.5 2002:2d01:203::"),
    ] {
        for host in hosts.split(' ') {
            assert_eq!(verdict(everything, "", host, port, "::1 127.0.0.1"), "own_port", "{host}:{port}");
        }
    }
    assert_eq!(verdict(everything, "", "192.168.1.6", 8931, ""), "192.168.1.6");
    assert_eq!(verdict(everything, "", "127.0.0.2", 9223, ""), "127.0.0.2");
}

#[test]
fn deny_wins() {
    for (deny, host, expected) in [
        ("ads.example", "ADS.example.", "denied"),
        ("ads.example", "a.b.ads.example", "denied"),
        ("ads.example", "bads.example", PUBLIC),
        ("*.ads.example", "ads.example", PUBLIC),
        ("*.ads.example", "a.ads.example", "denied"),
        ("bücher.example", "xn--bcher-kva.example", "denied"),
        ("93.184.0.0/16", "ads.example", "denied"),
        (PUBLIC, "64:ff9b::93.184.216.34", "denied"),
    ] {
        assert_eq!(verdict("ads.example 0.0.0.0/0", deny, host, 80, PUBLIC), expected, "{deny}: {host}");
    }
}

#[test]
fn entries_read_as_people_write_them() {
    for (text, expected) in [
        (" LocalHost:3000\r", "localhost:3000"),
        ("http://localhost:5173/app?x=1", "localhost:5173"),
        ("https://user:secret@nas.lan", "nas.lan:443"),
        ("localhost:3000/", "localhost:3000"),
        ("::1", "[::1]"),
        ("[::1]:80", "[::1]:80"),
        ("192.168.1.7/24", "192.168.1.0/24"),
        ("::ffff:10.0.0.0/104", "10.0.0.0/8"),
        ("FD00::/8", "fd00::/8"),
    ] {
        assert_eq!(text.parse::<Opening>().unwrap().to_string(), expected);
    }
    for text in
        ["", "*", "3000", ":3000", "a:0", "a:65536", "a:", "a b", "a,b", "10.0.0.0/33", "10.0.0.0/8:80"]
    {
        let message = text.parse::<Opening>().unwrap_err().to_string();
        assert!(message.contains(&format!("{text:?}")) && message.contains("localhost:3000"), "{message}");
    }
    assert!(!"me:secret@a b".parse::<Opening>().unwrap_err().to_string().contains("secret"));
    assert!("ads.example:443".parse::<HostRule>().is_err());
}

fn not_public() -> impl Strategy<Value = Ipv4Addr> {
    (prop::sample::select(blocks()), any::<u32>())
        .prop_map(|(block, bits)| (u32::from(block.network()) | bits & u32::from(block.hostmask())).into())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_spelling_hides_an_address(address in not_public()) {
        for host in spellings(address).into_iter().chain(obsolete_spellings(address)) {
            prop_assert!(judge("", "", &host, 80, "").is_err(), "{host}");
        }
    }

    #[test]
    fn a_public_address_passes_in_every_spelling_until_it_is_denied(address: Ipv4Addr) {
        prop_assume!(!blocks().iter().any(|block| block.contains(&address)));
        for host in spellings(address) {
            prop_assert_eq!(judge("", "", &host, 80, "").unwrap()[0].1, Reach::Public);
            prop_assert_eq!(verdict("0.0.0.0/0 ::/0", &address.to_string(), &host, 80, ""), "denied");
        }
    }

    #[test]
    fn only_global_unicast_ipv6_is_public(bits: u128) {
        let address = Ipv6Addr::from(bits);
        prop_assert!(bits >> 125 == 1 || AddressClass::of(address.into()).is_some(), "{address}");
    }

    #[test]
    fn the_command_in_a_refusal_lifts_it(address in not_public(), name in "[a-z]{1,8}\\.example", port in 1..8000u16) {
        let dns = address.to_string();
        for host in spellings(address).into_iter().chain([name]) {
            let message = judge("", "", &host, port, &dns).unwrap_err().to_string();
            let entry = message.split('`').nth(1).unwrap().strip_prefix("berth allow ").unwrap();
            prop_assert_eq!(judge(entry.trim_matches('\''), "", &host, port, &dns).unwrap()[0].1, Reach::Opened);
        }
    }

    #[test]
    fn whatever_parses_prints_as_itself_and_is_inert(text in "[a-fx0-9.:/*\\[\\]%$;'` é@-]{0,12}|\\PC{0,8}") {
        if let Ok(opening) = text.parse::<Opening>() {
            prop_assert_eq!(opening.to_string().parse(), Ok(opening));
        }
        if let Ok(rule) = text.parse::<HostRule>() {
            prop_assert_eq!(rule.to_string().parse(), Ok(rule));
        }
        if let Ok(host) = text.parse::<Host>() {
            prop_assert!(host.to_string().chars().all(|c| c.is_ascii_alphanumeric() || "-_.:[]".contains(c)));
            prop_assert_eq!(host.to_string().parse(), Ok(host));
        }
    }
}
