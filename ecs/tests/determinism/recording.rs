use std::{fs, panic::AssertUnwindSafe};

use glam::{dvec2, vec2};
use quadrille_ecs::*;

use crate::support::*;

#[test]
fn a_replay_covers_swapped_sources_requests_and_every_kind_of_input() {
    let mut game = played_brawl();
    run(&mut game, 7);
    let file = Memory::recording(&mut game);
    game.request(Gift(1));
    run(&mut game, 100);
    game.inputs().set(0, |seen: &Observation<'_>| {
        let turn = math::direction(seen.tick as f32);
        Input::default().with_stick(turn).with_aim(-turn).with_motion(vec2(3.0, -900.0))
    });
    game.inputs().set(7, Script::default().hold(120..130, Input::default().with_pointer(dvec2(-1e6, 0.5))));
    game.request(Gift(2));
    game.request(Gift(3));
    run(&mut game, 100);
    game.request(Gift(4));
    game.finish_recording().unwrap();

    let mut again = played_brawl();
    run(&mut again, 7);
    assert_eq!((file.replay().ticks(), file.replay().is_cut_short()), (7..207, false));
    again.play(file.replay()).unwrap();
    again.play_to_end().unwrap();
    assert_eq!(again.checksum(), game.checksum());
}

#[test]
fn an_hour_of_keyboard_play_takes_under_a_megabyte() {
    for hz in [60, 240] {
        let mut game = Game::builder().rate(TickRate::new(hz).unwrap()).build(());
        let (mut rng, mut input) = (Rng::new(1), Input::default());
        game.inputs().set(0, move |_: &Observation<'_>| {
            if rng.chance(10.0 / hz as f32) {
                input = random_keys(&mut rng);
            }
            input
        });
        let file = Memory::recording(&mut game);
        (0..hz * 3600).for_each(|_| game.tick());
        game.finish_recording().unwrap();
        assert_eq!(file.replay().ticks(), 0..u64::from(hz) * 3600);
        println!("{hz} Hz: {} bytes", file.bytes().len());
        assert!(file.bytes().len() < 1_000_000, "{} bytes at {hz} Hz", file.bytes().len());
    }
}

#[test]
fn a_game_that_is_killed_leaves_all_but_its_last_second() {
    let mut game = played_brawl();
    let file = Memory::recording(&mut game);
    let checksums = run(&mut game, 179);
    std::mem::forget(game);
    assert!(file.replay().is_cut_short());
    assert_eq!(played_back(file.replay()).checksum(), Ok(checksums[119]));
}

#[test]
fn a_game_that_panics_leaves_every_whole_tick() {
    let mut game = played_brawl();
    game.on_fixed(|tick| assert!(tick.number() < 100, "a bug"));
    let file = Memory::recording(&mut game);
    assert!(std::panic::catch_unwind(AssertUnwindSafe(move || run(&mut { game }, 200))).is_err());
    assert!(file.replay().is_cut_short());
    assert_eq!(played_back(file.replay()).tick_count(), 100);
}

#[test]
fn a_pause_writes_what_is_pending_and_a_drop_ends_the_recording() {
    let mut runner = Runner::new(played_brawl());
    let file = Memory::recording(runner.game_mut());
    runner.run_for(0.05);
    runner.clock_mut().pause();
    runner.run_for(0.05);
    assert_eq!((file.replay().ticks(), file.replay().is_cut_short()), (0..3, true));
    drop(runner);
    assert!(!file.replay().is_cut_short());
}

#[test]
fn a_recording_that_fails_to_start_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("best run.replay");
    let precious = recorded(10).0.bytes();
    fs::write(&path, &precious).unwrap();
    assert_says(Game::new(()).insert_resource(1_u8).record(&path, ""), "not registered");
    assert_says(brawl(0).record(&path, &"x".repeat(Replay::MAX_BYTES)), "over the limit");
    assert_says(brawl(0).record(folder.path(), ""), "cannot record to");
    assert_says(brawl(0).record(folder.path().join("nowhere/a.replay"), ""), "nowhere");
    let mut busy = brawl(0);
    Memory::recording(&mut busy);
    assert_says(busy.record(&path, ""), "already recording");
    assert_eq!(fs::read(&path).unwrap(), precious);
    brawl(0).record(&path, "new").unwrap();
    assert_eq!(Replay::open(&path).unwrap().setup(), "new");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_file_that_is_no_replay_is_never_recorded_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.txt");
    for text in ["#..@..#\n#######", "Q"] {
        fs::write(&path, text).unwrap();
        assert_says(brawl(0).record(&path, ""), "level.txt is not a replay");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    fs::write(&path, "").unwrap();
    brawl(0).record(&path, "").unwrap();
}

#[cfg(unix)]
#[test]
fn a_replay_that_is_recorded_over_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.replay");
    brawl(0).record(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o604)).unwrap();
    brawl(0).record(&path, "new").unwrap();
    assert_eq!(Replay::open(&path).unwrap().setup(), "new");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o604);
}

#[test]
fn a_full_disk_is_reported_and_the_game_goes_on() {
    let (mut game, file) = (played_brawl(), Memory::with_room(600));
    game.record_to(file.clone(), "").unwrap();
    let checksums = run(&mut game, 600);
    assert!(!game.timeline().is_recording());
    assert_says(game.finish_recording(), "cannot write the replay");
    let again = played_back(file.replay());
    assert_eq!(again.checksum(), Ok(checksums[again.tick_count() as usize - 1]));
}

#[test]
fn a_type_that_turns_up_unregistered_is_reported_and_the_inputs_are_kept() {
    let mut game = played_brawl();
    game.on_fixed(|tick| tick.resources.insert(1_u8));
    let file = Memory::recording(&mut game);
    (0..100).for_each(|_| game.tick());
    assert_says(game.finish_recording(), "`u8` is not registered");
    assert_eq!(file.replay().ticks(), 0..100);
}

#[test]
fn a_direct_edit_ends_the_recording_unless_it_only_looks() {
    let mut game = played_brawl();
    let file = Memory::recording(&mut game);
    run(&mut game, 10);
    game.edit(|tick| tick.world.len());
    let checksum = run(&mut game, 10).pop();
    game.spawn((Spot(0),));
    run(&mut game, 10);
    assert_says(game.finish_recording(), "a direct edit");
    assert_eq!(played_back(file.replay()).checksum().ok(), checksum);
}

#[test]
fn a_restore_to_a_checkpoint_is_recorded_and_one_to_an_undone_future_is_not() {
    let mut game = played_brawl();
    let file = Memory::recording(&mut game);
    run(&mut game, 30);
    let checkpoint = game.snapshot().unwrap();
    run(&mut game, 70);
    let undone = game.snapshot().unwrap();
    for _ in 0..2 {
        game.restore(&checkpoint).unwrap();
        run(&mut game, 90);
    }
    let checksum = game.checksum();
    game.restore(&undone).unwrap();
    assert_says(game.finish_recording(), "not from its own past");
    assert_eq!(played_back(file.replay()).checksum(), checksum);
}

#[test]
fn a_checkpoint_that_a_rewind_has_passed_is_recorded_until_the_game_plays_on_and_then_the_error_says_why() {
    let mut game = played_brawl();
    game.keep_history(10.0, 1 << 26);
    let file = Memory::recording(&mut game);
    run(&mut game, 100);
    let checkpoint = game.snapshot().unwrap();
    run(&mut game, 20);
    game.seek(50);
    game.restore(&checkpoint).unwrap();
    assert!(game.timeline().is_recording());

    let mut game_that_played_on = played_brawl();
    game_that_played_on.keep_history(10.0, 1 << 26);
    Memory::recording(&mut game_that_played_on);
    run(&mut game_that_played_on, 100);
    let passed = game_that_played_on.snapshot().unwrap();
    game_that_played_on.seek(50);
    run(&mut game_that_played_on, 1);
    game_that_played_on.restore(&passed).unwrap();
    assert_says(game_that_played_on.finish_recording(), "the game went back past it and played on");

    let checksum = run(&mut game, 10).pop();
    game.finish_recording().unwrap();
    assert_eq!(played_back(file.replay()).checksum().ok(), checksum);
}

#[test]
fn a_version_1_file_that_meets_a_corrected_fault_says_so_and_plays_unchecked() {
    let replay = Replay::from_bytes(include_bytes!("brawl-v1.replay")).unwrap();
    assert!(replay.is_from_earlier_release() && !recorded(1).0.replay().is_from_earlier_release());
    let corrected = || {
        let mut game = brawl(1);
        game.on_fixed(|tick| tick.resources.get_mut::<Tally>().0 ^= u64::from(tick.number() == 70));
        game
    };
    let mut game = corrected();
    game.play(replay.clone()).unwrap();
    assert_says(game.play_to_end(), "in tick 70. An earlier release of Quadrille recorded it");

    let mut game = corrected();
    game.insert_resource(Tally(5));
    assert_says(game.play(replay.clone()), "An earlier release");
    game.play(replay.clone().unchecked()).unwrap();
    game.play_to_end().unwrap();
    assert_eq!(game.tick_count(), 200);
    assert_says(brawl(2).play(replay.unchecked()), "another seed");
}

/// Every release must play this file, so it is never made again.
#[test]
fn a_version_1_file_still_plays() {
    let replay = Replay::from_bytes(include_bytes!("brawl-v1.replay")).unwrap();
    assert_eq!((replay.game_id(), replay.seed(), replay.setup(), replay.ticks()), ("brawl", 1, "v1", 0..200));
    assert_eq!(played_back(replay).checksum().unwrap().to_string(), "84227a4a3ea469de");
}
