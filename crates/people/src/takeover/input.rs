//! Hands a viewer's messages to the page, within bounds.

use berth_act::{Modifiers, Point};
use berth_files::{FileName, on_disk};
use berth_live::{Answer, Person, Phase, Step};
use berth_policy::Address;
use berth_proto::v1::view_update::{Kind as Update, Resumed};
use berth_proto::v1::viewer_message as wire;
use berth_proto::v1::viewer_message::Kind as Message;
use berth_reply::Failure;

use super::view::View;

const MOST_TEXT_BYTES: usize = 100_000;
const MOST_ERASED: u32 = 1000;
const FURTHEST_SCROLL: f64 = 10_000.0;

pub(super) async fn apply(view: &View<'_>, person: &Person, message: Message) -> Result<(), Failure> {
    let point = |at: Option<wire::Point>| {
        let (wire::Point { x, y }, (width, height)) = (at.unwrap_or_default(), *view.extent.lock());
        Point { x: within(x, 1.0).max(0.0) * width, y: within(y, 1.0).max(0.0) * height }
    };
    let phase = |phase: wire::Phase| match phase {
        wire::Phase::Down => Phase::Down,
        wire::Phase::Move => Phase::Move,
        wire::Phase::Up => Phase::Up,
        wire::Phase::Cancel => Phase::Cancel,
    };
    let may_move_focus = matches!(&message, Message::Key(_) | Message::Answer(_) | Message::Text(_))
        || matches!(&message, Message::Mouse(it) if it.phase() != wire::Phase::Move)
        || matches!(&message, Message::Touch(it) if it.phase() == wire::Phase::Up);
    // What was typed is on disk before the input that may send it.
    let may_send = matches!(&message, Message::Key(key) if key != "Backspace")
        || matches!(&message, Message::Mouse(it) if it.phase() == wire::Phase::Down)
        || matches!(&message, Message::Touch(it) if it.phase() == wire::Phase::Down);
    if may_send {
        person.end_of_text().await;
        view.store_secrets().await;
    }
    match message {
        Message::Size(size) => person.resize(size.width, size.height, size.density).await,
        Message::Mouse(mouse) => {
            let held = Modifiers::parse(mouse.modifiers.iter().map(String::as_str))?;
            person
                .mouse(
                    phase(mouse.phase()),
                    point(mouse.at),
                    (mouse.button, mouse.buttons),
                    mouse.clicks,
                    held,
                )
                .await;
        }
        Message::Wheel(wheel) => {
            let by = Point {
                x: within(wheel.delta_x, FURTHEST_SCROLL),
                y: within(wheel.delta_y, FURTHEST_SCROLL),
            };
            person.wheel(point(wheel.at), by);
        }
        Message::Touch(touch) => person.touch(phase(touch.phase()), point(touch.at)).await,
        Message::Key(chord) => person.key(&chord).await,
        Message::Text(text) => write(person, text).await?,
        Message::Step(step) => {
            let step = match wire::Step::try_from(step) {
                Ok(wire::Step::Back) => Step::Back,
                Ok(wire::Step::Forward) => Step::Forward,
                _ => Step::Reload,
            };
            person.step(step).await?;
        }
        Message::ShowTab(index) => person.show_tab(index as usize)?,
        Message::CloseTab(index) => person.close_tab(index as usize).await?,
        Message::Answer(answer) => reply(view, person, answer).await?,
        Message::Address(text) => {
            let unfit = |_| Failure::invalid("That is no web address. Write it like example.com/login.");
            person.go_to(&Address::parse(&text).map_err(unfit)?)?;
        }
        Message::NewTab(_) => Box::pin(person.open_tab()).await?,
        Message::FilePart(wire::FilePart { index, offset, name, content }) => {
            if !person.add_file_part((index as usize, offset as usize), name, &content) {
                return Err(Failure::invalid(
                    "The upload broke off, or is over 20 MB or 100 files. Choose the files again.",
                ));
            }
        }
        Message::Passkey(answer) => Box::pin(view.answer_passkey(answer)).await?,
        Message::Resume(viewer) => {
            view.send(Update::Resumed(Resumed { taken: person.resume(viewer), place: person.place() })).await
        }
        Message::Control(_) | Message::Watch(_) | Message::Seen(_) => {}
    }
    if may_move_focus {
        view.input_sent.notify_one();
    }
    Ok(())
}

fn within(number: f64, most: f64) -> f64 {
    if number.is_nan() { 0.0 } else { number.clamp(-most, most) }
}

async fn write(
    person: &Person,
    wire::Text { erase, text, replaces, secret }: wire::Text,
) -> Result<(), Failure> {
    if text.len() > MOST_TEXT_BYTES {
        return Err(Failure::invalid("That is over 100 kB of text, so none was sent. Send it in parts."));
    }
    if replaces {
        if person.editing().await.kind.is_empty() {
            return Err(Failure::invalid("Nothing was sent. Select a field on the page first."));
        }
        person.key("Mod+a").await;
    }
    for _ in 0..erase.min(MOST_ERASED) {
        person.key("Backspace").await;
    }
    let is_whole = person.write(&text, secret).await;
    is_whole
        .then_some(())
        .ok_or_else(|| Failure::unavailable("The page took only part of that text. Send it again."))
}

async fn reply(view: &View<'_>, person: &Person, answer: wire::Answer) -> Result<(), Failure> {
    let wire::Answer { prompt_id, accept, text, password } = answer;
    let files: Vec<_> = person
        .take_files()
        .into_iter()
        .filter(|_| accept)
        .map(|(name, content)| (FileName::like(&name), content))
        .collect();
    let folder = view.context.folders().artifacts.clone();
    let staged =
        if files.is_empty() { Ok(Vec::new()) } else { on_disk(move || folder.stage_bytes(files)).await };
    // A chooser whose files cannot be had is closed all the same.
    let files = staged.as_ref().cloned().unwrap_or_default();
    person.answer(Answer { prompt_id, accept, text, password, files }).await?;
    Ok(staged.map(drop)?)
}
