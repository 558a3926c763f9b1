use crate::support::*;

#[test]
fn keys_and_chords_do_what_a_keyboard_does() {
    let scene = Scene::shared(
        "<form action=/sent><input id=a name=a value=old><input id=b name=b><button>Go</button></form>",
    );
    scene.ok("press_key", json!({"selector": "#a", "key": "Control+A"}));
    for key in ["N", "Tab", "x", "y", "Backspace", "Shift+1"] {
        scene.ok("press_key", json!({"key": key}));
    }
    scene.ok("press_key", json!({"key": "enter"})).says("That led to");
    assert_eq!(scene.site.wait_for("/sent").query, "a=N&b=x%21");
}

#[test]
fn a_key_is_not_sent_to_the_wrong_element() {
    let scene = Scene::shared("<p>Text</p><input autofocus onkeydown='window.got = event.key'>");
    let args = json!({"selector": "p", "key": "Enter", "timeout": 100});
    scene.err("press_key", args).has_code("element_not_interactable").says("does not take the focus");
    scene.err("press_key", json!({"key": "hello"})).has_code("invalid_arguments").says("use type");
    assert_eq!(scene.eval("window.got"), Value::Null);
}
