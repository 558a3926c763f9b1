//! Lends the tabs of the person's own browser to sessions, and takes them back.

use std::sync::Arc;

use berth_browser::{Context, OpenTab};
use berth_facts as facts;
use berth_facts::SessionRefusal;
use berth_policy::network::Destination;
use berth_proto::v1::{ErrorCode, OwnTabs, own_tabs};
use berth_reply::{Failure, shorten};
use berth_types::{Principal, web_origin};

use super::Sessions;
use crate::own_browser::{AttachedBrowser, OwnBrowser, TabLoan, id_of};
use crate::session::Session;

const URL_CHARS: usize = 1000;
const TITLE_CHARS: usize = 200;

impl Sessions {
    pub fn own_browser(&self) -> &OwnBrowser {
        &self.resources.own_browser
    }

    /// Lists every tab of the person's browser, with who has it. This is for the person alone.
    pub async fn own_tabs(&self) -> Result<OwnTabs, Failure> {
        let (attached, tabs) = self.open_tabs().await?;
        let tabs = tabs.iter().map(|tab| self.describe(&attached, tab)).collect();
        Ok(OwnTabs { product: attached.lender.product.clone(), tabs })
    }

    /// Offers a tab to a principal, unless a session has it already.
    pub async fn lend_tab(&self, id: &str, to: Principal) -> Result<own_tabs::Tab, Failure> {
        let (attached, tab) = self.own_tab(id).await?;
        if self.holder_of(&tab).is_none() {
            if !self.resources.gates.gate(&to).rules.own_browser {
                return Err(Failure::invalid(format!(
                    "{to} may not use your browser. To let it, set `own_browser = true` under {} in berth.toml.",
                    to.section()
                )));
            } else if Destination::of(&tab.url).is_none() {
                return Err(Failure::invalid(
                    "That tab shows no web page. Only one at an http or https address can be lent.",
                ));
            }
            attached.loans.lock().insert(id_of(&tab), TabLoan { tab: tab.clone(), to, is_taken: false });
        }
        Ok(self.describe(&attached, &tab))
    }

    /// Ends an offer, or takes the tab from its session. Returns the tab with who had it.
    pub async fn take_back_tab(&self, id: &str) -> Result<own_tabs::Tab, Failure> {
        let (attached, tab) = self.own_tab(id).await?;
        let (before, loan) = (self.describe(&attached, &tab), attached.loans.lock().remove(&id_of(&tab)));
        let Some((session, context)) = self.holder_of(&tab) else { return Ok(before) };
        context.give_back(&tab.target_id);
        session.tell("tab taken back", "You took a tab back.".into());
        // With none left, there is nothing that the person could be in the middle of.
        if context.live_tabs().is_empty() && context.is_yielded() {
            context.end_yielding();
            context.recorder().set_paused(false);
        }
        // The site came with the tab, so the agent must ask before it goes there again.
        if let Some(origin) = loan.and_then(|it| web_origin(&it.tab.url)) {
            session.change_terms(move |terms| terms.granted.retain(|it| *it != origin)).await?;
            session.renew_rules().await;
        }
        Ok(before)
    }

    /// Gives a session the tab that was lent to its principal, and with it that tab's site. The caller must have its turn.
    pub async fn take_lent_tab(&self, session: &Session, context: &Context, id: &str) -> Result<(), Failure> {
        let (attached, id) = (self.own_browser().required()?, id.trim());
        let not_lent = || Failure::new(SessionRefusal::TabNotLent(shorten(id, 40)));
        let tab =
            attached.lender.tabs().await?.into_iter().find(|it| id_of(it) == id).ok_or_else(not_lent)?;
        if context.has_tab(&tab.target_id) {
            return Ok(());
        }
        let is_theirs = |it: &&mut TabLoan| it.to == session.principal() && !it.is_taken;
        let claim = |loan: &mut TabLoan| {
            loan.is_taken = true;
            web_origin(&loan.tab.url)
        };
        let origin =
            attached.loans.lock().get_mut(id).filter(is_theirs).and_then(claim).ok_or_else(not_lent)?;
        let taking = async {
            let site = Destination::of(&tab.url).filter(|_| web_origin(&tab.url).as_ref() == Some(&origin));
            let site = site.ok_or(SessionRefusal::LentTabMoved(()))?;
            session
                .change_terms(move |terms| {
                    terms.granted.extend((!terms.granted.contains(&origin)).then(|| origin.clone()))
                })
                .await?;
            session.renew_rules().await;
            if !context.setup().may_reach(site).await {
                // The egress daemon's reason takes the place of this one.
                let failed = facts::NotLoaded {
                    url: web_origin(&tab.url).unwrap_or_default(),
                    reason: "net::ERR_ACCESS_DENIED".into(),
                };
                return Err(Failure::new(facts::BrowserRefusal::NotLoaded(failed)));
            }
            // The person may have taken it back meanwhile.
            context.take_lent(&tab.target_id).await?;
            if !attached.loans.lock().contains_key(id) {
                context.give_back(&tab.target_id);
                return Err(not_lent());
            }
            Ok(())
        };
        taking
            .await
            .inspect_err(|_| attached.loans.lock().get_mut(id).into_iter().for_each(|it| it.is_taken = false))
    }

    async fn open_tabs(&self) -> Result<(Arc<AttachedBrowser>, Vec<OpenTab>), Failure> {
        let message = "Berth is not attached to your browser. Run `berth attach`.";
        let attached =
            self.own_browser().attached().ok_or_else(|| Failure::stated(ErrorCode::NotFound, message))?;
        let tabs = attached.lender.tabs().await?;
        attached.loans.lock().retain(|_, loan| tabs.iter().any(|it| it.target_id == loan.tab.target_id));
        Ok((attached, tabs))
    }

    async fn own_tab(&self, id: &str) -> Result<(Arc<AttachedBrowser>, OpenTab), Failure> {
        let ((attached, tabs), id) = (self.open_tabs().await?, id.trim());
        let message = format!("There is no tab {:?}. `berth tabs list` shows their ids.", shorten(id, 40));
        let tab = tabs.into_iter().find(|it| id_of(it).eq_ignore_ascii_case(id));
        Ok((attached, tab.ok_or_else(|| Failure::stated(ErrorCode::NotFound, message))?))
    }

    fn holder_of(&self, tab: &OpenTab) -> Option<(Arc<Session>, Context)> {
        self.all().into_iter().find_map(|session| {
            let context = session.awake()?.context.clone();
            (context.is_borrowed() && context.has_tab(&tab.target_id)).then_some((session, context))
        })
    }

    fn describe(&self, attached: &AttachedBrowser, tab: &OpenTab) -> own_tabs::Tab {
        let (id, holder) = (id_of(tab), self.holder_of(tab).map(|(session, _)| session));
        let offered = attached.loans.lock().get(&id).filter(|it| !it.is_taken).map(|it| it.to.clone());
        own_tabs::Tab {
            id,
            url: shorten(&tab.url, URL_CHARS),
            title: shorten(&tab.title, TITLE_CHARS),
            principal: holder.as_ref().map(|it| it.principal()).or(offered).map(Into::into),
            session_id: holder.map(|it| it.id.to_string()),
        }
    }
}
