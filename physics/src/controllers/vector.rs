//! The controllers for the common cases, a group of entities at a time. They agree with the scalar ones bit for bit.

use quadrille_ecs::{Controller, TickRate};

use super::{
    Platformer, TopDown,
    platformer::{LEAN, OWN_JUMP_SLACK},
    platformer_parts::{Tuning, switch},
    sticks::{leans_further_than, load_pads, sticks},
};
use crate::{
    Body,
    body::{
        flag,
        groups::{SPEED, load_row, store_row},
        velocity::are_gentle,
    },
    lanes::{Lanes, MAX_LANES, Row, Simd},
};

/// What follows from the tunings of a group of platformers. A crowd shares one as a rule, so it is kept for the next.
pub(super) struct Tunings<S: Simd> {
    /// The tuning of every lane, if they have the same.
    shared: Option<Tuning>,
    button: Lanes<S>,
    jumps_off_walls: Lanes<S>,
    top_speed: Lanes<S>,
    change_on_ground: Lanes<S>,
    change_in_air: Lanes<S>,
    coyote_ticks: Lanes<S>,
    buffer_ticks: Lanes<S>,
    /// These two are upward, and so negative.
    launch: Lanes<S>,
    least_rise: Lanes<S>,
    rising: Flight<S>,
    falling: Flight<S>,
}

/// For one half of a jump.
struct Flight<S: Simd> {
    gravity: Lanes<S>,
    speed_limit: Lanes<S>,
}

impl<S: Simd> Tunings<S> {
    #[inline(always)]
    pub(super) fn of(simd: S, platformers: &[Platformer], rate: TickRate) -> Self {
        let dt = rate.dt();
        let [top_speed, run_seconds, air_control, jump_height] =
            load(simd, platformers, |it| it.tuning.row(0));
        let [apex_seconds, least_height, fall_gravity, fall_speed] =
            load(simd, platformers, |it| it.tuning.row(1));
        let [coyote_seconds, buffer_seconds, slide_speed, button] =
            load(simd, platformers, |it| it.tuning.row(2));
        let apex = ticks(apex_seconds, rate).as_float().float_times(dt);
        let launch = jump_height.float_times(2.0).float_over(apex);
        let gravity = launch.float_over(apex);
        let change = gait_change(top_speed, run_seconds, dt);
        let first = &platformers[0].tuning;
        Self {
            shared: all_have(simd, platformers, first).then_some(*first),
            button,
            jumps_off_walls: is_some(slide_speed),
            top_speed,
            change_on_ground: change,
            change_in_air: change.float_times(air_control),
            coyote_ticks: grace_ticks(coyote_seconds, rate),
            buffer_ticks: grace_ticks(buffer_seconds, rate),
            launch: launch.negated(),
            least_rise: gravity.float_times(2.0).float_times(least_height).square_root().negated(),
            rising: Flight::new(gravity, fall_speed, dt),
            falling: Flight::new(gravity.float_times(fall_gravity), fall_speed, dt),
        }
    }

    #[inline(always)]
    pub(super) fn hold_for(&self, simd: S, platformers: &[Platformer]) -> bool {
        match &self.shared {
            Some(tuning) => all_have(simd, platformers, tuning),
            None => false,
        }
    }
}

impl<S: Simd> Flight<S> {
    #[inline(always)]
    fn new(gravity: Lanes<S>, fall_speed: Lanes<S>, dt: f32) -> Self {
        let speed_limit =
            fall_speed.float_minus(gravity.float_times(0.5).float_times(dt)).float_at_least(0.0);
        Self { gravity, speed_limit }
    }
}

/// Bit for bit.
#[inline(always)]
fn all_have<S: Simd>(simd: S, platformers: &[Platformer], tuning: &Tuning) -> bool {
    let mut differences = Lanes::splat(simd, 0);
    for first in (0..MAX_LANES).step_by(S::LANES) {
        let words = Lanes::read(simd, &tuning.words()[first..]);
        for platformer in &platformers[..S::LANES] {
            differences = differences | (words - Lanes::read(simd, &platformer.tuning.words()[first..]));
        }
    }
    differences.nonzero_bits() == 0
}

/// As [`Platformer::drive`], for running and jumping. Returns a bit for each entity that it left untouched.
#[inline(always)]
pub(super) fn drive_platformers<S: Simd>(
    simd: S,
    tunings: &Tunings<S>,
    platformers: &mut [Platformer],
    bodies: &mut [Body],
    pads: &[Controller],
    dt: f32,
) -> u64 {
    let [buttons, sticks_word, buttons_before, _] = load_pads(simd, pads);
    let [stick, _] = sticks(sticks_word);
    let held = buttons.has(tunings.button);
    let pressed = buttons.without(buttons_before).has(tunings.button);
    let old_body @ [speed_x, speed_y, flags, _] = load_row::<SPEED, S>(simd, bodies);
    let [old_state, [may_wall_jump, ignores_stick, climbed_at, _]] = Lanes::load_two(
        simd,
        #[inline(always)]
        |lane| bytemuck::cast(platformers[lane].state),
    );
    let [may_jump, wants_to_jump, rising, switches] = old_state;
    // It may be at a ladder or a wall, or drop through a floor.
    let at_ladder = leans_further_than(sticks_word, LEAN) | switches & switch::CLIMBING | is_some(climbed_at);
    let at_wall = tunings.jumps_off_walls | may_wall_jump | ignores_stick;
    let unusual = at_ladder | at_wall | is_not_finite(speed_x) | is_not_finite(speed_y);
    let on_ground = flags.has(flag::GROUND);

    simd.prefetch_after(bodies);

    // `count_down` and `jump`.
    let may_jump = on_ground.choose(tunings.coyote_ticks, (may_jump - 1).max(0));
    let wants_to_jump = pressed.choose(tunings.buffer_ticks, (wants_to_jump - 1).max(0));
    let jumps = may_jump.exceeds(0) & wants_to_jump.exceeds(0);
    let jumps_while_rising = jumps & speed_y.float_is_below(0.0);
    let speed_y = jumps.choose(tunings.launch, speed_y);
    let rising = jumps.choose(tunings.launch, rising);

    // `run`.
    let change = on_ground.choose(tunings.change_on_ground, tunings.change_in_air);
    let declined = unusual | jumps_while_rising | are_gentle(change);
    let gap = stick.float_times(tunings.top_speed).float_minus(speed_x);
    let speed_x = speed_x.float_plus(gap.float_at_least(change.negated()).float_at_most(change));

    // `fly`.
    let expected = rising.float_minus(OWN_JUMP_SLACK);
    let own_jump =
        speed_y.float_is_below(0.0).without(speed_y.float_is_below(expected) | is_not_finite(rising));
    let speed_y = own_jump.without(held).choose(speed_y.float_at_least(tunings.least_rise), speed_y);
    let goes_up = speed_y.float_is_below(0.0);
    let gravity = goes_up.choose(tunings.rising.gravity, tunings.falling.gravity);
    let limit = goes_up.choose(tunings.rising.speed_limit, tunings.falling.speed_limit);
    let rising = own_jump.choose(speed_y.float_plus(gravity.float_times(dt)), f32::NAN);

    let body = [
        speed_x,
        speed_y.float_at_most(limit),
        faced(flags, stick),
        gravity.float_at_most(Body::MAX_GRAVITY),
    ];
    store_row::<SPEED, S>(Lanes::keep_where(declined, old_body, body), bodies);
    // Asked for all at once, the three columns would hold up the work.
    simd.prefetch_after(pads);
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
    simd.prefetch_after(bodies);
    let old_body @ [speed_x, speed_y, flags, gravity] = load_row::<SPEED, S>(simd, bodies);
    let [top_speed, seconds, ..] = load(simd, top_downs, |it| bytemuck::cast([it.gait, it.gait]));
    let [_, sticks_word, ..] = load_pads(simd, pads);
    let [stick_x, stick_y] = sticks(sticks_word);
    let change = gait_change(top_speed, seconds, rate.dt());
    let declined = is_not_finite(speed_x) | is_not_finite(speed_y) | are_gentle(change);
    simd.prefetch_after(top_downs);
    simd.prefetch_after(pads);
    let [aim_x, aim_y] = no_longer_than([stick_x, stick_y], flags.with(1.0));
    let gap = [
        aim_x.float_times(top_speed).float_minus(speed_x),
        aim_y.float_times(top_speed).float_minus(speed_y),
    ];
    let [change_x, change_y] = no_longer_than(gap, change);
    let body = [speed_x.float_plus(change_x), speed_y.float_plus(change_y), faced(flags, stick_x), gravity];
    store_row::<SPEED, S>(Lanes::keep_where(declined, old_body, body), bodies);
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

/// The count that lets something hold now and for these seconds more.
#[inline(always)]
fn grace_ticks<S: Simd>(seconds: Lanes<S>, rate: TickRate) -> Lanes<S> {
    (ticks(seconds, rate) & seconds.exceeds(0)) + 1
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
