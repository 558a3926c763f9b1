//! Changes the device of a context whose pages are running.

use std::time::Duration;

use berth_cdp::protocol::runtime;
use berth_cdp::{AnyCommand, Ignored};
use berth_facts::BrowserRefusal;
use berth_policy::Permit;
use berth_record::Recorder;
use futures_util::future::join_all;
use serde_json::json;
use tokio::time::timeout;

use crate::attach::{Attachment, Device, Kind};
use crate::context::{Context, permission};
use crate::error::{Error, Result};
use crate::hidden::HiddenPage;
use crate::invocation::Evaluated;
use crate::targets::within_deadline;

/// A page that is busy for longer takes its new settings when it is free.
const PATIENCE: Duration = Duration::from_secs(3);

impl Context {
    /// Returns each mock with the number of requests that it has met in this context.
    pub fn mocks(&self) -> Vec<(berth_types::Mock, u64)> {
        self.setup().mocks()
    }

    /// Puts `kit` in force. Returns false if a busy page has not confirmed it yet.
    pub async fn equip(&self, _permit: &Permit, kit: berth_types::Kit) -> bool {
        self.setup().clone().equip(kit).await
    }

    /// Has the active tab's requests go past the cache, or ends that unless the kit needs it.
    pub fn bypass_cache(&self, bypasses: bool) {
        let is_disabled = bypasses || self.setup().needs_every_request();
        for session in self.active_tab().iter().flat_map(|tab| tab.page_sessions()) {
            session.post_repeatable(berth_cdp::protocol::network::SetCacheDisabledParams::new(is_disabled));
        }
    }

    pub fn device(&self) -> Device {
        self.setup().device().clone()
    }

    pub fn recorder(&self) -> &Recorder {
        &self.setup().recorder
    }

    /// Fails unless Chrome knows the device's locale and time zone, which it then spells as Chrome does.
    pub async fn check_device(&self, _permit: &Permit, device: &mut Device) -> Result<()> {
        let (now, was) = (&mut device.emulation, self.device().emulation);
        let locale = now.locale.as_mut().filter(|it| was.locale.as_ref() != Some(it));
        let timezone = now.timezone.as_mut().filter(|it| was.timezone.as_ref() != Some(it));
        if locale.is_none() && timezone.is_none() {
            return Ok(());
        }
        let page = HiddenPage::open(self.root(), self.id()).await?;
        let ask = async |expression: String| {
            let asked = page.session().send::<Evaluated>(runtime::EvaluateParams::new(expression));
            Ok::<_, Error>(
                within_deadline(asked)
                    .await?
                    .returned()
                    .ok()
                    .and_then(|it| it.value.as_str().map(str::to_owned)),
            )
        };

        if let Some(locale) = locale {
            let known = ask(format!(
                "Intl.DateTimeFormat.supportedLocalesOf({})[0]",
                json!(locale.replace('_', "-"))
            ));
            *locale = known.await?.ok_or_else(|| BrowserRefusal::UnknownLocale(locale.clone()))?;
        }
        if let Some(timezone) = timezone {
            let known = ask(format!(
                "Intl.DateTimeFormat('en', {}).resolvedOptions().timeZone",
                json!({ "timeZone": timezone })
            ));
            // An offset is a zone to a script, but not one that Chrome can be in.
            let known = known.await?.filter(|it| it.starts_with(char::is_alphabetic));
            *timezone = known.ok_or_else(|| BrowserRefusal::UnknownTimeZone(timezone.clone()))?;
        }
        Ok(())
    }

    /// New targets have `device` from now on. False if a present one has not confirmed it yet.
    pub async fn configure(&self, _permit: &Permit, device: Device) -> bool {
        let context = self.clone();
        // In a task of its own, so that a cancelled call leaves no page half changed.
        tokio::spawn(async move { context.change_to(device).await }).await.unwrap_or(false)
    }

    async fn change_to(&self, device: Device) -> bool {
        let setup = self.setup();
        let before = setup.device.send_replace(device.clone());
        let all = setup.attachments();
        let _ = timeout(PATIENCE, join_all(self.grant_permissions(Some(&before)))).await;
        if device.place() != before.place() {
            let _ = timeout(PATIENCE, join_all(all.iter().map(|it| it.tell(Device::no_place())))).await;
        }
        let change = async |attachment: &Attachment| {
            let told = attachment.tell(device.commands(attachment.kind, &setup.identity, Some(&before)));
            // A window gives its own size to the picture, which for a magnified one is too small.
            let is_reshaped = (device.viewport, device.scale()) != (before.viewport, before.scale());
            if attachment.kind == Kind::Tab && !device.magnified && is_reshaped {
                setup.fit_window(&attachment.target_id).await;
            }
            told.await;
            if device.emulation.stealth != before.emulation.stealth {
                attachment.console.is_heard(device.emulation.stealth).await;
            }
        };
        timeout(PATIENCE, join_all(all.iter().map(|it| change(it)))).await.is_ok()
    }

    /// Tells Chrome of the permissions that differ from those `before`, or from a new context's.
    pub(crate) fn grant_permissions(&self, before: Option<&Device>) -> Vec<berth_cdp::Reply<Ignored>> {
        let has = |device: &Device, name: &str| {
            let emulation = &device.emulation;
            emulation.permissions.iter().any(|it| it == name)
                || (name == "geolocation" && emulation.geolocation.is_some())
        };
        let now = self.device();
        // Unanswered, a request for the position would wait for ever in an attached Chrome.
        let differs = |name: &&str| {
            before.map_or(has(&now, name) || *name == "geolocation", |it| has(it, name) != has(&now, name))
        };
        let tell = |name| self.root().send_repeatable(permission(name, has(&now, name), self.id()));
        crate::attach::PERMISSIONS.into_iter().filter(differs).map(tell).collect()
    }

    /// A popup chooses the size of its window, which must still hold the viewport.
    pub(crate) fn fit_popup(&self, target_id: String) {
        let setup = self.setup().clone();
        tokio::spawn(async move { setup.fit_window(&target_id).await });
    }
}

impl Attachment {
    /// Sends the commands at once.
    fn tell(&self, commands: Vec<AnyCommand>) -> impl Future<Output = ()> + use<> {
        let sent: Vec<_> =
            commands.into_iter().map(|it| self.session.send_repeatable::<Ignored>(it)).collect();
        async { drop(join_all(sent).await) }
    }
}
