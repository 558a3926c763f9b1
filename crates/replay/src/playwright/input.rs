//! Writes the moves of the pointer and the keyboard, uploads and scripts.

use berth_types::steps::{Move, Spot};
use serde_json::json;

use super::expressions::literal;
use super::{Helper, Writer};

/// Runs a script in any of the forms that `evaluate` takes: an expression, a function, or statements.
const RUN_SCRIPT: &str = "{ const Run = Object.getPrototypeOf(async () => {}).constructor; let run; \
    try { run = Run(`return (${source.trim().replace(/;+$/, \"\")}\\n)`); } catch { run = Run(source); } \
    const result = await run(); if (typeof result === \"function\") await result(element); }";

fn braced(options: impl IntoIterator<Item = Option<String>>) -> String {
    let options: Vec<_> = options.into_iter().flatten().collect();
    if options.is_empty() { String::new() } else { format!("{{ {} }}", options.join(", ")) }
}

impl Writer<'_> {
    /// Brings the pointer to a spot.
    fn hover(&mut self, Spot { element, point }: &Spot, options: &[&str]) -> Option<()> {
        let line = match (element, *point) {
            (Some(element), point) => {
                let position = point.map(|(x, y)| format!("position: {{ x: {x}, y: {y} }}"));
                format!(
                    "await {}.hover({});",
                    self.locator(element)?,
                    braced(options.iter().map(|it| Some((*it).into())).chain([position]))
                )
            }
            (None, point) => {
                point.map(|(x, y)| format!("await page.mouse.move({x}, {y}, {{ steps: 8 }});"))?
            }
        };
        self.line(line);
        Some(())
    }

    pub(super) fn point(&mut self, made: &Move) -> Option<()> {
        match made {
            Move::Click { at, button, count, modifiers, hold_ms } => {
                let options = [
                    (button != "left").then(|| format!("button: {}", literal(button))),
                    (*count > 1).then(|| format!("clickCount: {count}")),
                    (*hold_ms > 0).then(|| format!("delay: {hold_ms}")),
                ];
                let Some(element) = &at.element else {
                    let ((x, y), options) = (at.point?, braced(options));
                    modifiers
                        .iter()
                        .for_each(|key| self.line(format!("await page.keyboard.down({});", literal(key))));
                    self.line(format!(
                        "await page.mouse.click({x}, {y}{}{options});",
                        if options.is_empty() { "" } else { ", " }
                    ));
                    modifiers
                        .iter()
                        .for_each(|key| self.line(format!("await page.keyboard.up({});", literal(key))));
                    return Some(());
                };
                let held = (!modifiers.is_empty()).then(|| format!("modifiers: {}", json!(modifiers)));
                let call = if element.is_masked {
                    "dispatchEvent(\"click\")".into()
                } else {
                    format!("click({})", braced(options.into_iter().chain([held])))
                };
                let element = self.locator(element)?;
                self.line(format!("await {element}.{call};"));
            }
            Move::Hover(at) => self.hover(at, &[])?,
            Move::Wheel { at, by: (x, y) } => {
                self.hover(at, &[])?;
                self.line(format!("await page.mouse.wheel({x}, {y});"));
            }
            Move::Reveal(element) => {
                let element = self.locator(element)?;
                self.line(format!("await {element}.scrollIntoViewIfNeeded();"));
            }
            Move::Drag { from, to, hold_ms } => {
                self.hover(from, &[])?;
                self.line("await page.mouse.down();");
                self.lines.extend((*hold_ms > 0).then(|| format!("await page.waitForTimeout({hold_ms});")));
                // A page believes in a drag only after several moves, and what is dragged may cover the target.
                (0..3).try_for_each(|_| self.hover(to, &["force: true"]))?;
                self.line("await page.mouse.up();");
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn enter(&mut self, made: &Move) -> Option<()> {
        let line = match made {
            Move::Type { field: None, text, .. } => {
                format!("await page.keyboard.type({});", self.value(text))
            }
            Move::Type { field: Some(locator), text, clears } => {
                let (field, text) = (self.locator(locator)?, self.value(text));
                if *clears && locator.is_fillable {
                    format!("await {field}.fill({text});")
                } else {
                    // Many fields change their name or lose their placeholder once they have text.
                    self.line(if *clears {
                        format!("await {field}.clear();")
                    } else {
                        format!("await {field}.press(\"ControlOrMeta+End\");")
                    });
                    format!("await page.keyboard.type({text});")
                }
            }
            Move::Press { on, key } => {
                let keyboard = on.as_ref().map_or(Some("page.keyboard".into()), |it| self.locator(it))?;
                format!("await {keyboard}.press({});", literal(key))
            }
            Move::Select { list, labels } => {
                let labels: Vec<_> =
                    labels.iter().map(|it| format!("{{ label: {} }}", self.text(it))).collect();
                format!("await {}.selectOption([{}]);", self.locator(list)?, labels.join(", "))
            }
            Move::Script { source, on: None } => format!(
                "await page.evaluate(async (source, element = undefined) => {RUN_SCRIPT}, {});",
                literal(source)
            ),
            Move::Script { source, on: Some(element) } => {
                format!(
                    "await {}.evaluate(async (element, source) => {RUN_SCRIPT}, {});",
                    self.locator(element)?,
                    literal(source)
                )
            }
            _ => return None,
        };
        self.line(line);
        Some(())
    }

    pub(super) fn upload(&mut self, files: &[String], previous: Option<&Move>) {
        let files = json!(files);
        self.remarks.add("It uploads files by their paths from the folder in which it is run");
        match previous {
            Some(Move::DropZone(zone)) => {
                let Some(zone) = self.locator(zone) else { return };
                self.line(format!("await {zone}.drop({{ files: {files} }});"));
            }
            Some(Move::FileInput(input)) => {
                let Some(input) = self.locator(input) else { return };
                self.line(format!("await {input}.setInputFiles({files});"));
            }
            _ => {
                self.helpers.insert(Helper::Choosers);
                self.line("await expect.poll(() => choosers.length).toBeGreaterThan(0);");
                self.line(format!("await choosers.pop().setFiles({files});"));
            }
        }
    }
}
