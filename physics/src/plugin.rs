use std::{cell::RefCell, rc::Rc};

use quadrille_ecs::{Game, Plugin, Stage};

use crate::{
    Abilities, Body, BodyTween, Bounce, Crate, Crushed, Mover, Parent, Platformer, PointHooks, Raft, Solid,
    Surfaces, Suspended, TileMap, TopDown, Velocities, body, controllers,
};

/// One of a game's cosmetics, so that a later choice can take its place.
type SharedMover = Rc<RefCell<Mover>>;

/// The physics, with a [`Mover`] of your choice. Installing a [`TileMap`] alone gives the default one.
impl Plugin for Mover {
    fn install(self, game: &mut Game) {
        if let Some(installed) = game.cosmetics().try_get::<SharedMover>() {
            installed.replace(self);
            return;
        }
        let mover = Rc::new(RefCell::new(self));
        game.insert_cosmetic(mover.clone());
        if game.resources().try_get::<TileMap>().is_none() {
            game.insert_resource(TileMap::default());
        }
        game.register_large(TileMap::unshared_bytes);
        game.register::<Body>().register::<Velocities>().register::<PointHooks>();
        game.register::<Parent>().register::<Crushed>();
        game.register::<Bounce>().register::<Solid>().register::<Platformer>().register::<TopDown>();
        game.destroy_with_owner(Parent::entity);
        game.share_time_with_owner(Parent::entity);
        game.locate_victims_with(|world, entity| Some(world.get::<&Body>(entity).ok()?.center().to_dvec2()));
        game.register::<BodyTween>().register::<Abilities>().register::<Suspended>();
        game.register::<Crate>().register::<Raft>().register::<Surfaces>();
        let chosen = mover.clone();
        game.on_fixed(move |tick| {
            let instruction_set = chosen.borrow().instruction_set;
            let rate = tick.rate();
            let surfaces = tick.resources.try_get::<Surfaces>();
            let surfaces = surfaces.as_deref().unwrap_or(Surfaces::NONE);
            controllers::drive_controllers(
                &mut tick.world,
                &tick.census,
                &tick.resources.get(),
                surfaces,
                rate,
                instruction_set,
            );
        })
        .named("drive_controllers")
        .in_stage(Stage::Physics);
        game.on_fixed(body::tween::tween_bodies).in_stage(Stage::Physics).only_with::<BodyTween>();
        game.on_fixed(move |tick| {
            let rate = tick.rate();
            let surfaces = tick.resources.try_get::<Surfaces>();
            let surfaces = surfaces.as_deref().unwrap_or(Surfaces::NONE);
            let mut mover = mover.borrow_mut();
            let crushed =
                mover.step_over(&mut tick.world, &tick.census, &tick.resources.get(), surfaces, rate);
            crushed.iter().for_each(|event| tick.events.send(*event));
        })
        .named("move_bodies")
        .in_stage(Stage::Physics);
        game.register::<crate::Crowd>();
        crate::queries::install(game);
        crate::save::register(game);
        crate::mistakes::install(game);
    }
}

impl Plugin for TileMap {
    fn install(self, game: &mut Game) {
        if game.cosmetics().try_get::<SharedMover>().is_none() {
            game.add(Mover::default());
        }
        game.insert_resource(self);
    }
}
