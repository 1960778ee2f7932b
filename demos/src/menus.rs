//! The title and the pause menu that the games share: scenes that lie over the game and let it show through.

use quadrille::{PadButton, PlayerOptions, Theme, prelude::*};

use crate::{Options, Pilot};

/// What a game waits under until the player is ready.
#[derive(Clone, Copy)]
pub(crate) struct Title {
    pub(crate) name: &'static str,
    pub(crate) goal: &'static str,
    /// What the on-screen buttons cannot say for themselves. With a keyboard, the line of keys does that.
    pub(crate) touch_hint: Option<&'static str>,
}

impl Title {
    /// A run that the AI starts, or that has a set length, waits for nobody.
    pub(crate) fn install(self, game: &mut Game, options: &Options) {
        if options.pilot() == Pilot::Player && options.ticks.is_none() {
            game.on_enter(move |frame| frame.scenes.push(self.scene()));
        }
    }

    fn scene(self) -> Game {
        let mut theme = Theme::default();
        theme.title = TextStyle::new(0xfb_92_3c).scaled(3);
        theme.shade = Rgba::CLEAR;
        let mut scene = see_through_scene("title", move |menu, frame| self.list(menu, frame));
        scene.insert_cosmetic(theme);
        scene
    }

    fn list(self, menu: &mut Menu, frame: &mut Frame<'_>) {
        menu.title(self.name);
        menu.anchor(vec2(0.5, 0.3));
        // In one row: a row that came and went would move the focus to another button.
        match self.touch_hint.filter(|_| frame.cosmetics.get::<Devices>().uses_touch()) {
            Some(hint) => menu.text(&format!("{}\n{hint}", self.goal)),
            None => menu.text(self.goal),
        }
        if menu.button("Play") {
            frame.scenes.pop();
        }
        options_button(menu, frame);
        if menu.button("Quit") {
            frame.scenes.stop();
        }
    }
}

/// Has Esc, P and Start open a menu with the game's `own_rows` in it, and Tab swap its [`Pilot`] if it has one.
pub(crate) fn add_pause(game: &mut Game, own_rows: fn(&mut Menu, &mut Frame<'_>)) {
    game.on_pre(move |frame| {
        let devices = frame.cosmetics.get::<Devices>();
        let mut pilot = frame.cosmetics.try_get_mut::<Pilot>();
        pilot.iter_mut().filter(|_| devices.pressed(Key::Tab)).for_each(|pilot| pilot.swap());
        if pauses(&devices) {
            let has_pilot = pilot.is_some();
            let list =
                move |menu: &mut Menu, frame: &mut Frame<'_>| pause_menu(menu, frame, own_rows, has_pilot);
            frame.scenes.push(see_through_scene("pause", list));
        }
    })
    .named("menu_keys")
    .always();
}

fn pauses(devices: &Devices) -> bool {
    devices.pressed(Key::Escape) || devices.pressed(Key::P) || devices.pressed(PadButton::Start)
}

fn see_through_scene(id: &str, list: impl FnMut(&mut Menu, &mut Frame<'_>) + 'static) -> Game {
    let mut scene = Game::builder().id(id).build(Visuals);
    scene.cosmetics().get_mut::<GameCamera>().background = None;
    scene.on_menu(list);
    scene
}

fn pause_menu(
    menu: &mut Menu,
    frame: &mut Frame<'_>,
    own_rows: fn(&mut Menu, &mut Frame<'_>),
    has_pilot: bool,
) {
    menu.title("Paused");
    if menu.button("Resume") || menu.back() || pauses(&frame.cosmetics.get()) {
        frame.scenes.pop();
    }
    own_rows(menu, frame);
    if has_pilot && menu.button("Swap player and AI") {
        frame.scenes.pop_then(|game| game.cosmetics.get_mut::<Pilot>().swap());
    }
    options_button(menu, frame);
    if menu.button("Quit") {
        frame.scenes.pop_then(|game| game.scenes.stop());
    }
}

fn options_button(menu: &mut Menu, frame: &mut Frame<'_>) {
    if frame.scenes.shared.try_get::<PlayerOptions>().is_some() && menu.button("Options") {
        frame.scenes.push(PlayerOptions::menu());
    }
}
