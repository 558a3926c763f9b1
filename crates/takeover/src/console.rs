//! The console's calls. Each carries the token of its sign-in in its body. The page keeps that to
//! itself: a cookie would also go to every other port of the machine.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use berth_proto::socket::MAX_MESSAGE_BYTES;
use berth_proto::v1::console_client::ConsoleClient;
use berth_proto::v1::{ConsoleRequest, DoorRequest, SignInRequest};

use crate::listener::{Refusal, as_json, parsed};
use crate::{Server, live};

pub(crate) async fn call(
    State(server): State<Arc<Server>>,
    Path(call): Path<String>,
    body: Bytes,
) -> Result<Response, Refusal> {
    let mut console =
        ConsoleClient::new(server.listener().await?).max_decoding_message_size(MAX_MESSAGE_BYTES);
    let request = || parsed::<ConsoleRequest>("ConsoleRequest", &body);
    Ok(match call.as_str() {
        "door" => as_json("DoorReply", console.door(DoorRequest {}).await?.get_ref()),
        "sign-in" => as_json(
            "SignInReply",
            console.sign_in(parsed::<SignInRequest>("SignInRequest", &body)?).await?.get_ref(),
        ),
        "overview" => as_json("OverviewReply", console.overview(request()?).await?.get_ref()),
        "thumbnail" => as_json("ThumbnailReply", console.thumbnail(request()?).await?.get_ref()),
        "timeline" => as_json("TimelineReply", console.timeline(request()?).await?.get_ref()),
        "step-picture" => as_json("ThumbnailReply", console.step_picture(request()?).await?.get_ref()),
        "command" => as_json("CommandReply", console.command(request()?).await?.get_ref()),
        "approval-picture" => {
            as_json("ThumbnailReply", console.approval_picture(request()?).await?.get_ref())
        }
        "decide" => as_json("DecisionReply", console.decide_approval(request()?).await?.get_ref()),
        "audit" => as_json("AuditReply", console.audit(request()?).await?.get_ref()),
        _ => {
            return Err(Refusal(
                StatusCode::NOT_FOUND,
                "The console has no such call. Reload the page.".into(),
            ));
        }
    })
}

pub(crate) async fn watch(
    State(server): State<Arc<Server>>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    live::serve(&server, upgrade, None).await
}
