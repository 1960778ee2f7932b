//! The horde with only what the first release had: `pushed_by`, a flow field of its own, and piercing by hand.

use quadrille::{Rng, hecs::EntityBuilder, prelude::*};

use super::{
    scene::{self, BULLET_SECONDS, BULLET_SIZE, ENEMY_LIFE, ENEMY_SIZE, VICTIMS},
    trail::Trail,
};

const ENEMY: CollisionLayers = CollisionLayers::single(0);
/// As the arena demo's enemies have it.
const PUSH: f32 = 110.0;

#[derive(Clone, Debug, serde::Serialize)]
struct HitsLeft(u32);

pub(crate) fn game(count: usize, seed: u64) -> Game {
    let map = scene::map(seed);
    let mut game = Game::builder().seed(seed).build((map.clone(), scene::blank_atlas()));
    game.insert_resource(Trail::new(&map)).register::<Trail>().register::<HitsLeft>();
    let mut rng = Rng::new(!seed);
    let mut enemy = EntityBuilder::new();
    for _ in 0..count {
        enemy.add(scene::square(scene::free_place(&map, &mut rng), ENEMY_SIZE));
        enemy.add(Collider::on(ENEMY).pushed_by(ENEMY, PUSH)).add_bundle(scene::enemy_parts(ENEMY_LIFE));
        game.spawn(enemy.build());
    }
    game.on_fixed(fire_and_chase);
    game.on_fixed(land_hits).in_stage(Stage::Late);
    game
}

fn fire_and_chase(tick: &mut Tick) {
    let hero = scene::hero_at(tick.number());
    for speed in scene::volley(tick.number()) {
        let body = scene::square(hero, BULLET_SIZE).moving(speed);
        let flight = Projectile::hitting(ENEMY).lingering();
        tick.commands.spawn((
            body,
            flight,
            HitsLeft(VICTIMS),
            TimeToLive::new(BULLET_SECONDS),
            Sprite::new("bullet"),
        ));
    }
    let mut trail = tick.resources.get_mut::<Trail>();
    trail.follow(hero);
    for (body, pad) in tick.world.query_mut::<(&Body, &mut Controller)>() {
        pad.set(Input::default().with_stick(trail.direction(body.position().to_vec2())));
    }
}

fn land_hits(tick: &mut Tick) {
    for ProjectileHit { projectile, hit, .. } in tick.events.read() {
        let Ok((flight, left)) = tick.world.query_one_mut::<(&mut Projectile, &mut HitsLeft)>(projectile)
        else {
            continue;
        };
        left.0 -= 1;
        let Target::Entity(enemy) = hit.target else {
            tick.commands.destroy(projectile);
            continue;
        };
        *flight = flight.ignoring(enemy);
        if left.0 == 0 {
            tick.commands.destroy(projectile);
        }
        if !scene::hurt(&mut tick.world, enemy, projectile, 1) {
            scene::revive(&mut tick.world, enemy, scene::free_place(&tick.resources.get(), &mut tick.rng));
        }
    }
}
