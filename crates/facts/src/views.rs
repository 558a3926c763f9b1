//! What goes with a snapshot, a picture or a saved page.

/// A line of advice among a snapshot's lines. It is worded as the snapshot is made, since it counts towards its size.
pub enum Hint<'a> {
    NoMatch,
    /// A search could not go through the rows that a grid or a list has not drawn.
    OnlyDrawnRows,
    NoText,
    StillFetching,
    TooLarge,
    /// The tab shows Chrome's error page, for an HTTP status or else for one of Chrome's reasons.
    NotLoaded {
        status: Option<u32>,
        reason: Option<&'a str>,
    },
    MoreNewLines(usize),
    Pdf,
    /// A frame shows the PDF at this address.
    PdfInFrame(&'a str),
}

#[derive(Clone, Copy, Default)]
pub enum Pictured {
    #[default]
    Viewport,
    Page,
    Element,
}

/// What a picture shows, in CSS pixels, and how its points relate to those of the viewport.
#[derive(Default)]
pub struct Caption {
    pub subject: Pictured,
    pub width: f64,
    pub height: f64,
    /// The top and the bottom of the slice, if the subject is taller than one picture.
    pub slice: Option<(f64, f64)>,
    /// The width that is shown, if the subject is wider.
    pub left_part: Option<f64>,
    /// The picture's pixels for each CSS pixel, which is 1 at most.
    pub scale: f64,
    /// Where the picture's corner is in the viewport.
    pub corner: (f64, f64),
    /// The viewport's size, if the picture reaches beyond it.
    pub viewport: Option<(f64, f64)>,
    /// How many controls are marked, and how many there are.
    pub marks: Option<(usize, usize)>,
    /// The refs of the frames that Chrome may have left blank.
    pub blank_frames: Vec<String>,
    /// The ref of the pane in which the page scrolls, and how many of its pixels are not in the picture.
    pub pane: Option<(String, u64)>,
    pub is_jpeg_instead: bool,
    pub has_covers: bool,
    /// The cursor of the next slice, and the percentage shown so far.
    pub more: Option<(String, f64)>,
}

/// Something that a saved page lacks.
pub enum Omission {
    Secrets,
    FramesOutOfView,
    /// Each is a width and a height.
    Rest {
        shown: (f64, f64),
        page: (f64, f64),
    },
}

/// Why the rows that were read may not be all that there are.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    NoRows,
    Limit(usize),
    TooLarge,
    OutOfTime,
    /// The page says that there are this many.
    Declared(usize),
    /// The page has a control for more rows, with this selector, which was not followed.
    MoreByClick(String),
    /// The list was not followed to its end, for a reason that would quote the page.
    NotFollowed,
    MoreByScroll,
    NotFromStart,
    /// The control for the next page brought no rows, or only known ones.
    Stuck,
    RequestFailed,
    StillBusy,
    ColumnsUndrawn,
    TextCut,
    ClickHeld,
    /// An error ended it, which has these words.
    Stopped(String),
}
