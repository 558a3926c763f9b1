//! Every principal's passkeys, in the credentials' sealed bundle.

use berth_facts::DataRefusal;
use berth_passkeys::Passkey;
use berth_policy::Principal;
use berth_proto::v1::ErrorCode;
use berth_reply::{Failure, shorten};
use berth_sessions::Session;
use berth_store::Owner;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Credentials, MOST};
use crate::keyring::Keyring;

const BLOB: &str = "passkeys";
const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
struct Stored {
    version: u32,
    entries: Vec<OwnedPasskey>,
}

#[derive(Deserialize, Serialize)]
pub struct OwnedPasskey {
    pub principal: Principal,
    #[serde(flatten)]
    pub passkey: Passkey,
}

impl Credentials {
    /// Returns every principal's passkeys, sorted by name.
    pub async fn passkeys(&self) -> Result<Vec<OwnedPasskey>, Failure> {
        let Some(bytes) = super::read_blob(&self.store, BLOB).await? else { return Ok(Vec::new()) };
        // The parser's own message could quote a key.
        let stored = serde_json::from_slice::<Stored>(&bytes).ok().filter(|it| it.version <= VERSION);
        Ok(stored.ok_or(DataRefusal::NewerCredentials(()))?.entries)
    }

    /// Makes a change, which is durable on return.
    async fn change_passkeys<T>(
        &self,
        change: impl FnOnce(&mut Vec<OwnedPasskey>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let _changing = self.changing().await?;
        let mut entries = self.passkeys().await?;
        let result = change(&mut entries)?;
        entries.sort_by(|a, b| (&a.passkey.name, &a.principal).cmp(&(&b.passkey.name, &b.principal)));
        let blob = json!(Stored { version: VERSION, entries }).to_string().into_bytes();
        self.store.write_blobs(&Owner::Credentials, vec![(BLOB.into(), Some(blob))], json!({})).await?;
        Ok(result)
    }

    /// Stores passkeys durably, and returns their names. A name that is taken gets a number, since an earlier key may be
    /// the only one that its site knows.
    pub async fn put_passkeys(
        &self,
        principal: &Principal,
        new: Vec<Passkey>,
    ) -> Result<Vec<String>, Failure> {
        let storing = self.change_passkeys(|entries| {
            let mut names = Vec::new();
            for mut passkey in new {
                passkey
                    .check()
                    .map_err(|why| Failure::invalid(format!("A passkey {why}, so none was stored.")))?;
                let mut own: Vec<_> = entries
                    .iter_mut()
                    .filter(|it| it.principal == *principal)
                    .map(|it| &mut it.passkey)
                    .collect();
                if let Some(same) = own.iter_mut().find(|it| it.site == passkey.site && it.id == passkey.id) {
                    names.push(same.name.clone());
                    **same = Passkey {
                        name: same.name.clone(),
                        counter: same.counter.max(passkey.counter),
                        ..passkey
                    };
                    continue;
                } else if own.len() >= MOST {
                    let message = format!(
                        "{principal} would have over {MOST} passkeys, so none was stored. Remove some."
                    );
                    return Err(Failure::stated(ErrorCode::LimitReached, message));
                }
                let numbered = (2..).map(|number| format!("{}-{number}", passkey.name));
                let free = [passkey.name.clone()]
                    .into_iter()
                    .chain(numbered)
                    .find(|name| own.iter().all(|it| it.name != *name));
                passkey.name = free.unwrap_or_default();
                names.push(passkey.name.clone());
                entries.push(OwnedPasskey { principal: principal.clone(), passkey });
            }
            Ok(names)
        });
        storing.await
    }

    pub async fn remove_passkey(&self, principal: &Principal, name: &str) -> Result<(), Failure> {
        let message = format!(
            "{principal} has no passkey {:?}. `berth passkeys list` shows the names.",
            shorten(name, 100)
        );
        let removing = self.change_passkeys(|entries| {
            let at = entries.iter().position(|it| it.principal == *principal && it.passkey.name == name);
            at.map(|at| drop(entries.remove(at))).ok_or_else(|| Failure::stated(ErrorCode::NotFound, message))
        });
        removing.await
    }
}

impl Keyring<'_> {
    /// Returns the principal's own passkeys, and those of the owner's that its rules name.
    pub async fn passkeys(self) -> Result<Vec<OwnedPasskey>, Failure> {
        let (mut entries, lent) = (self.all.credentials.passkeys().await?, self.lent());
        entries.retain(|it| self.may_use(&it.principal, &it.passkey.name, &lent));
        entries.sort_by_cached_key(|it| (it.passkey.name.clone(), it.principal != *self.principal));
        entries.dedup_by(|a, b| a.passkey.name == b.passkey.name);
        Ok(entries)
    }

    /// Gives a passkey for one signature in `session`. Its loan and its new count are durable by then.
    pub async fn take_passkey(self, session: &Session, name: &str) -> Result<Passkey, Failure> {
        let unknown = || Failure::new(DataRefusal::UnknownPasskey(shorten(name, 120)));
        let found = self.passkeys().await?.into_iter().find(|it| it.passkey.name == name);
        let OwnedPasskey { principal, passkey } = found.ok_or_else(unknown)?;
        if principal != *self.principal && *self.principal != Principal::SiteTools {
            self.record_loan(session, name).await?;
        }
        if passkey.counter == 0 {
            return Ok(passkey);
        }
        let counting = self.all.credentials.change_passkeys(|entries| {
            let same = entries.iter_mut().find(|it| it.principal == principal && it.passkey.name == name);
            let passkey = &mut same.ok_or_else(unknown)?.passkey;
            passkey.counter = passkey.counter.saturating_add(1);
            Ok(passkey.clone())
        });
        counting.await
    }
}
