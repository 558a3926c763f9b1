//! How Chrome is told to behave.

/// Contexts would block third-party cookies, which ordinary Chrome does not, and offer to keep what
/// is typed into forms.
///
/// An address for another program raises a prompt that no command can answer and that keeps all input from its tab.
/// For `mailto:` Chrome would start the program unasked. So only its own schemes are allowed.
pub(super) const PREFERENCES: &str = r#"{
    "profile": {"cookie_controls_mode": 0},
    "autofill": {"profile_enabled": false, "credit_card_enabled": false},
    "credentials_enable_service": false,
    "printing": {"enabled": false},
    "policy": {
        "url_blocklist": ["*"],
        "url_allowlist": [
            "http://*", "https://*", "ws://*", "wss://*", "about:*", "blob:*", "data:*", "javascript:*", "filesystem:*",
            "file://*", "chrome://*", "chrome-extension://*", "chrome-untrusted://*", "devtools://*"
        ]
    }
}"#;

/// The screen's size in CSS pixels, which is the commonest on a desk.
pub const SCREEN: (u32, u32) = (1920, 1080);

const BASICS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-breakpad",
    "--password-store=basic",
    // On macOS, Chrome would ask the person for their keychain.
    "--use-mock-keychain",
    "--mute-audio",
    // A page that is granted the camera or the microphone gets a test picture and a beep, never the machine's own.
    "--use-fake-device-for-media-stream",
    // Distributions' builds otherwise switch on every experiment that is under test, and are slower for it.
    "--disable-field-trial-config",
    // The window's tabs and toolbar are drawn though nobody sees them. Pages' animations are not affected.
    "--animation-duration-scale=0",
    // The pipe would set `navigator.webdriver`. The prompt for sharing the screen keeps input from its tab, and can end Chrome.
    "--disable-blink-features=AutomationControlled,GetDisplayMedia",
];

/// The flags that leave Chrome no way out but the proxy that each context names.
const NO_NETWORK_OF_ITS_OWN: &[&str] = &[
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--proxy-server=socks5://nowhere.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-sync",
];

/// Every tab runs as the one in front of a person with a mouse, and loads only when told to.
const PAGES: &[&str] = &[
    "--disable-auto-reload",
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    // Nobody would close the preview, and until then the tab makes no PDF.
    "--disable-print-preview",
    // A page would wait for ever for a permission.
    "--deny-permission-prompts",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

const ENABLED_FEATURES: &[&str] = &[
    // A screenshot waits for one frame less.
    "CDPScreenshotNewSurface",
    // A process of its own costs memory, has no sandbox on Linux, and takes every cookie with it when it dies.
    "NetworkServiceInProcess2",
    // Without it, a frame that is redirected to a scheme which `PREFERENCES` blocks ends Chrome.
    "IsolateSubframeErrorPages",
    "WebMCP",
];

const DISABLED_FEATURES: &[&str] = &[
    // These cost each context about 40 MB.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    // It serves only the context that navigated last, and a new one starts while a site is answering anyway.
    "SpareRendererForSitePerProcess",
    // With these each navigation builds a new frame, and pages that were left stay in memory.
    "BackForwardCache",
    "RenderDocument",
    // This holds back what a click sets off until the next frame has been painted.
    "DeferRendererTasksAfterInput",
    // These use multicast on the local network, which no proxy sees.
    "MediaRouter",
    "DialMediaRouteProvider",
    "WebRtcHideLocalIpsWithMdns",
    // These send requests that no page asked for through a session's proxy.
    "HttpsUpgrades",
    "AutofillServerCommunication",
    "OptimizationHints",
    "Translate",
];

pub(super) fn flags(
    as_root: bool,
    major_version: Option<u32>,
    options: &super::LaunchOptions,
) -> Vec<String> {
    let mut flags: Vec<_> =
        [BASICS, NO_NETWORK_OF_ITS_OWN, PAGES].concat().into_iter().map(Into::into).collect();
    flags.push(format!("--enable-features={}", ENABLED_FEATURES.join(",")));
    flags.push(format!("--disable-features={}", DISABLED_FEATURES.join(",")));
    if !options.is_headed {
        flags.extend(["--headless".into(), format!("--screen-info={{{}x{}}}", SCREEN.0, SCREEN.1)]);
    }
    // Nothing else keeps "HeadlessChrome" from service workers and shared workers.
    let system = if berth_sys::IS_MAC { "Macintosh; Intel Mac OS X 10_15_7" } else { "X11; Linux x86_64" };
    flags.extend(major_version.map(|major| {
        format!("--user-agent=Mozilla/5.0 ({system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{major}.0.0.0 Safari/537.36")
    }));
    // Only the updater reads a list of revoked certificates. Like the rest of Chrome, it can download nothing.
    flags.extend(options.revocations.is_none().then(|| "--disable-component-update".to_owned()));
    // Chrome refuses to start its sandbox as root.
    flags.extend(as_root.then(|| "--no-sandbox".to_owned()));
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_root_loses_the_sandbox() {
        let unsandboxed =
            |as_root| flags(as_root, None, &Default::default()).iter().any(|flag| flag.contains("sandbox"));
        assert!(unsandboxed(true) && !unsandboxed(false));
    }
}
