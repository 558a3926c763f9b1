//! The endpoints that the operator's browser calls. They need no cookie and no script.

use axum::body::Body;
use axum::extract::RawQuery;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use berth_proto::v1::consent_result::Kind as Outcome;
use berth_proto::v1::{AuthorizationRequest, ConsentAnswer, ReviewRequest};

use super::{Parameters, Refusal, Step, pages};

impl Step {
    fn request(&self, RawQuery(query): &RawQuery) -> Result<AuthorizationRequest, Refusal> {
        let query = Parameters::parse(query.as_deref().unwrap_or_default().as_bytes())?;
        Ok(AuthorizationRequest {
            response_type: query.get("response_type"),
            client_id: query.get("client_id"),
            redirect_uri: query.get("redirect_uri"),
            state: query.get("state"),
            code_challenge: query.get("code_challenge"),
            code_challenge_method: query.get("code_challenge_method"),
            resource: query.get("resource"),
            issuer: self.issuer.clone(),
        })
    }

    fn show(&self, step: &str, result: Result<Response, Refusal>) -> Response {
        result.unwrap_or_else(|refusal| {
            // With a 401, a browser would ask for a password of its own.
            let status = if refusal.status() == StatusCode::UNAUTHORIZED {
                StatusCode::BAD_REQUEST
            } else {
                refusal.status()
            };
            let is_password =
                step == "sign-in" && ["access_denied", "temporarily_unavailable"].contains(&&*refusal.error);
            let page = if is_password {
                pages::sign_in(&self.issuer, &refusal.why)
            } else {
                pages::failure(step, &refusal.why)
            };
            self.refuse(step, &refusal, (status, page).into_response())
        })
    }
}

pub(super) async fn ask(step: Step, query: RawQuery) -> Response {
    let checking = async {
        step.listener.clone().check(step.request(&query)?).await?;
        Ok(pages::sign_in(&step.issuer, ""))
    };
    step.show("authorization request", checking.await)
}

pub(super) async fn sign_in(step: Step, query: RawQuery, body: Body) -> Response {
    let reviewing = async {
        let request = ReviewRequest {
            request: Some(step.request(&query)?),
            password: Parameters::of_form(body).await?.get("password"),
        };
        Ok(pages::consent(step.listener.clone().review(request).await?.get_ref()))
    };
    step.show("sign-in", reviewing.await)
}

pub(super) async fn answer(step: Step, body: Body) -> Response {
    let answering = async {
        let form = Parameters::of_form(body).await?;
        let allows = form.get("answer") == "allow";
        let [ticket, picked, typed] = ["ticket", "principal", "name"].map(|name| form.get(name));
        let answered = step.listener.clone().answer(ConsentAnswer { ticket, allows, picked, typed }).await?;
        Ok(match answered.into_inner().kind {
            Some(Outcome::Location(to)) if allows => Redirect::to(&to).into_response(),
            Some(Outcome::Location(to)) => {
                let refusal = Refusal::new("access_denied", "The operator said no.");
                step.refuse("consent", &refusal, Redirect::to(&to).into_response())
            }
            Some(Outcome::Again(consent)) => {
                (StatusCode::BAD_REQUEST, pages::consent(&consent)).into_response()
            }
            Some(Outcome::Connected(name)) => pages::connected(&name),
            None => {
                return Err(Refusal::new(
                    "temporarily_unavailable",
                    "Run `berth restart` on Berth's machine.",
                ));
            }
        })
    };
    step.show("consent", answering.await)
}
