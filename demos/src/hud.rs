//! The look that the demos' on-screen text shares.

use quadrille::{Phase, prelude::*};

use crate::phone::Screen;

/// Over every sprite, and under the debug overlay.
pub(crate) const LAYER: i16 = 1000;
pub(crate) const TEXT: u32 = 0xf1_f5_f9;
pub(crate) const DIM: u32 = 0xa8_b3_c7;
pub(crate) const ACCENT: u32 = 0xfa_cc_15;
pub(crate) const PANEL: Rgba = Rgba([14, 14, 28, 205]);

/// Writes text on a dark box. `pivot` is the share of the box's width and height that lies at `at`.
pub(crate) fn panel(canvas: &mut Canvas<'_>, text: &str, at: Vec2, pivot: Vec2) {
    let size = TextStyle::new(TEXT).measure(text) + 8.0;
    let corner = (at - size * pivot).floor();
    canvas.rectangle(corner, size, PANEL);
    canvas.text(text, corner + vec2(4.0, 5.0), TEXT);
}

/// Announces something in the upper part of the view.
pub(crate) fn banner(canvas: &mut Canvas<'_>, title: &str, line: &str) {
    let top = (canvas.size() * vec2(0.5, 0.2)).floor();
    let width = (TextStyle::new(TEXT).measure(line).x + 16.0).max(160.0);
    canvas.rectangle((top - Vec2::X * width / 2.0).floor(), vec2(width, 39.0), PANEL);
    canvas.text(title, top + Vec2::Y * 6.0, TextStyle::new(ACCENT).scaled(2).centered());
    canvas.text(line, top + Vec2::Y * 26.0, TextStyle::new(TEXT).centered());
}

/// How long a tick takes, steadied so that it can be read.
#[derive(Default)]
pub(crate) struct TickTiming(f64);

impl TickTiming {
    /// Call it once a frame.
    pub(crate) fn seconds(&mut self, game: &Game) -> f64 {
        let fixed = game.systems().filter(|system| system.phase == Phase::Fixed);
        self.0 += 0.1 * (fixed.map(|system| system.seconds).sum::<f64>() - self.0);
        self.0
    }
}

/// Lists keys and what they do along the bottom, on as many lines as they need. They make way for the debug
/// overlay, and a player who uses touch has no need of them.
pub(crate) fn keys(canvas: &mut Canvas<'_>, keys: &[(&str, &str)]) {
    const GAP: f32 = 12.0;
    const LINE: f32 = 11.0;
    if is_debugging(canvas) || canvas.game.cosmetics().get::<Devices>().uses_touch() {
        return;
    }
    let (size, width) = (canvas.size(), |text: &str| TextStyle::new(TEXT).measure(text).x);
    let item_width = |(key, what): &(&str, &str)| width(key) + width(" ") + width(what) + GAP;
    let mut lines: Vec<&[(&str, &str)]> = Vec::new();
    let mut rest = keys;
    while !rest.is_empty() {
        let fits = |count: &usize| rest[..*count].iter().map(item_width).sum::<f32>() <= size.x;
        let line;
        (line, rest) = rest.split_at((2..=rest.len()).take_while(fits).last().unwrap_or(1));
        lines.push(line);
    }
    let top = (size.y - LINE * lines.len() as f32 - 3.0).floor();
    canvas.rectangle(vec2(0.0, top), size - vec2(0.0, top), PANEL);
    for (row, line) in lines.into_iter().enumerate() {
        let mut x = ((size.x - line.iter().map(item_width).sum::<f32>() + GAP) / 2.0).floor();
        for item @ (key, what) in line {
            let y = top + 3.0 + LINE * row as f32;
            canvas.text(key, vec2(x, y), ACCENT);
            canvas.text(what, vec2(x + width(key) + width(" "), y), DIM);
            x += item_width(item);
        }
    }
}

/// Lists a game's own keys, then F1, then what `escape` says that Esc does.
pub(crate) fn list_keys(game: &mut Game, own: &[(&'static str, &'static str)], escape: &'static str) {
    let all = with_common_keys(own, escape);
    game.on_draw(LAYER, Space::Window, move |canvas| {
        // Under a menu, Esc is the menu's.
        let shown = all.len() - usize::from(canvas.game.time().covered);
        keys(canvas, &all[..shown]);
    });
}

/// Has Esc quit, and lists the keys where a lab's own buttons leave room for them.
pub(crate) fn list_keys_of_a_lab(game: &mut Game, own: &[(&'static str, &'static str)]) {
    let all = with_common_keys(own, "quit");
    game.on_draw(LAYER, Space::Window, move |canvas| {
        if Screen::of(canvas.game.cosmetics()) == Screen::Desktop {
            keys(canvas, &all);
        }
    });
    game.on_pre(quit_on_escape).always();
}

fn with_common_keys<'a>(own: &[(&'a str, &'a str)], escape: &'a str) -> Vec<(&'a str, &'a str)> {
    [own, &[("F1", "debug"), ("Esc", escape)]].concat()
}

/// Whether the debug overlay has taken the window's top left corner and bottom edge.
pub(crate) fn is_debugging(canvas: &Canvas<'_>) -> bool {
    canvas.game.cosmetics().try_get::<DebugOverlay>().is_some_and(|overlay| overlay.shown)
}

pub(crate) fn quit_on_escape(frame: &mut Frame<'_>) {
    if frame.cosmetics.get::<Devices>().pressed(Key::Escape) {
        frame.scenes.stop();
    }
}
