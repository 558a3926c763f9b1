//! What a phone needs of the live view.

use super::*;

#[test]
fn paste_dates_suggestions_and_pinching() {
    let scene = Scene::new(&format!(
        "{ROWS}{SAY}<body oninput='say(event.target.name + `=` + event.target.value)'><form onsubmit='say(`sent`); return false'>
        <p><input name=a></form><p><input name=day type=date><p><input name=city list=cities>
        <datalist id=cities><option>Oslo<option>Osaka<option>Lima</datalist><p><button onclick='say(`pressed`)'>Press</button>"
    ));
    let human = Human::with_a_phone();
    human.take_over(&scene);
    human.press_row(0);
    human.wait("document.activeElement.id === 'sink'");
    // A keyboard's own clipboard inserts its text.
    human.send("Input.insertText", json!({"text": "12\n"}));
    hears(&scene, "a=12");
    human.eval("navigator.clipboard.readText = async () => '34\\r\\n'");
    human.press("Paste");
    hears(&scene, "a=1234");
    human.eval("navigator.clipboard.readText = () => Promise.reject()");
    human.press("Paste");
    human.sees("What you paste below");
    human.look("paste");
    human.send("Input.insertText", json!({"text": "56\n"}));
    hears(&scene, "a=123456");

    human.press_at(30, 75);
    human.wait("document.querySelector('dialog[open] [type=date]').value = '2030-01-02'");
    human.press("OK");
    hears(&scene, "day=2030-01-02");

    human.press_row(2);
    human.sees("Lima");
    human.write("os");
    human.lacks("Lima");
    human.look("suggestions");
    human.press("Osaka");
    hears(&scene, "city=Osaka");

    // The fingers part around the middle of the button, which so stays where it is.
    let (x, y) = human.place_of(150, 175);
    let fingers = |kind, apart: f64| {
        let points = json!([{"x": x - apart, "y": y, "id": 0}, {"x": x + apart, "y": y, "id": 1}]);
        human.send("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
    };
    fingers("touchStart", 30.0);
    [50.0, 70.0, 90.0].into_iter().for_each(|apart| fingers("touchMove", apart));
    human.touch("touchEnd", None);
    human.wait("Math.round(picture.getBoundingClientRect().width / room.clientWidth) === 3");
    human.look("pinched");
    let said = |words: &str| scene.site.requests_to("/said").iter().filter(|it| it.body == words).count();
    assert_eq!((said("pressed"), said("sent")), (0, 0));
    // Unzoomed, this would be in the row above.
    human.touch("touchStart", Some((x, y - 50.0)));
    human.touch("touchEnd", None);
    hears(&scene, "pressed");
    human.press("Zoom out");
    human.place_of(0, 0);
}

#[test]
fn the_picture_is_usable_and_every_target_is_large_at_each_size() {
    let scene = Scene::new(&format!(
        "{ROWS}<title>Sign in</title><body style='font-family: sans-serif'><p><input placeholder=Name><p><input placeholder=Password>"
    ));
    let (human, reason) = (
        Human::with_a_phone(),
        "Please sign in to the shop, so that I can fetch your invoices. ".repeat(6) + "The end.",
    );
    human.resize((320, 568));
    human.open(scene.ok("request_human_takeover", json!({ "reason": reason })).data["url"].as_str().unwrap());
    human.sees("The end.");
    human.look("gate-320");
    human.press("Take control");
    let check = |name: &str, size: (u32, u32), least: f64| {
        human.resize(size);
        human.wait(&format!("stage.clientWidth === {} && stage.clientHeight === {}", size.0, size.1));
        human.place_of(0, 0);
        human.look(name);
        let share =
            human.eval("room.clientWidth * room.clientHeight / innerWidth / innerHeight").as_f64().unwrap();
        assert!(share >= least, "{name}: the picture has {share} of the screen");
        let unfit = human.eval(
            "[...stage.querySelectorAll('button, label, input:not(#sink, [type=checkbox])')].filter((it) => {
                const box = it.getBoundingClientRect();
                return box.width && (box.width < 44 || box.height < 44 || box.right > innerWidth || box.bottom > innerHeight);
            }).map((it) => it.outerHTML)",
        );
        assert_eq!(unfit, json!([]), "in {name}");
        human.sees(&scene.site.url(""));
    };
    check("narrow", (320, 568), 0.6);
    human.eval("task.click()");
    human.wait("task.firstElementChild.scrollHeight <= task.firstElementChild.clientHeight");
    human.look("reason");
    human.eval("task.click()");
    check("landscape", (667, 375), 0.7);
    human.press("Password manager");
    check("landscape-keyboard", (667, 190), 0.4);
    check("keyboard", (320, 300), 0.45);

    human.resize((320, 568));
    for count in 2..=5 {
        human.press("New tab");
        human.wait(&format!("tabs.children.length === {count}"));
    }
    human.wait("{ const box = tabs.querySelector('[aria-current]').parentNode.getBoundingClientRect(); box.left > 0 && box.right <= 320.5 && tabs.scrollLeft > 0 }");
}
