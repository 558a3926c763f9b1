//! Reads a list across its pages or along its scroll, and finds out whether that was all of it.
//!
//! A list counts as whole only if nothing speaks against it: no control for more, no failed request, no sign of loading and
//! no larger count in the page's markup. Whatever ends the reading early, the rows so far are kept.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use berth_act::{Actor, Modifiers, Place, Press};
use berth_browser::{Call, Context, Element, Tab};
use berth_facts::{Button, Gap, Lack};
use berth_reply::Failure;
use berth_see::{Batch, Next, RowReader};
use serde_json::Value;
use tokio::time::{Instant, sleep};

/// The time for a whole list.
pub const HARVEST_TIME: Duration = Duration::from_secs(300);
const MAX_BYTES: usize = 50_000_000;
const LOOK_EVERY: Duration = Duration::from_millis(80);
/// How long a page must do nothing before it is taken to have no more rows, when it was asked for them and when not.
const QUIET: Duration = Duration::from_millis(1500);
const SHORT_QUIET: Duration = Duration::from_millis(500);
/// The longest waits for a page that keeps loading, when it was asked for rows and when not.
const PATIENCE: Duration = Duration::from_secs(20);
const SHORT_PATIENCE: Duration = Duration::from_secs(5);

/// What leads to more rows.
pub enum Paging {
    None,
    Scroll,
    Click(String),
}

impl Paging {
    pub fn by(next: Option<&str>) -> Self {
        match next.map(str::trim) {
            None => Self::None,
            Some(word) if word.eq_ignore_ascii_case("scroll") => Self::Scroll,
            Some(selector) => Self::Click(selector.into()),
        }
    }
}

#[derive(Default)]
pub struct Harvest {
    /// A table's rows are objects. Others are lists of what each field found.
    pub rows: Vec<Value>,
    /// How many times rows came.
    pub pages: u32,
    pub gap: Option<Gap>,
    /// Whether the first page had no control for a next one.
    pub lacks_next: bool,
}

struct Harvester<'a> {
    context: &'a Context,
    call: &'a Call,
    tab: Tab,
    reader: RowReader,
    limit: usize,
    /// The latest reading.
    batch: Batch,
    bytes: usize,
    /// Whether a sign of loading tells nothing of the rows that are there, as at the end of an endless list.
    is_always_busy: bool,
    /// The selector of the page's own control for the next page, if another was taken for that.
    passed_over: Option<String>,
    harvest: Harvest,
}

/// Why a harvest ends before the list does.
enum Stop {
    Gap(Gap),
    Failed(Failure),
}

impl From<berth_browser::Error> for Stop {
    fn from(error: berth_browser::Error) -> Self {
        Self::Failed(error.into())
    }
}

/// Reads at most `limit` rows in the active tab.
pub async fn harvest(
    context: &Context,
    call: &Call,
    reader: RowReader,
    paging: Paging,
    limit: usize,
) -> Result<Harvest, Failure> {
    let tab = context.active_tab()?;
    let mut harvester = Harvester {
        context,
        call,
        tab,
        reader,
        limit,
        batch: Batch::default(),
        bytes: 0,
        passed_over: None,
        is_always_busy: matches!(paging, Paging::Scroll),
        harvest: Harvest::default(),
    };
    let gap = match harvester.run(paging).await {
        Ok(()) => None,
        Err(Stop::Gap(gap)) => Some(gap),
        Err(Stop::Failed(failure)) if harvester.harvest.rows.is_empty() => return Err(failure),
        Err(Stop::Failed(failure)) if failure.held.is_some() => Some(Gap::ClickHeld),
        Err(Stop::Failed(failure)) => Some(Gap::Stopped(failure.message())),
    };
    harvester.harvest.rows.truncate(limit);
    Ok(Harvest { gap, pages: harvester.harvest.pages.max(1), ..harvester.harvest })
}

fn stop_if(holds: bool, gap: Gap) -> Result<(), Stop> {
    if holds { Err(Stop::Gap(gap)) } else { Ok(()) }
}

/// Returns a number that is the same for two readings with the same texts.
fn digest(batch: &Batch) -> u64 {
    let mut hasher = DefaultHasher::new();
    batch.rows.iter().for_each(|row| row.cells.hash(&mut hasher));
    hasher.finish()
}

fn rows_of(batch: &Batch) -> impl Iterator<Item = (i64, Value)> {
    batch.rows.iter().map(|row| {
        let cell = |(at, name): (usize, &String)| {
            (name.clone(), row.cells.get(at).cloned().unwrap_or_else(|| "".into()))
        };
        (
            row.key,
            batch
                .columns
                .as_ref()
                .map_or_else(|| row.cells.clone(), |names| names.iter().enumerate().map(cell).collect()),
        )
    })
}

impl Harvester<'_> {
    async fn run(&mut self, paging: Paging) -> Result<(), Stop> {
        self.wait(|batch| !batch.rows.is_empty(), (SHORT_QUIET, SHORT_PATIENCE)).await?;
        let (has_previous, mut has_ended) = (self.batch.has_previous, false);
        stop_if(self.batch.rows.is_empty() && !self.batch.is_empty, Gap::NoRows)?;
        match &paging {
            Paging::Click(next) => has_ended = self.turn_pages(next).await?,
            Paging::Scroll => self.scroll_through(QUIET).await?,
            Paging::None if self.batch.is_partly_drawn => self.scroll_through(QUIET).await?,
            Paging::None => self.take_what_is_shown().await?,
        }
        let (Batch { declared, is_busy, .. }, count) = (&self.batch, self.harvest.rows.len());
        let (declared, is_busy) = (*declared, *is_busy);
        if let Some(selector) = self.passed_over.take().or(self.batch.onward.take().filter(|_| !has_ended)) {
            return Err(Stop::Gap(Gap::MoreByClick(selector)));
        }
        stop_if(has_previous, Gap::NotFromStart)?;
        stop_if(declared.is_some_and(|it| it > count), Gap::Declared(declared.unwrap_or_default()))?;
        stop_if(is_busy && declared != Some(count), Gap::StillBusy)?;
        stop_if(self.batch.lacks_columns, Gap::ColumnsUndrawn)?;
        stop_if(self.batch.is_cut, Gap::TextCut)
    }

    async fn read(&mut self) -> Result<(), Stop> {
        stop_if(self.call.is_over(), Gap::OutOfTime)?;
        let was_cut = self.batch.is_cut;
        self.batch = self.reader.read(&self.tab, &self.call.stage(PATIENCE)).await?;
        self.batch.is_cut |= was_cut;
        Ok(())
    }

    /// Reads until rows have come that are `wanted` and stay, or the page has been quiet for long enough. Says which.
    async fn wait(
        &mut self,
        wanted: impl Fn(&Batch) -> bool,
        (quiet, patience): (Duration, Duration),
    ) -> Result<bool, Stop> {
        let (began, mut active_at, mut last) = (Instant::now(), Instant::now(), None);
        loop {
            self.read().await?;
            let is_steady = last.replace(digest(&self.batch)) == last;
            let is_loading = self.is_loading();
            let is_drawn = !self.batch.is_busy || (self.is_always_busy && !is_loading);
            if !is_steady || is_loading {
                active_at = Instant::now();
            }
            let quiet = if self.batch.is_busy { SHORT_PATIENCE } else { quiet };
            if (is_steady && is_drawn && wanted(&self.batch))
                || active_at.elapsed() >= quiet
                || began.elapsed() >= patience
            {
                self.is_always_busy |= self.batch.is_busy;
                return Ok(wanted(&self.batch));
            }
            sleep(LOOK_EVERY).await;
        }
    }

    fn is_loading(&self) -> bool {
        let is_navigating = self.tab.state().pending.is_some();
        is_navigating || matches!(self.tab.network_activity(), Some(Lack::Loading(_)))
    }

    fn add(&mut self, row: Value) -> Result<(), Stop> {
        self.bytes += row.to_string().len();
        self.harvest.rows.push(row);
        stop_if(self.harvest.rows.len() > self.limit, Gap::Limit(self.limit))?;
        stop_if(self.bytes > MAX_BYTES, Gap::TooLarge)
    }

    /// Takes the latest reading's rows, from the one at `skipped` on.
    fn add_page(&mut self, skipped: usize) -> Result<(), Stop> {
        self.harvest.pages += 1;
        rows_of(&self.batch)
            .skip(skipped)
            .collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|(_, row)| self.add(row))
    }

    /// Takes one reading, and scrolls only to learn whether the list would grow.
    async fn take_what_is_shown(&mut self) -> Result<(), Stop> {
        self.add_page(0)?;
        let (count, mut has_moved) = (self.batch.rows.len(), false);
        let last_key = self.batch.rows.last().map(|it| it.key);
        let has_grown =
            |batch: &Batch| batch.rows.len() > count || batch.rows.last().map(|it| it.key) != last_key;
        let deadline = Instant::now() + SHORT_QUIET;
        while Instant::now() < deadline && self.reader.scroll(self.call, berth_see::Way::On).await? {
            has_moved = true;
        }
        let grew = has_moved && self.wait(has_grown, (SHORT_QUIET, SHORT_PATIENCE)).await?;
        self.reader.scroll(self.call, berth_see::Way::Back).await?;
        stop_if(grew, Gap::MoreByScroll)
    }

    /// Takes every row that scrolling brings, from the list's start on.
    async fn scroll_through(&mut self, quiet: Duration) -> Result<(), Stop> {
        if self.reader.scroll(self.call, berth_see::Way::ToStart).await? {
            self.wait(|_| true, (SHORT_QUIET, SHORT_PATIENCE)).await?;
        }
        let (mut places, recorder) = (HashMap::new(), self.context.recorder());
        // The request for more rows may fail before the rows ahead of it have been read.
        let (mut before_step, mut before_last_rows) = (recorder.failure_count(), recorder.failure_count());
        loop {
            let known = places.len();
            for (key, row) in rows_of(&self.batch).collect::<Vec<_>>() {
                let end = self.harvest.rows.len();
                // A row may have been a placeholder when it was first drawn.
                match self.harvest.rows.get_mut(*places.entry(key).or_insert(end)) {
                    Some(earlier) => *earlier = row,
                    None => self.add(row)?,
                }
            }
            if places.len() > known {
                (self.harvest.pages, before_last_rows) = (self.harvest.pages + 1, before_step);
            }
            before_step = recorder.failure_count();
            if self.reader.scroll(self.call, berth_see::Way::On).await? {
                self.read().await?;
                if self.batch.is_partly_drawn && (self.batch.is_busy || self.is_loading()) {
                    self.wait(|_| false, (LOOK_EVERY, SHORT_PATIENCE)).await?;
                }
            } else if self.batch.declared.is_some_and(|it| it <= places.len()) {
                return Ok(());
            } else if !self.more_at_the_end(|key| !places.contains_key(&key), quiet).await? {
                stop_if(recorder.failure_count() > before_last_rows, Gap::RequestFailed)?;
                return Ok(());
            }
        }
    }

    /// Waits at the list's end for a row that `is_new`, and says whether one came.
    async fn more_at_the_end(&mut self, is_new: impl Fn(i64) -> bool, quiet: Duration) -> Result<bool, Stop> {
        let has_new = |batch: &Batch| batch.rows.iter().any(|it| is_new(it.key));
        if self.wait(has_new, (SHORT_QUIET, PATIENCE)).await? {
            return Ok(true);
        }
        // A page asks for more when its end comes into view. If it never saw that end leave, it must be shown again.
        self.reader.scroll(self.call, berth_see::Way::Up).await?;
        while self.reader.scroll(self.call, berth_see::Way::On).await? {
            self.read().await?;
            if has_new(&self.batch) {
                return Ok(true);
            }
        }
        self.wait(has_new, (quiet, PATIENCE)).await
    }

    /// Takes each page's rows, and clicks `next`. Returns whether that control itself has said that the list is over.
    async fn turn_pages(&mut self, next: &str) -> Result<bool, Stop> {
        let (mut seen, mut skipped) = (Vec::new(), 0);
        loop {
            seen.push(digest(&self.batch));
            if self.batch.is_partly_drawn {
                let pages = self.harvest.pages;
                self.scroll_through(SHORT_QUIET).await?;
                self.harvest.pages = pages + 1;
            } else {
                self.add_page(skipped)?;
            }
            let (before, rows) = (digest(&self.batch), std::mem::take(&mut self.batch.rows));
            let failures = self.context.recorder().failure_count();
            let mut control = self.control(next).await?;
            // A control is often off while its page is loading.
            if !matches!(control, Next::Ready(_)) {
                self.wait(|_| false, (SHORT_QUIET, SHORT_PATIENCE)).await?;
                control = self.control(next).await?;
            }
            match control {
                Next::Ready(_) if self.harvest.rows.len() == self.limit => {
                    return Err(Stop::Gap(Gap::Limit(self.limit)));
                }
                Next::Ready(control) => self.click(&control).await?,
                // The page was still being drawn, so it is taken again.
                _ if digest(&self.batch) != before
                    && !self.batch.is_partly_drawn
                    && seen.len() < 2 + self.harvest.pages as usize =>
                {
                    self.harvest.rows.truncate(self.harvest.rows.len() - (rows.len() - skipped));
                    self.harvest.pages -= 1;
                    skipped = skipped.min(self.batch.rows.len());
                    continue;
                }
                Next::Disabled => return Ok(true),
                Next::Missing => {
                    self.harvest.lacks_next = self.harvest.pages == 1;
                    return Ok(false);
                }
            }
            if !self
                .wait(|batch| !batch.rows.is_empty() && digest(batch) != before, (QUIET, PATIENCE))
                .await?
            {
                stop_if(self.context.recorder().failure_count() > failures, Gap::RequestFailed)?;
                // A button for more rows may learn only now that there are none.
                let is_over =
                    digest(&self.batch) == before && !matches!(self.control(next).await?, Next::Ready(_));
                return stop_if(!is_over, Gap::Stuck).map(|()| false);
            }
            stop_if(seen.contains(&digest(&self.batch)), Gap::Stuck)?;
            // Such a button leaves the earlier rows, though some may read differently by now.
            let same = rows.iter().zip(&self.batch.rows).filter(|(old, new)| old.cells == new.cells).count();
            skipped =
                if self.batch.rows.len() > rows.len() && same * 2 > rows.len() { rows.len() } else { 0 };
        }
    }

    async fn control(&mut self, next: &str) -> Result<Next, Stop> {
        let (control, is_other) =
            berth_see::next_control(&self.tab, &self.call.stage(PATIENCE), next).await?;
        self.passed_over = self.passed_over.take().or_else(|| self.batch.onward.clone().filter(|_| is_other));
        Ok(control)
    }

    async fn click(&self, control: &Element) -> Result<(), Stop> {
        let (call, place) = (self.call.stage(SHORT_PATIENCE), Place::Element(control.target()?));
        let press =
            Press { button: Button::Left, count: 1, modifiers: Modifiers::parse([])?, hold: Duration::ZERO };
        berth_act::begin_action(self.context);
        Box::pin(Actor::new(self.context, &call, false)?.click(&place, press)).await?;
        Ok(())
    }
}
