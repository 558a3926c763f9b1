//! `berth watch`.

use berth_config::Paths;

use super::lifecycle;
use super::output::{say, warn};
use crate::operator::Operator;

pub(super) async fn run(paths: &Paths, session: Option<String>) -> anyhow::Result<()> {
    if !paths.is_system() && Operator::connect(paths).await.is_err() {
        lifecycle::up(paths, true).await?;
    }
    let url = Operator::connect(paths).await?.make_watch_link(session).await?;
    say(&url)?;
    if let Err(error) = berth_sys::desktop::open_in_browser(&url) {
        warn(&format!(
            "No browser was opened: {error}. Open that address yourself; it works in one browser, for 12 hours."
        ));
    }
    Ok(())
}
