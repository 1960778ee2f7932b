//! Crossing the edge between two rooms.

use quadrille::{LevelTransition, Velocities};

use super::*;

#[test]
fn a_fast_body_passes_no_wall_on_any_side() {
    let open = "....... ....... ....... ....... ....... ....... .......";
    let walled = "####### #.....# #.....# #.....# #.....# #.....# #######";
    for (rows, speed) in
        [open, walled].into_iter().flat_map(|rows| [20.0, 95.0, 400.0].map(|speed| (rows, speed)))
    {
        for toward in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            let levels = Levels::new(world(&[("A", [0, 0], rows), ("B", (toward * 7).into(), open)]));
            let mut game = Game::builder().rate(TickRate::HZ_30).build(levels.walk_into_neighbors());
            player(&mut game, 0, at(3.5, 4.0).moving(toward.as_vec2() * speed));
            assert_eq!(visit(&mut game, 20), if rows == open { "AB" } else { "A" }, "{toward} at {speed}");
        }
    }
}

#[test]
fn a_crossing_stops_at_planks_and_solids_and_follows_ladders_and_slopes() {
    for rooms in [["... ... ---", "... ... ###"], ["... ... ...", "--- ... ###"]] {
        let mut game = walking(&[("A", [0, 0], rooms[0]), ("B", [0, 3], rooms[1])]);
        runner(&mut game, 0, at(1.5, 1.0).moving(vec2(0.0, 24.0)));
        assert_eq!(visit(&mut game, 30), "A");
        hold(&mut game, 0, stick(0.0, 1.0).with(Button::Jump, true));
        assert_eq!(visit(&mut game, 60), "AB");
    }

    let mut game = walking(&HALL);
    game.spawn((at(11.5, 2.0).sized(0.25, 1.0), Solid::default()));
    player(&mut game, 0, at(5.0, 2.0).moving(vec2(500.0, 0.0)));
    assert_eq!(visit(&mut game, 10), "A");

    let mut game = walking(&[("A", [0, 0], ".H. .H. ###"), ("B", [0, -4], "... .H. .H. .H.")]);
    runner(&mut game, 0, at(1.5, 2.0));
    hold(&mut game, 0, stick(0.0, -1.0));
    assert_eq!(visit(&mut game, 60), "AB");
    hold(&mut game, 0, stick(0.0, 1.0));
    assert_eq!(visit(&mut game, 90), "BA");

    let mut game =
        walking(&[("A", [0, 0], ".... .... .... .... .../"), ("B", [4, 0], ".... .... ./## /### ####")]);
    let wide = runner(&mut game, 0, at(1.0, 5.0).sized(1.5, 1.0));
    hold(&mut game, 0, stick(1.0, 0.0));
    assert_eq!(visit(&mut game, 90), "AB");
    assert_eq!(feet(&game, wide), vec2(3.25, 2.0));
}

#[test]
fn two_players_change_the_level_once_even_if_they_pull_apart() {
    for second in [0.0, -1.0, 1.0] {
        let mut game = walking(&HALL);
        let bodies = [
            runner(&mut game, 0, at(10.0, 2.0)),
            runner(&mut game, 1, at(3.0, 2.0)),
            game.spawn((at(5.0, 2.0).gravity(60.0), Carried::default())),
        ];
        hold(&mut game, 0, stick(1.0, 0.0));
        hold(&mut game, 1, stick(second, 0.0));
        assert_eq!(visit(&mut game, 120), "AB");
        for entity in bodies {
            assert!(feet(&game, entity).x > 0.0 && feet(&game, entity).y == 2.0, "{:?}", body(&game, entity));
        }
        hold(&mut game, 0, Input::default());
        hold(&mut game, 1, Input::default());
        visit(&mut game, 10);
        hold(&mut game, 1, stick(-1.0, 0.0));
        assert_eq!(visit(&mut game, 120), "BA", "once it has let go, the second player can lead");
    }
}

const SHAFT: [Room; 2] =
    [("A", [0, 0], "#...# #...# #...# #...# #####"), ("B", [0, -4], "##### #...# #...# #...#")];

#[test]
fn a_lift_takes_its_rider_up_and_down_again() {
    let lifts = [(true, Solid::default()), (false, Solid::default()), (true, Solid::ONE_WAY)];
    for ((is_ghost, solid), seconds) in lifts.into_iter().flat_map(|lift| [(lift, 0.0), (lift, 0.2)]) {
        let levels =
            Levels::new(world(&SHAFT)).walk_into_neighbors().transition(LevelTransition::fade(seconds));
        let mut game = Game::new(levels);
        let mut platform = at(2.5, 4.0).sized(3.0, 1.0).moving(vec2(0.0, -3.0));
        platform.set_ghost(is_ghost);
        let lift = game.spawn((platform, solid, Carried::default()));
        let rider = runner(&mut game, 0, at(2.5, 3.0));
        game.on_fixed(|tick| assert_eq!(tick.events.read::<quadrille::Crushed>().count(), 0));
        assert_eq!(visit(&mut game, 62), "AB");
        assert_eq!(feet(&game, rider).y, feet(&game, lift).y - 1.0);
        game.edit(|tick| tick.world.get::<&mut Body>(lift).unwrap().set_speed_y(3.0));
        assert_eq!(visit(&mut game, 45), "BA");
        assert_eq!(feet(&game, rider).y, feet(&game, lift).y - 1.0);
    }
}

#[test]
fn whatever_moves_a_player_takes_it_across() {
    type Push = fn(&mut Game, Entity);
    let pushes: [Push; 4] = [
        |game, _| {
            _ = game.spawn((at(2.5, 3.0).sized(3.0, 1.0).ghost().moving(vec2(0.0, -3.0)), Solid::default()))
        },
        |game, entity| {
            let mut wind = Velocities::default();
            wind.set("wind", vec2(0.0, -3.0));
            game.edit(|tick| tick.commands.insert(entity, (wind,)));
        },
        |game, entity| {
            let balloon = game.spawn((at(2.5, 2.0).moving(vec2(0.0, -3.0)), Carried::default()));
            game.edit(|tick| tick.commands.insert(entity, (Parent::new(balloon),)));
        },
        |game, entity| {
            game.edit(|tick| tick.world.get::<&mut Body>(entity).unwrap().teleport_y(0.875));
            game.edit(|tick| tick.commands.insert(entity, (TopDown::default(),)));
            hold(game, 0, stick(0.0, -1.0));
        },
    ];
    for (number, push) in pushes.into_iter().enumerate() {
        let mut game = walking(&SHAFT);
        let entity = player(&mut game, 0, at(2.5, 2.0));
        push(&mut game, entity);
        game.on_fixed(|tick| assert_eq!(tick.events.read::<quadrille::Crushed>().count(), 0));
        assert_eq!(visit(&mut game, 60), "AB", "push {number}");
    }
}

#[test]
fn a_jump_enters_the_room_above_unless_it_would_fall_straight_back() {
    let mut game = walking(&[("A", [0, 0], "#...# #####"), SHAFT[1]]);
    runner(&mut game, 0, at(2.5, 1.0));
    visit(&mut game, 2);
    hold(&mut game, 0, Input::default().with(Button::Jump, true));
    assert_eq!(visit(&mut game, 10), "AB");

    let mut game = walking(&SHAFT);
    player(&mut game, 0, at(2.5, 0.88).gravity(60.0).moving(vec2(0.0, -1.5)));
    assert_eq!(visit(&mut game, 30), "A");
}

#[test]
fn a_conveyor_and_a_dash_take_a_player_into_the_next_room_and_a_frozen_one_stays() {
    let rooms =
        [("West", [0, 0], "........ ........ ########"), ("East", [8, 0], "........ ........ ########")];
    let room_after = |set_up: fn(&mut Game, Entity)| {
        let mut game = walking(&rooms);
        let hero = runner(&mut game, 0, at(6.0, 2.0));
        set_up(&mut game, hero);
        (0..40).for_each(|_| game.tick());
        game.resources().get::<CurrentLevel>().level().name().to_owned()
    };
    let carried = room_after(|game, _| {
        game.insert_resource(Surfaces::default().conveyor("belt", vec2(5.0, 0.0)));
        let belt = Tile::SOLID.tagged("belt");
        game.edit(|tick| {
            (0..8).for_each(|x| tick.resources.get_mut::<TileMap>().set(ivec2(x, 2), belt).unwrap())
        });
    });
    let dashed = room_after(|game, hero| {
        let parts = (Abilities::default().dashing(4.0, 0.15, 0.0), TimeScale::new(4.0));
        game.edit(|tick| tick.commands.insert(hero, parts));
        hold(game, 0, Input::default().with(Button::Dash, true));
    });
    let frozen = room_after(|game, hero| {
        game.edit(|tick| {
            tick.commands.insert(hero, (at(7.6, 2.0).moving(vec2(8.0, 0.0)), TimeScale::new(0.0)))
        });
    });
    assert_eq!([carried, dashed, frozen], ["East", "East", "West"]);
}
