//! The file of the project that a tool's `path` names.

use std::sync::atomic::{AtomicBool, Ordering};

use berth_facts::{SessionRefusal, ToolRefusal};
use berth_files::Size;
use berth_project_link::Project;
use berth_proto::v1;
use berth_record::Scrubber;
use berth_reply::Failure;
use berth_types::text::quoted;

use crate::arguments::given;
use crate::tool_call::ToolCall;

/// A file that could be written when the call began.
pub(crate) struct ProjectFile {
    project: Project,
    scrubber: Scrubber,
    pub(crate) path: String,
    overwrite: bool,
}

pub(crate) struct Written {
    pub(crate) size: Size,
    /// The sentence that tells of it.
    pub(crate) text: String,
}

impl ProjectFile {
    pub(crate) async fn of(cx: &ToolCall, output: Option<v1::Output>) -> Result<Option<Self>, Failure> {
        Self::in_project(cx.project.as_ref(), cx.context.recorder().scrubber(), output).await
    }

    /// Fails if the file cannot be written, so that no work is done in vain.
    pub(crate) async fn in_project(
        project: Option<&Project>,
        scrubber: Scrubber,
        output: Option<v1::Output>,
    ) -> Result<Option<Self>, Failure> {
        let v1::Output { path, overwrite } = output.unwrap_or_default();
        let Some(path) = given(path).map(|it| it.trim().to_owned()) else { return Ok(None) };
        let (project, overwrite) =
            (project.ok_or(SessionRefusal::NoProject(()))?.clone(), overwrite == Some(true));
        project.check(&path, overwrite).await?;
        Ok(Some(Self { project, scrubber, path, overwrite }))
    }

    /// Returns the path's ending, in lower case and without its dot.
    pub(crate) fn ending(&self) -> String {
        std::path::Path::new(&self.path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// Returns the format that the path's ending stands for.
    pub(crate) fn format<T: Copy>(&self, formats: &[(&str, T)]) -> Result<T, Failure> {
        let found = formats.iter().find(|(ending, _)| *ending == self.ending());
        let endings: Vec<_> = formats.iter().map(|(ending, _)| format!(".{ending}")).collect();
        Ok(found.ok_or_else(|| ToolRefusal::PathEnding(endings.join(" or ")))?.1)
    }

    pub(crate) async fn write_text(&self, mut text: String) -> Result<Written, Failure> {
        self.scrubber.text(&mut text);
        self.write(text.as_bytes()).await
    }

    /// Writes bytes that hold no secret.
    pub(crate) async fn write(&self, bytes: &[u8]) -> Result<Written, Failure> {
        Ok(self.written(
            self.project.write((&self.path, self.overwrite), bytes, (0, |_: &mut Vec<u8>| {})).await?,
        ))
    }

    /// Copies a file whose content a site has chosen.
    pub(crate) async fn copy(&self, file: std::fs::File) -> Result<Written, Failure> {
        let had_secret = AtomicBool::new(false);
        let scrub =
            |bytes: &mut Vec<u8>| _ = had_secret.fetch_or(self.scrubber.bytes(bytes), Ordering::Relaxed);
        let source = tokio::fs::File::from_std(file);
        let writing = self.project.write((&self.path, self.overwrite), source, (Scrubber::OVERLAP, scrub));
        let mut written = self.written(writing.await?);
        written.text.extend(had_secret.into_inner().then_some(" A secret in it was overwritten with x."));
        Ok(written)
    }

    fn written(&self, size: Size) -> Written {
        Written { size, text: format!("Wrote {} ({size}).", quoted(&self.path, 500)) }
    }
}
