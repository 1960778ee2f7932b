//! What the platformer adds to the shared menus.

use quadrille::{Intent, PlayerOptions, Storage, prelude::*};

use super::rules::Restart;
use crate::{
    Options,
    menus::{self, Title},
};

pub(super) fn install(game: &mut Game, options: &Options) {
    Title { name: "FOXTROT", goal: "Collect the coins\nand reach the door", touch_hint: None }
        .install(game, options);
    menus::add_pause(game, |menu, frame| {
        if menu.button("Restart") {
            frame.scenes.pop_then(|game| game.request(Restart));
        }
    });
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
