//! Controls that take more than aiming at their middle.

use super::*;

#[test]
fn a_menu_that_a_hover_listener_opens_has_a_ref() {
    let scene = Scene::shared(
        "<div id=menu><span>My account</span><div hidden><a href=#out>Log out</a></div></div>
         <script>menu.addEventListener('mouseenter', () => menu.lastChild.hidden = false)</script>",
    );
    scene.ok("move_mouse", json!({"ref": scene.ref_of("My account")})).says("[Log out](e");
}

#[test]
fn an_element_that_is_made_anew_under_the_pointer_is_clicked_unless_its_row_has_changed() {
    for (next, expected) in [("Kettle", json!("Kettle")), ("Mug", Value::Null)] {
        let scene = Scene::shared(&format!(
            "<ul id=list></ul><script>
               const draw = (name) => list.innerHTML = `<li>${{name}} <button onclick='sold = \"${{name}}\"' style='position: absolute; left: 200px'>Sell</button>`;
               var sold = null;
               draw('Kettle');
               list.addEventListener('mouseover', () => draw('{next}'), {{once: true}});
             </script>"
        ));
        scene.call("click", json!({"ref": scene.ref_of("Sell")}));
        assert_eq!(scene.eval("sold"), expected);
    }
}

#[test]
fn a_field_whose_middle_is_covered_takes_text() {
    let scene = Scene::shared("");
    let field = "<input id=field style='width: 400px; height: 60px'>";
    for page in [
        format!(
            "<p style='height: 700px'></p>{field}<p style='height: 900px'><div style='position: fixed; inset: auto 0 0; height: 70px'>Offer</div>"
        ),
        format!(
            "<div style='position: relative'>{field}<div style='position: fixed; inset: 20px 0 auto 100px; width: 200px; height: 40px'>Chat</div></div>"
        ),
        format!(
            "<div style='height: 100px; overflow: auto'><p style='height: 60px'></p>{field}<p style='height: 900px'></div><p style='height: 99px'>Below"
        ),
    ] {
        scene.show(&page);
        scene.ok("type", json!({"selector": "#field", "text": "Ada"}));
        assert_eq!(scene.eval("field.value"), "Ada");
    }
}

#[test]
fn a_drawn_checkbox_whose_label_is_all_link_is_ticked_and_the_link_is_not_followed() {
    let scene = Scene::shared("");
    for place in ["position: absolute; left: -22px", "display: inline-block"] {
        scene.show(&format!(
            "<style>label {{ position: relative; margin: 40px }} label::before {{ content: ''; width: 12px; height: 16px; border: solid 1px; {place} }}</style>
             <input id=terms type=checkbox hidden><label for=terms><a href=/terms>I accept the terms of sale, the terms of delivery and the privacy policy</a></label>"
        ));
        scene.ok("fill_form", json!({"fields": [{"selector": "#terms", "value": true}]}));
        assert_eq!(scene.eval("terms.checked"), true);
        let name = "I accept the terms of sale, the terms of delivery and the privacy policy";
        scene.ok("click", json!({"ref": scene.ref_of(name)}));
        assert_eq!(scene.eval("terms.checked"), false);
    }
    assert!(scene.site.requests_to("/terms").is_empty());
}

#[test]
fn a_canvas_applications_layer_is_switched_on_read_and_clicked() {
    let scene = Scene::shared(
        "<style>div { position: absolute }</style><canvas width=600 height=300></canvas>
         <div id=on role=button aria-label='Enable accessibility' style='left: -1px; top: -1px; width: 1px; height: 1px'></div>
         <div id=layer style='left: 0; top: 0; filter: opacity(0%); color: transparent'></div>
         <div style='top: 400px; color: transparent'>Beside the canvas</div><script>
           on.onclick = () => layer.innerHTML = `<div style='inset: 20px; width: 200px; height: 30px'><span>Balance 42</span></div>
             <div role=button style='inset: 80px 20px; width: 120px; height: 40px' onclick='paid = event.isTrusted'>Top up</div>`;
         </script>",
    );
    scene.ok("take_snapshot", json!({"scope": "viewport"})).says("Enable accessibility");
    scene.ok("click", json!({"ref": scene.ref_of("Enable accessibility")})).says("Balance 42");
    scene.ok("click", json!({"ref": scene.ref_of("Top up")}));
    assert_eq!(scene.eval("paid"), true);
    assert_lacks(scene.snapshot(), "Beside the canvas");
}
