use berth_config::Settings;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const NOW: Duration = Duration::from_secs(10_000);

/// Freezes at 100 s, hibernates at 200 s, expires at 1,000 s.
fn settings(max_awake: u32) -> ReaperSettings {
    let [freeze_after, hibernate_after, max_idle] = [100, 200, 1000].map(Duration::from_secs);
    ReaperSettings { freeze_after, hibernate_after, max_idle, max_awake, ..Settings::default().reaper }
}

/// Describes a machine with this much free of 10 GB, so that the reserve is 500 MB.
fn free(mb: u64) -> Option<Memory> {
    Some(Memory { total: 10_000 * MB, available: mb * MB })
}

/// Makes a session from its status (`a`, `f`, `h`), seconds idle, and `n` for named, `b` for busy, `k` for unable to
/// hibernate, `t` for unsent typing.
fn session(text: &str) -> Session {
    let idle: i64 = text.trim_matches(char::is_alphabetic).parse().unwrap();
    Session {
        id: text.into(),
        status: match text.chars().next() {
            Some('a') => SessionStatus::Awake,
            Some('f') => SessionStatus::Frozen,
            _ => SessionStatus::Hibernated,
        },
        last_used_at_ms: (10_000 - idle) as u64 * 1000,
        is_named: text.contains('n'),
        is_busy: text.contains('b'),
        can_hibernate: !text.contains('k'),
        stays_when_idle: text.contains('t'),
    }
}

#[track_caller]
fn check(sessions: &str, max_awake: u32, free_mb: u64, steps: &str, next_due: u64) {
    let sessions: Vec<_> = sessions.split_whitespace().map(session).collect();
    let plan = Plan::new(&sessions, NOW, &settings(max_awake), free(free_mb));
    let got: Vec<_> = plan.steps.iter().map(|step| format!("{:?} {}", step.fate, step.session_id)).collect();
    assert_eq!((got.join(", ").as_str(), plan.next_due), (steps, Duration::from_secs(next_due)));
}

#[test]
fn idle_sessions_take_the_furthest_step_that_is_due() {
    check(
        "a99 a100 f150 a250 f200 h999 h1000",
        9,
        900,
        "Expire h1000, Hibernate a250, Hibernate f200, Freeze a100",
        0,
    );
    check("a2000n h3000n a4000b", 9, 900, "Hibernate a2000n", 5);
    check("a300k f400k f1001k", 9, 900, "Expire f1001k, Freeze a300k", 5);
}

#[test]
fn it_sleeps_until_something_can_be_due() {
    check("", 9, 0, "", 1000);
    check("h300 h5000n", 9, 0, "", 700);
    check("a98", 9, 900, "", 2);
    check("a10", 9, 900, "", 5);
    // The clock was set back.
    check("h-5000", 9, 900, "", 1000);
}

#[test]
fn above_the_cap_the_least_recently_used_go() {
    check("a1 a2 a3 f150 h500", 2, 900, "Evict f150, Evict a3", 1);
    check("a1 a2 a3b a4k", 2, 900, "Evict a2", 1);
    check("a1 a2 a250", 2, 900, "Hibernate a250", 1);
}

#[test]
fn low_memory_spares_sessions_in_use_until_it_is_dire() {
    check("a1 a2 a70 a80 a90", 9, 420, "Evict a90, Evict a80", 1);
    check("a1 a2 a70", 9, 260, "Evict a70", 1);
    check("a1 a2 a70", 9, 240, "Evict a70, Evict a2", 1);
}

#[test]
fn unsent_typing_gives_way_only_to_want_of_room_and_last() {
    check("a300t f400t f1001t", 9, 900, "Expire f1001t, Freeze a300t", 5);
    check("a1 a2 f400t", 2, 900, "Evict a2", 1);
    check("a1 f300t f400t", 2, 900, "Evict f400t", 1);
}

fn any_sessions() -> impl Strategy<Value = Vec<Session>> {
    let one = ("[afh]", -50..1200i64, "n?b?k?")
        .prop_map(|(status, idle, flags)| session(&format!("{status}{idle}{flags}")));
    prop::collection::vec(one, 0..40).prop_map(|all| {
        all.into_iter().enumerate().map(|(index, it)| Session { id: index.to_string(), ..it }).collect()
    })
}

fn after(sessions: &[Session], plan: &Plan) -> Vec<Session> {
    let fate = |it: &Session| plan.steps.iter().find(|step| step.session_id == it.id).map(|step| step.fate);
    let apply = |it: &Session| match fate(it) {
        None => Some(it.clone()),
        Some(Fate::Freeze) => Some(Session { status: SessionStatus::Frozen, ..it.clone() }),
        Some(Fate::Hibernate | Fate::Evict) => {
            Some(Session { status: SessionStatus::Hibernated, ..it.clone() })
        }
        Some(Fate::Expire) => None,
    };
    sessions.iter().filter_map(apply).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_step_harms_a_session_that_must_be_spared(sessions in any_sessions(), cap in 1..20u32, mb in 0..700u64) {
        let plan = Plan::new(&sessions, NOW, &settings(cap), free(mb));
        for session in &sessions {
            let mut steps = plan.steps.iter().filter(|step| step.session_id == session.id);
            let Some(step) = steps.next() else { continue };
            prop_assert!(steps.next().is_none() && !session.is_busy);
            let is_allowed = match step.fate {
                Fate::Expire => !session.is_named && session.last_used_at_ms <= 9_000_000,
                Fate::Hibernate | Fate::Evict => session.can_hibernate && session.is_in_memory(),
                Fate::Freeze => session.status == SessionStatus::Awake && session.last_used_at_ms <= 9_900_000,
            };
            prop_assert!(is_allowed, "{step:?} for {session:?}");
        }
    }

    #[test]
    fn the_cap_takes_the_oldest_and_no_more_than_it_must(sessions in any_sessions(), cap in 1..20u32) {
        let plan = Plan::new(&sessions, NOW, &settings(cap), None);
        let staying: Vec<_> = after(&sessions, &plan).into_iter().filter(Session::is_in_memory).collect();
        let could_go: Vec<_> = staying.iter().filter(|it| it.can_hibernate && !it.is_busy).collect();
        prop_assert!(staying.len() <= cap as usize || could_go.len() <= 1);
        for step in plan.steps.iter().filter(|step| step.why != "idle") {
            prop_assert!(staying.len() >= cap as usize);
            prop_assert!(could_go.iter().all(|it| it.last_used_at_ms >= step.last_used_at_ms));
        }
    }

    #[test]
    fn once_carried_out_nothing_is_due_before_the_next_look(sessions in any_sessions(), cap in 1..20u32) {
        let plan = Plan::new(&sessions, NOW, &settings(cap), None);
        let just_before = NOW + plan.next_due.saturating_sub(Duration::from_millis(1));
        let next = Plan::new(&after(&sessions, &plan), just_before, &settings(cap), None);
        prop_assert!(next.steps.iter().all(|step| step.why != "idle"), "{:?}", next.steps);
    }
}
