//! The tools that change how a session presents itself.

use berth_browser::Device;
use berth_facts::{self as facts, CallNote, ToolRefusal};
use berth_proto::v1;
use berth_proto::v1::configure_session::ColorScheme;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Outcome, SessionSettings};
use berth_reply::Failure;
use berth_sessions::Session;
use berth_store::{Emulation, Position};
use berth_types::steps::{Move, Shape};
use berth_types::{Kit, Network};
use serde_json::json;

use crate::arguments::given;
use crate::film::Reel;
use crate::kit;
use crate::tool_call::ToolCall;

pub async fn configure(cx: &ToolCall, args: v1::ConfigureSession) -> Result<Outcome, Failure> {
    let ToolCall { session, context, .. } = cx;
    if context.is_borrowed() && args != (v1::ConfigureSession { film: args.film, ..Default::default() }) {
        return Err(facts::SessionRefusal::NotInOwnBrowser("A setting other than `film`".into()).into());
    }
    let (mut device, setup) = (session.device(), kit::Setup::read(cx, &args)?);
    let before = Box::new(shape_of(&device));
    if args.reset() {
        device.viewport = Device::usual_viewport(device.mobile);
        device.emulation = Emulation {
            stealth: device.emulation.stealth,
            film: device.emulation.film,
            ..Emulation::default()
        };
    }
    let scheme =
        args.color_scheme.map(|_| if args.color_scheme() == ColorScheme::Dark { "dark" } else { "light" });
    let position = |it: v1::Geolocation| Position {
        latitude: it.latitude,
        longitude: it.longitude,
        accuracy: it.accuracy(),
    };
    let trimmed = |text| given(text).map(|it| it.trim().to_owned());
    let was = device.emulation;
    device.viewport = args.viewport.map_or(device.viewport, |it| (it.width, it.height));
    device.emulation = Emulation {
        device_scale: args.device_scale.or(was.device_scale),
        locale: trimmed(args.locale).or(was.locale),
        timezone: trimmed(args.timezone).or(was.timezone),
        color_scheme: scheme.map(str::to_owned).or(was.color_scheme),
        geolocation: args.geolocation.map(position).or(was.geolocation),
        offline: args.offline.unwrap_or(was.offline),
        stealth: was.stealth,
        network: trimmed(args.network).map_or(Ok(was.network), |name| network(&name))?,
        cpu_slowdown: args.cpu_slowdown.or(was.cpu_slowdown).filter(|it| *it > 1.0),
        reduced_motion: args.reduced_motion.unwrap_or(was.reduced_motion),
        permissions: if args.permissions.is_empty() {
            was.permissions
        } else {
            permissions(session, &args.permissions)?
        },
        film: args.film.unwrap_or(was.film),
    };
    context.check_device(&cx.permit, &mut device).await?;
    Box::pin(setup.put_in_force(cx)).await?;
    if device.emulation.film && !was.film {
        session.read_logs(|logs| Reel::of(logs).clear()).await?;
    }
    put_in_force(cx, &device).await?;
    let after = Box::new(shape_of(&device));
    if before != after {
        cx.trail.add(Move::Device { before, after });
    }
    if context.is_borrowed() {
        let text =
            if device.emulation.film { "The session is filmed." } else { "The session is not filmed." };
        return Ok(Outcome { text: text.into(), ..settings(device, &cx.work.kit()) });
    }
    Ok(settings(device, &cx.work.kit()))
}

/// Returns what a replay needs to know of a device.
pub(crate) fn shape_of(device: &Device) -> Shape {
    Shape {
        viewport: device.viewport,
        mobile: device.mobile,
        emulation: Emulation { film: false, ..device.emulation.clone() },
    }
}

fn network(given: &str) -> Result<Option<Network>, Failure> {
    let folded = |name: &str| name.replace(['-', '_', ' '], "").to_lowercase();
    let found = Network::ALL.into_iter().find(|it| folded(it.name()) == folded(given));
    if found.is_some() || folded(given) == "none" {
        Ok(found)
    } else {
        Err(ToolRefusal::UnknownNetwork(given.into()).into())
    }
}

fn permissions(session: &Session, given: &[String]) -> Result<Vec<String>, Failure> {
    // Only a Chrome that Berth has launched is sure to give pages a test picture and a beep.
    let is_attached = session.awake().is_some_and(|it| it.is_attached());
    let known: Vec<_> = berth_browser::PERMISSIONS
        .into_iter()
        .filter(|it| !is_attached || !matches!(*it, "camera" | "microphone"))
        .collect();
    let names: Vec<_> = given.iter().map(|it| it.trim().to_lowercase()).filter(|it| it != "none").collect();
    match names.iter().find(|it| !known.contains(&it.as_str())) {
        Some(name) => Err(ToolRefusal::UnknownPermission(facts::NamedProblem {
            name: name.clone(),
            problem: known.join(", "),
        })
        .into()),
        None => {
            Ok(known.into_iter().filter(|it| names.iter().any(|name| name == it)).map(Into::into).collect())
        }
    }
}

pub async fn set_stealth(cx: &ToolCall, enabled: bool) -> Result<Outcome, Failure> {
    let session = &cx.session;
    let mut device = session.device();
    if enabled && !device.emulation.stealth {
        let mut notes = session.notes.lock();
        notes.add(CallNote::StealthBegun(()));
        if session.awake().is_some_and(|it| it.is_attached()) {
            notes.add(CallNote::StealthInAttachedChrome(()));
        }
    }
    device.emulation.stealth = enabled;
    put_in_force(cx, &device).await?;
    Ok(get_stealth(session))
}

pub fn get_stealth(session: &Session) -> Outcome {
    let stealth = session.device().emulation.stealth;
    let text = format!("Stealth is {}.", if stealth { "on" } else { "off" });
    Outcome { text, data: Some(Data::Stealth(v1::Stealth { stealth })), ..Outcome::default() }
}

pub(crate) async fn put_in_force(
    ToolCall { session, context, permit, .. }: &ToolCall,
    device: &Device,
) -> Result<(), Failure> {
    if *device != session.device() {
        session.store_device(device.clone()).await?;
    }
    if *device != context.device() && !context.configure(permit, device.clone()).await {
        session.notes.lock().add(CallNote::ChangeWaitsForPage(()));
    }
    Ok(())
}

fn settings(device: Device, kit: &Kit) -> Outcome {
    let ((width, height), device_scale) = (device.viewport, device.scale());
    let Emulation {
        locale,
        timezone,
        color_scheme,
        geolocation,
        offline,
        network,
        cpu_slowdown,
        reduced_motion,
        permissions,
        film,
        ..
    } = device.emulation;
    let listed = |lead: &str, names: Vec<&str>| {
        (!names.is_empty()).then(|| format!("{lead} {}", berth_reply::shorten(&names.join(", "), 2000)))
    };
    let headers: serde_json::Map<_, _> =
        kit.headers.iter().map(|(origin, it)| (origin.clone(), it.keys().cloned().collect())).collect();
    let logins: Vec<_> = kit.logins.keys().map(String::as_str).collect();
    let parts = [
        Some(format!("Viewport {width}×{height} at scale {device_scale}")),
        device.mobile.then(|| "a phone".into()),
        locale.clone(),
        timezone.clone(),
        color_scheme.clone(),
        geolocation.map(|it| format!("at {}, {}", it.latitude, it.longitude)),
        offline.then(|| "offline".into()),
        network.map(|it| it.name().into()),
        cpu_slowdown.map(|it| format!("CPU {it}× slower")),
        reduced_motion.then(|| "reduced motion".into()),
        listed("granted", permissions.iter().map(String::as_str).collect()),
        listed("headers for", headers.keys().map(String::as_str).collect()),
        listed("HTTP authentication for", logins.clone()),
        kit.init_script.as_ref().map(|_| "an init script, from the next load on".into()),
        film.then(|| "filmed".into()),
    ];
    let settings = SessionSettings {
        viewport: v1::Viewport { width, height },
        device_scale,
        use_mobile_ua: device.mobile,
        locale,
        timezone,
        color_scheme,
        geolocation: geolocation.map(|it| v1::Geolocation {
            latitude: it.latitude,
            longitude: it.longitude,
            accuracy: Some(it.accuracy),
        }),
        offline,
        network: network.map(|it| it.name().into()),
        cpu_slowdown,
        reduced_motion: reduced_motion.then_some(true),
        permissions: (!permissions.is_empty()).then(|| json!(permissions).to_string()),
        headers: (!headers.is_empty()).then(|| json!(headers).to_string()).filter(|it| it.len() <= 8000),
        http_auth: (!logins.is_empty()).then(|| json!(logins).to_string()),
        init_script: kit.init_script.as_ref().map(|_| true),
        film: film.then_some(true),
    };
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    Outcome { text, data: Some(Data::Settings(settings)), ..Outcome::default() }
}
