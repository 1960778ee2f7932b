//! Brains, and players that take entities over.

use glam::{Vec2, vec2};
use hecs::Entity;
use quadrille_ecs::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Place(Vec2);

/// Drifts at random, and remembers how often it has thought.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Drifter {
    rng: Rng,
    thoughts: u32,
}

impl Drifter {
    fn new(seed: u64) -> Self {
        Self { rng: Rng::new(seed), thoughts: 0 }
    }
}

impl Brain for Drifter {
    fn think(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
        self.thoughts += 1;
        let place = seen.world.get::<&Place>(me).unwrap().0;
        let last_stick = seen.world.get::<&Controller>(me).unwrap().stick();
        let whim = vec2(self.rng.float(-9.0..9.0), self.rng.float(-9.0..9.0));
        Input::default().with_direction(whim + last_stick - place)
    }
}

fn empty_game() -> Game {
    let mut game = Game::new(());
    game.register_saved::<Place>("place").register_saved::<Drifter>("drifter");
    game.add_brain::<Drifter>().add_brain::<Drifter>();
    game.on_fixed(|tick| {
        for (place, controller) in tick.world.query_mut::<(&mut Place, &Controller)>() {
            place.0 += controller.stick();
        }
    });
    game
}

fn spawn_drifter(game: &mut Game, seed: u64) -> Entity {
    game.spawn((Place(Vec2::ZERO), Drifter::new(seed), Controller::default()))
}

/// Player 0's hero, and so many drifters.
fn crowd(count: u64) -> (Game, Vec<Entity>) {
    let mut game = empty_game();
    game.spawn((Place(Vec2::ZERO), Controller::player(0)));
    let drifters = (0..count).map(|seed| spawn_drifter(&mut game, seed)).collect();
    (game, drifters)
}

fn place(game: &Game, entity: Entity) -> Vec2 {
    game.world().get::<&Place>(entity).unwrap().0
}

fn thoughts(game: &Game, entity: Entity) -> u32 {
    game.world().get::<&Drifter>(entity).unwrap().thoughts
}

fn player(game: &Game, entity: Entity) -> Option<usize> {
    game.world().get::<&Controller>(entity).unwrap().player_index()
}

fn right() -> [Input; 1] {
    [Input::default().with_stick(Vec2::X)]
}

#[test]
fn a_thousand_brains_possessed_in_turn_pass_the_three_checks() {
    let build = || {
        let (mut game, drifters) = crowd(1000);
        game.on_fixed(move |tick| match tick.number() % 5 {
            4 => tick.release(0),
            _ => assert!(tick.possess(0, drifters[tick.number() as usize * 37 % 1000])),
        });
        game
    };
    let checksum = check_frame_rates(build, 40).unwrap();
    assert_eq!(check_replay(build, 40).unwrap(), checksum);
    assert_eq!(check_rollback(build, 40).unwrap(), checksum);
}

#[test]
fn a_replay_of_a_thousand_brains_is_no_larger_than_of_one() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = [1, 1000].map(|count| {
        let file = folder.path().join(count.to_string());
        let (mut game, drifters) = crowd(count);
        game.record(&file, "").unwrap();
        for turn in 0..20 {
            game.request(Possess::new(0, drifters[turn * 50 % drifters.len()]));
            (0..3).for_each(|_| game.step(&right()));
            game.request(Possess::release(0));
            game.tick();
        }
        game.finish_recording().unwrap();
        let (mut again, _) = crowd(count);
        again.play(Replay::open(&file).unwrap()).unwrap();
        again.play_to_end().unwrap();
        assert_eq!(again.checksum().unwrap(), game.checksum().unwrap());
        std::fs::metadata(&file).unwrap().len()
    });
    assert!(bytes[1] <= bytes[0], "{bytes:?}");
}

#[test]
fn one_brain_plays_alike_as_a_component_and_as_a_player() {
    let mut game = empty_game();
    let enemy = spawn_drifter(&mut game, 7);
    let hero = game.spawn((Place(Vec2::ZERO), Controller::player(3)));
    game.inputs().set(3, Autopilot(Drifter::new(7)));
    game.inputs().set(4, Autopilot(Drifter::new(7)));
    (0..50).for_each(|_| game.tick());
    assert_ne!(place(&game, hero), Vec2::ZERO);
    assert_eq!(place(&game, hero), place(&game, enemy));
    assert_eq!(thoughts(&game, enemy), 50);
}

#[test]
fn a_possessed_entity_obeys_its_player_and_the_hero_stands_still_until_it_is_given_back() {
    let mut game = empty_game();
    let hero = game.spawn((Place(Vec2::ZERO), Controller::player(0)));
    let enemy = spawn_drifter(&mut game, 1);
    game.step(&right());
    let start = place(&game, enemy);
    game.request(Possess::new(0, enemy));
    game.step(&right());
    assert_eq!((place(&game, hero), place(&game, enemy)), (Vec2::X, start + Vec2::X));
    assert_eq!(thoughts(&game, enemy), 1);

    // A save in the middle knows the way home too.
    let mut loaded = empty_game();
    loaded.load(&game.save().unwrap()).unwrap();
    loaded.request(Possess::release(0));
    loaded.step(&right());
    assert_eq!((place(&loaded, hero), thoughts(&loaded, enemy)), (2.0 * Vec2::X, 2));
}

#[test]
fn whoever_takes_whom_in_whatever_order_all_are_home_once_all_let_go() {
    for seed in 0..50 {
        let mut rng = Rng::new(seed);
        let mut game = empty_game();
        let mut all: Vec<_> = (0..3).map(|own| game.spawn((Controller::player(own),))).collect();
        all.extend([spawn_drifter(&mut game, 0), spawn_drifter(&mut game, 1)]);
        for _ in 0..20 {
            let taker = rng.int(0..4) as usize;
            let entity = all[rng.int(0..5) as usize];
            if rng.chance(0.7) {
                game.request(Possess::new(taker, entity));
                let followers: Vec<_> = all.iter().filter(|it| player(&game, **it) == Some(taker)).collect();
                assert_eq!(followers, [&entity], "seed {seed}");
            } else {
                game.request(Possess::release(taker));
            }
            game.tick();
        }
        (0..4).for_each(|taker| game.request(Possess::release(taker)));
        let players: Vec<_> = all.iter().map(|entity| player(&game, *entity)).collect();
        assert_eq!(players, [Some(0), Some(1), Some(2), None, None], "seed {seed}");
    }
}

#[test]
fn a_player_whose_host_dies_is_back_in_a_hero_that_was_spawned_meanwhile() {
    let mut game = empty_game();
    let rock = game.spawn((Place(Vec2::ZERO),));
    game.request(Possess::new(0, rock));
    let hero = game.spawn((Place(Vec2::ZERO), Controller::player(0)));
    game.step(&right());
    assert_eq!((place(&game, rock), place(&game, hero)), (Vec2::X, Vec2::ZERO));
    game.edit(|tick| tick.commands.destroy(rock));
    game.step(&right());
    assert_eq!(place(&game, hero), Vec2::X);

    assert!(!game.edit(|tick| tick.possess(0, rock) || tick.possess(MAX_PLAYERS, hero)));
    game.request(Possess::release(usize::MAX));
    assert_eq!(player(&game, hero), Some(0));
}

#[test]
fn a_slowed_brain_thinks_less_often_and_a_stopped_one_never() {
    let mut game = empty_game();
    let slowed = [0.0, 0.25, 1.0].map(|scale| {
        game.spawn((Place(Vec2::ZERO), Drifter::new(0), Controller::default(), TimeScale::new(scale)))
    });
    (0..40).for_each(|_| game.tick());
    assert_eq!(slowed.map(|entity| thoughts(&game, entity)), [0, 10, 40]);
}

#[test]
fn a_brain_with_no_controller_is_a_mistake() {
    let mut game = empty_game();
    let ghost = game.spawn((Drifter::new(0),));
    assert_eq!(game.diagnose().iter().map(|mistake| mistake.entity).collect::<Vec<_>>(), [Some(ghost)]);
}

#[test]
fn a_direction_keeps_its_angle_however_long_it_is() {
    let stick = |direction| Input::default().with_direction(direction).stick();
    for length in [1.0, 10.0, 1e30, f32::MAX] {
        assert!(stick(vec2(1.0, 0.1) * length).distance(vec2(10.0, 1.0).normalize()) < 0.006, "{length}");
    }
    assert!(stick(vec2(0.3, -0.4)).distance(vec2(0.3, -0.4)) < 0.006);
    assert_eq!(stick(vec2(f32::NEG_INFINITY, 3.0)), Vec2::NEG_X);
    assert_eq!([stick(Vec2::ZERO), stick(vec2(f32::NAN, 1.0))], [Vec2::ZERO; 2]);
}
