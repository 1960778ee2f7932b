//! The physics in a saved game.

use std::{cell::RefCell, rc::Rc};

use quadrille_ecs::{Game, Name, Plugin};

use crate::{Body, PointHooks};

/// The hooks that a game has added. A save has only their names.
#[derive(Clone, Default)]
struct KnownHooks(Rc<RefCell<Vec<PointHooks>>>);

impl KnownHooks {
    fn find(&self, name: Name) -> Result<PointHooks, String> {
        let found = self.0.borrow().iter().find(|hooks| hooks.name == name).copied();
        found.ok_or_else(|| {
            format!("the game does not know the hooks {name:?}: call `game.add(hooks)` as it is built")
        })
    }
}

/// Lets a game save and load the entities that have these hooks. Add the physics first.
impl Plugin for PointHooks {
    fn install(self, game: &mut Game) {
        game.cosmetics().get::<KnownHooks>().0.borrow_mut().push(self);
    }
}

/// Call it once every type is registered, as the order of that is part of a checksum.
pub(crate) fn register(game: &mut Game) {
    let when_saving = KnownHooks::default();
    let when_loading = when_saving.clone();
    game.insert_cosmetic(when_saving.clone());
    game.register_saved_as(
        "quadrille.PointHooks",
        move |hooks: &PointHooks| when_saving.find(hooks.name).map(|hooks| hooks.name),
        move |name, _| when_loading.find(name),
    );
    game.register_packed::<Body>("quadrille.Body");
    game.register_saved::<crate::Abilities>("quadrille.Abilities");
    game.register_saved::<crate::BodyTween>("quadrille.BodyTween");
    game.register_saved::<crate::Bounce>("quadrille.Bounce");
    game.register_saved::<crate::Collider>("quadrille.Collider");
    game.register_saved::<crate::Crate>("quadrille.Crate");
    game.register_saved::<crate::Crowd>("quadrille.Crowd");
    game.register_saved::<crate::Crushed>("quadrille.Crushed");
    game.register_saved::<crate::OverlapEnded>("quadrille.OverlapEnded");
    game.register_saved::<crate::OverlapStarted>("quadrille.OverlapStarted");
    game.register_saved::<crate::Overlaps>("quadrille.Overlaps");
    game.register_saved::<crate::Parent>("quadrille.Parent");
    game.register_saved::<crate::Piercing>("quadrille.Piercing");
    game.register_saved::<crate::Platformer>("quadrille.Platformer");
    game.register_saved::<crate::Projectile>("quadrille.Projectile");
    game.register_saved::<crate::ProjectileHit>("quadrille.ProjectileHit");
    game.register_saved::<crate::Raft>("quadrille.Raft");
    game.register_saved::<crate::Solid>("quadrille.Solid");
    game.register_saved::<crate::Surfaces>("quadrille.Surfaces");
    game.register_saved::<crate::Suspended>("quadrille.Suspended");
    game.register_saved::<crate::TileMap>("quadrille.TileMap");
    game.register_saved::<crate::TopDown>("quadrille.TopDown");
    game.register_saved::<crate::Velocities>("quadrille.Velocities");
}
