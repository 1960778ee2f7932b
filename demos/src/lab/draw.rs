//! The lab's room and instruments. Every part has a fixed place, so nothing jumps as the numbers change.

use quadrille::prelude::*;

use super::{
    Notes,
    sim::{GRID, Probe},
};
use crate::{
    area::Area,
    hud::{self, ACCENT, DIM, TEXT},
};

const RAW: u32 = 0xfb_71_85;
const DRAWN: u32 = 0x22_d3_ee;
const BOARD: u32 = 0x1c_20_36;
const MAGNIFICATION: f32 = 4.0;
/// A pixel of the grid, in cells.
const PIXEL: f32 = 1.0 / GRID;

const READINGS: Area = Area::new(400.0, 8.0, 232.0, 146.0);
const MAGNIFIER: Area = Area::new(400.0, 158.0, 232.0, 126.0);
const PHASES: Area = Area::new(8.0, 220.0, 384.0, 22.0);
const COUNTS: Area = Area::new(8.0, 248.0, 384.0, 36.0);

pub(super) fn install(game: &mut Game) {
    game.on_draw(-1, Space::World, draw_room);
    game.on_draw(1, Space::World, draw_marks);
    game.on_draw(hud::LAYER, Space::View, |canvas| {
        draw_readings(canvas);
        draw_magnifier(canvas);
        draw_phases(canvas);
        draw_counts(canvas);
    });
}

fn area_of(bounds: Bounds) -> Area {
    Area { corner: bounds.min().to_vec2(), size: bounds.size() }
}

/// The hero's body, and where it is drawn.
fn hero(canvas: &Canvas<'_>) -> Option<(Body, Position)> {
    let mut heroes = canvas.game.world().query::<(Entity, &Body)>().with::<&Controller>();
    let (entity, body) = heroes.iter().next()?;
    Some((*body, canvas.position(entity)?))
}

fn draw_room(canvas: &mut Canvas<'_>) {
    let map = canvas.game.resources().get::<TileMap>();
    let hero_cell = hero(canvas).map(|(body, _)| body.position().cell());
    canvas.rectangle(Vec2::ZERO, map.size().as_vec2() + 2.0 * PIXEL, 0x33_3b_5c);
    for cell in Bounds::new(Position::default(), map.size().as_vec2()).cells() {
        let empty = if Some(cell) == hero_cell { 0x3a_36_2e } else { BOARD };
        let color = if map.is_solid(cell) { 0x4b_55_7d } else { empty };
        canvas.rectangle(cell.as_vec2() + 2.0 * PIXEL, Vec2::splat(1.0 - 2.0 * PIXEL), color);
    }
    let ruler = TextStyle::new(DIM).centered();
    (0..map.size().x).for_each(|x| canvas.text(&x.to_string(), vec2(x as f32 + 0.55, 0.35), ruler));
    (1..map.size().y).for_each(|y| canvas.text(&y.to_string(), vec2(0.55, y as f32 + 0.35), ruler));
}

fn draw_marks(canvas: &mut Canvas<'_>) {
    let game = canvas.game;
    for (entity, life) in &mut game.world().query::<(Entity, &TimeToLive)>() {
        let Some(feet) = canvas.position(entity) else { continue };
        canvas.rectangle(feet.to_vec2() - vec2(0.4, 0.95), vec2(0.8 * life.ratio(), 4.0 * PIXEL), 0x4a_de_80);
    }
    for body in game.destroyed().iter().filter_map(|entity| game.destroyed().get::<&Body>(entity)) {
        area_of(body.bounds()).outline(canvas, 2.0 * PIXEL, ACCENT);
        canvas.text(
            "pending",
            body.position().to_vec2() - vec2(0.0, 1.15),
            TextStyle::new(ACCENT).centered(),
        );
    }
    if let Some((body, drawn)) = hero(canvas) {
        area_of(body.bounds()).outline(canvas, 2.0 * PIXEL, RAW);
        dot(canvas, body.position().to_vec2(), 10.0 * PIXEL, RAW);
        dot(canvas, drawn.to_vec2(), 6.0 * PIXEL, DRAWN);
    }
}

fn dot(canvas: &mut Canvas<'_>, center: Vec2, size: f32, color: u32) {
    canvas.rectangle(center - size / 2.0, Vec2::splat(size), color);
}

fn draw_readings(canvas: &mut Canvas<'_>) {
    READINGS.fill(canvas, BOARD);
    canvas.text("Readings: on R, a pause or a step", READINGS.corner + vec2(8.0, 6.0), ACCENT);
    canvas.text(&canvas.game.cosmetics().get::<Notes>().readings, READINGS.corner + vec2(8.0, 21.0), TEXT);
}

fn draw_magnifier(canvas: &mut Canvas<'_>) {
    MAGNIFIER.fill(canvas, BOARD);
    let Some((body, drawn)) = hero(canvas) else { return };
    let (gap, corner) = (drawn - body.position(), MAGNIFIER.corner + vec2(8.0, 6.0));
    canvas.text(&format!("The gap, magnified {MAGNIFICATION}x"), corner, ACCENT);
    canvas.text("raw", corner + vec2(0.0, 20.0), RAW);
    canvas.text("drawn", corner + vec2(0.0, 32.0), DRAWN);
    canvas.text(
        &format!("x{:>6.1} px\ny{:>6.1} px", gap.x * GRID, gap.y * GRID),
        corner + vec2(0.0, 90.0),
        TEXT,
    );
    let lens = Area { corner: MAGNIFIER.corner + vec2(80.0, 20.0), size: MAGNIFIER.size - vec2(86.0, 26.0) };
    lens.fill(canvas, 0x12_14_24);
    canvas.rectangle(vec2(lens.corner.x, lens.center().y), vec2(lens.size.x, 0.5), 0x33_3b_5c);
    canvas.rectangle(vec2(lens.center().x, lens.corner.y), vec2(0.5, lens.size.y), 0x33_3b_5c);
    let (reach, zoom) = (lens.size / 2.0 - 3.0, canvas.camera().zoom);
    dot(canvas, lens.center(), 9.0, RAW);
    dot(canvas, lens.center() + (gap * GRID * zoom * MAGNIFICATION).clamp(-reach, reach), 5.0, DRAWN);
}

fn draw_phases(canvas: &mut Canvas<'_>) {
    canvas.text("Phases that ran in the game's last frame", PHASES.corner - vec2(0.0, 12.0), DIM);
    let runs = canvas.game.cosmetics().get::<Notes>().phase_runs;
    for (index, name) in ["pre", "fixed", "frame", "post", "final"].into_iter().enumerate() {
        let (lamp, lit) = (PHASES.column(index, runs.len()), runs[index] > 0);
        lamp.fill(canvas, if lit { 0x15_80_3d } else { BOARD });
        let style = TextStyle::new(if lit { TEXT } else { DIM }).centered();
        canvas.text(&format!("{name} x{}", runs[index]), lamp.center() - vec2(0.0, 4.0), style);
    }
}

fn draw_counts(canvas: &mut Canvas<'_>) {
    COUNTS.fill(canvas, BOARD);
    let (live, pending) = (canvas.game.world().query::<&Probe>().iter().len(), canvas.game.destroyed().len());
    let counts = format!("Test entities: {live:>3} live, {pending:>3} pending disposal");
    canvas.text(&counts, COUNTS.corner + vec2(8.0, 7.0), if pending > 0 { ACCENT } else { TEXT });
    canvas.text(
        "Pause, spawn and destroy: it is pending until a step.",
        COUNTS.corner + vec2(8.0, 20.0),
        DIM,
    );
}
