use std::cell::Ref;

use glam::{DVec2, ivec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Button, Controller, Game, Input, Script, Stage};
use quadrille_physics::*;

/// Cells in a pixel, and cells a second in a pixel a tick.
pub(crate) const PX: f32 = 1.0 / 16.0;
pub(crate) const PX_A_TICK: f32 = 60.0 * PX;

/// Rows apart by whitespace. `a b` rise gently and `c d` fall gently.
pub(crate) fn map(rows: &str) -> TileMap {
    let rows: Vec<_> = rows.split_whitespace().collect();
    let mut map = TileMap::new(rows[0].len() as u32, rows.len() as u32).unwrap();
    for (row, y) in rows.iter().zip(0..) {
        for (letter, x) in row.chars().zip(0..) {
            map.set(ivec2(x, y), Tile::new(shape(letter))).unwrap();
        }
    }
    map
}

pub(crate) fn shape(letter: char) -> Shape {
    match letter {
        '#' => Shape::Solid,
        '-' => Shape::OneWay,
        'H' => Shape::Ladder,
        '/' => Shape::Slope(Slope::Up),
        '\\' => Shape::Slope(Slope::Down),
        'a' => Shape::Slope(Slope::UpLow),
        'b' => Shape::Slope(Slope::UpHigh),
        'c' => Shape::Slope(Slope::DownHigh),
        'd' => Shape::Slope(Slope::DownLow),
        _ => Shape::Empty,
    }
}

pub(crate) fn at(x: f64, y: f64) -> Body {
    Body::at(Position::new(x, y))
}

pub(crate) fn body(game: &Game, entity: Entity) -> Body {
    *game.world().get::<&Body>(entity).unwrap()
}

pub(crate) fn place(game: &Game, entity: Entity) -> DVec2 {
    body(game, entity).position().to_dvec2()
}

pub(crate) fn change(game: &mut Game, entity: Entity, change: impl FnOnce(&mut Body)) {
    game.edit(|tick| change(tick.world.query_one_mut::<&mut Body>(entity).unwrap()));
}

pub(crate) fn run(game: &mut Game, ticks: u32) {
    (0..ticks).for_each(|_| game.tick());
}

pub(crate) fn log_crushes(game: &mut Game) {
    game.insert_resource(Vec::<Entity>::new());
    game.on_fixed(|tick| {
        tick.resources
            .get_mut::<Vec<Entity>>()
            .extend(tick.events.read::<Crushed>().map(|event| event.entity));
    })
    .in_stage(Stage::Late);
}

pub(crate) fn crushes(game: &Game) -> Ref<'_, Vec<Entity>> {
    game.resources().get()
}

pub(crate) fn stick(x: f32, y: f32) -> Input {
    Input::default().with_stick(vec2(x, y))
}

pub(crate) fn jump(input: Input) -> Input {
    input.with(Button::Jump, true)
}

/// Runs some ticks with player 0 holding one input, which stays held afterward.
pub(crate) fn hold(game: &mut Game, input: Input, ticks: u32) {
    game.inputs().set(0, Script::default().hold(0..u64::MAX, input));
    run(game, ticks);
}

pub(crate) fn spawn_hero(game: &mut Game, x: f64, y: f64) -> Entity {
    game.spawn((at(x, y), Platformer::default(), Controller::player(0)))
}

pub(crate) fn legs(game: &Game, hero: Entity) -> Platformer {
    *game.world().get::<&Platformer>(hero).unwrap()
}
