//! The tools that send input.

use std::time::Duration;

use berth_act::{Acted, Actor, End, Field, Modifiers, Place, Point, Press, Typing};
use berth_facts::{Action, Button, ToolRefusal};
use berth_passkeys::Passkey;
use berth_proto::v1;
use berth_proto::v1::shortfall::Cause;
use berth_proto::v1::{Outcome, click, clipboard};
use berth_reply::Failure;
use berth_wording as wording;
use serde_json::Value;

use crate::arguments::{given, millis, target};
use crate::tool_call::ToolCall;

/// The timeout of the tools that take no `timeout`.
const TIMEOUT: Duration = Duration::from_secs(5);

pub async fn click(cx: &ToolCall, args: v1::Click, passkey: Option<Passkey>) -> Result<Outcome, Failure> {
    let button = match args.button() {
        click::Button::Left => Button::Left,
        click::Button::Right => Button::Right,
        click::Button::Middle => Button::Middle,
    };
    let modifiers = Modifiers::parse(args.modifiers.iter().map(String::as_str))?;
    let press = Press { button, count: args.count(), modifiers, hold: millis(args.hold()) };
    let call = cx.call(millis(args.timeout())).declaring(!args.intent().trim().is_empty());
    let actor = Actor::new(&cx.context, &call, args.observe())?;
    let place = place(args.target, args.x, args.y)?.ok_or_else(nowhere)?;
    Ok(outcome(match &passkey {
        Some(passkey) => Box::pin(actor.click_with_passkey(&place, press, passkey)).await?,
        None => actor.click(&place, press).await?,
    }))
}

pub async fn move_mouse(cx: &ToolCall, args: v1::MoveMouse) -> Result<Outcome, Failure> {
    let call = cx.call(TIMEOUT);
    let actor = Actor::new(&cx.context, &call, args.observe())?;
    Ok(outcome(actor.hover(&place(args.target, args.x, args.y)?.ok_or_else(nowhere)?).await?))
}

pub async fn scroll(cx: &ToolCall, args: v1::Scroll) -> Result<Outcome, Failure> {
    let call = cx.call(TIMEOUT);
    let actor = Actor::new(&cx.context, &call, args.observe())?;
    // Someone who asks only to go sideways does not mean to go down too.
    let sideways = args.delta_y.is_none() && args.delta_x() != 0.0;
    let by = Point { x: args.delta_x(), y: if sideways { 0.0 } else { args.delta_y() } };
    Ok(outcome(match (place(args.target, args.x, args.y)?, args.delta_x.or(args.delta_y)) {
        (Some(Place::Element(target)), None) => actor.scroll_into_view(&target).await?,
        (place, _) => actor.scroll(place.as_ref(), by).await?,
    }))
}

pub async fn type_text(cx: &ToolCall, args: v1::Type) -> Result<Outcome, Failure> {
    let secret = given(args.credential.clone()).and_then(|name| cx.secrets.get(&name));
    if secret.is_some() && !args.text().is_empty() {
        return Err(Failure::new(ToolRefusal::TextAndCredential(())));
    } else if secret.is_none() && args.text.is_none() && !args.clear() {
        return Err(Failure::new(ToolRefusal::NothingToType(())));
    }
    let typing = Typing {
        text: secret.map_or(args.text(), |(value, _)| value),
        clear: args.clear() || secret.is_some(),
        submit: args.submit(),
        delay: millis(args.delay()),
        credential: secret.map(|(_, credential)| credential),
    };
    let call = cx.call(millis(args.timeout()));
    let actor = Actor::new(&cx.context, &call, args.observe())?;
    Ok(outcome(actor.type_text(target(args.target.clone())?.as_ref(), &typing).await?))
}

pub async fn press_key(cx: &ToolCall, args: v1::PressKey) -> Result<Outcome, Failure> {
    let call = cx.call(millis(args.timeout())).declaring(!args.intent().trim().is_empty());
    let actor = Actor::new(&cx.context, &call, args.observe())?;
    Ok(outcome(actor.press(target(args.target)?.as_ref(), &args.key).await?))
}

pub async fn handle_dialog(cx: &ToolCall, args: v1::HandleDialog) -> Result<Outcome, Failure> {
    let call = cx.call(TIMEOUT);
    let actor = Actor::at_dialog(&cx.context, &call, args.observe() && !cx.is_out_of_turn)?;
    if !cx.is_out_of_turn {
        return Ok(outcome(actor.handle_dialog(args.accept, args.text.as_deref()).await?));
    }
    Ok(outcome(actor.only_answer_dialog(args.accept, args.text.as_deref()).await?))
}

pub async fn fill_form(cx: &ToolCall, args: v1::FillForm) -> Result<Outcome, Failure> {
    let field = |(index, field): (usize, &v1::fill_form::Field)| {
        let (secret, credential) = cx.secrets.get(field.credential()).cloned().unzip();
        let own = serde_json::from_str(field.value()).ok().filter(|value: &Value| !value.is_null());
        let value = own.filter(|value| secret.is_none() || value != "").xor(secret.map(Value::from));
        let whole = target(field.target.clone())?.zip(value).map(|(target, value)| Field {
            target,
            value,
            credential,
        });
        whole.ok_or_else(|| Failure::new(ToolRefusal::IncompleteField(index as u64)))
    };
    let fields = args.fields.iter().enumerate().map(field).collect::<Result<Vec<_>, Failure>>()?;
    let call = cx.call(millis(args.timeout()));
    Ok(outcome(Actor::new(&cx.context, &call, args.observe())?.fill(&fields, args.submit()).await?))
}

pub async fn select_option(cx: &ToolCall, args: v1::SelectOption) -> Result<Outcome, Failure> {
    let call = cx.call(millis(args.timeout()));
    let actor = Actor::new(&cx.context, &call, args.observe())?;
    let list = target(args.target)?.ok_or_else(|| Failure::new(ToolRefusal::NoList(())))?;
    Ok(outcome(actor.select(&list, &args.values).await?))
}

pub async fn drag(cx: &ToolCall, args: v1::Drag) -> Result<Outcome, Failure> {
    let call = cx.call(millis(args.timeout()));
    let actor = Actor::new(&cx.context, &call, args.observe())?;
    let hold = millis(args.hold());
    Ok(outcome(actor.drag(&end_of_drag(args.from)?, &end_of_drag(args.to)?, hold).await?))
}

fn end_of_drag(end: v1::Place) -> Result<End, Failure> {
    let (place, offset) = match (target(end.target)?, place(None, end.x, end.y)?) {
        (Some(target), Some(Place::Point(offset))) => (Place::Element(target), Some(offset)),
        (target, point) => (target.map(Place::Element).or(point).ok_or_else(nowhere)?, None),
    };
    Ok(End { place, offset })
}

pub fn clipboard(cx: &ToolCall, args: v1::Clipboard) -> Result<Outcome, Failure> {
    let call = cx.call(TIMEOUT);
    let text = match (args.action(), args.text) {
        (clipboard::Action::Read, _) => match berth_act::read_clipboard(&cx.context, &call) {
            text if text.is_empty() => "The clipboard is empty.".into(),
            text => Value::from(text).to_string(),
        },
        (clipboard::Action::Write, Some(text)) => {
            berth_act::write_clipboard(&cx.context, &call, text);
            "The clipboard holds the text. Control+V pastes it.".into()
        }
        (clipboard::Action::Write, None) => {
            return Err(Failure::new(ToolRefusal::NothingToCopy(())));
        }
    };
    Ok(Outcome { text, ..Outcome::default() })
}

fn place(element: Option<v1::Target>, x: Option<f64>, y: Option<f64>) -> Result<Option<Place>, Failure> {
    match (target(element)?, x, y) {
        (target, None, None) => Ok(target.map(Place::Element)),
        (None, Some(x), Some(y)) => Ok(Some(Place::Point(Point { x, y }))),
        (None, ..) => Err(Failure::new(ToolRefusal::HalfAPoint(()))),
        (Some(_), ..) => Err(Failure::new(ToolRefusal::ElementAndPoint(()))),
    }
}

fn nowhere() -> Failure {
    Failure::new(ToolRefusal::NoPlace(()))
}

pub(super) fn outcome(Acted { action, page, value_not_kept }: Acted) -> Outcome {
    let shortfall =
        value_not_kept.then(|| v1::Shortfall { cause: Cause::ValueNotKept.into(), url: None, status: None });
    Outcome { shortfall, ..worded(action, page) }
}

/// Makes the outcome that carries an action, and its words.
pub(crate) fn worded(action: Action, page: Option<String>) -> Outcome {
    Outcome {
        text: wording::action(&action, page.as_deref()),
        page,
        actions: vec![action],
        ..Outcome::default()
    }
}
