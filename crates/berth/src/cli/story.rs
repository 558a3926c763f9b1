//! `berth sessions log`.

use berth_config::Paths;
use berth_proto::v1::story::Step;
use berth_proto::v1::story::step::Request;
use berth_types::Timestamp;
use serde_json::{Value, json};

use super::Format;
use super::output::{self, say, warn};
use crate::operator::Operator;
use crate::text::printable;

pub(super) async fn print(paths: &Paths, id: &str, format: Format) -> anyhow::Result<()> {
    let story = Operator::connect(paths).await?.story(id).await?;
    if story.has_earlier {
        warn(&format!("Only the newest {} steps are shown.", story.steps.len()));
    }
    if format.json {
        return output::json(&story.steps.iter().map(row).collect::<Vec<_>>());
    } else if story.steps.is_empty() {
        return say("Nothing is on record.");
    }
    let mut place = "";
    for Step { t_ms, text, url, title, requests, .. } in &story.steps {
        if url.starts_with("http") && std::mem::replace(&mut place, url) != url {
            say(printable(&format!("{title} {url}")).trim_start())?;
        }
        say(&format!("  {:.19}Z  {}", Timestamp(*t_ms).to_the_millisecond(), printable(text)))?;
        for Request { method, url, status } in requests {
            let status = status.map_or("no answer yet".into(), |it| it.to_string());
            say(&format!("{:24}{}", "", printable(&format!("{method} {url}: {status}"))))?;
        }
    }
    Ok(())
}

fn row(Step { t_ms, tool, text, url, title, requests, error, ms, picture, .. }: &Step) -> Value {
    let request = |it: &Request| json!({ "method": it.method, "url": it.url, "status": it.status });
    json!({
        "time": Timestamp(*t_ms).to_the_millisecond(),
        "tool": tool,
        "text": text,
        "url": url,
        "title": title,
        "requests": requests.iter().map(request).collect::<Vec<_>>(),
        "error": error,
        "ms": ms,
        "hasPicture": picture.is_some(),
    })
}
