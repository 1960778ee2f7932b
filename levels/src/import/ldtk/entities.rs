//! Turns LDtk's entities into objects, and its fields into typed values.

use glam::{IVec2, UVec2, Vec2};
use serde::Deserialize;
use serde_json::Value;

use super::{Builder, defined, json, opacity_byte};
use crate::{
    Field, Fields, LevelError, Object,
    error::{Result, fail},
    import::paths::normalize,
};

/// The grid size and offset, in pixels, of the layer whose cells a point counts.
type PointGrid = (u32, IVec2);

impl Builder<'_, '_> {
    pub(super) fn entities(&mut self, layer: &json::Layer) -> Result<()> {
        self.import.spend(layer.entity_instances.len() * size_of::<Object>())?;
        for entity in &layer.entity_instances {
            let object = self.entity(entity, layer);
            self.level.objects.push(
                object.map_err(|error| error.at(format!("entity {:?} at {}", entity.name, entity.px)))?,
            );
        }
        Ok(())
    }

    fn entity(&mut self, entity: &json::Entity, layer: &json::Layer) -> Result<Object> {
        let def = defined(&self.defs.entities, "entity", entity.def_uid)?;
        self.import.spend(def.tags.iter().map(|tag| size_of::<String>() + tag.len()).sum())?;
        let (position, pivot) = (entity.px.as_vec2() + layer.offset().as_vec2(), entity.pivot);
        let (size, grid) = (UVec2::new(entity.width, entity.height), self.level.terrain.grid as f32);
        if !(pivot * size.as_vec2()).is_finite() {
            fail!("its pivot {pivot} is out of range");
        }
        let mut art = Vec::new();
        if let Some(rect) = &entity.tile {
            let source = self.source(rect)?;
            if self.sheet(rect.tileset_uid)?.0.rel_path.is_some() {
                art = self.fit(source, def, (position, size, pivot))?;
            }
        }
        for tile in &mut art {
            tile.opacity = opacity_byte(def.tile_opacity.unwrap_or(1.0) * layer.opacity);
        }
        Ok(Object {
            name: entity.name.clone(),
            id: entity.iid.clone().unwrap_or_else(|| self.level.objects.len().to_string()),
            layer: layer.name.clone(),
            tags: def.tags.clone(),
            position: position / grid,
            size: size.as_vec2() / grid,
            pivot,
            fields: self.fields(&entity.field_instances, (layer.grid, layer.offset()))?,
            color: entity.color.or(def.color).map(|color| color.0),
            art,
            ..Object::default()
        })
    }

    pub(super) fn fields(&mut self, fields: &[json::Field], points: PointGrid) -> Result<Fields> {
        let typed = fields.iter().map(|json::Field { name, kind, value }| {
            let field =
                self.field(kind, value, points).map_err(|error| error.at(format!("field {name:?}")))?;
            Ok((name.clone(), field))
        });
        typed.collect::<Result<_>>().map(Fields::new)
    }

    fn field(&mut self, kind: &str, value: &Value, points: PointGrid) -> Result<Field> {
        if value.is_null() {
            return Ok(Field::Null);
        }
        if let Some(kind) = kind.strip_prefix("Array<").and_then(|kind| kind.strip_suffix('>')) {
            let Some(items) = value.as_array() else { fail!("it should be an array") };
            return items
                .iter()
                .map(|item| self.field(kind, item, points))
                .collect::<Result<_>>()
                .map(Field::Array);
        }
        Ok(match kind {
            "Bool" => Field::Bool(read(value)?),
            "Int" => Field::Int(read(value)?),
            "Float" => Field::Float(read(value)?),
            "String" | "Multilines" => Field::Text(read(value)?),
            "FilePath" => Field::File(normalize(read(value)?)),
            "Color" => Field::Color(read::<json::Color>(value)?.0),
            "Point" => {
                let (json::Point { cx, cy }, (grid, offset)) = (read(value)?, points);
                let pixels =
                    (IVec2::new(cx, cy).as_vec2() + Vec2::splat(0.5)) * grid as f32 + offset.as_vec2();
                Field::Point(pixels / self.level.terrain.grid as f32)
            }
            "EntityRef" => {
                let json::Reference { entity_iid, level_iid } = read(value)?;
                Field::Reference { level: level_iid, object: entity_iid }
            }
            "Tile" => {
                let source = self.source(&read(value)?)?;
                Field::Art(self.art.index(source.paint(), source.size.as_vec2()))
            }
            _ if kind.contains("Enum") => Field::Enum(read(value)?),
            _ => {
                self.warn(format!("fields of type {kind:?} are not understood, and are left empty"));
                Field::Null
            }
        })
    }
}

fn read<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T> {
    T::deserialize(value).map_err(LevelError::new)
}
