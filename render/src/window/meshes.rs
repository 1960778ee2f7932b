//! Drawing quads through macroquad's own batches, which is slower but takes any material and needs no instancing.

use glam::{Vec2, Vec4, vec2};
use macroquad::{
    camera::{pop_camera_state, push_camera_state},
    logging::warn,
    material::{Material, MaterialParams, gl_use_default_material, gl_use_material, load_material},
    miniquad::ShaderSource,
    models::{Mesh, Vertex, draw_mesh},
    texture::Texture2D,
};

use super::{
    gpu::{CORNERS, INDICES, blended},
    surface::Surface,
};
use crate::{Quad, Viewport};

/// macroquad cuts a larger mesh short.
const MESH_QUADS: usize = 800;

// macroquad's vertex has no second color, so the flood travels as its normal.
pub(super) const VERTEX: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;
uniform mat4 Projection;
varying vec2 uv;
varying vec2 pixel;
varying lowp vec4 color;
varying lowp vec4 flood;
void main() {
    gl_Position = Projection * vec4(position, 1.0);
    uv = texcoord;
    pixel = position.xy;
    color = color0 / 255.0;
    flood = normal / 255.0;
}";

const FRAGMENT: &str = "#version 100
precision highp float;
varying vec2 uv;
varying lowp vec4 color;
varying lowp vec4 flood;
uniform sampler2D Texture;
void main() {
    vec4 texel = texture2D(Texture, uv) * color;
    gl_FragColor = vec4(mix(texel.rgb, flood.rgb, flood.a), texel.a);
}";

pub(super) fn material() -> Option<Material> {
    let source = ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT };
    let material = load_material(source, MaterialParams { pipeline_params: blended(), ..Default::default() });
    material.inspect_err(|log| warn!("Sprites will not blink, as their shader failed: {}", log)).ok()
}

pub(super) fn draw(
    quads: &[Quad],
    page: &Texture2D,
    viewport: &Viewport,
    surface: Surface,
    material: Option<&Material>,
) {
    push_camera_state();
    surface.aim_clipped(viewport, viewport.size / 2.0, 1.0);
    material.into_iter().for_each(gl_use_material);
    let page_size = page.size();
    let has_art = |quad: &Quad| quad.art.size[0] != 0;
    for run in quads.chunk_by(|a, b| has_art(a) == has_art(b)).flat_map(|run| run.chunks(MESH_QUADS)) {
        draw_mesh(&Mesh {
            vertices: run
                .iter()
                .flat_map(|quad| CORNERS.map(|corner| vertex(quad, corner, page_size)))
                .collect(),
            indices: (0..run.len() as u16).flat_map(|quad| INDICES.map(|index| 4 * quad + index)).collect(),
            texture: has_art(&run[0]).then(|| page.clone()),
        });
    }
    gl_use_default_material();
    pop_camera_state();
}

fn vertex(quad: &Quad, [x, y]: [f32; 2], page_size: Vec2) -> Vertex {
    let at = quad.corner() + Vec2::from(quad.across) * x + Vec2::from(quad.down) * y;
    // Just inside the art's edge, so that its neighbors do not bleed in.
    let texel = Vec2::from(quad.art.corner.map(f32::from)) + 0.01 + (quad.art.pixels() - 0.02) * vec2(x, y);
    let normal = Vec4::from(quad.flood.0.map(f32::from));
    Vertex { position: at.extend(0.0), uv: texel / page_size, color: quad.tint.0, normal }
}
