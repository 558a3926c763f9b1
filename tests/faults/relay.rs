//! Stands in the pipe between the listener and Chrome, and answers one chosen command with an error.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nix::sys::stat::Mode;
use parking_lot::{Condvar, Mutex};

use crate::support::*;

/// In the order in which both sides open them.
const PIPES: [&str; 4] = ["from-berth", "to-berth", "to-chrome", "from-chrome"];
/// Chrome stays the listener's child, so that its helpers are watched as usual.
const WRAPPER: &str = r#"#!/bin/sh
[ "$1" = --version ] && exec "$CHROME" "$@"
exec 5>"$PIPES/from-berth" 6<"$PIPES/to-berth" 7<"$PIPES/to-chrome" 8>"$PIPES/from-chrome"
cat <&3 >&5 6<&- 7<&- 8>&- &
cat <&6 >&4 5>&- 7<&- 8>&- &
exec "$CHROME" "$@" 3<&7 4>&8 5>&- 6<&- 7<&- 8>&-
"#;
/// The ids of the relay's own questions start here.
const OWN_IDS: u64 = 1 << 30;
/// A command that holds this disarms the relay, which has by then seen every command before it.
pub const END_MARK: &str = "end-of-the-faults";

/// The `nth` command of a kind, from 1. Unlike a place among all commands, this is not shifted by
/// those of a checkpoint that happens to fall due.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub kind: String,
    pub nth: usize,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} #{}", self.kind, self.nth)
    }
}

/// What is to be refused.
pub enum Plan {
    Nothing,
    Once(Fault),
    Every(&'static str),
}

#[derive(Clone)]
pub struct Relay(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    answered: Condvar,
    to_berth: Mutex<Option<File>>,
    to_chrome: Mutex<Option<File>>,
}

#[derive(Default)]
struct State {
    armed: Option<Plan>,
    /// Since it was last armed.
    heard: Vec<Fault>,
    /// Their ids. A command that Chrome itself has refused comes again under the same one.
    ids: HashSet<u64>,
    refused: Option<Value>,
    was_sent_again: bool,
    /// The target of each CDP session.
    sessions: HashMap<String, String>,
    /// Every command since [`Relay::record`].
    recorded: Option<Vec<Value>>,
    questions: u64,
    answers: HashMap<u64, Value>,
}

impl Relay {
    /// Also gives the installation whose Chrome it stands before.
    pub fn before_chrome_of(berth: &Berth) -> (Self, Berth) {
        let chrome = berth_cdp::find(std::env::var_os("BERTH_CHROME").map(PathBuf::from).as_deref()).unwrap();
        let (folder, wrapper) = (berth.dir().to_owned(), berth.dir().join("relayed-chrome"));
        for pipe in PIPES {
            nix::unistd::mkfifo(&folder.join(pipe), Mode::S_IRWXU).unwrap();
        }
        let script =
            WRAPPER.replace("$CHROME", chrome.to_str().unwrap()).replace("$PIPES", folder.to_str().unwrap());
        fs::write(&wrapper, script).unwrap();
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o700)).unwrap();
        let relay = Self(Arc::default());
        std::thread::spawn({
            let relay = relay.clone();
            move || while relay.serve_one_chrome(&folder).is_ok() {}
        });
        (relay, berth.env("BERTH_CHROME", wrapper))
    }

    pub fn arm(&self, plan: Plan) {
        let mut state = self.0.state.lock();
        state.ids.clear();
        (state.armed, state.heard, state.refused, state.was_sent_again) =
            (Some(plan), Vec::new(), None, false);
    }

    pub fn record(&self) {
        self.0.state.lock().recorded = Some(Vec::new());
    }

    pub fn recorded(&self) -> Vec<Value> {
        self.0.state.lock().recorded.take().unwrap()
    }

    pub fn disarm(&self) {
        self.0.state.lock().armed = None;
    }

    /// The commands that came while it was armed.
    pub fn heard(&self) -> Vec<Fault> {
        self.0.state.lock().heard.clone()
    }

    pub fn has_refused(&self) -> bool {
        self.0.state.lock().refused.is_some()
    }

    /// Whether the refused command has reached Chrome after all, or was for a CDP session that has ended.
    pub fn is_made_good(&self) -> bool {
        let state = self.0.state.lock();
        let session = state.refused.as_ref().and_then(|command| command["sessionId"].as_str());
        state.was_sent_again || session.is_some_and(|id| !state.sessions.contains_key(id))
    }

    pub fn sessions_on(&self, target_id: &str) -> usize {
        self.0.state.lock().sessions.values().filter(|target| *target == target_id).count()
    }

    /// Asks Chrome something, unknown to the listener.
    pub fn ask(&self, method: &str, params: Value) -> Value {
        let id = {
            let mut state = self.0.state.lock();
            state.questions += 1;
            OWN_IDS + state.questions
        };
        send(&self.0.to_chrome, json!({"id": id, "method": method, "params": params}).to_string().as_bytes());
        let mut state = self.0.state.lock();
        self.0.answered.wait_while_for(&mut state, |state| !state.answers.contains_key(&id), DEADLINE);
        state.answers.remove(&id).expect("Chrome answers")["result"].take()
    }

    fn serve_one_chrome(&self, folder: &Path) -> std::io::Result<()> {
        let [from_berth, to_berth, to_chrome, from_chrome] = PIPES.map(|name| folder.join(name));
        let from_berth = File::open(from_berth)?;
        *self.0.to_berth.lock() = Some(File::options().write(true).open(to_berth)?);
        *self.0.to_chrome.lock() = Some(File::options().write(true).open(to_chrome)?);
        let from_chrome = File::open(from_chrome)?;
        std::thread::scope(|scope| {
            scope.spawn(|| each_message(from_chrome, |message, bytes| self.hear_chrome(message, bytes)));
            each_message(from_berth, |command, bytes| self.hear_berth(command, bytes));
        });
        Ok(())
    }

    fn hear_berth(&self, command: Value, bytes: &[u8]) {
        if !self.0.state.lock().refuses(&command) {
            return send(&self.0.to_chrome, bytes);
        }
        let mut refusal =
            json!({"id": command["id"], "error": {"code": -32603, "message": "Internal error"}});
        if let Some(session) = command.get("sessionId") {
            refusal["sessionId"] = session.clone();
        }
        send(&self.0.to_berth, refusal.to_string().as_bytes());
    }

    fn hear_chrome(&self, message: Value, bytes: &[u8]) {
        let mut state = self.0.state.lock();
        if let Some(id) = message["id"].as_u64().filter(|id| *id > OWN_IDS) {
            state.answers.insert(id, message);
            self.0.answered.notify_all();
            return;
        }
        let text =
            |pointer: &str| message.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned();
        if message["method"] == "Target.attachedToTarget" {
            state.sessions.insert(text("/params/sessionId"), text("/params/targetInfo/targetId"));
        } else if message["method"] == "Target.detachedFromTarget" {
            state.sessions.remove(&text("/params/sessionId"));
        }
        drop(state);
        send(&self.0.to_berth, bytes);
    }
}

impl State {
    fn refuses(&mut self, command: &Value) -> bool {
        self.recorded.iter_mut().for_each(|all| all.push(command.clone()));
        if command["params"]["arguments"].to_string().contains(END_MARK) {
            self.armed = None;
        }
        let is_new = self.ids.insert(command["id"].as_u64().unwrap());
        if let Some(plan) = self.armed.as_ref().filter(|plan| is_new || matches!(plan, Plan::Every(_))) {
            let kind = kind_of(command);
            let this = Fault { nth: 1 + self.heard.iter().filter(|it| it.kind == kind).count(), kind };
            let is_chosen = match plan {
                Plan::Nothing => false,
                Plan::Once(fault) => *fault == this,
                Plan::Every(kind) => *kind == this.kind,
            };
            self.heard.push(this);
            if is_chosen {
                self.refused = Some(command.clone());
                return true;
            }
        }
        let is_same =
            |it: &Value| ["method", "params", "sessionId"].iter().all(|key| it[key] == command[key]);
        self.was_sent_again |= self.refused.as_ref().is_some_and(is_same);
        false
    }
}

/// Its method, with the input event that it sends or the function of Berth's script that it calls.
fn kind_of(command: &Value) -> String {
    let (method, params) = (command["method"].as_str().unwrap(), &command["params"]);
    let detail = params["type"].as_str().or(params["arguments"][0]["value"].as_str());
    detail.map_or_else(|| method.to_owned(), |detail| format!("{method} {detail}"))
}

fn each_message(pipe: File, hear: impl Fn(Value, &[u8])) {
    for bytes in BufReader::new(pipe).split(0).map_while(Result::ok) {
        hear(berth_cdp::read_json(&String::from_utf8_lossy(&bytes)).unwrap_or_default(), &bytes);
    }
}

/// The other side may have gone.
fn send(pipe: &Mutex<Option<File>>, message: &[u8]) {
    let _ = pipe.lock().as_mut().unwrap().write_all(&[message, b"\0"].concat());
}
