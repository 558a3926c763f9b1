//! It stays the person's browser: lending, taking back, their own input, their clipboard and their downloads.

use super::*;
use crate::people::console;
use crate::people::human::Human;

const PAD: &str = "<textarea style='width:100%;height:80vh' oninput=\"fetch('/typed?' + encodeURIComponent(value))\"></textarea>";

fn wait_for_pause(session: &Session) {
    wait_until("the session is paused", || {
        session.call("take_snapshot", json!({})).code() == "human_in_control"
    });
}

#[test]
fn a_lent_tab_is_used_as_it_is_and_stays_open() {
    let desk = Desk::new();
    let session = desk.lend("Draft", &format!("<script>console.log('{SECRET}')</script>{PAD}"));
    let id = desk.tab("Draft");
    session.ok("type", json!({"selector": "textarea", "text": "one"}));
    assert_eq!(desk.tabs().iter().find(|it| it["id"] == id).unwrap()["sessionId"], session.id);
    desk.client.err("open_browser_session", json!({"tab": id})).has_code("not_found");

    desk.berth.ok(&["tabs", "take-back", &id]);
    session.err("take_snapshot", json!({})).says("took tab 0 back");
    session.err("navigate", json!({"url": desk.site.url("/lent")})).has_code("approval_required");

    desk.berth.ok(&["tabs", "lend", &id]);
    desk.client.ok("get_status", json!({})).says(&id);
    let second = desk.client.session_with(json!({"tab": id}));
    second.ok("type", json!({"selector": "textarea", "text": " two"}));
    assert_contains(second.snapshot(), "one two");
    second.close();
    session.close();
    wait_until("the person's two tabs are left", || desk.tabs().len() == 2);
    assert_eq!((desk.tab("Draft"), desk.site.requests_to("/lent").len()), (id, 1));
    desk.assert_untouched();
}

#[test]
fn the_persons_own_input_pauses_the_agent_and_frees_the_tab() {
    let desk = Desk::new();
    let session = desk.lend("Draft", PAD);
    let waiting = session.start("wait_for", json!({"text": "never", "timeout": 80_000}));
    wait_until("the call runs", || desk.berth.json(&["sessions"])[0]["inCall"] == true);
    desk.person.click();
    waiting.wait().has_code("human_in_control");
    session.err("type", json!({"selector": "textarea", "text": "agent"})).says("berth sessions resume");
    desk.person.does("type private");
    wait_until("their typing arrives", || {
        desk.site.requests_to("/typed").iter().any(|it| it.query == "private")
    });

    desk.berth.ok(&["sessions", "resume", &session.id]);
    session.ok("take_snapshot", json!({})).says("has used this session's tab");
    assert_lacks(session.ok("list_network_requests", json!({})).text, "private");
    desk.person.does("key x");
    wait_for_pause(&session);
    desk.berth.ok(&["tabs", "lend", &desk.tab("Draft")]);
    session.snapshot();

    // No rule of the agent's binds the person, and where they go is not the agent's to read.
    desk.site.page("/bank", "<title>Bank</title>Balance");
    desk.person.does(&format!("key ctrl+l type {}\n", desk.site.cross_site_url("/bank")));
    desk.person.sees("Bank");
    wait_for_pause(&session);
    desk.berth.ok(&["sessions", "resume", &session.id]);
    assert_lacks(session.err("take_snapshot", json!({})).text, "Balance");
    assert_contains(desk.berth.ok(&["sessions", "log", &session.id]), "You used one of its tabs");
}

#[test]
fn their_clipboard_and_their_downloads_stay_theirs() {
    let desk = Desk::new();
    let _copied = desk.person.copy("mine");
    desk.site.serve("/bill.txt", Response::text("bill").header("content-disposition", "attachment"));
    let page = format!(
        "<a href=/bill.txt>Bill</a><button onclick=\"navigator.clipboard.writeText('page')\">Copy</button>{PAD}"
    );
    let session = desk.session_at(&desk.site.page("/", page));
    session.ok("type", json!({"selector": "textarea", "text": "agent"}));
    for key in ["Control+a", "Control+c", "End", "Control+v"] {
        session.ok("press_key", json!({"key": key}));
    }
    assert_contains(session.snapshot(), "agentagent");
    session.ok("click", json!({"selector": "button"}));
    session.ok("clipboard", json!({"action": "read"})).says("page");
    assert_eq!(desk.person.clipboard(), "mine");

    session.ok("click", json!({"selector": "a"})).says("ask the user for the file");
    wait_until("the file is in their folder", || desk.person.profile.join("downloads/bill.txt").exists());
    assert_lacks(session.ok("artifacts", json!({})).text, "bill");
    desk.assert_untouched();
}

#[test]
fn the_console_lends_a_tab_and_takes_it_back() {
    let (desk, human) = (Desk::new(), Human::at_a_desk());
    console::enter(&human, &desk.berth, &console::address(&desk.berth));
    human.sees("Tabs of your browser");
    human.press("Lend Diary");
    human.press("Yes");
    human.sees("lent to owner");
    let session = desk.client.session_with(json!({"tab": desk.tab("Diary"), "name": "reader"}));
    human.sees("with reader");
    human.look("own-tabs");
    human.resize((390, 800));
    human.look("own-tabs-phone");
    human.press("Take back Diary");
    wait_until("the session has no tab", || session.call("take_snapshot", json!({})).is_error);
}

#[test]
fn the_back_button_pauses_and_a_site_that_was_not_allowed_leaves_no_record() {
    let desk = Desk::new();
    let lent = desk.site.page("/lent", "<title>Shop</title>Shop");
    desk.site.serve("/poll", Response::text(SECRET));
    let polling = format!("<script>setInterval(() => console.log('{SECRET}', fetch('/poll')), 100)</script>");
    desk.site.page(
        "/bank",
        format!("<title>Bank</title><a href={lent} style='display:block;height:90vh'>Shop</a>{polling}"),
    );
    desk.person.open_tab(&desk.site.cross_site_url(&format!("/bank?{SECRET}")), "Bank");
    desk.person.click();
    let id = desk.tab("Shop");
    desk.berth.ok(&["tabs", "lend", &id]);
    let session = desk.client.session_with(json!({"tab": id}));

    desk.person.does("mousemove 20 62 click 1");
    desk.person.sees("Bank");
    wait_for_pause(&session);
    desk.berth.ok(&["sessions", "resume", &session.id]);
    desk.site.wait_for_count("/poll", desk.site.requests_to("/poll").len() + 3);
    for tool in
        ["take_snapshot", "list_pages", "list_visits", "list_network_requests", "list_console_messages"]
    {
        let said = session.call(tool, json!({})).text;
        assert!(![SECRET, "Bank", "poll", "borrowPage"].iter().any(|it| said.contains(it)), "{said}");
    }
    desk.assert_untouched();
}

#[test]
fn a_zoomed_page_is_pictured_whole_and_printing_and_leaving_do_not_get_in_the_way() {
    let desk = Desk::new();
    let page = "<script>console.log('hello'); onbeforeunload = (event) => event.preventDefault();
        setInterval(() => (zoom.textContent = 'Zoom ' + devicePixelRatio), 50)</script><h1 id=zoom></h1>
        <button onclick=print()>Print</button><p style='position:fixed;right:0;bottom:0;margin:0;width:80px;height:40px;background:lime'>";
    desk.person.does("mousemove 500 450 key ctrl+plus ctrl+plus");
    let session = desk.session_at(&desk.site.page("/", page));
    session.ok("list_console_messages", json!({})).says("hello");
    session.ok("wait_for", json!({"text": "Zoom 1.25"}));
    let picture = session.ok("take_screenshot", json!({"selector": "p", "format": "png"}));
    assert_eq!(picture.image().bytes[16..20], 80_u32.to_be_bytes(), "the width in the PNG's header");

    session.ok("click", json!({"selector": "button"})).says("print");
    session.err("navigate", json!({"url": desk.site.page("/next", "Next")})).has_code("dialog_open");
    session.ok("handle_dialog", json!({"accept": true}));
    desk.person.sees("Diary");
}
