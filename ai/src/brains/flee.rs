use hecs::Entity;
use quadrille_ecs::{Brain, Input, Observation};
use quadrille_physics::Position;
use serde::{Deserialize, Serialize};

use super::{
    quarry::{Quarry, Sighting},
    sane,
};
use crate::Navigator;

/// It chooses a refuge again after this many seconds.
const CHOICE_SECONDS: f32 = 0.5;
/// No way to a refuge passes the threat closer than this many cells.
const BERTH: f32 = 2.5;
/// The first choices of a herd are spread over this many ticks.
const TURNS: u32 = 8;

/// The [`Brain`] that runs from a player or an entity that comes near, and rests once it is safe. See
/// [`ReadyBrains`](crate::ReadyBrains).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Flee {
    threat: Quarry,
    range: f32,
    refuge: Option<Position>,
    /// The ticks until it chooses again.
    wait: u32,
    /// The ticks since the threat came near, up to [`TURNS`].
    alarmed: u32,
    pub(super) navigator: Navigator,
}

impl Flee {
    /// From the nearest entity that a player controls.
    pub fn players() -> Self {
        Self::from_threat(Quarry::PLAYERS)
    }

    /// From one entity, for as long as it lives.
    pub fn entity(entity: Entity) -> Self {
        Self::from_threat(Quarry::Entity(entity))
    }

    fn from_threat(threat: Quarry) -> Self {
        Self { threat, range: 6.0, refuge: None, wait: 0, alarmed: 0, navigator: Navigator::default() }
    }

    /// Running while the threat is within this many cells. The default is 6.
    pub fn within(self, cells: f32) -> Self {
        Self { range: sane(cells), ..self }
    }

    /// The place nearby that is furthest from the threat.
    fn choose(&self, threat: Sighting, me: Entity, seen: &Observation<'_>) -> Option<Position> {
        let safety = |place: Position| (place - threat.center).length();
        let berth = BERTH.min(threat.distance());
        let places = self.navigator.surroundings(me, seen, &|place| safety(place) >= berth);
        places.into_iter().max_by(|a, b| safety(*a).total_cmp(&safety(*b)))
    }
}

impl Brain for Flee {
    fn think(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
        let threat = self.threat.sight(me, seen).filter(|threat| threat.distance() < self.range);
        self.wait = self.wait.saturating_sub(1);
        self.alarmed = if threat.is_some() { (self.alarmed + 1).min(TURNS) } else { 0 };
        match threat {
            Some(threat) if self.wait == 0 && self.alarmed > me.id() % TURNS => {
                // In the air it sees no refuge, and looks again as soon as it can.
                if let Some(refuge) = self.choose(threat, me, seen) {
                    self.refuge = Some(refuge);
                    self.wait = seen.rate.ticks(CHOICE_SECONDS);
                }
            }
            None if self.wait == 0 => self.refuge = None,
            _ => {}
        }
        match self.refuge {
            Some(refuge) => self.navigator.go_to(refuge, me, seen),
            None => self.navigator.stop(me, seen),
        }
    }
}
