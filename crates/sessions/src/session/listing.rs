//! A session as lists show it.

use berth_proto::v1::{SessionStatus, SessionSummary, list_sessions_reply};
use berth_reply::shorten;
use berth_store::Control;

use super::{Phase, Session};
use crate::checkpoints::URL_CHARS;

const BLANK: &str = "about:blank";

impl Session {
    /// Sums the session up for its agent, who is told no address while someone else has it.
    pub fn summary(&self) -> SessionSummary {
        let mut summary = self.whole_summary();
        if self.control() != Control::Agent {
            summary.active_url.clear();
        }
        summary
    }

    /// Describes the session for the operator and the reaper. It `is_claimed` while a person has a working link to
    /// it.
    pub fn listing(&self, names_sites: bool, is_claimed: bool) -> list_sessions_reply::Session {
        let (record, mut summary) = (self.record(), self.whole_summary());
        summary.active_url =
            if names_sites { shorten(&summary.active_url, URL_CHARS) } else { String::new() };
        self.resources.scrubbers.of(&self.principal()).text(&mut summary.active_url);

        list_sessions_reply::Session {
            summary: Some(summary),
            title: if names_sites { self.title() } else { String::new() },
            control: self.control_word().into(),
            left_by_person: record.control == Control::Human && !is_claimed,
            principal: record.principal.into(),
            created_at_ms: record.created_at.0,
            last_used_at_ms: record.last_used_at.0,
            in_call: !self.queue.is_idle(),
            held: self.held().map(Into::into),
            cannot_hibernate: self
                .cannot_hibernate()
                .map(|what| if names_sites { what } else { "what a site stores".into() }),
            stays_when_idle: self
                .stays_when_idle()
                .map(|what| if names_sites { what } else { "what a page holds".into() }),
            proxy_port: self.awake().and_then(|awake| awake.proxy_port()).map(Into::into),
        }
    }

    /// Returns the title of the active tab, without secrets. It is empty while a person has the session.
    pub fn title(&self) -> String {
        let mut title = match (self.control(), self.awake()) {
            (Control::Human, _) => String::new(),
            (_, Some(awake)) => {
                awake.context.tabs().into_iter().find(|it| it.active).map(|it| it.title).unwrap_or_default()
            }
            (_, None) => match &self.state.lock().phase {
                Phase::Hibernated { tabs, .. } => tabs.title.to_string(),
                _ => String::new(),
            },
        };
        self.resources.scrubbers.of(&self.principal()).text(&mut title);
        shorten(&title, 100)
    }

    /// Sums the session up. A hibernated one is shown as its next call will find it.
    fn whole_summary(&self) -> SessionSummary {
        let (status, page_count, active_url) = if let Some(awake) = self.awake() {
            let status = if self.is_frozen() { SessionStatus::Frozen } else { SessionStatus::Awake };
            (status, awake.context.tabs().len() as u32, awake.active_url())
        } else if let Phase::Hibernated { tabs, .. } = &self.state.lock().phase {
            (SessionStatus::Hibernated, tabs.page_count, Some(tabs.active_url.to_string()))
        } else {
            (SessionStatus::Hibernated, 1, None)
        };
        let browser = self.is_in_own_browser().then(|| "own".into());
        SessionSummary {
            session_id: self.id.to_string(),
            page_count,
            active_url: active_url.unwrap_or_else(|| BLANK.into()),
            name: self.state.lock().record.name.clone(),
            status: status.into(),
            browser,
        }
    }
}

/// Returns the word by which agents, operators and metrics know a session's status.
pub fn status_word(status: SessionStatus) -> &'static str {
    match status {
        SessionStatus::Awake => "awake",
        SessionStatus::Frozen => "frozen",
        SessionStatus::Hibernated => "hibernated",
    }
}
