use glam::{DVec2, Vec2};
use quadrille_ecs::{ActionId, ActionUses, FrameTime, Input, InputSource, Observation, Resources};

use super::{Bindings, Control, Devices, Intent};
use crate::GameCamera;

/// Taps beyond this many edges are dropped in pairs, so a long wait for a tick does not replay them all.
const MAX_PENDING: u8 = 8;
const DIRECTIONS: usize = 4;

/// The [`InputSource`] of a person at the keyboard, mouse, touch screen or a gamepad.
///
/// Each press and release reaches a tick of its own, however short the tap and however long the frame. A button
/// that goes down in pause, or before it is bound, does not count until it is pressed again.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_render::*};
/// let mut game = Game::new(Visuals);
/// game.inputs().set(1, DeviceInput::new(Bindings::empty().with_gamepad(1)));
/// // Later, from a settings menu:
/// game.inputs().get_mut::<DeviceInput>(1).unwrap().bindings.bind(Button::Jump, Key::Numpad0);
/// ```
#[derive(Clone, Debug)]
pub struct DeviceInput {
    /// They can change at any time.
    pub bindings: Bindings,
    /// The controls that are down, and whether each may press a button.
    held: Vec<(Control, bool)>,
    latches: [Latch; DIRECTIONS + ActionId::COUNT as usize],
    started: bool,
    sticks: [Vec2; 2],
    pointer: Option<DVec2>,
    motion: Vec2,
}

#[derive(Clone, Copy, Debug, Default)]
struct Latch {
    /// What the last tick saw.
    seen: bool,
    /// The changes since, which ticks take one at a time.
    pending: u8,
}

impl Latch {
    fn set(&mut self, down: bool) {
        if down != self.seen ^ (self.pending % 2 == 1) {
            self.pending = if self.pending < MAX_PENDING { self.pending + 1 } else { self.pending - 1 };
        }
    }

    fn take(&mut self) -> bool {
        if self.pending > 0 {
            (self.seen, self.pending) = (!self.seen, self.pending - 1);
        }
        self.seen
    }
}

impl Default for DeviceInput {
    fn default() -> Self {
        Self::new(Bindings::default())
    }
}

impl DeviceInput {
    /// With these bindings.
    pub fn new(bindings: Bindings) -> Self {
        let latches = [Latch::default(); _];
        Self {
            bindings,
            held: Vec::new(),
            latches,
            started: false,
            sticks: [Vec2::ZERO; 2],
            pointer: None,
            motion: Vec2::ZERO,
        }
    }

    fn update_latches(&mut self) {
        let mut down = [false; DIRECTIONS + ActionId::COUNT as usize];
        for (control, live) in &self.held {
            for intent in self.bindings.intents(*control) {
                match intent {
                    Intent::Left => down[0] = true,
                    Intent::Right => down[1] = true,
                    Intent::Up => down[2] = true,
                    Intent::Down => down[3] = true,
                    Intent::Action(action) => down[DIRECTIONS + action.index()] |= live,
                }
            }
        }
        self.latches.iter_mut().zip(down).for_each(|(latch, down)| latch.set(down));
    }

    fn outside_dead_zone(&self, stick: Vec2) -> Vec2 {
        let dead_zone = self.bindings.usable_dead_zone();
        stick.normalize_or_zero() * ((stick.length() - dead_zone).max(0.0) / (1.0 - dead_zone)).min(1.0)
    }
}

impl InputSource for DeviceInput {
    fn latch(&mut self, cosmetics: &Resources, time: FrameTime) {
        let Some(devices) = cosmetics.try_get::<Devices>() else { return };
        let state = &devices.state;
        if !std::mem::replace(&mut self.started, true) {
            // Taking over in mid-game, what is held counts. The key that started a scene does not.
            let earlier =
                state.down.iter().filter(|control| state.edges.iter().all(|(edge, _)| edge != *control));
            self.held.extend(earlier.map(|control| (*control, time.frame_count > 1 && !time.paused)));
        }
        for (control, down) in &state.edges {
            self.held.retain(|(held, _)| held != control);
            // The key that answers a "press a key" prompt is bound while it is down, and must not act yet.
            let is_bound = self.bindings.intents(*control).next().is_some();
            let is_ours = *down && !devices.is_taken(*control);
            self.held.extend(is_ours.then_some((*control, is_bound && !time.paused)));
            self.update_latches();
        }
        self.held.retain(|(held, _)| state.down.contains(held) && !devices.is_taken(*held));
        // What went down for a menu, or while the game was not running, steers but presses no button.
        for control in state.down.iter().filter(|control| !devices.is_taken(**control)) {
            if self.held.iter().all(|(held, _)| held != control) {
                self.held.push((*control, false));
            }
        }
        self.update_latches();
        if time.paused {
            self.latches[..DIRECTIONS].iter_mut().for_each(|latch| latch.pending %= 2);
        } else if self.bindings.mouse {
            self.motion += state.motion;
        }
        let gamepad = self.bindings.gamepad.filter(|_| devices.claim.focused.is_none());
        let sticks = gamepad.map(|slot| devices.sticks(slot)).unwrap_or_default();
        self.sticks = sticks.map(|stick| self.outside_dead_zone(stick));
        let pointer = state.pointer.filter(|_| self.bindings.mouse).zip(cosmetics.try_get::<GameCamera>());
        self.pointer = pointer.map(|(point, camera)| camera.window_to_world(point).to_dvec2());
    }

    fn action_uses(&self) -> ActionUses {
        self.bindings.action_uses
    }

    fn poll(&mut self, _: &Observation<'_>) -> Input {
        let down = self.latches.each_mut().map(Latch::take);
        let axis = |low: usize| f32::from(down[low + 1]) - f32::from(down[low]);
        let input = Input::default()
            .with_stick(Vec2::new(axis(0), axis(2)) + self.sticks[0])
            .with_aim(self.sticks[1]);
        let input =
            self.pointer.map_or(input, |pointer| input.with_pointer(pointer)).with_motion(self.motion);
        // What rounding leaves waits for the next tick.
        self.motion -= input.motion();
        let actions = (0..).map_while(ActionId::new).zip(&down[DIRECTIONS..]);
        actions.fold(input, |input, (action, down)| input.with(action, *down))
    }
}
