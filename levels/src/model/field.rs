use std::ops::Index;

use glam::Vec2;
use quadrille_render::Rgba;

/// A value that the designer gave to an object or a level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Field {
    /// Left empty, or not there.
    Null,
    /// On or off.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any number.
    Float(f64),
    /// One line or several.
    Text(String),
    /// The name of one of an enum's values.
    Enum(String),
    /// A path with forward slashes, from the project's folder.
    File(String),
    /// A color.
    Color(Rgba),
    /// A place in the level, in cells. For a grid point, it is that cell's center.
    Point(Vec2),
    /// A tile, as an index into the level's [`Scenery::art`](quadrille_render::Scenery::art).
    Art(u32),
    /// Another object.
    Reference {
        /// The id of its level.
        level: String,
        /// Its own id.
        object: String,
    },
    /// Several values.
    Array(Vec<Field>),
}

impl Field {
    /// The value of a `Bool`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The value of an `Int`.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(value) = *self { Some(value) } else { None }
    }

    /// The value of a `Float` or an `Int`.
    pub fn as_float(&self) -> Option<f32> {
        if let Self::Float(value) = *self {
            Some(value as f32)
        } else {
            self.as_int().map(|value| value as f32)
        }
    }

    /// The value of a `Text`, an `Enum` or a `File`.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) | Self::Enum(text) | Self::File(text) = self { Some(text) } else { None }
    }

    /// The value of a `Color`.
    pub fn as_color(&self) -> Option<Rgba> {
        if let Self::Color(color) = *self { Some(color) } else { None }
    }

    /// The value of a `Point`.
    pub fn as_point(&self) -> Option<Vec2> {
        if let Self::Point(point) = *self { Some(point) } else { None }
    }

    /// The items of an `Array`, nothing for `Null`, and any other value by itself.
    pub fn items(&self) -> &[Field] {
        match self {
            Self::Array(items) => items,
            Self::Null => &[],
            one => std::slice::from_ref(one),
        }
    }
}

/// Fields by name. Indexing gives [`Field::Null`] for a name that is not there.
///
/// ```
/// # let level = quadrille_levels::Level::from_ascii("e")?;
/// # let enemy = &level.objects()[0];
/// let speed = enemy.fields()["speed"].as_float().unwrap_or(2.0);
/// assert_eq!(speed, 2.0);
/// # Ok::<(), quadrille_levels::LevelError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(Vec<(String, Field)>);

impl Fields {
    pub(crate) fn new(mut fields: Vec<(String, Field)>) -> Self {
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        Self(fields)
    }

    /// Every name and value, sorted by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Field)> {
        self.0.iter().map(|(name, field)| (name.as_str(), field))
    }
}

impl Index<&str> for Fields {
    type Output = Field;

    fn index(&self, name: &str) -> &Field {
        self.iter().find(|field| field.0 == name).map_or(&Field::Null, |field| field.1)
    }
}
