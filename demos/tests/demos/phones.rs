//! The demos on a phone, held either way.

use quadrille::{DeviceEvent, prelude::*};
use quadrille_demos::{Options, Pilot, golden};

use crate::support::{FRAME, hero, played_by, tap};

/// Logical sizes, each with its physical pixels to a logical one.
const SCREENS: [(Vec2, f32); 4] = [
    (vec2(360.0, 640.0), 2.0),
    (vec2(360.0, 800.0), 3.0),
    (vec2(640.0, 360.0), 2.0),
    (vec2(800.0, 360.0), 3.0),
];
const MENU_BUTTON: Vec2 = vec2(-46.0, 64.0);

struct Phone {
    runner: Runner,
    size: Vec2,
    dpi: f32,
}

impl Phone {
    fn each_playing(demo: &str, options: &Options) -> [Self; 4] {
        let (_, build) = golden::RUNS.iter().find(|(words, _)| words.starts_with(demo)).unwrap();
        SCREENS.map(|(size, dpi)| {
            let game = build(options).unwrap();
            // A game with a window would otherwise open the speakers.
            let _mix = game.cosmetics().try_get::<Audio>().map(|audio| audio.capture());
            let mut phone = Self { runner: Runner::new(game), size, dpi };
            phone.frames(3);
            phone
        })
    }

    /// Tells every scene what a window would.
    fn frames(&mut self, count: u32) {
        for _ in 0..count {
            for game in self.runner.games() {
                game.cosmetics().get_mut::<GameCamera>().set_window(self.size, self.dpi);
                let mut devices = game.cosmetics().get_mut::<Devices>();
                devices.send(DeviceEvent::Resized(self.size));
                devices.send(DeviceEvent::Touch(9, None));
            }
            self.runner.run_for(FRAME);
        }
    }

    fn tap(&mut self, at: Vec2) {
        for finger in [Some(at), None] {
            self.runner.game().cosmetics().get_mut::<Devices>().send(DeviceEvent::Touch(0, finger));
        }
        self.frames(3);
    }

    /// The buttons in sight must be a thumb's width apart.
    fn press(&mut self, label: &str) {
        let rows = Menu::shown(&self.runner);
        let buttons: Vec<_> = rows.iter().filter(|row| !row.label.contains(' ')).collect();
        for (index, row) in buttons.iter().enumerate() {
            let is_apart = |other: Vec2| (other - row.center).abs().max_element() >= 43.99;
            assert!(buttons[..index].iter().all(|other| is_apart(other.center)), "{row:?} on {}", self.size);
        }
        self.tap(rows.iter().find(|row| row.label == label).unwrap_or_else(|| panic!("{rows:?}")).center);
    }

    fn is_ticking(&mut self) -> bool {
        let ticks = |phone: &Self| phone.runner.games().next().unwrap().tick_count();
        let before = ticks(self);
        self.frames(3);
        ticks(self) > before
    }

    fn camera(&self) -> GameCamera {
        self.runner.game().cosmetics().get::<GameCamera>().clone()
    }
}

#[test]
fn a_game_waits_for_a_finger_which_can_also_pause_and_leave_it() {
    for demo in ["platformer", "arena", "horde", "versus", "swarm"] {
        for mut phone in Phone::each_playing(demo, &Options::default()) {
            if demo != "swarm" {
                assert!(!phone.is_ticking(), "{demo}");
                phone.press("Play");
            }
            assert!(phone.is_ticking(), "{demo}");
            phone.tap(MENU_BUTTON + Vec2::X * phone.size.x);
            assert!(!phone.is_ticking(), "{demo}");
            phone.press("Quit");
            assert!(phone.runner.is_stopped(), "{demo}");
        }
    }
}

#[test]
fn a_key_on_a_touch_screen_presses_the_button_that_was_lit() {
    let [mut phone, ..] = Phone::each_playing("arena", &Options::default());
    tap(&mut phone.runner, Key::Enter);
    assert!(phone.is_ticking());
}

#[test]
fn a_lab_has_legible_text_and_buttons_for_a_thumb_that_pause_and_leave_it() {
    for demo in ["lab", "smoothing"] {
        for mut phone in Phone::each_playing(demo, &Options::default()) {
            assert!(phone.camera().viewport().scale() / phone.dpi >= 1.2, "{demo} on {}", phone.size);
            phone.press("pause");
            assert!(!phone.is_ticking());
            phone.press("quit");
            assert!(phone.runner.is_stopped());
        }
    }
}

#[test]
fn a_score_is_legible_and_the_view_is_clear_of_the_pad() {
    for demo in ["platformer", "quest", "arena", "horde", "versus"] {
        for phone in Phone::each_playing(demo, &played_by(Pilot::Player)) {
            let camera = phone.camera();
            assert!(camera.viewport().scale() / phone.dpi >= 1.1, "{demo} on {}", phone.size);
            // A finger on a button would not be the mouse.
            let mut devices = phone.runner.game().cosmetics().get::<Devices>().clone();
            for along in (1..10).map(|step| step as f32 / 10.0) {
                let at = camera.viewport().view_to_window(camera.viewport().view_size() * vec2(along, 0.9));
                devices.send(DeviceEvent::Touch(0, Some(at)));
                devices.send(DeviceEvent::Touch(0, None));
                assert_eq!(devices.pointer(), Some(at), "{demo} on {}", phone.size);
            }
        }
    }
}

#[test]
fn no_sky_shows_under_the_platformer_s_ground() {
    for phone in Phone::each_playing("platformer", &played_by(Pilot::Player)) {
        let (game, visible) = (phone.runner.game(), phone.camera().visible());
        assert!(visible.max().to_vec2().y <= game.resources().get::<TileMap>().size().y as f32 + 0.01);
        assert!(visible.overlaps(hero(game).1.bounds()));
    }
}
