use glam::DVec2;
use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Game, Tick, cache::prefetch_past, threads::Reports};

/// A component of hit points. When the tick ends it sends [`Damaged`] for each hit, and [`Died`] once.
///
/// An entity that dies is destroyed, unless it is [`lingering`](Self::lingering).
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// let slime = game.spawn((Life::new(3),));
/// game.on_fixed(|tick| tick.world.query_mut::<&mut Life>().into_iter().for_each(|life| { life.hit(2, None); }));
/// game.tick();
/// assert_eq!(game.world().get::<&Life>(slime).unwrap().points(), 1);
/// game.tick();
/// assert!(!game.world().contains(slime));
/// ```
#[derive(Debug, Serialize, Deserialize)]
pub struct Life {
    points: u32,
    max: u32,
    last_source: Option<Entity>,
    lingers: bool,
    unannounced: SmallVec<[Blow; 1]>,
    /// Whether a tick's end is known to have nothing to do for it, which spares that a look at the rest.
    #[serde(skip)]
    is_settled: bool,
}

/// A `SmallVec`'s own clone is slow even when it is empty, and a snapshot clones every life.
impl Clone for Life {
    #[inline]
    fn clone(&self) -> Self {
        let is_quiet = self.unannounced.is_empty();
        Self { unannounced: if is_quiet { SmallVec::new() } else { self.unannounced.clone() }, ..*self }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Blow {
    amount: u32,
    #[serde(default, with = "crate::saving::unhashed")]
    dealt: u32,
    fatal: bool,
    source: Option<Entity>,
}

/// The event of a hit on a [`Life`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Damaged {
    /// Who was hit.
    pub entity: Entity,
    /// The points that it lost.
    pub amount: u32,
    /// Who hit it.
    pub source: Option<Entity>,
    /// The points that the blow was for: more than `amount` if it had fewer left.
    // Released checksums hold the fields above and no others.
    #[serde(default, with = "crate::saving::unhashed")]
    pub dealt: u32,
    #[serde(default, with = "crate::saving::unhashed")]
    place: Place,
}

impl Damaged {
    /// The center of its body at the end of that tick, in cells. After a killing blow the body itself is gone.
    pub fn center(&self) -> Option<DVec2> {
        self.place.0
    }
}

/// Where a victim was, if it has a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Place(Option<DVec2>);

/// Positions are fixed point, and so never NaN.
impl Eq for Place {}

/// Finds an entity's center. Bodies belong to a later crate.
pub(crate) type Locate = fn(&World, Entity) -> Option<DVec2>;

impl Game {
    /// The physics calls this, so that [`Damaged`] and [`Died`] can say where.
    #[doc(hidden)]
    pub fn locate_victims_with(&mut self, locate: Locate) {
        self.sim.tick.locate = locate;
    }
}

/// The event of a [`Life`] running out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Died {
    /// Who died.
    pub entity: Entity,
    /// Who dealt the last blow.
    pub source: Option<Entity>,
    #[serde(default, with = "crate::saving::unhashed")]
    place: Place,
}

impl Died {
    /// The center of its body when it died, in cells.
    pub fn center(&self) -> Option<DVec2> {
        self.place.0
    }
}

impl Life {
    /// Full, with at least one point.
    pub fn new(points: u32) -> Self {
        let max = points.max(1);
        Self {
            points: max,
            max,
            last_source: None,
            lingers: false,
            unannounced: SmallVec::new(),
            is_settled: true,
        }
    }

    /// Keeps the entity when it dies, to play out its death or to be healed.
    #[must_use]
    pub fn lingering(self) -> Self {
        Self { lingers: true, ..self }
    }

    /// Takes points off. Returns false, and does nothing, for the dead or for no damage.
    pub fn hit(&mut self, amount: u32, source: Option<Entity>) -> bool {
        let dealt = amount;
        let amount = dealt.min(self.points);
        if amount > 0 {
            self.points -= amount;
            self.last_source = source;
            self.is_settled = false;
            self.unannounced.push(Blow { amount, dealt, fatal: self.points == 0, source });
        }
        amount > 0
    }

    /// Takes all its points.
    pub fn kill(&mut self, source: Option<Entity>) -> bool {
        self.hit(self.points, source)
    }

    /// Gives points back, up to the maximum. It revives only a lingering entity.
    pub fn heal(&mut self, amount: u32) {
        if self.is_alive() || self.lingers {
            self.points = self.points.saturating_add(amount).min(self.max);
        }
    }

    /// Changes the maximum, to at least one. Points above it are lost with no damage dealt, and none are gained.
    pub fn set_max(&mut self, max: u32) {
        self.max = max.max(1);
        self.points = self.points.min(self.max);
    }

    /// The points left.
    pub fn points(&self) -> u32 {
        self.points
    }

    /// The most points that it can have.
    pub fn max(&self) -> u32 {
        self.max
    }

    /// Whether any points are left.
    pub fn is_alive(&self) -> bool {
        self.points > 0
    }

    /// Who dealt the latest hit.
    pub fn last_source(&self) -> Option<Entity> {
        self.last_source
    }
}

pub(crate) fn announce_damage(tick: &mut Tick, victims: &mut Reports<()>) {
    victims.collect::<&mut Life>(&mut tick.world, |life, report| {
        prefetch_past(life);
        if !life.is_settled {
            std::hint::cold_path();
            life.is_settled = life.unannounced.is_empty() && (life.is_alive() || life.lingers);
            if !life.is_settled {
                report.add(());
            }
        }
    });
    for (entity, ()) in victims.drain() {
        let place = Place((tick.locate)(&tick.world, entity));
        let Ok(life) = tick.world.query_one_mut::<&mut Life>(entity) else { continue };
        for Blow { amount, dealt, fatal, source } in life.unannounced.drain(..) {
            tick.events.send(Damaged { entity, amount, source, dealt, place });
            if fatal {
                tick.events.send(Died { entity, source, place });
            }
        }
        life.is_settled = life.is_alive() || life.lingers;
        if !life.is_settled {
            tick.commands.destroy(entity);
        }
    }
}
