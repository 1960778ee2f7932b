//! Sounds for every menu.

use crate::{Frame, Game, MenuEvent, PlaySound, Plugin};

/// The [`Plugin`] that gives sounds to the menus and dialogue of every scene. Add it to the scene that has the
/// [`Sounds`](crate::Sounds).
///
/// ```
/// # use quadrille::{MenuSounds, prelude::*};
/// # let mut game = Game::new(Sounds::default());
/// game.add(MenuSounds::new(PlaySound::new("tick").volume(0.5), PlaySound::new("ok")));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MenuSounds {
    moved: PlaySound,
    confirmed: PlaySound,
}

impl MenuSounds {
    /// `moved` is for moving the focus and for going back, and `confirmed` for a press. Both play on the
    /// [menu](PlaySound::menu) bus.
    pub fn new(moved: PlaySound, confirmed: PlaySound) -> Self {
        Self { moved: moved.menu(), confirmed: confirmed.menu() }
    }
}

impl Plugin for MenuSounds {
    fn install(self, game: &mut Game) {
        game.on_enter(move |frame| {
            if frame.scenes.shared.try_get::<Self>().is_none() {
                frame.scenes.add_to_all(Listen);
            }
            frame.scenes.shared.insert(self);
        });
    }
}

/// Makes one scene's menus sound.
#[derive(Clone)]
struct Listen;

impl Plugin for Listen {
    fn install(self, game: &mut Game) {
        game.on_frame(sound_menus).always();
    }
}

fn sound_menus(frame: &mut Frame<'_>) {
    if let Some(event) = frame.events.read::<MenuEvent>().last() {
        let sounds = frame.scenes.shared.get::<MenuSounds>();
        frame.events.send(if event == MenuEvent::Confirmed { sounds.confirmed } else { sounds.moved });
    }
}
