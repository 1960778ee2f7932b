//! Everything that needs macroquad and an open window.

mod canvas;
#[cfg(all(feature = "gamepad", not(target_family = "wasm")))]
mod gamepads;
mod gpu;
mod keyboard;
mod lighting;
mod meshes;
mod mouse;
#[cfg(target_arch = "wasm32")]
mod panics;
#[cfg(target_arch = "wasm32")]
mod phone;
mod pump;
mod renderer;
mod shaders;
mod surface;
mod touch_buttons;

pub(crate) use canvas::has_hook_in_world;
pub use canvas::{Canvas, GameDrawing, Space};
use glam::Vec2;
pub(crate) use lighting::draw_lighting;
use macroquad::{
    camera::set_default_camera,
    color::Color,
    miniquad::window::set_ime_enabled,
    window::{screen_dpi_scale, screen_height, screen_width, set_fullscreen},
};
use quadrille_ecs::Runner;
pub use shaders::{MaterialError, Shaders};

use self::{
    pump::Pump,
    renderer::{Output, Renderer},
};
use crate::{DeviceEvent, Devices, Fullscreen, GameCamera, Rgba, Visuals};

/// Joins a [`Runner`] to macroquad's window: devices in, pictures out. `App` uses one; so can a loop of your own.
pub struct Screen {
    pump: Pump,
    devices: Devices,
    renderer: Renderer,
    /// What the window was last told.
    fullscreen: bool,
    typing: Option<bool>,
}

impl Screen {
    /// # Panics
    /// If macroquad has no window open, as all of its functions do.
    #[expect(clippy::new_without_default, reason = "a default should not need a window")]
    pub fn new() -> Self {
        #[cfg(target_arch = "wasm32")]
        panics::report_unless_the_page_does();
        Self {
            pump: Pump::new(),
            devices: Devices::default(),
            renderer: Renderer::new(),
            fullscreen: false,
            typing: None,
        }
    }

    /// Hands every scene the window's size and what the devices have done. Call it before the runner's frame.
    pub fn read_devices(&mut self, runner: &mut Runner) {
        fit_scenes(runner, window_size(), screen_dpi_scale());
        self.configure_window(runner);
        self.devices.send(DeviceEvent::Resized(window_size()));
        runner
            .game()
            .cosmetics()
            .get::<Devices>()
            .live_touch_buttons()
            .clone_into(&mut self.devices.touch_buttons);
        #[cfg(target_arch = "wasm32")]
        {
            self.devices.state.touched |= phone::is_announced();
        }
        self.pump.run(&mut self.devices);
        for (depth, game) in runner.games().rev().enumerate() {
            let mut devices = game.cosmetics().get_mut::<Devices>();
            devices.state.clone_from(&self.devices.state);
            devices.covered = depth > 0;
        }
        self.devices.end_frame();
    }

    /// Draws the top scene, and those that show through it. It leaves macroquad's default camera set.
    ///
    /// If macroquad's camera has a render target, it draws into that, as if that were the window.
    pub fn draw(&mut self, runner: &mut Runner) {
        let output = Output::current();
        fit_scenes(runner, output.logical_size(), output.dpi);
        self.renderer.draw(runner, output);
        if self.devices.uses_touch() {
            self.renderer.run_hook(runner.game(), runner, Space::Window, &mut touch_buttons::draw);
        }
        set_default_camera();
    }

    fn configure_window(&mut self, runner: &Runner) {
        if let Some(&Fullscreen(wanted)) = runner.shared().try_get().as_deref()
            && std::mem::replace(&mut self.fullscreen, wanted) != wanted
        {
            set_fullscreen(wanted);
        }
        // An input method would swallow WASD. miniquad has the switch only on Windows.
        let typing = runner.game().cosmetics().get::<Devices>().claim.typing;
        if cfg!(windows) && self.typing.replace(typing) != Some(typing) {
            set_ime_enabled(typing);
        }
    }
}

/// Seconds since 1970, on the web too.
pub(crate) fn wall_clock() -> f64 {
    macroquad::miniquad::date::now()
}

fn window_size() -> Vec2 {
    Vec2::new(screen_width(), screen_height())
}

fn fit_scenes(runner: &mut Runner, size: Vec2, dpi: f32) {
    for game in runner.games_mut() {
        game.add(Visuals).cosmetics().get_mut::<GameCamera>().set_window(size, dpi);
    }
}

impl From<Color> for Rgba {
    fn from(color: Color) -> Self {
        Self(color.to_vec().to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
    }
}

impl From<Rgba> for Color {
    fn from(Rgba(bytes): Rgba) -> Self {
        bytes.into()
    }
}
