use std::path::Path;

use quadrille::prelude::*;

use crate::{Outcome, Row, compare, each_row, read};

/// The recordings count cells a tick, and the engine cells a second.
const HZ: f32 = 30.0;

pub(crate) fn check(path: &Path, csv: &str) -> Outcome {
    let room = path.ancestors().map(|folder| folder.join("room.txt")).find(|room| room.is_file());
    let map = parse_room(&read(&room.ok_or("there is no room.txt beside it")?)?)?;
    let mut game = Game::builder().rate(TickRate::HZ_30).build(map);
    let mut hero = None;
    each_row(csv, |row| {
        let Some(hero) = hero else {
            hero = Some(game.spawn((starting_body(row)?,)));
            return Ok(());
        };
        let (bump, jump, walk) =
            (velocity(row, "bump_x", "bump_y")?, row.number("jump")?, row.number("walk")?);
        change(&mut game, hero, |body| {
            body.bump(bump);
            if jump != 0.0 {
                body.set_speed_y(-0.85 * HZ);
            }
        });
        game.tick();
        change(&mut game, hero, |body| {
            body.set_speed_x(body.speed().x + 0.045 * HZ * walk as f32);
            compare_state(row, body)
        })
    })
}

fn change<T>(game: &mut Game, hero: Entity, change: impl FnOnce(&mut Body) -> T) -> T {
    game.edit(|tick| change(tick.world.query_one_mut::<&mut Body>(hero).unwrap()))
}

fn parse_room(text: &str) -> Outcome<TileMap> {
    let rows: Vec<_> = text.trim_start_matches('\u{feff}').trim_end().lines().collect();
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let mut map = TileMap::new(width as u32, rows.len() as u32).map_err(|error| error.to_string())?;
    for (y, row) in rows.iter().enumerate() {
        for (x, _) in row.match_indices('#') {
            map.set(ivec2(x as i32, y as i32), Tile::SOLID).map_err(|error| error.to_string())?;
        }
    }
    Ok(map)
}

fn velocity(row: &Row<'_>, x: &str, y: &str) -> Outcome<Vec2> {
    Ok(vec2(row.number(x)? as f32, row.number(y)? as f32) * HZ)
}

fn coordinates(row: &Row<'_>) -> Outcome<[f64; 2]> {
    Ok([row.number("cx")? + row.number("xr")?, row.number("cy")? + row.number("yr")?])
}

fn starting_body(row: &Row<'_>) -> Outcome<Body> {
    let ([x, y], friction) = (coordinates(row)?, |kept| Friction::per_tick(kept, TickRate::HZ_30));
    let body = Body::point_at(Position::new(x, y)).friction(friction(0.84), friction(0.94));
    let mut body = body.gravity(0.05 * HZ * HZ).moving(velocity(row, "base_dx", "base_dy")?);
    body.bump(velocity(row, "bump_dx", "bump_dy")?);
    Ok(body)
}

fn compare_state(row: &Row<'_>, body: &Body) -> Outcome {
    let (at, [x, y]) = (body.position().to_dvec2(), coordinates(row)?);
    compare("cx + xr", at.x, x, 1e-3)?;
    compare("cy + yr", at.y, y, 1e-3)?;
    let (base, bump) = (body.speed() / HZ, body.bump_speed() / HZ);
    for (column, got) in [("base_dx", base.x), ("base_dy", base.y), ("bump_dx", bump.x), ("bump_dy", bump.y)]
    {
        row.compare(column, got.into(), 1e-3)?;
    }
    row.compare("on_ground", body.on_ground().into(), 0.0)
}
