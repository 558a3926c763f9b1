//! Kills a process that writes bundles, again and again. `KILL_ROUNDS` asks for more rounds, and `KILL_SEED`
//! for other moments.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use berth_config::Paths;
use serde_json::json;

use super::tests::{Home, blobs, login, read};
use crate::{Blobs, Store};

const WRITERS: usize = 3;

fn contents(count: u64) -> Blobs {
    let text = count.to_string().repeat(1 + count as usize % 7 * 1000);
    blobs(&[("a", &text), ("b", &text)])
}

async fn count_of(store: &Store, writer: usize) -> u64 {
    let bundle = store.bundle(&login(&writer.to_string())).await.unwrap();
    bundle.map_or(0, |it| it.summary.as_u64().unwrap())
}

async fn write_for_ever(store: Store, writer: usize) {
    for count in count_of(&store, writer).await + 1.. {
        let changes = contents(count).into_iter().map(|(name, blob)| (name, Some(blob))).collect();
        store.write_blobs(&login(&writer.to_string()), changes, json!(count)).await.unwrap();
        // This also ends it if the test has gone.
        std::io::stdout().write_all(format!("\n[{writer},{count}]\n").as_bytes()).unwrap();
    }
}

#[tokio::test]
async fn no_acknowledged_write_is_lost_and_none_is_half_made() {
    if let Ok(root) = std::env::var("WRITE_BUNDLES_IN") {
        let root = Path::new(&root);
        let paths = Paths::new(&root.join("state"), &root.join("config/berth.toml")).unwrap();
        let store = Store::open_sealed(&paths).await.unwrap();
        let writers = (0..WRITERS).map(|writer| write_for_ever(store.clone(), writer));
        tokio::task::JoinSet::from_iter(writers).join_all().await;
    }
    let seed = std::env::var("KILL_SEED").map_or(1, |seed| seed.parse().expect("KILL_SEED is a number"));
    eprintln!("KILL_SEED={seed}");
    let (home, mut random) = (Home::new(), fastrand::Rng::with_seed(seed));
    home.paths.create().unwrap();
    let mut acknowledged = [0; WRITERS];
    for _ in 0..std::env::var("KILL_ROUNDS").map_or(20, |rounds| rounds.parse().unwrap()) {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap()])
            .env("WRITE_BUNDLES_IN", home.paths.state_dir().parent().unwrap())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut writes = lines.filter_map(|line| serde_json::from_str::<(usize, u64)>(&line.unwrap()).ok());
        // With no write to wait for, the kill may come while the store is opening.
        let wanted = random.usize(..16).saturating_sub(4);
        let first: Vec<_> = writes.by_ref().take(wanted).collect();
        tokio::time::sleep(Duration::from_micros(random.u64(..20_000))).await;
        child.kill().unwrap();
        child.wait().unwrap();
        first.into_iter().chain(writes).for_each(|(writer, count)| acknowledged[writer] = count);

        let store = home.open().await;
        for (writer, acknowledged) in acknowledged.iter_mut().enumerate() {
            let stored = count_of(&store, writer).await;
            assert!(stored >= *acknowledged, "write {acknowledged} was lost");
            assert!(stored == 0 || read(&store, &login(&writer.to_string())).await == contents(stored));
            *acknowledged = stored;
        }
        if !acknowledged.contains(&0) {
            assert_eq!(home.blob_files().len(), 2 * WRITERS);
        }
    }
    assert!(!acknowledged.contains(&0));
}
