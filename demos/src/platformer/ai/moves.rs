//! The AI's repertoire. A move steers toward a column, so it ends in the same place from any part of a cell.

use quadrille::{Platformer, prelude::*};

/// A move that is getting nowhere ends after this many ticks.
const PATIENCE: u32 = 18;
/// And a fall or a slide after this many.
const MAX_TICKS: u32 = 120;
const HOP_TICKS: u32 = 3;
/// The stick's lean for each cell still to go.
const STEERING: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Walk,
    Hop,
    Jump,
    /// Straight up first, to get round an overhang.
    JumpThenSteer,
    /// Catching any ladder on the way.
    JumpAndGrab,
    ClimbUp,
    ClimbDown,
    DropThrough,
}

/// Each style, and the columns to either side that it aims for.
const REPERTOIRE: [(Style, &[i32]); 8] = [
    (Style::Walk, &[0, -1, 1, -3, 3]),
    (Style::Hop, &[-2, 2]),
    (Style::Jump, &[0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -7, 7]),
    (Style::JumpThenSteer, &[-1, 1]),
    (Style::JumpAndGrab, &[0, -2, 2]),
    (Style::ClimbUp, &[0]),
    (Style::ClimbDown, &[0]),
    (Style::DropThrough, &[0]),
];

/// One way to get from a foothold to the next, and how far along it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    style: Style,
    from: IVec2,
    column: i32,
    pub(super) ticks: u32,
    flew: bool,
}

impl Move {
    pub(super) fn all_from(body: &Body) -> impl Iterator<Item = Self> {
        let from = body.position().cell();
        let aimed =
            move |style, aside: &i32| Self { style, from, column: from.x + aside, ticks: 0, flew: false };
        REPERTOIRE
            .into_iter()
            .flat_map(move |(style, asides)| asides.iter().map(move |aside| aimed(style, aside)))
    }

    /// What to press in the coming tick.
    pub(super) fn input(&mut self, body: &Body) -> Input {
        let to_go = (Position::in_cell(ivec2(self.column, self.from.y)) - body.position()).x;
        let rising = self.ticks == 0 || body.speed().y < 0.0 && self.flew;
        let (jump, lean) = match self.style {
            Style::Walk => (false, 0.0),
            Style::Hop => (self.ticks < HOP_TICKS, 0.0),
            Style::Jump | Style::JumpThenSteer => (rising, 0.0),
            Style::JumpAndGrab => (rising, -f32::from(self.flew)),
            Style::ClimbUp => (false, -1.0),
            Style::ClimbDown => (false, 1.0),
            Style::DropThrough => (body.on_one_way() && to_go.abs() < 0.15, 1.0),
        };
        let waits = self.style == Style::JumpThenSteer && (self.ticks == 0 || body.speed().y < -6.0);
        let steer = if waits || to_go.abs() < 0.05 { 0.0 } else { to_go * STEERING };
        self.ticks += 1;
        Input::default().with_stick(vec2(steer, lean)).with(Button::Jump, jump)
    }

    /// Call after each tick.
    pub(super) fn is_over(&mut self, body: &Body, legs: &Platformer) -> bool {
        let held = has_foothold(body, legs);
        self.flew |= !held;
        let got_somewhere = self.flew || body.position().cell() != self.from;
        held && (got_somewhere || self.ticks >= PATIENCE) || self.ticks >= MAX_TICKS
    }
}

fn has_foothold(body: &Body, legs: &Platformer) -> bool {
    body.on_ground() || legs.is_climbing()
}
