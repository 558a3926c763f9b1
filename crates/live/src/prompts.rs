//! What Chrome shows outside the page, and so outside the picture: dialogs, login boxes, file choosers,
//! and the lists and calendars of fields.

use std::path::PathBuf;

use berth_browser::{Call, Element, Result, Tab};
use berth_cdp::Ignored;
use berth_cdp::protocol::dom;
use berth_facts::ErrorCode;
use berth_types::text::clipped;
use berth_types::web_origin;

use crate::script::{Focus, Prompt, Typing};
use crate::{PATIENCE, PATIENCE_FOR_TEXT, Person, script};

const TEXT_CHARS: usize = 2000;

/// The field that has the focus.
#[derive(Clone, Default)]
pub struct Editing {
    /// What it takes, such as `text` or `secret`. It is empty without a field.
    pub kind: String,
    pub suggestions: Vec<String>,
}

pub struct Answer {
    pub prompt_id: u32,
    pub accept: bool,
    pub text: String,
    pub password: String,
    pub files: Vec<PathBuf>,
}

#[derive(Default)]
pub(crate) struct Prompts {
    answers: u32,
    /// A field whose own list or calendar was closed, to be shown by the viewer.
    picker: Option<(Element, Prompt)>,
}

impl Person {
    /// Describes the focused field. It also notices a list that has been opened.
    pub async fn editing(&self) -> Editing {
        let Some(tab) = self.context.shown_tab() else { return Editing::default() };
        let call = &self.call(PATIENCE_FOR_TEXT);
        let was_tapped = self.touch.lock().tapped_at.is_some_and(|at| at.elapsed() < PATIENCE);
        let Ok(Some((element, focus))) = focus_after(&tab, call, None, was_tapped).await else {
            return Editing::default();
        };
        if let Some(prompt) = focus.picker {
            self.touch.lock().tapped_at = None;
            self.presence().prompts.lock().picker = Some((element, prompt));
        }
        Editing { kind: focus.editing, suggestions: focus.suggestions }
    }

    /// A phone's keyboard takes half of the view.
    pub(crate) async fn keep_caret_in_view(&self) {
        if let Some(tab) = self.context.shown_tab()
            && let Ok(Some((field, focus))) = focus_in(&tab, &self.call(PATIENCE), None).await
            && !focus.editing.is_empty()
        {
            field.document.post(script::keep_in_view(field.id));
        }
    }

    /// Returns what the active tab is asking, if anything.
    pub fn prompt(&self) -> Option<Prompt> {
        let tab = self.context.shown_tab()?;
        let chooser = tab.chooser().filter(|it| it.node.is_some());
        let (state, mut prompts) = (tab.state(), self.presence().prompts.lock());
        prompts.picker.take_if(|(field, _)| {
            field.document.is_gone() || field.document.tab().ok().as_ref() != Some(&tab)
        });
        let asked = |kind: &str, text: &str, url: &str| Prompt {
            kind: kind.into(),
            text: clipped(text, TEXT_CHARS),
            origin: web_origin(url).unwrap_or_default(),
            ..Prompt::default()
        };
        let prompt = if let Some(dialog) = &state.dialog {
            Prompt {
                value: clipped(&dialog.default_prompt, TEXT_CHARS),
                ..asked(&dialog.kind, &dialog.message, &dialog.url)
            }
        } else if state.reloads.is_asking {
            asked("resend", "", &state.url)
        } else if let Some(login) = state.logins.first() {
            asked("login", &login.realm, &login.origin)
        } else if let Some(chooser) = chooser {
            asked(if chooser.takes_many { "files" } else { "file" }, "", &state.url)
        } else {
            prompts.picker.as_ref()?.1.clone()
        };
        Some(Prompt { id: prompts.answers, ..prompt })
    }

    /// An answer to a prompt that has gone meanwhile is dropped.
    pub async fn answer(&self, Answer { prompt_id, accept, text, password, files }: Answer) -> Result<()> {
        let (Some(prompt), Some(tab)) =
            (self.prompt().filter(|it| it.id == prompt_id), self.context.shown_tab())
        else {
            return Ok(());
        };
        let call = &self.call(PATIENCE).attempt();
        let answered = match prompt.kind.as_str() {
            "alert" | "confirm" | "prompt" | "beforeunload" => {
                self.note_answer(&tab, &prompt.text, &text);
                tab.answer_dialog(call, accept, Some(&text)).await
            }
            "resend" => {
                tab.answer_resending(accept);
                Ok(())
            }
            "login" => {
                self.presence().typed.lock().add_secret(&password);
                let asked =
                    tab.take_http_logins(|it| web_origin(&it.origin).as_ref() == Some(&prompt.origin));
                asked.iter().for_each(|login| login.answer(accept.then_some((&text, &password))));
                Ok(())
            }
            "file" | "files" => give_files(&tab, call, if accept { &files } else { &[] }).await,
            _ => {
                let field = self.presence().prompts.lock().picker.take().filter(|_| accept);
                match field {
                    Some((Element { document, id }, _)) => {
                        document.call(call, script::pick(id, &text)).await.map(drop)
                    }
                    None => Ok(()),
                }
            }
        };
        self.presence().prompts.lock().answers += 1;
        *self.presence().last_input.lock() = Some(tokio::time::Instant::now());
        // What was answered may have opened the next dialog, or left the page.
        answered.or_else(|error| {
            if matches!(error.code(), ErrorCode::DialogOpen | ErrorCode::StaleElement) {
                Ok(())
            } else {
                Err(error)
            }
        })
    }
}

async fn give_files(tab: &Tab, call: &Call, files: &[PathBuf]) -> Result<()> {
    let chooser = tab.chooser();
    tab.close_chooser();
    let Some(chooser) = chooser.filter(|_| !files.is_empty()) else { return Ok(()) };
    let mut params =
        dom::SetFileInputFilesParams::new(files.iter().map(|path| path.to_string_lossy().into()).collect());
    params.backend_node_id = chooser.node.map(dom::BackendNodeId::new);
    Ok(tab.wait(call, chooser.session.send::<Ignored>(params)).await?.map(drop)?)
}

/// Finds the focused element, through frames.
pub(crate) async fn focus_in(
    tab: &Tab,
    call: &Call,
    typing: Option<Typing<'_>>,
) -> Result<Option<(Element, Focus)>> {
    focus_after(tab, call, typing, false).await
}

async fn focus_after(
    tab: &Tab,
    call: &Call,
    typing: Option<Typing<'_>>,
    was_tapped: bool,
) -> Result<Option<(Element, Focus)>> {
    let mut document = tab.document(call).await?;
    loop {
        let Some(focus) = document.call(call, script::persons_focus(typing, was_tapped)).await? else {
            return Ok(None);
        };
        let element = document.element(focus.id);
        if !focus.frame {
            return Ok(Some((element, focus)));
        }
        let Some(content) = element.content(call).await? else { return Ok(None) };
        document = content;
    }
}
