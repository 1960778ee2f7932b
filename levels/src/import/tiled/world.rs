//! `.world` files, which lay maps out beside one another.

use std::path::Path;

use glam::{I64Vec2, IVec2};
use regex_lite::Regex;
use serde::Deserialize;

use crate::{
    Level, LevelError, Neighbor, Side,
    error::{Result, fail},
    import::{
        context::{Import, json},
        paths::beside,
    },
    model::Parts,
};

const MAX_MAPS: usize = 4096;

#[derive(Deserialize)]
#[serde(expecting = "a Tiled world")]
struct World {
    #[serde(default)]
    maps: Vec<Map>,
    #[serde(default)]
    patterns: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Map {
    file_name: String,
    #[serde(default)]
    x: f64,
    #[serde(default)]
    y: f64,
}

/// Takes in every map beside the world whose name matches, and places it by the two numbers in that name.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    #[serde(default)]
    offset_x: f64,
    #[serde(default)]
    offset_y: f64,
}

impl Pattern {
    fn maps(&self, files: &[String]) -> Result<Vec<Map>> {
        let regex = Regex::new(&self.regexp).map_err(LevelError::new)?;
        if regex.captures_len() != 3 {
            fail!("it must capture two numbers, for x and y");
        }
        let place = |file: &String| {
            let captures = regex.captures(file)?;
            let number = |group: usize| captures.get(group)?.as_str().parse::<i32>().ok().map(f64::from);
            let x = number(1)? * self.multiplier_x.unwrap_or(1.0) + self.offset_x;
            let y = number(2)? * self.multiplier_y.unwrap_or(1.0) + self.offset_y;
            Some(Map { file_name: file.clone(), x, y })
        };
        Ok(files.iter().filter_map(place).collect())
    }
}

pub(in crate::import) fn levels(import: &mut Import, file: &str, text: &str) -> Result<Vec<Level>> {
    let maps = list_maps(import, file, json(text)?)?;
    let mut levels = Vec::new();
    for map in &maps {
        // Two folders may each have a `cave.tmx`.
        let name = stem(&map.file_name);
        let is_unique = maps.iter().filter(|other| stem(&other.file_name) == name).count() == 1;
        let id = if is_unique { name } else { &map.file_name };
        let level = load(import, file, map, id);
        let mut level = level.map_err(|error| error.at(format_args!("map {:?}", map.file_name)))?;
        level.world = stem(file).into();
        levels.push(level);
    }
    for index in 0..levels.len() {
        let others = levels.iter().enumerate().filter(|(other, _)| *other != index);
        let neighbor = |(_, other): (usize, &Parts)| {
            side_of(other, &levels[index]).map(|side| Neighbor { level: other.id.clone(), side })
        };
        let neighbors: Vec<_> = others.filter_map(neighbor).collect();
        import.spend(neighbors.iter().map(|neighbor| size_of::<Neighbor>() + neighbor.level.len()).sum())?;
        levels[index].neighbors = neighbors;
    }
    Ok(levels.into_iter().map(Level::new).collect())
}

fn list_maps(import: &Import, file: &str, world: World) -> Result<Vec<Map>> {
    let mut maps = world.maps;
    if !world.patterns.is_empty() {
        let files = import.list(&beside(file, "."))?;
        for pattern in world.patterns.iter().take_while(|_| !files.is_empty()) {
            let found = pattern.maps(&files);
            maps.extend(found.map_err(|error| error.at(format_args!("pattern {:?}", pattern.regexp)))?);
            if maps.len() > MAX_MAPS {
                break;
            }
        }
    }
    if maps.len() > MAX_MAPS {
        fail!("it is over the limit of {MAX_MAPS} maps");
    }
    Ok(maps)
}

fn stem(path: &str) -> &str {
    let name = path.rsplit('\\').next().unwrap_or(path);
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}

fn load(import: &mut Import, world: &str, map: &Map, id: &str) -> Result<Parts> {
    let file = import.beside(world, &map.file_name);
    let bytes = import.read(&file)?;
    // The map's own warnings are set apart, to be given its name.
    let earlier = std::mem::take(&mut import.warnings);
    let level = super::level(import, &file, id, &bytes);
    let own = std::mem::replace(&mut import.warnings, earlier);
    import.warnings.extend(own.iter().map(|warning| format!("{}: {warning}", map.file_name)));

    let mut level = level.map_err(|error| error.in_file(&file))?;
    level.name = stem(&map.file_name).into();
    level.world_position = level.world_position.saturating_add(IVec2::new(map.x as i32, map.y as i32));
    Ok(level)
}

/// Where `other` lies as seen from `level`, if they touch.
fn side_of(other: &Parts, level: &Parts) -> Option<Side> {
    let start = other.world_position.as_i64vec2() - level.world_position.as_i64vec2();
    let end = start + other.pixels.as_i64vec2();
    let size = level.pixels.as_i64vec2();
    if end.cmplt(I64Vec2::ZERO).any() || start.cmpgt(size).any() {
        return None;
    }
    let along = |axis: usize| i8::from(start[axis] == size[axis]) - i8::from(end[axis] == 0);
    Some(match (along(0), along(1)) {
        (0, -1) => Side::North,
        (1, 0) => Side::East,
        (0, 1) => Side::South,
        (-1, 0) => Side::West,
        (1, -1) => Side::NorthEast,
        (1, 1) => Side::SouthEast,
        (-1, 1) => Side::SouthWest,
        (-1, -1) => Side::NorthWest,
        _ => Side::Overlap,
    })
}
