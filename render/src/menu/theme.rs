use glam::UVec2;
use quadrille_ecs::Resources;

use crate::{Rgba, TextStyle};

/// How menus and dialogue look. Put one among a scene's cosmetics, or among the values that all scenes
/// [share](quadrille_ecs::Scenes::shared).
///
/// ```
/// # use {quadrille_ecs::*, quadrille_render::*};
/// let mut theme = Theme::default();
/// theme.focus = 0x15803d.into();
/// Runner::new(Game::new(())).scenes().shared.insert(theme);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// The rows' font and color.
    pub text: TextStyle,
    /// A list's title. A speaker's name has its color, and the rows' font.
    pub title: TextStyle,
    /// Values and shortcut keys.
    pub accent: Rgba,
    /// The box behind the rows.
    pub panel: Rgba,
    /// A row.
    pub row: Rgba,
    /// The row that has the focus, or a toolbar's toggle that is on.
    pub focus: Rgba,
    /// What a list lays over the rest of the window.
    pub shade: Rgba,
    /// Lists and dialogue are scaled by the largest whole number at which the window holds this many of their
    /// pixels. 200 by 180, which suits a phone held either way.
    pub view: UVec2,
    /// The typewriter's speed. 45.
    pub letters_per_second: f32,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            text: TextStyle::new(0xf1_f5_f9),
            title: TextStyle::new(0xfa_cc_15).scaled(2),
            accent: 0xfa_cc_15.into(),
            panel: Rgba([14, 14, 28, 230]),
            row: 0x2a_31_4f.into(),
            focus: 0x1d_4e_d8.into(),
            shade: Rgba([14, 14, 28, 120]),
            view: UVec2::new(200, 180),
            letters_per_second: 45.0,
        }
    }
}

impl Theme {
    pub(super) fn of(cosmetics: &Resources, shared: &Resources) -> Self {
        cosmetics.try_get().or_else(|| shared.try_get()).map_or_else(Self::default, |theme| *theme)
    }
}
