//! The horde on bevy_ecs. Its walls are met by a sweep of its own, or by macroquad-platformer's actors.

use bevy_ecs::{prelude::*, schedule::SingleThreadedExecutor};
use macroquad_platformer::{Actor, Tile};
use quadrille::{
    Rng, TileMap,
    glam::{BVec2, Vec2, ivec2},
};

use super::{
    Horde,
    plain::Grid,
    scene::{
        self, BULLET_SIZE, BULLET_SPEED, ENEMY_LIFE, ENEMY_SECONDS, ENEMY_SIZE, ENEMY_SPEED, KNOCKBACK, SIDE,
        VICTIMS,
    },
    trail::Trail,
};
use crate::SEED;

const DT: f32 = 1.0 / 60.0;
/// Quadrille's default friction on a bump, for a tick at 60 Hz.
const BUMP_KEPT: f32 = 0.964_365;
const HALF: f32 = ENEMY_SIZE / 2.0;
/// The pixels in a cell, as in the demos.
const PIXELS: f32 = 16.0;

#[derive(Component)]
struct Place {
    center: Vec2,
    /// For smoothing.
    previous: Vec2,
}

#[derive(Component, Default)]
struct Motion {
    speed: Vec2,
    bump: Vec2,
    stick: Vec2,
    faces_left: bool,
}

#[derive(Component)]
struct Health {
    life: u32,
    reel_ticks: u32,
}

#[derive(Component, Default)]
struct Looks {
    seconds: f32,
    frame: u16,
    blink: f32,
}

#[derive(Component)]
struct Bullet {
    center: Vec2,
    speed: Vec2,
    ticks_left: u32,
    victims: [Entity; VICTIMS as usize],
    hits: usize,
}

#[derive(Resource)]
struct Field {
    tick: u64,
    map: TileMap,
    /// With a border of walls.
    walls: Vec<bool>,
    trail: Trail,
    rng: Rng,
}

#[derive(Component)]
struct AsActor(Actor);

#[derive(Resource)]
struct Actors(macroquad_platformer::World);

pub(super) struct OnBevy {
    world: World,
    schedule: Schedule,
}

pub(super) fn swept(count: usize) -> OnBevy {
    let mut horde = OnBevy::new(count);
    horde.schedule.add_systems((fire, chase, sweep, push, fly, animate).chain());
    horde
}

pub(super) fn on_platformer(count: usize) -> OnBevy {
    let mut horde = OnBevy::new(count);
    let mut actors = macroquad_platformer::World::new();
    let walls = &horde.world.resource::<Field>().walls;
    let tiles = walls.iter().map(|wall| if *wall { Tile::Solid } else { Tile::Empty }).collect();
    actors.add_static_tiled_layer(tiles, PIXELS, PIXELS, SIDE as usize + 2, 1);
    let side = (ENEMY_SIZE * PIXELS) as i32;
    let mut places = horde.world.query::<(Entity, &Place)>();
    let as_actor = |(entity, place): (_, &Place)| {
        (entity, AsActor(actors.add_actor(to_pixels(place.center), side, side)))
    };
    let as_actors: Vec<_> = places.iter(&horde.world).map(as_actor).collect();
    horde.world.insert_batch(as_actors);
    horde.world.insert_resource(Actors(actors));
    horde.schedule.add_systems((fire, chase, move_actors, push, fly, animate).chain());
    horde
}

impl OnBevy {
    fn new(count: usize) -> Self {
        let map = scene::map(SEED);
        let mut world = World::new();
        let mut rng = Rng::new(!SEED);
        world.spawn_batch((0..count).map(|_| {
            let center = scene::free_place(&map, &mut rng);
            (
                Place { center, previous: center },
                Motion::default(),
                Health { life: ENEMY_LIFE, reel_ticks: 0 },
                Looks::default(),
            )
        }));
        let walls = (-1..=SIDE)
            .flat_map(|y| (-1..=SIDE).map(move |x| ivec2(x, y)))
            .map(|cell| map.is_solid(cell))
            .collect();
        world.insert_resource(Field { tick: 0, trail: Trail::new(&map), map, walls, rng: Rng::new(SEED) });
        world.init_resource::<Grid>();
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new());
        Self { world, schedule }
    }
}

impl Horde for OnBevy {
    fn tick(&mut self) {
        self.schedule.run(&mut self.world);
    }

    fn enemies(&mut self) -> Vec<(Vec2, u32)> {
        let mut enemies = self.world.query::<(&Place, &Health)>();
        enemies.iter(&self.world).map(|(place, health)| (place.center, health.life)).collect()
    }
}

impl Field {
    #[inline]
    fn is_wall(&self, at: Vec2) -> bool {
        let cell = (at + 1.0).as_ivec2();
        self.walls[(cell.y * (SIDE + 2) + cell.x) as usize]
    }
}

impl Motion {
    /// A tick's move, around a `slide` that makes it and says on which axes something stopped it.
    #[inline]
    fn advance(&mut self, slide: impl FnOnce(Vec2) -> BVec2) {
        let stopped = slide((self.speed + self.bump) * DT);
        self.speed = Vec2::select(stopped, Vec2::ZERO, self.speed);
        let rests = stopped | self.bump.abs().cmplt(Vec2::splat(0.015));
        self.bump = Vec2::select(rests, Vec2::ZERO, self.bump * BUMP_KEPT);
    }
}

fn fire(mut field: ResMut<Field>, mut commands: Commands) {
    let center = scene::hero_at(field.tick);
    for speed in scene::volley(field.tick) {
        commands.spawn(Bullet { center, speed, ticks_left: 60, victims: [Entity::PLACEHOLDER; _], hits: 0 });
    }
    field.trail.follow(center);
    field.tick += 1;
}

fn chase(mut enemies: Query<(&Place, &mut Motion)>, field: Res<Field>) {
    const CHANGE: f32 = ENEMY_SPEED * DT / ENEMY_SECONDS;
    enemies.iter_mut().for_each(|(place, mut motion)| {
        motion.stick = field.trail.direction(place.center);
        let gap = motion.stick * ENEMY_SPEED - motion.speed;
        motion.speed += gap * (CHANGE / gap.length_squared().sqrt().max(CHANGE));
        motion.faces_left = motion.stick.x < 0.0;
    });
}

fn sweep(mut enemies: Query<(&mut Place, &mut Motion)>, field: Res<Field>) {
    /// A box that rests against a wall is this far from it.
    const GAP: f32 = 1.0 / 1024.0;
    enemies.iter_mut().for_each(|(mut place, mut motion)| {
        place.previous = place.center;
        let center = &mut place.center;
        motion.advance(|step| {
            let [x, y] = [0, 1].map(|axis| {
                let step = step[axis].clamp(-0.5, 0.5);
                let side = Vec2::AXES[1 - axis] * HALF;
                let front = *center + Vec2::AXES[axis] * (step + HALF.copysign(step));
                let hits = field.is_wall(front - side) || field.is_wall(front + side);
                center[axis] = match hits {
                    false => center[axis] + step,
                    true => (front[axis] + 1.0) as i32 as f32 - 0.5 - (0.5 + HALF + GAP).copysign(step),
                };
                hits
            });
            BVec2::new(x, y)
        });
    });
}

fn to_pixels(center: Vec2) -> Vec2 {
    (center + 1.0 - HALF) * PIXELS
}

fn move_actors(mut enemies: Query<(&mut Place, &mut Motion, &AsActor)>, actors: ResMut<Actors>) {
    let Actors(actors) = actors.into_inner();
    enemies.iter_mut().for_each(|(mut place, mut motion, AsActor(actor))| {
        if to_pixels(place.center).distance_squared(actors.actor_pos(*actor)) > 1.0 {
            actors.set_actor_position(*actor, to_pixels(place.center));
        }
        motion.advance(|step| {
            BVec2::new(!actors.move_h(*actor, step.x * PIXELS), !actors.move_v(*actor, step.y * PIXELS))
        });
        place.previous = place.center;
        place.center = actors.actor_pos(*actor) / PIXELS - 1.0 + HALF;
    });
}

fn push(mut enemies: Query<(Entity, &Place, &mut Motion)>, grid: ResMut<Grid>) {
    let grid = grid.into_inner();
    // Each stands where it is about to be, which damps the crowd, and a little aside, so that no two share a spot.
    grid.rebuild(enemies.iter().map(|(entity, place, motion)| {
        let scrambled = (entity.to_bits() as i32).wrapping_mul(0x9e37_79b9_u32 as i32);
        let aside = ivec2(scrambled >> 27, scrambled << 5 >> 27).as_vec2() / 1024.0;
        (place.center + (motion.speed + motion.bump) * (DT / 2.0) + aside, entity)
    }));
    grid.work_out_pushes();
    let mut pushes = grid.pushes.iter();
    enemies
        .iter_mut()
        .for_each(|(.., mut motion)| motion.bump += pushes.next().map_or(Vec2::ZERO, |push| *push * DT));
}

fn fly(
    mut bullets: Query<(Entity, &mut Bullet)>,
    mut enemies: Query<(&mut Place, &mut Motion, &mut Health, &mut Looks)>,
    grid: Res<Grid>,
    field: ResMut<Field>,
    mut commands: Commands,
) {
    let field = field.into_inner();
    for (entity, bullet) in &mut bullets {
        let bullet = bullet.into_inner();
        for enemy in grid.along(bullet.center, bullet.speed * DT, BULLET_SIZE / 2.0) {
            let Ok((mut place, mut motion, mut health, mut looks)) = enemies.get_mut(enemy) else { continue };
            if bullet.hits == VICTIMS as usize || bullet.victims.contains(&enemy) {
                continue;
            }
            bullet.victims[bullet.hits] = enemy;
            bullet.hits += 1;
            health.life -= 1;
            looks.blink = 2.0;
            if health.reel_ticks == 0 {
                health.reel_ticks = 12;
                motion.bump += bullet.speed * (KNOCKBACK / BULLET_SPEED);
            }
            if health.life == 0 {
                health.life = ENEMY_LIFE;
                place.center = scene::free_place(&field.map, &mut field.rng);
                *motion = Motion::default();
            }
        }
        bullet.center += bullet.speed * DT;
        bullet.ticks_left -= 1;
        if bullet.ticks_left == 0 || bullet.hits == VICTIMS as usize || field.is_wall(bullet.center) {
            commands.entity(entity).despawn();
        }
    }
}

fn animate(mut enemies: Query<(&mut Looks, &mut Health)>) {
    enemies.iter_mut().for_each(|(mut looks, mut health)| {
        health.reel_ticks = health.reel_ticks.saturating_sub(1);
        looks.seconds += DT;
        looks.frame = (looks.seconds * 8.0) as u16 % 4;
        looks.blink = if looks.blink < 1e-3 { 0.0 } else { looks.blink * 0.8 };
    });
}
