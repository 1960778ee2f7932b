//! Replays that a release recorded still play, checksum for checksum. They are never recorded again.

mod games;

use quadrille::Replay;

#[test]
fn each_small_game_plays_its_released_replay() {
    for (name, build) in games::GAMES {
        let path = format!("{}/tests/released/{name}.replay", env!("CARGO_MANIFEST_DIR"));
        let mut game = build();
        game.play(Replay::open(path).unwrap()).unwrap_or_else(|error| panic!("{name}: {error}"));
        game.play_to_end().unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(game.tick_count(), 3000, "{name}");
    }
}
