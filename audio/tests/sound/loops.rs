use quadrille_audio::{Audio, SoundLoop};
use quadrille_ecs::Game;
use quadrille_physics::{Body, Position};

use crate::support::{Session, assert_near, sounds};

fn body_at(x: f64) -> Body {
    Body::point_at(Position::new(x, 0.0))
}

#[test]
fn a_loop_repeats_seamlessly_follows_its_entity_and_ends_with_it() {
    let mut session = Session::new(Game::new(sounds()));
    let bee = session.game().spawn((body_at(-8.0), SoundLoop::new("blip")));
    let [left, right] = session.steady().levels(400);
    assert!(left > 2.0 * right);
    assert!(session.listen(30).sharpest_step() < 0.02);
    session.game().edit(|tick| {
        let (body, buzz) = tick.world.query_one_mut::<(&mut Body, &mut SoundLoop)>(bee).unwrap();
        body.teleport(Position::new(8.0, 0.0));
        buzz.pitch = 2.0;
    });
    assert_near(session.steady().levels(800)[1], left);
    session.game().edit(|tick| tick.commands.destroy(bee));
    assert!(session.listen(2).sharpest_step() < 0.02);
    assert_eq!(session.steady().peak(), 0.0);
    assert_eq!(session.audio.voices(), 0);
}

#[test]
fn a_loop_waits_under_a_menu_and_ends_with_its_scene() {
    let mut session = Session::new(Game::new(sounds()));
    session.game().spawn((SoundLoop::new("blip"),));
    assert_near(session.steady().level(400), 1.0);
    session.runner.scenes().push(Game::new(()));
    assert_eq!(session.steady().peak(), 0.0);
    session.runner.scenes().pop();
    assert_near(session.steady().level(400), 1.0);
    session.runner.scenes().replace(Game::new(()));
    assert_eq!(session.steady().peak(), 0.0);
    assert_eq!(session.audio.voices(), 0);
}

#[test]
fn of_a_thousand_loops_the_nearest_are_heard() {
    let mut session = Session::new(Game::new(sounds()));
    for _ in 0..1_000 {
        session.game().spawn((body_at(19.9), SoundLoop::new("blip").range(20.0)));
    }
    session.listen(2);
    session.game().spawn((body_at(0.0), SoundLoop::new("high")));
    assert_near(session.steady().level(1_000), 1.0);
    assert_eq!(session.audio.voices(), Audio::MAX_LOOPS);
}
