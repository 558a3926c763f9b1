//! An action that did not do its job does not read as one that did.

use super::*;

#[test]
fn a_form_that_the_browser_stops_is_reported_with_its_message() {
    let scene = Scene::new(
        "<form method=post action=/join><input id=zip name=zip aria-label=Zip pattern='[0-9]{5}' title='Five digits'
         oninput='checkValidity()'><button>Join</button></form>",
    );
    assert_lacks(scene.ok("type", json!({"selector": "#zip", "text": "12"})).text, "not sent");
    for (tool, arguments) in [
        ("click", at("button")),
        ("press_key", json!({"selector": "#zip", "key": "Enter"})),
        ("fill_form", json!({"fields": [{"selector": "#zip", "value": "123"}], "submit": true})),
    ] {
        scene
            .ok(tool, arguments)
            .says("The form was not sent")
            .says("textbox \"Zip\" invalid")
            .says("Five digits");
    }
    assert!(scene.site.requests_to("/join").is_empty());
    let sent =
        scene.ok("fill_form", json!({"fields": [{"selector": "#zip", "value": "12345"}], "submit": true}));
    assert_lacks(sent.text, "not sent");
    assert_eq!(scene.site.wait_for("/join").field("zip").as_deref(), Some("12345"));
}

#[test]
fn a_value_that_is_taken_in_just_after_blur_is_in_the_form() {
    let page = "<form onsubmit='event.preventDefault(); sent = [taken, count.value]'><input id=day><div style='position: relative'>
        <div id=calendar hidden style='position: absolute; width: 400px; height: 50px; background: #ddd'></div><input id=count></div>
        <button style='margin-top: 80px'>Save</button></form>
        <script>
          let taken = '', timer;
          day.onfocus = () => clearTimeout(timer);
          day.oninput = () => calendar.hidden = false;
          day.onblur = () => timer = setTimeout(() => { taken = day.value; calendar.hidden = true; }, 60);
          day.onkeydown = (e) => { if (e.key == 'Escape') day.value = taken; };
        </script>";
    let (scene, day) = (Scene::shared(page), json!({"selector": "#day", "value": "2031-05-06"}));
    scene.ok("fill_form", json!({"fields": [day, {"selector": "#count", "value": "3"}], "submit": true}));
    assert_eq!(scene.eval("sent"), json!(["2031-05-06", "3"]));

    scene.show(page);
    scene.ok("type", json!({"selector": "#day", "text": "2031-07-08"}));
    scene.ok("click", at("button"));
    assert_eq!(scene.eval("sent"), json!(["2031-07-08", ""]));
}

#[test]
fn a_drag_that_moved_nothing_says_so_and_a_hold_lifts_the_card() {
    let scene = Scene::shared(
        "<div id=card style='position: absolute; top: 0; width: 80px; height: 40px; user-select: none'>Card</div>
         <div id=done style='margin-top: 200px; height: 80px; user-select: none'>Done</div>
         <script>
           let lifted, timer;
           card.onpointerdown = () => timer = setTimeout(() => lifted = true, 2500);
           onpointermove = (e) => lifted ? card.style.top = `${e.y}px` : clearTimeout(timer);
           onpointerup = () => lifted = false;
         </script>",
    );
    let mut drag = json!({"from": at("#card"), "to": at("#done")});
    assert_lacks(scene.ok("drag", drag.clone()).says("but nothing moved").text, "Dragged");
    drag["hold"] = 3000.into();
    scene.ok("drag", drag).says("Dragged");
    assert_eq!(scene.eval("card.offsetTop > 200"), true);
}

#[test]
fn a_button_can_be_held() {
    let scene = Scene::shared(
        "<button onpointerdown='timer = setTimeout(() => textContent = \"Confirmed\", 600)' onpointerup='clearTimeout(timer)'>Hold</button>",
    );
    assert_lacks(scene.ok("click", at("button")).text, "Confirmed");
    scene.ok("click", json!({"selector": "button", "hold": 800})).says("Confirmed");
}

#[test]
fn frames_without_a_doctype_or_scripts_take_clicks() {
    let scene = Scene::new("");
    scene
        .site
        .serve("/old", Response::new("text/html", "<button onclick='textContent = \"Done\"'>Old</button>"));
    scene.show("<iframe src=/old></iframe><iframe sandbox srcdoc='<details><summary>Older</summary>Quoted</details>'></iframe>");
    scene.ok("click", at("button")).says("Done");
    scene.ok("click", at("summary")).says("Quoted");
}

#[test]
fn only_a_button_that_says_paste_may_read_the_sessions_clipboard() {
    let scene = Scene::shared(
        "<p onclick='navigator.clipboard.readText().then((it) => got = it, () => got = \"refused\")'>
         <button id=next>Next</button><button id=paste>Paste key</button>",
    );
    scene.ok("clipboard", json!({"action": "write", "text": "KEY-9"}));
    scene.ok("click", at("#next"));
    assert_ne!(scene.eval("window.got"), "KEY-9");
    scene.ok("click", at("#paste"));
    assert_eq!(scene.eval("got"), "KEY-9");
}
