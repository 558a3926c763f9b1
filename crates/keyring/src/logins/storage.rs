//! One principal's saved logins in the store.

use berth_facts as facts;
use berth_facts::{DataRefusal, SessionRefusal};
use berth_logins::{Login, LoginName};
use berth_policy::Principal;
use berth_proto::v1::StoredLogin;
use berth_reply::Failure;
use berth_sessions::blobs::{COOKIES, MISSING, Missing, TABS};
use berth_sessions::{Session, blobs};
use berth_sitedata::{Part, Piece, SiteData};
use berth_store::{Blobs, Owner, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::OpenedLogin;
use crate::credentials::Holder;
use crate::keyring::Keyring;

/// The most logins that a principal may have. So many fit in one result whatever their names.
const MAX_LOGINS: usize = 100;
/// The name of the blob that has a login's guardians.
const GUARDIANS: &str = "guardians";

/// What a list shows of a login. It is kept unsealed, so that listing opens no login.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Summary {
    saved_at_ms: u64,
    cookies: u32,
    origins: u32,
}

impl Summary {
    fn of(self, name: String) -> StoredLogin {
        let saved_at = Timestamp(self.saved_at_ms).to_the_millisecond();
        StoredLogin { name, saved_at, cookie_count: self.cookies, origin_count: self.origins }
    }
}

impl Keyring<'_> {
    fn owner(self, name: &LoginName) -> Owner {
        Owner::Login { principal: self.principal.clone(), name: name.to_string() }
    }

    /// Lists the principal's own logins, sorted by name.
    pub async fn list(self) -> Result<Vec<StoredLogin>, Failure> {
        let logins = self.all.store.logins(self.principal).await?;
        let entry = |it: berth_store::Login| Summary::deserialize(it.summary).unwrap_or_default().of(it.name);
        Ok(logins.into_iter().map(entry).collect())
    }

    /// Tells whether there is a login of that name already.
    pub(super) async fn check_room(self, name: &LoginName) -> Result<bool, Failure> {
        let (logins, name) = (self.list().await?, name.to_string());
        let exists = logins.iter().any(|login| login.name == name);
        if !exists && logins.len() >= MAX_LOGINS {
            return Err(DataRefusal::LoginLimit(MAX_LOGINS as u64).into());
        }
        Ok(exists)
    }

    /// Stores a login durably, and tells whether it replaced another.
    pub async fn put(
        self,
        name: &LoginName,
        login: &Login,
        missing: &Missing,
    ) -> Result<(StoredLogin, bool), Failure> {
        let mut blobs = storage_blobs(login);
        blobs.insert(COOKIES.into(), json!(login.cookies).to_string().into());
        blobs.insert(MISSING.into(), json!(missing).to_string().into());
        blobs.extend(
            (!login.guardians.is_empty())
                .then(|| (GUARDIANS.into(), json!(login.guardians).to_string().into())),
        );
        let (cookies, origins) = (login.cookies.len() as u32, login.origins().len() as u32);

        let _only_writer = (
            self.all.saving_login.lock().await,
            self.all.store.lock(&format!("logins/{}", self.principal)).await?,
        );
        let replaced = self.check_room(name).await?;
        let summary = Summary { saved_at_ms: Timestamp::now().0, cookies, origins };
        self.all.store.replace_blobs(&self.owner(name), blobs, json!(summary)).await?;
        Ok((summary.of(name.to_string()), replaced))
    }

    /// Returns the names of the owner's logins and credentials that the principal may use too.
    pub(crate) fn lent(self) -> Vec<String> {
        self.all.settings.current().rules_of(self.principal).logins
    }

    /// Lists the principal's own logins, and those that it is lent.
    pub async fn usable(self) -> Result<Vec<StoredLogin>, Failure> {
        let (mut logins, lent) = (self.list().await?, self.lent());
        if !lent.is_empty() {
            let owners = Keyring { principal: &Principal::Owner, ..self }.list().await?;
            logins.extend(owners.into_iter().filter(|it| lent.contains(&it.name)));
            logins.sort_by(|a, b| a.name.cmp(&b.name));
            logins.dedup_by(|a, b| a.name == b.name);
        }
        Ok(logins)
    }

    pub async fn take(self, name: LoginName) -> Result<OpenedLogin, Failure> {
        let lender = self.lent().contains(&name.to_string()).then_some(&Principal::Owner);
        self.all.store.catch_up().await?;
        for principal in [self.principal].into_iter().chain(lender) {
            // The secrets are read first, as they are forgotten once the login is deleted.
            let secrets = self.all.credentials.held.of(&Holder::login(principal, &name));
            if let Some((login, missing)) = self.read(&Keyring { principal, ..self }.owner(&name)).await? {
                let is_lent = principal != self.principal;
                return Ok(OpenedLogin { name, login, missing, is_lent, secrets, seeded: Vec::new() });
            }
        }
        Err(self.unknown(&name).await)
    }

    /// Replaces the session's checkpoint by the login's storage.
    pub(super) async fn seed(self, session: &Session, login: &Login) -> Result<(), Failure> {
        let summary = json!({ "cookies": 0, "origins": login.origins().len() });
        Ok(self
            .all
            .store
            .replace_blobs(&Owner::Session(session.id.clone()), storage_blobs(login), summary)
            .await?)
    }

    /// Returns what its last checkpoint holds, with its tabs' sessionStorage.
    pub async fn of_session(self, session: &Session) -> Result<(Login, Missing), Failure> {
        let (mut login, missing) = self.read(&Owner::Session(session.id.clone())).await?.unwrap_or_default();
        login.guardians = session.stored_terms().guardians;
        let awake = session.awake().ok_or_else(|| Failure::new(SessionRefusal::ChromeGone(())))?;
        for (key, json) in
            SiteData::of(&awake.context, &berth_policy::Permit::for_upkeep()).export_session_storage()
        {
            login.storage.insert(Piece { key, part: Part::Session }, json);
        }
        Ok((login, missing))
    }

    async fn read(self, owner: &Owner) -> Result<Option<(Login, Missing)>, Failure> {
        let Some((_, blobs)) = self.all.store.read_blobs(owner, |name| name != TABS).await? else {
            return Ok(None);
        };
        let (mut login, missing) =
            (Login { cookies: parsed(&blobs, COOKIES)?, ..Login::default() }, parsed(&blobs, MISSING)?);
        login.guardians = parsed(&blobs, GUARDIANS)?;
        for (name, bytes) in blobs {
            if let Some(piece) = blobs::piece_of(&name).filter(|_| bytes != b"[]") {
                login.storage.insert(piece, String::from_utf8(bytes).map_err(|_| unreadable())?);
            }
        }
        Ok(Some((login, missing)))
    }

    /// Tells whether there was one.
    pub async fn remove(self, name: &LoginName) -> Result<bool, Failure> {
        if *self.principal == Principal::Owner {
            self.all.close_site_tool_sessions(&name.to_string(), None).await?;
        }
        let removed = self.all.store.remove_bundle(&self.owner(name)).await?;
        if removed {
            self.all.end_loans(self.principal, &name.to_string()).await?;
        }
        Ok(removed)
    }

    pub async fn unknown(self, name: &LoginName) -> Failure {
        let logins = self.usable().await.unwrap_or_default();
        let known = logins.into_iter().map(|login| login.name).collect();
        DataRefusal::UnknownLogin(facts::UnknownLogin { name: name.to_string(), known }).into()
    }
}

fn storage_blobs(login: &Login) -> Blobs {
    login.storage.iter().map(|(piece, json)| (blobs::name_of(piece), json.clone().into())).collect()
}

fn parsed<T: DeserializeOwned + Default>(blobs: &Blobs, name: &str) -> Result<T, Failure> {
    // The parser's own message could quote a value.
    blobs
        .get(name)
        .map_or_else(|| Ok(T::default()), |bytes| serde_json::from_slice(bytes).map_err(|_| unreadable()))
}

fn unreadable() -> Failure {
    Failure::new(DataRefusal::LoginUnreadable(()))
}
