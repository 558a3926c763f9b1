//! Calls on one session run in order, once each. Sessions do not wait for each other.

use crate::support::*;

/// Starts a call that lasts until the hold is released.
fn occupy(scene: &Scene) -> (Pending, Hold) {
    let hold = scene.site.hold("/slow");
    let script = json!({"expression": "fetch('/slow').then(() => 'done')", "timeout": 600_000});
    let call = scene.start("evaluate", script);
    scene.site.wait_for("/slow");
    (call, hold)
}

#[test]
fn calls_on_one_session_run_in_order_while_others_go_on() {
    let scene = Scene::new("<script>order = []</script>");
    let (first, hold) = occupy(&scene);
    let push = |n| scene.start("evaluate", json!({"expression": format!("order.push({n})")}));
    let queued: Vec<_> = (0..20).map(push).collect();

    assert_eq!(scene.client.session_at(scene.site.url("/")).eval("1 + 1"), 2);
    scene.client.ok("list_browser_sessions", json!({})).says(&scene.id);
    assert_eq!(scene.ok("get_status", json!({})).data["session"]["busyWith"], "evaluate");
    assert!(!first.is_answered() && !queued.iter().any(Pending::is_answered));

    hold.release();
    for call in queued {
        call.wait().ok();
    }
    assert_eq!(scene.eval("order"), json!((0..20).collect::<Vec<_>>()));
}

#[test]
fn closing_ends_the_running_call_and_those_behind_it() {
    let scene = Scene::new("<h1>Home</h1>");
    let (running, _hold) = occupy(&scene);
    let waiting = scene.start("navigate", json!({"url": scene.site.url("/never")}));
    scene.berth.client().attach(&scene.id).close();
    running.wait().has_code("no_such_session").says("was closed");
    waiting.wait().has_code("no_such_session");
    assert!(scene.site.requests_to("/never").is_empty());
}

#[test]
fn a_cancelled_call_gives_up_its_turn() {
    let scene = Scene::new("<h1>Home</h1>");
    let (running, _hold) = occupy(&scene);
    running.cancel();
    assert_eq!(scene.eval("1 + 1"), 2);
}

#[test]
fn a_request_that_is_sent_again_acts_once() {
    use berth_proto::v1::agent_client::AgentClient;
    use berth_proto::v1::operation::Kind;
    use berth_proto::v1::{CallRequest, Evaluate, Operation};

    let scene = Scene::new("<script>paid = 0</script>");
    let request = |call_id: &str| {
        let pay = Evaluate { expression: "++paid".into(), ..Default::default() };
        CallRequest {
            session_id: Some(scene.id.clone()),
            operation: Some(Operation { kind: Some(Kind::Evaluate(pay)) }),
            call_id: call_id.into(),
            ..Default::default()
        }
    };
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let channel = berth_proto::socket::connect(&scene.berth.paths().agent_socket()).await.unwrap();
        let send = async |id| AgentClient::new(channel.clone()).call(request(id)).await.unwrap().into_inner();
        let (first, beside) = tokio::join!(send("a"), send("a"));
        assert_eq!((&beside, &send("a").await), (&first, &first));
        assert_ne!(send("b").await, first);
    });
    assert_eq!(scene.eval("paid"), 2);
}
