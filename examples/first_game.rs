//! Arrows run, Space jumps.
use quadrille::prelude::*;

const MAP: &str = "
    #..................#
    #...........----...#
    #..................#
    #......###.........#
    #.@..............###
    ####################";

fn game() -> Result<Game, Error> {
    let level = Level::from_ascii(MAP)?;
    let body = Body::at(level.marker("@")?).gravity(60.0);
    let mut game = Game::new(level);
    game.spawn((body, Controller::player(0), Cooldowns::default(), Sprite::solid(0x4ade80)));
    game.on_fixed(run_and_jump);
    Ok(game)
}

fn run_and_jump(tick: &mut Tick) {
    for (body, pad, cooldowns) in tick.world.query_mut::<(&mut Body, &Controller, &mut Cooldowns)>() {
        body.set_speed_x(8.0 * pad.stick().x);
        if body.on_ground() {
            cooldowns.set("coyote", 0.1);
        }
        if pad.pressed(Button::Jump) && cooldowns.take("coyote") {
            body.set_speed_y(-18.0);
        }
    }
}

fn window() -> macroquad::window::Conf {
    App::window("Hello")
}

#[macroquad::main(window)]
async fn main() -> Result<(), Error> {
    App::new(game()?).run().await;
    Ok(())
}
