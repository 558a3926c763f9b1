//! A session's drivers move with it to another node of a cluster: their terms, timeouts and windows.

use std::sync::{Arc, OnceLock};

use berth_proto::v1::WebdriverStart;
use berth_sessions::Session;
use prost::Message;
use serde_json::{Value, json};

use super::driver::{Driver, Drivers, State};

/// The mark of a session whose drivers have been unpacked.
#[derive(Default)]
struct Unpacked(OnceLock<()>);

impl Drivers {
    /// Returns the session's drivers, with those that it had on its last node.
    pub(super) fn of(session: &Session) -> &Self {
        let drivers = session.data.get::<Self>();
        let unpack = || {
            drivers.0.lock().extend(session.carried().as_array().into_iter().flatten().filter_map(unpacked))
        };
        session.data.get::<Unpacked>().0.get_or_init(unpack);
        drivers
    }
}

/// Gives a session of a cluster its drivers to carry, as they are after a command.
pub fn pack_drivers(session: &Session) {
    let packed = |driver: &Arc<Driver>| {
        let windows = &driver.state.try_lock().ok()?.windows;
        Some(
            json!({ "terms": driver.terms.encode_to_vec(), "timeouts": driver.timeouts(), "windows": windows }),
        )
    };
    if session.may_move()
        && let Some(all) = Drivers::of(session).0.lock().iter().map(packed).collect::<Option<Vec<_>>>()
    {
        session.carry(if all.is_empty() { Value::Null } else { all.into() });
    }
}

fn unpacked(packed: &Value) -> Option<Arc<Driver>> {
    let terms: Vec<u8> = serde_json::from_value(packed["terms"].clone()).ok()?;
    let state =
        State { windows: serde_json::from_value(packed["windows"].clone()).ok()?, ..State::default() };
    Some(Arc::new(Driver {
        terms: WebdriverStart::decode(&*terms).ok()?,
        timeouts: parking_lot::Mutex::new(serde_json::from_value(packed["timeouts"].clone()).ok()?),
        state: Arc::new(state.into()),
    }))
}
