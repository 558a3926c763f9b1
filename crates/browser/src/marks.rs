//! Tracks which pages an agent's script can have reached, and which were given a secret.
//!
//! A script outlives its own document in three ways: it writes itself into a same-origin popup or
//! opener, it comes back with its page from Chrome's back/forward cache, or it installs a service
//! worker that answers for later pages. This module follows all three from Chrome's events. It does no I/O.

use std::collections::{BTreeSet, HashMap, VecDeque};

use berth_types::web_origin;

/// Chrome keeps far fewer pages of one tab in its back/forward cache.
const MAX_EARLIER_PAGES: usize = 20;
/// Chrome allows a page no more frames than this.
const MAX_FRAME_ORIGINS: usize = 1000;

/// The marks of all tabs of one context.
#[derive(Default)]
pub struct Marks {
    tabs: HashMap<String, TabMarks>,
    /// The origins in which a script has run since their service workers were last removed.
    scripted_origins: BTreeSet<String>,
    /// Whether an init script or a mock can put code into any page.
    has_standing_code: bool,
}

#[derive(Default)]
struct TabMarks {
    /// Tabs of one group can hold references to each other's windows.
    group: String,
    page: Page,
    earlier: VecDeque<Page>,
    /// The loader and origin of a coming document that a suspect service worker has supplied.
    supplied: Option<(String, String)>,
    /// The number of navigations after which the tab stops bypassing service workers.
    bypass_for: u8,
}

/// A tab's main document together with its frames.
#[derive(Default)]
struct Page {
    /// Chrome's id of the navigation that made it. It is empty for a new tab's blank document.
    loader: String,
    /// Whether its address names no web origin, so that it can have inherited any.
    is_blank: bool,
    /// The origins of the documents that it has shown, in any frame.
    origins: BTreeSet<String>,
    /// The origins in which a script of the agent's may be running in it.
    scripts: BTreeSet<String>,
    has_secret: bool,
}

impl Page {
    fn is_open_to(&self, origin: &str) -> bool {
        self.is_blank || self.origins.contains(origin)
    }
}

impl Marks {
    /// Adds a tab. `opener` is given only if the two can reach each other's windows.
    pub fn open(&mut self, tab: &str, opener: Option<&str>) {
        let group = opener.and_then(|it| self.tabs.get(it)).map_or(tab, |it| &it.group).to_owned();
        let page = Page { is_blank: true, ..Page::default() };
        self.tabs.insert(tab.into(), TabMarks { group, page, ..TabMarks::default() });
        self.spread(tab);
    }

    pub(crate) fn close(&mut self, tab: &str) {
        self.tabs.remove(tab);
    }

    /// Notes a tab's new main document. Returns true if the tab should now stop bypassing service workers.
    pub(crate) fn commit(&mut self, tab: &str, loader: &str, url: &str) -> bool {
        let Some(marks) = self.tabs.get_mut(tab).filter(|it| it.page.loader != loader) else { return false };
        let left = std::mem::take(&mut marks.page);
        let cached = marks.earlier.iter().position(|it| it.loader == loader);
        let origin = web_origin(url);
        marks.page = cached.and_then(|at| marks.earlier.remove(at)).unwrap_or_else(|| {
            // A script can write a blob, and a tab's first page takes over the blank one's window.
            let survives = |script: &&String| {
                url.starts_with("blob:") || (left.loader.is_empty() && origin.as_ref() == Some(script))
            };
            let supplied = marks.supplied.take().filter(|(by, _)| by == loader).map(|(_, origin)| origin);
            Page {
                loader: loader.into(),
                is_blank: origin.is_none() && !url.starts_with("chrome-error:"),
                scripts: left.scripts.iter().filter(survives).cloned().chain(supplied).collect(),
                origins: origin.iter().cloned().collect(),
                has_secret: left.loader.is_empty() && left.has_secret,
            }
        });
        marks.earlier.push_front(left);
        marks.earlier.truncate(MAX_EARLIER_PAGES);
        let ends_bypass = marks.bypass_for == 1;
        marks.bypass_for = marks.bypass_for.saturating_sub(1);
        self.spread(tab);
        ends_bypass
    }

    /// Notes that a frame of the tab shows `url`.
    pub(crate) fn show_in_frame(&mut self, tab: &str, url: &str) {
        if let (Some(marks), Some(origin)) = (self.tabs.get_mut(tab), web_origin(url))
            && marks.page.origins.len() < MAX_FRAME_ORIGINS
            && marks.page.origins.insert(origin)
        {
            self.spread(tab);
        }
    }

    /// Notes that a service worker has supplied the document at `url`. `loader` is given for a main document.
    pub(crate) fn worker_supplied_document(&mut self, tab: &str, url: &str, loader: Option<&str>) {
        let origin = web_origin(url).filter(|origin| self.scripted_origins.contains(origin));
        let (Some(marks), Some(origin)) = (self.tabs.get_mut(tab), origin) else { return };
        match loader {
            Some(loader) => marks.supplied = Some((loader.into(), origin)),
            None => drop(marks.page.scripts.insert(origin)),
        }
        self.spread(tab);
    }

    /// Notes that a service worker has answered another request of the tab's page, such as for a script.
    pub(crate) fn worker_supplied_resource(&mut self, tab: &str) {
        let Some(TabMarks { page, .. }) = self.tabs.get_mut(tab) else { return };
        page.scripts.extend(page.origins.intersection(&self.scripted_origins).cloned());
        self.spread(tab);
    }

    pub fn run_script(&mut self, tab: &str, origin: &str) {
        if let Some(marks) = self.tabs.get_mut(tab) {
            marks.page.scripts.insert(origin.into());
            self.spread(tab);
        }
    }

    /// Marks every page, from now until the code is gone. A page keeps its mark for as long as it lives.
    pub(crate) fn set_standing_code(&mut self, has_code: bool) {
        self.has_standing_code = has_code;
        self.tabs.keys().cloned().collect::<Vec<_>>().iter().for_each(|tab| self.spread(tab));
    }

    pub fn has_standing_code(&self) -> bool {
        self.has_standing_code
    }

    /// Marks every page in the group of `tab` that a script in that group can write into.
    fn spread(&mut self, tab: &str) {
        let Some(group) = self.tabs.get(tab).map(|it| it.group.clone()) else { return };
        let mut members: Vec<_> = self.tabs.values_mut().filter(|it| it.group == group).collect();
        for TabMarks { page, .. } in members.iter_mut().filter(|_| self.has_standing_code) {
            page.scripts.extend(page.origins.iter().cloned().chain(page.is_blank.then(|| "null".into())));
        }
        let scripts: BTreeSet<_> = members.iter().flat_map(|it| &it.page.scripts).cloned().collect();
        for TabMarks { page, .. } in &mut members {
            let reaching: Vec<_> = scripts.iter().filter(|origin| page.is_open_to(origin)).cloned().collect();
            page.scripts.extend(reaching);
        }
        self.scripted_origins.extend(scripts.iter().filter_map(|origin| web_origin(origin)));
    }

    /// Declares the tab's page free of scripts, for a caller that has made sure of that.
    pub fn clear_scripts(&mut self, tab: &str) {
        self.tabs.get_mut(tab).into_iter().for_each(|it| it.page.scripts.clear());
    }

    pub(crate) fn give_secret(&mut self, tab: &str) {
        self.tabs.get_mut(tab).into_iter().for_each(|it| it.page.has_secret = true);
    }

    /// Sets for how many more navigations the tab bypasses service workers, and returns the earlier number.
    pub(crate) fn bypass_for(&mut self, tab: &str, navigations: u8) -> u8 {
        self.tabs.get_mut(tab).map_or(0, |it| std::mem::replace(&mut it.bypass_for, navigations))
    }

    pub fn has_secret(&self, tab: &str) -> bool {
        self.tabs.get(tab).is_some_and(|it| it.page.has_secret)
    }

    pub fn is_scripted(&self, tab: &str) -> bool {
        self.tabs.get(tab).is_some_and(|it| !it.page.scripts.is_empty())
    }

    pub fn is_scripted_in(&self, tab: &str, origin: &str) -> bool {
        self.tabs.get(tab).is_some_and(|it| it.page.scripts.contains(origin))
    }

    /// Whether two tabs can hold references to each other's windows. A tab is in its own group.
    pub(crate) fn share_group(&self, tab: &str, other: &str) -> bool {
        self.tabs.get(tab).zip(self.tabs.get(other)).is_some_and(|(one, other)| one.group == other.group)
    }

    /// Whether a script of `origin` in `tab` could read a document of `other`.
    pub fn reaches(&self, tab: &str, origin: &str, other: &str) -> bool {
        self.share_group(tab, other) && self.tabs.get(other).is_some_and(|it| it.page.is_open_to(origin))
    }

    /// Whether any origin may have a service worker that a script has installed.
    pub fn suspects_workers(&self) -> bool {
        !self.scripted_origins.is_empty()
    }

    /// The origins whose service workers and caches may hold the code of a script.
    pub fn suspect_origins(&self) -> &BTreeSet<String> {
        &self.scripted_origins
    }

    /// Notes that scripts ran in these origins under an earlier listener.
    pub fn suspect(&mut self, origins: impl IntoIterator<Item = String>) {
        self.scripted_origins.extend(origins);
    }

    /// The origins in which a script has run, and no longer runs.
    pub(crate) fn origins_to_clean(&self) -> Vec<String> {
        self.scripted_origins.iter().filter(|origin| !self.runs_in(origin)).cloned().collect()
    }

    /// Notes that the origin's service workers have been removed.
    pub(crate) fn cleaned(&mut self, origin: &str) {
        if !self.runs_in(origin) {
            self.scripted_origins.remove(origin);
        }
    }

    fn runs_in(&self, origin: &str) -> bool {
        self.tabs.values().any(|it| it.page.scripts.contains(origin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHOP: &str = "https://shop.example";
    const SSO: &str = "https://sso.example";

    fn scripted_shop() -> Marks {
        let mut marks = Marks::default();
        marks.open("tab", None);
        marks.commit("tab", "first", SHOP);
        marks.run_script("tab", SHOP);
        marks
    }

    #[test]
    fn marks_end_with_their_page_and_return_with_it() {
        let mut marks = scripted_shop();
        marks.commit("tab", "second", SHOP);
        marks.give_secret("tab");
        assert_eq!((marks.is_scripted("tab"), marks.has_secret("tab")), (false, true));
        marks.commit("tab", "first", SHOP);
        assert_eq!((marks.is_scripted("tab"), marks.has_secret("tab")), (true, false));
        marks.commit("tab", "blob", "blob:https://shop.example/1");
        assert!(marks.is_scripted("tab"));
        marks.commit("tab", "second", SHOP);
        assert_eq!((marks.is_scripted("tab"), marks.has_secret("tab")), (false, true));
    }

    #[test]
    fn a_script_passes_between_an_opener_and_a_popup_of_its_origin_only() {
        let mut marks = scripted_shop();
        marks.open("popup", Some("tab"));
        for round in ["a", "b"] {
            marks.commit("popup", round, SHOP);
            marks.commit("tab", round, SHOP);
            assert!(marks.is_scripted("tab") && marks.is_scripted("popup"));
        }
        marks.commit("popup", "c", SSO);
        assert!(!marks.is_scripted("popup"));
        marks.commit("tab", "c", SHOP);
        assert!(!marks.is_scripted("tab"));
        marks.run_script("tab", SHOP);
        marks.show_in_frame("popup", SHOP);
        assert!(marks.is_scripted("popup"));
    }

    #[test]
    fn a_service_worker_is_suspect_until_its_origin_is_cleaned() {
        let mut marks = scripted_shop();
        assert!(marks.origins_to_clean().is_empty());
        marks.worker_supplied_document("tab", SHOP, Some("second"));
        marks.commit("tab", "second", SHOP);
        assert!(marks.is_scripted("tab"));
        marks.commit("tab", "third", SHOP);
        assert_eq!(marks.origins_to_clean(), [SHOP]);
        marks.cleaned(SHOP);
        marks.worker_supplied_resource("tab");
        assert!(!marks.is_scripted("tab") && !marks.suspects_workers());
    }
}
