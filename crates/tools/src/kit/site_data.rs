//! `site_data`.

use berth_browser::Call;
use berth_facts::{Equipment, ErrorCode, ToolRefusal};
use berth_policy::Permission;
use berth_proto::v1;
use berth_proto::v1::Outcome;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::site_data::{Action, Kind};
use berth_proto::v1::site_items::Item;
use berth_reply::{DATA_CHARS, Failure, shorten};
use berth_sitedata::Items;
use berth_types::steps::{Move, Text};
use berth_types::text::quoted;
use berth_types::{Cookie, web_origin};
use berth_wording as wording;
use url::Url;

use super::{TIMEOUT, fit};
use crate::arguments::{given, origin};
use crate::tool_call::ToolCall;

/// The room for an item's keys and attributes in `structuredContent`.
const ITEM_CHARS: usize = 200;

/// One origin's data, or the part of it that has one name.
struct Site<'a> {
    cx: &'a ToolCall,
    call: Call,
    origin: String,
    host: String,
    name: Option<String>,
}

pub async fn site_data(cx: &ToolCall, args: v1::SiteData) -> Result<Outcome, Failure> {
    let here = cx.context.active_tab()?.url();
    let origin = origin(&given(args.origin.clone()).unwrap_or_else(|| here.clone()))?;
    cx.permit
        .sites()
        .judge_url(&origin)
        .map_err(|why| Failure::stated(ErrorCode::Forbidden, format!("{origin} {why}")))?;
    let host = Url::parse(&origin).ok().and_then(|it| it.host_str().map(Into::into)).unwrap_or_default();
    // Session storage belongs to a tab at that origin.
    let all = [Kind::Cookie, Kind::Local]
        .into_iter()
        .chain((web_origin(&here).as_ref() == Some(&origin)).then_some(Kind::Session));
    let kinds: Vec<_> = args.kind.map_or_else(|| all.collect(), |_| vec![args.kind()]);
    let site = Site { cx, call: cx.call(TIMEOUT), origin, host, name: given(args.name.clone()) };

    let mut cleared = None;
    match args
        .action
        .map_or(if args.value().is_empty() { Action::List } else { Action::Set }, |_| args.action())
    {
        Action::List => {}
        Action::Set => match (args.kind, &site.name, &args.value) {
            (Some(_), Some(name), Some(value)) => Box::pin(site.set(args.kind(), name, value)).await?,
            _ => return Err(ToolRefusal::IncompleteItem(()).into()),
        },
        Action::Clear => cleared = Some(Box::pin(site.clear(&kinds)).await?),
    }
    let mut items = Vec::new();
    for kind in kinds {
        items.extend(Box::pin(site.list(kind)).await?);
    }
    let count = items.len();
    fit(&mut items, DATA_CHARS, |it| it.name.len() + it.path().len() + ITEM_CHARS);
    let more = (count > items.len()).then_some((count - items.len()) as u32);
    let mut text =
        cleared.map(|it| format!("Cleared {}. ", wording::counted(it.into(), "item"))).unwrap_or_default();
    text += &format!("{}{}", site.origin, if items.is_empty() { " has no such data." } else { ":" });
    text.extend(
        items
            .iter()
            .map(line)
            .chain(more.map(|more| format!("\n({more} more do not fit: give kind or name)"))),
    );
    let data = v1::SiteItems { origin: site.origin, items, more, cleared };
    Ok(Outcome { text, data: Some(Data::SiteItems(data)), ..Outcome::default() })
}

fn word(kind: Kind) -> String {
    kind.as_str_name().trim_start_matches("KIND_").to_lowercase()
}

fn line(item: &Item) -> String {
    let attributes = [
        item.domain.as_ref().map(|domain| format!("{domain}{}", item.path())),
        item.expires.as_ref().map(|it| format!("until {it}")),
        item.http_only().then(|| "HttpOnly".into()),
        item.secure().then(|| "Secure".into()),
        item.same_site.as_ref().map(|it| format!("SameSite={it}")),
    ];
    let attributes: String = attributes.into_iter().flatten().map(|it| format!(" · {it}")).collect();
    format!(
        "\n{} {} · {}{attributes}",
        item.kind,
        quoted(&item.name, usize::MAX),
        wording::counted(item.characters, "character")
    )
}

impl Site<'_> {
    fn is_meant(&self, name: &str) -> bool {
        self.name.as_ref().is_none_or(|it| it == name)
    }

    async fn cookies(&self) -> Result<Vec<Cookie>, Failure> {
        let is_for_host = |domain: &str| {
            domain.trim_start_matches('.') == self.host
                || (domain.starts_with('.') && self.host.ends_with(domain))
        };
        let mut all = self.cx.site_data().cookies().await?;
        all.retain(|it| is_for_host(&it.domain) && self.is_meant(&it.name));
        Ok(all)
    }

    async fn storage(&self, kind: Kind) -> Result<Items, Failure> {
        Ok(self
            .cx
            .site_data()
            .items(&self.cx.context.active_tab()?, &self.call, &self.origin, kind == Kind::Local)
            .await?)
    }

    async fn list(&self, kind: Kind) -> Result<Vec<Item>, Failure> {
        let item = |name: &str, value: &str| Item {
            kind: word(kind),
            name: shorten(name, 300),
            characters: value.chars().count() as u64,
            ..Item::default()
        };
        if kind != Kind::Cookie {
            let all = self.storage(kind).await?.list().await?;
            return Ok(all
                .iter()
                .filter(|(name, _)| self.is_meant(name))
                .map(|(name, value)| item(name, value))
                .collect());
        }
        let of_cookie = |it: Cookie| Item {
            domain: Some(it.domain),
            path: Some(it.path),
            expires: it.expires.map(|at| berth_record::instant(at as u64 * 1000)),
            http_only: Some(it.http_only),
            secure: Some(it.secure),
            same_site: it.same_site,
            ..item(&it.name, &it.value)
        };
        Ok(self.cookies().await?.into_iter().map(of_cookie).collect())
    }

    /// A page may run or send whatever it finds in its data, so this counts as a script.
    async fn set(&self, kind: Kind, name: &str, value: &str) -> Result<(), Failure> {
        let Self { cx, origin, .. } = self;
        let (call, shown) = (
            cx.call_with(Permission::Script, TIMEOUT).await?,
            cx.context.recorder().redactor().field(name, value),
        );
        berth_act::check_for_standing_code(&cx.context, &call).await?;
        let rows = vec![("Site".into(), origin.clone()), (format!("{} {name}", word(kind)), value.into())];
        berth_act::authorize_equipment(&cx.context, &call, Equipment::SiteData, rows).await?;
        if kind == Kind::Cookie {
            let new = Cookie {
                name: name.into(),
                domain: self.host.clone(),
                path: "/".into(),
                secure: origin.starts_with("https:"),
                ..Cookie::default()
            };
            let cookie =
                Cookie { value: value.into(), ..self.cookies().await?.into_iter().next().unwrap_or(new) };
            if cx.site_data().set_cookies(&[cookie]).await? > 0 {
                return Err(ToolRefusal::ItemRefused(name.into()).into());
            }
        } else {
            self.storage(kind).await?.put(name, Some(value)).await?;
        }
        let value = if shown == value { Text::Plain(shown) } else { Text::Secret(name.into()) };
        cx.trail.add(Move::SetData { kind: word(kind), origin: origin.clone(), name: name.into(), value });
        Ok(())
    }

    /// Returns how many items went.
    async fn clear(&self, kinds: &[Kind]) -> Result<u32, Failure> {
        let mut count = 0;
        for kind in kinds {
            if *kind == Kind::Cookie {
                let expired: Vec<_> =
                    self.cookies().await?.into_iter().map(|it| Cookie { expires: Some(1.0), ..it }).collect();
                count += self.cx.site_data().set_cookies(&expired).await? as u32;
                continue;
            }
            let storage = self.storage(*kind).await?;
            for (name, _) in storage.list().await?.iter().filter(|(name, _)| self.is_meant(name)) {
                storage.put(name, None).await?;
                count += 1;
            }
        }
        self.cx.trail.add(Move::ClearData {
            kinds: kinds.iter().copied().map(word).collect(),
            origin: self.origin.clone(),
            name: self.name.clone(),
        });
        Ok(count)
    }
}
