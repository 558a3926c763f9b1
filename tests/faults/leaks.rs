//! What Chrome, the daemons and the state directory may hold once a call is over.

use std::fs;
use std::path::Path;

use super::soon;
use super::stage::Stage;
use crate::support::*;

/// Contexts that the listener may keep ready for the next session, each with a blank tab and a port.
const SPARES: usize = 1;
/// One for a target's events, and one for its console.
const SESSIONS_OF_A_TARGET: usize = 2;

fn at_most(what: &str, found: usize, most: usize) -> Result<(), String> {
    if found <= most { Ok(()) } else { Err(format!("{found} {what}, not {most}")) }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

impl Stage {
    /// `is_open` says whether there is a session beside the anchor.
    pub fn assert_no_leak(&self, is_open: bool) {
        let others: Vec<_> = self.other_sessions().into_iter().map(|it| it.id).collect();
        assert_eq!(others, Vec::from_iter(is_open.then(|| self.id.clone())), "the sessions");
        let (sessions, tabs) = (1 + others.len(), 1 + if is_open { self.tabs() } else { 0 });
        let (listener, paths) = (self.berth.processes_named("berth-listener").remove(0), self.berth.paths());
        soon("nothing is left over", || {
            let contexts = self.relay.ask("Target.getBrowserContexts", json!({}))["browserContextIds"].take();
            let contexts = contexts.as_array().unwrap();
            at_most("browser contexts", contexts.len(), sessions + SPARES)?;
            at_most("proxy ports", listener.listening_ports(), contexts.len())?;

            let filter = json!({"filter": [{"type": "page"}, {"type": "other"}, {"type": "iframe"}]});
            let mut targets = self.relay.ask("Target.getTargets", filter)["targetInfos"].take();
            let targets = targets.as_array_mut().unwrap();
            targets.retain(|target| contexts.contains(&target["browserContextId"]));
            let pages = targets.iter().filter(|target| target["type"] != "iframe").count();
            at_most("pages", pages, tabs + contexts.len().saturating_sub(sessions))?;
            for target in targets {
                let attached = self.relay.sessions_on(target["targetId"].as_str().unwrap());
                at_most(&format!("CDP sessions on {}", target["url"]), attached, SESSIONS_OF_A_TARGET)?;
            }

            for folder in [paths.logs_dir(), paths.artifacts_dir()] {
                at_most(
                    &format!("folders in {}", folder.display()),
                    names_in(&folder).len(),
                    sessions + SPARES,
                )?;
            }
            at_most(
                "unfinished files",
                names_in(&paths.artifacts_dir().join(&self.id).join(".incoming")).len(),
                0,
            )
        });
    }

    /// Of the listener and of the egress daemon.
    pub fn open_files(&self) -> [usize; 2] {
        ["berth-listener", "berth-egress"].map(|name| self.berth.processes_named(name)[0].open_files())
    }

    /// With only the anchor open, as it was when there were `before`.
    pub fn assert_files_are_closed(&self, before: [usize; 2]) {
        soon("files are closed", || {
            let now = self.open_files();
            at_most("open files in the listener", now[0], before[0] + SPARES)?;
            at_most("open files in the egress daemon", now[1], before[1] + SPARES)
        });
    }
}
