//! What a node reports of itself, and `berth cluster status`.

use std::collections::BTreeSet;

use berth_access::secret;
use berth_proto::v1::{ListNodesReply, list_nodes_reply};
use berth_reply::Failure;
use berth_store::cluster::{self, Load};
use futures_util::future::{OptionFuture, join_all};

use crate::Node;

impl Node {
    pub(crate) fn load(&self) -> Load {
        let awake = self.parts.sessions.all().iter().filter(|it| it.awake().is_some()).count() as u32;
        Load { awake, room: self.room(), is_draining: self.is_draining(), rules: self.rules() }
    }

    /// Digests the settings that decide what an agent may do.
    fn rules(&self) -> String {
        let settings = self.parts.settings.current();
        let (egress, site_tools) = (&settings.egress, self.parts.site_tools.current());
        let site_tools: Vec<_> = site_tools
            .iter()
            .filter_map(|it| it.tool.as_ref().ok())
            .map(|it| (&it.name, &it.source))
            .collect();
        let rules = (
            &settings.principals,
            &settings.limits,
            &egress.allow_private,
            &egress.allow,
            &egress.deny,
            site_tools,
        );
        secret::digest(&format!("{rules:?}"))
    }

    pub async fn list_nodes(&self) -> Result<ListNodesReply, Failure> {
        let (all, sessions) = tokio::try_join!(self.cluster.nodes(), self.cluster.count_sessions(None))?;
        let mut nodes = Vec::new();
        for cluster::Node { peer, version, lease, load } in &all {
            // The row of a listener that was killed stays for a while beside that of its successor.
            if lease.is_zero() && all.iter().any(|it| it.peer.address == peer.address && !it.lease.is_zero())
            {
                continue;
            }
            let is_this = peer.id == self.cluster.id();
            let Load { awake, room, is_draining, .. } = if is_this { self.load() } else { load.clone() };
            nodes.push(list_nodes_reply::Node {
                address: peer.address.clone(),
                version: version.clone(),
                lease_ms: lease.as_millis() as u64,
                sessions: self.cluster.held_by(&peer.id).await?.iter().map(ToString::to_string).collect(),
                is_draining,
                awake,
                room,
                is_this,
            });
        }
        let reaching = all.iter().filter(|it| !it.lease.is_zero()).map(|it| self.trouble_reaching(&it.peer));
        let (unreachable, blobs) = tokio::join!(join_all(reaching), self.cluster.check_blobs());
        let warnings = differences(&all).into_iter().chain(unreachable.into_iter().flatten());
        Ok(ListNodesReply {
            nodes,
            warnings: warnings.collect(),
            sessions,
            blobs_problem: blobs.err().map(|it| it.to_string()),
        })
    }

    async fn trouble_reaching(&self, peer: &cluster::Peer) -> Option<String> {
        let problem = self.reach(peer).await.err()?;
        Some(if peer.id == self.cluster.id() {
            format!(
                "This node is not at the address that it advertises, {problem}. Mend `advertise` under [cluster]."
            )
        } else {
            format!(
                "This node cannot reach the one at {problem}. If that lasts, check its `advertise` and the firewall."
            )
        })
    }

    /// Warns if the nodes differ in what they should share, or the others cannot find this one.
    pub async fn warnings(&self) -> Vec<String> {
        let all = match self.cluster.nodes().await {
            Ok(all) => all,
            Err(error) => return vec![error.to_string()],
        };
        let own =
            all.iter().find(|it| it.peer.id == self.cluster.id()).map(|it| self.trouble_reaching(&it.peer));
        differences(&all).into_iter().chain(OptionFuture::from(own).await.flatten()).collect()
    }
}

fn differences(all: &[cluster::Node]) -> Vec<String> {
    // A node reports its rules a moment after it has joined.
    let live: Vec<_> = all.iter().filter(|it| !it.lease.is_zero() && !it.load.rules.is_empty()).collect();
    let mut warnings = Vec::new();
    let versions: BTreeSet<_> = live.iter().map(|it| it.version.as_str()).collect();
    if versions.len() > 1 {
        warnings.push(format!(
            "The nodes run different versions: {}. Finish the upgrade.",
            Vec::from_iter(versions).join(", ")
        ));
    }
    if let Some(first) = live.first() {
        let others: Vec<_> =
            live.iter().filter(|it| it.load.rules != first.load.rules).map(|it| &*it.peer.address).collect();
        if !others.is_empty() {
            warnings.push(format!(
                "The rules of {} differ from those of {}, so what a session may do depends on its node. Give every node the \
                 same principals, limits, egress rules and site tools.",
                others.join(", "),
                first.peer.address
            ));
        }
    }
    warnings
}
