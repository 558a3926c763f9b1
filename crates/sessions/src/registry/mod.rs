//! Every session, by its id.

mod background;
mod holding;
mod lending;
mod lists;
mod stopping;

use std::collections::HashMap;
use std::sync::Arc;

use berth_facts as facts;
use berth_facts::{Circumstance, Rest, SessionRefusal};
use berth_files::Files;
use berth_policy::Principal;
use berth_reply::Failure;
use berth_store::{ExpiredRecord, Owner, SessionId, SessionRecord, Terms, Timestamp};
use parking_lot::Mutex;
use tokio::sync::watch;

pub use self::holding::Hold;
use crate::attached;
use crate::checkpoints::TabOverview;
use crate::ended::EndedSessions;
use crate::resources::Resources;
use crate::session::{REF_BLOCK, Session};
use crate::stories::Stories;
use crate::tombstones::Tombstones;

/// The registry of every principal's sessions.
pub struct Sessions {
    resources: Arc<Resources>,
    pub files: Files,
    pub ended: EndedSessions,
    pub stories: Stories,
    table: Mutex<Table>,
    holdings: holding::Holdings,
    /// How many stored records could not be read.
    pub damaged: usize,
}

#[derive(Default)]
struct Table {
    open: HashMap<SessionId, Arc<Session>>,
    gone: Tombstones,
}

/// What `open_browser_session` asks for.
pub struct SessionSpec {
    pub name: Option<String>,
    pub viewport: (u32, u32),
    pub mobile: bool,
    pub allow: Option<Vec<String>>,
    pub is_in_own_browser: bool,
}

impl Sessions {
    /// Loads the stored sessions. Every stored session starts out hibernated. A node of a cluster starts with none.
    pub async fn load(resources: Resources, files: Files) -> Result<Self, berth_store::Error> {
        let (store, resources) = (resources.store.clone(), Arc::new(resources));
        let (stories, holdings) = (Stories::load(files.stories()), Default::default());
        if store.cluster().is_some() {
            let (ended, table) = (EndedSessions::none(&store), Mutex::default());
            return Ok(Self { resources, files, ended, stories, table, holdings, damaged: 0 });
        }
        let (sessions, mut expired) =
            (store.load::<SessionRecord>().await?, store.load::<ExpiredRecord>().await?);
        let mut table = Table::default();
        expired.records.sort_by_key(|record| record.expired_at);
        let mut forgotten = Vec::new();
        for record in expired.records {
            forgotten.extend(table.gone.add_expired(record));
        }
        let mut half_expired = Vec::new();
        for record in sessions.records {
            if table.gone.has_expired(record.id.as_str(), &record.principal) {
                half_expired.push(record.id.to_string());
            } else {
                let tabs = TabOverview::read(&store, &Owner::Session(record.id.clone())).await;
                table.open.insert(
                    record.id.clone(),
                    Arc::new(Session::restored(
                        record,
                        (Rest::BerthRestarted, tabs),
                        &files,
                        resources.clone(),
                    )),
                );
            }
        }
        store.remove::<SessionRecord>(half_expired).await?;
        store.remove::<ExpiredRecord>(forgotten).await?;
        let (ended, damaged_ended) =
            EndedSessions::load(&store, &files, |id| table.open.contains_key(id)).await?;
        // A damaged record may yet be repaired, so its files are kept.
        let has_damaged_records = !sessions.damaged.is_empty() || damaged_ended > 0;
        files.sweep(|id| table.open.contains_key(id) || ended.has(id) || has_damaged_records);
        let damaged = sessions.damaged.len() + expired.damaged.len() + damaged_ended;
        Ok(Self { resources, files, ended, stories, table: Mutex::new(table), holdings, damaged })
    }

    /// Returns the session of that name, or else a new one, which has neither a context nor a stored record yet.
    pub async fn claim(&self, principal: &Principal, wanted: &SessionSpec) -> Result<Arc<Session>, Failure> {
        let (cluster, session) = {
            let mut table = self.table.lock();
            if let Some(name) = &wanted.name
                && let Some(found) =
                    table.open.values().find(|it| it.belongs_to(principal) && it.is_named(name))
            {
                return Ok(found.clone());
            }
            let session = self.new_session(principal, wanted)?;
            let Some(cluster) = self.cluster() else {
                table.check_limits(principal, &self.resources.settings.current())?;
                table.open.insert(session.id.clone(), session.clone());
                return Ok(session);
            };
            (cluster, session)
        };
        Box::pin(self.create(cluster, session)).await
    }

    fn new_session(&self, principal: &Principal, wanted: &SessionSpec) -> Result<Arc<Session>, Failure> {
        let id = SessionId::generate().map_err(berth_store::Error::NoRandomness)?;
        let record = SessionRecord {
            name: wanted.name.clone(),
            viewport: wanted.viewport,
            mobile: wanted.mobile,
            refs_below: REF_BLOCK,
            terms: Terms {
                allow: wanted.allow.clone(),
                is_in_own_browser: wanted.is_in_own_browser,
                ..Terms::default()
            },
            ..SessionRecord::new(id, principal.clone(), Timestamp::now())
        };
        Ok(Arc::new(Session::new(record, &self.files, self.resources.clone())))
    }

    pub fn find(&self, principal: &Principal, id: &str) -> Result<Arc<Session>, Failure> {
        let found = self.table.lock().find(principal, id);
        found.map_err(|failure| self.mention_artifacts(failure, principal, id))
    }

    /// Finds a session and counts that as use, so that it cannot expire before its call is queued. Fails if it has
    /// a login that is no longer lent.
    pub fn find_for_use(&self, principal: &Principal, id: &str) -> Result<Arc<Session>, Failure> {
        let found = self.table.lock().find(principal, id).inspect(|session| session.touch());
        let session = found.map_err(|failure| self.mention_artifacts(failure, principal, id))?;
        session.check_loans().map(|()| session)
    }

    fn mention_artifacts(&self, failure: Failure, principal: &Principal, id: &str) -> Failure {
        match self.ended.folder(principal, id) {
            Some(_) => failure.amid(Circumstance::FilesAreKept(())),
            None => failure,
        }
    }

    /// Says why a session of this principal's is no longer there.
    pub fn explain(&self, principal: &Principal, id: &str) -> Failure {
        self.table.lock().gone.explain(id, principal)
    }

    /// Finds the session of that name among one principal's, or else the only one among everyone's.
    pub fn named(&self, name: &str, principal: Option<&Principal>) -> Option<Arc<Session>> {
        let table = self.table.lock();
        let named: Vec<_> = table.open.values().filter(|it| it.is_named(name) && !it.is_new()).collect();
        let own = named.iter().find(|it| it.belongs_to(principal.unwrap_or(&Principal::Owner)));
        own.or(named.first().filter(|_| principal.is_none() && named.len() == 1)).map(|it| Arc::clone(it))
    }

    /// Finds the awake session that was used last.
    pub fn last_used_awake(&self) -> Option<Arc<Session>> {
        let open: Vec<_> = self.table.lock().open.values().cloned().collect();
        open.into_iter().filter(|it| it.awake().is_some()).max_by_key(|it| it.record().last_used_at)
    }

    pub fn projects(&self) -> &berth_project_link::Projects {
        &self.resources.projects
    }

    /// Finds a session by its id, whichever principal it belongs to.
    pub fn get(&self, id: &str) -> Option<Arc<Session>> {
        self.table.lock().open.get(id).cloned()
    }

    /// Returns every opened session, oldest first.
    pub fn all(&self) -> Vec<Arc<Session>> {
        let mut all: Vec<_> = self.table.lock().open.values().filter(|it| !it.is_new()).cloned().collect();
        all.sort_by_cached_key(|session| (session.record().created_at, session.id.clone()));
        all
    }

    pub fn of(&self, principal: &Principal) -> Vec<Arc<Session>> {
        self.all().into_iter().filter(|session| session.belongs_to(principal)).collect()
    }

    /// Fails if the disk has no room for another session.
    pub fn check_room(&self) -> Result<(), Failure> {
        Ok(self.resources.store.check_room()?)
    }

    /// Returns a receiver that is signalled whenever a session has become awake.
    pub fn wakes(&self) -> watch::Receiver<()> {
        self.resources.wakes.subscribe()
    }

    /// Keeps Chrome, and with it the spare context, for a session that is likely to come within this time.
    pub fn expect_another(&self, within: std::time::Duration) {
        self.resources.chrome.keep_for(within);
    }

    /// Whether a spare context is ready for the next session.
    pub fn has_spare(&self) -> bool {
        self.resources.spare.is_filled()
    }

    /// Returns Chrome's ids of the contexts that a session may yet take back.
    pub async fn recorded_contexts(&self) -> Result<Vec<String>, berth_store::Error> {
        attached::recorded_contexts(&self.resources.store).await
    }

    pub fn count(&self) -> u32 {
        self.table.lock().open.len() as u32
    }

    /// Takes it out at once. The rest goes on whether or not the result is awaited.
    pub fn close(&self, session: Arc<Session>) -> impl Future<Output = Result<(), Failure>> + use<> {
        let mut table = self.table.lock();
        if table.open.remove(&session.id).is_some() {
            table.gone.add_closed(session.id.clone(), session.record().principal);
        }
        session.ended.cancel();
        let (store, ended, stories) =
            (self.resources.store.clone(), self.ended.clone(), self.stories.clone());
        detach(self.holdings.ending(session.id.as_str()), async move {
            // The record first: a crash in between must not leave a session that has lost its logins.
            let removing = async {
                ended.adopt(&session).await?;
                store.remove::<SessionRecord>(vec![session.id.to_string()]).await
            };
            let removed = removing.await;
            session.end(stories).await;
            removed.and(ended.finish(&session).await)
        })
    }

    /// Answers a close that comes again, since the first may not have reached the disk.
    pub async fn close_again(&self, principal: &Principal, id: &str) -> Result<(), Failure> {
        if !self.table.lock().gone.has(id, principal) {
            return Err(self.explain(principal, id));
        }
        self.finish_closing(id).await.map_err(not_stored)
    }

    /// Stores that a session has ended, which may have failed when it was closed.
    pub async fn finish_closing(&self, id: &str) -> Result<(), berth_store::Error> {
        self.ended.store_record(id).await?;
        self.resources.store.remove::<SessionRecord>(vec![id.to_owned()]).await
    }

    /// Declines when the session has a name, is held, or was used after `last_used_at`.
    pub async fn expire(&self, id: &str, last_used_at: Timestamp) -> Result<bool, Failure> {
        let (session, expired, forgotten) = {
            let mut table = self.table.lock();
            let Some(session) = table.open.get(id).cloned() else { return Ok(false) };
            let SessionRecord { id, principal, name, last_used_at: used, .. } = session.record();
            if name.is_some() || used != last_used_at || session.held().is_some() {
                return Ok(false);
            }
            table.open.remove(&id);
            let expired = ExpiredRecord { id, principal, expired_at: Timestamp::now() };
            (session, expired.clone(), table.gone.add_expired(expired))
        };
        let (store, ended, stories) =
            (self.resources.store.clone(), self.ended.clone(), self.stories.clone());
        let expiring = detach(self.holdings.ending(id), async move {
            let storing = async {
                ended.adopt(&session).await?;
                store.put(expired.id.as_str(), &expired).await
            };
            let stored = storing.await;
            session.end(stories).await;
            stored.and(ended.finish(&session).await)?;
            store.remove::<SessionRecord>(vec![expired.id.to_string()]).await?;
            // In a cluster such a record goes with its session's row.
            if store.cluster().is_some() { Ok(()) } else { store.remove::<ExpiredRecord>(forgotten).await }
        });
        expiring.await.map(|()| true)
    }
}

impl Table {
    fn check_limits(&self, principal: &Principal, settings: &berth_config::Settings) -> Result<(), Failure> {
        let own = || self.open.values().filter(|it| it.belongs_to(principal)).count();
        match (settings.rules_of(principal).sessions, settings.limits.sessions) {
            (Some(most), _) if own() >= most as usize => Err(too_many(most, principal.section())),
            (_, most) if self.open.len() >= most as usize => Err(too_many(most, "[limits]".into())),
            _ => Ok(()),
        }
    }

    fn find(&self, principal: &Principal, id: &str) -> Result<Arc<Session>, Failure> {
        let session = self.open.get(id).filter(|session| session.belongs_to(principal));
        session.cloned().ok_or_else(|| self.gone.explain(id, principal))
    }
}

fn too_many(most: u32, section: String) -> Failure {
    SessionRefusal::SessionLimit(facts::Limit { most: most.into(), section }).into()
}

/// Runs `work` whether or not its result is awaited, and keeps the `guard` until it is done.
fn detach(
    guard: Option<Arc<()>>,
    work: impl Future<Output = Result<(), berth_store::Error>> + Send + 'static,
) -> impl Future<Output = Result<(), Failure>> {
    let task = tokio::spawn(async move { (work.await, drop(guard)).0 });
    async { task.await.map_err(Failure::unavailable)?.map_err(not_stored) }
}

fn not_stored(error: berth_store::Error) -> Failure {
    Failure::from(error).amid(Circumstance::ClosingNotStored(()))
}
