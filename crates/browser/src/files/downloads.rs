//! Follows a context's downloads from their first byte into its artifacts.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use berth_cdp::protocol::browser;
use berth_cdp::{Session, with};
use berth_facts as facts;
use berth_facts::{BrowserRefusal, Note, PageNote};
use berth_files::{FileError, FileName, Folder, IfTaken, Size, Stored, Usage, on_disk};
use berth_record::Scrubber;
use berth_text::Charset;
use futures_util::future::OptionFuture;
use serde::Deserialize;
use tokio::sync::watch;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::Instant;

use super::charsets::Charsets;
use crate::error::{Error, Result};

/// More would crowd out the other notes.
const MAX_TOLD: usize = 8;

/// `downloadWillBegin`, of the browser or of a page.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Begun {
    pub frame_id: String,
    pub(crate) guid: String,
    url: String,
    suggested_filename: String,
}

/// `Browser.downloadProgress`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Progress {
    pub(crate) guid: String,
    total_bytes: f64,
    received_bytes: f64,
    state: String,
}

#[derive(Clone)]
pub(crate) struct Downloads {
    folder: Folder,
    pub(super) charsets: Charsets,
    pub(crate) log: watch::Sender<DownloadLog>,
}

#[derive(Default)]
pub(crate) struct DownloadLog {
    pub running: Vec<Running>,
    /// Counts the downloads that have begun.
    pub begun: u64,
    /// The time at which the latest action began, and how many downloads had begun by then.
    pub action: Option<(Instant, u64)>,
    /// The time at which a navigation was last dropped, as one is that turns into a download.
    pub(crate) suspected: Option<Instant>,
    /// How the latest download since that action ended, until `wait_for` has told of it.
    pub(crate) unclaimed: Option<Result<facts::File>>,
    /// The notes on downloads that have ended.
    pub(crate) notes: Vec<Note>,
    left_out: usize,
    /// The ids of the failed downloads that no result has told of, whose marks are still on disk.
    untold: Vec<String>,
    /// The names of the downloads that the session's last context did not finish.
    pub(crate) cut_off: Vec<String>,
}

pub(crate) struct Running {
    guid: String,
    pub serial: u64,
    pub name: FileName,
    pub(crate) received: Size,
    /// The size as announced, or as received if that is more.
    pub(crate) size: Size,
    charset: Option<Charset>,
    stage: Stage,
    told: bool,
    /// Writes the mark by which it is reported if it is cut off.
    marking: Option<JoinHandle<()>>,
}

enum Stage {
    Arriving,
    /// Chrome has been told to stop.
    Refused(FileError),
    /// Chrome is done with it.
    Filing,
}

impl Downloads {
    pub(crate) fn new(folder: Folder) -> Self {
        Self { folder, charsets: Charsets::default(), log: watch::Sender::default() }
    }

    /// Chrome names each file by its id, so no name of a page's choosing reaches the disk through it.
    pub(crate) fn enable(&self, root: &Session, context_id: &str) {
        let download_path = self.folder.incoming().to_str().map(String::from);
        let behavior = browser::SetDownloadBehaviorParams {
            behavior: if download_path.is_some() {
                browser::SetDownloadBehaviorBehavior::AllowAndName
            } else {
                browser::SetDownloadBehaviorBehavior::Deny
            },
            browser_context_id: Some(context_id.to_owned().into()),
            download_path,
            events_enabled: Some(true),
        };
        root.post_repeatable(behavior);
    }

    pub(crate) fn begin_action(&self) {
        self.log.send_modify(|log| {
            (log.action, log.suspected) = (Some((Instant::now(), log.begun)), None);
            log.unclaimed = None;
        });
    }

    pub(crate) fn suspect(&self) {
        self.log.send_modify(|log| log.suspected = Some(Instant::now()));
    }

    /// Starts to follow a download. A second call for the same one does nothing.
    pub(crate) fn begin(&self, Begun { guid, url, suggested_filename, .. }: Begun) {
        if self.has(&guid) || !guid.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-') {
            return;
        }
        self.log.send_modify(|log| {
            log.begun += 1;
            let (serial, name, none) = (log.begun, FileName::like(&suggested_filename), Size(0));
            let stage = Stage::Arriving;
            let (folder, id, marked) = (self.folder.clone(), guid.clone(), name.clone());
            let marking = Some(spawn_blocking(move || drop(folder.mark_pending(&id, &marked))));
            log.cut_off.clear();
            log.running.push(Running {
                guid,
                serial,
                name,
                received: none,
                size: none,
                charset: self.charsets.of(&url),
                stage,
                told: false,
                marking,
            });
        });
    }

    /// Notes a download in the person's own browser, which stores it where they have said.
    pub(crate) fn leave_to_browser(&self, begun: &Begun) {
        let name = FileName::like(&begun.suggested_filename);
        let ending = Err(BrowserRefusal::DownloadIsUsers(name.as_str().into()).into());
        self.log.send_modify(|log| {
            log.begun += 1;
            log.notes.truncate(MAX_TOLD);
            log.notes.push(note_of(ending.clone()));
            log.unclaimed = Some(ending);
        });
    }

    pub(crate) fn has(&self, guid: &str) -> bool {
        self.log.borrow().running.iter().any(|it| it.guid == guid)
    }

    /// Where Chrome puts the finished file.
    pub(crate) fn path_of(&self, guid: &str) -> PathBuf {
        self.folder.incoming().join(guid)
    }

    pub(crate) fn advance(
        &self,
        (root, context_id): (&Session, &str),
        scrubber: Scrubber,
        progress: &Progress,
    ) {
        self.log.send_modify(|log| {
            let Some(index) = log.running.iter().position(|it| it.guid == progress.guid) else { return };
            // Of two that do not fit together, the later one gives way.
            let earlier = log.running[..index].iter().filter(|it| matches!(it.stage, Stage::Arriving));
            let earlier = Usage::of(earlier.map(|it| it.size));
            let download = &mut log.running[index];
            download.received = Size(progress.received_bytes as u64);
            download.size = download.received.max(Size(progress.total_bytes as u64));
            if matches!(download.stage, Stage::Arriving)
                && let Err(refusal) = self.folder.admit(download.size, earlier)
            {
                download.stage = Stage::Refused(refusal);
                let params = with!(
                    browser::CancelDownloadParams::new(&download.guid),
                    browser_context_id = context_id.to_owned()
                );
                root.post_repeatable(params);
            }
            if progress.is_last() {
                let stage = std::mem::replace(&mut download.stage, Stage::Filing);
                let (guid, name) = (download.guid.clone(), (download.name.clone(), download.charset));
                if !matches!(stage, Stage::Filing) {
                    tokio::spawn(self.clone().file(
                        guid,
                        name,
                        stage,
                        progress.state == "completed",
                        scrubber,
                    ));
                }
            }
        });
    }

    /// Moves an ended download into the folder, or removes what there is of it.
    async fn file(
        self,
        guid: String,
        (name, charset): (FileName, Option<Charset>),
        stage: Stage,
        is_whole: bool,
        scrubber: Scrubber,
    ) {
        let mut marking = None;
        self.log.send_modify(|log| {
            marking = log.running.iter_mut().find(|it| it.guid == guid).and_then(|it| it.marking.take());
        });
        OptionFuture::from(marking).await;
        let (folder, path, wanted, id) =
            (self.folder.clone(), self.path_of(&guid), name.clone(), guid.clone());
        let filed = on_disk(move || {
            let filed = match stage {
                Stage::Refused(refusal) => Err(refusal),
                _ if is_whole => scrub(&path, &scrubber)
                    .and_then(|()| folder.adopt(&path, &wanted, IfTaken::Number))
                    .inspect(|stored| folder.set_charset(&stored.name, charset))
                    .map(Some),
                _ => Ok(None),
            };
            let _ = std::fs::remove_file(path);
            // A Chrome that is stopping cancels its downloads, and then no note of this context is read.
            if matches!(filed, Ok(Some(_))) {
                let _ = folder.unmark_pending(&id);
            }
            filed
        });
        let ending = ending(&name, filed.await);
        self.log.send_modify(|log| {
            log.running.retain(|it| it.guid != guid);
            log.untold.extend(ending.is_err().then_some(guid));
            if log.notes.len() < MAX_TOLD {
                log.notes.push(note_of(ending.clone()));
            } else {
                log.left_out += 1;
            }
            log.unclaimed = Some(ending);
        });
    }

    pub(crate) fn take_notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        self.log.send_modify(|log| {
            notes = std::mem::take(&mut log.notes);
            if !log.untold.is_empty() {
                let (folder, ids) = (self.folder.clone(), std::mem::take(&mut log.untold));
                spawn_blocking(move || ids.iter().for_each(|id| drop(folder.unmark_pending(id))));
            }
            let mut left_out = std::mem::take(&mut log.left_out);
            for download in log.running.iter_mut().filter(|it| !it.told) {
                download.told = true;
                if notes.len() < MAX_TOLD {
                    notes.push(PageNote::Downloading(download.name.as_str().into()).into());
                } else {
                    left_out += 1;
                }
            }
            if left_out > 0 {
                notes.push(PageNote::MoreDownloads(left_out as u64).into());
            }
        });
        notes
    }
}

impl Progress {
    pub(crate) fn is_last(&self) -> bool {
        self.state != "inProgress"
    }
}

/// Writes over the values of credentials, a part of the file at a time.
fn scrub(path: &Path, scrubber: &Scrubber) -> Result<(), FileError> {
    const PART: u64 = 4 << 20;
    /// Longer than any form of a value.
    const OVERLAP: u64 = 64 << 10;
    if scrubber.is_empty() || !path.is_file() {
        return Ok(());
    }
    let file = File::options().read(true).write(true).open(path)?;
    let length = file.metadata()?.len();
    for start in (0..length).step_by(PART as usize) {
        let mut part = vec![0; (length - start).min(PART + OVERLAP) as usize];
        file.read_exact_at(&mut part, start)?;
        if scrubber.bytes(&mut part) {
            file.write_all_at(&part, start)?;
        }
    }
    Ok(())
}

fn ending(name: &FileName, filed: Result<Option<Stored>, FileError>) -> Result<facts::File> {
    let with =
        |error: FileError| facts::NamedProblem { name: name.as_str().into(), problem: error.to_string() };
    Err(Error::from(match filed {
        Ok(Some(stored)) => {
            return Ok(facts::File { name: stored.name.as_str().into(), bytes: stored.size.0 });
        }
        Ok(None) => BrowserRefusal::DownloadBrokeOff(name.as_str().into()),
        Err(limit @ (FileError::TooLarge(_) | FileError::NoRoom(_) | FileError::TooMany(_))) => {
            BrowserRefusal::DownloadStopped(with(limit))
        }
        Err(FileError::Missing(_)) => BrowserRefusal::DownloadElsewhere(name.as_str().into()),
        Err(error) => BrowserRefusal::DownloadNotStored(with(error)),
    }))
}

/// Makes the note that tells how a download ended.
pub(crate) fn note_of(ending: Result<facts::File>) -> Note {
    ending.map_or_else(|error| Note::Failed(error.into_cause()), |file| PageNote::Downloaded(file).into())
}
