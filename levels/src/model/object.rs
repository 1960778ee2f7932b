use glam::Vec2;
use quadrille_render::{PlacedTile, Rgba};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::Fields;

/// Tells an [`Object`] from every other in its project. Give it to an entity as a component, to
/// [remove](crate::CurrentLevel::remove) or [mark](crate::CurrentLevel::mark) the object later.
///
/// It is a hash of the level's id and the object's, so it lasts when the designer moves or adds things.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectKey(u64);

impl ObjectKey {
    pub(crate) fn new(level: &str, object: &str) -> Self {
        Self(xxh3_64_with_seed(object.as_bytes(), xxh3_64(level.as_bytes())))
    }
}

/// Something placed in a level for the game to spawn: an LDtk entity, a Tiled object, or a letter of an ASCII level.
///
/// Positions and sizes are in the level's cells; multiply by [`Level::grid`](super::Level::grid) for pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    pub(crate) name: String,
    pub(crate) label: String,
    pub(crate) id: String,
    pub(crate) key: ObjectKey,
    pub(crate) layer: String,
    pub(crate) tags: Vec<String>,
    pub(crate) position: Vec2,
    pub(crate) size: Vec2,
    pub(crate) pivot: Vec2,
    pub(crate) rotation: f32,
    pub(crate) points: Vec<Vec2>,
    pub(crate) fields: Fields,
    pub(crate) color: Option<Rgba>,
    pub(crate) art: Vec<PlacedTile>,
    /// The layer and the tile by which the scenery shows it.
    pub(crate) in_scenery: Option<(usize, u32)>,
}

impl Object {
    pub(crate) fn is_called(&self, name_or_id: &str) -> bool {
        [self.name(), self.label(), self.id()].contains(&name_or_id)
    }

    /// What kind of thing it is, such as `"Player"`. In Tiled it is the class, or the name if there is no class.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name that Tiled gives to this one object, or `""`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// What tells it from the level's other objects, and what references call it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What tells it from the objects of every level.
    pub fn key(&self) -> ObjectKey {
        self.key
    }

    /// The name of its layer.
    pub fn layer(&self) -> &str {
        &self.layer
    }

    /// The tags that the editor gives to its kind.
    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    /// Where its pivot is.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// The width and height of its box.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The point of its box that is at its position, from (0, 0) at the top left to (1, 1).
    pub fn pivot(&self) -> Vec2 {
        self.pivot
    }

    /// Radians clockwise about its position. Its box is the one from before the turn.
    pub fn rotation(&self) -> f32 {
        self.rotation
    }

    /// The corners of a Tiled polygon or polyline, as places in the level. Empty for anything else.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// The top-left corner of its box.
    pub fn top_left(&self) -> Vec2 {
        self.position - self.pivot * self.size
    }

    /// The middle of its box.
    pub fn center(&self) -> Vec2 {
        self.top_left() + self.size / 2.0
    }

    /// The middle of its box's bottom edge, whatever its pivot.
    pub fn feet(&self) -> Vec2 {
        self.position + (Vec2::new(0.5, 1.0) - self.pivot) * self.size
    }

    /// The designer's own values for it.
    pub fn fields(&self) -> &Fields {
        &self.fields
    }

    /// Its color in the editor.
    pub fn color(&self) -> Option<Rgba> {
        self.color
    }

    /// How the editor draws it, in the level's pixels and with the art of the level's scenery.
    ///
    /// Usually one tile; several if it is repeated or nine-sliced; none for a plain shape or a built-in icon.
    pub fn art(&self) -> &[PlacedTile] {
        &self.art
    }
}
