//! The tools that change how a session presents itself.

use berth_browser::Device;
use berth_facts::CallNote;
use berth_proto::v1;
use berth_proto::v1::configure_session::ColorScheme;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Outcome, SessionSettings};
use berth_reply::Failure;
use berth_sessions::Session;
use berth_store::{Emulation, Position};

use crate::arguments::given;
use crate::tool_call::ToolCall;

pub async fn configure(cx: &ToolCall, args: v1::ConfigureSession) -> Result<Outcome, Failure> {
    let ToolCall { session, context, .. } = cx;
    let mut device = session.device();
    if args.reset() {
        device.viewport = Device::usual_viewport(device.mobile);
        device.emulation = Emulation { stealth: device.emulation.stealth, ..Emulation::default() };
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
    };
    context.check_device(&cx.permit, &mut device).await?;
    put_in_force(cx, &device).await?;
    Ok(settings(device))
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

async fn put_in_force(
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

fn settings(device: Device) -> Outcome {
    let ((width, height), device_scale) = (device.viewport, device.scale());
    let Emulation { locale, timezone, color_scheme, geolocation, offline, .. } = device.emulation;
    let parts = [
        Some(format!("Viewport {width}×{height} at scale {device_scale}")),
        device.mobile.then(|| "a phone".into()),
        locale.clone(),
        timezone.clone(),
        color_scheme.clone(),
        geolocation.map(|it| format!("at {}, {}", it.latitude, it.longitude)),
        offline.then(|| "offline".into()),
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
    };
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    Outcome { text, data: Some(Data::Settings(settings)), ..Outcome::default() }
}
