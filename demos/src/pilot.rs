//! Handing the hero from the player to the AI and back. Only the input source changes, never an entity.

use quadrille::{Inputs, prelude::*};

/// Who plays the hero. In a game that can swap them it is a cosmetic: write it, and the next tick obeys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Pilot {
    /// The keyboard, touch screen or gamepad
    Player,
    /// The demo's own AI
    Ai,
}

impl Pilot {
    pub(crate) fn swap(&mut self) {
        *self = if *self == Self::Ai { Self::Player } else { Self::Ai };
    }

    /// Starts with this pilot, and makes a fresh source at each swap.
    pub(crate) fn install<P: InputSource, A: InputSource>(
        self,
        game: &mut Game,
        player: impl Fn() -> P + 'static,
        ai: impl Fn() -> A + 'static,
    ) {
        let hand_to = move |pilot, inputs: &mut Inputs| match pilot {
            Self::Player => inputs.set(0, player()),
            Self::Ai => inputs.set(0, ai()),
        };
        hand_to(self, game.insert_cosmetic(self).inputs());
        let mut flying = self;
        game.on_pre(move |frame| {
            let wanted = *frame.cosmetics.get::<Self>();
            if std::mem::replace(&mut flying, wanted) != wanted {
                hand_to(wanted, frame.inputs);
            }
        })
        .named("swap_pilot")
        .in_stage(Stage::Last)
        .always();
    }
}
