//! Puts the actions of several devices into one list, tick by tick.

use berth_types::driving::{Contact, DeviceAction, Motion, Origin, PointerKind, Position};
use serde::Serialize;
use serde_json::json;
use webdriver::actions::{
    ActionSequence, ActionsType, GeneralAction, KeyAction, KeyActionItem, NullActionItem, PointerAction,
    PointerActionItem, PointerOrigin, PointerType, WheelAction, WheelActionItem,
};
use webdriver::error::WebDriverResult;

use crate::invalid;

const MAX_ACTIONS: usize = 100_000;
/// The most that the ticks of one command may last together.
const MAX_MINUTES: u64 = 10;

/// What one device does in one tick, and how many milliseconds that takes.
type Item = (Option<DeviceAction>, Option<u64>);

/// Lists each tick's actions, and then a pause as long as the longest of them.
pub(crate) fn in_order(sequences: &[ActionSequence]) -> WebDriverResult<Vec<DeviceAction>> {
    let mut ticks: Vec<(Vec<DeviceAction>, u64)> = Vec::new();
    for sequence in sequences {
        for (index, (action, ms)) in items_of(sequence)?.into_iter().enumerate() {
            ticks.resize(ticks.len().max(index + 1), Default::default());
            ticks[index].0.extend(action);
            ticks[index].1 = ticks[index].1.max(ms.unwrap_or(0));
        }
    }
    let total_ms = ticks.iter().fold(0_u64, |sum, it| sum.saturating_add(it.1));
    let with_pause = |(actions, ms): (Vec<_>, u64)| {
        actions.into_iter().chain((ms > 0).then_some(DeviceAction::Pause { ms }))
    };
    let all: Vec<_> = ticks.into_iter().flat_map(with_pause).collect();
    if all.len() > MAX_ACTIONS || total_ms > MAX_MINUTES * 60_000 {
        return Err(invalid(format!(
            "A command may have {MAX_ACTIONS} actions, and last {MAX_MINUTES} minutes. Split it."
        )));
    }
    Ok(all)
}

fn pause(GeneralAction::Pause(pause): &GeneralAction) -> Item {
    (None, pause.duration)
}

fn items_of(ActionSequence { id, actions }: &ActionSequence) -> WebDriverResult<Vec<Item>> {
    Ok(match actions {
        ActionsType::Null { actions } => {
            actions.iter().map(|NullActionItem::General(it)| pause(it)).collect()
        }
        ActionsType::Key { actions } => actions.iter().map(key).collect(),
        ActionsType::Pointer { parameters, actions } => {
            actions.iter().map(|it| pointer(id, parameters.pointer_type, it)).collect()
        }
        ActionsType::Wheel { actions } => actions.iter().map(wheel).collect::<Result<_, _>>()?,
    })
}

fn key(item: &KeyActionItem) -> Item {
    let (value, is_down) = match item {
        KeyActionItem::General(it) => return pause(it),
        KeyActionItem::Key(KeyAction::Down(it)) => (it.value.clone(), true),
        KeyActionItem::Key(KeyAction::Up(it)) => (it.value.clone(), false),
    };
    (Some(DeviceAction::Key { value, is_down }), None)
}

fn pointer(source: &str, kind: PointerType, item: &PointerActionItem) -> Item {
    let (motion, contact, ms) = match item {
        PointerActionItem::General(it) => return pause(it),
        PointerActionItem::Pointer(PointerAction::Cancel) => (Motion::Cancel, Contact::default(), None),
        PointerActionItem::Pointer(PointerAction::Down(it)) => {
            (Motion::Down(it.button), contact_of(it), None)
        }
        PointerActionItem::Pointer(PointerAction::Up(it)) => (Motion::Up(it.button), contact_of(it), None),
        PointerActionItem::Pointer(PointerAction::Move(it)) => (
            Motion::To(Position { origin: origin_of(&it.origin), x: it.x, y: it.y }),
            contact_of(it),
            it.duration,
        ),
    };
    let kind = match kind {
        PointerType::Mouse => PointerKind::Mouse,
        PointerType::Pen => PointerKind::Pen,
        PointerType::Touch => PointerKind::Touch,
    };
    (Some(DeviceAction::Pointer { source: source.into(), kind, motion, contact }), ms)
}

/// The crate has the same members in three types, which their JSON has under one name each.
fn contact_of(action: &impl Serialize) -> Contact {
    serde_json::from_value(json!(action)).unwrap_or_default()
}

fn wheel(item: &WheelActionItem) -> WebDriverResult<Item> {
    let scroll = match item {
        WheelActionItem::General(it) => return Ok(pause(it)),
        WheelActionItem::Wheel(WheelAction::Scroll(it)) => it,
    };
    let (Some(x), Some(y), Some(right), Some(down)) = (scroll.x, scroll.y, scroll.deltaX, scroll.deltaY)
    else {
        return Err(invalid("A scroll needs `x`, `y`, `deltaX` and `deltaY`."));
    };
    if scroll.origin == PointerOrigin::Pointer {
        return Err(invalid("A scroll's `origin` is the viewport or an element."));
    }
    let at = Position { origin: origin_of(&scroll.origin), x: x as f64, y: y as f64 };
    Ok((Some(DeviceAction::Wheel { at, by: (right as f64, down as f64) }), scroll.duration))
}

fn origin_of(origin: &PointerOrigin) -> Origin {
    match origin {
        PointerOrigin::Viewport => Origin::Viewport,
        PointerOrigin::Pointer => Origin::Pointer,
        PointerOrigin::Element(element) => Origin::Element(element.0.clone()),
    }
}
