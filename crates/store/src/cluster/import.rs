//! Moves a single machine's state into a cluster: first its blobs, then all of its records in one transaction.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::time::Duration;

use berth_config::Paths;
use berth_types::{Principal, SessionId, Timestamp};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use tokio_postgres::Transaction;

use super::blobs::AT_ONCE;
use super::files::{self, FileSet, Listing, chunks_of};
use super::sessions::Columns;
use super::{Cluster, malformed};
use crate::backup::Contents;
use crate::bundle::Manifest;
use crate::error::ClusterError;
use crate::local::Local;
use crate::record::{decode, encode};
use crate::{Error, Record, SessionRecord, audit, disk};

const DEADLINE: Duration = Duration::from_secs(600);

pub enum Imported {
    Now(Contents),
    /// This very state was moved in before, so nothing was changed.
    Before,
}

struct Row {
    kind: String,
    key: String,
    value: Vec<u8>,
    session: Option<String>,
    blobs: Vec<String>,
}

struct SessionToImport {
    record: SessionRecord,
    ended_at: Option<Timestamp>,
    overview: Option<Vec<u8>>,
}

/// What a record or a story tells of a session that has ended.
#[derive(Deserialize)]
struct Ended {
    id: SessionId,
    principal: Principal,
    name: Option<String>,
    title: Option<String>,
    #[serde(alias = "expired_at")]
    ended_at: Timestamp,
}

impl Cluster {
    /// Copies all that the state directory of `from` holds, or nothing. That directory is marked, and else stays as it is.
    pub async fn import(&self, from: &Paths) -> Result<Imported, Error> {
        let (imported, mark) = (self.copy_state(from).await?, from.moved_file());
        if !mark.exists() {
            disk::new_file(&mark).map_err(|cause| Error::from_io(&mark, cause))?;
        }
        Ok(imported)
    }

    async fn copy_state(&self, from: &Paths) -> Result<Imported, Error> {
        let local = Local::open_sealed(from).await?;
        let records = local.blocking(|db| db.with_db(crate::backup::all_records)).await?;
        let mut digest = Sha256::new();
        records.iter().for_each(|(_, key, value)| digest.update([&key[..], &value[..]].concat()));
        let source = format!("import {}", hex::encode(digest.finalize()));
        if self.0.database.first("SELECT FROM berth.facts WHERE name = $1", &[&source]).await?.is_some() {
            return Ok(Imported::Before);
        }
        let (mut contents, mut rows) = (Contents::default(), Vec::new());
        let sessions = self.sessions_in(from, &records)?;
        contents.sessions = sessions.values().filter(|it| it.ended_at.is_none()).count() as u64;
        for (kind, key, value) in records.into_iter().filter(|(kind, ..)| kind != SessionRecord::KIND) {
            let (key, value) = (String::from_utf8_lossy(&key).into_owned(), value.to_vec());
            let session = match &*kind {
                Manifest::KIND => serde_json::from_str::<[String; 2]>(&key).ok().map(|[_, id]| id),
                "ended" | "expired" => Some(key.clone()),
                _ => None,
            };
            let manifest = decode::<Manifest>(&value).ok().filter(|_| kind == Manifest::KIND);
            contents.logins += u64::from(kind == Manifest::KIND && key.starts_with("[\"login\","));
            let (session, blobs) =
                (session.filter(|id| sessions.contains_key(id)), manifest.map(|it| it.blob_names()));
            rows.push(Row { kind, key, value, session, blobs: blobs.unwrap_or_default() });
        }
        let copying: Vec<_> =
            rows.iter().flat_map(|row| &row.blobs).map(|id| self.copy_blob(from, id)).collect();
        let copied: Vec<_> = stream::iter(copying).buffer_unordered(AT_ONCE).try_collect().await?;
        contents.unreadable += copied.into_iter().filter(|is_there| !is_there).count() as u64;

        let uploads = fs::read_dir(from.uploads_dir()).into_iter().flatten().flatten();
        let uploads = uploads.filter_map(|entry| entry.file_name().into_string().ok()).map(FileSet::Uploads);
        for set in
            sessions.keys().map(|id| FileSet::Session(id.clone().into())).chain(uploads).collect::<Vec<_>>()
        {
            let (key, listing) =
                (set.key(), self.upload_changes(&from.state_dir(), set.folders(), &Listing::new()).await?);
            contents.files += listing.keys().filter(|path| !path.starts_with("logs")).count() as u64;
            if !listing.is_empty() {
                let (value, session) = (self.seal_record(&key, &listing)?, set.session().map(Into::into));
                rows.push(Row { kind: files::KIND.into(), key, value, session, blobs: chunks_of(&listing) });
            }
        }
        let journal = audit::newest(&from.audit_dir(), usize::MAX, |_| true);
        for entries in journal.map_err(|it| Error::from_io(&from.audit_dir(), it))?.chunks(1000) {
            self.add_to_journal(entries).await?;
        }
        self.0.database.within(DEADLINE, self.commit_import(&source, sessions, &rows)).await?;
        self.spread().await.map(|()| Imported::Now(contents))
    }

    /// Finds the open sessions, and the ended ones of which something is left.
    fn sessions_in(
        &self,
        from: &Paths,
        records: &[crate::backup::RawRecord],
    ) -> Result<BTreeMap<String, SessionToImport>, Error> {
        let stories = fs::read_dir(from.logs_dir().join("ended")).into_iter().flatten().flatten();
        let stories = stories.filter_map(|entry| fs::read(entry.path().join("about.json")).ok());
        let ended = records
            .iter()
            .filter(|(kind, ..)| kind == "ended" || kind == "expired")
            .map(|(.., value)| value.to_vec());
        let mut sessions = BTreeMap::new();
        for Ended { id, principal, name, title, ended_at } in
            ended.chain(stories).filter_map(|it| serde_json::from_slice(&it).ok())
        {
            let overview =
                title.map(|title| self.seal_record(id.as_str(), &serde_json::json!({ "story": title })));
            let record = SessionRecord { name, ..SessionRecord::new(id.clone(), principal, ended_at) };
            sessions.insert(
                id.to_string(),
                SessionToImport { record, ended_at: Some(ended_at), overview: overview.transpose()? },
            );
        }
        for (_, key, value) in records.iter().filter(|(kind, ..)| kind == SessionRecord::KIND) {
            let id = String::from_utf8_lossy(key).into_owned();
            let record = super::records::readable(value)
                .map_err(|_| malformed(&format!("The record of session {id}")))?;
            // Without an overview, it would count as one whose node has died.
            let overview = Some(self.seal_record(&id, &serde_json::json!({}))?);
            sessions.insert(id, SessionToImport { record, ended_at: None, overview });
        }
        Ok(sessions)
    }

    /// Returns false if the state directory lacks the blob.
    async fn copy_blob(&self, from: &Paths, id: &str) -> Result<bool, Error> {
        let path = from.checkpoints_dir().join(id);
        let bytes = match tokio::fs::read(&path).await {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            bytes => Some(bytes.map_err(|cause| Error::from_io(&path, cause))?),
        };
        // It may be left from an earlier try. If the import is refused, a record may be using it, so it is never due.
        let statement = "UPDATE berth.garbage SET due = now() + interval '1 day' WHERE blob = $1";
        self.0.database.query(statement, &[&id]).await?;
        let Some(bytes) = bytes else { return Ok(false) };
        self.0.blobs.put(id, bytes).await.map(|()| true)
    }

    async fn commit_import(
        &self,
        source: &str,
        sessions: BTreeMap<String, SessionToImport>,
        rows: &[Row],
    ) -> Result<(), Error> {
        let mut connection = self.0.database.connect().await?;
        let client = connection.client()?;
        let committing = async {
            let transaction = client.transaction().await?;
            if let Some(taken) = insert(&transaction, sessions, rows).await? {
                return Ok(Some(taken));
            }
            let chunks: Vec<_> =
                rows.iter().filter(|it| it.kind == files::KIND).flat_map(|it| &it.blobs).collect();
            let kept =
                "DELETE FROM berth.garbage WHERE blob = ANY ($1) AND due > now() + interval '1 minute'";
            if transaction.execute(kept, &[&chunks]).await? != chunks.len() as u64 {
                return Ok(Some("files that took over an hour to upload, and were swept".into()));
            }
            let blobs: Vec<_> = rows.iter().flat_map(|it| &it.blobs).collect();
            transaction.execute("DELETE FROM berth.garbage WHERE blob = ANY ($1)", &[&blobs]).await?;
            let topics = "SELECT berth.announce(kind) FROM (SELECT DISTINCT kind FROM berth.records UNION SELECT $1) kinds";
            transaction.execute(topics, &[&Self::CREDENTIALS]).await?;
            transaction.execute("INSERT INTO berth.facts VALUES ($1, '')", &[&source]).await?;
            transaction.commit().await.map(|()| None)
        };
        match committing.await.map_err(|it| self.0.database.explain(it))? {
            Some(taken) => Err(ClusterError::Occupied(taken).into()),
            None => Ok(()),
        }
    }
}

/// Names the first thing that the cluster has already, if there is one.
async fn insert(
    transaction: &Transaction<'_>,
    sessions: BTreeMap<String, SessionToImport>,
    rows: &[Row],
) -> Result<Option<String>, tokio_postgres::Error> {
    let statement = "INSERT INTO berth.sessions (id, principal, name, created_at, last_used_at, ended_at, record, overview, \
                     has_permissions, borrowed) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING";
    let statement = transaction.prepare(statement).await?;
    for (id, SessionToImport { record, ended_at, overview }) in sessions {
        let Columns { last_used_at, has_permissions, borrowed } = Columns::of(&record);
        let (whose, created_at, bytes) =
            (record.principal.to_string(), record.created_at.0 as i64, encode(&record).ok());
        let ended_at = ended_at.map(|it| it.0 as i64);
        let parameters: super::postgres::Parameters = &[
            &id,
            &whose,
            &record.name,
            &created_at,
            &last_used_at,
            &ended_at,
            &bytes,
            &overview,
            &has_permissions,
            &borrowed,
        ];
        if transaction.execute(&statement, parameters).await? == 0 {
            return Ok(Some(format!("the session {:?}", record.name.unwrap_or(id))));
        }
    }
    let statement = transaction
        .prepare("INSERT INTO berth.records VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING")
        .await?;
    for Row { kind, key, value, session, blobs } in rows {
        if transaction.execute(&statement, &[kind, key, value, session, blobs]).await? == 0 {
            return Ok(Some(format!("{key} among its {kind}")));
        }
    }
    Ok(None)
}
