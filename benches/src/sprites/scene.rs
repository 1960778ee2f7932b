//! The swarm with a sprite on each body, and a camera that sees nine tenths of it.

use quadrille::{DrawLayers, PlainTiles, Rng, prelude::*};
use quadrille_demos::swarm::workload::{self, SIDE};

use crate::SEED;

/// The window's width and height in pixels.
pub(super) const WINDOW: f32 = 768.0;
/// The pixels in a cell, so that a strip of the map on the right and another below are out of view.
pub(super) const CELL: f32 = WINDOW / (SIDE as f32 * 0.95);
/// A sprite's width and height in pixels.
pub(super) const ART: f32 = 8.0;
/// The frames in each picture.
pub(super) const FRAMES: u16 = 4;

/// The swarm with something to draw.
pub struct Scene {
    pub(crate) runner: Runner,
    pub(super) pictures: Vec<Picture>,
    pub(super) by_y: bool,
}

impl Scene {
    /// With `count` sprites, which take turns at one or two pictures.
    pub fn new(count: usize, pictures: usize) -> Self {
        let (mut game, map, mut atlas) = (workload::game(0, SEED), workload::map(SEED), Atlas::default());
        let (clips, rng) = (&["first", "second"][..pictures], &mut Rng::new(SEED));
        let mut picture = |clip| {
            let (width, height) = (ART as u32 * u32::from(FRAMES), ART as u32);
            let noise: Vec<_> = (0..4 * width * height).map(|_| rng.bits() as u8).collect();
            let picture = Picture::from_rgba(width, height, noise).expect("the noise fills the picture");
            let id = atlas.add_picture(picture.clone());
            atlas.add_clip(clip, Clip::strip(id, UVec2::ZERO, UVec2::splat(height), FRAMES));
            picture
        };
        let pictures = clips.iter().map(|clip| picture(clip)).collect();
        let entities = workload::bodies(&map, SEED).take(count).enumerate().map(|(index, spec)| {
            let ((body, cooldowns), mut sprite) =
                (spec.components(), Sprite::new(clips[index % clips.len()]));
            sprite.frame = index as u16 % FRAMES;
            (body, cooldowns, sprite)
        });
        game.add((atlas, PlainTiles::HIDDEN)).edit(|tick| tick.world.extend(entities));
        let mut camera = game.cosmetics().get_mut::<GameCamera>();
        (camera.view, camera.grid, camera.follow) = (UVec2::splat(WINDOW as u32), CELL, Follow::Nothing);
        camera.look_at(Vec2::splat(WINDOW / CELL / 2.0));
        drop(camera);
        Self { runner: Runner::new(game), pictures, by_y: false }
    }

    /// After half the entities have been replaced, so that queries no longer meet them in drawing order.
    #[must_use]
    pub fn churned(mut self) -> Self {
        self.runner.game_mut().edit(|tick| {
            let entities: Vec<_> = tick.world.query_mut::<Entity>().into_iter().collect();
            for entity in entities.into_iter().filter(|_| tick.rng.chance(0.5)) {
                let components: (Body, Cooldowns, Sprite) = tick.world.remove(entity).expect("it has these");
                tick.world.despawn(entity).expect("it is alive");
                tick.world.spawn(components);
            }
        });
        self
    }

    /// Drawn from the top of the screen down.
    #[must_use]
    pub fn sorted_by_y(self) -> Self {
        self.runner.game().cosmetics().get_mut::<DrawLayers>().sort_by_y(0, true);
        Self { by_y: true, ..self }
    }

    /// Runs a frame of a 72 Hz display, which falls between the ticks.
    pub fn advance(&mut self) {
        self.runner.run_for(1.0 / 72.0);
    }

    /// The game, to draw.
    pub fn game(&self) -> &Game {
        self.runner.game()
    }

    pub(super) fn count(&self) -> usize {
        self.game().world().len() as usize
    }
}
