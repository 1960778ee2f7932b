//! The title and the pause menu: scenes that lie over the game and let it show through.

use quadrille::{Intent, PadButton, PlayerOptions, Storage, Theme, prelude::*};

use super::rules::Restart;
use crate::{Pilot, sounds::menu_sounds};

pub(super) fn install(game: &mut Game, with_title: bool) {
    if with_title {
        game.on_enter(|frame| frame.scenes.push(title()));
    }
    game.on_pre(|frame| {
        let devices = frame.cosmetics.get::<Devices>();
        if devices.pressed(Key::Tab) {
            frame.cosmetics.get_mut::<Pilot>().swap();
        }
        if pauses(&devices) {
            frame.scenes.push(see_through_scene("pause", pause_menu));
        }
    })
    .named("menu_keys")
    .always();
}

/// Gives the menus their options.
pub(crate) fn add_options(game: &mut Game, storage: Storage) {
    let moves =
        [("Left", Intent::Left), ("Right", Intent::Right), ("Up", Intent::Up), ("Down", Intent::Down)];
    let options = moves
        .into_iter()
        .fold(PlayerOptions::new(storage), |options, (label, way)| options.action(label, way));
    game.add(options.action("Jump", Button::Jump));
}

fn options_button(menu: &mut Menu, frame: &mut Frame<'_>) {
    if frame.scenes.shared.try_get::<PlayerOptions>().is_some() && menu.button("Options") {
        let mut options = PlayerOptions::menu();
        options.on_frame(menu_sounds).always();
        frame.scenes.push(options);
    }
}

fn pauses(devices: &Devices) -> bool {
    devices.pressed(Key::Escape) || devices.pressed(Key::P) || devices.pressed(PadButton::Start)
}

fn see_through_scene(id: &str, menu: fn(&mut Menu, &mut Frame<'_>)) -> Game {
    let mut scene = Game::builder().id(id).build(Visuals);
    scene.cosmetics().get_mut::<GameCamera>().background = None;
    scene.on_menu(menu);
    scene.on_frame(menu_sounds).always();
    scene
}

fn title() -> Game {
    let mut theme = Theme::default();
    theme.title = TextStyle::new(0xfb_92_3c).scaled(3);
    theme.shade = Rgba::CLEAR;
    let mut scene = see_through_scene("title", title_menu);
    scene.insert_cosmetic(theme);
    scene
}

fn title_menu(menu: &mut Menu, frame: &mut Frame<'_>) {
    menu.title("FOXTROT");
    menu.anchor(vec2(0.5, 0.3));
    menu.text("Collect the coins\nand reach the door");
    if menu.button("Play") {
        frame.scenes.pop();
    }
    options_button(menu, frame);
    if menu.button("Quit") {
        frame.scenes.stop();
    }
}

fn pause_menu(menu: &mut Menu, frame: &mut Frame<'_>) {
    menu.title("Paused");
    if menu.button("Resume") || menu.back() || pauses(&frame.cosmetics.get()) {
        frame.scenes.pop();
    }
    if menu.button("Restart") {
        frame.scenes.pop_then(|game| game.request(Restart));
    }
    if menu.button("Swap player and AI") {
        frame.scenes.pop_then(|game| game.cosmetics.get_mut::<Pilot>().swap());
    }
    options_button(menu, frame);
    if menu.button("Quit") {
        frame.scenes.pop_then(|game| game.scenes.stop());
    }
}
