//! Windows, frames and timeouts. Each of a session's tabs is a window.

use std::time::Duration;

use berth_browser::{Context, Device, Tab, WeakTab};
use berth_facts::DriverRefusal;
use berth_proto::v1::webdriver_switch::To;
use berth_proto::v1::{self, Outcome};
use berth_reply::Failure;
use berth_types::steps::Move;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::command::Command;
use super::{done, driven};
use crate::configure::{put_in_force, shape_of};
use crate::tool_call::ToolCall;

/// A popup that has begun no navigation after this long is one that its opener writes into.
const POPUP_PATIENCE: Duration = Duration::from_millis(200);

/// The handles of a session's tabs, in their order. A handle is none of Chrome's ids, and outlasts hibernation.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Windows {
    open: Vec<Window>,
    current: String,
    /// Chrome's id of the context that the tabs are in.
    #[serde(skip)]
    context: String,
    last_number: u64,
}

#[derive(Deserialize, Serialize)]
struct Window {
    handle: String,
    /// It does not keep the tab's context in memory.
    #[serde(skip)]
    tab: Option<WeakTab>,
    /// Whether a page has opened it, and the client has not been there yet.
    is_new_popup: bool,
    /// Where the client has put it. No screen shows that.
    position: (i32, i32),
}

impl Window {
    fn tab(&self) -> Option<Tab> {
        Tab::upgrade(self.tab.as_ref()?).filter(|it| !it.is_closed())
    }
}

impl Windows {
    pub(super) async fn of(context: &Context) -> Result<Self, Failure> {
        let mut windows = Self::default();
        windows.catch_up(context).await?;
        windows.open.iter_mut().for_each(|it| it.is_new_popup = false);
        windows.current =
            windows.open.get(context.active_index()).map(|it| it.handle.clone()).unwrap_or_default();
        Ok(windows)
    }

    /// Forgets the tabs that have closed, and gives handles to new ones.
    pub(super) async fn catch_up(&mut self, context: &Context) -> Result<(), Failure> {
        if self.context != context.id() {
            // A session that wakes has its tabs in the same order.
            self.open.iter_mut().for_each(|it| it.tab = None);
            for index in 0..context.tabs().len() {
                let tab = context.tab(index).await?;
                self.open.get_mut(index).into_iter().for_each(|it| it.tab = Some(tab.downgrade()));
            }
            self.context = context.id().into();
        }
        self.open.retain(|it| it.tab().is_some());
        for tab in context.live_tabs() {
            if self.handle_of(tab.target_id()).is_none() {
                self.last_number += 1;
                let handle = format!("window-{}", self.last_number);
                self.open.push(Window {
                    handle,
                    tab: Some(tab.downgrade()),
                    is_new_popup: true,
                    position: (0, 0),
                });
            }
        }
        Ok(())
    }

    fn handle_of(&self, target_id: &str) -> Option<&str> {
        self.open
            .iter()
            .find(|it| it.tab().is_some_and(|tab| tab.target_id() == target_id))
            .map(|it| &*it.handle)
    }

    /// Returns the client's name for a window or a frame, by Chrome's id for it.
    pub(super) fn name_of(&self, id: &str) -> String {
        self.handle_of(id)
            .map_or_else(|| format!("frame-{:.12}", hex::encode(Sha256::digest(id))), Into::into)
    }

    fn named(&mut self, handle: &str) -> Result<&mut Window, Failure> {
        self.open.iter_mut().find(|it| it.handle == handle).ok_or_else(|| DriverRefusal::NoWindow(()).into())
    }

    pub(super) fn current(&self) -> Option<Tab> {
        self.open.iter().find(|it| it.handle == self.current)?.tab()
    }

    fn handles(&self) -> Value {
        self.open.iter().map(|it| &*it.handle).collect()
    }

    fn position(&mut self) -> Result<&mut (i32, i32), Failure> {
        Ok(&mut self.named(&self.current.clone())?.position)
    }
}

pub async fn switch(cx: &ToolCall, args: v1::WebdriverSwitch) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    match args.to.unwrap_or(To::GetTimeouts(())) {
        To::GetTimeouts(()) => return driven(command.driver.timeouts().json()),
        To::SetTimeouts(given) => {
            let timeouts = command.driver.timeouts().with(given);
            *command.driver.timeouts.lock() = timeouts;
        }
        To::GetWindow(()) => return command.window().and_then(|_| driven(&*command.state.windows.current)),
        To::GetWindows(()) => return driven(command.state.windows.handles()),
        To::GetRect(()) => {
            command.free_window().await?;
            return rect(&mut command);
        }
        To::Window(handle) => {
            let is_new = std::mem::take(&mut command.state.windows.named(&handle)?.is_new_popup);
            command.state.windows.current = handle;
            command.leave_frames(0);
            let (tab, soon) = (command.window()?, command.call().limited(POPUP_PATIENCE));
            tab.until(&soon, |state| {
                (!is_new || state.documents > 0 || state.pending.is_some()).then_some(())
            })
            .await;
        }
        To::TopFrame(()) => {
            command.free_window().await?;
            command.leave_frames(0);
        }
        To::ParentFrame(()) => {
            command.free_window().await?;
            command.leave_frames(command.state.frames.len().saturating_sub(1));
        }
        To::FrameIndex(index) => {
            let frame = command.in_frame().await?.frame_at(index).await?;
            enter(&mut command, frame).await?;
        }
        To::FrameElement(name) => {
            let frame = command.in_frame().await?.frame_named(&name).await?;
            enter(&mut command, frame).await?;
        }
    }
    done()
}

async fn enter(command: &mut Command<'_>, frame: berth_browser::Element) -> Result<(), Failure> {
    // This fails for a frame whose site the rules refuse.
    frame.content(&command.call()).await?;
    command.state.frames.push(frame);
    command.state.frame = None;
    Ok(())
}

fn rect(command: &mut Command<'_>) -> Result<Outcome, Failure> {
    let ((x, y), (width, height)) =
        (*command.state.windows.position()?, command.cx.context.device().window());
    driven(json!({ "x": x, "y": y, "width": width, "height": height }))
}

/// Sizes every window of the session, since they share its viewport.
pub async fn resize(cx: &ToolCall, args: v1::WebdriverResize) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    let tab = command.free_window().await?;
    let (was, position) = (cx.session.device(), command.state.windows.position()?);
    let size = (args.width.unwrap_or(was.window().0), args.height.unwrap_or(was.window().1));
    *position = if args.fills_screen() {
        (0, 0)
    } else {
        (args.x.unwrap_or(position.0), args.y.unwrap_or(position.1))
    };
    let device =
        Device { viewport: Device::viewport_in(Some(size).filter(|_| !args.fills_screen())), ..was.clone() };
    if device != was {
        put_in_force(cx, &device).await?;
        cx.trail.add(Move::Device { before: Box::new(shape_of(&was)), after: Box::new(shape_of(&device)) });
        tab.wait(&command.call(), tab.flush()).await?;
    }
    rect(&mut command)
}

/// Opens a tab, and gives its handle.
pub async fn new_window(cx: &ToolCall, args: v1::WebdriverNewWindow) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    command.free_window().await?;
    let tab = cx.site_data().open_tab(&command.call()).await?;
    cx.trail.add(Move::NewTab);
    let windows = &mut command.state.windows;
    windows.catch_up(&cx.context).await?;
    let handle = windows.name_of(tab.target_id());
    windows.named(&handle)?.is_new_popup = false;
    command.window()?;
    driven(handle)
}

/// Closes the current window, and gives the handles of those that are left.
pub async fn close_window(cx: &ToolCall, args: v1::WebdriverCloseWindow) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    command.free_window().await?;
    let index = cx.context.active_index();
    cx.context.close_tab(index, &command.call()).await?;
    cx.trail.add(Move::CloseTab(index));
    command.state.windows.catch_up(&cx.context).await?;
    driven(command.state.windows.handles())
}
