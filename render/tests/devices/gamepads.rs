use glam::{Vec2, vec2};
use quadrille_ecs::Button;
use quadrille_render::{Bindings, Control, DeviceEvent::*, PadButton};

use crate::{Rig, down};

#[test]
fn the_dead_zone_is_round_and_the_rest_reaches_from_0_to_1() {
    let mut rig = Rig::new([Bindings::default()]);
    let slant = vec2(0.6, -0.8);
    for (tilt, expected) in [
        (vec2(0.14, 0.14), Vec2::ZERO),
        (vec2(0.22, 0.0), vec2(0.025, 0.0)),
        (slant * 0.6, slant * 0.5),
        (slant, slant),
        (Vec2::ONE, Vec2::ONE.normalize()),
        (Vec2::NAN, Vec2::ZERO),
    ] {
        let input = rig.tick(&[PadSticks(0, [tilt, -tilt])])[0].input();
        assert!(input.stick().abs_diff_eq(expected, 0.005), "{tilt} gave {}", input.stick());
        assert_eq!(input.aim(), -input.stick());
    }
    rig.bindings().dead_zone = 0.5;
    assert_eq!(rig.tick(&[PadSticks(0, [slant * 0.49; 2])])[0].stick(), Vec2::ZERO);
}

#[test]
fn unplugging_lets_go_for_that_player_only_and_plugging_in_again_works() {
    let mut rig = Rig::new([0, 1].map(|slot| Bindings::empty().with_gamepad(slot)));
    let jump = |slot| down(Control::Pad(slot, PadButton::South));
    let pads = rig.tick(&[jump(0), jump(1), PadSticks(0, [Vec2::X; 2]), PadSticks(1, [Vec2::Y; 2])]);
    assert_eq!([pads[0].stick(), pads[1].stick()], [Vec2::X, Vec2::Y]);

    let pads = rig.tick(&[PadUnplugged(0)]);
    assert!(pads[0].released(Button::Jump) && pads[0].input() == Default::default());
    assert!(pads[1].held(Button::Jump) && pads[1].stick() == Vec2::Y);

    let pads = rig.tick(&[jump(0), PadSticks(0, [-Vec2::X; 2])]);
    assert!(pads[0].pressed(Button::Jump) && pads[0].stick() == -Vec2::X);
}
