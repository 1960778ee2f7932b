//! A game's own shaders: materials for draw layers, and post-processing passes.

use std::{collections::BTreeMap, path::Path};

use glam::UVec2;
use macroquad::{
    color::WHITE,
    material::{Material, MaterialParams, gl_use_default_material, gl_use_material, load_material},
    miniquad::{PassAction, RenderPass, ShaderSource, TextureFormat, TextureParams},
    texture::{Texture2D, draw_texture},
};
use quadrille_ecs::{Game, Loader, Plugin, paths::given};

use super::{
    gpu::{blended, is_open_gl},
    meshes::VERTEX,
    surface::{Surface, with_context},
};
use crate::Viewport;

const MAX_SOURCE_BYTES: usize = 1 << 20;

/// The [`Plugin`] that draws a scene with macroquad materials. It is then one of the scene's cosmetics, and can be
/// changed at any time. Set uniforms on a clone of the material.
///
/// ```no_run
/// # use {quadrille_ecs::*, quadrille_render::*};
/// let water = Shaders::load(&Disk, "water.glsl", Default::default())?;
/// let vignette = Shaders::load(&Disk, "vignette.glsl", Default::default())?;
/// let game = Game::new(Shaders::default().with_layer(2, water).with_pass(50, vignette));
/// # Ok::<(), MaterialError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shaders {
    /// The material that each of these layers' tiles, sprites, particles and labels are drawn with.
    pub layers: BTreeMap<i16, Material>,
    /// Post-processing. Once a layer and its hooks are drawn, the whole view is redrawn with the material, which
    /// gets it as `Texture`. Higher layers lie over the result. Passes of one layer run in the order of this list.
    pub passes: Vec<(i16, Material)>,
}

/// Why a shader did not load: the file, and the cause or the compiler's log.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct MaterialError {
    file: String,
    cause: String,
}

impl Plugin for Shaders {
    fn install(self, game: &mut Game) {
        game.insert_cosmetic(self);
    }
}

impl Shaders {
    /// With a material for a [layer](Self::layers).
    #[must_use]
    pub fn with_layer(mut self, layer: i16, material: Material) -> Self {
        self.layers.insert(layer, material);
        self
    }

    /// With one more [pass](Self::passes), over this layer and those under it.
    #[must_use]
    pub fn with_pass(mut self, layer: i16, material: Material) -> Self {
        self.passes.push((layer, material));
        self
    }

    /// Makes a material of a GLSL 100 fragment shader. It blends by alpha, unless `params` has another blend.
    ///
    /// | The shader can declare | Which is |
    /// |---|---|
    /// | `uniform sampler2D Texture;` | The art's page, or in a pass the view |
    /// | `varying vec2 uv;` | The point of that texture. In a pass, 0 to 1 from the view's top left |
    /// | `varying vec2 pixel;` | Physical pixels from the view's top left |
    /// | `varying lowp vec4 color;` | The tint |
    /// | `varying lowp vec4 flood;` | The color of a blink, and in `a` its strength |
    /// | `uniform vec4 _Time;` | Real seconds, in `x` |
    ///
    /// # Errors
    /// If the file is missing, is not UTF-8, is over a megabyte, or does not compile.
    ///
    /// # Panics
    /// If macroquad has no window open, or already has 32 materials.
    pub fn load(
        loader: &impl Loader,
        path: impl AsRef<Path>,
        params: MaterialParams,
    ) -> Result<Material, MaterialError> {
        let file = given(path.as_ref());
        let bytes = loader.read(&file).map_err(|error| error.to_string());
        bytes.and_then(|bytes| compile(&bytes, params)).map_err(|cause| MaterialError { file, cause })
    }

    pub(super) fn passes_in_order(game: &Game) -> Vec<(i16, Material)> {
        let mut passes = game.cosmetics().try_get::<Self>().map(|own| own.passes.clone()).unwrap_or_default();
        passes.sort_by_key(|(layer, _)| *layer);
        passes
    }
}

pub(super) fn compile(bytes: &[u8], mut params: MaterialParams) -> Result<Material, String> {
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(format!("it has {} bytes, over the limit of 1 MiB", bytes.len()));
    }
    let source = str::from_utf8(bytes).ok().filter(|source| !source.contains('\0'));
    let fragment = source.ok_or("it is not text in UTF-8")?.trim_start_matches('\u{feff}');
    if !is_open_gl() {
        return Err("GLSL needs OpenGL, but the window uses Metal".into());
    }
    if params.pipeline_params.color_blend.is_none() {
        params.pipeline_params.color_blend = blended().color_blend;
        params.pipeline_params.alpha_blend = blended().alpha_blend;
    }
    load_material(ShaderSource::Glsl { vertex: VERTEX, fragment }, params).map_err(|error| match error {
        macroquad::Error::ShaderError(log) => log.to_string(),
        other => other.to_string(),
    })
}

/// What a pass reads: the view, as drawn so far.
pub(super) struct PassInput {
    pass: RenderPass,
    texture: Texture2D,
    size: UVec2,
}

impl PassInput {
    pub(super) fn new(size: UVec2) -> Self {
        // With no alpha: macroquad's shapes would wear it down where they are translucent.
        let params = TextureParams {
            width: size.x,
            height: size.y,
            format: TextureFormat::RGB8,
            ..Default::default()
        };
        with_context(|gl| {
            let texture = gl.quad_context.new_render_texture(params);
            let pass = gl.quad_context.new_render_pass(texture, None);
            Self { pass, texture: Texture2D::from_miniquad_texture(texture), size }
        })
    }

    /// Clears it, to draw a view into.
    pub(super) fn begin(&mut self, viewport: &Viewport) -> Surface {
        if self.size != viewport.size.as_uvec2() {
            let old = std::mem::replace(self, Self::new(viewport.size.as_uvec2()));
            with_context(|gl| gl.quad_context.delete_render_pass(old.pass));
        }
        with_context(|gl| {
            gl.quad_context.begin_pass(Some(self.pass), PassAction::clear_color(0.0, 0.0, 0.0, 1.0));
            gl.quad_context.end_render_pass();
        });
        Surface { pass: Some(self.pass), corner: viewport.corner, size: viewport.size }
    }

    pub(super) fn draw(&self, material: &Material, viewport: &Viewport, onto: Surface) {
        onto.aim_clipped(viewport, viewport.size / 2.0, 1.0);
        gl_use_material(material);
        draw_texture(&self.texture, 0.0, 0.0, WHITE);
        gl_use_default_material();
    }
}
