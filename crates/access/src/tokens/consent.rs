//! From a client's request to the operator's answer. Nothing is kept or fetched for a stranger, and no
//! browser is sent to a client's address before the operator has seen that address.

use std::collections::BTreeSet;
use std::time::Duration;

use berth_policy::Principal;
use berth_policy::judge::Approvals;
use berth_proto::v1::consent::Choice;
use berth_proto::v1::consent_result::Kind as Outcome;
use berth_proto::v1::{AuthorizationRequest, Consent, ConsentAnswer};
use berth_store::Timestamp;
use url::Url;

use super::clients::Client;
use super::exchange::{Code, resource};
use super::refusal::{Refusal, refuse};
use super::{Access, documents, new_secret, remote_principal};
use crate::secret;

const TICKET_LIFE: Duration = Duration::from_secs(10 * 60);
/// How long an answer may come again.
const REPEATS_FOR: Duration = Duration::from_secs(30);
const MOST_TICKETS: usize = 50;
const LONGEST_STATE: usize = 4000;

/// A request that the operator has signed in for.
pub(super) struct Ticket {
    digest: String,
    /// The client's request, with its resource written out.
    pub(super) request: AuthorizationRequest,
    redirect: Url,
    /// The question as it was put, without the ticket's secret.
    shown: Consent,
    expires_at: Timestamp,
    /// Where the answer led, and the code of a yes.
    answered: Option<(String, Option<String>)>,
}

impl Access {
    /// Gives the client, unless its document is yet to be fetched.
    fn checked(&self, request: &AuthorizationRequest) -> Result<Option<Client>, Refusal> {
        let AuthorizationRequest { client_id, code_challenge, .. } = request;
        let registered = self.table.lock().clients.iter().find(|it| it.id == *client_id).cloned();
        match &registered {
            Some(client) => drop(client.redirect(&request.redirect_uri)?),
            None if documents::address(client_id).is_some() => {}
            None => {
                return refuse(
                    "invalid_client",
                    "Berth does not know this client_id. Remove Berth from the app, and add it again.",
                );
            }
        }
        let is_challenge = code_challenge.len() == 43
            && code_challenge.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
        if request.response_type != "code" {
            refuse(
                "unsupported_response_type",
                "response_type must be code. The app does not speak OAuth 2.1.",
            )
        } else if request.code_challenge_method != "S256" || !is_challenge {
            refuse(
                "invalid_request",
                "The request needs PKCE: a code_challenge, with S256 as its code_challenge_method.",
            )
        } else if request.state.len() > LONGEST_STATE {
            refuse("invalid_request", format!("state may have {LONGEST_STATE} characters at most."))
        } else {
            resource(&request.resource, &request.issuer).map(|_| registered)
        }
    }

    pub async fn check_authorization(&self, request: &AuthorizationRequest) -> Result<(), Refusal> {
        self.checked(request)?;
        if !self.passwords.has_operator().await? {
            return refuse(
                "access_denied",
                "Berth has no operator's password yet. Run `berth password` on its machine, then reload this page.",
            );
        }
        Ok(())
    }

    pub async fn review(
        &self,
        mut request: AuthorizationRequest,
        password: String,
        with_sessions: Vec<String>,
    ) -> Result<Consent, Refusal> {
        let registered = self.checked(&request)?;
        self.passwords.verify_for_oauth(password).await?;
        let document = documents::address(&request.client_id);
        let client = match (registered, &document) {
            (Some(client), _) => client,
            (None, Some(url)) => self.fetch_client(url).await?,
            (None, None) => return refuse("invalid_client", "Berth does not know this client_id."),
        };
        let redirect = client.redirect(&request.redirect_uri)?;
        request.resource = resource(&request.resource, &request.issuer)?;

        let known = self.known_principals(with_sessions);
        let consent = Consent {
            ticket: new_secret("ticket_")?,
            client_name: client.name.clone(),
            client_host: document.as_ref().and_then(Url::host_str).unwrap_or_default().into(),
            redirect_uri: redirect.to_string(),
            fresh: Some(self.choice(fresh_name(&client.name, &known))),
            known: known.into_iter().map(|name| self.choice(name)).collect(),
            ..Consent::default()
        };
        let (digest, expires_at) = (secret::digest(&consent.ticket), Timestamp::now().after(TICKET_LIFE));
        let tickets = &mut self.table.lock().tickets;
        tickets.drain(..tickets.len().saturating_sub(MOST_TICKETS));
        let shown = Consent { ticket: String::new(), ..consent.clone() };
        tickets.push(Ticket { digest, request, redirect, shown, expires_at, answered: None });
        Ok(consent)
    }

    /// Takes the operator's answer. One that comes again, as after a double click, has the effect of the first.
    pub fn answer_consent(
        &self,
        answer: ConsentAnswer,
        with_sessions: Vec<String>,
    ) -> Result<Outcome, Refusal> {
        let known = self.known_principals(with_sessions);
        let (digest, now, mut table) = (secret::digest(&answer.ticket), Timestamp::now(), self.table.lock());
        let table = &mut *table;
        let Some(ticket) = table.tickets.iter_mut().find(|it| it.digest == digest && now < it.expires_at)
        else {
            return refuse(
                "invalid_request",
                "This request has expired, or was answered a while ago. Start again in the app, unless it is connected.",
            );
        };
        if let Some((location, code)) = &ticket.answered {
            // The app would lose its grant by presenting the code again.
            let is_spent = code.as_ref().is_some_and(|code| table.codes.iter().any(|it| it.is_spent(code)));
            let name = ticket.shown.client_name.clone();
            return Ok(if is_spent { Outcome::Connected(name) } else { Outcome::Location(location.clone()) });
        }
        let principal = match answer.allows.then(|| chosen(&answer, &ticket.shown, &known)).transpose() {
            Ok(principal) => principal,
            Err(problem) => {
                let ConsentAnswer { ticket: secret, typed, .. } = answer;
                return Ok(Outcome::Again(Consent {
                    ticket: secret,
                    problem,
                    typed,
                    ..ticket.shown.clone()
                }));
            }
        };

        let (request, mut redirect) = (ticket.request.clone(), ticket.redirect.clone());
        let client = format!("{} at {}", ticket.shown.client_name, redirect.host_str().unwrap_or_default());
        let detail = format!("client={client:?} principal={}", principal.as_deref().unwrap_or("none"));
        let code = principal.is_some().then(|| new_secret("code_")).transpose()?;
        if let Some((text, principal)) = code.as_ref().zip(principal) {
            table.codes.retain(|it| it.is_remembered(now));
            table.codes.push(Code::new(text, request.clone(), client, principal, now));
        }
        self.audit.add_action("operator", if code.is_some() { "grant" } else { "refuse grant" }, "", detail);
        let verdict = code.clone().map_or(("error", "access_denied".into()), |code| ("code", code));
        let query = [verdict, ("state", request.state), ("iss", request.issuer)];
        redirect.query_pairs_mut().extend_pairs(query.into_iter().filter(|(_, it)| !it.is_empty()));
        (ticket.answered, ticket.expires_at) = (Some((redirect.to_string(), code)), now.after(REPEATS_FOR));
        Ok(Outcome::Location(redirect.into()))
    }

    /// Returns the remote principals that have rules, a token, a grant or a session.
    fn known_principals(&self, with_sessions: Vec<String>) -> BTreeSet<String> {
        let ruled: Vec<_> = self.settings.current().principals.keys().map(ToString::to_string).collect();
        let admitted = self.list().into_iter().map(|it| it.principal);
        let all = ruled.into_iter().chain(admitted).chain(with_sessions);
        all.filter(|name| remote_principal(name).is_ok()).collect()
    }

    fn choice(&self, name: String) -> Choice {
        let rules = self.settings.current().rules_of(&Principal::Named(name.clone())).under_oauth();
        let listed = |entries: &[String]| if entries.is_empty() { "none".into() } else { entries.join(", ") };
        let sites = rules.allow.map(|hosts| hosts.iter().map(ToString::to_string).collect::<Vec<_>>());
        let parts = [
            Some(
                rules.tools.map_or("The whole browser".into(), |tools| format!("Tools: {}", listed(&tools))),
            ),
            sites.map(|sites| format!("sites: {}", listed(&sites))),
            (!rules.logins.is_empty()).then(|| format!("your logins: {}", listed(&rules.logins))),
            rules.scripts.then(|| "may run scripts".into()),
            Some(if rules.approvals == Approvals::Off {
                "no approvals".into()
            } else {
                format!("approvals: {}", rules.approvals)
            }),
        ];
        Choice { principal: name, rules: parts.into_iter().flatten().collect::<Vec<_>>().join(" · ") }
    }
}

/// Returns the principal that an answer means, or what the operator must settle first.
fn chosen(answer: &ConsentAnswer, shown: &Consent, known: &BTreeSet<String>) -> Result<String, String> {
    let (picked, typed) = (answer.picked.as_str(), answer.typed.trim());
    let is_suggested = shown.fresh.as_ref().is_some_and(|it| it.principal == typed);
    if !picked.is_empty() && !typed.is_empty() && !is_suggested && typed != picked {
        return Err(format!(
            "You typed a new name, but picked {picked:.60}. Press Allow for the new one, or empty its name and pick again."
        ));
    }
    let name = remote_principal(if picked.is_empty() { typed } else { picked }).map_err(|it| it.message())?;
    if picked.is_empty() && known.contains(&name) {
        return Err(
            "There is a principal of that name already. Pick it below, or choose another name.".into()
        );
    }
    Ok(name)
}

/// Suggests an unused name for a client's principal. A client chooses its own name, so that must never lead to what
/// another principal has.
fn fresh_name(client: &str, known: &BTreeSet<String>) -> String {
    let words: Vec<_> =
        client.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let stem = format!("app-{:.30}", words.join("-").to_lowercase());
    let stem = stem.trim_end_matches('-');
    let mut names = [stem.to_owned()].into_iter().chain((2..).map(|n| format!("{stem}-{n}")));
    names.find(|name| !known.contains(name)).unwrap_or_default()
}
