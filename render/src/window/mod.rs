//! Everything that needs macroquad and an open window.

mod canvas;
#[cfg(all(feature = "gamepad", not(target_family = "wasm")))]
mod gamepads;
mod gpu;
mod meshes;
#[cfg(target_arch = "wasm32")]
mod panics;
mod pump;

pub(crate) use canvas::has_hook_in_world;
pub use canvas::{Canvas, GameDrawing, Space};
use glam::{UVec2, Vec2};
use macroquad::{
    camera::{Camera2D, set_camera, set_default_camera},
    color::{BLACK, Color},
    shapes::{draw_poly, draw_poly_lines},
    window::{clear_background, screen_dpi_scale, screen_height, screen_width},
};
use quadrille_ecs::{Clock, Game, Runner};

use self::{canvas::DrawHooks, gpu::Gpu, pump::Pump};
use crate::{
    DeviceEvent, Devices, DrawLayers, DrawList, GameCamera, Quad, Rgba, Scaling, TextStyle, TouchButton,
    Viewport, Visuals,
    draw::Art,
    text::{self, Font},
};

/// [`Space::Window`] is at least this large.
const TOOL_VIEW: UVec2 = UVec2::new(560, 320);

/// Joins a [`Runner`] to macroquad's window: devices in, pictures out. `App` uses one; so can a loop of your own.
pub struct Screen {
    pump: Pump,
    devices: Devices,
    renderer: Renderer,
}

struct Renderer {
    list: DrawList,
    gpu: Gpu,
    font: Font,
    /// What a canvas has yet to draw.
    queued: Vec<Quad>,
}

impl Screen {
    /// # Panics
    /// If macroquad has no window open, as all of its functions do.
    #[expect(clippy::new_without_default, reason = "a default should not need a window")]
    pub fn new() -> Self {
        #[cfg(target_arch = "wasm32")]
        panics::report_unless_the_page_does();
        let renderer =
            Renderer { list: DrawList::default(), gpu: Gpu::new(), font: Font::new(), queued: Vec::new() };
        Self { pump: Pump::new(), devices: Devices::default(), renderer }
    }

    /// Hands every scene the window's size and what the devices have done. Call it before the runner's frame.
    pub fn read_devices(&mut self, runner: &mut Runner) {
        fit_scenes(runner);
        self.devices.send(DeviceEvent::Resized(window_size()));
        self.devices.touch_buttons.clone_from(&runner.game().cosmetics().get::<Devices>().touch_buttons);
        self.pump.run(&mut self.devices);
        for (depth, game) in runner.games_mut().rev().enumerate() {
            let mut devices = game.cosmetics().get_mut::<Devices>();
            (devices.state, devices.covered) = (self.devices.state.clone(), depth > 0);
        }
        self.devices.end_frame();
    }

    /// Draws the top scene, and those that show through it. It leaves macroquad's default camera set.
    pub fn draw(&mut self, runner: &mut Runner) {
        fit_scenes(runner);
        clear_background(BLACK);
        self.renderer.gpu.next_frame();
        let clock = runner.clock().clone();
        let opaque = runner.games_mut().enumerate().filter(|(_, game)| background(game).is_some()).last();
        let first = opaque.map_or(0, |(index, _)| index);
        runner.games_mut().skip(first).for_each(|game| self.renderer.draw_scene(game, &clock));
        if self.devices.state.touched {
            self.renderer.with_canvas(runner.game(), &clock, Space::Window, draw_touch_buttons);
        }
        set_default_camera();
    }
}

/// Seconds since 1970, on the web too.
pub(crate) fn wall_clock() -> f64 {
    macroquad::miniquad::date::now()
}

fn window_size() -> Vec2 {
    Vec2::new(screen_width(), screen_height())
}

fn fit_scenes(runner: &mut Runner) {
    for game in runner.games_mut() {
        game.add(Visuals).cosmetics().get_mut::<GameCamera>().set_window(window_size(), screen_dpi_scale());
    }
}

fn background(game: &Game) -> Option<Rgba> {
    let layers = game.cosmetics().get::<DrawLayers>();
    let of_level = layers.scenery.as_ref().and_then(|(scenery, _)| (**scenery).as_ref().background);
    game.cosmetics().get::<GameCamera>().background.map(|own| of_level.unwrap_or(own))
}

impl Renderer {
    fn draw_scene(&mut self, game: &Game, clock: &Clock) {
        let viewport = game.cosmetics().get::<GameCamera>().viewport();
        self.list.build(game);
        self.gpu.upload(&mut self.list.pages);
        let fill =
            background(game).map(|color| Quad::between(Vec2::ZERO, viewport.size, Art::default(), color));
        self.gpu.draw(fill.as_slice(), &viewport);
        let mut hooks = game.cosmetics().try_get_mut::<DrawHooks>();
        let mut hooks = hooks.iter_mut().flat_map(|hooks| &mut hooks.0).peekable();
        for index in 0..=self.list.layers.0.len() {
            let depth = self.list.layers.0.get(index).map(|layer| layer.depth);
            while let Some((_, space, hook)) =
                hooks.next_if(|(layer, ..)| depth.is_none_or(|depth| *layer < depth))
            {
                self.with_canvas(game, clock, *space, hook);
            }
            self.list
                .layers
                .0
                .get(index)
                .iter()
                .flat_map(|layer| layer.batches())
                .for_each(|quads| self.gpu.draw(quads, &viewport));
        }
    }

    fn with_canvas(&mut self, game: &Game, clock: &Clock, space: Space, draw: impl FnOnce(&mut Canvas<'_>)) {
        let camera = game.cosmetics().get::<GameCamera>();
        let viewport = match space {
            Space::Window => Viewport::new(window_size(), screen_dpi_scale(), TOOL_VIEW, Scaling::Expand),
            _ => camera.viewport(),
        };
        let (center, unit) = match space {
            Space::World => (camera.center().to_vec2(), camera.cell_size() * viewport.scale()),
            _ => (viewport.view_size() / 2.0, viewport.scale()),
        };
        drop(camera);
        set_space(&viewport, center, unit);
        let mut canvas = Canvas { game, clock, renderer: self, viewport, center, unit };
        draw(&mut canvas);
        canvas.flush();
    }
}

/// Points macroquad's camera so that `center` is mid-view and a unit is `unit` physical pixels.
fn set_space(viewport: &Viewport, center: Vec2, unit: f32) {
    let zoom = 2.0 * unit / viewport.size;
    set_camera(&Camera2D {
        target: center,
        zoom,
        viewport: Some(gl_rectangle(viewport)),
        ..Default::default()
    });
}

/// OpenGL counts from the bottom.
fn gl_rectangle(viewport: &Viewport) -> (i32, i32, i32, i32) {
    let Viewport { corner, size, window, .. } = viewport;
    (corner.x as i32, (window.y - corner.y - size.y) as i32, size.x as i32, size.y as i32)
}

fn draw_touch_buttons(canvas: &mut Canvas<'_>) {
    const SIDES: u8 = 48;
    let devices = canvas.game.cosmetics().get::<Devices>();
    for button in &devices.touch_buttons {
        let at = canvas.viewport.window_to_view(button.center(devices.state.window));
        let radius = TouchButton::RADIUS * canvas.viewport.dpi / canvas.unit;
        let (is_held, knob) = devices.touch_look(button);
        let disc = |at: Vec2, radius, color| draw_poly(at.x, at.y, SIDES, radius, 0.0, color);
        let (outer, rim) = (radius * button.scale(), Color::new(1.0, 1.0, 1.0, 0.45));
        disc(at, outer, Color::new(0.1, 0.1, 0.2, if is_held { 0.7 } else { 0.35 }));
        // The rim shows it on a dark level.
        draw_poly_lines(at.x, at.y, SIDES, outer, 0.0, radius / 24.0, rim);
        knob.into_iter().for_each(|tilt| disc(at + tilt * outer, radius * 0.6, rim));
        // The view's pixels are tiny on an upright phone, so the label is sized by its button.
        let style = TextStyle::new(Rgba::WHITE).centered();
        let scale =
            (radius * 1.5 / style.measure(&button.label).x.max(text::GLYPH.x as f32 * 2.5)).max(1.0).floor();
        canvas.text(&button.label, at - Vec2::new(0.0, 4.0 * scale), style.scaled(scale as u8));
    }
}
