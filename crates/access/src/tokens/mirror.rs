//! Keeps the table in step with the other nodes of a cluster.

use std::collections::HashMap;
use std::sync::Arc;

use berth_store::Store;
use berth_store::cluster::Lock;
use parking_lot::Mutex;

use super::clients::Client;
use super::grant::Grant;
use super::token::Token;
use super::{Access, Live, Table};

/// The right to change tokens, grants and clients, from looking at the table until the change is stored and in it.
pub(super) struct Writing<'a> {
    _in_cluster: Option<Lock>,
    _here: tokio::sync::MutexGuard<'a, ()>,
}

impl Access {
    pub(super) async fn writing(&self) -> Result<Writing<'_>, berth_store::Error> {
        let _here = self.writing.lock().await;
        Ok(Writing { _in_cluster: self.store.lock("access").await?, _here })
    }
}

pub(super) fn follow(store: &Store, table: &Arc<Mutex<Table>>) {
    let (of_tokens, of_grants, of_clients) = (table.clone(), table.clone(), table.clone());
    store.follow(move |stored: Vec<Token>| {
        let Table { tokens, codes, .. } = &mut *of_tokens.lock();
        let revoked = replace(tokens, stored, |it| &it.id);
        codes.retain(|code| revoked.iter().all(|it| it.name != code.principal));
    });
    store.follow(move |stored: Vec<Grant>| {
        let Table { grants, codes, .. } = &mut *of_grants.lock();
        let revoked = replace(grants, stored, |it| &it.id);
        codes.retain(|code| revoked.iter().all(|it| it.principal != code.principal));
    });
    store.follow(move |mut stored: Vec<Client>| {
        stored.sort_by_key(|client| client.registered_at);
        of_clients.lock().clients = stored;
    });
}

/// Puts the stored records in force. Ends the calls of those that are no longer among them, and returns those.
fn replace<R>(live: &mut Vec<Live<R>>, stored: Vec<R>, id: fn(&R) -> &String) -> Vec<R> {
    let mut before: HashMap<_, _> = live.drain(..).map(|it| (id(&it.record).clone(), it)).collect();
    live.extend(stored.into_iter().map(|record| match before.remove(id(&record)) {
        Some(known) => Live { record, ..known },
        None => record.into(),
    }));
    before.into_values().inspect(|it| it.revoked.cancel()).map(|it| it.record).collect()
}
