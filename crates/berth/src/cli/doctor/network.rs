//! The way out, the ports, and what is exposed. Nothing here leaves this machine.

use std::io::ErrorKind;
use std::net::{SocketAddr, TcpListener};

use berth_config::live_ports;
use berth_proto::v1::ExamineReply;

use super::Report;
use crate::systemd;

pub(super) fn check(report: &mut Report<'_>, examined: &ExamineReply) {
    let mut ports = live_ports(report.paths);
    ports.retain(|(name, _)| name != "chrome");
    ports.sort();
    egress(report, examined);
    listening(report, examined, &ports);
    exposure(report, examined, &ports);
}

pub(super) async fn check_http_unit(report: &mut Report<'_>) {
    if let Some(trouble) = systemd::http_trouble(report.paths).await {
        report.fault("ports", trouble, "sudo berth restart");
    }
}

fn egress(report: &mut Report<'_>, examined: &ExamineReply) {
    let is_apart = examined.network_namespace != berth_sys::network::namespace();
    if examined.egress_version.is_empty() {
        let detail = "berth-egress does not answer the listener, so pages have no network.";
        report.fault("egress", detail, report.as_owner("berth restart"));
    } else if is_apart {
        report.pass("egress", "berth-egress answers, and the kernel leaves Chrome no other way out.");
    } else if report.paths.is_system() {
        let detail = "The listener shares the machine's network, so only Chrome keeps pages to berth-egress.";
        report.note("egress", detail, "sudo systemctl revert berth-listener && sudo berth restart");
    } else {
        report.pass("egress", "berth-egress answers.");
    }
}

fn listening(report: &mut Report<'_>, examined: &ExamineReply, ports: &[(String, SocketAddr)]) {
    let wanted = examined.settings.get("TAKEOVER_BIND").and_then(|it| it.parse::<SocketAddr>().ok());
    if let Some(wanted) = wanted.filter(|_| ports.iter().all(|(name, _)| name != "takeover")) {
        match TcpListener::bind(wanted).map_err(|it| it.kind()) {
            Err(ErrorKind::AddrInUse) => report.fault(
                "ports",
                format!("Another program has {wanted}, so no takeover link works. End it, or change `bind` under [takeover]."),
                format!("sudo ss -ltnp 'sport = :{}'", wanted.port()),
            ),
            Err(cause) => report.fault(
                "ports",
                format!("Nothing can listen on {wanted} ({cause}). Change `bind` under [takeover]."),
                report.edit_settings(),
            ),
            Ok(_) => report.fault(
                "ports",
                format!("Nothing listens on {wanted}, so no takeover link works."),
                report.as_owner("berth restart"),
            ),
        }
    }
    let taken = ports.iter().find(|(name, _)| name == "takeover").map(|(_, address)| *address);
    if let Some((wanted, taken)) = wanted.zip(taken).filter(|(it, taken)| it.port() != 0 && it != taken) {
        let detail =
            format!("Links, health and metrics are on {taken}, since {wanted} was not free at the start.");
        report.note("ports", detail, format!("sudo ss -ltnp 'sport = :{}'", wanted.port()));
    }
    let listed: Vec<_> = ports.iter().map(|(name, address)| format!("{} on {address}", kind(name))).collect();
    report.pass("ports", listed.join(", "));
}

fn kind(name: &str) -> &str {
    name.split('-').next().unwrap_or(name)
}

fn exposure(report: &mut Report<'_>, examined: &ExamineReply, ports: &[(String, SocketAddr)]) {
    for (name, address) in ports.iter().filter(|(_, address)| !address.ip().to_canonical().is_loopback()) {
        let (secrets, mend) = match kind(name) {
            "takeover" => ("passwords", report.edit_settings()),
            _ if report.paths.is_system() => ("tokens", "sudoedit /etc/berth/mcp.env".into()),
            _ => ("tokens", format!("berth-mcp --http 127.0.0.1:{}", address.port())),
        };
        let detail = format!(
            "Other machines can reach the {} port on {address}, and send {secrets} to it unencrypted. Unless that \
             is a tailnet's address, bind it to 127.0.0.1 behind a TLS proxy.",
            kind(name)
        );
        report.note("exposure", detail, mend);
    }
    if let Some(url) = examined.settings.get("BROWSER_URL") {
        let detail =
            format!("Whoever reaches {url} can read every session. Without BROWSER_URL, Chrome has no port.");
        report.note("exposure", detail, report.edit_settings());
    }
    if !examined.allow_private.is_empty() {
        let detail =
            format!("Pages may reach these private addresses: {}.", examined.allow_private.join(", "));
        report.note("exposure", detail, report.edit_settings());
    }
    report.pass("exposure", "Every port is on loopback, and the settings allow no private address.");
}
