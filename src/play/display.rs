//! Keeps the scenery and the camera on the simulation's level, through changes and rewinds alike.

use quadrille_ecs::{Game, Resources, Stage};
use quadrille_physics::{Bounds, Position};
use quadrille_render::{GameCamera, Layers, Particles, Scenery, Visuals};

use super::CurrentLevel;
use crate::Level;

struct Shown(Level);

impl AsRef<Scenery> for Shown {
    fn as_ref(&self) -> &Scenery {
        self.0.scenery()
    }
}

pub(super) fn install(game: &mut Game) {
    game.add(Visuals);
    let mut shown = show(&game.resources().get(), game.cosmetics());
    game.on_frame(move |frame| {
        let current = frame.resources.get::<CurrentLevel>();
        if !current.level().is(&shown) {
            shown = show(&current, frame.cosmetics);
        }
    })
    .named("show_level")
    .in_stage(Stage::Early)
    .always();
}

fn show(current: &CurrentLevel, cosmetics: &Resources) -> Level {
    let (level, mut camera) = (current.level(), cosmetics.get_mut::<GameCamera>());
    cosmetics.get_mut::<Layers>().set_scenery(Shown(level.clone()), current.fresh_map());
    cosmetics.get_mut::<Particles>().clear();
    let bounds = Bounds::new(Position::default(), level.pixel_size().as_vec2() / level.grid() as f32);
    (camera.grid, camera.bounds) = (level.grid() as f32, Some(bounds));
    camera.look_at(bounds.center());
    level.clone()
}
