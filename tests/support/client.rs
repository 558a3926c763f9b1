//! An MCP client over stdio that hides nothing of the protocol.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use serde_json::{Value, json};

use super::{Berth, DEADLINE, Reply, Session, binary, eventually};

/// One `berth-mcp` process, killed when the last clone is dropped. Threads may share it.
#[derive(Clone)]
pub struct Client(Arc<Server>);

struct Server {
    child: Mutex<Child>,
    stdin: Mutex<Option<ChildStdin>>,
    inbox: Arc<Inbox>,
    next_id: AtomicU64,
    _installation: Berth,
}

#[derive(Default)]
struct Inbox {
    received: Mutex<Received>,
    changed: Condvar,
}

#[derive(Default)]
struct Received {
    /// Those not yet taken.
    messages: Vec<Value>,
    /// Lines of standard output that were not JSON-RPC.
    strays: Vec<String>,
    ended: bool,
}

impl Client {
    /// Starts `berth-mcp` and shakes hands.
    pub fn connect(berth: &Berth) -> Self {
        let client = Self::spawn(berth);
        client.initialize("2025-11-25");
        client
    }

    /// Starts `berth-mcp` and says nothing to it.
    pub fn spawn(berth: &Berth) -> Self {
        Self::spawn_command(berth, berth.command(binary("berth-mcp")))
    }

    /// Starts any command that serves MCP, such as `berth mcp`, and says nothing to it.
    pub fn spawn_command(berth: &Berth, mut command: Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let inbox = Arc::new(Inbox::default());
        std::thread::spawn({
            let inbox = inbox.clone();
            move || inbox.fill(BufReader::new(stdout))
        });
        std::thread::spawn(|| {
            BufReader::new(stderr)
                .lines()
                .map_while(Result::ok)
                .for_each(|line| eprintln!("berth-mcp: {line}"));
        });
        Self(Arc::new(Server {
            stdin: Mutex::new(child.stdin.take()),
            child: Mutex::new(child),
            inbox,
            next_id: AtomicU64::new(1),
            _installation: berth.clone(),
        }))
    }

    /// Gives the result of `initialize`.
    #[track_caller]
    pub fn initialize(&self, version: &str) -> Value {
        let info = json!({"name": "berth-tests", "version": "1"});
        let params = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": info});
        let result = self.request("initialize", params).result();
        self.notify("notifications/initialized", json!({}));
        result
    }

    /// Calls a tool and waits for its reply, whether that is a result or an error.
    #[track_caller]
    pub fn call(&self, tool: &str, args: Value) -> Reply {
        self.start(tool, args).wait()
    }

    /// Calls a tool, and gives `None` if `berth-mcp` ends before it replies.
    #[track_caller]
    pub fn try_call(&self, tool: &str, args: Value) -> Option<Reply> {
        let id = self.0.next_id.fetch_add(1, Ordering::Relaxed);
        let params = json!({"name": tool, "arguments": args});
        let request = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
        self.0.stdin.lock().as_mut()?.write_all(format!("{request}\n").as_bytes()).ok()?;
        let pending = Pending { client: self.clone(), request };
        super::wait_until(&pending.label(), || self.has_ended() || pending.is_answered());
        pending.is_answered().then(|| pending.wait())
    }

    pub fn has_ended(&self) -> bool {
        self.0.inbox.received.lock().ended
    }

    /// Calls a tool that must succeed.
    #[track_caller]
    pub fn ok(&self, tool: &str, args: Value) -> Reply {
        self.call(tool, args).ok()
    }

    /// Calls a tool that must fail.
    #[track_caller]
    pub fn err(&self, tool: &str, args: Value) -> Reply {
        self.call(tool, args).err()
    }

    /// Calls a tool without waiting for its reply.
    pub fn start(&self, tool: &str, args: Value) -> Pending {
        self.request("tools/call", json!({"name": tool, "arguments": args}))
    }

    /// Lists the tools that this client is offered.
    #[track_caller]
    pub fn tools(&self) -> Vec<Value> {
        self.request("tools/list", json!({})).result()["tools"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn tool_names(&self) -> Vec<String> {
        self.tools().iter().map(|tool| tool["name"].as_str().unwrap().into()).collect()
    }

    /// Opens a session on `about:blank`.
    #[track_caller]
    pub fn session(&self) -> Session {
        self.session_with(json!({}))
    }

    /// Opens a session on `url`.
    #[track_caller]
    pub fn session_at(&self, url: impl AsRef<str>) -> Session {
        self.session_with(json!({"url": url.as_ref()}))
    }

    /// Opens a session with these arguments to `open_browser_session`.
    #[track_caller]
    pub fn session_with(&self, args: Value) -> Session {
        self.attach(self.ok("open_browser_session", args).data["sessionId"].as_str().unwrap())
    }

    /// An existing session, used through this client.
    pub fn attach(&self, session_id: &str) -> Session {
        Session { id: session_id.to_owned(), client: self.clone() }
    }

    pub fn request(&self, method: &str, params: Value) -> Pending {
        let id = self.0.next_id.fetch_add(1, Ordering::Relaxed);
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        self.send_line(request.to_string());
        Pending { client: self.clone(), request }
    }

    /// Calls a tool under a chosen request id, without waiting for its reply.
    pub fn start_as(&self, id: Value, tool: &str, args: Value) -> Pending {
        let params = json!({"name": tool, "arguments": args});
        let request = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
        self.send_line(request.to_string());
        Pending { client: self.clone(), request }
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send_line(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Writes any bytes, and a newline.
    pub fn send_line(&self, line: impl AsRef<[u8]>) {
        let line = [line.as_ref(), b"\n"].concat();
        self.0
            .stdin
            .lock()
            .as_mut()
            .expect("stdin was closed")
            .write_all(&line)
            .expect("berth-mcp has exited");
    }

    /// Waits for a message that `matches`, and removes it from those received.
    #[track_caller]
    pub fn take(&self, what: &str, matches: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + DEADLINE;
        let mut received = self.0.inbox.received.lock();
        loop {
            assert!(received.strays.is_empty(), "not MCP, yet on standard output: {:?}", received.strays);
            if let Some(index) = received.messages.iter().position(&matches) {
                return received.messages.remove(index);
            }
            assert!(!received.ended, "berth-mcp exited before {what}");
            let timed_out = self.0.inbox.changed.wait_until(&mut received, deadline).timed_out();
            assert!(!timed_out, "gave up waiting for {what}");
        }
    }

    /// The messages that have arrived and were not taken.
    pub fn untaken(&self) -> Vec<Value> {
        self.0.inbox.received.lock().messages.clone()
    }

    pub fn pid(&self) -> u32 {
        self.0.child.lock().id()
    }

    /// Ends the process with SIGKILL.
    pub fn kill(&self) {
        self.0.kill();
    }

    /// Closes standard input, waits for the process to end and gives its exit code.
    #[track_caller]
    pub fn close(&self) -> Option<i32> {
        self.0.stdin.lock().take();
        eventually("berth-mcp exits", || self.0.child.lock().try_wait().unwrap()).code()
    }
}

impl Server {
    fn kill(&self) {
        let mut child = self.child.lock();
        let _ = child.kill();
        let _ = child.wait();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Inbox {
    fn fill(&self, stdout: impl BufRead) {
        for line in stdout.split(b'\n').map_while(Result::ok) {
            match serde_json::from_slice::<Value>(&line) {
                Ok(message) if message.get(0).unwrap_or(&message)["jsonrpc"] == "2.0" => {
                    self.received.lock().messages.push(message)
                }
                _ => self.received.lock().strays.push(String::from_utf8_lossy(&line).into_owned()),
            }
            self.changed.notify_all();
        }
        self.received.lock().ended = true;
        self.changed.notify_all();
    }
}

/// A request that was sent.
pub struct Pending {
    client: Client,
    request: Value,
}

impl Pending {
    /// Waits for the reply to a tool call.
    #[track_caller]
    pub fn wait(&self) -> Reply {
        Reply::new(self.label(), self.result())
    }

    /// Waits for the JSON-RPC result.
    #[track_caller]
    pub fn result(&self) -> Value {
        let mut response = self.response();
        assert!(response.get("result").is_some(), "{} got {response}", self.label());
        response["result"].take()
    }

    /// Waits for the whole JSON-RPC response, which may be an error.
    #[track_caller]
    pub fn response(&self) -> Value {
        self.client.take(&format!("the reply to {}", self.label()), |message| self.is_answered_by(message))
    }

    /// Whether a reply has arrived and was not taken.
    pub fn is_answered(&self) -> bool {
        self.client.untaken().iter().any(|message| self.is_answered_by(message))
    }

    pub fn cancel(&self) {
        self.client.notify("notifications/cancelled", json!({"requestId": self.request["id"]}));
    }

    /// Sends the same request again, id and all.
    pub fn resend(&self) {
        self.client.send_line(self.request.to_string());
    }

    fn is_answered_by(&self, message: &Value) -> bool {
        message["id"] == self.request["id"] && message.get("method").is_none()
    }

    fn label(&self) -> String {
        format!("{} {}", self.request["method"], self.request["params"]).chars().take(400).collect()
    }
}
