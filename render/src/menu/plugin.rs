//! Running a scene's menus.

use glam::Vec2;
use quadrille_ecs::{Frame, Game, Runner, Stage};

use super::{Act, Asked, LetterGrid, Menu, Mode, Theme, layout::Layout, navigation::Command};
use crate::{Control, Devices, GameCamera, Viewport, Visuals};

/// A scene's menus, in the order that they were added. It is one of its cosmetics.
#[derive(Default)]
pub(super) struct Menus(pub(super) Vec<Menu>);

/// An event for the frame phases, to hang a menu's sounds on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MenuEvent {
    /// The focus went to another row.
    Moved,
    /// A row was pressed or changed by a step, or a dialogue went on.
    Confirmed,
    /// The player asked to go back.
    Back,
}

/// A row as the player sees it, for tests. See [`Menu::shown`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShownRow {
    /// Its label. For a dialogue's text, as much as has been typed out.
    pub label: String,
    /// Its value as text, such as "On" or "50%".
    pub value: String,
    /// Whether keys act on it.
    pub focused: bool,
    /// The point of the window in the middle of its value, or else of the row.
    pub center: Vec2,
}

/// Adds [`on_menu`](Self::on_menu) to [`Game`].
pub trait GameMenus {
    /// Adds a [`Menu`], whose rows `list` gives in each frame, paused or not. With no rows it is hidden and takes
    /// nothing. The game goes on under it; to hold the game, push a [`Menu::scene`].
    fn on_menu(&mut self, list: impl FnMut(&mut Menu, &mut Frame<'_>) + 'static);
}

impl GameMenus for Game {
    fn on_menu(&mut self, mut list: impl FnMut(&mut Menu, &mut Frame<'_>) + 'static) {
        if self.cosmetics().try_get::<Menus>().is_none() {
            self.add(Visuals).insert_cosmetic(Menus::default());
        }
        let index = self.cosmetics().get::<Menus>().0.len();
        self.cosmetics().get_mut::<Menus>().0.push(Menu::default());
        self.on_pre(move |frame| run(index, frame, &mut list)).named("menu").in_stage(Stage::Early).always();
    }
}

/// Whether a list or a dialogue is showing in a scene.
#[cfg(feature = "macroquad")]
pub(crate) fn has_open_menu(game: &Game) -> bool {
    game.cosmetics().try_get::<Menus>().is_some_and(|menus| menus.0.iter().any(Menu::is_open))
}

fn run(index: usize, frame: &mut Frame<'_>, list: &mut dyn FnMut(&mut Menu, &mut Frame<'_>)) {
    let time = frame.time();
    let theme = Theme::of(frame.cosmetics, &frame.scenes.shared);
    let camera = frame.cosmetics.get::<GameCamera>().viewport();
    let mut menus = frame.cosmetics.get_mut::<Menus>();
    // The last list that is open has the focus, and toolbars wait for it to close.
    let is_underneath = menus.0.iter().rposition(Menu::is_open).is_some_and(|top| top != index);
    let mut menu = std::mem::take(&mut menus.0[index]);
    drop(menus);

    let focus_before = menu.focus;
    menu.asked = Asked::default();
    // The key that opens a menu is not one of its own.
    let is_new = menu.page.rows.is_empty() && time.frame_count > 1;
    if time.covered || is_underneath || is_new {
        menu.let_go(&frame.cosmetics.get());
    } else {
        menu.read_devices(&frame.cosmetics.get(), &theme, camera, time.real_dt);
    }
    if menu.grab.is_none() {
        menu.fits_thumbs = frame.cosmetics.get::<Devices>().uses_touch();
    }
    menu.event(focus_before).into_iter().for_each(|event| frame.events.send(event));
    if !time.covered {
        let last_page = std::mem::take(&mut menu.page);
        list(&mut menu, frame);
        menu.settle(last_page.title != menu.page.title);
        menu.speech.letters_shown += theme.letters_per_second.max(0.0) * time.real_dt;
        menu.claim_input(&mut frame.cosmetics.get_mut(), camera);
    }
    frame.cosmetics.get_mut::<Menus>().0[index] = menu;
}

impl Menu {
    /// A scene that is only a menu. The scenes under it are held, and show through.
    pub fn scene(list: impl FnMut(&mut Self, &mut Frame<'_>) + 'static) -> Game {
        let mut scene = Game::builder().id("menu").build(Visuals);
        scene.cosmetics().get_mut::<GameCamera>().background = None;
        scene.on_menu(list);
        scene
    }

    /// The rows that are in sight in the top scene, or the keys of a grid of letters. A test reads them, and
    /// finds where to click.
    pub fn shown(runner: &Runner) -> Vec<ShownRow> {
        let cosmetics = runner.game().cosmetics();
        let Some(menus) = cosmetics.try_get::<Menus>() else { return Vec::new() };
        let theme = Theme::of(cosmetics, runner.shared());
        let camera = cosmetics.get::<GameCamera>().viewport();
        menus.0.iter().flat_map(|menu| menu.shown_rows(&theme, camera)).collect()
    }

    fn shown_rows(&self, theme: &Theme, camera: Viewport) -> Vec<ShownRow> {
        let layout = Layout::of(self, theme, camera);
        if let Mode::Typing(Some(grid)) = &self.mode {
            let keys = LetterGrid::cells(theme, &layout.viewport).map(|(cell, area)| ShownRow {
                label: grid.key(cell).label(),
                value: String::new(),
                focused: cell == grid.cursor,
                center: layout.viewport.view_to_window(area.center()),
            });
            return keys.collect();
        }
        let rows = layout.rows.iter().filter(|placed| self.is_revealed(placed.index)).map(|placed| {
            let row = &self.page.rows[placed.index];
            let area = if placed.value.size.x > 0.0 { placed.value } else { placed.area };
            ShownRow {
                label: row.label.chars().take(self.letters_shown(row)).collect(),
                value: row.value(),
                focused: self.is_open() && placed.index == self.focus && self.can_focus(self.focus),
                center: layout.viewport.view_to_window(area.center()),
            }
        });
        rows.collect()
    }

    fn let_go(&mut self, devices: &Devices) {
        self.repeat.read_stick(devices);
        self.repeat.stop();
        self.grab = None;
    }

    fn read_devices(&mut self, devices: &Devices, theme: &Theme, camera: Viewport, seconds: f32) {
        let was_rebinding = matches!(self.mode, Mode::Rebinding(_));
        if matches!(self.mode, Mode::Browsing) && !self.is_speaking() {
            self.asked.presses.extend(devices.state.presses());
        }
        let focus_before = self.focus;
        self.read_keys(devices, seconds);
        let layout = Layout::of(self, theme, camera);
        if self.focus != focus_before {
            self.scroll_to_focus(theme, camera);
        } else if !was_rebinding {
            self.read_pointer(devices, &layout, theme);
            self.read_wheel(devices.state.wheel, &layout);
        }
    }

    fn scroll_to_focus(&mut self, theme: &Theme, camera: Viewport) {
        // The text above the first row comes back into sight with it.
        let is_first = !(0..self.focus).any(|index| self.can_focus(index));
        self.scroll = if is_first { 0 } else { self.scroll.min(self.focus) };
        while Layout::of(self, theme, camera).rows.last().is_some_and(|last| last.index < self.focus) {
            self.scroll += 1;
        }
    }

    fn event(&self, focus_before: usize) -> Option<MenuEvent> {
        let acted =
            self.asked.acts.iter().any(|(_, act)| matches!(act, Act::Press | Act::Step(_) | Act::Bind(_)));
        if self.asked.back {
            Some(MenuEvent::Back)
        } else if acted || self.asked.onward {
            Some(MenuEvent::Confirmed)
        } else {
            (self.is_open() && self.focus != focus_before).then_some(MenuEvent::Moved)
        }
    }

    /// Puts the focus on a row that takes it, now that the rows may be others.
    fn settle(&mut self, is_new_page: bool) {
        let rows = &self.page.rows;
        if is_new_page || rows.is_empty() || self.is_speaking() {
            self.focus = 0;
            self.scroll = 0;
            self.grab = None;
            self.mode = Mode::Browsing;
        }
        if !self.is_dialogue() {
            self.speech = Default::default();
        }
        let takes_focus = |index: &usize| !rows[*index].is_prose();
        let above = (0..self.focus.min(rows.len())).rev();
        let nearest = (self.focus..rows.len()).chain(above).find(takes_focus).unwrap_or(0);
        if nearest != self.focus {
            self.focus = nearest;
            self.mode = Mode::Browsing;
        }
    }

    fn claim_input(&self, devices: &mut Devices, camera: Viewport) {
        let is_browsing = matches!(self.mode, Mode::Browsing);
        devices.claim(|claim| {
            claim.keys.extend(self.page.rows.iter().filter_map(|row| row.key));
            claim.typing |= matches!(self.mode, Mode::Typing(_));
            if !is_browsing {
                claim.focused = Some(|_| true);
            } else if self.is_open() {
                let takes = |control| matches!(control, Control::Click(_)) || Command::of(control).is_some();
                claim.focused.get_or_insert(takes);
            } else if let Some(bar) = self.page.bar.filter(|_| !self.page.rows.is_empty()) {
                claim.areas.push([bar.corner, bar.end()].map(|corner| camera.view_to_window(corner)));
            }
        });
    }
}
