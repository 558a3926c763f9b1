//! The first page of the operator's console.

use std::collections::HashMap;
use std::sync::Arc;

use berth_access::Decider;
use berth_proto::v1::overview_reply::{Ended, Login, Memory};
use berth_proto::v1::{OverviewReply, list_sessions_reply};
use berth_reply::Failure;
use berth_sessions::Session;
use berth_store::Control;

use super::Reporter;

/// The console does not wait longer for the person's own browser.
const TABS_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(2);

impl Reporter {
    /// Gives the part of the overview that is in this node's memory: the requests for approval, and its own sessions.
    pub(crate) fn own_overview(&self, who: &Decider) -> OverviewReply {
        let (approvals, settled) = self.approvals.seen_by(who);
        let sessions = if *who == Decider::Operator { self.sessions.all() } else { Vec::new() };
        OverviewReply {
            approvals,
            settled,
            sessions: sessions.iter().map(|it| self.entry(it)).collect(),
            ..Default::default()
        }
    }

    fn entry(&self, session: &Session) -> list_sessions_reply::Session {
        self.listing(session, session.control() != Control::Human)
    }

    /// `others` are the overviews of the other nodes of a cluster, and `elsewhere` has their sessions.
    pub(crate) async fn overview(
        &self,
        who: &Decider,
        others: Vec<OverviewReply>,
        mut elsewhere: HashMap<String, list_sessions_reply::Session>,
    ) -> Result<OverviewReply, Failure> {
        let (mut approvals, mut settled) = self.approvals.seen_by(who);
        for other in others {
            approvals.extend(other.approvals);
            approvals.sort_by_key(|it| it.expires_at_ms);
            settled.extend(other.settled);
        }
        if *who != Decider::Operator {
            let person_of =
                if let Decider::PersonOf(principal) = who { principal.to_string() } else { String::new() };
            return Ok(OverviewReply { approvals, settled, person_of, ..Default::default() });
        }
        let ended = |it: berth_sessions::Ended| Ended {
            session_id: it.id.to_string(),
            principal: it.principal.into(),
            name: it.name,
            title: it.title,
            ended_at_ms: it.ended_at.0,
        };
        let entry = |it: Arc<Session>| super::wherever(&it, || self.entry(&it), &mut elsewhere);
        let mut sessions: Vec<_> = self.sessions.everywhere().await?.into_iter().map(entry).collect();
        let redactor = berth_record::Redactor::default();
        sessions
            .iter_mut()
            .filter_map(|it| it.summary.as_mut())
            .for_each(|it| it.active_url = redactor.url(&it.active_url));
        sessions.sort_by_key(|session| std::cmp::Reverse(session.last_used_at_ms));
        let login = |it: berth_store::Login| Login {
            principal: it.principal.into(),
            name: it.name,
            saved_at_ms: it.written_at.0,
        };
        let logins = self.store.all_logins().await?.into_iter().map(login).collect();
        let chrome = self.chrome.running().and_then(|it| it.pid);
        let memory = tokio::task::spawn_blocking(move || Memory {
            listener_mb: berth_sys::memory::own_megabytes(),
            chrome_mb: chrome.map_or(0, berth_sys::memory::megabytes_of_group),
            available_mb: berth_sys::memory::available_megabytes(),
            total_mb: berth_sys::memory::total_megabytes(),
        });
        let mut own_browser =
            tokio::time::timeout(TABS_TIMEOUT, self.sessions.own_tabs()).await.ok().and_then(Result::ok);
        own_browser.iter_mut().flat_map(|it| &mut it.tabs).for_each(|it| it.url = redactor.url(&it.url));
        Ok(OverviewReply {
            own_browser,
            sessions,
            logins,
            status: Some(self.of_daemon().await),
            memory: memory.await.ok(),
            approvals,
            settled,
            errands: self.takeovers.errands().await?,
            permissions: berth_people::permissions::list(&self.gates, &self.sessions).await?,
            ended: self.sessions.with_stories().await?.into_iter().map(ended).collect(),
            person_of: String::new(),
            access: self.access.list(),
        })
    }
}
