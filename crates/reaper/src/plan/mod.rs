//! What is to become of each session, and when to look again. Pure.

#[cfg(test)]
mod tests;

use std::time::Duration;

use berth_config::ReaperSettings;
use berth_proto::v1::SessionStatus;
use berth_sys::Memory;

const MB: u64 = 1_000_000;
/// The default reserve is a tenth of the memory, up to this.
const LARGEST_RESERVE: u64 = 500 * MB;
/// A guess at what hibernating one session frees. The next pass sees what it did.
const SESSION_BYTES: u64 = 50 * MB;
/// An agent is probably between two calls for this long, and would lose its refs and half-filled forms.
const IN_USE: Duration = Duration::from_secs(60);
/// Pages grow and calls end without notice, so this is the longest pause while any session is in memory.
const WATCH_EVERY: Duration = Duration::from_secs(5);
/// While a step is under way or there is too little room.
pub(crate) const SOON: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub(crate) struct Session {
    pub(crate) id: String,
    pub(crate) status: SessionStatus,
    pub(crate) last_used_at_ms: u64,
    pub(crate) is_named: bool,
    /// Whether the session is in a call, or held by a download or a person.
    pub(crate) is_busy: bool,
    pub(crate) can_hibernate: bool,
    /// It holds something, such as unsent typing, that only want of room is worth losing.
    pub(crate) stays_when_idle: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Freeze,
    Hibernate,
    /// Hibernate it to make room, even if it would stay when idle.
    Evict,
    Expire,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) session_id: String,
    /// The time of last use as it was listed, so that the listener can decline for a session that was used since.
    pub(crate) last_used_at_ms: u64,
    pub(crate) fate: Fate,
    pub(crate) why: &'static str,
}

pub(crate) struct Plan {
    /// At most one for each session, the least recently used first.
    pub(crate) steps: Vec<Step>,
    /// Unless a session wakes, nothing else is due before this has passed.
    pub(crate) next_due: Duration,
    pub(crate) any_in_memory: bool,
}

impl Session {
    fn is_in_memory(&self) -> bool {
        self.status != SessionStatus::Hibernated
    }

    /// The fates that lie ahead of it, the furthest first, each with the idle time that brings it.
    fn ahead(&self, settings: &ReaperSettings) -> impl Iterator<Item = (Fate, Duration)> {
        // One that cannot hibernate is frozen instead.
        let freeze_after = settings.freeze_after.min(settings.hibernate_after);
        [
            (!self.is_named).then_some((Fate::Expire, settings.max_idle)),
            (self.is_in_memory() && self.can_hibernate && !self.stays_when_idle)
                .then_some((Fate::Hibernate, settings.hibernate_after)),
            (self.status == SessionStatus::Awake).then_some((Fate::Freeze, freeze_after)),
        ]
        .into_iter()
        .flatten()
    }
}

impl Plan {
    /// `now` counts from the Unix epoch.
    pub(crate) fn new(
        sessions: &[Session],
        now: Duration,
        settings: &ReaperSettings,
        memory: Option<Memory>,
    ) -> Self {
        let in_memory = sessions.iter().filter(|session| session.is_in_memory()).count();
        let mut excess = in_memory.saturating_sub(settings.max_awake as usize);
        let Shortage { sessions: mut wanted, is_severe } = Shortage::of(memory, settings);
        let mut next_due = match in_memory {
            0 => settings.max_idle,
            _ if excess > 0 || wanted > 0 => SOON,
            _ => WATCH_EVERY,
        };

        let mut by_use: Vec<_> = sessions.iter().collect();
        by_use.sort_by_key(|session| session.last_used_at_ms);
        let latest = by_use.last().map(|session| &session.id);
        // Those that would lose something make room last.
        by_use.sort_by_key(|session| session.stays_when_idle);
        let mut steps = Vec::new();
        for session in by_use.iter().filter(|session| !session.is_busy) {
            let idle = now.saturating_sub(Duration::from_millis(session.last_used_at_ms));
            let due = session.ahead(settings).find(|(_, after)| idle >= *after).map(|(fate, _)| fate);
            let may_go = session.is_in_memory() && session.can_hibernate;
            // The latest stays even so: with none, Berth could do no work at all.
            let is_spare = idle >= IN_USE || Some(&session.id) != latest;
            let step = match due {
                Some(fate @ (Fate::Expire | Fate::Hibernate)) => Some((fate, "idle")),
                _ if may_go && is_spare && excess > 0 => Some((Fate::Evict, "too many awake")),
                _ if may_go && is_spare && wanted > 0 && (is_severe || idle >= IN_USE) => {
                    Some((Fate::Evict, "low memory"))
                }
                _ => due.map(|fate| (fate, "idle")),
            };
            let left = session.ahead(settings).filter_map(|(_, after)| after.checked_sub(idle));
            next_due = left.fold(next_due, Duration::min);

            let Some((fate, why)) = step else { continue };
            if session.is_in_memory() && fate != Fate::Freeze {
                (excess, wanted) = (excess.saturating_sub(1), wanted.saturating_sub(1));
            }
            let (session_id, last_used_at_ms) = (session.id.clone(), session.last_used_at_ms);
            steps.push(Step { session_id, last_used_at_ms, fate, why });
        }
        Self { steps, next_due, any_in_memory: in_memory > 0 }
    }
}

#[derive(Default)]
struct Shortage {
    /// How many should go to restore the reserve.
    sessions: u64,
    /// Whether half of the reserve is gone.
    is_severe: bool,
}

impl Shortage {
    fn of(memory: Option<Memory>, settings: &ReaperSettings) -> Self {
        let Some(Memory { total, available }) = memory else { return Self::default() };
        let reserve = settings.min_free_mb.map_or((total / 10).min(LARGEST_RESERVE), |mb| u64::from(mb) * MB);
        Self {
            sessions: reserve.saturating_sub(available).div_ceil(SESSION_BYTES),
            is_severe: available < reserve / 2,
        }
    }
}
