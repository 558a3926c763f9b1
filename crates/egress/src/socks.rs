//! The server's side of SOCKS5 (RFC 1928), as far as Chrome speaks it: no authentication, only CONNECT.

use std::io;
use std::net::IpAddr;

use berth_policy::network::{Destination, Host};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

const VERSION: u8 = 5;
const NO_AUTHENTICATION: u8 = 0;
const NO_METHOD_FITS: u8 = 0xff;
const CONNECT: u8 = 1;
const IPV4: u8 = 1;
const NAME: u8 = 3;
const IPV6: u8 = 4;

#[derive(Clone, Copy)]
pub(crate) enum Reply {
    Connected = 0,
    NotAllowed = 2,
    Unreachable = 4,
    CommandNotSupported = 7,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Request {
    Connect(Destination),
    InvalidHost,
    OtherCommand,
}

/// Reads no byte past the request's end.
pub(crate) async fn read_request(client: &mut (impl AsyncRead + AsyncWrite + Unpin)) -> io::Result<Request> {
    let [VERSION] = read(client).await? else { return Err(io::ErrorKind::InvalidData.into()) };
    if !read_counted(client).await?.contains(&NO_AUTHENTICATION) {
        client.write_all(&[VERSION, NO_METHOD_FITS]).await?;
        return Err(io::ErrorKind::Unsupported.into());
    }
    client.write_all(&[VERSION, NO_AUTHENTICATION]).await?;

    let [VERSION, command, _, kind] = read(client).await? else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let host: Option<Host> = match kind {
        IPV4 => Some(IpAddr::from(read::<4>(client).await?).into()),
        IPV6 => Some(IpAddr::from(read::<16>(client).await?).into()),
        NAME => String::from_utf8(read_counted(client).await?).ok().and_then(|name| name.parse().ok()),
        _ => return Err(io::ErrorKind::InvalidData.into()),
    };
    let port = client.read_u16().await?;
    Ok(match (command, host) {
        (CONNECT, Some(host)) => Request::Connect(Destination { host, port }),
        (CONNECT, None) => Request::InvalidHost,
        _ => Request::OtherCommand,
    })
}

pub(crate) async fn reply(client: &mut (impl AsyncWrite + Unpin), reply: Reply) -> io::Result<()> {
    client.write_all(&[VERSION, reply as u8, 0, IPV4, 0, 0, 0, 0, 0, 0]).await
}

async fn read<const N: usize>(client: &mut (impl AsyncRead + Unpin)) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    client.read_exact(&mut bytes).await?;
    Ok(bytes)
}

async fn read_counted(client: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; client.read_u8().await?.into()];
    client.read_exact(&mut bytes).await?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The request in `bytes`, and how many of them were left unread.
    fn parse(mut bytes: &[u8]) -> (Option<Request>, usize) {
        let request = read_request(&mut tokio::io::join(&mut bytes, Vec::new())).now_or_never().unwrap();
        (request.ok(), bytes.len())
    }

    fn asking(command: u8, name: &[u8], port: u16) -> Vec<u8> {
        [&[5, 2, 2, 0, 5, command, 0, NAME, name.len() as u8], name, &port.to_be_bytes()].concat()
    }

    #[test]
    fn only_a_connect_to_a_proper_host_is_taken() {
        assert_eq!(parse(&asking(3, b"a.example", 53)).0, Some(Request::OtherCommand));
        for name in [&b""[..], b"a\r\nX: y", b"a\0.example", b"$(id).example", b"\xff", b"fe80::1%1"] {
            assert_eq!(parse(&asking(CONNECT, name, 80)).0, Some(Request::InvalidHost));
        }
        assert_eq!(parse(b"GET / HTTP/1.1\r\n\r\n").0, None);
        assert_eq!(parse(&[5, 1, 2, 5, 1, 0, IPV4, 127, 0, 0, 1, 0, 80]).0, None);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_request_is_read_whole_or_not_at_all(address: IpAddr, port: u16, payload: Vec<u8>) {
            let binary = match address {
                IpAddr::V4(address) => [&[IPV4][..], &address.octets()].concat(),
                IpAddr::V6(address) => [&[IPV6][..], &address.octets()].concat(),
            };
            let binary = [&[5, 1, 0, 5, CONNECT, 0][..], &binary, &port.to_be_bytes()].concat();
            for request in [binary, asking(CONNECT, address.to_string().as_bytes(), port)] {
                let expected = Request::Connect(Destination { host: address.into(), port });
                prop_assert_eq!(parse(&[&request[..], &payload].concat()), (Some(expected), payload.len()));
                prop_assert!((0..request.len()).all(|cut| parse(&request[..cut]).0.is_none()));
            }
        }
    }
}
