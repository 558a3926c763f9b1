//! Every principal's credentials, in one sealed bundle.

mod held;
mod passkeys;
mod redacting;
mod using;

use std::collections::BTreeSet;
use std::sync::Arc;

use berth_facts::DataRefusal;
use berth_logins::credentials::Credential;
use berth_policy::Principal;
use berth_proto::v1::{CredentialSummary, ErrorCode, PutCredentialsReply};
use berth_reply::{Failure, Scrubbers};
use berth_store::cluster::Cluster;
use berth_store::{Owner, Store};
use berth_types::text::quoted;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::redacting::used_passwords;

pub use self::held::{HeldSecrets, Holder};
pub use self::passkeys::OwnedPasskey;
pub use self::using::{Secrets, list, look_up};

const BLOB: &str = "credentials";
const VERSION: u32 = 1;
/// The most credentials that a principal may have.
const MOST: usize = 5000;

#[derive(Default, Deserialize, Serialize)]
struct Stored {
    version: u32,
    entries: Vec<Entry>,
}

#[derive(Deserialize, Serialize)]
pub struct Entry {
    pub principal: Principal,
    #[serde(flatten)]
    credential: Credential,
    /// The principals that have had it filled in, for whom its password is redacted.
    used_by: BTreeSet<Principal>,
}

/// Every principal's stored passwords, and the secrets that are redacted for it.
pub struct Credentials {
    store: Store,
    pub held: HeldSecrets,
    changing: tokio::sync::Mutex<()>,
    scrubbers: Scrubbers,
}

impl Entry {
    pub fn summary(&self) -> CredentialSummary {
        let (Credential { name, origins, .. }, fields) = (&self.credential, self.credential.fields());
        CredentialSummary {
            name: name.clone(),
            origins: origins.clone(),
            scope: self
                .credential
                .patterns
                .iter()
                .map(ToString::to_string)
                .reduce(|all, next| all + " " + &next),
            fields: fields.into_iter().map(Into::into).collect(),
            user: None,
        }
    }
}

impl Credentials {
    pub async fn load(store: Store, scrubbers: Scrubbers) -> Arc<Self> {
        let held = HeldSecrets::load(store.clone()).await;
        let credentials = Arc::new(Self { store, held, changing: Default::default(), scrubbers });
        credentials.learn_held();
        match credentials.all().await {
            Ok(entries) => credentials.learn(&used_passwords(&entries)),
            Err(failure) => tracing::warn!("{}", failure.message()),
        }
        credentials.follow_other_nodes();
        credentials
    }

    /// Takes the right to read the bundle, change it and write it back.
    async fn changing(&self) -> Result<impl Sized + Send + Sync, Failure> {
        let here = self.changing.lock().await;
        Ok((self.store.lock(Cluster::CREDENTIALS).await?, here))
    }

    /// Returns every principal's credentials, sorted by name.
    pub async fn all(&self) -> Result<Vec<Entry>, Failure> {
        entries_in(read_blob(&self.store, BLOB).await?)
    }

    async fn change<T>(
        &self,
        change: impl FnOnce(&mut Vec<Entry>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let _changing = self.changing().await?;
        let mut entries = self.all().await?;
        let used_before = used_passwords(&entries);
        let result = change(&mut entries)?;
        entries.sort_by(|a, b| (&a.credential.name, &a.principal).cmp(&(&b.credential.name, &b.principal)));
        let used = used_passwords(&entries);
        self.learn(&used);
        self.retire(used_before.into_iter().filter(|it| !used.contains(it)).collect()).await?;
        let blob = json!(Stored { version: VERSION, entries }).to_string().into_bytes();
        self.store.write_blobs(&Owner::Credentials, vec![(BLOB.into(), Some(blob))], json!({})).await?;
        Ok(result)
    }

    /// Stores credentials for a principal. `PutCredentialsRequest` explains `by_name`.
    pub async fn put(
        &self,
        principal: &Principal,
        new: Vec<Credential>,
        by_name: bool,
    ) -> Result<PutCredentialsReply, Failure> {
        let (principal, mut reply) = (principal.clone(), PutCredentialsReply::default());
        let too_many = || {
            Failure::stated(
                ErrorCode::LimitReached,
                format!("{principal} would have over {MOST} credentials, so none was stored. Import fewer."),
            )
        };
        if new.len() > MOST {
            return Err(too_many());
        }
        self.change(|entries| {
            let mut earlier: Vec<_> = entries.extract_if(.., |it| it.principal == principal).collect();
            let mut names: BTreeSet<_> = earlier.iter().map(|it| it.credential.name.clone()).collect();
            for mut credential in new {
                credential.check().map_err(|why| {
                    Failure::invalid(format!("The credential {why}, so nothing was stored."))
                })?;
                let is_same = |old: &Credential| {
                    if by_name { old.name == credential.name } else { credential.succeeds(old) }
                };
                let same = earlier.iter().enumerate().filter(|(_, it)| is_same(&it.credential));
                let closest =
                    same.min_by_key(|(_, it)| credential.origins.len().abs_diff(it.credential.origins.len()));
                let old = closest.map(|(at, _)| at).map(|at| earlier.swap_remove(at));
                let numbered = (2..).map(|number| format!("{}-{number}", credential.name));
                let free = std::iter::once(credential.name.clone())
                    .chain(numbered)
                    .find(|name| !names.contains(name));
                credential.name =
                    old.as_ref().map(|it| it.credential.name.clone()).or(free).unwrap_or_default();
                names.insert(credential.name.clone());
                reply.replaced += u32::from(old.is_some());
                let entry = Entry {
                    principal: principal.clone(),
                    credential,
                    used_by: old.map(|it| it.used_by).unwrap_or_default(),
                };
                reply.stored.push(entry.summary());
                entries.push(entry);
            }
            entries.extend(earlier);
            if names.len() > MOST { Err(too_many()) } else { Ok(reply) }
        })
        .await
    }

    pub async fn remove(&self, principal: &Principal, name: &str) -> Result<(), Failure> {
        let unknown = || {
            Failure::stated(
                ErrorCode::NotFound,
                format!(
                    "{principal} has no credential {}. `berth credential list` shows the names.",
                    quoted(name, 100)
                ),
            )
        };
        let is_it = |it: &Entry| it.principal == *principal && it.credential.name == name;
        self.change(|entries| {
            entries.iter().position(is_it).map(|at| drop(entries.remove(at))).ok_or_else(unknown)
        })
        .await
    }
}

/// Reads one blob of the credentials' bundle, if it is there.
async fn read_blob(store: &Store, blob: &'static str) -> Result<Option<Vec<u8>>, berth_store::Error> {
    let read = store.read_blobs(&Owner::Credentials, move |name| name == blob).await?;
    Ok(read.and_then(|(_, mut blobs)| blobs.remove(blob)))
}

fn entries_in(blob: Option<Vec<u8>>) -> Result<Vec<Entry>, Failure> {
    let Some(bytes) = blob else { return Ok(Vec::new()) };
    // The parser's own message could quote a value.
    let stored = serde_json::from_slice::<Stored>(&bytes).ok().filter(|it| it.version <= VERSION);
    Ok(stored.ok_or(DataRefusal::NewerCredentials(()))?.entries)
}
