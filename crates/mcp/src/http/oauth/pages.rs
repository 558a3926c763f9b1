//! The pages on which the operator lets an app in.

use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_proto::v1::Consent;
use berth_proto::v1::consent::Choice;
use sha2::{Digest, Sha256};
use url::Url;

/// It has no `form-action`, which browsers also apply to the redirect to the app, and to the app's own.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'";

const SCRIPT: &str = include_str!("page.js");

fn escaped(text: &str) -> String {
    let entity = |it: char| if "&<>\"'".contains(it) { format!("&#{};", u32::from(it)) } else { it.into() };
    text.chars().map(entity).collect()
}

fn page(content: &str) -> Response {
    let html = include_str!("page.html").replace("{script}", SCRIPT).replace("{content}", content);
    let policy = format!("{POLICY}; script-src 'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(SCRIPT)));
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response()
}

pub(super) fn connected(app: &str) -> Response {
    page(&format!("<h1><q><bdi>{}</bdi></q> is connected</h1><p>You can close this page.</p>", escaped(app)))
}

/// Its form goes to the address that it is on, with the request in that.
pub(super) fn sign_in(issuer: &str, problem: &str) -> Response {
    let (issuer, problem) = (escaped(issuer), escaped(problem));
    page(&format!(
        r#"<h1>An app asks to use Berth</h1>
<p>Sign in as the operator of {issuer} to see which, and to decide.</p>
<form method="post">
<label>Password <input name="password" type="password" autocomplete="current-password" required autofocus></label>
<p class="bad" role="alert">{problem}</p>
<button class="main">Sign in</button>
</form>"#
    ))
}

pub(super) fn failure(step: &str, why: &str) -> Response {
    page(&format!(
        r#"<h1>The app was not connected</h1><p class="bad">{}</p><p class="soft">It failed at the {step}.</p>"#,
        escaped(why)
    ))
}

pub(super) fn consent(consent: &Consent) -> Response {
    let Consent { ticket, client_name, client_host, redirect_uri, known, fresh, problem, typed } = consent;
    let redirect = Url::parse(redirect_uri).ok();
    let goes_to = match &redirect {
        Some(url) if url.scheme() == "https" => escaped(url.host_str().unwrap_or_default()),
        _ => "a program on this device".into(),
    };
    let voucher = match client_host.as_str() {
        "" => "It chose that name itself, and nothing vouches for it.".into(),
        host => format!("That name is published by <b>{}</b>.", escaped(host)),
    };
    let option = |Choice { principal, rules }: &Choice| {
        let (principal, rules) = (escaped(principal), escaped(rules));
        format!(
            r#"<label class="choice"><input type="radio" name="principal" value="{principal}"><span><b>{principal}</b><small>{rules}</small></span></label>"#
        )
    };
    let (known, fresh) = (known.iter().map(option).collect::<String>(), fresh.clone().unwrap_or_default());
    let fresh_name = if problem.is_empty() { &fresh.principal } else { typed };
    let [ticket, name, redirect_uri, fresh_name, fresh_rules, problem] =
        [ticket, client_name, redirect_uri, fresh_name, &fresh.rules, problem].map(|it| escaped(it));
    page(&format!(
        r#"<h1>Let <q><bdi>{name}</bdi></q> use Berth?</h1>
<p>{voucher}</p>
<p>Access goes to <b>{goes_to}</b><small>{redirect_uri}</small></p>
<p>Allow it only if you have just asked that app to connect.</p>
<form method="post" action="answer">
<input type="hidden" name="ticket" value="{ticket}">
<fieldset>
<legend>It calls as this principal, and shares its sessions, logins and rules</legend>
<div class="choice"><input type="radio" id="fresh" name="principal" value="" checked>
<div><label for="fresh"><b>A new one</b></label><input name="name" value="{fresh_name}" aria-label="Name of the new principal" autocapitalize="none"><p class="bad" role="alert">{problem}</p><small>{fresh_rules}</small></div></div>
{known}
</fieldset>
<div class="row"><button class="main" name="answer" value="allow">Allow</button> <button name="answer" value="deny">Deny</button></div>
</form>"#
    ))
}
