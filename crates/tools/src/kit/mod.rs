//! The developer's kit: what is put into a session's requests and pages, and the tools that explain a page.

mod inspect;
mod measure;
mod mocks;
mod setup;
mod site_data;
mod style_sources;

use std::time::Duration;

use berth_facts::{CallNote, ToolRefusal};
use berth_reply::Failure;
use berth_types::Kit;

pub use self::inspect::inspect_element;
pub use self::measure::measure_page;
pub use self::mocks::mock_requests;
pub(crate) use self::setup::Setup;
pub use self::site_data::site_data;
use crate::tool_call::ToolCall;

const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_OF_A_KIND: usize = 100;
const MAX_BYTES: usize = 8_000_000;

fn check_size(kit: &Kit) -> Result<(), Failure> {
    let bytes = serde_json::to_vec(kit).map_or(0, |it| it.len());
    if bytes > MAX_BYTES
        || [kit.mocks.len(), kit.headers.len(), kit.logins.len()].iter().any(|it| *it > MOST_OF_A_KIND)
    {
        return Err(ToolRefusal::KitFull(MOST_OF_A_KIND as u64).into());
    }
    Ok(())
}

/// Stores the kit, and gives it to the session's pages.
async fn change_to(cx: &ToolCall, kit: Kit) -> Result<(), Failure> {
    if kit != cx.work.kit() {
        cx.work.set_kit(kit.clone()).await?;
    }
    if !cx.context.equip(&cx.permit, kit).await {
        cx.session.notes.lock().add(CallNote::ChangeWaitsForPage(()));
    }
    Ok(())
}

/// Keeps the first of `items` whose texts fit in `room` together.
fn fit<T>(items: &mut Vec<T>, mut room: usize, size: impl Fn(&T) -> usize) {
    let fitting =
        items.iter().take_while(|it| room.checked_sub(size(it)).map(|left| room = left).is_some()).count();
    items.truncate(fitting);
}
