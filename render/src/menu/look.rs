//! Drawing menus.

use glam::{Vec2, vec2};

use super::{
    Area, Kind, LetterGrid, Menu, Mode, Row, Theme,
    layout::{Layout, PADDING, PlacedRow, caption, row_height},
    plugin::Menus,
};
use crate::{Canvas, Devices, Rgba, TextStyle};

/// Draws a scene's toolbars, and its open list or dialogue if no other scene's lies over that.
pub(crate) fn draw_menus(canvas: &mut Canvas<'_>, is_topmost: bool) {
    let game = canvas.game;
    let Some(menus) = game.cosmetics().try_get::<Menus>() else { return };
    let theme = Theme::of(game.cosmetics(), canvas.shared);
    let camera = canvas.camera().viewport();
    let toolbars = menus.0.iter().filter(|menu| menu.page.bar.is_some());
    for menu in toolbars.chain(menus.0.iter().rfind(|menu| menu.is_open() && is_topmost)) {
        let layout = Layout::of(menu, &theme, camera);
        canvas.move_to(layout.viewport);
        Painter { canvas, menu, theme: &theme, layout: &layout }.draw();
    }
}

struct Painter<'a, 'c> {
    canvas: &'a mut Canvas<'c>,
    menu: &'a Menu,
    theme: &'a Theme,
    layout: &'a Layout,
}

impl Painter<'_, '_> {
    fn draw(&mut self) {
        if self.menu.is_open() && !self.menu.is_dialogue() {
            self.fill(Area { corner: Vec2::ZERO, size: self.canvas.size() }, self.theme.shade);
        }
        if let Mode::Typing(Some(grid)) = &self.menu.mode {
            return self.letter_grid(grid);
        }
        if self.menu.is_open() {
            self.panel();
        }
        for placed in self.layout.rows.iter().filter(|placed| self.menu.is_revealed(placed.index)) {
            let row = &self.menu.page.rows[placed.index];
            match row.kind {
                Kind::Text | Kind::Speech => self.prose(row, placed.area),
                _ => self.row(row, placed),
            }
        }
    }

    fn panel(&mut self) {
        let Self { menu, theme, layout, .. } = *self;
        self.fill(layout.panel, theme.panel);
        let inner = layout.panel.inset(Vec2::splat(PADDING));
        let x = if menu.is_dialogue() { inner.corner.x } else { inner.center().x };
        self.canvas.text(&menu.page.title, vec2(x, inner.corner.y + 1.0), layout.title_style);
        if let Some(first) = layout.rows.first().filter(|_| layout.max_scroll > 0) {
            let top = first.area.corner.y;
            let per_row = (inner.end().y - top) / menu.page.rows.len() as f32;
            let corner = vec2(inner.end().x + 2.0, top + per_row * first.index as f32);
            self.fill(Area { corner, size: vec2(2.0, per_row * layout.rows.len() as f32) }, theme.accent);
        }
        let awaits_reader = menu.is_dialogue() && !menu.is_speaking() && !menu.can_focus(menu.focus);
        if awaits_reader && self.blinks_on() {
            // An arrow that points down.
            for step in [0.0, 1.0, 2.0] {
                let corner = inner.end() + vec2(step - 5.0, step - 1.0);
                self.fill(Area { corner, size: vec2(5.0 - 2.0 * step, 1.0) }, theme.accent);
            }
        }
    }

    fn prose(&mut self, row: &Row, area: Area) {
        let style = self.theme.text.wrapped(area.size.x).revealed(self.menu.letters_shown(row));
        if self.menu.is_dialogue() {
            self.canvas.text(&row.label, area.corner + vec2(0.0, 2.0), style);
        } else {
            self.canvas.text(&row.label, vec2(area.center().x, area.corner.y + 2.0), style.centered());
        }
    }

    fn row(&mut self, row: &Row, placed: &PlacedRow) {
        let Self { menu, theme, .. } = *self;
        self.fill(placed.area, self.row_color(row, placed));
        let is_one_piece = !menu.is_open() && matches!(row.kind, Kind::Toggle(_) | Kind::Slider(_));
        if !is_one_piece {
            self.value(row, placed.value, placed.index == menu.focus);
        } else if let Kind::Slider(share) = row.kind {
            self.fill(Area { size: placed.area.size * vec2(share, 1.0), ..placed.area }, theme.focus);
        }
        let mut area = placed.area;
        let caption = caption(row);
        if is_one_piece || row.kind == Kind::Button && !menu.is_dialogue() {
            area = area.inset(vec2((area.size.x - theme.text.measure(&caption).x).max(0.0) / 2.0, 0.0));
        } else {
            area.corner.x += PADDING;
            area.size.x = placed.value.corner.x - area.corner.x;
        }
        self.line(&caption, area, 0.0, theme.text);
        if let Some(key) = row.key {
            self.line(&key.to_string(), area, 0.0, theme.text.colored(theme.accent).plain());
        }
    }

    fn row_color(&self, row: &Row, placed: &PlacedRow) -> Rgba {
        let Self { menu, theme, layout, .. } = *self;
        let is_lit = if menu.is_open() { placed.index == menu.focus } else { row.kind == Kind::Toggle(true) };
        let devices = self.canvas.game.cosmetics().get::<Devices>();
        let mouse = devices.pointer().filter(|_| !devices.state.touched && !menu.is_open());
        let is_hovered =
            mouse.is_some_and(|point| placed.area.contains(layout.viewport.window_to_view(point)));
        let is_held = menu.grab.is_some_and(|grab| grab.row == Some(placed.index));
        let glow = if is_held { 0.2 } else { 0.08 * f32::from(is_hovered) };
        if is_lit { theme.focus } else { theme.row }.lerp(Rgba::WHITE, glow)
    }

    fn value(&mut self, row: &Row, area: Area, has_focus: bool) {
        let theme = self.theme;
        let style = theme.text.colored(theme.accent);
        let groove = theme.panel.with_alpha(1.0);
        let thin = |height: f32| area.inset(vec2(0.0, ((area.size.y - height) / 2.0).floor()));
        match (&row.kind, &self.menu.mode) {
            (Kind::Toggle(on), _) => {
                let track = thin(10.0);
                let knob = track.corner + vec2(if *on { track.size.x - 9.0 } else { 1.0 }, 1.0);
                self.fill(track, groove);
                let color = if *on { theme.accent } else { theme.text.color.with_alpha(0.35) };
                self.fill(Area { corner: knob, size: vec2(8.0, track.size.y - 2.0) }, color);
            }
            (Kind::Slider(share), _) => {
                let track = thin(4.0);
                self.fill(track, groove);
                self.fill(Area { size: track.size * vec2(*share, 1.0), ..track }, theme.accent);
                let knob = vec2(track.corner.x + (track.size.x - 3.0) * share, track.center().y - 5.0);
                self.fill(Area { corner: knob, size: vec2(3.0, 10.0) }, theme.text.color);
            }
            (Kind::Choice(..), _) => {
                self.line("<", area, 0.0, theme.text);
                self.line(&row.value(), area.inset(vec2(theme.text.measure("<").x, 0.0)), 0.5, style);
                self.line(">", area, 1.0, theme.text);
            }
            (Kind::Field(text, _), mode) => {
                self.fill(area.inset(vec2(0.0, 1.0)), groove);
                self.field(text, area, has_focus && matches!(mode, Mode::Typing(_)));
            }
            (Kind::Binding(_), Mode::Rebinding(seconds)) if has_focus => {
                self.line(&format!("Press one... {}", seconds.ceil()), area, 1.0, theme.text);
            }
            (Kind::Binding(names), _) => {
                // As many whole names as fit.
                let mut shown = names.as_str();
                while let Some((fewer, _)) = shown.rsplit_once(", ")
                    && style.measure(shown).x > area.size.x
                {
                    shown = fewer;
                }
                self.line(if shown.is_empty() { "-" } else { shown }, area, 1.0, style);
            }
            (Kind::Text | Kind::Speech | Kind::Button, _) => {}
        }
    }

    /// As much of the text's end as fits, and the caret.
    fn field(&mut self, text: &str, area: Area, is_typing: bool) {
        let style = self.theme.text.colored(self.theme.accent);
        let area = area.inset(vec2(2.0, 0.0));
        let room = area.size.x - style.measure("_").x;
        let tails = text.char_indices().rev().map(|(at, _)| &text[at..]);
        let tail = tails.take_while(|tail| style.measure(tail).x <= room).last().unwrap_or("");
        let caret = if is_typing && self.blinks_on() { "_" } else { "" };
        self.line(&format!("{tail}{caret}"), area, 0.0, style);
    }

    fn letter_grid(&mut self, grid: &LetterGrid) {
        let Self { menu, theme, layout, .. } = *self;
        let keys = LetterGrid::area(theme, &layout.viewport);
        let height = row_height(theme);
        let field = Area { corner: keys.corner - vec2(0.0, height + 2.0), size: vec2(keys.size.x, height) };
        let whole = Area { corner: field.corner, size: keys.end() - field.corner };
        self.fill(whole.inset(Vec2::splat(-PADDING)), theme.panel);
        if let Some(row) = menu.page.rows.get(menu.focus) {
            self.line(&row.label, field, 0.0, theme.text);
            let indent = vec2(theme.text.measure(&row.label).x.min(field.size.x / 2.0) + PADDING, 0.0);
            self.field(&row.value(), Area { corner: field.corner + indent, size: field.size - indent }, true);
        }
        for (cell, area) in LetterGrid::cells(theme, &layout.viewport) {
            self.fill(
                area.inset(Vec2::splat(0.5)),
                if cell == grid.cursor { theme.focus } else { theme.row },
            );
            self.line(&grid.key(cell).label(), area, 0.5, theme.text);
        }
    }

    /// One line of text, cut to fit an area, with `pivot` of the spare width before it.
    fn line(&mut self, text: &str, area: Area, pivot: f32, style: TextStyle) {
        let text = style.wrapped(area.size.x + 0.5).lines(text).next().unwrap_or("");
        let spare = area.size - vec2(style.measure(text).x, style.line_height());
        self.canvas.text(text, (area.corner + spare * vec2(pivot, 0.5) + Vec2::Y).floor(), style);
    }

    fn fill(&mut self, area: Area, color: Rgba) {
        self.canvas.rectangle(area.corner, area.size, color);
    }

    fn blinks_on(&self) -> bool {
        self.canvas.game.time().real_elapsed.fract() < 0.6
    }
}
