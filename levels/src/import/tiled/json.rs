//! Tiled's JSON as [`Node`]s. Values stay raw text until they are wanted, so a layer's array is read as CSV.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::node::{Budget, Node};
use crate::{
    error::{Result, fail},
    import::context::json,
};

type Members<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn parse(text: &str, tag: &str) -> Result<Node> {
    json::<&RawValue>(text)?;
    if !text.trim_start().starts_with('{') {
        fail!("it is not a Tiled {tag}: it is not a JSON object");
    }
    node(text, tag, 0, &mut Budget::default())
}

/// The whole file is valid JSON by now, so only the kind of a value can be wrong.
fn part<'a, T: serde::Deserialize<'a>>(text: &'a str, what: &str) -> Result<T> {
    match serde_json::from_str(text) {
        Ok(value) => Ok(value),
        Err(_) => fail!("its {what} should not be {text:.40}"),
    }
}

fn node(text: &str, tag: &str, depth: usize, budget: &mut Budget) -> Result<Node> {
    let mut own = budget.node(tag, depth)?;
    for (key, value) in part::<Members>(text, tag)? {
        let value = value.get();
        let child = match (&*key, value.chars().next()) {
            (_, Some('n')) => continue,
            ("layers", _) => "layer",
            ("tilesets" | "tileset", _) => "tileset",
            ("objects" | "object", _) => "object",
            ("chunks", _) => "chunk",
            ("animation", _) => "frame",
            ("tiles" | "properties", Some('{')) => fail!("it is too old: save it in Tiled 1.2 or later"),
            ("tiles", _) => "tile",
            ("properties", _) => "property",
            ("value", Some('[')) => "item",
            ("objectgroup" | "tileoffset" | "text", Some('{')) => &key,
            ("value", Some('{')) => {
                own.children = members(value, depth + 1, budget)?;
                continue;
            }
            _ => {
                own.set(&key, attribute(&key, value)?)?;
                continue;
            }
        };
        let items = if value.starts_with('{') { vec![part(value, &key)?] } else { part(value, &key)? };
        for item in items.into_iter().map(RawValue::get) {
            own.children.push(node(item, child, depth + 1, budget)?);
        }
    }
    if (tag == "layer" || depth == 0) && !matches!(own.text("type"), "" | "tilelayer") {
        own.tag = own.text("type").into();
    }
    Ok(own)
}

fn attribute(key: &str, value: &str) -> Result<String> {
    Ok(match (key, value.chars().next()) {
        (_, Some('"')) => part(value, key)?,
        ("data", Some('[')) => value[1..value.len() - 1].into(),
        ("polygon" | "polyline", _) => {
            let points: Vec<Members> = part(value, key)?;
            let axis = |point: &Members, name| point.get(name).map_or("", |number| number.get()).to_owned();
            points.iter().map(|point| format!("{},{} ", axis(point, "x"), axis(point, "y"))).collect()
        }
        _ => whole(value).into(),
    })
}

/// Some JSON writers give every number a point.
pub(super) fn whole(number: &str) -> &str {
    number.strip_suffix(".0").unwrap_or(number)
}

/// The members of a class, which JSON stores without their types.
fn members(text: &str, depth: usize, budget: &mut Budget) -> Result<Vec<Node>> {
    let member = |(name, value): (String, &RawValue)| {
        let mut own = untyped(value.get(), "property", depth, budget)?;
        own.set("name", name)?;
        Ok(own)
    };
    part::<Members>(text, "value")?.into_iter().map(member).collect()
}

fn untyped(value: &str, tag: &str, depth: usize, budget: &mut Budget) -> Result<Node> {
    let mut own = budget.node(tag, depth)?;
    let kind = match value.chars().next() {
        Some('{') => "class",
        Some('[') => "list",
        Some('t' | 'f') => "bool",
        Some('-' | '0'..='9') => "float",
        _ => "string",
    };
    own.set("type", kind)?;
    match kind {
        "class" => own.children = members(value, depth + 1, budget)?,
        "list" => {
            for item in part::<Vec<&RawValue>>(value, "list")?.into_iter().map(RawValue::get) {
                // An item that is an object says its own type.
                let read = if item.starts_with('{') { node } else { untyped };
                own.children.push(read(item, "item", depth + 1, budget)?);
            }
        }
        _ => own.set("value", attribute("value", value)?)?,
    }
    Ok(own)
}
