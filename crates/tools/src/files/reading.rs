//! Shows an artifact to a model.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::sync::Arc;
use std::time::Duration;

use berth_facts::ToolRefusal;
use berth_files::{FileName, Folder, Size, Stored, charset_of, on_disk};
use berth_proto::v1::{Image, Outcome};
use berth_record::Scrubber;
use berth_reply::Failure;
use berth_see::Fitted;
use berth_text::Charset;

use super::{Content, Excerpt, bad_cursor, more, said};
use crate::tool_call::ToolCall;

/// The most text that one read shows, which leaves room for escapes and notes in a result.
const TEXT_BYTES: usize = 14_000;
/// The largest image or PDF that is shown, since those must be read whole.
const LARGEST_DECODED: Size = Size::megabytes(32);
const TIMEOUT: Duration = Duration::from_secs(30);

/// What a file is read with.
pub(super) struct Reader<'a> {
    pub(super) scrubber: Scrubber,
    /// The call whose Chrome decodes an image, or else the id of the ended session that has none.
    pub(super) chrome: Result<&'a ToolCall, &'a str>,
}

struct Artifact {
    file: Arc<File>,
    stored: Stored,
}

/// Shows part of an artifact. `position` is in bytes of text, or in pixels down an image.
pub(super) async fn read(
    reader: &Reader<'_>,
    (folder, name): (Folder, FileName),
    position: u64,
    label: Option<String>,
) -> Result<Outcome, Failure> {
    // Read in the wrong byte order, UTF-16 would show a secret in a form that nothing redacts.
    let named = |label: String| {
        Charset::named(&label)
            .filter(|it| !it.is_utf_16())
            .ok_or_else(|| Failure::new(ToolRefusal::BadCharset(())))
    };
    let chosen = label.map(named).transpose()?;
    let opening = on_disk(move || folder.open(&name).map(|(file, stored)| (charset_of(&file), file, stored)));
    let (declared, file, stored) = opening.await?;
    let artifact = Artifact { file: Arc::new(file), stored };
    match Content::of(&artifact.bytes(Content::HEAD_BYTES as u64).await?, chosen.or(declared)) {
        Content::Text(charset) => artifact.text(reader, artifact.file.clone(), charset, position).await,
        Content::Binary(kind) => Ok(artifact.described(kind)),
        _ if artifact.stored.size > LARGEST_DECODED => {
            Ok(artifact.described(&format!("over {LARGEST_DECODED}")))
        }
        Content::Image(mime_type) => artifact.image(reader, mime_type, position).await,
        Content::Pdf => artifact.pdf(reader, position).await,
    }
}

impl Artifact {
    async fn bytes(&self, most: u64) -> Result<Vec<u8>, Failure> {
        let mut file = self.file.clone();
        let reading = on_disk(move || {
            let mut bytes = Vec::new();
            file.rewind()?;
            file.take(most).read_to_end(&mut bytes)?;
            Ok(bytes)
        });
        Ok(reading.await?)
    }

    async fn text(
        &self,
        reader: &Reader<'_>,
        mut source: impl Read + Seek + Send + 'static,
        charset: Option<Charset>,
        position: u64,
    ) -> Result<Outcome, Failure> {
        let scrubber = reader.scrubber.clone();
        let reading = on_disk(move || {
            source.rewind()?;
            Ok(Excerpt::read(source, charset, (position, TEXT_BYTES), |bytes| _ = scrubber.bytes(bytes))?)
        });
        let part = reading.await?;
        if position > part.total {
            return Err(bad_cursor());
        }
        let hint = if part.is_garbled() {
            format!(
                ", not all of it {}. If it is garbled, name its charset",
                charset.map_or("UTF-8", Charset::name)
            )
        } else {
            String::new()
        };
        let text = berth_types::text::defused(&part.text.replace("\r\n", "\n"));
        Ok(said(format!("{}{hint}:\n{text}{}", self.stored, more(part.end, part.total))))
    }

    async fn pdf(&self, reader: &Reader<'_>, position: u64) -> Result<Outcome, Failure> {
        let bytes = self.bytes(LARGEST_DECODED.0).await?;
        match berth_pdf::text_of(&bytes, tokio::time::Instant::now() + TIMEOUT).await {
            Ok(text) => self.text(reader, Cursor::new(text), None, position).await,
            Err(error) => Ok(self.described(&format!("a PDF whose text could not be had ({error})"))),
        }
    }

    async fn image(&self, reader: &Reader<'_>, mime_type: &str, top: u64) -> Result<Outcome, Failure> {
        let cx = reader.chrome.map_err(|id| {
            let name = self.stored.name.as_str();
            ToolRefusal::ImageNeedsSession(format!("{id}/{name}"))
        })?;
        let bytes = self.bytes(LARGEST_DECODED.0).await?;
        let Some(fitted) =
            berth_see::fit_image(&cx.context, &cx.call(TIMEOUT), mime_type, &bytes, top).await?
        else {
            return if top > 0 { Err(bad_cursor()) } else { Ok(self.described("a damaged or vast image")) };
        };
        let Fitted { mime_type, base64, width, height, bottom, scale } = fitted;
        let slice =
            if bottom - top < height { format!(", from {top} to {bottom} px down") } else { String::new() };
        let shrunk = if scale < 1.0 { format!(", shown at {:.0}%", scale * 100.0) } else { String::new() };
        let text = format!("{}: {width}×{height} px{slice}{shrunk}.{}", self.stored, more(bottom, height));
        Ok(Outcome { image: Some(Image { mime_type, base64 }), ..said(text) })
    }

    fn described(&self, what: &str) -> Outcome {
        said(format!(
            "{} is {what}, so it cannot be shown. Give a path to copy it into the project. upload_file can send it on, and the user can get it with \
             `berth files get SESSION NAME`.",
            self.stored
        ))
    }
}
