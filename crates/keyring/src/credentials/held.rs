//! The secrets that sessions and saved logins may hold: passwords that were filled in, and what people typed.
//!
//! A site can keep a password in its storage, or show it again, for as long as its login lives. So each
//! secret stays known, sealed, while any session or saved login that it may have reached is left, also after
//! its credential was removed. It is redacted for the principals of those holders, and for no other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use berth_facts::DataRefusal;
use berth_policy::Principal;
use berth_reply::Failure;
use berth_sessions::Session;
use berth_store::{Owner, Store};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The name of the blob in the credentials' bundle.
const BLOB: &str = "held";
const VERSION: u32 = 1;
/// Each secret costs a search through every result of its principals.
const MOST_OF_A_PRINCIPAL: usize = 200;

#[derive(Clone, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Holder {
    Session {
        principal: Principal,
        id: berth_types::SessionId,
    },
    Login {
        principal: Principal,
        name: String,
    },
    /// A person is still typing the secret into this session, so it is a draft.
    Typing {
        principal: Principal,
        id: berth_types::SessionId,
    },
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
struct Secret {
    value: String,
    holders: BTreeSet<Holder>,
}

/// The held secrets, oldest first.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
struct Secrets(Vec<Secret>);

#[derive(Deserialize, Serialize)]
struct Stored {
    version: u32,
    secrets: Secrets,
}

#[derive(Default)]
struct State {
    secrets: Secrets,
    /// What people are typing, by session and by the id of its context. It is stored like the rest, but not yet
    /// redacted: an agent could otherwise test guesses against a password's first letters.
    drafts: BTreeMap<(Holder, String), BTreeSet<String>>,
}

#[derive(Clone)]
pub struct HeldSecrets {
    store: Store,
    state: Arc<Mutex<State>>,
    /// What the store has, or `None` if that cannot be read and must not be replaced. It is locked during a write.
    stored: Arc<tokio::sync::Mutex<Option<Secrets>>>,
}

impl Holder {
    pub fn session(session: &Session) -> Self {
        Self::Session { principal: session.principal(), id: session.id.clone() }
    }

    pub fn login(principal: &Principal, name: &impl ToString) -> Self {
        Self::Login { principal: principal.clone(), name: name.to_string() }
    }

    fn principal(&self) -> &Principal {
        let (Self::Session { principal, .. }
        | Self::Login { principal, .. }
        | Self::Typing { principal, .. }) = self;
        principal
    }

    pub(super) fn session_id(&self) -> Option<&berth_types::SessionId> {
        if let Self::Session { id, .. } | Self::Typing { id, .. } = self { Some(id) } else { None }
    }

    /// Returns the holder of a session's drafts.
    fn typing(&self) -> Self {
        match self.clone() {
            Self::Session { principal, id } => Self::Typing { principal, id },
            other => other,
        }
    }

    fn settled(self) -> Self {
        if let Self::Typing { principal, id } = self { Self::Session { principal, id } } else { self }
    }
}

impl Secrets {
    fn add(&mut self, value: &str, holder: &Holder) {
        match self.0.iter_mut().find(|it| it.value == value) {
            Some(secret) => drop(secret.holders.insert(holder.clone())),
            None => self.0.push(Secret { value: value.into(), holders: [holder.clone()].into() }),
        }
        let is_theirs = |it: &Holder| it.principal() == holder.principal();
        let theirs: Vec<_> = self.0.iter_mut().filter(|it| it.holders.iter().any(is_theirs)).collect();
        if theirs.len() > MOST_OF_A_PRINCIPAL {
            // The oldest number goes first, as it is most likely a code that has been spent.
            let spent = theirs.into_iter().min_by_key(|it| it.value.parse::<u64>().is_err());
            spent.into_iter().for_each(|secret| secret.holders.retain(|it| !is_theirs(it)));
            self.0.retain(|it| !it.holders.is_empty());
        }
    }

    fn of(&self, holder: &Holder) -> Vec<String> {
        let is_theirs = |it: &&Secret| it.holders.contains(holder) || it.holders.contains(&holder.typing());
        self.0.iter().filter(is_theirs).map(|it| it.value.clone()).collect()
    }

    /// Makes the drafts of the holders that `is_over` picks secrets like any other.
    fn settle(&mut self, is_over: impl Fn(&Holder) -> bool) {
        for Secret { holders, .. } in &mut self.0 {
            *holders = std::mem::take(holders)
                .into_iter()
                .map(|it| if is_over(&it) { it.settled() } else { it })
                .collect();
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &Holder)> {
        self.0.iter().flat_map(|it| it.holders.iter().map(|holder| (&*it.value, holder)))
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.pairs().collect::<BTreeSet<_>>() == other.pairs().collect()
    }

    /// Makes the changes that lead from `before` to `after`.
    fn apply(&mut self, before: &Self, after: &Self) {
        let (old, new): (BTreeSet<_>, BTreeSet<_>) = (before.pairs().collect(), after.pairs().collect());
        for Secret { value, holders } in &mut self.0 {
            holders.retain(|it| !old.contains(&(value, it)) || new.contains(&(value, it)));
        }
        self.0.retain(|it| !it.holders.is_empty());
        after.pairs().filter(|it| !old.contains(it)).for_each(|(value, holder)| self.add(value, holder));
    }
}

impl State {
    fn with_drafts(&self) -> Secrets {
        let mut all = self.secrets.clone();
        for ((holder, _), values) in &self.drafts {
            values.iter().for_each(|value| all.add(value, &holder.typing()));
        }
        all
    }
}

impl HeldSecrets {
    pub(super) async fn load(store: Store) -> Self {
        let stored = read(&store).await.inspect_err(|failure| tracing::warn!("{}", failure.message())).ok();
        let mut state = State { secrets: stored.clone().unwrap_or_default(), ..State::default() };
        // In a cluster, people may be typing on other nodes.
        state.secrets.settle(|_| store.cluster().is_none());
        Self { store, state: Arc::new(Mutex::new(state)), stored: Arc::new(stored.into()) }
    }

    pub(super) fn add(&self, value: &str, holder: &Holder) {
        self.state.lock().secrets.add(value, holder);
    }

    /// Replaces what a person has typed so far into the context with the id `context`.
    pub fn set_drafts(&self, holder: Holder, context: &str, values: BTreeSet<String>) {
        self.state.lock().drafts.insert((holder, context.into()), values);
    }

    /// Makes the holder's drafts secrets like any other.
    pub(super) fn settle_drafts(&self, holder: &Holder) {
        let State { secrets, drafts } = &mut *self.state.lock();
        let settled = drafts.extract_if(.., |(of, _), _| of == holder).flat_map(|(_, values)| values);
        settled.for_each(|value| secrets.add(&value, holder));
        secrets.settle(|it| *it == holder.typing());
    }

    /// Returns the holder's secrets, its drafts included.
    pub fn of(&self, holder: &Holder) -> Vec<String> {
        self.state.lock().with_drafts().of(holder)
    }

    /// Lists each secret, with each principal for whom it is redacted.
    pub(super) fn by_principal(&self) -> Vec<(Principal, String)> {
        let pairs = |it: &Secret| {
            let principals: BTreeSet<_> = it
                .holders
                .iter()
                .filter(|it| !matches!(it, Holder::Typing { .. }))
                .map(Holder::principal)
                .collect();
            principals.into_iter().map(|principal| (principal.clone(), it.value.clone())).collect::<Vec<_>>()
        };
        self.state.lock().secrets.0.iter().flat_map(pairs).collect()
    }

    /// Forgets the secrets that no existing session or login holds.
    pub(super) fn prune(&self, exists: impl Fn(&Holder) -> bool) {
        let State { secrets: Secrets(secrets), drafts } = &mut *self.state.lock();
        drafts.retain(|(holder, _), _| exists(holder));
        secrets.retain(|it| it.holders.iter().any(&exists));
        // A login is made a holder just before it is saved, so it stays one while the secret has any other.
        for secret in secrets {
            secret.holders.retain(|it| matches!(it, Holder::Login { .. }) || exists(it));
        }
    }

    /// Lists the sessions that hold any secret.
    pub(super) fn sessions(&self) -> Vec<berth_types::SessionId> {
        let all = self.state.lock().with_drafts();
        all.pairs()
            .filter_map(|(_, it)| it.session_id().cloned())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// Takes in what other nodes have stored since this one last read or wrote.
    pub(super) async fn read_again(&self) -> Result<(), berth_store::Error> {
        let mut stored = self.stored.lock().await;
        // What cannot be understood is reported at the next write.
        let now = secrets_in(super::read_blob(&self.store, BLOB).await?).ok();
        now.iter().for_each(|now| self.state.lock().secrets.apply(&stored.clone().unwrap_or_default(), now));
        *stored = now;
        Ok(())
    }

    pub(super) fn has_unsaved(&self) -> bool {
        let now = self.state.lock().with_drafts();
        !self.stored.try_lock().is_ok_and(|stored| stored.as_ref().is_some_and(|it| it.is_same_as(&now)))
    }

    pub(super) fn is_empty(&self) -> bool {
        let state = self.state.lock();
        state.secrets.0.is_empty() && state.drafts.is_empty()
    }

    /// Makes all changes durable. It writes nothing if there are none.
    pub(super) async fn save(&self) -> Result<(), Failure> {
        let held = self.clone();
        // In a task of its own, so that a cancelled write cannot land after a later one.
        let saving = tokio::spawn(async move {
            let mut stored = held.stored.lock().await;
            let secrets = held.state.lock().with_drafts();
            if stored.as_ref().map_or(secrets.0.is_empty(), |stored| stored.is_same_as(&secrets)) {
                return Ok(());
            }
            if stored.is_none() {
                let earlier = read(&held.store).await?;
                for Secret { value, holders } in &earlier.0 {
                    holders.iter().for_each(|holder| held.add(value, holder));
                }
            }
            let secrets = held.state.lock().with_drafts();
            let blob = json!(Stored { version: VERSION, secrets: secrets.clone() }).to_string().into_bytes();
            held.store.write_blobs(&Owner::Credentials, vec![(BLOB.into(), Some(blob))], json!({})).await?;
            *stored = Some(secrets);
            Ok(())
        });
        saving.await.map_err(Failure::unavailable)?
    }
}

async fn read(store: &Store) -> Result<Secrets, Failure> {
    secrets_in(super::read_blob(store, BLOB).await?)
}

fn secrets_in(blob: Option<Vec<u8>>) -> Result<Secrets, Failure> {
    let Some(bytes) = blob else { return Ok(Secrets::default()) };
    // The parser's own message could quote a value.
    let stored = serde_json::from_slice::<Stored>(&bytes).ok().filter(|it| it.version <= VERSION);
    let unreadable = || Failure::new(DataRefusal::NewerSecrets(()));
    Ok(stored.ok_or_else(unreadable)?.secrets)
}
