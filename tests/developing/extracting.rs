//! `extract`, and site tools that turn pages.

use super::*;
use crate::guarding::set_rules;

/// Serves 130 products at `/list`, 20 a page. The page `broken` answers 500.
fn catalogue(site: &Site, broken: u32) -> String {
    site.route("/list", move |request| {
        let page: u32 = request.field("page").map_or(1, |it| it.parse().unwrap());
        let row =
            |n| format!("<tr><td><a href=/p/{n}>{}Item {n}</a><td>${n}.50", if n == 7 { "=" } else { "" });
        let rows: String = (page * 20 - 19..=130.min(page * 20)).map(row).collect();
        let next = if page < 7 {
            format!("<a class=next href=?page={}>Next</a> <a class=last href=?page=7>Last</a>", page + 1)
        } else {
            String::new()
        };
        let before = if page > 1 { "<a href=?page=1>Previous</a>" } else { "" };
        let html = Response::html(format!(
            "<table><thead><tr><th>Name<th>Price</thead>{rows}</table>{before}{next}"
        ));
        if page == broken { Response::html("Sorry").status(500) } else { html }
    })
}

#[track_caller]
fn summary(reply: Reply) -> (u64, bool) {
    (reply.data["count"].as_u64().unwrap(), reply.data["complete"] == true)
}

#[test]
fn rows_are_followed_across_pages_into_a_file() {
    let at = Workplace::new("");
    let url = catalogue(&at.site, 0);
    let from_start = |args: Value| (at.goto(&url), at.ok("extract", args)).1;
    let all = from_start(json!({"selector": "table", "next": "a.next", "path": "rows.csv"}))
        .says("1 cell began as a formula");
    assert_eq!(
        (&all.data["pages"], &all.data["rows"], summary(all.clone())),
        (&json!(7), &Value::Null, (130, true))
    );
    let csv = at.read("rows.csv");
    assert!(
        csv.starts_with("\"Name\",\"Price\"\n\"Item 1\",\"$1.50\"\n")
            && csv.contains("\n\"'=Item 7\"")
            && csv.lines().count() == 131,
        "{csv}"
    );
    assert_eq!(
        summary(
            at.ok("extract", json!({"selector": "table", "next": "a.next"})).says("Go to the first page")
        ),
        (10, false)
    );

    let fields = json!({"link": {"selector": "a", "attribute": "href"}, "price": {"selector": "td:last-child", "type": "number"}, "none": "b"});
    let some = from_start(json!({"each": "tbody tr", "fields": fields, "next": "text=Next", "limit": 40}))
        .says("limit of 40");
    assert_eq!(some.data["rows"][39], json!({"link": at.site.url("/p/40"), "price": 40.5, "none": null}));
    assert_eq!(
        summary(from_start(json!({"selector": "table"})).says(r#"give next: "role=link[name=\"Next\"]""#)),
        (20, false)
    );
    assert_eq!(
        summary(from_start(json!({"selector": "table", "next": ".typo"})).says("not followed")),
        (20, false)
    );
    assert_eq!(summary(from_start(json!({"selector": "table", "next": "a.last"}))), (30, false));
    assert_eq!(summary(from_start(json!({"selector": "table", "next": "body > a"}))), (130, true));
    assert_eq!(
        summary(from_start(json!({"each": ".typo"})).says(r#"each: "tbody > tr", with 20 rows"#)),
        (0, false)
    );
    at.call("extract", json!({}))
        .has_code("invalid_arguments")
        .says(r#""a" = "Item 1", "td:nth-child(2)" = "$1.50""#);
    let one = at.ok("extract", json!({"each": "tr:has-text('item 20') td:last-child"}));
    assert_eq!(one.data["rows"], json!([{"text": "$20.50"}]));
    catalogue(&at.site, 3);
    assert_eq!(summary(from_start(json!({"selector": "table", "next": "a.next"}))), (40, false));
    set_rules(&at.berth, "tools = ['read']");
    at.call("extract", json!({"selector": "table", "next": "a.next"})).has_code("forbidden");
}

#[test]
fn lists_that_grow_or_are_drawn_in_part_are_read_to_their_end_or_said_not_to_be() {
    let scene = Scene::shared("");
    let feed = |fails_at: u32| {
        scene.site.route("/more", move |request| match request.query.parse::<u32>().unwrap() {
            from if from == fails_at => Response::text("").status(500),
            from => Response::text(
                (from..95.min(from + 20))
                    .map(|n| format!("<li style=height:60px>Post {}</li>", n / 2))
                    .collect::<String>(),
            ),
        })
    };
    let load = "const load = async () => { const it = await fetch('/more?' + list.children.length); if (it.ok) list.insertAdjacentHTML('beforeend', await it.text()) };";
    let endless = format!(
        "<ul id=list></ul><div id=end style=height:1px></div><script>{load} new IntersectionObserver(([it]) => it.isIntersecting && load()).observe(end)</script>"
    );
    let read = |html: &str, args: Value| (scene.show(html), scene.ok("extract", args)).1;
    feed(999);
    assert_eq!(summary(read(&endless, json!({"each": "li", "next": "scroll"}))), (95, true));
    assert_eq!(summary(read(&endless, json!({"each": "li"})).says("Scrolling brings more")), (20, false));
    let button = format!(
        "<ul id=list></ul><button onclick='load().then(() => this.hidden = list.children.length == 95)'>Load more</button><script>{load} load()</script>"
    );
    assert_eq!(summary(read(&button, json!({"each": "li", "next": "button"}))), (95, true));
    feed(60);
    assert_eq!(
        summary(read(&endless, json!({"each": "li", "next": "scroll"})).says("A request failed")),
        (60, false)
    );
    assert_eq!(
        summary(read(&button, json!({"each": "li", "next": "button"})).says("A request failed")),
        (60, false)
    );

    let recycled = "<div id=pane style='height:300px;overflow:auto'><div id=all style='height:9000px;position:relative'></div></div><script>
        const rows = Array.from({length: 12}, () => all.appendChild(document.createElement('p')));
        (pane.onscroll = () => rows.forEach((row, at) => { const n = Math.min(Math.floor(pane.scrollTop / 30), 288) + at;
          row.textContent = 'Row ' + n; row.style = `position:absolute;margin:0;height:30px;top:${n * 30}px` }))()</script>";
    let rows = read(recycled, json!({"each": "p"})).data;
    assert_eq!(
        (&rows["rows"], &rows["complete"]),
        (&(0..300).map(|n| json!({"text": format!("Row {n}")})).collect(), &json!(true))
    );
}

#[test]
fn a_site_tool_turns_pages_and_gives_its_address() {
    let (site, berth) = (Site::new(), Berth::new());
    let (url, host) = (catalogue(&site, 0), site.host());
    berth.ok(&["allow", &host]);
    fs::create_dir(berth.dir().join("tools")).unwrap();
    let tool = |list: &str| {
        let head = format!(
            "description = 'Lists'\nallow = ['{host}']\n[[steps]]\ntool = 'navigate'\nurl = '{url}'\n"
        );
        fs::write(
            berth.dir().join("tools/items.toml"),
            format!("{head}[fields]\nat = {{ address = true }}\nitems = {{ next = 'a.next', {list} }}"),
        )
        .unwrap();
        berth.client().ok("items", json!({}))
    };
    let names = tool("each = 'tbody a'").data;
    assert_eq!((&names["at"], &names["items"][129]), (&json!(url), &json!("Item 130")));
    let rows = tool("selector = 'table', table = true, limit = 25").says("may lack rows").data;
    assert_eq!(rows["items"].as_array().unwrap()[24..], [json!({"Name": "Item 25", "Price": "$25.50"})]);
}

#[test]
fn a_list_is_not_called_complete_while_its_page_tells_of_more_or_hides_its_rows() {
    let at = Workplace::new("");
    let table = "<table><thead><tr><th><input type=checkbox><th>Name<th></thead><tr><td rowspan=0>all<td>Ada<tr><td>Bo</table>";
    let show = |html: String| {
        at.goto(at.site.page("/list", html));
        at.ok("extract", json!({"selector": "#list"}))
    };
    let whole = show(format!("<div id=list>{table}</div>"));
    assert_eq!(
        whole.data["rows"],
        json!([{"column 1": "all", "Name": "Ada"}, {"column 1": "all", "Name": "Bo"}])
    );
    assert_eq!(summary(whole), (2, true));
    for more in [
        "<nav><a href=?1 aria-current=page>1</a> <a href=?2>2</a></nav>",
        "<p>Showing 1 to 2 of 30 entries</p>",
        "<button>▶</button>",
        "<button>»</button>",
        "<button>Show 20 more</button>",
    ] {
        assert_eq!(summary(show(format!("<div id=list>{table}</div>{more}"))), (2, false), "{more}");
    }
    assert_eq!(
        summary(show("<div id=list><table><thead><tr><th>Name</thead></table><div>Ada</div></div>".into())),
        (0, false)
    );
    assert_eq!(summary(show("<table id=list><thead><tr><th>Name<tbody></table>".into())), (0, true));
    let slotted = "<div id=list><template shadowrootmode=open><table><tr><th><slot name=a></slot><tr><td><slot name=b></slot></table></template>
        <b slot=a>Name</b><b slot=b>Ada</b></div>";
    assert_eq!(show(slotted.into()).data["rows"], json!([{"Name": "Ada"}]));
}
