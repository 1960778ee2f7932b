//! Drawing quads with one instanced call for each run on a page.

use macroquad::{
    logging::warn,
    material::Material,
    miniquad::{
        Backend, Bindings, BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource,
        BufferType, BufferUsage, Equation, PassAction, Pipeline, PipelineParams, RenderingBackend,
        ShaderMeta, ShaderSource, UniformBlockLayout, UniformDesc, UniformType, UniformsSource,
        VertexAttribute, VertexFormat, VertexStep,
    },
    texture::{FilterMode, Texture2D},
};

use super::{
    meshes,
    surface::{Surface, with_context},
};
use crate::{
    Quad, Viewport,
    draw::{Art, Pages},
};

/// The quads in one upload: few enough to still be in the cache when the driver copies them.
const BATCH: usize = 8192;
pub(super) const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
pub(super) const INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];

const VERTEX: &str = "#version 100
attribute vec2 unit;
attribute vec2 corner;
attribute vec4 sides;
attribute vec4 art;
attribute vec4 page;
attribute vec4 tint;
attribute vec4 flood;
uniform vec4 sizes;
uniform float y_sign;
varying vec2 uv;
varying vec4 limits;
varying lowp vec4 color;
varying lowp vec4 flood_color;
varying lowp float plain;
void main() {
    vec2 at = (corner + unit.x * sides.xy + unit.y * sides.zw) / sizes.xy;
    gl_Position = vec4(2.0 * at.x - 1.0, (2.0 * at.y - 1.0) * y_sign, 0.0, 1.0);
    uv = (art.xy + unit * art.zw) / sizes.zw;
    limits = vec4(art.xy + 0.5, art.xy + art.zw - 0.5) / sizes.zwzw;
    plain = step(art.z, 0.5);
    color = tint / 255.0;
    flood_color = flood / 255.0;
}";

// Clamping to the art's outermost texel centers is what keeps its neighbors from bleeding in.
const FRAGMENT: &str = "#version 100
precision highp float;
varying vec2 uv;
varying vec4 limits;
varying lowp vec4 color;
varying lowp vec4 flood_color;
varying lowp float plain;
uniform sampler2D pixels;
void main() {
    vec4 texel = max(texture2D(pixels, min(max(uv, limits.xy), limits.zw)), plain) * color;
    gl_FragColor = vec4(mix(texel.rgb, flood_color.rgb, flood_color.a), texel.a);
}";

pub(super) fn is_open_gl() -> bool {
    with_context(|gl| gl.quad_context.info().backend == Backend::OpenGl)
}

pub(super) fn blended() -> PipelineParams {
    let over = |source| {
        Some(BlendState::new(Equation::Add, source, BlendFactor::OneMinusValue(BlendValue::SourceAlpha)))
    };
    let (color_blend, alpha_blend) =
        (over(BlendFactor::Value(BlendValue::SourceAlpha)), over(BlendFactor::One));
    PipelineParams { color_blend, alpha_blend, ..Default::default() }
}

pub(super) struct Gpu {
    /// OpenGL 2 and Metal have none, and draw meshes.
    instancing: Option<Instancing>,
    /// What those meshes are drawn with. Without it, macroquad's default draws everything but blinks.
    mesh_material: Option<Material>,
    pages: Vec<Texture2D>,
    blank: Texture2D,
}

struct Instancing {
    pipeline: Pipeline,
    bindings: Bindings,
    /// A buffer for each upload of a frame: rewriting one that a draw still needs would stall.
    buffers: Vec<BufferId>,
    used: usize,
}

impl Gpu {
    pub(super) fn new() -> Self {
        let instancing = with_context(|gl| Instancing::new(gl.quad_context));
        Self {
            mesh_material: (instancing.is_none() && is_open_gl()).then(meshes::material).flatten(),
            instancing,
            pages: Vec::new(),
            blank: Texture2D::from_rgba8(1, 1, &[255; 4]),
        }
    }

    pub(super) fn is_instanced(&self) -> bool {
        self.instancing.is_some()
    }

    pub(super) fn next_frame(&mut self) {
        if let Some(instancing) = &mut self.instancing {
            instancing.used = 0;
        }
    }

    pub(super) fn upload(&mut self, pages: &mut Pages) {
        for allocator in &pages.allocators[self.pages.len()..] {
            let size = allocator.size();
            let page = Texture2D::from_rgba8(
                size.width as u16,
                size.height as u16,
                &vec![0; 4 * size.area() as usize],
            );
            self.pages.push_mut(page).set_filter(FilterMode::Nearest);
        }
        for (picture, place) in pages.uploads.drain(..) {
            let (texture, at, size) = (
                self.pages[place.page as usize].raw_miniquad_id(),
                place.corner.as_ivec2(),
                picture.size().as_ivec2(),
            );
            with_context(|gl| {
                gl.quad_context.texture_update_part(texture, at.x, at.y, size.x, size.y, picture.rgba())
            });
        }
    }

    pub(super) fn draw(
        &mut self,
        mut quads: &[Quad],
        viewport: &Viewport,
        surface: Surface,
        material: Option<&Material>,
    ) {
        while let Some(first) = quads.first() {
            let batch = &quads[..quads.len().min(BATCH)];
            let elsewhere = |quad: &Quad| quad.art.page != first.art.page && quad.art != Art::default();
            let count = if self.pages.len() > 1 { batch.iter().position(elsewhere) } else { None }
                .unwrap_or(batch.len());
            let page = self.pages.get(first.art.page as usize).unwrap_or(&self.blank);
            match (&mut self.instancing, material) {
                (Some(instancing), None) => instancing.draw(&batch[..count], page, viewport, surface),
                _ => meshes::draw(
                    &batch[..count],
                    page,
                    viewport,
                    surface,
                    material.or(self.mesh_material.as_ref()),
                ),
            }
            quads = &quads[count..];
        }
    }
}

impl Instancing {
    fn new(gl: &mut dyn RenderingBackend) -> Option<Self> {
        if !gl.info().features.instancing || gl.info().backend != Backend::OpenGl {
            return None;
        }
        let uniforms = vec![
            UniformDesc::new("sizes", UniformType::Float4),
            UniformDesc::new("y_sign", UniformType::Float1),
        ];
        let uniforms = UniformBlockLayout { uniforms };
        let source = ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT };
        let shader = gl.new_shader(source, ShaderMeta { images: vec!["pixels".into()], uniforms });
        let shader = shader
            .inspect_err(|log| warn!("Sprites take the slower path, as their shader failed: {}", log))
            .ok()?;
        let each = |name, format| VertexAttribute::with_buffer(name, format, 1);
        let attributes = [
            VertexAttribute::new("unit", VertexFormat::Float2),
            each("corner", VertexFormat::Float2),
            each("sides", VertexFormat::Float4),
            each("art", VertexFormat::Short4),
            each("page", VertexFormat::Byte4),
            each("tint", VertexFormat::Byte4),
            each("flood", VertexFormat::Byte4),
        ];
        let layouts = [
            BufferLayout::default(),
            BufferLayout { step_func: VertexStep::PerInstance, ..Default::default() },
        ];
        let pipeline = gl.new_pipeline(&layouts, &attributes, shader, blended());
        let corners =
            gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Immutable, BufferSource::slice(&CORNERS));
        let index_buffer =
            gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, BufferSource::slice(&INDICES));
        let bindings = Bindings { vertex_buffers: vec![corners; 2], index_buffer, images: Vec::new() };
        Some(Self { pipeline, bindings, buffers: Vec::new(), used: 0 })
    }

    fn draw(&mut self, quads: &[Quad], page: &Texture2D, viewport: &Viewport, surface: Surface) {
        /// Past this many draws in a frame, buffers are reused after all.
        const MAX_BUFFERS: usize = 256;
        let uniforms = [viewport.size.x, viewport.size.y, page.width(), page.height(), surface.y_sign()];
        self.bindings.images.clear();
        self.bindings.images.push(page.raw_miniquad_id());
        with_context(|gl| {
            let gl = gl.quad_context;
            if self.buffers.len() <= self.used {
                self.buffers.push(gl.new_buffer(
                    BufferType::VertexBuffer,
                    BufferUsage::Stream,
                    BufferSource::empty::<Quad>(BATCH),
                ));
            }
            self.bindings.vertex_buffers[1] = self.buffers[self.used];
            gl.buffer_update(self.buffers[self.used], BufferSource::slice(quads));
            self.used = (self.used + 1) % MAX_BUFFERS;
            let (x, y, width, height) = surface.gl_rectangle(viewport);
            gl.begin_pass(surface.pass, PassAction::Nothing);
            gl.apply_pipeline(&self.pipeline);
            gl.apply_viewport(x, y, width, height);
            gl.apply_bindings(&self.bindings);
            gl.apply_uniforms(UniformsSource::table(&uniforms));
            gl.draw(0, INDICES.len() as i32, quads.len() as i32);
            gl.end_render_pass();
        });
    }
}
