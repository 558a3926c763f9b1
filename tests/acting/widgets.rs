//! Fields that a page draws for itself, as component libraries and code editors do.

use crate::support::*;

/// A styled select whose real field is transparent. `ROW` is the markup of an option.
const SELECT: &str = "<style>.box{border:1px solid;width:200px;height:30px;position:relative}
    #list{height:60px;overflow:hidden}#list *{cursor:pointer}#rows>*{height:20px}</style>
  <label for=field>City</label>
  <div class=box onmousedown='show()'><span id=shown>Choose</span>
    <input id=field role=combobox readonly aria-controls=roles style='opacity:0;width:0;padding:0;border:0'></div>
  <div><div id=roles></div><div id=list hidden><div id=rows style='height:600px;box-sizing:border-box'></div></div></div>
  <script>
    const show = () => {
      const first = Math.floor(list.scrollTop / 20);
      list.hidden = false;
      rows.style.paddingTop = `${first * 20}px`;
      rows.innerHTML = [0, 1, 2].map((n) => `<ROW>Town ${first + n}</div>`).join('');
    };
    list.onscroll = () => list.hidden || show();
    rows.onclick = (e) => { if (!window.stubborn) shown.textContent = e.target.textContent; list.hidden = true };
  </script>";

#[test]
fn a_styled_select_is_one_control_that_can_be_chosen_from() {
    let scene = Scene::shared("");
    for row in ["div role=option", "div"] {
        scene.show(&SELECT.replace("ROW", row));
        assert_contains(scene.snapshot(), "combobox \"City\" = \"Choose\"");
        let city = scene.ref_of("City");
        let select =
            |value| scene.ok("select_option", json!({"ref": city, "values": [value], "timeout": 30_000}));
        select("town 17")
            .says("Selected \"Town 17\"")
            .says(format!("[{city}] combobox \"City\" = \"Town 17\""));
        scene.eval("stubborn = true");
        select("Town 1").says("Clicked the option \"Town 1\", but").says("shows \"Town 17\"");
    }
}

#[test]
fn a_suggestion_is_taken_and_a_value_that_the_page_drops_is_reported() {
    let scene = Scene::shared(
        "<input id=to role=combobox aria-controls=offers onblur='value = window.chosen ?? ``'
           oninput='offers.hidden = !`Oslo`.startsWith(value)'>
         <div id=offers role=listbox hidden onmousedown='return false' onclick='to.value = chosen = `Oslo`; hidden = true'>
           <div role=option>Oslo</div></div>",
    );
    let fill = |value| scene.ok("fill_form", json!({"fields": [{"selector": "#to", "value": value}]}));
    fill("Paris").says("Not every field kept its value");
    fill("Oslo").says("Filled 1 field");
    assert_eq!(scene.eval("chosen"), "Oslo");
}

#[test]
fn a_form_commits_its_last_field_and_works_drawn_switches_and_sliders() {
    let scene = Scene::shared(
        "<div style='width:40px;cursor:pointer' onclick='wifi.checked = !wifi.checked'>
           <input id=wifi type=checkbox role=switch aria-label=Wifi style='position:absolute;width:0;height:0;opacity:0'>
           <div style='height:20px;background:tan'></div></div>
         <div id=level role=slider tabindex=0 aria-label=Level aria-valuenow=10
           onkeydown='ariaValueNow = Math.min(20, +ariaValueNow + (event.key == `ArrowUp` ? 2 : -2))'>o</div>
         <input id=nick onchange='window.saved = value'><label><input type=radio onclick='return false'>Gold</label>",
    );
    let fields = json!([
        {"ref": scene.ref_of("Wifi"), "value": true},
        {"selector": "#level", "value": 4},
        {"selector": "#nick", "value": "Ada"},
    ]);
    scene.ok("fill_form", json!({"fields": fields})).says("Filled 3 fields");
    let state = "[wifi.checked, level.ariaValueNow, saved, document.activeElement.id]";
    assert_eq!(scene.eval(state), json!([true, "4", "Ada", "nick"]));
    scene.ok("fill_form", json!({"fields": [{"selector": "#level", "value": 90}]})).says("stopped at 20");
    scene.ok("select_option", json!({"ref": scene.ref_of("Gold"), "values": ["Gold"]})).says("not checked");
}

#[test]
fn an_editor_over_a_hidden_field_is_a_textbox() {
    let scene = Scene::shared(
        "<div><div style='height:0;overflow:hidden'><textarea id=keys aria-label=Code></textarea></div>
           <div style='cursor:text'><div aria-hidden=true>1</div><pre id=code>old</pre></div></div>
         <script>
           let all = false;
           keys.onkeydown = (e) => { if (e.key == 'Backspace' && all) code.textContent = ''; all = e.ctrlKey && e.key == 'a' };
           keys.oninput = () => { code.textContent += keys.value; keys.value = '' };
         </script>",
    );
    assert_contains(scene.snapshot(), "textbox \"Code\" = \"old\"");
    let editor = scene.ref_of("Code");
    scene.ok("type", json!({"ref": editor, "text": "er"})).says("Typed into").says("= \"older\"");
    scene.ok("type", json!({"ref": editor, "text": "a\nb", "clear": true})).says("Typed into");
    assert_eq!(scene.eval("code.textContent"), "a\nb");
}

/// The editor does what Monaco was seen to do.
#[test]
fn an_editor_with_a_long_gutter_shows_and_keeps_indentation() {
    let scene = Scene::shared(&format!(
        r"<div><div aria-hidden=true>{}</div><div id=code style='cursor:text;white-space:nowrap'>old</div>
           <textarea id=keys aria-label=Code aria-multiline=true style='all:unset;position:absolute;width:1px;height:1px'></textarea>
         </div><script>
           let model = '';
           const put = (text) => code.innerHTML = (model += text).replaceAll(' ', '&nbsp;').replaceAll('\n', '<br>');
           keys.onpaste = (e) => {{ e.preventDefault(); put(e.clipboardData.getData('text/plain')) }};
           keys.oninput = () => {{ put(keys.value.replace('\n', '\n  ')); keys.value = '' }};
         </script>",
        "<i><i>1</i></i>".repeat(200)
    ));
    let (editor, text) = (scene.ref_of("Code"), "if a:\n    b\nc");
    scene.ok("type", json!({"ref": editor, "text": text, "clear": true})).says("Typed into");
    assert_eq!(scene.eval("model"), text);
    assert_contains(scene.snapshot(), r#"textbox "Code" = "if a:\n    b\nc""#);
}

#[test]
fn a_change_of_format_is_told_from_a_change_of_meaning() {
    let scene = Scene::shared("");
    for (typed, held, verdict) in [
        ("12.5", "125", "did not keep"),
        ("12", "120", "did not keep"),
        ("-5", "5", "did not keep"),
        ("1234", "12.34", "did not keep"),
        ("a.b@c.de", "ab@c.de", "did not keep"),
        ("007", "7", "did not keep"),
        ("3", "03", "reformatted"),
        ("12", "$12.00", "reformatted"),
        ("1234.5", "1.234,50 €", "reformatted"),
        ("5551234567", "+1 (555) 123-4567", "reformatted"),
        ("01022030", "01.02.2030", "reformatted"),
        ("2030-2-1", "2030-02-01", "reformatted"),
        ("1/2/2030", "02/01/2030", "did not keep"),
        ("1/2/30", "01/02/2030", "reformatted"),
        ("1/2/30", "01/02/0030", "did not keep"),
        ("2030-02-01", "20/30/0201", "did not keep"),
        ("01/02/30", "01/02/30yy", "did not keep"),
        ("2030-02-01", "20300201", "reformatted"),
        ("2030-02-01", "2030-02-01 00:00", "reformatted"),
        ("2030-02-01 3:30 PM", "2030-02-01 15:30", "reformatted"),
        ("March 05, 2030", "March 5, 2030", "reformatted"),
    ] {
        scene.show(&format!("<input oninput='if (value == `{typed}`) value = `{held}`'>"));
        scene.ok("type", json!({"selector": "input", "text": typed})).says(verdict);
    }
}

#[test]
fn a_mask_takes_text_at_its_first_blank() {
    let scene = Scene::shared(
        "<input id=code value='__-__' onbeforeinput='event.preventDefault();
           if (selectionStart == value.length) return;
           value = value.replace(`_`, event.data); const at = (value + `_`).indexOf(`_`); setSelectionRange(at, at)'>",
    );
    scene.ok("type", json!({"selector": "input", "text": "1234"})).says("reformatted");
    assert_eq!(scene.eval("code.value"), "12-34");
}

#[test]
fn a_ref_outlives_a_ripple_in_its_row() {
    let row = |name| {
        format!("<label class=r><input type=radio name=r onclick='before(new Image())'>{name}</label>")
    };
    let scene = Scene::shared(&format!("<div>{}{}</div>", row("Tea"), row("Milk")));
    let (tea, milk) = (scene.ref_of("Tea"), scene.ref_of("Milk"));
    scene.ok("click", json!({"ref": tea}));
    scene.ok("click", json!({"ref": milk})).says(format!("[{milk}] radio \"Milk\" checked"));
}

#[test]
fn a_menu_that_opens_under_the_pointer_can_be_reached() {
    let scene = Scene::shared(
        "<style>.menu ul{display:none}.menu:hover > ul{display:block}</style>
         <div class=menu>Products<ul><li><a href=/lamps>Lamps</a></ul></div>",
    );
    scene.ok("move_mouse", json!({"ref": scene.ref_of("Products")})).says("[Lamps]");
    scene.ok("click", json!({"ref": scene.ref_of("Lamps")}));
    scene.site.wait_for("/lamps");
}

#[test]
fn a_drop_is_reported_once_the_item_has_landed() {
    let scene = Scene::shared(
        "<div id=card role=button style='top:0' onpointerdown='style.position = `fixed`'>Card</div><script>
           onpointerup = () => card.animate({translate: '0 40px'}, 300).onfinish = () => card.textContent = 'Landed';
         </script>",
    );
    scene.ok("drag", json!({"from": "#card", "to": {"x": 50, "y": 200}})).says("Landed");
}

/// The editor does to its model what CodeMirror 6 was seen to do.
#[test]
fn a_code_editor_gets_its_lines_as_they_were_given() {
    let scene = Scene::shared(
        r"<div id=code contenteditable style='white-space:pre;min-height:2em'></div><script>
           let model = '', all = false;
           const put = (text) => code.textContent = model += text;
           code.onkeydown = (e) => {
             if (e.key == 'Backspace' && all) code.textContent = model = '';
             if (e.key != 'Control') all = e.ctrlKey && e.key == 'a';
           };
           code.onpaste = (e) => { e.preventDefault(); put(e.clipboardData.getData('text/plain')) };
           code.onbeforeinput = (e) => {
             e.preventDefault();
             if (e.inputType.startsWith('delete')) return;
             const text = e.data ?? '\n';
             put(text == '{' ? '{}' : /^\n+$/.test(text) ? text + '\n' : /(^|\n)$/.test(model) ? text.replace(/^\n/, '') : text);
           };
         </script>",
    );
    for text in ["a\nb", "a\n", "a\n\n", "\nb", "\n", "if (a) {\n  b\n}\n"] {
        scene.ok("type", json!({"selector": "#code", "text": text, "clear": true}));
        assert_eq!(scene.eval("model"), text);
        scene.ok("type", json!({"selector": "#code", "text": text}));
        assert_eq!(scene.eval("model"), text.repeat(2));
    }
    scene.ok("type", json!({"selector": "#code", "text": "\na\n\nb\n", "clear": true, "delay": 1}));
    assert_eq!(scene.eval("model"), "\na\n\nb\n");

    scene.show("<div id=plain contenteditable onkeyup='window.key = event.key'>old</div>");
    scene.ok("type", json!({"selector": "#plain", "text": "a\nbc", "clear": true})).says("Typed into");
    assert_eq!(scene.eval("[plain.innerText, key]"), json!(["a\nbc", "c"]));
}

/// The editors do what ProseMirror and MediaWiki's VisualEditor were seen to do.
#[test]
fn what_an_editor_makes_of_a_paste_is_told() {
    let scene = Scene::shared(
        r"<div id=dense contenteditable></div><div id=binned contenteditable style='white-space:pre'></div>
          <div id=bin contenteditable style='position:fixed;opacity:0'></div><script>
           dense.onpaste = (e) => {
             e.preventDefault();
             dense.innerHTML = e.clipboardData.getData('text/plain').split(/\n+/).map((it) => `<p>${it}</p>`).join('');
           };
           binned.onpaste = () => {
             bin.focus();
             setTimeout(() => { binned.textContent = window.model = bin.innerText; bin.textContent = ''; binned.focus() });
           };
         </script>",
    );
    let write = |selector, text| scene.ok("type", json!({"selector": selector, "text": text, "clear": true}));
    write("#dense", "a\nb").says("textbox#dense.\n");
    write("#dense", "c\n\nd").says(r#"reformatted it: it holds "c\nd""#);
    write("#binned", "a\nb").says("textbox#binned.\n");
    assert_eq!(scene.eval("model"), "a\nb");
    scene.ok("press_key", json!({"key": "Control+A"})).says("selection is now of length 3");
}

#[test]
fn a_slider_that_waits_for_a_key_to_be_let_go_takes_its_value() {
    let scene = Scene::shared(
        "<div style='width:16px;height:16px;background:red'><div style='position:absolute;clip-path:inset(50%)'>
           <input type=range aria-label=Least min=1 max=9 step=2 value=3 onkeyup='window.taken = value'></div></div>",
    );
    assert_contains(scene.snapshot(), "slider \"Least\" = \"3\"");
    for value in ["9", "7", "1"] {
        let fields = json!([{"ref": scene.ref_of("Least"), "value": value}]);
        scene.ok("fill_form", json!({"fields": fields})).says("Filled 1 field");
        assert_eq!(scene.eval("taken"), value);
    }
}

#[test]
fn a_calendar_that_a_field_leaves_open_is_closed_for_the_next() {
    let form = "<form action=/sent><input name=day style='display:block' onfocus='month.hidden = false'
          onkeydown='if (event.key == `Escape`) month.hidden = true'>
        <div id=month hidden style='position:absolute;width:300px;height:200px;background:tan'></div>
        <input name=gift type=checkbox><button>Send</button></form>";
    let (day, gift) =
        (json!({"selector": "[name=day]", "value": "3"}), json!({"selector": "[name=gift]", "value": true}));
    let scene = Scene::shared("");
    for fields in [json!([day, gift]), json!([gift, day])] {
        scene.show(form);
        scene.ok("fill_form", json!({"fields": fields, "submit": true})).says("/sent?day=3&gift=on");
    }
    // This one takes the text in two frames after it is left, unless Escape comes first.
    scene.show(&format!(
        "{form}<script>const day = document.forms[0].day;
        day.onblur = () => requestAnimationFrame(() => requestAnimationFrame(() => month.hidden = true));
        day.onkeydown = ({{ key }}) => {{ if (key == 'Escape') day.value = '' }}</script>"
    ));
    scene.ok("fill_form", json!({"fields": [day, gift], "submit": true})).says("/sent?day=3&gift=on");
    // Escape might close the dialog too, and lose what is in it.
    scene.show(&format!("<div role=dialog>{form}</div>"));
    scene.err("fill_form", json!({"fields": [day, gift], "timeout": 200})).says("is covered by");
}

#[test]
fn choices_that_an_open_list_hides_from_screen_readers_are_seen() {
    let scene = Scene::shared(
        "<div style='border:1px solid;width:300px;display:flex'><span id=tags></span><span aria-hidden=true>▾</span>
           <input id=field role=combobox aria-label=Goods aria-expanded=false aria-controls=list style='border:0'></div>
         <div id=list role=listbox aria-multiselectable=true hidden><div role=option>Rope</div><div role=option>Nets</div></div>
         <script>
           field.onclick = () => { list.hidden = false; field.ariaExpanded = tags.ariaHidden = true };
           list.onclick = (e) => { tags.append(e.target.textContent); e.target.remove() };
         </script>",
    );
    scene.ok("select_option", json!({"selector": "#field", "values": ["Nets"]})).says("Selected \"Nets\"");
    assert_contains(scene.snapshot(), "combobox \"Goods\" = \"Nets\"");
}
