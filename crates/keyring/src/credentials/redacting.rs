//! Decides which secrets are redacted for each principal, and for how long.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use berth_policy::Principal;
use berth_reply::Failure;
use berth_sessions::Sessions;
use berth_store::cluster::Cluster;
use berth_store::{SessionRecord, Store};

use super::{Credentials, Entry, Holder};

impl Credentials {
    /// Notes that `holder` is about to get these secrets. They are redacted at once, and durable on return.
    pub(crate) async fn give(&self, values: &[String], holder: &Holder) -> Result<(), Failure> {
        if values.is_empty() {
            return Ok(());
        }
        // Held so that `prune` cannot forget them on the strength of an older list.
        let _changing = self.changing().await?;
        values.iter().for_each(|value| self.held.add(value, holder));
        self.learn_held();
        self.held.save().await
    }

    /// Begins to redact what a person has typed into the session `holder`, and makes that durable.
    pub async fn end_takeover(&self, holder: &Holder) -> Result<(), Failure> {
        let changing = self.changing().await;
        self.held.settle_drafts(holder);
        self.learn_held();
        let _changing = changing?;
        self.held.save().await
    }

    /// Makes what people have typed so far durable.
    pub async fn save_drafts(&self) -> Result<(), Failure> {
        if self.store.cluster().is_none() {
            return self.held.save().await;
        } else if !self.held.has_unsaved() {
            return Ok(());
        }
        let _changing = self.changing().await?;
        self.held.save().await
    }

    /// Has the secrets that other nodes of a cluster come to know redacted here too.
    pub(super) fn follow_other_nodes(self: &Arc<Self>) {
        let (Some(cluster), credentials) = (self.store.cluster(), self.clone()) else { return };
        cluster.follow(Cluster::CREDENTIALS, move || {
            let credentials = credentials.clone();
            Box::pin(async move {
                credentials.held.read_again().await?;
                credentials.learn_held();
                let entries = super::entries_in(super::read_blob(&credentials.store, super::BLOB).await?);
                credentials.learn(&used_passwords(&entries.unwrap_or_default()));
                Ok(())
            })
        });
    }

    /// Keeps passwords that are about to be removed or replaced. Any session or login of a principal that used
    /// one may hold it, as it may have been filled in before its holders were noted.
    pub(super) async fn retire(&self, passwords: Vec<(Principal, String)>) -> Result<(), Failure> {
        for (user, password) in &passwords {
            holders_of(&self.store, user).await?.iter().for_each(|holder| self.held.add(password, holder));
        }
        if passwords.is_empty() { Ok(()) } else { self.held.save().await }
    }

    pub(super) fn learn(&self, secrets: &[(Principal, String)]) {
        secrets.iter().for_each(|(principal, value)| self.scrubbers.of(principal).learn(value, true));
    }

    pub(super) fn learn_held(&self) {
        self.learn(&self.held.by_principal());
    }
}

/// Lists each password that has been filled in, with each principal that has used it.
pub(super) fn used_passwords(entries: &[Entry]) -> Vec<(Principal, String)> {
    let pairs = |it: &Entry| -> Vec<_> {
        it.used_by.iter().map(|user| (user.clone(), it.credential.password.expose().to_owned())).collect()
    };
    entries.iter().flat_map(pairs).collect()
}

/// Lists every session and saved login of the principal.
async fn holders_of(store: &Store, principal: &Principal) -> Result<Vec<Holder>, Failure> {
    let ids = match store.cluster() {
        Some(cluster) => cluster.session_ids(principal).await?,
        None => {
            let sessions = store.load::<SessionRecord>().await?.records;
            sessions.into_iter().filter(|it| it.principal == *principal).map(|it| it.id).collect()
        }
    };
    let sessions = ids.into_iter().map(|id| Holder::Session { principal: principal.clone(), id });
    let logins = store.logins(principal).await?.into_iter();
    Ok(sessions.chain(logins.map(|it| Holder::Login { principal: it.principal, name: it.name })).collect())
}

impl Credentials {
    /// Forgets the secrets whose sessions and logins are all gone.
    pub async fn prune(&self, sessions: &Sessions) {
        if let Err(failure) = self.try_prune(sessions).await {
            tracing::warn!("secrets that nothing holds any longer stay stored: {}", failure.message());
        }
    }

    async fn try_prune(&self, sessions: &Sessions) -> Result<(), Failure> {
        // A session whose record is damaged may yet be repaired.
        if self.held.is_empty() || sessions.damaged > 0 {
            return Ok(());
        }
        let _changing = self.changing().await?;
        // Sessions are looked at first: one that is gone by then has finished saving its logins.
        // The files of an ended session are redacted as they are read.
        let with_data = sessions.with_data(self.held.sessions()).await?;
        self.held.prune(|holder| holder.session_id().is_none_or(|id| with_data.contains(id)));
        let logins = self.store.all_logins().await?;
        let existing: BTreeSet<_> =
            logins.into_iter().map(|it| Holder::Login { principal: it.principal, name: it.name }).collect();
        self.held.prune(|holder| holder.session_id().is_some() || existing.contains(holder));
        self.held.save().await?;

        let known = [used_passwords(&self.all().await?), self.held.by_principal()].concat();
        let mut lasting: HashMap<_, BTreeSet<_>> = HashMap::new();
        for (principal, value) in &known {
            lasting.entry(principal).or_default().insert(value.as_str());
        }
        let scrubbers = self.scrubbers.all();
        for (principal, scrubber) in &scrubbers {
            scrubber.set_lasting(&lasting.remove(principal).unwrap_or_default());
        }
        Ok(())
    }
}
