//! The helper processes that Chrome survives but its contexts do not. The death of one ends the
//! connection, so that it is dealt with as a crash.
//!
//! Chrome replaces a dead network or storage process without a word, and the new one has no cookies,
//! no proxy or no localStorage. A dead zygote it never replaces, and can then start no page.

mod hangs;
mod processes;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use berth_sys::Watched;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::{sleep, timeout};

use crate::protocol::system_info;
use crate::{Connection, Error};

/// Has no process of its own in a Chrome that Berth launched, unless that ignores the flag.
const NETWORK: &str = "network.mojom.NetworkService";
const STORAGE: &str = "storage.mojom.StorageService";
/// How long to wait for the storage process to appear. One that is later is watched from the next [`Vitals::confirm`]
/// on.
const START_TIMEOUT: Duration = Duration::from_secs(2);
const START_POLL: Duration = Duration::from_millis(10);

/// One of Chrome's processes, as Chrome lists it.
#[derive(Clone, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Helper {
    #[serde(rename = "type")]
    kind: String,
    id: u32,
}

#[derive(Clone)]
pub struct Vitals(Arc<Shared>);

struct Shared {
    connection: Connection,
    launched: Option<u32>,
    known: Mutex<Known>,
    /// Chrome's main process, which a wrapper script may have for a child.
    browser: OnceLock<Watched>,
    death: OnceLock<String>,
}

#[derive(Default)]
struct Known {
    services: BTreeSet<Helper>,
    watched: Vec<(String, Arc<Watched>)>,
}

impl Vitals {
    /// The kernel tells of the processes under `launched`. Any other Chrome has to be asked.
    pub async fn watch(connection: Connection, launched: Option<u32>) -> Self {
        let (known, browser, death) = Default::default();
        let vitals = Self(Arc::new(Shared { connection, launched, known, browser, death }));
        let Some(launched) = launched else { return vitals };
        for zygote in processes::zygotes_under(launched) {
            vitals.follow(&mut vitals.0.known.lock(), "zygote", zygote);
        }
        let started = async {
            while vitals.confirm().await.is_ok() && !vitals.services().iter().any(|it| it.kind == STORAGE) {
                sleep(START_POLL).await;
            }
        };
        let _ = timeout(START_TIMEOUT, started).await;
        vitals
    }

    /// Succeeds only if what Chrome has answered so far came from processes that had lost nothing.
    /// It has no deadline.
    pub async fn confirm(&self) -> Result<(), Error> {
        if !Watched::IS_PROMPT || !self.0.known.lock().watched.iter().any(|(kind, _)| kind == STORAGE) {
            self.compare().await?;
        }
        // Chrome can notice a death before the kernel announces it.
        if let Some((kind, _)) = self.0.known.lock().watched.iter().find(|(_, process)| !process.is_alive()) {
            self.died(kind);
        }
        if self.0.connection.is_closed() { Err(Error::Closed) } else { Ok(()) }
    }

    /// Whether the kernel vouches for Chrome's main process.
    pub fn is_known_to_run(&self) -> bool {
        self.0.browser.get().is_some_and(Watched::is_alive)
    }

    /// The processes that hold the contexts' data, as of the last [`Self::confirm`].
    pub fn services(&self) -> BTreeSet<Helper> {
        self.0.known.lock().services.clone()
    }

    /// The kind of process whose death ended the connection, if one did.
    pub fn death(&self) -> Option<&str> {
        self.0.death.get().map(String::as_str)
    }

    /// Holds the services that Chrome lists against those that it listed before.
    async fn compare(&self) -> Result<(), Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listed {
            process_info: Vec<Helper>,
        }

        // Taken first, since an answer to a later question may be read before this one.
        let before = self.services();
        let now =
            match self.0.connection.root().send::<Listed>(system_info::GetProcessInfoParams::default()).await
            {
                // A browser that will not tell is not a dead one.
                Err(Error::Refused { .. } | Error::Unreadable { .. }) => return Ok(()),
                answer => answer?.process_info,
            };
        if let Some(gone) = before.iter().find(|service| !now.contains(service)) {
            self.died(&gone.kind);
            return Err(Error::Closed);
        }
        let is_own =
            |pid| self.0.launched.is_some_and(|root| pid == root || berth_sys::process::is_under(pid, root));
        let browser = now.iter().find(|it| it.kind == "browser" && is_own(it.id));
        if let Some(Ok(browser)) = browser.map(|it| Watched::open(it.id)) {
            self.0.browser.get_or_init(|| browser);
        }
        let mut known = self.0.known.lock();
        for service in now.into_iter().filter(|it| [NETWORK, STORAGE].contains(&it.kind.as_str())) {
            if known.services.insert(service.clone()) && is_own(service.id) {
                self.follow(&mut known, &service.kind, service.id);
            }
        }
        Ok(())
    }

    fn follow(&self, known: &mut Known, kind: &str, pid: u32) {
        let process = match Watched::open(pid) {
            Ok(process) => Arc::new(process),
            Err(error) => return tracing::warn!("cannot watch Chrome's {kind} process: {error}"),
        };
        known.watched.push((kind.into(), process.clone()));
        let (vitals, kind) = (self.clone(), kind.to_owned());
        tokio::spawn(async move {
            tokio::select! {
                () = vitals.0.connection.closed() => {}
                () = process.exited() => vitals.died(&kind),
            }
        });
    }

    fn died(&self, kind: &str) {
        if !self.0.connection.is_closed() {
            self.0.death.get_or_init(|| kind.into());
            self.0.connection.close();
        }
    }
}
