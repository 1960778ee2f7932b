//! gilrs's gamepads, as [`DeviceEvent`]s.

use gilrs::{
    Axis, Button, EventType, Filter, GamepadId, Gilrs, GilrsBuilder, ev::filter::axis_dpad_to_button,
};
use glam::Vec2;

use crate::{Control, DeviceEvent, Devices, PadButton};

pub(super) struct Gamepads {
    gilrs: Gilrs,
    slots: Slots<GamepadId>,
}

impl Gamepads {
    /// `None` where the system offers no gamepads; the game then runs without.
    pub(super) fn open() -> Option<Self> {
        // Its own dead zone would come on top of the bindings'.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        let gilrs = builder.with_force_feedback(false).build().ok()?;
        let slots = Slots(gilrs.gamepads().map(|(id, _)| (id, true)).collect());
        Some(Self { gilrs, slots })
    }

    pub(super) fn run(&mut self, devices: &mut Devices) {
        while let Some(event) = self.gilrs.next_event().filter_ev(&axis_dpad_to_button, &mut self.gilrs) {
            self.gilrs.update(&event);
            let Some(slot) = self.slots.note(event.id, event.event != EventType::Disconnected) else {
                continue;
            };
            let control = |button| pad_button(button).map(|button| Control::Pad(slot, button));
            let translated = match event.event {
                EventType::ButtonPressed(button, _) => control(button).map(DeviceEvent::Pressed),
                EventType::ButtonReleased(button, _) => control(button).map(DeviceEvent::Released),
                EventType::Disconnected => Some(DeviceEvent::PadUnplugged(slot)),
                EventType::AxisChanged(..) => {
                    let pad = self.gilrs.gamepad(event.id);
                    let sticks =
                        [(Axis::LeftStickX, Axis::LeftStickY), (Axis::RightStickX, Axis::RightStickY)];
                    Some(DeviceEvent::PadSticks(
                        slot,
                        sticks.map(|(x, y)| Vec2::new(pad.value(x), -pad.value(y))),
                    ))
                }
                _ => None,
            };
            translated.into_iter().for_each(|event| devices.send(event));
        }
    }
}

fn pad_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::C | Button::Z | Button::Mode | Button::Unknown => return None,
    })
}

/// The gamepad that last had each slot, and whether it is plugged in.
struct Slots<Id>(Vec<(Id, bool)>);

impl<Id: PartialEq> Slots<Id> {
    /// A gamepad's slot: the one that it had, or else the lowest that is free. The others keep theirs.
    fn note(&mut self, id: Id, is_plugged: bool) -> Option<u8> {
        let own = self.0.iter().position(|(other, _)| *other == id);
        let slot = own.or(self.0.iter().position(|(_, is_taken)| !is_taken));
        match slot {
            Some(slot) => self.0[slot] = (id, is_plugged),
            None => self.0.push((id, is_plugged)),
        }
        slot.unwrap_or(self.0.len() - 1).try_into().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::Slots;

    #[test]
    fn plugging_and_unplugging_never_moves_another_player() {
        let mut slots = Slots(Vec::new());
        let mut note = |events: &[(char, bool)]| -> Vec<u8> {
            events.iter().filter_map(|(pad, is_plugged)| slots.note(*pad, *is_plugged)).collect()
        };
        assert_eq!(note(&[('a', true), ('b', true), ('c', true)]), [0, 1, 2]);
        assert_eq!(note(&[('a', false), ('b', false), ('c', true), ('b', true)]), [0, 1, 2, 1]);
        assert_eq!(note(&[('d', true), ('a', true)]), [0, 3]);
    }
}
