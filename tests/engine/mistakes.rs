//! Each mistake that would do nothing silently has its message, and its mend ends it.

use quadrille::{DrawList, PlainTiles, Slope, prelude::*};

use crate::support::*;

const HERO: CollisionLayers = CollisionLayers::single(0);
const COIN: CollisionLayers = CollisionLayers::single(1);

fn body() -> Body {
    Body::at(Position::new(1.0, 1.0))
}

#[track_caller]
fn assert_says(game: &Game, words: &[&str]) {
    let found: Vec<_> = game.diagnose().iter().map(ToString::to_string).collect();
    assert!(found.len() == 1 && words.iter().all(|word| found[0].contains(word)), "{found:?}");
}

#[test]
fn a_platformer_with_no_controller() {
    let mut game = Game::new(TileMap::default());
    let hero = game.spawn((body(), Platformer::default()));
    assert_says(
        &game,
        &[&format!("entity {hero:?}: "), "`Platformer` and no `Controller`", "Add `Controller::player"],
    );
    game.edit(|tick| tick.commands.insert(hero, (Controller::default(),)));
    assert_eq!(game.diagnose(), []);
}

#[test]
fn a_sprite_or_a_collider_with_no_body() {
    let mut game = Game::new((TileMap::default(), Visuals));
    let coin = game.spawn((Sprite::solid(0xffffff),));
    assert_says(&game, &[&format!("entity {coin:?}: "), "`Sprite` and no `Body`", "Add `Body::at"]);
    game.edit(|tick| tick.commands.insert(coin, (body(),)));
    assert_eq!(game.diagnose(), []);
    game.spawn((Collider::on(COIN),));
    assert_says(&game, &["its `Collider` does nothing, as it has no `Body`"]);
}

#[test]
fn a_tile_map_that_nothing_draws() {
    let mut game = Game::new((TileMap::new(8, 4).unwrap(), Visuals));
    let set = |game: &mut Game, shape| {
        game.edit(|tick| tick.resources.get_mut::<TileMap>().set(ivec2(2, 3), Tile::new(shape)).unwrap());
    };
    assert_eq!(game.diagnose(), []);
    set(&mut game, Shape::Solid);
    assert_says(&game, &["nothing draws them", "PlainTiles::new"]);

    game.add(PlainTiles::new(0x56628a));
    assert_eq!(game.diagnose(), []);
    let mut list = DrawList::default();
    let shapes = [Shape::Solid, Shape::OneWay, Shape::Ladder, Shape::Slope(Slope::Up), Shape::Empty];
    let counts = shapes.map(|shape| {
        set(&mut game, shape);
        list.build(&game);
        list.quads().filter(|quad| quad.tint() == 0x56628a.into()).count()
    });
    assert_eq!(counts, [1, 1, 4, 16, 0]);

    set(&mut game, Shape::Solid);
    list.build(game.add(PlainTiles::HIDDEN));
    assert_eq!((list.quads().count(), game.diagnose()), (0, Vec::new()));
    assert_eq!(Game::new(Level::from_ascii("###").unwrap()).diagnose(), []);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build watches systems")]
fn between_with_no_meets() {
    let collecting = |hero: Collider| {
        let mut game = Game::new(TileMap::default());
        game.spawn((body(), hero));
        game.on_fixed(|tick| _ = tick.resources.get::<Overlaps>().between(HERO, COIN).count())
            .named("collect")
            .in_stage(Stage::Late);
        game.tick();
        assert_eq!(game.diagnose(), [], "there is no coin yet");
        game.spawn((body(), Collider::on(COIN)));
        run_ticks(&mut game, 3);
        game
    };
    assert_says(&collecting(Collider::on(HERO)), &["system `collect`: ", "layers {0} and {1}", ".meets("]);
    assert_eq!(collecting(Collider::on(HERO).meets(COIN)).diagnose(), []);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build watches systems")]
fn own_actions_on_the_bits_of_button() {
    actions! { enum Clashing { Dig } }
    actions! { enum Apart { Dig = 4 } }
    fn digging(action: impl Action + 'static, bindings: Bindings) -> Game {
        let mut game = Game::new(());
        game.spawn((Controller::player(0),));
        game.inputs().set(0, DeviceInput::new(bindings));
        game.on_fixed(move |tick| {
            tick.world.query_mut::<&Controller>().into_iter().for_each(|pad| _ = pad.pressed(action))
        })
        .named("dig");
        game.tick();
        game
    }
    let words = ["system `dig`: ", "`Button::Jump` and action 0 of `Clashing`", "Write `= 4`"];
    assert_says(&digging(Clashing::Dig, Bindings::default()), &words);
    assert_says(&digging(Button::Jump, Bindings::default().with(Clashing::Dig, Key::Q)), &words[1..]);
    assert_eq!(digging(Clashing::Dig, Bindings::empty().with(Clashing::Dig, Key::Q)).diagnose(), []);
    assert_eq!(digging(Apart::Dig, Bindings::default().with(Apart::Dig, Key::Q)).diagnose(), []);
}

#[test]
fn a_misspelt_name_in_spawn() {
    let spawning = |names: &[&str]| {
        let levels = Levels::new(Level::from_ascii("@.o\n###").unwrap());
        Game::new(names.iter().fold(levels, |levels, name| levels.spawn(name, |_, _| {})))
    };
    assert_says(&spawning(&["@", "O"]), &[r#"`spawn("O", ..)` matches no object"#, r#"no function: "o"."#]);
    assert_eq!(spawning(&["@"]).diagnose(), []);
    assert_eq!(spawning(&["@", "o", "boss"]).diagnose(), [], "this level just has no boss");
}

#[test]
fn a_debug_build_tells_of_each_once_and_a_release_build_never_looks() {
    let mut game = Game::new(TileMap::default());
    game.on_fixed(|tick| tick.commands.spawn((body(), TopDown::default(), TimeToLive::new(0.1))));
    let mut runner = Runner::new(game);
    play(&mut runner, 2.0, 60);
    assert_eq!(runner.game().mistakes().len(), usize::from(cfg!(debug_assertions)));
}
