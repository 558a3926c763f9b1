//! Holds Berth's use of CDP against the installed Chrome's own description of the protocol.

use std::collections::BTreeMap;
use std::path::Path;

use super::*;

/// Every command, event and type that Chrome describes, by its name with its domain.
struct Protocol(BTreeMap<String, Value>);

impl Protocol {
    fn of_installed_chrome() -> Self {
        let host = Berth::new();
        let (mut chrome, port, _) = crate::sessions::chrome::debuggable_chrome(&host);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let asking =
            async { client.get(format!("http://127.0.0.1:{port}/json/protocol")).send().await?.text().await };
        let described: Value = serde_json::from_str(&runtime.block_on(asking).unwrap()).unwrap();
        chrome.kill().and_then(|()| chrome.wait()).unwrap();

        let mut all = BTreeMap::new();
        for domain in described["domains"].as_array().unwrap() {
            for item in
                ["commands", "events", "types"].iter().filter_map(|it| domain[it].as_array()).flatten()
            {
                let name = item["name"].as_str().or(item["id"].as_str()).unwrap();
                all.insert(format!("{}.{name}", domain["domain"].as_str().unwrap()), item.clone());
            }
        }
        Self(all)
    }

    /// Lists how `value` departs from `shape`, which is described in `domain`.
    fn faults(&self, domain: &str, shape: &Value, value: &Value, path: &str) -> Vec<String> {
        if let Some(name) = shape["$ref"].as_str() {
            let (domain, name) = name.split_once('.').unwrap_or((domain, name));
            return self.faults(domain, &self.0[&format!("{domain}.{name}")], value, path);
        }
        let fits = match shape["type"].as_str().unwrap_or("object") {
            "string" | "binary" => {
                value.is_string() && shape["enum"].as_array().is_none_or(|it| it.contains(value))
            }
            "integer" => value.is_i64(),
            "number" => value.is_number(),
            "boolean" => value.is_boolean(),
            "array" => value.is_array(),
            "object" => value.is_object(),
            _ => return Vec::new(),
        };
        let mut faults =
            Vec::from_iter((!fits).then(|| format!("{path} cannot be {:.60}", value.to_string())));
        for item in value.as_array().into_iter().flatten() {
            faults.extend(self.faults(domain, &shape["items"], item, path));
        }
        // An object that is described without members may have any.
        if let (Some(given), true) =
            (value.as_object(), shape["type"].is_null() || shape["properties"].is_array())
        {
            let members =
                shape["parameters"].as_array().or(shape["properties"].as_array()).into_iter().flatten();
            let members: BTreeMap<_, _> = members.map(|it| (it["name"].as_str().unwrap(), it)).collect();
            for (name, value) in given {
                match members.get(name.as_str()) {
                    Some(member) => {
                        faults.extend(self.faults(domain, member, value, &format!("{path}.{name}")))
                    }
                    None => faults.push(format!("{path} has no {name}")),
                }
            }
            let lacking =
                members.iter().filter(|(name, it)| it["optional"] != true && !given.contains_key(**name));
            faults.extend(lacking.map(|(name, _)| format!("{path} needs {name}")));
        }
        faults
    }
}

#[test]
fn chrome_knows_every_command_and_event_that_the_source_names() {
    let protocol = Protocol::of_installed_chrome();
    let folded = |name: &str| name.replace(['.', '_', ':'], "").to_lowercase();
    let known: BTreeSet<_> = protocol.0.keys().map(|name| folded(name)).collect();
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut grep = std::process::Command::new("grep");
    grep.args([
        "-rhoP",
        "--include=*.rs",
        r#"(?<=")[A-Z]\w+\.[a-z]\w+(?=")|\b[a-z_]+::[A-Z]\w+(?=Params\b)"#,
    ]);
    let found = Output::of(grep.arg(crates)).stdout;
    let names: BTreeSet<_> =
        found.lines().filter(|it| *it != berth_cdp::REFUSED && !it.starts_with("model::")).collect();
    assert!(names.contains("page::Navigate") && names.contains("Page.frameNavigated"));

    // A family of events is named by how they all begin.
    let is_known = |name: &&str| known.contains(&folded(name)) || *name == "Network.webSocket";
    assert_eq!(Vec::from_iter(names.into_iter().filter(|name| !is_known(name))), [""; 0]);
}

#[test]
fn what_each_tool_sends_fits_chromes_description() {
    let play_all = |face| {
        let mut stage = Stage::new(face);
        stage.relay.record();
        stage.open();
        for scenario in scenarios::all().iter().filter(|it| it.face == face) {
            round::play(&mut stage, scenario, Plan::Nothing);
        }
        stage.relay.recorded()
    };
    let (protocol, mut faults) = (Protocol::of_installed_chrome(), BTreeSet::new());
    let sent = [Face::Stdio, Face::Port].map(play_all).concat();
    for command in &sent {
        let method = command["method"].as_str().unwrap();
        let (domain, _) = method.split_once('.').unwrap();
        faults.extend(protocol.faults(domain, &protocol.0[method], &command["params"], method));
    }
    assert!(sent.iter().any(|it| it["method"] == "Input.dispatchMouseEvent"));
    assert_eq!(faults, BTreeSet::new());

    let wrong = json!({"type": "mouseSat", "x": "1", "z": 1});
    let found = protocol.faults("Input", &protocol.0["Input.dispatchMouseEvent"], &wrong, "");
    assert_eq!(found.len(), 4, "{found:?}");
}
