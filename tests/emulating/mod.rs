//! What pages see of their device: `configure_session`, phones and stealth.

mod phone;
mod settings;
mod stealth;

use std::collections::BTreeMap;

use crate::support::*;

/// Sends what it sees to `/seen`.
const REPORT: &str = "async function report(who) {
    const {userAgent, platform, languages, webdriver, userAgentData} = navigator;
    const {locale, timeZone} = Intl.DateTimeFormat().resolvedOptions();
    const hints = await userAgentData.getHighEntropyValues(['architecture', 'bitness', 'fullVersionList', 'model']);
    const seen = {userAgent, platform, languages, locale, timeZone, hints, webdriver: Boolean(webdriver)};
    if (self.document) {
        while (!innerWidth) await new Promise(requestAnimationFrame);
        const has = (query) => matchMedia(`(${query})`).matches;
        seen.display = {
            screen: [screen.width, screen.height], scale: devicePixelRatio, touches: navigator.maxTouchPoints,
            mouse: has('pointer: fine') && has('hover: hover'), dark: has('prefers-color-scheme: dark'),
        };
    }
    await fetch('/seen?who=' + who, {method: 'POST', body: JSON.stringify(seen)});
}";

const DOCUMENTS: [&str; 4] = ["page", "frame", "popup", "link"];
const WORKERS: [&str; 3] = ["worker", "shared", "service"];

/// Opens a page with every kind of frame, worker and popup. Gives what each saw, by its name.
fn survey(session: &Session, site: &Site) -> BTreeMap<String, Value> {
    for who in DOCUMENTS {
        site.page(&format!("/{who}"), format!("<script>{REPORT}; report('{who}')</script>"));
    }
    for who in WORKERS {
        site.serve(
            &format!("/{who}"),
            Response::new("text/javascript", format!("{REPORT}; report('{who}')")),
        );
    }
    let page = format!(
        "<iframe src={}></iframe><a href=/link target=_blank>Link</a><script>{REPORT}; report('page'); open('/popup')
         new Worker('/worker'); new SharedWorker('/shared'); navigator.serviceWorker.register('/service')</script>",
        site.cross_site_url("/frame")
    );
    session.goto(site.page("/page", page));
    session.ok("click", json!({"selector": "a"}));
    let reports = site.wait_for_count("/seen", DOCUMENTS.len() + WORKERS.len());
    let read = |report: &Request| {
        let mut seen: Value = serde_json::from_str(&report.body).unwrap();
        seen["sentAs"] = json!([report.header("user-agent"), report.header("accept-language")]);
        (report.field("who").unwrap(), seen)
    };
    reports.iter().map(read).collect()
}

/// Each of `witnesses` saw these things as the page did.
#[track_caller]
fn assert_agree(seen: &BTreeMap<String, Value>, witnesses: &[&str], things: &[&str]) {
    for who in witnesses {
        for thing in things {
            assert_eq!(seen[*who][thing], seen["page"][thing], "{thing} in the {who}");
        }
    }
}

/// The very first request of each document was sent with the page's headers.
#[track_caller]
fn assert_first_requests_agree(site: &Site) {
    for header in ["user-agent", "accept-language", "sec-ch-ua", "sec-ch-ua-mobile", "sec-ch-ua-platform"] {
        let sent = DOCUMENTS.map(|who| site.wait_for(&format!("/{who}")).header(header).map(str::to_owned));
        assert!(sent[0].is_some() && sent.iter().all(|it| *it == sent[0]), "{header}: {sent:#?}");
    }
}
