//! Where a menu's parts lie. Drawing and the pointer both go by this.

use glam::{Vec2, vec2};

use super::{Kind, Menu, Row, Theme};
use crate::{Scaling, TextStyle, Viewport};

/// Between the window's edge and the panel, the panel's edge and the rows, and a row's edge and its text.
const MARGIN: f32 = 2.0;
pub(super) const PADDING: f32 = 5.0;
const ROW_GAP: f32 = 2.0;
/// The least that rows are apart for a player who uses touch, in logical pixels.
const THUMB: f32 = 44.0;
const BAR_GAP: f32 = 4.0;
const MIN_WIDTH: f32 = 120.0;
/// A paragraph widens a list only this far, and a dialogue is this wide if it can be.
const PARAGRAPH_WIDTH: f32 = 220.0;
const DIALOGUE_WIDTH: f32 = 300.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Area {
    pub(super) corner: Vec2,
    pub(super) size: Vec2,
}

impl Area {
    pub(super) fn center(self) -> Vec2 {
        self.corner + self.size / 2.0
    }

    pub(super) fn end(self) -> Vec2 {
        self.corner + self.size
    }

    pub(super) fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.corner).all() && point.cmplt(self.end()).all()
    }

    pub(super) fn inset(self, by: Vec2) -> Self {
        Self { corner: self.corner + by, size: self.size - 2.0 * by }
    }
}

#[derive(Debug)]
pub(super) struct Layout {
    /// What the areas are in the pixels of.
    pub(super) viewport: Viewport,
    #[cfg_attr(not(feature = "macroquad"), expect(dead_code, reason = "only drawing reads it"))]
    pub(super) panel: Area,
    #[cfg_attr(not(feature = "macroquad"), expect(dead_code, reason = "only drawing reads it"))]
    pub(super) title_style: TextStyle,
    /// The rows in sight.
    pub(super) rows: Vec<PlacedRow>,
    /// The greatest scroll that is of any use.
    pub(super) max_scroll: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PlacedRow {
    pub(super) index: usize,
    pub(super) area: Area,
    /// The slider's track, or the place of the value.
    pub(super) value: Area,
}

impl Layout {
    /// `camera` is the viewport of the scene's camera.
    pub(super) fn of(menu: &Menu, theme: &Theme, camera: Viewport) -> Self {
        match menu.page.bar {
            Some(bar) => Self::toolbar(menu, theme, camera, bar),
            None => {
                let window = camera.window / camera.dpi;
                Self::list(menu, theme, Viewport::new(window, camera.dpi, theme.view, Scaling::Expand))
            }
        }
    }

    pub(super) fn row_at(&self, point: Vec2) -> Option<PlacedRow> {
        self.rows.iter().find(|row| row.area.contains(point)).copied()
    }

    fn toolbar(menu: &Menu, theme: &Theme, viewport: Viewport, bar: Area) -> Self {
        let stride = (bar.size.x + BAR_GAP) / menu.page.rows.len() as f32;
        let place = |(index, row): (usize, &Row)| {
            let [left, right] = [index, index + 1].map(|edge| (bar.corner.x + stride * edge as f32).round());
            let area =
                Area { corner: vec2(left, bar.corner.y), size: vec2(right - left - BAR_GAP, bar.size.y) };
            let is_slider = matches!(row.kind, Kind::Slider(_));
            PlacedRow { index, area, value: if is_slider { area } else { value_area(row, theme, area) } }
        };
        let rows = menu.page.rows.iter().enumerate().map(place).collect();
        Self { viewport, panel: bar, title_style: theme.title, rows, max_scroll: 0 }
    }

    fn list(menu: &Menu, theme: &Theme, viewport: Viewport) -> Self {
        let page = &menu.page;
        let room = (viewport.view_size() - 2.0 * (MARGIN + PADDING)).floor().max(Vec2::ONE);
        let title_style =
            if menu.is_dialogue() { theme.text.colored(theme.title.color) } else { theme.title.centered() };
        let widths = page.rows.iter().map(|row| natural_width(row, theme));
        let width =
            widths.fold(MIN_WIDTH.max(title_style.measure(&page.title).x), f32::max).ceil().min(room.x);
        let title_style = title_style.wrapped(width);
        let title_height = title_style.measure(&page.title).y + if page.title.is_empty() { 0.0 } else { 3.0 };

        let stride = |row: &Row| match row.is_prose() {
            true => theme.text.wrapped(width).measure(&row.label).y + 4.0 + ROW_GAP,
            false => pressed_row_height(menu, theme, &viewport) + ROW_GAP,
        };
        let heights: Vec<f32> = page.rows.iter().map(stride).collect();
        let rows_room = room.y - title_height + ROW_GAP;
        let max_scroll = heights.len() - fitting(heights.iter().rev(), rows_room);
        // As high as its first or its last screenful, so that it keeps still as it scrolls.
        let screenfuls = [&heights[..fitting(heights.iter(), rows_room)], &heights[max_scroll..]];
        let rows_height = screenfuls.into_iter().map(|rows| rows.iter().sum()).fold(0.0, f32::max);
        let first = menu.scroll.min(max_scroll);
        let in_sight = first..first + fitting(heights[first..].iter(), rows_height);

        let size = vec2(width, title_height + rows_height - ROW_GAP) + 2.0 * PADDING;
        let anchor = page.anchor.unwrap_or(vec2(0.5, if menu.is_dialogue() { 1.0 } else { 0.5 }));
        let corner = (MARGIN + (viewport.view_size() - 2.0 * MARGIN - size) * anchor).floor();
        let mut pen = corner + PADDING + vec2(0.0, title_height);
        let place = |index: usize| {
            let area = Area { corner: pen, size: vec2(width, heights[index] - ROW_GAP) };
            pen.y += heights[index];
            PlacedRow { index, area, value: value_area(&page.rows[index], theme, area) }
        };
        let rows = in_sight.map(place).collect();
        Self { viewport, panel: Area { corner, size }, title_style, rows, max_scroll }
    }
}

/// How many of the heights fit in the room. The first always does.
fn fitting<'a>(heights: impl Iterator<Item = &'a f32>, room: f32) -> usize {
    let mut used = 0.0;
    let fits = |(index, height): &(usize, &f32)| {
        used += *height;
        used <= room || *index == 0
    };
    heights.enumerate().take_while(fits).count()
}

pub(super) fn row_height(theme: &Theme) -> f32 {
    theme.text.line_height() + 6.0
}

/// Of a list's rows other than its prose.
pub(super) fn pressed_row_height(menu: &Menu, theme: &Theme, viewport: &Viewport) -> f32 {
    let thumb = (THUMB * viewport.dpi / viewport.scale()).ceil() - ROW_GAP;
    row_height(theme).max(if menu.fits_thumbs { thumb } else { 0.0 })
}

/// The label, after the name of its shortcut.
pub(super) fn caption(row: &Row) -> String {
    row.key.map_or_else(|| row.label.clone(), |key| format!("{key} {}", row.label))
}

fn natural_width(row: &Row, theme: &Theme) -> f32 {
    let label = theme.text.measure(&caption(row)).x;
    match row.kind {
        Kind::Text => label.min(PARAGRAPH_WIDTH),
        Kind::Speech => DIALOGUE_WIDTH,
        _ => label + value_width(row, theme) + 4.0 * PADDING,
    }
}

/// It does not depend on the value, so that the menu keeps still as that changes.
fn value_width(row: &Row, theme: &Theme) -> f32 {
    let width = |text: &str| theme.text.measure(text).x;
    match &row.kind {
        Kind::Text | Kind::Speech | Kind::Button => 0.0,
        Kind::Toggle(_) => 18.0,
        Kind::Slider(_) => 80.0,
        Kind::Choice(options, _) => {
            options.iter().map(|option| width(option)).fold(0.0, f32::max) + width("<  >")
        }
        Kind::Field(_, max_characters) => width("n") * ((*max_characters).min(24) + 1) as f32 + 4.0,
        Kind::Binding(_) => width("n") * 28.0,
    }
}

/// At the row's right end. In a narrow row, the label keeps up to half.
fn value_area(row: &Row, theme: &Theme, area: Area) -> Area {
    let inner = area.inset(vec2(PADDING, 0.0));
    let label = (theme.text.measure(&caption(row)).x + PADDING).min(inner.size.x / 2.0);
    let width = value_width(row, theme).min(inner.size.x - label).floor();
    Area { corner: vec2(inner.end().x - width, inner.corner.y), size: vec2(width, inner.size.y) }
}
