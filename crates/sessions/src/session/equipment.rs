//! A session's way to its kit, its steps and its client's project.

use std::sync::Arc;

use berth_browser::Context;
use berth_policy::Permit;
use berth_reply::Failure;
use berth_types::{Kit, MockAnswer};

use super::Session;
use crate::work::Work;

impl Session {
    /// Returns the session's kit and steps, and loads them if nothing holds them. The caller must have the queue's turn.
    pub async fn work(&self) -> Result<Arc<Work>, Failure> {
        if let Some(work) = self.loaded_work() {
            return Ok(work);
        }
        let empty = Work::new(self.resources.store.clone(), self.id.clone());
        let work = Arc::new(if self.is_new() { empty } else { empty.load().await? });
        self.state.lock().work = Arc::downgrade(&work);
        Ok(work)
    }

    pub(crate) fn loaded_work(&self) -> Option<Arc<Work>> {
        self.state.lock().work.upgrade()
    }

    /// Takes out of the kit whatever could read what a person is about to type.
    pub async fn remove_code(&self, context: &Context) -> Result<(), Failure> {
        let work = self.work().await?;
        let mut kit = work.kit();
        if kit.has_code() {
            kit.mocks.retain(|it| !matches!(it.answer, MockAnswer::Given { .. }));
            let kit = Kit { init_script: None, lost_code: true, ..kit };
            work.set_kit(kit.clone()).await?;
            context.equip(&Permit::for_upkeep(), kit).await;
        }
        Ok(())
    }

    /// Says whether [`Self::remove_code`] has removed any since the last time.
    pub async fn take_code_removal(&self) -> bool {
        let Ok(work) = self.work().await else { return false };
        let kit = work.kit();
        kit.lost_code && work.set_kit(Kit { lost_code: false, ..kit }).await.is_ok()
    }

    /// Notes that the session is about to show a page of a project, whose files it may then need at any time.
    pub async fn expect_local_pages(&self) -> Result<(), Failure> {
        self.resources.projects.expect_pages_of(&self.principal());
        if self.stored_terms().has_local_pages {
            Ok(())
        } else {
            self.change_terms(|terms| terms.has_local_pages = true).await
        }
    }
}
