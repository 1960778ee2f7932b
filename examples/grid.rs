//! Turns on a grid, with actions of the game's own. Arrows step, and U takes a step back.
use quadrille::{Smoother, prelude::*};

actions! { enum Act { Left, Right, Up, Down, Undo } }

const STEPS: [(Act, Key, IVec2); 4] = [
    (Act::Left, Key::Left, IVec2::NEG_X),
    (Act::Right, Key::Right, IVec2::X),
    (Act::Up, Key::Up, IVec2::NEG_Y),
    (Act::Down, Key::Down, IVec2::Y),
];

const MAP: &str = "
    #########
    #@..#...#
    #.#.#.#.#
    #.#...#.#
    #########";

/// The cells that it has left, oldest first.
struct Trail(Vec<IVec2>);

fn game() -> Result<Game, Error> {
    let level = Level::from_ascii(MAP)?;
    let body = Body::at(level.marker("@")?);
    let mut game = Game::new(level);
    game.spawn((body, Trail(Vec::new()), Controller::player(0), Sprite::solid(0x4ade80)));
    let mut bindings = Bindings::empty().with(Act::Undo, Key::U);
    STEPS.into_iter().for_each(|(act, key, _)| bindings.bind(act, key));
    game.inputs().set(0, DeviceInput::new(bindings));
    game.cosmetics().get_mut::<Smoother>().mode = Smoothing::Exponential;
    game.on_fixed(step);
    Ok(game)
}

fn step(tick: &mut Tick) {
    let map = tick.resources.get::<TileMap>();
    for (body, Trail(trail), pad) in tick.world.query_mut::<(&mut Body, &mut Trail, &Controller)>() {
        let mut cell = body.position().cell();
        for (act, _, step) in STEPS {
            if pad.pressed(act) && !map.is_solid(cell + step) {
                trail.push(cell);
                cell += step;
            }
        }
        if pad.pressed(Act::Undo) {
            cell = trail.pop().unwrap_or(cell);
        }
        body.set_position(Position::in_cell(cell));
    }
}

fn window() -> macroquad::window::Conf {
    App::window("Grid")
}

#[macroquad::main(window)]
async fn main() -> Result<(), Error> {
    App::new(game()?).run().await;
    Ok(())
}
