use quadrille_physics::{Shape, Slope, Tile};

use crate::model::terrain::{Kind, ValueLayer};

/// What the values painted in a level mean to bodies.
///
/// Names are compared by their letters and digits alone, in any case. Of the game's own rules, the last that
/// matches wins. Without one, a value goes by the first row whose word is in its name, or in its layer's
/// name if it has none:
///
/// | Word | Tile |
/// |---|---|
/// | `slope_up_low`, `slope_up_high`, `slope_down_high`, `slope_down_low`, `slope_up`, `slope_down` | that slope |
/// | `wall`, `solid` | as "anything else" |
/// | `ladder` | ladder |
/// | `one_way`, `platform`, `jump_through` | one-way |
/// | `water`, `lava`, `spike` | empty, tagged `water`, `lava` or `spikes` |
/// | anything else | solid |
///
/// If some layers have a name like `Collisions`, only those make walls: "anything else" in the other layers
/// is empty, tagged with its name.
///
/// In a Tiled map, a value is a tile's global id, and its names are its class and its properties that are true.
/// Most tiles there are only looks: one is a wall if it has a collision shape, or if it or its layer is named for
/// walls or collision.
///
/// ```
/// # use quadrille_levels::{Level, TileRules};
/// # use quadrille_physics::Tile;
/// let rules = TileRules::default().with("wall", Tile::SOLID.tagged("ice"));
/// assert!(Level::from_ascii("##")?.tiles(&rules).all(|(_, tile)| tile.is("ice")));
/// # Ok::<(), quadrille_levels::LevelError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TileRules(Vec<(Matcher, Tile)>);

#[derive(Clone, Debug)]
enum Matcher {
    Name(String),
    Value(u32),
    Layer(String),
}

impl TileRules {
    /// Makes the values with this name into `tile`.
    #[must_use]
    pub fn with(self, name: &str, tile: Tile) -> Self {
        self.and(Matcher::Name(letters(name)), tile)
    }

    /// Makes the values with this number into `tile`, in every layer.
    #[must_use]
    pub fn with_value(self, value: u32, tile: Tile) -> Self {
        self.and(Matcher::Value(value), tile)
    }

    /// Makes everything painted in this layer into `tile`. [`Tile::EMPTY`] ignores the layer.
    #[must_use]
    pub fn with_layer(self, layer: &str, tile: Tile) -> Self {
        self.and(Matcher::Layer(letters(layer)), tile)
    }

    fn and(mut self, matcher: Matcher, tile: Tile) -> Self {
        self.0.push((matcher, tile));
        self
    }

    pub(crate) fn tile(&self, layer: &ValueLayer, kind: &Kind) -> Tile {
        let rule = self.0.iter().rfind(|(matcher, _)| match matcher {
            Matcher::Name(wanted) => kind.names.iter().any(|name| letters(name) == *wanted),
            Matcher::Value(wanted) => kind.value == *wanted,
            Matcher::Layer(wanted) => letters(&layer.name) == *wanted,
        });
        let is_named = !kind.names.is_empty();
        let by_layer = || by_name(&layer.name).filter(|_| layer.of_tiles || !is_named);
        let by_names = || kind.names.iter().find_map(|name| by_name(name));
        let known = rule.map(|rule| rule.1).or_else(by_names).or(kind.shape.map(Tile::new)).or_else(by_layer);
        known.unwrap_or_else(|| match kind.names.first() {
            _ if layer.makes_walls => Tile::SOLID,
            None if layer.of_tiles => Tile::EMPTY,
            name => Tile::EMPTY.tagged(name.unwrap_or(&layer.name)),
        })
    }
}

/// Whether a layer's name says that it is for collision.
pub(crate) fn is_for_collision(layer: &str) -> bool {
    let name = letters(layer);
    name.contains("collisi") || name.contains("collide")
}

fn by_name(name: &str) -> Option<Tile> {
    let name = letters(name);
    let has = |word: &str| name.contains(word);
    let slopes = [
        ("slopeuplow", Slope::UpLow),
        ("slopeuphigh", Slope::UpHigh),
        ("slopedownhigh", Slope::DownHigh),
        ("slopedownlow", Slope::DownLow),
        ("slopeup", Slope::Up),
        ("slopedown", Slope::Down),
    ];
    if let Some((_, slope)) = slopes.into_iter().find(|slope| has(slope.0)) {
        Some(Tile::new(Shape::Slope(slope)))
    } else if has("wall") || has("solid") {
        None
    } else if has("ladder") {
        Some(Tile::new(Shape::Ladder))
    } else if has("oneway") || has("platform") || has("jumpthrough") {
        Some(Tile::new(Shape::OneWay))
    } else {
        let tags = [("water", "water"), ("lava", "lava"), ("spike", "spikes")];
        tags.into_iter().find(|tag| has(tag.0)).map(|tag| Tile::EMPTY.tagged(tag.1))
    }
}

pub(crate) fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
