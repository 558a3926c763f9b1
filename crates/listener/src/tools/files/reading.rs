//! Shows an artifact to a model.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;
use std::time::Duration;

use berth_page::Fitted;
use berth_proto::v1::{Image, Outcome};
use berth_store::files::{FileName, Size, Stored, on_disk};
use encoding_rs::{Encoding, UTF_8};

use super::{Content, Failure, ToolCall, bad_cursor, more, said};

/// Leaves room for escapes and notes in a result.
const TEXT_BYTES: usize = 14_000;
/// Of an image or a PDF, which must be read whole.
const LARGEST_DECODED: Size = Size::megabytes(32);
const TIMEOUT: Duration = Duration::from_secs(30);

struct Artifact {
    file: Arc<File>,
    stored: Stored,
}

/// `position` is in bytes of text, or in pixels down an image.
pub(super) async fn read(cx: &ToolCall, name: FileName, position: u64) -> Result<Outcome, Failure> {
    let folder = cx.context.folders().artifacts.clone();
    let (file, stored) = on_disk(move || folder.open(&name)).await?;
    let artifact = Artifact { file: Arc::new(file), stored };
    match Content::of(&artifact.bytes(0, Content::HEAD_BYTES as u64).await?) {
        Content::Text(encoding) => {
            let bytes = artifact.bytes(position, TEXT_BYTES as u64 + 1).await?;
            Ok(artifact.text(encoding, &bytes, position, artifact.stored.size.0))
        }
        Content::Binary(kind) => Ok(artifact.described(kind)),
        _ if artifact.stored.size > LARGEST_DECODED => {
            Ok(artifact.described(&format!("over {LARGEST_DECODED}")))
        }
        Content::Image(mime_type) => artifact.image(cx, mime_type, position).await,
        Content::Pdf => artifact.pdf(cx, position).await,
    }
}

impl Artifact {
    async fn bytes(&self, from: u64, most: u64) -> Result<Vec<u8>, Failure> {
        if from > self.stored.size.0 {
            return Err(bad_cursor());
        }
        let file = self.file.clone();
        let reading = on_disk(move || {
            let mut bytes = Vec::new();
            (&*file).seek(SeekFrom::Start(from))?;
            (&*file).take(most).read_to_end(&mut bytes)?;
            Ok(bytes)
        });
        Ok(reading.await?)
    }

    /// `bytes` start at `position` of a text of `total` bytes.
    fn text(&self, encoding: Option<&'static Encoding>, bytes: &[u8], position: u64, total: u64) -> Outcome {
        let (text, taken) = Content::decode(encoding, bytes, TEXT_BYTES);
        let text = berth_page::defused(&text.replace("\r\n", "\n"));
        said(format!("{}:\n{text}{}", self.stored, more(position + taken as u64, total)))
    }

    async fn pdf(&self, cx: &ToolCall, position: u64) -> Result<Outcome, Failure> {
        let bytes = self.bytes(0, LARGEST_DECODED.0).await?;
        match berth_pdf::text_of(&bytes, cx.call(TIMEOUT).deadline()).await {
            Ok(text) => {
                let rest = text.as_bytes().get(position as usize..).ok_or_else(bad_cursor)?;
                Ok(self.text(Some(UTF_8), rest, position, text.len() as u64))
            }
            Err(error) => Ok(self.described(&format!("a PDF whose text could not be had ({error})"))),
        }
    }

    async fn image(&self, cx: &ToolCall, mime_type: &str, top: u64) -> Result<Outcome, Failure> {
        let bytes = self.bytes(0, LARGEST_DECODED.0).await?;
        let Some(fitted) = cx.context.fit_image(&cx.call(TIMEOUT), mime_type, &bytes, top).await? else {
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
            "{} is {what}, so it cannot be shown. upload_file can send it on, and the user can get it with \
             `berth files get SESSION NAME`.",
            self.stored
        ))
    }
}
