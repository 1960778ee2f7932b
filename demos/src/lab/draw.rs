//! The lab's room and instruments. Every part has a fixed place, so nothing jumps as the numbers change.

use quadrille::prelude::*;

use super::{
    Notes,
    layout::Layout,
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

pub(super) fn install(game: &mut Game) {
    game.on_draw(-1, Space::World, draw_room);
    game.on_draw(1, Space::World, draw_marks);
    game.on_draw(hud::LAYER, Space::View, |canvas| {
        let layout = Layout::of(canvas.game.cosmetics());
        let magnifies = canvas.game.cosmetics().get::<Notes>().magnifies;
        if !layout.is_compact() || !magnifies {
            draw_readings(canvas, layout.readings);
        }
        if !layout.is_compact() || magnifies {
            draw_magnifier(canvas, layout.magnifier);
        }
        draw_phases(canvas, layout);
        layout.counts.into_iter().for_each(|area| draw_counts(canvas, area));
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
    let top = 0.5 - 3.5 / (GRID * canvas.camera().zoom);
    (0..map.size().x).for_each(|x| canvas.text(&x.to_string(), vec2(x as f32 + 0.55, top), ruler));
    (1..map.size().y).for_each(|y| canvas.text(&y.to_string(), vec2(0.55, y as f32 + top), ruler));
}

fn draw_marks(canvas: &mut Canvas<'_>) {
    let game = canvas.game;
    for (entity, life) in &mut game.world().query::<(Entity, &TimeToLive)>() {
        let Some(feet) = canvas.position(entity) else { continue };
        canvas.rectangle(feet.to_vec2() - vec2(0.4, 0.95), vec2(0.8 * life.ratio(), 4.0 * PIXEL), 0x4a_de_80);
    }
    let pending = game.destroyed().iter().filter_map(|entity| game.destroyed().get::<&Body>(entity));
    let pending: Vec<_> = pending.map(|body| *body).collect();
    pending.iter().for_each(|body| area_of(body.bounds()).outline(canvas, 2.0 * PIXEL, ACCENT));
    let style = TextStyle::new(ACCENT).centered().outlined(BOARD);
    let label_size = (style.measure("pending") + 2.0) / (GRID * canvas.camera().zoom);
    for feet in apart(pending.iter().map(|body| body.position().to_vec2()), label_size) {
        canvas.text("pending", feet + Vec2::Y * 0.15, style);
    }
    if let Some((body, drawn)) = hero(canvas) {
        area_of(body.bounds()).outline(canvas, 2.0 * PIXEL, RAW);
        dot(canvas, body.position().to_vec2(), 10.0 * PIXEL, RAW);
        dot(canvas, drawn.to_vec2(), 6.0 * PIXEL, DRAWN);
    }
}

/// The places at which a label of this size overprints none before it.
fn apart(places: impl Iterator<Item = Vec2>, size: Vec2) -> Vec<Vec2> {
    let mut kept: Vec<Vec2> = Vec::new();
    for place in places {
        if kept.iter().all(|other| (place - *other).abs().cmpge(size).any()) {
            kept.push(place);
        }
    }
    kept
}

fn dot(canvas: &mut Canvas<'_>, center: Vec2, size: f32, color: u32) {
    canvas.rectangle(center - size / 2.0, Vec2::splat(size), color);
}

fn draw_readings(canvas: &mut Canvas<'_>, area: Area) {
    area.fill(canvas, BOARD);
    canvas.text("Readings: when taken, or in pause", area.corner + vec2(8.0, 6.0), ACCENT);
    canvas.text(&canvas.game.cosmetics().get::<Notes>().readings, area.corner + vec2(8.0, 21.0), TEXT);
}

fn draw_magnifier(canvas: &mut Canvas<'_>, area: Area) {
    area.fill(canvas, BOARD);
    let Some((body, drawn)) = hero(canvas) else { return };
    let (gap, corner) = (drawn - body.position(), area.corner + vec2(8.0, 6.0));
    canvas.text(&format!("The gap, magnified {MAGNIFICATION}x"), corner, ACCENT);
    canvas.text("raw", corner + vec2(0.0, 20.0), RAW);
    canvas.text("drawn", corner + vec2(0.0, 32.0), DRAWN);
    canvas.text(
        &format!("x{:>6.1} px\ny{:>6.1} px", gap.x * GRID, gap.y * GRID),
        corner + vec2(0.0, 90.0),
        TEXT,
    );
    let lens = Area { corner: area.corner + vec2(80.0, 20.0), size: area.size - vec2(86.0, 26.0) };
    lens.fill(canvas, 0x12_14_24);
    canvas.rectangle(vec2(lens.corner.x, lens.center().y), vec2(lens.size.x, 0.5), 0x33_3b_5c);
    canvas.rectangle(vec2(lens.center().x, lens.corner.y), vec2(0.5, lens.size.y), 0x33_3b_5c);
    let (reach, zoom) = (lens.size / 2.0 - 3.0, canvas.camera().zoom);
    dot(canvas, lens.center(), 9.0, RAW);
    dot(canvas, lens.center() + (gap * GRID * zoom * MAGNIFICATION).clamp(-reach, reach), 5.0, DRAWN);
}

fn draw_phases(canvas: &mut Canvas<'_>, layout: &Layout) {
    let area = layout.phases;
    if !layout.is_compact() {
        canvas.text("Phases that ran in the game's last frame", area.corner - vec2(0.0, 12.0), DIM);
    }
    let runs = canvas.game.cosmetics().get::<Notes>().phase_runs;
    for (index, name) in ["pre", "fixed", "frame", "post", "final"].into_iter().enumerate() {
        let (lamp, lit) = (area.column(index, runs.len()), runs[index] > 0);
        lamp.fill(canvas, if lit { 0x15_80_3d } else { BOARD });
        let style = TextStyle::new(if lit { TEXT } else { DIM }).centered();
        canvas.text(&format!("{name} x{}", runs[index]), lamp.center() - vec2(0.0, 4.0), style);
    }
}

fn draw_counts(canvas: &mut Canvas<'_>, area: Area) {
    area.fill(canvas, BOARD);
    let (live, pending) = (canvas.game.world().query::<&Probe>().iter().len(), canvas.game.destroyed().len());
    let counts = format!("Test entities: {live:>3} live, {pending:>3} pending disposal");
    canvas.text(&counts, area.corner + vec2(8.0, 7.0), if pending > 0 { ACCENT } else { TEXT });
    canvas.text("Pause, spawn and destroy: it is pending until a step.", area.corner + vec2(8.0, 20.0), DIM);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_that_would_overprint_are_left_out() {
        let places = [vec2(3.0, 2.0), vec2(4.0, 2.2), vec2(5.5, 2.0), vec2(3.0, 7.0)];
        assert_eq!(apart(places.into_iter(), vec2(2.0, 0.5)), [places[0], places[2], places[3]]);
    }
}
