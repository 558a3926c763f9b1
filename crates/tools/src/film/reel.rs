//! A film's pictures on disk. Each is a JPEG named `NUMBER-MILLISECONDS-WIDTH-HEIGHT.jpg`, with its viewport's size.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use berth_record::Logs;
use berth_sys::file::make_private_dir;

const MAX_PICTURES: usize = 5000;
const MAX_BYTES: u64 = 200_000_000;

pub(crate) struct Reel(pub(super) PathBuf);

pub(super) struct Picture {
    pub(super) name: String,
    number: u32,
    pub(super) ms: u32,
    pub(super) viewport: (u32, u32),
    bytes: u64,
}

impl Reel {
    pub(crate) fn of(logs: &Logs) -> Self {
        Self(logs.film_dir())
    }

    pub(crate) fn clear(&self) -> io::Result<()> {
        if self.0.exists() { fs::remove_dir_all(&self.0) } else { Ok(()) }
    }

    pub(super) fn pictures(&self) -> Vec<Picture> {
        let picture = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let numbers = name
                .strip_suffix(".jpg")?
                .split('-')
                .map(|it| it.parse().ok())
                .collect::<Option<Vec<u32>>>()?;
            let [number, ms, width, height] = numbers.try_into().ok()?;
            Some(Picture { name, number, ms, viewport: (width, height), bytes: entry.metadata().ok()?.len() })
        };
        let mut all: Vec<_> =
            fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(picture).collect();
        all.sort_by_key(|it| it.number);
        all
    }

    /// Adds pictures, each with its time on the screen. Returns false if the film is full.
    pub(super) fn add(
        &self,
        pictures: Vec<(Vec<u8>, Duration)>,
        (width, height): (u32, u32),
    ) -> io::Result<bool> {
        let earlier = self.pictures();
        if earlier.len() >= MAX_PICTURES || earlier.iter().map(|it| it.bytes).sum::<u64>() >= MAX_BYTES {
            return Ok(false);
        }
        make_private_dir(&self.0)?;
        let mut last = earlier.last().and_then(|it| fs::read(self.0.join(&it.name)).ok());
        for (number, (jpeg, time)) in (earlier.last().map_or(1, |it| it.number + 1)..).zip(pictures) {
            if last.as_ref() != Some(&jpeg) {
                fs::write(self.0.join(format!("{number}-{}-{width}-{height}.jpg", time.as_millis())), &jpeg)?;
            }
            last = Some(jpeg);
        }
        Ok(true)
    }
}
