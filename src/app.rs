use macroquad::{
    texture::get_screen_data,
    time::get_time,
    window::{Conf, next_frame},
};

use crate::{DeviceInput, Game, Picture, PictureError, Runner, Screen, SteadyTime};

/// A game in macroquad's window: it reads the devices, runs the frame and draws it. The loop stays yours.
///
/// A scene that starts with no source for player 0 gets the keyboard, with the default [`Bindings`](crate::Bindings).
///
/// ```no_run
/// # use quadrille::prelude::*;
/// #[macroquad::main("My game")]
/// async fn main() {
///     let mut app = App::new(Game::new(()));
///     loop {
///         app.frame();
///         macroquad::text::draw_text("macroquad draws over the game", 8.0, 24.0, 24.0, macroquad::color::WHITE);
///         macroquad::window::next_frame().await;
///     }
/// }
/// ```
pub struct App {
    runner: Runner,
    screen: Screen,
    steady: SteadyTime,
}

impl App {
    /// The settings of a window that the default view fills: 1280 by 720, and sharp on a dense display.
    pub fn window(title: &str) -> Conf {
        Conf {
            window_title: title.into(),
            window_width: 1280,
            window_height: 720,
            high_dpi: true,
            ..Conf::default()
        }
    }

    /// # Panics
    /// If macroquad has no window open, as all of its functions do.
    pub fn new(game: Game) -> Self {
        Self { runner: Runner::new(game), screen: Screen::new(), steady: SteadyTime::default() }
    }

    /// Runs and draws one frame.
    pub fn frame(&mut self) {
        self.update();
        self.draw();
    }

    /// The whole loop: frames, until the last scene ends or one [stops](crate::Scenes::stop) the runner.
    pub async fn run(mut self) {
        while !self.runner.is_stopped() {
            self.frame();
            next_frame().await;
        }
    }

    /// The first half of a [`frame`](Self::frame): reads the devices and runs the five phases.
    pub fn update(&mut self) {
        let game = self.runner.game_mut();
        if game.time().frame_count == 0 && !game.inputs().has(0) {
            game.inputs().set(0, DeviceInput::default());
        }
        self.screen.read_devices(&mut self.runner);
        self.runner.frame(self.steady.filter(get_time()));
    }

    /// The second half.
    pub fn draw(&mut self) {
        if !self.runner.is_stopped() {
            self.screen.draw(&mut self.runner);
        }
    }

    /// What has been drawn in this frame so far.
    ///
    /// # Errors
    /// If the window is larger than a [`Picture`] can be.
    pub fn screenshot(&self) -> Result<Picture, PictureError> {
        let image = get_screen_data();
        let rows = image.get_image_data().chunks(usize::from(image.width).max(1)).rev();
        let opaque: Vec<_> = rows.flatten().flat_map(|&[r, g, b, _]| [r, g, b, 255]).collect();
        Picture::from_rgba(image.width.into(), image.height.into(), opaque)
    }

    /// The clock and the scenes.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// The clock and the scenes.
    pub fn runner_mut(&mut self) -> &mut Runner {
        &mut self.runner
    }
}
