//! Which layers make walls, and why.

/// What one of a level's layers became under the default [`TileRules`](crate::TileRules), for a designer to check.
/// The wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerReport {
    /// Its name in the editor.
    pub name: String,
    /// Such as `"walls, ladders"`, `"objects"` or `"scenery"`.
    pub became: String,
    /// The rule that decided so.
    pub rule: &'static str,
}

/// Why a layer makes walls, or does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Reason {
    Chosen,
    NotChosen,
    SaysNo,
    NamedForCollision,
    NamedForWalls,
    AnyIntGrid,
    OtherIsForCollision,
    NotIntGrid,
    #[default]
    Unmarked,
}

impl Reason {
    pub(crate) fn makes_walls(self) -> bool {
        matches!(self, Self::Chosen | Self::NamedForCollision | Self::NamedForWalls | Self::AnyIntGrid)
    }

    /// Whether not even a tile's own shape or an object's own property makes a wall in it.
    pub(crate) fn forbids_walls(self) -> bool {
        matches!(self, Self::NotChosen | Self::SaysNo)
    }

    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Chosen => "the game names it as solid",
            Self::NotChosen => "the game names other layers as solid",
            Self::SaysNo => "its name, class or a property says that it does not collide",
            Self::NamedForCollision => "it is named or marked for collision",
            Self::NamedForWalls => "it is named for walls, and no layer is named for collision",
            Self::AnyIntGrid => "it is an IntGrid layer, and none is named for collision",
            Self::OtherIsForCollision => "another layer is named for collision",
            Self::NotIntGrid => "it is not an IntGrid layer",
            Self::Unmarked => {
                "nothing marks the layer as solid, so only names, shapes and properties in it count"
            }
        }
    }
}
