//! Saved logins: a checkpoint's cookies and storage, kept under a name for one principal.

mod loans;
mod storage;

use berth_facts as facts;
use berth_facts::{Circumstance, DataNote, Note, SessionRefusal};
use berth_logins::{Login, LoginName};
use berth_proto::v1;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{ErrorCode, Outcome, StoredLogin};
use berth_reply::Failure;
use berth_sessions::blobs::Missing;
use berth_sessions::{Session, blobs};
use berth_sitedata::{Part, SiteData, StorageKey};
use berth_wording as wording;
use futures_util::{StreamExt, stream};

use crate::credentials::Holder;
use crate::keyring::Keyring;

pub use self::loans::{check_none_borrowed, site_tool_session_prefix};

/// Each origin that is being written has a hidden page.
const ORIGINS_AT_ONCE: usize = 4;

/// A login that has been read, and is ready to go into a session.
pub struct OpenedLogin {
    name: LoginName,
    login: Login,
    missing: Missing,
    /// Whether the login is the owner's, and another principal has opened it.
    is_lent: bool,
    /// The passwords and codes that its storage may hold, or that its sites may show again.
    secrets: Vec<String>,
    /// The keys whose storage has gone into the session's checkpoint.
    seeded: Vec<StorageKey>,
}

pub fn name(text: &str) -> Result<LoginName, Failure> {
    text.parse().map_err(Failure::invalid)
}

pub async fn save(
    keyring: Keyring<'_>,
    session: &Session,
    args: v1::SaveBrowserState,
) -> Result<Outcome, Failure> {
    let name = name(&args.name)?;
    let (login, missing, stored, replaced) = keep(keyring, session, &name).await?;

    let mut notes = session.notes.lock();
    if login.is_empty() {
        notes.add(DataNote::LoginEmpty(()));
    } else if !login.storage.is_empty() {
        notes.add(DataNote::LoginHoldsStorage(names(&login.keys())));
    }
    if missing.values().any(|it| !it.is_empty()) {
        notes.add(DataNote::LoginIncomplete(facts::Names { names: blobs::phrases(&missing) }));
    }
    if replaced {
        notes.add(DataNote::LoginReplaced(()));
    }
    let state = state(stored);
    Ok(outcome(format!("Saved {}", line(&state)), Data::State(state)))
}

/// Gives what was saved, what could not be, its entry, and whether it replaced another.
pub async fn keep(
    keyring: Keyring<'_>,
    session: &Session,
    name: &LoginName,
) -> Result<(Login, Missing, StoredLogin, bool), Failure> {
    check_none_borrowed(session)?;
    keyring.check_room(name).await?;
    let unsaved = |failure: Failure| failure.amid(Circumstance::NothingSaved(()));
    session.checkpoint_now().await.map_err(unsaved)?;
    // Without Chrome there was no checkpoint, and the last one may be from before the login.
    session.awake().ok_or_else(|| unsaved(Failure::new(SessionRefusal::ChromeGone(()))))?;
    let (login, missing) = keyring.of_session(session).await.map_err(unsaved)?;
    let credentials = &keyring.all.credentials;
    let secrets = credentials.held.of(&Holder::session(session));
    credentials.give(&secrets, &Holder::login(keyring.principal, name)).await.map_err(unsaved)?;
    let (stored, replaced) = keyring.put(name, &login, &missing).await.map_err(unsaved)?;
    Ok((login, missing, stored, replaced))
}

pub async fn load(
    keyring: Keyring<'_>,
    session: &Session,
    data: SiteData,
    args: v1::LoadBrowserState,
) -> Result<Outcome, Failure> {
    let taken = keyring.take(name(&args.name)?).await?;
    let cookie_count = taken.put_into(keyring, session, &data).await?;
    if data.tabs().iter().any(|tab| tab.url.starts_with("http")) {
        session.notes.lock().add(DataNote::LoginNeedsReload(()));
    }
    let name = taken.name.to_string();
    let text = format!("Loaded {name} · {}", cookies(cookie_count));
    Ok(outcome(text, Data::LoadedState(v1::LoadedState { name, cookie_count })))
}

pub async fn list(keyring: Keyring<'_>) -> Result<Outcome, Failure> {
    let states: Vec<_> = keyring.usable().await?.into_iter().map(state).collect();
    let lines: Vec<_> = states.iter().map(line).collect();
    let text = if lines.is_empty() { "You have no saved logins.".into() } else { lines.join("\n") };
    Ok(outcome(text, Data::States(v1::SavedStateList { states })))
}

pub async fn delete(keyring: Keyring<'_>, args: v1::DeleteBrowserState) -> Result<Outcome, Failure> {
    let name = name(&args.name)?;
    let removed = keyring.remove(&name).await?;
    let text = if removed { format!("Deleted {name}.") } else { format!("You have no saved login {name}.") };
    Ok(outcome(text, Data::DeletedState(v1::DeletedState { name: name.to_string(), removed })))
}

impl OpenedLogin {
    /// Records what a stored session is about to get. This must be durable before it has any of the data.
    async fn record_in(&self, keyring: Keyring<'_>, session: &Session) -> Result<(), Failure> {
        if self.is_lent {
            keyring.record_loan(session, &self.name.to_string()).await?;
        }
        self.pass_guardians_to(session).await?;
        keyring.all.credentials.give(&self.secrets, &Holder::session(session)).await
    }

    /// Has the session ask first, durably, if the person who signed in chose that.
    pub async fn pass_guardians_to(&self, session: &Session) -> Result<(), Failure> {
        let guardians = self.login.guardians.clone();
        if guardians.is_subset(&session.stored_terms().guardians) {
            return Ok(());
        }
        session.store_once().await?;
        // Scripts that were allowed before the person's login came must not get past their choice.
        let change = move |terms: &mut berth_store::Terms| {
            terms.scripts = false;
            terms.guardians.extend(guardians.clone());
        };
        session.change_terms(change).await
    }

    /// Makes the storage the checkpoint of a session that has never been awake. Each origin's then
    /// comes back when a page needs it, so opening costs the same however many the login has.
    pub async fn seed(&mut self, keyring: Keyring<'_>, session: &Session, tool: &str) -> Result<(), Failure> {
        let _turn = session.queue.wait(tool).await?;
        if session.is_new() && !self.login.storage.is_empty() {
            // sessionStorage is a tab's, so it waits for `put_into`.
            let of_sites = self.login.storage.extract_if(.., |piece, _| piece.part != Part::Session);
            let seeded = Login { storage: of_sites.collect(), ..Login::default() };
            session.store_once().await?;
            self.record_in(keyring, session).await?;
            keyring.seed(session, &seeded).await?;
            self.seeded = seeded.keys().into_iter().cloned().collect();
        }
        Ok(())
    }

    /// Gives the number of cookies that Chrome took. What it refuses costs nothing else, and is noted.
    pub async fn put_into(
        &self,
        keyring: Keyring<'_>,
        session: &Session,
        data: &SiteData,
    ) -> Result<u32, Failure> {
        self.record_in(keyring, session).await?;
        let Self { name, login, missing, seeded, .. } = self;
        let note = |note: DataNote| session.notes.lock().add(note);
        let (total, skipped) = (login.cookies.len() as u32, data.set_cookies(&login.cookies).await? as u32);
        if skipped > 0 {
            let login = name.to_string();
            note(DataNote::CookiesSkipped(facts::CookiesSkipped {
                login,
                skipped: skipped.into(),
                total: total.into(),
            }));
        }

        let imports: Vec<_> = login.keys().into_iter().map(|key| import(data, login, key)).collect();
        let results: Vec<_> = stream::iter(imports).buffered(ORIGINS_AT_ONCE).collect().await;
        let mut loaded: Vec<_> = seeded.iter().collect();
        for (key, result) in login.keys().into_iter().zip(results) {
            match result.map_err(Failure::from) {
                Ok(()) => loaded.extend(Some(key).filter(|key| !seeded.contains(key))),
                Err(failure) => {
                    note(DataNote::StorageNotLoaded(facts::StorageFailure {
                        key: key.to_string(),
                        why: failure.cause(),
                    }));
                }
            }
        }
        if !loaded.is_empty() {
            note(DataNote::StorageLoaded(names(&loaded)));
        }
        if missing.values().any(|it| !it.is_empty()) {
            note(DataNote::SavedWithout(facts::SavedWithout {
                login: name.to_string(),
                names: blobs::phrases(missing),
            }));
        }
        // A full disk is no reason to withhold a login that the session already has.
        match session.checkpoint_now().await {
            Err(failure) if failure.code() == ErrorCode::LimitReached => {
                session.notes.lock().add(Note::Failed(failure.cause()))
            }
            other => other?,
        }
        Ok(total.saturating_sub(skipped))
    }
}

async fn import(data: &SiteData, login: &Login, key: &StorageKey) -> berth_browser::Result<()> {
    let pieces = login.storage.iter().filter(|(piece, _)| piece.key == *key);
    let parts: Vec<_> = pieces.map(|(piece, json)| (piece.part, json.clone())).collect();
    data.import(key, &parts).await
}

fn outcome(text: String, data: Data) -> Outcome {
    Outcome { text, data: Some(data), ..Default::default() }
}

fn state(StoredLogin { name, saved_at, cookie_count, .. }: StoredLogin) -> v1::SavedState {
    v1::SavedState { name, saved_at, cookie_count }
}

fn line(state: &v1::SavedState) -> String {
    format!("{} · {} · {}", state.name, cookies(state.cookie_count), state.saved_at)
}

fn cookies(count: u32) -> String {
    wording::counted(count.into(), "cookie")
}

fn names(all: &[impl ToString]) -> facts::Names {
    facts::Names { names: all.iter().map(ToString::to_string).collect() }
}
