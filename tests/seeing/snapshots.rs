//! Frames, cursors, refs and secrets over time.

use serde_json::json;

use super::{body_of, cursor_of};
use crate::support::*;

#[test]
fn frames_appear_in_place_at_any_depth() {
    let site = Site::new();
    let inner =
        site.page("/inner", "<div><template shadowrootmode=closed><button>Deep</button></template></div>");
    site.page(
        "/outer",
        format!("<div id=a>Pay</div><iframe src={inner}></iframe><script>a.onclick = () => {{}}</script>"),
    );
    let outer = site.cross_site_url("/outer");
    site.page(
        "/",
        format!(
            "Before<iframe title=Checkout height=300 src={outer}></iframe>Between<iframe hidden src={inner}></iframe>
             <iframe sandbox srcdoc='Sandboxed'></iframe><iframe></iframe>After"
        ),
    );
    let scene = Scene::shared_on(site);

    let expected = "Before\nframe \"Checkout\":\n[e] clickable \"Pay\"\nframe:\n[e] button \"Deep\"\nend of frame\n\
                    end of frame\nBetween\nframe:\nSandboxed\nend of frame\nAfter";
    assert_eq!(body_of(&scene.snapshot()), expected);
    assert_eq!(body_of(&scene.ok("take_snapshot", json!({"scope": "viewport"})).text), expected);
    let region = scene.ok("take_snapshot", json!({"ref": scene.ref_of("Deep")}));
    assert_eq!(body_of(&region.text), "[e] button \"Deep\"");
}

#[test]
fn a_frame_that_failed_is_empty_until_it_loads() {
    let site = Site::new();
    site.serve("/refusing", Response::html("Refused").header("x-frame-options", "deny"));
    site.page("/willing", "Shown");
    site.page("/", "Before<iframe id=frame src=/refusing></iframe>");
    let scene = Scene::shared_on(site);
    assert_eq!(body_of(&scene.snapshot()), "Before");
    scene.eval("new Promise((onload) => Object.assign(frame, {onload, src: '/willing'})).then(() => 0)");
    assert_eq!(body_of(&scene.snapshot()), "Before\nframe:\nShown\nend of frame");
}

#[test]
fn a_closed_root_is_found_whenever_it_is_attached() {
    let scene = Scene::shared(&format!("<div id=host>Slotted</div>{}", "<p></p>".repeat(150)));
    assert_eq!(body_of(&scene.snapshot()), "Slotted");
    assert_eq!(body_of(&scene.snapshot()), "Slotted");
    scene.eval("void (host.attachShadow({mode: 'closed'}).innerHTML = '<slot></slot> and closed')");
    assert_eq!(body_of(&scene.snapshot()), "Slotted and closed");
}

#[test]
fn rules_count_when_imported_foreign_or_edited() {
    let site = Site::new();
    site.serve("/imported.css", Response::new("text/css", ".a { font-size: 0 }"));
    site.serve("/foreign.css", Response::new("text/css", ".c { color: transparent }"));
    let foreign = site.cross_site_url("/foreign.css");
    site.page(
        "/",
        "<style>@import '/imported.css'; .b { margin: 0 }</style><div><p class=a>A<p class=b>B<p class=c>C<p>D</div>
         <script>for (let n = 0; n < 100; n++) document.body.append(document.createElement('p'))</script>",
    );
    let scene = Scene::shared_on(site);
    assert_eq!(body_of(&scene.snapshot()), "B\nC\nD");

    scene.eval("document.styleSheets[0].cssRules[1].style.fontSize = '0'");
    assert_eq!(body_of(&scene.snapshot()), "C\nD");

    let link = format!(
        "Object.assign(document.createElement('link'), {{rel: 'stylesheet', href: '{foreign}', onload}})"
    );
    scene.eval(&format!("new Promise((onload) => document.head.append({link})).then(() => 0)"));
    assert_eq!(body_of(&scene.snapshot()), "D");
}

#[test]
fn frames_of_one_process_keep_their_own_elements() {
    let site = Site::new();
    site.page(
        "/inner",
        "<div id=a>Pay</div><button onclick=''>Move</button><script>a.onclick = () => {}</script>",
    );
    site.page("/", "<p onclick=''>Outer</p><iframe src=/inner></iframe>");
    let scene = Scene::shared_on(site);
    let framed = "[e] clickable \"Outer\"\nframe:\n[e] clickable \"Pay\"";
    assert_eq!(body_of(&scene.snapshot()), format!("{framed}\n[e] button \"Move\"\nend of frame"));

    scene.eval("void document.body.append(frames[0].document.querySelector('button'))");
    assert_eq!(body_of(&scene.snapshot()), format!("{framed}\nend of frame\n[e] button \"Move\""));
}

#[test]
fn a_frame_that_hangs_costs_only_itself() {
    let site = Site::new();
    site.page("/ad", "<script>onmessage = () => { navigator.sendBeacon('/hung'); for (;;); }</script>");
    site.page("/", format!("<p>Article</p><iframe title=Ad src={}></iframe>", site.cross_site_url("/ad")));
    let scene = Scene::shared_on(site);
    scene.eval("frames[0].postMessage('', '*')");
    scene.site.wait_for("/hung");

    assert_eq!(body_of(&scene.snapshot()), "Article\nframe \"Ad\": (could not be read)");
    scene.ok("take_screenshot", json!({})).says("could not be checked");
}

#[test]
fn cursors_lose_and_repeat_nothing() {
    let rows: String = (0..150).map(|n| format!("<p>Row {n} é😀 <a href=/{n}>open</a>")).collect();
    let scene = Scene::shared(&format!("{rows}<p>{}<p>{}", "😀".repeat(700), "note: word ".repeat(200)));
    let whole = scene.ok("take_snapshot", json!({"maxChars": 45000})).text;

    let mut part = scene.ok("take_snapshot", json!({"maxChars": 500})).text;
    // The rest comes from the same walk, whatever the page does meanwhile.
    scene.eval("document.body.prepend('New')");
    let mut joined = String::new();
    loop {
        assert!(part.encode_utf16().count() <= 500, "{part}");
        let cursor = cursor_of(&part);
        let text = if cursor.is_some() { part.rsplit_once('\n').unwrap().0 } else { &part };
        joined += &text.strip_prefix('…').map_or_else(|| format!("\n{text}"), String::from);
        let Some(cursor) = cursor else { break };
        part = scene.ok("take_snapshot", json!({"cursor": cursor, "maxChars": 500})).text;
    }
    assert_eq!(joined.trim_start(), whole);

    scene.err("take_snapshot", json!({"cursor": "c9999"})).has_code("not_found").says("without a cursor");
    scene.err("take_screenshot", json!({"cursor": "c1"})).has_code("invalid_arguments").says("take_snapshot");
}

#[test]
fn a_large_page_starts_with_its_first_screen() {
    let rows: String = (0..2000).map(|n| format!("<tr><td>Order {n}.<td><button>Refund</button>")).collect();
    let scene = Scene::shared("");
    let banner =
        "<footer>End<div style='position:fixed;bottom:0;left:0;right:0;height:60px'>Cookies?</div></footer>";
    let first = scene.show(&format!("<table>{rows}</table>{banner}")).says("Order 0.").says("Cookies?");
    assert_lacks(&first.text, "Order 100.");

    let snapshot = scene.snapshot();
    assert!(snapshot.chars().count() <= 20_000 && cursor_of(&snapshot).is_some());
    let found = scene.ok("take_snapshot", json!({"find": "order 1999"}));
    assert_eq!(body_of(&found.text), "| Order 1999. | [e] button \"Refund\" |");
}

#[test]
fn the_viewport_of_a_long_text_holds_only_its_lines() {
    let site = Site::new();
    site.serve("/", Response::text((0..3000).map(|n| format!("line {n}.\n")).collect::<String>()));
    let scene = Scene::shared_on(site);
    scene.eval("scrollTo(0, document.body.scrollHeight)");
    let seen = scene.ok("take_snapshot", json!({"scope": "viewport"})).says("line 2970.").says("line 2999.");
    assert_lacks(&seen.text, "line 2900.");
}

#[test]
fn a_ref_survives_a_new_label_but_not_a_new_row() {
    let scene = Scene::shared("");
    let list = |row: &str| {
        format!(
            "<div id=list></div><script>
               // Reuses nodes by position, as a framework does without keys.
               function show(...names) {{
                 names.forEach((name, n) => {{
                   if (!list.children[n]) list.insertAdjacentHTML('beforeend', `{row}`);
                   list.children[n].querySelector('b').textContent = name;
                 }});
               }}
             </script>"
        )
    };
    let item = "<li>${n + 1}. <b></b> <i>new</i> <button>Go</button></li>";
    let card = "<div class=card><p><b></b></p><p><button>Go</button></p></div>";
    let pane = "<div class='widget pane${n}'><b></b>${n ? '' : '<button>Go</button>'}</div>";
    let striped = "<div class='row stripe${n}'><b></b><button>Go</button></div>";
    let lone = "<div class=row><b></b>${n ? '' : '<button>Go</button>'}</div>";
    let cell = "<div class=cell><b></b><div contenteditable aria-label=Go>print(${n})</div></div>";
    let relabel = "list.querySelector('button').textContent = 'Going (2)'";
    for (row, before, change, survives) in [
        (item, "'Ada', 'Bob'", "show('Bob', 'Cy')", false),
        (item, "'Ada', 'Bob'", relabel, true),
        (item, "'Ada', 'Bob'", "list.querySelector('i').textContent = 'paid'", true),
        (item, "'Item 1', 'Item 2'", "show('Item 11', 'Item 12')", false),
        (item, "'Figs: 1', 'Limes: 1'", "show('Figs: 2', 'Limes: 1')", true),
        (card, "'1', '7'", "show('2', '7')", true),
        (card, "'1', '2'", "show('2', '3')", false),
        (card, "'Ada', 'Bob'", "show('Bob', 'Ada')", false),
        (card, "'Ada', 'Bob'", "show('Ada', 'Cy')", true),
        (pane, "'Editing', 'Idle'", "show('Reading', 'Idle')", true),
        (striped, "'Ada', 'Bob'", "show('Bob', 'Cy')", false),
        (lone, "'Ada', 'Bob'", "show('Bob', 'Cy')", false),
        (cell, "'(1):', '(2):'", "show('(3):', '(4):')", true),
        (cell, "'Ada', 'Bob'", "show('Bob', 'Cy')", false),
        ("<button><b></b></button>", "'Go', 'Stop'", "show('Pause', 'Stop')", true),
        ("<button><b></b></button>", "'Go', 'Stop'", "show('Stop', 'Quit')", false),
    ] {
        scene.show(&list(row));
        scene.eval(&format!("show({before})"));
        let reference = scene.ref_of("Go");
        scene.eval(change);
        let reply = scene.call("take_snapshot", json!({"ref": reference}));
        assert_eq!(
            reply.code(),
            if survives { "" } else { "stale_element" },
            "{row} {change}: {}",
            reply.text
        );
    }
}

#[test]
fn a_password_stays_hidden_however_it_is_shown() {
    let scene = Scene::shared(
        "<p><input id=a type=password aria-label=A value=hunter1><p><input id=b type=password aria-label=B value=hunter2>
         <p><input id=c aria-label=Search>",
    );
    scene.snapshot();
    scene.eval("a.type = 'text'; b.outerHTML = '<input aria-label=B value=hunter2>'; c.value = 'hunter2'");
    // A guess that is typed elsewhere looks the same whether it is right or wrong.
    assert_eq!(
        body_of(&scene.snapshot()),
        "[e] textbox \"A\" = (hidden)\n[e] textbox \"B\" = (hidden)\n[e] textbox \"Search\" = \"hunter2\""
    );
    scene.err("wait_for", json!({"text": "hunter1", "timeout": 100})).has_code("timeout");
}

#[test]
fn a_large_chart_gives_its_values_when_asked() {
    let scene = Scene::shared("");
    let marks: String = (1..=100)
        .map(|n| format!("<circle role=graphics-symbol aria-label='day {n}' cx={n} r=2 />"))
        .collect();
    scene.show(&format!("<svg>{marks}</svg>"));
    let whole = scene.snapshot();
    assert_contains(&whole, "![day 30]");
    assert_lacks(&whole, "day 31");
    let (before, _) = whole.split_once("] chart with more values").unwrap();
    scene.ok("take_snapshot", json!({"ref": before.rsplit('[').next()})).says("![day 100]");
    scene.ok("take_snapshot", json!({"find": "day 77"})).says("![day 77]");
}

#[test]
fn a_page_that_is_still_loading_is_said_to_be() {
    let scene = Scene::shared("");
    let held = scene.site.hold("/picture");
    let url = scene.site.page(
        "/slow",
        "<h1>Early</h1><img src=/picture><script>onload = () => document.body.append('Late')</script>",
    );
    scene.ok("navigate", json!({"url": url, "waitUntil": "domcontentloaded"}));
    assert_contains(scene.snapshot(), "(the page is still loading)");
    drop(held);
    wait_until("it has loaded", || !scene.snapshot().contains("still loading"));
    assert_contains(scene.snapshot(), "Late");
}
