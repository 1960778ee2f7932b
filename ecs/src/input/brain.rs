//! AIs that are part of the simulation.

use std::marker::PhantomData;

use hecs::{Entity, With, Without};

use super::{Controller, Input, InputSource, MAX_PLAYERS, Observation};
use crate::{Game, Stage, State, Tick, TimeScale, time::scale::ticks_of};

/// An AI: a component that fills its entity's [`Controller`] each tick, once it is [added](Game::add_brain).
///
/// Its fields are its memory. They are simulation state, so they roll back and save, and a replay stores none of its
/// input. For chance, keep an [`Rng`](crate::Rng) among them.
///
/// ```
/// # use {quadrille_ecs::*, hecs::Entity};
/// #[derive(Clone, Debug, serde::Serialize)]
/// struct Hopper(u32);
///
/// impl Brain for Hopper {
///     fn think(&mut self, _me: Entity, _seen: &Observation) -> Input {
///         self.0 += 1;
///         Input::default().with(Button::Jump, self.0 % 30 == 1)
///     }
/// }
///
/// let mut game = Game::new(());
/// game.add_brain::<Hopper>();
/// let frog = game.spawn((Hopper(0), Controller::default()));
/// game.tick();
/// assert!(game.world().get::<&Controller>(frog).unwrap().pressed(Button::Jump));
/// ```
pub trait Brain: State {
    /// The input of the entity `me` for this tick. It can read anything but brains of its own type, which are borrowed.
    ///
    /// It is not asked while a player has the entity, and a slowed entity is asked less often.
    fn think(&mut self, me: Entity, seen: &Observation<'_>) -> Input;
}

/// An [`InputSource`] that lets a [`Brain`] play a player: `game.inputs().set(0, Autopilot(brain))`.
///
/// The brain thinks for the first entity that follows the player. Like any source it is outside the simulation.
#[derive(Clone, Debug)]
pub struct Autopilot<B>(pub B);

impl<B: Brain> InputSource for Autopilot<B> {
    fn poll(&mut self, seen: &Observation<'_>) -> Input {
        let mut controllers = seen.world.query::<(Entity, &Controller)>();
        let own = controllers.iter().find(|(_, controller)| controller.player_index() == Some(seen.player));
        own.map(|(me, _)| self.0.think(me, seen)).unwrap_or_default()
    }
}

/// Among a game's cosmetics, says that `B` has its system.
struct Added<B>(PhantomData<B>);

impl Game {
    /// [Registers](Self::register) a [`Brain`], and lets each one think early in every tick. A second call does nothing.
    pub fn add_brain<B: Brain>(&mut self) -> &mut Self {
        if self.cosmetics().try_get::<Added<B>>().is_some() {
            return self;
        }
        self.insert_cosmetic(Added::<B>(PhantomData)).register::<B>();
        self.warn_of::<Without<&B, &Controller>>(
            "a `Brain` has no `Controller`, so it never thinks",
            "Add `Controller::default()`",
        );
        let name = std::any::type_name::<B>().rsplit("::").next().unwrap_or_default();
        let mut thoughts = Vec::new();
        self.on_fixed(move |tick| think::<B>(tick, &mut thoughts)).named(name).in_stage(Stage::Early);
        self
    }
}

/// All think before any acts, so that a brain can read controllers, and their order does not matter.
fn think<B: Brain>(tick: &mut Tick, thoughts: &mut Vec<Option<Input>>) {
    let seen = Observation::of(tick, MAX_PLAYERS);
    thoughts.clear();
    for (me, brain, controller, scale) in
        &mut tick.world.query::<(Entity, &mut B, &Controller, Option<&TimeScale>)>()
    {
        let is_awake = controller.player_index().is_none() && ticks_of(scale) > 0;
        thoughts.push(is_awake.then(|| brain.think(me, &seen)));
    }
    let controllers = tick.world.query_mut::<With<&mut Controller, &B>>();
    for (controller, thought) in controllers.into_iter().zip(thoughts) {
        if let Some(input) = thought {
            controller.set(*input);
        }
    }
}
