//! No reload sends a form again unasked.

use crate::support::*;

fn posts(scene: &Scene) -> usize {
    scene.site.requests().iter().filter(|request| request.method == "POST").count()
}

#[test]
fn the_answer_to_a_form_is_reloaded_only_when_the_agent_asks_to_resend() {
    let scene =
        Scene::shared("<form method=post action=/paid><input name=sum value=25><button>Pay</button></form>");
    let answer = Response::html("<h1>Paid</h1><button onclick='location.reload()'>Refresh</button>");
    let paid = scene.site.serve("/paid", answer.header("cache-control", "no-store"));
    scene.ok("click", json!({"selector": "button"})).says("Paid");

    scene.err("navigate", json!({"history": "reload"})).has_code("invalid_arguments").says("resend: true");
    scene.ok("click", json!({"selector": "button"})).says("would have sent a form again");
    scene.ok("navigate", json!({"history": "back"}));
    scene.call("navigate", json!({"history": "forward"}));
    scene.err("navigate", json!({"history": "reload"})).says("resend: true");
    assert_eq!(posts(&scene), 1);

    scene.ok("navigate", json!({"history": "reload", "resend": true})).says("Paid");
    assert_eq!(scene.site.requests_to("/paid")[1].body, "sum=25");
    scene.ok("click", json!({"selector": "button"})).says("would have sent a form again");
    scene.goto(paid);
    scene.ok("navigate", json!({"history": "reload"}));
    assert_eq!(posts(&scene), 2);
}

#[test]
fn a_frame_does_not_send_its_form_again_either() {
    let scene = Scene::shared("");
    scene.site.page("/form", "<form method=post action=/paid><button id=pay>Pay</button></form>");
    scene.site.page("/paid", "<button id=again onclick='location.reload()'>Refresh</button>");
    for url in [scene.site.url("/form"), scene.site.cross_site_url("/form")] {
        let before = posts(&scene);
        scene.show(&format!("<iframe src={url}></iframe>"));
        scene.ok("click", json!({"selector": "#pay"}));
        let said = scene.ok("click", json!({"selector": "#again"})).text;
        wait_until("the reload is stopped", || {
            (said.clone() + &scene.snapshot()).contains("sent a form again")
        });
        scene.ok("navigate", json!({"history": "reload"}));
        assert_eq!(posts(&scene), before + 1);
    }
}
