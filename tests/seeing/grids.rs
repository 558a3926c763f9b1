//! Grids and lists that a page draws for itself, and what else a snapshot must not leave out or put in the wrong place.

use crate::support::*;

const GRID: &str = "<style>[role=row] { position: relative; height: 24px } [role=row] [style] { position: absolute }</style>";

fn cells(role: &str, cells: &[(u32, &str)], is_indexed: bool) -> String {
    let cell = |(column, text): &(u32, &str)| {
        let index = if is_indexed { format!("aria-colindex={column}") } else { String::new() };
        format!("<div role={role} {index} style='left: {}px; width: 90px'>{text}</div>", column * 100)
    };
    cells.iter().map(cell).collect()
}

#[test]
fn cells_and_rows_go_by_their_index_or_else_their_place() {
    let scene = Scene::shared("");
    for is_indexed in [true, false] {
        let row = |top: u32, role, given: &[(u32, &str)]| {
            let index = if is_indexed { format!("aria-rowindex={top}") } else { String::new() };
            let place = format!("style='position: absolute; top: {}px'", top * 24);
            format!("<div role=row {index} {place}>{}</div>", cells(role, given, is_indexed))
        };
        let rows = [
            row(3, "gridcell", &[(3, "2"), (2, "9.50")]),
            row(2, "gridcell", &[(2, "31.00"), (3, "14")]),
            row(2, "gridcell", &[(1, "Kettle")]),
            row(3, "gridcell", &[(1, "Mug")]),
            row(1, "columnheader", &[(3, "Left"), (1, "Ware"), (2, "Cost")]),
        ];
        scene.show(&format!("{GRID}<div role=grid style='height: 200px'>{}</div>", rows.concat()));
        assert_contains(
            scene.snapshot(),
            "| Ware | Cost | Left |\n| Kettle | 31.00 | 14 |\n| Mug | 9.50 | 2 |",
        );
        scene
            .ok("read_page", json!({}))
            .says("| Ware | Cost | Left |\n| --- | --- | --- |\n| Kettle | 31.00 | 14 |");
    }
}

#[test]
fn a_virtual_grid_says_what_is_not_drawn_and_its_cells_can_be_typed_into() {
    let scene = Scene::shared(
        "<style>[role=row], [role=row] > div { display: flex; gap: 1em }</style>
         <div role=grid aria-rowcount=900>
           <div role=row aria-rowindex=1><div><div><div role=columnheader aria-sort=descending>Name</div></div>
             <div role=columnheader>Age</div></div></div>
           <div role=row aria-rowindex=2><div role=gridcell tabindex=-1>Ada</div><div role=gridcell tabindex=-1>36</div></div>
         </div>
         <script>
           onkeydown = ({target, key}) => {
             if (target.role != 'gridcell') return;
             event.preventDefault();
             const editor = Object.assign(document.createElement('input'), {value: key});
             editor.onkeydown = (e) => { if (e.key == 'Enter') target.textContent = window.saved = editor.value; };
             setTimeout(() => (target.replaceChildren(editor), editor.focus()), 30);
           };
         </script>",
    );
    let snapshot = scene.snapshot();
    assert_contains(&snapshot, "| Name (sorted descending) | Age |");
    assert_contains(&snapshot, "(2 of 900 rows are drawn)");
    scene.ok("take_snapshot", json!({"find": "Grace"})).says("not drawn, and those were not searched");
    scene
        .ok("type", json!({"ref": scene.ref_of("36"), "text": "371", "submit": true}))
        .says("cannot be read back");
    assert_eq!(scene.eval("saved"), "371");
}

#[test]
fn a_list_that_scrolls_keeps_its_role_and_says_how_long_it_is() {
    let rows: String = (0..12).map(|n| format!("<div style='height: 20px'>Row {n}</div>")).collect();
    let scene = Scene::shared(&format!(
        "<div style='height: 200px; overflow: auto'><div style='height: 20000px'>{rows}</div></div>
         <div role=listbox style='height: 50px; overflow: auto'>{rows}</div>"
    ));
    let snapshot = scene.snapshot();
    assert_contains(&snapshot, "(12 of about 1000 items are drawn)");
    assert_contains(&snapshot, "scrollable listbox:");
    assert_eq!(snapshot.matches("are drawn").count(), 1, "{snapshot}");
}

#[test]
fn rows_under_one_listener_have_a_ref_each() {
    let scene = Scene::shared(
        "<div onclick='opened = event.target.textContent'><div>
           <div class=mail>From Ada</div><div class=mail>From Grace</div><div class=mail>From Edsger</div></div></div>",
    );
    scene.ok("click", json!({"ref": scene.ref_of("From Ada")}));
    assert_eq!(scene.eval("opened"), "From Ada");
}

#[test]
fn code_keeps_its_indentation_beside_line_numbers() {
    let scene = Scene::shared(
        "<style>code { white-space: pre }</style>
         <table><tr><td>1<td><code>if ok:</code><tr><td>2<td><code>    <b>go</b>()</code></table>
         <div style='display: flex'><div>7</div><div><code>  end</code></div></div>",
    );
    assert_contains(scene.snapshot(), "| 2 |     go() |\n7 ·   end");
    scene.ok("read_page", json!({})).says("| 2 | `    go()` |");
}

#[test]
fn a_page_that_scrolls_in_a_pane_or_is_still_loading_says_so() {
    let scene = Scene::new("");
    let _slow = scene.site.hold("/orders");
    scene
        .show(
            "<body style='margin: 0'><main style='height: 100vh; overflow: auto'><h1>Terms of sale</h1>
             <p>Read all of these terms before you place an order with us.<div aria-busy=true style='height: 9px'></div>
             <p style='height: 3000px'>Clause one</main><script>fetch('/orders')</script>",
        )
        .says("(it has more below)")
        .says("(busy: this part is still loading)")
        .says("still fetching its content");
    scene.ok("take_screenshot", json!({"fullPage": true})).says("The page scrolls in a pane, [e");
}

#[test]
fn trees_lists_and_heat_maps_are_shown_as_a_person_sees_them() {
    let scene = Scene::shared(
        "<ul role=tree><li role=treeitem>src<ul role=group><li role=treeitem>main.rs</ul></ul>
         <input role=combobox aria-label=Country autocomplete=new-password readonly value=Peru>
         <svg id=map width=600 height=60></svg><h2>Activity</h2>
         <script>for (let n = 0; n < 300; n++) map.insertAdjacentHTML('beforeend',
           `<rect x=${n % 60 * 10} y=${(n / 60 | 0) * 10} width=8 height=8 onclick='void 0' />`)</script>",
    );
    let snapshot = scene.snapshot();
    for part in ["treeitem \"main.rs\" level 2", "\"Country\" = \"Peru\"", "chart of 300 like shapes"] {
        assert_contains(&snapshot, part);
    }
    assert!(snapshot.lines().count() < 10 && snapshot.len() < 500, "{snapshot}");
}
