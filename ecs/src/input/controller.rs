use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Action, Input};
use crate::{Tick, diagnosis, threads::share_each};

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
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "stored::Controller", into = "stored::Controller")]
pub struct Controller {
    /// All that the vector controllers need, for one load. The constants below name the words.
    row: [u32; 4],
    pointer: Option<[i32; 2]>,
    motion: [i16; 2],
}

const HELD: usize = 0;
/// A byte of steps for each axis of the movement stick, then of the aiming one.
const STICKS: usize = 1;
const HELD_BEFORE: usize = 2;
/// One more than the player's number, or 0 for none.
const PLAYER: usize = 3;

mod stored {
    /// As checksums and saves hold it. These fields and their order never change.
    #[derive(Debug, serde::Serialize, serde::Deserialize)]
    pub(super) struct Controller {
        pub(super) input: super::Input,
        pub(super) held_before: u32,
        pub(super) player: Option<u8>,
    }
}

impl From<Controller> for stored::Controller {
    #[inline(always)]
    fn from(pad: Controller) -> Self {
        let player = pad.player_index().map(|player| player as u8);
        Self { input: pad.input(), held_before: pad.row[HELD_BEFORE], player }
    }
}

impl From<stored::Controller> for Controller {
    fn from(stored::Controller { input, held_before, player }: stored::Controller) -> Self {
        let mut pad = player.map_or_else(Self::default, |player| Self::player(player.into()));
        pad.row[HELD_BEFORE] = held_before;
        pad.set(input);
        pad
    }
}

impl fmt::Debug for Controller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        stored::Controller::from(*self).fmt(f)
    }
}

impl Controller {
    /// Follows a player, counted from 0. One from [`MAX_PLAYERS`](crate::MAX_PLAYERS) up does nothing.
    pub fn player(player: usize) -> Self {
        let mut pad = Self::default();
        pad.row[PLAYER] = u32::from(player.try_into().unwrap_or(u8::MAX)) + 1;
        pad
    }

    /// The player that it follows.
    #[inline]
    pub fn player_index(&self) -> Option<usize> {
        (self.row[PLAYER] as usize).checked_sub(1)
    }

    /// Replaces this tick's input. It stays until it is set again.
    #[inline]
    pub fn set(&mut self, input: Input) {
        let Input { buttons, stick: [x, y], aim: [aim_x, aim_y], pointer, motion } = input;
        self.row[HELD] = buttons;
        self.row[STICKS] = u32::from_le_bytes([x, y, aim_x, aim_y].map(i8::cast_unsigned));
        self.pointer = pointer;
        self.motion = motion;
    }

    /// Begins a tick with this input, so that [`pressed`](Self::pressed) lasts one. A [`Game`](crate::Game) begins
    /// its controllers' ticks itself; call it only in a loop of your own.
    #[inline]
    pub fn advance(&mut self, input: Input) {
        self.row[HELD_BEFORE] = self.row[HELD];
        self.set(input);
    }

    /// This tick's input.
    #[inline]
    pub fn input(&self) -> Input {
        let [x, y, aim_x, aim_y] = self.row[STICKS].to_le_bytes().map(u8::cast_signed);
        Input {
            buttons: self.row[HELD],
            stick: [x, y],
            aim: [aim_x, aim_y],
            pointer: self.pointer,
            motion: self.motion,
        }
    }

    /// The movement stick: each axis from -1 to 1, y down.
    #[inline]
    pub fn stick(&self) -> Vec2 {
        self.input().stick()
    }

    /// Whether a button is down.
    #[inline]
    pub fn held(&self, action: impl Action) -> bool {
        self.row[HELD] & self.bit_of(action) != 0
    }

    /// Whether it went down in this tick.
    #[inline]
    pub fn pressed(&self, action: impl Action) -> bool {
        self.row[HELD] & !self.row[HELD_BEFORE] & self.bit_of(action) != 0
    }

    /// Whether it came up in this tick.
    #[inline]
    pub fn released(&self, action: impl Action) -> bool {
        !self.row[HELD] & self.row[HELD_BEFORE] & self.bit_of(action) != 0
    }

    /// For the engine's vector code: the buttons that are held, both sticks as a byte of steps for each axis, the buttons
    /// that were held before, and a word that is 0 unless a player holds it.
    #[doc(hidden)]
    #[inline(always)]
    pub fn words(&self) -> &[u32; 4] {
        &self.row
    }

    /// For the engine's vector code: sets the second of the [`words`](Self::words).
    #[doc(hidden)]
    #[inline(always)]
    pub fn set_sticks_word(&mut self, word: u32) {
        self.row[STICKS] = word;
    }

    #[cold]
    fn follow_player(&mut self, inputs: &[Input], last_inputs: &[Input]) {
        if let Some(player) = self.player_index().filter(|player| *player < inputs.len()) {
            // From the player's own history, so that a hero spawned under a held button sees no press.
            self.row[HELD_BEFORE] = last_inputs[player].buttons;
            self.set(inputs[player]);
        }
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
    share_each::<Controller>(
        world,
        #[inline(always)]
        |controller| {
            controller.row[HELD_BEFORE] = controller.row[HELD];
            if controller.player_index().is_some() {
                controller.follow_player(inputs, last_inputs);
            }
        },
    );
}
