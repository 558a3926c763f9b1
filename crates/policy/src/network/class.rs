//! The kinds of address that are not on the public internet.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressClass {
    Loopback,
    Private,
    LinkLocal,
    /// Carrier-grade NAT, where tailnets live.
    Shared,
    Multicast,
    Reserved,
    /// Public in form, but one of this machine's.
    Own,
}

impl AddressClass {
    /// `None` for a public address. An IPv6 address is no more public than the IPv4 ones that it carries.
    pub fn of(address: IpAddr) -> Option<Self> {
        match address.to_canonical() {
            IpAddr::V4(address) => of_v4(address),
            IpAddr::V6(address) => carried(address).find_map(of_v4).or_else(|| of_v6(address)),
        }
    }

    /// Names the class in one word, for logs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Loopback => "loopback",
            Self::Private => "private",
            Self::LinkLocal => "link_local",
            Self::Shared => "cgnat",
            Self::Multicast => "multicast",
            Self::Reserved => "reserved",
            Self::Own => "own_address",
        }
    }
}

fn of_v4(address: Ipv4Addr) -> Option<AddressClass> {
    use AddressClass::*;
    Some(match address.octets() {
        // A connection to 0.0.0.0 arrives on loopback.
        [127, ..] | [0, 0, 0, 0] => Loopback,
        [10, ..] | [172, 16..=31, ..] | [192, 168, ..] => Private,
        // Azure's host agent answers every virtual machine at an address that looks public.
        [169, 254, ..] | [168, 63, 129, 16] => LinkLocal,
        [100, 64..=127, ..] => Shared,
        [224..=239, ..] => Multicast,
        [0 | 240..=255, ..] | [192, 0, 0 | 2, _] | [192, 88, 99, _] => Reserved,
        [198, 18 | 19, ..] | [198, 51, 100, _] | [203, 0, 113, _] => Reserved,
        _ => return None,
    })
}

fn of_v6(address: Ipv6Addr) -> Option<AddressClass> {
    use AddressClass::*;
    Some(match address.segments() {
        [0, 0, 0, 0, 0, 0, 0, 0 | 1] => Loopback,
        // On an IPv6-only network, NAT64 is how every IPv4 site is reached.
        [0x64, 0xff9b, 0, 0, 0, 0, ..] => return None,
        [0xfc00..=0xfdff | 0xfec0..=0xfeff, ..] | [0x64, 0xff9b, 1, ..] => Private,
        [0xfe80..=0xfebf, ..] => LinkLocal,
        [0xff00..=0xffff, ..] => Multicast,
        [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x3fff, 0..=0xfff, ..] => Reserved,
        [0x2000..=0x3fff, ..] => return None,
        _ => Reserved,
    })
}

/// The IPv4 addresses at which a packet for `address` may end up.
fn carried(address: Ipv6Addr) -> impl Iterator<Item = Ipv4Addr> {
    let v4 = |high: u16, low: u16| Some(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    let by_prefix = match address.segments() {
        [0, 0, 0, 0, 0, 0, 0, 0 | 1] => [None, None],
        // IPv4-compatible, IPv4-translated and NAT64.
        [0, 0, 0, 0, 0 | 0xffff, 0, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] => {
            [v4(high, low), None]
        }
        // 6to4.
        [0x2002, high, low, ..] => [v4(high, low), None],
        // Teredo: the client, with its bits flipped, and the server.
        [0x2001, 0, server_high, server_low, _, _, high, low] => {
            [v4(!high, !low), v4(server_high, server_low)]
        }
        _ => [None, None],
    };
    let isatap = match address.segments() {
        [.., 0 | 0x200, 0x5efe, high, low] => v4(high, low),
        _ => None,
    };
    by_prefix.into_iter().chain([isatap]).flatten()
}

/// `address` and every IPv4 address that it carries.
pub(super) fn forms(address: IpAddr) -> impl Iterator<Item = IpAddr> {
    let address = address.to_canonical();
    let inner = match address {
        IpAddr::V4(_) => None,
        IpAddr::V6(address) => Some(carried(address).map(IpAddr::V4)),
    };
    std::iter::once(address).chain(inner.into_iter().flatten())
}

impl fmt::Display for AddressClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Loopback => "a loopback address",
            Self::Private => "a private address",
            Self::LinkLocal => "a link-local address",
            Self::Shared => "a private (CGNAT or tailnet) address",
            Self::Multicast => "a multicast address",
            Self::Reserved => "a reserved address",
            Self::Own => "one of this machine's own addresses",
        })
    }
}
