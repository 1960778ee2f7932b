//! What a menu takes, so that it does not reach the game.

use glam::Vec2;

use super::{Control, Devices, Key};

/// A menu claims its input a frame ahead, since the players' sources read the devices before any system runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claim {
    /// The controls of a menu that has the focus. It takes the sticks and the wheel too.
    pub(crate) focused: Option<fn(Control) -> bool>,
    pub(crate) typing: bool,
    pub(crate) keys: Vec<Key>,
    /// Corners of the parts of the window whose clicks are taken.
    pub(crate) areas: Vec<[Vec2; 2]>,
}

impl Devices {
    /// Adds to what is taken in the rest of this frame, and in the next.
    pub(crate) fn claim(&mut self, add: impl Fn(&mut Claim)) {
        add(&mut self.claim);
        add(&mut self.next_claim);
    }

    pub(super) fn is_taken(&self, control: Control) -> bool {
        let claim = &self.claim;
        let holds_click = |[min, max]: &[Vec2; 2]| {
            self.state.clicked_at.is_some_and(|point| point.cmpge(*min).all() && point.cmplt(*max).all())
        };
        claim.focused.is_some_and(|takes| takes(control))
            || match control {
                Control::Key(key) => claim.keys.contains(&key),
                Control::Click(_) => claim.areas.iter().any(holds_click),
                Control::Pad(..) => false,
                Control::Touch(_) => claim.focused.is_some(),
            }
    }
}
