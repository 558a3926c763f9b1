//! What an action is said to have changed.

use serde_json::json;

use super::body_of;
use crate::support::*;

/// The lines of the answer that say what came and went.
fn changes_of(reply: &Reply) -> Vec<String> {
    body_of(&reply.text).lines().filter(|line| line.starts_with(['+', '-'])).map(String::from).collect()
}

#[test]
fn only_what_changed_is_said() {
    let scene = Scene::shared(
        "<h1>Cart</h1><p id=p>Empty</p><button onclick='p.textContent = `One lamp`'>Add</button><button>Idle</button>
         <label><input type=checkbox> Gift</label>",
    );
    let click = |name| changes_of(&scene.ok("click", json!({"ref": scene.ref_of(name)})));
    assert_eq!(click("Add"), ["- Empty", "+ One lamp"]);
    assert_eq!(click("Gift"), ["+ [e] checkbox \"Gift\" checked"]);
    assert_eq!(click("Idle"), [""; 0]);
}

#[test]
fn of_a_toolbar_only_the_controls_that_changed_are_said() {
    let scene = Scene::shared(
        "<div style='display:flex'><button id=undo disabled>Undo</button><button>Cut</button>
         <button id=bold onclick='ariaPressed = true; undo.disabled = false'>Bold</button><button>Link</button></div>",
    );
    let reply = scene.ok("click", json!({"selector": "#bold"}));
    assert_eq!(changes_of(&reply), ["+ [e] button \"Undo\" [e] button \"Bold\" pressed"]);
}

#[test]
fn a_large_page_tells_of_changes_out_of_view() {
    let rows: String = (0..1000).map(|n| format!("<tr><td>Order {n}<td id=s{n}>open")).collect();
    let scene = Scene::shared(&format!(
        "<button id=pay onclick='s900.textContent = `paid`'>Pay</button><table>{rows}</table><button id=idle>Idle</button>"
    ));
    assert_eq!(changes_of(&scene.ok("click", json!({"selector": "#pay"}))), ["+ | Order 900 | paid |"]);
    assert_eq!(changes_of(&scene.ok("click", json!({"selector": "#idle"}))), [""; 0]);
}

#[test]
fn a_large_change_is_cut_and_says_so() {
    let scene = Scene::shared(
        "<button onclick='p.innerHTML = `<p>Some new text</p>`.repeat(5000)'>More</button><div id=p></div>",
    );
    let reply =
        scene.ok("click", json!({"selector": "button"})).says("+ Some new text").says("take_snapshot");
    assert!(reply.text.len() < 4000, "{}", reply.text);
}

#[test]
fn scrolling_tells_what_came_into_view() {
    let scene = Scene::shared("<p style='height:1000px'>Top</p><p style='height:2000px'>Lower</p>");
    assert_eq!(changes_of(&scene.ok("scroll", json!({}))), ["+ Lower"]);
}

#[test]
fn a_large_page_shows_its_listeners_without_a_snapshot() {
    let scene = Scene::shared("");
    let page = format!(
        "<div id=a>Open</div><div id=b>Later</div>{}
         <script>a.addEventListener('click', () => b.addEventListener('click', () => {{}}))</script>",
        "<p>Filler".repeat(2000)
    );
    scene.show(&page).says("clickable \"Open\"");
    scene.ok("click", json!({"selector": "#a"})).says("clickable \"Later\"");
}

#[test]
fn a_control_that_moved_says_where_to() {
    let scene = Scene::shared(
        "<div onclick='this.append(a)'><button id=a>A</button><button>B</button><button>C</button></div>",
    );
    scene.ok("click", json!({"selector": "#a"})).says("button \"A\" (moved below button \"C\")");
}

#[test]
fn changes_out_of_view_are_told_though_an_earlier_look_had_found_those_rows() {
    let row = |n| {
        let hidden = if (102..107).contains(&n) { format!("<b>late {n}</b>") } else { String::new() };
        format!("<tr id=r{n}><td><span>Row {n}</span><td>paid {hidden}")
    };
    let rows: String = (0..120).map(row).collect();
    let scene = Scene::shared("");
    for (change, told) in [
        ("r100.cells[0].firstChild.firstChild.data = `Row hundred`", "+ | Row hundred"),
        ("r101.remove()", "- | Row 101"),
        ("r102.className = `faint`", "late 102"),
        ("document.body.className = `dark`", "late 103"),
        ("box.checked = true", "late 104"),
        ("location.hash = `r0`", "late 105"),
        ("document.styleSheets[0].insertRule(`#r106 b { visibility: visible }`)", "late 106"),
        ("document.styleSheets[0].cssRules[1].style.visibility = `hidden`", "- | Row 110"),
        ("document.styleSheets[0].cssRules[2].style.display = `block`", "Send order"),
        ("document.styleSheets[0].cssRules[1].style.textDecoration = `line-through`", "~~Row 110~~"),
        ("document.styleSheets[0].cssRules[1].style.color = `transparent`", "- | Row 110"),
        ("document.styleSheets[0].cssRules[1].style.clipPath = `inset(50%)`", "- | Row 110"),
        ("r111.cells[0].firstChild.attachShadow({ mode: `open` }).innerHTML = `Shadow`", "Shadow"),
        ("total.value = 42", "= \"42\""),
        ("host.shadowRoot.innerHTML = `later`", "later"),
        ("r107.animate({ opacity: [1, 0] }, { duration: 50, fill: `forwards` })", "- | Row 107"),
    ] {
        scene.show(&format!(
            "<style>b {{ visibility: hidden }} #r110 span {{ }} #send {{ display: none; position: fixed; top: 50px }} td {{ width: 200px }}
            .faint b, .dark #r103 b, body:has(:checked) #r104 b, :target ~ #r105 b {{ visibility: visible }}</style>
            <p><button id=go onclick='{change}'>Go</button> <button id=idle>Idle</button> <input id=box type=checkbox></p>
            <table>{rows}</table><p>The end <button id=send>Send order</button></p><p>Total <input id=total></p><div><div id=host></div></div>
            <script>host.attachShadow({{ mode: 'open' }}).innerHTML = 'first'</script>"
        ));
        scene.snapshot();
        assert_lacks(scene.ok("click", json!({"selector": "#idle"})).text, "Row");
        assert_contains(scene.ok("click", json!({"selector": "#go"})).text, told);
    }
}

#[test]
fn rows_in_view_keep_their_columns_below_a_cell_that_spans_rows() {
    for count in [100, 1000] {
        let row = |n| format!("<tr>{}<td>N{n}<td>{n}", if n % 20 == 0 { "<td rowspan=20>Group" } else { "" });
        let scene = Scene::shared(&format!("<table>{}</table>", (0..count).map(row).collect::<String>()));
        let scrolled = scene.ok("scroll", json!({"selector": "tr:nth-child(70)"})).text;
        assert_contains(scrolled, "+ | | N69 | 69 |");
        scene.ok("take_snapshot", json!({"scope": "viewport"})).says("\n| | N69 | 69 |");
    }
}

#[test]
fn a_page_that_was_not_compared_whole_is_not_said_to_be_unchanged() {
    let scene = Scene::shared("");
    for (rows, told) in [(100, "- Last"), (2000, "Nothing changed in the text or controls in view")] {
        scene.show(&format!(
            "<style></style><button onclick='document.styleSheets[0].insertRule(`#last {{ display: none }}`)'>Go</button>
            {}<div><p id=last>Last</div>",
            "<p>Row".repeat(rows)
        ));
        assert_lacks(scene.ok("click", json!({"selector": "button"})).says(told).text, "on the page");
    }
}
