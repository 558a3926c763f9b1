//! Writes steps as a test for `@playwright/test`.

mod expressions;
mod input;
mod setup;

use std::collections::BTreeSet;

use berth_types::steps::{Awaited, Move, Shape, Step, Text};
use serde_json::json;

use self::expressions::{literal, regex};
use crate::{Exported, Recording, Remarks};

/// The statements that a test starts with if it needs them, in this order.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Helper {
    Tab,
    Choosers,
    Downloads,
}

impl Helper {
    fn code(self) -> &'static str {
        match self {
            Self::Tab => {
                "const tab = async (index = 0) => {\n    await expect.poll(() => context.pages().length).toBeGreaterThan(index);\n    return context.pages()[index];\n  };"
            }
            Self::Choosers => {
                "const choosers = Array();\n  page.on(\"filechooser\", (chooser) => choosers.push(chooser));"
            }
            Self::Downloads => {
                "const downloads = Array();\n  page.on(\"download\", (download) => downloads.push(download));"
            }
        }
    }
}

struct Writer<'a> {
    recording: &'a Recording,
    lines: Vec<String>,
    remarks: Remarks,
    helpers: BTreeSet<Helper>,
    /// The environment variables that the test reads its secrets from.
    secrets: BTreeSet<String>,
    /// The options of `test.use`, as code.
    options: Vec<(&'static str, String)>,
    shape: Shape,
    /// The patterns of the mocks in force, each with its glob.
    mocks: Vec<(String, String)>,
    served_roots: BTreeSet<String>,
    /// The session's index of the tab that is `page`, and that of the test's first tab.
    tab: Option<usize>,
    first_tab: usize,
    is_slow: bool,
}

impl Recording {
    pub fn playwright(&self, title: &str) -> Result<Exported, String> {
        let first_tab = self.steps.first().map_or(0, |it| it.tab);
        let mut writer = Writer {
            recording: self,
            lines: Vec::new(),
            remarks: Remarks::default(),
            helpers: BTreeSet::new(),
            secrets: BTreeSet::new(),
            options: Vec::new(),
            shape: self.shape.clone(),
            mocks: Vec::new(),
            served_roots: BTreeSet::new(),
            tab: Some(first_tab),
            first_tab,
            is_slow: false,
        };
        writer.begin();
        self.setup.iter().for_each(|made| writer.write(made, None));
        self.start().into_iter().for_each(|url| writer.visit(&Text::Plain(url.into())));
        with_dialogs_joined(&self.steps).iter().for_each(|step| writer.step(step));
        let text = writer.file(title);
        let mut remarks = writer.remarks.sentences();
        if !writer.secrets.is_empty() {
            remarks.insert(
                0,
                format!(
                    "It needs these environment variables: {}.",
                    Vec::from_iter(writer.secrets).join(", ")
                ),
            );
        }
        self.finish(text, remarks)
    }
}

/// Playwright must know a dialog's answer before the input that opens it, so that answer joins the step before it.
fn with_dialogs_joined(steps: &[Step]) -> Vec<Step> {
    let mut joined: Vec<Step> = Vec::new();
    for step in steps.iter().cloned() {
        match joined.last_mut() {
            Some(last) if matches!(step.moves[..], [Move::Dialog { .. }]) => {
                last.moves.extend(step.moves);
                (last.tab_after, last.url_after, last.sent) =
                    (step.tab_after, step.url_after, step.sent.or(last.sent.take()));
            }
            _ => joined.push(step),
        }
    }
    joined
}

impl Writer<'_> {
    fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    fn step(&mut self, step: &Step) {
        let (number, start) = (step.number, self.lines.len());
        self.remarks.step = number;
        let needs_tab =
            !step.url.is_empty() && !matches!(step.moves[..], [Move::NewTab, ..] | [Move::CloseTab(_)]);
        if needs_tab && self.tab.replace(step.tab) != Some(step.tab) {
            self.helpers.insert(Helper::Tab);
            self.line(format!("page = await tab({});", step.tab.saturating_sub(self.first_tab)));
        }
        self.answer_dialogs(step);
        if let Some(sent) = &step.sent {
            let (method, url) = (literal(&sent.method), self.address_pattern(&sent.url));
            self.line(format!("const answer{number} = page.waitForResponse((it) => it.request().method() === {method} && {url}.test(it.url()));"));
        }
        for (index, made) in step.moves.iter().enumerate() {
            self.write(made, index.checked_sub(1).and_then(|it| step.moves.get(it)));
        }
        if let Some(sent) = &step.sent {
            self.line(format!("expect((await answer{number}).status()).toBe({});", sent.status));
        }
        let is_own_way =
            step.moves.iter().any(|it| matches!(it, Move::Visit(_) | Move::NewTab | Move::CloseTab(_)));
        let arrival = self.address_pattern(&step.url_after);
        if step.moves.iter().any(|it| matches!(it, Move::NewTab)) {
            self.tab = Some(step.tab_after);
        } else if !is_own_way
            && step.tab == step.tab_after
            && step.url_after.starts_with("http")
            && arrival != self.address_pattern(&step.url)
        {
            self.line(format!("await expect(page).toHaveURL({arrival});"));
        }
        if self.lines.len() > start {
            self.lines.insert(start, format!("// {number}"));
        }
    }

    fn answer_dialogs(&mut self, step: &Step) {
        let mut handler = String::new();
        for made in step.moves.iter().rev() {
            let Move::Dialog { accept, text } = made else { continue };
            let text = text.as_deref().map(|it| self.text(it)).unwrap_or_default();
            let answer = if *accept { format!("dialog.accept({text})") } else { "dialog.dismiss()".into() };
            let body = if handler.is_empty() { answer } else { format!("({handler}, {answer})") };
            handler = format!("page.once(\"dialog\", (dialog) => {body})");
        }
        self.lines.extend((!handler.is_empty()).then(|| handler + ";"));
    }

    fn write(&mut self, made: &Move, previous: Option<&Move>) {
        match made {
            Move::Visit(url) => self.visit(url),
            Move::Back => self.line("await page.goBack();"),
            Move::Forward => self.line("await page.goForward();"),
            Move::Reload => self.line("await page.reload();"),
            Move::NewTab => self.line("page = await context.newPage();"),
            Move::CloseTab(index) => {
                self.helpers.insert(Helper::Tab);
                self.tab = None;
                self.line(format!("await (await tab({})).close();", index.saturating_sub(self.first_tab)));
            }
            Move::Wait(awaited) => self.wait(awaited),
            Move::Dialog { .. } | Move::FileInput(_) | Move::DropZone(_) | Move::Extract(_) => {}
            Move::Request(sent) if sent.method == "GET" => {}
            Move::Request(_) => self.remarks.left_out("a request that fetch sent"),
            Move::PageTool(_) => self.remarks.left_out("a call of the page's own tool"),
            Move::Passkey(_) => self.remarks.left_out("a passkey"),
            Move::Unrepeatable(what) => self.remarks.left_out(what),
            Move::Upload(files) => self.upload(files, previous),
            Move::Click { .. }
            | Move::Hover(_)
            | Move::Wheel { .. }
            | Move::Reveal(_)
            | Move::Drag { .. } => _ = self.point(made),
            Move::Type { .. } | Move::Press { .. } | Move::Select { .. } | Move::Script { .. } => {
                _ = self.enter(made)
            }
            Move::Device { after, .. } => self.change_device(after),
            Move::Mock(mock) => self.mock(mock),
            Move::Unmock(glob) => self.unmock(glob.as_deref()),
            Move::InitScript(Some(source)) => {
                self.line(format!("await context.addInitScript({});", literal(source)))
            }
            Move::InitScript(None) => self.remarks.left_out("the removal of an init script"),
            Move::Headers { origin, headers } => self.headers(origin, headers),
            Move::HttpAuth { origin, username, password } => {
                let login = format!(
                    "{{ origin: {}, username: {}, password: {} }}",
                    literal(origin),
                    self.value(username),
                    self.value(password)
                );
                self.option("httpCredentials", login);
            }
            Move::SetData { kind, origin, name, value } => self.set_data(kind, origin, name, value),
            Move::ClearData { kinds, origin, name } => self.clear_data(kinds, origin, name.as_deref()),
            Move::Login(_) => {
                let file = self.secret("STORAGE_STATE".into());
                self.option("storageState", file);
                self.remarks.add("STORAGE_STATE is the path of a Playwright storage state that is signed in, in place of a saved login");
            }
        }
    }

    fn visit(&mut self, url: &Text) {
        let Text::Plain(url) = url else {
            let secret = self.value(url);
            return self.line(format!("await page.goto({secret});"));
        };
        if let Some((root, _)) =
            berth_types::project::split(url).filter(|(root, _)| self.served_roots.insert((*root).into()))
        {
            self.serve_project(root);
        }
        if ["localhost", "127.", "[::1]"].iter().any(|host| url.starts_with(&format!("https://{host}"))) {
            self.option("ignoreHTTPSErrors", "true".into());
        }
        self.line(format!("await page.goto({});", self.address(url)));
    }

    fn wait(&mut self, awaited: &Awaited) {
        let shown = |text| format!("page.getByText({}).filter({{ visible: true }})", self.text(text));
        let line = match awaited {
            Awaited::Text(text) => format!("await expect({}.first()).toBeVisible();", shown(text)),
            Awaited::TextGone(text) => format!("await expect({}).toHaveCount(0);", shown(text)),
            Awaited::Element(element) => {
                let Some(element) = self.locator(element) else { return };
                format!("await expect({element}).toBeVisible();")
            }
            Awaited::Url(pattern) => format!(
                "await expect(page).toHaveURL({});",
                regex(&pattern.split('*').map(|it| self.loosely(it)).collect::<Vec<_>>().join(".*"))
            ),
            Awaited::NetworkIdle => "await page.waitForLoadState(\"networkidle\");".into(),
            Awaited::Download => {
                self.helpers.insert(Helper::Downloads);
                "await expect.poll(() => downloads.length).toBeGreaterThan(0);\n  await downloads.pop().path();".into()
            }
        };
        self.line(line);
    }

    fn file(&self, title: &str) -> String {
        let mut text = if self.is_slow {
            "import { expect as prompt, test } from \"@playwright/test\";\n\nconst expect = prompt.configure({ timeout: 60_000 });\ntest.setTimeout(300_000);\n\n"
        } else {
            "import { expect, test } from \"@playwright/test\";\n\n"
        }
        .to_owned();
        if !self.secrets.is_empty() {
            text += "function secret(name = \"\") {\n  const value = process.env[name];\n  if (value === undefined) throw new Error(`Set the environment variable ${name}.`);\n  return value;\n}\n\n";
        }
        let parameters = self.recording.parameters.all();
        if !parameters.is_empty() {
            let line = |it: &crate::parameters::Parameter| {
                format!(
                    "  {}: process.env.PARAM_{} ?? {},\n",
                    it.name,
                    it.name.to_uppercase(),
                    literal(&it.text)
                )
            };
            text += &format!("const params = {{\n{}}};\n\n", parameters.iter().map(line).collect::<String>());
        }
        let options: Vec<_> = self.options.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        let body: String = self
            .helpers
            .iter()
            .map(|it| it.code())
            .chain(self.lines.iter().map(String::as_str))
            .map(|it| format!("  {it}\n"))
            .collect();
        let fixtures = if body.contains("context.") { "page, context" } else { "page" };
        text + &format!(
            "test.use({{ {} }});\n\ntest({}, async ({{ {fixtures} }}) => {{\n{body}}});\n",
            options.join(", "),
            json!(title)
        )
    }
}
