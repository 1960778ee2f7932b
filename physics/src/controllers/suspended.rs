use hecs::{Entity, World};
use quadrille_ecs::{TickRate, TimeScale};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Abilities, Body, Platformer};

/// The component that switches a [`Platformer`] or a [`TopDown`](crate::TopDown) off for a while, so that the game
/// moves the body itself: a knockback, a grappling hook, a cutscene. It removes itself when its time is up.
///
/// The body keeps its speed and its gravity. A climb or a dash ends, and gravity comes back.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, glam::vec2};
/// let mut game = Game::new(TileMap::default());
/// let knocked = Body::at(Position::default()).moving(vec2(-12.0, 0.0));
/// let hero = game.spawn((knocked, TopDown::default(), Controller::player(0), Suspended::new(0.5)));
/// (0..30).for_each(|_| game.tick());
/// assert_eq!(game.world().get::<&Body>(hero).unwrap().speed().x, -12.0);
/// assert!(game.world().get::<&Suspended>(hero).is_err());
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Suspended {
    /// `None` is until it is removed.
    seconds: Option<f32>,
    age: u32,
}

impl Suspended {
    /// Lasts until the game removes it.
    pub const UNTIL_REMOVED: Self = Self { seconds: None, age: 0 };

    /// For this many seconds of the entity's time, rounded to ticks as a cooldown is.
    pub fn new(seconds: f32) -> Self {
        Self { seconds: Some(super::sane(seconds)), age: 0 }
    }
}

/// Runs after the controllers, so that one of `n` ticks is skipped `n` times.
pub(super) fn count_suspensions(world: &mut World, rate: TickRate) {
    for (legs, body, mut abilities) in
        world.query_mut::<(&mut Platformer, &mut Body, Option<&mut Abilities>)>().with::<&Suspended>()
    {
        if legs.is_climbing() || abilities.as_mut().is_some_and(|abilities| abilities.is_dashing()) {
            body.set_gravity(legs.gravity(rate));
        }
        legs.forget(body);
    }
    let mut over = SmallVec::<[Entity; 16]>::new();
    for (entity, suspended, abilities, scale) in
        world.query_mut::<(Entity, &mut Suspended, Option<&mut Abilities>, Option<&TimeScale>)>()
    {
        if let Some(abilities) = abilities {
            abilities.rest();
            abilities.interrupt();
        }
        if let Some(seconds) = suspended.seconds {
            suspended.age += scale.map_or(1, TimeScale::ticks);
            over.extend((suspended.age >= rate.ticks(seconds)).then_some(entity));
        }
    }
    for entity in over {
        let removed = world.remove_one::<Suspended>(entity);
        debug_assert!(removed.is_ok());
    }
}
