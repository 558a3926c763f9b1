//! Words what goes with a snapshot, a picture, a saved page or a link.

use berth_facts::{Caption, Hint, Omission, Pictured};

/// Words a hint as a line of a snapshot.
pub fn hint(hint: Hint<'_>) -> String {
    match hint {
        Hint::NoMatch => "(no match: try fewer words, or a snapshot without find)".into(),
        Hint::OnlyDrawnRows => {
            "(a grid or a list has rows that are not drawn, and those were not searched: scroll or filter it)"
                .into()
        }
        Hint::NoText => "(no text is shown: take_snapshot lists the controls)".into(),
        Hint::StillFetching => "(the page is still fetching its content: use wait_for)".into(),
        Hint::TooLarge => {
            "(the page is too large or too deep to read whole, over 4 million characters or 600 levels: \
                           take a region of it)"
                .into()
        }
        Hint::NotLoaded { status, reason } => {
            let why = status.map(|it| format!(" (HTTP {it})")).or(reason.map(|it| format!(" ({it})")));
            format!("(this page did not load{}: navigate elsewhere or back)", why.unwrap_or_default())
        }
        Hint::MoreNewLines(count) => format!("({count} more lines are new: take_snapshot shows them)"),
        Hint::Pdf => "(a PDF document: read_page gives its text)".into(),
        Hint::PdfInFrame(url) => format!("(a PDF document: open {url} and use read_page)"),
    }
}

pub fn caption(caption: &Caption) -> String {
    let Caption { width, height, scale, corner: (left, top), .. } = *caption;
    let subject = match caption.subject {
        Pictured::Viewport => "Viewport",
        Pictured::Page => "Page",
        Pictured::Element => "Element",
    };
    let mut text = format!("{subject}, {width}×{height} px");
    text.extend(caption.slice.map(|(top, bottom)| format!(", from {top} to {bottom} px down")));
    text.extend(caption.left_part.map(|width| format!(", the left {width} px")));
    text.push('.');
    if scale < 1.0 || left != 0.0 || top != 0.0 {
        let factor = if scale < 1.0 { format!("×{:.3}", 1.0 / scale) } else { String::new() };
        text += &format!(" Image point x,y is x{factor}{left:+}, y{factor}{top:+} for click.");
    }
    if let Some((width, height)) = caption.viewport {
        text += &format!(" Only points in the {width}×{height} viewport can be clicked.");
    }
    if let Some((marked, all)) = caption.marks {
        let of_all = if marked < all { format!(" of {all}") } else { String::new() };
        text += &format!(" Controls marked with their refs: {marked}{of_all}.");
    }
    if !caption.blank_frames.is_empty() {
        text += &format!(
            " Cross-site frames may be blank outside the viewport: to see one, take a screenshot of its ref ({}).",
            caption.blank_frames.join(", ")
        );
    }
    if let Some((pane, hidden)) = &caption.pane {
        text += &format!(
            " The page scrolls in a pane, [{pane}], and {hidden} px of that are not shown: scroll it."
        );
    }
    if caption.is_jpeg_instead {
        text += " It is a JPEG, as the format asked for would be too large.";
    }
    if caption.has_covers {
        text += " Secret fields, and frames that could not be checked for any, are covered.";
    }
    if let Some((cursor, percent)) = &caption.more {
        text += &format!("\n[more: cursor={cursor} · {percent}% shown]");
    }
    text
}

pub fn omission(omission: &Omission) -> String {
    match omission {
        Omission::Secrets => {
            "Secret fields, and frames that could not be checked for any, are masked.".into()
        }
        Omission::FramesOutOfView => "Cross-site frames outside the viewport may be blank.".into(),
        Omission::Rest { shown, page } => format!(
            "It shows {}×{} of the page's {}×{} px; a pdf has the whole length.",
            shown.0, shown.1, page.0, page.1
        ),
    }
}

pub fn takeover_link(url: &str, token: &str, minutes: u64) -> String {
    format!(
        "Give the user this link, which works once and for {minutes} min: {url}\nThen call await_human_takeover with \
         token={token}"
    )
}

pub fn gap(gap: &berth_facts::Gap) -> String {
    use berth_facts::Gap;
    match gap {
        Gap::NoRows => {
            "No rows were found. The list is empty, or the selector is wrong. For rows that are not in a table, give each."
                .into()
        }
        Gap::Limit(rows) => format!("It stopped at the limit of {rows} rows. Raise limit for more."),
        Gap::TooLarge => "It stopped at 50 MB. Read fewer fields, or go on from this page.".into(),
        Gap::OutOfTime => "It stopped after 5 minutes. Go on from this page.".into(),
        Gap::Declared(rows) => format!("The page says that there are {rows} rows."),
        Gap::MoreByClick(selector) => format!(
            "A control that leads to more rows was not followed. From the first page, give next: {}",
            berth_types::text::quoted(selector, 300)
        ),
        Gap::NotFollowed => "It was not followed to its end. Check the tool's `next`.".into(),
        Gap::MoreByScroll => "Scrolling brings more rows. Give next: \"scroll\".".into(),
        Gap::NotFromStart => "It began on a page that has one before it. Go to the first page.".into(),
        Gap::Stuck => "Clicking next brought no new rows. Look at the page.".into(),
        Gap::RequestFailed => {
            "A request failed while the page was asked for more rows. Look at the page.".into()
        }
        Gap::StillBusy => "The page still shows that it is loading. Wait, and call again.".into(),
        Gap::ColumnsUndrawn => {
            "The grid draws only the columns in view. Widen the viewport with configure_session.".into()
        }
        Gap::TextCut => {
            "A text of over 32,000 characters was cut, or the page has too much text for one reading.".into()
        }
        Gap::ClickHeld => "Clicking next needs a person's approval. Use click, and extract each page.".into(),
        Gap::Stopped(error) => format!("An error stopped it: {error}"),
    }
}

/// Tells an agent that the person could not do what it asked, with what they wrote.
pub fn declined(message: &str) -> String {
    match message {
        "" => "The user could not do it.".into(),
        _ => format!("The user could not do it, and says: {}.", berth_types::text::quoted(message, 1000)),
    }
}
