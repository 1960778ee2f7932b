use glam::{Vec2, vec2};
use quadrille_ecs::Button;
use quadrille_render::{Bindings, BindingsError, Click, Control, Intent, Key, PadButton};

use crate::{Rig, down, up};

/// Every release must read it. Never edit it: add a file for a new version.
const VERSION_1: &str = include_str!("bindings-v1.json");

#[test]
fn an_action_is_held_for_as_long_as_any_of_its_controls() {
    let mut rig = Rig::new([Bindings::default()]);
    assert!(rig.tick(&[down(Key::Space)])[0].pressed(Button::Jump));
    for event in [down(PadButton::South), up(Key::Space), down(Key::Z), up(PadButton::South)] {
        let pad = rig.tick(&[event])[0];
        assert!(pad.held(Button::Jump) && !pad.pressed(Button::Jump), "{event:?}");
    }
    assert!(rig.tick(&[up(Key::Z)])[0].released(Button::Jump));
}

#[test]
fn opposite_directions_cancel_and_two_keys_for_one_do_not_add_up() {
    let mut rig = Rig::new([Bindings::default()]);
    assert_eq!(rig.tick(&[down(Key::Right), down(Key::D), down(Key::W)])[0].stick(), vec2(1.0, -1.0));
    assert_eq!(rig.tick(&[down(Key::A)])[0].stick(), -Vec2::Y);
}

#[test]
fn rebinding_in_play_releases_the_old_key_and_waits_for_a_new_press() {
    let mut rig = Rig::new([Bindings::default()]);
    assert!(rig.tick(&[down(Key::Space), down(Key::J)])[0].held(Button::Jump));
    rig.bindings().unbind(Button::Jump);
    rig.bindings().bind(Button::Jump, Key::J);
    assert!(rig.bindings().controls(Button::Jump).eq([Key::J.into()]));
    assert!(rig.tick(&[])[0].released(Button::Jump));
    assert!(!rig.tick(&[up(Key::Space), down(Key::Space), up(Key::J)])[0].held(Button::Jump));
    assert!(rig.tick(&[down(Key::J)])[0].pressed(Button::Jump));
}

#[test]
fn two_players_share_a_keyboard() {
    let side = |left, jump| Bindings::empty().with(Intent::Left, left).with(Button::Jump, jump);
    let mut rig = Rig::new([side(Key::A, Key::W), side(Key::Left, Key::Up)]);
    let pads = rig.tick(&[down(Key::A), down(Key::Up)]);
    assert_eq!((pads[0].stick().x, pads[0].held(Button::Jump)), (-1.0, false));
    assert_eq!((pads[1].stick().x, pads[1].held(Button::Jump)), (0.0, true));
}

#[test]
fn a_version_1_file_opens_however_an_editor_saved_it() {
    let mut expected = Bindings::empty()
        .with(Intent::Left, Key::A)
        .with(Intent::Right, Key::Numpad6)
        .with(Intent::Up, Control::Pad(1, PadButton::Up))
        .with(Intent::Down, Key::Digit2)
        .with(Button::Jump, Key::Space)
        .with(Button::Jump, Control::Pad(1, PadButton::South))
        .with(Button::Fire, Click::Right);
    (expected.gamepad, expected.dead_zone, expected.mouse) = (Some(1), 0.25, true);
    let from_windows = format!("\u{feff}{}\r\n", VERSION_1.lines().collect::<Vec<_>>().join("\r\n"));
    for text in [VERSION_1, VERSION_1.trim(), &from_windows, &expected.to_json()] {
        assert_eq!(Bindings::from_json(text).unwrap(), expected);
    }
}

#[test]
fn a_bad_file_gets_an_error_that_names_the_cause() {
    let error = |text: &str| Bindings::from_json(text).unwrap_err().to_string();
    for (from, to, cause) in [
        ("\"Space\"", "\"Spacebar\"", "Spacebar"),
        ("\"Space\"", "\"Spacebar\"", "line 8"),
        ("\"Action\": 1", "\"Action\": 32", "below 32"),
        ("\"version\": 1,", "", "missing field `version`"),
        ("\"version\": 1", "\"version\": 0", "version 0"),
    ] {
        let message = error(&VERSION_1.replace(from, to));
        assert!(message.contains(cause), "{message}");
    }
    assert!(error(&" ".repeat(2 << 20)).contains("limit"));
    assert!(matches!(Bindings::from_json("{\"version\": 2, \"controls\": 7}"), Err(BindingsError::Newer(2))));
    assert!((0..VERSION_1.trim().len()).all(|cut| Bindings::from_json(&VERSION_1[..cut]).is_err()));
}

#[test]
fn what_is_saved_opens_again_even_with_a_senseless_dead_zone() {
    for (dead_zone, usable) in [(f32::NAN, 0.0), (f32::INFINITY, 0.95), (-1.0, 0.0)] {
        let mut bindings = Bindings::default();
        bindings.dead_zone = dead_zone;
        assert_eq!(Bindings::from_json(&bindings.to_json()).unwrap().dead_zone, usable);
    }
}
