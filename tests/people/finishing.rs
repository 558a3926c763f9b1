//! Done loses nothing: not a sign-in or an upload that is under way, nor a login that is already saved.

use super::*;

/// A site whose form sets the cookie `in`, by a navigation at `/` and by a script at `/app`.
fn shop() -> Site {
    let site = Site::new();
    let form = |attributes: &str| {
        format!(
            "{ROWS}<title>Sign in</title><form method=post {attributes}><p><input type=password name=x><p><button>Go</button></form>"
        )
    };
    site.page("/", form("action=/in"));
    site.page("/app", form("onsubmit=\"fetch('/in', {method: 'POST', body: 'x=' + x.value}).then(() => this.remove()); return false\""));
    site.route("/in", |request| match request.field("x").unwrap_or_default().as_str() {
        "needs-code" => Response::html("<title>Code</title><label>Code <input name=y></label>")
            .header("set-cookie", "step=2"),
        "moves-on" => {
            Response::html("<meta http-equiv=refresh content='60; url=/who'>").header("set-cookie", "step=3")
        }
        "breaks" => Response::html("Bad gateway").status(502).header("set-cookie", "step=4"),
        "by-phone" => Response::html("Approve this on your phone"),
        word => Response::html("<title>Inside</title>").header("set-cookie", &format!("in={}", word.len())),
    });
    site.page("/who", "");
    site
}

impl Human {
    #[track_caller]
    fn name_login(&self, name: &str) {
        self.press("Save login");
        self.wait("document.activeElement.ariaLabel === 'Save the login as'");
        self.write(name);
    }

    #[track_caller]
    fn sign_in_with(&self, password: &str) {
        self.press_row(0);
        self.wait("document.activeElement.type === 'password'");
        self.write(password);
        self.key("Enter");
    }
}

#[track_caller]
fn saved_cookie(scene: &Scene) -> String {
    scene.client.session_with(json!({"state": "shop", "url": scene.site.url("/who")})).close();
    scene.site.requests_to("/who").pop().unwrap().header("cookie").unwrap_or_default().into()
}

#[test]
fn done_waits_for_a_slow_sign_in_and_asks_before_it_replaces_a_login() {
    let (scene, human) = (Scene::on(shop()), Human::with_a_phone());
    let slow = scene.site.hold("/in");
    human.take_over(&scene);
    human.name_login("shop");
    human.press("Done");
    human.sees("Nothing was saved");
    human.sign_in_with("first");
    human.press("Done");
    human.sees("still sending");
    human.look("waiting");
    slow.release();
    human.sees("Handed back");
    assert_eq!(saved_cookie(&scene), "in=5");

    let other = scene.client.session_at(scene.site.url("/app"));
    let slow = scene.site.hold("/in");
    human.take_over(&other);
    human.name_login("shop");
    human.sign_in_with("the-second");
    human.press("Done");
    human.sees("still sending");
    slow.release();
    human.sees("already a saved login named “shop”");
    human.look("replace");
    human.press("Cancel");
    assert_eq!(saved_cookie(&scene), "in=5");
    human.press("Done");
    human.press("Replace");
    human.sees("Handed back");
    assert_eq!(saved_cookie(&scene), "in=10");
    other.ok("take_snapshot", json!({})).says("saved the login as shop");
    assert_eq!(scene.site.requests_to("/in").len(), 2);
}

#[test]
fn a_sign_in_that_has_not_succeeded_is_not_saved_unasked() {
    let (scene, human) = (Scene::on(shop()), Human::at_a_desk());
    for password in ["needs-code", "moves-on", "breaks", "by-phone"] {
        let (session, slow) = (scene.client.session_at(scene.site.url("/")), scene.site.hold("/in"));
        session.eval("document.cookie = 'csrf=1'");
        let link = human.take_over(&session);
        human.name_login("shop");
        human.sign_in_with(password);
        human.press("Done");
        human.sees("still sending");
        slow.release();
        human.sees("may not be complete");
        human.look("unfinished");
        human.press("Cancel");
        link.wait(&scene.client, 0).says("The person has the session");
    }
    scene.client.ok("list_browser_states", json!({})).says("no saved logins");
}

#[test]
fn done_waits_for_a_file_to_reach_the_site_unless_the_person_will_not() {
    const BYTES: usize = 4_000_000;
    let scene = Scene::new(&format!(
        "{ROWS}<p><input type=file onchange=\"fetch('/upload', {{method: 'POST', body: files[0]}})\">
         <form method=post action=/slow><p><input name=title><p><button></button></form>"
    ));
    let (human, file) = (Human::at_a_desk(), scene.berth.dir().join("scan.txt"));
    std::fs::write(&file, "x".repeat(BYTES)).unwrap();
    let slow = scene.site.hold("/upload");
    human.take_over(&scene);
    human.press_row(0);
    human.sees("asks for a file");
    let input =
        human.send("Runtime.evaluate", json!({"expression": "document.querySelector('[type=file]')"}));
    human.send("DOM.setFileInputFiles", json!({"objectId": input["result"]["objectId"], "files": [file]}));
    // Done is pressed in the very moment in which the file leaves the person's browser.
    human.eval("document.querySelector('#prompt').addEventListener('close', () => document.querySelector('#done').click())");
    human.press("Upload");
    assert_eq!(scene.site.wait_for("/upload").body.len(), BYTES);
    human.sees("still sending");
    slow.release();
    human.sees("Handed back");

    scene.site.page("/slow", "<h1>Received</h1>");
    let slow = scene.site.hold("/slow");
    human.take_over(&scene);
    human.press_row(1);
    human.write("Scan");
    human.key("Enter");
    human.press("Done");
    human.press("Don't wait");
    human.sees("Handed back");
    slow.release();
    scene.ok("wait_for", json!({"text": "Received"}));
    assert_eq!(scene.site.requests_to("/slow").len(), 1);
}

#[test]
fn on_a_phone_a_password_goes_only_where_the_person_meant_it_to() {
    let scene = Scene::new(&format!(
        "{ROWS}<body oninput='fetch(`/typed?${{event.target.name}}=${{event.target.value}}`)'><p><input name=who><p><input type=password name=x>
         <script>document.cookie = 'in=1'</script>"
    ));
    let human = Human::with_a_phone();
    let typed = |query: &str| {
        wait_until(query, || scene.site.requests_to("/typed").iter().any(|it| it.query == query));
    };
    human.take_over(&scene);
    human.name_login("shop");
    human.press_row(1);
    human.wait("document.activeElement.type === 'password'");
    human.write("HUSHword");
    typed("x=HUSHword");
    human.look("saving");

    human.press("Password manager");
    human.press_row(0);
    human.eval("username.value = 'ada'; password.value = 'HUSHother'; password.focus()");
    // In Safari a tap on a button leaves the focus in the field.
    human.eval("document.querySelector('[aria-label=\"Send username\"]').click()");
    typed("who=ada");
    human.press_row(1);
    human.press("Password");
    human.key("Enter");
    typed("x=HUSHother");
    assert!(scene.site.requests_to("/typed").iter().all(|it| !it.query.starts_with("who=H")));

    human.eval("document.querySelector('#name').value += 'HUSHword'");
    human.press("Done");
    human.sees("has a password or code in it");
    human.eval("document.querySelector('#name').value = 'shop'");
    human.press("Done");
    human.press("Save anyway");
    human.sees("Handed back");
    scene.ok("take_snapshot", json!({})).says("saved the login as shop.");
}

#[test]
fn done_saves_a_login_that_is_only_in_session_storage() {
    let page = "<body><script>document.body.append('Token ' + sessionStorage.token); sessionStorage.token = 'ada'</script>";
    let scene = Scene::new(page);
    let link = Link::to(&scene);
    let done = json!({"saveAs": "portal", "withoutWaiting": true});
    assert_contains(link.post_json("done", &link.claim(), &done), "HTTP/1.1 200");
    scene.client.session_with(json!({"state": "portal"})).goto(scene.site.url("/")).says("Token ada");
}
