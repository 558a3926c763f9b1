//! How much a stranger may try, and how much one principal may have under way.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::{StatusCode, header};
use axum::response::Response;
use berth_policy::{Rate, Window};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::plain;

/// The rate of refusals that one address is allowed. The steps of OAuth that anyone may take are counted apart, at
/// the same rate.
const ADDRESS_RATE: Rate = Rate::a_minute(60);
const PRINCIPAL_RATE: Rate = Rate::a_minute(30_000);
const UNDER_WAY: usize = 250;
const MAX_ADDRESSES: usize = 10_000;

#[derive(Default)]
pub(super) struct Limits {
    /// The recent counts, by address and by whether they are of refusals.
    addresses: Mutex<HashMap<(IpAddr, bool), Window>>,
    principals: Mutex<HashMap<String, Share>>,
}

struct Share {
    requests: Window,
    under_way: Arc<Semaphore>,
}

impl Limits {
    fn count(&self, address: IpAddr, is_refusal: bool) -> Result<(), Duration> {
        // One subscriber has a whole /64.
        let address = if let IpAddr::V6(it) = address {
            Ipv6Addr::from_bits(it.to_bits() >> 64 << 64).into()
        } else {
            address
        };
        let (now, mut addresses) = (Instant::now(), self.addresses.lock());
        if addresses.len() >= MAX_ADDRESSES {
            addresses.clear();
        }
        addresses.entry((address, is_refusal)).or_default().take(ADDRESS_RATE, now)
    }

    /// Logs why `step` failed and gives `response`, unless the address has been refused too often. That never
    /// holds up a good token, since behind a proxy all may have one address.
    pub(super) fn refuse(&self, address: IpAddr, step: &str, why: &str, response: Response) -> Response {
        if let Err(wait) = self.count(address, true) {
            return too_many(
                &format!("More than {ADDRESS_RATE} requests from your address were refused. {why}"),
                wait,
            );
        }
        tracing::warn!("refused {address} at {step}: {}", why.replace(char::is_control, " "));
        response
    }

    /// The refusal, if a stranger has asked too often.
    pub(super) fn count_stranger(&self, address: IpAddr) -> Option<Response> {
        let why = format!("An address may make {ADDRESS_RATE} such requests.");
        self.count(address, false)
            .err()
            .map(|wait| self.refuse(address, "the rate of OAuth", &why, too_many(&why, wait)))
    }

    fn share<T>(&self, principal: &str, with: impl FnOnce(&mut Share) -> T) -> T {
        let new = || Share { requests: Window::default(), under_way: Arc::new(Semaphore::new(UNDER_WAY)) };
        with(self.principals.lock().entry(principal.into()).or_insert_with(new))
    }

    pub(super) fn admit(&self, principal: &str) -> Result<OwnedSemaphorePermit, Box<Response>> {
        self.share(principal, |share| {
            (share.requests.take(PRINCIPAL_RATE, Instant::now())).map_err(|wait| {
                too_many(&format!("A principal may make {PRINCIPAL_RATE} requests."), wait)
            })?;
            let busy = |_| {
                too_many(
                    &format!("A principal may have {UNDER_WAY} requests under way."),
                    Duration::from_secs(1),
                )
            };
            Ok(share.under_way.clone().try_acquire_owned().map_err(busy)?)
        })
    }
}

fn too_many(why: &str, wait: Duration) -> Response {
    let seconds = wait.as_secs() + 1;
    let mut response = plain(StatusCode::TOO_MANY_REQUESTS, format!("{why} Try again in {seconds} s."));
    response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_principal_may_make_30_000_requests_a_minute() {
        let limits = Limits::default();
        assert!((0..30_000).all(|_| limits.admit("ada").is_ok()));
        assert_eq!(limits.admit("ada").unwrap_err().status(), StatusCode::TOO_MANY_REQUESTS);
        assert!(limits.admit("bob").is_ok());
    }
}
