//! `berth self-test`: an agent's job from start to end, on daemons that are thrown away after it.

mod client;
mod site;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, anyhow, ensure};
use base64::Engine;
use berth_config::{Environment, Paths, Settings};
use serde_json::{Value, json};
use tokio::process::Command;

use self::client::{Client, blocks, text};
use self::site::{Fields, Site};
use crate::cli::output::say;
use crate::entry::StopSignals;
use crate::supervisor::{self, CommandLock, sibling};
use crate::text::printable;

const BOAT: &str = "Märta & Co";

pub(crate) async fn run(screenshot: Option<PathBuf>) -> anyhow::Result<()> {
    let started = Instant::now();
    let mut stop = StopSignals::listen()?;
    let usual = Paths::from_env()?;
    let settings = if usual.hides_settings() {
        Settings::load_with(Path::new("/nonexistent"), &Environment::of_process())?
    } else {
        Settings::load(&usual)?
    };
    let scratch = tempfile::Builder::new()
        .prefix("berth-self-test-")
        .tempdir()
        .context("Cannot make a temporary directory. Set TMPDIR to one that can be written")?;
    let root = std::path::absolute(scratch.path())?;
    let paths = Paths::new(&root.join("state"), &root.join("berth.toml"))?;
    paths.create()?;
    let site = Site::serve(0).await.context("Cannot serve the test page on 127.0.0.1")?;
    let server = server(&paths, &settings, &site)?;

    let picture = tokio::select! {
        picture = book_a_berth(server, &site) => picture,
        () = stop.received() => Err(anyhow!("The self-test was interrupted.")),
    };
    let stopped = async { supervisor::down(&paths, &CommandLock::take(&paths).await?).await }.await;
    // A long temporary path has its run directory elsewhere.
    let _ = fs::remove_dir_all(paths.run_dir());
    let picture = picture?;
    stopped?;

    let file = save(&picture, screenshot)?;
    say(&format!("Screenshot: {}", file.display()))?;
    say(&format!("The self-test passed in {:.1} s.", started.elapsed().as_secs_f64()))
}

/// `berth-mcp` with the user's choice of browser and nothing else of theirs: a proxy or a deny rule
/// would stand between Chrome and the test page.
fn server(paths: &Paths, settings: &Settings, site: &Site) -> anyhow::Result<Command> {
    fs::write(paths.config_file(), format!("[chrome]\nallow_remote = {}\n", settings.chrome.allow_remote))
        .context("Cannot write to the temporary directory. Set TMPDIR to one with room")?;
    let mut command = Command::new(sibling("berth-mcp")?);
    for name in berth_config::CLIENT_VARIABLES.into_iter().chain(["BERTH_UPSTREAM", "MAX_IDLE_HOURS"]) {
        command.env_remove(name);
    }
    command
        .env("STATE_DIR", paths.state_dir())
        .env("BERTH_CONFIG", paths.config_file())
        .env("BERTH_KEY_FILE", paths.key_file())
        .env("BERTH_ALLOW_PRIVATE", site.address.to_string())
        .env("TAKEOVER_BIND", "127.0.0.1:0")
        .env("RUST_LOG", "warn")
        .env("BERTH_CHROME", settings.chrome.path.as_deref().unwrap_or(Path::new("")))
        .env("BROWSER_URL", settings.chrome.browser_url.as_ref().map_or("", |url| url.as_str()));
    Ok(command)
}

/// Returns a picture of the last page.
async fn book_a_berth(server: Command, site: &Site) -> anyhow::Result<Vec<u8>> {
    let mut agent = Agent { client: Client::start(server).await?, session: None };
    let opened =
        agent.call("open_browser_session", json!({"url": format!("http://{}/", site.address)})).await?;
    agent.session = Some(opened["structuredContent"]["sessionId"].clone());

    let form = text(&opened);
    agent.call("type", json!({"ref": ref_of(&form, "Boat")?, "text": BOAT})).await?;
    agent.call("click", json!({"ref": ref_of(&form, "Shore power")?})).await?;
    agent.call("click", json!({"ref": ref_of(&form, "Book")?})).await?;
    agent.call("wait_for", json!({"text": "has a berth"})).await?;
    let seen = text(&agent.call("take_snapshot", json!({})).await?);

    let expected = Fields::from([("boat".into(), BOAT.into()), ("power".into(), "on".into())]);
    ensure!(site.posted() == expected, "The site received {:?} in place of {expected:?}.", site.posted());
    ensure!(seen.contains(BOAT), "The snapshot lacks the name that the page shows.");

    let shot = agent.call("take_screenshot", json!({})).await?;
    let picture =
        base64::prelude::BASE64_STANDARD.decode(blocks(&shot, "data").next().unwrap_or_default())?;
    ensure!(picture.starts_with(b"\x89PNG"), "The screenshot is not a PNG.");
    agent.call("close_browser_session", json!({})).await?;
    Ok(picture)
}

/// Prints each call, and what an agent would read in reply.
struct Agent {
    client: Client,
    session: Option<Value>,
}

impl Agent {
    async fn call(&mut self, tool: &str, mut arguments: Value) -> anyhow::Result<Value> {
        say(&format!("> {tool} {arguments}"))?;
        if let Some(session) = &self.session {
            arguments["sessionId"] = session.clone();
        }
        let result = self.client.call(tool, arguments).await?;
        for line in text(&result).lines() {
            say(&format!("  {}", printable(line)))?;
        }
        say("")?;
        Ok(result)
    }
}

/// The ref of the control called `name`, which a snapshot shows as `[e3] textbox "name"`.
fn ref_of<'a>(snapshot: &'a str, name: &str) -> anyhow::Result<&'a str> {
    let found = snapshot.split_once(&format!(" \"{name}\"")).and_then(|(before, _)| before.rsplit_once('['));
    let found = found.and_then(|(_, control)| control.split_once(']'));
    Ok(found.with_context(|| format!("The agent saw no control called {name:?}."))?.0)
}

fn save(picture: &[u8], chosen: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    let file = match chosen {
        Some(file) => file,
        None => tempfile::Builder::new().prefix("berth-self-test-").suffix(".png").tempfile()?.keep()?.1,
    };
    fs::write(&file, picture).map_err(|cause| {
        anyhow!(
            "Cannot save the screenshot as {}: {cause}. Name another file with --screenshot.",
            file.display()
        )
    })?;
    Ok(file)
}

/// Serves the self-test's site until it is told to stop.
pub(crate) async fn serve(port: u16) -> anyhow::Result<()> {
    let mut stop = crate::entry::StopSignals::listen()?;
    let site = (Site::serve(port).await)
        .map_err(|cause| anyhow::anyhow!("Cannot listen on port {port}: {cause}. Give --serve another."))?;
    let port = site.address.port();
    say(&format!(
        "Serving http://localhost:{port}/. For pages to reach it, run `berth allow localhost:{port}`."
    ))?;
    stop.received().await;
    Ok(())
}
