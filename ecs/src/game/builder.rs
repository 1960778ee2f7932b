use super::per_frame::{FrameSystems, Presentation};
use crate::{
    Game, TickRate, Timeline,
    simulation::{Identity, Simulation},
    toolkit,
};

/// Something that sets a game up: a level, the physics, a part of your own. A tuple installs each in turn.
pub trait Plugin {
    /// Adds its systems, resources and entities.
    fn install(self, game: &mut Game);
}

macro_rules! plugin_tuples {
    ($(($($plugin:ident $at:tt),*))*) => {$(
        impl<$($plugin: Plugin),*> Plugin for ($($plugin,)*) {
            fn install(self, _game: &mut Game) {
                $(self.$at.install(_game);)*
            }
        }
    )*};
}
plugin_tuples!(() (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// What must be chosen before a [`Game`] exists.
///
/// ```
/// # use quadrille_ecs::*;
/// let game = Game::builder().id("pong").rate(TickRate::HZ_30).seed(7).build(());
/// assert_eq!(game.rate().hz(), 30);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GameBuilder {
    id: String,
    rate: TickRate,
    seed: u64,
}

impl GameBuilder {
    /// Names the game, so that it refuses another game's replays.
    pub fn id(self, id: &str) -> Self {
        Self { id: id.into(), ..self }
    }

    /// Sets the ticks a second. The default is 60.
    pub fn rate(self, rate: TickRate) -> Self {
        Self { rate, ..self }
    }

    /// Seeds `tick.rng`. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes the game and installs a plugin in it.
    pub fn build(self, plugin: impl Plugin) -> Game {
        let Self { id, rate, seed } = self;
        let mut game = Game {
            sim: Simulation::new(Identity { id: id.into(), seed, level_fingerprint: 0 }, rate),
            timeline: Timeline::default(),
            presentation: Presentation::new(rate),
            frame_systems: FrameSystems::default(),
            diagnosis: Default::default(),
            level_number: |_| 0,
        };
        toolkit::install(&mut game);
        plugin.install(&mut game);
        game
    }
}
