//! `Idempotency-Key`. The listener keeps a call from acting twice; this refuses a key that comes again with another call.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, StatusCode};
use berth_proto::v1::ErrorCode;
use parking_lot::Mutex;
use rmcp::model::JsonObject;
use serde_json::{Value, json};

use super::ApiError;
use crate::message::digest;

const MAX_KEYS: usize = 10_000;
const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);

/// The latest keys, oldest first, each as its digest, with its call's id and its time.
#[derive(Default)]
pub(in crate::http) struct Keys(Mutex<VecDeque<(String, String, Instant)>>);

impl Keys {
    /// Returns the id by which the listener knows a retry, if the request has a key.
    pub(super) fn call_id(
        &self,
        principal: &str,
        headers: &HeaderMap,
        tool: &str,
        arguments: &JsonObject,
    ) -> Result<Option<String>, ApiError> {
        let Some(key) = headers.get("idempotency-key").filter(|it| !it.is_empty()) else { return Ok(None) };
        // A retry may write its object's keys in another order.
        let mut arguments = Value::Object(arguments.clone());
        arguments.sort_all_objects();
        let key = digest(json!([principal, key.as_bytes()]));
        let (call_id, mut known) = (digest(json!([key, tool, arguments])), self.0.lock());
        while known.len() >= MAX_KEYS || known.front().is_some_and(|it| it.2.elapsed() > KEPT_FOR) {
            known.pop_front();
        }
        match known.iter().find(|it| it.0 == key) {
            None => known.push_back((key, call_id.clone(), Instant::now())),
            Some((_, earlier, _)) if *earlier == call_id => {}
            Some(_) => {
                let message = "This Idempotency-Key came before with another call, so nothing was done. Give each call its own.";
                let mut error = ApiError::new(ErrorCode::InvalidArguments, message);
                error.status = StatusCode::UNPROCESSABLE_ENTITY;
                return Err(error);
            }
        }
        Ok(Some(call_id))
    }
}
