//! LDtk projects: versions, worlds and separate level files.

mod entities;
mod json;
mod layers;
mod pictures;

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use crate::{
    Level, LevelError, Neighbor, Side,
    error::{Result, fail},
    import::context::{self, ArtTable, Import, Source, json as parse, opacity_byte},
    model::Parts,
};

const OLDEST: [u32; 3] = [0, 9, 3];

/// A project's definitions, by uid.
struct Definitions<'a> {
    file: &'a str,
    default_grid: u32,
    layers: BTreeMap<i64, &'a json::LayerDef>,
    tilesets: BTreeMap<i64, &'a json::Tileset>,
    entities: BTreeMap<i64, &'a json::EntityDef>,
}

/// One level under construction.
struct Builder<'a, 'loader> {
    import: &'a mut Import<'loader>,
    defs: &'a Definitions<'a>,
    art: ArtTable,
    /// The whole picture of each tileset used so far.
    sheets: BTreeMap<i64, Source>,
    level: Parts,
}

pub(super) fn levels(import: &mut Import, file: &str, text: &str) -> Result<Vec<Level>> {
    check_version(parse(text)?)?;
    let json::Project { defs, default_grid_size, world_layout, levels, worlds } = parse(text)?;
    let defs = Definitions {
        file,
        default_grid: default_grid_size.unwrap_or(16),
        layers: defs.layers.iter().map(|def| (def.uid, def)).collect(),
        tilesets: defs.tilesets.iter().map(|def| (def.uid, def)).collect(),
        entities: defs.entities.iter().map(|def| (def.uid, def)).collect(),
    };
    let mut built = Vec::new();
    for world in [json::World { identifier: String::new(), world_layout, levels }].into_iter().chain(worlds) {
        // Linear layouts store no positions: their levels follow one another.
        let direction = match world.world_layout.as_deref() {
            Some("LinearHorizontal") => Some(IVec2::X),
            Some("LinearVertical") => Some(IVec2::Y),
            _ => None,
        };
        let mut next = IVec2::ZERO;
        for entry in &world.levels {
            let mut level = load(import, &defs, entry).map_err(|error| error.at(place(entry)))?;
            level.world.clone_from(&world.identifier);
            if let Some(direction) = direction {
                level.world_position = next;
                next = next.saturating_add(direction * level.pixels.as_ivec2());
            }
            built.push(Level::new(level));
        }
    }
    Ok(built)
}

fn check_version(header: json::Header) -> Result<()> {
    let Some(version) = header.json_version else {
        fail!("it is not an LDtk project: it has no \"jsonVersion\"")
    };
    let numbers: Vec<u32> = version.split(['.', '-']).map_while(|number| number.parse().ok()).collect();
    if numbers[..] < OLDEST[..] {
        fail!("LDtk {version} is too old: open the project in LDtk 0.9.3 or later, and save it");
    }
    Ok(())
}

fn place(level: &json::Level) -> String {
    format!("level {:?}", level.identifier)
}

fn load(import: &mut Import, defs: &Definitions, entry: &json::Level) -> Result<Parts> {
    let (None, Some(stored)) = (&entry.layer_instances, &entry.external_rel_path) else {
        return build(import, defs, entry);
    };
    let file = import.beside(defs.file, stored);
    let bytes = import.read(&file)?;
    let level = context::text(&bytes).and_then(parse).map_err(|error| error.in_file(&file))?;
    build(import, defs, &level).map_err(|error| error.at(place(&level)).in_file(&file))
}

fn build(import: &mut Import, defs: &Definitions, json: &json::Level) -> Result<Parts> {
    let Some(layers) = &json.layer_instances else { fail!("it has neither layers nor a file of its own") };
    let level = Parts {
        name: json.identifier.clone(),
        id: json.iid.clone().unwrap_or_else(|| json.uid.to_string()),
        world_position: IVec2::new(json.world_x, json.world_y),
        pixels: UVec2::new(json.px_wid, json.px_hei),
        ..Parts::default()
    };
    let mut builder = Builder { import, defs, art: ArtTable::default(), sheets: BTreeMap::new(), level };
    builder.art.scenery.background = json.color.map(|color| color.0);
    let reasons = builder.reasons(layers)?;
    builder.choose_grid(layers, &reasons)?;
    builder.backdrop(json, -(layers.len() as i16) - 1).map_err(|error| error.at("background"))?;
    builder.layers(layers, &reasons)?;
    builder.level.fields =
        builder.fields(&json.field_instances, (builder.level.terrain.grid, IVec2::ZERO))?;
    for neighbor in &json.neighbors {
        let id = neighbor.level_iid.clone().or(neighbor.level_uid.map(|uid| uid.to_string()));
        match id.zip(side(&neighbor.dir)) {
            Some((level, side)) => builder.level.neighbors.push(Neighbor { level, side }),
            None => builder.warn(format!(
                "{}: a neighbor to the {:?} is not understood",
                place(json),
                neighbor.dir
            )),
        }
    }
    Ok(Parts { scenery: builder.art.scenery, ..builder.level })
}

fn side(direction: &str) -> Option<Side> {
    Some(match direction {
        "n" => Side::North,
        "e" => Side::East,
        "s" => Side::South,
        "w" => Side::West,
        "ne" => Side::NorthEast,
        "se" => Side::SouthEast,
        "sw" => Side::SouthWest,
        "nw" => Side::NorthWest,
        ">" => Side::Above,
        "<" => Side::Below,
        "o" => Side::Overlap,
        _ => return None,
    })
}

impl Builder<'_, '_> {
    fn warn(&mut self, warning: String) {
        self.import.warnings.insert(warning);
    }
}

fn defined<'a, T>(definitions: &BTreeMap<i64, &'a T>, what: &str, uid: i64) -> Result<&'a T> {
    definitions
        .get(&uid)
        .copied()
        .ok_or_else(|| LevelError::new(format!("the project has no {what} with uid {uid}")))
}
