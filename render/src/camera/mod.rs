//! What part of the world is shown, and where in the window.

mod group;
mod search;
pub(crate) mod viewport;

use glam::{UVec2, Vec2};
use group::Group;
use hecs::Entity;
use quadrille_ecs::{Cosmetic, Curve, Ease, Frame, FrameTime, Tween, WorldView};
use quadrille_physics::{Body, Bounds, Position};

use self::search::body_of_player;
use crate::{
    Devices, Rgba, Scaling, Smoother, Viewport,
    art::effects::{MAX_CELLS, Tremor, decay},
    devices::Reach,
};

const BUMP_HALF_LIFE: f32 = 0.06;
const ZOOM_IN_HALF_LIFE: f32 = 0.25;

/// What a [`GameCamera`] follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Follow {
    /// Nothing: it stays where it is put.
    Nothing,
    /// Whichever body has this player's [`Controller`](quadrille_ecs::Controller), so it outlasts a respawn.
    Player(usize),
    /// One entity.
    Entity(Entity),
    /// Every body with a player's [`Controller`](quadrille_ecs::Controller). It zooms out to keep them all in view, as far as
    /// [`least_zoom`](GameCamera::least_zoom).
    Players,
}

/// An event that jolts the camera. Send it from a tick or a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Jolt {
    /// Trembles, dying down.
    Shake {
        /// How far at first.
        cells: f32,
        /// For how long.
        seconds: f32,
    },
    /// Is knocked aside by this many cells, and eases back.
    Bump(Vec2),
}

impl Cosmetic for Jolt {}

/// What part of the world is on screen. It is one of a game's cosmetics, and moves alike at any frame rate.
///
/// It follows the drawn position, and jumps when its target teleports. Art is scaled by whole numbers but placed on
/// any physical pixel, so it stays crisp and scrolls smoothly.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, quadrille_render::*, glam::*};
/// let game = Game::new(Visuals);
/// let mut camera = game.cosmetics().get_mut::<GameCamera>();
/// camera.view = uvec2(320, 180);
/// camera.set_window(vec2(640.0, 360.0), 1.0);
/// camera.look_at(Position::new(10.0, 5.0));
/// assert_eq!(camera.window_to_world(vec2(352.0, 180.0)), Position::new(11.0, 5.0));
/// ```
#[derive(Clone, Debug)]
pub struct GameCamera {
    /// The view's size in its own pixels. 320 by 180.
    pub view: UVec2,
    /// How the view is fitted to the window.
    pub scaling: Scaling,
    /// The pixels of art in a cell. A level sets it. 16.
    pub grid: f32,
    /// Magnifies the world; from 1/1,024 to 1,024.
    pub zoom: f32,
    /// What it follows. Player 0.
    pub follow: Follow,
    /// Cells to look aside from the target's position.
    pub lead: Vec2,
    /// The width and height, in cells, within which the target moves without the camera following.
    pub dead_zone: Vec2,
    /// The seconds in which it closes half the gap to its target; 0 locks on. 0.08.
    pub half_life: f32,
    /// Only a jolt shows what is outside these. Where they are smaller than the view it centers them. A level sets them.
    pub bounds: Option<Bounds>,
    /// The cells that [`Follow::Players`] keeps between each player and the view's edge. 2.
    pub margin: f32,
    /// How far [`Follow::Players`] may zoom out, as a share of `zoom`; 1 never does. 0.5.
    pub least_zoom: f32,
    /// What lies behind everything, unless the level has its own. With `None` the scenes underneath show through.
    pub background: Option<Rgba>,
    /// Whether the view makes room for the [`TouchButton`](crate::TouchButton)s that are placed from the window's
    /// bottom, while they show: it lies above them on an upright screen, and between them on its side. Off.
    pub avoids_touch_buttons: bool,
    touch_reach: Reach,
    window: Option<(Vec2, f32)>,
    /// The point that the target drags along by the dead zone's edge.
    anchor: Position,
    focus: Position,
    /// The target and its teleport count.
    followed: Option<(Entity, u16)>,
    seen_ticks: u64,
    shake: Tremor,
    bump: Vec2,
    /// The share of `zoom` at which the players fit.
    fit: f32,
    /// From where it was looking to where its new bounds put it, as an offset that falls to nothing.
    glide: Tween<Vec2>,
    pan: Tween<Vec2>,
    zooming: Option<Tween>,
}

impl Default for GameCamera {
    fn default() -> Self {
        Self {
            view: UVec2::new(320, 180),
            scaling: Scaling::default(),
            grid: 16.0,
            zoom: 1.0,
            follow: Follow::Player(0),
            lead: Vec2::ZERO,
            dead_zone: Vec2::ZERO,
            half_life: 0.08,
            bounds: None,
            margin: 2.0,
            least_zoom: 0.5,
            background: Some(0x14_16_26.into()),
            avoids_touch_buttons: false,
            touch_reach: Reach::default(),
            window: None,
            anchor: Position::default(),
            focus: Position::default(),
            followed: None,
            seen_ticks: 0,
            shake: Tremor::default(),
            bump: Vec2::ZERO,
            fit: 1.0,
            glide: Tween::new(Vec2::ZERO),
            pan: Tween::new(Vec2::ZERO),
            zooming: None,
        }
    }
}

impl GameCamera {
    /// Centers it here at once.
    pub fn look_at(&mut self, position: impl Into<Position>) {
        self.anchor = position.into();
        self.focus = self.anchor;
        self.glide = Tween::new(Vec2::ZERO);
    }

    /// Sets its [`bounds`](Self::bounds), and eases into them over `seconds` where setting the field would jump.
    /// The bounds that it has already change nothing, so this can be called in every frame.
    pub fn glide_into(&mut self, bounds: Bounds, seconds: f32) {
        if self.bounds != Some(bounds) {
            self.focus = self.confine(self.focus);
            let from = self.focus + self.glide.value();
            self.bounds = Some(bounds);
            let gap = from - self.confine(self.focus);
            self.glide = Tween::new(gap).to(Vec2::ZERO, seconds, Ease::InOut(Curve::Sine));
        }
    }

    /// Looks aside by a tween's value, in cells, past its bounds too. The last value stays until the next pan.
    pub fn pan(&mut self, cells: Tween<Vec2>) {
        self.pan = cells;
    }

    /// Sets [`zoom`](Self::zoom) by a tween, until that ends.
    pub fn tween_zoom(&mut self, zoom: Tween) {
        self.zoom = zoom.value();
        self.zooming = Some(zoom);
    }

    /// Tells it the window's logical size and DPI scale. The window loop does this every frame.
    pub fn set_window(&mut self, size: Vec2, dpi: f32) {
        self.window = Some((size, dpi));
    }

    /// Whether it has been [told](Self::set_window) of a window.
    #[doc(hidden)]
    pub fn has_window(&self) -> bool {
        self.window.is_some()
    }

    /// The window's logical size, once it has been [told](Self::set_window).
    pub fn window_size(&self) -> Option<Vec2> {
        self.window.map(|(size, _)| size)
    }

    /// Where the view lies in the window. With no window, the two are the same.
    pub fn viewport(&self) -> Viewport {
        let (window, dpi) = self.window.unwrap_or((self.view.as_vec2(), 1.0));
        let buttons = if self.avoids_touch_buttons { self.touch_reach } else { Reach::default() };
        Viewport::beside(buttons, window, dpi, self.view, self.scaling)
    }

    /// The point at the middle of the view, jolts included.
    pub fn center(&self) -> Position {
        self.confine(self.focus) + (self.bump + self.shake.offset() + self.glide.value() + self.pan.value())
    }

    /// The part of the world that is in view.
    pub fn visible(&self) -> Bounds {
        Bounds::around(self.center(), self.view_in_cells())
    }

    /// The view pixel at which a place is drawn.
    pub fn world_to_view(&self, position: Position) -> Vec2 {
        (position - self.center()) * self.cell_size() + self.viewport().view_size() / 2.0
    }

    /// The point of the window, in the mouse's coordinates, at which a place is drawn.
    pub fn world_to_window(&self, position: Position) -> Vec2 {
        self.viewport().view_to_window(self.world_to_view(position))
    }

    /// The place under a point of the window, such as the mouse.
    pub fn window_to_world(&self, point: Vec2) -> Position {
        let viewport = self.viewport();
        self.center() + (viewport.window_to_view(point) - viewport.view_size() / 2.0) / self.cell_size()
    }

    /// The view pixels in a cell.
    pub(crate) fn cell_size(&self) -> f32 {
        let sane = |value: f32, max: f32| if value.is_nan() { 1.0 } else { value.clamp(1.0 / 1024.0, max) };
        sane(self.grid, 65_536.0) * sane(self.zoom * self.fit, 1024.0)
    }

    fn view_in_cells(&self) -> Vec2 {
        self.viewport().view_size() / self.cell_size()
    }

    fn confine(&self, point: Position) -> Position {
        let Some(bounds) = self.bounds else { return point };
        let (middle, room) =
            (bounds.center().to_dvec2(), ((bounds.size() - self.view_in_cells()) / 2.0).max(Vec2::ZERO));
        point.to_dvec2().clamp(middle - room.as_dvec2(), middle + room.as_dvec2()).into()
    }

    fn target(&self, world: WorldView<'_>) -> Option<(Entity, u16)> {
        let entity = match self.follow {
            Follow::Nothing | Follow::Players => None,
            Follow::Entity(entity) => Some(entity),
            Follow::Player(player) => body_of_player(world, player),
        }?;
        Some((entity, world.get::<&Body>(entity).ok()?.teleport_count()))
    }

    fn advance_tweens(&mut self, time: FrameTime) {
        self.glide.advance_frame(time);
        self.pan.advance_frame(time);
        if let Some(zooming) = &mut self.zooming {
            zooming.advance_frame(time);
            self.zoom = zooming.value();
        }
        self.zooming.take_if(|zooming| zooming.is_done());
    }

    /// Zooms so that a box is in view from where the camera is, which lags behind the box's middle.
    fn fit_around(&mut self, players: Bounds, dt: f32, at_once: bool) {
        let lag = self.confine(self.focus) - self.confine(self.anchor);
        let fitting = self.fit_to_show(players, self.margin.max(0.0), self.anchor + lag);
        // Out at once, or a player would leave the view; back in gently.
        let kept = if at_once || fitting < self.fit { 0.0 } else { decay(dt, ZOOM_IN_HALF_LIFE) };
        self.fit = fitting + (self.fit - fitting) * kept;
        // A view that rests on an edge of the bounds stays on it as it zooms.
        self.focus = self.confine(self.anchor) + lag;
        // One that is still on its way to an edge may have used up the margin.
        self.fit = self.fit.min(self.fit_to_show(players, 0.0, self.focus));
    }

    /// The share of the zoom at which a box and its margin are in a view that is as near `center` as the bounds allow.
    fn fit_to_show(&self, area: Bounds, margin: f32, center: Position) -> f32 {
        let (mut before, mut after) = (center - area.min() + margin, area.max() - center + margin);
        let mut needed = 2.0 * before.max(after);
        if let Some(bounds) = self.bounds {
            // A margin outside the bounds is never shown, and a view that one edge stops reaches further the other way.
            let (to_start, to_end) = (center - bounds.min(), bounds.max() - center);
            (before, after) = (before.min(to_start), after.min(to_end));
            needed = (2.0 * before).min(before + to_end).max((2.0 * after).min(after + to_start));
        }
        let fitting = self.fit * (self.view_in_cells() / needed.max(Vec2::splat(f32::EPSILON))).min_element();
        fitting.max(self.least_zoom).clamp(1.0 / 1024.0, 1.0)
    }

    /// The exact solution for a goal that moves evenly through the frame. Easing toward where it ends up would lag
    /// by more at a lower frame rate.
    fn chase(&mut self, target: Position, dt: f32) {
        let from = self.confine(self.anchor);
        let (gap, half_zone) = (self.anchor - target, (self.dead_zone / 2.0).max(Vec2::ZERO));
        self.anchor = target + gap.clamp(-half_zone, half_zone);
        let goal = self.confine(self.anchor);
        let (kept, exponent) = (decay(dt, self.half_life), dt / self.half_life * std::f32::consts::LN_2);
        let lag = if exponent > 1e-4 { (1.0 - kept) / exponent } else { kept };
        self.focus = goal + ((self.confine(self.focus) - from) * kept - (goal - from) * lag);
    }
}

pub(crate) fn move_camera(frame: &mut Frame<'_>) {
    let (mut camera, time, world) =
        (frame.cosmetics.get_mut::<GameCamera>(), frame.time(), frame.world.view());
    camera.touch_reach = frame.cosmetics.get::<Devices>().touch_reach();
    camera.advance_tweens(time);
    camera.shake.advance(time.dt);
    camera.bump *= decay(time.dt, BUMP_HALF_LIFE);
    for jolt in frame.events.read::<Jolt>() {
        match jolt {
            Jolt::Shake { cells, seconds } => camera.shake.start(cells, seconds),
            Jolt::Bump(cells) if cells.is_finite() => {
                camera.bump = (camera.bump + cells).clamp(Vec2::splat(-MAX_CELLS), Vec2::splat(MAX_CELLS))
            }
            Jolt::Bump(_) => {}
        }
    }
    let smoother = frame.cosmetics.get::<Smoother>();
    let group =
        (camera.follow == Follow::Players).then(|| Group::of_players(world, &smoother, time)).flatten();
    let followed = group.map(|group| group.leader).or_else(|| camera.target(world));
    let drawn = match group {
        Some(group) => Some(group.bounds.center()),
        None => followed.and_then(|(entity, _)| smoother.position(world, entity, time)),
    };
    // A seek moves the target while no time passes to chase it in.
    let sought = std::mem::replace(&mut camera.seen_ticks, time.tick_count) != time.tick_count && time.paused;
    let jumped = std::mem::replace(&mut camera.followed, followed) != followed || sought;
    match drawn.map(|drawn| drawn + camera.lead) {
        Some(target) if jumped => camera.look_at(target),
        Some(target) => camera.chase(target, time.dt),
        None => {}
    }
    match group {
        Some(group) => camera.fit_around(group.bounds, time.dt, jumped),
        None => camera.fit = 1.0 + (camera.fit - 1.0) * decay(time.dt, ZOOM_IN_HALF_LIFE),
    }
}
