//! The engine's small types: reading back what was set, hashing, and travelling in a request.

use std::{collections::HashSet, fmt::Debug};

use quadrille::{Edges, Name, Rng, Slope, prelude::*};
use serde::{Serialize, de::DeserializeOwned};

#[test]
fn builders_can_be_read_back() {
    let body = Body::at(Position::default());
    assert_eq!(
        (body.gravity(42.0).gravity_strength(), body.is_ghost(), body.ghost().is_ghost()),
        (42.0, false, true)
    );

    let hero = Platformer::default().running(1.0, 2.0).air_control(0.5).jumping(3.0, 4.0).short_jumps(5.0);
    let hero =
        hero.falling(6.0, 7.0).coyote_time(8.0).jump_buffer(9.0).corner_correction(0.125).climbing(10.0);
    assert_eq!([hero.run_speed(), hero.run_up_seconds(), hero.air_share()], [1.0, 2.0, 0.5]);
    assert_eq!([hero.jump_height(), hero.jump_seconds(), hero.short_jump_height()], [3.0, 4.0, 5.0]);
    assert_eq!([hero.fall_gravity_factor(), hero.fall_speed(), hero.coyote_seconds()], [6.0, 7.0, 8.0]);
    assert_eq!([hero.buffer_seconds(), hero.corner_cells(), hero.climb_speed()], [9.0, 0.125, 10.0]);
    assert_eq!((hero.wall_speeds(), hero.wall_jumping(1.0, 2.0).wall_speeds()), (None, Some((1.0, 2.0))));
    assert_eq!(hero.jump_button(Button::Use).jump_action(), Button::Use.id());

    let walker = TopDown::default().running(1.0, 2.0).corner_correction(0.5);
    assert_eq!([walker.run_speed(), walker.run_up_seconds(), walker.corner_cells()], [1.0, 2.0, 0.5]);
}

#[test]
fn a_new_maximum_cuts_a_life_and_gives_it_nothing() {
    let mut life = Life::new(5);
    life.set_max(8);
    assert_eq!((life.points(), life.max()), (5, 8));
    life.set_max(0);
    assert_eq!((life.points(), life.max()), (1, 1));
}

#[test]
fn equal_positions_and_inputs_hash_alike() {
    let at_the_end_of_a_cell = format!(r#"{{"cell":[0,0],"ratio":[{},0]}}"#, 1 << 22);
    let positions =
        [serde_json::from_str(&at_the_end_of_a_cell).unwrap(), Position::new(1.0, 0.0), Position::default()];
    assert_eq!(HashSet::from(positions).len(), 2);
    let jump = Input::default().with(Button::Jump, true);
    assert_eq!(HashSet::from([jump, jump, Input::default()]).len(), 2);
}

#[test]
fn a_request_can_carry_each_value_type() {
    fn assert_travels<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + 'static>(value: T) {
        let mut game = Game::new(());
        game.on_request("set", |tick, value: T| tick.resources.insert(value));
        game.request(value.clone());
        assert_eq!(*game.resources().get::<T>(), value);
        assert_eq!(serde_json::from_str::<T>(&serde_json::to_string(&value).unwrap()).unwrap(), value);
    }
    const HOSTILE: CollisionLayers = CollisionLayers::single(1).union(CollisionLayers::single(31));
    assert_eq!(HOSTILE, CollisionLayers::single(1) | CollisionLayers::single(31));
    let position = Position::new(-1e9, 0.3);
    assert_travels((position, Bounds::new(position, vec2(2.0, 1e9)), HOSTILE, Friction::half_life(0.1)));
    assert_travels((Tile::new(Shape::Slope(Slope::UpLow)).tagged("ice"), Edges::OPEN, Rgba::from(0x123456)));
    assert_travels((TickRate::HZ_30, Rng::new(3), Name::new("dash")));
}

#[test]
fn values_that_could_not_have_been_made_are_refused() {
    fn refusal<T: DeserializeOwned + Debug>(json: &str) -> String {
        serde_json::from_str::<T>(json).unwrap_err().to_string()
    }
    assert!(refusal::<TickRate>("0").contains("tick rate"));
    assert!(refusal::<Friction>("-0.5").contains("from 0 to 1"));
    assert!(refusal::<Bounds>(r#"{"min":[1,0],"max":[0,0]}"#).contains("inside out"));
    assert!(
        refusal::<Bounds>(r#"{"min":[0,0],"max":[9223372036854775807,0]}"#).contains("outside the world")
    );
}

#[test]
fn a_boxed_source_plays_and_is_found_by_its_own_type() {
    let mut game = Game::new(());
    let hero = game.spawn((Controller::player(0),));
    let source: Box<dyn InputSource> =
        Box::new(Script::default().hold(0..1, Input::default().with(Button::Jump, true)));
    game.inputs().set(0, source);
    game.tick();
    assert!(game.world().get::<&Controller>(hero).unwrap().held(Button::Jump));
    assert!(game.inputs().get_mut::<Script>(0).is_some());
}
