//! Text on entities, as quads.

use glam::vec2;
use hecs::Entity;
use quadrille_ecs::Game;
use quadrille_physics::Body;

use super::{DrawList, Projection};
use crate::{GameCamera, Label, Smoother};

/// View pixels by which accents and outlines may reach out of a text's box.
const OVERHANG: f32 = 8.0;

impl DrawList {
    pub(super) fn add_labels(&mut self, game: &Game, view: &Projection) {
        let world = game.world();
        let smoother = game.cosmetics().get::<Smoother>();
        let pixel = game.cosmetics().get::<GameCamera>().viewport().scale();
        let mut query = world.query::<(Entity, &Label)>().with::<&Body>();
        let mut labels: Vec<_> = query.iter().collect();
        // Query order changes when others are destroyed.
        labels.sort_unstable_by_key(|(entity, _)| entity.id());
        for (entity, label) in labels {
            let Some(position) = smoother.position(world, entity, game.time()) else { continue };
            let size = label.style.measure(&label.text) * pixel;
            let top = view.place(position, label.offset) - vec2(0.0, size.y);
            let from_middle = top + vec2(0.0, size.y / 2.0) - view.size / 2.0;
            if from_middle.abs().cmplt((size + view.size) / 2.0 + OVERHANG * pixel).all() {
                let quads = &mut self.layers.at(label.layer).labels;
                self.glyphs.set(&label.text, top, pixel, label.style.centered(), &mut self.pages, quads);
            }
        }
    }
}
