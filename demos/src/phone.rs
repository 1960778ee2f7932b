//! Fitting the demos to a phone: which screens are small, what they show, and where the thumbs go.

use quadrille::{Intent, Resources, Scaling, TouchButton, prelude::*};

/// At this size a 360 pixel phone draws the font's capitals over 9 of its pixels high.
pub(crate) const VIEW: UVec2 = uvec2(240, 200);

/// What a demo lays itself out for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Screen {
    Desktop,
    Upright,
    Sideways,
}

impl Screen {
    pub(crate) fn of(cosmetics: &Resources) -> Self {
        let Some(window) = cosmetics.get::<GameCamera>().window_size() else { return Self::Desktop };
        // A tablet has the room for a desktop's text, but its buttons would be too small for a finger.
        let is_tablet = cosmetics.get::<Devices>().uses_touch() && window.max_element() < 1280.0;
        if window.min_element() >= 500.0 && !is_tablet {
            Self::Desktop
        } else if window.y > window.x {
            Self::Upright
        } else {
            Self::Sideways
        }
    }
}

/// The label that a lab's button has room for.
pub(crate) fn label<'a>(cosmetics: &Resources, long: &'a str, short: &'a str) -> &'a str {
    if Screen::of(cosmetics) == Screen::Desktop { long } else { short }
}

/// Gives a game these buttons and one for the menu, and on a small screen this view in place of the one that it has.
pub(crate) fn install(
    game: &mut Game,
    small_view: UVec2,
    small_scaling: Scaling,
    mut buttons: Vec<TouchButton>,
) {
    // Under the top of the view, which has the score.
    buttons.push(TouchButton::new("menu", Key::Escape, vec2(-46.0, 76.0)));
    game.cosmetics().get_mut::<Devices>().touch_buttons = buttons;
    let mut camera = game.cosmetics().get_mut::<GameCamera>();
    camera.avoids_touch_buttons = true;
    let large = (camera.view, camera.scaling);
    drop(camera);
    game.on_pre(move |frame| {
        let is_small = Screen::of(frame.cosmetics) != Screen::Desktop;
        let mut camera = frame.cosmetics.get_mut::<GameCamera>();
        (camera.view, camera.scaling) = if is_small { (small_view, small_scaling) } else { large };
    })
    .named("fit_screen")
    .always();
}

/// For the left thumb.
pub(crate) fn arrow(way: Intent) -> TouchButton {
    let (label, offset) = match way {
        Intent::Left => ("<", vec2(42.0, -116.0)),
        Intent::Right => (">", vec2(122.0, -116.0)),
        Intent::Up => ("^", vec2(82.0, -184.0)),
        _ => ("v", vec2(82.0, -48.0)),
    };
    TouchButton::action(label, way, offset)
}

/// For the left thumb.
pub(crate) fn stick() -> TouchButton {
    TouchButton::stick(0, vec2(78.0, -90.0))
}

/// The places for the right thumb.
pub(crate) const LOWER: Vec2 = vec2(-46.0, -60.0);
pub(crate) const UPPER: Vec2 = vec2(-46.0, -140.0);

/// Gives a toolbar's next row its shortcut, unless there is no keyboard in use to press it on.
pub(crate) fn shortcut<'a>(menu: &'a mut Menu, frame: &Frame<'_>, key: Key) -> &'a mut Menu {
    if frame.cosmetics.get::<Devices>().uses_touch() { menu } else { menu.key(key) }
}
