//! The tools that run with a page's own authority.

use berth_proto::v1::outcome::Data;
use berth_proto::v1::{self, Evaluated, Outcome};

use super::{Failure, ToolCall, millis};

pub(super) async fn evaluate(cx: &ToolCall, args: v1::Evaluate) -> Result<Outcome, Failure> {
    let tab =
        args.tab_index.map_or_else(|| cx.context.active_tab(), |index| cx.context.tab(index as usize))?;
    let result = tab.evaluate(&cx.call(millis(args.timeout())), &args.expression).await?;
    Ok(Outcome {
        text: result.clone(),
        data: Some(Data::Evaluated(Evaluated { result })),
        ..Outcome::default()
    })
}
