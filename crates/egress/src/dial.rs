//! Connects by the first of several routes that answers.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use berth_policy::network::Destination;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout_at};

use crate::failure::Failure;
use crate::route::{Route, resolve};
use crate::upstream::{Upstream, UpstreamError};

/// How long one attempt has to itself before the next starts beside it (RFC 8305).
const HEAD_START: Duration = Duration::from_millis(250);
/// A tunnel takes several round trips.
const UPSTREAM_HEAD_START: Duration = Duration::from_secs(2);
const MAX_ATTEMPTS: usize = 8;

pub(crate) struct Dial<'a> {
    pub(crate) destination: &'a Destination,
    pub(crate) upstream: Option<&'a Upstream>,
    pub(crate) lookups: &'a Arc<Semaphore>,
    pub(crate) deadline: Instant,
}

impl Dial<'_> {
    pub(crate) async fn any(&self, routes: Vec<Route>) -> Result<(TcpStream, Route), Failure> {
        let head_start = match routes.first() {
            Some(Route::Direct(_)) => HEAD_START,
            _ => UPSTREAM_HEAD_START,
        };
        let is_ipv6 =
            |route: &Route| matches!(route, Route::Direct(IpAddr::V6(_)) | Route::Upstream(IpAddr::V6(_)));
        let attempts = alternate(routes, is_ipv6).into_iter().map(|route| self.by(route)).collect();
        let no_route =
            || Failure::Unreachable(self.destination.clone(), io::ErrorKind::HostUnreachable.into());
        race(attempts, head_start).await.map_err(|failure| failure.unwrap_or_else(no_route))
    }

    async fn by(&self, route: Route) -> Result<(TcpStream, Route), Failure> {
        let port = self.destination.port;
        let stream = match route {
            Route::Direct(address) => self
                .connect(address, port)
                .await
                .map_err(|cause| Failure::Unreachable(self.destination.clone(), cause)),
            Route::Upstream(address) => {
                self.through_upstream(&Destination { host: address.into(), port }).await
            }
            Route::UpstreamByName => self.through_upstream(self.destination).await,
        };
        Ok((stream?, route))
    }

    async fn connect(&self, address: IpAddr, port: u16) -> io::Result<TcpStream> {
        timeout_at(self.deadline, TcpStream::connect((address, port))).await?
    }

    async fn through_upstream(&self, target: &Destination) -> Result<TcpStream, Failure> {
        let destination = self.destination.clone();
        let Some(upstream) = self.upstream else {
            return Err(Failure::Unreachable(destination, io::ErrorKind::HostUnreachable.into()));
        };
        let Destination { host, port } = &upstream.address;
        let tunnel = async {
            let addresses = alternate(resolve(host, self.lookups).await?, IpAddr::is_ipv6);
            let attempts = addresses.into_iter().map(|address| self.connect(address, *port)).collect();
            let stream = race(attempts, HEAD_START).await;
            let mut stream =
                stream.map_err(|cause| cause.unwrap_or(io::ErrorKind::HostUnreachable.into()))?;
            upstream.open_tunnel(&mut stream, target).await?;
            Ok(stream)
        };
        let tunnel = timeout_at(self.deadline, tunnel).await.unwrap_or(Err(UpstreamError::Silent));
        tunnel.map_err(|cause| Failure::Upstream { destination, proxy: upstream.address.clone(), cause })
    }
}

/// Takes the two address families in turn, so that a broken one costs one head start.
fn alternate<T>(items: Vec<T>, is_ipv6: impl Fn(&T) -> bool) -> Vec<T> {
    let mut seen = [0; 2];
    let rank = |item: T| {
        let count = &mut seen[usize::from(is_ipv6(&item))];
        *count += 1;
        (*count, item)
    };
    let mut ranked: Vec<_> = items.into_iter().map(rank).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().take(MAX_ATTEMPTS).map(|(_, item)| item).collect()
}

/// The first success. Of the failures, the earliest attempt's: the resolver put the likeliest first.
async fn race<T, E>(
    attempts: Vec<impl Future<Output = Result<T, E>>>,
    head_start: Duration,
) -> Result<T, Option<E>> {
    let mut waiting = attempts.into_iter().enumerate();
    let mut running = FuturesUnordered::new();
    let mut failures = Vec::new();
    loop {
        if let Some((order, attempt)) = waiting.next() {
            running.push(async move { (order, attempt.await) });
        }
        tokio::select! {
            finished = running.next() => match finished {
                Some((_, Ok(success))) => return Ok(success),
                Some((order, Err(failure))) => failures.push((order, failure)),
                None => return Err(failures.into_iter().min_by_key(|(order, _)| *order).map(|(_, failure)| failure)),
            },
            () = sleep(head_start), if waiting.len() > 0 => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Races attempts that end in these outcomes. An attempt given as `None` never answers.
    async fn first_of(outcomes: &[Option<Result<u8, u8>>]) -> Result<u8, Option<u8>> {
        let attempt = async |outcome: Option<_>| match outcome {
            Some(outcome) => outcome,
            None => std::future::pending().await,
        };
        race(outcomes.iter().copied().map(attempt).collect(), Duration::from_millis(1)).await
    }

    #[tokio::test]
    async fn a_dead_or_silent_address_does_not_hide_a_live_one() {
        assert_eq!(first_of(&[None, Some(Err(1)), None, Some(Ok(2)), Some(Ok(3))]).await, Ok(2));
        assert_eq!(first_of(&[Some(Err(1)), Some(Err(2))]).await, Err(Some(1)));
        assert_eq!(first_of(&[]).await, Err(None));
    }

    #[test]
    fn eight_addresses_are_tried() {
        assert_eq!(alternate((1..=9).collect(), |_| false), [1, 2, 3, 4, 5, 6, 7, 8]);
    }

    #[test]
    fn families_take_turns() {
        assert_eq!(alternate(vec![60, 61, 62, 40, 41], |item| *item >= 60), [60, 40, 61, 41, 62]);
    }
}
