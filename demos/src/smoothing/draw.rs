//! Six panels, and the numbers behind them.

use quadrille::prelude::*;

use super::{
    MODES, Shown, TRAIL_FRAMES,
    layout::Layout,
    sim::{ROOM, Take},
};
use crate::{
    area::Area,
    hud::{ACCENT, DIM, TEXT},
};

const BOARD: u32 = 0x1c_20_36;
const WALL: u32 = 0x4b_55_7d;
const BEFORE: u32 = 0x81_8c_f8;
const NOW: u32 = 0xfb_71_85;
const DRAWN: u32 = 0x22_d3_ee;

/// For each of the [`MODES`]: how it is worked out, and what to look for.
const CAPTIONS: [(&str, &str); 6] = [
    ("now", "stutters between ticks"),
    ("lerp(before, now, a)", "a tick late; never overshoots"),
    ("lerp by 3a^2 - 2a^3", "steady motion pulses"),
    ("cubic by velocities", "rounds corners; can overshoot"),
    ("now + velocity * a", "no lag; can enter walls"),
    ("eased toward now", "soft, and the latest of all"),
];

pub(super) fn everything(canvas: &mut Canvas<'_>, body: Entity) {
    let game = canvas.game;
    let Ok(body) = game.world().get::<&Body>(body) else { return };
    let (shown, take) = (game.cosmetics().get::<Shown>(), *game.resources().get::<Take>());
    let layout = Layout::of(game.cosmetics());
    (0..MODES.len()).for_each(|index| draw_panel(canvas, layout, index, &body, &shown));
    layout.numbers.into_iter().for_each(|area| draw_numbers(canvas, area, &body, take));
}

fn draw_panel(canvas: &mut Canvas<'_>, layout: &Layout, index: usize, body: &Body, shown: &Shown) {
    let ((formula, caption), drawn) = (CAPTIONS[index], shown.drawn[index]);
    let panel = layout.panel(index);
    let has_details = layout.numbers.is_some();
    panel.fill(canvas, BOARD);
    let at = |x: f32, y: f32| panel.corner + vec2(x, y);
    canvas.text(&format!("{:?}", MODES[index]), at(6.0, 5.0), ACCENT);
    if has_details {
        canvas.text(formula, at(panel.size.x - 6.0, 5.0), TextStyle::new(TEXT).right_aligned());
    }
    canvas.text(if has_details { caption } else { formula }, at(6.0, 17.0), DIM);

    let room = Area { corner: at(6.0, 30.0), size: ROOM.as_vec2() * layout.cell };
    let place = |position: Position| room.corner + position.to_vec2() * layout.cell;
    room.fill(canvas, 0x12_14_24);
    canvas.rectangle(room.corner + room.size * Vec2::Y, vec2(room.size.x, 8.0), WALL);
    let map = canvas.game.resources().get::<TileMap>();
    for cell in Bounds::new(Position::default(), ROOM.as_vec2()).cells().filter(|cell| map.is_solid(*cell)) {
        canvas.rectangle(place(cell.as_vec2().into()), Vec2::splat(layout.cell), WALL);
    }
    for (age, frame) in shown.trail.iter().enumerate() {
        let color = Rgba::from(DRAWN).with_alpha(1.0 - age as f32 / TRAIL_FRAMES as f32);
        canvas.rectangle(place(frame[index]) + vec2(-0.5, 2.0), vec2(1.0, 4.0), color);
    }
    for (bounds, color) in [(body.bounds().shifted(-body.moved()), BEFORE), (body.bounds(), NOW)] {
        Area { corner: place(bounds.min()), size: bounds.size() * layout.cell }.outline(canvas, 1.0, color);
    }
    if !has_details {
        // The sprite has only the one size, which is too large here.
        let bounds = body.bounds().shifted(drawn - body.position());
        return canvas.rectangle(place(bounds.min()), bounds.size() * layout.cell, DRAWN);
    }
    canvas.sprite("hero idle", 0, place(drawn) - vec2(8.0, 16.0));

    let (Vec2 { x, y }, gap) = (drawn.to_vec2(), (drawn - body.position()).x);
    canvas.text(&format!("drawn{x:>7.3}{y:>6.3}  gap {gap:>+6.3}"), at(6.0, 107.0), DRAWN);
}

fn draw_numbers(canvas: &mut Canvas<'_>, area: Area, body: &Body, take: Take) {
    area.fill(canvas, BOARD);
    let at = |x: f32, y: f32| area.corner + vec2(x, y);
    let pair = |name: &str, Vec2 { x, y }: Vec2| format!("{name:<7}{x:>7.3}{y:>7.3}");
    canvas.text(&pair("before", body.previous_position().to_vec2()), at(6.0, 7.0), BEFORE);
    canvas.text(&pair("now", body.position().to_vec2()), at(6.0, 20.0), NOW);
    let velocity = body.velocity() * canvas.game.rate().dt();
    canvas.text(&(pair("velocity", velocity) + " cells a tick"), at(172.0, 7.0), TEXT);
    canvas.text(&format!("tick {:>3} of this motion, at 30 Hz", take.age), at(172.0, 20.0), TEXT);
}
