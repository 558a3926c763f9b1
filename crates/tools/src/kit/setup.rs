//! The part of `configure_session` that changes the kit: headers, HTTP authentication and the init script.

use std::collections::BTreeMap;

use berth_facts::{self as facts, Equipment, ToolRefusal};
use berth_policy::Permission;
use berth_proto::v1;
use berth_reply::Failure;
use berth_types::steps::{Move, Text};
use berth_types::{HttpAuth, Kit};
use serde_json::Value;

use super::{TIMEOUT, change_to, check_size};
use crate::arguments::{given, json_argument, origin};
use crate::tool_call::ToolCall;

/// A change of the kit that has been read, and not yet allowed.
pub(crate) struct Setup {
    kit: Kit,
    moves: Vec<Move>,
    /// What a person is shown of the parts that count as a script.
    shown: Vec<(String, String)>,
    adds_script: bool,
    signs_in: bool,
    /// The secrets that the agent gave, which the records are not to have.
    secrets: Vec<String>,
}

impl Setup {
    pub(crate) fn read(cx: &ToolCall, args: &v1::ConfigureSession) -> Result<Self, Failure> {
        let mut setup = Self {
            kit: cx.work.kit(),
            moves: Vec::new(),
            shown: Vec::new(),
            adds_script: false,
            signs_in: false,
            secrets: Vec::new(),
        };
        if args.reset() {
            setup.kit.logins.clear();
            let origins = std::mem::take(&mut setup.kit.headers).into_keys();
            setup.moves.extend(origins.map(|origin| Move::Headers { origin, headers: BTreeMap::new() }));
            setup.set_script(None);
        }
        if let Some(headers) = json_argument(args.headers.as_deref()) {
            let origins = headers.as_object().ok_or(ToolRefusal::HeadersNotAnObject(()))?;
            origins.iter().try_for_each(|(site, headers)| setup.set_headers(cx, site, headers))?;
        }
        args.http_auth.iter().try_for_each(|login| setup.set_login(cx, login))?;
        if let Some(source) = given(args.init_script.clone()) {
            setup.set_script(Some(source).filter(|it| !it.trim().eq_ignore_ascii_case("none")));
        }
        Ok(setup)
    }

    fn set_script(&mut self, source: Option<String>) {
        if source != self.kit.init_script {
            self.shown.extend(source.clone().map(|it| ("Script".into(), it)));
            self.moves.extend(self.kit.init_script.is_some().then_some(Move::InitScript(None)));
            self.moves.extend(source.is_some().then(|| Move::InitScript(source.clone())));
            (self.adds_script, self.kit.init_script) = (source.is_some(), source);
        }
    }

    fn set_headers(&mut self, cx: &ToolCall, site: &str, given: &Value) -> Result<(), Failure> {
        let (members, origin) =
            (given.as_object().ok_or(ToolRefusal::HeadersNotAnObject(()))?, origin(site)?);
        let (redactor, mut headers, mut kept) =
            (cx.context.recorder().redactor(), BTreeMap::new(), BTreeMap::new());
        for (name, value) in members {
            let value = match value {
                Value::String(text) => text.trim().to_owned(),
                Value::Number(_) | Value::Bool(_) => value.to_string(),
                _ => return Err(ToolRefusal::HeadersNotAnObject(()).into()),
            };
            berth_act::check_header(name, &value)?;
            let is_secret = redactor.field(name, &value) != value;
            self.secrets.extend(is_secret.then(|| value.clone()));
            self.shown.push((format!("{name} for {origin}"), redactor.field(name, &value)));
            kept.insert(
                name.clone(),
                if is_secret { Text::Secret(name.clone()) } else { Text::Plain(value.clone()) },
            );
            headers.insert(name.clone(), value);
        }
        self.kit.headers.insert(origin.clone(), headers);
        self.kit.headers.retain(|_, it| !it.is_empty());
        self.moves.push(Move::Headers { origin, headers: kept });
        Ok(())
    }

    fn set_login(&mut self, cx: &ToolCall, login: &v1::HttpAuth) -> Result<(), Failure> {
        let origin = origin(&login.origin)?;
        let [(username, kept_name), (password, kept_password)] =
            match (given(login.credential.clone()), &login.username, &login.password) {
                (None, None, None) => {
                    self.kit.logins.remove(&origin);
                    return Ok(());
                }
                (None, Some(username), Some(password)) => {
                    self.secrets.push(password.clone());
                    [
                        (username.clone(), Text::Plain(username.clone())),
                        (password.clone(), Text::Secret("HTTP password".into())),
                    ]
                }
                (Some(name), None, None) => {
                    let part = |part: &str| {
                        let found = cx.secrets.get(&format!("{}.{part}", name.trim()));
                        let fitting = found.filter(|(_, it)| {
                            it.scope.iter().any(|pattern| pattern.matches(&origin, &format!("{origin}/")))
                        });
                        let elsewhere = || {
                            ToolRefusal::LoginElsewhere(facts::NamedProblem {
                                name: name.clone(),
                                problem: origin.clone(),
                            })
                        };
                        fitting
                            .map(|(value, it)| (value.clone(), Text::Credential(it.name.clone())))
                            .ok_or_else(elsewhere)
                    };
                    [part("username")?, part("password")?]
                }
                _ => return Err(ToolRefusal::HalfALogin(()).into()),
            };
        self.signs_in = true;
        self.kit.logins.insert(origin.clone(), HttpAuth { username, password: password.into() });
        self.moves.push(Move::HttpAuth { origin, username: kept_name, password: kept_password });
        Ok(())
    }

    /// Changes nothing unless all of it is allowed.
    pub(crate) async fn put_in_force(self, cx: &ToolCall) -> Result<(), Failure> {
        if self.kit == cx.work.kit() {
            return Ok(());
        }
        check_size(&self.kit)?;
        if self.signs_in {
            cx.call_with(Permission::Act, TIMEOUT).await?;
        }
        if !self.shown.is_empty() {
            let call = cx.call_with(Permission::Script, TIMEOUT).await?;
            if self.adds_script {
                berth_act::check_for_standing_code(&cx.context, &call).await?;
            }
            berth_act::authorize_equipment(&cx.context, &call, Equipment::Setup, self.shown).await?;
        }
        self.secrets.iter().for_each(|secret| cx.context.recorder().conceal(secret));
        change_to(cx, self.kit).await?;
        self.moves.into_iter().for_each(|made| cx.trail.add(made));
        Ok(())
    }
}
