//! The facts that a reply carries beside its words, and what a timeout says was tried.

use berth_facts::{ActRefusal, Cause, Note, Obstacle, PageNote, Step, Verdict};
use berth_proto::tools;
use berth_proto::v1::agent_client::AgentClient;
use berth_proto::v1::call_reply::Result as Answer;
use berth_proto::v1::{CallReply, CallRequest};

use crate::support::{Scene, Value, assert_contains, json};

/// Calls a tool as a face does, and returns the listener's own reply.
fn reply(scene: &Scene, tool: &str, mut arguments: Value) -> CallReply {
    arguments["sessionId"] = scene.id.clone().into();
    let parsed = tools::parse(tools::find(tool).unwrap(), arguments.as_object().unwrap().clone()).unwrap();
    let request = CallRequest {
        session_id: Some(scene.id.clone()),
        operation: Some(parsed.operation),
        ..Default::default()
    };
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let channel = berth_proto::socket::connect(&scene.berth.paths().agent_socket()).await.unwrap();
        AgentClient::new(channel).call(request).await.unwrap().into_inner()
    })
}

#[test]
fn a_reply_has_its_actions_its_refusal_and_its_notes_as_facts() {
    let scene = Scene::new(
        "<input id=code aria-label=Code oninput='value = value.toUpperCase()'>
         <button id=go onclick='alert(\"Sure?\")'>Go</button>
         <p style='position: relative'><button id=under>Pay</button><a href=/x style='position: absolute; inset: 0'>Ad</a>",
    );
    let covered = reply(&scene, "click", json!({"selector": "#under", "timeout": 100}));
    let Some(Answer::Failure(failure)) = covered.result else { panic!("{covered:?}") };
    let Some(Cause::Act(cause)) = failure.refusal.unwrap().cause.kind else { panic!("{}", failure.message) };
    let Some(ActRefusal::NotReady(fact)) = cause.kind else { panic!("{}", failure.message) };
    let Some(Obstacle::CoveredBy(cover)) = fact.obstacle.kind else { panic!("{}", failure.message) };
    let named = [fact.target, cover].map(|it| it.element.map(|it| (it.role, it.name)).unwrap());
    assert_eq!(named, [("button".into(), "Pay".into()), ("link".into(), "Ad".into())]);

    let steps = json!([
        {"tool": "type", "args": {"selector": "#code", "text": "ab1"}},
        {"tool": "click", "args": {"selector": "#go"}},
    ]);
    let CallReply { result, notes, note_facts } = reply(&scene, "run_steps", json!({"steps": steps}));
    let Some(Answer::Outcome(outcome)) = result else { panic!("{result:?}") };
    let first: Vec<_> = outcome.actions.iter().map(|it| it.steps[0].kind.clone().unwrap()).collect();
    let [Step::Typed(typed), Step::Clicked(click)] = &first[..] else { panic!("{first:?}") };
    assert_eq!((typed.verdict(), typed.holds()), (Verdict::Reformatted, "AB1"));
    assert_eq!(click.target.element.as_ref().unwrap().name, "Go");

    let [note] = &note_facts[..] else { panic!("{notes:?}") };
    let Some(Note::Page(note)) = &note.kind else { panic!("{notes:?}") };
    assert!(matches!(&note.kind, Some(PageNote::TabWaiting(it)) if it.open.message == "Sure?"), "{notes:?}");
}

#[test]
fn a_timeout_says_what_was_tried() {
    let scene = Scene::new("<p>Waiting</p>");
    let unmet = scene.err("wait_for", json!({"text": "Done", "timeout": 300}));
    assert_contains(&unmet.text, "\nTried: found that the page does not show \"Done\"");
    let late = scene.err("evaluate", json!({"expression": "new Promise(() => {})", "timeout": 300}));
    assert_contains(
        &late.text,
        "\nTried: sent the script; waited for the page to answer; stopped the page's script.",
    );
}
