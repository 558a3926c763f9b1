//! Why a connection was not made, in words for the agent.

use std::io;

use berth_policy::network::{Destination, Refusal};

use crate::upstream::UpstreamError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{0}")]
    Refused(#[from] Refusal),
    #[error("The name {} was not found ({cause}). Check its spelling{}.", .destination.host, if *.has_upstream { UPSTREAM_DNS } else { "" })]
    NotFound { destination: Destination, cause: String, has_upstream: bool },
    #[error("Cannot connect to {0}: {cause}. Check the address and that its server is running.", cause = plain(.1))]
    Unreachable(Destination, io::Error),
    #[error(
        "Cannot connect to {destination}: the upstream proxy {proxy} {cause}. Check the address, or ask the user to check `upstream` under [egress] in berth.toml."
    )]
    Upstream { destination: Destination, proxy: Destination, cause: UpstreamError },
    #[error("A host name had characters that no host name has. Check the address.")]
    InvalidHost,
    #[error("Too many connections are open. Close some tabs or sessions, then try again.")]
    TooManyConnections,
    #[error(
        "Pages have no network, because berth-egress cannot list this machine's addresses ({0}). Ask the user to let it use netlink sockets."
    )]
    NoOwnAddresses(io::Error),
    #[error(
        "Pages have no network, because this kernel does not tell berth-egress which account is connecting. Ask the user to load the `tcp_diag` module."
    )]
    NoPeerLookup,

    #[error(
        "Pages had no network while this node could not renew its lease in the cluster's database. Try again."
    )]
    NoLease,
}

const UPSTREAM_DNS: &str = "; if only the upstream proxy can look up names, ask the user to set `upstream_resolves` under [egress] in berth.toml";

impl Failure {
    /// Names the failure in one word, for logs.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Refused(refusal) => refusal.reason.name(),
            Self::NotFound { .. } => "not_found",
            Self::Unreachable(..) => "unreachable",
            Self::Upstream { .. } => "upstream",
            Self::InvalidHost => "invalid_host",
            Self::TooManyConnections => "too_many_connections",
            Self::NoOwnAddresses(_) => "no_own_addresses",
            Self::NoLease => "no_lease",
            Self::NoPeerLookup => "no_peer_lookup",
        }
    }
}

/// The system's words without its error number.
pub(crate) fn plain(error: &io::Error) -> String {
    let text = error.to_string().to_lowercase();
    let text = text.trim_start_matches("failed to lookup address information: ");
    text.split(" (os error").next().unwrap_or(text).to_owned()
}
