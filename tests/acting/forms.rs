use crate::support::*;

const FORM: &str = "<form action=/sent>
  <input name=name value=old><textarea name=bio></textarea><input type=date name=born><input type=range name=size max=9>
  <label><input type=checkbox name=news checked> News</label><label><input type=checkbox name=terms> Terms</label>
  <label><input type=radio name=plan value=a checked> Free</label><label><input type=radio name=plan value=b> Pro</label>
  <select name=land onchange='setTimeout(() => city.innerHTML = `<option>Graz<option>Wien`, 100)'>
    <option value=de>Germany<option value=at>Austria<option disabled>Atlantis</select>
  <select name=city id=city></select>
  <select name=tags multiple><option selected>x<option>y<option>z</select>
  <button name=go value=1>Send</button></form>";

fn field(name: &str, value: Value) -> Value {
    json!({"selector": format!("[name={name}]"), "value": value})
}

#[test]
fn a_whole_form_is_filled_and_sent() {
    let scene = Scene::shared(FORM);
    scene.site.page("/sent", "<h1>Thank you</h1>");
    let fields = [
        field("name", json!("Ada")),
        json!({"target": "textarea", "value": "a\nb"}),
        field("born", json!("1990-12-10")),
        field("size", json!(7)),
        field("news", json!(false)),
        field("terms", json!("true")),
        json!({"ref": scene.ref_of("Free"), "value": "Pro"}),
        field("land", json!("austria")),
        field("city", json!("Wien")),
        field("tags", json!(["y", "z"])),
    ];
    scene
        .ok("fill_form", json!({"fields": fields, "submit": true}))
        .says("Filled 10 fields")
        .says("# Thank you");
    let sent =
        "name=Ada&bio=a%0D%0Ab&born=1990-12-10&size=7&terms=on&plan=b&land=at&city=Wien&tags=y&tags=z&go=1";
    assert_eq!(scene.site.wait_for("/sent").query, sent);
}

#[test]
fn a_form_is_not_sent_unless_every_field_holds_its_value() {
    let scene = Scene::shared(FORM);
    let fill =
        |fields: Value| scene.call("fill_form", json!({"fields": fields, "submit": true, "timeout": 300}));
    let stopped =
        fill(json!([field("name", json!("Ada")), field("land", json!("Mars")), field("bio", json!("x"))]));
    stopped.has_code("no_such_element").says("field 2 of 3").says("\"Germany\", \"Austria\"");
    assert_eq!(scene.eval("[...document.forms[0]].slice(0, 2).map((it) => it.value)"), json!(["Ada", ""]));
    fill(json!([field("terms", json!("perhaps"))])).has_code("invalid_arguments");
    fill(json!([{"selector": "textarea"}])).has_code("invalid_arguments");

    scene.show(
        "<form action=/sent><input name=a id=a><input name=b oninput='a.value = `reset`'>
         <input type=checkbox name=c aria-label=Stubborn onclick='return false'><button>Send</button></form>",
    );
    let undone = fill(json!([field("a", json!("1")), field("b", json!("2")), field("c", json!(true))]));
    undone.ok().says("it holds \"reset\"").says("\"Stubborn\" is not checked").says("not submitted");
    assert!(scene.site.requests_to("/sent").is_empty());
}

#[test]
fn select_option_chooses_by_label_or_value_or_says_why_not() {
    let scene = Scene::shared(FORM);
    let select = |value: &str| {
        scene.call("select_option", json!({"selector": "[name=land]", "values": [value], "timeout": 200}))
    };
    select("at").ok().says("Selected \"Austria\"").says("Wien");
    select("Atlantis").err().says("disabled");
    assert_eq!(scene.eval("document.forms[0].land.value"), "at");

    scene.show("<select name=land onchange='this.selectedIndex = 0'><option>A<option>B</select>");
    select("B").says("did not keep the choice");
    scene.show("<select name=land onchange='location = `/went?` + this.value'><option>A<option>B</select>");
    select("B").ok().says("That led to");
    assert_eq!(scene.site.wait_for("/went").query, "B");
}

#[test]
fn select_option_works_lists_that_the_page_draws() {
    let list = "<ul role=listbox id=list></ul><script>
      const show = (text) => list.innerHTML = ['Oslo', 'Bergen', 'Bodø'].filter((it) => it.startsWith(text))
        .map((it) => `<li role=option>${it}</li>`).join('');
      list.onclick = (e) => { it.textContent = window.chosen = e.isTrusted && e.target.textContent; list.replaceChildren() };
    </script>";
    let scene = Scene::shared("");
    for control in [
        "<div id=it role=combobox aria-controls=list onclick='setTimeout(show, 50, ``)'>City</div>",
        "<button id=it aria-haspopup=listbox onclick='show(``)'>City</button>",
        "<input id=it role=combobox oninput='show(this.value)'>",
    ] {
        scene.show(&format!("{control}{list}"));
        scene.ok("select_option", json!({"selector": "#it", "values": ["Bergen"]})).says("Selected");
        assert_eq!(scene.eval("chosen"), "Bergen", "{control}");
        scene
            .err("select_option", json!({"selector": "#it", "values": ["Paris"], "timeout": 200}))
            .says("no option");
    }
}

#[test]
fn a_list_that_a_click_has_opened_does_not_swallow_the_next_action() {
    let scene = Scene::shared(FORM);
    scene.ok("click", json!({"selector": "[name=land]"})).says("select_option");
    scene.ok("select_option", json!({"selector": "[name=land]", "values": ["Austria"]}));
    scene.ok("type", json!({"selector": "[name=name]", "text": "Gd", "clear": true}));
    scene.ok("click", json!({"selector": "[name=land]"}));
    scene.ok("click", json!({"selector": "button"}));
    let sent = scene.site.wait_for("/sent");
    assert_eq!([sent.field("name").unwrap(), sent.field("land").unwrap()], ["Gd", "at"]);
}

#[test]
fn a_form_is_not_sent_when_the_press_on_its_button_drops_a_text() {
    let scene = Scene::shared("");
    for (keeping, sent) in [("", 0), ("tags.append(it.value);", 1)] {
        scene.show(&format!(
            "<form action=/sent><input id=it autocomplete=new-password><p hidden>Add blue</p>
            <button>Send</button><p id=tags></p></form><script>onmousedown = () => {{ {keeping} it.value = '' }}</script>"
        ));
        let reply = scene
            .call("fill_form", json!({"fields": [{"selector": "#it", "value": "blue"}], "submit": true}));
        assert_eq!(reply.text.contains("did not keep"), sent == 0, "{}", reply.text);
        assert_eq!(scene.site.requests_to("/sent").len(), sent);
    }
}

#[test]
fn a_form_is_not_sent_without_a_text_that_its_hidden_control_has_yet_to_take() {
    let scene = Scene::shared("");
    let show = |script: &str| {
        scene.show(&format!(
            "<form action=/sent><div><input id=own name=tags hidden><div><input id=it aria-autocomplete=list></div></div>
            <input id=other><button>Send</button></form>
            <script>const take = () => {{ own.value = it.value }}; {script}</script>"
        ));
    };
    let fill = |script: &str| {
        show(script);
        scene
            .call("fill_form", json!({"fields": [{"selector": "#it", "value": "blue"}], "submit": true}))
            .text
    };
    let sent =
        || -> Vec<_> { scene.site.requests_to("/sent").iter().map(|it| it.field("tags").unwrap()).collect() };

    let on_enter =
        "it.onkeydown = (event) => { if (event.key == 'Enter') { take(); it.value = ''; return false } }";
    assert_contains(fill(on_enter), "has not taken that");
    assert!(sent().is_empty());
    scene.ok("press_key", json!({"selector": "#it", "key": "Enter"}));
    scene.ok("click", json!({"selector": "button"}));
    assert_eq!(sent(), ["blue"]);

    for script in ["it.oninput = take", "it.onblur = take", "it.ariaAutoComplete = null; onsubmit = take"] {
        assert_lacks(fill(script), "has not taken");
    }
    assert_contains(fill("onsubmit = take"), "send it as it is");
    scene.ok("click", json!({"selector": "button"}));
    assert_eq!(sent(), ["blue"; 5]);

    // The field empties itself at the press; and Enter in another field sends the form.
    for (script, tool, arguments) in [
        ("it.onblur = () => it.value = ''", "click", json!({"selector": "button"})),
        (
            "own.outerHTML = '<select style=opacity:0><option><option>blue</select>'; it.onblur = () => it.value = ''",
            "click",
            json!({"selector": "button"}),
        ),
        ("", "type", json!({"selector": "#other", "text": "x", "submit": true})),
    ] {
        show(script);
        scene.ok("type", json!({"selector": "#it", "text": "blue"}));
        assert_contains(scene.call(tool, arguments).text, "has not taken that");
    }
    assert_eq!(sent().len(), 5);
}

#[test]
fn a_form_is_not_sent_with_a_search_in_place_of_a_choice() {
    let scene = Scene::shared("");
    let list = "<select name=fruit hidden><option><option>Pear</select>";
    for page in [
        // The search field is in a box that follows the list.
        format!("<form action=/sent>{list}<div><ul><li><input id=it></ul></div><button>Send</button></form>"),
        // It is in a popup outside the form.
        format!(
            "<form action=/sent><div>{list}<div role=combobox aria-controls=popup>Fruit</div></div><button>Send</button></form>
            <div id=popup><input id=it type=search aria-controls=popup></div>"
        ),
    ] {
        scene.show(&page);
        scene.ok("type", json!({"selector": "#it", "text": "Pear"}));
        assert_contains(scene.call("click", json!({"selector": "button"})).text, "has not taken that");
    }
    assert!(scene.site.requests_to("/sent").is_empty());

    // A field with a label of its own is no stand-in.
    scene.show(&format!(
        "<form action=/sent>{list}<div><label>Note <input id=it></label></div><button>Send</button></form>"
    ));
    scene.ok("type", json!({"selector": "#it", "text": "Pear"}));
    scene.ok("click", json!({"selector": "button"}));
    assert_eq!(scene.site.requests_to("/sent").len(), 1);
}

#[test]
fn a_text_that_its_form_went_without_is_told_of() {
    const TOLD: &str = "textbox \"Tags\". If that is a field for tags, its form went without the text";
    let scene = Scene::shared("");
    let send = |on_submit: &str, tool: &str, arguments| {
        scene.show(&format!(
            "<form action=/sent><input id=it aria-label=Tags><input id=other name=title><button>Send</button></form>
            <script>
                const post = (body) => fetch('/sent', {{method: 'POST', body: JSON.stringify(body)}});
                document.forms[0].onsubmit = () => {{ {on_submit} }};
            </script>"
        ));
        scene.ok("type", json!({"selector": "#it", "text": "Grün"}));
        scene.call(tool, arguments).text
    };
    let click = |on_submit| send(on_submit, "click", json!({"selector": "button"}));

    let without = "post({tags: []}); return false";
    assert_contains(click(without), TOLD);
    assert_contains(click(""), TOLD);
    assert_contains(click("post({tags: []}).then(() => location = '/next'); return false"), TOLD);
    assert_contains(send(without, "type", json!({"selector": "#other", "text": "x", "submit": true})), TOLD);
    assert_contains(send(without, "press_key", json!({"selector": "#other", "key": "Enter"})), TOLD);
    assert_eq!(scene.site.requests_to("/sent").len(), 5);

    for on_submit in [
        "post({tags: [it.value]}); return false",
        "post({tags: []}).then(() => post([it.value])); return false",
        "other.value = it.value",
        "return false",
    ] {
        assert_lacks(click(on_submit), "None of the requests");
    }
}

#[test]
fn a_form_is_not_sent_with_a_date_that_its_field_has_changed_or_dropped() {
    let scene = Scene::shared("");
    let type_date = |typed: &str, held: &str, event: &str, submit: bool| {
        scene.show(&format!(
            "<form action=/sent><input id=it name=day><input id=other><button>Send</button></form><input value=2030>
            <script>document.addEventListener('{event}', (event) => {{
                if (it.value != '{typed}' || (event.key && event.key != 'Enter')) return;
                it.value = '{held}';
                if (event.key) it.blur();
            }}, true)</script>"
        ));
        scene.ok("type", json!({"selector": "#it", "text": typed, "submit": submit}))
    };
    let click = |selector: &str| scene.call("click", json!({"selector": selector})).text;

    for (typed, held) in [
        ("2030-02-31", "2030-03-03"),
        ("3/5/30", "03/05/2027"),
        ("March 5 2030", "March 5, 2027"),
        ("2030-03-05 3:30 PM", "2030-03-05 03:30"),
        ("2030-03-05", ""),
    ] {
        let told = format!("did not keep {typed:?} when it was left: it holds {held:?}");
        for (event, selector) in [("blur", "button"), ("mousedown", "button"), ("mousedown", "#other")] {
            type_date(typed, held, event, false);
            assert_contains(click(selector), &told);
        }
        type_date(typed, held, "keydown", true).says(&told);
    }
    assert!(scene.site.requests_to("/sent").is_empty());

    let same = [
        ("March 5, 2030", "2030-03-05"),
        ("2030-3-5", "05.03.2030"),
        ("3/5/30", "03/05/2030"),
        ("2030-03-05", "2030-03-05 00:00"),
    ];
    for (typed, held) in same {
        type_date(typed, held, "mousedown", false);
        assert_lacks(click("button"), "did not keep");
    }
    assert_eq!(scene.site.requests_to("/sent").len(), same.len());
}

#[test]
fn enter_waits_until_a_list_has_followed_the_text() {
    let scene = Scene::shared(
        "<input id=it role=combobox><ul id=list><li>Portugal<li>Spain</ul><script>
            let timer, chosen;
            const filter = () => [...list.children].forEach((item) => item.hidden = !item.textContent.includes(it.value));
            it.oninput = () => { clearTimeout(timer); timer = setTimeout(filter, 400) };
            it.onkeydown = ({key}) => { if (key == 'Enter') chosen = list.querySelector(':not([hidden])').textContent };
        </script>",
    );
    scene.ok("type", json!({"selector": "#it", "text": "Spain", "submit": true}));
    assert_eq!(scene.eval("chosen"), "Spain");
}

#[test]
fn a_form_is_not_sent_without_the_last_of_several_tags() {
    let scene = Scene::shared(
        "<form action=/sent><div><input id=own name=tags hidden><input id=it aria-autocomplete=list></div><button>Send</button></form>
        <script>it.onkeydown = ({key}) => {
            if (key != ',') return;
            it.before(own.value = it.value);
            it.value = '';
            return false;
        }</script>",
    );
    scene.ok("type", json!({"selector": "#it", "text": "red,green"}));
    assert_contains(scene.call("click", json!({"selector": "button"})).text, "got \"green\", but its form");
    assert!(scene.site.requests_to("/sent").is_empty());
}

#[test]
fn a_text_that_a_drawn_field_kept_from_its_form_is_told_of() {
    let scene = Scene::shared(
        "<form action=/sent><div id=it contenteditable role=textbox aria-label=Tags aria-multiline=false></div>
        <input name=tags hidden><button>Send</button></form>",
    );
    scene.ok("type", json!({"selector": "#it", "text": "green"}));
    scene.ok("click", json!({"selector": "button"})).says("its form went without the text");
}
