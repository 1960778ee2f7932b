//! An AI plays with no window and no clock, as fast as the processor goes: for tests, tuning and servers.
use quadrille::prelude::*;

const MAP: &str = "
    ........................
    ........................
    ........................
    ...............#........
    .@......#......#......x.
    ########################";

/// Runs right, and jumps from the foot of a wall. It holds the button while rising, for the full height.
fn runner(seen: &Observation) -> Input {
    let blocked = |body: &Body| body.on_ground() && body.on_wall().is_some();
    let jump = seen.world.query::<&Body>().iter().any(|body| blocked(body) || body.speed().y < 0.0);
    Input::default().with_stick(Vec2::X).with(Button::Jump, jump)
}

fn main() -> Result<(), Error> {
    let level = Level::from_ascii(MAP)?;
    let (start, goal) = (level.marker("@")?, level.marker("x")?);
    for height in [0.5, 1.5, 2.5] {
        let mut game = Game::new(level.clone());
        let legs = Platformer::default().jumping(height, 0.35);
        let hero = game.spawn((Body::at(start), legs, Controller::player(0)));
        game.inputs().set(0, runner);
        let arrival = (1..=600).find(|_| {
            game.tick();
            game.world().get::<&Body>(hero).is_ok_and(|body| body.position().cell() == goal.cell())
        });
        match arrival {
            Some(ticks) => println!("a jump of {height} cells finishes in {ticks} ticks"),
            None => println!("a jump of {height} cells does not finish"),
        }
    }
    Ok(())
}
