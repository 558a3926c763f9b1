//! Each kind of input, and each thing that Chrome would show outside the page.

use super::*;

#[test]
fn keys_paste_input_methods_a_password_manager_the_wheel_and_dragging() {
    let scene = Scene::new(&format!(
        "{ROWS}{SAY}<body style='height: 3000px' oninput='say(event.target.name + `=` + event.target.value)'><p><input name=a><p><input name=b>
         <p><input name=c type=range value=0><p><button ondblclick='say(`double`)' oncontextmenu='say(`menu`); return false'></button>
         <script>onscrollend = () => say('scrolled ' + scrollY);
         const stall = () => {{ for (const end = Date.now() + 2000; Date.now() < end; ); }};
         addEventListener('input', ({{target: {{value}}}}) => value === 'from' ? stall() : value.endsWith('board') && setTimeout(stall))</script>"
    ));
    let human = Human::at_a_desk();
    human.take_over(&scene);
    human.press_row(0);
    human.write("Zoë x");
    human.key("Backspace");
    ["に", "にほ", "日本"].iter().for_each(|so_far| human.compose(so_far));
    human.send("Input.insertText", json!({"text": "日本"}));
    human.send("Input.insertText", json!({"text": "😀"}));
    hears(&scene, "a=Zoë 日本😀");

    // The page stalls in the middle of the paste, and again before the password is sent.
    human.press("Password manager");
    human.press("Username");
    human.write("from the clipboard");
    ["a", "c"].iter().for_each(|key| human.key(key));
    human.press_row(0);
    human.key("Tab");
    human.key("v");
    hears(&scene, "b=from the clipboard");
    // A manager sets the value, and presses no key.
    human.eval("document.querySelector('#manager [autocomplete=current-password]').value = 'filled in'");
    human.look("manager");
    human.press("Send password");
    hears(&scene, "b=filled in");

    let mouse = |kind: &str, (x, y): (f64, f64), more: Value| {
        let mut event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
        event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        human.send("Input.dispatchMouseEvent", event);
    };
    mouse("mousePressed", human.place_of(8, 125), json!({"buttons": 1}));
    mouse("mouseMoved", human.place_of(400, 125), json!({"buttons": 1}));
    mouse("mouseReleased", human.place_of(400, 125), json!({}));
    hears(&scene, "c=100");
    ["mousePressed", "mouseReleased"]
        .iter()
        .for_each(|kind| mouse(kind, human.place_of(50, 175), json!({"button": "right"})));
    hears(&scene, "menu");
    mouse("mouseWheel", human.place_of(400, 300), json!({"button": "none", "deltaX": 0, "deltaY": 240}));
    hears(&scene, "scrolled 240");

    human.wait("document.activeElement.id === 'sink'");
    human.eval("for (const _ of [1, 2]) document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'Escape'}))");
    assert_eq!(human.eval("document.activeElement.innerText"), "Done");
    human.key("Enter");
    human.sees("Handed back");
    // Whatever the page calls it, a field that was sent a password is a secret one.
    hears(&scene, "b=");
    assert_contains(scene.snapshot(), "Zoë 日本😀");
}

#[test]
fn a_phone_scrolls_corrects_words_and_types_in_a_frame_of_another_site() {
    let site = Site::new();
    site.page("/frame", format!("{ROWS}{SAY}<p><input oninput='say(`[${{this.value}}]`)' value=xy>"));
    site.page(
        "/",
        format!(
            "{ROWS}{SAY}<body style='height: 3000px'><p><p><iframe src={}></iframe><script>onscroll = () => scrollY > 50 && say('scrolled')</script>",
            site.cross_site_url("/frame")
        ),
    );
    let (scene, human) = (Scene::on(site), Human::with_a_phone());
    human.take_over(&scene);
    human.press_row(1);
    human.wait("document.activeElement.id === 'sink'");
    // Backspace on such a keyboard only edits the hidden field.
    human.eval("document.execCommand('delete')");
    hears(&scene, "[x]");
    human.compose("teh");
    hears(&scene, "[xteh]");
    human.send("Input.insertText", json!({"text": "the "}));
    hears(&scene, "[xthe ]");

    human.touch("touchStart", Some(human.place_of(340, 350)));
    (1..=5).for_each(|step| human.touch("touchMove", Some(human.place_of(340, 350 - step * 40))));
    human.touch("touchEnd", None);
    hears(&scene, "scrolled");
}

#[test]
fn selects_calendars_dialogs_files_passkeys_and_http_authentication() {
    let site = Site::new();
    site.route("/private", |request| match request.header("authorization") {
        Some("Basic YWRhOmh1bnRlcjI=") => Response::html("<title>Inside</title>"),
        _ => Response::html("No").status(401).header("www-authenticate", "Basic realm=\"<b>Staff</b>\""),
    });
    site.page(
        "/",
        format!(
            "{ROWS}{SAY}<p><select onchange='say(this.value)'><option>Small<option disabled>Gone<option>&lt;i>Large</select>
             <p><input type=date onclick='this.showPicker()' onchange='say(this.value)'>
             <p><button onclick='alert(`<u>Hello`); say(confirm(`Sure?`) + prompt(`Name?`, `A`))'></button>
             <p><input type=file onchange='this.files[0].text().then((it) => say(this.files[0].name + it))'>
             <p><button onclick='navigator.credentials.get({{publicKey: {{challenge: new Uint8Array(16)}}}}).catch((it) => say(it.name))'></button>
             <p><button onclick='location = `/private`'></button>"
        ),
    );
    let (scene, human) = (Scene::on(site), Human::with_a_phone());
    scene.goto(scene.site.cross_site_url("/"));
    human.take_over(&scene);

    human.press_row(0);
    human.sees("Gone");
    human.look("select");
    human.press("<i>Large");
    hears(&scene, "<i>Large");

    human.press_row(1);
    human.wait("document.querySelector('dialog[open] [type=date]').value = '2030-01-02'");
    human.press("OK");
    hears(&scene, "2030-01-02");

    human.press_row(2);
    for (said, button) in [("<u>Hello", "OK"), ("Sure?", "Cancel"), ("Name?", "OK")] {
        human.sees(said);
        human.press(button);
    }
    hears(&scene, "falseA");

    human.press_row(3);
    human.sees("asks for a file");
    let file = scene.berth.dir().join("id card.txt");
    std::fs::write(&file, " of Ada").unwrap();
    let input =
        human.send("Runtime.evaluate", json!({"expression": "document.querySelector('[type=file]')"}));
    human.send("DOM.setFileInputFiles", json!({"objectId": input["result"]["objectId"], "files": [file]}));
    human.press("Upload");
    hears(&scene, "id card.txt of Ada");

    human.press_row(4);
    hears(&scene, "NotAllowedError");
    human.sees("Choose another way to sign in");
    human.look("passkey");
    human.press("Dismiss");

    human.press_row(5);
    human.sees("<b>Staff</b>");
    human.look("login");
    for (field, text) in [("Username", "ada"), ("Password", "hunter2")] {
        human.press(field);
        human.write(text);
    }
    human.press("Sign in");
    human.is_at("Inside");
    human.finish();
    scene.ok("artifacts", json!({})).says("no artifacts");
    scene.ok("navigate", json!({"history": "reload"})).says("Inside");
}

#[test]
fn a_sign_on_popup_is_followed_and_the_toolbar_works() {
    let site = Site::new();
    site.page("/sso", format!("{ROWS}<title>&lt;img src=x>Identity</title><p><button onclick='opener.postMessage(`ticket`, `*`); window.close()'></button>"));
    site.page("/next", "<title>Next</title>");
    site.page(
        "/",
        format!(
            "{ROWS}{SAY}<title>Home</title><p><button onclick='window.open(`{}`, ``, `width=400,height=500`)'></button>
             <p><button onclick='location = `/next`'></button><script>onmessage = (it) => say(it.data)</script>",
            site.cross_site_url("/sso")
        ),
    );
    let (scene, human) = (Scene::on(site), Human::at_a_desk());
    human.take_over(&scene);
    human.press_row(0);
    human.is_at("<img src=x>Identity");
    human.sees(&scene.site.cross_site_url(""));
    human.look("popup");
    human.press("Home");
    human.is_at("Home");
    human.press("<img src=x>Identity");
    human.is_at("<img src=x>Identity");
    human.press_row(0);
    hears(&scene, "ticket");

    human.is_at("Home");
    human.press_row(1);
    human.is_at("Next");
    for (button, title) in [("Back", "Home"), ("Forward", "Next")] {
        human.press(button);
        human.is_at(title);
    }
    let loads = scene.site.requests_to("/next").len();
    human.press("Reload");
    scene.site.wait_for_count("/next", loads + 1);
}

#[test]
fn keys_reach_a_field_that_has_the_focus_before_any_click() {
    let scene = Scene::new(&format!("{SAY}<input autofocus oninput='say(value)'>"));
    let human = Human::at_a_desk();
    human.take_over(&scene);
    human.wait("document.activeElement.id === 'sink'");
    human.write("ada");
    hears(&scene, "ada");
}
