//! Drawing scenes: their layers, hooks, passes and menus, in order.

use glam::{UVec2, Vec2, vec2};
use macroquad::{
    color::BLACK,
    material::Material,
    window::{clear_background, screen_dpi_scale},
};
use quadrille_ecs::{Game, Runner};

use super::{
    Canvas, Shaders, Space,
    canvas::DrawHooks,
    gpu::Gpu,
    shaders::PassInput,
    surface::{Surface, with_context},
    window_size,
};
use crate::{
    DrawLayers, DrawList, GameCamera, Quad, Rgba, Scaling, Viewport,
    draw::Art,
    menu::{draw_menus, has_open_menu},
};

/// [`Space::Window`] is at least this large, except on a small screen.
const TOOL_VIEW: UVec2 = UVec2::new(560, 320);
/// Over a game's own layers, and under the debug overlay.
const MENU_LAYER: i16 = i16::MAX - 1;

pub(super) struct Renderer {
    pub(super) list: DrawList,
    pub(super) gpu: Gpu,
    /// What a canvas has yet to draw.
    pub(super) queued: Vec<Quad>,
    /// Where drawing goes now.
    pub(super) surface: Surface,
    output: Output,
    /// The viewport of each of this frame's passes, and how many of them have run.
    pass_viewports: Vec<Viewport>,
    passes_run: usize,
    pass_inputs: Vec<PassInput>,
    /// The corners of the part of the window that this frame has drawn on.
    drawn_on: [Vec2; 2],
}

/// The window, or the render target that the game has set in its place.
#[derive(Clone, Copy)]
pub(super) struct Output {
    surface: Surface,
    pub(super) dpi: f32,
}

/// A thing to draw. Within a layer, they come in this order.
enum Step<'a> {
    /// By its index in the draw list.
    Quads(usize),
    Hook(Space, &'a mut dyn FnMut(&mut Canvas<'_>)),
    Pass(Material),
    Menus,
}

impl Output {
    pub(super) fn current() -> Self {
        let target = with_context(|gl| {
            let pass = gl.quad_gl.get_active_render_pass()?;
            Some((pass, gl.quad_context.texture_size(gl.quad_context.render_pass_texture(pass))))
        });
        let (size, dpi) = match target {
            Some((_, size)) => (UVec2::from(size).as_vec2(), 1.0),
            None => ((window_size() * screen_dpi_scale()).round().max(Vec2::ONE), screen_dpi_scale()),
        };
        Self { surface: Surface { pass: target.map(|(pass, _)| pass), corner: Vec2::ZERO, size }, dpi }
    }

    pub(super) fn logical_size(&self) -> Vec2 {
        self.surface.size / self.dpi
    }
}

fn background(game: &Game) -> Option<Rgba> {
    let layers = game.cosmetics().get::<DrawLayers>();
    let of_level = layers.scenery.as_ref().and_then(|(scenery, _)| (**scenery).as_ref().background);
    game.cosmetics().get::<GameCamera>().background.map(|own| of_level.unwrap_or(own))
}

fn viewport_of(game: &Game) -> Viewport {
    game.cosmetics().get::<GameCamera>().viewport()
}

impl Renderer {
    pub(super) fn new() -> Self {
        let output = Output::current();
        Self {
            list: DrawList::default(),
            gpu: Gpu::new(),
            queued: Vec::new(),
            surface: output.surface,
            output,
            pass_viewports: Vec::new(),
            passes_run: 0,
            pass_inputs: Vec::new(),
            drawn_on: [Vec2::INFINITY, Vec2::NEG_INFINITY],
        }
    }

    pub(super) fn draw(&mut self, runner: &Runner, output: Output) {
        clear_background(BLACK);
        self.gpu.next_frame();
        self.output = output;
        self.drawn_on = [Vec2::INFINITY, Vec2::NEG_INFINITY];
        let games: Vec<_> = runner.games().collect();
        let visible = &games[games.iter().rposition(|game| background(game).is_some()).unwrap_or(0)..];
        let passes =
            visible.iter().flat_map(|game| vec![viewport_of(game); Shaders::passes_in_order(game).len()]);
        self.pass_viewports = passes.collect();
        self.passes_run = 0;
        self.begin_surface();
        let top_menu = visible.iter().rposition(|game| has_open_menu(game));
        for (index, game) in visible.iter().enumerate() {
            self.draw_scene(game, runner, top_menu == Some(index));
        }
    }

    /// Drawing goes to the next pass's input, or after the last pass to the output.
    fn begin_surface(&mut self) {
        let Some(viewport) = self.pass_viewports.get(self.passes_run) else {
            return self.surface = self.output.surface;
        };
        if self.pass_inputs.len() == self.passes_run {
            self.pass_inputs.push(PassInput::new(viewport.size.as_uvec2()));
        }
        self.surface = self.pass_inputs[self.passes_run].begin(viewport);
    }

    fn draw_scene(&mut self, game: &Game, runner: &Runner, has_top_menu: bool) {
        let viewport = viewport_of(game);
        let passes = Shaders::passes_in_order(game);
        self.list.build(game);
        self.gpu.upload(&mut self.list.pages);
        self.note_drawing_on(&viewport);
        let fill =
            background(game).map(|color| Quad::between(Vec2::ZERO, viewport.size, Art::default(), color));
        self.gpu.draw(fill.as_slice(), &viewport, self.surface, None);

        let mut hooks = game.cosmetics().try_get_mut::<DrawHooks>();
        let hooks = hooks.iter_mut().flat_map(|hooks| &mut hooks.0);
        let layers = self.list.layers.0.iter().enumerate();
        let mut steps: Vec<_> = layers.map(|(index, layer)| (layer.depth, Step::Quads(index))).collect();
        steps.extend(hooks.map(|(layer, space, hook)| (*layer, Step::Hook(*space, hook))));
        steps.extend(passes.into_iter().map(|(layer, material)| (layer, Step::Pass(material))));
        steps.push((MENU_LAYER, Step::Menus));
        steps.sort_by_key(|(layer, _)| *layer);
        for (layer, step) in steps {
            match step {
                Step::Quads(index) => {
                    let shaders = game.cosmetics().try_get::<Shaders>();
                    let material = shaders.as_ref().and_then(|shaders| shaders.layers.get(&layer));
                    for quads in self.list.layers.0[index].batches() {
                        self.gpu.draw(quads, &viewport, self.surface, material);
                    }
                }
                Step::Hook(space, hook) => self.run_hook(game, runner, space, hook),
                Step::Pass(material) => self.run_pass(&material),
                Step::Menus => {
                    let mut canvas = Canvas::new(game, runner, self, viewport);
                    draw_menus(&mut canvas, has_top_menu);
                    canvas.flush();
                }
            }
        }
    }

    fn run_pass(&mut self, material: &Material) {
        // One that a hook added in the midst of this frame waits for the next.
        let Some(viewport) = self.pass_viewports.get(self.passes_run).copied() else { return };
        self.passes_run += 1;
        self.begin_surface();
        self.pass_inputs[self.passes_run - 1].draw(material, &viewport, self.surface);
    }

    pub(super) fn run_hook(
        &mut self,
        game: &Game,
        runner: &Runner,
        space: Space,
        hook: &mut dyn FnMut(&mut Canvas<'_>),
    ) {
        let viewport = match space {
            Space::Window => Viewport::legible(self.output.logical_size(), self.output.dpi, TOOL_VIEW),
            _ => viewport_of(game),
        };
        // `pop_camera_state` forgets a camera's viewport. So while the bars are bare, a hook draws unclipped and they
        // are painted again.
        let [min, max] = self.drawn_on;
        let has_bare_bars =
            viewport.corner.cmple(min).all() && max.cmple(viewport.corner + viewport.size).all();
        self.note_drawing_on(&viewport);
        let surface = self.surface;
        let mut canvas = Canvas::new(game, runner, self, viewport);
        if space == Space::World {
            let camera = canvas.camera();
            canvas.center = camera.center().to_vec2();
            canvas.unit *= camera.cell_size();
        }
        if has_bare_bars {
            surface.aim_unclipped(&viewport, canvas.center, canvas.unit);
        } else {
            surface.aim_clipped(&viewport, canvas.center, canvas.unit);
            canvas.clip = Some(surface.gl_rectangle(&viewport));
        }
        hook(&mut canvas);
        canvas.flush();
        if has_bare_bars {
            self.paint_bars(&viewport);
        }
    }

    pub(super) fn note_drawing_on(&mut self, viewport: &Viewport) {
        let [min, max] = self.drawn_on;
        self.drawn_on = [min.min(viewport.corner), max.max(viewport.corner + viewport.size)];
    }

    fn paint_bars(&mut self, viewport: &Viewport) {
        if viewport.size == self.surface.size {
            return;
        }
        let window = viewport.window;
        let near = viewport.corner;
        let far = near + viewport.size;
        let bars = [
            (Vec2::ZERO, vec2(window.x, near.y)),
            (vec2(0.0, far.y), window),
            (vec2(0.0, near.y), vec2(near.x, far.y)),
            (vec2(far.x, near.y), vec2(window.x, far.y)),
        ];
        let bars =
            bars.map(|(corner, opposite)| Quad::between(corner, opposite, Art::default(), BLACK.into()));
        self.gpu.draw(&bars, &Viewport::new(window, 1.0, UVec2::ONE, Scaling::Expand), self.surface, None);
    }
}
