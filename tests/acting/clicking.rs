use super::{RECORDER, at, briefly_at};
use crate::support::*;

const COVER: &str = "position:fixed;inset:0;background:#8888";

#[test]
fn a_click_finds_the_part_of_its_element_that_can_be_hit() {
    let cases = [
        ("far below", "<p style='height:4000px'></p><button id=it>Go</button>".to_owned()),
        (
            "under a sticky bar",
            "<div style='position:fixed;inset:0 0 auto;height:70vh;background:red'></div>
             <p style='height:2000px'></p><button id=it>Go</button><p style='height:2000px'></p>"
                .into(),
        ),
        (
            "a link that wraps, with its middle on other text",
            "<p style='width:200px;font:20px/60px monospace'>aaaaaaaaaaaa <a id=it href=#x>bb cc</a> dddddddddddd".into(),
        ),
        (
            "in a scrolled box",
            "<div style='height:80px;overflow:auto'><p style='height:900px'></p><button id=it>Go</button></div>".into(),
        ),
        (
            "half covered",
            "<button id=it style='width:200px;height:40px'>Go</button>
             <div style='position:absolute;left:0;top:0;width:150px;height:99px;background:red'></div>"
                .into(),
        ),
        (
            "a card with a button in its middle",
            "<div id=it onclick='' style='width:99px;padding:40px'><button style='width:100%'>Delete</button></div>".into(),
        ),
        (
            "in a shadow root",
            "<x-a><template shadowrootmode=open><button id=it>Go</button></template></x-a>".into(),
        ),
        (
            "enabled a moment later",
            "<button id=it disabled>Go</button><script>setTimeout(() => it.disabled = false, 300)</script>".into(),
        ),
        (
            "added a moment later",
            "<script>setTimeout(() => document.body.innerHTML = '<button id=it>Go</button>', 300)</script><p>".into(),
        ),
        (
            "sliding in",
            "<style>@keyframes in{from{translate:900px}}</style><button id=it style='animation:in .5s linear'>Go</button>".into(),
        ),
        (
            "behind a spinner that goes",
            format!("<button id=it>Go</button><div id=c style='{COVER}'></div><script>setTimeout(() => c.remove(), 300)</script>"),
        ),
    ];
    let scene = Scene::shared("");
    for (kind, html) in cases {
        scene.show(&format!("{RECORDER}{html}"));
        scene.ok("click", json!({"selector": "#it", "timeout": 30_000})).says("Clicked");
        assert_eq!(scene.eval("got"), json!(["mousedown:it", "click:it"]), "{kind}");
    }
}

#[test]
fn a_click_that_would_miss_is_not_sent() {
    let appears = |event: &str| {
        format!(
            "<button id=it {event}='c.hidden=false'>Go</button><div id=c role=dialog aria-label=Offer hidden style='{COVER}'></div>"
        )
    };
    let cases = [
        (format!("<button id=it>Go</button><div role=dialog aria-label=Cookies style='{COVER}'></div>"), "Cookies"),
        (appears("onmouseover"), "Offer"),
        ("<button id=it>Go</button><dialog id=d aria-label=Terms>x</dialog><script>d.showModal()</script>".into(), "Terms"),
        ("<button id=it disabled>Go</button>".into(), "is disabled"),
        ("<button id=it aria-disabled=true>Go</button>".into(), "is disabled"),
        ("<button id=it hidden>Go</button>".into(), "is not visible"),
        ("<button id=it style='pointer-events:none'>Go</button>".into(), "ignores the pointer"),
        ("<button id=it style='position:fixed;left:-500px'>Go</button>".into(), "outside the viewport"),
        (
            "<style>@keyframes m{to{translate:900px}}</style><button id=it style='animation:m 2s linear infinite'>Go</button>".into(),
            "[e",
        ),
        ("<select><option id=it>A</select>".into(), "select_option"),
    ];
    let scene = Scene::shared("");
    for (html, reason) in cases {
        scene.show(&format!("{RECORDER}{html}"));
        scene.err("click", briefly_at("#it")).has_code("element_not_interactable").says(reason);
        assert_eq!(scene.eval("got"), json!([]), "{html}");
    }
}

#[test]
fn a_cover_that_comes_between_press_and_release_is_reported() {
    let scene = Scene::shared(&format!(
        "<button id=it onmousedown='c.hidden=false' onclick='window.paid=1'>Pay</button>
         <div id=c role=dialog aria-label=Offer hidden style='{COVER}'>Wait!</div>"
    ));
    scene.ok("click", at("#it")).says("only the press reached it").says("Offer");
    assert_eq!(scene.eval("window.paid"), Value::Null);
}

#[test]
fn a_styled_input_is_clicked_through_its_label() {
    let scene = Scene::shared("");
    for style in ["display:none", "opacity:0;position:absolute;z-index:-1", "position:absolute;left:-9999px"]
    {
        scene.show(&format!("<input type=checkbox id=it style='{style}'><label for=it>I agree to <a href=/t>all the terms</a></label>"));
        scene.ok("click", at("#it"));
        assert_eq!(scene.eval("[it.checked, location.pathname]"), json!([true, "/"]), "{style}");
    }
}

#[test]
fn clicks_reach_into_frames_however_they_are_drawn() {
    let scene = Scene::shared("");
    let site = &scene.site;
    site.page(
        "/inner",
        "<p style='height:300px'></p><button onclick='fetch(`/hit`); this.after(`Paid`)'>Pay</button>",
    );
    site.page(
        "/middle",
        format!(
            "<p>.</p><iframe src='{}' style='border:9px solid;padding:7px'></iframe>",
            site.url("/inner")
        ),
    );
    let frames = [
        (site.url("/inner"), ""),
        (site.cross_site_url("/inner"), "margin-top:2000px"),
        (site.cross_site_url("/inner"), "transform:rotate(30deg) scale(.6);margin:99px"),
        (site.cross_site_url("/middle"), "width:500px;height:400px;scale:.8"),
    ];
    for (round, (url, style)) in frames.iter().enumerate() {
        scene.show(&format!("<iframe src='{url}' style='{style}'></iframe>"));
        scene.ok("click", json!({"ref": scene.ref_of("Pay"), "timeout": 30_000})).says("Paid");
        assert_eq!(site.wait_for_count("/hit", round + 1).len(), round + 1);
    }
    scene.show(&format!(
        "<iframe src='{}'></iframe><div aria-label=Cookies role=dialog style='{COVER}'></div>",
        frames[1].0
    ));
    scene.err("click", json!({"ref": scene.ref_of("Pay"), "timeout": 200})).says("Cookies");
    assert_eq!(site.requests_to("/hit").len(), frames.len());
}

#[test]
fn a_ref_never_hits_another_element() {
    let scene = Scene::shared(
        "<ul id=list></ul><script>
           window.deleted = [];
           window.show = (names) => names.forEach((name, i) => {
             const row = list.children[i] ?? list.appendChild(document.createElement('li'));
             if (!row.firstChild) row.innerHTML = '<span></span> <button>Delete</button>';
             row.firstChild.textContent = name;
             row.lastChild.onclick = () => deleted.push(name);
           });
           show(['Apples', 'Pears']);
         </script>",
    );
    let first = scene.ref_of("Delete");
    scene.eval("show(['Pears', 'Apples'])");
    scene.err("click", json!({"ref": first})).has_code("stale_element");

    let first = scene.ref_of("Delete");
    scene.eval("list.replaceChildren(), show(['Pears', 'Apples'])");
    scene.err("click", json!({"ref": first})).has_code("stale_element");
    assert_eq!(scene.eval("deleted"), json!([]));

    let first = scene.ref_of("Delete");
    scene.ok("new_page", json!({"url": scene.site.url("/")}));
    scene.err("click", json!({"ref": first})).says("switch_tab");
    scene.ok("switch_tab", json!({"tabIndex": 0}));
    scene.ok("navigate", json!({"history": "reload"}));
    scene.err("click", json!({"ref": first})).has_code("stale_element");
}

#[test]
fn a_bad_target_is_explained() {
    let scene =
        Scene::shared("<button>One</button><button>Two</button><a hidden href=/>x</a><a href=#y>Shown</a>");
    scene.err("click", at("button")).has_code("ambiguous_element").says("\"One\"").says("\"Two\"");
    scene.err("click", briefly_at("#none")).has_code("no_such_element");
    scene.err("click", json!({"ref": "e999999"})).has_code("no_such_element");
    for args in [
        at("button:no-such('One')"),
        json!({}),
        json!({"x": 5}),
        json!({"x": 5, "y": 9000}),
        json!({"ref": "e1", "selector": "a"}),
        json!({"selector": "a", "modifiers": ["Hyper"]}),
    ] {
        scene.err("click", args).has_code("invalid_arguments");
    }
    scene.ok("click", at("a")).says("Shown");
}

#[test]
fn buttons_counts_modifiers_and_points_arrive_as_asked() {
    let scene = Scene::shared(
        "<div id=it style='position:fixed;left:0;top:0;width:100px;height:100px'>x</div><script>
           window.got = [];
           for (const type of ['click', 'dblclick', 'contextmenu', 'auxclick'])
             it.addEventListener(type, (e) => got.push(`${type} ${e.clientX},${e.clientY}${e.shiftKey ? ' shift' : ''}`));
         </script>",
    );
    let cases = [
        (json!({"x": 12, "y": 34}), json!(["click 12,34"])),
        (json!({"selector": "#it", "count": 2}), json!(["click 50,50", "click 50,50", "dblclick 50,50"])),
        (json!({"selector": "#it", "modifiers": ["shift"]}), json!(["click 50,50 shift"])),
        (json!({"selector": "#it", "button": "middle"}), json!(["auxclick 50,50"])),
    ];
    for (args, events) in cases {
        scene.ok("click", args);
        assert_eq!(scene.eval("got.splice(0)"), events);
    }
    scene.ok("click", json!({"selector": "#it", "button": "right"}));
    assert_eq!(scene.eval("got[0]"), "contextmenu 50,50");
}

#[test]
fn hovering_shows_what_it_opens() {
    let scene = Scene::shared(
        "<style>nav:not(:hover) a{display:none}</style><nav><button>Account</button><a href=/out>Sign out</a></nav>",
    );
    let menu = scene.ok("move_mouse", at("button"));
    scene.ok("click", json!({"ref": menu.ref_of("Sign out")}));
    scene.site.wait_for("/out");
}

#[test]
fn scrolling_moves_the_page_or_the_box_and_says_what_came_into_view() {
    let scene = Scene::shared(
        "<div id=box style='height:100px;overflow:auto'><p style='height:500px'>Box</p></div>
         <p style='height:1000px'></p><p>Middle</p><p style='height:3000px'></p><p id=end>The end</p>",
    );
    scene.ok("scroll", json!({"selector": "#box", "deltaY": 70})).says("scrolled to 70 of");
    assert_eq!(scene.eval("[box.scrollTop, scrollY]"), json!([70, 0]));
    scene.ok("scroll", json!({})).says("Middle");
    assert_eq!(scene.eval("scrollY"), 600);
    scene.ok("scroll", at("#end")).says("The end");
    scene.ok("scroll", json!({})).says("Nothing changed");
}
