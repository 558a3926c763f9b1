//! Finds the context of a download. Chrome reports all of them together, and names only a frame.

use std::collections::VecDeque;

use berth_cdp::Event;
use parking_lot::Mutex;

use crate::context::Context;
use crate::files::{Begun, Progress};

const MAX_STRAYS: usize = 256;

/// Holds the downloads of no known tab: someone else's, or those of a tab that closed at once.
#[derive(Default)]
pub(crate) struct DownloadRouter(Mutex<VecDeque<Begun>>);

impl DownloadRouter {
    pub(crate) fn hear(&self, contexts: &[Context], event: &Event<'_>) -> Option<()> {
        let having = |guid: &str| contexts.iter().find(|it| it.setup().files.downloads.has(guid));
        if event.method == "Browser.downloadWillBegin" {
            // A page that Berth listens to has told of it already.
            let begun = event.read::<Begun>().filter(|begun| having(&begun.guid).is_none())?;
            match contexts.iter().find(|context| context.has_tab(&begun.frame_id)) {
                Some(context) => context.setup().files.downloads.begin(begun),
                None => {
                    let mut strays = self.0.lock();
                    strays.truncate(MAX_STRAYS);
                    strays.push_front(begun);
                }
            }
        } else {
            let progress: Progress = event.read()?;
            let context = having(&progress.guid).or_else(|| self.claim(contexts, &progress))?;
            context.setup().files.downloads.advance(
                (context.root(), context.id()),
                context.recorder().scrubber(),
                &progress,
            );
        }
        Some(())
    }

    /// A stray download belongs to the context in whose directory it grows, and is under its limits.
    fn claim<'a>(&self, contexts: &'a [Context], progress: &Progress) -> Option<&'a Context> {
        let mut strays = self.0.lock();
        let index = strays.iter().position(|stray| stray.guid == progress.guid)?;
        let owner = contexts.iter().find(|context| {
            let path = context.setup().files.downloads.path_of(&progress.guid);
            path.with_extension("crdownload").exists() || path.exists()
        });
        if owner.is_some() || progress.is_last() {
            let begun = strays.remove(index)?;
            owner?.setup().files.downloads.begin(begun);
        }
        owner
    }
}
