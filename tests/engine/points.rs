//! The point mover and its hooks. The traces hold it to the reference over longer runs.

use std::cell::RefCell;

use quadrille::{PointHooks, Substep, prelude::*};

use crate::support::*;

const HZ: f32 = 30.0;

/// In an empty room of 10 by 10 cells, with a velocity in cells a tick.
fn room_with(x: f64, y: f64, per_tick: Vec2) -> (Game, Entity) {
    let mut game = game_at(30, TileMap::new(10, 10).unwrap());
    let point = game.spawn((Body::point_at(Position::new(x, y)).moving(per_tick * HZ),));
    (game, point)
}

fn after_a_tick(x: f64, y: f64, per_tick: Vec2, hooks: Option<PointHooks>) -> Body {
    let (mut game, point) = room_with(x, y, per_tick);
    game.edit(|tick| hooks.map(|hooks| tick.commands.insert(point, (hooks,))));
    game.tick();
    copy_of(&game, point)
}

#[track_caller]
fn assert_at(body: Body, x: f32, y: f32) {
    assert!(body.position().to_vec2().abs_diff_eq(vec2(x, y), 1e-5), "{body:?}");
}

#[test]
fn hooks_run_for_each_substep_and_moving_axis_before_the_carry() {
    thread_local!(static CALLS: RefCell<Vec<(char, i32, i32)>> = RefCell::default());
    fn note(axis: char, cell: i32, ratio: f32) {
        CALLS.with_borrow_mut(|calls| calls.push((axis, cell, (ratio * 100.0).round() as i32)));
    }
    let hooks =
        PointHooks::new("spy", |s| note('x', s.cell.x, s.ratio.x), |s| note('y', s.cell.y, s.ratio.y));
    let body = after_a_tick(4.7, 4.15, vec2(0.6, -0.3), Some(hooks));
    assert_eq!(
        CALLS.take(),
        [('x', 4, 90), ('y', 4, 5), ('x', 4, 110), ('y', 4, -5), ('x', 5, 30), ('y', 3, 85)]
    );
    assert_eq!(body.previous_position(), Position::new(4.7, 4.15));
    for (speed, substeps) in [(0.0, 0), (0.32, 1), (0.34, 2), (1.0, 4)] {
        after_a_tick(4.5, 4.5, vec2(speed, 0.0), Some(hooks));
        assert_eq!(CALLS.take().iter().map(|call| call.0).collect::<String>(), "x".repeat(substeps));
    }
}

#[test]
fn each_substep_reads_the_velocity_afresh() {
    let turn = |step: &mut Substep<'_>| step.speed.x = -step.speed.x.abs();
    let body = after_a_tick(4.5, 4.5, vec2(0.9, 0.0), Some(PointHooks::new("turn", turn, |_| {})));
    assert_at(body, 4.2, 4.5);
    assert_near(body.speed().x / HZ, -0.9 * 0.82, 1e-6);
}

#[test]
fn the_stock_hooks_stop_short_of_walls_and_ceilings_and_the_outside_is_solid() {
    assert_at(after_a_tick(5.5, 5.5, vec2(20.0, 0.0), None), 9.8, 5.5);
    assert_at(after_a_tick(5.5, 5.5, vec2(-20.0, 0.0), None), 0.2, 5.5);
    assert_at(after_a_tick(5.5, 5.5, vec2(0.0, -20.0), None), 5.5, 0.2);
}

#[test]
fn landing_clears_both_vertical_speeds() {
    let (mut game, point) = room_with(5.5, 9.5, vec2(0.1, 0.4));
    change(&mut game, point, |body: &mut Body| body.bump(vec2(0.0, 9.0)));
    game.tick();
    let body = copy_of::<Body>(&game, point);
    assert_eq!((body.position().cell().y, body.position().ratio().y), (9, 1.0));
    assert!(body.on_ground() && body.speed().y == 0.0 && body.bump_speed().y == 0.0 && body.speed().x > 0.0);
}

#[test]
fn on_the_ground_means_still_at_the_foot_of_a_cell_over_a_solid_one() {
    let grounded = |y, dy| after_a_tick(5.5, y, vec2(0.0, dy), None).on_ground();
    assert_eq!([grounded(10.0, 0.0), grounded(9.0, 0.0), grounded(9.9, 0.0)], [true, false, false]);
    assert!(!grounded(9.75, 0.25), "it has reached the floor, but has yet to be stopped by it");
}

/// The reference hero, who walks right and tries to jump in one tick. Returns the ticks that started in the air,
/// and how high it got.
fn walk_off_a_ledge(jump_in: u64) -> (Vec<u64>, f32) {
    let mut map = TileMap::new(40, 30).unwrap();
    map.set(ivec2(1, 10), Tile::SOLID).unwrap();
    let (mut game, friction) = (game_at(30, map), |kept| Friction::per_tick(kept, TickRate::HZ_30));
    let body = Body::point_at(Position::in_cell(ivec2(1, 9))).friction(friction(0.84), friction(0.94));
    let hero = game.spawn((body.gravity(0.05 * HZ * HZ), Cooldowns::default()));
    game.tick();
    let airborne = ticks_when(&mut game, move |tick| !component::<Body>(tick, hero).on_ground());
    game.on_fixed(move |tick| {
        let jumps = tick.number() == jump_in;
        let (body, cooldowns) = tick.world.query_one_mut::<(&mut Body, &mut Cooldowns)>(hero).unwrap();
        if body.on_ground() {
            cooldowns.set("coyote", 4.0 / HZ);
        }
        if jumps && cooldowns.take("coyote") {
            body.set_speed_y(-0.85 * HZ);
        }
    });
    let heights = (0..40).map(|_| {
        game.tick();
        change(&mut game, hero, |body: &mut Body| {
            body.set_speed_x(body.speed().x + 0.045 * HZ);
            10.0 - body.position().to_vec2().y
        })
    });
    let height = heights.fold(0.0, f32::max);
    (airborne.take(), height)
}

#[test]
fn the_reference_hero_jumps_as_high_and_as_late_as_the_original() {
    assert_near(walk_off_a_ledge(1).1, 4.7, 0.05);
    let airborne = walk_off_a_ledge(u64::MAX).0;
    let jumped = [0, 1, 2, 3].map(|nth| walk_off_a_ledge(airborne[nth]).1 > 1.0);
    assert_eq!(jumped, [true, true, true, false]);
}

#[test]
fn no_speed_and_no_hook_can_hang_a_tick_or_poison_a_position() {
    let wild = PointHooks::new("wild", |step| step.ratio.x = f32::NAN, |step| step.speed.y = f32::INFINITY);
    for (bad, hooks) in BAD_NUMBERS.into_iter().flat_map(|bad| [(bad, None), (bad, Some(wild))]) {
        let body = after_a_tick(5.5, 5.5, Vec2::splat(bad), hooks);
        assert!(
            body.position().ratio().cmpge(Vec2::ZERO).all() && body.position().ratio().cmple(Vec2::ONE).all()
        );
        let room = Bounds::new(Position::default(), Vec2::splat(10.0));
        assert!(hooks.is_some() || room.contains(body.position()), "{bad}: {body:?}");
    }
}

#[test]
fn a_hook_s_own_floor_is_ground_until_the_body_leaves_it() {
    fn shelf(step: &mut Substep<'_>) {
        if step.cell == ivec2(5, 5) && step.ratio.y > 1.0 {
            step.land();
        }
    }
    let hooks = Some(PointHooks::new("shelf", |_| {}, shelf));
    let grounded = [0.0, 0.9].map(|dx| after_a_tick(5.5, 5.95, vec2(dx, 0.5), hooks).on_ground());
    assert_eq!(grounded, [true, false]);
}

#[test]
fn a_body_stays_on_a_hook_s_own_floor_in_every_tick() {
    fn shelf(step: &mut Substep<'_>) {
        if step.cell.y == 5 && step.ratio.y > 1.0 {
            step.land();
        }
    }
    for speed in [0.0, 3.0, 20.0] {
        let mut game = game_at(30, TileMap::new(40, 10).unwrap());
        let body = Body::point_at(Position::new(1.5, 5.99)).gravity(45.0);
        let point = game.spawn((body, PointHooks::new("shelf", |_| {}, shelf)));
        for tick in 0..20 {
            change(&mut game, point, |body: &mut Body| body.set_speed_x(speed));
            game.tick();
            assert_eq!(copy_of::<Body>(&game, point).on_ground(), tick > 0, "tick {tick} at {speed}");
        }
    }
}
