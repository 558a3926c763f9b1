//! The table of sessions: which node holds each, and lists that cost the same however many there are.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_postgres::Row;

use berth_types::{Principal, SessionId, Timestamp};

use super::postgres::Parameters;
use super::records::readable;
use super::{Cluster, Peer, malformed};
use crate::error::ClusterError;
use crate::record::encode;
use crate::{Error, SessionRecord};

/// Each session with the address of the node that holds it, if that has a lease.
const WITH_HOLDER: &str =
    "SELECT s.*, n.address FROM berth.sessions s LEFT JOIN berth.live_nodes n ON n.id = s.node";
/// The topic that says that some sessions must be closed.
const CLOSING: &str = "closing";

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Id(&'a str),
    /// The open session of that name among one principal's.
    Name(&'a str, &'a Principal),
    /// What an operator means by a name: the owner's session, the only one so named, or the last that has ended.
    AnyName(&'a str),
    /// The session that was used last, of those that a node holds.
    LastUsed,
}

pub struct Location {
    pub id: SessionId,
    pub principal: Principal,
    pub is_open: bool,
    pub holder: Option<Peer>,
}

#[derive(Clone, Copy)]
pub enum Which<'a> {
    /// A principal's open sessions, the newest first.
    Of(&'a Principal),
    /// Everyone's open sessions, the one used last first.
    Open,
    WithPermissions,
    /// The one that ended last first.
    Ended,
    /// A principal's ended sessions that still have artifacts.
    EndedWithFiles(&'a Principal),
    /// Those that no node holds, and that must be closed, or have no name and were last used before then.
    Due(Timestamp),
}

pub struct SessionRow<T> {
    pub record: SessionRecord,
    pub ended_at: Option<Timestamp>,
    pub must_close: bool,
    /// What its last holder left with [`Cluster::release`].
    pub overview: Option<T>,
    pub holder: Option<Peer>,
}

pub enum NotCreated {
    NameTaken,
    PrincipalFull,
    Full,
}

impl Cluster {
    pub async fn locate(&self, wanted: Wanted<'_>) -> Result<Option<Location>, Error> {
        let find = async |condition: &str, texts: &[&str]| {
            if texts.iter().any(|it| it.contains('\0')) {
                return Ok(None);
            }
            let parameters: Vec<_> = texts.iter().map(|it| it as _).collect();
            self.0.database.first(&format!("{WITH_HOLDER} WHERE {condition} LIMIT 1"), &parameters).await
        };
        let row = match wanted {
            Wanted::Id(id) => find("s.id = $1", &[id]).await?,
            Wanted::Name(name, whose) => {
                find("name = $1 AND principal = $2 AND ended_at IS NULL", &[name, &whose.to_string()]).await?
            }
            Wanted::AnyName(name) => {
                let open = "name = $1 AND ended_at IS NULL AND (principal = 'owner' OR \
                            (SELECT count(*) FROM berth.sessions WHERE name = $1 AND ended_at IS NULL) = 1)";
                match find(open, &[name]).await? {
                    None => {
                        find("name = $1 AND ended_at IS NOT NULL ORDER BY ended_at DESC", &[name]).await?
                    }
                    found => found,
                }
            }
            Wanted::LastUsed => {
                find("n.id IS NOT NULL AND ended_at IS NULL ORDER BY last_used_at DESC", &[]).await?
            }
        };
        Ok(row.map(|row| Location {
            id: row.get::<_, String>("id").into(),
            principal: row.get::<_, String>("principal").into(),
            is_open: row.get::<_, Option<i64>>("ended_at").is_none(),
            holder: Peer::of(&row),
        }))
    }

    /// Lists sessions, without those whose record cannot be read.
    pub async fn sessions<T: DeserializeOwned>(
        &self,
        which: Which<'_>,
        limit: usize,
    ) -> Result<Vec<SessionRow<T>>, Error> {
        let select = async |condition: &str, parameters: Parameters<'_>| {
            self.0
                .database
                .query(&format!("{WITH_HOLDER} WHERE is_stored AND {condition} LIMIT {limit}"), parameters)
                .await
        };
        let rows = match which {
            Which::Of(whose) => {
                select("ended_at IS NULL AND principal = $1 ORDER BY created_at DESC", &[&whose.to_string()])
                    .await
            }
            Which::Open => select("ended_at IS NULL ORDER BY last_used_at DESC", &[]).await,
            Which::WithPermissions => select("ended_at IS NULL AND has_permissions", &[]).await,
            Which::Ended => select("ended_at IS NOT NULL ORDER BY ended_at DESC", &[]).await,
            Which::EndedWithFiles(whose) => {
                let condition = "ended_at IS NOT NULL AND principal = $1 AND s.id IN \
                                 (SELECT session FROM berth.records WHERE kind = 'ended') ORDER BY ended_at DESC";
                select(condition, &[&whose.to_string()]).await
            }
            Which::Due(before) => {
                let condition = "ended_at IS NULL AND n.id IS NULL AND (must_close OR (name IS NULL AND last_used_at < $1))";
                select(condition, &[&(before.0 as i64)]).await
            }
        };
        Ok(rows?.iter().filter_map(|row| self.session_of(row, Peer::of(row)).ok()).collect())
    }

    /// Counts the open sessions of one principal, or of all.
    pub async fn count_sessions(&self, principal: Option<&Principal>) -> Result<u64, Error> {
        let statement =
            "SELECT coalesce(sum(sessions), 0)::bigint FROM berth.counts WHERE principal = $1 OR $1 IS NULL";
        let row = self.0.database.first(statement, &[&principal.map(Principal::to_string)]).await?;
        Ok(row.map_or(0, |row| row.get::<_, i64>(0) as u64))
    }

    /// Lists the principals that have an open session.
    pub async fn principals(&self) -> Result<Vec<String>, Error> {
        let rows =
            self.0.database.query("SELECT principal FROM berth.counts WHERE sessions > 0", &[]).await?;
        Ok(rows.iter().map(|row| row.get(0)).collect())
    }

    /// Lists the ids of a principal's open sessions.
    pub async fn session_ids(&self, principal: &Principal) -> Result<Vec<SessionId>, Error> {
        let statement = "SELECT id FROM berth.sessions WHERE principal = $1 AND ended_at IS NULL";
        self.ids(statement, &[&principal.to_string()]).await
    }

    /// Picks the sessions that are open, or have ended and still have artifacts.
    pub async fn with_data(&self, ids: &[String]) -> Result<Vec<SessionId>, Error> {
        let statement = "SELECT id FROM berth.sessions WHERE id = ANY ($1) AND (ended_at IS NULL OR node IS NOT NULL \
                         OR EXISTS (SELECT FROM berth.records WHERE kind = 'ended' AND key = id))";
        self.ids(statement, &[&ids]).await
    }

    /// Lists the open sessions that the node with this id holds.
    pub async fn held_by(&self, node: &str) -> Result<Vec<SessionId>, Error> {
        self.ids("SELECT id FROM berth.sessions WHERE node = $1 AND ended_at IS NULL ORDER BY id", &[&node])
            .await
    }

    /// Adds a session that this node holds. Unless its record is then put, it ends with the node.
    pub async fn create_session(
        &self,
        record: &SessionRecord,
        most_of_principal: Option<u32>,
        most: u32,
    ) -> Result<Result<(), NotCreated>, Error> {
        self.check_lease()?;
        let (id, whose, bytes) = (record.id.as_str(), record.principal.to_string(), encode(record));
        let (bytes, at) = (bytes.map_err(|_| malformed("A session"))?, record.created_at.0 as i64);
        let (own, all) = (most_of_principal.map(i64::from), i64::from(most));
        let statement = "SELECT berth.create_session($1, $2, $3, $4, $5, $6, $7, $8)";
        let parameters: Parameters = &[&self.0.id, &id, &whose, &record.name, &at, &bytes, &own, &all];
        let row = self.0.database.first(statement, parameters).await?;
        Ok(match row.as_ref().and_then(|row| row.get(0)) {
            None => {
                self.0.epochs.lock().insert(id.into(), 0);
                Ok(())
            }
            Some("name") => Err(NotCreated::NameTaken),
            Some("principal") => Err(NotCreated::PrincipalFull),
            Some(_) => Err(NotCreated::Full),
        })
    }

    /// Makes this node the session's holder. Gives nothing if another is, or there is no such session.
    pub async fn take_session<T: DeserializeOwned>(&self, id: &str) -> Result<Option<SessionRow<T>>, Error> {
        self.check_lease()?;
        let taken =
            self.0.database.first("SELECT * FROM berth.take_session($1, $2)", &[&self.0.id, &id]).await?;
        let Some(row) = taken else { return Ok(None) };
        self.0.epochs.lock().insert(id.into(), row.get("epoch"));
        self.session_of(&row, None).map(Some)
    }

    /// Gives a session up, whose pages must be gone. Even if this fails, this node can no longer write to it.
    pub async fn release(&self, id: &str, overview: Option<&impl Serialize>) -> Result<(), Error> {
        self.forget_session(id);
        let overview = overview.map(|it| self.seal_record(id, it)).transpose()?;
        let statement = "WITH unopened AS (DELETE FROM berth.sessions WHERE id = $1 AND node = $2 AND NOT is_stored) \
                         UPDATE berth.sessions SET node = NULL, overview = $3 WHERE id = $1 AND node = $2 AND is_stored";
        self.0.database.query(statement, &[&id, &self.0.id, &overview]).await.map(drop)
    }

    /// Has every session closed that has the owner's login `name` on loan, and returns once none of them runs.
    pub async fn close_borrowers(&self, name: &str) -> Result<(), Error> {
        self.have_closed("$1 = ANY (borrowed)", &[&name]).await
    }

    /// Has a principal's sessions closed whose names begin with `prefix`, but for the one named `kept`.
    pub async fn close_named(
        &self,
        whose: &Principal,
        prefix: &str,
        kept: Option<&str>,
    ) -> Result<(), Error> {
        let condition = "principal = $1 AND starts_with(name, $2) AND name IS DISTINCT FROM $3";
        self.have_closed(condition, &[&whose.to_string(), &prefix, &kept]).await
    }

    /// Has `close` called with the sessions here that another node wants closed.
    pub fn follow_closings(&self, close: impl Fn(Vec<SessionId>) + Clone + Send + Sync + 'static) {
        let cluster = self.clone();
        self.follow(CLOSING, move || {
            let (cluster, close) = (cluster.clone(), close.clone());
            Box::pin(async move {
                let statement =
                    "SELECT id FROM berth.sessions WHERE node = $1 AND must_close AND ended_at IS NULL";
                cluster.ids(statement, &[&cluster.0.id]).await.map(close)
            })
        });
    }

    async fn have_closed(&self, condition: &str, parameters: Parameters<'_>) -> Result<(), Error> {
        self.check_lease()?;
        let statement = format!(
            "WITH marked AS (UPDATE berth.sessions SET must_close = true WHERE ended_at IS NULL AND NOT must_close \
             AND {condition} RETURNING id) SELECT berth.announce('{CLOSING}') WHERE EXISTS (SELECT FROM marked)"
        );
        if self.0.database.first(&statement, parameters).await?.is_some() {
            self.spread().await
        } else {
            Ok(())
        }
    }

    pub(super) fn epoch_of(&self, id: &str) -> Result<i64, Error> {
        self.0.epochs.lock().get(id).copied().ok_or_else(|| ClusterError::Moved.into())
    }

    /// Forgets, and lists, the sessions that this node held and no longer does.
    pub(super) async fn forget_lost_sessions(&self) -> Result<Vec<String>, Error> {
        let rows = self
            .0
            .database
            .query("SELECT id, epoch FROM berth.sessions WHERE node = $1", &[&self.0.id])
            .await?;
        let mut lost = self.0.epochs.lock().clone();
        for row in rows {
            lost.remove(row.get::<_, &str>(0));
        }
        lost.keys().for_each(|id| self.forget_session(id));
        Ok(lost.into_keys().collect())
    }

    fn forget_session(&self, id: &str) {
        self.0.epochs.lock().remove(id);
        self.0.files.forget(id);
    }

    /// Stores the record of a session that this node holds. Returns false if it is not as `expected`.
    pub(super) async fn write_session(
        &self,
        id: &str,
        expected: Option<&[u8]>,
        bytes: &[u8],
    ) -> Result<bool, Error> {
        self.check_lease()?;
        let (epoch, columns) = (self.epoch_of(id)?, Columns::of(&readable(bytes)?));
        let statement = "UPDATE berth.sessions SET record = $5, is_stored = true, last_used_at = $6, has_permissions = $7, borrowed = $8 \
                         FROM berth.check_writer($1, $2, $3) WHERE id = $2 AND (record = $4 OR $4 IS NULL) RETURNING true";
        let Columns { last_used_at, has_permissions, borrowed } = &columns;
        let parameters: Parameters =
            &[&self.0.id, &id, &epoch, &expected, &bytes, last_used_at, has_permissions, borrowed];
        Ok(self.0.database.first(statement, parameters).await?.is_some())
    }

    /// Ends a session, and removes its checkpoint with it. Its row stays, for its files and its story.
    pub(super) async fn end_session(&self, id: &str) -> Result<(), Error> {
        self.check_lease()?;
        let statement = "WITH ended AS (UPDATE berth.sessions SET ended_at = coalesce(ended_at, $4) \
                         FROM berth.check_writer($1, $2, $3) WHERE id = $2 RETURNING id) \
                         DELETE FROM berth.records WHERE session IN (SELECT id FROM ended) AND kind IN ('bundles', 'sealed')";
        let (epoch, now) = (self.epoch_of(id)?, Timestamp::now().0 as i64);
        self.0.database.query(statement, &[&self.0.id, &id, &epoch, &now]).await.map(drop)
    }

    async fn ids(&self, statement: &str, parameters: Parameters<'_>) -> Result<Vec<SessionId>, Error> {
        Ok(self
            .0
            .database
            .query(statement, parameters)
            .await?
            .iter()
            .map(|row| row.get::<_, String>(0).into())
            .collect())
    }

    fn session_of<T: DeserializeOwned>(
        &self,
        row: &Row,
        holder: Option<Peer>,
    ) -> Result<SessionRow<T>, Error> {
        let overview = row.get::<_, Option<&[u8]>>("overview");
        Ok(SessionRow {
            record: readable(row.get("record"))?,
            ended_at: row.get::<_, Option<i64>>("ended_at").map(|it| Timestamp(it as u64)),
            must_close: row.get("must_close"),
            overview: overview.and_then(|sealed| self.open_record(row.get("id"), sealed).ok()),
            holder,
        })
    }
}

/// What queries need to know of a session's record.
pub(super) struct Columns {
    pub(super) last_used_at: i64,
    pub(super) has_permissions: bool,
    pub(super) borrowed: Vec<String>,
}

impl Columns {
    pub(super) fn of(SessionRecord { last_used_at, terms, .. }: &SessionRecord) -> Self {
        Self {
            last_used_at: last_used_at.0 as i64,
            has_permissions: terms.scripts || !terms.granted.is_empty(),
            borrowed: terms.borrowed.iter().cloned().collect(),
        }
    }
}
