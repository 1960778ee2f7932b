use quadrille_physics::{Shape, Slope, Tile};

use super::{
    layers::Reason,
    terrain::{Kind, ValueLayer},
    words::{Words, letters},
};

/// The words, other than the slopes', that give a value a meaning.
pub(crate) const SHAPE_WORDS: [&str; 7] =
    ["ladder", "oneway", "platform", "jumpthrough", "water", "lava", "spike"];

/// What the values painted in a level mean to bodies.
///
/// Names are compared by their letters and digits alone, in any case. Of the game's own rules, the last that
/// matches wins. Without one, a value goes by the first row whose word is in its name, or in its layer's
/// name if it has none. Only whole words and their plurals count, so `WaterTop` has `water` and `waterfall` has not:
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
/// is empty, tagged with its name. A name that says no, such as `no_collision` or `NonSolid`, never makes a wall.
/// [`Importer::solid`](crate::Importer::solid) chooses the layers outright.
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
pub struct TileRules {
    rules: Vec<(Matcher, Tile)>,
    ignores_words: bool,
}

#[derive(Clone, Debug)]
enum Matcher {
    Name(String),
    Value(u32),
    Layer(String),
}

impl TileRules {
    /// Rules in which no word has a meaning of its own: all that is painted in a layer that makes walls is solid,
    /// but for the game's own rules. With [`Importer::solid`](crate::Importer::solid), nothing is guessed.
    pub fn literal() -> Self {
        Self { rules: Vec::new(), ignores_words: true }
    }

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
        self.rules.push((matcher, tile));
        self
    }

    pub(crate) fn tile(&self, layer: &ValueLayer, kind: &Kind) -> Tile {
        let rule = self.rules.iter().rfind(|(matcher, _)| match matcher {
            Matcher::Name(wanted) => kind.names.iter().any(|name| letters(name) == *wanted),
            Matcher::Value(wanted) => kind.value == *wanted,
            Matcher::Layer(wanted) => letters(&layer.name) == *wanted,
        });
        if let Some((_, tile)) = rule {
            return *tile;
        }
        let only_a_tag = match kind.names.first() {
            None if layer.of_tiles => Tile::EMPTY,
            name => Tile::EMPTY.tagged(name.unwrap_or(&layer.name)),
        };
        if layer.reason == Reason::NotChosen {
            return only_a_tag;
        }
        let unknown = if layer.makes_walls { Tile::SOLID } else { only_a_tag };
        let by_shape = kind.shape.map(Tile::new);
        if self.ignores_words {
            return by_shape.unwrap_or(unknown);
        }

        let names: Vec<_> = kind.names.iter().map(|name| Words::of(name)).collect();
        let layer_name_counts = layer.reason != Reason::Chosen && (layer.of_tiles || names.is_empty());
        let by_layer = || by_name(&Words::of(&layer.name)).filter(|_| layer_name_counts);
        let tile = names.iter().find_map(by_name).or(by_shape).or_else(by_layer).unwrap_or(unknown);
        let is_wall = matches!(tile.shape(), Shape::Solid | Shape::Slope(_));
        let says_no = || layer.reason == Reason::SaysNo || names.iter().any(Words::says_no);
        if is_wall && says_no() { only_a_tag } else { tile }
    }
}

fn by_name(words: &Words) -> Option<Tile> {
    let slopes = [
        ("slopeuplow", Slope::UpLow),
        ("slopeuphigh", Slope::UpHigh),
        ("slopedownhigh", Slope::DownHigh),
        ("slopedownlow", Slope::DownLow),
        ("slopeup", Slope::Up),
        ("slopedown", Slope::Down),
    ];
    if let Some((_, slope)) = slopes.into_iter().find(|(word, _)| words.has(&[word])) {
        Some(Tile::new(Shape::Slope(slope)))
    } else if words.has(&["wall", "solid"]) {
        None
    } else if words.has(&["ladder"]) {
        Some(Tile::new(Shape::Ladder))
    } else if words.has(&["oneway", "platform", "jumpthrough"]) {
        Some(Tile::new(Shape::OneWay))
    } else {
        let tags = [("water", "water"), ("lava", "lava"), ("spike", "spikes")];
        tags.into_iter().find(|(word, _)| words.has(&[word])).map(|(_, tag)| Tile::EMPTY.tagged(tag))
    }
}
