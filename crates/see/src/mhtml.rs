//! Takes parts out of the MHTML that Chrome writes, which has a part for each, shown or not.

const FRAME_ID: &str = "Content-ID: <frame-";

fn delimiter_of(archive: &str) -> Option<String> {
    let (head, _) = archive.split_once("\r\n\r\n")?;
    // The title comes earlier in the head, and could hold anything.
    let (boundary, _) = head.rsplit_once("\tboundary=\"")?.1.split_once('"')?;
    Some(format!("\r\n--{boundary}"))
}

/// Returns the markup of the main frame, which is the first part. None if `archive` is not in Chrome's form.
pub(crate) fn main_markup(archive: &[u8]) -> Option<Vec<u8>> {
    let archive = str::from_utf8(archive).ok()?;
    let (_, body) = archive.split(&delimiter_of(archive)?).nth(1)?.split_once("\r\n\r\n")?;
    quoted_printable::decode(body, quoted_printable::ParseMode::Robust).ok()
}

/// Drops the part of every frame but these. None if `archive` is not in Chrome's form.
pub(crate) fn with_only_frames(archive: &str, frames: &[&str]) -> Option<String> {
    let delimiter = delimiter_of(archive)?;
    let is_kept = |part: &&str| {
        let mut headers = part.lines().skip(1).take_while(|line| !line.is_empty());
        let frame = headers.find_map(|line| line.strip_prefix(FRAME_ID)?.split('@').next());
        frame.is_none_or(|frame| frames.contains(&frame))
    };
    Some(archive.split(&delimiter).filter(is_kept).collect::<Vec<_>>().join(&delimiter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_frames_and_the_resources_stay() {
        let head = "From: x\r\nSubject: boundary=\"no\"\r\nContent-Type: x;\r\n\tboundary=\"B\"\r\n\r\n";
        let frame =
            |id: &str| format!("\r\n--B\r\nContent-Type: text/html\r\n{FRAME_ID}{id}@x>\r\n\r\n<p>{id}");
        let rest = format!("\r\n--B\r\nContent-Type: text/css\r\n\r\n{FRAME_ID}9@x>\r\n--B--\r\n");
        let archive = [head, &frame("1"), &frame("2"), &rest].concat();
        assert_eq!(with_only_frames(&archive, &["1"]).unwrap(), [head, &frame("1"), &rest].concat());
        assert_eq!(with_only_frames("<html>", &["1"]), None);
    }
}
