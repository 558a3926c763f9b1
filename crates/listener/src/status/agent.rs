//! `get_status`.

use berth_access::Caller;
use berth_browser::OpenTab;
use berth_proto::VERSION;
use berth_proto::v1::agent_status::{AllowList, LentTab, Limit, Rules, Session as SessionState};
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{AgentStatus, Outcome};
use berth_record::Redactor;
use berth_reply::{Failure, shorten};
use berth_sessions::{Session, status_word};
use berth_types::text::{address, quoted};
use berth_wording as wording;

use super::{Reporter, shown};

const SENTENCE_CHARS: usize = 1000;

impl Reporter {
    pub(crate) async fn of_agent(&self, caller: &Caller, id: Option<&str>) -> Result<Outcome, Failure> {
        let settings = self.settings.current();
        let session = id.map(|id| self.sessions.find(&caller.principal, id)).transpose()?;
        let summary = session.as_ref().map(|session| session.summary());

        let gate = self.gates.gate(&caller.principal);
        let terms = session.as_ref().map(|it| it.terms()).unwrap_or_default();
        let sites = gate.sites_in(&terms);
        let list = |list: &berth_policy::AllowList| AllowList {
            from: if list.section.is_empty() { "session".into() } else { list.section.clone() },
            hosts: shown(
                list.hosts
                    .iter()
                    .map(ToString::to_string)
                    .chain(list.granted.iter().map(ToString::to_string)),
            ),
            unlisted: if list.asks { "ask" } else { "deny" }.into(),
        };
        let openings = caller.openings().unwrap_or_default();
        let own_browser = self.sessions.own_browser().attached().filter(|_| gate.rules.own_browser);
        let offers = own_browser.iter().flat_map(|it| it.offers_to(&caller.principal));
        let lent = |(id, tab): (String, OpenTab)| LentTab {
            id,
            url: address(&Redactor::default().url(&tab.url)),
            title: shorten(&tab.title, 100),
        };
        let limits = self.limits(&gate, session.as_deref()).await?;
        let status = AgentStatus {
            lent_tabs: offers.map(lent).collect(),
            own_browser: own_browser.as_ref().map(|it| it.lender.product.clone()),
        principal: caller.principal.to_string(),
        version: VERSION.into(),
        browser: self
            .chrome
            .running()
            .map_or_else(|| "not running".into(), |it| it.browser.product().to_string()),
        rules: Rules {
            allow_private: shown(openings.iter().chain(&settings.egress.allow_private)),
            deny: shown(sites.deny.iter().map(|(rule, _)| rule)),
            approvals: Some(gate.approvals_in(&terms).to_string()),
            scripts: Some(gate.rules.scripts && !terms.is_in_own_browser),
            allow: sites.lists.iter().map(list).collect(),
        },
        limits,
        warnings: self.warnings(&settings)
            .into_iter()
            .chain(caller.warning().as_ref().map(wording::note))
            .chain(session.as_ref().filter(|it| it.check_control().is_ok()).and_then(|it| it.cannot_hibernate().or_else(|| it.stays_when_idle())).map(|missing| {
                format!("This session is frozen rather than hibernated when idle, because Berth cannot save {missing}.")
            }))
            .map(|it| shorten(&it, SENTENCE_CHARS))
            .collect(),
        session: session.zip(summary).map(|(session, summary)| SessionState {
            session_id: summary.session_id,
            status: summary.status,
            control: session.control_word().into(),
            approvals: self.approvals.pending_in(&session.id),
            busy_with: session.queue.running(),
            dialog: session
                .awake()
                .filter(|_| session.check_control().is_ok())
                .and_then(|awake| awake.context.dialog())
                .map(|it| shorten(&wording::dialog(&it), SENTENCE_CHARS)),
}),
    };
        Ok(Outcome { text: describe(&status), data: Some(Data::Status(status)), ..Default::default() })
    }

    async fn limits(
        &self,
        gate: &berth_policy::Gate,
        session: Option<&Session>,
    ) -> Result<Vec<Limit>, Failure> {
        let (settings, principal) = (self.settings.current(), &gate.principal);
        let limit = |name: &str, limit, used| Limit { name: name.into(), limit, used };
        let sessions = settings.limits.sessions.min(gate.rules.sessions.unwrap_or(u32::MAX));
        let mut limits =
            vec![limit("sessions", sessions, self.sessions.count_everywhere(Some(principal)).await? as u32)];
        if let Some(session) = session {
            limits.push(limit("tabs", session.fence().max_tabs as u32, session.summary().page_count));
            limits.extend(
                session
                    .most_actions(&settings)
                    .map(|(most, _)| limit("actions", most, session.stored_terms().actions)),
            );
        }
        if let Some(rate) = gate.rules.rate {
            limits.push(limit(
                &format!("rate ({rate})"),
                rate.calls,
                self.gates.calls_made(principal, rate).await?,
            ));
        }
        Ok(limits)
    }
}

fn describe(status: &AgentStatus) -> String {
    let list = |rules: &[String]| if rules.is_empty() { "none".into() } else { rules.join(", ") };
    let mut lines = vec![
        format!("Berth {} · principal: {} · browser: {}", status.version, status.principal, status.browser),
        format!("Private addresses allowed: {}", list(&status.rules.allow_private)),
        format!("Hosts denied: {}", list(&status.rules.deny)),
    ];
    for AllowList { from, hosts, unlisted } in &status.rules.allow {
        lines.push(format!("Hosts allowed by {from}: {} · others: {unlisted}", list(hosts)));
    }
    let scripts = if status.rules.scripts() { "allowed" } else { "not allowed" };
    lines.push(format!("Approvals: {} · scripts: {scripts}", status.rules.approvals()));
    lines
        .extend(status.limits.iter().map(|Limit { name, limit, used }| format!("{name}: {used} of {limit}")));
    lines.extend(status.own_browser.iter().map(|it| format!("The user's own browser is attached: {it}")));
    let lent =
        |LentTab { id, url, title }: &LentTab| format!("Lent to you: tab={id} {} {url}", quoted(title, 100));
    lines.extend(status.lent_tabs.iter().map(lent));
    if let Some(session) = &status.session {
        let SessionState { session_id, control, busy_with, dialog, .. } = session;
        lines.push(format!("Session {session_id} · {} · control: {control}", status_word(session.status())));
        lines.extend(busy_with.iter().map(|tool| format!("Busy with: {tool}")));
        lines.extend(session.approvals.iter().map(|id| format!("Waiting for the user: approvalId={id}")));
        lines.extend(dialog.iter().map(|dialog| format!("Open dialog: {dialog:?}")));
    }
    lines.extend(status.warnings.iter().map(|warning| format!("Warning: {warning}")));
    lines.join("\n")
}
