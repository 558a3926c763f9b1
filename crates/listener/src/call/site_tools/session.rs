//! The lasting session in which the tools of one login run. No caller can name it, as it is a principal's
//! that nobody can be.

use std::sync::Arc;

use berth_browser::{Context, Device};
use berth_facts as facts;
use berth_facts::SiteToolRefusal;
use berth_keyring::{Keyrings, OpenedLogin, logins};
use berth_policy::Principal;
use berth_reply::Failure;
use berth_sessions::{Session, SessionSpec, Sessions};
use berth_sitetool::{Browser, SiteTool};

pub(super) struct ToolSession {
    pub(super) session: Arc<Session>,
    /// The tool's saved login, until the session has it. From then on the session's own is the newer.
    login: Option<OpenedLogin>,
    /// What closes the session after the call, if it is that call's alone.
    closer: Option<Arc<Sessions>>,
}

impl Drop for ToolSession {
    fn drop(&mut self) {
        self.closer.iter().for_each(|sessions| drop(sessions.close(self.session.clone())));
    }
}

fn spec(tool: &SiteTool, name: Option<String>) -> SessionSpec {
    SessionSpec {
        name,
        viewport: Device::usual_viewport(false),
        mobile: false,
        allow: Some(tool.allow.clone()),
        is_in_own_browser: tool.browser == Browser::Own,
    }
}

/// Makes a session for one call of a tool.
pub(super) async fn fresh(sessions: &Arc<Sessions>, tool: &SiteTool) -> Result<ToolSession, Failure> {
    Ok(ToolSession {
        session: sessions.claim(&Principal::SiteTools, &spec(tool, None)).await?,
        login: None,
        closer: Some(sessions.clone()),
    })
}

/// Names a tool's lasting session. It has none while its login is not saved.
pub(super) async fn name_of(keyrings: &Keyrings, tool: &SiteTool) -> Result<Option<String>, Failure> {
    Ok(match &tool.login {
        Some(login) => {
            let saved = keyrings.of(&Principal::Owner).list().await?.into_iter().find(|it| it.name == *login);
            saved.map(|it| format!("{}{}", logins::site_tool_session_prefix(login), it.saved_at))
        }
        None if tool.browser == Browser::Own => Some(format!("own tool {}", tool.name)),
        None => Some(format!("tool {}", tool.name)),
    })
}

/// Finds or makes the session in which a tool runs. A login that has been saved anew gets a new session.
pub(super) async fn find(
    sessions: &Sessions,
    keyrings: &Keyrings,
    tool: &SiteTool,
) -> Result<ToolSession, Failure> {
    let owners = keyrings.of(&Principal::Owner);
    let name = name_of(keyrings, tool).await?;
    if let Some(login) = &tool.login {
        keyrings.close_site_tool_sessions(login, name.as_deref()).await?;
        if name.is_none() {
            return Err(SiteToolRefusal::NoLogin(facts::ToolLogin {
                tool: tool.name.clone(),
                login: login.to_string(),
            })
            .into());
        }
    }
    let session = sessions.claim(&Principal::SiteTools, &spec(tool, name)).await?;
    let mut login = None;
    if let Some(name) = tool.login.as_ref().filter(|_| !session.is_announced()) {
        let login = login.insert(owners.take(logins::name(name)?).await?);
        login.seed(owners, &session, &tool.name).await?;
        login.pass_guardians_to(&session).await?;
    }
    Ok(ToolSession { session, login, closer: None })
}

impl ToolSession {
    /// Logs the session in if it is new, and gives it the tool's sites. The caller must have the session's turn.
    pub(super) async fn prepare(
        &self,
        keyrings: &Keyrings,
        tool: &SiteTool,
        context: &Context,
    ) -> Result<(), Failure> {
        let Self { session, login, .. } = self;
        session.store_once().await?;
        if let Some(login) = login.as_ref().filter(|_| !session.is_announced()) {
            let data = berth_sitedata::SiteData::of(context, &berth_policy::Permit::for_upkeep());
            login.put_into(keyrings.of(&Principal::Owner), session, &data).await?;
        }
        session.set_announced();
        let allow = Some(tool.allow.clone());
        if session.stored_terms().allow != allow {
            session.change_terms(move |terms| terms.allow.clone_from(&allow)).await?;
            session.renew_rules().await;
        }
        Ok(())
    }
}
