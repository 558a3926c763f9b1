//! The lasting session in which the tools of one login run. No caller can name it, as it is a principal's
//! that nobody can be.

use std::sync::Arc;

use berth_page::{Context, Device};
use berth_policy::Principal;
use berth_proto::v1::ErrorCode;
use berth_sitetool::SiteTool;

use crate::failure::Failure;
use crate::listener::Listener;
use crate::logins::{self, Shelf, Taken};
use crate::sessions::{Session, Wanted};

pub(super) struct Lodging {
    pub(super) session: Arc<Session>,
    /// Until the session has it. From then on the session's own is the newer.
    login: Option<Taken>,
}

fn owners(listener: &Listener) -> Shelf<'_> {
    Shelf { listener, principal: &Principal::Owner }
}

/// A login that has been saved anew gets a new session.
pub(super) async fn find(listener: &Listener, tool: &SiteTool) -> Result<Lodging, Failure> {
    let name = match &tool.login {
        Some(login) => {
            let saved = owners(listener).list().await?.into_iter().find(|it| it.name == *login);
            let name = saved.map(|it| format!("{}{}", prefix(login), it.saved_at));
            close_others(listener, login, name.as_deref()).await;
            name.ok_or_else(|| {
                let message = format!(
                    "{} needs the saved login {login}, which is not there. Ask the user to save it.",
                    tool.name
                );
                Failure::new(ErrorCode::NotFound, message)
            })?
        }
        None => format!("tool {}", tool.name),
    };
    let wanted = Wanted {
        name: Some(name),
        viewport: Device::usual_viewport(false),
        mobile: false,
        allow: Some(tool.allow.clone()),
    };
    let session = listener.sessions.claim(&Principal::SiteTools, &wanted, &listener.settings.current())?;
    let mut login = None;
    if let Some(name) = tool.login.as_ref().filter(|_| !session.is_told()) {
        login
            .insert(owners(listener).take(logins::name(name)?).await?)
            .seed(owners(listener), &session)
            .await?;
    }
    Ok(Lodging { session, login })
}

fn prefix(login: &str) -> String {
    format!("login {login} of ")
}

/// Closes the sessions that were made from `login`, but for the one named `kept`.
pub(crate) async fn close_others(listener: &Listener, login: &str, kept: Option<&str>) {
    for session in listener.sessions.of(&Principal::SiteTools) {
        if session.record().name.is_some_and(|name| name.starts_with(&prefix(login)) && Some(&*name) != kept)
        {
            let _ = listener.sessions.close(session).await;
        }
    }
}

impl Lodging {
    /// For whoever has the session's turn: logs it in if it is new, and gives it the tool's sites.
    pub(super) async fn prepare(
        &self,
        listener: &Listener,
        tool: &SiteTool,
        context: &Context,
    ) -> Result<(), Failure> {
        let Self { session, login } = self;
        session.store_once(&listener.store).await?;
        if let Some(login) = login.as_ref().filter(|_| !session.is_told()) {
            login.put_into(owners(listener), session, context).await?;
        }
        session.set_told();
        let allow = Some(tool.allow.clone());
        if session.stored_terms().allow != allow {
            session.change_terms(&listener.store, move |terms| terms.allow.clone_from(&allow)).await?;
            session.renew_rules(listener).await;
        }
        Ok(())
    }
}
