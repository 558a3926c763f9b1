//! Just enough of an MCP client to call tools over stdio.

use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

/// Longer than starting the daemons and Chrome may take, so that their own errors come first.
const DEADLINE: Duration = Duration::from_secs(120);

pub(super) struct Client {
    _server: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

impl Client {
    pub(super) async fn start(mut server: Command) -> anyhow::Result<Self> {
        server.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut server = server.spawn().context("Cannot run berth-mcp")?;
        let (input, output) =
            server.stdin.take().zip(server.stdout.take()).context("berth-mcp has no pipes")?;
        let mut client = Self { _server: server, input, output: BufReader::new(output).lines(), last_id: 0 };
        let info = json!({"name": "berth self-test", "version": berth_proto::VERSION});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info});
        client.request("initialize", hello).await?;
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await?;
        Ok(client)
    }

    pub(super) async fn call(&mut self, tool: &str, arguments: Value) -> anyhow::Result<Value> {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments})).await?;
        ensure!(result["isError"] != true, "{tool} failed: {}", text(&result));
        Ok(result)
    }

    async fn request(&mut self, method: &str, params: Value) -> anyhow::Result<Value> {
        self.last_id += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})).await?;
        tokio::time::timeout(DEADLINE, self.reply())
            .await
            .with_context(|| format!("berth-mcp did not answer {method} within {} s", DEADLINE.as_secs()))?
    }

    async fn reply(&mut self) -> anyhow::Result<Value> {
        while let Some(line) = self.output.next_line().await? {
            let mut message: Value =
                serde_json::from_str(&line).context("berth-mcp printed something other than MCP")?;
            if message["id"] == self.last_id && message.get("method").is_none() {
                ensure!(
                    message.get("error").is_none(),
                    "berth-mcp refused the request: {}",
                    message["error"]
                );
                return Ok(message["result"].take());
            }
        }
        bail!("berth-mcp exited before it answered.")
    }

    async fn send(&mut self, message: Value) -> anyhow::Result<()> {
        self.input.write_all(format!("{message}\n").as_bytes()).await.context("berth-mcp has exited")
    }
}

/// The `field` of each block of a tool's result that has it.
pub(super) fn blocks<'a>(result: &'a Value, field: &'a str) -> impl Iterator<Item = &'a str> {
    result["content"].as_array().into_iter().flatten().filter_map(move |block| block[field].as_str())
}

pub(super) fn text(result: &Value) -> String {
    blocks(result, "text").collect::<Vec<_>>().join("\n")
}
