use glam::{Vec2, dvec2, vec2};
use quadrille_ecs::{Input, Rng};
use quadrille_physics::Position;
use quadrille_render::{Bindings, DeviceEvent::*, GameCamera};

use crate::{Rig, TICK};

pub(crate) fn with_mouse() -> Rig {
    let mut bindings = Bindings::default();
    bindings.mouse = true;
    Rig::new([bindings])
}

pub(crate) fn total_motion(rig: &Rig) -> Vec2 {
    rig.inputs().iter().map(Input::motion).sum()
}

#[test]
fn no_motion_is_lost_or_doubled_at_any_frame_rate() {
    for (seed, ticks_a_frame) in (0..).zip([0.05..0.3, 0.3..3.0, 2.0..3.0]) {
        let (mut rig, mut rng, mut at) = (with_mouse(), Rng::new(seed), Vec2::ZERO);
        rig.devices().send(PointerMoved(at));
        for _ in 0..500 {
            for _ in 0..rng.int(0..4) {
                // Mostly too little for one tick to report.
                at += vec2(rng.float(0.0..0.3), rng.float(-9.0..5.0));
                rig.devices().send(PointerMoved(at));
            }
            rig.0.run_for(TICK * f64::from(rng.float(ticks_a_frame.clone())));
        }
        rig.tick(&[]);
        assert!(total_motion(&rig).abs_diff_eq(at, 0.51), "{} is not {at}", total_motion(&rig));
    }
}

#[test]
fn a_jump_too_long_for_one_input_arrives_over_several() {
    let mut rig = with_mouse();
    rig.tick(&[PointerMoved(Vec2::ZERO), PointerMoved(vec2(50_000.0, 0.0))]);
    rig.tick(&[]);
    assert_eq!(total_motion(&rig), vec2(50_000.0, 0.0));
}

#[test]
fn entering_the_window_and_moving_in_pause_are_no_motion() {
    let mut rig = with_mouse();
    rig.tick(&[PointerMoved(vec2(300.0, 200.0))]);
    rig.0.clock_mut().pause();
    rig.tick(&[PointerMoved(vec2(10.0, 10.0))]);
    rig.0.clock_mut().resume();
    rig.tick(&[PointerMoved(vec2(13.0, 10.0))]);
    assert_eq!(total_motion(&rig), vec2(3.0, 0.0));
}

#[test]
fn a_place_that_is_no_number_does_not_spoil_later_motion() {
    let mut rig = with_mouse();
    rig.tick(&[PointerMoved(Vec2::ZERO), PointerMoved(Vec2::NAN), PointerMoved(Vec2::X)]);
    rig.tick(&[Touch(0, Some(Vec2::ZERO)), Touch(0, Some(Vec2::NAN)), Touch(0, Some(Vec2::X))]);
    assert_eq!(total_motion(&rig), vec2(2.0, 0.0));
}

#[test]
fn the_pointer_is_in_the_world_and_follows_the_camera_under_a_still_mouse() {
    let mut rig = with_mouse();
    assert_eq!(rig.tick(&[])[0].input().pointer(), None);
    let aim = |rig: &mut Rig, center, zoom, events: &[_]| {
        let mut camera = rig.0.game().cosmetics().get_mut::<GameCamera>();
        camera.set_window(vec2(1280.0, 800.0), 2.0);
        camera.look_at(center);
        camera.zoom = zoom;
        drop(camera);
        rig.tick(events)[0].input().pointer()
    };
    // A cell is 64 logical pixels wide.
    let moved = [PointerMoved(vec2(640.0 + 96.0, 400.0 - 16.0))];
    assert_eq!(aim(&mut rig, Position::new(10.0, 5.0), 1.0, &moved), Some(dvec2(11.5, 4.75)));
    assert_eq!(aim(&mut rig, Position::new(-2e6, 5.0), 2.0, &[]), Some(dvec2(-2e6 + 0.75, 4.875)));
}

#[test]
fn the_mouse_stays_out_of_the_input_unless_it_is_asked_for() {
    let mut rig = Rig::new([Bindings::default()]);
    assert_eq!(rig.tick(&[PointerMoved(Vec2::ZERO), PointerMoved(Vec2::ONE)])[0].input(), Input::default());
}
