//! Lends the project of a client on this node to the node that has its session.

use std::collections::HashSet;
use std::sync::Arc;

use berth_proto::socket::MAX_MESSAGE_BYTES;
use berth_proto::v1::projects_client::ProjectsClient;
use berth_types::Principal;
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tokio::sync::mpsc;

use crate::{Link, Node};

/// The open relays, each by its node, its principal and its root.
#[derive(Default)]
pub(crate) struct Relays(Mutex<HashSet<(String, Principal, String)>>);

impl Node {
    /// Serves the project to the other node, for as long as the client serves it here.
    pub fn lend_project(self: &Arc<Self>, link: &Link, whose: &Principal, root: &str) {
        let key = (link.id.clone(), whose.clone(), root.to_owned());
        if !self.relays.0.lock().insert(key.clone()) {
            return;
        }
        let (node, project) = (self.clone(), self.parts.sessions.projects().of(whose, root));
        let (answers, mut given) = mpsc::channel(1);
        let request =
            link.onward(Default::default(), Some(whose), stream::poll_fn(move |cx| given.poll_recv(cx)));
        let mut client =
            ProjectsClient::new(link.channel.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES);
        tokio::spawn(async move {
            let requests = stream::once(client.serve(request)).filter_map(|it| std::future::ready(it.ok()));
            let requests =
                requests.flat_map(|it| it.into_inner().scan((), |(), it| std::future::ready(it.ok())));
            Box::pin(project.relay(requests, answers)).await;
            node.relays.0.lock().remove(&key);
        });
    }
}
