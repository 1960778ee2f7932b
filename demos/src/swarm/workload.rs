//! The swarm as a workload: no window, and generators that other engines can be fed from.

use std::ops::Range;

use quadrille::{Mover, Rng, prelude::*};

/// The map's width and height in cells.
pub const SIDE: i32 = 256;
/// The tick rate, which the constants below are per tick of.
pub const RATE: TickRate = TickRate::HZ_30;
/// The cells a tick that walking adds to the speed.
pub const WALK: f32 = 0.045;
/// The vertical speed of a jump, in cells a tick.
pub const JUMP: f32 = -0.85;
/// A bump of a body that faces right, in cells a tick.
pub const BUMP: Vec2 = vec2(-0.25, -0.1);
/// The cells a tick that falling adds to the speed.
pub const GRAVITY: f32 = 0.05;
/// The share of its speed that a body keeps each tick.
pub const SPEED_KEPT: Vec2 = vec2(0.84, 0.94);
/// The share of its bump that a body keeps each tick.
pub const BUMP_KEPT: f32 = 0.93;
/// The ticks from a jump until the next is allowed, drawn at each jump.
pub const JUMP_TICKS: Range<i32> = 15..47;
/// The ticks between bumps.
pub const BUMP_TICKS: i32 = 90;

const HZ: f32 = 30.0;

/// A solid border, and horizontal platforms of 3 to 12 cells that fill a tenth of the map.
pub fn map(seed: u64) -> TileMap {
    let mut map = TileMap::new(SIDE as u32, SIDE as u32).unwrap_or_default();
    let mut fill = |cell: IVec2| !map.is_solid(cell) && map.set(cell, Tile::SOLID).is_ok();
    for along in 0..SIDE {
        for edge in [0, SIDE - 1] {
            fill(ivec2(along, edge));
            fill(ivec2(edge, along));
        }
    }
    let (mut rng, mut filled) = (Rng::new(seed), 0);
    while filled < (SIDE * SIDE / 10) as usize {
        let length = rng.int(3..13);
        let start = ivec2(rng.int(1..SIDE - length), rng.int(1..SIDE - 1));
        filled += (0..length).filter(|x| fill(start + ivec2(*x, 0))).count();
    }
    map
}

/// How one body starts, in terms that any engine can use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodySpec {
    /// It stands in the middle of this cell's floor, clear of every wall.
    pub cell: IVec2,
    /// 0.375 to 0.875 cells wide, and 0.5 to 1.875 tall.
    pub size: Vec2,
    /// 1 for right, -1 for left.
    pub facing: f32,
    /// The ticks until it may first jump.
    pub jump_ticks: i32,
    /// The ticks until its first bump.
    pub bump_ticks: i32,
}

impl BodySpec {
    /// A random one on a [`map`].
    pub fn random(map: &TileMap, rng: &mut Rng) -> Self {
        let size = vec2(rng.float(0.375..0.875), rng.float(0.5..1.875));
        let cell = loop {
            let cell = ivec2(rng.int(1..SIDE - 1), rng.int(1..SIDE - 1));
            if !map.is_solid(cell) && (size.y <= 1.0 || !map.is_solid(cell - IVec2::Y)) {
                break cell;
            }
        };
        let facing = if rng.chance(0.5) { 1.0 } else { -1.0 };
        Self { cell, size, facing, jump_ticks: rng.int(JUMP_TICKS), bump_ticks: rng.int(1..BUMP_TICKS + 1) }
    }

    /// The entity.
    pub fn components(&self) -> (Body, Cooldowns) {
        let friction = |kept| Friction::per_tick(kept, RATE);
        let mut body = Body::at(Position::in_cell(self.cell))
            .sized(self.size.x, self.size.y)
            .gravity(GRAVITY * HZ * HZ)
            .friction(friction(SPEED_KEPT.x), friction(SPEED_KEPT.y))
            .bump_friction(friction(BUMP_KEPT), friction(BUMP_KEPT));
        body.face(self.facing);
        let cooldowns = Cooldowns::default().with("jump", self.jump_ticks as f32 / HZ);
        (body, cooldowns.with("bump", self.bump_ticks as f32 / HZ))
    }
}

/// The bodies of a seed's swarm, without end: take as many as are wanted.
pub fn bodies(map: &TileMap, seed: u64) -> impl Iterator<Item = BodySpec> {
    let mut rng = Rng::new(!seed);
    std::iter::repeat_with(move || BodySpec::random(map, &mut rng))
}

/// The swarm with `count` bodies and nothing to draw.
///
/// ```
/// let mut game = quadrille_demos::swarm::workload::game(1000, 7);
/// game.tick();
/// assert_eq!(game.world().len(), 1000);
/// ```
pub fn game(count: usize, seed: u64) -> Game {
    let mut game = scene(count, seed, Mover::default());
    game.on_fixed(wander);
    game
}

/// The map and the bodies, with no logic yet.
pub fn scene(count: usize, seed: u64, mover: Mover) -> Game {
    let map = map(seed);
    let mut game = Game::builder().id("swarm").rate(RATE).seed(seed).build((mover, map.clone()));
    // A batch takes the memory that it needs, where single spawns double it as they go. An empty one would leave an
    // archetype behind, which checksums count.
    let entities = bodies(&map, seed).take(count).map(|spec| spec.components());
    if count > 0 {
        game.edit(|tick| tick.world.spawn_batch(entities).for_each(drop));
    }
    game
}

/// The game's logic.
pub fn wander(tick: &mut Tick) {
    for (body, cooldowns) in tick.world.query_mut::<(&mut Body, &mut Cooldowns)>() {
        steer(body, cooldowns, &mut tick.rng);
    }
}

/// What [`wander`] does for one body.
#[inline(always)]
pub fn steer(body: &mut Body, cooldowns: &mut Cooldowns, rng: &mut Rng) {
    if let Some(side) = body.on_wall() {
        body.face(-side);
    }
    if body.on_ground() && !cooldowns.has("jump") {
        cooldowns.set("jump", rng.int(JUMP_TICKS) as f32 / HZ);
        body.set_speed_y(JUMP * HZ);
    }
    if !cooldowns.has_else_set("bump", BUMP_TICKS as f32 / HZ) {
        body.bump(BUMP * vec2(body.facing(), 1.0) * HZ);
    }
    body.set_speed_x(body.speed().x + WALK * HZ * body.facing());
}
