//! Levels drawn in text.

mod art;

use std::collections::BTreeSet;

use glam::{UVec2, Vec2};

use crate::{
    Level, LevelError, Object, Project,
    error::{Result, fail},
    import::review,
    model::{
        Parts,
        layers::Reason,
        terrain::{self, Kind, Terrain, ValueLayer},
    },
};

const GRID: u32 = 16;
const MAX_OBJECTS: usize = 1 << 20;

/// What a character paints. The numbers are the values that `TileRules` sees.
#[derive(Clone, Copy, PartialEq)]
enum Block {
    Air,
    Wall,
    Platform,
    Ladder,
    SlopeUp,
    SlopeDown,
}

const NAMES: [&str; 6] = ["", "wall", "one_way", "ladder", "slope_up", "slope_down"];

impl Level {
    /// Reads a level drawn in text, one character for each 16-pixel cell. It comes with its own scenery.
    ///
    /// | Character | Meaning | Name for [`TileRules`](crate::TileRules) |
    /// |---|---|---|
    /// | `.` or space | nothing | |
    /// | `#` | wall | `wall` |
    /// | `-` | one-way platform | `one_way` |
    /// | `H` | ladder | `ladder` |
    /// | `/`, `\` | slopes | `slope_up`, `slope_down` |
    /// | any other | an [`Object`] of that name, standing on its cell's floor | |
    ///
    /// Indentation that all rows share is dropped, as are blank lines at either end. Short rows are padded.
    ///
    /// In a doctest, rustdoc strips the `#` that starts a row: start such rows with a dot.
    ///
    /// ```
    /// # use quadrille_levels::Level;
    /// let level = Level::from_ascii("
    ///     ..@
    ///     .####.")?;
    /// assert_eq!(level.size().to_array(), [6, 2]);
    /// assert_eq!(level.object("@").unwrap().position().to_array(), [2.5, 1.0]);
    /// # Ok::<(), quadrille_levels::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If the text is blank, is over the limits, or has a tab or another invisible character in a row.
    pub fn from_ascii(text: &str) -> Result<Self> {
        level("ASCII level", "Level", text)
    }
}

impl Project {
    /// Several levels [drawn in text](Level::from_ascii), each as its name and its text. They are not neighbors:
    /// [`CurrentLevel`](crate::CurrentLevel) goes from one to another by name.
    ///
    /// # Errors
    /// As [`Level::from_ascii`], or if there is no level or two have one name.
    pub fn from_ascii(levels: &[(&str, &str)]) -> Result<Self> {
        let mut names = BTreeSet::new();
        if let Some((name, _)) = levels.iter().find(|(name, _)| !names.insert(name)) {
            fail!("two ASCII levels are named {name:?}");
        }
        if levels.is_empty() {
            fail!("a project needs at least one level");
        }
        let levels = levels.iter().map(|(name, text)| level(&format!("ASCII level {name:?}"), name, text));
        Ok(Self::of_levels(levels.collect::<Result<_>>()?))
    }
}

pub(super) fn level(file: &str, name: &str, text: &str) -> Result<Level> {
    parse(name, text.trim_start_matches('\u{feff}')).map_err(|error| error.in_file(file))
}

fn parse(name: &str, text: &str) -> Result<Level> {
    let lines =
        (1_usize..).zip(text.trim_end().lines().map(str::trim_end)).skip_while(|(_, line)| line.is_empty());
    let indents = lines.clone().filter_map(|(_, line)| line.find(|c| c != ' ' && c != '\t'));
    let Some(indent) = indents.min() else { fail!("it has no rows") };
    let rows = lines.map(|(number, line)| (number, line.get(indent..).unwrap_or("")));
    let width = rows.clone().map(|(_, row)| row.chars().count()).max().unwrap_or(0);
    let size = terrain::check_size(width as u64, rows.clone().count() as u64)?;

    let (mut blocks, mut objects) = (vec![Block::Air; (size.x * size.y) as usize], Vec::new());
    for (y, (number, row)) in rows.enumerate() {
        for (x, letter) in row.chars().enumerate() {
            let refuse = |cause| {
                Err(LevelError::new(cause).at(format_args!("line {number}, column {}", indent + x + 1)))
            };
            blocks[y * width + x] = match letter {
                '.' | ' ' | '\u{a0}' => Block::Air,
                '#' => Block::Wall,
                '-' => Block::Platform,
                'H' => Block::Ladder,
                '/' => Block::SlopeUp,
                '\\' => Block::SlopeDown,
                _ if letter.is_control() || letter.is_whitespace() => {
                    return refuse(format!("{letter:?} is not one cell wide: use spaces or dots"));
                }
                _ if objects.len() == MAX_OBJECTS => {
                    return refuse(format!("there are more objects than the limit of {MAX_OBJECTS}"));
                }
                _ => {
                    objects.push(object(letter, x, y));
                    Block::Air
                }
            };
        }
    }

    let reason = Reason::NamedForCollision;
    let mut layer = ValueLayer {
        name: "Collisions".into(),
        grid: GRID,
        size,
        makes_walls: true,
        reason,
        ..Default::default()
    };
    layer.fill(blocks.iter().map(|&block| block as u32), |value| {
        Ok(Kind { value, names: vec![NAMES[value as usize].into()], ..Kind::default() })
    })?;
    let pixels: UVec2 = size * GRID;
    Ok(Level::new(Parts {
        name: name.into(),
        id: name.into(),
        pixels,
        layers: vec![review::report(&layer.name, reason, !objects.is_empty(), std::slice::from_ref(&layer))],
        terrain: Terrain { layers: vec![layer], ..Terrain::new(pixels, GRID)? },
        scenery: art::scenery(&blocks, width),
        tile_count: blocks.iter().filter(|&&block| block != Block::Air).count(),
        objects,
        ..Parts::default()
    }))
}

fn object(letter: char, x: usize, y: usize) -> Object {
    let pivot = Vec2::new(0.5, 1.0);
    let position = Vec2::new(x as f32, y as f32) + pivot;
    Object {
        name: letter.into(),
        id: format!("{x},{y}"),
        position,
        size: Vec2::ONE,
        pivot,
        ..Object::default()
    }
}
