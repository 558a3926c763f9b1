//! `new_page`, `list_pages`, `switch_tab` and `close_tab`.

use std::time::Duration;

use berth_browser::Tab;
use berth_facts::CallNote;
use berth_proto::v1;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Outcome, PageList, TabSummary, page_list};
use berth_reply::Failure;
use berth_types::steps::Move;
use berth_types::text::{address, quoted};
use parking_lot::Mutex;

use super::navigation::visit;
use crate::arguments::given;
use crate::local_pages;
use crate::tool_call::ToolCall;

const TIMEOUT: Duration = Duration::from_secs(10);

/// The address that a tab was opened for and did not reach. Another try takes that tab, rather than leave one more.
#[derive(Default)]
pub(crate) struct LeftOver(Mutex<Option<String>>);

impl LeftOver {
    pub(crate) fn of(tab: &Tab) -> &Self {
        tab.data().get()
    }

    pub(crate) fn clear(&self) {
        self.0.lock().take();
    }
}

pub async fn new_page(cx: &ToolCall, args: v1::NewPage) -> Result<Outcome, Failure> {
    let url = given(args.url.clone());
    if let Some(url) = &url {
        local_pages::address(cx, url).await?;
    }
    let tab = match cx.context.active_tab() {
        Ok(tab) if url.is_some() && *LeftOver::of(&tab).0.lock() == url => tab,
        _ => cx.site_data().open_tab(&cx.call(TIMEOUT)).await.inspect(|_| cx.trail.add(Move::NewTab))?,
    };
    let page = match url {
        Some(url) => visit(cx, &url, args.observe()).await.inspect_err(|failure| {
            *LeftOver::of(&tab).0.lock() = (failure.code() != v1::ErrorCode::Timeout).then(|| url.clone());
            tab.note(CallNote::NewTabStays(()));
        })?,
        None => None,
    };
    Ok(Outcome { page, ..active(cx) })
}

pub fn switch_tab(cx: &ToolCall, args: v1::SwitchTab) -> Result<Outcome, Failure> {
    cx.context.switch_to(args.tab_index as usize, &cx.call(TIMEOUT))?;
    Ok(active(cx))
}

fn active(cx: &ToolCall) -> Outcome {
    let Some((index, tab)) = (0..).zip(cx.context.tabs()).find(|(_, tab)| tab.active) else {
        return Outcome { text: "No tab is left.".into(), ..Outcome::default() };
    };
    let text = format!("Tab {index} is active, at {}.", tab.url);
    Outcome { text, data: Some(Data::Tab(TabSummary { index, url: tab.url })), ..Outcome::default() }
}

pub async fn list_pages(cx: &ToolCall) -> Outcome {
    let mut tabs = cx.context.pages(&cx.call(TIMEOUT)).await;
    tabs.iter_mut()
        .filter(|tab| cx.permit.sites().judge_url(&tab.url).is_err())
        .for_each(|tab| tab.title.clear());
    let lines: Vec<_> = (tabs.iter().enumerate())
        .map(|(index, tab)| {
            let mark = if tab.active { '*' } else { ' ' };
            format!("{mark} {index}: {} {}", quoted(&tab.title, 100), address(&tab.url))
        })
        .collect();
    let text = if lines.is_empty() { "No tab is open.".into() } else { lines.join("\n") };
    let pages = (0..).zip(tabs).map(|(index, tab)| page_list::Page {
        index,
        url: tab.url,
        title: tab.title,
        active: tab.active,
    });
    Outcome { text, data: Some(Data::Pages(PageList { pages: pages.collect() })), ..Outcome::default() }
}

pub async fn close_tab(cx: &ToolCall, args: v1::CloseTab) -> Result<Outcome, Failure> {
    let index = args.tab_index as usize;
    cx.context.close_tab(index, &cx.call(TIMEOUT)).await?;
    cx.trail.add(Move::CloseTab(index));
    Ok(Outcome { text: format!("Closed tab {index}. {}", active(cx).text), ..Outcome::default() })
}
