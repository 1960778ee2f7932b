//! miniquad's keys, as the engine's.

use macroquad::input::KeyCode;

use crate::{Control, DeviceEvent, Devices, Key, devices::with_keys};

/// The letters of the Russian layout, at the places of these keys.
const RUSSIAN: &str = "йцукенгшщзхъфывапролджэячсмитьбю";
const PLACES: [Key; 32] = {
    use Key::*;
    [
        Q,
        W,
        E,
        R,
        T,
        Y,
        U,
        I,
        O,
        P,
        LeftBracket,
        RightBracket,
        A,
        S,
        D,
        F,
        G,
        H,
        J,
        K,
        L,
        Semicolon,
        Apostrophe,
        Z,
        X,
        C,
        V,
        B,
        N,
        M,
        Comma,
        Period,
    ]
};

macro_rules! define_known {
    ($($same:ident)* ; $($ours:ident = $theirs:ident)*) => {
        fn known(code: KeyCode) -> Option<Key> {
            match code {
                $(KeyCode::$same => Some(Key::$same),)*
                $(KeyCode::$theirs => Some(Key::$ours),)*
                _ => None,
            }
        }
    };
}
with_keys!(define_known);

/// On Linux miniquad names a key by its Latin symbol, and has no name for a Cyrillic one. The letter that such a key
/// types, just before it goes down, tells its place.
#[derive(Default)]
pub(super) struct Keyboard {
    just_typed: Option<char>,
    /// The keys that are down and were told by their letter.
    nameless: Vec<Key>,
}

impl Keyboard {
    pub(super) fn typed(&mut self, letter: char, devices: &mut Devices) {
        self.just_typed = Some(letter);
        devices.send(DeviceEvent::Typed(letter));
    }

    pub(super) fn pressed(&mut self, code: KeyCode, devices: &mut Devices) {
        let by_letter = self.just_typed.take().filter(|_| code == KeyCode::Unknown).and_then(place_of);
        self.nameless.extend(by_letter.filter(|key| !self.nameless.contains(key)));
        if let Some(key) = known(code).or(by_letter) {
            devices.send(DeviceEvent::Pressed(key.into()));
        }
    }

    pub(super) fn released(&mut self, code: KeyCode, devices: &mut Devices) {
        // Nothing tells which nameless key came up. Letting go of all leaves none stuck, and the last one repeats.
        let nameless = if code == KeyCode::Unknown { std::mem::take(&mut self.nameless) } else { Vec::new() };
        for key in known(code).into_iter().chain(nameless) {
            devices.send(DeviceEvent::Released(Control::Key(key)));
        }
    }
}

fn place_of(letter: char) -> Option<Key> {
    // Ukrainian and Belarusian have their own letters at a few of the places.
    let letter = match letter.to_lowercase().next()? {
        'і' => 'ы',
        'ї' => 'ъ',
        'є' => 'э',
        'ў' => 'щ',
        other => other,
    };
    RUSSIAN.chars().zip(PLACES).find(|(other, _)| *other == letter).map(|(_, key)| key)
}
