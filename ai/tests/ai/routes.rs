//! Routes, as seen from the side.

use std::ops::Range;

use glam::{IVec2, Vec2, ivec2, vec2};
use hecs::Entity;
use quadrille_ai::{Navigator, RouteFinder};
use quadrille_ecs::{Brain, Controller, Game, Input, Observation, Rng, TickRate, TimeScale};
use quadrille_physics::*;

use crate::support::*;

#[derive(Clone, Copy)]
struct Build {
    size: Vec2,
    legs: Platformer,
    abilities: Option<Abilities>,
    rate: TickRate,
}

impl Build {
    fn with(legs: Platformer) -> Self {
        Self { size: Vec2::splat(0.75), legs, abilities: None, rate: TickRate::HZ_60 }
    }

    fn usual() -> Self {
        Self::with(Platformer::default())
    }

    /// Tall, slow to start and to stop, and with little say in the air.
    fn heavy() -> Self {
        let legs = Platformer::default().running(6.0, 0.35).jumping(2.4, 0.4).air_control(0.4);
        Self { size: vec2(0.9, 1.6), ..Self::with(legs) }
    }

    fn wall_jumper() -> Self {
        Self::with(Platformer::default().running(11.0, 0.05).jumping(2.3, 0.28).wall_jumping(3.0, 9.0))
    }

    fn acrobat() -> Self {
        let abilities = Abilities::default().air_jumps(1).dashing(3.0, 0.15, 0.3);
        Self { abilities: Some(abilities), ..Self::with(Platformer::default().jumping(2.2, 0.3)) }
    }

    fn giant_at_30_hz() -> Self {
        Self {
            size: vec2(1.5, 1.8),
            rate: TickRate::HZ_30,
            ..Self::with(Platformer::default().jumping(4.2, 0.45))
        }
    }

    fn body(self, feet: Position) -> Body {
        Body::at(feet).sized(self.size.x, self.size.y)
    }

    fn finder(self) -> RouteFinder {
        let finder = RouteFinder::new(self.body(Position::default()), self.legs, self.rate);
        self.abilities.into_iter().fold(finder, RouteFinder::abilities).cost("spikes", 0).cost("mud", 4)
    }

    fn spawn(self, game: &mut Game, feet: Position, goal: Position) -> Entity {
        let entity = game.spawn((self.body(feet), self.legs, Controller::default(), GoTo::new(goal)));
        if let Some(abilities) = self.abilities {
            game.edit(|tick| tick.world.insert_one(entity, abilities).unwrap());
        }
        entity
    }

    /// Whether it has a route from `a` to `b`. If so, it must follow it.
    #[track_caller]
    fn crosses(self, sketch: &Sketch) -> bool {
        let (from, to) = (sketch.feet('a'), sketch.middle('b'));
        let route = self.finder().find(&sketch.map(), from, to);
        let mut game = sketch.game();
        let entity = self.spawn(&mut game, from, to);
        match &route {
            Some(route) => assert_arrives(&mut game, entity, (route.cost() * 90.0) as u32 + 60),
            None => assert!(run_until(&mut game, 60, |game| navigator(game, entity).has_no_way())),
        }
        route.is_some()
    }
}

const SIZE: IVec2 = ivec2(32, 18);

/// Ledges, one-way floors, pillars, ladders, ramps and spikes, over a floor with bottomless pits.
fn random_level(rng: &mut Rng) -> TileMap {
    let mut map = TileMap::new(SIZE.x as u32, SIZE.y as u32).unwrap();
    let mut edges = Edges::SOLID;
    edges.bottom = false;
    map.set_edges(edges);
    let mut fill = |first: IVec2, step: IVec2, count: i32, tile: Tile| {
        // What sticks out of the map is left out.
        (0..count).for_each(|at| _ = map.set(first + step * at, tile));
    };
    let floor = SIZE.y - 1;
    fill(ivec2(0, floor), IVec2::X, SIZE.x, Tile::SOLID);
    for _ in 0..2 {
        fill(ivec2(rng.int(0..SIZE.x), floor), IVec2::X, rng.int(1..5), Tile::EMPTY);
        fill(ivec2(rng.int(0..SIZE.x), floor - 1), IVec2::X, rng.int(1..3), Tile::EMPTY.tagged("spikes"));
    }
    let ramp = ivec2(rng.int(0..SIZE.x), floor - 1);
    fill(ramp, IVec2::X, 1, Tile::new(Shape::Slope(Slope::Up)));
    fill(ramp + IVec2::X, IVec2::X, 2, Tile::SOLID);
    fill(ramp + 3 * IVec2::X, IVec2::X, 1, Tile::new(Shape::Slope(Slope::Down)));
    let pieces = [
        (12, IVec2::X, 1..7, Tile::SOLID),
        (7, IVec2::X, 2..6, Tile::new(Shape::OneWay)),
        (4, IVec2::Y, 2..8, Tile::SOLID),
        (3, IVec2::Y, 3..9, Tile::new(Shape::Ladder)),
    ];
    for (count, step, lengths, tile) in pieces {
        for _ in 0..count {
            fill(ivec2(rng.int(0..SIZE.x), rng.int(2..floor)), step, rng.int(lengths.clone()), tile);
        }
    }
    map
}

struct Trip {
    start: Position,
    goal: Position,
    /// Where the route ends, and the seconds that it takes.
    end: Position,
    seconds: f32,
}

impl Trip {
    fn has_ended(&self, game: &Game, entity: Entity) -> bool {
        (body(game, entity).position() - self.end).length() < 0.5 && navigator(game, entity).has_arrived()
    }
}

/// Between two random cells, if there is a route.
fn random_trip(build: Build, map: &TileMap, rng: &mut Rng) -> Option<Trip> {
    let [from, goal] = [(); 2].map(|()| middle_of(ivec2(rng.int(0..SIZE.x), rng.int(0..SIZE.y))));
    let route = build.finder().find(map, from, goal)?;
    let [start, .., end] = *route.points() else { return None };
    let is_on_spikes = map.tiles_in(build.body(start).bounds()).any(|(_, tile)| tile.is("spikes"));
    // A body that is spawned on a ladder has no hold of it.
    let can_start = !is_on_spikes && map.get(start.cell()).shape() != Shape::Ladder;
    can_start.then(|| Trip { start, goal, end, seconds: route.cost() })
}

/// How many routes were planned on these maps, and which of them were not followed to the end: alive, and in twice the
/// time that was planned and five seconds.
fn follow_random_routes(build: Build, seeds: Range<u64>) -> (usize, Vec<String>) {
    let (mut planned, mut failures) = (0, Vec::new());
    for seed in seeds {
        let mut rng = Rng::new(seed);
        let map = random_level(&mut rng);
        let mut game = game_at(build.rate, map.clone());
        let trips = (0..40).filter_map(|_| random_trip(build, &map, &mut rng));
        let mut underway: Vec<_> =
            trips.map(|trip| (build.spawn(&mut game, trip.start, trip.goal), trip)).collect();
        planned += underway.len();
        while !underway.is_empty() {
            game.tick();
            let seconds = game.tick_count() as f32 * build.rate.dt();
            underway.retain(|&(entity, ref trip)| {
                let has_failed = touches(&game, entity, "spikes") || seconds > 2.0 * trip.seconds + 5.0;
                if has_failed {
                    let feet = body(&game, entity).position();
                    failures.push(format!("seed {seed}: {:?} to {:?}, at {feet:?}", trip.start, trip.end));
                }
                !has_failed && !trip.has_ended(&game, entity)
            });
        }
    }
    (planned, failures)
}

fn assert_follows_99_in_100(build: Build, seeds: Range<u64>) {
    let least = 10 * seeds.clone().count();
    let (planned, failures) = follow_random_routes(build, seeds);
    println!("{} of {planned} routes were followed\n{}", planned - failures.len(), failures.join("\n"));
    assert!(planned >= least && failures.len() * 100 <= planned);
}

#[test]
fn the_usual_tuning_follows_99_in_100_random_routes() {
    assert_follows_99_in_100(Build::usual(), 0..16);
}

#[test]
fn a_heavy_tuning_follows_99_in_100_random_routes() {
    assert_follows_99_in_100(Build::heavy(), 16..32);
}

#[test]
fn a_wall_jumper_follows_99_in_100_random_routes() {
    assert_follows_99_in_100(Build::wall_jumper(), 32..48);
}

#[test]
fn a_double_jumper_with_a_dash_follows_99_in_100_random_routes() {
    assert_follows_99_in_100(Build::acrobat(), 48..56);
}

#[test]
fn a_giant_at_30_hz_follows_99_in_100_random_routes() {
    assert_follows_99_in_100(Build::giant_at_30_hz(), 56..68);
}

#[test]
#[ignore = "the same on many more maps, for the figures in the manual"]
fn each_tuning_follows_99_in_100_routes_on_200_maps() {
    for build in
        [Build::usual(), Build::heavy(), Build::wall_jumper(), Build::acrobat(), Build::giant_at_30_hz()]
    {
        assert_follows_99_in_100(build, 1000..1200);
    }
}

#[test]
fn a_gap_is_jumped_only_by_those_who_can() {
    let gap = Sketch(
        "...............
         ...............
         ...............
         ...............
         a.............b
         #####^^^^^#####",
    );
    let builds = [Build::usual(), Build::with(Platformer::default().running(4.0, 0.08)), Build::acrobat()];
    assert_eq!(builds.map(|build| build.crosses(&gap)), [true, false, true]);
}

#[test]
fn a_shaft_takes_wall_jumps() {
    let shaft = Sketch(".... .... ...b ..## ..## ..## ..## ..## ..## ..## a.##");
    assert_eq!([Build::usual(), Build::wall_jumper()].map(|build| build.crosses(&shaft)), [false, true]);
}

#[test]
fn a_ladder_is_climbed_both_ways_by_those_who_climb() {
    let up = Sketch("....b ##H## ..H.. ..H.. ..H.. ..H.. ..H.. a.H..");
    let down = Sketch("....a ##H## ..H.. ..H.. ..H.. ..H.. ..H.. b.H..");
    assert!(Build::usual().crosses(&up) && Build::usual().crosses(&down));
    assert!(!Build::with(Platformer::default().climbing(0.0)).crosses(&up));
}

#[test]
fn one_way_floors_are_jumped_through_and_dropped_through() {
    assert!(Build::usual().crosses(&Sketch("... ..b --- ... --- ... a..")));
    assert!(Build::usual().crosses(&Sketch("... ..a --- ... --- ... b..")));
}

#[test]
fn a_tall_body_is_not_sent_down_a_low_tunnel() {
    let tunnel = Sketch("..###.. ..###.. a.....b");
    assert_eq!([Build::usual(), Build::heavy()].map(|build| build.crosses(&tunnel)), [true, false]);
}

const PITS: Sketch = Sketch(
    "......................
     ......................
     ......................
     ......................
     a....................b
     ######...#####...#####
     ######...#####...#####
     ######################",
);

#[test]
fn a_follower_that_is_knocked_about_still_arrives() {
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        let mut game = PITS.game();
        let build = [Build::usual(), Build::heavy(), Build::wall_jumper()][seed as usize % 3];
        let entity = build.spawn(&mut game, PITS.feet('a'), PITS.middle('b'));
        for _ in 0..5 {
            (0..rng.int(10..40)).for_each(|_| game.tick());
            let blow = vec2(rng.float(-20.0..10.0), rng.float(-15.0..10.0));
            change_body(&mut game, entity, |body| body.set_speed(blow));
        }
        assert_arrives(&mut game, entity, 600);
    }
}

#[test]
fn on_random_maps_a_follower_that_is_knocked_off_arrives_if_it_lands_where_there_is_a_route() {
    let mut recovered = 0;
    for seed in 0..9 {
        let mut rng = Rng::new(seed);
        let build = [Build::usual(), Build::heavy(), Build::wall_jumper()][seed as usize % 3];
        let map = random_level(&mut rng);
        let mut game = game_on(map.clone());
        let trips: Vec<_> = (0..20).filter_map(|_| random_trip(build, &map, &mut rng)).collect();
        let mut underway: Vec<_> =
            trips.iter().map(|trip| (build.spawn(&mut game, trip.start, trip.goal), trip)).collect();
        (0..50).for_each(|_| game.tick());
        for (entity, _) in &underway {
            let blow = vec2(rng.float(-15.0..15.0), rng.float(-15.0..5.0));
            change_body(&mut game, *entity, |body| body.set_speed(blow));
        }
        run_until(&mut game, 1800, |game| {
            underway.retain(|(entity, trip)| {
                let is_there = trip.has_ended(game, *entity);
                recovered += usize::from(is_there);
                !is_there && body(game, *entity).position().cell().y < SIZE.y
            });
            underway.is_empty()
        });
        for (entity, trip) in underway {
            let feet = body(&game, entity).position();
            let has_route = build.finder().find(&map, feet, trip.goal).is_some();
            assert!(!has_route && navigator(&game, entity).has_no_way(), "seed {seed}: at {feet:?}");
        }
    }
    assert!(recovered > 40, "{recovered}");
}

#[test]
fn a_follower_jumps_spikes_that_are_laid_ahead_of_it_and_a_pit_that_is_dug() {
    let road = Sketch("................ ................ ................ a..............b ################");
    for (row, tile) in [(3, Tile::EMPTY.tagged("spikes")), (4, Tile::EMPTY)] {
        for column in 4..10 {
            let mut map = road.map();
            map.set_edges(Edges::OPEN);
            let mut game = game_on(map);
            let entity = Build::usual().spawn(&mut game, road.feet('a'), road.middle('b'));
            assert!(run_until(&mut game, 120, |game| body(game, entity).center().cell().x == column - 2));
            (column..column + 2).for_each(|x| set_tile(&mut game, ivec2(x, row), tile));
            assert_arrives(&mut game, entity, 200);
        }
    }
}

#[test]
fn an_edited_map_gives_the_routes_of_one_that_was_never_searched() {
    for seed in 0..3 {
        let mut rng = Rng::new(seed);
        let mut map = random_level(&mut rng);
        let routes = |map: &TileMap| {
            let ends = (0..4).map(|at| [8 * at + 1, 30 - 7 * at].map(|x| middle_of(ivec2(x, 4 * at + 1))));
            ends.map(|[from, to]| Build::usual().finder().find(map, from, to)).collect::<Vec<_>>()
        };
        let before = routes(&map);
        let turns = before.iter().flatten().map(|route| route.points()[route.points().len() / 2].cell());
        turns.for_each(|cell| map.set(cell, Tile::SOLID).unwrap());
        // What was charted is kept by thread.
        let afresh = std::thread::scope(|scope| scope.spawn(|| routes(&map)).join().unwrap());
        assert_eq!(routes(&map), afresh);
        assert_ne!(before, afresh);
    }
}

#[test]
fn ice_and_conveyors_are_planned_for() {
    let sketch = Sketch(
        "....................
         ....................
         ....................
         ....................
         a..................b
         #****^^^**^^^<<<<<##",
    );
    let (from, to) = (sketch.feet('a'), sketch.middle('b'));
    let belt = |speed: f32| Surfaces::default().ice("ice", 0.15).conveyor("belt", vec2(-speed, 0.0));
    let cost = |speed| {
        Build::usual().finder().surfaces(belt(speed)).find(&sketch.map(), from, to).map(|it| it.cost())
    };
    let plain = Build::usual().finder().find(&sketch.map(), from, to).unwrap();
    assert!(cost(3.0).unwrap() > plain.cost());
    let mut game = sketch.game();
    game.insert_resource(belt(3.0));
    let entity = Build::usual().spawn(&mut game, from, to);
    assert_arrives(&mut game, entity, 600);
}

#[test]
fn a_slowed_or_hastened_follower_arrives() {
    for scale in [0.25, 0.7, 1.5] {
        let mut game = PITS.game();
        let entity = Build::usual().spawn(&mut game, PITS.feet('a'), PITS.middle('b'));
        game.edit(|tick| tick.world.insert_one(entity, TimeScale::new(scale)).unwrap());
        assert_arrives(&mut game, entity, (400.0 / scale) as u32);
    }
}

#[test]
fn a_follower_gets_off_a_lift_and_over_a_block_that_is_not_in_the_map() {
    let mut game = PITS.game();
    let lift = Body::at(PITS.feet('a') + vec2(1.0, -1.0)).sized(3.0, 0.5).moving(vec2(0.0, -0.5));
    game.spawn((lift, Solid::default()));
    game.spawn((Body::at(PITS.feet('b') - vec2(2.0, 0.0)).sized(1.0, 1.0), Solid::default()));
    let entity = Build::usual().spawn(&mut game, PITS.feet('a') + vec2(1.0, -1.5), PITS.middle('b'));
    assert_arrives(&mut game, entity, 400);
}

#[test]
fn a_follower_that_is_stopped_over_a_pit_finishes_its_jump() {
    /// Stops for good once it is past this x.
    #[derive(Clone, Debug, serde::Serialize)]
    struct Quitter(f32, Navigator);

    impl Brain for Quitter {
        fn think(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
            let x = seen.world.get::<&Body>(me).unwrap().position().to_vec2().x;
            if x > self.0 { self.1.stop(me, seen) } else { self.1.go_to(PITS.middle('b'), me, seen) }
        }
    }

    let mut game = PITS.game();
    let entity =
        game.add_brain::<Quitter>().spawn(jumper(PITS.feet('a'), Quitter(6.5, Navigator::default())));
    (0..240).for_each(|_| game.tick());
    let cell = body(&game, entity).position().cell();
    assert!((8..14).contains(&cell.x) && cell.y == 4, "{cell}");
}
