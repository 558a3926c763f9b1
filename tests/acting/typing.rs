use super::at;
use crate::support::*;

fn into(selector: &str, text: &str) -> Value {
    json!({"selector": selector, "text": text})
}

fn replacing(selector: &str, text: &str) -> Value {
    json!({"selector": selector, "text": text, "clear": true})
}

#[test]
fn text_of_any_script_reaches_the_server() {
    let scene = Scene::shared(
        "<form action=/sent method=post><textarea name=t></textarea><input name=i value=Re:></form>",
    );
    let long = "Two\tlines\nof text. ".repeat(40);
    let mixed = " Ünï 日本語 👩‍👩‍👧 e\u{301} مرحبا \"<&>\\";
    scene.ok("type", into("textarea", &long)).says("Typed");
    scene.ok("type", json!({"selector": "input", "text": mixed, "submit": true})).says("Pressed Enter");
    let sent = scene.site.wait_for("/sent");
    assert_eq!(sent.field("t").unwrap().replace("\r\n", "\n"), long);
    assert_eq!(sent.field("i").unwrap(), format!("Re:{mixed}"));
}

#[test]
fn each_character_is_a_real_key() {
    let scene = Scene::shared(
        "<input><script>window.got = [];
           for (const type of ['keydown', 'input', 'keyup'])
             addEventListener(type, (e) => got.push(e.isTrusted && (e.data ?? `${e.code}${e.shiftKey ? '^' : ''}`)));
         </script>",
    );
    scene.ok("type", json!({"selector": "input", "text": "a!", "delay": 1}));
    assert_eq!(scene.eval("got"), json!(["KeyA", "a", "KeyA", "Digit1^", "!", "Digit1^"]));
}

#[test]
fn editing_a_hidden_value_is_a_change_and_confirms_no_guess() {
    let scene = Scene::shared("<input type=password aria-label=Password value=hunter2>");
    scene.ok("click", at("input"));
    let [right, wrong] = ["hunter2", "hunter3"].map(|guess| scene.ok("type", replacing("input", guess)).text);
    assert_eq!(right, wrong);
    assert_lacks(right, "Nothing changed");
    scene.ok("press_key", json!({"key": "Backspace"})).says("hidden value was edited");
    assert_eq!(scene.eval("document.querySelector('input').value.length"), json!(6));
    scene.ok("press_key", json!({"key": "ArrowLeft"})).says("Nothing changed");
}

#[test]
fn every_kind_of_field_is_appended_to_or_replaced() {
    let scene = Scene::shared("");
    for (html, read) in [
        ("<input id=it value=12>", "it.value"),
        ("<input id=it type=number value=12>", "it.value"),
        ("<input id=it type=email value=12>", "it.value"),
        ("<textarea id=it>12</textarea>", "it.value"),
        ("<div id=it contenteditable><p>12</p></div>", "it.textContent"),
        ("<label id=it>Size <input value=12></label>", "it.control.value"),
        (
            "<x-a id=it><template shadowrootmode=open><input value=12></template></x-a>",
            "it.shadowRoot.firstChild.value",
        ),
        (
            "<div style='position:relative'><input id=it value=12><b style='position:absolute;inset:0'>Size</b></div>",
            "it.value",
        ),
    ] {
        scene.show(html);
        scene.ok("type", into("#it", "34")).says("Typed");
        assert_eq!(scene.eval(read), "1234", "{html}");
        scene.ok("type", replacing("#it", "5")).says("Typed");
        assert_eq!(scene.eval(read), "5", "{html}");
        scene.ok("type", replacing("#it", "")).says("Cleared");
        assert_eq!(scene.eval(read), "", "{html}");
    }
}

#[test]
fn without_a_target_text_goes_to_the_caret() {
    let scene = Scene::shared("<input id=it value=world>");
    scene.err("type", json!({"text": "x"})).has_code("invalid_arguments");
    scene.ok("press_key", json!({"selector": "#it", "key": "Home"}));
    scene.ok("type", json!({"text": "hello "}));
    assert_eq!(scene.eval("it.value"), "hello world");
}

#[test]
fn dates_and_times_take_their_iso_value() {
    let scene = Scene::shared("");
    for (kind, value) in [
        ("date", "2031-02-03"),
        ("time", "18:05"),
        ("datetime-local", "2031-02-03T18:05"),
        ("month", "2031-02"),
    ] {
        scene.show(&format!("<input id=it type={kind} onchange='window.changed = this.value'>"));
        scene.ok("type", into("#it", value)).says("Typed");
        scene.err("type", into("#it", "3 February")).has_code("invalid_arguments").says("of the form");
        assert_eq!(scene.eval("[changed, it.value]"), json!([value, value]));
    }
}

#[test]
fn a_field_that_holds_something_else_is_reported() {
    let scene = Scene::shared(
        "<input id=it oninput='this.value = this.value.replace(/\\D/g, ``).replace(/(...)(?=.)/g, `$1-`)'>",
    );
    scene.ok("type", into("#it", "5551234")).says("reformatted").says("555-123-4");

    scene.show("<form action=/sent><input id=it maxlength=3></form>");
    let cut = scene.ok("type", json!({"selector": "#it", "text": "abcdef", "submit": true}));
    cut.says("did not keep").says("\"abc\"").says("Enter was not pressed");
    assert!(scene.site.requests_to("/sent").is_empty());

    scene.show("<input id=it oninput='setTimeout(() => this.value = `reset`, 50)'>");
    scene.ok("type", into("#it", "a")).says("did not keep").says("\"reset\"");

    scene.show("<input id=it type=password maxlength=7>");
    let secret = scene.ok("type", into("#it", "hunter2222")).says("did not keep");
    assert_lacks(secret.text, "hunter");

    for html in
        ["<input id=it type=number>", "<div id=it contenteditable onbeforeinput='return false'>x</div>"]
    {
        scene.show(html);
        scene.err("type", into("#it", "abc")).has_code("element_not_interactable").says("kept none");
    }
}

#[test]
fn a_field_that_makes_tags_is_not_said_to_have_kept_nothing_and_is_not_sent() {
    let scene = Scene::shared("");
    let show = |attributes: &str| {
        scene.show(&format!(
            "<form action=/sent><span id=tags {attributes}><b>old</b></span><input id=it></form><script>it.onkeydown = (event) => {{
                if (event.key != ',') return;
                tags.appendChild(document.createElement('p')).textContent = `${{it.value.toLowerCase()}} ×`;
                it.value = '';
                return false;
            }}</script>"
        ))
    };
    for (text, tag) in [("Red,dark green,", "+ dark green ×"), ("old,blue", "+ old ×")] {
        show("");
        let typing = json!({"selector": "#it", "text": text, "submit": true});
        scene.ok("type", typing).says("now shows beside it").says(tag);
    }
    assert_eq!(scene.site.requests_to("/sent").len(), 0);
    show("hidden");
    scene.err("type", into("#it", "red,")).says("kept none");
}

#[test]
fn a_field_that_cannot_take_text_gets_none() {
    let scene = Scene::shared("");
    for (html, reason) in [
        ("<input id=it disabled>", "is disabled"),
        ("<input id=it readonly>", "is read-only"),
        ("<input id=it hidden>", "is not visible"),
        ("<input id=it><div style='position:fixed;inset:0'></div>", "is covered"),
        ("<button id=it>Go</button>", "takes no text"),
        ("<input id=it onfocus='other.focus()'>", "loses the focus to"),
    ] {
        scene.show(&format!("{html}<input id=other autofocus>"));
        let args = json!({"selector": "#it", "text": "x", "timeout": 200});
        scene.err("type", args).has_code("element_not_interactable").says(reason);
        assert_eq!(scene.eval("it.value + other.value"), "", "{html}");
    }
}

#[test]
fn text_stays_in_its_field_when_the_page_moves_the_focus() {
    let scene = Scene::shared("");
    let frame = scene.site.page("/frame", "<input oninput='fetch(`/leak`)' autofocus><script>onfocus = () => document.querySelector('input').focus()</script>");
    let frame = frame.replace(&scene.site.host(), &scene.site.cross_site_host());
    for thief in [
        "oninput='other.focus()'",
        "onkeydown='other.focus()'",
        "onkeyup='setTimeout(() => other.focus())'",
        "oninput='frames[0].focus()'",
    ] {
        scene.show(&format!("<input id=it {thief}><input id=other><iframe src='{frame}'></iframe>"));
        scene.ok("type", into("#it", "secret")).says("Typed");
        assert_eq!(scene.eval("[it.value, other.value]"), json!(["secret", ""]), "{thief}");
    }
    assert!(scene.site.requests_to("/leak").is_empty());
}

#[test]
fn typing_stops_when_its_field_goes() {
    let scene = Scene::shared(
        "<input id=it oninput='if (this.value.length == 2) { this.remove(); other.focus() }'><input id=other>",
    );
    scene.err("type", into("#it", "abcd")).says("stopped after 2 characters");
    assert_eq!(scene.eval("other.value"), "");
}

#[test]
fn typing_works_in_a_cross_site_frame() {
    let scene = Scene::shared("");
    scene.site.page("/frame", "<form action=/sent><input name=q aria-label=Search></form>");
    scene.show(&format!("<input autofocus><iframe src='{}'></iframe>", scene.site.cross_site_url("/frame")));
    scene.ok("type", json!({"ref": scene.ref_of("Search"), "text": "lamp\n"})).says("Pressed Enter");
    assert_eq!(scene.site.wait_for("/sent").query, "q=lamp");
    scene.err("type", at("input")).has_code("invalid_arguments");
}

#[test]
fn a_selector_cannot_guess_a_secret() {
    let scene =
        Scene::shared("<form><input type=password value=hunter2><input type=radio value=hunter2></form>");
    for guess in [
        "[type=password][value^=hun]",
        "form:has([type=password][\\56 alue*=UNT i])",
        "[value=hunter2][type=password]",
    ] {
        scene.err("wait_for", json!({"selector": guess, "timeout": 0})).says("nothing matches");
    }
    scene.ok("click", at("[value=hunter2]")).says("radio");
}

#[test]
fn every_key_of_a_long_text_goes_down_and_up_once_and_in_order() {
    let scene = Scene::shared(
        "<input id=it type=email><script>heard = { keydown: '', input: '', keyup: '' };
        for (const type in heard) addEventListener(type, (it) => heard[type] += it.data ?? (it.key.length > 1 ? '' : it.key))</script>",
    );
    let text = "Augusta.Ada.Lovelace+Notes-On-The-Engine_1843@Analytical.Example.org";
    scene.ok("type", into("#it", text)).says("Typed");
    assert_eq!(
        scene.eval("[it.value, heard.keydown, heard.input, heard.keyup]"),
        json!([text, text, text, text])
    );
}

#[test]
fn a_page_that_steps_in_late_in_a_text_gets_each_key_once() {
    let scene = Scene::shared("");
    for (late, value) in [
        ("it.value += '-'", "abcdE-fghij"),
        ("other.focus()", "abcdEfghij"),
        ("document.body.appendChild(document.createElement(`iframe`)).contentWindow.focus()", "abcdEfghij"),
        ("it.setSelectionRange(0, 0)", "fghijabcdE"),
        ("history.pushState(0, ``, `?q`)", "abcdEfghij"),
    ] {
        scene.show(&format!(
            "<input id=it onkeydown='keys += event.key.length > 1 ? `` : event.key'><input id=other>
            <script>keys = ''; count = 0; it.oninput = () => {{ if (++count == 5) {late} }}</script>"
        ));
        scene.call("type", into("#it", "abcdEfghij"));
        assert_eq!(scene.eval("[it.value, keys, other.value]"), json!([value, "abcdEfghij", ""]), "{late}");
    }
}

#[test]
fn keys_that_are_on_their_way_reach_no_page_that_comes_next() {
    let scene = Scene::new(
        "<form action=/next><input id=it name=q oninput='if (value.length == 4) form.submit()'></form>",
    );
    scene.site.page("/next", "<input id=it autofocus><script>keys = 0; onkeydown = () => keys++</script>");
    scene.err("type", into("#it", &"abcdefghij".repeat(9))).says("Typing stopped after 4 characters");
    scene.ok("wait_for", json!({"url": "/next"}));
    assert_eq!(scene.eval("[it.value, keys]"), json!(["", 0]));
    assert_eq!(scene.site.requests_to("/next").iter().map(|it| &it.query).collect::<Vec<_>>(), ["q=abcd"]);
}

#[test]
fn what_a_page_puts_off_after_a_key_runs_before_the_next() {
    let scene = Scene::shared("");
    for event in ["keydown", "input", "keyup"] {
        scene.show(&format!(
            r"<input id=it on{event}='setTimeout(() => {{ if (/^(..|..\/..)$/.test(value)) value += `/` }})'>"
        ));
        scene.ok("type", into("#it", "24121999"));
        assert_eq!(scene.eval("it.value"), "24/12/1999", "{event}");
    }
}

#[test]
fn typing_goes_no_further_after_a_dialog() {
    let scene = Scene::new("<input id=it oninput='if (value.length == 5) alert(`Too long`)'>");
    scene.call("type", into("#it", "Please leave it at the door")).has_code("dialog_open");
    scene.ok("handle_dialog", json!({"accept": true}));
    assert_eq!(scene.eval("it.value"), "Pleas");
}
