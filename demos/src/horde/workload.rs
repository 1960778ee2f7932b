//! The horde as a workload: a hero that walks in a circle and fires rings of bullets, with no window.

use quadrille::{Crowd, FlowField, Piercing, PlainTiles, Rng, hecs::EntityBuilder, prelude::*};

use super::scene::{self, BULLET_SECONDS, BULLET_SIZE, ENEMY_LIFE, ENEMY_SIZE, VICTIMS};

pub(super) const ENEMY: CollisionLayers = CollisionLayers::single(0);

/// The horde with `count` enemies.
///
/// ```
/// let mut game = quadrille_demos::horde::workload::game(100, 7);
/// game.tick();
/// assert_eq!(game.world().query::<&quadrille::Crowd>().iter().len(), 100);
/// ```
pub fn game(count: usize, seed: u64) -> Game {
    let mut game = field(seed);
    game.add((scene::blank_atlas(), PlainTiles::HIDDEN));
    let hero = game.spawn((scene::square(scene::hero_at(0), ENEMY_SIZE), Sprite::solid(0xff_ff_ff)));
    let map = game.resources().get::<TileMap>().clone();
    let mut rng = Rng::new(!seed);
    game.edit(|tick| {
        (0..count).for_each(|_| spawn_enemy(tick, scene::free_place(&map, &mut rng), ENEMY_LIFE))
    });
    game.on_fixed(move |tick| {
        let center = scene::hero_at(tick.number());
        if let Ok(body) = tick.world.query_one_mut::<&mut Body>(hero) {
            body.set_position(center);
        }
        scene::volley(tick.number()).for_each(|speed| tick.commands.spawn(bullet(center, speed, VICTIMS)));
        chase(tick, center.into());
    })
    .named("chase");
    game.on_fixed(land_hits).in_stage(Stage::Late);
    game
}

/// The map and its flow field, with nobody on it.
pub(super) fn field(seed: u64) -> Game {
    let mut game = Game::builder().id("horde").seed(seed).build(scene::map(seed));
    game.add(FlowField::new(Vec2::splat(ENEMY_SIZE)));
    game
}

pub(super) fn spawn_enemy(tick: &mut Tick, center: Vec2, life: u32) {
    let mut enemy = EntityBuilder::new();
    enemy.add_bundle((scene::square(center, ENEMY_SIZE), Collider::on(ENEMY).round(), Crowd::default()));
    tick.world.spawn(enemy.add_bundle(scene::enemy_parts(life)).build());
}

pub(super) fn bullet(
    center: Vec2,
    speed: Vec2,
    victims: u32,
) -> (Body, Projectile, Piercing, TimeToLive, Sprite) {
    (
        scene::square(center, BULLET_SIZE).moving(speed),
        Projectile::hitting(ENEMY),
        Piercing::new(victims),
        TimeToLive::new(BULLET_SECONDS),
        Sprite::new("bullet").tinted(0xfd_e6_8a).on_layer(2),
    )
}

/// Sends every enemy toward a place, round the walls.
pub(super) fn chase(tick: &mut Tick, prey: Position) {
    let mut field = tick.resources.get_mut::<FlowField>();
    field.update(&tick.resources.get(), [prey]);
    field.steer_all::<()>(&mut tick.world);
    // The golden checksum counts a draw here.
    tick.rng.bits();
}

fn land_hits(tick: &mut Tick) {
    for ProjectileHit { projectile, hit, .. } in tick.events.read() {
        if let Target::Entity(enemy) = hit.target
            && !scene::hurt(&mut tick.world, enemy, projectile, 1)
        {
            scene::revive(&mut tick.world, enemy, scene::free_place(&tick.resources.get(), &mut tick.rng));
        }
    }
}
