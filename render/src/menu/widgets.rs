//! The calls that list a menu's rows.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::{Act, Area, Kind, Menu, Row, Speech};
use crate::{Bindings, Devices, Intent, Key};

const SLIDER_STEPS: f32 = 20.0;

impl Menu {
    /// Sets the heading, or in a dialogue the speaker. A new title is a new page: the focus goes to its first row.
    pub fn title(&mut self, title: &str) {
        self.page.title = title.into();
    }

    /// Places it in the window: 0 is the left or top edge, and 1 the right or bottom. A list is in the middle at
    /// first, and a dialogue at the bottom.
    pub fn anchor(&mut self, shares: Vec2) {
        self.page.anchor = Some(shares);
    }

    /// Makes it a toolbar: its rows lie side by side in this rectangle of the view, and it has no focus. It takes
    /// only the clicks and touches on it and its [shortcuts](Self::key), so the game plays on beside it.
    pub fn toolbar(&mut self, corner: Vec2, size: Vec2) {
        self.page.bar = Some(Area { corner, size });
    }

    /// Gives the next row a shortcut key, which it shows: `menu.key(Key::R).button("Restart")`.
    pub fn key(&mut self, key: Key) -> &mut Self {
        self.next_key = Some(key);
        self
    }

    /// Whether the player asked to leave, with Escape or a gamepad's east button.
    pub fn back(&self) -> bool {
        self.asked.back
    }

    /// A paragraph, wrapped to fit.
    pub fn text(&mut self, text: &str) {
        self.add(text, Kind::Text);
    }

    /// Makes it a dialogue box, which types this text out and then shows the other rows as choices. With no other
    /// rows, it returns true when the player has read it and goes on.
    pub fn say(&mut self, text: &str) -> bool {
        if self.speech.text != text {
            self.speech = Speech { text: text.into(), letters_shown: 0.0 };
            self.asked = Default::default();
        }
        self.add(text, Kind::Speech);
        std::mem::take(&mut self.asked.onward)
    }

    /// Returns whether it was pressed.
    pub fn button(&mut self, label: &str) -> bool {
        let pressed = self.acts().iter().any(|act| matches!(act, Act::Press));
        self.add(label, Kind::Button);
        pressed
    }

    /// A button that returns true for as long as the mouse or a finger holds it.
    pub fn hold(&mut self, label: &str) -> bool {
        let held = self.grab.is_some_and(|grab| grab.row == Some(self.page.rows.len()));
        self.button(label) || held
    }

    /// A check box. Returns whether the value changed, as do the rows below.
    pub fn toggle(&mut self, label: &str, on: &mut bool) -> bool {
        let flips = self.acts().iter().filter(|act| matches!(act, Act::Press | Act::Step(_))).count();
        let changed = flips % 2 == 1;
        *on ^= changed;
        self.add(label, Kind::Toggle(*on));
        changed
    }

    /// A slider, which keys move by a twentieth of its range.
    pub fn slider(&mut self, label: &str, value: &mut f32, range: RangeInclusive<f32>) -> bool {
        let (start, end) = range.into_inner();
        let within = |share: f32| if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        let before = within((*value - start) / (end - start));
        let mut share = before;
        for act in self.acts() {
            share = within(match act {
                Act::Step(steps) => ((share * SLIDER_STEPS).round() + steps as f32) / SLIDER_STEPS,
                Act::Slide(to) => to,
                _ => share,
            });
        }
        if share != before {
            *value = start * (1.0 - share) + end * share;
        }
        self.add(label, Kind::Slider(share));
        share != before
    }

    /// One of several options, by its index.
    pub fn choice(&mut self, label: &str, chosen: &mut usize, options: &[&str]) -> bool {
        let before = *chosen;
        let last = options.len().saturating_sub(1);
        for act in self.acts() {
            *chosen = match act {
                Act::Step(..0) => chosen.checked_sub(1).unwrap_or(last).min(last),
                Act::Step(_) | Act::Press if *chosen < last => *chosen + 1,
                Act::Step(_) | Act::Press => 0,
                _ => *chosen,
            };
        }
        self.add(label, Kind::Choice(options.iter().map(|option| option.to_string()).collect(), *chosen));
        *chosen != before
    }

    /// A line of text, of up to `max_characters`. A gamepad or a finger gets a grid of letters to pick from.
    pub fn text_field(&mut self, label: &str, text: &mut String, max_characters: usize) -> bool {
        let before = text.clone();
        for act in self.acts() {
            match act {
                Act::Type(Devices::BACKSPACE) => _ = text.pop(),
                Act::Type(letter) if text.chars().count() < max_characters => text.push(letter),
                _ => {}
            }
        }
        self.add(label, Kind::Field(text.clone(), max_characters));
        *text != before
    }

    /// Shows what is bound to an action. Once pressed, it waits five seconds for a control to
    /// [`rebind`](Bindings::rebind) it to; Escape or a touch cancels.
    pub fn rebind(&mut self, label: &str, bindings: &mut Bindings, intent: impl Into<Intent>) -> bool {
        let intent = intent.into();
        let mut changed = false;
        for act in self.acts() {
            if let Act::Bind(control) = act {
                bindings.rebind(intent, control);
                changed = true;
            }
        }
        let names: Vec<_> = bindings.controls(intent).map(|control| control.to_string()).collect();
        self.add(label, Kind::Binding(names.join(", ")));
        changed
    }

    /// What the player did to the row that is about to be added.
    fn acts(&self) -> Vec<Act> {
        let index = self.page.rows.len();
        let by_key = self.next_key.is_some_and(|key| self.asked.presses.contains(&key.into()));
        let own = self.asked.acts.iter().filter(|(row, _)| *row == index).map(|(_, act)| *act);
        own.chain(by_key.then_some(Act::Press)).collect()
    }

    fn add(&mut self, label: &str, kind: Kind) {
        self.page.rows.push(Row { label: label.into(), kind, key: self.next_key.take() });
    }
}
