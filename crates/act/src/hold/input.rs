//! The deeds of the tools that send input. Each function returns only if its action may be sent.

use std::fs::File;
use std::path::PathBuf;

use berth_browser::{Document, Element, PageTool, Rerun, Result, Target};
use berth_facts::{ActRefusal, DatumName, Proposed};
use berth_policy::judge;
use berth_policy::judge::{Control, Reason};
use berth_types::text::quoted;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::controls::gravest;
use super::{Deed, Shown};
use crate::credential::Credential;
use crate::input::Press;
use crate::keys::Chord;
use crate::script::{Facts, Point, Struck, StruckByKey};
use crate::{Actor, script};

const DEEPEST_FRAME: usize = 20;

/// A point in the viewport of a document.
pub(crate) type Spot<'a> = (&'a Document, Point);

/// A press that was authorized before the pointer moved.
pub(crate) struct AuthorizedPress {
    deed: Deed,
    press: Press,
}

/// Text for a field, or for whichever has the focus.
pub(crate) struct Entry<'a> {
    pub(crate) target: Option<&'a Target>,
    pub(crate) text: String,
    pub(crate) credential: Option<&'a Credential>,
}

impl Actor<'_> {
    pub(crate) fn is_judged(&self) -> bool {
        self.call.permit().is_judged()
    }

    async fn authorize(&self, deed: &Deed) -> Result<()> {
        Box::pin(deed.authorize(self.context, Some(&self.tab), self.call)).await
    }

    /// The element at a spot, through any frames there, and the controls that a press on it sets off.
    async fn struck_at(&self, (document, mut point): Spot<'_>) -> Result<(Element, Vec<Facts>)> {
        let (mut document, call) = (document.clone(), &self.call.attempt());
        for _ in 0..DEEPEST_FRAME {
            let Struck { hit, facts, inner } = document.call(call, script::struck_at(point)).await?;
            let hit = document.element(hit);
            let content = if inner.is_some() { hit.content(call).await? } else { None };
            let Some(within) = content.zip(inner) else { return Ok((hit, facts)) };
            (document, point) = within;
        }
        Err(ActRefusal::TooManyFrames(()).into())
    }

    async fn pressing(
        &self,
        spot: Spot<'_>,
        press: Press,
        named: Option<&Element>,
    ) -> Result<(Element, Deed)> {
        let (hit, facts) = self.struck_at(spot).await?;
        let Press { button, count, modifiers, .. } = press;
        let propose = |control| Proposed::Click { modifiers: modifiers.to_string(), button, count, control };
        let mut deed = gravest(&hit.document, &self.call.attempt(), propose, facts, judge::pressing).await?;
        deed.rerun = named.map(Element::reference).transpose()?.map(Rerun::Click);
        if let Some(name) = self.passkey {
            deed.reason = deed.reason.or(Some(Reason::Change));
            deed = deed.with(DatumName::Given("Passkey".into()), name, Shown::Credential);
        }
        Ok((hit, deed))
    }

    /// `named` is the element that was asked for, if it was no point.
    pub(crate) async fn authorize_press(
        &self,
        spot: Spot<'_>,
        press: Press,
        named: Option<&Element>,
    ) -> Result<Option<AuthorizedPress>> {
        if !self.is_judged() {
            return Ok(None);
        }
        let (_, deed) = Box::pin(self.pressing(spot, press, named)).await?;
        self.authorize(&deed).await.map(|()| Some(AuthorizedPress { deed, press }))
    }

    /// Looks again once the pointer is there, and keeps the press from anything else. Gives the guard's document.
    pub(crate) async fn reauthorize_press(
        &self,
        before: Option<&AuthorizedPress>,
        spot: Spot<'_>,
        named: Option<&Element>,
    ) -> Result<Option<Document>> {
        let Some(AuthorizedPress { deed: before, press }) = before else { return Ok(None) };
        let (Element { document, id }, deed) = Box::pin(self.pressing(spot, *press, named)).await?;
        if (deed.substance(), deed.reason) != (before.substance(), before.reason) {
            self.authorize(&deed).await?;
        }
        let call = &self.call.attempt();
        if named.is_none() || document != *spot.0 {
            document.call(call, script::guard_press(id)).await?;
        }
        // A link passes `strict` only because no script of the page's will hear of the click.
        if deed.reason.is_none() && self.call.permit().holds(Reason::Change) {
            document.call(call, script::mute_press()).await?;
        }
        Ok(Some(document))
    }

    /// Judges a key that is about to go to the focused element of `document`.
    pub(crate) async fn authorize_key(
        &self,
        document: &Document,
        chord: &Chord,
        named: Option<&Element>,
    ) -> Result<()> {
        if !self.is_judged() {
            return Ok(());
        }
        // The key goes to the innermost frame that has the focus, whatever was named.
        let focused = self.focused().await?.map(|(element, _)| element.document);
        let (document, call) = (focused.as_ref().unwrap_or(document), &self.call.attempt());
        let (key, alt, command) = chord.for_script();
        let StruckByKey { effect, facts } =
            document.call(call, script::struck_by_key(key, alt, command)).await?;
        let judge = |control: &Control| {
            Some(match effect.as_str() {
                _ if chord.to_string() == "Shift+Delete" && effect != "edit" => Reason::Deletion,
                "press" => judge::pressing(control).unwrap_or(Reason::Change),
                "guess" => judge::pressing(control).map_or(Reason::Unknown, |it| it.min(Reason::Unknown)),
                "choose" => judge::choosing(control),
                "edit" => Reason::Change,
                _ => Reason::Unknown,
            })
        };
        let propose = |control| Proposed::Key { chord: chord.to_string(), control };
        let mut deed = gravest(document, call, propose, facts, judge).await?;
        deed.rerun = named
            .filter(|_| chord.to_string() == "Enter")
            .map(Element::reference)
            .transpose()?
            .map(Rerun::Enter);
        self.authorize(&deed).await
    }

    /// Judges typing, which only `strict` holds. What follows it is judged when it comes.
    pub(crate) async fn authorize_entries(&self, entries: &[Entry<'_>], submit: bool) -> Result<()> {
        let (permit, call) = (self.call.permit(), &self.call.attempt());
        if !permit.holds(Reason::Change) && permit.unused_yes().is_none() {
            return Ok(());
        }
        let action = Proposed::Fill { submits: submit };
        let mut deed = Deed { has_steps: true, ..Deed::in_tab(&self.tab, Reason::Change, action) };
        for (index, Entry { target, text, credential }) in entries.iter().enumerate() {
            let found = match target {
                // A later field may come only once the first is filled.
                Some(target) if index > 0 => target.find(&self.tab, call).await.ok(),
                Some(target) => Some(self.existing(target).await?),
                None => self.focused().await?.map(|(element, _)| element),
            };
            let (mut name, mut is_secret) =
                (target.map(|it| quoted(it.text(), 200)).unwrap_or_default(), false);
            if let Some(Element { document, id }) = &found {
                (name, is_secret) = document.call(call, script::entry_facts(*id)).await?;
                deed.bound.push(format!("{} {id}", document.serial()));
            }
            deed.element = deed.element.or(found);
            deed = match credential {
                Some(credential) => deed.with(DatumName::Given(name), &credential.name, Shown::Credential),
                None => deed.with(
                    DatumName::Given(name),
                    text,
                    if is_secret { Shown::Hidden } else { Shown::Whole },
                ),
            };
        }
        self.authorize(&deed).await
    }

    async fn about(
        &self,
        element: &Element,
        propose: impl FnOnce(String) -> Proposed,
        judge: impl Fn(&Control) -> Reason,
    ) -> Result<Deed> {
        let call = &self.call.attempt();
        let facts = element.document.call(call, script::facts(element.id)).await?;
        Box::pin(gravest(&element.document, call, propose, facts, |it| Some(judge(it)))).await
    }

    pub(crate) async fn authorize_choice(&self, list: &Element, values: &[String]) -> Result<()> {
        if !self.is_judged() {
            return Ok(());
        }
        let choice = values.join(", ");
        let judge = |it: &Control| {
            judge::choosing(&Control { label: format!("{choice} {}", it.label), ..it.clone() })
        };
        let mut deed = self.about(list, |control| Proposed::Choose { control }, judge).await?.with(
            DatumName::Choice,
            &choice,
            Shown::Whole,
        );
        (deed.rerun, deed.has_steps) = (Some(Rerun::Select(list.reference()?, values.to_vec())), true);
        self.authorize(&deed).await
    }

    /// A drag that ends where it began is a click.
    pub(crate) async fn authorize_drag(&self, from: Spot<'_>, to: Result<Element, Spot<'_>>) -> Result<()> {
        let (hit, facts) = self.struck_at(from).await?;
        let judge =
            |it: &Control| Some(judge::pressing(it).map_or(Reason::Unknown, |it| it.min(Reason::Unknown)));
        let mut from = String::new();
        let propose = |control| {
            from = control;
            Proposed::default()
        };
        let mut deed = Box::pin(gravest(&hit.document, &self.call.attempt(), propose, facts, judge)).await?;
        let end = match to {
            Ok(element) => element,
            Err(spot) => self.struck_at(spot).await?.0,
        };
        let end = self.about(&end, |to| Proposed::Drag { from, to }, judge::dropping_on).await?;
        deed.bound.push(end.substance().to_string());
        (deed.action, deed.reason) = (end.action, deed.reason.min(end.reason));
        self.authorize(&deed).await
    }

    /// `chooser` tells the open file chooser from any other.
    pub(crate) async fn authorize_upload(
        &self,
        to: Option<&Element>,
        chooser: String,
        files: &[PathBuf],
    ) -> Result<()> {
        let mut deed = match to {
            Some(element) => {
                self.about(element, |it| Proposed::Upload { control: Some(it) }, |_| Reason::Upload).await?
            }
            None => Deed::in_tab(&self.tab, Reason::Upload, Proposed::Upload { control: None }),
        };
        (deed.has_steps, deed.address) = (true, None);
        deed.bound.push(chooser);
        for path in files.iter().cloned() {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let reading = tokio::task::spawn_blocking(|| {
                let mut digest = Sha256::new();
                std::io::copy(&mut File::open(path)?, &mut digest)
                    .map(|size| (size, hex::encode(digest.finalize())))
            });
            let unread = || ActRefusal::FileUnread(name.clone());
            let (size, digest) = reading.await.ok().and_then(Result::ok).ok_or_else(unread)?;
            deed.bound.push(digest);
            deed = deed.with(DatumName::File, name, Shown::File(size));
        }
        self.authorize(&deed).await
    }

    /// Judges the answer to a dialog. Only OK in a `confirm` or `prompt` says yes to anything.
    pub(crate) async fn authorize_answer(&self, accept: bool, text: Option<&str>) -> Result<()> {
        let dialog = self.tab.state().dialog.clone().filter(|_| self.is_judged());
        let Some(dialog) = dialog else { return Ok(()) };
        let reason = judge::answering(&dialog.message);
        let mut deed = Deed::in_tab(&self.tab, reason, Proposed::AcceptDialog { kind: dialog.kind.clone() });
        deed.reason = deed.reason.filter(|_| accept && matches!(dialog.kind.as_str(), "confirm" | "prompt"));
        deed.url = dialog.url;
        deed = deed.with(DatumName::Question, dialog.message, Shown::Redacted);
        if dialog.kind == "prompt" {
            let shown = if reason == Reason::Secret { Shown::Hidden } else { Shown::Whole };
            deed = deed.with(DatumName::Answer, text.unwrap_or(&dialog.default_prompt), shown);
        }
        // A page that waits on a dialog cannot be pictured.
        Box::pin(deed.authorize(self.context, None, self.call)).await
    }

    pub(crate) async fn authorize_page_tool(&self, tool: &PageTool, input: &Value) -> Result<()> {
        if !self.is_judged() {
            return Ok(());
        }
        let reason =
            if tool.only_fills_in() { Reason::Change } else { judge::calling(&tool.name, &tool.description) };
        let mut deed = Deed::in_tab(&self.tab, reason, Proposed::PageTool { name: tool.name.clone() });
        deed.bound.push(tool.frame_id.clone());
        deed = deed.with(DatumName::Description, &tool.description, Shown::Whole);
        for (name, value) in input.as_object().into_iter().flatten() {
            deed = deed.with(
                DatumName::Given(name.clone()),
                value.as_str().map_or_else(|| value.to_string(), str::to_owned),
                Shown::Redacted,
            );
        }
        self.authorize(&deed).await
    }
}
