use std::fmt::Write;

use glam::{Vec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Frame, Game, Phase, Plugin};
use quadrille_physics::{Body, navigation::DebugLine};

use super::{
    panel::{ACCENT, TEXT, panel},
    transport,
};
use crate::{
    Canvas, Click, Devices, GameCamera, GameDrawing, Key, Space, TextStyle, Visuals, text::GLYPH,
    window::wall_clock,
};

const KEYS: &str = "F1 hide  F2 hitboxes  F3 0.25x  F4 freeze  F5 step frame  F6 step tick  click: inspect\nF7 rewind  F8 forward again";
const SLOW: f64 = 0.25;
const SYSTEMS_SHOWN: usize = 10;
const MISTAKES_SHOWN: usize = 5;
const MISTAKE: u32 = 0xfc_a5_a5;

/// The [`Plugin`] that adds the debug overlay to any game: `game.add(DebugOverlay::default())`.
///
/// F1 shows it, F2 toggles hitboxes, F3 toggles 0.25x, F4 freezes, F5 steps a frame and F6 a tick. A click inspects
/// an entity. It lists the game's [mistakes](Game::mistakes). Once installed it is one of the game's cosmetics.
///
/// Holding F7 rewinds and F8 goes forward again. For that it [keeps](Game::keep_history) the last 30 seconds, in at
/// most 64 MiB; call `keep_history` after adding it to change that. While a replay plays, it shows a bar to seek with.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_render::*};
/// let game = Game::new(DebugOverlay::default());
/// game.cosmetics().get_mut::<Devices>().send(DeviceEvent::Pressed(Key::F4.into()));
/// let mut runner = Runner::new(game);
/// runner.run_for(0.01);
/// assert!(runner.clock().is_paused());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DebugOverlay {
    /// Whether it is drawn. Its keys work either way.
    pub shown: bool,
    /// Whether it outlines bodies, and draws brains' ways and the flow field.
    pub hitboxes: bool,
    /// The entity whose components it lists.
    pub inspected: Option<Entity>,
}

impl Default for DebugOverlay {
    fn default() -> Self {
        Self { shown: false, hitboxes: true, inspected: None }
    }
}

/// Whether the overlay's keys made the pause. One that the game made is the game's to announce.
struct FrozenByKey(bool);

impl Plugin for DebugOverlay {
    fn install(self, game: &mut Game) {
        // A second set of systems would undo each toggle of the first.
        if let Some(mut installed) = game.cosmetics().try_get_mut::<Self>() {
            return *installed = self;
        }
        game.add(Visuals).insert_cosmetic(FrozenByKey(false)).insert_cosmetic(self).profile(Some(wall_clock));
        game.on_pre(read_keys).named("debug_overlay").always();
        transport::install(game);
        game.on_draw(i16::MAX, Space::Window, |canvas| {
            // Clear of the overlay's two lines of keys, or of one line of a game's.
            let margin = if canvas.game.cosmetics().get::<Self>().shown { 30.0 } else { 15.0 };
            transport::draw_bar(canvas, margin);
        });
        game.on_draw(i16::MAX, Space::World, draw_ways);
        game.on_draw(i16::MAX, Space::World, draw_hitboxes);
        let mut costs = Vec::new();
        game.on_draw(i16::MAX, Space::Window, move |canvas| draw_panels(canvas, &mut costs));
    }
}

impl DebugOverlay {
    /// The readings that it shows, as text.
    pub fn readings(game: &Game, clock: &quadrille_ecs::Clock) -> String {
        let state = if clock.is_paused() { "FREEZE" } else { "RUN" };
        let (fps, millis, scale, time) = (clock.fps(), clock.raw_delta() * 1e3, clock.scale(), game.time());
        let (tick, alpha, dropped) = (time.tick_count, time.alpha, clock.dropped());
        let (entities, pending) = (game.world().len(), game.destroyed().len());
        format!(
            "{state:<6} scale {scale:.2}x\n{fps:>5.1} fps {millis:>6.2} ms\ntick {tick:<8} alpha {alpha:.2}\n\
             {entities} entities, {pending} pending\n{dropped:.2} s dropped"
        )
    }
}

fn read_keys(frame: &mut Frame<'_>) {
    let (devices, mut overlay) =
        (frame.cosmetics.get::<Devices>(), frame.cosmetics.get_mut::<DebugOverlay>());
    overlay.shown ^= devices.pressed(Key::F1);
    overlay.hitboxes ^= devices.pressed(Key::F2);
    if devices.pressed(Key::F3) {
        frame.clock.set_scale(if frame.clock.scale() == SLOW { 1.0 } else { SLOW });
        frame.clock.resume();
    }
    if devices.pressed(Key::F4) {
        frame.clock.toggle_pause();
    }
    if devices.pressed(Key::F5) {
        frame.clock.step_frame();
    }
    if devices.pressed(Key::F6) {
        frame.clock.step_tick();
    }
    let frozen = &mut frame.cosmetics.get_mut::<FrozenByKey>().0;
    *frozen |= [Key::F4, Key::F5, Key::F6].into_iter().any(|key| devices.pressed(key));
    *frozen &= frame.clock.is_paused();
    if let Some(pointer) = devices.pointer().filter(|_| overlay.shown && devices.pressed(Click::Left)) {
        let point = frame.cosmetics.get::<GameCamera>().window_to_world(pointer);
        // The smallest box under the pointer, or failing that one that is nearly so.
        let rank = |body: &Body| {
            (
                ((point - body.center()).abs() - body.size() / 2.0).max_element().max(0.0),
                body.size().x * body.size().y,
            )
        };
        let ranked =
            frame.world.query_mut::<(Entity, &Body)>().into_iter().map(|(entity, body)| (entity, rank(body)));
        let best = ranked
            .filter(|(_, (gap, _))| *gap < 0.5)
            .min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        overlay.inspected = best.map(|(entity, _)| entity);
    }
}

fn draw_ways(canvas: &mut Canvas<'_>) {
    let overlay = canvas.game.cosmetics().get::<DebugOverlay>();
    if overlay.shown && overlay.hitboxes {
        let width = 2.0 * canvas.viewport.dpi.ceil();
        let visible = canvas.camera().visible();
        for line in DebugLine::all(canvas.game, visible) {
            canvas.line(line.from.to_vec2(), line.to.to_vec2(), width, line.color);
        }
    }
}

fn draw_hitboxes(canvas: &mut Canvas<'_>) {
    let overlay = canvas.game.cosmetics().get::<DebugOverlay>();
    if !overlay.shown {
        return;
    }
    let (visible, line) = (canvas.camera().visible(), canvas.unit.recip() * canvas.viewport.dpi.ceil());
    for (entity, body) in &mut canvas.game.world().query::<(Entity, &Body)>() {
        let inspected = overlay.inspected == Some(entity);
        if (overlay.hitboxes || inspected) && body.bounds().overlaps(visible) {
            let (corner, size, color) =
                (body.bounds().min().to_vec2(), body.size(), if inspected { ACCENT } else { 0x22_d3_ee });
            for (along, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
                canvas.rectangle(corner, size * along + line * across, color);
                canvas.rectangle(corner + (size - line) * across, size * along + line * across, color);
            }
        }
    }
}

fn draw_panels(canvas: &mut Canvas<'_>, costs: &mut Vec<f64>) {
    let (game, size) = (canvas.game, canvas.size());
    let overlay = game.cosmetics().get::<DebugOverlay>();
    if !overlay.shown {
        if game.cosmetics().get::<FrozenByKey>().0 && !game.time().covered {
            panel(canvas, "FREEZE  F4 resumes", vec2(size.x / 2.0, 0.0), vec2(0.5, 0.0), ACCENT);
        }
        if !game.mistakes().is_empty() {
            panel(canvas, "F1 shows a mistake", vec2(size.x, 0.0), Vec2::X, ACCENT);
        }
        return;
    }
    draw_mistakes(canvas);
    let systems: Vec<_> = game.systems().collect();
    costs.resize(systems.len(), 0.0);
    costs.iter_mut().zip(&systems).for_each(|(mean, system)| *mean += 0.1 * (system.seconds - *mean));
    let mut dearest: Vec<_> = systems.iter().zip(costs.iter()).collect();
    dearest.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let mut text = DebugOverlay::readings(game, canvas.clock) + "\n";
    for (system, seconds) in dearest.into_iter().take(SYSTEMS_SHOWN) {
        let each = if system.phase == Phase::Fixed { "tick" } else { "frame" };
        let _ = write!(text, "\n{:<18.18}{:>7.3} ms/{each}", system.name, seconds * 1e3);
    }
    panel(canvas, &text, Vec2::ZERO, Vec2::ZERO, TEXT);
    panel(
        canvas,
        KEYS,
        vec2(size.x / 2.0, size.y),
        vec2(0.5, 1.0),
        TextStyle::new(ACCENT).wrapped(size.x - 8.0),
    );
    if let Some(entity) = overlay.inspected {
        panel(
            canvas,
            &describe(game, entity, (size / GLYPH.as_vec2() - vec2(38.0, 4.0)).max(Vec2::ONE)),
            vec2(size.x, 0.0),
            Vec2::X,
            TEXT,
        );
    }
}

/// Above the two lines of keys.
fn draw_mistakes(canvas: &mut Canvas<'_>) {
    const KEYS_HEIGHT: f32 = 32.0;
    let size = canvas.size();
    let lines: Vec<_> = canvas.game.mistakes().iter().take(MISTAKES_SHOWN).map(ToString::to_string).collect();
    if !lines.is_empty() {
        let style = TextStyle::new(MISTAKE).wrapped(size.x - 16.0);
        panel(canvas, &lines.join("\n"), vec2(0.0, size.y - KEYS_HEIGHT), Vec2::Y, style);
    }
}

/// Wrapped to fit `room` columns and rows.
fn describe(game: &Game, entity: Entity, room: Vec2) -> String {
    let style = TextStyle::new(TEXT).wrapped((room.x.min(64.0) - 2.0) * GLYPH.x as f32);
    let mut lines =
        vec![format!("entity {entity:?}{}", if game.world().contains(entity) { "" } else { " is gone" })];
    for (name, value) in game.inspect(entity) {
        let text = if value.starts_with(&name) { value } else { format!("{name} {value}") };
        let mut wrapped = style.lines(&text);
        lines.extend(wrapped.next().map(String::from));
        lines.extend(wrapped.map(|line| format!("  {line}")));
    }
    lines.truncate(room.y as usize);
    lines.join("\n")
}
