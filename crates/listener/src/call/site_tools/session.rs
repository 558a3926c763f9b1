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
pub(super) fn fresh(sessions: &Arc<Sessions>, tool: &SiteTool) -> Result<ToolSession, Failure> {
    Ok(ToolSession {
        session: sessions.claim(&Principal::SiteTools, &spec(tool, None))?,
        login: None,
        closer: Some(sessions.clone()),
    })
}

/// Finds or makes the session in which a tool runs. A login that has been saved anew gets a new session.
pub(super) async fn find(
    sessions: &Sessions,
    keyrings: &Keyrings,
    tool: &SiteTool,
) -> Result<ToolSession, Failure> {
    let owners = keyrings.of(&Principal::Owner);
    let name = match &tool.login {
        Some(login) => {
            let saved = owners.list().await?.into_iter().find(|it| it.name == *login);
            let name = saved.map(|it| format!("{}{}", logins::site_tool_session_prefix(login), it.saved_at));
            keyrings.close_site_tool_sessions(login, name.as_deref()).await;
            name.ok_or_else(|| {
                SiteToolRefusal::NoLogin(facts::ToolLogin {
                    tool: tool.name.clone(),
                    login: login.to_string(),
                })
            })?
        }
        None if tool.browser == Browser::Own => format!("own tool {}", tool.name),
        None => format!("tool {}", tool.name),
    };
    let session = sessions.claim(&Principal::SiteTools, &spec(tool, Some(name)))?;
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
