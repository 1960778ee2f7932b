//! A game that uses every feature, put through random seeks, restores and rollbacks. Wherever it lands, it has the
//! checksum and the picture of a game that went straight there.

use std::sync::LazyLock;

use quadrille::{
    Abilities, BodyTween, Charges, Checksum, Crate, Crowd, Curve, DrawList, Ease, FlowField, Piercing, Quad,
    Rng, Sequence, Smoother, Snapshot, SpriteTween, Statuses, TimeScale, Tween, Velocities, prelude::*,
};
use serde_json::json;

use crate::support::*;

const TICKS: u64 = 420;
const HERO: CollisionLayers = CollisionLayers::single(0);
const ENEMY: CollisionLayers = CollisionLayers::single(1);

/// One for all games, so that it has one place on the pages that they are drawn from.
static SHEET: LazyLock<Picture> =
    LazyLock::new(|| Picture::from_rgba(64, 32, vec![255; 64 * 32 * 4]).unwrap());

/// Side by side, with a doorway between them. `P` is a hero, `e` an enemy, `b` a ball and `L` a lift.
const ROOMS: [&str; 2] = [
    r"################
      #..............#
      #.e...H...b....#
      #----.H........#
      #.....H..L......
      #.e../\.....PP..
      ################",
    r"################
      #...b..........#
      #.........e....#
      #.......----H..#
      .....L......H..#
      ......./\.e.H..#
      ################",
];

fn project() -> Project {
    const TERRAIN: &str = r"#-H/\";
    let level = |index: usize| {
        let cells: Vec<_> = ROOMS[index].split_whitespace().flat_map(str::chars).collect();
        let terrain: Vec<_> =
            cells.iter().map(|cell| TERRAIN.find(*cell).map_or(0, |value| value + 1)).collect();
        let objects = cells.iter().enumerate().filter(|(_, cell)| "PebL".contains(**cell)).map(|(at, cell)| {
            json!({"__identifier": cell, "iid": format!("{index}-{at}"), "defUid": 9, "width": 16, "height": 16,
                "px": [at % 16 * 16 + 8, at / 16 * 16 + 16], "__pivot": [0.5, 1], "fieldInstances": []})
        });
        let layer = |name: &str, kind: &str, uid: u32, terrain: &[usize], objects: Vec<serde_json::Value>| {
            json!({"__identifier": name, "__type": kind, "__cWid": 16, "__cHei": 7, "__gridSize": 16, "__opacity": 1,
                "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "layerDefUid": uid, "intGridCsv": terrain,
                "autoLayerTiles": [], "gridTiles": [], "entityInstances": objects})
        };
        let names = ["West", "East"];
        let side = ["e", "w"][index];
        json!({"identifier": names[index], "iid": names[index], "uid": index, "worldX": 256 * index, "worldY": 0,
            "pxWid": 256, "pxHei": 112, "__neighbours": [{"levelIid": names[1 - index], "dir": side}],
            "layerInstances": [layer("Things", "Entities", 1, &[], objects.collect()),
                layer("Collisions", "IntGrid", 2, &terrain, Vec::new())]})
    };
    let names = ["wall", "one_way", "ladder", "slope_up", "slope_down"].into_iter().zip(1..);
    let values: Vec<_> =
        names.map(|(name, value)| json!({"value": value, "identifier": name, "color": "#808080"})).collect();
    let definitions = json!({"layers": [{"uid": 1}, {"uid": 2, "intGridValues": values}], "tilesets": [], "entities": [{"uid": 9}]});
    let text =
        json!({"jsonVersion": "1.5.3", "defs": definitions, "levels": [level(0), level(1)]}).to_string();
    Project::load_without_images(&Embedded::new(&[("w.ldtk", text.as_bytes())]), "w.ldtk").unwrap()
}

fn looks() -> (Sprite, Animation, Effects, SpriteTween) {
    (Sprite::new("idle"), Animation::default(), Effects::default(), SpriteTween::default())
}

fn spawn_hero(tick: &mut Tick, start: &Object) {
    let player = tick.world.query_mut::<&Carried>().into_iter().count();
    let legs =
        (Platformer::default().wall_jumping(3.0, 9.0), Controller::player(player), Cooldowns::default());
    let hero = tick.world.spawn((
        Body::at(start.feet()),
        Carried::in_place_of("P"),
        Collider::on(HERO).meets(ENEMY).with_events(),
    ));
    tick.commands.insert(hero, legs);
    tick.commands.insert(hero, (Abilities::default().air_jumps(1).dashing(2.0, 0.1, 0.5),));
    tick.commands.insert(hero, looks());
    tick.world.spawn((
        Body::at(start.feet()).sized(0.25, 0.25),
        Parent::new(hero).at(vec2(0.0, -1.0)),
        Sprite::solid(0xffff00),
    ));
}

fn spawn_enemy(tick: &mut Tick, start: &Object) {
    let collider = Collider::on(ENEMY).round().pushed_by(HERO, 60.0);
    let enemy =
        tick.world.spawn((Body::at(start.feet()), collider, TopDown::default(), Controller::default()));
    tick.commands.insert(enemy, (Life::new(3), Statuses::default(), Charges::default(), Sequence::default()));
    tick.commands.insert(enemy, (Crowd::default(),));
    tick.commands.insert(enemy, looks());
}

fn spawn_ball(tick: &mut Tick, start: &Object) {
    let body = Body::at(start.feet()).sized(0.5, 0.5).gravity(30.0).moving(vec2(7.0, 0.0));
    let wind = Velocities::default().with("wind", Friction::BUMP, Friction::BUMP);
    let ball = tick.world.spawn((body, Bounce::new(0.9), wind, TimeScale::new(0.5)));
    tick.commands.insert(ball, looks());
}

fn spawn_lift(tick: &mut Tick, start: &Object) {
    let rise = Tween::new(Vec2::ZERO).to(vec2(1.0, -2.0), 1.5, Ease::InOut(Curve::Sine));
    let body = Body::at(start.feet()).sized(2.0, 0.5).ghost();
    tick.world.spawn((body, Solid::ONE_WAY, BodyTween::new(rise), Sprite::solid(0x8080ff)));
    let cargo = Body::at(start.feet() - vec2(0.0, 1.0)).sized(0.75, 0.75).gravity(60.0);
    tick.world.spawn((cargo, Crate::default(), Sprite::solid(0xb88450)));
}

fn steer_and_shoot(tick: &mut Tick) {
    for (body, pad, cooldowns, sprite, effects) in
        tick.world.query_mut::<(&Body, &Controller, &mut Cooldowns, &mut Sprite, &mut Effects)>()
    {
        sprite.set_clip(if body.on_ground() { "idle" } else { "fly" });
        if pad.pressed(Button::Jump) {
            effects.squash(1.4);
        }
        if pad.held(Button::Fire) && !cooldowns.has_else_set("gun", 0.1) {
            let aim = vec2(body.facing(), tick.rng.float(-1.0..0.3));
            let bullet = Body::at(body.center()).sized(0.25, 0.25).moving(20.0 * aim);
            tick.commands.spawn((
                bullet,
                Projectile::hitting(ENEMY),
                Piercing::new(2),
                TimeToLive::new(0.5),
                Sprite::solid(0xff0000),
            ));
        }
    }
    let mut field = tick.resources.get_mut::<FlowField>();
    let heroes = tick.world.query_mut::<&Body>().with::<&Carried>();
    field.update(&tick.resources.get(), heroes.into_iter().map(Body::center));
    for (body, pad, sequence, sprite) in
        tick.world.query_mut::<(&Body, &mut Controller, &mut Sequence, &mut Sprite)>()
    {
        sequence.run(|steps| {
            steps.repeat(100, |steps| {
                steps.then(|| {
                    pad.set(
                        Input::default().with_stick(field.steer(body) + vec2(tick.rng.float(-1.0..1.0), 0.5)),
                    );
                    sprite.visible = tick.rng.chance(0.7);
                });
                steps.wait(0.3);
            });
        });
    }
}

fn take_hits(tick: &mut Tick) {
    let shot = tick.events.read().filter_map(|ProjectileHit { hit, .. }| match hit.target {
        Target::Entity(victim) => Some(victim),
        _ => None,
    });
    let touched: Vec<_> =
        tick.resources.get::<Overlaps>().between(HERO, ENEMY).map(|[_, enemy]| enemy).collect();
    for victim in shot.chain(touched) {
        let parts =
            tick.world.query_one_mut::<(&mut Life, &mut Statuses, &mut Effects, &mut SpriteTween)>(victim);
        let Ok((life, statuses, effects, tweens)) = parts else { continue };
        life.hit(1, None);
        statuses.apply("burning", 0.3);
        effects.blink(0xffffff);
        tweens.offset = Some(Tween::new(vec2(0.0, -0.5)).to(Vec2::ZERO, 0.21, Ease::Linear));
    }
}

fn change_the_world(tick: &mut Tick) {
    if tick.timers.fired("quake") {
        let cell = ivec2(tick.rng.int(1..15), 1);
        tick.resources.get_mut::<TileMap>().set(cell, Tile::SOLID).unwrap();
        tick.world
            .query_mut::<&mut Velocities>()
            .into_iter()
            .for_each(|wind| wind.set("wind", vec2(-6.0, -6.0)));
    }
}

/// Depends on the tick alone, so that it is the same after any jump. Each `mood` plays otherwise.
fn hand_over(game: &mut Game, mood: u64) {
    for player in 0..2 {
        game.inputs().set(player, move |seen: &Observation<'_>| {
            let mut rng = Rng::new(mood << 32 | (seen.tick / 12) << 1 | seen.player as u64);
            let heading = if rng.chance(0.8) { 1.0 } else { -1.0 };
            let input = Input::default().with_stick(vec2(heading, rng.int(-1..2) as f32));
            let input = input.with(Button::Dash, rng.chance(0.2));
            input.with(Button::Jump, rng.chance(0.3)).with(Button::Fire, rng.chance(0.6))
        });
    }
}

fn runner() -> Runner {
    let levels = Levels::new(project()).walk_into_neighbors();
    let mut game = Game::new(
        levels.spawn("P", spawn_hero).spawn("e", spawn_enemy).spawn("b", spawn_ball).spawn("L", spawn_lift),
    );
    game.edit(|tick| tick.timers.every("quake", 0.7));
    // So few cells that a jump in time nearly always lands in the middle of a search.
    game.insert_resource(FlowField::new(Vec2::ONE).cells_per_update(16))
        .register_saved::<FlowField>("flow field");
    game.on_fixed(steer_and_shoot);
    game.on_fixed(change_the_world);
    game.on_fixed(take_hits).in_stage(Stage::Late);
    game.on_request("restart", |tick, (): ()| tick.resources.get_mut::<CurrentLevel>().restart());
    game.on_pre(|frame| {
        if frame.time().tick_count % 150 == 149 {
            frame.request(());
        }
    });
    hand_over(&mut game, 0);
    game.keep_history(60.0, 1 << 26);

    let mut atlas = game.cosmetics().get_mut::<Atlas>();
    let sheet = atlas.add_picture(SHEET.clone());
    // No picture of these lasts a whole number of ticks, so rounding never decides which is shown.
    atlas.add_clip("idle", Clip::strip(sheet, uvec2(0, 0), uvec2(16, 16), 4).fps(7.31));
    atlas.add_clip("fly", Clip::strip(sheet, uvec2(0, 16), uvec2(16, 16), 4).fps(17.3));
    drop(atlas);
    // These two follow the frames that were shown, whatever the tick.
    game.cosmetics().get_mut::<GameCamera>().follow = Follow::Nothing;
    game.cosmetics().get_mut::<Smoother>().mode = Smoothing::None;
    Runner::new(game)
}

fn observe(game: &Game, list: &mut DrawList) -> (Checksum, Vec<Quad>) {
    list.build(game);
    (game.checksum().unwrap(), list.quads().copied().collect())
}

#[test]
fn every_jump_in_time_lands_on_the_checksum_and_the_picture_of_plain_play() {
    let mut list = DrawList::default();
    let mut straight = runner();
    let mut expected = vec![observe(straight.game(), &mut list)];
    let mut levels = Vec::new();
    for _ in 0..TICKS {
        straight.run_for(TICK);
        expected.push(observe(straight.game(), &mut list));
        levels.push(straight.game().resources().get::<CurrentLevel>().level().name().to_owned());
    }
    levels.dedup();
    assert!(levels.len() > 1, "it never leaves {levels:?}");
    assert_eq!(straight.game().diagnose(), []);

    for seed in 0..4 {
        let mut rng = Rng::new(seed);
        let mut runner = runner();
        let mut checkpoints: Vec<Snapshot> = Vec::new();
        for round in 0..100 {
            let game = runner.game_mut();
            let now = game.tick_count();
            let what = match rng.int(0..8) {
                0 | 1 => {
                    game.seek(now.saturating_add_signed(rng.int(-50..30).into()));
                    "seek"
                }
                2 if !checkpoints.is_empty() => {
                    game.restore(rng.pick(&checkpoints).unwrap()).unwrap();
                    "restore"
                }
                3 => {
                    let saved = game.snapshot().unwrap();
                    hand_over(game, rng.int(1..1000) as u64);
                    run_ticks(game, rng.int(1..30) as u32);
                    game.roll_back(&saved).unwrap();
                    hand_over(game, 0);
                    "rollback"
                }
                _ => {
                    for _ in 0..(rng.int(1..60) as u64).min(TICKS - now) {
                        runner.run_for(TICK);
                    }
                    checkpoints.push(runner.game().snapshot().unwrap());
                    "play"
                }
            };
            // A paused frame, as when scrubbing, brings the scenery along.
            runner.clock_mut().pause();
            runner.run_for(TICK);
            runner.clock_mut().resume();
            let tick = runner.game().tick_count();
            let (checksum, quads) = observe(runner.game(), &mut list);
            let (right_checksum, right_quads) = &expected[tick as usize];
            let place = format!("seed {seed}, round {round}: {what} from tick {now} to {tick}");
            assert_eq!((checksum, quads.len()), (*right_checksum, right_quads.len()), "{place}");
            quads.iter().zip(right_quads).for_each(|(drawn, right)| assert_eq!(drawn, right, "{place}"));
        }
    }
}

#[test]
fn a_save_from_any_tick_plays_on_as_the_game_that_made_it() {
    let mut straight = runner();
    let mut loaded = runner();
    for _ in 0..TICKS / 20 {
        loaded.game_mut().load(&straight.game().save().unwrap()).unwrap();
        for _ in 0..20 {
            straight.run_for(TICK);
            loaded.run_for(TICK);
        }
        let [straight, loaded] = [straight.game(), loaded.game()];
        assert_eq!(
            loaded.checksum().unwrap(),
            straight.checksum().unwrap(),
            "tick {}",
            straight.tick_count()
        );
    }
}

#[test]
fn a_rollback_undoes_what_a_wrong_tick_did_to_a_sprite_and_keeps_what_a_frame_did() {
    let mut game = Game::new(Visuals);
    let [by_tick, by_frame] = [(); 2].map(|()| game.spawn((Sprite::solid(0xffffff),)));
    in_tick(&mut game, 2, move |tick| component::<Sprite>(tick, by_tick).visible = false);
    game.on_frame(move |frame| frame.world.query_one_mut::<&mut Sprite>(by_frame).unwrap().visible = false);
    let saved = game.snapshot().unwrap();
    let mut runner = Runner::new(game);
    play(&mut runner, 0.1, 60);
    let game = runner.game_mut();
    let visible = |game: &Game| [by_tick, by_frame].map(|entity| copy_of::<Sprite>(game, entity).visible);
    assert_eq!(visible(game), [false, false]);
    game.roll_back(&saved).unwrap();
    assert_eq!(visible(game), [true, false]);
    game.restore(&saved).unwrap();
    assert_eq!(visible(game), [true, true]);
}

#[test]
fn a_seek_clears_the_particles() {
    let mut game = Game::new(Visuals);
    game.keep_history(1.0, 1 << 20);
    in_tick(&mut game, 5, |tick| tick.events.send(Burst::new(Position::default(), 12)));
    let mut runner = Runner::new(game);
    let particles = |runner: &Runner| runner.game().cosmetics().get::<quadrille::Particles>().len();
    play(&mut runner, 0.2, 60);
    assert_eq!(particles(&runner), 12);
    runner.clock_mut().pause();
    runner.game_mut().seek(2);
    runner.run_for(TICK);
    assert_eq!(particles(&runner), 0);
}
