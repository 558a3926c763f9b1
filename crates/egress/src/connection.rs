//! One connection from Chrome, from its request to its end.

use std::sync::Arc;
use std::time::Duration;

use berth_policy::network::Destination;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};

use crate::dial::Dial;
use crate::failure::Failure;
use crate::port::{Port, Ports};
use crate::relay;
use crate::resend::ResendGuard;
use crate::route::{Resolved, Route};
use crate::rules::Rules;
use crate::socks::{self, Reply, Request};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// The time allowed for the lookup and the dial together. It is under Chrome's own 30 s, so that the reason is known
/// first.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(25);

struct Tunnel {
    site: TcpStream,
    route: Route,
    resolved: Resolved,
}

pub(crate) async fn serve(mut chrome: TcpStream, port: &Port, ports: &Ports) {
    let Ok(Ok(request)) = timeout(REQUEST_TIMEOUT, socks::read_request(&mut chrome)).await else { return };
    let mut changes = port.rules();
    let Some(rules) = changes.borrow_and_update().clone() else { return };
    let Tunnel { mut site, route, resolved } = match answer(request, &chrome, &rules, port, ports).await {
        Ok(tunnel) => tunnel,
        Err(reply) => return drop(socks::reply(&mut chrome, reply).await),
    };
    let guard = ResendGuard::new(&port.unsafe_requests, &resolved.destination);
    let carried = async {
        // Otherwise the kernel would go on trying to send what it holds, and might get through after the lease.
        if ports.deadline.is_set() {
            site.set_zero_linger()?;
        }
        socks::reply(&mut chrome, Reply::Connected).await?;
        relay::both_ways(&mut chrome, &mut site, &guard).await
    };
    tokio::select! {
        // Looked at first, so that no byte moves once the rules have changed.
        biased;
        () = ports.deadline.passed() => port.reports.log("closed", Failure::NoLease.name(), &resolved.destination),
        reason = revoked(&resolved, route, &rules, changes) => port.reports.log("closed", reason, &resolved.destination),
        _ = carried => {}
    }
    drop(site);
    if guard.carries_unanswered() || guard.is_for_resend() {
        relay::fail_for_good(&mut chrome).await;
    }
}

/// A failure is reported before Chrome is told, so whoever sees it in Chrome finds the reason.
async fn answer(
    request: Request,
    chrome: &TcpStream,
    rules: &Rules,
    port: &Port,
    ports: &Ports,
) -> Result<Tunnel, Reply> {
    let destination = match request {
        Request::Connect(destination) => destination,
        Request::OtherCommand => return Err(Reply::CommandNotSupported),
        Request::InvalidHost => {
            port.reports.add(None, &Failure::InvalidHost);
            return Err(Reply::Unreachable);
        }
    };
    let tunnel = tokio::select! {
        biased;
        () = ports.deadline.passed() => Err(Failure::NoLease),
        tunnel = connect(&destination, rules, port, ports) => tunnel,
        () = hung_up(chrome) => return Err(Reply::Unreachable),
    };
    tunnel.map_err(|failure| {
        port.reports.add(Some(&destination), &failure);
        if matches!(failure, Failure::Refused(_)) { Reply::NotAllowed } else { Reply::Unreachable }
    })
}

async fn connect(
    destination: &Destination,
    rules: &Rules,
    port: &Port,
    ports: &Ports,
) -> Result<Tunnel, Failure> {
    let deadline = Instant::now() + CONNECT_TIMEOUT;
    let machine = ports.machine(destination.port).map_err(Failure::NoOwnAddresses)?;
    let resolved = Resolved::make(destination, rules, machine, &port.lookups).await?;
    let dial = Dial { destination, upstream: rules.upstream.as_ref(), lookups: &port.lookups, deadline };
    let (site, route) = dial.any(resolved.routes(rules)?).await?;
    port.reports.forget(destination);
    Ok(Tunnel { site, route, resolved })
}

async fn hung_up(chrome: &TcpStream) {
    if chrome.peek(&mut [0]).await.is_ok_and(|waiting| waiting > 0) {
        std::future::pending().await
    }
}

/// Waits for rules under which this connection would not have been made, and names the reason.
async fn revoked(
    resolved: &Resolved,
    route: Route,
    made_under: &Rules,
    mut changes: watch::Receiver<Option<Arc<Rules>>>,
) -> &'static str {
    while changes.changed().await.is_ok() {
        let rules = changes.borrow_and_update().clone().unwrap_or_default();
        let is_same_way = matches!(route, Route::Direct(_)) || rules.upstream == made_under.upstream;
        match resolved.routes(&rules) {
            Ok(routes) if routes.contains(&route) && is_same_way => {}
            Ok(_) => return "route_changed",
            Err(refusal) => return refusal.reason.name(),
        }
    }
    "port_closed"
}
