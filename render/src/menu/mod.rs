//! Menus and dialogue. A menu's rows are plain data, which a function of the game's lists anew in each frame.

mod dialogue;
mod layout;
mod letter_grid;
#[cfg(feature = "macroquad")]
mod look;
mod navigation;
mod plugin;
mod pointer;
mod row;
mod theme;
mod widgets;

pub use dialogue::Dialogue;
use glam::Vec2;
#[cfg(feature = "macroquad")]
pub(crate) use look::draw_menus;
#[cfg(feature = "macroquad")]
pub(crate) use plugin::has_open_menu;
pub use plugin::{GameMenus, MenuEvent, ShownRow};
pub use theme::Theme;

use self::{
    layout::Area,
    letter_grid::LetterGrid,
    navigation::Repeat,
    pointer::Grab,
    row::{Act, Kind, Row},
};
use crate::{Control, Key};

/// A menu, while its function lists the rows. Each call adds a row, and returns what the player did with it.
///
/// The keyboard, any gamepad, the mouse and touch all work it, and what it takes does not reach the game. Add one
/// to a scene with [`on_menu`](GameMenus::on_menu), or make it a [`scene`](Self::scene) of its own.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_render::*};
/// let mut runner = Runner::new(Menu::scene(|menu, frame| {
///     menu.title("Paused");
///     if menu.button("Resume") || menu.back() {
///         frame.scenes.pop();
///     }
/// }));
/// runner.run_for(0.01);
/// runner.game().cosmetics().get_mut::<Devices>().send(DeviceEvent::Pressed(PadButton::South.into()));
/// runner.run_for(0.01);
/// assert!(runner.is_stopped());
/// ```
#[derive(Debug, Default)]
pub struct Menu {
    /// What the function has listed. Until it runs again, this is what the player sees and works.
    page: Page,
    /// The index of the row that keys act on.
    focus: usize,
    /// The index of the first row in sight.
    scroll: usize,
    /// The fraction of a row that a trackpad has scrolled by.
    turned: f32,
    mode: Mode,
    repeat: Repeat,
    grab: Option<Grab>,
    /// Whether a list's rows are tall enough for a thumb. It never changes under a finger.
    fits_thumbs: bool,
    speech: Speech,
    asked: Asked,
    /// The shortcut for the next row.
    next_key: Option<Key>,
}

#[derive(Debug, Default)]
struct Page {
    title: String,
    rows: Vec<Row>,
    /// Where a list lies, in shares of the window.
    anchor: Option<Vec2>,
    /// Where the rows lie side by side, in the view, if it is a toolbar.
    bar: Option<Area>,
}

#[derive(Debug, Default)]
enum Mode {
    #[default]
    Browsing,
    /// Into the focused row. With no keyboard at hand, there is a grid of letters.
    Typing(Option<LetterGrid>),
    /// Waiting for a control, for this many more seconds.
    Rebinding(f32),
}

/// What the typewriter is on.
#[derive(Debug, Default)]
struct Speech {
    text: String,
    letters_shown: f32,
}

/// What the player asked for in this frame.
#[derive(Debug, Default)]
struct Asked {
    /// With the index of the row that each is for.
    acts: Vec<(usize, Act)>,
    presses: Vec<Control>,
    back: bool,
    /// For the next line of a dialogue.
    onward: bool,
}

impl Menu {
    /// Whether it is a list or a dialogue that is showing, and so has the keys.
    fn is_open(&self) -> bool {
        !self.page.rows.is_empty() && self.page.bar.is_none()
    }

    fn is_dialogue(&self) -> bool {
        self.page.rows.iter().any(|row| row.kind == Kind::Speech)
    }

    /// Until the typewriter ends, a dialogue's choices are hidden.
    fn is_speaking(&self) -> bool {
        self.is_dialogue() && (self.speech.letters_shown as usize) < self.speech.text.chars().count()
    }

    fn can_focus(&self, index: usize) -> bool {
        self.page.rows.get(index).is_some_and(|row| !row.is_prose()) && !self.is_speaking()
    }

    fn is_revealed(&self, index: usize) -> bool {
        self.page.rows[index].is_prose() || !self.is_speaking()
    }

    fn letters_shown(&self, row: &Row) -> usize {
        if row.kind == Kind::Speech { self.speech.letters_shown as usize } else { usize::MAX }
    }
}
