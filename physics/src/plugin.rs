use quadrille_ecs::{Game, Plugin, Stage};

use crate::{
    Body, BodyTween, Bounce, Crushed, Mover, Parent, Platformer, PointHooks, Solid, TileMap, TopDown,
    Velocities, body, controllers,
};

/// The physics, with a [`Mover`] of your choice. Installing a [`TileMap`] alone gives the default one.
impl Plugin for Mover {
    fn install(mut self, game: &mut Game) {
        if game.resources().try_get::<TileMap>().is_some() {
            return;
        }
        game.insert_resource(TileMap::default()).register_large(TileMap::unshared_bytes);
        game.register::<Body>().register::<Velocities>().register::<PointHooks>();
        game.register::<Parent>().register::<Crushed>();
        game.register::<Bounce>().register::<Solid>().register::<Platformer>().register::<TopDown>();
        game.destroy_with_owner(Parent::entity);
        game.share_time_with_owner(Parent::entity);
        game.locate_victims_with(|world, entity| Some(world.get::<&Body>(entity).ok()?.center().to_dvec2()));
        game.register::<BodyTween>();
        let instruction_set = self.instruction_set;
        game.on_fixed(move |tick| {
            let rate = tick.rate();
            controllers::drive_controllers(&mut tick.world, &tick.resources.get(), rate, instruction_set);
        })
        .named("drive_controllers")
        .in_stage(Stage::Physics);
        game.on_fixed(body::tween::tween_bodies).in_stage(Stage::Physics);
        game.on_fixed(move |tick| {
            let rate = tick.rate();
            let crushed = self.step(&mut tick.world, &tick.resources.get(), rate);
            crushed.iter().for_each(|event| tick.events.send(*event));
        })
        .named("move_bodies")
        .in_stage(Stage::Physics);
        crate::queries::overlaps::install(game);
        crate::mistakes::install(game);
    }
}

impl Plugin for TileMap {
    fn install(self, game: &mut Game) {
        game.add(Mover::default()).insert_resource(self);
    }
}
