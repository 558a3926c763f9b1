use super::at;
use crate::support::*;

const SAY: &str = "<p id=out></p><script>const say = (text) => out.textContent = text; const sleep = (ms) => new Promise((r) => setTimeout(r, ms))</script>";

#[test]
fn an_action_waits_for_what_it_started() {
    let scene = Scene::shared("");
    scene.site.serve("/data", Response::text("Arrived"));
    scene.site.serve("/late.js", Response::new("text/javascript", "say('Arrived')"));
    for handler in [
        "say(`Arrived`)",
        "setTimeout(say, 300, `Arrived`)",
        "requestAnimationFrame(() => requestAnimationFrame(() => say(`Arrived`)))",
        "fetch(`/data`).then((r) => r.text()).then(say)",
        "sleep(100).then(() => fetch(`/a`)).then(() => fetch(`/data`)).then((r) => r.text()).then((t) => sleep(100).then(() => say(t)))",
        "const x = new XMLHttpRequest(); x.open(`GET`, `/data`); x.onload = () => setTimeout(say, 100, x.response); x.send()",
        "import(`/late.js`)",
        "say(`Arrived`); out.animate({visibility: [`hidden`, `hidden`]}, 200)",
    ] {
        scene.show(&format!("<button onclick='{handler}'>Go</button>{SAY}"));
        assert!(scene.ok("click", at("button")).text.contains("+ Arrived"), "{handler}");
    }
}

#[test]
fn a_debounced_search_is_waited_for() {
    let scene = Scene::shared(&format!(
        "<input oninput='clearTimeout(window.t); t = setTimeout(() => fetch(`/find?${{this.value}}`).then((r) => r.text()).then(say), 300)'>{SAY}"
    ));
    scene.site.route("/find", |request| Response::text(format!("Found {}", request.query)));
    scene.ok("type", json!({"selector": "input", "text": "lamp"})).says("Found lamp");
}

#[test]
fn polling_is_not_waited_for_but_the_same_request_from_a_click_is() {
    let scene = Scene::shared(&format!(
        "<button id=idle>Idle</button><button id=now onclick='poll()'>Refresh</button>{SAY}
         <script>const poll = () => fetch('/poll?' + Math.random(), {{signal: AbortSignal.timeout(window.patience ?? 60)}}).catch(() => {{}});
         window.timer = setInterval(poll, 20)</script>"
    ));
    let _unanswered = scene.site.hold("/poll");
    scene.site.wait_for_count("/poll", scene.site.requests_to("/poll").len() + 3);
    for _ in 0..5 {
        scene.ok("click", at("#idle")).says("Nothing changed");
    }
    scene.eval("clearInterval(timer), window.patience = 60000");
    scene.ok("click", at("#now")).says("/poll is still loading");
}

#[test]
fn what_outlasts_the_wait_is_said_and_can_be_waited_for() {
    let scene = Scene::shared(&format!(
        "<button onclick='fetch(`/slow`).then(() => say(`Saved`))'>Save</button><a href=/next>Next</a>{SAY}"
    ));
    let slow = scene.site.hold("/slow");
    scene.ok("click", at("button")).says("/slow is still loading");
    slow.release();
    scene.ok("wait_for", json!({"text": "Saved"}));

    scene.site.page("/next", "<h1>Second page</h1>");
    let next = scene.site.hold("/next");
    scene.ok("click", at("a")).says("/next is still loading");
    next.release();
    scene.ok("wait_for", json!({"url": "/next", "text": "Second page"}));
}

#[test]
fn a_new_page_comes_with_its_first_screen() {
    let scene = Scene::shared("");
    let elsewhere = scene.site.cross_site_url("/next");
    scene.site.page("/next", "<h1>Second page</h1><button onclick='history.back()'>Back</button>");
    scene.site.serve("/missing", Response::html("No such order").status(404));
    scene.site.serve("/nothing", Response::text("").status(204));

    scene.show(&format!(
        "<h1>First page</h1><button onclick='setTimeout(() => location = `{elsewhere}`, 50)'>Go</button>"
    ));
    scene.ok("click", at("button")).says("# Second page").says("another origin");
    scene.ok("click", at("button")).says("# First page");

    scene.show("<a href=/missing>Go</a>");
    scene.ok("click", at("a")).says("HTTP 404").says("No such order");
    scene.show("<a href=/nothing>Go</a>");
    scene.ok("click", at("a")).says("Nothing changed");
    scene.show("<a href=/next>Go</a>");
    assert_lacks(
        scene.ok("click", json!({"selector": "a", "observe": false})).says("/next").text,
        "Second page",
    );
}

#[test]
fn a_message_that_hides_itself_is_not_missed() {
    let scene = Scene::shared(&format!(
        "<button onclick='say(`Card declined`); setTimeout(say, 900, ``)'>Pay</button>{SAY}"
    ));
    scene.ok("click", at("button")).says("Card declined");
}

#[test]
fn the_page_has_its_own_functions_back_afterwards() {
    let scene = Scene::shared(
        "<button>Go</button><script>const all = () => [setTimeout, clearTimeout, fetch, history.back]; const own = all()</script>",
    );
    scene.ok("click", at("button")).says("Nothing changed");
    assert_eq!(scene.eval("all().every((it, i) => it === own[i])"), true);
}

#[test]
fn a_navigation_that_never_starts_leaves_the_page_usable() {
    let scene = Scene::shared("");
    for html in [
        "<a href='javascript:void 0'>Go</a>",
        "<a href='mailto:ada@shop.example'>Go</a>",
        "<a href='file:///etc/hostname'>Go</a>",
        "<a href=/next>Go</a><script>navigation.onnavigate = (e) => e.preventDefault()</script>",
        "<a href=# onclick='location = `/next`; stop(); return false'>Go</a>",
        "<a href=# onclick='f.submit(); f.remove(); return false'>Go</a><form id=f action='javascript:void 0'></form>",
    ] {
        scene.show(html);
        scene.ok("click", at("a")).says("Nothing changed");
        scene.ok("click", at("a"));
        assert_eq!(scene.eval("location.pathname"), "/", "{html}");
    }
}

#[test]
fn a_change_of_looks_alone_is_not_called_nothing() {
    let scene = Scene::shared("<button onclick='this.style.background = `red`'>Go</button>");
    scene.ok("click", at("button")).says("a screenshot may show more");
}

#[test]
fn an_animation_that_a_script_makes_is_waited_for() {
    let scene = Scene::shared(
        "<button onclick='slide(20)'>Go</button><p id=box>Are you sure?</p><p id=marquee>News</p><script>
           const slide = (left) => { box.style.height = `${left}px`; left ? requestAnimationFrame(() => slide(left - 2)) : box.remove() };
           setInterval(() => marquee.style.left = `${Date.now() % 999}px`, 10);
         </script>",
    );
    scene.ok("click", at("button")).says("- Are you sure?");
}

/// Opens `window.socket`.
fn open_socket(scene: &Scene, path: &str) {
    let url = scene.site.ws_url(path);
    scene.eval(&format!("new Promise((r) => (window.socket = new WebSocket('{url}')).onopen = () => r())"));
}

#[test]
fn a_reply_on_a_websocket_is_waited_for() {
    let scene = Scene::shared("");
    let url = scene.site.ws_url("/slow");
    for (handler, on_reply) in [
        ("socket.send(`Arrived`)".into(), "say(data)"),
        ("socket.send(`Arrived`)".into(), "requestAnimationFrame(() => say(data))"),
        (
            "say(`Sending`); socket.send(`First`)".into(),
            "data == 'First' ? socket.send('Arrived') : say(data)",
        ),
        (
            format!(
                "const s = new WebSocket(`{url}`); s.onopen = () => s.send(`Arrived`); s.onmessage = socket.onmessage"
            ),
            "say(data)",
        ),
    ] {
        scene.show(&format!("<button onclick='{handler}'>Go</button>{SAY}"));
        open_socket(&scene, "/slow");
        scene.eval(&format!("void (socket.onmessage = ({{data}}) => {on_reply})"));
        assert!(scene.ok("click", at("button")).text.contains("+ Arrived"), "{handler} {on_reply}");
    }
}

#[test]
fn chatter_on_a_websocket_is_neither_waited_for_nor_taken_for_a_reply() {
    let scene = Scene::shared(&format!(
        "<button id=idle>Idle</button><button id=ask onclick='socket.send(`Arrived`)'>Ask</button>
         <button id=tell onclick='mute.send(`Seen`)'>Tell</button>{SAY}"
    ));
    open_socket(&scene, "/mute");
    scene.eval("void (window.mute = socket)");
    open_socket(&scene, "/slow");
    scene.eval(
        "window.beats = 0; socket.onmessage = ({data}) => data.startsWith('beat') ? beats++ : say(data);
         setInterval(() => [socket, mute].forEach((it) => it.send(`beat ${Date.now()}`)), 20)",
    );
    let learn =
        || scene.eval("(async () => { for (const end = beats + 50; beats < end; ) await sleep(20) })()");
    learn();
    scene.ok("click", at("#idle")).says("Nothing changed");
    learn();
    scene.ok("click", at("#ask")).says("+ Arrived");
    learn();
    assert_lacks(scene.ok("click", at("#tell")).says("WebSocket has not answered").text, "Nothing changed");
}
