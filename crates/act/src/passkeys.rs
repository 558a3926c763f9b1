//! Finds pages' requests for a passkey, and answers them.

use std::time::Duration;

use berth_browser::{Call, Context, Document, Pace, Result};
use berth_facts::{self as facts, Circumstance, Step};
use berth_passkeys::{Passkey, Refusal, Request, Wish};
use berth_types::steps::Move;
use serde_json::{Value, json};

use crate::input::Press;
use crate::pointer::Place;
use crate::script::{Wishes, passkey_wishes, tell_passkeys};
use crate::settle::{Gesture, Watch};
use crate::taint::authorize_for_credential;
use crate::{Acted, Actor};

const MOST_DOCUMENTS: usize = 60;
/// A frame that hangs must not hold up a search of the others.
const PATIENCE: Duration = Duration::from_secs(1);

/// A request that waits in a document.
#[derive(Clone)]
pub struct PasskeyRequest {
    pub document: Document,
    pub request: Request,
}

impl PasskeyRequest {
    /// Gives the page a credential in its JSON form, or a refusal.
    pub async fn answer(&self, call: &Call, answer: Result<Value, Refusal>) -> Result<()> {
        self.document
            .call(&call.stage(PATIENCE * 5), tell_passkeys(message(self.request.wish(), answer)))
            .await
            .map(drop)
    }
}

fn message(Wish { number, .. }: &Wish, answer: Result<Value, Refusal>) -> Value {
    match answer {
        Ok(credential) => json!({ "number": number, "credential": credential }),
        Err(refusal) => json!({ "number": number, "error": refusal.name(), "message": refusal.to_string() }),
    }
}

/// Asks every document that answers, those of the active tab first.
async fn survey(context: &Context, call: &Call) -> Vec<(Document, Wishes)> {
    let (mut tabs, mut found) = (context.live_tabs(), Vec::new());
    tabs.sort_by_key(|tab| context.shown_tab().as_ref() != Some(tab));
    for tab in tabs.iter().filter(|tab| tab.ready().is_ok()) {
        let mut unasked = Vec::from_iter(tab.document(&call.stage(PATIENCE)).await);
        while let Some(document) = unasked.pop().filter(|_| found.len() < MOST_DOCUMENTS) {
            let call = &call.stage(PATIENCE);
            let Ok(wishes) = document.call(call, passkey_wishes()).await else { continue };
            for id in &wishes.frames {
                unasked.extend(document.element(*id).content(call).await.ok().flatten());
            }
            found.push((document, wishes));
        }
    }
    found
}

/// Lists the requests that wait, the quiet ones last. One that its page may not make is refused here, as Chrome would.
pub async fn passkey_requests(context: &Context, call: &Call) -> Vec<PasskeyRequest> {
    let mut requests = Vec::new();
    for (document, Wishes { wishes, asker, .. }) in survey(context, call).await {
        for wish in wishes.iter().rev().filter_map(|it| serde_json::from_str::<Wish>(it).ok()) {
            match Request::new(wish.clone(), asker.clone()) {
                Ok(request) => requests.push(PasskeyRequest { document: document.clone(), request }),
                Err(refusal) => document.post(tell_passkeys(message(&wish, Err(refusal)))),
            }
        }
    }
    requests.sort_by_key(|it| it.request.wish().is_quiet);
    requests
}

/// Ends [`Context::offer_passkeys`], and refuses the requests that still wait.
pub async fn end_passkey_offer(context: &Context, call: &Call) {
    context.withdraw_passkeys().await;
    for (document, _) in survey(context, call).await {
        document.post(tell_passkeys(json!({ "stop": true })));
    }
}

/// Joins two reports of a page's changes, without the lines that came in the first and went in the second.
fn in_all(first: &str, then: &str) -> String {
    let has =
        |report: &str, sign: &str, text: &str| report.lines().any(|it| it.strip_prefix(sign) == Some(text));
    let lasting = first.lines().filter(|it| !it.strip_prefix("+ ").is_some_and(|text| has(then, "- ", text)));
    let later = then.lines().filter(|it| !it.strip_prefix("- ").is_some_and(|text| has(first, "+ ", text)));
    lasting.chain(later).collect::<Vec<_>>().join("\n")
}

/// Ends the offer of a call that is cancelled.
struct Offer(Option<(Context, Call)>);

impl Drop for Offer {
    fn drop(&mut self) {
        if let Some((context, call)) = self.0.take().filter(|(context, _)| !context.is_attended()) {
            tokio::spawn(async move { end_passkey_offer(&context, &call).await });
        }
    }
}

impl<'a> Actor<'a> {
    /// Clicks, and answers the one request that follows with `passkey`.
    pub async fn click_with_passkey(
        self,
        place: &Place,
        press: Press,
        passkey: &'a Passkey,
    ) -> Result<Acted> {
        let actor = Self { passkey: Some(&passkey.name), ..self };
        let origin = berth_types::web_origin(&actor.tab.url()).unwrap_or_default();
        Box::pin(authorize_for_credential(actor.context, &actor.tab, &origin, &passkey.name)).await?;
        let mut offer = Offer(Some((actor.context.clone(), actor.call.clone())));
        actor.context.offer_passkeys();
        let acting = async {
            let mut clicked = Box::pin(actor.click(place, press)).await?;
            let answered = Box::pin(actor.answer_with(passkey)).await;
            let Acted { action, page, .. } =
                answered.map_err(|it| it.after(Circumstance::ActionWasSent(())))?;
            clicked.action.steps.retain(|it| {
                !matches!(
                    it.kind,
                    Some(
                        Step::NothingChanged(())
                            | Step::NothingChangedInView(())
                            | Step::OnlyLooksChanged(())
                    )
                )
            });
            clicked.action.steps.extend(action.steps);
            clicked.page = clicked.page.into_iter().chain(page).reduce(|first, then| in_all(&first, &then));
            Ok(clicked)
        };
        let acted = acting.await;
        Box::pin(end_passkey_offer(actor.context, actor.call)).await;
        offer.0 = None;
        acted
    }

    async fn answer_with(&self, passkey: &Passkey) -> Result<Acted> {
        let (call, mut pace) =
            (self.call.stage(Duration::from_millis(self.call.allowed_ms())), Pace::default());
        let asked = loop {
            let mut waiting = passkey_requests(self.context, &call).await;
            waiting.retain(|it| it.request.takes(passkey) || !it.request.wish().is_quiet);
            if let Some(first) = waiting.into_iter().min_by_key(|it| !it.request.takes(passkey)) {
                break first;
            } else if !pace.again(&call).await {
                return Ok(Acted::of([Step::PasskeyUnasked(passkey.name.clone())]));
            }
        };
        let (origin, call) = (asked.request.origin(), &self.call.stage(PATIENCE * 5));
        // A script of the agent's could have its own challenge signed, and so sign in from anywhere.
        authorize_for_credential(self.context, &asked.document.tab()?, origin, &passkey.name).await?;
        let (answer, used) = (
            asked.request.sign(passkey),
            facts::PasskeyUse { name: passkey.name.clone(), origin: origin.into() },
        );
        let step = if answer.is_ok() { Step::PasskeyGiven(used) } else { Step::PasskeyUnfit(used) };

        let actor = Actor { call, tab: self.tab.clone(), ..*self };
        let watch = Watch::begin(&actor, &self.tab.document(call).await?, Gesture::Passkey).await?;
        self.tab.setup().count_act();
        if answer.is_ok() {
            self.call.trail().add(Move::Passkey(passkey.name.clone()));
        }
        watch.ask_of(&asked.document, tell_passkeys(message(asked.request.wish(), answer))).await?;
        // The opener of a popup goes on only when that has done its part.
        if let Some(popup) = asked.document.tab().ok().filter(|it| *it != self.tab) {
            popup.until(&call.stage(PATIENCE * 2), |state| state.obstacle().map(drop)).await;
        }
        watch.finish([step]).await
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_was_shown_only_while_the_page_waited_is_no_change() {
        assert_eq!(super::in_all("- Idle\n+ Working", "- Working\n+ Signed in"), "- Idle\n+ Signed in");
    }
}
