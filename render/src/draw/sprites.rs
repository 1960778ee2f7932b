//! Sprites and particles, as quads.

use glam::{Vec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Game, Name, cache::prefetch};
use quadrille_physics::Body;

use super::{
    Art, DrawList, Pages, Projection, Quad,
    block::{BLOCK, Block, Look},
    quad::snap,
};
use crate::{Atlas, Effects, Particles, Rgba, Smoother, Sprite};

const MISSING_ART: Rgba = Rgba([255, 0, 255, 255]);
const MEMO_SLOTS: usize = 64;

/// Finds the art for a clip's frame, remembering recent answers.
struct ArtFinder<'a> {
    atlas: &'a Atlas,
    pages: &'a mut Pages,
    texel: f32,
    memo: [Found; MEMO_SLOTS],
}

#[derive(Clone, Copy)]
struct Found {
    key: u64,
    /// With its size in physical pixels.
    art: Option<(Art, Vec2)>,
}

impl<'a> ArtFinder<'a> {
    fn new(atlas: &'a Atlas, pages: &'a mut Pages, view: &Projection) -> Self {
        Self { atlas, pages, texel: view.texel, memo: [Found { key: u64::MAX, art: None }; MEMO_SLOTS] }
    }

    #[inline(always)]
    fn find(&mut self, clip: Name, frame: u16) -> Option<&(Art, Vec2)> {
        let key = u64::from(clip.to_bits()) << 16 | u64::from(frame);
        let slot = clip.to_bits().wrapping_add(frame.into()) as usize % MEMO_SLOTS;
        if self.memo[slot].key != key {
            std::hint::cold_path();
            let art = art_of(self.atlas, self.pages, clip, frame).map(|art| (art, art.pixels() * self.texel));
            self.memo[slot] = Found { key, art };
        }
        self.memo[slot].art.as_ref()
    }
}

#[inline(never)]
pub(crate) fn art_of(atlas: &Atlas, pages: &mut Pages, clip: Name, frame: u16) -> Option<Art> {
    atlas.frame(clip, frame).and_then(|(picture, frame)| Art::of(pages, picture, frame.corner, frame.size))
}

impl DrawList {
    #[inline(never)]
    pub(super) fn add_sprites(&mut self, game: &Game, view: &Projection, y_sorted: &[i16]) {
        let (atlas, smoother, time) =
            (game.cosmetics().get(), game.cosmetics().get::<Smoother>(), game.time());
        let mut finder = ArtFinder::new(&atlas, &mut self.pages, view);
        let (world, mut block) = (game.world(), Block::new(view));
        let (center_cell, center_ratio) = (view.center.cell(), view.center.ratio());
        for batch in world.query::<(Entity, &Body, &Sprite, Option<&Effects>)>().iter_batched(BLOCK as u32) {
            let mut rows = 0;
            for (entity, body, sprite, effects) in batch {
                fetch_ahead(body, sprite, block.next_quad.wrapping_add(rows));
                if !sprite.visible {
                    continue;
                }
                let row = rows % BLOCK;
                rows += 1;
                (block.ids[row], block.layers[row], block.rotations[row]) =
                    (entity.id(), sprite.layer, sprite.rotation);
                let smoothed = smoother.offset(world, entity, body, sprite.smoothing, &time);
                // The same as subtracting the positions, as both parts are exact, but with no 64-bit arithmetic.
                let (cell, ratio) = (body.position().cell(), body.position().ratio());
                let from_center = cell.wrapping_sub(center_cell).as_vec2() + (ratio - center_ratio);
                set_outline(&mut block, row, from_center + smoothed, body, sprite);
                let found = sprite.clip.map(|clip| finder.find(clip, sprite.frame));
                if let Some(Some((art, size))) = found {
                    block.looks[row] = Look { art: *art, tint: sprite.tint, flood: Rgba::CLEAR };
                    block.sizes[row] = (*size * sprite.scale).into();
                } else {
                    let tint = if found.is_some() { MISSING_ART } else { sprite.tint };
                    block.looks[row] = Look { art: Art::default(), tint, flood: Rgba::CLEAR };
                    block.sizes[row] = (body.size() * view.cell * sprite.scale).into();
                }
                if let Some(effects) = effects {
                    apply_effects(&mut block, row, effects);
                }
            }
            block.emit(rows, view, &mut self.layers, y_sorted);
        }
    }

    pub(super) fn add_particles(&mut self, game: &Game, view: &Projection) {
        let atlas = game.cosmetics().get::<Atlas>();
        let mut finder = ArtFinder::new(&atlas, &mut self.pages, view);
        for particle in &game.cosmetics().get::<Particles>().live {
            let (offset, size, tint) = particle.now();
            let art = particle
                .look
                .clip
                .and_then(|clip| finder.find(clip, atlas.clips.get(&clip)?.frame_at(particle.age.into()).0));
            let (art, size) = art.copied().unwrap_or((Art::default(), Vec2::splat(size * view.cell)));
            let corner = snap(view.place(particle.origin, offset) - size / 2.0);
            let quad = Quad::between(corner, corner + size, art, tint);
            if quad.is_within(view.size) {
                self.layers.at(particle.look.layer).particles.push(quad);
            }
        }
    }
}

/// A large crowd is out of the cache when it is drawn, and the processor's own guesses come too late.
#[inline(always)]
fn fetch_ahead(body: *const Body, sprite: *const Sprite, next_quad: *const Quad) {
    let body = body.wrapping_add(2 * BLOCK);
    // A body is longer than a cache line.
    prefetch(body);
    prefetch(body.wrapping_byte_add(size_of::<Body>() / 2));
    prefetch(sprite.wrapping_add(2 * BLOCK));
    prefetch(next_quad.wrapping_add(BLOCK));
}

#[inline(always)]
fn set_outline(block: &mut Block, row: usize, anchor: Vec2, body: &Body, sprite: &Sprite) {
    const SIGNS: [Vec2; 4] = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)];
    let facing = vec2(body.facing(), 1.0);
    let mirror = facing * SIGNS[usize::from(sprite.flip_x) + 2 * usize::from(sprite.flip_y)];
    block.anchors[row] = (anchor + sprite.offset * facing).into();
    block.mirrors[row] = mirror.into();
    // Art mirrors around a pivot of its own. With the body's, it mirrors in place and so stays on the box.
    block.levers[row] =
        sprite.pivot.map_or_else(|| 0.5 - body.pivot_point(), |pivot| (0.5 - pivot) * mirror).into();
}

/// Out of line, as its calls would cost every sprite its registers.
#[inline(never)]
fn apply_effects(block: &mut Block, row: usize, effects: &Effects) {
    block.anchors[row] = (Vec2::from(block.anchors[row]) + effects.offset()).into();
    block.sizes[row] = (Vec2::from(block.sizes[row]) * effects.scale()).into();
    block.looks[row].flood = effects.flood();
}
