//! Time that runs at its own pace for one entity.

use hecs::{Component, Entity, World};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Game, Tick};

/// An entity's own ticks are counted in this many parts.
const PARTS: u32 = 1 << 16;

/// The component that slows, freezes or hastens one entity and its children.
///
/// It scales the body, its controller, cooldowns, statuses, charges, time to live, tweens, sequences and animation.
/// Your own systems get the entity's seconds from [`Tick::dt_of`].
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// let spark = game.spawn((TimeToLive::new(0.5), TimeScale::new(0.25)));
/// (0..119).for_each(|_| game.tick());
/// assert!(game.world().contains(spark));
/// game.tick();
/// assert!(!game.world().contains(spark));
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TimeScale {
    own: f32,
    /// The product of its ancestors' scales.
    inherited: f32,
    /// How far it is into its next whole tick, in [`PARTS`]; `None` until it has been counted.
    phase: Option<u16>,
    ticks: u8,
}

impl Default for TimeScale {
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl TimeScale {
    /// The fastest that an entity runs, with what it inherits.
    pub const MAX: f32 = 16.0;

    /// 1 is the game's pace, and 0 freezes it. It is clamped to 0 to [`MAX`](Self::MAX), and NaN gives 1.
    pub fn new(scale: f32) -> Self {
        Self { own: clamped(scale), inherited: 1.0, phase: None, ticks: 1 }
    }

    /// Changes it, within the same limits.
    #[inline]
    pub fn set(&mut self, scale: f32) {
        self.own = clamped(scale);
    }

    /// The scale that it was given.
    #[inline]
    pub fn own(&self) -> f32 {
        self.own
    }

    /// The scale that it runs at: its own times its parent's.
    #[inline]
    pub fn get(&self) -> f32 {
        (self.own * self.inherited).min(Self::MAX)
    }

    /// How many whole ticks of its own ended in this tick: at 0.25, one in every fourth. Countdowns go by these.
    #[inline]
    pub fn ticks(&self) -> u32 {
        self.ticks.into()
    }

    /// Counts one tick. A [`Game`] does this itself; call it only in a loop of your own.
    pub fn advance(&mut self) {
        let parts = u32::from(self.phase.unwrap_or(0)) + self.parts_a_tick();
        self.ticks = (parts / PARTS) as u8;
        self.phase = Some((parts % PARTS) as u16);
    }

    /// Rounded up, so that three ticks at a third make a whole one.
    fn parts_a_tick(&self) -> u32 {
        (self.get() * PARTS as f32).ceil() as u32
    }
}

fn clamped(scale: f32) -> f32 {
    match scale {
        _ if scale.is_nan() => 1.0,
        _ if scale > 0.0 => scale.min(TimeScale::MAX),
        _ => 0.0,
    }
}

impl Tick {
    /// The seconds that this tick lasts for an entity: [`dt`](Self::dt) times its [`TimeScale`], if it has one.
    ///
    /// Inside a `query_mut`, ask for `&TimeScale` and multiply by its [`get`](TimeScale::get).
    pub fn dt_of(&self, entity: Entity) -> f32 {
        self.dt() * self.world.get::<&TimeScale>(entity).map_or(1.0, |scale| scale.get())
    }
}

/// Lists each entity of some kind with its owner.
type ListOwners = Box<dyn Fn(&World, &mut Vec<(Entity, Entity)>)>;

/// Who takes its time scale from whom. All but `kinds` is scratch space.
#[derive(Default)]
pub(crate) struct Inheritance {
    kinds: Vec<ListOwners>,
    links: Vec<(Entity, Entity)>,
    /// The owner of each entity whose scale is yet to be worked out. Only ever looked up.
    unresolved: FxHashMap<Entity, Entity>,
    chain: Vec<Entity>,
}

impl Game {
    /// Makes every entity with a `T` inherit the [`TimeScale`] of the entity that `owner` reads from it, as a child does.
    pub fn share_time_with_owner<T: Component>(&mut self, owner: fn(&T) -> Entity) {
        self.sim.tick.inheritance.kinds.push(Box::new(move |world, links| {
            links.extend(world.query::<(Entity, &T)>().iter().map(|(entity, owned)| (entity, owner(owned))));
        }));
    }
}

/// Hands scales down from owners. An heir with no `TimeScale` is given one, so that no other system looks at owners.
pub(crate) fn inherit_time_scales(tick: &mut Tick) {
    let world = &mut tick.world;
    let mut any_scaled = false;
    for scale in world.query_mut::<&mut TimeScale>() {
        scale.inherited = 1.0;
        any_scaled = true;
    }
    if !any_scaled {
        return;
    }
    let Inheritance { kinds, links, unresolved, chain } = &mut tick.inheritance;
    links.clear();
    kinds.iter().for_each(|list| list(world, links));
    if !links.iter().any(|(_, owner)| world.satisfies::<&TimeScale>(*owner)) {
        return;
    }
    unresolved.extend(links.iter().copied());
    for &(heir, _) in links.iter() {
        // Each link is taken once, so a loop of owners ends and a long chain is linear.
        let mut top = heir;
        while let Some(owner) = unresolved.remove(&top) {
            chain.push(top);
            top = owner;
        }
        let mut from_above = world.query_one_mut::<&TimeScale>(top).ok().map(TimeScale::get);
        for heir in chain.drain(..).rev() {
            from_above = hand_down(world, heir, from_above);
        }
    }
}

/// Returns the scale that the heir then runs at, if it has one.
fn hand_down(world: &mut World, heir: Entity, from_above: Option<f32>) -> Option<f32> {
    if let Ok(scale) = world.query_one_mut::<&mut TimeScale>(heir) {
        scale.inherited = from_above.unwrap_or(1.0);
        return Some(scale.get());
    }
    world.insert_one(heir, TimeScale { inherited: from_above?, ..TimeScale::default() }).ok()?;
    from_above
}

pub(crate) fn count_time_scales(tick: &mut Tick) {
    inherit_time_scales(tick);
    for scale in tick.world.query_mut::<&mut TimeScale>() {
        // As if it had always been there: a game that inserts a new one every tick still sees time pass.
        let phase_by_now = tick.number.wrapping_mul(scale.parts_a_tick().into()) as u16;
        scale.phase.get_or_insert(phase_by_now);
        scale.advance();
    }
}

/// The whole ticks that have passed for an entity.
#[inline]
pub(crate) fn ticks_of(scale: Option<&TimeScale>) -> u32 {
    scale.map_or(1, TimeScale::ticks)
}
