//! Fast bullets. A cell is 16 px here, and a second 60 ticks.

use glam::{Vec2, ivec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Game, Stage, TickRate};
use quadrille_physics::*;

use crate::{
    rays::map_of,
    scenes::{BLUE, RED, block},
};

const PX: f32 = 1.0 / 16.0;
const PX_A_TICK: f32 = 60.0 * PX;

/// Each hit, with the projectile's left edge in pixels as a late system finds it.
type Log = Vec<(Target, Vec2, f32)>;

/// With a wall from 96 to 112 px.
fn range() -> Game {
    let mut game = Game::new(map_of(&["......#........."; 8]));
    game.register::<Log>().insert_resource(Log::new());
    game.on_fixed(|tick| {
        for ProjectileHit { projectile, hit, .. } in tick.events.read() {
            let left = tick.world.get::<&Body>(projectile).unwrap().position().to_vec2().x / PX;
            tick.resources.get_mut::<Log>().push((hit.target, hit.normal, left));
        }
    })
    .in_stage(Stage::Late);
    game
}

fn bullet() -> Body {
    block(0.0, 4.25, 2.0 * PX, 2.0 * PX).moving(vec2(200.0 * PX_A_TICK, 0.0))
}

fn enemy(game: &mut Game, left: f32, top: f32, pixels_a_tick: Vec2) -> Entity {
    let body =
        block((left * PX).into(), (top * PX).into(), 4.0 * PX, 4.0 * PX).moving(pixels_a_tick * PX_A_TICK);
    game.spawn((body, Collider::on(RED)))
}

fn log_after(mut game: Game, ticks: u32) -> Log {
    (0..ticks).for_each(|_| game.tick());
    game.resources().get::<Log>().clone()
}

#[test]
fn a_bullet_faster_than_a_wall_is_thick_stops_at_it() {
    let mut game = range();
    let (plain, shot) = (game.spawn((bullet(),)), game.spawn((bullet(), Projectile::hitting(RED))));
    enemy(&mut game, 150.0, 67.0, Vec2::ZERO);
    game.tick();
    assert_eq!(game.world().get::<&Body>(plain).unwrap().position().to_vec2().x, 94.0 * PX);
    assert!(!game.world().contains(shot));
    assert_eq!(log_after(game, 3), [(Target::Tile(ivec2(6, 4)), -Vec2::X, 94.0)]);
}

#[test]
fn a_thin_enemy_before_the_wall_is_hit_first() {
    let mut game = range();
    let [_behind, thin] = [70.0, 50.0].map(|left| enemy(&mut game, left, 67.0, Vec2::ZERO));
    game.spawn((block(1.0, 4.0, 1.0, 1.0), Collider::on(BLUE)));
    game.spawn((bullet(), Projectile::hitting(RED)));
    assert_eq!(log_after(game, 3), [(Target::Entity(thin), -Vec2::X, 48.0)]);
}

#[test]
fn an_enemy_is_hit_where_it_is_as_the_bullet_passes() {
    // The bullet passes x = 50 a quarter of the way through the tick, at y = 68 to 70.
    let outcome = |top, pixels_a_tick| {
        let mut game = range();
        let target = enemy(&mut game, 50.0, top, pixels_a_tick);
        game.spawn((bullet(), Projectile::hitting(RED)));
        let log = log_after(game, 1);
        (log[0].0 == Target::Entity(target), (log[0].2 * 1000.0).round() / 1000.0)
    };
    assert_eq!(
        outcome(57.0, vec2(0.0, 40.0)),
        (true, 48.0),
        "it crosses, and is clear at both ends of the tick"
    );
    assert_eq!(outcome(27.0, vec2(0.0, 40.0)), (false, 94.0), "it arrives after the bullet has gone");
    assert_eq!(outcome(67.0, vec2(0.0, 40.0)), (false, 94.0), "it has left before the bullet comes");
    assert_eq!(outcome(67.0, vec2(-40.0, 0.0)), (true, 40.0), "head on");
}

#[test]
fn a_mine_at_rest_is_hit_by_what_runs_through_it() {
    let mut game = range();
    let runner = enemy(&mut game, 80.0, 67.0, vec2(-70.0, 0.0));
    game.spawn((block(3.0, 4.25, 0.125, 0.125), Projectile::hitting(RED)));
    assert_eq!(log_after(game, 1), [(Target::Entity(runner), -Vec2::X, 48.0)]);
}

#[test]
fn a_lingering_bullet_pierces_and_ricochets() {
    let mut game = range();
    let shooter = enemy(&mut game, 0.0, 67.0, Vec2::ZERO);
    let victim = enemy(&mut game, 50.0, 67.0, Vec2::ZERO);
    game.spawn((bullet(), Projectile::hitting(RED).ignoring(shooter).lingering()));
    game.on_fixed(|tick| {
        for ProjectileHit { projectile, hit, .. } in tick.events.read() {
            let (body, projectile) =
                tick.world.query_one_mut::<(&mut Body, &mut Projectile)>(projectile).unwrap();
            match hit.target {
                Target::Entity(pierced) => *projectile = projectile.ignoring(pierced),
                _ => body.set_speed(-body.speed()),
            }
        }
    })
    .in_stage(Stage::Late);
    let wall = Target::Tile(ivec2(6, 4));
    let expected = [
        (Target::Entity(victim), -Vec2::X, 48.0),
        (wall, -Vec2::X, 94.0),
        (Target::Entity(shooter), Vec2::X, 4.0),
    ];
    assert_eq!(log_after(game, 3), expected);
}

#[test]
fn a_bullet_with_a_collider_misses_itself_and_overlaps_nothing_beyond_its_hit() {
    let mut game = range();
    let sensor = |x| (block(x, 0.0, 1.0, 8.0), Collider::on(BLUE).meets(RED));
    let [at_wall, _beyond] = [5.0, 12.0].map(|x| game.spawn(sensor(x)));
    let shot = game.spawn((bullet(), Projectile::hitting(RED), Collider::on(RED)));
    game.tick();
    assert!(game.resources().get::<Overlaps>().pairs().eq([[at_wall, shot]]));
}

#[test]
fn a_bullet_that_goes_through_walls_hits_what_is_behind_one() {
    let flight = Projectile::hitting(RED).through_walls().through_platforms();
    for pierces in [false, true] {
        let mut game = range();
        let behind = enemy(&mut game, 150.0, 67.0, Vec2::ZERO);
        let shot = game.spawn((bullet(), flight));
        if pierces {
            game.edit(|tick| tick.world.insert_one(shot, Piercing::new(1)).unwrap());
        }
        assert_eq!(log_after(game, 3), [(Target::Entity(behind), Vec2::NEG_X, 148.0)]);
    }
}

#[test]
fn a_saved_bullet_still_goes_through_walls_or_still_does_not() {
    for (flight, passes) in
        [(Projectile::hitting(RED), false), (Projectile::hitting(RED).through_walls(), true)]
    {
        let [mut game, mut loaded] = [(); 2].map(|()| Game::new(map_of(&["......#........."; 8])));
        let shot = game.spawn((bullet(), flight));
        loaded.load(&game.save().unwrap()).unwrap();
        loaded.tick();
        assert_eq!(loaded.world().contains(shot), passes);
    }
}

#[test]
fn a_body_that_stops_being_a_projectile_collides_as_it_did_before() {
    for instruction_set in InstructionSet::available() {
        let (mut world, mut mover) = (hecs::World::new(), Mover::using(instruction_set));
        let map = map_of(&["......#........."; 8]);
        // Enough of them to fill the vector lanes, and every other one a ghost by the game's own choice.
        let arrows: Vec<_> = (0..40)
            .map(|index| {
                let mut body = bullet().moving(vec2(4.0 * PX_A_TICK, 0.0));
                body.set_ghost(index % 2 == 1);
                world.spawn((body, Projectile::hitting(RED)))
            })
            .collect();
        mover.step(&mut world, &map, TickRate::HZ_60);
        arrows.iter().for_each(|arrow| _ = world.remove_one::<Projectile>(*arrow).unwrap());
        for _ in 1..30 {
            mover.step(&mut world, &map, TickRate::HZ_60);
        }
        let left = |arrow: &Entity| (world.get::<&Body>(*arrow).unwrap().position().to_vec2().x / PX).round();
        assert_eq!(
            arrows.iter().map(left).collect::<Vec<_>>(),
            [94.0, 120.0].repeat(20),
            "{instruction_set:?}"
        );
    }
}
