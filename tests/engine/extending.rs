//! The hooks by which a game's own types get what the engine's have, and settings that no demo changes.

use quadrille::{Mistake, PlayerOptions, Storage, prelude::*};

use crate::support::*;

#[test]
fn a_check_of_the_game_s_own_is_among_the_mistakes() {
    let mut game = Game::new(());
    let lonely = Mistake::new("nobody is here", "Spawn a hero");
    let found = lonely.clone();
    game.on_diagnose(move |game, mistakes| mistakes.extend(game.world().is_empty().then(|| found.clone())));
    assert_eq!(game.diagnose(), [lonely]);
    game.spawn((Life::new(1),));
    assert_eq!(game.diagnose(), []);
}

#[test]
fn a_type_that_cannot_be_deserialized_is_saved_as_another() {
    #[derive(Clone, Debug, serde::Serialize)]
    struct Weapon(&'static str);
    const WEAPONS: [&str; 2] = ["bow", "axe"];
    let build = |known: &'static [&'static str]| {
        let mut game = Game::new(());
        let find = move |name: String| {
            known.iter().find(|known| **known == name).ok_or(format!("there is no {name}"))
        };
        game.register::<Weapon>().register_saved_as(
            "weapon",
            |weapon: &Weapon| Ok(weapon.0.to_owned()),
            move |name, _| Ok(Weapon(find(name)?)),
        );
        game
    };
    let (mut saved, mut loaded) = (build(&WEAPONS), build(&WEAPONS));
    let axe = saved.spawn((Weapon("axe"),));
    loaded.load(&saved.save().unwrap()).unwrap();
    assert_eq!(loaded.world().get::<&Weapon>(axe).unwrap().0, "axe");
    let error = build(&WEAPONS[..1]).load(&saved.save().unwrap()).unwrap_err();
    assert!(error.to_string().contains("there is no axe"), "{error}");
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Glow(u32);

impl Cosmetic for Glow {}

#[test]
fn a_restore_undoes_what_ticks_did_to_a_look() {
    let mut game = Game::new(());
    let lamp = game.register_look::<Glow>().spawn((Glow(0),));
    game.on_fixed(move |tick| component::<Glow>(tick, lamp).0 += 1);
    run_ticks(&mut game, 2);
    let snapshot = game.snapshot().unwrap();
    run_ticks(&mut game, 3);
    game.restore(&snapshot).unwrap();
    assert_eq!(copy_of::<Glow>(&game, lamp), Glow(2));
}

#[test]
fn a_frame_system_that_runs_in_seeks_arrives_where_it_was() {
    let mut game = Game::new(());
    let lamp = game.register_cosmetic::<Glow>().spawn((Glow(0),));
    game.on_frame(|frame| frame.world.query_mut::<&mut Glow>().into_iter().for_each(|glow| glow.0 += 1))
        .in_seeks();
    game.keep_history(5.0, 1 << 20);
    let mut runner = Runner::new(game);
    (0..40).for_each(|_| runner.run_for(TICK));
    let glow_at = |runner: &mut Runner, tick| {
        runner.game_mut().seek(tick);
        copy_of::<Glow>(runner.game(), lamp).0
    };
    assert_eq!(glow_at(&mut runner, 25) - glow_at(&mut runner, 20), 5);
}

#[test]
fn a_system_can_run_between_the_controllers_and_the_move() {
    let mut game = Game::new(TileMap::default());
    let hero = game.spawn((Body::at(Position::default()), TopDown::default(), Controller::player(0)));
    game.on_fixed_before("move_bodies", move |tick| component::<Body>(tick, hero).set_speed_y(0.0));
    (0..30).for_each(|_| game.step(&[Input::default().with_stick(Vec2::ONE)]));
    let place = copy_of::<Body>(&game, hero).position().to_vec2();
    assert!(place.x > 1.0 && place.y == 0.0, "{place}");
}

#[test]
fn what_is_owned_by_a_component_of_the_game_s_own_shares_its_owner_s_time() {
    struct PetOf(Entity);
    let mut game = Game::new(());
    game.share_time_with_owner(|pet: &PetOf| pet.0);
    let witch = game.spawn((TimeScale::new(0.25),));
    let cat = game.spawn((PetOf(witch),));
    game.tick();
    assert_eq!(game.edit(|tick| tick.dt_of(cat) / tick.dt()), 0.25);
}

#[test]
fn timers_are_cancelled_by_name() {
    let mut game = Game::new(());
    game.edit(|tick| ["wave", "wave", "bell"].map(|name| tick.timers.every(name, 0.05)));
    let [waves, bells] =
        ["wave", "bell"].map(|name| ticks_when(&mut game, move |tick| tick.timers.fired(name)));
    in_tick(&mut game, 3, |tick| tick.timers.cancel_named("wave"));
    run_ticks(&mut game, 9);
    assert_eq!((waves.take(), bells.take()), (vec![2], vec![2, 5, 8]));
}

#[test]
fn a_plugin_for_all_scenes_reaches_those_that_come_later_too() {
    #[derive(Clone)]
    struct Watermark;
    impl Plugin for Watermark {
        fn install(self, game: &mut Game) {
            game.insert_cosmetic(self);
        }
    }
    let mut runner = Runner::new(Game::new(()));
    runner.scenes().add_to_all(Watermark);
    runner.scenes().push(Game::new(()));
    runner.run_for(TICK);
    assert_eq!(
        runner.games_mut().filter(|game| game.cosmetics().try_get::<Watermark>().is_some()).count(),
        2
    );
}

actions! { enum Act { Roll = 4 } }

#[test]
fn a_dash_can_be_on_an_action_of_the_game_s_own() {
    let dashed = |input: Input| {
        let mut game = Game::new(TileMap::new(20, 4).unwrap());
        let moves = Abilities::default().dashing(4.0, 0.1, 1.0).dash_button(Act::Roll);
        let hero = game.spawn((
            Body::at(Position::new(5.0, 4.0)),
            Platformer::default(),
            moves,
            Controller::player(0),
        ));
        game.step(&[input]);
        copy_of::<Abilities>(&game, hero).is_dashing()
    };
    assert!(
        dashed(Input::default().with(Act::Roll, true)) && !dashed(Input::default().with(Button::Dash, true))
    );
}

#[test]
fn the_options_give_a_game_s_own_default_bindings_to_the_player() {
    let mut bindings = Bindings::empty();
    bindings.bind(Act::Roll, Key::R);
    let mut game = Game::new(Visuals);
    game.inputs().set(0, DeviceInput::default());
    game.add(PlayerOptions::new(Storage::in_memory()).action("Roll", Act::Roll).default_bindings(bindings));
    let mut runner = Runner::new(game);
    (0..3).for_each(|_| runner.run_for(TICK));
    assert!(
        runner
            .game_mut()
            .inputs()
            .get_mut::<DeviceInput>(0)
            .unwrap()
            .bindings
            .controls(Act::Roll)
            .eq([Key::R.into()])
    );
}

#[test]
fn a_heavy_crate_is_pushed_at_its_own_speed() {
    let pushed = |speed| {
        let mut game = Game::new(TileMap::new(20, 4).unwrap());
        let block = game.spawn((
            Body::at(Position::new(3.0, 4.0)).sized(1.0, 1.0).gravity(60.0),
            Crate::pushed_at(speed),
        ));
        game.spawn((Body::at(Position::new(2.0, 4.0)), Platformer::default(), Controller::player(0)));
        (0..120).for_each(|_| game.step(&[Input::default().with_stick(Vec2::X)]));
        copy_of::<Body>(&game, block).position().to_vec2().x - 3.0
    };
    assert!((1.8..=2.0).contains(&pushed(1.0)) && pushed(0.0) == 0.0, "{}", pushed(1.0));
}

#[test]
fn a_map_s_hash_follows_its_tiles() {
    let mut map = TileMap::new(4, 4).unwrap();
    let empty = map.tiles_hash();
    map.set(IVec2::ONE, Tile::SOLID).unwrap();
    assert_ne!(map.tiles_hash(), empty);
    map.set(IVec2::ONE, Tile::EMPTY).unwrap();
    assert_eq!(map.tiles_hash(), empty);
}
