//! Positions, velocities and parents.

use quadrille::{Velocities, prelude::*};

use crate::support::*;

fn space_with(hz: u32, body: Body) -> (Game, Entity) {
    let mut game = game_at(hz, TileMap::default());
    let entity = game.spawn((body,));
    (game, entity)
}

fn at(x: f64, y: f64) -> Body {
    Body::at(Position::new(x, y))
}

fn x_of(game: &Game, entity: Entity) -> f64 {
    copy_of::<Body>(game, entity).position().to_dvec2().x
}

#[test]
fn placing_by_cell_puts_the_feet_on_the_cell_s_floor() {
    for cell in [ivec2(3, 7), ivec2(-3, -7), ivec2(0, -1)] {
        let feet = Position::in_cell(cell);
        assert_eq!((feet.cell(), feet.ratio()), (cell, vec2(0.5, 1.0)));
        assert_eq!(feet.to_vec2(), cell.as_vec2() + feet.ratio());
    }
}

#[test]
fn negative_coordinates_floor() {
    for (pixels, cell) in [(-1.0, -1), (-17.0, -2)] {
        let position = Position::new(pixels / 16.0, pixels / 16.0);
        assert_eq!((position.cell(), position.ratio()), (IVec2::splat(cell), Vec2::splat(0.9375)));
    }
}

#[test]
fn size_and_pivot_give_the_bounds_and_the_center() {
    let body = at(10.0, 10.0).sized(2.0, 4.0);
    assert_eq!(body.bounds(), Bounds::new(Position::new(9.0, 6.0), vec2(2.0, 4.0)));
    assert_eq!(body.center(), Position::new(10.0, 8.0));
    assert_eq!(body.pivot(0.0, 0.25).bounds().min(), Position::new(10.0, 9.0));
}

#[test]
fn facing_is_only_ever_left_or_right() {
    let mut body = at(0.0, 0.0);
    let facings = [0.0, -0.2, 0.0, f32::NAN, 7.0, -0.0].map(|toward| {
        body.face(toward);
        body.facing()
    });
    assert_eq!(facings, [1.0, -1.0, -1.0, -1.0, 1.0, 1.0]);
}

#[test]
fn distance_and_direction_go_from_center_to_center() {
    let (a, b) = (at(1e6, 1.0).sized(1.0, 2.0), at(1e6 + 3.0, 6.0).sized(1.0, 4.0));
    assert_eq!((a.distance_to(&b), a.direction_to(&a)), (5.0, Vec2::ZERO));
    assert!(a.direction_to(&b).abs_diff_eq(vec2(0.6, 0.8), 1e-6));
}

#[test]
fn bodies_move_as_exactly_far_from_the_origin_as_near_it() {
    for make in [Body::at, Body::point_at] {
        let pixels = [0.0, 2_783_488.0 / 16.0, -1e6, 1e9].map(|x| {
            let body: Body = make(Position::new(x, 0.0));
            let body = body.friction(Friction::NONE, Friction::NONE).moving(vec2(0.1 * 60.0 / 16.0, 0.0));
            let (mut game, entity) = space_with(60, body);
            run_ticks(&mut game, 100);
            (x_of(&game, entity) - x) * 16.0
        });
        assert_near(pixels[0], 10.0, 1e-3);
        assert_eq!(pixels, [pixels[0]; 4]);
    }
}

#[test]
fn the_default_frictions_keep_the_same_share_of_a_second_at_any_rate() {
    for hz in [30, 60, 120] {
        let mut body = Body::point_at(Position::default()).moving(Vec2::ONE);
        body.bump(vec2(1.5, 0.0));
        body.bump(vec2(0.5, -2.0));
        let (mut game, entity) = space_with(hz, body);
        run_ticks(&mut game, hz / 30);
        let body = copy_of::<Body>(&game, entity);
        assert!(body.speed().abs_diff_eq(Vec2::splat(0.82), 1e-5), "{body:?}");
        assert!(body.bump_speed().abs_diff_eq(vec2(1.86, -1.86), 1e-5), "{body:?}");
    }
}

#[test]
fn a_speed_under_the_threshold_becomes_zero_on_that_axis() {
    let (mut game, entity) = space_with(30, Body::point_at(Position::default()).moving(vec2(0.018, 0.019)));
    game.tick();
    let per_tick = copy_of::<Body>(&game, entity).speed() / 30.0;
    assert!(per_tick.x == 0.0 && per_tick.y > 0.0005, "{per_tick}");
}

#[test]
fn added_velocities_sum_fade_by_their_own_frictions_and_are_cancelled_too() {
    for make in [Body::at, Body::point_at] {
        let mut body: Body = make(Position::default());
        body.set_speed_x(30.0);
        body.bump(vec2(60.0, 0.0));
        let mut added = Velocities::default().with("wind", Friction::half_life(1.0 / 30.0), Friction::NONE);
        added.set("wind", vec2(120.0, 30.0));
        added.set("belt", vec2(240.0, 0.0));
        let mut game = game_at(30, TileMap::default());
        let entity = game.spawn((body, added));
        game.tick();
        assert!(copy_of::<Body>(&game, entity).moved().abs_diff_eq(vec2(15.0, 1.0), 1e-4));
        assert!(copy_of::<Velocities>(&game, entity).sum().abs_diff_eq(vec2(300.0, 30.0), 1e-3));
        game.edit(|tick| {
            let (body, added) = tick.world.query_one_mut::<(&mut Body, &mut Velocities)>(entity).unwrap();
            added.stop(body);
        });
        game.tick();
        assert_eq!(copy_of::<Body>(&game, entity).moved(), Vec2::ZERO);
    }
}

#[test]
fn a_family_follows_in_one_tick_whatever_its_order_and_is_destroyed_together() {
    let mut game = Game::new(TileMap::default());
    let [flame, torch, bystander] = [(); 3].map(|()| game.spawn((at(0.0, 0.0).gravity(99.0),)));
    let knight = game.spawn((at(5.0, 0.0).moving(vec2(60.0, 0.0)),));
    game.edit(|tick| {
        tick.commands.insert(flame, (Parent::new(torch).at(vec2(0.25, 0.0)),));
        tick.commands.insert(torch, (Parent::new(knight).at(vec2(0.5, 0.0)),));
    });
    run_ticks(&mut game, 2);
    assert_eq!(copy_of::<Body>(&game, flame).position(), Position::new(7.75, 0.0));
    in_tick(&mut game, 2, move |tick| tick.commands.destroy(knight));
    game.tick();
    assert_eq!(game.destroyed().iter().collect::<Vec<_>>(), [knight, torch, flame]);
    assert!(game.world().contains(bystander));
}

#[test]
fn a_child_that_is_let_go_keeps_its_parent_s_velocity() {
    let (mut game, knight) = space_with(60, at(0.0, 0.0).moving(vec2(60.0, 0.0)));
    let torch = game.spawn((at(2.0, 0.0), Parent::new(knight)));
    game.tick();
    game.edit(|tick| {
        tick.commands.remove::<Parent>(torch);
        tick.commands.destroy(knight);
    });
    game.tick();
    assert_near(x_of(&game, torch), 4.0, 1e-6);
}

#[test]
fn a_child_of_a_parent_that_is_already_gone_is_destroyed_by_the_next_tick() {
    let (mut game, knight) = space_with(60, at(0.0, 0.0));
    game.edit(|tick| tick.commands.destroy(knight));
    let torch = game.spawn((at(2.0, 0.0), Parent::new(knight)));
    game.tick();
    assert!(game.destroyed().contains(torch));
}

#[test]
fn parents_in_a_loop_hang_nothing() {
    let (mut game, a) = space_with(60, at(0.0, 0.0));
    let b = game.spawn((at(1.0, 0.0), Parent::new(a)));
    game.edit(|tick| tick.commands.insert(a, (Parent::new(b),)));
    run_ticks(&mut game, 10);
    assert_eq!([x_of(&game, a), x_of(&game, b)], [0.0, 1.0]);
    game.edit(|tick| tick.commands.destroy(a));
    assert!(game.world().is_empty());
}

#[test]
fn a_thing_that_is_picked_up_is_no_longer_on_the_ground() {
    let mut game = Game::new(TileMap::new(10, 10).unwrap());
    let bird = game.spawn((Body::at(Position::new(5.0, 9.0)).moving(vec2(0.0, -5.0)),));
    let item = game.spawn((Body::at(Position::new(5.0, 10.0)).gravity(60.0),));
    game.tick();
    assert!(copy_of::<Body>(&game, item).on_ground());
    game.edit(|tick| tick.commands.insert(item, (Parent::new(bird),)));
    game.tick();
    assert!(!copy_of::<Body>(&game, item).on_ground());
}

#[test]
fn a_long_chain_follows_with_no_lag_and_is_destroyed_in_a_few_looks_at_each_link() {
    static LOOKS: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
    const ORDER: std::sync::atomic::Ordering = std::sync::atomic::Ordering::Relaxed;
    let mut game = Game::new(TileMap::default());
    // Tail first, so that each link is met before its parent.
    let links: Vec<_> = (0..4000).map(|_| game.spawn((Body::at(Position::default()),))).collect();
    game.edit(|tick| {
        for pair in links.windows(2) {
            tick.commands.insert(pair[0], (Parent::new(pair[1]).at(Vec2::Y),));
        }
        component::<Body>(tick, links[3999]).set_speed_x(60.0);
    });
    game.tick();
    assert_eq!(copy_of::<Body>(&game, links[0]).position(), Position::new(1.0, 3999.0));
    game.destroy_with_owner(|link: &Parent| {
        LOOKS.fetch_add(1, ORDER);
        link.entity()
    });
    game.edit(|tick| tick.commands.destroy(links[3999]));
    assert!(game.world().is_empty());
    assert!(LOOKS.load(ORDER) < 40 * links.len(), "{LOOKS:?}");
}
