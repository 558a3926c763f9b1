use crate::support::*;

const FIELDS: &str = "<input id=a value=mine><input id=b>";

fn press(session: &Session, selector: &str, key: &str) -> Reply {
    session.ok("press_key", json!({"selector": selector, "key": key}))
}

fn read(session: &Session) -> String {
    session.ok("clipboard", json!({"action": "read"})).text
}

#[test]
fn copy_cut_and_paste_use_the_sessions_own_buffer() {
    let scene = Scene::shared(FIELDS);
    let other = scene.client.session_at(scene.site.url("/"));
    press(&scene, "#a", "Control+A");
    press(&scene, "#a", "Control+X").says("4 characters were copied");
    assert_eq!(read(&scene), "\"mine\"");

    press(&other, "#b", "Control+V");
    other.ok("click", json!({"selector": "#b", "button": "middle"}));
    assert_eq!(other.eval("b.value"), "");
    assert_eq!(other.eval("navigator.clipboard.readText().catch((error) => error.name)"), "NotAllowedError");

    press(&scene, "#b", "Control+V");
    scene.ok("clipboard", json!({"action": "write", "text": "→ 日本"}));
    press(&scene, "#b", "Shift+Insert");
    assert_eq!(scene.eval("[a.value, b.value]"), json!(["", "mine→ 日本"]));
}

#[test]
fn a_pages_own_copying_and_pasting_go_through_it_too() {
    let scene = Scene::shared("");
    for (handler, copied) in [
        ("navigator.clipboard.writeText(`link`)", "\"link\""),
        ("a.select(); document.execCommand(`copy`)", "\"mine\""),
        (
            "oncopy = (e) => { e.clipboardData.setData(`text/plain`, `own`); e.preventDefault() }; document.execCommand(`copy`)",
            "\"own\"",
        ),
    ] {
        scene.show(&format!(
            "{FIELDS}<button onclick='{}'>Copy</button>",
            handler.replace("oncopy", "document.oncopy")
        ));
        scene.ok("click", json!({"selector": "button"}));
        assert_eq!(read(&scene), copied, "{handler}");
    }
    scene.show("<input id=b onpaste='event.preventDefault(); this.value = event.clipboardData.getData(`text/plain`).toUpperCase()'>");
    press(&scene, "#b", "Control+V");
    assert_eq!(scene.eval("b.value"), "OWN");
}

#[test]
fn a_secret_cannot_be_copied_even_once_it_is_shown() {
    let scene = Scene::shared(
        "<input id=a type=password value=hunter2><input id=b><button onclick='a.type = `text`'>Show</button>",
    );
    scene.ok("click", json!({"selector": "button"}));
    for key in ["Control+C", "Control+X", "Control+Insert"] {
        press(&scene, "#a", "Control+A");
        press(&scene, "#a", key).says("holds a secret");
        press(&scene, "#b", "Control+V");
    }
    assert_contains(read(&scene), "empty");
    assert_eq!(scene.eval("[a.value === 'hunter2', b.value.length]"), json!([true, 0]));
}
