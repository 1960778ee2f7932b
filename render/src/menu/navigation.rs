//! Working a menu with keys and gamepads.

use glam::{IVec2, Vec2};

use super::{Act, Kind, LetterGrid, Menu, Mode, letter_grid::GridKey};
use crate::{Control, Devices, Key, PadButton};

/// A held direction starts to repeat after the first of these seconds, and then waits the second.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_INTERVAL: f32 = 0.08;
/// A stick counts from the first tilt until it falls under the second, so that a trembling thumb moves one row.
const STICK_ON: f32 = 0.6;
const STICK_OFF: f32 = 0.4;
const REBIND_SECONDS: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    Move(IVec2),
    Confirm,
    Back,
}

impl Command {
    pub(super) fn of(control: Control) -> Option<Self> {
        use {Control::Key as K, Control::Pad};
        Some(match control {
            K(Key::Up | Key::W) | Pad(_, PadButton::Up) => Self::Move(IVec2::NEG_Y),
            K(Key::Down | Key::S | Key::Tab) | Pad(_, PadButton::Down) => Self::Move(IVec2::Y),
            K(Key::Left | Key::A) | Pad(_, PadButton::Left) => Self::Move(IVec2::NEG_X),
            K(Key::Right | Key::D) | Pad(_, PadButton::Right) => Self::Move(IVec2::X),
            K(Key::Enter | Key::NumpadEnter | Key::Space) | Pad(_, PadButton::South) => Self::Confirm,
            K(Key::Escape) | Pad(_, PadButton::East) => Self::Back,
            _ => return None,
        })
    }
}

/// The direction that is being held.
#[derive(Debug, Default)]
pub(super) struct Repeat {
    stick: Option<IVec2>,
    held: Option<Held>,
}

#[derive(Clone, Copy, Debug)]
struct Held {
    direction: IVec2,
    /// `None` for a stick.
    control: Option<Control>,
    wait: f32,
}

impl Repeat {
    /// The direction that a stick has just been pushed in.
    pub(super) fn read_stick(&mut self, devices: &Devices) -> Option<IVec2> {
        let tilt = devices.strongest_stick();
        let axis = if tilt.x.abs() > tilt.y.abs() { Vec2::X } else { Vec2::Y };
        let before = self.stick;
        let kept = before.filter(|direction| tilt.dot(direction.as_vec2()) > STICK_OFF);
        self.stick = kept.or((tilt.length() > STICK_ON).then(|| (tilt.signum() * axis).as_ivec2()));
        self.stick.filter(|_| self.stick != before)
    }

    pub(super) fn stop(&mut self) {
        self.held = None;
    }

    fn start(&mut self, direction: IVec2, control: Option<Control>) {
        self.held = Some(Held { direction, control, wait: REPEAT_DELAY });
    }

    fn due(&mut self, devices: &Devices, seconds: f32) -> Option<IVec2> {
        self.held = self.held.filter(|held| match held.control {
            Some(control) => devices.state.down.contains(&control),
            None => self.stick == Some(held.direction),
        });
        let held = self.held.as_mut()?;
        held.wait -= seconds;
        (held.wait <= 0.0).then(|| {
            held.wait = REPEAT_INTERVAL;
            held.direction
        })
    }
}

impl Menu {
    pub(super) fn read_keys(&mut self, devices: &Devices, seconds: f32) {
        let repeated = self.repeat.due(devices, seconds);
        let pushed = self.repeat.read_stick(devices);
        let is_open = self.is_open();
        match &mut self.mode {
            Mode::Rebinding(left) => {
                *left -= seconds;
                let timed_out = *left <= 0.0;
                return self.await_control(devices, timed_out);
            }
            Mode::Typing(_) => {
                let typed = devices.state.typed.chars();
                self.asked.acts.extend(typed.map(|letter| (self.focus, Act::Type(letter))));
            }
            Mode::Browsing if is_open => {}
            Mode::Browsing => return,
        }
        pushed.into_iter().for_each(|direction| self.repeat.start(direction, None));
        pushed.or(repeated).into_iter().for_each(|direction| self.obey(Command::Move(direction), false));
        for control in devices.state.presses() {
            let is_key = matches!(control, Control::Key(_));
            let is_taken = match self.mode {
                // The other keys are letters now.
                Mode::Typing(_) => {
                    is_key && !matches!(control, Control::Key(Key::Enter | Key::NumpadEnter | Key::Escape))
                }
                _ => self.page.rows.iter().any(|row| row.key.map(Control::Key) == Some(control)),
            };
            // The control that began a conversation is the one that a player presses to go on with it.
            let talks = matches!(control, Control::Key(Key::E) | Control::Pad(_, PadButton::North));
            let command =
                if talks && self.is_dialogue() { Some(Command::Confirm) } else { Command::of(control) };
            let Some(command) = command.filter(|_| !is_taken) else { continue };
            if let Command::Move(direction) = command {
                self.repeat.start(direction, Some(control));
            }
            self.obey(command, is_key);
        }
    }

    fn await_control(&mut self, devices: &Devices, timed_out: bool) {
        let pressed = devices.state.presses().next();
        let cancels = |control| control == Key::Escape.into() || devices.state.is_by_touch(control);
        if let Some(control) = pressed.filter(|control| !cancels(*control)) {
            self.asked.acts.push((self.focus, Act::Bind(control)));
        }
        if pressed.is_some() || timed_out {
            self.mode = Mode::Browsing;
        }
    }

    fn obey(&mut self, command: Command, has_keyboard: bool) {
        match (&mut self.mode, command) {
            (Mode::Rebinding(_), _) | (Mode::Typing(None), Command::Move(_)) => {}
            (Mode::Typing(Some(grid)), Command::Move(direction)) => grid.step(direction),
            (Mode::Typing(Some(_)), Command::Confirm) if !has_keyboard => self.press_grid_key(),
            (Mode::Typing(_), _) => self.mode = Mode::Browsing,
            (Mode::Browsing, Command::Move(IVec2 { x: 0, y })) => self.move_focus(y as isize),
            (Mode::Browsing, Command::Move(IVec2 { x, .. })) => {
                if self.can_focus(self.focus) {
                    self.asked.acts.push((self.focus, Act::Step(x as isize)));
                }
            }
            (Mode::Browsing, Command::Confirm) => self.confirm(has_keyboard),
            (Mode::Browsing, Command::Back) => self.asked.back = true,
        }
    }

    /// To the next row that way that takes the focus, going round at the ends.
    fn move_focus(&mut self, step: isize) {
        let count = self.page.rows.len() as isize;
        let mut onward =
            (1..count).map(|steps| (self.focus as isize + steps * step).rem_euclid(count) as usize);
        self.focus = onward.find(|index| self.can_focus(*index)).unwrap_or(self.focus);
    }

    pub(super) fn confirm(&mut self, has_keyboard: bool) {
        if self.is_speaking() {
            self.speech.letters_shown = f32::INFINITY;
            return;
        }
        match self.page.rows.get(self.focus).map(|row| &row.kind) {
            None | Some(Kind::Text | Kind::Speech) => self.asked.onward = self.is_dialogue(),
            Some(Kind::Field(..)) => self.mode = Mode::Typing((!has_keyboard).then(LetterGrid::default)),
            Some(Kind::Binding(_)) => self.mode = Mode::Rebinding(REBIND_SECONDS),
            Some(_) => self.asked.acts.push((self.focus, Act::Press)),
        }
    }

    pub(super) fn press_grid_key(&mut self) {
        let Mode::Typing(Some(grid)) = &mut self.mode else { return };
        match grid.key(grid.cursor) {
            GridKey::Letter(letter) => self.asked.acts.push((self.focus, Act::Type(letter))),
            GridKey::Shift => grid.lower_case ^= true,
            GridKey::Done => self.mode = Mode::Browsing,
        }
    }
}
