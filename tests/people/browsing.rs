//! No dead end on a link: the address, new tabs, blocked sites, giving up, and saving a login.

use super::*;

fn go_to(human: &Human, address: &str) {
    human.press("Address");
    human.write(address);
    human.key("Enter");
}

fn finds_the_right_page(human: Human) {
    let (site, sso) = (Site::new(), Site::new());
    site.page(
        "/",
        format!(
            "{ROWS}<title>Wrong</title><p><button onclick='window.open(`{}`)'></button>",
            sso.url("/sso")
        ),
    );
    site.serve(
        "/right",
        Response::html("<title>Right</title><h1>Your invoices</h1>").header("set-cookie", "sid=1"),
    );
    let scene = Scene::on(site);
    scene.berth.write_config(format!(
        "[egress]\nallow_private = ['{}']\n[principals.owner]\nallow = ['{}']",
        sso.host(),
        scene.site.host()
    ));
    let link = Link::to(&scene);
    human.claim(&format!("{}/", link.url));
    human.is_at("Wrong");
    human.wait("document.querySelector('[aria-label=Back]').disabled");

    human.press_row(0);
    human.sees(&format!("rules block {}", sso.host()));
    human.look("blocked");
    go_to(&human, "file:///etc/passwd");
    human.sees("That is no web address");
    go_to(&human, &scene.site.cross_site_url("/right"));
    human.sees(&format!("rules block {}", scene.site.cross_site_host()));
    human.press("New tab");
    human.write(&format!("{}/right", scene.site.host()));
    human.key("Enter");
    human.is_at("Right");

    for button in ["Save login", "Save the login as"] {
        human.press(button);
    }
    human.write("first");
    human.press("Don't save");
    human.sees("will not be saved");
    for button in ["Save login", "Save the login as"] {
        human.press(button);
    }
    human.write("shop");
    human.look("saving");
    human.open(&link.url);
    human.is_at("Right");
    human.finish();
    human.sees("saved as “shop”");
    assert_eq!(scene.berth.json(&["logins", "list"]).as_array().unwrap().len(), 1);

    let back =
        link.wait(&scene.client, 1000).says("Your invoices").says(format!("kept them from {}", sso.host()));
    assert_eq!((&back.data["completed"], &back.data["outcome"]), (&json!(true), &json!("done")));
    assert_eq!((sso.requests().len(), scene.site.requests_to("/right").len()), (0, 1));
}

#[test]
fn at_a_desk() {
    finds_the_right_page(Human::at_a_desk());
}

#[test]
fn with_firefox() {
    finds_the_right_page(Human::with_firefox());
}

#[test]
fn a_person_can_give_up_before_or_after_taking_control() {
    let (scene, human) =
        (Scene::new(&format!("{ROWS}<h1 hidden></h1><p><input type=password>")), Human::with_a_phone());
    let link = Link::to(&scene);
    human.open(&link.url);
    human.press("I can't do this");
    human.press("Send and hand back");
    human.sees("could not do it");
    let declined = link.wait(&scene.client, 1000).data;
    assert_eq!((&declined["outcome"], &declined["message"]), (&json!("declined"), &Value::Null));
    assert_contains(scene.berth.ok(&["sessions", "log", &scene.id]), "A person opened the link.");

    let link = human.take_over(&scene);
    human.press_row(0);
    human.wait("document.activeElement.id === 'sink'");
    human.write("hunter2");
    human.press("I can't do this");
    human.write("hunter2 is refused");
    human.look("declining");
    human.press("Send and hand back");
    human.sees("has a password or code in it");
    human.press("Message for the agent");
    human.key("a");
    human.write("The account is locked");
    human.press("Send and hand back");
    human.sees("Handed back");
    let declined = link.wait(&scene.client, 1000).says("could not do it").data;
    assert_eq!(
        (&declined["outcome"], &declined["message"]),
        (&json!("declined"), &json!("The account is locked"))
    );
}

#[test]
fn a_page_that_repeats_an_alert_does_not_cover_done() {
    let scene = Scene::new(&format!("{ROWS}<p><button onclick='for (;;) alert(`Again`)'></button>"));
    let human = Human::with_a_phone();
    let link = human.take_over(&scene);
    human.press_row(0);
    human.press("OK");
    human.sees("Again");
    human.look("alert");
    human.finish();
    assert_eq!(link.wait(&scene.client, 1000).data["outcome"], "done");
}
