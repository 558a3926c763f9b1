//! Clients made elsewhere, from `tests/clients`.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

const ALL_TOKENS: u64 = 4800;
const CORE_TOKENS: u64 = 2300;

pub fn clients_dir() -> PathBuf {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/clients");
    assert!(directory.join("node_modules").is_dir(), "run scripts/test, or `npm ci` in tests/clients");
    directory
}

pub fn node(berth: &Berth, script: &str) -> Command {
    let mut command = berth.command("node");
    command.arg(clients_dir().join(script)).current_dir(berth.dir());
    command
}

#[track_caller]
pub fn stdout(command: &mut Command) -> String {
    let output = Output::of(command);
    assert_eq!(output.code, Some(0), "{}\n{}", output.stdout, output.stderr);
    output.stdout
}

#[test]
fn the_typescript_sdk_fills_a_form_and_accepts_every_result() {
    let site = Site::new();
    site.page(
        "/",
        r#"<title>Order</title><form method=post action=/order>
           <label>Name <input name=name></label>
           <label><input type=checkbox name=gift> Gift wrap</label>
           <button>Send</button></form>"#,
    );
    site.route("/order", |order| {
        Response::html(format!("<h1>Thanks, {}</h1>", order.field("name").unwrap()))
    });
    let berth = Berth::new().allowing(&site);
    stdout(node(&berth, "form.mjs").arg(binary("berth-mcp")).arg(site.url("/")));

    let orders = site.requests_to("/order");
    assert_eq!((orders.len(), orders[0].method.as_str()), (1, "POST"));
    assert_eq!(orders[0].field("name").unwrap(), "Zoë Ada");
    assert_eq!(orders[0].field("gift").unwrap(), "on");
}

#[test]
fn claude_code_connects() {
    // Should it call home after all, it gets no further than this.
    let proxy = Site::new();
    let berth = Berth::new()
        .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
        .env("HTTPS_PROXY", proxy.url(""))
        .env("HTTP_PROXY", proxy.url(""));
    // The wrapper finds the program without the package's install script.
    let claude = || node(&berth, "node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs");
    stdout(claude().args(["mcp", "add", "berth", "--"]).arg(binary("berth-mcp")));
    let listing = stdout(claude().args(["mcp", "list"]));
    assert!(
        listing.lines().any(|line| line.starts_with("berth:") && line.ends_with(" Connected")),
        "{listing}"
    );
}

#[test]
fn the_tool_list_fits_its_token_budget() {
    let berth = Berth::new();
    for (group, budget) in [("all", ALL_TOKENS), ("core", CORE_TOKENS)] {
        let as_the_model_reads_it = |tool: &Value| json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]});
        let list: Value =
            berth.env("BERTH_TOOLS", group).client().tools().iter().map(as_the_model_reads_it).collect();
        let file = berth.dir().join("tools.json");
        std::fs::write(&file, list.to_string()).unwrap();
        let tokens: u64 = stdout(node(&berth, "tokens.mjs").arg(file)).trim().parse().unwrap();
        println!("{group}: {tokens} tokens");
        assert!(tokens <= budget, "{group} takes {tokens} tokens, and may take {budget}");
    }
}
