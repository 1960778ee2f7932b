//! Multiplying the view by the light map.

use std::cell::LazyCell;

use glam::{UVec2, Vec2};
use macroquad::{
    color::WHITE,
    logging::warn,
    material::{Material, MaterialParams, gl_use_default_material, gl_use_material},
    miniquad::{BlendFactor, BlendState, BlendValue, Equation, PipelineParams},
    texture::{DrawTextureParams, FilterMode, Texture2D, draw_texture_ex},
};
use quadrille_ecs::Game;
use quadrille_physics::Position;

use super::{Canvas, GameDrawing, Space, shaders::compile};
use crate::art::lighting::LightMap;

/// The light map has at most this many samples along the view's longer side, and over half as many.
const SAMPLES: f32 = 128.0;
const FRAGMENT: &str = "#version 100
precision mediump float;
varying vec2 uv;
uniform sampler2D Texture;
void main() {
    gl_FragColor = texture2D(Texture, uv);
}";

pub(crate) fn draw_lighting(game: &mut Game, layer: i16) {
    // A game is often built before its window opens.
    let material = LazyCell::new(material);
    let mut painter = Painter::default();
    game.on_draw(layer, Space::View, move |canvas| {
        material.iter().for_each(|material| painter.paint(canvas, material));
    });
}

/// Multiplies by twice the texture, so that light can brighten as well as darken.
fn material() -> Option<Material> {
    let blend = |source, destination| Some(BlendState::new(Equation::Add, source, destination));
    let pipeline_params = PipelineParams {
        color_blend: blend(
            BlendFactor::Value(BlendValue::DestinationColor),
            BlendFactor::Value(BlendValue::SourceColor),
        ),
        alpha_blend: blend(BlendFactor::Zero, BlendFactor::One),
        ..Default::default()
    };
    let material = compile(FRAGMENT.as_bytes(), MaterialParams { pipeline_params, ..Default::default() });
    material.inspect_err(|log| warn!("There is no lighting, as its shader failed: {}", log)).ok()
}

#[derive(Default)]
struct Painter {
    map: LightMap,
    bytes: Vec<u8>,
    texture: Option<Texture2D>,
}

impl Painter {
    fn paint(&mut self, canvas: &Canvas<'_>, material: &Material) {
        let camera = canvas.camera();
        let visible = camera.visible();
        // Samples keep their places in the world as the camera moves, or the light would shimmer.
        let step = ((16.0 * visible.size().max_element() / SAMPLES).ceil() as u32).clamp(1, 1 << 30);
        let step = step.next_power_of_two() as f32 / 16.0;
        let first = Position::from((visible.min().to_dvec2() / f64::from(step)).floor() * f64::from(step));
        let count = (visible.size() / step).as_uvec2().min(UVec2::splat(SAMPLES as u32)) + 3;
        self.map.fill(canvas.game, first, count, step);

        let corner = camera.world_to_view(first - Vec2::splat(step / 2.0));
        let dest_size = Some(count.as_vec2() * step * camera.cell_size());
        let params = DrawTextureParams { dest_size, ..Default::default() };
        gl_use_material(material);
        draw_texture_ex(self.upload(count), corner.x, corner.y, WHITE, params);
        gl_use_default_material();
    }

    fn upload(&mut self, count: UVec2) -> &Texture2D {
        let channels = self.map.samples.iter().flat_map(|light| light.extend(2.0).to_array());
        self.bytes.clear();
        self.bytes.extend(channels.map(|channel| (channel * 127.5 + 0.5) as u8));
        self.texture.take_if(|texture| texture.size() != count.as_vec2());
        let texture = self.texture.get_or_insert_with(|| {
            let texture = Texture2D::from_rgba8(count.x as u16, count.y as u16, &self.bytes);
            texture.set_filter(FilterMode::Linear);
            texture
        });
        texture.update_from_bytes(count.x, count.y, &self.bytes);
        texture
    }
}
