//! Makes the operation of each command.

use berth_proto::v1::operation::Kind;
use berth_proto::v1::webdriver_cookies::Which;
use berth_proto::v1::webdriver_find::{Strategy, Within};
use berth_proto::v1::webdriver_prompt::Answer;
use berth_proto::v1::webdriver_read::What;
use berth_proto::v1::webdriver_switch::To;
use berth_proto::v1::{self, webdriver_navigate};
use berth_types::Cookie;
use berth_types::driving::{ELEMENT_KEY, Paper};
use serde_json::{Value, json};
use webdriver::command::WebDriverCommand::*;
use webdriver::command::{
    AddCookieParameters, JavascriptCommandParameters, LocatorParameters, PrintOrientation, PrintPageRange,
    PrintParameters, TimeoutsParameters,
};
use webdriver::common::{FrameId, LocatorStrategy, MAX_SAFE_INTEGER, WebElement};
use webdriver::error::{ErrorStatus, WebDriverError, WebDriverResult};

use crate::routes::{self, Command};
use crate::{actions, invalid, upload};

pub(crate) fn operation(command: &Command, driver: String) -> WebDriverResult<Kind> {
    let id = || driver.clone();
    let switch = |to| Kind::WebdriverSwitch(v1::WebdriverSwitch { driver: id(), to: Some(to) });
    let navigate = |to| Kind::WebdriverNavigate(v1::WebdriverNavigate { driver: id(), to: Some(to) });
    let read = |what: What, element: Option<&WebElement>, name: Option<&String>| {
        let (element, name) = (element.map(|it| it.0.clone()), name.cloned());
        Kind::WebdriverRead(v1::WebdriverRead { driver: id(), what: what.into(), element, name })
    };
    let find = |LocatorParameters { using, value }: &LocatorParameters, wants_all, within| {
        let strategy = strategy_of(*using).into();
        Kind::WebdriverFind(v1::WebdriverFind {
            driver: id(),
            strategy,
            value: value.clone(),
            wants_all,
            within,
        })
    };
    let resize = |resize| Kind::WebdriverResize(v1::WebdriverResize { driver: id(), ..resize });
    let cookies = |which| Kind::WebdriverCookies(v1::WebdriverCookies { driver: id(), which });
    let delete_cookies =
        |name| Kind::WebdriverDeleteCookies(v1::WebdriverDeleteCookies { driver: id(), name });
    let type_keys = |element: &WebElement, keys| {
        Kind::WebdriverType(v1::WebdriverType { driver: id(), element: element.0.clone(), keys })
    };
    let perform = |actions| Kind::WebdriverActions(v1::WebdriverActions { driver: id(), actions });
    let answer = |answer| Kind::WebdriverPrompt(v1::WebdriverPrompt { driver: id(), answer: Some(answer) });
    let screenshot = |element| Kind::WebdriverScreenshot(v1::WebdriverScreenshot { driver: id(), element });
    let script = |JavascriptCommandParameters { script, args }: &JavascriptCommandParameters, is_async| {
        let arguments = json!(args.as_ref().ok_or_else(|| invalid("`args` must be a list."))?).to_string();
        Ok(Kind::WebdriverScript(v1::WebdriverScript {
            driver: id(),
            body: script.clone(),
            arguments,
            is_async,
        }))
    };

    Ok(match command {
        DeleteSession => Kind::WebdriverEnd(v1::WebdriverEnd { driver }),
        // The kinds of log are always the same, but only for a session that exists.
        GetTimeouts | Extension(routes::Extension::LogTypes) => switch(To::GetTimeouts(())),
        SetTimeouts(given) => switch(To::SetTimeouts(timeouts(given))),

        Get(to) => navigate(webdriver_navigate::To::Url(to.url.clone())),
        GoBack => navigate(webdriver_navigate::To::Back(())),
        GoForward => navigate(webdriver_navigate::To::Forward(())),
        Refresh => navigate(webdriver_navigate::To::Reload(())),
        GetCurrentUrl => read(What::Url, None, None),
        GetTitle => read(What::Title, None, None),
        GetPageSource => read(What::Source, None, None),

        GetWindowHandle => switch(To::GetWindow(())),
        GetWindowHandles => switch(To::GetWindows(())),
        NewWindow(_) => Kind::WebdriverNewWindow(v1::WebdriverNewWindow { driver }),
        CloseWindow => Kind::WebdriverCloseWindow(v1::WebdriverCloseWindow { driver }),
        // A window that is on no screen cannot be hidden.
        GetWindowRect | MinimizeWindow => switch(To::GetRect(())),
        SetWindowRect(rect) => {
            let [width, height] = [rect.width, rect.height].map(|side| side.map(i32::unsigned_abs));
            resize(v1::WebdriverResize { x: rect.x, y: rect.y, width, height, ..Default::default() })
        }
        MaximizeWindow | FullscreenWindow => {
            resize(v1::WebdriverResize { fills_screen: Some(true), ..Default::default() })
        }
        SwitchToWindow(to) => switch(To::Window(to.handle.clone())),
        SwitchToParentFrame => switch(To::ParentFrame(())),
        SwitchToFrame(to) => switch(match &to.id {
            FrameId::Top => To::TopFrame(()),
            FrameId::Short(index) => To::FrameIndex((*index).into()),
            FrameId::Element(element) => To::FrameElement(element.0.clone()),
        }),

        FindElement(by) => find(by, false, None),
        FindElements(by) => find(by, true, None),
        FindElementElement(root, by) => find(by, false, Some(Within::Element(root.0.clone()))),
        FindElementElements(root, by) => find(by, true, Some(Within::Element(root.0.clone()))),
        FindShadowRootElement(root, by) => find(by, false, Some(Within::ShadowRoot(root.0.clone()))),
        FindShadowRootElements(root, by) => find(by, true, Some(Within::ShadowRoot(root.0.clone()))),
        GetActiveElement => read(What::ActiveElement, None, None),
        GetShadowRoot(it) => read(What::ShadowRoot, Some(it), None),
        GetComputedRole(it) => read(What::Role, Some(it), None),
        GetComputedLabel(it) => read(What::Label, Some(it), None),
        IsDisplayed(it) => read(What::Displayed, Some(it), None),
        IsSelected(it) => read(What::Selected, Some(it), None),
        IsEnabled(it) => read(What::Enabled, Some(it), None),
        GetElementText(it) => read(What::Text, Some(it), None),
        GetElementTagName(it) => read(What::TagName, Some(it), None),
        GetElementRect(it) => read(What::Rect, Some(it), None),
        GetElementAttribute(it, name) => read(What::Attribute, Some(it), Some(name)),
        GetElementProperty(it, name) => read(What::Property, Some(it), Some(name)),
        GetCSSValue(it, name) => read(What::Style, Some(it), Some(name)),

        ExecuteScript(given) => match question_in(given) {
            Some((what, element, name)) => read(what, Some(&element), name),
            None => return script(given, false),
        },
        ExecuteAsyncScript(given) => return script(given, true),

        GetCookies => cookies(None),
        GetNamedCookie(name) => cookies(Some(Which::Named(name.clone()))),
        AddCookie(given) => cookies(Some(Which::Added(json!(cookie(given)?).to_string()))),
        DeleteCookies => delete_cookies(None),
        DeleteCookie(name) => delete_cookies(Some(name.clone())),

        ElementClick(it) => Kind::WebdriverClick(v1::WebdriverClick { driver, element: it.0.clone() }),
        ElementClear(it) => type_keys(it, None),
        ElementSendKeys(it, keys) => type_keys(it, Some(keys.text.clone())),
        PerformActions(given) => perform(Some(json!(actions::in_order(&given.actions)?).to_string())),
        ReleaseActions => perform(None),

        DismissAlert => answer(Answer::Accepts(false)),
        AcceptAlert => answer(Answer::Accepts(true)),
        SendAlertText(keys) => answer(Answer::Text(keys.text.clone())),
        GetAlertText => read(What::PromptText, None, None),

        TakeScreenshot => screenshot(None),
        TakeElementScreenshot(it) => screenshot(Some(it.0.clone())),
        Print(given) => {
            Kind::WebdriverPrint(v1::WebdriverPrint { driver, paper: json!(paper(given)?).to_string() })
        }

        Extension(routes::Extension::File(archive)) => {
            let (name, base64) = upload::only_file(archive)?;
            Kind::WebdriverFile(v1::WebdriverFile { driver, name, base64 })
        }
        Extension(routes::Extension::Log(kind)) if kind == "browser" => {
            Kind::WebdriverLog(v1::WebdriverLog { driver })
        }
        Extension(routes::Extension::Log(_)) => return Err(invalid("The only log is `browser`.")),
        _ => {
            let message =
                "Berth serves the classic specification, without those of permissions, privacy and WebAuthn.";
            return Err(WebDriverError::new(ErrorStatus::UnsupportedOperation, message));
        }
    })
}

fn strategy_of(using: LocatorStrategy) -> Strategy {
    match using {
        LocatorStrategy::CSSSelector => Strategy::Css,
        LocatorStrategy::LinkText => Strategy::LinkText,
        LocatorStrategy::PartialLinkText => Strategy::PartialLinkText,
        LocatorStrategy::TagName => Strategy::TagName,
        LocatorStrategy::XPath => Strategy::Xpath,
    }
}

pub(crate) fn timeouts(given: &TimeoutsParameters) -> v1::DriverTimeouts {
    let [implicit, page_load, script] =
        [given.implicit, given.page_load, given.script].map(|it| it.map(|ms| ms.unwrap_or(u64::MAX)));
    v1::DriverTimeouts { implicit, page_load, script }
}

/// Knows the two scripts that Selenium's clients send by themselves, by the comment that each begins with. Berth answers
/// these from its own code and never runs their text, so a false comment gains nothing.
fn question_in(
    JavascriptCommandParameters { script, args }: &JavascriptCommandParameters,
) -> Option<(What, WebElement, Option<&String>)> {
    let name = script.strip_prefix("/*")?.split_once("*/")?.0.trim().replace('-', "").to_lowercase();
    let (element, rest) = args.as_ref()?.split_first()?;
    let element = WebElement(element[ELEMENT_KEY].as_str()?.into());
    match (name.as_str(), rest) {
        ("isdisplayed", []) => Some((What::Displayed, element, None)),
        ("getattribute", [Value::String(name)]) => Some((What::PropertyOrAttribute, element, Some(name))),
        _ => None,
    }
}

fn cookie(given: &AddCookieParameters) -> WebDriverResult<Cookie> {
    if given.sameSite.as_deref().is_some_and(|it| !matches!(it, "Strict" | "Lax" | "None")) {
        return Err(invalid("`sameSite` is Strict, Lax or None."));
    } else if given.expiry.as_ref().is_some_and(|it| it.0 > MAX_SAFE_INTEGER) {
        return Err(invalid("`expiry` is too large. Give it in seconds since 1970."));
    }
    Ok(Cookie {
        name: given.name.clone(),
        value: given.value.clone(),
        domain: given.domain.clone().unwrap_or_default(),
        path: given.path.clone().unwrap_or("/".into()),
        expires: given.expiry.as_ref().map(|it| it.0.max(1) as f64),
        http_only: given.httpOnly,
        secure: given.secure,
        same_site: given.sameSite.clone(),
        ..Cookie::default()
    })
}

fn paper(given: &PrintParameters) -> WebDriverResult<Paper> {
    let PrintParameters { page, margin, .. } = given;
    let range = |it: &PrintPageRange| match it {
        PrintPageRange::Integer(number) => number.to_string(),
        PrintPageRange::Range(range) => range.clone(),
    };
    let is_landscape = given.orientation == PrintOrientation::Landscape;
    let (across, down) = if is_landscape { (page.height, page.width) } else { (page.width, page.height) };
    if margin.left + margin.right >= across || margin.top + margin.bottom >= down {
        return Err(invalid("The margins leave no room on the page."));
    }
    Ok(Paper {
        size: (page.width, page.height),
        margins: [margin.top, margin.right, margin.bottom, margin.left],
        is_landscape,
        scale: given.scale,
        has_background: given.background,
        shrinks_to_fit: given.shrink_to_fit,
        pages: given.page_ranges.iter().map(range).collect::<Vec<_>>().join(","),
    })
}
