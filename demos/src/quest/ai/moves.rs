//! The AI's moves, and trying them out on copies of the hero.

use quadrille::{Mover, hecs::World, prelude::*};

use super::Me;
use crate::quest::{Progress, hero::is_on_thorns};

/// A move that has not landed by then is given up.
const MAX_TICKS: u32 = 130;
const STEP_TICKS: u32 = 7;
/// The ticks from a jump to just past its top.
const RISE_TICKS: u32 = 24;

/// A step, a fall or a jump. Times are ticks from its start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Move {
    /// -1 or 1.
    way: f32,
    steers_from: u32,
    steers_until: u32,
    jumps: u32,
    dashes: bool,
}

impl Move {
    /// Those that the hero can make with what it has found.
    pub(super) fn all(progress: &Progress) -> Vec<Self> {
        let mut moves = Vec::new();
        for way in [-1.0, 1.0] {
            let mut add = |jumps, dashes, spans: &[(u32, u32)]| {
                let each =
                    |&(steers_from, steers_until)| Self { way, steers_from, steers_until, jumps, dashes };
                moves.extend(spans.iter().map(each));
            };
            add(0, false, &[(0, STEP_TICKS), (0, 14), (0, 28)]);
            add(1, false, &[(0, 1), (0, 16), (0, 28), (0, MAX_TICKS), (14, 28)]);
            if progress.dash {
                add(1, true, &[(0, 40), (0, MAX_TICKS)]);
            }
            if progress.feather {
                add(2, false, &[(0, 44), (0, MAX_TICKS), (30, 54)]);
            }
            if progress.dash && progress.feather {
                add(2, true, &[(0, 64), (0, MAX_TICKS)]);
            }
        }
        moves
    }

    /// The button is up in tick 0, so that the next tick is a press, and for one tick between two jumps.
    pub(super) fn input(self, tick: u32) -> Input {
        let dash_tick = self.jumps * RISE_TICKS;
        let steers = (self.steers_from..self.steers_until).contains(&tick);
        let jumps = self.jumps > 0 && tick > 0 && (self.jumps == 1 || tick != RISE_TICKS);
        let input = Input::default().with_stick(Vec2::X * if steers { self.way } else { 0.0 });
        input.with(Button::Jump, jumps).with(Button::Dash, self.dashes && tick == dash_tick)
    }

    pub(super) fn is_over(self, ticks: u32, body: &Body) -> bool {
        let least = if self.jumps == 0 { self.steers_until.max(1) } else { STEP_TICKS };
        ticks >= MAX_TICKS || ticks >= least && body.on_ground()
    }
}

/// Where a move ends.
pub(super) struct Landing {
    pub(super) by: Move,
    pub(super) cell: IVec2,
    pub(super) ticks: u32,
}

/// Makes each move at once with a copy of the hero, on the real controller. Those that end in thorns are left out.
pub(super) fn rehearse(me: &Me, last: Input, moves: &[Move], map: &TileMap) -> Vec<Landing> {
    let mut world = World::new();
    let mut pad = Controller::default();
    pad.advance(last);
    world.spawn_batch(moves.iter().map(|step| (*step, me.body, me.legs, me.abilities, pad)));
    let mut mover = Mover::default();
    let mut landings = Vec::new();
    for tick in 0..MAX_TICKS {
        for (step, pad) in world.query_mut::<(&Move, &mut Controller)>() {
            pad.advance(step.input(tick));
        }
        mover.drive(&mut world, map, TickRate::default());
        mover.step(&mut world, map, TickRate::default());
        let mut ended = Vec::new();
        for (copy, step, body) in world.query_mut::<(Entity, &Move, &Body)>() {
            if is_on_thorns(body, map) {
                ended.push(copy);
            } else if step.is_over(tick + 1, body) {
                ended.push(copy);
                landings.extend(foothold(body, map).map(|cell| Landing { by: *step, cell, ticks: tick + 1 }));
            }
        }
        ended.into_iter().for_each(|copy| _ = world.despawn(copy));
        if world.is_empty() {
            break;
        }
    }
    landings
}

/// The cell that a body stands in, or at a ledge the one that still bears it.
pub(super) fn foothold(body: &Body, map: &TileMap) -> Option<IVec2> {
    let cells = [0.0, -0.5, 0.5].map(|side| (body.center() + Vec2::X * side * body.size().x).cell());
    cells.into_iter().find(|cell| body.on_ground() && map.get(*cell + IVec2::Y).shape() != Shape::Empty)
}
