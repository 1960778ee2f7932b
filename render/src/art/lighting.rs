//! Darkness, and the lights in it. The light map is worked out here, so any number of lights need no shader of their own.

use glam::{UVec2, Vec2, Vec3};
use hecs::Entity;
use quadrille_ecs::{Cosmetic, Game, Plugin, math};
use quadrille_physics::{Body, Position};
use serde::{Deserialize, Serialize};

use crate::{Rgba, Smoother, Visuals};

/// How many times as bright as it was drawn the art is in full light.
const FULL_LIGHT: f32 = 1.5;

/// The component that makes an entity shine from the middle of its body, in a game with [`Lighting`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Light {
    /// Its color. Its opacity dims it.
    pub color: Rgba,
    /// The cells at which it has faded out.
    pub radius: f32,
    /// The share by which the radius wavers, as a flame's does.
    pub flicker: f32,
}

impl Cosmetic for Light {}

impl Light {
    /// A steady light that reaches this many cells.
    pub fn new(color: impl Into<Rgba>, radius: f32) -> Self {
        Self { color: color.into(), radius, flicker: 0.0 }
    }

    /// With a [`flicker`](Self::flicker). 0.05 suits a torch.
    #[must_use]
    pub fn flickering(self, flicker: f32) -> Self {
        Self { flicker, ..self }
    }
}

/// The [`Plugin`] that darkens a scene everywhere but near a [`Light`]. It is then one of the scene's cosmetics.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, quadrille_render::*};
/// let mut game = Game::new(Lighting::new(0x202040, 10));
/// game.spawn((Body::at(Position::new(0.0, 0.5)), Light::new(0xffc080, 5.0)));
/// assert!(Lighting::at(&game, Position::new(1.0, 0.0)).x > 1.0);
/// assert!(Lighting::at(&game, Position::new(6.0, 0.0)).x < 0.2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lighting {
    /// What the art is multiplied by where no light reaches. White is daylight.
    pub ambient: Rgba,
    layer: i16,
}

impl Lighting {
    /// Darkens this draw layer and those under it. Put the HUD, and whatever glows by itself, on higher ones.
    pub fn new(ambient: impl Into<Rgba>, layer: i16) -> Self {
        Self { ambient: ambient.into(), layer }
    }

    /// What the art's red, green and blue are multiplied by at a place in this frame: from 0 to 1.5, and 1 in a game
    /// with no lighting.
    pub fn at(game: &Game, place: impl Into<Position>) -> Vec3 {
        let mut map = LightMap::default();
        map.fill(game, place.into(), UVec2::ONE, 1.0);
        map.samples[0]
    }
}

impl Plugin for Lighting {
    fn install(self, game: &mut Game) {
        let is_installed = game.cosmetics().try_get::<Self>().is_some();
        game.add(Visuals).insert_cosmetic(self);
        if is_installed {
            return;
        }
        game.register_look::<Light>().register_saved::<Light>("quadrille.Light");
        game.warn_of::<hecs::Without<&Light, &Body>>(
            "it has a `Light` and no `Body`, so it has no place to shine from",
            "Add `Body::at(position)`, with `.ghost()` if it is to pass through walls",
        );
        #[cfg(feature = "macroquad")]
        crate::window::draw_lighting(game, self.layer);
    }
}

/// The light at each point of a grid.
#[derive(Default)]
pub(crate) struct LightMap {
    /// Row by row.
    pub(crate) samples: Vec<Vec3>,
}

impl LightMap {
    /// Samples `count` points that are `step` cells apart, the first of them at `first`.
    pub(crate) fn fill(&mut self, game: &Game, first: Position, count: UVec2, step: f32) {
        let ambient = game.cosmetics().try_get::<Lighting>().map(|lighting| lighting.ambient);
        self.samples.clear();
        self.samples.resize((count.x * count.y) as usize, ambient.map_or(Vec3::ONE, channels));
        if ambient.is_none() {
            return;
        }
        let smoother = game.cosmetics().get::<Smoother>();
        for (entity, light, body) in &mut game.world().query::<(Entity, &Light, &Body)>() {
            let Some(drawn) = smoother.position(game.world(), entity, game.time()) else { continue };
            let center = (drawn - first) + (body.center() - body.position());
            let radius = light.radius * (1.0 + light.flicker * waver(entity, game.time().elapsed));
            let color = channels(light.color) * f32::from(light.color.0[3]) / 255.0;
            self.shine(count, center / step, radius / step, color);
        }
    }

    /// `center` and `radius` are in samples.
    fn shine(&mut self, count: UVec2, center: Vec2, radius: f32, color: Vec3) {
        if radius.is_nan() || radius <= 0.0 {
            return;
        }
        let from = (center - radius).ceil().as_uvec2();
        let to = (center + radius + 1.0).as_uvec2().min(count);
        for y in from.y..to.y {
            for x in from.x..to.x {
                let gap = (UVec2::new(x, y).as_vec2() - center) / radius;
                let nearness = (1.0 - gap.length_squared()).max(0.0);
                // Each light takes its share of the darkness that is left, so that a cluster does not glare.
                let sample = &mut self.samples[(y * count.x + x) as usize];
                *sample += (FULL_LIGHT - *sample) * color * (nearness * nearness);
            }
        }
    }
}

fn channels(Rgba([red, green, blue, _]): Rgba) -> Vec3 {
    Vec3::from([red, green, blue].map(f32::from)) / 255.0
}

/// From -1 to 1, and out of step with other entities.
fn waver(entity: Entity, seconds: f64) -> f32 {
    let turn = ((seconds + f64::from(entity.id())) % std::f64::consts::TAU) as f32;
    0.6 * math::sin(7.0 * turn) + 0.4 * math::sin(17.0 * turn)
}
