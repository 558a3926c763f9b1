//! What a coding agent needs: the project's files, dev servers, the kit, rows, replays, films and `berth-do`.

pub mod asking;
mod certificates;
mod explaining;
mod extracting;
mod kit;
mod project;
mod replaying;
mod shell;
mod watching;

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;

use crate::support::*;

const PASSWORD: &str = "correct-Horse-77";

/// A scene whose client was started in a project.
struct Workplace {
    scene: Scene,
    root: PathBuf,
}

/// Starts `berth-mcp` with that folder as its project, and says nothing to it.
pub fn client_in(berth: &Berth, folder: &std::path::Path) -> Client {
    let mut command = berth.command(binary("berth-mcp"));
    command.current_dir(folder);
    Client::spawn_command(berth, command)
}

impl Workplace {
    fn new(html: &str) -> Self {
        let site = Site::new();
        site.page("/", html);
        Self::on(site, Berth::new())
    }

    fn on(site: Site, berth: Berth) -> Self {
        let (berth, root) = (berth.allowing(&site), berth.dir().join("app"));
        fs::create_dir(&root).unwrap();
        let client = client_in(&berth, &root);
        client.initialize("2025-11-25");
        Self { scene: Scene { session: client.session_at(site.url("/")), berth, site }, root }
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), content).unwrap();
    }

    #[track_caller]
    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }
}

impl Deref for Workplace {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

fn add_credential(scene: &Scene) {
    let add = [
        "credential",
        "add",
        "shop",
        "--origin",
        &scene.site.url(""),
        "--username",
        "ada",
        "--password-stdin",
    ];
    assert_eq!(scene.berth.piping(&add, PASSWORD).code, Some(0));
}

/// Approves the action that `held` tells of, and gives its result.
#[track_caller]
fn approved(scene: &Scene, held: Reply) -> Reply {
    let said = held.has_code("approval_required").text;
    let id = said.split_once("approvalId=").unwrap().1.split_whitespace().next().unwrap();
    scene.berth.ok(&["approvals", "approve", id]);
    scene.client.ok("await_approval", json!({"approvalId": id}))
}
