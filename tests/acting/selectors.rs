//! The spellings of a selector beside CSS, and arguments that are left empty.

use super::*;

#[test]
fn each_spelling_finds_its_element() {
    let scene = Scene::shared(&format!(
        "<nav><a id=draft href=#a>Save draft</a></nav><div><button id=save><b id=bold>Save</b></button></div>
         <label>Email address <input id=mail></label><input id=send type=submit value=Send data-testid=go>{RECORDER}"
    ));
    for (selector, id) in [
        ("text=save", "bold"),
        ("text=\"Save draft\"", "draft"),
        ("text=Send", "send"),
        ("role=button[name=\"Save\"]", "bold"),
        ("role=link[name='draft' i]", "draft"),
        ("label=Email", "mail"),
        ("testid=go", "send"),
        ("xpath=//nav/a", "draft"),
        ("//label/input", "mail"),
    ] {
        scene.ok("click", json!({"selector": selector, "ref": "", "x": "", "button": "", "timeout": ""}));
        assert_eq!(scene.eval("got.at(-1)"), format!("click:{id}"), "{selector}");
    }
    for malformed in ["role=button[level=2]", "xpath=//a[", "text="] {
        scene.call("click", briefly_at(malformed)).has_code("invalid_arguments");
    }
}

#[test]
fn no_spelling_can_test_a_secret() {
    let scene = Scene::shared("<input type=password value=hunter2><button>Go</button>");
    for selector in
        ["//input[starts-with(@value, 'h')]", "xpath=//*[@*='hunter2']", "\u{feff}xpath=//*[@value='x']"]
    {
        scene.call("click", briefly_at(selector)).has_code("forbidden");
    }
    scene.ok("click", at("text=Go"));
}
