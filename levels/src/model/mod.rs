//! Levels as plain data: one model, filled by each importer.

mod field;
mod fingerprint;
pub(crate) mod layers;
mod object;
mod project;
pub(crate) mod rules;
pub(crate) mod terrain;
pub(crate) mod words;

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use glam::{IVec2, UVec2};
use quadrille_physics::{Position, Tile, TileMap};
use quadrille_render::Scenery;

use self::terrain::Terrain;
pub use self::{
    field::{Field, Fields},
    layers::LayerReport,
    object::{Object, ObjectKey},
    project::Project,
    rules::TileRules,
};
use crate::LevelError;

/// The most kinds of tile that a [`TileMap`] holds.
pub(crate) const MAX_KINDS: usize = 256;

/// One level: its collision, its looks and the objects placed in it. Clones share everything.
///
/// Its top-left corner is always cell (0, 0), with y down; [`Self::world_position`] says where that is
/// among other levels.
#[derive(Clone)]
pub struct Level(Arc<(Parts, OnceLock<u64>)>);

/// What an importer fills in.
#[derive(Default, PartialEq)]
pub(crate) struct Parts {
    pub name: String,
    pub id: String,
    pub world: String,
    pub world_position: IVec2,
    pub pixels: UVec2,
    pub terrain: Terrain,
    pub layers: Vec<LayerReport>,
    pub scenery: Scenery,
    pub tile_count: usize,
    pub objects: Vec<Object>,
    pub fields: Fields,
    pub neighbors: Vec<Neighbor>,
}

/// A level that touches another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Neighbor {
    /// Its id, for [`Project::level`].
    pub level: String,
    /// Where it lies.
    pub side: Side,
}

/// Where a neighboring level lies. North is up the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Side {
    /// Along the top edge.
    North,
    /// Along the right edge.
    East,
    /// Along the bottom edge.
    South,
    /// Along the left edge.
    West,
    /// At the top-right corner only.
    NorthEast,
    /// At the bottom-right corner only.
    SouthEast,
    /// At the bottom-left corner only.
    SouthWest,
    /// At the top-left corner only.
    NorthWest,
    /// On a higher storey of the world.
    Above,
    /// On a lower storey of the world.
    Below,
    /// Overlapping on the same storey.
    Overlap,
}

impl Side {
    pub(crate) fn is_beside(self) -> bool {
        matches!(self, Self::North | Self::East | Self::South | Self::West)
    }
}

impl Level {
    /// The most cells in a level, or in one of its layers: 4,096 x 4,096.
    pub const MAX_CELLS: u32 = 1 << 24;
    /// The most cells along either side.
    pub const MAX_SIDE: u32 = 1 << 15;
    /// The most layers in a level.
    pub const MAX_LAYERS: usize = 256;

    pub(crate) fn new(mut parts: Parts) -> Self {
        for object in &mut parts.objects {
            object.key = ObjectKey::new(&parts.id, &object.id);
        }
        Self(Arc::new((parts, OnceLock::new())))
    }

    pub(crate) fn parts(&self) -> &Parts {
        &self.0.0
    }

    /// Its name in the editor.
    pub fn name(&self) -> &str {
        &self.parts().name
    }

    /// What neighbors and references call it. Renaming the level does not change it.
    pub fn id(&self) -> &str {
        &self.parts().id
    }

    /// The name of its world, or `""` in a project that does not name any.
    pub fn world(&self) -> &str {
        &self.parts().world
    }

    /// Its top-left corner in its world, in pixels.
    pub fn world_position(&self) -> IVec2 {
        self.parts().world_position
    }

    /// Width and height in cells, rounded up.
    pub fn size(&self) -> UVec2 {
        self.parts().terrain.size
    }

    /// Width and height in pixels.
    pub fn pixel_size(&self) -> UVec2 {
        self.parts().pixels
    }

    /// Pixels along the side of a cell. Where collision layers differ, it is the finest of their grids.
    pub fn grid(&self) -> u32 {
        self.parts().terrain.grid
    }

    /// Every cell that `rules` make something of, row by row.
    ///
    /// Where layers overlap, a wall wins over a slope, then a ladder, a one-way platform and a bare tag. The
    /// winner keeps its own tag, or else takes the other's: a ladder in water is a ladder tagged `water`.
    pub fn tiles(&self, rules: &TileRules) -> impl Iterator<Item = (IVec2, Tile)> + use<'_> {
        self.parts().terrain.tiles(rules)
    }

    /// Its tiles as a map with solid edges. Past a map's 256 kinds of tile, the rest lose their tags.
    pub fn tile_map(&self, rules: &TileRules) -> TileMap {
        self.whole_map(rules).unwrap_or_else(|| {
            // Room is kept for each of the ten shapes with no tag.
            let mut tagged = Vec::new();
            let mut map = self.empty_map();
            for (cell, tile) in self.tiles(rules) {
                let plain = Tile::new(tile.shape());
                if tile != plain && tagged.len() < MAX_KINDS - 10 && !tagged.contains(&tile) {
                    tagged.push(tile);
                }
                let result = map.set(cell, if tagged.contains(&tile) { tile } else { plain });
                debug_assert_eq!(result, Ok(()));
            }
            map
        })
    }

    /// `None` if it has too many kinds of tile.
    pub(crate) fn whole_map(&self, rules: &TileRules) -> Option<TileMap> {
        let mut map = self.empty_map();
        self.tiles(rules).try_for_each(|(cell, tile)| map.set(cell, tile)).ok()?;
        Some(map)
    }

    fn empty_map(&self) -> TileMap {
        // A level's limits are within a map's.
        TileMap::new(self.size().x, self.size().y).unwrap_or_default()
    }

    /// What each of its layers became, and by which rule, from back to front.
    pub fn layers(&self) -> &[LayerReport] {
        &self.parts().layers
    }

    /// The feet of the first object with this name: where a letter of an ASCII level stands.
    ///
    /// # Errors
    /// If there is none.
    pub fn marker(&self, name: &str) -> Result<Position, LevelError> {
        let missing = || LevelError::new(format_args!("it has no `{name}`")).in_file(self.name());
        self.object(name).map(|object| object.feet().into()).ok_or_else(missing)
    }

    /// Whether both are clones of one level.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// What it looks like.
    pub fn scenery(&self) -> &Scenery {
        &self.parts().scenery
    }

    /// How many tiles the designer placed, hidden layers included. Backgrounds and plain colors are not tiles.
    pub fn tile_count(&self) -> usize {
        self.parts().tile_count
    }

    /// Its entities or objects, from the back layer to the front one.
    pub fn objects(&self) -> &[Object] {
        &self.parts().objects
    }

    /// The first object with this name, label or id.
    pub fn object(&self, name_or_id: &str) -> Option<&Object> {
        self.objects().iter().find(|object| object.is_called(name_or_id))
    }

    /// The designer's own values for the level.
    pub fn fields(&self) -> &Fields {
        &self.parts().fields
    }

    /// The levels that touch it.
    pub fn neighbors(&self) -> &[Neighbor] {
        &self.parts().neighbors
    }

    /// A hash of all that can affect play: collision, objects, fields and its place in the world.
    ///
    /// Repainting or renaming the level, or saving it another way, keeps it. It is the same on every
    /// machine, and is worked out on the first call.
    pub fn fingerprint(&self) -> u64 {
        *self.0.1.get_or_init(|| fingerprint::of(self.parts()))
    }
}

/// Equal in everything, looks included.
impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Level({:?}, {} x {})", self.name(), self.size().x, self.size().y)
    }
}
