//! Adds to a tool's result what became of the requests that it set off.

use berth_act::{ActionStart, Shortfall};
use berth_browser::Context;
use berth_browser::unsafe_requests::Purpose;
use berth_facts as facts;
use berth_facts::{ActRefusal, Circumstance};
use berth_proto::v1;
use berth_proto::v1::Outcome;
use berth_proto::v1::shortfall::Cause;
use berth_reply::Failure;

/// The requests that a running call answers for. `Effects` in `declare.proto` explains each kind.
pub(super) enum Effects {
    None,
    OfEarlierAction,
    OfNavigation(ActionStart),
    OfAction(ActionStart),
}

impl Effects {
    pub(super) fn begin(context: &Context, declared: v1::Effects) -> Self {
        match declared {
            v1::Effects::None => Self::None,
            v1::Effects::EarlierAction => Self::OfEarlierAction,
            v1::Effects::Navigation => Self::OfNavigation(berth_act::begin_action(context)),
            v1::Effects::Action => Self::OfAction(berth_act::begin_action(context)),
        }
    }

    /// Adds what became of the requests to a result. A call whose request was lost is uncertain, whatever else came
    /// of it.
    pub(super) fn add_to(
        self,
        context: &Context,
        result: Result<Outcome, Failure>,
    ) -> Result<Outcome, Failure> {
        if matches!(self, Self::None) || result.as_ref().is_err_and(|failure| failure.held.is_some()) {
            return result;
        }
        let requests = context.unsafe_requests();
        let mut own = requests.of_action();
        own.retain(|it| it.purpose == Purpose::Navigation || !matches!(self, Self::OfNavigation(_)));
        let lost = requests.take_lost(|it| own.iter().any(|own| own.serial == it.serial));
        if !lost.is_empty() {
            let requests = lost.iter().map(|it| it.fact()).collect();
            let failure = Failure::new(ActRefusal::RequestsLost(facts::Requests { requests }));
            return Err(match result {
                Ok(Outcome { text: said, page, actions, data: None, .. }) => {
                    failure.amid(Circumstance::Answered(facts::Answered { said, page, actions }))
                }
                _ => failure,
            });
        }
        let (Self::OfAction(start) | Self::OfNavigation(start)) = self else { return result };
        result.map(|outcome| Outcome {
            shortfall: outcome.shortfall.or_else(|| start.shortfall().map(on_the_wire)),
            ..outcome
        })
    }
}

fn on_the_wire(shortfall: Shortfall) -> v1::Shortfall {
    let (cause, url, status) = match shortfall {
        Shortfall::DialogOpen => (Cause::DialogOpen, None, None),
        Shortfall::HttpError { url, status } => (Cause::HttpError, Some(url), Some(status)),
        Shortfall::NotLoaded { url } => (Cause::NotLoaded, Some(url), None),
        Shortfall::Unanswered { url } => (Cause::Unanswered, Some(url), None),
    };
    v1::Shortfall { cause: cause.into(), url, status }
}
