//! Optional components that turn a [`Controller`](quadrille_ecs::Controller)'s input into a body's speed.

mod abilities;
mod batch;
mod getters;
mod one_by_one;
mod platformer;
mod platformer_parts;
mod platformer_stored;
mod platforming;
mod sticks;
mod suspended;
mod top_down;
mod understudy;
mod vector;

pub use abilities::Abilities;
use hecs::{Archetype, World};
pub use platformer::Platformer;
use quadrille_ecs::{Census, Controller, TickRate};
use serde::{Deserialize, Serialize};
pub use sticks::set_sticks;
pub use suspended::Suspended;
pub use top_down::TopDown;
pub use understudy::Understudy;

use crate::{Body, InstructionSet, Surfaces, TileMap, body::velocity::Pace};

/// On ice, even a controller that turns at once takes this long, before its grip is counted.
const LEAST_SECONDS_ON_ICE: f32 = 0.05;

/// Sets the speed of each body that has a [`Platformer`] or a [`TopDown`] by its controller.
pub(crate) fn drive_controllers(
    world: &mut World,
    census: &Census,
    map: &TileMap,
    surfaces: &Surfaces,
    rate: TickRate,
    set: InstructionSet,
) {
    let all_are_plain = one_by_one::are_all_plain(census, surfaces);
    let is_plain = |archetype: &Archetype| all_are_plain || one_by_one::is_plain(archetype, surfaces);
    if all_are_plain && (world.len() as usize) < batch::FEWEST_LANES {
        drive_few(world, census, map, rate);
    } else {
        for archetype in world.archetypes().filter(|archetype| !archetype.is_empty() && is_plain(archetype)) {
            if census.may_have::<Platformer>() {
                batch::drive_all::<Platformer>(archetype, map, rate, set);
            }
            if census.may_have::<TopDown>() {
                batch::drive_all::<TopDown>(archetype, map, rate, set);
            }
        }
    }
    if !all_are_plain {
        one_by_one::drive_others(world, map, surfaces, rate);
    }
    if census.may_have::<Suspended>() {
        suspended::count_suspensions(world, rate);
    }
}

/// In a game as small as a search steps, borrowing columns would cost more than driving. A query borrows none.
fn drive_few(world: &mut World, census: &Census, map: &TileMap, rate: TickRate) {
    if census.may_have::<Platformer>() {
        for (legs, body, pad) in world.query_mut::<(&mut Platformer, &mut Body, &Controller)>() {
            legs.drive(body, pad, map, Moment::plain(rate));
        }
    }
    if census.may_have::<TopDown>() {
        for (legs, body, pad) in world.query_mut::<(&mut TopDown, &mut Body, &Controller)>() {
            legs.drive(body, pad, Moment::plain(rate));
        }
    }
}

/// What one entity's controller has to work with in one tick.
#[derive(Clone, Copy)]
struct Moment {
    pace: Pace,
    /// The whole ticks of its own that have passed.
    ticks: u32,
    /// The share of its acceleration that the floor allows.
    grip: f32,
    /// The share of its top speed that it may reach.
    speed_share: f32,
    /// A speed along x that it runs on top of.
    momentum: f32,
}

impl Moment {
    #[inline]
    fn plain(rate: TickRate) -> Self {
        Self { pace: Pace::new(rate, 1.0), ticks: 1, grip: 1.0, speed_share: 1.0, momentum: 0.0 }
    }
}

/// How a controller's body slips round a corner that it only clips.
#[derive(Clone, Copy, Default)]
pub(crate) struct Corners {
    /// How far aside it may go, in units.
    pub(crate) reach: i64,
    /// The contacts that this can spare it. They are the same for every controller of a type.
    pub(crate) sides: u32,
    /// Whether it goes aside no faster than it was going ahead.
    pub(crate) gradual: bool,
}

impl Corners {
    /// Of an entity with these controllers.
    #[inline]
    pub(crate) fn of(platformer: Option<&Platformer>, top_down: Option<&TopDown>) -> Self {
        platformer.map(Platformer::corners).or_else(|| top_down.map(TopDown::corners)).unwrap_or_default()
    }
}

/// Any setting, made safe to compute with: NaN and negative values give 0.
fn sane(setting: f32) -> f32 {
    if setting > 0.0 { setting.min(1e6) } else { 0.0 }
}

/// A top speed, and how soon it is reached from rest.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable, Serialize, Deserialize)]
#[repr(C)]
struct Gait {
    speed: f32,
    seconds: f32,
}

impl Gait {
    fn new(speed: f32, seconds: f32) -> Self {
        Self { speed: sane(speed), seconds: sane(seconds) }
    }

    /// The most that the speed can change in a tick. With a top speed of 0 it stops at once, or it would slide for ever.
    fn change(self, Moment { pace, grip, .. }: Moment) -> f32 {
        let seconds = if grip < 1.0 { self.seconds.max(LEAST_SECONDS_ON_ICE) } else { self.seconds };
        if seconds > 0.0 && self.speed > 0.0 { self.speed * pace.dt / seconds * grip } else { f32::MAX }
    }
}
