use serde::{Deserialize, Serialize};

/// Something that a player does with a button. Use [`Button`], or name your own with [`actions!`](crate::actions).
pub trait Action: Copy {
    /// Which of an input's 32 buttons it is.
    fn id(self) -> ActionId;
}

/// An [`Action`] of any enum: one of an input's 32 buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct ActionId(u8);

impl ActionId {
    /// How many there are.
    pub const COUNT: u8 = 32;

    /// `None` from [`COUNT`](Self::COUNT) up.
    pub const fn new(index: u8) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index)) } else { None }
    }

    /// Its place in its enum.
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub(crate) fn bit(self) -> u32 {
        1 << self.0
    }
}

impl TryFrom<u8> for ActionId {
    type Error = &'static str;

    fn try_from(index: u8) -> Result<Self, Self::Error> {
        Self::new(index).ok_or("an action's number must be below 32")
    }
}

impl Action for ActionId {
    #[inline]
    fn id(self) -> ActionId {
        self
    }
}

/// Declares a game's own enum of up to 32 [`Action`]s. Replays and saved bindings store each by its place, so
/// add new ones at the end. [`Button`] has places 0 to 3: to use both, start at 4.
///
/// ```
/// # use quadrille_ecs::*;
/// actions! { pub enum Move { Dig = 4, Whistle } }
/// assert!(Input::default().with(Move::Dig, true).held(Move::Dig));
/// ```
#[macro_export]
macro_rules! actions {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident $(= $index:expr)?),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name { $($(#[$variant_meta])* $variant $(= $index)?),+ }

        impl $crate::Action for $name {
            #[inline]
            fn id(self) -> $crate::ActionId {
                match self {
                    $(Self::$variant => const {
                        $crate::ActionId::new(Self::$variant as u8).expect("at most 32 actions")
                    }),+
                }
            }
        }
    };
}

actions! {
    /// The actions that the default key bindings cover.
    #[non_exhaustive]
    pub enum Button {
        /// Space or Z.
        Jump,
        /// X or the left mouse button.
        Fire,
        /// C or left Shift.
        Dash,
        /// E or Enter.
        Use,
    }
}
