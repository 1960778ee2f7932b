//! A [`FlowField`] as a game's resource, and in the debug overlay.

use glam::Vec2;
use quadrille_ecs::{Game, Plugin};
use quadrille_physics::{Bounds, Position, TileMap, navigation::DebugLine};

use super::FlowField;

const COLOR: u32 = 0x94_a3_b8;
/// With more cells than this in view, the arrows would be too small to read.
const MAX_ARROWS: usize = 16_384;
/// In cells.
const ARROW_LENGTH: f32 = 0.5;
const BARB_LENGTH: f32 = 0.14;

/// Says that the overlay draws the field already.
struct Shown;

/// Makes it a resource that rolls back and saves, and that the debug overlay draws.
impl Plugin for FlowField {
    fn install(self, game: &mut Game) {
        game.insert_resource(self).register_large(Self::heap_bytes);
        game.register_saved::<Self>("quadrille.FlowField");
        if game.cosmetics().try_get::<Shown>().is_none() {
            DebugLine::add_source(game.insert_cosmetic(Shown), draw_arrows);
        }
    }
}

impl FlowField {
    /// What a clone holds.
    fn heap_bytes(&self) -> usize {
        size_of_val(&self.goals[..])
            + size_of_val(&self.ways[..])
            + self.costs.heap_bytes()
            + self.spread.heap_bytes()
    }
}

fn draw_arrows(game: &Game, visible: Bounds, lines: &mut Vec<DebugLine>) {
    let resources = game.resources();
    let (Some(field), Some(map)) = (resources.try_get::<FlowField>(), resources.try_get::<TileMap>()) else {
        return;
    };
    if map.tiles_in(visible).nth(MAX_ARROWS).is_some() {
        return;
    }
    for (cell, _) in map.tiles_in(visible) {
        let Some(center) = field.costs.middle_if_open(cell) else { continue };
        let Some(way) = field.direction(center).filter(|way| *way != Vec2::ZERO) else { continue };
        let tip = center + way * ARROW_LENGTH / 2.0;
        let ends: [Position; 3] = [
            tip - way * ARROW_LENGTH,
            tip - (way + way.perp()) * BARB_LENGTH,
            tip - (way - way.perp()) * BARB_LENGTH,
        ];
        lines.extend(ends.map(|from| DebugLine { from, to: tip, color: COLOR }));
    }
}
