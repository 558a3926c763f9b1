//! Keeps out of a session's records what a borrowed tab holds besides the sites that were allowed: a page that the person
//! went to, a frame that a lent tab had before, and the scripts of extensions.

use std::collections::HashMap;

use berth_cdp::Event;
use berth_policy::SiteRules;
use parking_lot::Mutex;
use serde_json::Value;

/// The origin of each script context of one target that is a page's own, by Chrome's id for it.
#[derive(Default)]
pub(crate) struct Privacy(Mutex<HashMap<i64, String>>);

impl Privacy {
    /// Takes in an event of the target's console, and says whether it may be recorded.
    pub(crate) fn admits_message(&self, event: &Event<'_>, sites: &SiteRules) -> bool {
        let (params, mut origins) = (event.read::<Value>().unwrap_or_default(), self.0.lock());
        let context = params["executionContextId"]
            .as_i64()
            .or(params["exceptionDetails"]["executionContextId"].as_i64());
        match (event.method, context) {
            ("Runtime.executionContextCreated", _) => {
                let made = &params["context"];
                let origin = made["origin"].as_str().filter(|_| made["auxData"]["isDefault"] != false);
                origins.extend(made["id"].as_i64().zip(origin.map(String::from)));
            }
            ("Runtime.executionContextDestroyed", Some(id)) => drop(origins.remove(&id)),
            ("Runtime.executionContextsCleared", _) => origins.clear(),
            (_, Some(id)) => return origins.get(&id).is_some_and(|it| is_open(it, sites)),
            (_, None) => return origins.values().all(|it| is_open(it, sites)) && !event.mentions(EXTENSION),
        }
        false
    }

    /// Says whether a network event may be recorded. The later events of a request whose first was not are passed over anyway.
    pub(crate) fn admits_traffic(&self, event: &Event<'_>, sites: &SiteRules) -> bool {
        let is_for_open_page = || {
            event
                .read::<Value>()
                .is_some_and(|it| is_open(it["documentURL"].as_str().unwrap_or_default(), sites))
        };
        match event.method {
            "Network.requestWillBeSent" => !event.mentions(EXTENSION) && is_for_open_page(),
            "Network.webSocketCreated" => {
                !event.mentions(EXTENSION) && self.0.lock().values().all(|it| is_open(it, sites))
            }
            _ => true,
        }
    }
}

/// How the address of an extension's file begins, in JSON.
const EXTENSION: &str = "\"chrome-extension://";

/// Chrome gives a blank or sandboxed document the origin `://`.
fn is_open(address: &str, sites: &SiteRules) -> bool {
    address == "://" || sites.judge_url(address).is_ok()
}
