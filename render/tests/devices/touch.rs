use glam::{Vec2, vec2};
use quadrille_ecs::Button;
use quadrille_render::{DeviceEvent, Key, TouchButton};

use crate::{
    Rig,
    mouse::{total_motion, with_mouse},
};

const STICK: Vec2 = vec2(100.0, 500.0);
const JUMP: Vec2 = vec2(740.0, 540.0);
const DASH: Vec2 = vec2(660.0, 540.0);
const FIELD: Vec2 = vec2(400.0, 200.0);

fn phone() -> Rig {
    let rig = with_mouse();
    rig.devices().touch_buttons = vec![
        TouchButton::stick(0, vec2(100.0, -100.0)),
        TouchButton::new("Jump", Key::Space, vec2(-60.0, -60.0)),
        TouchButton::new("Dash", Key::C, vec2(-140.0, -60.0)),
    ];
    rig.devices().send(DeviceEvent::Resized(vec2(800.0, 600.0)));
    rig
}

fn finger(id: u64, at: impl Into<Option<Vec2>>) -> DeviceEvent {
    DeviceEvent::Touch(id, at.into())
}

#[test]
fn three_fingers_walk_jump_and_fire_at_once() {
    let mut rig = phone();
    let pad = rig.tick(&[finger(4, STICK + vec2(70.0, 0.0)), finger(5, JUMP), finger(6, FIELD)])[0];
    assert!(pad.stick() == Vec2::X && pad.pressed(Button::Jump) && pad.pressed(Button::Fire));
    assert_eq!(rig.devices().pointer(), Some(FIELD));
    let pad = rig.tick(&[DeviceEvent::FocusLost])[0];
    assert!(pad.stick() == Vec2::ZERO && pad.released(Button::Jump) && pad.released(Button::Fire));
}

#[test]
fn a_thumb_slides_between_buttons_and_off_them_without_firing() {
    let mut rig = phone();
    let held = [JUMP, DASH, FIELD, JUMP].map(|at| {
        let pad = rig.tick(&[finger(0, at)])[0];
        [Button::Jump, Button::Dash, Button::Fire].map(|button| u8::from(pad.held(button)))
    });
    assert_eq!(held, [[1, 0, 0], [0, 1, 0], [0, 0, 0], [1, 0, 0]]);
}

#[test]
fn a_button_is_held_until_the_last_finger_leaves() {
    let mut rig = phone();
    assert!(rig.tick(&[finger(0, JUMP), finger(1, JUMP), finger(0, None)])[0].held(Button::Jump));
    assert!(rig.tick(&[finger(1, None)])[0].released(Button::Jump));
}

#[test]
fn the_stick_keeps_its_thumb_wherever_that_goes() {
    let mut rig = phone();
    assert_eq!(rig.tick(&[finger(0, STICK + 3.0)])[0].stick(), Vec2::ZERO);
    let pad = rig.tick(&[finger(0, JUMP)])[0];
    assert!(pad.stick().abs_diff_eq((JUMP - STICK).normalize(), 0.005) && !pad.held(Button::Jump));
    assert_eq!(rig.tick(&[finger(0, None)])[0].stick(), Vec2::ZERO);
}

#[test]
fn only_one_finger_is_the_mouse() {
    let mut rig = phone();
    for step in [0.0, 1.0, 2.0, 3.0] {
        rig.tick(&[finger(0, FIELD + Vec2::X * step), finger(1, FIELD + 100.0 + Vec2::X * step)]);
    }
    assert_eq!((total_motion(&rig), rig.devices().pointer()), (vec2(3.0, 0.0), Some(FIELD + Vec2::X * 3.0)));
}
