//! What Chrome would ask a person never keeps input from the page, and the result names it.

use super::*;

const NEXT: &str = "<button id=next onclick='textContent = \"Went on\"'>Next</button>";

#[test]
fn a_request_for_a_passkey_is_named_and_swallows_no_input() {
    let scene = Scene::new("");
    let asking = "navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}}).catch((it) => out.append(it.name))";
    let page = format!("{NEXT}<button id=key onclick='{asking}'>Sign in</button><p id=out></p>");
    // Passkeys need a name for a host.
    for (path, start) in [("/asked", ""), ("/unasked", asking)] {
        scene.site.page(path, format!("{page}<script>{start}</script>"));
        scene.ok("navigate", json!({"url": scene.site.cross_site_url(path)}));
        scene.ok("click", at("#key")).says("note: The page asked for a passkey").says("NotAllowedError");
        scene.ok("click", at("#next")).says("Went on");
    }
}

#[test]
fn another_programs_address_and_a_shared_screen_leave_the_tab_working() {
    let scene = Scene::new("");
    scene.site.serve("/away", Response::redirect("meeting://join"));
    for (script, is_named) in [
        ("location = `meeting://join`", true),
        ("location = `mailto:ada@example.org`", true),
        ("pane.src = `meeting://join`", false),
        ("pane.src = `/away`", false),
        ("navigator.mediaDevices.getDisplayMedia?.().catch(() => {})", false),
    ] {
        scene.show(&format!(
            "{NEXT}<button id=start onclick='{script}'>Start</button><iframe id=pane></iframe>"
        ));
        let clicked = scene.ok("click", at("#start"));
        assert!(!is_named || clicked.text.contains("in another program"), "{}", clicked.text);
        scene.ok("click", at("#next")).says("Went on");
    }
}

#[test]
fn printing_is_reported_also_from_a_hidden_frame() {
    let scene = Scene::shared(
        "<button id=own onclick=print()>Print</button><button id=framed onclick=pane.contentWindow.print()>Print</button>
         <iframe id=pane hidden srcdoc=Invoice></iframe><button id=idle>Idle</button>",
    );
    for button in ["#own", "#framed"] {
        scene.ok("click", at(button)).says("note: The page asked to be printed").says("save_page");
    }
    scene.ok("save_page", json!({}));
    assert!(scene.ok("click", at("#idle")).notes().is_empty());
}
