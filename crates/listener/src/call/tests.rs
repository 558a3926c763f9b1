//! Lanes, rates and approvals, with the real parts but no Chrome, on tokio's paused clock.

use std::sync::Arc;

use berth_access::{Caller, Decider, JournalEntry, Requested};
use berth_browser::Proposal;
use berth_config::{LiveSettings, Paths};
use berth_people::Asker;
use berth_policy::Principal;
use berth_policy::judge::Reason;
use berth_proto::tools;
use berth_proto::v1::call_reply::Result as Answer;
use berth_proto::v1::{Decision, ErrorCode, decision};
use berth_reply::Failure;
use berth_sessions::{Session, SessionSpec};
use berth_store::Store;
use serde_json::{Value, json};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Executor, Source};
use crate::daemon::assemble;

/// A listener with one session of the owner's, which is never woken.
struct Bench {
    executor: Arc<Executor>,
    caller: Caller,
    session: Arc<Session>,
    _home: tempfile::TempDir,
}

fn request(tool: &str, mut arguments: Value) -> Requested {
    let tool = tools::find(tool).unwrap();
    if tool.session == berth_proto::v1::SessionUse::Required {
        arguments[tools::SESSION_ID] = "any".into();
    }
    Requested::tool(tools::parse(tool, arguments.as_object().unwrap().clone()).unwrap().operation)
}

impl Bench {
    async fn new(config: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let config_file = home.path().join("berth.toml");
        std::fs::write(&config_file, config).unwrap();
        let paths = Paths::new(&home.path().join("state"), &config_file).unwrap();
        paths.create().unwrap();
        let settings = Arc::new(LiveSettings::open(&paths).unwrap());
        let (store, never) = (Store::open_sealed(&paths).await.unwrap(), CancellationToken::new());
        let parts = assemble(&paths, settings, store, &never, never.clone()).await.unwrap();
        let executor = parts.services.agent.executor.clone();
        let spec = SessionSpec {
            name: None,
            viewport: (800, 600),
            mobile: false,
            allow: None,
            is_in_own_browser: false,
        };
        let session = executor.sessions.claim(&Principal::Owner, &spec).await.unwrap();
        let caller = Caller::remote(Principal::Owner, Default::default(), Vec::new());
        Self { executor, caller, session, _home: home }
    }

    /// Returns the text of the call's result, or its error code.
    async fn call(&self, tool: &str, arguments: Value) -> Result<String, ErrorCode> {
        let source = Source::Client { session_id: Some(self.session.id.as_str()) };
        match self.executor.answer(&self.caller, request(tool, arguments), source).await.result.unwrap() {
            Answer::Outcome(outcome) => Ok(outcome.text),
            Answer::Failure(failure) => Err(failure.code()),
        }
    }

    /// Holds a call of `get_stealth`, and returns what the agent is told.
    async fn hold(&self, fingerprint: &str) -> Failure {
        let Self { executor, caller, session, .. } = self;
        let proposal = Proposal {
            reason: Reason::Payment,
            origin: "https://shop.example".into(),
            action: berth_facts::Proposed::Script,
            data: Vec::new(),
            picture: None,
            fingerprint: fingerprint.into(),
            address: None,
            rerun: None,
        };
        let entry = &JournalEntry::begin(&executor.audit, Default::default(), &caller.principal, "click");
        let asker = Asker { caller, session, entry, tab: None, note_if_approved: None };
        executor.approvals.ask(asker, request("get_stealth", json!({})), String::new(), &proposal).await
    }

    fn pending_id(&self) -> String {
        self.executor.approvals.pending().remove(0).id
    }

    async fn decide(&self, id: &str, answer: decision::Answer) -> Result<String, ErrorCode> {
        let decision = Decision { id: id.into(), answer: answer.into() };
        let reply = self.executor.clone().decide(decision, Decider::Operator).await;
        reply.map(|it| it.said).map_err(|failure| failure.code())
    }
}

#[tokio::test(start_paused = true)]
async fn a_busy_session_holds_up_only_the_tools_that_queue() {
    let bench = Bench::new("").await;
    let (_turn, began) = (bench.session.queue.wait("navigate").await.unwrap(), Instant::now());
    for tool in ["get_status", "get_stealth", "list_browser_sessions", "list_browser_states", "list_visits"] {
        assert!(bench.call(tool, json!({})).await.is_ok(), "{tool}");
    }
    assert_eq!(bench.call("take_snapshot", json!({})).await, Err(ErrorCode::Timeout));
    assert_eq!(began.elapsed().as_secs() / 60, 11);
}

#[tokio::test(start_paused = true)]
async fn closing_a_session_ends_the_calls_in_its_queue() {
    let bench = Bench::new("").await;
    let _turn = bench.session.queue.wait("navigate").await.unwrap();
    let (queued, closed) = tokio::join!(biased; bench.call("take_snapshot", json!({})), bench.call("close_browser_session", json!({})));
    assert_eq!((queued, closed.is_ok()), (Err(ErrorCode::NoSuchSession), true));
}

#[tokio::test(start_paused = true)]
async fn only_rated_tools_use_up_the_rate() {
    let bench = Bench::new("[principals.owner]\nrate = \"1/h\"").await;
    assert!(bench.call("get_status", json!({})).await.is_ok());
    assert!(bench.call("get_stealth", json!({})).await.is_ok());
    assert_eq!(bench.call("get_stealth", json!({})).await, Err(ErrorCode::LimitReached));
    assert!(bench.call("get_status", json!({})).await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn a_list_of_tools_leaves_the_ones_that_are_always_granted() {
    let bench = Bench::new("[principals.owner]\ntools = [\"read\"]").await;
    assert_eq!(bench.call("click", json!({"ref": "e1"})).await, Err(ErrorCode::Forbidden));
    assert_eq!(bench.call("request_human_takeover", json!({})).await, Err(ErrorCode::Forbidden));

    let bench = Bench::new("[principals.owner]\ntools = [\"click\"]").await;
    assert!(bench.call("get_status", json!({})).await.is_ok());
    assert_eq!(bench.call("await_approval", json!({"approvalId": "a_0"})).await, Err(ErrorCode::NotFound));
}

#[tokio::test(start_paused = true)]
async fn a_yes_runs_the_held_call_once_and_the_agent_gets_its_result() {
    let bench = Bench::new("").await;
    assert_eq!(bench.hold("a").await.code(), ErrorCode::ApprovalRequired);
    let (id, began) = (bench.pending_id(), Instant::now());
    let waiting = || bench.call("await_approval", json!({"approvalId": id}));
    assert_eq!((waiting().await, began.elapsed().as_secs()), (Err(ErrorCode::ApprovalPending), 45));

    let (result, said) = tokio::join!(waiting(), bench.decide(&id, decision::Answer::Once));
    assert_eq!((result.as_deref(), said.as_deref()), (Ok("Stealth is off."), Ok("Approved, and done.")));
    assert_eq!(bench.decide(&id, decision::Answer::Once).await, Err(ErrorCode::NotFound));
}

#[tokio::test(start_paused = true)]
async fn the_same_action_is_asked_about_once_and_a_no_is_final() {
    let bench = Bench::new("").await;
    bench.hold("a").await;
    assert_eq!(bench.hold("a").await.code(), ErrorCode::ApprovalPending);
    let id = bench.pending_id();
    assert!(bench.decide(&id, decision::Answer::Deny).await.is_ok());
    assert_eq!(bench.hold("a").await.code(), ErrorCode::ApprovalDenied);
    assert_eq!(bench.decide(&id, decision::Answer::Once).await, Err(ErrorCode::NotFound));
    assert_eq!(bench.call("await_approval", json!({"approvalId": id})).await, Err(ErrorCode::ApprovalDenied));
}

#[tokio::test(start_paused = true)]
async fn a_session_has_five_pending_requests_at_most() {
    let bench = Bench::new("").await;
    for fingerprint in ["a", "b", "c", "d", "e"] {
        assert_eq!(bench.hold(fingerprint).await.code(), ErrorCode::ApprovalRequired);
    }
    assert_eq!(bench.hold("f").await.code(), ErrorCode::ApprovalPending);
    assert_eq!(bench.executor.approvals.pending().len(), 5);
}
