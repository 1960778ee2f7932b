use quadrille::{DeviceEvent, Smoother, prelude::*};
use quadrille_demos::{
    Options, Pilot,
    platformer::{self, Ending},
};

use crate::support::{FRAME, frames, hero, played_by, progress, send, tap, tick_until};

fn built_in(options: &Options) -> Game {
    platformer::game(&Default::default(), options).unwrap()
}

fn holding(stick: Vec2, level: &str) -> Game {
    let mut game = platformer::game_in(Level::from_ascii(level).unwrap(), &played_by(Pilot::Player)).unwrap();
    game.inputs().set(0, Script::default().hold(0..u64::MAX, Input::default().with_stick(stick)));
    game
}

fn hearts(game: &Game) -> u32 {
    game.world().get::<&Life>(hero(game).0).unwrap().points()
}

fn place_hero(game: &mut Game, feet: Vec2) {
    let (entity, _) = hero(game);
    game.edit(|tick| tick.world.get::<&mut Body>(entity).unwrap().teleport(feet));
}

#[test]
fn swapping_sources_in_mid_jump_keeps_the_hero_and_its_arc() {
    let heights = |swap_at: Option<u32>| {
        let mut runner = Runner::new(built_in(&played_by(Pilot::Player)));
        frames(&mut runner, 5);
        let (entity, _) = hero(runner.game());
        send(&mut runner, DeviceEvent::Pressed(Key::Space.into()));
        let mut heights = Vec::new();
        for frame in 0..30 {
            if Some(frame) == swap_at {
                assert!(!hero(runner.game()).1.on_ground());
                send(&mut runner, DeviceEvent::Pressed(Key::Tab.into()));
            }
            runner.run_for(FRAME);
            heights.push(hero(runner.game()).1.position().to_vec2().y);
        }
        frames(&mut runner, 120);
        assert_eq!(hero(runner.game()).0, entity);
        (heights, progress(runner.game()).coins)
    };
    let ((unswapped, idle_coins), (swapped, ai_coins)) = (heights(None), heights(Some(15)));
    assert_eq!(swapped, unswapped);
    assert!(swapped[21] < swapped[15] && swapped[21] < 17.0, "{swapped:?}");
    assert!(idle_coins == 0 && ai_coins >= 2);
}

#[test]
fn tab_gives_the_hero_back_to_the_keyboard() {
    let mut runner = Runner::new(built_in(&played_by(Pilot::Ai)));
    frames(&mut runner, 40);
    tap(&mut runner, Key::Tab);
    let taken_at = hero(runner.game()).1.position();
    send(&mut runner, DeviceEvent::Pressed(Key::Left.into()));
    frames(&mut runner, 30);
    assert!((hero(runner.game()).1.position() - taken_at).x < -2.0);
}

#[test]
fn the_door_wins_and_the_game_starts_again_with_its_coins() {
    let mut game = holding(Vec2::X, "@.o.X\n#####");
    assert!(tick_until(&mut game, 60, |game| progress(game).wins == 1));
    assert_eq!(progress(&game).coins, 1);
    assert!(tick_until(&mut game, 120, |game| progress(game).starts == 2));
    assert_eq!((hero(&game).1.position(), game.world().len()), (Position::new(0.5, 1.0), 3));
}

#[test]
fn a_beetle_takes_one_heart_a_touch_and_the_last_one_restarts_the_game() {
    let mut game = holding(Vec2::ZERO, "@.e\n###");
    assert!(tick_until(&mut game, 300, |game| hearts(game) == 2));
    assert!(!tick_until(&mut game, 60, |game| hearts(game) < 2));
    assert!(tick_until(&mut game, 900, |game| matches!(progress(game).ending, Some((Ending::Died, _)))));
    assert!(tick_until(&mut game, 120, |game| progress(game).starts == 2));
    assert_eq!((hearts(&game), progress(&game).deaths), (3, 1));
}

#[test]
fn landing_on_a_beetle_squashes_it_and_bounces() {
    let mut game = holding(Vec2::ZERO, "#@#\n#.#\n#.#\n#e#\n###");
    assert!(tick_until(&mut game, 60, |game| hero(game).1.speed().y < -10.0));
    assert!(tick_until(&mut game, 60, |game| game.world().len() == 1));
    assert_eq!(hearts(&game), 3);
}

#[test]
fn the_bottom_edge_is_a_pit_unless_the_hero_starts_on_it() {
    assert!(tick_until(&mut holding(Vec2::X, "@...\n#..."), 60, |game| progress(game).deaths == 1));
    assert!(!tick_until(&mut holding(Vec2::X, "@./\\...."), 120, |game| progress(game).deaths == 1));
}

#[test]
fn a_beetle_keeps_to_its_ledge() {
    for level in ["@#.e.H.\n##.##H#\n##.##H#\n#######", "@#.H.e.\n##.H##.\n##.H##.\n#######"] {
        let mut game = holding(Vec2::ZERO, level);
        let has_fallen =
            |game: &Game| game.world().query::<&Body>().iter().any(|body| body.position().cell().y > 0);
        assert!(!tick_until(&mut game, 400, has_fallen));
    }
}

#[test]
fn spikes_hurt() {
    let mut game = built_in(&played_by(Pilot::Player));
    place_hero(&mut game, vec2(47.5, 17.0));
    assert!(tick_until(&mut game, 30, |game| hearts(game) == 2));
}

#[test]
fn the_lift_carries_the_hero_over_the_gap() {
    let mut game = built_in(&played_by(Pilot::Player));
    place_hero(&mut game, vec2(64.5, 10.9));
    assert!(
        tick_until(&mut game, 240, |game| hero(game).1.position().to_vec2().x > 75.0),
        "{:?}",
        hero(&game)
    );
    assert_eq!(hero(&game).1.position().to_vec2().y, 11.0);
}

#[test]
fn with_no_start_in_the_level_the_hero_stands_on_free_ground() {
    let game = holding(Vec2::ZERO, "#########\n####.####\n#########\n#...#####\n#...#####\n#########");
    assert_eq!(hero(&game).1.position(), Position::new(2.5, 5.0));
}

#[test]
fn the_title_holds_the_game_until_a_key() {
    let mut runner = Runner::new(built_in(&Options::default()));
    runner.run_for(0.0);
    frames(&mut runner, 10);
    tap(&mut runner, Key::Escape);
    assert!(runner.game().id() == "title" && !runner.is_stopped());
    tap(&mut runner, Key::Enter);
    assert_eq!((runner.game().id(), runner.game().tick_count()), ("platformer", 1));
}

#[test]
fn the_pause_menu_freezes_the_game_and_can_restart_it() {
    let mut runner = Runner::new(built_in(&played_by(Pilot::Ai)));
    frames(&mut runner, 120);
    tap(&mut runner, Key::Escape);
    let under = |runner: &mut Runner| runner.games_mut().next().unwrap().time();
    let before = under(&mut runner);
    tap(&mut runner, Key::Down);
    assert_eq!((under(&mut runner).tick_count, runner.game().id()), (before.tick_count, "pause"));
    assert!(under(&mut runner).real_elapsed > before.real_elapsed, "the HUD moves on real time");
    tap(&mut runner, Key::Enter);
    frames(&mut runner, 1);
    assert_eq!((progress(runner.game()).starts, progress(runner.game()).coins), (2, 0));
}

#[test]
fn frames_effects_and_smoothing_leave_the_simulation_alone() {
    let (mut bare, mut shown) = (built_in(&played_by(Pilot::Ai)), built_in(&played_by(Pilot::Ai)));
    (0..600).for_each(|_| bare.tick());
    shown.stop_after(600);
    let mut runner = Runner::new(shown);
    for mode in quadrille_demos::smoothing::MODES.into_iter().cycle() {
        runner.game().cosmetics().get_mut::<Smoother>().mode = mode;
        frames(&mut runner, 7);
        if runner.game().is_finished() {
            break;
        }
    }
    assert_eq!(runner.game().checksum().unwrap(), bare.checksum().unwrap());
}

#[test]
fn two_thumbs_run_and_jump_by_the_touch_buttons() {
    let mut runner = Runner::new(built_in(&played_by(Pilot::Player)));
    send(&mut runner, DeviceEvent::Resized(vec2(800.0, 400.0)));
    frames(&mut runner, 5);
    let start = hero(runner.game()).1.position();
    send(&mut runner, DeviceEvent::Touch(1, Some(vec2(122.0, 284.0))));
    send(&mut runner, DeviceEvent::Touch(2, Some(vec2(754.0, 340.0))));
    frames(&mut runner, 20);
    let moved = hero(runner.game()).1.position() - start;
    assert!(moved.x > 2.0 && moved.y < -3.0, "{moved}");
}
