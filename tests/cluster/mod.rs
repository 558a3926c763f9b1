//! Several machines, on loopback. `tests/partitions` has the faults that need a network.

mod faces;
mod moving;
mod people;
mod servers;
mod sharing;
mod stores;

pub use self::servers::Stores;
use self::servers::set_rules;
use crate::support::*;

/// Two running nodes whose pages may reach a site.
struct Pair {
    a: Berth,
    b: Berth,
    site: Site,
    stores: Stores,
}

impl Pair {
    fn new(rules: &str, html: &str) -> Self {
        let (site, stores) = (Site::new(), Stores::new());
        site.page("/", html);
        let [a, b] = [(); 2].map(|()| {
            let node = stores.join(&Berth::new());
            set_rules(&node, &format!("[egress]\nallow_private = ['{}']\n{rules}", site.host()));
            node.ok(&["up", "--detach"]);
            node
        });
        Self { a, b, site, stores }
    }

    /// Opens a session on the first node, and gives it as a client of the second has it.
    #[track_caller]
    fn forwarded(&self) -> Session {
        let id = self.a.client().session_at(self.site.url("/")).id;
        assert!(holds(&self.a, &id));
        self.b.client().attach(&id)
    }
}

fn holds(node: &Berth, id: &str) -> bool {
    let is_it = |it: &Value| it["isThis"] == true && it["sessions"].as_array().unwrap().contains(&json!(id));
    node.json(&["cluster", "status"]).as_array().unwrap().iter().any(is_it)
}
