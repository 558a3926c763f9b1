//! Turns places in a page's bundles into places in its sources.

use std::collections::HashSet;
use std::time::Duration;

use berth_browser::Call;
use berth_policy::Permit;
use berth_proto::v1::SessionStatus;
use berth_record::Message;
use berth_see::SourceMaps;
use berth_sessions::Session;

const TIMEOUT: Duration = Duration::from_secs(15);

/// Puts a count in place of each run of frames in installed packages, unless the stack has no other.
pub(crate) fn folded(stack: &str) -> String {
    let frames: Vec<_> = stack.lines().collect();
    let is_library = |frame: &str| frame.contains("/node_modules/");
    let fold = |run: &[&str]| match run {
        [first, _, ..] if is_library(first) && run.len() < frames.len() => {
            format!("({} frames in node_modules)", run.len())
        }
        _ => run.join("\n"),
    };
    frames.chunk_by(|a, b| is_library(a) == is_library(b)).map(fold).collect::<Vec<_>>().join("\n")
}

/// Rewrites the places in those messages whose page is still open. An earlier page's script may have changed since.
pub(crate) async fn map_messages(session: &Session, permit: &Permit, messages: &mut [Message]) {
    let Some(awake) = session.awake().filter(|_| session.summary().status() == SessionStatus::Awake) else {
        return;
    };
    let call = Call::new(permit.clone(), TIMEOUT);
    for tab in awake.context.live_tabs() {
        let own = messages.iter_mut().filter(|it| Some(it.visit) == tab.visit());
        let texts: Vec<_> =
            own.flat_map(|it| it.location.iter_mut().chain(&mut it.stack).chain([&mut it.text])).collect();
        let scripts: HashSet<_> = texts.iter().flat_map(|text| SourceMaps::scripts_in(text)).collect();
        if !call.is_over() && permit.sites().judge_url(&tab.url()).is_ok() {
            let maps = Box::pin(SourceMaps::load(&tab, &call, scripts)).await;
            texts.into_iter().for_each(|text| *text = maps.rewrite(text));
        }
    }
}
