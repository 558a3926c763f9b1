//! Has Chrome take a picture and encode it.

use berth_browser::{Call, Document, Result, Tab};
use berth_cdp::protocol::page;
use berth_cdp::with;
use berth_facts::SeeRefusal;
use serde::Deserialize;

use crate::area::Area;
use crate::script;

/// The most bytes of base64 in a picture. Models refuse much more, and so does gRPC.
const MAX_BYTES: usize = 3_500_000;

const MAX_BYTES_FOR_A_FILE: usize = 60_000_000;

/// Whom a picture is for, which decides how large it may be.
#[derive(Clone, Copy, PartialEq)]
pub enum PictureFor {
    Model,
    File,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Png,
    Jpeg,
    Webp,
}

pub(crate) struct Shot<'a> {
    pub(crate) tab: &'a Tab,
    pub(crate) main: &'a Document,
    pub(crate) clip: Area,
    pub(crate) scale: f64,
    pub(crate) in_view: bool,
    pub(crate) reader: PictureFor,
    /// Whether the picture is the whole viewport, pixel for pixel.
    pub(crate) is_as_drawn: bool,
    /// Refs, and their areas in the picture's pixels.
    pub(crate) marks: Vec<(String, Area)>,
}

impl Shot<'_> {
    /// Takes the picture in base64, and as a JPEG if `wanted` would be too large.
    pub(crate) async fn encode(&self, call: &Call, wanted: Format) -> Result<(Format, String)> {
        let unmarked =
            if self.marks.is_empty() { None } else { Some(self.capture(call, Format::Png, 100).await?) };
        // A file's name says its format.
        let (tries, most) =
            if self.reader == PictureFor::File { (1, MAX_BYTES_FOR_A_FILE) } else { (3, MAX_BYTES) };
        for (format, quality) in
            [(wanted, 80), (Format::Jpeg, 60), (Format::Jpeg, 20)].into_iter().take(tries)
        {
            let data: String = match &unmarked {
                Some(png) => {
                    self.main
                        .call(call, script::draw_marks(png, &self.marks, format.mime_type(), quality))
                        .await?
                }
                None => self.capture(call, format, quality).await?,
            };
            if data.len() <= most {
                return Ok((format, data));
            }
        }
        Err(SeeRefusal::PictureTooLarge(()).into())
    }

    /// Returns the zoom that a person has set in their own browser. Chrome measures a clip with that applied.
    async fn zoom(&self, call: &Call) -> Result<f64> {
        if !self.tab.is_borrowed() {
            return Ok(1.0);
        }
        let metrics: serde_json::Value = self.tab.send(call, page::GetLayoutMetricsParams::default()).await?;
        Ok(metrics["cssVisualViewport"]["zoom"].as_f64().unwrap_or(1.0))
    }

    async fn capture(&self, call: &Call, format: Format, quality: u8) -> Result<String> {
        #[derive(Deserialize)]
        struct Captured {
            data: String,
        }
        let format = match format {
            Format::Png => page::CaptureScreenshotFormat::Png,
            Format::Jpeg => page::CaptureScreenshotFormat::Jpeg,
            Format::Webp => page::CaptureScreenshotFormat::Webp,
        };
        let mut params = with!(
            page::CaptureScreenshotParams::default(),
            format = format,
            quality = quality,
            capture_beyond_viewport = !self.in_view,
            optimize_for_speed = true
        );
        // For a clip Chrome resizes the page's surface, and afterwards again.
        if !self.is_as_drawn {
            let Area { x, y, width, height } = self.clip;
            let zoom = self.zoom(call).await?;
            let [x, y, width, height] = [x, y, width, height].map(|length| length * zoom);
            params.clip = Some(page::Viewport { x, y, width, height, scale: self.scale });
        }
        Ok(self.tab.send::<Captured>(call, params).await?.data)
    }
}

impl Format {
    pub(crate) fn mime_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Webp => "image/webp",
        }
    }
}
