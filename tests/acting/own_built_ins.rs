//! Pages that replace the built-ins which Berth's scripts in their world might use.

use super::*;

const BREAK: &str = "<script>
  function Map() {} function Set() {} function WeakSet() {} function Node() {} function Element() {} function Request() {}
  JSON = {stringify: () => 'wrong'};
  Array.prototype.toJSON = Object.prototype.toJSON = () => 'wrong';
  Array.from = Math.min = () => { throw new Error('broken'); };
  for (const name of ['filter', 'forEach', 'map', 'push', 'includes', 'splice', 'some', Symbol.iterator]) Array.prototype[name] = Array.from;
  String.prototype.slice = String.prototype.replace = String.prototype.trimEnd = () => 'wrong';
</script>";

#[test]
fn an_action_does_what_it_would_without_berth_and_is_waited_for() {
    let scene = Scene::new(&format!(
        "<button onclick='setTimeout(() => fetch(\"/save\").then(() => out.textContent = \"Stored\"), 400)'>Save</button>
         <p id=out></p>{BREAK}"
    ));
    scene.site.page("/save", "");
    let clicked = scene.ok("click", at("button")).says("+ Stored");
    assert_eq!((scene.site.requests_to("/save").len(), clicked.notes().len()), (1, 0));
}

#[test]
fn a_scripts_result_is_what_the_script_returned() {
    let scene = Scene::shared(&format!("<p id=out></p>{BREAK}"));
    assert_eq!(
        scene.eval(
            r#"({list: [1, 'a"\n\u0001', [null, undefined]], out, gone: undefined, when: new Date(0)});"#
        ),
        json!({"list": [1, "a\"\n\u{1}", [null, null]], "out": "<p#out>", "when": "1970-01-01T00:00:00.000Z"})
    );
    scene.err("evaluate", json!({"expression": "null.x"})).says("TypeError");
}
