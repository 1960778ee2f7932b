//! A crowd chases you, and your gun aims itself. Arrows walk.
use quadrille::{math, prelude::*};

const ENEMY: CollisionLayers = CollisionLayers::single(0);

fn game() -> Game {
    let mut game = Game::new(TileMap::default());
    let body = Body::at(Position::default());
    let hero = game.spawn((body, TopDown::default(), Controller::player(0), Sprite::solid(0x4ade80)));
    game.edit(|tick| [tick.timers.every("wave", 1.0), tick.timers.every("gun", 0.1)]);
    game.on_fixed(move |tick| {
        let Ok(hero) = tick.world.get::<&Body>(hero).map(|body| *body) else { return };
        chase(tick, &hero);
        shoot(tick, &hero);
    });
    game.on_fixed(wound).in_stage(Stage::Late);
    game
}

fn chase(tick: &mut Tick, hero: &Body) {
    for _ in 0..12 * tick.timers.times_fired("wave") {
        let side = math::direction(tick.rng.float(0.0..std::f32::consts::TAU));
        let (body, crowd) =
            (Body::at(hero.position() + side * 12.0), Collider::on(ENEMY).pushed_by(ENEMY, 40.0));
        tick.world.spawn((body, crowd, Life::new(1), Sprite::solid(0xf87171)));
    }
    for body in tick.world.query_mut::<&mut Body>().with::<&Life>() {
        body.set_speed(3.0 * body.direction_to(hero));
    }
}

fn shoot(tick: &mut Tick, hero: &Body) {
    if tick.timers.fired("gun")
        && let Some(enemy) = tick.resources.get::<Overlaps>().nearest(hero.center(), 6.0, ENEMY, |_| true)
        && let Ok(enemy) = tick.world.get::<&Body>(enemy)
    {
        let body = Body::at(hero.center()).sized(0.25, 0.25).moving(30.0 * hero.direction_to(&enemy));
        tick.commands.spawn((
            body,
            Projectile::hitting(ENEMY),
            TimeToLive::new(1.0),
            Sprite::solid(0xfacc15),
        ));
    }
}

fn wound(tick: &mut Tick) {
    for ProjectileHit { hit, .. } in tick.events.read() {
        if let Target::Entity(enemy) = hit.target
            && let Ok(life) = tick.world.query_one_mut::<&mut Life>(enemy)
        {
            life.hit(1, None);
            tick.events.send(Burst::new(hit.point, 8).color(0xf87171));
        }
    }
}

fn window() -> macroquad::window::Conf {
    App::window("Top-down")
}

#[macroquad::main(window)]
async fn main() {
    App::new(game()).run().await;
}
