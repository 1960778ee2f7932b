//! The controllers for the common cases, a group of entities at a time. They agree with the scalar ones bit for bit.

use quadrille_ecs::{Controller, TickRate};

use super::{
    Platformer, TopDown,
    platformer::{LEAN, OWN_JUMP_SLACK},
};
use crate::{
    Body,
    body::{flag, velocity::are_gentle},
    lanes::{Lanes, Simd},
};

/// The bits of a lane's `wishes`.
const PRESSED: i32 = 1 << 0;
const HELD: i32 = 1 << 1;
/// It may be at a ladder or a wall, or drop through a floor.
const UNUSUAL: i32 = 1 << 2;

/// As [`Platformer::drive`], for running and jumping. Returns a bit for each entity that it left untouched.
#[inline(always)]
pub(super) fn drive_platformers<S: Simd>(
    simd: S,
    platformers: &mut [Platformer],
    bodies: &mut [Body],
    pads: &[Controller],
    rate: TickRate,
) -> u64 {
    let dt = rate.dt();
    let [speed_x, speed_y, flags, _] = load_bodies(simd, bodies);
    let [may_jump, wants_to_jump, rising, wishes] = Lanes::load(
        simd,
        #[inline(always)]
        |lane| {
            let Platformer { tuning, state } = &platformers[lane];
            let pad = &pads[lane];
            let unusual = (pad.stick().y.abs() > LEAN)
                | state.climbing
                | tuning.walls.is_some()
                | (state.may_wall_jump | state.ignores_stick != 0);
            let wishes = (i32::from(pad.pressed(tuning.button)) * PRESSED)
                | (i32::from(pad.held(tuning.button)) * HELD)
                | (i32::from(unusual) * UNUSUAL);
            // Every comparison with NaN fails, as it should with no jump.
            let rising = state.rising.unwrap_or(f32::NAN);
            [state.may_jump as i32, state.wants_to_jump as i32, rising.to_bits() as i32, wishes]
        },
    );
    let [top_speed, run_seconds, air_control, jump_height] = load_floats(simd, platformers, |it| {
        [it.tuning.gait.speed, it.tuning.gait.seconds, it.tuning.air_control, it.tuning.jump_height]
    });
    let [apex_seconds, least_height, fall_gravity, fall_speed] = load_floats(simd, platformers, |it| {
        [it.tuning.apex_seconds, it.tuning.least_jump_height, it.tuning.fall_gravity, it.tuning.fall_speed]
    });
    let [coyote_seconds, buffer_seconds, ..] = load_floats(simd, platformers, |it| {
        [it.tuning.coyote_seconds, it.tuning.buffer_seconds, it.tuning.corner_cells, it.tuning.climb_speed]
    });
    let [stick, ..] = load_floats(simd, pads, |pad| [pad.stick().x, 0.0, 0.0, 0.0]);
    let unusual = wishes & UNUSUAL | is_not_finite(speed_x) | is_not_finite(speed_y);

    let apex = ticks(apex_seconds, rate).as_float().float_times(dt);
    let launch = jump_height.float_times(2.0).float_over(apex);
    let gravity = launch.float_over(apex);
    let on_ground = flags.has(flag::GROUND);

    // `count_down` and `jump`.
    let may_jump = renewed(may_jump, on_ground, coyote_seconds, rate);
    let wants_to_jump = renewed(wants_to_jump, wishes.has(PRESSED), buffer_seconds, rate);
    let jumps = may_jump.exceeds(0) & wants_to_jump.exceeds(0);
    let jumps_while_rising = jumps & speed_y.float_is_below(0.0);
    let speed_y = jumps.choose(launch.negated(), speed_y);
    let rising = jumps.choose(launch.negated(), rising);

    // `run`.
    let change = gait_change(top_speed, run_seconds, dt).float_times(on_ground.choose(1.0, air_control));
    let declined = (unusual | jumps_while_rising | are_gentle(change)).nonzero_bits();
    let gap = stick.float_times(top_speed).float_minus(speed_x);
    let speed_x = speed_x.float_plus(gap.float_at_least(change.negated()).float_at_most(change));

    // `fly`.
    let expected = rising.float_minus(OWN_JUMP_SLACK);
    let own_jump =
        speed_y.float_is_below(0.0).without(speed_y.float_is_below(expected) | is_not_finite(rising));
    let least_rise = gravity.float_times(2.0).float_times(least_height).square_root().negated();
    let speed_y = own_jump.without(wishes.has(HELD)).choose(speed_y.float_at_least(least_rise), speed_y);
    let goes_up = speed_y.float_is_below(0.0);
    let gravity = goes_up.choose(gravity, gravity.float_times(fall_gravity));
    let limit = fall_speed.float_minus(gravity.float_times(0.5).float_times(dt)).float_at_least(0.0);
    let rising = own_jump.choose(speed_y.float_plus(gravity.float_times(dt)), f32::NAN);

    let body = [
        speed_x,
        speed_y.float_at_most(limit),
        faced(flags, stick),
        gravity.float_at_most(Body::MAX_GRAVITY),
    ];
    store_bodies(body, declined, bodies);
    let outcome = jumps & 1 | on_ground & 2;
    Lanes::store(
        [may_jump.without(jumps | goes_up), wants_to_jump.without(jumps), rising, outcome],
        #[inline(always)]
        |lane, [may_jump, wants_to_jump, rising, outcome]| {
            if declined >> lane & 1 == 0 {
                let state = &mut platformers[lane].state;
                let rising = f32::from_bits(rising as u32);
                state.may_jump = may_jump as u32;
                state.wants_to_jump = wants_to_jump as u32;
                state.rising = (!rising.is_nan()).then_some(rising);
                state.jumped = outcome & 1 != 0;
                state.airborne = outcome & 2 == 0;
                state.sliding = false;
                state.has_let_go = false;
            }
        },
    );
    declined
}

/// As [`TopDown::drive`]. Returns a bit for each entity that it left untouched.
#[inline(always)]
pub(super) fn drive_top_downs<S: Simd>(
    simd: S,
    top_downs: &[TopDown],
    bodies: &mut [Body],
    pads: &[Controller],
    rate: TickRate,
) -> u64 {
    let [speed_x, speed_y, flags, gravity] = load_bodies(simd, bodies);
    let [stick_x, stick_y, top_speed, seconds] = Lanes::load(
        simd,
        #[inline(always)]
        |lane| {
            let stick = pads[lane].stick();
            let gait = top_downs[lane].gait;
            bytemuck::cast([stick.x, stick.y, gait.speed, gait.seconds])
        },
    );
    let change = gait_change(top_speed, seconds, rate.dt());
    let declined = (is_not_finite(speed_x) | is_not_finite(speed_y) | are_gentle(change)).nonzero_bits();
    let [aim_x, aim_y] = no_longer_than([stick_x, stick_y], flags.with(1.0));
    let gap = [
        aim_x.float_times(top_speed).float_minus(speed_x),
        aim_y.float_times(top_speed).float_minus(speed_y),
    ];
    let [change_x, change_y] = no_longer_than(gap, change);
    let body = [speed_x.float_plus(change_x), speed_y.float_plus(change_y), faced(flags, stick_x), gravity];
    store_bodies(body, declined, bodies);
    declined
}

#[inline(always)]
fn load_floats<S: Simd, T>(simd: S, group: &[T], row: impl Fn(&T) -> [f32; 4]) -> [Lanes<S>; 4] {
    Lanes::load(
        simd,
        #[inline(always)]
        |lane| bytemuck::cast(row(&group[lane])),
    )
}

/// Speed x and y, flags and gravity.
#[inline(always)]
fn load_bodies<S: Simd>(simd: S, bodies: &[Body]) -> [Lanes<S>; 4] {
    load_floats(simd, bodies, |Body(raw)| {
        [raw.speed[0], raw.speed[1], f32::from_bits(raw.flags), raw.gravity]
    })
}

#[inline(always)]
fn store_bodies<S: Simd>(columns: [Lanes<S>; 4], declined: u64, bodies: &mut [Body]) {
    Lanes::store(
        columns,
        #[inline(always)]
        |lane, [speed_x, speed_y, flags, gravity]| {
            if declined >> lane & 1 == 0 {
                let Body(raw) = &mut bodies[lane];
                raw.speed = bytemuck::cast([speed_x, speed_y]);
                raw.flags = flags as u32;
                raw.gravity = f32::from_bits(gravity as u32);
            }
        },
    );
}

#[inline(always)]
fn is_not_finite<S: Simd>(float: Lanes<S>) -> Lanes<S> {
    float.magnitude().exceeds(f32::MAX)
}

/// As [`TickRate::ticks`], for seconds that are not NaN.
#[inline(always)]
fn ticks<S: Simd>(seconds: Lanes<S>, rate: TickRate) -> Lanes<S> {
    const DAY: f32 = 86_400.0;
    seconds.float_at_most(DAY).float_times(rate.hz() as f32).float_plus(0.5).truncate().max(1)
}

/// A count of ticks that starts again where `now` holds, and elsewhere runs down.
#[inline(always)]
fn renewed<S: Simd>(count: Lanes<S>, now: Lanes<S>, seconds: Lanes<S>, rate: TickRate) -> Lanes<S> {
    let grace = ticks(seconds, rate) & seconds.exceeds(0);
    now.choose(grace + 1, (count - 1).max(0))
}

/// As [`Gait::change`](super::Gait::change). Positive floats compare as their bits do.
#[inline(always)]
fn gait_change<S: Simd>(speed: Lanes<S>, seconds: Lanes<S>, dt: f32) -> Lanes<S> {
    (speed.exceeds(0) & seconds.exceeds(0)).choose(speed.float_times(dt).float_over(seconds), f32::MAX)
}

/// As [`Body::face`].
#[inline(always)]
fn faced<S: Simd>(flags: Lanes<S>, stick: Lanes<S>) -> Lanes<S> {
    stick.magnitude().equals(0).choose(flags, flags.without(flag::FACING_LEFT) | stick & flag::FACING_LEFT)
}

/// As glam's `clamp_length_max`.
#[inline(always)]
fn no_longer_than<S: Simd>([x, y]: [Lanes<S>; 2], limit: Lanes<S>) -> [Lanes<S>; 2] {
    let squared = x.float_times(x).float_plus(y.float_times(y));
    let is_longer = limit.float_times(limit).float_is_below(squared);
    let length = squared.square_root();
    [
        is_longer.choose(limit.float_times(x.float_over(length)), x),
        is_longer.choose(limit.float_times(y.float_over(length)), y),
    ]
}
