//! Records a scripted run, plays it back in a fresh game, and seeks in it. There is no window.
use quadrille::{Replay, prelude::*};

fn game() -> Result<(Game, Entity), Error> {
    let level = Level::from_ascii("#..........#\n#..........#\n#@....#....#\n############")?;
    let body = Body::at(level.marker("@")?);
    let mut game = Game::builder().id("replay example").build(level);
    let hero = game.spawn((body, Platformer::default(), Controller::player(0)));
    Ok((game, hero))
}

fn main() -> Result<(), Error> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("run.replay");

    let (mut live, _) = game()?;
    let run = Input::default().with_stick(Vec2::X);
    live.inputs().set(0, Script::default().hold(0..30, run).hold(30..120, run.with(Button::Jump, true)));
    live.record(&path, "")?;
    (0..120).for_each(|_| live.tick());
    live.finish_recording()?;

    let (mut copy, hero) = game()?;
    copy.play(Replay::open(&path)?)?;
    copy.play_to_end()?;
    assert_eq!(copy.checksum()?, live.checksum()?);
    println!("{} bytes replay to the same checksum, {}", path.metadata()?.len(), copy.checksum()?);

    for tick in [90, 45, 0] {
        copy.seek(tick);
        println!("tick {tick}: {:?}", copy.world().get::<&Body>(hero).unwrap().position());
    }
    Ok(())
}
