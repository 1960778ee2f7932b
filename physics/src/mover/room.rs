//! Whether a box fits somewhere, and how one that does not is freed.

use glam::I64Vec2;
use hecs::{Component, Or, World};

use super::{Crate, Solid, terrain::Terrain};
use crate::{Body, Bounds, Parent, TileMap, body::position::CELL};

/// A way out is checked in pieces this long, in units.
const PIECE: i64 = CELL / 8;

impl TileMap {
    /// Whether a box is clear of walls and slopes. [`Body::fits`] also minds solids.
    pub fn fits(&self, bounds: Bounds) -> bool {
        !Terrain { map: self, solids: None }.is_blocked(bounds)
    }
}

impl Body {
    /// Whether it is clear of walls, slopes, solids and crates. Ask it of a copy, before you grow or teleport one.
    ///
    /// It reads the bodies of solids and crates, and one of those is in its own way. In a loop that writes bodies, use
    /// `query` and leave them out.
    ///
    /// ```
    /// # use quadrille_physics::*;
    /// let (world, map) = (hecs::World::new(), TileMap::new(8, 1)?);
    /// let hero = Body::at(Position::new(4.0, 1.0));
    /// assert!(hero.fits(&world, &map) && !hero.sized(0.75, 1.75).fits(&world, &map));
    /// # Ok::<(), TileMapError>(())
    /// ```
    pub fn fits(&self, world: &World, map: &TileMap) -> bool {
        map.fits(self.bounds()) && !any_solid_overlaps::<Parent>(world, self.bounds())
    }
}

/// Those with a `Skipped` are not looked at, and so may be borrowed.
pub(crate) fn any_solid_overlaps<Skipped: Component>(world: &World, bounds: Bounds) -> bool {
    let mut solids = world.query::<(&Body, Or<&Solid, &Crate>)>().without::<Or<&Parent, &Skipped>>();
    solids.iter().any(|(body, kind)| kind.left() != Some(&Solid::ONE_WAY) && body.bounds().overlaps(bounds))
}

impl Terrain<'_> {
    /// Whether a body with its pivot at `pivot` would have to cross a wall to get from one box to a free one. It may
    /// leave the wall that its pivot is in.
    pub(super) fn is_cut_off(&self, pivot: I64Vec2, from: Bounds, to: Bounds) -> bool {
        let start = pivot.clamp(from.min, from.max - 1);
        let way = start.clamp(to.min, to.max - 1) - start;
        let pieces = way.abs().max_element() / PIECE + 1;
        let mut are_blocked = (0..=pieces).map(|piece| {
            let [a, b] = [(piece - 1).max(0), piece].map(|end| start + way * end / pieces);
            self.is_blocked(Bounds { min: a.min(b), max: a.max(b) + 1 })
        });
        are_blocked.by_ref().find(|blocked| !blocked);
        are_blocked.any(|blocked| blocked)
    }
}
