//! Berth's isolated worlds in one target of a borrowed tab, through which its script there is told of calls.

use berth_cdp::protocol::runtime;
use berth_cdp::{Event, Session, with};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::reporter;
use crate::invocation::WORLD;

pub(crate) struct Worlds {
    target: Session,
    /// The time until which the script is to step in, and Chrome's unique id of each world.
    known: Mutex<(u64, Vec<String>)>,
}

impl Worlds {
    pub(crate) fn of(target: &Session) -> Self {
        Self { target: target.clone(), known: Mutex::default() }
    }

    /// A document that is older than the loan lacks the early script.
    pub(crate) fn script(&self, until: u64) -> String {
        format!(
            "{}({})({}, {until})",
            berth_scripts::EARLY,
            berth_scripts::BORROW_PAGE,
            json!(reporter(&self.target))
        )
    }

    pub(crate) fn step_in_until(&self, until: u64) {
        let mut known = self.known.lock();
        known.0 = until;
        known.1.iter().for_each(|world| self.tell(world, until));
    }

    /// Takes in an event of the target's console.
    pub(crate) fn hear(&self, event: &Event<'_>) -> Option<()> {
        let (until, worlds) = &mut *self.known.lock();
        match event.method {
            "Runtime.executionContextCreated" => {
                let made = event.read::<Value>().filter(|it| it["context"]["name"] == WORLD)?;
                let world = made["context"]["uniqueId"].as_str()?;
                worlds.retain(|it| it != world);
                worlds.push(world.into());
                self.tell(world, *until);
            }
            "Runtime.executionContextDestroyed" => {
                let gone = event.read::<Value>()?;
                worlds.retain(|it| gone["executionContextUniqueId"] != *it);
            }
            "Runtime.executionContextsCleared" => worlds.clear(),
            _ => {}
        }
        Some(())
    }

    fn tell(&self, world: &str, until: u64) {
        self.target.post(with!(
            runtime::EvaluateParams::new(self.script(until)),
            unique_context_id = world,
            silent = true
        ));
    }
}
