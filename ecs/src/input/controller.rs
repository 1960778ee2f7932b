use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Action, Input};
use crate::{Tick, diagnosis, threads::share_query};

/// The component through which an entity is played. It cannot tell a keyboard from an AI or a replay.
///
/// The engine fills a player's at the start of each tick. A [`Brain`](crate::Brain) fills any other, or a system with
/// [`set`](Self::set), so one movement system serves hero and enemies alike.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// let hero = game.spawn((Controller::player(0),));
/// game.inputs().set(0, Script::default().hold(0..10, Input::default().with(Button::Jump, true)));
/// game.tick();
/// assert!(game.world().get::<&Controller>(hero).unwrap().pressed(Button::Jump));
/// ```
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Controller {
    input: Input,
    held_before: u32,
    player: Option<u8>,
}

impl Controller {
    /// Follows a player, counted from 0. One from [`MAX_PLAYERS`](crate::MAX_PLAYERS) up does nothing.
    pub fn player(player: usize) -> Self {
        Self { player: Some(player.try_into().unwrap_or(u8::MAX)), ..Self::default() }
    }

    /// The player that it follows.
    #[inline]
    pub fn player_index(&self) -> Option<usize> {
        self.player.map(usize::from)
    }

    /// Replaces this tick's input. It stays until it is set again.
    #[inline]
    pub fn set(&mut self, input: Input) {
        self.input = input;
    }

    /// Begins a tick with this input, so that [`pressed`](Self::pressed) lasts one. A [`Game`](crate::Game) begins
    /// its controllers' ticks itself; call it only in a loop of your own.
    #[inline]
    pub fn advance(&mut self, input: Input) {
        self.held_before = self.input.buttons;
        self.input = input;
    }

    /// This tick's input.
    #[inline]
    pub fn input(&self) -> Input {
        self.input
    }

    /// The movement stick: each axis from -1 to 1, y down.
    #[inline]
    pub fn stick(&self) -> Vec2 {
        self.input.stick()
    }

    /// Whether a button is down.
    #[inline]
    pub fn held(&self, action: impl Action) -> bool {
        self.input.buttons & self.bit_of(action) != 0
    }

    /// Whether it went down in this tick.
    #[inline]
    pub fn pressed(&self, action: impl Action) -> bool {
        self.input.buttons & !self.held_before & self.bit_of(action) != 0
    }

    /// Whether it came up in this tick.
    #[inline]
    pub fn released(&self, action: impl Action) -> bool {
        !self.input.buttons & self.held_before & self.bit_of(action) != 0
    }

    /// For the engine's vector code: the buttons that are held, both sticks as a byte of steps for each axis, the buttons
    /// that were held before, and 0.
    #[doc(hidden)]
    #[inline(always)]
    pub fn words(&self) -> [u32; 4] {
        let Input { buttons, stick: [x, y], aim: [aim_x, aim_y], .. } = self.input;
        [buttons, u32::from_le_bytes([x as u8, y as u8, aim_x as u8, aim_y as u8]), self.held_before, 0]
    }

    /// For the engine's vector code: sets the movement stick from the two low bytes of a word.
    #[doc(hidden)]
    #[inline(always)]
    pub fn set_stick_word(&mut self, word: u32) {
        self.input.stick = (word as u16).to_le_bytes().map(|steps| steps as i8);
    }

    #[inline]
    fn bit_of<A: Action>(&self, action: A) -> u32 {
        if cfg!(debug_assertions)
            && let Some(player) = self.player_index()
        {
            diagnosis::note_action(player, std::any::type_name::<A>(), action.id());
        }
        action.id().bit()
    }
}

pub(crate) fn fill_controllers(tick: &mut Tick) {
    tick.settle_possessions();
    let Tick { world, inputs, last_inputs, .. } = tick;
    share_query::<&mut Controller>(world, |controller| {
        controller.held_before = controller.input.buttons;
        // From the player's own history, so that a hero spawned under a held button sees no press.
        if let Some(player) = controller.player_index().filter(|player| *player < inputs.len()) {
            controller.held_before = last_inputs[player].buttons;
            controller.input = inputs[player];
        }
    });
}
