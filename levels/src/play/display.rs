//! Keeps the scenery and the camera on the simulation's level, through changes and rewinds alike.

use std::rc::Rc;

use quadrille_ecs::{Frame, Game, Resources, Stage};
use quadrille_physics::{Bounds, Position};
use quadrille_render::{DrawLayers, GameCamera, Particles, Scenery, Visuals};

use super::{CurrentLevel, LevelEntered, Levels};
use crate::Level;

#[cfg(feature = "macroquad")]
const TRANSITION_LAYER: i16 = 999;

struct Shown(Level);

impl AsRef<Scenery> for Shown {
    fn as_ref(&self) -> &Scenery {
        self.0.scenery()
    }
}

pub(super) fn install(game: &mut Game, levels: Rc<Levels>) {
    game.add(Visuals);
    if levels.ends_particles {
        game.on_post(end_particles).in_stage(Stage::Early);
    }
    #[cfg(feature = "macroquad")]
    if let Some(transition) = levels.transition.filter(|transition| transition.ticks(game.rate()) > 0) {
        use quadrille_render::{GameDrawing, Space};

        game.on_draw(TRANSITION_LAYER, Space::View, move |canvas| {
            let (corner, size, color) =
                transition.cover(&canvas.game.resources().get(), canvas.game.time().alpha);
            canvas.rectangle(corner * canvas.size(), size * canvas.size(), color);
        });
    }
    let mut shown = show(&levels, &game.resources().get(), game.cosmetics());
    look_at_middle(game.cosmetics());
    game.on_frame(move |frame| {
        let current = frame.resources.get::<CurrentLevel>();
        if !current.level().is(&shown) {
            let before = std::mem::replace(&mut shown, show(&levels, &current, frame.cosmetics));
            // A level that was only reloaded keeps its view.
            if before.id() != shown.id() {
                look_at_middle(frame.cosmetics);
            }
        }
    })
    .named("show_level")
    .in_stage(Stage::Early)
    .always();
}

fn end_particles(frame: &mut Frame<'_>) {
    if frame.events.read::<LevelEntered>().next().is_some() {
        frame.cosmetics.get_mut::<Particles>().clear();
    }
}

fn show(levels: &Levels, current: &CurrentLevel, cosmetics: &Resources) -> Level {
    let (level, mut camera) = (current.level(), cosmetics.get_mut::<GameCamera>());
    cosmetics.get_mut::<DrawLayers>().set_scenery(Shown(level.clone()), current.fresh_map());
    let spawned = level
        .objects()
        .iter()
        .filter_map(|object| object.in_scenery.filter(|_| levels.spawner(object).is_some()));
    cosmetics.get_mut::<DrawLayers>().hide_tiles(spawned);
    cosmetics.get_mut::<Particles>().clear();
    let bounds = Bounds::new(Position::default(), level.pixel_size().as_vec2() / level.grid() as f32);
    (camera.grid, camera.bounds) = (level.grid() as f32, Some(bounds));
    level.clone()
}

fn look_at_middle(cosmetics: &Resources) {
    let mut camera = cosmetics.get_mut::<GameCamera>();
    if let Some(bounds) = camera.bounds {
        camera.look_at(bounds.center());
    }
}
