//! Saved games: going on exactly, outliving a change to the game, and refusing what is not whole.

use quadrille::{
    Charges, Edges, LevelTransition, PointHooks, Rng, SaveError, Statuses, Storage, Substep, Velocities,
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::rooms::{Room, world};

const ROOMS: [Room; 2] = [
    ("A", [0, 0], "############ #....--..... #.P.c.e./#.. ############"),
    ("B", [12, 0], "############ ......H....# ..c.e.H..e.# ############"),
];
const HERO: CollisionLayers = CollisionLayers::single(0);
const THING: CollisionLayers = CollisionLayers::single(1);

/// A game's own type, with one inside it whose checksum is only a digest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Purse {
    gold: u32,
    sales: Cooldowns,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Paid(u32);

fn sticky() -> PointHooks {
    PointHooks::new("sticky", |step| step.stop_at_walls(), |step: &mut Substep| step.stop_at_floors())
}

/// Uses a little of everything, and changes it all the time.
fn busy_game(rooms: &[Room]) -> Game {
    let levels = Levels::new(world(rooms))
        .walk_into_neighbors()
        .transition(LevelTransition::fade(0.2))
        .spawn("P", |tick, marker| {
            let legs = (Platformer::default(), Controller::player(0), Carried::in_place_of("P"));
            let hero = tick.world.spawn(legs);
            let senses = Collider::on(HERO).meets(THING).with_events();
            tick.world
                .insert(hero, (Body::at(marker.feet()), senses, Sprite::new("hero"), Animation::default()))
                .unwrap();
            tick.world.spawn((Body::at(marker.feet()), Parent::new(hero), Effects::default()));
        })
        .spawn("c", |tick, coin| {
            _ = tick.world.spawn((Body::at(coin.feet()), Collider::on(THING), coin.key()))
        })
        .spawn("e", |tick, enemy| {
            let state = (Life::new(900), Statuses::default(), Charges::default(), Cooldowns::default());
            let entity = tick.world.spawn(state);
            let body = Body::point_at(enemy.feet()).gravity(30.0);
            tick.world.insert(entity, (body, sticky(), Velocities::default(), Collider::on(THING))).unwrap();
        });
    let mut game = Game::builder().id("busy").seed(3).build(levels);
    game.add(sticky())
        .register_saved::<Purse>("purse")
        .register_saved::<Paid>("paid")
        .insert_resource(Purse::default());
    game.on_fixed(collect).named("collect");
    game.on_fixed(stir).named("stir").in_stage(Stage::Late);
    game.inputs().set(0, |seen: &Observation<'_>| {
        let heading = if (seen.tick / 150).is_multiple_of(2) { 1.0 } else { -1.0 };
        Input::default().with_stick(vec2(heading, 0.0)).with(Button::Jump, seen.tick % 31 < 9)
    });
    game
}

/// Reads what the tick before has left.
fn collect(tick: &mut Tick) {
    let mut purse = tick.resources.get_mut::<Purse>();
    purse.gold += tick.events.read().map(|Paid(gold)| gold).sum::<u32>();
    purse.gold += tick.events.read::<Damaged>().map(|blow| blow.dealt).sum::<u32>();
    purse.gold += tick.timers.times_fired("bell");
    purse.sales.advance(tick.rate());
    purse.sales.has_else_set("sale", 0.3);
    for [_, thing] in tick.resources.get::<Overlaps>().between(HERO, THING) {
        if let Ok(key) = tick.world.get::<&quadrille::ObjectKey>(thing) {
            tick.resources.get_mut::<CurrentLevel>().remove(*key);
            tick.commands.destroy(thing);
        }
    }
}

fn stir(tick: &mut Tick) {
    let name = *tick.rng.pick(&["a", "b", "c", "d", "e"]).unwrap();
    tick.events.send(Paid(tick.rng.int(0..9) as u32));
    tick.timers.after("bell", tick.rng.float(0.0..0.2));
    for (life, statuses, cooldowns) in tick.world.query_mut::<(&mut Life, &mut Statuses, &mut Cooldowns)>() {
        life.hit(1, None);
        statuses.apply(name, 0.05);
        cooldowns.set(name, tick.rng.float(0.0..0.1));
    }
    for sprite in tick.world.query_mut::<&mut Sprite>() {
        sprite.rotation += 0.1;
    }
    let tile = Tile::EMPTY.tagged(name);
    tick.resources.get_mut::<TileMap>().set(ivec2(tick.rng.int(1..4), 1), tile).unwrap();
    let bullet =
        Body::at(Position::new(2.0, 2.5)).sized(0.2, 0.2).moving(vec2(tick.rng.float(5.0..40.0), 0.0));
    tick.commands.spawn((bullet, Projectile::hitting(THING), Collider::on(THING), TimeToLive::new(0.1)));
}

fn run(game: &mut Game, ticks: u64) {
    (0..ticks).for_each(|_| game.tick());
}

fn played(ticks: u64) -> Game {
    let mut game = busy_game(&ROOMS);
    run(&mut game, ticks);
    game
}

fn sprites(game: &Game) -> Vec<Sprite> {
    game.world().query::<&Sprite>().iter().cloned().collect()
}

#[test]
fn every_engine_type_can_be_saved() {
    assert_eq!(busy_game(&ROOMS).unsavable_types(), [""; 0]);
}

#[test]
fn a_loaded_game_goes_on_exactly_as_it_would_have() {
    let mut game = busy_game(&ROOMS);
    let mut was_saved_in_a_transition = false;
    for _ in 0..24 {
        let mut loaded = played(3);
        loaded.load(&game.save().unwrap()).unwrap();
        was_saved_in_a_transition |= game.resources().get::<CurrentLevel>().cover() > 0.0;
        for _ in 0..11 {
            let difference = game.compare(&game.snapshot().unwrap(), &loaded.snapshot().unwrap());
            assert_eq!(loaded.checksum().unwrap(), game.checksum().unwrap(), "{difference:?}");
            assert_eq!(sprites(&loaded), sprites(&game));
            game.tick();
            loaded.tick();
        }
    }
    assert!(was_saved_in_a_transition);
}

#[test]
fn a_save_of_format_1_loads_and_plays_on() {
    let mut loaded = busy_game(&ROOMS);
    loaded
        .load(&std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/busy-v1.save")).unwrap())
        .unwrap();
    run(&mut loaded, 30);
    let straight = played(160);
    assert_eq!(loaded.checksum().unwrap(), straight.checksum().unwrap());
    assert_eq!(sprites(&loaded), sprites(&straight));
}

#[test]
fn a_save_outlives_new_types_fields_resources_and_systems() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Wallet {
        #[serde(default)]
        gems: u8,
        gold: u32,
    }
    let mut old = Game::new(());
    old.register_saved::<Purse>("purse").register_saved::<Paid>("paid").register_saved::<bool>("quest");
    let entity = old.spawn((Purse { gold: 7, ..Purse::default() },));
    old.on_fixed(|tick| tick.events.send(Paid(1))).named("pay");
    old.tick();

    let mut new = Game::new(());
    new.register_saved::<f32>("mana").register_saved::<Wallet>("purse").register_saved::<Paid>("paid");
    new.register_saved::<bool>("quest").insert_resource(true);
    new.register_saved::<u32>("payments").insert_resource(10_u32);
    new.on_fixed(|_| {});
    new.on_fixed(|tick| *tick.resources.get_mut::<u32>() += tick.events.read::<Paid>().count() as u32);
    new.on_fixed(|_| {}).named("pay");
    new.load(&old.save().unwrap()).unwrap();
    run(&mut new, 2);
    assert_eq!(*new.world().get::<&Wallet>(entity).unwrap(), Wallet { gems: 0, gold: 7 });
    assert_eq!(*new.resources().get::<u32>(), 11, "it is kept, and the event is read once");
    assert!(new.resources().try_get::<bool>().is_none(), "the saved game knew of it, and had none");
}

#[test]
fn a_type_that_cannot_be_saved_is_named_when_saving() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct OneWay {
        #[serde(rename(serialize = "other"))]
        field: u8,
    }
    let refusal = |add: fn(&mut Game)| {
        let mut game = Game::new(TileMap::default());
        add(&mut game);
        game.save().unwrap_err().to_string()
    };
    let unsaved = refusal(|game| _ = game.register::<Purse>().spawn((Purse::default(),)));
    assert!(unsaved.contains("register_saved::<Purse>"), "{unsaved}");
    let one_way = refusal(|game| _ = game.register_saved::<OneWay>("x").insert_resource(OneWay { field: 1 }));
    assert!(one_way.contains("`OneWay` cannot be saved: it would not load again"), "{one_way}");
    let hooks = refusal(|game| _ = game.spawn((sticky(),)));
    assert!(hooks.contains("\"sticky\"") && hooks.contains("game.add(hooks)"), "{hooks}");
}

#[test]
fn a_save_that_does_not_fit_names_the_cause_and_leaves_the_game() {
    let save = played(20).save().unwrap();
    let refusal = |mut game: Game, bytes: &[u8]| {
        let before = game.checksum().unwrap();
        let error = game.load(bytes).unwrap_err();
        assert_eq!(game.checksum().unwrap(), before);
        error
    };
    let changed = |at: usize| {
        let mut bytes = save.clone();
        bytes[at] ^= 2;
        bytes
    };
    assert!(matches!(refusal(played(5), &save[..save.len() - 1]), SaveError::CutOff));
    assert!(matches!(refusal(played(5), &changed(500)), SaveError::Damaged(_)));
    assert!(matches!(refusal(played(5), &changed(8)), SaveError::Newer));
    assert!(matches!(refusal(played(5), b"\x89PNG and so on"), SaveError::Foreign));
    assert!(matches!(refusal(Game::new(()), &save), SaveError::OtherGame(_)));
    assert!(matches!(refusal(busy_game(&ROOMS[..1]), &save), SaveError::LevelChanged));
    let forgetful = Game::builder().id("busy").build((Levels::new(world(&ROOMS)), sticky()));
    assert!(matches!(refusal(forgetful, &save), SaveError::Unloadable { name, .. } if name == "purse"));
}

/// The hash is made to fit, so that the damage reaches the code behind it.
#[test]
fn seeded_damage_never_panics() {
    let mut game = played(20);
    let save = game.save().unwrap();
    let mut rng = Rng::new(1);
    let mut refused = 0;
    for _ in 0..1500 {
        let mut bytes = save[..save.len() - 8].to_vec();
        for _ in 0..rng.int(1..4) {
            let at = rng.int(24..bytes.len() as i32) as usize;
            let random = rng.bits() as u8;
            bytes[at] = *rng.pick(&[0, 0xff, 0xdd, 0xc6, bytes[at] ^ 1, random]).unwrap();
        }
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        refused += usize::from(game.load(&bytes).is_err());
    }
    assert!((500..1500).contains(&refused), "{refused}");
}

#[test]
fn a_slot_holds_a_game_with_its_changed_tiles() {
    let storage = Storage::in_memory();
    let mut game = Game::new(TileMap::new(9, 3).unwrap());
    assert!(!storage.load_game("quick", &mut game).unwrap());
    game.edit(|tick| {
        let mut map = tick.resources.get_mut::<TileMap>();
        map.set(ivec2(8, 1), Tile::SOLID.tagged("ice")).unwrap();
        map.set_edges(Edges::OPEN);
    });
    storage.save_game("quick", &game).unwrap();
    let mut loaded = Game::new(TileMap::default());
    assert!(storage.load_game("quick", &mut loaded).unwrap());
    let map = loaded.resources().get::<TileMap>();
    assert!(map.is_solid(ivec2(8, 1)) && map.get(ivec2(8, 1)).is("ice") && !map.is_solid(ivec2(-1, 0)));
}
