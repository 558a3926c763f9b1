//! Reads those fields of a site tool that one look at the page does not give: its address, and lists across pages.

use berth_browser::{Call, Context};
use berth_facts::Gap;
use berth_policy::{Permission, Permit};
use berth_reply::Failure;
use berth_see::RowReader;
use berth_sitetool::{Fields, Listing};
use berth_tools::extract::{HARVEST_TIME, Harvest, Paging, harvest};
use serde_json::Value;

/// Puts each such field into `found`, and says what the lists may lack.
pub(super) async fn read(
    context: &Context,
    permit: &Permit,
    fields: &Fields,
    found: &mut Value,
) -> Result<Vec<Gap>, Failure> {
    let mut set = |index: usize, value: Value| {
        found.get_mut(index).into_iter().for_each(|place| place.clone_from(&value))
    };
    let address = context.recorder().redactor().url(&context.active_tab()?.url());
    fields.addresses().into_iter().for_each(|index| set(index, address.as_str().into()));
    let mut gaps = Vec::new();
    for Listing { index, selector, wanted, next, limit } in fields.listings() {
        let (call, is_table) =
            (Call::new(permit.raised_to(Permission::Act)?, HARVEST_TIME), wanted.is_none());
        let reader = match wanted {
            Some(wanted) => RowReader::of_each(selector, wanted),
            None => RowReader::of_table(selector, None),
        };
        let Harvest { rows, gap, .. } =
            harvest(context, &call, reader, Paging::by(next.as_deref()), limit as usize).await?;
        set(index, rows.into_iter().map(|row| if is_table { row } else { row[0].clone() }).collect());
        gaps.extend(match gap {
            Some(Gap::NoRows) if !is_table => None,
            // These may quote the page, which the tool's caller is not to see.
            Some(Gap::Stopped(_) | Gap::MoreByClick(_)) => Some(Gap::NotFollowed),
            gap => gap,
        });
    }
    Ok(gaps)
}
