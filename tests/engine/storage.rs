//! Slots: in memory and in a folder, with versions, damage and a process that dies while saving.

use std::{
    collections::BTreeMap,
    env, fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    thread,
    time::{Duration, SystemTime},
};

use quadrille::{Rng, Storage, StorageError, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Progress {
    opened: BTreeMap<(i32, i32), Option<String>>,
    best_time: f32,
    seed: u128,
}

fn progress() -> Progress {
    Progress { opened: [((3, -4), Some("key".into()))].into(), best_time: f32::INFINITY, seed: u128::MAX }
}

#[test]
fn slots_are_saved_listed_loaded_and_deleted() {
    let folder = tempfile::tempdir().unwrap();
    for storage in [Storage::in_memory(), Storage::in_folder(folder.path().join("not/yet"))] {
        assert!(storage.list().unwrap().is_empty());
        assert_eq!(storage.load::<Progress>("progress").unwrap(), None);
        let bindings = Bindings::default().with(Button::Jump, Key::J);
        storage.save("progress", &progress()).unwrap();
        storage.clone().save("bindings", &bindings).unwrap();
        assert_eq!(storage.list().unwrap(), ["bindings", "progress"]);
        assert_eq!(storage.load("progress").unwrap(), Some(progress()));
        assert_eq!(storage.load("bindings").unwrap(), Some(bindings));
        storage.delete("progress").unwrap();
        storage.delete("progress").unwrap();
        assert_eq!(storage.list().unwrap(), ["bindings"]);
    }
}

#[test]
fn any_text_names_a_slot_inside_the_folder() {
    let outer = tempfile::tempdir().unwrap();
    let storage = Storage::in_folder(outer.path().join("game"));
    let longest = "É".repeat(32);
    let mut names = ["../up", "a/b", "..", "a\\b", "A", "a", "%61", "con", "nul ", "\0", "Zoë 🦊", &longest];
    names.sort();
    for (number, name) in names.iter().enumerate() {
        storage.save(name, &number).unwrap();
    }
    assert_eq!(storage.list().unwrap(), names);
    for (number, name) in names.iter().enumerate() {
        assert_eq!(storage.load(name).unwrap(), Some(number));
    }
    assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 1);
    assert_eq!(fs::read_dir(outer.path().join("game")).unwrap().count(), names.len());
    for name in ["", &"x".repeat(65)] {
        assert!(matches!(storage.save(name, &0), Err(StorageError::Name(_))));
    }
}

#[test]
fn older_slots_migrate_and_newer_ones_are_refused() {
    let first = Storage::in_memory();
    let third = first.clone().with_version(3);
    first.save("best", &120_u32).unwrap();
    let migrated = third.load_or_migrate("best", |old| Ok(vec![old.version(), old.read()?]));
    assert_eq!(migrated.unwrap(), Some(vec![1, 120]));
    let unmigrated = third.load::<Vec<u32>>("best").unwrap_err().to_string();
    assert!(unmigrated.contains("does not hold a `alloc::vec::Vec<u32>`"), "{unmigrated}");

    third.save("best", &vec![7_u32]).unwrap();
    assert_eq!(third.load_or_migrate("best", |_| panic!("it is current")).unwrap(), Some(vec![7_u32]));
    assert!(matches!(first.load::<u32>("best"), Err(StorageError::Newer { .. })));
}

#[test]
fn a_type_that_would_not_load_is_named_when_saving() {
    #[derive(Serialize, Deserialize)]
    struct OneWay {
        #[serde(rename(serialize = "other"))]
        field: u8,
    }
    let storage = Storage::in_memory();
    storage.save("slot", &1).unwrap();
    let message = storage.save("slot", &OneWay { field: 2 }).unwrap_err().to_string();
    assert!(message.contains("OneWay") && message.contains("missing field `field`"), "{message}");
    assert_eq!(storage.load("slot").unwrap(), Some(1));
}

#[test]
fn every_cut_and_changed_byte_is_an_error_that_leaves_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::in_folder(folder.path());
    let file = folder.path().join("progress.slot");
    storage.save("progress", &progress()).unwrap();
    let whole = fs::read(&file).unwrap();
    let error_of = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        let error = storage.load::<Progress>("progress").unwrap_err();
        assert_eq!(fs::read(&file).unwrap(), bytes);
        error
    };
    for place in 0..whole.len() {
        assert!(matches!(error_of(&whole[..place]), StorageError::CutOff { .. }));
        let mut changed = whole.clone();
        changed[place] ^= 0x10;
        let error = error_of(&changed);
        assert!(place < 24 || matches!(error, StorageError::Damaged { .. }), "{error}");
    }
    assert!(matches!(error_of(b"{\"volume\": 1}"), StorageError::Foreign { .. }));
}

#[test]
fn a_slot_of_format_1_loads() {
    let storage = Storage::in_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/fixtures"));
    assert_eq!(storage.load("progress-v1").unwrap(), Some(progress()));
}

#[test]
fn saving_clears_away_old_drafts_only() {
    let folder = tempfile::tempdir().unwrap();
    let an_hour_ago = SystemTime::now() - Duration::from_secs(3600);
    for name in [".slot-draft-old", "notes.txt"] {
        fs::File::create(folder.path().join(name)).unwrap().set_modified(an_hour_ago).unwrap();
    }
    fs::write(folder.path().join(".slot-draft-new"), "").unwrap();
    Storage::in_folder(folder.path()).save("slot", &1).unwrap();
    let left =
        [".slot-draft-old", ".slot-draft-new", "notes.txt"].map(|name| folder.path().join(name).exists());
    assert_eq!(left, [false, true, true]);
}

/// The test runs itself again as the process to kill.
#[test]
fn killing_the_process_while_it_saves_never_loses_the_slot() {
    const FOLDER: &str = "QUADRILLE_TEST_SAVE_FOR_EVER_IN";
    let filled = |digit: u64| (digit % 10).to_string().repeat(100_000);
    if let Some(folder) = env::var_os(FOLDER) {
        let storage = Storage::in_folder(folder);
        eprintln!("saving");
        // It ends by itself if the parent is gone.
        (0..10_000).for_each(|round| storage.save("slot", &filled(round)).unwrap());
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::in_folder(folder.path());
    storage.save("slot", &filled(0)).unwrap();
    let mut rng = Rng::new(1);
    for _ in 0..200 {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["killing_the_process_while_it_saves", "--nocapture"]).env(FOLDER, folder.path());
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(child.stderr.take().unwrap()).lines().next();
        assert_eq!(first_line.unwrap().unwrap(), "saving");
        thread::sleep(Duration::from_secs_f32(rng.float(0.0..0.003)));
        child.kill().unwrap();
        child.wait().unwrap();
        let text: String = storage.load("slot").unwrap().unwrap();
        assert_eq!(text, filled(text[..1].parse().unwrap()));
        assert_eq!(storage.list().unwrap(), ["slot"]);
    }
}
