//! Runs an agent's script in the page's own world.

use berth_policy::Permission;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::document::{Evaluated, lost};
use crate::text::quoted;
use crate::{Call, Error, Result, Tab};

const RUN_SCRIPT: &str = include_str!("../js/main/run_script.js");

/// Leaves room for notes in a result of 20,000 characters.
const MAX_JSON: usize = 18_000;

#[derive(Deserialize)]
#[serde(untagged)]
enum Ending {
    Returned { json: String, length: usize },
    Thrown { thrown: String },
}

/// Stops a script that is still running when its call times out or is cancelled.
struct Running<'a>(Option<&'a Tab>);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if let Some(tab) = self.0.filter(|tab| tab.state().obstacle().is_none()) {
            tab.session().post("Runtime.terminateExecution", json!({}));
        }
    }
}

impl Tab {
    /// The script's result as JSON. One that is too long is cut, and comes as a string.
    pub(crate) async fn evaluate(&self, call: &Call, source: &str) -> Result<String> {
        call.require(Permission::Script)?;
        self.ready()?;
        // A script sent now would run in the next page, perhaps after this call has timed out.
        let settled = self.until(call, |state| state.pending.is_none().then_some(()));
        self.wait(call, settled).await?.ok_or_else(|| self.state().silence(call.allowed_ms()))?;

        self.mark_scripted();
        let expression = format!("({RUN_SCRIPT})({}, {MAX_JSON})", Value::from(source));
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut running = Running(Some(self));
        let reply = self.wait(call, self.session().send::<Evaluated>("Runtime.evaluate", params)).await;
        let reply = reply.map_err(|error| match error {
            Error::Timeout(_) => Error::Timeout(format!(
                "The script gave no result in {} ms, and whatever the page was running was stopped. Check that it ends, or raise timeout.",
                call.allowed_ms()
            )),
            error => sent(error),
        })?;
        running.0 = None;
        let reply = reply.map_err(|error| match lost(self, error) {
            Error::StaleElement(_) => Error::ResultUncertain(
                "The page navigated before the script gave its result. Take a snapshot to see where it is."
                    .into(),
            ),
            error => sent(error),
        })?;

        match serde_json::from_value(reply.returned()?.value) {
            Ok(Ending::Returned { json, length }) if length <= MAX_JSON => Ok(well_formed(&json)),
            Ok(Ending::Returned { json, length }) => {
                self.note(format!("The result's JSON has {length} characters; this is its start, as a string. Return a part at a time."));
                Ok(start_of(&json))
            }
            Ok(Ending::Thrown { thrown }) => Err(Error::JavascriptError(format!(
                "The script threw {}. Correct it and try again.",
                quoted(&thrown, 2000)
            ))),
            Err(_) => Err(Error::JavascriptError(
                "The page has replaced built-ins that returning a result needs. Use take_snapshot.".into(),
            )),
        }
    }
}

/// Tells a tab that ended under the script from one that had ended before.
fn sent(error: Error) -> Error {
    let Error::TabGone(_) = error else { return error };
    error.after("The script was sent, and may have had its effect.")
}

/// The page's `JSON` may be its own, so what it wrote is parsed rather than trusted.
fn well_formed(json: &str) -> String {
    berth_cdp::read_json::<Value>(json).unwrap_or_else(|_| json.into()).to_string()
}

/// As much of `json` as still fits once it is quoted.
fn start_of(json: &str) -> String {
    let mut room = MAX_JSON;
    let fits = |character: &char| {
        room = room.saturating_sub(if matches!(character, '"' | '\\') { 2 } else { 1 });
        room > 0
    };
    Value::from(json.chars().take_while(fits).collect::<String>()).to_string()
}
