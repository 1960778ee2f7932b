//! A plain macroquad and hecs loop that takes only the clock and the physics. Arrows run, Space jumps.
use macroquad::prelude::*;
use quadrille::{Clock, Mover, hecs::World, prelude::*};

const PIXELS_IN_A_CELL: f32 = 32.0;

#[macroquad::main("Your own loop")]
async fn main() -> Result<(), quadrille::Error> {
    let mut map = TileMap::new(25, 18)?;
    for x in 10..15 {
        map.set(ivec2(x, 15), Tile::SOLID)?;
    }
    let mut world = World::new();
    world.spawn((Body::at(Position::new(3.0, 3.0)).gravity(60.0),));
    let (mut clock, mut mover) = (Clock::default(), Mover::default());
    let fill = |corner: Vec2, size: Vec2, color| {
        let (corner, size) = (corner * PIXELS_IN_A_CELL, size * PIXELS_IN_A_CELL);
        draw_rectangle(corner.x, corner.y, size.x, size.y, color);
    };
    loop {
        clock.advance(get_time());
        for _ in 0..clock.take_ticks() {
            for body in world.query_mut::<&mut Body>() {
                let held = |key| f32::from(is_key_down(key));
                body.set_speed_x(8.0 * (held(KeyCode::Right) - held(KeyCode::Left)));
                if body.on_ground() && is_key_down(KeyCode::Space) {
                    body.set_speed_y(-21.0);
                }
            }
            mover.step(&mut world, &map, clock.settings().rate);
        }
        clear_background(DARKBLUE);
        fill(vec2(10.0, 15.0), vec2(5.0, 1.0), GRAY);
        for body in world.query_mut::<&Body>() {
            // Between the last two ticks, so that it is smooth at any frame rate.
            let behind = body.moved() * (1.0 - clock.alpha());
            fill(body.bounds().min().to_vec2() - behind, body.size(), GREEN);
        }
        next_frame().await;
    }
}
