//! The parts of LDtk's JSON that a running game needs. What came after 0.9.3 is optional.

use glam::{IVec2, UVec2, Vec2};
use quadrille_render::Rgba;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an LDtk project")]
pub(super) struct Header {
    pub json_version: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project {
    pub defs: Definitions,
    pub default_grid_size: Option<u32>,
    pub world_layout: Option<String>,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub identifier: String,
    pub world_layout: Option<String>,
    pub levels: Vec<Level>,
}

#[derive(Deserialize)]
pub(super) struct Definitions {
    pub layers: Vec<LayerDef>,
    pub tilesets: Vec<Tileset>,
    pub entities: Vec<EntityDef>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDef {
    pub uid: i64,
    #[serde(default)]
    pub int_grid_values: Vec<ValueDef>,
    #[serde(default)]
    pub parallax_factor_x: f32,
    #[serde(default)]
    pub parallax_factor_y: f32,
    pub parallax_scaling: Option<bool>,
    #[serde(default)]
    pub tile_pivot_x: f32,
    #[serde(default)]
    pub tile_pivot_y: f32,
}

#[derive(Deserialize)]
pub(super) struct ValueDef {
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub color: Color,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tileset {
    pub uid: i64,
    pub identifier: String,
    pub rel_path: Option<String>,
    pub px_wid: u32,
    pub px_hei: u32,
    pub tile_grid_size: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntityDef {
    pub uid: i64,
    pub color: Option<Color>,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub tile_render_mode: String,
    pub tile_opacity: Option<f32>,
    /// Top, right, bottom, left; or nothing.
    #[serde(default)]
    pub nine_slice_borders: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an LDtk level")]
pub(super) struct Level {
    pub identifier: String,
    pub uid: i64,
    pub iid: Option<String>,
    pub world_x: i32,
    pub world_y: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    #[serde(rename = "__bgColor")]
    pub color: Option<Color>,
    pub bg_rel_path: Option<String>,
    pub bg_pos: Option<String>,
    #[serde(default)]
    pub bg_pivot_x: f32,
    #[serde(default)]
    pub bg_pivot_y: f32,
    #[serde(rename = "__bgPos")]
    pub backdrop: Option<Backdrop>,
    pub external_rel_path: Option<String>,
    /// From front to back.
    pub layer_instances: Option<Vec<Layer>>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
    #[serde(default, rename = "__neighbours")]
    pub neighbors: Vec<Neighbor>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Backdrop {
    pub top_left_px: Vec2,
    pub scale: Vec2,
    pub crop_rect: [f32; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Neighbor {
    pub level_iid: Option<String>,
    pub level_uid: Option<i64>,
    pub dir: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid: u32,
    #[serde(rename = "__opacity")]
    pub opacity: f32,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: i32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub layer_def_uid: i64,
    pub visible: Option<bool>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    pub auto_layer_tiles: Vec<Tile>,
    pub grid_tiles: Vec<Tile>,
    pub entity_instances: Vec<Entity>,
}

impl Layer {
    pub(super) fn offset(&self) -> IVec2 {
        IVec2::new(self.offset_x, self.offset_y)
    }
}

#[derive(Deserialize)]
pub(super) struct Tile {
    pub px: IVec2,
    /// Spacing and padding are already counted in.
    pub src: IVec2,
    #[serde(rename = "t")]
    pub id: i64,
    #[serde(rename = "f")]
    pub flips: u8,
    #[serde(rename = "a")]
    pub opacity: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__pivot")]
    pub pivot: Vec2,
    #[serde(rename = "__tile")]
    pub tile: Option<TileRect>,
    #[serde(rename = "__smartColor")]
    pub color: Option<Color>,
    pub iid: Option<String>,
    pub def_uid: i64,
    pub px: IVec2,
    pub width: u32,
    pub height: u32,
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TileRect {
    pub tileset_uid: i64,
    /// Before 1.0, in place of the four below.
    src_rect: Option<[u32; 4]>,
    #[serde(default)]
    x: u32,
    #[serde(default)]
    y: u32,
    #[serde(default)]
    w: u32,
    #[serde(default)]
    h: u32,
}

impl TileRect {
    pub(super) fn corner_and_size(&self) -> (UVec2, UVec2) {
        let [x, y, w, h] = self.src_rect.unwrap_or([self.x, self.y, self.w, self.h]);
        (UVec2::new(x, y), UVec2::new(w, h))
    }
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(default, rename = "__value")]
    pub value: Value,
}

#[derive(Deserialize)]
#[serde(expecting = "a point")]
pub(super) struct Point {
    pub cx: i32,
    pub cy: i32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a reference to an entity")]
pub(super) struct Reference {
    pub entity_iid: String,
    pub level_iid: String,
}

/// `#rrggbb`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Color(pub Rgba);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        rgb.map(|rgb| Self(rgb.into())).ok_or_else(|| format!("{text:?} is not a #rrggbb color"))
    }
}
