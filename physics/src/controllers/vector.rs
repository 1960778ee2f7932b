//! The controllers for the common cases, a group of entities at a time. They agree with the scalar ones bit for bit.

use quadrille_ecs::{Controller, TickRate};

use super::{
    Platformer, TopDown,
    platformer::{LEAN, OWN_JUMP_SLACK},
    platformer_parts::switch,
    sticks::sticks,
};
use crate::{
    Body,
    body::{
        flag,
        groups::{FLAGS_AND_EXTENT, MOVED_AND_FLAGS, VELOCITY, load_row},
        velocity::are_gentle,
    },
    lanes::{Lanes, Row, Simd},
};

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
    let old_body @ [speed_x, speed_y, flags, _] = load_bodies(simd, bodies);
    let old_state @ [may_jump, wants_to_jump, rising, switches] =
        load(simd, platformers, |it| it.state.row(0));
    let [may_wall_jump, ignores_stick, climbed_at, _] = load(simd, platformers, |it| it.state.row(1));
    let [top_speed, run_seconds, air_control, jump_height] = load(simd, platformers, |it| it.tuning.row(0));
    let [apex_seconds, least_height, fall_gravity, fall_speed] =
        load(simd, platformers, |it| it.tuning.row(1));
    let [coyote_seconds, buffer_seconds, slide_speed, button] =
        load(simd, platformers, |it| it.tuning.row(2));
    let [buttons, sticks_word, buttons_before, _] = load(simd, pads, |pad| bytemuck::cast(pad.words()));
    let [stick, lean] = sticks(sticks_word);
    let held = buttons.has(button);
    let pressed = buttons.without(buttons_before).has(button);
    // It may be at a ladder or a wall, or drop through a floor.
    let at_ladder = lean.magnitude().exceeds(LEAN) | switches & switch::CLIMBING | is_some(climbed_at);
    let at_wall = is_some(slide_speed) | may_wall_jump | ignores_stick;
    let unusual = at_ladder | at_wall | is_not_finite(speed_x) | is_not_finite(speed_y);

    let apex = ticks(apex_seconds, rate).as_float().float_times(dt);
    let launch = jump_height.float_times(2.0).float_over(apex);
    let gravity = launch.float_over(apex);
    let on_ground = flags.has(flag::GROUND);

    // `count_down` and `jump`.
    let may_jump = renewed(may_jump, on_ground, coyote_seconds, rate);
    let wants_to_jump = renewed(wants_to_jump, pressed, buffer_seconds, rate);
    let jumps = may_jump.exceeds(0) & wants_to_jump.exceeds(0);
    let jumps_while_rising = jumps & speed_y.float_is_below(0.0);
    let speed_y = jumps.choose(launch.negated(), speed_y);
    let rising = jumps.choose(launch.negated(), rising);

    // `run`.
    let change = gait_change(top_speed, run_seconds, dt).float_times(on_ground.choose(1.0, air_control));
    let declined = unusual | jumps_while_rising | are_gentle(change);
    let gap = stick.float_times(top_speed).float_minus(speed_x);
    let speed_x = speed_x.float_plus(gap.float_at_least(change.negated()).float_at_most(change));

    // `fly`.
    let expected = rising.float_minus(OWN_JUMP_SLACK);
    let own_jump =
        speed_y.float_is_below(0.0).without(speed_y.float_is_below(expected) | is_not_finite(rising));
    let least_rise = gravity.float_times(2.0).float_times(least_height).square_root().negated();
    let speed_y = own_jump.without(held).choose(speed_y.float_at_least(least_rise), speed_y);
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
    store_bodies(Lanes::keep_where(declined, old_body, body), bodies);
    let switches = jumps & switch::JUMPED | jumps.with(switch::AIRBORNE).without(on_ground);
    let state = [may_jump.without(jumps | goes_up), wants_to_jump.without(jumps), rising, switches];
    Lanes::store(
        Lanes::keep_where(declined, old_state, state),
        #[inline(always)]
        |lane, row| platformers[lane].state.set_first_row(row),
    );
    declined.nonzero_bits()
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
    let old_body @ [speed_x, speed_y, flags, gravity] = load_bodies(simd, bodies);
    let [top_speed, seconds, sticks_word, _] = Lanes::load(
        simd,
        #[inline(always)]
        |lane| {
            let [speed, seconds] = bytemuck::cast(top_downs[lane].gait);
            [speed, seconds, pads[lane].words()[1] as i32, 0]
        },
    );
    let [stick_x, stick_y] = sticks(sticks_word);
    let change = gait_change(top_speed, seconds, rate.dt());
    let declined = is_not_finite(speed_x) | is_not_finite(speed_y) | are_gentle(change);
    let [aim_x, aim_y] = no_longer_than([stick_x, stick_y], flags.with(1.0));
    let gap = [
        aim_x.float_times(top_speed).float_minus(speed_x),
        aim_y.float_times(top_speed).float_minus(speed_y),
    ];
    let [change_x, change_y] = no_longer_than(gap, change);
    let body = [speed_x.float_plus(change_x), speed_y.float_plus(change_y), faced(flags, stick_x), gravity];
    store_bodies(Lanes::keep_where(declined, old_body, body), bodies);
    declined.nonzero_bits()
}

#[inline(always)]
fn load<S: Simd, T>(simd: S, group: &[T], row: impl Fn(&T) -> Row) -> [Lanes<S>; 4] {
    Lanes::load(
        simd,
        #[inline(always)]
        |lane| row(&group[lane]),
    )
}

/// Speed x and y, flags and gravity.
#[inline(always)]
fn load_bodies<S: Simd>(simd: S, bodies: &[Body]) -> [Lanes<S>; 4] {
    let [speed_x, speed_y, ..] = load_row::<VELOCITY, S>(simd, bodies);
    let [.., flags, gravity] = load_row::<MOVED_AND_FLAGS, S>(simd, bodies);
    [speed_x, speed_y, flags, gravity]
}

#[inline(always)]
fn store_bodies<S: Simd>(columns: [Lanes<S>; 4], bodies: &mut [Body]) {
    Lanes::store(
        columns,
        #[inline(always)]
        |lane, row| {
            let [speed, flags_and_gravity]: [u64; 2] = bytemuck::cast(row);
            bodies[lane].set_pair::<VELOCITY>(speed);
            bodies[lane].set_pair::<FLAGS_AND_EXTENT>(flags_and_gravity);
        },
    );
}

/// Of a `MaybeSpeed`.
#[inline(always)]
fn is_some<S: Simd>(speed: Lanes<S>) -> Lanes<S> {
    speed.magnitude().exceeds(f32::INFINITY).equals(0)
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
