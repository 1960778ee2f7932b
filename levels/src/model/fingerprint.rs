//! Replays store the fingerprint, so what is hashed here, and in what order, must not change.

use glam::Vec2;
use quadrille_physics::Shape;
use xxhash_rust::xxh3::Xxh3;

use crate::{
    Field, Fields,
    model::{Parts, layers::Reason},
};

pub(crate) fn of(level: &Parts) -> u64 {
    let mut hash = Hash(Xxh3::new());
    let (terrain, position) = (&level.terrain, level.world_position);
    hash.ints([level.pixels.x, level.pixels.y, terrain.grid]).ints(position.to_array());
    hash.list(&terrain.layers, |hash, layer| {
        hash.text(&layer.name).ints([layer.grid, layer.size.x, layer.makes_walls.into()]);
        if matches!(layer.reason, Reason::Chosen | Reason::NotChosen) {
            hash.text("chosen by the game");
        }
        hash.ints(layer.offset.to_array()).list(&layer.kinds, |hash, kind| {
            hash.ints([kind.value]).list(&kind.names, |hash, name| hash.text(name));
            if layer.of_tiles {
                hash.ints(kind.flips).ints([kind.shape.map_or(-1, shape_number)]);
            }
            hash
        });
        hash.list(layer.cells.chunk_by(|a, b| a == b), |hash, run| {
            hash.ints([run[0].into(), run.len() as i64])
        })
    });
    hash.list(&level.objects, |hash, object| {
        hash.text(&object.name)
            .text(&object.id)
            .text(&object.layer)
            .list(&object.tags, |hash, tag| hash.text(tag));
        if !object.label.is_empty() || object.rotation != 0.0 || !object.points.is_empty() {
            hash.text(&object.label).float(object.rotation.into());
            hash.list(&object.points, |hash, point| hash.point(*point));
        }
        hash.point(object.position).point(object.size).point(object.pivot).fields(&object.fields)
    });
    hash.list(&level.neighbors, |hash, neighbor| hash.text(&neighbor.level).ints([neighbor.side as u8]));
    hash.fields(&level.fields).0.digest()
}

fn shape_number(shape: Shape) -> i64 {
    match shape {
        Shape::Solid => 1,
        Shape::OneWay => 2,
        Shape::Ladder => 3,
        Shape::Slope(slope) => 16 + slope as i64,
        _ => 0,
    }
}

struct Hash(Xxh3);

impl Hash {
    fn ints<const N: usize>(&mut self, values: [impl Into<i64>; N]) -> &mut Self {
        self.0.update(values.map(|value| value.into().to_le_bytes()).as_flattened());
        self
    }

    fn float(&mut self, value: f64) -> &mut Self {
        // Adding zero turns -0 into 0.
        self.ints([(value + 0.0).to_bits() as i64])
    }

    fn point(&mut self, point: Vec2) -> &mut Self {
        self.float(point.x.into()).float(point.y.into())
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.ints([text.len() as i64]).0.update(text.as_bytes());
        self
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        each: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for item in items {
            each(self.ints([1]), item);
        }
        self.ints([0])
    }

    fn fields(&mut self, fields: &Fields) -> &mut Self {
        self.list(fields.iter(), |hash, (name, field)| hash.text(name).field(field))
    }

    fn field(&mut self, field: &Field) -> &mut Self {
        match field {
            Field::Null => self.text("null"),
            Field::Bool(value) => self.text("bool").ints([*value]),
            Field::Int(value) => self.text("int").ints([*value]),
            Field::Float(value) => self.text("float").float(*value),
            Field::Text(text) => self.text("text").text(text),
            Field::Enum(text) => self.text("enum").text(text),
            Field::File(text) => self.text("file").text(text),
            Field::Color(rgba) => self.text("color").ints(rgba.0),
            Field::Point(point) => self.text("point").point(*point),
            Field::Art(_) => self.text("art"),
            Field::Reference { level, object } => self.text("reference").text(level).text(object),
            Field::Array(items) => self.text("array").list(items, Self::field),
        }
    }
}
