//! What Chrome and an upstream proxy say, and the addresses that are judged.

#[allow(unused)]
#[path = "../../../crates/egress/src/socks.rs"]
mod socks;

use std::io::Write;
use std::net::{IpAddr, Shutdown};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use berth_policy::network::{Destination, Host, Machine, NetworkRules};
use berth_policy::{Address, AllowList, SiteRules};
use tokio::io::AsyncReadExt;

use crate::upstream::Upstream;
use crate::{Target, block_on, texts};

pub const TARGETS: &[Target] = &[
    Target {
        name: "socks",
        check: socks_request,
        seeds: &[
            b"\x05\x01\x00\x05\x01\x00\x03\x09a.example\x01\xbbGET",
            b"\x05\x02\x02\x00\x05\x01\x00\x01\x7f\x00\x00\x01\x00\x50",
            b"\x05\x01\x00\x05\x01\x00\x04\0\0\0\0\0\0\0\0\0\0\xff\xff\x7f\0\0\x01\x00\x50",
        ],
    },
    Target {
        name: "upstream",
        check: upstream_reply,
        seeds: &[
            b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nVia: a\r\n\r\nsite",
            b"HTTP/1.0 407 hunter2\n\n",
            b"\x05\x02\x01\x00\x05\x00\x00\x03\x01a\x00\x50site",
            b"\x05\x00\x05\x00\x00\x01\0\0\0\0\0\0site",
        ],
    },
    Target {
        name: "address",
        check: address,
        seeds: &[
            b" https://me:x@app.shop.example:8443/a?b#c",
            b"localhost:3000/x",
            b"//0x7f.1",
            b"[::ffff:10.0.0.1]:80",
            b"java\nscript:1",
            b"ABOUT:blank",
            "bücher.example.".as_bytes(),
        ],
    },
];

/// A request takes its own bytes and no more, and its host is safe in a header and a log.
fn socks_request(input: &[u8]) {
    let mut client = tokio::io::join(input, Vec::new());
    let Ok(socks::Request::Connect(Destination { host, port })) = block_on(socks::read_request(&mut client))
    else {
        return;
    };
    let (left, written) = client.into_inner();
    let request = &input[2 + usize::from(input[1])..input.len() - left.len()];
    let host_bytes = match request[3] {
        1 => 4,
        4 => 16,
        _ => 1 + usize::from(request[4]),
    };
    assert_eq!(request[4 + host_bytes..], port.to_be_bytes());
    assert_eq!(written, [5, 0]);
    assert!(host.to_string().bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.:[]".contains(&it)));
    assert_eq!(host.to_string().parse::<Host>().ok(), Some(host));
}

/// What follows an HTTP proxy's head is left for the site, and no error has the password.
fn upstream_reply(input: &[u8]) {
    let is_socks = input.first() == Some(&5);
    let url = format!("{}://me:hunter2@proxy.example", if is_socks { "socks5" } else { "http" });
    let target = Destination::of("https://shop.example").unwrap();
    // To the system calls that are made, a pair of Unix sockets is as good as a connection.
    let (ours, mut proxy) = UnixStream::pair().unwrap();
    ours.set_nonblocking(true).unwrap();
    proxy.write_all(input).and_then(|()| proxy.shutdown(Shutdown::Write)).unwrap();
    block_on(async {
        let mut stream = tokio::net::TcpStream::from_std(OwnedFd::from(ours).into()).unwrap();
        if let Err(error) = Upstream::read(&url, false).unwrap().open_tunnel(&mut stream, &target).await {
            return assert!(!error.to_string().contains("hunter2"));
        }
        let mut rest = Vec::new();
        stream.read_to_end(&mut rest).await.unwrap();
        let head = input.strip_suffix(rest.as_slice()).unwrap();
        assert!(is_socks || head.ends_with(b"\n\r\n") || head.ends_with(b"\n\n"));
    });
}

/// Only the web is reached, an allow list lets no other host through, and no spelling makes a private address public.
fn address(input: &[u8]) {
    let [text] = texts(input);
    let Ok(address) = Address::parse(&text) else { return };
    assert_eq!(Address::parse(address.as_str()).ok().as_ref(), Some(&address));
    let Some(written) = address.url().host_str() else { return assert_eq!(address.as_str(), "about:blank") };
    assert!(matches!(address.url().scheme(), "http" | "https"));

    let list = AllowList { hosts: vec!["shop.example".parse().unwrap()], ..AllowList::default() };
    if (SiteRules { deny: Vec::new(), lists: vec![list] }).judge_url(address.as_str()).is_ok() {
        assert!(format!(".{}", written.trim_end_matches('.')).ends_with(".shop.example"));
    }

    if let Some(destination @ Destination { host: Host::Address(ip), .. }) = Destination::of(address.as_str())
        && NetworkRules::default().judge(&destination, &[ip], &Machine::default()).is_ok()
    {
        assert!(!ip.is_loopback() && !ip.is_unspecified() && !ip.is_multicast());
        assert!(match ip {
            IpAddr::V4(ip) => !ip.is_private() && !ip.is_link_local() && !ip.is_broadcast(),
            IpAddr::V6(ip) => !ip.is_unique_local() && !ip.is_unicast_link_local() && ip.to_ipv4().is_none(),
        });
    }
}
