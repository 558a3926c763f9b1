use crate::support::*;

const BOXES: &str = "<style>div{width:99px;height:99px;margin:40px;background:tan}</style>";

#[test]
fn an_html_drag_drops_its_data_also_far_down_the_page() {
    let scene = Scene::shared("");
    for gap in [0, 3000] {
        scene.show(&format!(
            "{BOXES}<div id=card draggable=true ondragstart='event.dataTransfer.setData(`text/plain`, `Card 7`)'>Card</div>
             <p style='height:{gap}px'></p>
             <div id=done ondragover='event.preventDefault()' ondrop='this.append(event.dataTransfer.getData(`text/plain`))'>Done:</div>"
        ));
        scene.ok("drag", json!({"from": "#card", "to": {"selector": "#done"}})).says("Dragged");
        assert_eq!(scene.eval("done.textContent"), "Done:Card 7");
    }
}

#[test]
fn a_pointer_drag_moves_in_steps_and_lets_go() {
    let scene = Scene::shared(&format!(
        "{BOXES}<div id=knob></div><script>window.got = []; window.moves = 0;
           onpointerdown = onpointerup = (e) => got.push(`${{e.type}} ${{e.target.id || Math.round(e.clientX)}}`);
           onpointermove = (e) => moves += e.buttons</script>"
    ));
    scene.err("drag", json!({"from": "#knob", "to": "#none", "timeout": 100})).has_code("no_such_element");
    scene.ok("drag", json!({"from": "#knob", "to": {"x": 500, "y": 90}}));
    assert_eq!(scene.eval("[got, moves > 4]"), json!([["pointerdown knob", "pointerup 500"], true]));
}

#[test]
fn a_point_can_be_counted_from_an_element() {
    let scene = Scene::shared(&format!(
        "{BOXES}<div id=knob></div><div id=board></div><script>window.got = [];
           onpointerdown = onpointerup = (e) => got.push(`${{e.target.id}} ${{e.offsetX}},${{e.offsetY}}`)</script>"
    ));
    let within = |selector, x, y| json!({"selector": selector, "x": x, "y": y});
    let from = within("#knob", 5, 6);
    scene.err("drag", json!({"from": from, "to": within("#board", 120, 9)})).says("it is 99 by 99");
    scene.ok("drag", json!({"from": from, "to": within("#board", 80, 9)}));
    assert_eq!(scene.eval("got"), json!(["knob 5,6", "board 80,9"]));
}

#[test]
fn a_point_stays_true_when_reaching_the_other_end_scrolls() {
    let scene = Scene::shared("");
    let page = format!(
        "{BOXES}<div id=knob style='position:absolute;margin:0;left:8px;top:8px'></div><p style='height:3000px'></p>
         <section style='height:300px;overflow:auto'><div id=board style='height:5000px'></div></section>
         <script>window.got = []; onpointerdown = onpointerup = (e) => got.push(`${{e.target.id}} ${{e.offsetX}},${{e.offsetY}}`)</script>"
    );
    let within = |selector, x, y| json!({"selector": selector, "x": x, "y": y});
    for from in [within("#knob", 5, 6), json!({"x": 13, "y": 14})] {
        scene.show(&page);
        scene.ok("drag", json!({"from": from, "to": within("#board", 80, 3200)})).says("at 80,3200");
        assert_eq!(scene.eval("got"), json!(["knob 5,6", "board 80,3200"]));
    }
}

#[test]
fn a_cancelled_drag_lets_go_where_it_began() {
    let scene = Scene::shared(&format!(
        "{BOXES}<div id=knob onpointerdown='far.hidden = true; fetch(`/held`)'></div><p style='height:3000px'></p><div id=far></div>
         <script>onpointerup = () => fetch('/released')</script>"
    ));
    let drag = scene.start("drag", json!({"from": "#knob", "to": "#far", "timeout": 600_000}));
    scene.site.wait_for("/held");
    drag.cancel();
    scene.site.wait_for("/released");
}

#[test]
fn a_secret_cannot_be_dragged_out_of_its_field() {
    let scene = Scene::shared("");
    for (kind, dropped) in [("name=city", "4111111111111111"), ("autocomplete=cc-number", "")] {
        scene.show(&format!(
            "<input id=a {kind} value=4111111111111111 size=12><p><textarea id=b></textarea>"
        ));
        scene.ok("press_key", json!({"selector": "#a", "key": "Control+A"}));
        scene.ok("drag", json!({"from": "#a", "to": "#b"}));
        assert_eq!(scene.eval("b.value"), dropped);
    }
}
