//! What part of the world is shown, and where in the window.

pub(crate) mod viewport;

use glam::{UVec2, Vec2};
use hecs::Entity;
use quadrille_ecs::{Controller, Cosmetic, Frame, WorldView};
use quadrille_physics::{Body, Bounds, Position};

use crate::{
    Rgba, Scaling, Smoother, Viewport,
    art::effects::{MAX_CELLS, Tremor, decay},
};

const BUMP_HALF_LIFE: f32 = 0.06;

/// What a [`GameCamera`] follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Follow {
    /// Nothing: it stays where it is put.
    Nothing,
    /// Whichever body has this player's [`Controller`], so it outlasts a respawn.
    Player(usize),
    /// One entity.
    Entity(Entity),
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
    /// What lies behind everything, unless the level has its own. With `None` the scenes underneath show through.
    pub background: Option<Rgba>,
    window: Option<(Vec2, f32)>,
    /// The point that the target drags along by the dead zone's edge.
    anchor: Position,
    focus: Position,
    /// The target and its teleport count.
    followed: Option<(Entity, u16)>,
    seen_ticks: u64,
    shake: Tremor,
    bump: Vec2,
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
            background: Some(0x14_16_26.into()),
            window: None,
            anchor: Position::default(),
            focus: Position::default(),
            followed: None,
            seen_ticks: 0,
            shake: Tremor::default(),
            bump: Vec2::ZERO,
        }
    }
}

impl GameCamera {
    /// Centers it here at once.
    pub fn look_at(&mut self, position: impl Into<Position>) {
        self.anchor = position.into();
        self.focus = self.anchor;
    }

    /// Tells it the window's logical size and DPI scale. The window loop does this every frame.
    pub fn set_window(&mut self, size: Vec2, dpi: f32) {
        self.window = Some((size, dpi));
    }

    /// Whether it has been [told](Self::set_window) of a window.
    pub fn has_window(&self) -> bool {
        self.window.is_some()
    }

    /// Where the view lies in the window. With no window, the two are the same.
    pub fn viewport(&self) -> Viewport {
        let (window, dpi) = self.window.unwrap_or((self.view.as_vec2(), 1.0));
        Viewport::new(window, dpi, self.view, self.scaling)
    }

    /// The point at the middle of the view, jolts included.
    pub fn center(&self) -> Position {
        self.confine(self.focus) + (self.bump + self.shake.offset())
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
        sane(self.grid, 65_536.0) * sane(self.zoom, 1024.0)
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
            Follow::Nothing => None,
            Follow::Entity(entity) => Some(entity),
            Follow::Player(player) => {
                let mut played = world.query::<(Entity, &Controller)>().with::<&Body>();
                played
                    .iter()
                    .find(|(_, controller)| controller.player_index() == Some(player))
                    .map(|(entity, _)| entity)
            }
        }?;
        Some((entity, world.get::<&Body>(entity).ok()?.teleport_count()))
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
    let followed = camera.target(world);
    let drawn =
        followed.and_then(|(entity, _)| frame.cosmetics.get::<Smoother>().position(world, entity, time));
    // A seek moves the target while no time passes to chase it in.
    let sought = std::mem::replace(&mut camera.seen_ticks, time.tick_count) != time.tick_count && time.paused;
    let jumped = std::mem::replace(&mut camera.followed, followed) != followed || sought;
    match drawn.map(|drawn| drawn + camera.lead) {
        Some(target) if jumped => camera.look_at(target),
        Some(target) => camera.chase(target, time.dt),
        None => {}
    }
}
