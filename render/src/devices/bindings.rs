use quadrille_ecs::{Action, ActionId, ActionUses, Button};
use serde::{Deserialize, Serialize};

use super::{Click, Control, Key, PadButton};

const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: usize = 1 << 20;

/// What a control can be bound to: a direction of the movement stick, or any [`Action`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Intent {
    /// The stick to the left.
    Left,
    /// The stick to the right.
    Right,
    /// The stick up.
    Up,
    /// The stick down.
    Down,
    /// A button.
    Action(ActionId),
}

impl Intent {
    /// The four directions, and then every action.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Left, Self::Right, Self::Up, Self::Down]
            .into_iter()
            .chain((0..).map_while(ActionId::new).map(Self::Action))
    }
}

impl<A: Action> From<A> for Intent {
    fn from(action: A) -> Self {
        Self::Action(action.id())
    }
}

/// Why saved [`Bindings`] could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BindingsError {
    /// What is wrong, and where.
    #[error("the bindings are damaged: {0}")]
    Damaged(String),
    /// The format version that they have.
    #[error("the bindings have format version {0}, but this game reads only up to {FORMAT_VERSION}")]
    Newer(u32),
}

/// Which controls do what for one player. Any number of controls can serve one intent.
///
/// The default has the arrows and WASD, the keys listed under [`Button`], and the first gamepad.
///
/// ```
/// # use {quadrille_ecs::Button, quadrille_render::*};
/// let mut bindings = Bindings::default();
/// bindings.unbind(Button::Jump);
/// bindings.bind(Button::Jump, Key::J);
/// assert_eq!(Bindings::from_json(&bindings.to_json())?, bindings);
/// # Ok::<(), BindingsError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bindings {
    pub(crate) controls: Vec<(Intent, Control)>,
    /// The slot of the gamepad whose left stick moves and whose right stick aims.
    pub gamepad: Option<u8>,
    /// The share of a stick's travel that counts as centered. The rest is stretched to reach from 0 to 1.
    pub dead_zone: f32,
    /// Whether the input carries the mouse's place in the world and its motion. Off, as it makes replays larger.
    pub mouse: bool,
    #[serde(skip)]
    pub(super) action_uses: ActionUses,
}

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    version: u32,
    #[serde(flatten)]
    bindings: T,
}

impl Default for Bindings {
    fn default() -> Self {
        let keys = [(Key::Left, Key::A), (Key::Right, Key::D), (Key::Up, Key::W), (Key::Down, Key::S)];
        let moves = [Intent::Left, Intent::Right, Intent::Up, Intent::Down].into_iter().zip(keys);
        let bindings =
            moves.fold(Self::empty(), |bindings, (intent, (a, b))| bindings.with(intent, a).with(intent, b));
        let bindings = bindings.with(Button::Jump, Key::Space).with(Button::Jump, Key::Z);
        let bindings = bindings.with(Button::Fire, Key::X).with(Button::Fire, Click::Left);
        let bindings = bindings.with(Button::Dash, Key::C).with(Button::Dash, Key::LeftShift);
        bindings.with(Button::Use, Key::E).with(Button::Use, Key::Enter).with_gamepad(0)
    }
}

impl Bindings {
    /// With nothing bound.
    pub fn empty() -> Self {
        Self {
            controls: Vec::new(),
            gamepad: None,
            dead_zone: 0.2,
            mouse: false,
            action_uses: ActionUses::default(),
        }
    }

    /// With one more binding.
    #[must_use]
    pub fn with(mut self, intent: impl Into<Intent>, control: impl Into<Control>) -> Self {
        self.bind(intent, control);
        self
    }

    /// With the sticks, the d-pad and the usual buttons for [`Button`] of the gamepad in this slot.
    #[must_use]
    pub fn with_gamepad(self, slot: u8) -> Self {
        use PadButton::*;
        let moves = [(Intent::Left, Left), (Intent::Right, Right), (Intent::Up, Up), (Intent::Down, Down)];
        let buttons = [
            (Button::Jump, South),
            (Button::Fire, West),
            (Button::Fire, RightTrigger),
            (Button::Dash, East),
            (Button::Use, North),
        ];
        let all = moves.into_iter().chain(buttons.map(|(action, button)| (action.into(), button)));
        all.fold(Self { gamepad: Some(slot), ..self }, |bindings, (intent, button)| {
            bindings.with(intent, Control::Pad(slot, button))
        })
    }

    /// Adds a binding.
    pub fn bind(&mut self, intent: impl Into<Intent>, control: impl Into<Control>) {
        let intent_type = std::any::type_name_of_val(&intent);
        let binding = (intent.into(), control.into());
        if let Intent::Action(action) = binding.0
            && intent_type != std::any::type_name::<Intent>()
        {
            self.action_uses.note(intent_type, action);
        }
        if !self.controls.contains(&binding) {
            self.controls.push(binding);
        }
    }

    /// Removes all of an intent's bindings.
    pub fn unbind(&mut self, intent: impl Into<Intent>) {
        let intent = intent.into();
        if let Intent::Action(action) = intent {
            self.action_uses.forget(action);
        }
        self.controls.retain(|(other, _)| *other != intent);
    }

    /// Binds a control in place of the intent's others on the same device: the keyboard and mouse, or a gamepad.
    ///
    /// Any other intent loses the control. If that leaves it none on the device, it gets one of those replaced.
    pub fn rebind(&mut self, intent: impl Into<Intent>, control: impl Into<Control>) {
        let intent = intent.into();
        let control = control.into();
        let is_on_device =
            |other: &Control| matches!(other, Control::Pad(..)) == matches!(control, Control::Pad(..));
        let replaced = self.controls(intent).find(|other| is_on_device(other) && *other != control);
        self.controls.retain(|(owner, other)| *owner != intent || !is_on_device(other));
        let losers: Vec<_> = self.controls.extract_if(.., |(_, other)| *other == control).collect();
        for (loser, _) in losers {
            if let Some(replaced) =
                replaced.filter(|_| !self.controls(loser).any(|other| is_on_device(&other)))
            {
                self.bind(loser, replaced);
            }
        }
        // First, as a menu may have room to show only one.
        self.controls.insert(0, (intent, control));
    }

    /// The controls that are bound to an intent.
    pub fn controls(&self, intent: impl Into<Intent>) -> impl Iterator<Item = Control> {
        let intent = intent.into();
        self.controls.iter().filter(move |(other, _)| *other == intent).map(|(_, control)| *control)
    }

    /// What a control does. On-screen buttons belong to whoever has the first gamepad, or none.
    pub(super) fn intents(&self, control: Control) -> impl Iterator<Item = Intent> {
        let touched = match control {
            Control::Touch(intent) if self.gamepad.unwrap_or(0) == 0 => Some(intent),
            _ => None,
        };
        self.controls
            .iter()
            .filter(move |(_, bound)| *bound == control)
            .map(|(intent, _)| *intent)
            .chain(touched)
    }

    /// The text to save. Every later release reads it.
    pub fn to_json(&self) -> String {
        let bindings = Self { dead_zone: self.usable_dead_zone(), ..self.clone() };
        serde_json::to_string_pretty(&Saved { version: FORMAT_VERSION, bindings }).unwrap_or_default()
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    /// If it is damaged, over a megabyte, or from a newer release.
    pub fn from_json(text: &str) -> Result<Self, BindingsError> {
        if text.len() > MAX_FILE_BYTES {
            return Err(BindingsError::Damaged(format!("they are over the limit of {MAX_FILE_BYTES} bytes")));
        }
        let (text, damaged) = (text.trim_start_matches('\u{feff}'), |error: serde_json::Error| {
            BindingsError::Damaged(error.to_string())
        });
        match serde_json::from_str::<Saved<serde::de::IgnoredAny>>(text).map_err(damaged)?.version {
            FORMAT_VERSION => serde_json::from_str(text).map_err(damaged),
            0 => Err(BindingsError::Damaged("there is no format version 0".into())),
            version => Err(BindingsError::Newer(version)),
        }
    }

    pub(crate) fn usable_dead_zone(&self) -> f32 {
        if self.dead_zone.is_nan() { 0.0 } else { self.dead_zone.clamp(0.0, 0.95) }
    }
}
