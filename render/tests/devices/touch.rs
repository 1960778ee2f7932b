use glam::{Vec2, uvec2, vec2};
use quadrille_ecs::Button;
use quadrille_render::{Bindings, DeviceEvent, GameCamera, GameMenus, Intent, Key, Scaling, TouchButton};

use crate::{
    Rig, down,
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

fn add_action_buttons(rig: &Rig) {
    rig.devices().touch_buttons = vec![
        TouchButton::action("<", Intent::Left, vec2(100.0, -100.0)),
        TouchButton::action("Jump", Button::Jump, vec2(-60.0, -60.0)),
    ];
    rig.devices().send(DeviceEvent::Resized(vec2(800.0, 600.0)));
}

#[test]
fn an_action_s_button_outlasts_any_rebinding_and_serves_one_player() {
    let mut rig = Rig::new([Bindings::default(), Bindings::empty().with_gamepad(1)]);
    add_action_buttons(&rig);
    rig.bindings().rebind(Button::Dash, Key::Space);
    rig.bindings().unbind(Intent::Left);
    let pads = rig.tick(&[finger(0, STICK), finger(1, JUMP), finger(1, None)]);
    assert!(pads[0].stick() == Vec2::NEG_X && pads[0].pressed(Button::Jump) && !pads[0].held(Button::Dash));
    assert!(pads[1].stick() == Vec2::ZERO && !pads[1].held(Button::Jump));
    assert!(rig.tick(&[])[0].released(Button::Jump));
}

#[test]
fn an_open_menu_takes_the_thumb_that_is_down_and_the_next_one() {
    let mut rig = Rig::new([Bindings::default()]);
    add_action_buttons(&rig);
    assert_eq!(rig.tick(&[finger(0, STICK)])[0].stick(), Vec2::NEG_X);
    rig.0.game_mut().on_menu(|menu, _| _ = menu.say("Hello"));
    rig.tick(&[]);
    let pad = rig.tick(&[finger(1, JUMP)])[0];
    assert!(pad.stick() == Vec2::ZERO && !pad.held(Button::Jump));
    assert_eq!(rig.devices().pointer(), Some(JUMP));
}

#[test]
fn a_view_that_avoids_the_buttons_does_so_from_a_touch_until_a_key() {
    let mut rig = Rig::new([Bindings::default()]);
    add_action_buttons(&rig);
    let mut corners_after = |event, window| {
        rig.tick(&[event]);
        let mut camera = rig.0.game().cosmetics().get_mut::<GameCamera>();
        camera.view = uvec2(200, 200);
        camera.scaling = Scaling::Expand;
        camera.avoids_touch_buttons = true;
        camera.set_window(window, 2.0);
        let viewport = camera.viewport();
        [Vec2::ZERO, viewport.view_size()].map(|corner| viewport.view_to_window(corner).round())
    };
    let touch = finger(0, None);
    assert_eq!(corners_after(touch, vec2(740.0, 360.0)), [vec2(140.0, 0.0), vec2(640.0, 360.0)]);
    assert_eq!(corners_after(touch, vec2(360.0, 740.0)), [Vec2::ZERO, vec2(360.0, 600.0)]);
    assert_eq!(
        corners_after(touch, vec2(400.0, 300.0)),
        [Vec2::ZERO, vec2(400.0, 300.0)],
        "too small to share"
    );
    assert_eq!(corners_after(down(Key::A), vec2(740.0, 360.0)), [Vec2::ZERO, vec2(740.0, 360.0)]);
}
