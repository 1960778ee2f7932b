//! The on-screen keyboard, for a player with a gamepad or a finger.

use glam::{IVec2, Vec2, ivec2, vec2};

use super::{Area, Theme, layout::row_height};
use crate::{Devices, Viewport};

const LETTERS: [&[u8; 10]; 4] = [b"ABCDEFGHIJ", b"KLMNOPQRST", b"UVWXYZ-.'!", b"1234567890"];
/// The letters, and a last column of other keys.
const SIZE: IVec2 = ivec2(11, 4);

#[derive(Debug, Default)]
pub(super) struct LetterGrid {
    pub(super) cursor: IVec2,
    pub(super) lower_case: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum GridKey {
    Letter(char),
    Shift,
    Done,
}

impl LetterGrid {
    pub(super) fn step(&mut self, by: IVec2) {
        self.cursor = (self.cursor + by).rem_euclid(SIZE);
    }

    pub(super) fn key(&self, cell: IVec2) -> GridKey {
        let row = cell.y as usize;
        match LETTERS[row].get(cell.x as usize).map(|byte| char::from(*byte)) {
            Some(letter) if self.lower_case => GridKey::Letter(letter.to_ascii_lowercase()),
            Some(letter) => GridKey::Letter(letter),
            None => {
                [GridKey::Letter(Devices::BACKSPACE), GridKey::Shift, GridKey::Letter(' '), GridKey::Done]
                    [row]
            }
        }
    }

    /// The keys' whole area, in the middle of the viewport. The field is shown just above it.
    pub(super) fn area(theme: &Theme, viewport: &Viewport) -> Area {
        let size = SIZE.as_vec2() * stride(theme);
        Area { corner: ((viewport.view_size() - size) / 2.0).floor(), size }
    }

    pub(super) fn cells(theme: &Theme, viewport: &Viewport) -> impl Iterator<Item = (IVec2, Area)> + use<> {
        let corner = Self::area(theme, viewport).corner;
        let size = stride(theme);
        let cells = (0..SIZE.x * SIZE.y).map(|at| ivec2(at % SIZE.x, at / SIZE.x));
        cells.map(move |cell| (cell, Area { corner: corner + cell.as_vec2() * size, size }))
    }
}

fn stride(theme: &Theme) -> Vec2 {
    vec2(17.0, row_height(theme) + 2.0)
}

impl GridKey {
    pub(super) fn label(self) -> String {
        match self {
            Self::Letter(Devices::BACKSPACE) => "<-".into(),
            Self::Letter(' ') => "__".into(),
            Self::Letter(letter) => letter.into(),
            Self::Shift => "aA".into(),
            Self::Done => "OK".into(),
        }
    }
}
