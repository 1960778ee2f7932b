//! Where the comparison's parts lie on each kind of screen, in the view's pixels.

use quadrille::{Resources, prelude::*};

use crate::{area::Area, phone::Screen};

const GAP: f32 = 4.0;

pub(super) struct Layout {
    pub(super) view: UVec2,
    /// The first row of panels. The others lie under it.
    panels: Area,
    columns: usize,
    /// The pixels in a cell of a panel's room.
    pub(super) cell: f32,
    /// A phone has no room for them, nor for a panel's own.
    pub(super) numbers: Option<Area>,
    pub(super) motion_buttons: Area,
    pub(super) clock_buttons: Area,
    pub(super) slider: Area,
    pub(super) quit_button: Option<Area>,
}

const DESKTOP: Layout = Layout {
    view: uvec2(640, 360),
    panels: Area::new(8.0, 30.0, 624.0, 120.0),
    columns: 3,
    cell: 16.0,
    numbers: Some(Area::new(8.0, 278.0, 414.0, 34.0)),
    motion_buttons: Area::new(8.0, 6.0, 624.0, 20.0),
    clock_buttons: Area::new(8.0, 318.0, 624.0, 20.0),
    slider: Area::new(426.0, 278.0, 206.0, 34.0),
    quit_button: None,
};

const UPRIGHT: Layout = Layout {
    view: uvec2(276, 382),
    panels: Area::new(4.0, 4.0, 268.0, 82.0),
    columns: 2,
    cell: 10.0,
    numbers: None,
    motion_buttons: Area::new(4.0, 262.0, 268.0, 36.0),
    clock_buttons: Area::new(4.0, 302.0, 268.0, 36.0),
    slider: Area::new(4.0, 342.0, 214.0, 36.0),
    quit_button: Some(Area::new(222.0, 342.0, 50.0, 36.0)),
};

const SIDEWAYS: Layout = Layout {
    view: uvec2(524, 260),
    panels: Area::new(4.0, 4.0, 516.0, 82.0),
    columns: 3,
    motion_buttons: Area::new(4.0, 176.0, 256.0, 38.0),
    clock_buttons: Area::new(264.0, 176.0, 256.0, 38.0),
    slider: Area::new(4.0, 218.0, 464.0, 38.0),
    quit_button: Some(Area::new(472.0, 218.0, 48.0, 38.0)),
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

    pub(super) fn panel(&self, index: usize) -> Area {
        let down = Vec2::Y * (self.panels.size.y + GAP) * (index / self.columns) as f32;
        Area { corner: self.panels.corner + down, ..self.panels }.column(index % self.columns, self.columns)
    }
}
