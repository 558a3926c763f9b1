//! Tells the agent of a certificate that is not valid.

use std::collections::HashSet;

use berth_cdp::{Event, Session};
use berth_facts as facts;
use berth_facts::PageNote;
use berth_policy::network::Destination;
use parking_lot::Mutex;

use super::Tab;

const MAX_TOLD: usize = 100;

/// The hosts whose certificate the agent knows to have been accepted.
#[derive(Default)]
struct Told(Mutex<HashSet<Destination>>);

impl Tab {
    pub(crate) fn on_doubted_certificate(&self, session: &Session, event: &Event<'_>) -> Option<()> {
        let (site, problem, is_accepted) = self.setup().judge_certificate(session, event)?;
        let fact = facts::NamedProblem { name: site.to_string(), problem };
        if is_accepted {
            let mut told = self.setup().data.get::<Told>().0.lock();
            if told.len() < MAX_TOLD && told.insert(site) {
                self.note(PageNote::CertificateAccepted(fact));
            }
            return Some(());
        }
        self.update(|state| {
            let is_its_page =
                state.pending.as_ref().is_some_and(|it| Destination::of(&it.url).as_ref() == Some(&site));
            // The navigation's own error says it.
            if state.bound_for.is_some() && is_its_page {
                state.bad_certificate = Some(fact.problem);
            } else {
                state.note(PageNote::CertificateRefused(fact));
            }
        });
        Some(())
    }
}
