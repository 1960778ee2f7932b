//! A second look at each level once it is read: what its layers became, and where its walls may not be the ones
//! that the designer meant. It only tells. It never changes a reading.

use std::collections::BTreeSet;

use quadrille_physics::{Shape, Tile};

use super::context::Import;
use crate::{
    LayerReport, Level, TileRules,
    model::{
        MAX_KINDS, Parts,
        layers::Reason,
        rules::SHAPE_WORDS,
        terrain::{Kind, ValueLayer},
        words::{WALLS, Words},
    },
};

const CHOOSE: &str =
    "name the solid layer \"Collisions\", or choose it with `Importer::solid` (`--solid` in the demos)";
const FLOORS: [&str; 9] = ["ground", "floor", "grass", "path", "road", "background", "empty", "air", "sky"];

/// The report on a layer, given the collision that was read from it.
pub(super) fn report(name: &str, reason: Reason, has_objects: bool, painted: &[ValueLayer]) -> LayerReport {
    let tiles: Vec<Tile> = painted.iter().flat_map(|layer| layer.palette(&TileRules::default())).collect();
    let has = |test: fn(Shape) -> bool| tiles.iter().any(|tile| *tile != Tile::EMPTY && test(tile.shape()));
    let parts = [
        ("walls", has(|shape| shape == Shape::Solid)),
        ("slopes", has(|shape| matches!(shape, Shape::Slope(_)))),
        ("one-way platforms", has(|shape| shape == Shape::OneWay)),
        ("ladders", has(|shape| shape == Shape::Ladder)),
        ("tags", has(|shape| shape == Shape::Empty)),
        ("objects", has_objects),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|part| part.1).map(|part| part.0).collect();
    let became = if parts.is_empty() { "scenery".into() } else { parts.join(", ") };
    LayerReport { name: name.into(), became, rule: reason.describe() }
}

pub(super) fn warn_of_doubts(import: &mut Import, level: &Level) {
    let parts = level.parts();
    // These name no level, so that each is given once for a whole project.
    import.warnings.extend(rival_layers(parts));
    import.warnings.extend(parts.terrain.layers.iter().filter_map(solid_floor));
    import.warnings.extend(buried_words(parts));
    let of_level = no_walls(level).into_iter().chain(lost_tags(level));
    import.warnings.extend(of_level.map(|warning| format!("level {:?}: {warning}", level.name())));
}

fn solid_kinds(layer: &ValueLayer) -> impl Iterator<Item = &Kind> {
    let tiles = layer.palette(&TileRules::default());
    layer.kinds.iter().zip(tiles).filter(|(_, tile)| tile.shape() == Shape::Solid).map(|(kind, _)| kind)
}

fn has_walls(layer: &ValueLayer) -> bool {
    solid_kinds(layer).next().is_some()
}

fn no_walls(level: &Level) -> Option<String> {
    let may_have_walls = level.parts().terrain.layers.iter().any(has_walls);
    if may_have_walls && level.tiles(&TileRules::default()).any(|(_, tile)| tile.shape() == Shape::Solid) {
        return None;
    }
    let names: Vec<_> = level.layers().iter().map(|layer| format!("{:?}", layer.name)).collect();
    let names = if names.is_empty() { "none".into() } else { names.join(", ") };
    Some(format!("no cell is solid. Its layers: {names}. If one holds its walls, {CHOOSE}"))
}

/// Several layers that were each guessed to hold the walls. One of them is often only art, or the floor.
fn rival_layers(level: &Parts) -> Option<String> {
    let is_guess = |layer: &&ValueLayer| matches!(layer.reason, Reason::NamedForWalls | Reason::AnyIntGrid);
    let describe = |layer: &ValueLayer| {
        let kind = match () {
            _ if layer.of_objects => "object",
            _ if layer.of_tiles => "tile",
            _ => "IntGrid",
        };
        format!("the {kind} layer {:?}", layer.name)
    };
    let guesses = level.terrain.layers.iter().filter(is_guess).filter(|layer| has_walls(layer));
    let rivals = Vec::from_iter(guesses.map(describe).collect::<BTreeSet<_>>());
    (rivals.len() > 1)
        .then(|| format!("{} each make walls. If one is only art, {CHOOSE}", rivals.join(" and ")))
}

/// An IntGrid value that is solid only for want of a meaning, beside one that is called a wall.
fn solid_floor(layer: &ValueLayer) -> Option<String> {
    if layer.of_tiles {
        return None;
    }
    let names = || solid_kinds(layer).filter_map(|kind| kind.names.first());
    let is_wall = |name: &&String| Words::of(name).has(&WALLS) || Words::of(name).is_for_collision();
    let wall = names().find(is_wall)?;
    let is_doubtful = |name: &&String| layer.reason == Reason::AnyIntGrid || Words::of(name).has(&FLOORS);
    let other = names().filter(|name| !is_wall(name)).find(is_doubtful)?;
    Some(format!(
        "layer {:?}: {other:?} is solid, as {wall:?} is. If it is a floor to walk over, add \"no_collision\" to its \
         name or use `TileRules::with({other:?}, Tile::EMPTY)`. If it is a wall, add \"solid\" to its name",
        layer.name
    ))
}

/// Names that mean nothing only because their words run together.
fn buried_words(level: &Parts) -> Vec<String> {
    let warning = |what: &str, name: &str, word: &str| {
        format!(
            "{what} {name:?}: {word:?} is only part of a word, so it is ignored. Set it apart if it is meant"
        )
    };
    let mut warnings = Vec::new();
    for layer in level.layers.iter().filter(|layer| layer.rule == Reason::Unmarked.describe()) {
        let words = Words::of(&layer.name);
        let buried = words.buried(&["collision", "collider", "solid", "wall", "obstacle"]);
        let is_scenery =
            ["back", "bg", "deco", "paper"].iter().any(|part| layer.name.to_lowercase().contains(part));
        warnings.extend(buried.filter(|_| !is_scenery).map(|word| warning("layer", &layer.name, word)));
    }
    // These would be walls.
    for name in level.terrain.layers.iter().flat_map(solid_kinds).flat_map(|kind| &kind.names) {
        let words = Words::of(name);
        let buried = words.buried(&SHAPE_WORDS).filter(|_| !words.has(&WALLS));
        warnings.extend(buried.map(|word| warning("value", name, word)));
    }
    warnings
}

fn lost_tags(level: &Level) -> Option<String> {
    // A tag can be on each of ten shapes, so fewer names than this cannot be too many.
    let kinds = level.parts().terrain.layers.iter().flat_map(|layer| &layer.kinds);
    let may_overflow = kinds.filter(|kind| !kind.names.is_empty()).count() > MAX_KINDS / 16;
    (may_overflow && level.whole_map(&TileRules::default()).is_none())
        .then(|| format!("it has over {MAX_KINDS} kinds of tile, so the last ones lose their tags"))
}
