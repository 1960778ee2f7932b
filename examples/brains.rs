//! Red chases you, blue flees, yellow patrols and gray wanders. Arrows run, Space jumps, F1 hides their ways.
use quadrille::{
    ai::{Chase, Flee, Patrol, ReadyBrains, Wander},
    prelude::*,
};

const MAP: &str = "
    #..................#
    #.................@#
    #.........---...H###
    #...............H..#
    #......##.......H..#
    #.p.............H..#
    #----.....f.....H..#
    #........###....H..#
    #...............H..#
    #c...##......w..H..#
    ####################";

fn spawn(tick: &mut Tick, marker: &Object, color: u32, brain: impl Brain) {
    let legs = Platformer::default().running(4.5, 0.1);
    tick.world.spawn((Body::at(marker.feet()), legs, Controller::default(), brain, Sprite::solid(color)));
}

fn game() -> Result<Game, Error> {
    let levels = Levels::new(Level::from_ascii(MAP)?)
        .spawn("@", |tick, hero| {
            let body = Body::at(hero.feet());
            tick.world.spawn((body, Platformer::default(), Controller::player(0), Sprite::solid(0x4ade80)));
        })
        .spawn("c", |tick, marker| spawn(tick, marker, 0xf87171, Chase::players().stopping_at(1.0)))
        .spawn("f", |tick, marker| spawn(tick, marker, 0x60a5fa, Flee::players()))
        .spawn("p", |tick, marker| spawn(tick, marker, 0xfacc15, Patrol::default().pausing(0.5)))
        .spawn("w", |tick, marker| spawn(tick, marker, 0xcbd5e1, Wander::within(5.0)));
    let game = Game::new((ReadyBrains, levels, DebugOverlay::default()));
    game.cosmetics().get_mut::<DebugOverlay>().shown = true;
    Ok(game)
}

fn window() -> macroquad::window::Conf {
    App::window("Brains")
}

#[macroquad::main(window)]
async fn main() -> Result<(), Error> {
    App::new(game()?).run().await;
    Ok(())
}
