//! Has ffmpeg make a video of a film.

use std::io::{ErrorKind, Write};
use std::process::Stdio;
use std::time::Duration;

use berth_facts::ToolRefusal;
use berth_files::{FileError, FileName, IfTaken, on_disk};
use berth_reply::Failure;
use tempfile::NamedTempFile;
use tokio::process::Command;

use super::Reel;
use crate::saved::Saved;
use crate::tool_call::ToolCall;

const TIMEOUT: Duration = Duration::from_secs(600);

/// Makes an artifact of the session's film, as MP4 or as WebM.
pub(crate) async fn save_video(cx: &ToolCall, is_webm: bool) -> Result<Saved, Failure> {
    let (reel, folder) = (Reel::of(&cx.session.logs), cx.context.folders().artifacts.clone());
    let pictures = cx.session.read_logs(|logs| Ok(Reel::of(logs).pictures())).await?;
    let last = pictures.last().ok_or(ToolRefusal::NoFilm(()))?;
    // The last picture's time counts only if another follows it.
    let list: String = pictures
        .iter()
        .chain([last])
        .map(|it| format!("file '{}'\nduration {}ms\n", it.name, it.ms))
        .collect();
    let (pictures_dir, incoming) = (reel.0, folder.incoming());
    let preparing = on_disk(move || {
        let mut script = NamedTempFile::with_prefix_in("list", pictures_dir)?;
        script.write_all(list.as_bytes())?;
        Ok((script, NamedTempFile::new_in(incoming)?))
    });
    let (script, video) = preparing.await?;

    // Players need even sides, and one size for the whole video.
    let (width, height) =
        pictures.iter().fold((0, 0), |(w, h), it| (it.viewport.0.max(w), it.viewport.1.max(h)));
    let size = format!("{}:{}", width.next_multiple_of(2), height.next_multiple_of(2));
    let filter = format!(
        "scale={size}:force_original_aspect_ratio=decrease:out_range=tv,pad={size}:-1:-1,setsar=1,format=yuv420p"
    );
    let (ending, options) =
        if is_webm { ("webm", ["-deadline", "realtime"]) } else { ("mp4", ["-movflags", "+faststart"]) };
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg
        .args(["-v", "error", "-y", "-protocol_whitelist", "file", "-f", "concat", "-i"])
        .arg(script.path());
    ffmpeg.args(["-vf", &filter, "-r", "10", "-f", ending]).args(options).arg(video.path());
    let running = ffmpeg.stdin(Stdio::null()).kill_on_drop(true).output();
    let output = match tokio::time::timeout(TIMEOUT, running).await {
        Ok(Err(error)) if error.kind() == ErrorKind::NotFound => return Err(ToolRefusal::NoFfmpeg(()).into()),
        Ok(output) => output.map_err(FileError::from)?,
        Err(_) => return Err(ToolRefusal::FfmpegFailed("it ran for 10 minutes".into()).into()),
    };
    if !output.status.success() {
        return Err(ToolRefusal::FfmpegFailed(String::from_utf8_lossy(&output.stderr).trim().into()).into());
    }
    let stored = on_disk(move || {
        folder.adopt(video.path(), &FileName::like(&format!("film.{ending}")), IfTaken::Number)
    })
    .await?;
    let seconds = pictures.iter().map(|it| u64::from(it.ms)).sum::<u64>().div_ceil(1000);
    Ok(Saved { what: format!("a video of {seconds} s"), stored, remarks: Vec::new() })
}
