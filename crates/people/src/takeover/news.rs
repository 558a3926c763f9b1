//! Tells the person what a browser would show beside the page: sites that the rules block, and finished downloads.

use std::convert::Infallible;
use std::time::Duration;

use berth_facts::{Note, PageNote, Ruling};
use berth_live::Person;
use berth_sessions::Awake;
use berth_types::project::HOST_SUFFIX;

use super::view::View;

const LOOK_EVERY: Duration = Duration::from_millis(300);

impl View<'_> {
    pub(super) async fn follow_news(&self, person: &Person, awake: &Awake) -> Infallible {
        // These are from the agent's time.
        drop((awake.take_reports().await, self.take_notes()));
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let refused = awake.take_reports().await.into_iter();
            let refused = refused.filter(|it| it.refused && !it.host.ends_with(HOST_SUFFIX));
            let mut blocked: Vec<_> =
                refused.map(|it| Ruling { url: site_of(&it.host, it.port), rule: it.message }).collect();
            for note in self.take_notes() {
                let ruling = |url: &str, rule| {
                    let site = berth_policy::network::Destination::of(url)?;
                    Some(Ruling { url: site_of(&site.host.to_string(), site.port), rule })
                };
                let said = berth_wording::note(&note);
                match note {
                    Note::Page(note) => match note.kind {
                        Some(PageNote::NavigationRefused(it)) => blocked.extend(ruling(&it.url, it.rule)),
                        Some(PageNote::FrameRefused(it)) => blocked.extend(ruling(&it.url, it.rule)),
                        Some(PageNote::Downloaded(file)) => {
                            self.tell(&format!("Downloaded {}. It is among the agent's files.", file.name))
                                .await
                        }
                        _ => {}
                    },
                    Note::Failed(_) => self.tell(&said).await,
                    _ => {}
                }
            }
            blocked.sort_by(|a, b| a.url.cmp(&b.url));
            blocked.dedup_by(|a, b| a.url == b.url);
            if !blocked.is_empty() {
                let sites: Vec<_> = blocked.iter().map(|it| it.url.clone()).collect();
                blocked.into_iter().for_each(|it| person.note_blocked(it));
                let sites = berth_wording::first_few(&sites);
                self.tell(&format!(
                    "This session's rules block {sites}. The agent is told when you hand back."
                ))
                .await;
            }
        }
    }

    fn take_notes(&self) -> Vec<Note> {
        let of_tabs = self.context.live_tabs().into_iter().flat_map(|tab| tab.take_notes(0));
        of_tabs.chain(self.context.take_download_notes()).collect()
    }
}

fn site_of(host: &str, port: u16) -> String {
    if matches!(port, 80 | 443) { host.into() } else { format!("{host}:{port}") }
}
