//! Fields that keep their text or their options somewhere else than a plain one does.

use super::*;

const BOXES: &str = "<form onsubmit='event.preventDefault(); send()'><div><input maxlength=1><input maxlength=1><input maxlength=1>
    <input maxlength=1></div><button>Check</button></form>
    <script>const boxes = [...document.querySelectorAll('input')], send = () => sent = boxes.map((it) => it.value).join('');</script>";

#[test]
fn a_code_goes_into_a_row_of_boxes_whether_or_not_the_page_moves_the_focus() {
    let scene = Scene::shared("");
    for moving in
        ["", "<script>boxes.forEach((it, at) => it.oninput = () => boxes[at + 1]?.focus())</script>"]
    {
        scene.show(&format!("{BOXES}{moving}"));
        for code in ["4829", "1735"] {
            scene
                .ok("type", json!({"selector": "input:first-child", "text": code, "submit": true}))
                .says("Pressed Enter");
            assert_eq!(scene.eval("sent"), code);
        }
    }
}

#[test]
fn a_form_that_sends_itself_is_a_success_and_is_sent_once() {
    let scene = Scene::shared(&format!(
        "{BOXES}<script>sends = 0; boxes[3].oninput = () => {{ send(); sends++; document.forms[0].remove(); }}</script>"
    ));
    let field = |at: u32| json!({"selector": format!("input:nth-child({at})"), "value": at.to_string()});
    scene
        .ok("fill_form", json!({"fields": [field(1), field(2), field(3), field(4)], "submit": true}))
        .says("Filled 4 fields.");
    assert_eq!(scene.eval("[sent, sends]"), json!(["1234", 1]));
}

#[test]
fn a_form_that_sends_itself_does_not_hide_a_field_that_altered_its_text() {
    let scene = Scene::shared(
        "<form id=pay><input id=sum oninput=\"value = value.replace('.', '')\"><input id=pin oninput=pay.remove()></form>",
    );
    let fields = json!([{"selector": "#sum", "value": "12.5"}, {"selector": "#pin", "value": "1"}]);
    scene
        .ok("fill_form", json!({"fields": fields}))
        .says("Not every field kept")
        .says("\"125\"")
        .says("may have sent itself");
}

#[test]
fn a_grid_serves_as_a_lists_popup() {
    let scene = Scene::shared(
        "<input id=part role=combobox aria-controls=parts aria-expanded=false readonly>
         <div id=parts role=grid hidden><div role=row><div role=gridcell>Bolt</div></div><div role=row><div role=gridcell>Nut</div></div></div>
         <script>
           part.onclick = () => { parts.hidden = false; part.ariaExpanded = true; };
           parts.onclick = (e) => { part.value = e.target.textContent; parts.hidden = true; part.ariaExpanded = false; };
         </script>",
    );
    scene.ok("select_option", json!({"selector": "#part", "values": ["Nut"]}));
    assert_eq!(scene.eval("part.value"), "Nut");
    scene.ok("fill_form", json!({"fields": [{"selector": "#part", "value": "Bolt"}]}));
    assert_eq!(scene.eval("part.value"), "Bolt");
}

#[test]
fn a_terminal_an_edit_context_and_a_canvas_get_their_text_once() {
    let scene = Scene::shared(
        "<div style='position: relative; height: 50px'><textarea style='opacity: 0; width: 8px'></textarea></div>
         <div id=editor tabindex=0 role=textbox style='height: 30px'></div><canvas tabindex=0></canvas>
         <script>
           got = {terminal: '', editor: '', canvas: ''};
           const hear = (name) => (e) => { e.preventDefault(); got[name] += e.key == 'Enter' ? '\\n' : e.key.length == 1 ? e.key : ''; };
           document.querySelector('textarea').onkeydown = hear('terminal');
           document.querySelector('canvas').onkeydown = hear('canvas');
           editor.editContext = new EditContext();
           editor.editContext.ontextupdate = (e) => got.editor += e.text;
         </script>",
    );
    for (selector, submit) in [("textarea", true), ("#editor", false), ("canvas", true)] {
        scene
            .ok("type", json!({"selector": selector, "text": "ls", "submit": submit}))
            .says("cannot be read back");
    }
    assert_eq!(scene.eval("got"), json!({"terminal": "ls\n", "editor": "ls", "canvas": "ls\n"}));
}

#[test]
fn an_editor_that_takes_a_paste_a_moment_later_gets_the_text_once() {
    let scene = Scene::shared(
        "<div id=editor contenteditable style='white-space: pre-wrap'></div><script>
           editor.onpaste = (e) => { const text = e.clipboardData.getData('text/plain'); setTimeout(() => editor.append(text)); };
         </script>",
    );
    scene.ok("type", json!({"selector": "#editor", "text": "One\nTwo"}));
    assert_eq!(scene.eval("editor.innerText"), "One\nTwo");
}

#[test]
fn choosing_in_a_forms_button_does_not_send_the_form() {
    let scene = Scene::shared("<form onsubmit='sent = true; return false'><button>Save</button></form>");
    scene.err("select_option", json!({"selector": "button", "values": ["Large"]}));
    assert_eq!(scene.eval("window.sent"), Value::Null);
}

#[test]
fn fill_form_takes_what_select_option_does_and_closes_the_list() {
    let scene = Scene::shared(
        "<div id=kind tabindex=0 role=combobox aria-controls=kinds aria-expanded=false><input type=hidden><b>Choose</b></div>
         <div id=kinds role=listbox hidden><a href=?a>Task</a><br><a href=?b>Bug</a></div>
         <span id=chips></span><input id=tags role=combobox aria-controls=all aria-expanded=false>
         <div id=all role=listbox aria-multiselectable=true hidden><div role=option>gift</div><div role=option>rush</div></div>
         <div id=size role=spinbutton tabindex=0 aria-valuenow=1 onkeydown='textContent = ariaValueNow = +ariaValueNow + (event.key == \"ArrowUp\" ? 1 : -1)'>1</div>
         <input id=month onblur='value = +value'>
         <script>
           const open = (field, list, is) => { list.hidden = !is; field.ariaExpanded = is; };
           for (const [field, list] of [[kind, kinds], [tags, all]]) {
             field.onclick = () => open(field, list, true);
             field.onkeydown = (e) => { if (e.key == 'Escape') open(field, list, false); };
           }
           kinds.onclick = (e) => { e.preventDefault(); kind.lastChild.textContent = e.target.text; };
           all.onclick = (e) => { e.target.ariaSelected = true; chips.append(e.target.textContent); };
         </script>",
    );
    let fields = [
        ("#kind", json!("Bug")),
        ("#tags", json!(["gift", "rush"])),
        ("#size", json!(4)),
        ("#month", json!("03")),
    ];
    let fields = fields.map(|(selector, value)| json!({"selector": selector, "value": value}));
    scene.ok("fill_form", json!({"fields": fields})).says("Filled 4 fields.");
    assert_eq!(
        scene.eval(
            "[kind.textContent, chips.textContent, size.ariaValueNow, month.value, kinds.hidden, all.hidden]"
        ),
        json!(["Bug", "giftrush", "4", "3", true, true])
    );
}
