//! What the operator stores, and what waits for a person.

use std::fs;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use super::{Edge, edge, numbered, said};
use crate::guarding::set_rules;
use crate::people::passkeys;
use crate::support::*;

fn add_credential(scene: &Scene, origins: usize, password: &str) -> String {
    let origins: Vec<_> = (0..origins).map(|n| format!("--origin=https://s{n}.example")).collect();
    let mut args = vec!["credential", "add", "one", "--username", "ada", "--password-stdin"];
    args.extend(origins.iter().map(String::as_str));
    let added = said(scene.berth.piping(&args, password));
    scene.berth.run(&["credential", "remove", "one"]);
    added
}

/// Imports passkeys for a principal that has none, whose ids and user handles have so many bytes.
fn import_passkeys(scene: &Scene, count: usize, id_bytes: usize, handle_bytes: usize) -> String {
    let encoded = |n: usize, bytes: usize| BASE64_URL_SAFE_NO_PAD.encode(format!("{n:0bytes$}"));
    let item = |n| passkeys::exported(&format!("key{n}"), &encoded(n, id_bytes), &encoded(n, handle_bytes));
    let path = scene.berth.dir().join("passkeys.json");
    fs::write(&path, json!({"items": Value::from_iter((0..count).map(item))}).to_string()).unwrap();
    let principal = format!("p{count}-{id_bytes}-{handle_bytes}");
    crate::afar::token(&scene.berth, &principal);
    said(scene.berth.run(&["credential", "import", path.to_str().unwrap(), "--principal", &principal]))
}

/// Has `count` actions held, `each` to a session, and gives the answer to the last.
fn hold(scene: &Scene, count: usize, each: usize) -> String {
    set_rules(&scene.berth, "approvals = 'critical'");
    let sessions: Vec<_> = (0..count.div_ceil(each)).map(|_| scene.client.session()).collect();
    let held = |n: usize| sessions[n / each].err("evaluate", json!({"expression": n.to_string()})).text;
    let mut answers: Vec<_> = (0..count).map(held).collect();
    for waiting in scene.berth.json(&["approvals", "list"]).as_array().unwrap() {
        scene.berth.ok(&["approvals", "deny", waiting["id"].as_str().unwrap()]);
    }
    sessions.iter().for_each(Session::close);
    set_rules(&scene.berth, "");
    answers.pop().unwrap().replace("error[approval_required]", "")
}

/// Writes `count` site tools, runs the last, and removes them.
fn site_tool(scene: &Scene, count: usize, description: &str, page: &str, given: &str) -> String {
    let (folder, url) = (scene.berth.paths().site_tools_dir(), scene.site.page("/tool", page));
    let tool = format!(
        "description = '{description}'\nallow = ['127.0.0.1']\nparameters.word = {{max_length = 9000}}
        steps = [{{tool = 'navigate', url = '{url}?{{word}}'}}]\nfields.text = 'p'"
    );
    scene.berth.write_config(format!("[egress]\nallow_private = ['{}']", scene.site.host()));
    fs::create_dir_all(&folder).unwrap();
    (1..=count).for_each(|n| fs::write(folder.join(format!("t{n:03}.toml")), &tool).unwrap());
    let ran = said(scene.berth.run(&["tools", "run", &format!("t{count:03}"), &format!("word={given}")]));
    fs::remove_dir_all(folder).unwrap();
    ran
}

pub fn edges() -> Vec<Edge> {
    vec![
        edge("a credential's origins", 20, "more than 20", |scene, n| add_credential(scene, n, "sesame")),
        edge("a credential's value", 1024, "1024 bytes", |scene, n| add_credential(scene, 1, &"p".repeat(n))),
        edge("a passkey's id", 1023, "no valid id", |scene, n| import_passkeys(scene, 1, n, 8)),
        edge("a passkey's user handle", 64, "no valid user handle", |scene, n| {
            import_passkeys(scene, 1, 8, n)
        }),
        edge("passkeys", 5000, "over 5000 passkeys", |scene, n| import_passkeys(scene, n, 8, 8)).slow(),
        edge("a password's length", 1024, "8 to 1024", |scene, n| {
            said(scene.berth.piping(&["password", "--stdin"], &"p".repeat(n)))
        }),
        edge("a password's shortness", 0, "8 to 1024", |scene, n| {
            said(scene.berth.piping(&["password", "--stdin"], &"p".repeat(8 - n)))
        }),
        edge("a saved login's name", 100, "100", |scene, n| {
            let saved = scene.call("save_browser_state", json!({"name": "n".repeat(n)}));
            if saved.is_error { saved.text } else { String::new() }
        }),
        edge("a session's held actions", 5, "5 for a session", |scene, n| hold(scene, n, n)),
        edge("a principal's held actions", 20, "20 for a principal", |scene, n| hold(scene, n, 5)).slow(),
        edge("a session's links", 20, "No link of yours", |scene, n| {
            let session = scene.client.session();
            let links: Vec<_> =
                (0..n).map(|_| session.ok("request_human_takeover", json!({})).data).collect();
            let oldest =
                scene.client.call("await_human_takeover", json!({"token": links[0]["token"], "timeout": 0}));
            session.close();
            oldest.text
        })
        .slow(),
        edge("a site tool's description", 2000, "2000 characters", |scene, n| {
            site_tool(scene, 1, &"d".repeat(n), "<p>Text", "a")
        })
        .slow(),
        edge("a site tool's argument", 4000, "4000 characters", |scene, n| {
            site_tool(scene, 1, "A tool", "<p>Text", &"a".repeat(n))
        })
        .slow(),
        edge("a site tool's text", 4000, "…", |scene, n| {
            site_tool(scene, 1, "A tool", &format!("<p>{}", "t".repeat(n)), "a")
        })
        .slow(),
        edge("site tools", 200, "first 200", |scene, n| site_tool(scene, n, "A tool", "<p>Text", "a")).slow(),
        edge("credentials", 5000, "5000", |scene, n| {
            let (path, rows) = (scene.berth.dir().join("passwords.csv"), |n| {
                format!("c{n},https://s{n}.example,ada,sesame-{n}\n")
            });
            fs::write(&path, format!("name,url,username,password\n{}", numbered(n, rows))).unwrap();
            let imported = said(scene.berth.run(&["credential", "import", path.to_str().unwrap()]));
            if imported.starts_with("error") { imported } else { String::new() }
        })
        .slow(),
    ]
}
