//! Brains that are ready to use.

mod chase;
mod flee;
mod patrol;
mod quarry;
mod wander;

use quadrille_ecs::{Game, Plugin};

pub use self::{chase::Chase, flee::Flee, patrol::Patrol, wander::Wander};
use crate::Navigator;

/// The [`Plugin`] that runs [`Chase`], [`Flee`], [`Patrol`] and [`Wander`], saves them, and shows their ways in the debug
/// overlay. Each goes on an entity with a `Body`, a `Controller`, and a `Platformer` or a `TopDown`.
///
/// ```
/// # use {quadrille_ai::*, quadrille_ecs::*, quadrille_physics::*};
/// let mut game = Game::new((TileMap::new(12, 6)?, ReadyBrains));
/// game.spawn((Body::at(Position::new(10.5, 3.0)), Controller::player(0)));
/// let wolf = game.spawn((Body::at(Position::new(1.5, 3.0)), TopDown::default(), Controller::default(), Chase::players()));
/// (0..120).for_each(|_| game.tick());
/// assert!(game.world().get::<&Body>(wolf).unwrap().position().to_vec2().x > 10.0);
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadyBrains;

macro_rules! ready_brains {
    ($($brain:ident)*) => {
        impl Plugin for ReadyBrains {
            fn install(self, game: &mut Game) {
                if game.cosmetics().try_get::<Self>().is_some() {
                    return;
                }
                game.insert_cosmetic(self);
                $(
                    game.add_brain::<$brain>().register_saved::<$brain>(concat!("quadrille.", stringify!($brain)));
                    game.add(Navigator::shown($brain::navigator));
                )*
            }
        }

        $(impl $brain {
            /// With cells that have this tag counting as `cost` cells each. It keeps off those that cost 0.
            pub fn cost(mut self, tag: &str, cost: u8) -> Self {
                self.navigator = self.navigator.cost(tag, cost);
                self
            }

            /// What finds its way, to ask whether it has arrived or has no way.
            pub fn navigator(&self) -> &Navigator {
                &self.navigator
            }
        })*
    };
}

ready_brains!(Chase Flee Patrol Wander);

/// A length or a time, made safe to compute with: NaN and negative values give 0.
fn sane(setting: f32) -> f32 {
    if setting > 0.0 { setting.min(f32::MAX) } else { 0.0 }
}
