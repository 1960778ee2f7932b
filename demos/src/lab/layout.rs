//! Where the lab's parts lie on each kind of screen, in the view's pixels.

use quadrille::{Resources, prelude::*};

use crate::{area::Area, phone::Screen};

pub(super) struct Layout {
    pub(super) view: UVec2,
    /// The room is 16 cells wide.
    pub(super) room: Area,
    pub(super) phases: Area,
    pub(super) readings: Area,
    /// On a phone it takes turns with the readings.
    pub(super) magnifier: Area,
    pub(super) counts: Option<Area>,
    pub(super) clock_buttons: Area,
    pub(super) experiment_buttons: Area,
    pub(super) steering_buttons: Area,
    /// For what a desktop has the room or the keys for.
    pub(super) phone_buttons: Option<Area>,
}

// The default window doubles the view, which gives a cell its 48 pixels on screen too.
const DESKTOP: Layout = Layout {
    view: uvec2(640, 360),
    room: Area::new(8.0, 8.0, 384.0, 192.0),
    phases: Area::new(8.0, 220.0, 384.0, 22.0),
    readings: Area::new(400.0, 8.0, 232.0, 146.0),
    magnifier: Area::new(400.0, 158.0, 232.0, 126.0),
    counts: Some(Area::new(8.0, 248.0, 384.0, 36.0)),
    clock_buttons: Area::new(8.0, 290.0, 624.0, 22.0),
    experiment_buttons: Area::new(8.0, 316.0, 498.0, 22.0),
    steering_buttons: Area::new(510.0, 316.0, 122.0, 22.0),
    phone_buttons: None,
};

const UPRIGHT: Layout = Layout {
    view: uvec2(264, 424),
    room: Area::new(4.0, 4.0, 256.0, 128.0),
    phases: Area::new(4.0, 136.0, 256.0, 14.0),
    readings: Area::new(4.0, 154.0, 256.0, 146.0),
    magnifier: Area::new(4.0, 154.0, 256.0, 146.0),
    counts: None,
    clock_buttons: Area::new(4.0, 304.0, 256.0, 36.0),
    experiment_buttons: Area::new(4.0, 344.0, 256.0, 36.0),
    steering_buttons: Area::new(4.0, 384.0, 152.0, 36.0),
    phone_buttons: Some(Area::new(160.0, 384.0, 100.0, 36.0)),
};

const SIDEWAYS: Layout = Layout {
    view: uvec2(524, 238),
    readings: Area::new(264.0, 4.0, 256.0, 146.0),
    magnifier: Area::new(264.0, 4.0, 256.0, 146.0),
    clock_buttons: Area::new(264.0, 154.0, 256.0, 38.0),
    experiment_buttons: Area::new(4.0, 154.0, 256.0, 38.0),
    steering_buttons: Area::new(4.0, 196.0, 256.0, 38.0),
    phone_buttons: Some(Area::new(264.0, 196.0, 256.0, 38.0)),
    ..UPRIGHT
};

impl Layout {
    pub(super) fn of(cosmetics: &Resources) -> &'static Self {
        match Screen::of(cosmetics) {
            Screen::Desktop => &DESKTOP,
            Screen::Upright => &UPRIGHT,
            Screen::Sideways => &SIDEWAYS,
        }
    }

    pub(super) fn is_compact(&self) -> bool {
        self.phone_buttons.is_some()
    }
}
