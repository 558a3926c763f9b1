//! In a cluster, the registry has only the sessions that this node holds. It takes one up for a request, and lets go of it
//! once it is hibernated.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use berth_egress_link::Rules;
use berth_facts::{Rest, SessionRefusal};
use berth_reply::Failure;
use berth_store::cluster::{Cluster, FileSet, NotCreated, SessionRow};
use berth_store::{ExpiredRecord, Owner, SessionId, SessionRecord};
use futures_util::future::{OptionFuture, join_all};
use parking_lot::Mutex;
use tokio::sync::{OwnedRwLockReadGuard, RwLock};
use tokio::time::{Instant, timeout};

use super::Sessions;
use crate::checkpoints::TabOverview;
use crate::session::{Overview, RestReason, Session};

/// How long a move waits for a session's requests. Later ones wait behind it meanwhile.
const MOVE_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Holdings(Mutex<HashMap<SessionId, Arc<Holding>>>);

struct Holding {
    /// Requests read this. It is written while the session comes or goes.
    is_held: Arc<RwLock<bool>>,
    used_at: Mutex<Instant>,
    /// Whatever ends the session has a clone of this until it is done.
    endings: Arc<()>,
}

/// The session stays on this node for as long as this exists.
pub struct Hold {
    holding: Arc<Holding>,
    _is_held: OwnedRwLockReadGuard<bool>,
}

impl Drop for Hold {
    fn drop(&mut self) {
        *self.holding.used_at.lock() = Instant::now();
    }
}

impl Holdings {
    fn get(&self, id: &str) -> Option<Arc<Holding>> {
        self.0.lock().get(id).cloned()
    }

    fn entry(&self, id: &SessionId) -> Arc<Holding> {
        let new =
            || Holding { is_held: Arc::default(), used_at: Instant::now().into(), endings: Arc::default() };
        self.0.lock().entry(id.clone()).or_insert_with(|| Arc::new(new())).clone()
    }

    fn is_current(&self, id: &str, holding: &Arc<Holding>) -> bool {
        self.get(id).is_some_and(|it| Arc::ptr_eq(&it, holding))
    }

    fn remove(&self, id: &str, holding: &Arc<Holding>) {
        self.0.lock().retain(|known, it| known.as_str() != id || !Arc::ptr_eq(it, holding));
    }

    /// Keeps the session here while it is being ended.
    pub(super) fn ending(&self, id: &str) -> Option<Arc<()>> {
        self.get(id).map(|it| it.endings.clone())
    }
}

impl Sessions {
    pub fn cluster(&self) -> Option<&Cluster> {
        self.resources.store.cluster()
    }

    /// Lists the sessions that this node holds, open or ended, each with the time since its last request.
    pub fn held_here(&self) -> Vec<(SessionId, Duration)> {
        self.holdings.0.lock().iter().map(|(id, it)| (id.clone(), it.used_at.lock().elapsed())).collect()
    }

    /// Keeps a session here, if it is here. It waits while the session comes or goes.
    pub async fn hold(&self, id: &str) -> Option<Hold> {
        let holding = self.holdings.get(id)?;
        let _is_held = holding.is_held.clone().read_owned().await;
        (*_is_held && self.holdings.is_current(id, &holding)).then(|| Hold { holding, _is_held })
    }

    /// Makes this node the holder of a session, unless another is or there is no such session.
    pub async fn take_up(self: &Arc<Self>, id: &SessionId) -> Result<Option<Hold>, Failure> {
        let (sessions, id) = (self.clone(), id.clone());
        // In a task of its own, so that it is never left half taken.
        tokio::spawn(async move {
            if let Some(hold) = sessions.hold(id.as_str()).await {
                return Ok(Some(hold));
            }
            let holding = sessions.holdings.entry(&id);
            let mut is_held = holding.is_held.clone().write_owned().await;
            if !*is_held && sessions.holdings.is_current(id.as_str(), &holding) {
                let taken = sessions.bring_in(&id).await;
                *is_held = matches!(taken, Ok(true));
                if !*is_held {
                    sessions.holdings.remove(id.as_str(), &holding);
                }
                taken?;
            }
            Ok(is_held.then(|| Hold { holding, _is_held: is_held.downgrade() }))
        })
        .await
        .map_err(Failure::unavailable)?
    }

    async fn bring_in(&self, id: &SessionId) -> Result<bool, Failure> {
        let Some(cluster) = self.cluster() else { return Ok(false) };
        let Some(row) = cluster.take_session::<Overview>(id.as_str()).await? else { return Ok(false) };
        let overview = row.overview.clone();
        let loaded = self.load_taken(cluster, row).await;
        if loaded.is_err() {
            let _ = cluster.release(id.as_str(), overview.as_ref()).await;
            cluster.drop_files(&FileSet::Session(id.clone())).await;
        }
        loaded.map(|()| true)
    }

    async fn load_taken(&self, cluster: &Cluster, row: SessionRow<Overview>) -> Result<(), Failure> {
        let SessionRow { record, ended_at, must_close, overview, .. } = row;
        let (id, files) = (record.id.clone(), FileSet::Session(record.id.clone()));
        // Its links and its secrets may have changed a moment ago.
        let (_, _, expired, carried) = tokio::try_join!(
            cluster.catch_up(),
            cluster.pull_files(&files),
            cluster.get::<ExpiredRecord>(id.as_str()),
            cluster.get_sealed(id.as_str())
        )?;
        if ended_at.is_some() || expired.is_some() {
            if ended_at.is_none() {
                self.resources.store.remove::<SessionRecord>(vec![id.to_string()]).await?;
            }
            self.ended.take_up(cluster, &id, &self.files).await?;
            self.stories.take_up(&id);
            self.table.lock().gone.add_ended_elsewhere(id, record.principal, expired);
            return Ok(());
        }
        let cause = if overview.is_some() { Rest::Hibernated } else { Rest::NodeStopped };
        let Overview { tabs, page, notes, .. } = overview.unwrap_or_default();
        let tabs = match tabs {
            Some(tabs) => tabs,
            None => TabOverview::read(&self.resources.store, &Owner::Session(id.clone())).await,
        };
        let session = Arc::new(Session::restored(record, (cause, tabs), &self.files, self.resources.clone()));
        session.unpack(carried, page, &notes);
        self.table.lock().open.insert(id, session.clone());
        if must_close { self.close(session).await } else { Ok(()) }
    }

    /// Adds a new session to the cluster, and to this node's registry.
    pub(super) async fn create(
        &self,
        cluster: &Cluster,
        session: Arc<Session>,
    ) -> Result<Arc<Session>, Failure> {
        let (record, settings) = (session.record(), self.resources.settings.current());
        let (own, all) = (settings.rules_of(&record.principal).sessions, settings.limits.sessions);
        let holding = self.holdings.entry(&session.id);
        let mut is_held = holding.is_held.write().await;
        let refusal = match cluster.create_session(&record, own, all).await {
            Ok(Ok(())) => {
                self.table.lock().open.insert(session.id.clone(), session.clone());
                *is_held = true;
                return Ok(session);
            }
            Ok(Err(NotCreated::NameTaken)) => SessionRefusal::OnOtherNode(()).into(),
            Ok(Err(NotCreated::PrincipalFull)) => {
                super::too_many(own.unwrap_or_default(), record.principal.section())
            }
            Ok(Err(NotCreated::Full)) => super::too_many(all, "[limits]".into()),
            Err(error) => error.into(),
        };
        self.holdings.remove(session.id.as_str(), &holding);
        Err(refusal)
    }

    /// Gives up a session that nothing uses, and returns whether it is gone. With a reason to `rest`, it hibernates an awake
    /// one first, and later requests wait for the move. This must not be cancelled.
    pub async fn let_go(&self, id: &SessionId, rest: Option<RestReason>) -> Result<bool, Failure> {
        let (Some(cluster), Some(holding)) = (self.cluster(), self.holdings.get(id.as_str())) else {
            return Ok(true);
        };
        // The slow part comes first, while requests can still run.
        let files = FileSet::Session(id.clone());
        if *holding.is_held.read().await {
            cluster.push_files_and_logs(&files).await?;
        }
        let patience = if rest.is_some() { MOVE_PATIENCE } else { Duration::ZERO };
        let Ok(mut is_held) = timeout(patience, holding.is_held.write()).await else { return Ok(false) };
        if Arc::strong_count(&holding.endings) > 1 {
            return Ok(false);
        }
        let mut overview = Some(Overview { story: self.stories.title_of(id), ..Overview::default() });
        match self.get(id.as_str()) {
            _ if !*is_held => overview = None,
            Some(session) if !session.queue.is_idle() => return Ok(false),
            Some(session) if session.is_new() => return self.close(session).await.map(|()| false),
            Some(session) => {
                let work = session.loaded_work();
                if let Some(reason) = rest {
                    session.rest_to_move(reason).await?;
                }
                if session.awake().is_some() {
                    return Ok(false);
                }
                OptionFuture::from(work.as_ref().map(|it| it.flush())).await;
                overview = Some(session.pack().await?);
            }
            None => self.finish_closing(id.as_str()).await?,
        }
        if *is_held {
            cluster.push_files_and_logs(&files).await?;
        }
        *is_held = false;
        self.forget(id);
        let released = cluster.release(id.as_str(), overview.as_ref()).await;
        cluster.drop_files(&files).await;
        self.holdings.remove(id.as_str(), &holding);
        Ok(released.map(|()| true)?)
    }

    /// Is rid of sessions that other nodes have taken. Their pages have no network when this returns.
    pub async fn drop_lost(&self, ids: Vec<String>) {
        let drop_one = async |id: SessionId| {
            if let Some(session) = self.forget(&id) {
                self.table.lock().gone.add_moved(id.clone(), session.principal());
                session.ended.cancel();
                if let Some(awake) = session.awake() {
                    awake.set_rules(Rules::closed()).await;
                    session.hibernate(&awake, Rest::NodeStopped);
                    tokio::spawn(async move { awake.close().await });
                }
                OptionFuture::from(session.loaded_work().as_ref().map(|it| it.end())).await;
                OptionFuture::from(session.recorder().as_ref().map(|it| it.end())).await;
            }
            OptionFuture::from(
                self.cluster().map(async |it| it.drop_files(&FileSet::Session(id.clone())).await),
            )
            .await;
            self.holdings.0.lock().remove(&id);
        };
        join_all(ids.into_iter().map(|id| drop_one(id.into()))).await;
    }

    fn forget(&self, id: &SessionId) -> Option<Arc<Session>> {
        self.ended.let_go(id);
        self.stories.let_go(id);
        self.table.lock().open.remove(id)
    }
}
