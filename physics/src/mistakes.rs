//! The ways to put a body together that do nothing.

use hecs::{Or, Without};
use quadrille_ecs::{Controller, Game};

use crate::{
    Abilities, Body, BodyTween, Bounce, Collider, Crate, Platformer, Projectile, Raft, Solid, TopDown,
    Velocities,
};

const ADD_CONTROLLER: &str =
    "Add `Controller::player(0)`, or `Controller::default()` for a system of yours to set";

pub(crate) fn install(game: &mut Game) {
    game.warn_of::<Without<&Platformer, &Controller>>(
        "it has a `Platformer` and no `Controller`, so it neither runs nor falls",
        ADD_CONTROLLER,
    );
    game.warn_of::<Without<&TopDown, &Controller>>(
        "it has a `TopDown` and no `Controller`, so it does not move",
        ADD_CONTROLLER,
    );
    game.warn_of::<Without<&Abilities, Or<&Platformer, &TopDown>>>(
        "its `Abilities` do nothing, as it has no `Platformer` or `TopDown`",
        "Add `Platformer::default()`",
    );
    macro_rules! need_a_body {
        ($($component:ident),*) => {$(
            game.warn_of::<Without<&$component, &Body>>(
                concat!("its `", stringify!($component), "` does nothing, as it has no `Body`"),
                "Add `Body::at(position)`",
            );
        )*};
    }
    need_a_body!(
        Platformer, TopDown, Collider, Projectile, Solid, Bounce, Velocities, BodyTween, Crate, Raft
    );
}
