//! The one form that both TMX and JSON are read into. It has TMX's names for elements, and JSON's flatness.

use std::{fmt::Display, str::FromStr};

use glam::Vec2;
use quadrille_render::Rgba;

use super::{json, xml};
use crate::{
    LevelError,
    error::{Result, fail},
    import::context::{self},
};

const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 1 << 21;
const MAX_ATTRIBUTES: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Node {
    pub tag: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
}

/// Counts a file's elements against the limits.
#[derive(Default)]
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn node(&mut self, tag: &str, depth: usize) -> Result<Node> {
        self.0 += 1;
        if depth > MAX_DEPTH {
            fail!("it is nested over the limit of {MAX_DEPTH} deep");
        } else if self.0 > MAX_NODES {
            fail!("it is over the limit of {MAX_NODES} elements");
        }
        Ok(Node { tag: tag.into(), ..Node::default() })
    }
}

impl Node {
    /// Reads a file that should hold a `map`, a `tileset` or a `template`.
    pub(super) fn parse(bytes: &[u8], tag: &str) -> Result<Self> {
        let text = context::text(bytes)?;
        let root = match text.trim_start().chars().next() {
            None => fail!("the file is empty"),
            Some('<') => xml::parse(text)?,
            Some(_) => json::parse(text, tag)?,
        };
        if root.tag != tag {
            fail!("it is not a Tiled {tag}: it holds a {:?}", root.tag);
        }
        Ok(root)
    }

    pub(super) fn set(&mut self, name: &str, value: impl Into<String>) -> Result<()> {
        if self.attributes.len() == MAX_ATTRIBUTES {
            fail!("an element is over the limit of {MAX_ATTRIBUTES} attributes");
        }
        self.attributes.push((name.into(), value.into()));
        Ok(())
    }

    pub(super) fn into_attributes(self) -> Vec<(String, String)> {
        self.attributes
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().rfind(|attribute| attribute.0 == name).map(|attribute| &*attribute.1)
    }

    pub(super) fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Node> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub(super) fn child(&self, tag: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// `""` if it is not there.
    pub(super) fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or("")
    }

    /// Tiled 1.9 wrote `class` where the versions before and after it write `type`.
    pub(super) fn class(&self) -> Option<&str> {
        self.get("class").or(self.get("type")).filter(|class| !class.is_empty())
    }

    pub(super) fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| matches!(value.trim(), "1" | "true"))
    }

    pub(super) fn int<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            let wrong = |error| LevelError::new(format!("its {name} of {text:?} is not valid: {error}"));
            text.trim().parse().map_err(wrong)
        };
        self.get(name).map(parse).transpose()
    }

    pub(super) fn required<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        self.int(name)?.ok_or_else(|| LevelError::new(format!("it has no {name}")))
    }

    pub(super) fn float(&self, name: &str, default: f32) -> Result<f32> {
        self.get(name).map_or(Ok(default), |text| number(name, text))
    }

    pub(super) fn pair(&self, [x, y]: [&str; 2], default: Vec2) -> Result<Vec2> {
        Ok(Vec2::new(self.float(x, default.x)?, self.float(y, default.y)?))
    }

    /// The corners of a `polygon` or a `polyline`.
    pub(super) fn points(&self, name: &str) -> Result<Vec<Vec2>> {
        let point = |pair: &str| {
            let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
            Ok(Vec2::new(number(name, x)?, number(name, y)?))
        };
        self.text(name).split_whitespace().map(point).collect()
    }

    /// From `#aarrggbb` or `#rrggbb`.
    pub(super) fn color(&self, name: &str) -> Result<Option<Rgba>> {
        let digits = self.text(name).trim().trim_start_matches('#');
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (0, _) => Ok(None),
            (6, Ok(rgb)) => Ok(Some(rgb.into())),
            (8, Ok(argb)) => Ok(Some(Rgba(argb.rotate_left(8).to_be_bytes()))),
            _ => fail!("its {name} of {:?} is not a #rrggbb or #aarrggbb color", self.text(name)),
        }
    }
}

/// Bounded, so that sums and products of them stay finite.
fn number(name: &str, text: &str) -> Result<f32> {
    match text.trim().parse::<f32>() {
        Ok(number) if number.abs() <= 1e9 => Ok(number),
        _ => fail!("its {name} of {text:?} is not a number within a billion of 0"),
    }
}
