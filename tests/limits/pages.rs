//! How much of a page is read, and how much may be put into one.

use super::{Edge, edge, numbered};
use crate::support::*;

fn load(scene: &Scene, html: &str) {
    scene.ok("navigate", json!({"url": scene.site.page("/", html), "observe": false, "timeout": 80_000}));
}

fn found(scene: &Scene, words: &str) -> String {
    scene.call("take_snapshot", json!({"find": words})).text
}

fn offer(scene: &Scene, count: usize, tool: Value) {
    let register = format!(
        "document.modelContext.registerTool({{...{tool}, name: 't' + n, execute: (it) => 'x'.repeat(it.n)}})"
    );
    load(scene, &format!("<script>for (let n = 0; n < {count}; n++) {register}</script>"));
}

fn page_tools(scene: &Scene) -> String {
    scene.call("list_page_tools", json!({})).text
}

/// A page of that size, and the caption of its picture.
fn pictured(scene: &Scene, (width, height): (usize, usize), tool: &str, args: Value) -> String {
    load(scene, &format!("<body style='margin: 0'><div style='width: {width}px; height: {height}px'></div>"));
    let reply = scene.call(tool, args);
    for image in &reply.images {
        let info = png::Decoder::new(std::io::Cursor::new(&image.bytes)).read_info().unwrap().info().size();
        assert!(info.0 <= 2000 && info.1 <= 2000, "{info:?}");
    }
    reply.text
}

pub fn edges() -> Vec<Edge> {
    [reading(), pictures(), input(), page_offers()].into_iter().flatten().collect()
}

fn reading() -> Vec<Edge> {
    vec![
        edge("a script's result", 18_000, "in the artifact", |scene, n| {
            scene.call("evaluate", json!({"expression": format!("'x'.repeat({n} - 2)")})).text
        }),
        edge("a select's options", 30, "1 more", |scene, n| {
            load(scene, &format!("<select>{}</select>", numbered(n, |n| format!("<option>o{n}"))));
            scene.snapshot()
        }),
        edge("levels of nesting", 600, "600 levels", |scene, n| {
            // The parser stops at 512 levels.
            let nest = "(inner) => inner.appendChild(document.createElement('div'))";
            load(
                scene,
                &format!(
                    "<body><script>Array({n} - 1).fill().reduce({nest}, document.body).append('Deep')</script>"
                ),
            );
            scene.snapshot()
        }),
        edge("cursors", 64, "too old", |scene, n| {
            load(scene, &"<p>Some words".repeat(50));
            let cut = || scene.ok("take_snapshot", json!({"maxChars": 200})).text;
            let oldest = crate::seeing::cursor_of(&cut()).unwrap().to_owned();
            (1..n).for_each(|_| drop(cut()));
            scene.call("take_snapshot", json!({"cursor": oldest})).text
        })
        .slow(),
        edge("characters of a snapshot", 4_000_000, "4 million characters", |scene, n| {
            let line = format!("<p>{}", "word".repeat(250));
            load(
                scene,
                &format!(
                    "<body style='word-break: break-all'>{}<p>{}",
                    line.repeat(n / 1000 - 1),
                    "z".repeat(1000 + n % 1000)
                ),
            );
            found(scene, "zzz")
        })
        .slow(),
        edge("frames of a snapshot", 200, "200 frames", |scene, n| {
            load(scene, &"<iframe width=20 height=20 srcdoc=In></iframe>".repeat(n));
            scene.snapshot()
        })
        .slow(),
    ]
}

fn pictures() -> Vec<Edge> {
    fn whole(scene: &Scene, size: (usize, usize)) -> String {
        pictured(scene, size, "take_screenshot", json!({"fullPage": true}))
    }
    fn saved(scene: &Scene, size: (usize, usize)) -> String {
        pictured(scene, size, "save_page", json!({"format": "png"}))
    }
    vec![
        edge("an image's height", 2000, "cursor=", |scene, n| whole(scene, (100, n))),
        edge("an image's width", 2000, "x×1.00", |scene, n| whole(scene, (n, 100))),
        edge("a pictured page's width", 4000, "left 4000", |scene, n| whole(scene, (n, 100))).slow(),
        edge("marks", 500, "500 of 501", |scene, n| {
            load(scene, &"<input type=checkbox>".repeat(n));
            scene.call("take_screenshot", json!({"marks": true, "format": "jpeg"})).text
        })
        .slow(),
        edge("a saved picture's width", 4000, "It shows 4000×", |scene, n| saved(scene, (n, 100))).slow(),
        edge("a saved picture's height", 16_384, "×16384 of", |scene, n| saved(scene, (100, n))).slow(),
    ]
}

/// Calls a tool and, unless it is refused, checks its effect with a script.
fn done(scene: &Scene, tool: &str, args: Value, check: &str) -> String {
    let reply = scene.call(tool, args);
    assert!(reply.is_error || scene.eval(check) == true, "{check} after {:.300}", reply.text);
    reply.text
}

/// The largest arguments must also work.
fn input() -> Vec<Edge> {
    vec![
        edge("a script", 1_000_000, "1000000 characters", |scene, n| {
            let expression = format!("window.size = '{}'.length", "😀".repeat(n - 23));
            done(scene, "evaluate", json!({"expression": expression}), "size === 2 * (1e6 - 23)")
        }).slow(),
        edge("an address", 65_536, "65536 characters", |scene, n| {
            let start = scene.site.page("/", "") + "#";
            let url = format!("{start}{}", "a".repeat(n - start.len()));
            done(scene, "navigate", json!({"url": url}), "location.href.length === 65536")
        }),
        edge("a request's body", 1_000_000, "1000000 characters", |scene, n| {
            let url = scene.site.route("/size", |request| Response::text(format!("Got {}", request.body.len())));
            let reply = scene.call("fetch", json!({"url": url, "body": "é".repeat(n)}));
            if reply.is_error { reply.text } else { reply.says("Got 2000000").text }
        }).slow(),
        edge("steps", 50, "50 items", |scene, n| {
            let step = json!({"tool": "evaluate", "args": {"expression": "window.steps = (window.steps ?? 0) + 1"}});
            done(scene, "run_steps", json!({"steps": vec![step; n]}), "steps === 50")
        }),
        edge("characters typed as keys", 200, "1 key", |scene, n| {
            load(scene, "<input id=field onkeydown='window.keys = (window.keys ?? 0) + 1'>");
            let typed = json!({"selector": "#field", "text": "a".repeat(n)});
            done(scene, "type", typed, &format!("field.value.length === {n}"));
            format!("{} keys", scene.eval("keys"))
        }).slow(),
        edge("typing time", 120, "over 10 minutes", |scene, n| {
            // Within the limit, the call gets as far as looking for its field.
            let args = json!({"selector": "#none", "text": "a".repeat(n), "delay": 5000, "timeout": 0});
            scene.err("type", args).text.replace("error[no_such_element]", "")
        }),
        edge("typed text", 100_000, "100000 characters", |scene, n| {
            load(scene, "<textarea id=area></textarea>");
            let text: String = "some words ".chars().cycle().take(n).collect();
            done(scene, "type", json!({"selector": "#area", "text": text}), "area.value.length === 1e5")
        })
        .slow(),
        edge("the clipboard", 1_000_000, "1000000 characters", |scene, n| {
            load(scene, "<input id=field onpaste='window.got = event.clipboardData.getData(`text`); return false'>");
            let written = scene.call("clipboard", json!({"action": "write", "text": "a".repeat(n)})).text;
            written + &done(scene, "press_key", json!({"selector": "#field", "key": "Control+V"}), "got.length === 1e6")
        })
        .slow(),
        edge("a form's fields", 100, "100 items", |scene, n| {
            load(scene, &numbered(n, |n| format!("<input id=f{n}>")));
            let fields: Vec<_> = (1..=n).map(|n| json!({"selector": format!("#f{n}"), "value": "a"})).collect();
            done(scene, "fill_form", json!({"fields": fields}), "f1.value + f100.value === 'aa'")
        })
        .slow(),
        edge("chosen options", 1000, "1000 items", |scene, n| {
            load(scene, &format!("<select id=list multiple>{}</select>", numbered(n, |n| format!("<option>o{n}"))));
            let values: Vec<_> = (1..=n).map(|n| format!("o{n}")).collect();
            done(scene, "select_option", json!({"selector": "#list", "values": values}), "list.selectedOptions.length === 1000")
        })
        .slow(),
        edge("a slider's steps", 300, "300 steps", |scene, n| {
            load(scene, "<div id=knob role=slider tabindex=0 aria-valuenow=1000 aria-valuemin=0 aria-valuemax=2000
                onkeydown='this.ariaValueNow = +this.ariaValueNow + (/Right|Up/.test(event.key) ? 1 : -1)'>Knob</div>");
            scene.call("fill_form", json!({"fields": [{"selector": "#knob", "value": 1000 - n}]})).text
        })
        .slow(),
        edge("the viewport", 4000, "100 to 4000", |scene, n| {
            let args = json!({"viewport": {"width": n, "height": n}, "deviceScale": 1});
            let set = done(scene, "configure_session", args, "innerWidth === 4000 && innerHeight === 4000");
            scene.ok("take_screenshot", json!({"format": "jpeg"}));
            scene.ok("configure_session", json!({"reset": true}));
            set
        })
        .slow(),
    ]
}

fn page_offers() -> Vec<Edge> {
    vec![
        edge("a page's tools", 200, "first 200", |scene, n| {
            offer(scene, n, json!({"description": "A tool"}));
            page_tools(scene)
        }),
        edge("a page tool's description", 1000, "x…", |scene, n| {
            offer(scene, 1, json!({"description": "x".repeat(n)}));
            page_tools(scene)
        }),
        edge("a page tool's schema", 4000, "…", |scene, n| {
            offer(scene, 1, json!({"description": "A tool", "inputSchema": {"title": "x".repeat(n - 12)}}));
            page_tools(scene)
        }),
        edge("a page tool's answer", 8000, "of 8001 characters", |scene, n| {
            offer(scene, 1, json!({"description": "A tool"}));
            scene.call("call_page_tool", json!({"name": "t0", "input": {"n": n}})).text
        }),
    ]
}
