//! Driving the controllers that the batches leave: those with abilities or a time scale, and all where there is ice.

use hecs::{Archetype, World};
use quadrille_ecs::{Census, Controller, TickRate, TimeScale};

use super::{Abilities, Moment, Platformer, Suspended, TopDown};
use crate::{Body, Bounds, Surfaces, TileMap, body::velocity::Pace, mover::any_solid_overlaps};

/// Whether the batches can drive it.
pub(super) fn is_plain(archetype: &Archetype, surfaces: &Surfaces) -> bool {
    !(archetype.has::<Abilities>()
        || archetype.has::<TimeScale>()
        || archetype.has::<Suspended>()
        || surfaces.has_ice())
}

/// The same for a whole world. It may say no when they are.
pub(super) fn are_all_plain(census: &Census, surfaces: &Surfaces) -> bool {
    !(census.may_have::<Abilities>()
        || census.may_have::<TimeScale>()
        || census.may_have::<Suspended>()
        || surfaces.has_ice())
}

pub(super) fn drive_others(world: &World, map: &TileMap, surfaces: &Surfaces, rate: TickRate) {
    let fits = |bounds: Bounds| map.fits(bounds) && !any_solid_overlaps::<Controller>(world, bounds);
    for archetype in world.archetypes().filter(|it| !is_plain(it, surfaces) && !it.has::<Suspended>()) {
        let Some(pads) = archetype.get::<&Controller>() else { continue };
        let Some(mut bodies) = archetype.get::<&mut Body>() else { continue };
        let mut platformers = archetype.get::<&mut Platformer>();
        let mut abilities = archetype.get::<&mut Abilities>();
        let top_downs = archetype.get::<&TopDown>();
        let scales = archetype.get::<&TimeScale>();
        for (row, (body, pad)) in bodies.iter_mut().zip(pads.iter()).enumerate() {
            let mut legs = platformers.as_mut().map(|column| &mut column[row]);
            let mut abilities = abilities.as_mut().map(|column| &mut column[row]);
            let scale = scales.as_ref().map_or(TimeScale::default(), |column| column[row]);
            let pace = Pace::new(rate, scale.get());
            abilities.iter_mut().for_each(|abilities| abilities.rest());
            if pace.dt == 0.0 {
                legs.iter_mut().for_each(|legs| legs.rest(body));
                continue;
            }
            let moment =
                Moment { pace, ticks: scale.ticks(), grip: surfaces.grip(body, map), ..Moment::plain(rate) };
            match (legs, top_downs.as_ref().map(|column| &column[row]), abilities) {
                (Some(legs), _, Some(abilities)) => {
                    abilities.drive_platformer(legs, body, pad, map, &fits, moment)
                }
                (Some(legs), _, None) => legs.drive(body, pad, map, moment),
                (None, Some(legs), Some(abilities)) => abilities.drive_top_down(legs, body, pad, moment),
                (None, Some(legs), None) => legs.drive(body, pad, moment),
                (None, None, _) => {}
            }
        }
    }
}
