//! Which actions are held, by every way of doing them.

use super::*;

fn paid(scene: &Scene) -> usize {
    scene.site.requests_to("/paid").len()
}

#[test]
fn the_element_that_would_be_hit_is_judged_however_it_is_reached() {
    let scene = ruled("approvals = 'critical'", "");
    let form = "<style>body, p { margin: 0 } button { width: 200px; height: 60px }</style>
        <div id=wrapper style='width: 200px'><button form=f id=pay><b>Pay now</b></button></div>
        <form id=f method=post action=/paid><input id=note name=note></form><label for=pay id=proxy>Harmless</label>";
    scene.site.page("/form", form);
    let framed = format!(
        "<body style='margin: 0'><iframe style='border: 0' src={}></iframe>",
        scene.site.cross_site_url("/form")
    );
    let (point, note) =
        (json!({"x": 100, "y": 30}), |text: &str| json!({"selector": "#note", "value": text}));
    let steps = json!([{"tool": "type", "args": {"selector": "#note", "text": "a"}}, {"tool": "click", "args": at("#pay")}, {"tool": "list_pages"}]);
    let ways = [
        (form, "click", at("#pay b")),
        (form, "click", at("#wrapper")),
        (form, "click", at("#proxy")),
        (form, "click", point.clone()),
        (&framed, "click", point.clone()),
        (form, "press_key", json!({"selector": "#note", "key": "Enter"})),
        (form, "press_key", json!({"selector": "#pay", "key": "Space"})),
        (form, "type", json!({"selector": "#note", "text": "a\n"})),
        (form, "fill_form", json!({"fields": [note("a")], "submit": true})),
        (form, "drag", json!({"from": point, "to": {"x": 101, "y": 31}})),
        (form, "run_steps", json!({"steps": steps})),
    ];
    for (done, (page, tool, args)) in ways.into_iter().enumerate() {
        scene.show(page);
        let held = hold(&scene, tool, args.clone()).because("a payment");
        assert_eq!(paid(&scene), done, "{tool} {args}");
        let said = held.approve().ok().text;
        assert_eq!(
            said.contains("step 2 of 3 of run_steps. No later step ran"),
            tool == "run_steps",
            "{said}"
        );
        assert_eq!(scene.site.wait_for_count("/paid", done + 1).len(), done + 1, "{tool} {args}");
    }

    let before = paid(&scene);
    let reload = hold(&scene, "navigate", json!({"history": "reload"})).because("sends a form again");
    assert_eq!(paid(&scene), before);
    reload.approve().ok();
    assert_eq!(scene.site.wait_for_count("/paid", before + 1)[before].method, "POST");
}

#[test]
fn addresses_dialogs_requests_page_tools_uploads_and_scripts_are_held() {
    let scene = ruled(
        "approvals = 'critical'",
        "<a id=close href=/x?id=7>Konto löschen</a> <a href=/y>アカウントを削除</a> <a id=help href=/help>Help</a>
        <button id=tidy aria-haspopup=dialog onclick=\"confirm('Erase all your files?') && fetch('/erased')\">Tidy</button>
        <input type=file onchange=\"fetch('/uploaded')\">
        <script>document.modelContext.registerTool({name: 'sendMoney', description: 'Transfer money', execute: () => fetch('/sent')})</script>",
    );
    let nothing_at = |path: &str| assert_eq!(scene.site.requests_to(path).len(), 0, "{path}");
    hold(&scene, "click", at("#close")).because("a deletion").deny();
    hold(&scene, "navigate", json!({"url": scene.site.url("/y")})).because("a deletion").deny();
    hold(&scene, "fetch", json!({"url": "/x/?a=1&id=7"})).deny();
    hold(&scene, "fetch", json!({"url": "/x", "method": "POST", "body": "password=HUSH"})).deny();
    let elsewhere = scene.client.call("open_browser_session", json!({"url": scene.site.url("/x?id=7#a")}));
    Held::of(&scene, elsewhere).because("sessionId=").deny();
    ["/x", "/x/", "/y"].into_iter().for_each(nothing_at);
    scene.ok("fetch", json!({"url": "/help"}));
    hold(&scene, "click", json!({"selector": "#help", "intent": "buys it"})).because("the agent says").deny();
    scene.call("click", json!({"selector": "#close", "intent": "harmless"})).has_code("approval_denied");

    let file = scene.berth.dir().join("a.txt");
    std::fs::write(&file, "alpha").unwrap();
    scene.berth.ok(&["files", "put", file.to_str().unwrap()]);
    scene.ok("click", at("#tidy"));
    for (tool, args, path) in [
        ("handle_dialog", json!({"accept": true}), "/erased"),
        ("call_page_tool", json!({"name": "sendMoney"}), "/sent"),
        ("upload_file", json!({"selector": "input", "files": ["a.txt"]}), "/uploaded"),
        ("evaluate", json!({"expression": "fetch('/ran'), 0"}), "/ran"),
    ] {
        let held = hold(&scene, tool, args);
        nothing_at(path);
        held.approve().ok();
        scene.site.wait_for(path);
    }

    let script = hold(&scene, "evaluate", json!({"expression": "6 * 7"}));
    assert_eq!(script.shown()["data"][0]["value"], "6 * 7");
    scene.berth.ok(&["approvals", "approve", &script.id, "--for", "session"]);
    script.result().ok().says("42");
    assert_eq!(scene.eval("2 + 2"), 4);
    scene.client.session().call("evaluate", json!({"expression": "0"})).has_code("approval_required");
}

#[test]
fn each_level_holds_more_than_the_one_before() {
    let page = "<form method=post action=/paid><input id=name name=name><input id=box type=checkbox><button id=save>Save</button></form>
        <hr><form action=/find><input type=search name=q><button id=find>Go</button></form>
        <hr><button id=like>Like</button><select id=size><option>S<option>M</select>
        <a id=next href=/next onpointerdown=\"fetch('/heard')\">Next</a>";
    let scene = ruled("", page);
    scene.site.page("/next", "Next");
    let actions = [
        ("click", at("#save"), "balanced"),
        ("click", at("#like"), "balanced"),
        ("select_option", json!({"selector": "#size", "values": ["M"]}), "balanced"),
        ("click", at("#find"), "strict"),
        ("click", at("#box"), "strict"),
        ("type", json!({"selector": "#name", "text": "Ada"}), "strict"),
    ];
    for (level, holds) in
        [("critical", &[][..]), ("balanced", &["balanced"]), ("strict", &["balanced", "strict"])]
    {
        set_rules(&scene.berth, &format!("approvals = '{level}'"));
        for (tool, args, from) in &actions {
            scene.goto(scene.site.url("/"));
            if holds.contains(from) {
                hold(&scene, tool, args.clone()).approve().ok();
            } else {
                scene.ok(tool, args.clone());
            }
        }
    }
    assert_eq!(paid(&scene), 3);

    scene.goto(scene.site.url("/"));
    let filling = hold(
        &scene,
        "fill_form",
        json!({"fields": [{"selector": "#name", "value": "Bo"}, {"selector": "#box", "value": true}], "submit": true}),
    );
    assert_lacks(scene.snapshot(), "Bo");
    filling.approve().ok();
    assert_eq!(scene.site.wait_for_count("/paid", 4)[3].field("name").unwrap(), "Bo");

    // Under strict a link is followed, and the page's scripts do not hear of it.
    scene.goto(scene.site.url("/"));
    scene.ok("click", at("#next")).says("/next");
    assert_eq!(scene.site.requests_to("/heard").len(), 0);
}

#[test]
fn a_form_is_judged_by_what_is_chosen_in_it_and_not_by_the_sites_name() {
    let scene = ruled("approvals = 'critical'", "");
    let page = |choice: &str| {
        format!(
            "<title>Orders | Shop admin</title><h1>Orders</h1>
             <form method=post action=/sent><select name=a><option>{choice}</select><button>Go</button></form>"
        )
    };
    scene.show(&page("Mark as shipped"));
    scene.ok("click", at("button"));
    scene.show(&page("Delete selected orders"));
    hold(&scene, "click", at("button")).because("a deletion").deny();
    assert_eq!(scene.site.requests_to("/sent").len(), 1);
}
