//! Working a menu with the mouse or a finger.

use glam::Vec2;

use super::{
    Act, Kind, LetterGrid, Menu, Mode, Theme,
    layout::{Layout, PADDING, pressed_row_height},
};
use crate::{Click, Control, Devices};

const BUTTON: Control = Control::Click(Click::Left);

/// A press of the pointer that has not ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grab {
    /// The row that it began on. Scrolling lets go of it.
    pub(super) row: Option<usize>,
    from: Vec2,
    scroll: usize,
    is_sliding: bool,
}

impl Menu {
    pub(super) fn read_pointer(&mut self, devices: &Devices, layout: &Layout, theme: &Theme) {
        let state = &devices.state;
        let Some(point) = state.pointer.map(|point| layout.viewport.window_to_view(point)) else { return };
        let clicked_at = state.clicked_at.filter(|_| state.presses().any(|control| control == BUTTON));
        let clicked_at = clicked_at.map(|point| layout.viewport.window_to_view(point));
        if !matches!(self.mode, Mode::Browsing) {
            self.grab = None;
            return clicked_at.into_iter().for_each(|point| self.click_while_typing(point, layout, theme));
        }
        let hovered = layout.row_at(point).map(|row| row.index).filter(|index| self.can_focus(*index));
        if state.motion != Vec2::ZERO && self.grab.is_none() {
            self.focus = hovered.unwrap_or(self.focus);
        }
        let has_keyboard = !state.is_by_touch(BUTTON);
        clicked_at.into_iter().for_each(|point| self.start_grab(point, layout, has_keyboard));
        self.drag(point, layout, theme);
        if !state.down.contains(&BUTTON) {
            self.end_grab(point, layout, has_keyboard);
        }
    }

    pub(super) fn read_wheel(&mut self, notches: f32, layout: &Layout) {
        self.turned -= notches;
        self.scroll = self.scroll.saturating_add_signed(self.turned as isize).min(layout.max_scroll);
        self.turned = self.turned.fract();
    }

    fn click_while_typing(&mut self, point: Vec2, layout: &Layout, theme: &Theme) {
        let hit = LetterGrid::cells(theme, &layout.viewport).find(|(_, area)| area.contains(point));
        match (&mut self.mode, hit) {
            (Mode::Typing(Some(grid)), Some((cell, _))) => {
                grid.cursor = cell;
                self.press_grid_key();
            }
            (Mode::Typing(_), _) => self.mode = Mode::Browsing,
            _ => {}
        }
    }

    fn start_grab(&mut self, from: Vec2, layout: &Layout, has_keyboard: bool) {
        let row = layout.row_at(from).filter(|row| self.can_focus(row.index));
        let is_sliding = row.is_some_and(|row| {
            matches!(self.page.rows[row.index].kind, Kind::Slider(_))
                && from.x >= row.value.corner.x - PADDING
        });
        self.focus = row.map_or(self.focus, |row| row.index);
        self.grab = Some(Grab { row: row.map(|row| row.index), from, scroll: self.scroll, is_sliding });
        // A list acts on the release, as the press may turn into a scroll. These two cannot.
        let is_on_toolbar = row.is_some() && !self.is_open();
        let only_talks = self.is_dialogue() && !self.can_focus(self.focus);
        if is_on_toolbar || only_talks {
            self.confirm(has_keyboard);
        }
    }

    fn drag(&mut self, point: Vec2, layout: &Layout, theme: &Theme) {
        let row_height = pressed_row_height(self, theme, &layout.viewport);
        let Some(grab) = &mut self.grab else { return };
        let rows_pulled = ((grab.from.y - point.y) / row_height).round() as isize;
        if grab.is_sliding {
            let held = layout.rows.iter().find(|row| Some(row.index) == grab.row);
            let slide =
                held.map(|row| (row.index, Act::Slide((point.x - row.value.corner.x) / row.value.size.x)));
            self.asked.acts.extend(slide);
        } else if layout.max_scroll > 0 && (rows_pulled != 0 || grab.row.is_none()) {
            grab.row = None;
            self.scroll = grab.scroll.saturating_add_signed(rows_pulled).min(layout.max_scroll);
        }
    }

    fn end_grab(&mut self, point: Vec2, layout: &Layout, has_keyboard: bool) {
        let Some(grab) = self.grab.take().filter(|grab| !grab.is_sliding && self.is_open()) else { return };
        let Some(row) = layout.row_at(point).filter(|row| Some(row.index) == grab.row) else { return };
        let is_on_left_arrow = row.value.contains(point) && point.x < row.value.center().x;
        self.focus = row.index;
        if is_on_left_arrow && matches!(self.page.rows[row.index].kind, Kind::Choice(..)) {
            self.asked.acts.push((row.index, Act::Step(-1)));
        } else {
            self.confirm(has_keyboard);
        }
    }
}
