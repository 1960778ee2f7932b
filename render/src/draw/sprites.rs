//! Sprites and particles, as quads.

use glam::Vec2;
use hecs::Entity;
use quadrille_ecs::{Game, Name};
use quadrille_physics::Body;

use super::{Art, DrawList, Pages, Projection, Quad, quad::snap};
use crate::{Atlas, Effects, Particles, Rgba, Smoother, Sprite};

const MISSING_ART: Rgba = Rgba([255, 0, 255, 255]);
const MEMO_SLOTS: usize = 64;

/// Finds the art for a clip's frame, remembering recent answers.
struct ArtFinder<'a> {
    atlas: &'a Atlas,
    pages: &'a mut Pages,
    memo: [(u64, Option<Art>); MEMO_SLOTS],
}

impl<'a> ArtFinder<'a> {
    fn new(atlas: &'a Atlas, pages: &'a mut Pages) -> Self {
        Self { atlas, pages, memo: [(u64::MAX, None); MEMO_SLOTS] }
    }

    #[inline(always)]
    fn find(&mut self, clip: Name, frame: u16) -> Option<Art> {
        let key = u64::from(clip.to_bits()) << 16 | u64::from(frame);
        let slot = clip.to_bits().wrapping_add(frame.into()) as usize % MEMO_SLOTS;
        if self.memo[slot].0 != key {
            self.memo[slot] = (key, art_of(self.atlas, self.pages, clip, frame));
        }
        self.memo[slot].1
    }
}

#[inline(never)]
pub(crate) fn art_of(atlas: &Atlas, pages: &mut Pages, clip: Name, frame: u16) -> Option<Art> {
    atlas.frame(clip, frame).and_then(|(picture, frame)| Art::of(pages, picture, frame.corner, frame.size))
}

impl DrawList {
    pub(super) fn add_sprites(&mut self, game: &Game, view: &Projection, y_sorted: &[i16]) {
        let (atlas, smoother, time) =
            (game.cosmetics().get(), game.cosmetics().get::<Smoother>(), game.time());
        let mut finder = ArtFinder::new(&atlas, &mut self.pages);
        let (mut layer, mut by_y) = (self.layers.at(0), y_sorted.contains(&0));
        for (entity, body, sprite, effects) in
            &mut game.world().query::<(Entity, &Body, &Sprite, Option<&Effects>)>()
        {
            if !sprite.visible {
                continue;
            }
            let anchor = view
                .place(body.position(), smoother.offset(game.world(), entity, body, sprite.smoothing, &time));
            let (art, size, tint) = match sprite.clip.map(|clip| finder.find(clip, sprite.frame)) {
                Some(Some(art)) => (art, art.pixels() * view.texel, sprite.tint),
                Some(None) => (Art::default(), body.size() * view.cell, MISSING_ART),
                None => (Art::default(), body.size() * view.cell, sprite.tint),
            };
            let Some(quad) = sprite_quad(anchor, size, art, tint, body, sprite, effects, view) else {
                continue;
            };
            if layer.depth != sprite.layer {
                (layer, by_y) = (self.layers.at(sprite.layer), y_sorted.contains(&sprite.layer));
            }
            // In 1/256 of a pixel, and shifted so that the unsigned order is the signed one.
            let y = if by_y { (anchor.y * 256.0) as i32 as u32 ^ 1 << 31 } else { 0 };
            layer.sprites.push(quad);
            layer.order.push(u64::from(y) << 32 | u64::from(entity.id()));
        }
    }

    pub(super) fn add_particles(&mut self, game: &Game, view: &Projection) {
        let atlas = game.cosmetics().get::<Atlas>();
        let mut finder = ArtFinder::new(&atlas, &mut self.pages);
        for particle in &game.cosmetics().get::<Particles>().live {
            let (offset, size, tint) = particle.now();
            let art = particle
                .look
                .clip
                .and_then(|clip| finder.find(clip, atlas.clips.get(&clip)?.frame_at(particle.age.into()).0));
            let size = art.map_or(Vec2::splat(size * view.cell), |art| art.pixels() * view.texel);
            let corner = snap(view.place(particle.origin, offset) - size / 2.0);
            let quad = Quad::between(corner, corner + size, art.unwrap_or_default(), tint);
            if quad.is_within(view.size) {
                self.layers.at(particle.look.layer).particles.push(quad);
            }
        }
    }
}

/// `None` if it is out of view.
#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "one inlined step of the hot loop")]
fn sprite_quad(
    mut anchor: Vec2,
    mut size: Vec2,
    art: Art,
    tint: Rgba,
    body: &Body,
    sprite: &Sprite,
    effects: Option<&Effects>,
    view: &Projection,
) -> Option<Quad> {
    let (facing, sign) = (Vec2::new(body.facing(), 1.0), |flipped: bool| if flipped { -1.0 } else { 1.0 });
    let mut flood = Rgba::CLEAR;
    if let Some(effects) = effects {
        (anchor, size, flood) =
            (anchor + effects.offset() * view.cell, size * effects.scale(), effects.flood());
    }
    anchor = snap(anchor + sprite.offset * facing * view.cell);
    size *= sprite.scale;
    let own_pivot = sprite.pivot.unwrap_or_else(|| body.pivot_point());
    let mirror = facing * Vec2::new(sign(sprite.flip_x), sign(sprite.flip_y));
    // Art mirrors around a pivot of its own. With the body's, it mirrors in place and so stays on the box.
    let center = anchor + (0.5 - own_pivot) * size * if sprite.pivot.is_some() { mirror } else { Vec2::ONE };
    let half = size * 0.5 * mirror;
    let quad = Quad { flood, ..Quad::between(center - half, center + half, art, tint) };
    if sprite.rotation != 0.0 {
        return Some(quad.rotated(anchor, sprite.rotation)).filter(|quad| quad.is_within(view.size));
    }
    let (gap, reach) = ((center - view.size * 0.5).abs(), half.abs() + view.size * 0.5);
    ((gap.x < reach.x) & (gap.y < reach.y)).then_some(quad)
}
