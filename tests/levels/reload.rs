//! Saving files under a running game.

use std::{fs, path::Path};

use quadrille::{Aseprite, HotReload, Replay, prelude::*};

use crate::{
    aseprite,
    play::{hero, levels, with_hero},
    tiled,
};

fn game(path: &Path, player: &'static str) -> Game {
    Game::new((levels(Project::load(&Disk, path).unwrap(), player), HotReload::default().levels(path)))
}

fn start(path: &Path, player: &'static str) -> Runner {
    let mut runner = Runner::new(game(path, player));
    wait(&mut runner);
    runner
}

fn wait(runner: &mut Runner) {
    (0..30).for_each(|_| runner.run_for(1.0 / 60.0));
}

/// Returns the errors on show afterwards.
fn save(runner: &mut Runner, path: &Path, bytes: impl AsRef<[u8]>) -> String {
    fs::write(path, bytes).unwrap();
    wait(runner);
    runner.game().cosmetics().get::<HotReload>().errors().collect()
}

fn level(runner: &Runner) -> Level {
    runner.game().resources().get::<CurrentLevel>().level().clone()
}

fn yard() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sets")).unwrap();
    tiled::FILES.iter().for_each(|(path, bytes)| fs::write(folder.path().join(path), bytes).unwrap());
    folder
}

#[test]
fn the_player_stays_put_unless_a_new_wall_is_in_the_way() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cave.txt");
    fs::write(&path, "@...").unwrap();
    let mut runner = start(&path, "@");
    with_hero(runner.game_mut(), |body| body.teleport_x(2.5));
    let before = hero(runner.game());
    assert_eq!(save(&mut runner, &path, "@..#."), "");
    assert!(runner.game().resources().get::<TileMap>().is_solid(ivec2(3, 0)));
    assert_eq!(hero(runner.game()), before);
    save(&mut runner, &path, "@##...");
    assert_eq!(hero(runner.game()), (before.0, vec2(3.5, 1.0)));
}

#[test]
fn a_half_written_file_keeps_the_old_level_and_shows_why() {
    let folder = yard();
    let path = folder.path().join("yard.tmx");
    let mut runner = start(&path, "Player");
    let before = level(&runner);
    let error = save(&mut runner, &path, &tiled::YARD[..900]);
    assert!(error.contains("yard.tmx: line ") && error.contains("cut off"), "{error}");
    assert!(save(&mut runner, &path, tiled::YARD.replace("sky.png", "dusk.png")).contains("cannot read"));
    assert_eq!(level(&runner), before);
    assert_eq!(save(&mut runner, &folder.path().join("dusk.png"), tiled::FILES[6].1), "");
    assert_ne!(level(&runner), before);
}

#[test]
fn a_new_image_shows_while_paused_and_disturbs_nothing() {
    let folder = yard();
    let mut runner = start(&folder.path().join("yard.tmx"), "Player");
    let stray = runner.game_mut().spawn((1_u8,));
    runner.clock_mut().pause();
    let picture = Picture::from_rgba(1, 1, [1, 2, 3, 255]).unwrap();
    save(&mut runner, &folder.path().join("sky.png"), picture.to_png());
    assert_eq!(level(&runner).scenery().pictures[0], Some(picture));
    runner.clock_mut().resume();
    wait(&mut runner);
    assert!(runner.game().world().contains(stray));
}

#[test]
fn sprites_are_reloaded() {
    let folder = yard();
    let (png, ase) = (folder.path().join("sky.png"), folder.path().join("hero.aseprite"));
    fs::write(&ase, aseprite::HERO).unwrap();
    let mut atlas = Atlas::default();
    let id = atlas.add_picture(Picture::from_png(&fs::read(&png).unwrap()).unwrap());
    Aseprite::load(&Disk, &ase).unwrap().add_to(&mut atlas, "hero");
    let mut runner =
        Runner::new(Game::new((atlas, HotReload::default().picture(id, &png).aseprite("hero", &ase))));
    let shown = |runner: &Runner| {
        let mut atlas = runner.game().cosmetics().get_mut::<Atlas>();
        (atlas.picture_mut(id).unwrap().size().x, atlas.clip("hero").unwrap().frame_count())
    };
    assert!(save(&mut runner, &png, &tiled::FILES[6].1[..40]).contains("sky.png: the PNG image is cut off"));
    assert_eq!(shown(&runner), (10, 4));
    assert_eq!(
        save(&mut runner, &png, tiled::FILES[6].1) + &save(&mut runner, &ase, aseprite::layered()),
        ""
    );
    assert_eq!(shown(&runner), (12, 2));
}

#[test]
fn saved_levels_wait_for_a_recording_or_a_replay_to_end() {
    let folder = tempfile::tempdir().unwrap();
    let [path, file] = ["cave.txt", "run.replay"].map(|name| folder.path().join(name));
    fs::write(&path, "@...").unwrap();
    let [mut recorded, mut played] = [(); 2].map(|()| Runner::new(game(&path, "@")));
    recorded.game_mut().record(&file, "").unwrap();
    wait(&mut recorded);
    assert!(save(&mut recorded, &path, "@....").contains("recorded"));
    assert_eq!(level(&recorded).size().x, 4);
    recorded.game_mut().finish_recording().unwrap();

    played.game_mut().play(Replay::open(&file).unwrap()).unwrap();
    assert!(save(&mut played, &path, "@....").contains("replay"));
    played.game_mut().play_to_end().unwrap();
    assert_eq!(played.game().checksum(), recorded.game().checksum());

    wait(&mut recorded);
    assert_eq!(
        (level(&recorded).size().x, recorded.game().cosmetics().get::<HotReload>().errors().count()),
        (5, 0)
    );
}

#[test]
fn a_rewind_crosses_a_reload_both_ways_and_does_not_lose_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cave.txt");
    fs::write(&path, "@...").unwrap();
    let mut runner = start(&path, "@");
    runner.game_mut().keep_history(10.0, 1 << 20);
    save(&mut runner, &path, "@....");
    let (end, checksum) = (runner.game().tick_count(), runner.game().checksum());
    runner.clock_mut().pause();
    let start = runner.game_mut().seek(0);
    wait(&mut runner);
    assert_eq!(level(&runner).size().x, 4);
    (start..=end).for_each(|tick| assert_eq!(runner.game_mut().seek(tick), tick));
    assert_eq!(runner.game().checksum(), checksum);

    runner.game_mut().seek(0);
    runner.clock_mut().resume();
    wait(&mut runner);
    assert_eq!(runner.game().resources().get::<TileMap>().size().x, 5);
}
