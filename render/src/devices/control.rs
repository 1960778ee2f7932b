use std::fmt;

use serde::{Deserialize, Serialize};

use super::Intent;

macro_rules! define_key {
    ($($same:ident)* ; $($ours:ident = $theirs:ident)*) => {
        /// A key of the keyboard. It is the engine's own type, so bindings work and save with no window.
        ///
        #[doc = include_str!("layouts.md")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "each is named for its key")]
        pub enum Key { $($same,)* $($ours,)* }
    };
}

/// Hands a macro the keys that have macroquad's names, and then the others with the names that it has for them.
macro_rules! with_keys { ($define:ident) => { $define! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Left Right Up Down Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown CapsLock Pause
    Apostrophe Comma Minus Period Slash Semicolon Equal LeftBracket RightBracket Backslash GraveAccent
    LeftShift RightShift LeftControl RightControl LeftAlt RightAlt;
    Digit0 = Key0 Digit1 = Key1 Digit2 = Key2 Digit3 = Key3 Digit4 = Key4
    Digit5 = Key5 Digit6 = Key6 Digit7 = Key7 Digit8 = Key8 Digit9 = Key9
    Numpad0 = Kp0 Numpad1 = Kp1 Numpad2 = Kp2 Numpad3 = Kp3 Numpad4 = Kp4
    Numpad5 = Kp5 Numpad6 = Kp6 Numpad7 = Kp7 Numpad8 = Kp8 Numpad9 = Kp9
    NumpadAdd = KpAdd NumpadSubtract = KpSubtract NumpadEnter = KpEnter
}}}
#[cfg(feature = "macroquad")]
pub(crate) use with_keys;

with_keys!(define_key);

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
    /// An on-screen button made by [`TouchButton::action`](crate::TouchButton::action). It needs no binding.
    Touch(Intent),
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

/// As a player would call it: "A", "1", "Left Shift".
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&words(format!("{self:?}").trim_start_matches("Digit")).replace("Numpad", "Num"))
    }
}

impl fmt::Display for Click {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?} Click"))
    }
}

impl fmt::Display for PadButton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&words(&format!("{self:?}")))
    }
}

/// As a player would call it: "Space", "Left Click", "Pad South", and "Pad 2 South" on the second gamepad.
impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => fmt::Display::fmt(key, f),
            Self::Click(button) => fmt::Display::fmt(button, f),
            Self::Pad(0, button) => f.pad(&format!("Pad {button}")),
            Self::Pad(slot, button) => f.pad(&format!("Pad {} {button}", u16::from(*slot) + 1)),
            Self::Touch(_) => f.pad("Touch"),
        }
    }
}

/// Puts spaces between the words of a variant's name.
fn words(name: &str) -> String {
    let mut spaced = String::new();
    for letter in name.chars() {
        if !letter.is_lowercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_read_as_a_player_would_say_them() {
        let keys = [Key::A, Key::Digit1, Key::F12, Key::LeftShift, Key::Numpad4];
        assert_eq!(keys.map(|key| key.to_string()), ["A", "1", "F12", "Left Shift", "Num 4"]);
        let others = [Click::Left.into(), PadButton::South.into(), Control::Pad(1, PadButton::LeftBumper)];
        assert_eq!(others.map(|other| other.to_string()), ["Left Click", "Pad South", "Pad 2 Left Bumper"]);
    }
}
