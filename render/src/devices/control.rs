use serde::{Deserialize, Serialize};

macro_rules! keys {
    ($($same:ident)* ; $($ours:ident = $theirs:ident)*) => {
        /// A key of the keyboard. It is the engine's own type, so bindings work and save with no window.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "each is named for its key")]
        pub enum Key { $($same,)* $($ours,)* }

        #[cfg(feature = "macroquad")]
        impl Key {
            pub(crate) fn from_macroquad(key: macroquad::input::KeyCode) -> Option<Self> {
                use macroquad::input::KeyCode;
                match key {
                    $(KeyCode::$same => Some(Self::$same),)*
                    $(KeyCode::$theirs => Some(Self::$ours),)*
                    _ => None,
                }
            }
        }
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Left Right Up Down Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown CapsLock Pause
    Apostrophe Comma Minus Period Slash Semicolon Equal LeftBracket RightBracket Backslash GraveAccent
    LeftShift RightShift LeftControl RightControl LeftAlt RightAlt;
    Digit0 = Key0 Digit1 = Key1 Digit2 = Key2 Digit3 = Key3 Digit4 = Key4
    Digit5 = Key5 Digit6 = Key6 Digit7 = Key7 Digit8 = Key8 Digit9 = Key9
    Numpad0 = Kp0 Numpad1 = Kp1 Numpad2 = Kp2 Numpad3 = Kp3 Numpad4 = Kp4
    Numpad5 = Kp5 Numpad6 = Kp6 Numpad7 = Kp7 Numpad8 = Kp8 Numpad9 = Kp9
    NumpadAdd = KpAdd NumpadSubtract = KpSubtract NumpadEnter = KpEnter
}

/// A mouse button. A touch that is on no [`TouchButton`](crate::TouchButton) counts as the left one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named for its button")]
pub enum Click {
    Left,
    Right,
    Middle,
}

/// A gamepad's button. The face buttons are named by their place: `South` is A on an Xbox pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named for its button")]
pub enum PadButton {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
    Select,
    Start,
    Left,
    Right,
    Up,
    Down,
}

/// Anything that is pressed and released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// A key.
    Key(Key),
    /// A mouse button.
    Click(Click),
    /// A button of the gamepad in this slot, counted from 0.
    Pad(u8, PadButton),
}

impl From<Key> for Control {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Click> for Control {
    fn from(button: Click) -> Self {
        Self::Click(button)
    }
}

/// On the first gamepad.
impl From<PadButton> for Control {
    fn from(button: PadButton) -> Self {
        Self::Pad(0, button)
    }
}
